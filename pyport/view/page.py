"""The side-by-side page: one HTML file with the code, the values and the verdict."""

from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from jinja2 import Environment, FileSystemLoader

from pyport.core.errors import PyportError
from pyport.core.files import replacing
from pyport.core.names import Synonyms
from pyport.core.results import Result
from pyport.core.runs import Reference, Site, Step
from pyport.explain.tracks import Track, compare_steps, last, tracks
from pyport.python.scanner import scan
from pyport.python.source import Source, split_port
from pyport.view.chart import history_charts
from pyport.view.listing import Listing, Row, listings
from pyport.view.report import engine_line, place_name
from pyport.view.text import printable

EARLY_PASSES = 5


class Shown(NamedTuple):
    """One variable at one pass, in both languages."""

    turn: int
    octave: str
    python: str
    agrees: bool | None  # None if there is nothing to hold it against


class Section(NamedTuple):
    name: str
    listings: list[Listing]
    result: Result | None = None
    reference: Reference | None = None


def sections_for(references: list[Reference], results: list[Result]) -> list[Section]:
    """A section for each result. Where a recording has no source, the port stands alone."""
    by_name = {reference.name: reference for reference in references}
    sections = []
    for result in results:
        reference, shown = by_name[result.function], []
        text = reference.sources.get(reference.file, "")
        with suppress(PyportError):  # a folder or a broken notebook leaves the verdict alone
            path, function = split_port(result.port)
            source, function = (
                result.evidence[:2] if result.evidence else (Source.read(path), function)
            )
            shown = listings(text, reference.file, source, function)
            shown += _faulty_helper(result, source, shown)
        sections.append(Section(result.function, shown, result, reference))
    return sections


def _faulty_helper(result: Result, source: Source, shown: list[Listing]) -> list[Listing]:
    """The function that holds the line in question, if that is not on show yet."""
    if not result.python or any(
        _marked(row, listing, result) for listing in shown for row in listing.rows
    ):
        return []
    file, line = result.python[:2]
    source = source if file == str(source.path) else Source.read(Path(file))
    names = [s.function for s in scan(source.tree) if s.line <= line <= s.last_line]
    return listings("", "", source, names[0]) if names else []


def write_page(path: Path, sections: list[Section], engine: str | None, remark: str = "") -> None:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("page.html").render(
        engine=engine and engine_line(engine),
        remark=remark,
        sections=[_section(section) for section in sections],
        place_name=place_name,
    )
    with replacing(path) as draft:
        draft.write_text(printable(page), encoding="utf-8")


def _section(section: Section) -> dict[str, Any]:
    result, reference = section.result, section.reference
    evidence = result.evidence if result else None
    octave: dict[Site, Track] = {}
    python: dict[Site, Track] = {}
    label, charts = "", []
    if reference and evidence and evidence.python.outputs:
        run = reference.runs[evidence.case]
        label = run.case.label
        octave = {s: t for s, t in tracks(run.trace).items() if s.file == reference.file}
        python = {
            s: t for s, t in tracks(evidence.python.trace).items() if s.file == evidence.source.file
        }
        for name, theirs, ours in zip(
            reference.outputs, run.outputs, evidence.python.outputs, strict=False
        ):
            if name == "J_history" and ours is not None:
                charts = history_charts(theirs.ravel(), ours.ravel())
    final = max(
        (turn for track in [*octave.values(), *python.values()] for turn in track), default=0
    )
    turns = sorted({*range(1, min(final, EARLY_PASSES) + 1), final} - {0})
    tables = [
        (
            listing,
            [
                (row, _values(row, octave, python, turns), _marked(row, listing, result))
                for row in listing.rows
            ],
        )
        for listing in section.listings
    ]
    return {
        "name": section.name,
        "result": result,
        "label": label,
        "turns": turns,
        "tables": tables,
        "charts": charts,
    }


def _marked(row: Row, listing: Listing, result: Result | None) -> bool:
    place = result.python[:2] if result and result.python else None
    return any((listing.python_file, line.number) == place for line in row.python)


def _values(
    row: Row, octave: dict[Site, Track], python: dict[Site, Track], turns: list[int]
) -> list[Shown]:
    theirs = [t for s, t in octave.items() if s.line in [line.number for line in row.octave]]
    lines = [line.number for line in row.python]
    ours = [t for s, t in python.items() if s.line in lines and (theirs or " " not in s.variable)]
    shown = []
    for k in range(max(len(theirs), len(ours))):
        a, b = (side[k] if k < len(side) else {} for side in (theirs, ours))
        looped = max(a, default=0) or max(b, default=0)
        for turn in turns if looped else [0]:
            x, y = _at(a, turn, turns), _at(b, turn, turns)
            agrees = _agrees(x, y, a) if x and y else None
            shown.append(Shown(turn, _spelt(x, turn), _spelt(y, turn), agrees))
    return shown


def _at(track: Track, turn: int, turns: list[int]) -> Step | None:
    """The step of this pass. At the last, every line shows its own last value."""
    return last(track) if track and turn and turn == turns[-1] else track.get(turn)


def _agrees(octave: Step, python: Step, track: Track) -> bool | None:
    """Facing lines need not mean the same thing, so only like-named values are said to differ."""
    difference = compare_steps(octave, python, track)
    if difference and difference.kind is None:
        return True
    named = Synonyms().same_variable(octave.site.variable, python.site.variable)
    return False if named and difference and difference.kind != "size" else None


def _spelt(step: Step | None, turn: int) -> str:
    """Name, size and a few elements: of a long vector in a loop, those around the pass."""
    if not step:
        return ""
    size = "×".join(map(str, step.shape)) if step.site.file.endswith(".m") else str(step.shape)
    name = "returns" if step.site.variable.startswith("return ") else step.site.variable
    head = f"{name}  {'scalar' if size == '()' else size}"
    if step.value is None:
        return f"{head}  (too large to keep)"
    values = np.ravel(step.value, order="F")
    start = max(min(turn, len(values)) - 3, 0) if "history" in name.lower() else 0
    text = ", ".join(f"{value:.8g}" for value in values[start : start + 3])
    return f"{head}  = {'…, ' * bool(start)}{text}{', …' * (len(values) > start + 3)}"
