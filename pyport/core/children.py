"""The one way to run a child process, for Octave and for ports, on Linux, macOS and Windows.

A child is a fresh Python that runs `serve(parent)` of one module, in a private folder. Its channel
is also its lifeline: when the parent hangs up or dies, the child ends all that it has started,
removes the folder, and exits.
"""

import atexit
import os
import shutil
import stat
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from io import FileIO
from typing import NoReturn

from pyport.core.channel import Channel, Inbox, pipes
from pyport.core.limits import FRAMES

START_SECONDS = 120
_ROOT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
# It imports this very pyport, and nothing from the user's folders.
_BOOT = (
    "import sys; sys.path.insert(0, sys.argv.pop()); import pyport; "
    "sys.path.append(sys.path.pop(0)); from pyport.core.children import _live; _live(*sys.argv[1:])"
)
# The matrices are small: threads would slow the start, fight over cores, and not survive a fork.
ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)

_GREETING = b"\0pyport\0"

_living: set["Child"] = set()


class Child(Channel):
    """The parent's end."""

    def __init__(
        self,
        module: str,
        environment: Mapping[str, str],
        folder: str | None = None,
        inbox: Inbox | None = None,
        grandchild: bool = False,
    ) -> None:
        ours, (their_reading, their_writing) = pipes()
        super().__init__(ours, inbox)
        self.folder = folder or os.path.abspath(tempfile.mkdtemp(prefix="pyport-"))
        self._process: subprocess.Popen[bytes] | None = None
        _living.add(self)
        with their_reading, their_writing:
            self.listen()
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _BOOT, module, self.folder, _ROOT],
                cwd=self.folder,
                env={**environment, **ONE_THREAD, **temporary_in(self.folder)},
                stdin=their_reading,
                stdout=their_writing,
                stderr=subprocess.DEVNULL,
                # Away from the terminal, so that Ctrl-C reaches the parent alone. A grandchild
                # stays in its parent's session, where it can be found if that one is killed.
                start_new_session=not grandchild,
                process_group=0 if grandchild else None,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )

    @property
    def alive(self) -> bool:
        """False too in a forked copy of the parent, which must start children of its own."""
        return self in _living and not self.ended.is_set()

    @property
    def pid(self) -> int:
        assert self._process
        return self._process.pid

    def kill(self) -> None:
        """End it and all that it started, but leave its folder."""
        if self._process and self._process.returncode is None:
            kill_family(self._process.pid)
            self._process.wait()
        self.hang_up()
        _living.discard(self)

    def close(self) -> None:
        """End it and all that it started, and remove its folder."""
        if self not in _living:
            return
        was_alive = self.alive
        self.hang_up()
        if was_alive and self._process and self.ended.wait(2):  # it has tidied up
            self._process.wait()
        self.kill()
        remove_folder(self.folder)

    def _read_messages(self) -> None:
        heard = b""
        while not heard.endswith(_GREETING):  # a sitecustomize.py may have printed before it
            heard += self._read(1)
        super()._read_messages()


def temporary_in(folder: str) -> dict[str, str]:
    return dict.fromkeys(("TMPDIR", "TEMP", "TMP"), folder)


def kill_family(pid: int) -> None:
    """Kill a child that has not been waited for, or this process, with all that it started."""
    import psutil

    family = []
    with suppress(psutil.Error):
        family = psutil.Process(pid).children(recursive=True)
    if sys.platform != "win32":  # orphans are known by their group or session
        for other in psutil.pids():
            with suppress(OSError, psutil.Error):
                if other != pid and pid in (os.getsid(other), os.getpgid(other)):
                    family.append(psutil.Process(other))
    if pid != os.getpid():
        with suppress(psutil.Error):
            family.insert(0, psutil.Process(pid))
    for process in family:
        with suppress(psutil.Error):
            process.kill()


def processor_seconds(pid: int) -> float:
    """The time that a process and all that it started have used."""
    import psutil

    seconds = 0.0
    with suppress(psutil.Error):
        for process in (top := psutil.Process(pid), *top.children(recursive=True)):
            with suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:4])
    return seconds


def remove_folder(folder: str) -> None:
    """As far as it can be done: what is left must not cost anyone their result."""
    with suppress(RecursionError):
        for attempt in range(10):  # Windows holds the files of a killed process for a moment
            shutil.rmtree(folder, ignore_errors=True)
            if not os.path.exists(folder):
                return
            _unprotect(folder)
            time.sleep(0.02 * attempt)


def _unprotect(path: str) -> None:
    with suppress(OSError):
        if os.path.islink(path):
            return
        if sys.platform == "win32" or os.path.isdir(path):
            os.chmod(path, stat.S_IRWXU)
        for name in os.listdir(path):
            _unprotect(os.path.join(path, name))


def _live(module: str, folder: str) -> NoReturn:
    """The whole life of a child."""

    def tidy_up() -> NoReturn:
        try:
            kill_family(os.getpid())
            os.chdir(os.path.dirname(folder))
            remove_folder(folder)
        finally:
            os._exit(0)

    sys.setrecursionlimit(FRAMES)
    os.write(1, _GREETING)
    parent = Channel((FileIO(os.dup(0)), FileIO(os.dup(1), "w")))
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 0)
    os.dup2(null, 1)
    if sys.platform == "win32":
        from pyport.core.windows import enter_job

        enter_job()
    parent.listen(at_end=tidy_up)
    try:
        import_module(module).serve(parent)
    finally:
        os._exit(0)  # the parent is there to tidy up


@atexit.register
def _close_all() -> None:
    for child in list(_living):
        child.hang_up()  # so that they all tidy up at once
    for child in list(_living):
        child.close()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_living.clear)
