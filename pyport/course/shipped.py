"""The recording of the course's cases that stands in where there is no Octave.

Run as a module, it records them anew.
"""

import hashlib
from dataclasses import replace

from pyport.core.errors import PyportError
from pyport.core.files import PACKAGE, plain_lines, read_text
from pyport.core.runs import Case, Reference
from pyport.core.values import Array
from pyport.course.cases import ALPHA, ITERATIONS, OWN_RUN, built_in_cases, case
from pyport.course.files import FUNCTIONS, HOUSING, ORIGINALS
from pyport.fitting.table import load
from pyport.octave.calls import Function
from pyport.octave.install import MISSING
from pyport.octave.session import Octave
from pyport.octave.source import MFile
from pyport.parity.references import recording
from pyport.parity.references.live import from_calls, from_cases

SHIPPED = PACKAGE / "course/course.npz"


def chain_file() -> MFile:
    return MFile(PACKAGE / "course/wholeChain.m", beside=ORIGINALS)


def digest(file: MFile) -> str:
    """Of a function's source, with all that it calls, and of the course's data."""
    return hashlib.sha256((file.digest + plain_lines(read_text(HOUSING))).encode()).hexdigest()


def is_shipped(file: MFile) -> bool:
    return digest(file) in {reference.digest for reference in recording.read(SHIPPED, most=1)[1]}


def shipped_references(
    files: list[MFile], most: int | None = None, *, trace: bool = True
) -> tuple[str, list[Reference]]:
    """The recorded runs of these files, provided that they are the very files recorded."""
    engine, references = recording.read(SHIPPED, most, trace=trace)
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


def originals() -> list[MFile]:
    return [MFile(ORIGINALS / f"{name}.m") for name in FUNCTIONS]


def chain_case(table: Array, alpha: float, iterations: int) -> Case:
    return case(OWN_RUN, table[:, :-1], table[:, -1], alpha, iterations)


def record_course() -> tuple[str, list[Reference]]:
    """What the shipped recording holds, from live Octave."""
    files = [chain_file(), *originals()]
    own_run = chain_case(load(HOUSING), ALPHA, ITERATIONS)
    with Octave() as octave:
        references = [from_cases(Function(octave, files[0]), [own_run], [], 60, trace=False)]
        references += [from_calls(octave, file, [], 60, built_in_cases(file)) for file in files[1:]]
    pairs = zip(references, files, strict=True)
    return octave.engine, [replace(reference, digest=digest(file)) for reference, file in pairs]


if __name__ == "__main__":
    recording.write(SHIPPED, *record_course())
