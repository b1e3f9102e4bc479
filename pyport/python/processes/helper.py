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
from collections import deque
from contextlib import suppress
from queue import Empty
from typing import Any

import psutil

from pyport.core.channel import Channel, Inbox
from pyport.core.children import START_SECONDS, Child, kill_family, remove_folder
from pyport.core.limits import PORT_MEMORY, is_late
from pyport.python.processes import job
from pyport.python.processes.isolation import Order, Outcome, Setting, cores, forks
from pyport.python.processes.job import News

_TICK = 0.05
_PR_SET_PDEATHSIG = 1


class Fork(Channel):
    """A copy of this process that runs one job."""

    def __init__(self, order: Order, inbox: Inbox) -> None:
        assert sys.platform == "linux"
        self.folder = tempfile.mkdtemp()
        reading, writing = os.pipe()
        super().__init__(reading, None, inbox)
        gc.freeze()  # collecting what was inherited would copy every page of it
        self.pid = os.fork()
        if self.pid == 0:
            try:
                os.setpgid(0, 0)
                ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
                job.run(order, Channel(None, writing), self.folder)
            finally:
                os._exit(0)
        gc.unfreeze()
        os.close(writing)
        self.listen()

    def close(self, finished: bool) -> None:
        assert sys.platform == "linux"
        if finished:  # searching every process for its family would be slow for a class
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
        else:
            kill_family(self.pid)
        with suppress(ChildProcessError):  # the caller may have had SIGCHLD ignored
            os.waitpid(self.pid, 0)
        remove_folder(self.folder)


class Running:
    """A job, as seen from outside."""

    def __init__(self, order: Order, channel: Fork | Child) -> None:
        assert order.setting
        self.channel, self.seconds = channel, order.setting.seconds
        self.number = order.number
        self.answers: list[bytes] = []
        self.process: psutil.Process | None = None  # known once the job is loaded
        self.clock = time.monotonic()
        self.processor = 0.0
        self.memory = 0

    def hear(self, news: News, detail: Any) -> Outcome | None:
        if news is News.ENDED:
            return Outcome(self.number, self.answers, finished=detail is None, fault=detail)
        if news is News.ANSWER:
            self.answers.append(detail)
        with suppress(psutil.Error):
            if news is News.STARTED:
                self.process = psutil.Process(detail)
                self.memory = self.process.memory_info().rss
            self.clock, self.processor = time.monotonic(), self._processor()
        return None

    def past_limit(self) -> Outcome | None:
        waited = time.monotonic() - self.clock
        if self.process is None:
            return self.cut_short(timed_out=True) if waited > START_SECONDS else None
        with suppress(psutil.Error):
            if is_late(self.seconds, self._processor() - self.processor, waited):
                return self.cut_short(timed_out=True)
            if self.process.memory_info().rss > self.memory + 1.1 * PORT_MEMORY:
                return self.cut_short()  # macOS does not enforce the job's own limit
        return None

    def cut_short(self, timed_out: bool = False) -> Outcome:
        return Outcome(self.number, self.answers, timed_out)

    def _processor(self) -> float:
        return sum(self.process.cpu_times()[:2]) if self.process else 0.0


class Helper:
    def __init__(self, caller: Channel) -> None:
        self.caller = caller
        self.setting: Setting | None = None
        self.waiting: deque[Order] = deque()
        self.running: dict[Channel, Running] = {}
        self.spare: Child | None = None  # where there is no fork: started ahead of need

    def step(self) -> None:
        try:
            sender, message = self.caller.inbox.get(timeout=_TICK if self.running else None)
        except Empty:
            pass
        else:
            if sender is self.caller and message:
                self._accept(pickle.loads(message))
            elif running := self.running.get(sender):
                self._end(
                    running,
                    running.hear(*pickle.loads(message)) if message else running.cut_short(),
                )
        if self.caller.inbox.empty():  # an answer that waits to be heard is no silence
            for running in list(self.running.values()):
                self._end(running, running.past_limit())
        while self.waiting and len(self.running) < cores():
            order = self.waiting.popleft()
            try:
                self._start(order)
            except OSError:  # no room for another process or folder
                self.caller.send(Outcome(order.number, [], fault=traceback.format_exc()))

    def _accept(self, order: Order) -> None:
        self.setting = order.setting or self.setting
        if order.job:
            self.waiting.append(order._replace(setting=self.setting))
        elif forks():
            job.prepare(order)
        else:
            self._ready_spare(order)

    def _start(self, order: Order) -> None:
        channel: Fork | Child
        if forks():
            job.prepare(order)
            channel = Fork(order, self.caller.inbox)
        else:
            channel, self.spare = self._ready_spare(order), None
            channel.send(order)
            self._ready_spare(order)
        self.running[channel] = Running(order, channel)

    def _ready_spare(self, order: Order) -> Child:
        if self.spare is None or not self.spare.alive:
            self.spare = Child(job.__name__, os.environ, inbox=self.caller.inbox, grandchild=True)
        self.spare.send(Order(order.preload))
        return self.spare

    def _end(self, running: Running, outcome: Outcome | None) -> None:
        if outcome is None:
            return
        channel = running.channel
        del self.running[channel]
        if isinstance(channel, Child):
            channel.kill()
            remove_folder(channel.folder)
        else:
            channel.close(outcome.finished)
        self.caller.send(outcome)


def serve(caller: Channel) -> None:
    warnings.simplefilter("ignore")
    helper = Helper(caller)
    while True:
        helper.step()
