"""One Octave for a whole Python process, lent to one `with Octave()` block at a time.

Each block finds it as if newly started. Only a block that overlaps another gets a second Octave.
"""

import math
import os
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from pyport.core.children import START_SECONDS, Child, processor_seconds, remove_folder
from pyport.core.errors import PyportError
from pyport.core.findings import Finding
from pyport.core.limits import is_late
from pyport.octave.causes import OctaveCause
from pyport.octave.install import octave_environment, private_folder


class Interrupted(Exception):
    """Octave gave no answer to a request, and has been stopped."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding


class _Worker:
    """The parent's side of worker.py. Between blocks, it is always busy with pyport_start.m."""

    def __init__(self, environment: dict[str, str]) -> None:
        self.environment = environment
        self.command = environment["OCTAVE_EXECUTABLE"]
        self.folder = private_folder()
        self.version: str | None = None  # known once it is ready for requests
        self.token = 0
        self.unanswered = False
        self.is_new = True  # it has never answered
        self.short_cuts = True
        self._launch()

    def ready(self) -> str:
        while self.version is None:
            try:
                [self.version] = self._answer(START_SECONDS)
            except Interrupted:
                if self.is_new and not self.short_cuts:
                    raise PyportError(
                        f"Octave did not start; try `{self.command} --eval version` to see why, or "
                        'set OCTAVE_EXECUTABLE to another Octave. TMPDIR must have no : or " in it'
                    ) from None
                self.short_cuts = self.short_cuts and not self.is_new
                self._restart()
        self.is_new = False
        return self.version

    def request(
        self, job: str, place: str, arguments: tuple[object, ...], seconds: float, deadline: float
    ) -> Any:
        if self.version and (self.unanswered or not self.child.alive):
            self._restart()
        self.ready()
        self._ask(job, place, arguments)
        try:
            return self._answer(seconds, deadline)
        except Interrupted:
            self._restart()
            raise

    def reset(self, used: str) -> None:
        if self.version:
            self.version = None
            self._ask("start", ".", (), used)
        else:
            remove_folder(used)

    def _launch(self) -> None:
        self.child = Child("pyport.octave.worker", self.environment, self.folder)
        self.is_new = True
        self.version = None
        self.child.send(self.short_cuts)
        self._ask("start", ".", ())

    def _restart(self) -> None:
        self.child.kill()
        self._launch()

    def _ask(self, job: str, place: str, arguments: tuple[object, ...], used: str = "") -> None:
        self.token += 1
        self.unanswered = True
        self.child.send(((self.token, f"pyport_{job}", place, arguments), used))

    def _answer(self, seconds: float, deadline: float = math.inf) -> Any:
        try:
            answer, error = self._wait(seconds, deadline)
        except EOFError:
            answer, error = None, "its process ended"
        # The echo matters: after odd output, oct2py can hand back the answer to an earlier call.
        if error or not isinstance(answer, list) or answer[0] != self.token:
            detail = " ".join(str(error or "no answer").split()).replace(", restarting", "")
            message = f"Octave stopped ({detail}); run the code in Octave to see why"
            raise Interrupted(Finding(OctaveCause.CRASH, {"message": message}))
        self.unanswered = False
        return answer[1]

    def _wait(self, seconds: float, deadline: float) -> Any:
        started, first = time.monotonic(), 0.0
        while True:
            with suppress(TimeoutError):
                return self.child.receive(min(seconds / 5, 1, deadline - time.monotonic()))
            spent = processor_seconds(self.child.pid)  # too slow to measure for every request
            first = first or spent
            now = time.monotonic()
            if now >= deadline or is_late(seconds, spent - first, now - started):
                raise Interrupted(Finding(OctaveCause.TIMEOUT, {"seconds": seconds}))


_idle: list[_Worker] = []


def _take_worker(environment: dict[str, str]) -> _Worker:
    with suppress(IndexError):
        while True:
            worker = _idle.pop()
            is_sound = worker.child.alive and os.path.isdir(worker.folder)
            if is_sound and worker.command == environment["OCTAVE_EXECUTABLE"]:
                return worker
            worker.child.close()
    return _Worker(environment)


def warm_octave() -> None:
    """Start Octave, if there is one, without waiting for it."""
    with suppress(PyportError):  # the block that needs it will say what is wrong
        _idle.append(_take_worker(octave_environment()))


class Octave:
    def __init__(self) -> None:
        self._environment = octave_environment()
        self._turn = threading.Lock()
        self.engine = "Octave"
        self.deadline = math.inf  # on time.monotonic's clock: no request is waited for beyond it

    def __enter__(self) -> Self:
        self._worker = _take_worker(self._environment)
        self.folder = Path(tempfile.mkdtemp(prefix="use", dir=self._worker.folder))
        return self

    def __exit__(self, *_: object) -> None:
        worker = self._worker
        if worker.unanswered and worker.version:  # Ctrl-C came during a request
            worker.child.close()
            return
        worker.reset(str(self.folder))
        _idle.append(worker)

    @contextmanager
    def until(self, deadline: float) -> Iterator[None]:
        self.deadline = deadline
        try:
            yield
        finally:
            self.deadline = math.inf

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(prefix="code", dir=self.folder))

    def start(self) -> None:
        """Wait until Octave is ready, and learn its version."""
        with self._turn:
            self.engine = f"Octave {self._worker.ready()}"

    def request(self, job: str, folder: Path, *arguments: object, seconds: float) -> Any:
        """Call m/pyport_`job`.m from inside `folder`, and return its cell array as a list."""
        self.start()
        place = "../" + folder.relative_to(self._worker.folder).as_posix()
        with self._turn:
            return self._worker.request(job, place, arguments, seconds, self.deadline)
