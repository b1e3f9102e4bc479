"""One result with its words: what `check` gives to Python callers, and what every view shows."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any

from pyport.core.allowance import Allowance
from pyport.core.causes import PortCause
from pyport.core.explanation import Place
from pyport.core.findings import Finding
from pyport.core.results import Result, Verdict
from pyport.parity.scripts.causes import ScriptCause
from pyport.view import octave_causes, port_causes, script_causes
from pyport.view.differences import describe, largest_gap
from pyport.view.explanation import cause_names, explanation_lines, faults_json
from pyport.view.port_causes import CONVENTIONS, in_order, listed

_KEYS = """
    function port verdict max_error cause message python_line octave_line fix call
    python_file python_cell python_function cases allowed tolerance faults fix_folder
"""


class Entry:
    def __init__(self, result: Result) -> None:
        self.data = result
        self.function, self.port, self.cases = result.function, result.port, result.cases
        self.verdict: Verdict = result.verdict
        self.call = result.call.text if result.call else None
        self.python: Place | None = result.explanation.python
        self.octave: Place | None = result.explanation.octave
        self.fix, self.fix_folder = result.explanation.fix, result.explanation.folder or None
        self.faults = faults_json(result)
        self.allowed = [convention.value for convention in in_order(result.allowed.conventions)]
        self.tolerance = result.allowed.tolerance

    @cached_property
    def causes(self) -> list[str]:
        findings = self.data.findings[: 1 if self.verdict == "unchecked" else None]
        names = [part for f in findings for part in _worded(f)[0].split(", ") if part]
        if findings and findings[0].cause is PortCause.CONVENTION:
            return names[: len(findings[0].facts["conventions"])]
        return list(dict.fromkeys(cause_names(self._of_any_port, names)))

    @property
    def cause(self) -> str | None:
        return ", ".join(self.causes) or None

    @cached_property
    def message(self) -> str:
        result = self.data
        lines = [self._agreement()] if self.verdict == "match" else []
        lines += _allowed_lines(result.allowed)
        if result.allowed.conventions and self.verdict != "match":
            lines[-1] += " Octave's outputs are given that way too."
        closing = [f for f in result.findings if f.cause in script_causes.CLOSING]
        for finding in result.findings:
            lines += [] if finding in closing else self._sentences(finding)
        if result.label:
            among = f" (one of {result.cases})" if result.cases > 1 else ""
            lines.append(f"Case{among}: {result.label}.")
        lines += explanation_lines(self._of_any_port)
        return "\n".join([*lines, *(_worded(finding)[1] for finding in closing)])

    @property
    def max_error(self) -> float | None:
        worst = max(self.data.errors.values(), default=math.inf)
        return worst if math.isfinite(worst) else None

    @property
    def python_line(self) -> int | None:
        return self.python.shown_line if self.python else None

    @property
    def octave_line(self) -> int | None:
        return self.octave.line if self.octave else None

    @property
    def python_file(self) -> str | None:
        """Of the line in question, or else of the function."""
        place = self.python or self.data.definition
        return place.file if place else None

    @property
    def python_cell(self) -> int | None:
        place = self.python or self.data.definition
        return place.cell or None if place else None

    @property
    def python_function(self) -> str | None:
        return self.data.call.function if self.data.call else None

    def as_json(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in _KEYS.split()}

    def __repr__(self) -> str:
        cause = f" ({self.cause})" if self.cause else ""
        return f"{self.function} and {self.port}: {self.verdict}{cause}"

    @cached_property
    def _of_any_port(self) -> Result:
        """The result without what only a script's has, as an explanation is worded."""
        findings = (f for f in self.data.findings if not isinstance(f.cause, ScriptCause))
        return replace(self.data, findings=tuple(findings))

    def _agreement(self) -> str:
        count, cases = self.data.compared, self.cases
        numbers = f"{count:,} numbers agree" if count > 1 else "1 number agrees"
        if not self.call:  # a script
            return f"{numbers}."
        return f"{numbers}, in {cases} case{'s' if cases > 1 else ''}."

    def _sentences(self, finding: Finding) -> list[str]:
        if finding.cause is not PortCause.WRONG_VALUE:
            return [_worded(finding)[1]]
        name, difference = finding.facts["output"], finding.facts["difference"]
        if self.data.has(PortCause.SOLVER):
            return [f"The largest gap: {describe(name, difference, widest=True)}."]
        return [_worded(finding)[1], *filter(None, [largest_gap(name, difference)])]


def _worded(finding: Finding) -> tuple[str, str]:
    if isinstance(finding.cause, PortCause):
        return port_causes.worded(finding)
    if isinstance(finding.cause, ScriptCause):
        return script_causes.worded(finding)
    name, message = octave_causes.worded(finding)
    return name, f"The Octave side gave no answer, so the port is not blamed: {message}"


def _allowed_lines(allowed: Allowance) -> list[str]:
    parts = [f"{CONVENTIONS[c][1]} ({c.value})" for c in in_order(allowed.conventions)]
    if allowed.tolerance:
        parts.append(f"a tolerance of {allowed.tolerance:g} of each output's largest element")
    return [f"Allowed: {listed(parts)}."] if parts else []
