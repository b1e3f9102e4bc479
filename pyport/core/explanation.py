"""Where and why a port differs, as data."""

from dataclasses import dataclass
from typing import NamedTuple

from pyport.core.runs import Step


class Place(NamedTuple):
    """A line of source."""

    file: str
    line: int
    text: str = ""  # a recording has none
    cell: int = 0  # in a notebook: the cell, and the line within it
    cell_line: int = 0


@dataclass(frozen=True)
class Explanation:
    python: Place | None = None
    octave: Place | None = None
    fix: str | None = None  # a diff for `patch`, with which every case matches


class Evidence(NamedTuple):
    """What the side-by-side page shows of the port's run on one case."""

    trace: list[Step]
