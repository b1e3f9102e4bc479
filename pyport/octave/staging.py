"""Private copies of users' files, in which their code runs."""

import os
import re
import shutil
from pathlib import Path
from typing import Any, TypeAlias

from pyport.core.errors import PyportError
from pyport.core.files import cannot
from pyport.octave.session import Octave
from pyport.octave.source import MFile

Code: TypeAlias = dict[str, str]  # the text of each file, by its place in a private copy

MAX_FILES = 10_000
MAX_BYTES = 1_000_000_000


class Copy:
    """The private copy of a file's folder: all of a script's, or the data that `texts` name."""

    def __init__(self, octave: Octave, file: MFile, texts: list[str]) -> None:
        self._octave = octave
        self._origin = file.path.parent.resolve().as_posix()
        self._code: Code = {}
        origins = [file.path.parent, Path()] if file.header else [file.path.parent]
        text = "\n".join(texts)
        self.folder = stage_data(octave.new_folder(), origins, text, whole=not file.header)

    def do(
        self, job: str, code: Code, arguments: tuple[object, ...], seconds: float
    ) -> tuple[Any, float]:
        """Put this code there and do a job with it: its answer, and the processor time."""
        for place, text in code.items() - self._code.items():
            path = self.folder / place
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)  # to write over a file, ext4 waits for the disk
            path.write_text(text, encoding="utf-8", newline="\n")
        self._code = code
        # Octave cannot forget a package's function by its name.
        names = tuple("*" if "/" in place else place.removesuffix(".m") for place in code)
        request = self._origin, names, job, arguments
        answer, spent = self._octave.request("confined", self.folder, *request, seconds=seconds)
        return answer, spent


def stage_data(root: Path, origins: list[Path], code: str, *, whole: bool = False) -> Path:
    """Copy the files that `code` names, or all of the first origin too. Returns that one's copy.

    A name may climb out of its folder, as '../data/a.txt' does, so the copy lies deep in `root`.
    """
    folder = root / "a/b/c/d"
    folder.mkdir(parents=True)
    names = set(re.findall(r"""(?<=['"])[^'"\n]{1,200}(?=['"])|(?<=\bload )[\w./-]+""", code))
    copies = {
        Path(os.path.normpath(folder / name)): origin / name
        for origin in reversed(origins)
        for written in names
        for name in (written.lstrip("/"), written.lstrip("/") + ".mat")
        if os.path.isfile(origin / name)
    }
    for written in names if whole else ():  # folders too, for addpath('../lib')
        if written.startswith("../") and written.strip("./"):
            copies |= _tree(origins[0] / written, Path(os.path.normpath(folder / written)))
    if whole:
        copies |= _tree(origins[0], folder)
    copies = {to: by for to, by in copies.items() if to.is_relative_to(root) and os.path.isfile(by)}
    if sum(source.stat().st_size for source in copies.values()) > MAX_BYTES:
        raise _too_much(origins[0])
    for target, source in copies.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            shutil.copyfile(source, target)
        except OSError as error:
            raise cannot("copy", source, error) from None
    return folder


def _tree(origin: Path, folder: Path) -> dict[Path, Path]:
    copies: dict[Path, Path] = {}
    for parent, folders, files in os.walk(origin):
        folders[:] = [name for name in folders if not name.startswith(".")]
        inside = Path(parent).relative_to(origin)
        copies |= {folder / inside / name: Path(parent, name) for name in files}
        if len(copies) > MAX_FILES:
            raise _too_much(origin)
    return copies


def _too_much(origin: Path) -> PyportError:
    return PyportError(
        f"{origin} is over the limit of {MAX_FILES:,} files or {MAX_BYTES // 10**9} GB; "
        "move the exercise to a folder of its own"
    )
