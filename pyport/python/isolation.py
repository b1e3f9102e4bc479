"""Run each job in a process and a folder of its own, under limits, on all the cores."""

import builtins
import faulthandler
import gc
import os
import pickle
import resource
import shutil
import signal
import sys
import tempfile
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple, NoReturn

import numpy as np
import psutil

from pyport.core.limits import PORT_MEMORY, confine

# A job yields ever better answers, so that one is left if its process dies while improving it.
Job = Callable[[], Iterator[Any]]


class Outcome(NamedTuple):
    number: int  # of the job
    answer: Any  # the last that it yielded, or None
    timed_out: bool


class _Child:
    def __init__(self, number: int, job: Job, seconds: float) -> None:
        self.number, self.answer = number, None
        self.deadline = time.monotonic() + seconds
        self.connection, theirs = Pipe(duplex=False)
        self.folder = tempfile.mkdtemp(prefix="pyport-")
        # Forking hands the child NumPy, the Octave runs and any function object, at no cost.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self.pid = os.fork()
        if self.pid == 0:
            _serve(job, theirs, self.folder, seconds)
        theirs.close()

    def read(self) -> bool:
        """Take the next answer. False when there will be no more."""
        try:
            message = self.connection.recv()
        except (EOFError, OSError, pickle.UnpicklingError):
            return False
        self.answer = self.answer if message is None else message
        return message is not None

    def end(self) -> None:
        with suppress(psutil.Error):
            for process in psutil.Process(self.pid).children(recursive=True):
                process.kill()
        for kill in (os.killpg, os.kill):
            with suppress(OSError):
                kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        self.connection.close()
        shutil.rmtree(self.folder, ignore_errors=True)


def run_isolated(jobs: Iterable[Job], seconds: float) -> Iterator[Outcome]:
    """The outcome of each job, as it ends."""
    waiting = enumerate(jobs)
    running: list[_Child] = []
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    try:
        while True:
            while len(running) < (cores or 1) and (job := next(waiting, None)):
                # An interrupt between the fork and the append would lose the child.
                mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
                try:
                    running.append(_Child(*job, seconds))
                finally:
                    signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            if not running:
                return
            patience = min(child.deadline for child in running) - time.monotonic()
            ready = wait([child.connection for child in running], max(patience, 0))
            for child in list(running):
                late = child.connection not in ready and time.monotonic() >= child.deadline
                if late or (child.connection in ready and not child.read()):
                    child.end()
                    running.remove(child)
                    yield Outcome(child.number, child.answer, late)
    finally:
        for child in running:
            child.end()


def _serve(job: Job, connection: Connection, folder: str, seconds: float) -> NoReturn:
    try:
        gc.freeze()  # collecting what was inherited would copy every page of it
        os.setsid()
        signal.pthread_sigmask(signal.SIG_SETMASK, set())
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        faulthandler.disable()
        threading.Thread(target=_follow, args=(os.getppid(), folder), daemon=True).start()
        null = os.open(os.devnull, os.O_RDWR)
        for stream in (0, 1, 2):
            os.dup2(null, stream)
        sys.stdin, sys.stdout, sys.stderr = (open(os.devnull, mode) for mode in "rww")  # noqa: SIM115
        builtins.input = _no_input  # a notebook has its own, which would wait for ever
        sys.dont_write_bytecode = True
        sys.breakpointhook = lambda *_, **__: None
        os.environ |= {"MPLBACKEND": "agg", "TMPDIR": folder}
        tempfile.tempdir = folder
        warnings.simplefilter("ignore")
        np.seterr(all="ignore")
        confine(psutil.Process().memory_info().vms + PORT_MEMORY)
        with suppress(ValueError):  # ends an orphan that is too busy in C to follow its parent
            resource.setrlimit(resource.RLIMIT_CPU, (int(4 * seconds) + 1,) * 2)
        os.chdir(folder)
        for answer in job():
            connection.send(answer)
        connection.send(None)
    finally:
        os._exit(0)


def _follow(parent: int, folder: str) -> None:
    """Tidy up and end, should the parent be killed."""
    while os.getppid() == parent:
        time.sleep(0.2)
    shutil.rmtree(folder, ignore_errors=True)
    os.killpg(0, signal.SIGKILL)


def _no_input(prompt: object = "") -> NoReturn:
    raise EOFError
