"""One function on a page: its listings, with the checker's values and marks laid on their rows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pyport.core.explanation import Comparison, Place, Sample
from pyport.core.runs import Reference
from pyport.python.source import Source
from pyport.view.chart import Chart, charts
from pyport.view.entry import Entry
from pyport.view.listing import Listing, Row, facing
from pyport.view.passages import Passage, octave_passages, python_passage_at
from pyport.view.report import place_name
from pyport.view.samples import Spelt, spelt_pair, spelt_value

Spot = tuple[str, int]  # a file, as a Place names it, and a line

# Added to the likeness of two lines, when rows are aligned.
_PARTNERS, _REPORTED = 3.0, 50.0


class Values(NamedTuple):
    turn: int  # the pass that they are shown under; 0 for every pass
    octave: Spelt | None
    python: Spelt | None
    agrees: bool | None


@dataclass
class Section:
    """With no entry, it is the code alone."""

    name: str
    listings: list[Listing]
    entry: Entry | None = None
    values: dict[str, list[Values]] = field(default_factory=dict)  # by the row's anchor
    marked: set[Spot] = field(default_factory=set)  # the lines that the report points to
    case: str = ""  # that the values are from
    arguments: list[Spelt] = field(default_factory=list)
    outputs: list[Spelt] = field(default_factory=list)  # Octave's
    passes: dict[int, str] = field(default_factory=dict)  # each with what is special about it
    opening: int = 0  # the pass that is chosen at first
    charts: list[Chart] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.anchors: dict[Spot, str] = {}  # of the row that holds each line
        for k, listing in enumerate(self.listings, 1):
            stem = self.name if k == 1 else f"{self.name}-{k}"
            for row in listing.rows:
                line = f"m{row.octave[0].number}" if row.octave else f"py{row.python[0].number}"
                self.anchors |= dict.fromkeys(_spots(listing, row), f"{stem}-{line}")

    def anchor(self, listing: Listing, row: Row) -> str:
        return self.anchors[_spots(listing, row)[0]]

    def is_marked(self, listing: Listing, row: Row) -> bool:
        return not self.marked.isdisjoint(_spots(listing, row))


def _spots(listing: Listing, row: Row) -> list[Spot]:
    octave = [(listing.octave_file, line.number) for line in row.octave]
    return octave + [(listing.python_file, line.number) for line in row.python]


def checked_section(entry: Entry, reference: Reference, read: Mapping[str, Source]) -> Section:
    """`read` has the port's files by path, for a result that does not bring its own."""
    result, evidence = entry.data, entry.data.evidence
    traced = {file: Source(*text) for file, text in evidence.texts.items()} if evidence else {}
    sources = {**read, **{str(source.path): source for source in traced.values()}}
    paths = {file: str(source.path) for file, source in traced.items()}
    faults = result.explanation.faults
    octave = [place for place in (entry.octave, *(f.octave for f in faults)) if place]
    python = [place for place in (entry.python, *(p for f in faults for p in f.lines)) if place]

    paired: dict[tuple[Spot, Spot], float] = {}
    for own, partner in evidence.partners.items() if evidence else ():
        paired[partner[:2], (paths.get(own.file, ""), own.line)] = _PARTNERS
    if entry.octave and entry.python:
        paired[entry.octave[:2], entry.python[:2]] = _REPORTED
    main = [result.definition] if result.definition else []
    sides = _octave_side(reference, octave), _python_side(main + python, sources)
    section = Section(reference.name, list(_listings(*sides, paired)), entry)
    section.marked = {place[:2] for place in (*octave, *python)}
    if reference.runs:
        run = reference.runs[result.case]
        section.case = run.case.label
        section.arguments = list(map(spelt_value, reference.parameters, run.case.arguments))
        section.outputs = list(map(spelt_value, reference.outputs, run.outputs))
    if evidence:
        for comparison in sorted(evidence.comparisons, key=lambda own: bool(own.python)):
            _lay(comparison, section, traced)
        section.passes = {n: _special(n, evidence.parted, *evidence.passes) for n in evidence.turns}
        parted = evidence.parted
        section.opening = parted if parted in evidence.turns else max(evidence.turns, default=0)
        section.charts = charts(reference, result)
    return section


def _octave_side(reference: Reference, places: list[Place]) -> list[Passage]:
    """The function, then each other that holds one of these places. A recording has none."""
    found: list[Passage] = []
    for file, line in [(reference.file, 0), *(place[:2] for place in places)]:
        if not any(passage.holds(file, line) for passage in found):
            passages = octave_passages(reference.sources.get(file, ""), file).values()
            found += [passage for passage in passages if not line or passage.holds(file, line)][:1]
    return found


def _python_side(places: list[Place], sources: Mapping[str, Source]) -> list[Passage]:
    """The functions that hold these places."""
    found: list[Passage] = []
    for file, line, *_ in places:
        if file in sources and not any(passage.holds(file, line) for passage in found):
            found.append(python_passage_at(sources[file], line))
    return found


def _listings(
    octave: list[Passage], python: list[Passage], paired: Mapping[tuple[Spot, Spot], float]
) -> Iterator[Listing]:
    """The two functions, then helpers: facing each other if the checker paired their lines."""

    def between(left: Passage, right: Passage) -> dict[tuple[int, int], float]:
        return {
            (a[1], b[1]): weight
            for (a, b), weight in paired.items()
            if left.holds(*a) and right.holds(*b)
        }

    nothing, python = Passage(""), list(python)
    for k, left in enumerate(octave):
        right = next((own for own in python if k == 0 or between(left, own)), nothing)
        python = [own for own in python if own is not right]
        yield facing(left, right, between(left, right))
    yield from (facing(nothing, right) for right in python)


def _lay(comparison: Comparison, section: Section, traced: Mapping[str, Source]) -> None:
    """Under the Python line's row if that is on show, or else under the Octave line's."""
    octave, python = comparison.octave, comparison.python
    places = (
        octave and Place(*octave.site[:2]),
        python and traced[python.site.file].place(python.site.line),
    )
    rows = [place and section.anchors.get(place[:2]) for place in places]
    if not (home := rows[1] or rows[0]):
        return

    def located(spelt: Spelt | None, sample: Sample | None, side: int) -> Spelt | None:
        if not spelt or not sample or not (place := places[side]):
            return None
        origin = [] if rows[side] == home else [_line_name(place, section)]
        if comparison.turn and sample.turn not in (0, comparison.turn):
            origin.append(f"pass {sample.turn}")
        return spelt._replace(origin=f"from {', '.join(origin)}" if origin else "")

    sides = map(located, spelt_pair(comparison), (octave, python), range(2))
    values = Values(comparison.turn, next(sides), next(sides), comparison.agrees)
    section.values.setdefault(home, []).append(values)


def _line_name(place: Place, section: Section) -> str:
    is_main = Path(place.file).name == f"{section.name}.m"
    return f"line {place.line}" if is_main else place_name(place)


def _special(turn: int, parted: int | None, octave: int, python: int) -> str:
    unequal = octave and python and octave != python
    ends = {octave: "Octave's last", python: "Python's last"} if unequal else {}
    words = ["first difference"] if turn == parted else []
    words += [ends.get(turn, "last")] if turn in (octave, python) else []
    return ", ".join(words)
