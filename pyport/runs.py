"""What running a function yields, in either language."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numpy.typing import NDArray

# An Octave value: an array of two or more dimensions, or text as an array of none.
Value = NDArray[Any]

# The bounds of a trace. A statement's passes are kept until they have used up its budget, each
# costing its count of numbers or STEP_COST if that is more. The last pass is always kept.
STATEMENT_BUDGET = 50_000
STEP_COST = 10


class Site(NamedTuple):
    """A variable, where a statement assigns it."""

    file: str
    line: int
    variable: str


class Step(NamedTuple):
    """What a site assigned last during one pass of the function's outer loop (0: outside it)."""

    site: Site
    turn: int  # the number of the pass
    shape: tuple[int, ...]
    value: Value | None  # None if it is over the budget on its own


class Failure(NamedTuple):
    """Why there is no answer."""

    cause: str
    message: str
    file: str = ""
    line: int | None = None


class Case(NamedTuple):
    """Arguments to try, and how to speak of them."""

    label: str
    arguments: tuple[Value, ...]


@dataclass
class Run:
    """One call. An Octave run also has `noise`: how far rounding alone can move each output."""

    case: Case
    outputs: list[Any] = field(default_factory=list)
    failure: Failure | None = None
    trace: list[Step] = field(default_factory=list)
    noise: list[Value] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)  # arguments that the call altered


@dataclass
class Reference:
    """An Octave function and its runs, live or recorded."""

    name: str
    parameters: list[str]
    outputs: list[str]
    runs: list[Run] = field(default_factory=list)
    failure: Failure | None = None  # why no port can be checked against it
    alias: str = ""  # the name in its first line, where that is not the file's
    file: str = ""
    digest: str = ""  # of its source
    sources: dict[str, str] = field(default_factory=dict)  # by file; a recording has none
