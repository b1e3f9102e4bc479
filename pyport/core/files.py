"""How users' files are read and written."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pyport.core.errors import PyportError

PACKAGE = Path(__file__).parent.parent

MAX_CODE_BYTES = 1_000_000
PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def read_text(path: Path, limit: int = MAX_CODE_BYTES) -> str:
    """A source file's text, with its own line ends."""
    try:
        if path.is_fifo():  # to open it is to wait for a writer
            raise PyportError(f"{path} is a pipe; give a file")
        with path.open("rb") as file:
            raw = file.read(limit + 1)
    except OSError as error:
        raise cannot("read", path, error) from None
    if len(raw) > limit:
        raise PyportError(f"{path} is over the limit of {limit // 10**6} MB; give a smaller file")
    if b"\0" in raw:
        raise PyportError(f"{path} is not plain text; save the code as UTF-8")
    return raw.decode("utf-8", "replace")


def plain_lines(raw: str) -> str:
    """Text without a byte-order mark, and with LF line ends."""
    return raw.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def line_of(text: str, number: int) -> str:
    """One line, counted from 1; empty if there is none."""
    return "".join(text.split("\n")[number - 1 : number])


def cannot(verb: str, path: Path, error: OSError) -> PyportError:
    return PyportError(f"cannot {verb} {path}: {error.strerror or error}; check the path")


def check_output(path: Path, suffixes: tuple[str, ...], inputs: Iterable[Path] = ()) -> None:
    """Refuse an output path before any work is done for it."""
    if path.exists() and any(file.exists() and path.samefile(file) for file in inputs):
        raise PyportError(f"{path} is also an input; choose another name for the output")
    if path.suffix.lower() not in suffixes:
        raise PyportError(f"cannot write {path}; end its name in {' or '.join(suffixes)}")
    if path.is_dir() or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise PyportError(f"cannot write {path}; name a file in a folder that you can write to")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which becomes `path` only once it is whole."""
    target = path.resolve()
    draft = target.with_name(f".pyport-{os.getpid()}{path.suffix}")
    try:
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise cannot("write", path, error) from None
    finally:
        if draft.exists():
            draft.unlink()
