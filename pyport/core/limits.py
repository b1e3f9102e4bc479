"""Limits on users' code: its time, its memory and the size of its files."""

import _thread
import signal
import sys
import threading
import time
from contextlib import suppress
from types import FrameType

from pyport.core.errors import PyportError

MAX_SECONDS = 86_400
OCTAVE_MEMORY = 4 << 30
PORT_MEMORY = 2 << 30
FILE_BYTES = 1 << 30
FRAMES = 10_000  # `ast` recurses into each term of a sum, and `shutil` into each folder
PATIENCE = 4  # seconds on the clock that one second of processor time may take
_TICK = 0.02
_GRACE = 0.1  # for `finally` blocks to run, before a limit rings again


def check_timeout(seconds: float) -> None:
    if not 0 < seconds <= MAX_SECONDS:
        raise PyportError(
            f"the timeout is {seconds:g}; give seconds, above 0 and up to {MAX_SECONDS}"
        )


def is_late(seconds: float, processor: float, clock: float) -> bool:
    """Processor time counts, so that a busy machine changes no verdict. The clock ends a wait."""
    return processor > seconds or clock > PATIENCE * seconds


class OutOfTime(BaseException):
    """Raised inside a port, with the limit's seconds. `except Exception` does not catch it."""


class time_limit:
    """`with time_limit(seconds):` raises OutOfTime in a block that is late. Main thread only.

    A block that swallows the exception gets it again: soon after, and as it ends.
    """

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.rang_at: float | None = None

    def __enter__(self) -> None:
        self.processor, self.clock = time.process_time(), time.monotonic()
        if not _in_force:
            _start_ticking()
        _in_force.append(self)

    def __exit__(self, kind: object, *_: object) -> None:
        _in_force.remove(self)
        if not _in_force:
            _stop_ticking()
        if self.rang_at is not None and kind is None:
            raise OutOfTime(self.seconds)


_in_force: list[time_limit] = []


def _tick(_: int, frame: FrameType | None) -> None:
    if frame and frame.f_globals is globals():  # a limit is being set or lifted
        return
    processor, clock = time.process_time(), time.monotonic()
    for limit in _in_force:
        if limit.rang_at is not None and clock < limit.rang_at + _GRACE:
            return
        if is_late(limit.seconds, processor - limit.processor, clock - limit.clock):
            limit.rang_at = clock
            raise OutOfTime(limit.seconds)


if sys.platform == "win32":
    _watchdog: list[threading.Thread] = []

    def _watch() -> None:
        while True:
            threading.Event().wait(_TICK)
            if _in_force:
                _thread.interrupt_main(signal.SIGBREAK)

    def _start_ticking() -> None:
        signal.signal(signal.SIGBREAK, _tick)
        if not _watchdog:
            _watchdog.append(threading.Thread(target=_watch, daemon=True))
            _watchdog[0].start()

    def _stop_ticking() -> None:
        """The watchdog is silent while no limit is in force."""

    def confine(memory: int) -> None:
        """Bound the memory of this process and its children, which will end when it does."""
        from pyport.core.windows import enter_job

        enter_job(memory)

else:
    import resource

    # A real signal also ends a wait, a regular expression or 9**9**9, which a thread cannot.
    def _start_ticking() -> None:
        signal.signal(signal.SIGALRM, _tick)
        signal.setitimer(signal.ITIMER_REAL, _TICK, _TICK)

    def _stop_ticking() -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)

    def confine(memory: int) -> None:
        """Bound this process and its children: memory in bytes, file size, and no core dumps."""
        wanted = {
            resource.RLIMIT_AS: memory,
            resource.RLIMIT_FSIZE: FILE_BYTES,
            resource.RLIMIT_CORE: 0,
        }
        for kind, limit in wanted.items():
            with suppress(ValueError, OSError):  # a lower limit is in force already
                resource.setrlimit(kind, (limit, limit))
