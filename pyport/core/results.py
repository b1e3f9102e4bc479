"""The result of checking one function of one port."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from pyport.core.allowance import Allowance
from pyport.core.calls import Call
from pyport.core.explanation import Evidence, Explanation, Place
from pyport.core.findings import Cause, Finding
from pyport.core.values import Array

Verdict = Literal["match", "differ", "error", "unchecked"]


@dataclass(frozen=True)
class Result:
    function: str  # Octave's name for it
    port: str
    verdict: Verdict = "unchecked"
    findings: tuple[Finding, ...] = ()  # the first decides the verdict
    definition: Place | None = None  # of the port's function
    call: Call | None = None
    cases: int = 0  # how many there are to match
    compared: int = 0  # how many numbers agree, if it matches
    errors: Mapping[str, float] = field(default_factory=dict)  # the largest, for each output
    allowed: Allowance = Allowance()  # what the verdict needed, of all that was allowed
    case: int = 0  # among the reference's runs: the first that fails, or else the first
    label: str = ""  # of that case, if it fails
    outputs: Mapping[str, Array] = field(default_factory=dict)  # the port's on it, if asked for
    explanation: Explanation = Explanation()
    evidence: Evidence | None = None

    def has(self, cause: Cause) -> bool:
        return any(finding.cause is cause for finding in self.findings)
