"""Where and why a port differs, as data."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from pyport.core.compare import Difference
from pyport.core.findings import Finding
from pyport.core.runs import Site


class Place(NamedTuple):
    """A line of source."""

    file: str
    line: int
    text: str = ""  # a recording has none
    cell: int = 0  # in a notebook: the cell, and the line within it
    cell_line: int = 0

    @property
    def shown_line(self) -> int:
        """As its author counts it: in a notebook, within its cell."""
        return self.cell_line or self.line


class Lesson(NamedTuple):
    """The words of an entry in the catalogue."""

    name: str
    note: str
    convention: bool = False  # whether a whole program may do it the port's way, and be right
    is_a_means: bool = False  # whether it only removes a finding that names the fault better


class Lead(Enum):
    """How a line is shown to lead to the place where the values part."""

    ITSELF = auto()
    PASSED_ON = auto()  # the lines between do no arithmetic
    STOPS = auto()  # it ends the loop before Octave's ends
    IDLE = auto()  # it is a loop that should change the value, and does not
    FIRST_RUN = auto()  # it runs for the first time in that pass


class Parting(NamedTuple):
    """The first place where the port's values are not Octave's."""

    python: Site
    octave: Site
    turn: int  # the pass; 0 outside the loop
    difference: Difference
    origin: Site  # the line to look at
    lead: Lead
    unconfirmed: tuple[Site, ...]  # inputs of that line which Octave has no value for
    passes: tuple[int, int]  # how many Octave ran, and how many Python
    places: Mapping[Site, Place]  # of each Python site above


class Fault(NamedTuple):
    """One thing that is wrong with a port."""

    lines: tuple[Place, ...]  # the port's; a habit shows on several
    octave: Place | None
    findings: tuple[Finding, ...]  # what it brings about, once the faults with a lesson are mended
    lesson: Lesson | None = None  # of the repair that is shown to remove those
    parting: Parting | None = None  # for one in the values that no entry explains


class Change(NamedTuple):
    """What a fix does to one file."""

    header: str  # this and the hunks are a unified diff
    hunks: tuple[str, ...]
    readable: tuple[tuple[Place, str], ...] = ()  # for a notebook: the hunks of its code


@dataclass(frozen=True)
class Explanation:
    python: Place | None = None  # the line to look at first
    octave: Place | None = None
    parting: Parting | None = None  # of the port as it stands
    faults: tuple[Fault, ...] = ()
    changes: tuple[Change, ...] = ()  # with which every case matches
    folder: str = ""  # where `patch` must run, if not in the working folder
    call: str = ""  # how the port is called once it is fixed, if that is another way

    @property
    def fix(self) -> str | None:
        """A diff for `patch`. Bytes that are not UTF-8 are in it as "surrogateescape" has them."""
        return "".join(c.header + "".join(c.hunks) for c in self.changes) or None


class Text(NamedTuple):
    """A file of the port, without a notebook's outputs. `Source(*text)` reads it."""

    path: Path
    raw: str
    file: str  # its name in a Site


class Sample(NamedTuple):
    """A few elements of what a site held in one pass."""

    site: Site
    turn: int
    shape: tuple[int, ...]
    numbers: tuple[complex, ...]  # none if the value was too large to keep
    start: int = 0  # of the first of them, counted from 0 down the columns


class Comparison(NamedTuple):
    """One site's value against its partner's. Both samples are of the same elements."""

    turn: int  # the pass that it is shown under; 0 for every pass
    octave: Sample | None
    python: Sample | None
    agrees: bool | None  # None if there is nothing to hold it against
    differing: int | None = None  # which of the numbers is the first that differs


class Evidence(NamedTuple):
    """What the side-by-side page shows of the port's run on one case."""

    texts: Mapping[str, Text]  # by `Site.file`
    functions: tuple[tuple[str, str], ...]  # (file, name): the one on show, then its helpers
    partners: Mapping[Site, Site]  # Octave's, for each Python site that has one
    comparisons: tuple[Comparison, ...]  # for every site of both sides, in each of `turns`
    turns: tuple[int, ...]  # the passes on show: the first few, those around `parted`, the last
    parted: int | None  # the pass in which the values first part; 0 outside the loop
    passes: tuple[int, int]  # how many Octave ran, and how many Python
