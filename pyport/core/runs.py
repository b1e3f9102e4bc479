"""What running a function yields, in either language."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

from pyport.core.allowance import Allowance
from pyport.core.findings import Finding
from pyport.core.values import Array, Value, identical

# The bounds of a trace. A statement's passes are kept until they have used up its budget, each
# costing its count of numbers or STEP_COST if that is more. The last pass is always kept.
STATEMENT_BUDGET = 50_000
STEP_COST = 10


class SiteKind(Enum):
    ASSIGNMENT = auto()
    RETURN = auto()  # this and the rest are traced in Python only
    BREAK = auto()
    TEST = auto()


class Site(NamedTuple):
    """A traced place: as a rule, a variable where a statement assigns it."""

    file: str
    line: int
    variable: str
    kind: SiteKind = SiteKind.ASSIGNMENT
    position: int = 0  # among the values that are returned


class Step(NamedTuple):
    """What a site assigned last during one pass of the function's outer loop (0: outside it)."""

    site: Site
    turn: int  # the number of the pass
    shape: tuple[int, ...]
    value: Array | None  # None if it is over the budget on its own


class Structure(Enum):
    """Something true of all the given inputs, which a port may reasonably take for granted."""

    ONES = auto()  # a table's first column is all ones
    SCALAR = auto()  # an argument is a single number
    BLANKS = auto()  # a table is zero wherever its mask is
    VECTOR = auto()  # an argument is a vector, and never a square table


class Case(NamedTuple):
    """Arguments to try, and how to speak of them."""

    label: str
    arguments: tuple[Value, ...]
    derived: bool = False  # whether pyport made it from a given case
    breaks: Structure | None = None  # a port that fails only here matches, with a hazard


@dataclass(frozen=True)
class Run:
    """One call.

    An Octave run also has `noise`: how far rounding alone can move each element of each output.
    For an output that is no array, it is one number that bounds all the arrays inside.
    """

    case: Case
    outputs: list[Any] = field(default_factory=list)
    failure: Finding | None = None
    trace: Sequence[Step] = ()
    noise: list[Array] = field(default_factory=list)


def same_answers(a: Run, b: Run) -> bool:
    """Whether two Octave runs gave the very same outputs."""
    return not (a.failure or b.failure) and all(map(identical, a.outputs, b.outputs))


@dataclass(frozen=True)
class Reference:
    """An Octave function or script and its runs, live or recorded."""

    name: str
    parameters: list[str]
    outputs: list[str]
    runs: list[Run] = field(default_factory=list)
    failure: Finding | None = None  # why no port can be checked against it
    alias: str = ""  # the name in its first line, where that is not the file's
    file: str = ""
    digest: str = ""  # of its source
    sources: dict[str, str] = field(default_factory=dict)  # by file; a recording has none
    solver: bool = False  # whether it calls an optimiser or another iterative solver
    allowed: Allowance = Allowance()  # what its recording stores
    unreached: list[Site] = field(default_factory=list)  # by any run; a TEST went only one way
    # A script has no parameters and one run. Its outputs are the values that can be compared.
    script: bool = False
    results: list[str] = field(default_factory=list)  # printed, or computed and never used
    printed: dict[str, Site] = field(default_factory=dict)  # results that no variable still holds
    left_out: dict[str, Finding] = field(default_factory=dict)  # why each cannot be compared
