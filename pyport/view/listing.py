"""Two sources as rows of facing lines, with notes, ready for any view."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from pyport.core.statements import Statement
from pyport.course.files import ORIGINALS, PORTS
from pyport.course.names import SYNONYMS
from pyport.explain.alignment import align, counterpart
from pyport.idioms.entry import Idiom
from pyport.idioms.sighting import idioms_in
from pyport.octave.source import MFile
from pyport.octave.tree import Function
from pyport.python.source import Source
from pyport.view.passages import Line, Passage, octave_passages, python_passages, python_script

Paired = Mapping[tuple[int, int], float]  # how strongly an Octave line belongs with a Python line


class Row(NamedTuple):
    """A statement and its translation, or lines that have none and face comments or a gap."""

    octave: list[Line]
    python: list[Line]
    notes: list[Idiom]
    cell: int = 0  # the notebook's cell that begins here, if one does


class Listing(NamedTuple):
    name: str
    octave_file: str
    python_file: str
    rows: list[Row]


def course_listing(name: str) -> Listing:
    """One of the project's own three pairs."""
    file = MFile(ORIGINALS / f"{name}.m")
    [listing] = listings(file.text, f"octave_ref/{name}.m", Source.read(PORTS), name)
    return listing._replace(python_file="pyport/regression.py")


def listings(text: str, file: str, source: Source, function: str | None = None) -> list[Listing]:
    """One for each Octave function. The first faces `function`, or the likeliest one."""
    python = python_passages(source)
    found: list[Listing] = []
    for octave in octave_passages(text, file).values():
        if function is not None and not found:
            twin: str | None = function
        else:
            statements = {own: passage.statements for own, passage in python.items()}
            twin = counterpart(octave.statements, statements, SYNONYMS, surely=bool(found))
        if not found and function is None and not twin:  # a script, or a port with no function
            found.append(facing(octave, python_script(source)))
        else:
            found.append(facing(octave, python.pop(twin) if twin else Passage("")))
    return found


def facing(octave: Passage, python: Passage, paired: Paired | None = None) -> Listing:
    """Lines that the checker has `paired` face each other, as far as their order allows."""
    sides = list(_facing_lines(octave, python, paired or {}))
    # A port that has been run needs no advice on the lines that it does without.
    noted = {line.number for left, right in sides if right or not paired for line in left}
    notes, rows, cell = _notes(octave.statements, noted), [], 0
    for left, right in sides:
        told = [idiom for line in left for idiom in notes.get(line.number, [])]
        begins = right[0].cell if right and right[0].cell != cell else 0
        rows.append(Row(left, right, told, begins))
        cell = begins or cell
    return Listing(octave.name or Path(octave.file).stem, octave.file, python.file, rows)


def _notes(statements: list[Statement], lines: set[int]) -> dict[int, list[Idiom]]:
    """By line. Each idiom is told once, where it first shows."""
    notes: dict[int, list[Idiom]] = {}
    told: set[Idiom] = set()
    variables = {name for s in statements if s.kind != "function" for name in s.targets}
    variables.update(*(s.node.parameters for s in statements if isinstance(s.node, Function)))
    for statement in (own for own in statements if own.line in lines):
        fresh = [idiom for idiom in idioms_in(statement.node, variables) if idiom not in told]
        notes.setdefault(statement.line, []).extend(fresh)
        told.update(fresh)
    return notes


def _facing_lines(
    octave: Passage, python: Passage, paired: Paired
) -> Iterator[tuple[list[Line], list[Line]]]:
    if python.lines and not python.statements:  # it does not parse, so nothing can be aligned
        yield octave.lines, python.lines
        return
    weights = {
        (a.line, b.line): weight
        for (left, right), weight in sorted(paired.items(), key=lambda item: item[1])
        for a in octave.statements_at(left)
        for b in python.statements_at(right)
    }
    i = j = 0  # the last lines shown
    for a, b in align(octave.statements, python.statements, SYNONYMS, weights):
        if a.line > i and b.line > j:  # else it shares its line with an earlier statement
            yield from _unaligned(
                octave.within(i + 1, a.line - 1), python.within(j + 1, b.line - 1)
            )
            yield octave.within(a.line, a.last_line), python.within(b.line, b.last_line)
            i, j = a.last_line, b.last_line
    yield from _unaligned(octave.within(i + 1), python.within(j + 1))


def _unaligned(left: list[Line], right: list[Line]) -> Iterator[tuple[list[Line], list[Line]]]:
    """Comments may face comments, but code with no counterpart faces a gap."""
    octave, python = _chunks(left), _chunks(right)
    while octave or python:
        comments = [bool(side) and side[0][0].is_comment for side in (octave, python)]
        if all(comments):
            yield octave.pop(0), python.pop(0)
        elif octave and not (comments[0] and python):
            yield octave.pop(0), []
        else:
            yield [], python.pop(0)


def _chunks(lines: list[Line]) -> list[list[Line]]:
    """Each run of comments, and each other line that is not blank."""
    chunks: list[list[Line]] = []
    filled = (line for line in lines if line.text.strip())
    for (comment, _), [*run] in groupby(filled, lambda line: (line.is_comment, line.cell)):
        chunks += [run] if comment else [[line] for line in run]
    return chunks
