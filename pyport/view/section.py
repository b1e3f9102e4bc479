"""One function on a page: its listings, with the checker's values and marks laid on their rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, Self

from pyport.core.explanation import Comparison, Evidence, Lead, Place, Sample
from pyport.core.results import Result
from pyport.core.runs import Reference
from pyport.parity.scripts.causes import ScriptCause
from pyport.python.source import Source
from pyport.view.chart import Chart, charts
from pyport.view.entry import Entry
from pyport.view.listing import Listing, Row, facing
from pyport.view.passages import Passage, octave_passages, python_passage_at, python_script
from pyport.view.report import place_name
from pyport.view.samples import Spelt, spelt_pair, spelt_value

Spot = tuple[str, int]  # a file, as a Place names it, and a line

# Added to the likeness of two lines, when rows are aligned.
_PARTNERS, _RESULTS, _REPORTED = 3.0, 6.0, 50.0

_source = lru_cache(8)(Source)  # the sections of a page share their files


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
    marked: dict[Spot, str] = field(default_factory=dict)  # lines in the report, and their lessons
    case: str = ""  # that the values are from
    arguments: list[Spelt] = field(default_factory=list)
    outputs: list[Spelt] = field(default_factory=list)  # Octave's
    passes: dict[int, str] = field(default_factory=dict)  # each with what is special about it
    opening: int = 0  # the pass that is chosen at first
    charts: list[Chart] = field(default_factory=list)
    remark: str = ""  # in place of a verdict

    def __post_init__(self) -> None:
        self.anchors: dict[Spot, str] = {}  # of the row that holds each line
        for k, listing in enumerate(self.listings, 1):
            stem = self.name if k == 1 else f"{self.name}-{k}"
            for row in listing.rows:
                line = f"m{row.octave[0].number}" if row.octave else f"py{row.python[0].number}"
                self.anchors |= dict.fromkeys(_spots(listing, row), f"{stem}-{line}")

    @classmethod
    def unchecked(cls, listing: Listing) -> Self:
        """A function of an exercise that has no result of its own."""
        remark = "not compared on its own" if listing.python_file else "not in the port"
        return cls(listing.name, [listing], remark=remark)

    def anchor(self, listing: Listing, row: Row) -> str:
        return self.anchors[_spots(listing, row)[0]]

    def marks(self, listing: Listing, row: Row) -> set[str]:
        return {self.marked[spot] for spot in _spots(listing, row) if spot in self.marked}


def _spots(listing: Listing, row: Row) -> list[Spot]:
    octave = [(listing.octave_file, line.number) for line in row.octave]
    return octave + [(listing.python_file, line.number) for line in row.python]


def checked_section(entry: Entry, reference: Reference, read: Mapping[str, Source]) -> Section:
    """`read` has the port's files by path, for a result that does not bring its own."""
    result, evidence = entry.data, entry.data.evidence
    traced = {file: _source(*text) for file, text in evidence.texts.items()} if evidence else {}
    sources = {**read, **{str(source.path): source for source in traced.values()}}
    faults, parting = result.explanation.faults, result.explanation.parting
    octave = [place for place in (entry.octave, *(f.octave for f in faults)) if place]
    python = [place for place in (entry.python, *(p for f in faults for p in f.lines)) if place]
    sides = _octave_side(reference, octave), _python_side(result, reference, python, sources)
    section = Section(reference.name, list(_listings(*sides, _paired(result))), entry)
    section.marked = {place[:2]: "" for place in (*octave, *python)}
    if parting and parting.python != parting.origin and parting.octave[:2] in section.marked:
        goes_on = "Octave goes on changing this after the port has stopped."
        parts = "This is where the values first part."
        section.marked[parting.octave[:2]] = goes_on if parting.lead is Lead.STOPS else parts
    section.marked |= {p[:2]: f.lesson.note for f in faults if f.lesson for p in f.lines}
    if reference.runs and not reference.script:
        run = reference.runs[result.case]
        section.case = run.case.label
        section.arguments = list(map(spelt_value, reference.parameters, run.case.arguments))
        section.outputs = list(map(spelt_value, reference.outputs, run.outputs))
    if evidence:
        section.values = _laid(evidence.comparisons, section, traced)
        if any(values.turn for row in section.values.values() for values in row):
            section.passes = {n: _special(n, evidence) for n in evidence.turns}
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


def _python_side(
    result: Result, reference: Reference, places: list[Place], sources: Mapping[str, Source]
) -> list[Passage]:
    """The function or script, if it has one, then each other that holds one of these places."""
    found = []
    if result.definition and (source := sources.get(result.definition.file)):
        if not reference.script:
            found = [python_passage_at(source, result.definition.line)]
        elif result.evidence:
            found = [python_script(source, result.evidence.functions[0][1])]
        elif source.tree.body:
            found = [python_script(source)]
    for file, line, *_ in places:
        if file in sources and not any(passage.holds(file, line) for passage in found):
            found.append(python_passage_at(sources[file], line))
    return found


def _paired(result: Result) -> dict[tuple[Spot, Spot], float]:
    """The lines that the checker holds against each other, and how much each pair matters."""
    paired: dict[tuple[Spot, Spot], float] = {}
    explanation = result.explanation
    if evidence := result.evidence:
        paths = {file: str(text.path) for file, text in evidence.texts.items()}
        for own, partner in evidence.partners.items():
            paired[partner[:2], (paths.get(own.file, ""), own.line)] = _PARTNERS
    for finding in result.findings:  # a script's results, with those that Python only prints
        if finding.cause is ScriptCause.PAIRED:
            for octave, python in finding.facts["pairs"]:
                if octave.place and python.place:
                    paired[octave.place[:2], python.place[:2]] = _RESULTS
    if explanation.octave and explanation.python:
        paired[explanation.octave[:2], explanation.python[:2]] = _REPORTED
    if parting := explanation.parting:  # the line to blame may only lead to this one
        paired[parting.octave[:2], parting.places[parting.python][:2]] = 2 * _REPORTED
    return paired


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


def _laid(
    comparisons: Sequence[Comparison], section: Section, traced: Mapping[str, Source]
) -> dict[str, list[Values]]:
    """Each under its Python line if that is on show, or else under its Octave line."""
    by_pass = any(comparison.turn for comparison in comparisons)

    def place(sample: Sample) -> Place:
        file, line = sample.site[:2]
        return traced[file].place(line) if file in traced else Place(file, line)

    def row(sample: Sample | None) -> str | None:
        return sample and section.anchors.get(place(sample)[:2])

    def home(comparison: Comparison) -> str | None:
        return row(comparison.python) or row(comparison.octave)

    def origin(sample: Sample, comparison: Comparison) -> str:
        parts = []
        if row(sample) != home(comparison):
            own = sample.site.file == f"{section.name}.m"
            parts.append(f"line {sample.site.line}" if own else place_name(place(sample)))
        if by_pass and sample.turn not in (0, comparison.turn):
            parts.append(f"pass {sample.turn}")
        return f"from {', '.join(parts)}" if parts else ""

    if section.entry and section.entry.verdict == "match":  # what differs on the way is no fault
        comparisons = [c._replace(agrees=c.agrees or None, differing=None) for c in comparisons]
    # Of helpers that are not on show, only what differs. Each Octave line still has its value.
    shown = [c for c in comparisons if not c.python or row(c.python) or c.agrees is False]
    at_home = {c.octave.site for c in shown if c.octave and row(c.octave) == home(c)}
    alone = {
        (c.octave.site, c.turn): Comparison(c.turn, c.octave, None, None)
        for c in comparisons
        if c.octave and c.octave.site not in at_home
    }
    laid: dict[str, list[Values]] = {}
    for comparison in sorted([*alone.values(), *shown], key=lambda c: bool(c.python)):
        octave, python = (
            spelt._replace(origin=origin(sample, comparison)) if spelt and sample else None
            for spelt, sample in zip(spelt_pair(comparison), comparison[1:3], strict=True)
        )
        if anchor := home(comparison):
            values = Values(comparison.turn, octave, python, comparison.agrees)
            laid.setdefault(anchor, []).append(values)
    return laid


def _special(turn: int, evidence: Evidence) -> str:
    octave, python = evidence.passes
    unequal = octave and python and octave != python
    ends = {octave: "Octave's last", python: "Python's last"} if unequal else {}
    words = ["first difference"] if turn == evidence.parted else []
    words += [ends.get(turn, "last")] if turn in (octave, python) else []
    return ", ".join(words)
