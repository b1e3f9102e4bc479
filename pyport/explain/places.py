"""The lines of Octave that a result points to."""

from pyport.core.explanation import Place
from pyport.core.files import line_of
from pyport.core.runs import Reference


def octave_place(reference: Reference, file: str, line: int | None) -> Place | None:
    return Place(file, line, line_of(reference.sources.get(file, ""), line)) if line else None
