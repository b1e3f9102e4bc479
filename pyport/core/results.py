"""The result of checking one function of one port, and the report that holds several."""

import html
import math
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from pyport.core.runs import Run
from pyport.python.source import Source

Verdict = Literal["match", "differ", "error", "unchecked"]
_STATUS: dict[Verdict, int] = {"match": 0, "differ": 1, "error": 1, "unchecked": 2}


class Place(NamedTuple):
    """A line of source."""

    file: str
    line: int
    text: str = ""  # a recording has none
    cell: int = 0  # in a notebook: the cell, and the line within it
    cell_line: int = 0


class Evidence(NamedTuple):
    """What the side-by-side page shows: the port's code, and its run of one case."""

    source: Source
    function: str
    case: int  # which of the reference's runs
    python: Run


@dataclass
class Result:
    function: str
    port: str
    verdict: Verdict
    cause: str | None = None
    message: str = ""
    call: str | None = None  # how the port was called
    errors: dict[str, float] = field(default_factory=dict)  # the largest, for each output
    python: Place | None = None
    octave: Place | None = None
    fix: str | None = None  # a diff for `patch`
    readable_fix: str | None = None  # the same, but for a notebook of its code and not its JSON
    evidence: Evidence | None = field(default=None, repr=False)

    @property
    def max_error(self) -> float | None:
        worst = max(self.errors.values(), default=math.inf)
        return worst if math.isfinite(worst) else None

    @property
    def python_line(self) -> int | None:
        return (self.python.cell_line or self.python.line) if self.python else None

    @property
    def octave_line(self) -> int | None:
        return self.octave.line if self.octave else None

    def as_json(self) -> dict[str, Any]:
        fields = "function port verdict max_error cause message python_line octave_line fix call"
        return {name: getattr(self, name) for name in fields.split()}


@dataclass(repr=False)
class Report:
    """True only if everything matches."""

    engine: str
    results: list[Result]

    @property
    def verdict(self) -> Verdict:
        """The worst of the verdicts."""
        verdicts: list[Verdict] = [result.verdict for result in self.results]
        return max(verdicts, key=list(_STATUS).index, default="unchecked")

    @property
    def status(self) -> int:
        return _STATUS[self.verdict]

    def as_json(self) -> dict[str, Any]:
        return {"engine": self.engine, "results": [result.as_json() for result in self.results]}

    def __bool__(self) -> bool:
        return self.verdict == "match"

    def __repr__(self) -> str:
        from pyport.view.report import report_text

        return report_text(self)

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"
