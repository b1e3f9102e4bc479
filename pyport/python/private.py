"""Keep a port away from its user's files and from the network.

The port sees a private copy of the file system, filled as it looks. This guards against accidents.
It is no security sandbox, and once it is on it stays on: use it only in a port's own process.
"""

import builtins
import importlib.machinery
import io
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from enum import Enum, auto
from functools import wraps
from itertools import product
from pathlib import Path, PureWindowsPath
from threading import get_ident
from typing import Any

from pyport.python.finding import SUFFIXES

MAX_COPIED_BYTES = 1_000_000_000


class Action(Enum):
    WRITE = auto()
    PROGRAM = auto()
    NETWORK = auto()
    READ = auto()  # of more than can be copied


class Refused(PermissionError):
    def __init__(self, action: Action) -> None:
        super().__init__("a check does not allow this")
        self.action = action


# Audit events (docs.python.org/3/library/audit_events.html), and how many paths each changes.
_CHANGES = dict.fromkeys(("os.rename", "os.link", "os.symlink", "shutil.move"), 2)
_CHANGES |= dict.fromkeys(("os.remove", "os.rmdir", "os.mkdir", "os.truncate", "os.utime"), 1)
_CHANGES |= dict.fromkeys(("os.chmod", "os.chown", "shutil.rmtree", "sqlite3.connect"), 1)
_PROGRAMS = "subprocess.Popen os.system os.exec os.spawn os.posix_spawn os.startfile os.killpg "
_PROGRAMS += "_winapi.CreateProcess webbrowser.open"
_NETWORK = "connect bind sendto sendmsg getaddrinfo gethostbyname gethostbyaddr getnameinfo"
_FORBIDDEN = dict.fromkeys(_PROGRAMS.split(), Action.PROGRAM)
_FORBIDDEN |= {f"socket.{name}": Action.NETWORK for name in _NETWORK.split()}
_WATCHED = {"open", "os.listdir", "os.scandir", *_CHANGES, *_FORBIDDEN}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_IMPORTER = importlib.machinery.FileFinder.find_spec.__globals__


class Private:
    def __init__(self) -> None:
        """The working folder, which must be the process's own, becomes the private space."""
        self.root = Path.cwd().resolve()
        self._copies = self.root / "files"
        self._drives: list[str] = []
        self._fetched: set[Path] = set()
        self._moved: set[Path] = set()  # copies that were written by their original's name
        self._budget = MAX_COPIED_BYTES
        self._busy: set[int] = set()  # the threads that are doing our own work
        self._spare: list[Path] = []
        self._borrowed: list[Path] = []
        sys.addaudithook(self._audit)
        # These raise no audit event, or must be sent elsewhere, which a hook cannot do.
        builtins.open = io.open = self._redirected(open, _opens_to_write)
        for name in ("chdir", "mkdir", "remove", "unlink", "rmdir"):
            setattr(os, name, self._redirected(getattr(os, name), lambda *_, **__: True))
        for module, names in ((os, "stat lstat access"), (os.path, "exists isfile isdir")):
            for name in names.split():
                setattr(
                    module, name, self._redirected(getattr(module, name), lambda *_, **__: False)
                )

    def copy_of(self, original: Path) -> Path:
        if original.is_relative_to(self.root):
            return original
        if original.anchor not in self._drives:
            self._drives.append(original.anchor)
        return self._copies.joinpath(str(self._drives.index(original.anchor)), *original.parts[1:])

    def original_of(self, copy: Path) -> Path:
        with suppress(ValueError, IndexError):
            drive, *parts = copy.relative_to(self._copies).parts
            return Path(self._drives[int(drive)], *parts)
        return copy

    @contextmanager
    def finding_data_in(self, *folders: Path) -> Iterator[None]:
        """Meanwhile, a data file that is not where a script says is looked for in these folders.

        Scripts name their data by paths that held on their author's machine. Code is never lent.
        """
        for folder in folders:
            above = product((folder, *folder.parents[:2]), ("data", "Data"))
            self._spare += [folder, *(parent / name for parent, name in above)]
        try:
            yield
        finally:
            self._spare = []
            while self._borrowed:
                self._borrowed.pop().unlink(missing_ok=True)

    def _redirected(self, function: Callable[..., Any], writes: Callable[..., bool]) -> Any:
        @wraps(function)
        def redirected(*args: Any, **keywords: Any) -> Any:
            if args and get_ident() not in self._busy and keywords.get("dir_fd") is None:
                args = (self._placed(args[0], writes(*args, **keywords)), *args[1:])
            return function(*args, **keywords)

        for supported in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if function in supported:
                supported.add(redirected)
        return redirected

    def _placed(self, name: Any, writes: bool) -> Any:
        """The name to use instead, with the copy made if it is one of a user's file."""
        path = _path(name)
        if path is None:
            return name
        copy = self.copy_of(path)
        with self._working():
            if writes or copy == path:
                self._fetch(copy)
            if writes:
                self._moved.add(copy)
            elif self._spare and path.suffix not in SUFFIXES and not os.path.exists(path):
                self._borrow(copy)
        elsewhere = copy != path and (copy in self._moved or copy in self._borrowed)
        return str(copy) if elsewhere else name

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event not in _WATCHED or get_ident() in self._busy:
            return
        if event in _FORBIDDEN:
            raise Refused(_FORBIDDEN[event])
        if event in ("os.listdir", "os.scandir"):
            if sys._getframe(1).f_globals is not _IMPORTER:
                self._fetch_listing(_path(args[0] or "."))
            return
        writes = event != "open" or bool(args[2] & _WRITING)
        for path in filter(None, map(_path, args[: _CHANGES.get(event, 1)])):
            with self._working():
                if path.is_relative_to(self.root):
                    self._fetch(path)
                if writes and not path.resolve().is_relative_to(self.root):
                    raise Refused(Action.WRITE)

    def _fetch_listing(self, folder: Path | None) -> None:
        if folder and (original := self.original_of(folder)) != folder:
            with self._working(), suppress(OSError):
                for name in ("", *os.listdir(original)):
                    with suppress(Refused):  # a video beside the port must not stop a listing
                        self._fetch(folder / name)

    def _fetch(self, copy: Path) -> None:
        """Copy a file, or make a folder, once: what the port deletes stays deleted."""
        if copy in self._fetched or (original := self.original_of(copy)) == copy:
            return
        self._fetch(copy.parent)
        try:
            if original.is_dir():
                copy.mkdir(parents=True, exist_ok=True)
            elif original.is_file():
                self._copy(original, copy)
        except Refused:  # if the file only seemed absent, the port would be blamed
            raise
        except (OSError, ValueError):
            pass
        self._fetched.add(copy)

    def _borrow(self, copy: Path) -> None:
        parts = PureWindowsPath(copy.name).parts or ("",)  # its author may have used backslashes
        places = [self.original_of(copy.parent).joinpath(*parts)]
        with suppress(OSError, ValueError):
            found = next(filter(Path.is_file, places + [f / parts[-1] for f in self._spare]), None)
            if found and not copy.exists() and not self.original_of(copy).exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                self._copy(found, copy)
                self._borrowed.append(copy)

    def _copy(self, original: Path, copy: Path) -> None:
        if (size := original.stat().st_size) > self._budget:
            raise Refused(Action.READ)
        self._budget -= size
        shutil.copyfile(original, copy)

    @contextmanager
    def _working(self) -> Iterator[None]:
        """Our own use of the files is not watched."""
        self._busy.add(get_ident())
        try:
            yield
        finally:
            self._busy.discard(get_ident())


def _path(name: Any) -> Path | None:
    """None for a descriptor, or for the null device."""
    if not isinstance(name, str | bytes | os.PathLike) or os.fsdecode(name) in ("", os.devnull):
        return None
    return Path(os.path.abspath(os.fsdecode(name)))


def _opens_to_write(_: Any, mode: str = "r", *__: Any, **keywords: Any) -> bool:
    return bool(set(mode) & set("wax+"))
