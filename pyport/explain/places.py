"""The lines of source that a result points to."""

from typing import NamedTuple

from pyport.core.files import line_of
from pyport.core.results import Place
from pyport.core.runs import Reference, Step
from pyport.explain.alignment import facing_line
from pyport.python.program import Program


class Spot(NamedTuple):
    """A line of the port, under the file name that traces and tracebacks use."""

    file: str
    line: int


def python_place(program: Program, file: str, line: int | None) -> Place | None:
    source = program.sources.get(file)
    if not source or not line:
        return None
    cell, cell_line = source.locate(line)
    return Place(str(source.path), line, line_of(source.text, line), cell, cell_line if cell else 0)


def octave_place(reference: Reference, file: str, line: int | None) -> Place | None:
    return Place(file, line, line_of(reference.sources.get(file, ""), line)) if line else None


def facing_place(reference: Reference, program: Program, spot: Spot) -> Place | None:
    """The Octave line opposite this one, if there is Octave source to look in."""
    text = reference.sources.get(reference.file)
    if not text or spot.file != program.main:
        return None
    line = facing_line(text, program.sources[spot.file].tree, program.name, spot.line)
    return octave_place(reference, reference.file, line)


def spot_of_cause(program: Program, cause: str, trace: list[Step]) -> Spot | None:
    """The line that a cause points to by itself: the def, or the return."""
    for file, function in program.definitions()[:1]:
        if cause == "missing argument":
            return Spot(file, function.lineno)
        if cause in ("missing output", "output order", "wrong size", "wrong type"):
            returns = [step.site for step in trace if step.site.variable.startswith("return ")]
            return Spot(*returns[-1][:2]) if returns else Spot(file, function.end_lineno or 1)
    return None
