"""Run each job in a process and a folder of its own, under limits, on all the cores.

The caller is never forked, because a copy of a process that has used OpenMP hangs. It hands its
jobs to a helper (helper.py), which gives each a process (job.py) and stays warm for the next run.
"""

import os
import pickle
import sys
import traceback
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from pyport.core.children import Child

# A job is called with what all the jobs share. It yields its answers one by one, so that the first
# ones are left if its process dies.
Job = Callable[[Any], Iterable[Any]]

NO_FORK = "PYPORT_NO_FORK"  # set this variable to run on Linux as on macOS and Windows
SETTINGS = {"MPLBACKEND": "agg", "PYTHONHASHSEED": "0"}


class Outcome(NamedTuple):
    number: int  # of the job, from 0
    answers: list[Any]  # all that it yielded
    timed_out: bool = False
    finished: bool = False  # it ran to its end
    fault: str | None = None  # the traceback, if it raised or could not be sent or loaded


class Setting(NamedTuple):
    """What the jobs of one run have in common."""

    seconds: float
    path: list[str]
    environment: dict[str, str]
    shared: bytes  # pickled


class Order(NamedTuple):
    """A message to a helper."""

    preload: list[str]
    setting: Setting | None = None  # for this job and the later ones
    number: int = 0
    job: bytes | None = None


_idle: list[Child] = []  # helpers


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def warm(*preload: str) -> None:
    """Have a helper start and import these modules, without waiting for it."""
    helper = _take_helper()
    helper.send(Order(list(preload)))
    _idle.append(helper)


def run_isolated(
    jobs: Iterable[Job], seconds: float, preload: Collection[str] = (), shared: Any = None
) -> Iterator[Outcome]:
    """The outcome of each job, as it ends.

    seconds: the longest silence between two answers, counted as `time_limit` counts.
    preload: modules to import once for all later jobs. It may grow while jobs are drawn.
    """
    import cloudpickle

    path = [os.path.abspath(folder) for folder in sys.path]
    run = _Run(Setting(seconds, path, dict(os.environ), cloudpickle.dumps(shared)))
    try:
        for number, job in enumerate(jobs):
            run.send(Order(list(preload), None, number, cloudpickle.dumps(job)))
            if len(run.pending) >= cores():
                yield from run.outcomes()
        while run.pending:
            yield from run.outcomes()
    finally:
        run.end()


class _Run:
    def __init__(self, setting: Setting) -> None:
        self.pending: dict[int, Order] = {}
        self._setting = setting
        self._helper: Child | None = None

    def send(self, order: Order) -> None:
        self.pending[order.number] = order
        if not self._helper:
            self._helper, order = _take_helper(), order._replace(setting=self._setting)
        self._helper.send(order)

    def outcomes(self) -> Iterator[Outcome]:
        """The next outcome. If the helper dies, each of its jobs runs once more, alone."""
        if outcome := self._receive():
            yield outcome
            return
        lost, self.pending = self.pending, {}
        for number, order in lost.items():
            self.send(order)
            outcome = self._receive()
            self.pending.clear()
            yield outcome or Outcome(number, [], fault="The helper failed or was killed, twice.")

    def end(self) -> None:
        if self._helper and self.pending:
            self._helper.close()
        elif self._helper:
            _idle.append(self._helper)

    def _receive(self) -> Outcome | None:
        assert self._helper
        try:
            outcome: Outcome = self._helper.receive()
        except EOFError:
            self._helper.close()
            self._helper = None
            return None
        del self.pending[outcome.number]
        try:
            return outcome._replace(answers=[pickle.loads(answer) for answer in outcome.answers])
        except Exception:
            return Outcome(outcome.number, [], fault=traceback.format_exc())


def _take_helper() -> Child:
    with suppress(IndexError):
        while True:
            helper = _idle.pop()
            if helper.alive and os.path.isdir(helper.folder):
                return helper
            helper.close()
    return Child("pyport.python.processes.helper", {**os.environ, **SETTINGS})
