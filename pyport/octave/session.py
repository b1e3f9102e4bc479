"""One Octave for a whole run: started on first use, in a private folder, and never left behind."""

import shutil
import subprocess
import sys
import tempfile
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Self

from pyport.core.errors import PyportError
from pyport.core.limits import OCTAVE_MEMORY, confine
from pyport.core.runs import Failure
from pyport.octave.install import octave_environment
from pyport.octave.staging import write_stubs

_HERE = Path(__file__).parent
_START_SECONDS = 120


class Interrupted(Exception):
    """Octave gave no answer to a request, and has been stopped."""

    def __init__(self, cause: str, message: str) -> None:
        super().__init__(message)
        self.failure = Failure(cause, message)


class Octave:
    def __init__(self) -> None:
        self._environment = octave_environment()
        self._worker: tuple[subprocess.Popen[bytes], Connection] | None = None
        self._requests = 0
        self.engine = "Octave"

    def __enter__(self) -> Self:
        self.folder = Path(tempfile.mkdtemp(prefix="pyport-"))
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._stop()
        finally:
            shutil.rmtree(self.folder, ignore_errors=True)

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(prefix="code", dir=self.folder))

    def request(self, job: str, folder: Path, *arguments: object, seconds: float) -> Any:
        """Call m/pyport_`job`.m from inside `folder`, and return its cell array as a list."""
        self.start()
        return self._ask(f"pyport_{job}", folder, arguments, seconds)

    def start(self) -> None:
        if self._worker:
            return
        home = self.new_folder()
        shutil.copytree(_HERE / "m", home, dirs_exist_ok=True)
        write_stubs(home / "stubs")
        ours, theirs = Pipe()
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-P", _HERE / "worker.py", str(theirs.fileno()), self.folder],
                cwd=home,
                env=self._environment | {"TMPDIR": str(home), "OCT2PY_TEMP_DIR": "."},
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # so that Ctrl-C reaches us alone: oct2py swallows it
                preexec_fn=lambda: confine(OCTAVE_MEMORY),
            )
            self._worker = process, ours
        try:
            [version] = self._ask("pyport_start", home, (), _START_SECONDS)
        except Interrupted:
            command = self._environment["OCTAVE_EXECUTABLE"]
            raise PyportError(
                f"Octave did not start; try `{command} --eval version` to see why, "
                'or set OCTAVE_EXECUTABLE to another Octave. TMPDIR must have no : or " in it'
            ) from None
        self.engine = f"Octave {version}"

    def _ask(self, job: str, folder: Path, arguments: tuple[object, ...], seconds: float) -> Any:
        assert self._worker
        connection = self._worker[1]
        self._requests += 1
        place = str(folder.relative_to(self.folder))
        try:
            connection.send(("pyport_request", (self._requests, job, place, arguments)))
            if not connection.poll(seconds):
                self._stop()
                raise Interrupted(
                    "timeout",
                    f"Octave was still running after {seconds:g} s; look for an endless loop, "
                    "or raise --timeout",
                )
            answer, error = connection.recv()
        except (EOFError, OSError):
            answer, error = None, "its process ended"
        # The echo matters: after odd output, oct2py can hand back the answer to an earlier call.
        if error or not isinstance(answer, list) or answer[0] != self._requests:
            self._stop()
            detail = " ".join(str(error or "no answer").split()).replace(", restarting", "")
            raise Interrupted(
                "crash", f"Octave stopped ({detail}); run the code in Octave to see why"
            )
        return answer[1]

    def _stop(self) -> None:
        if self._worker is None:
            return
        (process, connection), self._worker = self._worker, None
        try:
            process.communicate(timeout=10)  # closing its input tells it to end Octave and itself
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
        connection.close()
