"""The recording of the course's cases that stands in where there is no Octave."""

import hashlib
from dataclasses import replace

from pyport.core.errors import PyportError
from pyport.core.files import PACKAGE, plain_lines, read_text
from pyport.core.runs import Reference
from pyport.course.files import HOUSING, ORIGINALS
from pyport.octave.install import MISSING
from pyport.octave.source import MFile
from pyport.parity import recording

SHIPPED = PACKAGE / "course/course.npz"


def chain_file() -> MFile:
    return MFile(PACKAGE / "course/wholeChain.m", beside=ORIGINALS)


def digest(file: MFile) -> str:
    """Of a function's source, with all that it calls, and of the course's data."""
    return hashlib.sha256((file.digest + plain_lines(read_text(HOUSING))).encode()).hexdigest()


def is_shipped(file: MFile) -> bool:
    return digest(file) in {reference.digest for reference in recording.read(SHIPPED)[1]}


def shipped_references(files: list[MFile]) -> tuple[str, list[Reference]]:
    """The recorded runs of these files, provided that they are the very files recorded."""
    engine, references = recording.read(SHIPPED)
    recorded = {reference.digest: reference for reference in references}
    found = []
    for file in files:
        reference = recorded.get(digest(file))
        if reference is None:
            raise PyportError(
                f"{MISSING}. The shipped recording cannot stand in: {file.path.name}, "
                "a file that it calls, or the course's data is not what was recorded"
            )
        found.append(replace(reference, sources=file.sources))
    return engine, found
