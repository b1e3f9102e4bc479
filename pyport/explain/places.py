"""The lines of source that a result points to."""

from typing import NamedTuple

from pyport.core.explanation import Place
from pyport.core.files import line_of
from pyport.core.runs import Reference


class Spot(NamedTuple):
    """A line of the port, under the file name that traces and tracebacks use."""

    file: str
    line: int


def octave_place(reference: Reference, file: str, line: int | None) -> Place | None:
    return Place(file, line, line_of(reference.sources.get(file, ""), line)) if line else None
