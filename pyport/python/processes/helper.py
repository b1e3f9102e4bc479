"""The helper process: it gives each job a process, keeps its time, and clears up after it.

It runs no user's code, so on Linux it is safe to fork. Elsewhere each job gets a fresh Python.
"""

import ctypes
import gc
import os
import pickle
import signal
import sys
import tempfile
import time
import traceback
import warnings
from contextlib import suppress
from queue import Empty

import psutil

from pyport.core.channel import Channel, Inbox, pipes
from pyport.core.children import START_SECONDS, Child, remove_folder
from pyport.core.limits import PORT_MEMORY, is_late
from pyport.python.processes import job
from pyport.python.processes.isolation import NO_FORK, Order, Outcome, Setting
from pyport.python.processes.job import News

_FORKS = sys.platform == "linux" and not os.environ.get(NO_FORK)
_TICK = 0.05
_PR_SET_PDEATHSIG = 1


class Fork(Channel):
    """A copy of this process that runs one job."""

    def __init__(self, order: Order, inbox: Inbox) -> None:
        assert sys.platform == "linux"
        self.folder = tempfile.mkdtemp()
        ours, theirs = pipes()
        super().__init__(ours, inbox)
        gc.freeze()  # collecting what was inherited would copy every page of it
        self.pid = os.fork()
        if self.pid == 0:
            try:
                os.setpgid(0, 0)
                ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
                job.run(order, Channel(theirs), self.folder)
            finally:
                os._exit(0)
        gc.unfreeze()
        for end in theirs:
            end.close()
        self.listen()

    def kill(self) -> None:
        """End it and all that it started, but leave its folder."""
        assert sys.platform == "linux"
        with suppress(OSError):  # the caller may have had SIGCHLD ignored, so that it is gone
            os.killpg(self.pid, signal.SIGKILL)
            os.waitpid(self.pid, 0)
        self.hang_up()


class Running:
    """A job, as seen from outside."""

    def __init__(self, channel: Fork | Child, number: int, seconds: float) -> None:
        self.channel, self._seconds = channel, seconds
        self._outcome = Outcome(number, [])
        self._process: psutil.Process | None = None  # known once the job is loaded
        self._clock, self._processor = time.monotonic(), 0.0  # when it was last heard
        self._memory = 0  # when it was loaded

    def hear(self, message: bytearray | None) -> Outcome | None:
        """Its outcome, if this message is its last."""
        if message is None:
            return self._outcome
        news, detail = pickle.loads(message)
        if news is News.ENDED:
            return self._outcome._replace(finished=detail is None, fault=detail)
        if news is News.ANSWER:
            self._outcome.answers.append(detail)
        with suppress(psutil.Error):
            if news is News.STARTED:
                self._process = psutil.Process(detail)
                self._memory = self._process.memory_info().rss
            self._clock, self._processor = time.monotonic(), self._spent()
        return None

    def past_limit(self) -> Outcome | None:
        waited, late = time.monotonic() - self._clock, self._outcome._replace(timed_out=True)
        if not self._process:
            return late if waited > START_SECONDS else None
        with suppress(psutil.Error):
            if is_late(self._seconds, self._spent() - self._processor, waited):
                return late
            if self._process.memory_info().rss > self._memory + 1.1 * PORT_MEMORY:
                return self._outcome  # macOS does not enforce the job's own limit
        return None

    def _spent(self) -> float:
        return sum(self._process.cpu_times()[:2]) if self._process else 0.0


class Helper:
    def __init__(self, caller: Channel) -> None:
        self._caller, self._inbox = caller, caller.inbox
        self._setting: Setting | None = None
        self._running: dict[Channel, Running] = {}
        self._spare: Child | None = None  # where there is no fork: started ahead of need

    def step(self) -> None:
        with suppress(Empty):
            sender, message = self._inbox.get(timeout=_TICK if self._running else None)
            if sender is self._caller and message:
                self._obey(pickle.loads(message))
            elif running := self._running.get(sender):
                self._end(running, running.hear(message))
        if self._inbox.empty():  # an answer that waits to be heard is no silence
            for running in list(self._running.values()):
                self._end(running, running.past_limit())

    def _obey(self, order: Order) -> None:
        self._setting = order.setting or self._setting
        if not order.job:
            self._prepare(order)
            return
        assert self._setting
        try:
            channel = self._start(order._replace(setting=self._setting))
            self._running[channel] = Running(channel, order.number, self._setting.seconds)
        except OSError:  # no room for another process or folder
            self._caller.send(Outcome(order.number, [], fault=traceback.format_exc()))

    def _prepare(self, order: Order) -> None:
        """Have the imports done where the next job's process will find them."""
        if _FORKS:
            job.prepare(order)
            return
        if not (self._spare and self._spare.alive):
            self._spare = Child(job.__name__, os.environ, inbox=self._inbox, grandchild=True)
        self._spare.send(Order(order.preload))

    def _start(self, order: Order) -> Fork | Child:
        self._prepare(order)
        child, self._spare = self._spare, None
        if not child:
            return Fork(order, self._inbox)
        child.send(order)
        self._prepare(order)
        return child

    def _end(self, running: Running, outcome: Outcome | None) -> None:
        if outcome:
            del self._running[running.channel]
            running.channel.kill()
            remove_folder(running.channel.folder)
            self._caller.send(outcome)


def serve(caller: Channel) -> None:
    warnings.simplefilter("ignore")
    helper = Helper(caller)
    while True:
        helper.step()
