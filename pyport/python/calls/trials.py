"""Try one call of a port on a reference's cases."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from pyport.core.assessment import Assessment, Nearness, assess, failed, split_outputs
from pyport.core.calls import Basis, Call, Ones, Shape
from pyport.core.causes import PortCause
from pyport.core.compare import (
    Difference,
    Expectation,
    Leeway,
    Mismatch,
    as_numbers,
    expectations,
    is_vector,
)
from pyport.core.findings import Finding
from pyport.core.limits import time_limit
from pyport.core.names import Synonyms
from pyport.core.runs import Reference
from pyport.core.values import Value, arrays_in
from pyport.python.calls.arguments import Kind, arguments_of
from pyport.python.calls.calling import Style, call_once
from pyport.python.calls.failures import failure_from
from pyport.python.subject import Subject

Score = tuple[float, ...]


class Trial(NamedTuple):
    """One call, on some of the cases."""

    call: Call
    assessments: dict[int, Assessment]  # by the number of the case, in the order tried

    @property
    def failing(self) -> int | None:
        """The first case that does not agree."""
        return next((k for k, a in self.assessments.items() if a.nearness < Nearness.AGREES), None)

    @property
    def nearness(self) -> Nearness:
        return Nearness.AGREES if self.failing is None else self.assessments[self.failing].nearness

    @property
    def findings(self) -> tuple[Finding, ...]:
        """Those of the first case that fails. If none does, any doubts."""
        if self.failing is None:
            return tuple(f for assessment in self.assessments.values() for f in assessment.findings)
        return self.assessments[self.failing].findings

    @property
    def hangs(self) -> bool:
        return any(finding.cause is PortCause.TIMEOUT for finding in self.findings)

    @property
    def score(self) -> Score:
        """Larger is nearer to a match."""
        if self.failing is None:
            return (Nearness.AGREES, not self.findings)
        assessment = self.assessments[self.failing]
        got_as_far = assessment.findings[0].line or 0
        return (assessment.nearness, len(self.assessments), *assessment.score, got_as_far)


class Bench:
    """A reference made ready for any number of ports."""

    def __init__(self, reference: Reference, synonyms: Synonyms, leeway: Leeway) -> None:
        self.reference, self.synonyms, self.leeway = reference, synonyms, leeway
        self.arguments = arguments_of(reference)
        self.expected = [expectations(run, leeway) for run in reference.runs]
        cases = [run.case for run in reference.runs]
        self.in_order = [k for k, case in enumerate(cases) if not case.breaks]
        self.hazards = [k for k, case in enumerate(cases) if case.breaks]

        def size(k: int) -> int:
            return sum(a.size for a in arrays_in(*cases[k].arguments, *reference.runs[k].outputs))

        def is_thin(k: int) -> bool:
            pairs = zip(self.arguments, cases[k].arguments, strict=False)
            return any(a.kind is Kind.TABLE and 1 in np.shape(v) for a, v in pairs)  # type: ignore[arg-type]

        # A table of one column has the right sizes along either axis, so it must not lead.
        lead = min(self.in_order, key=lambda k: (is_thin(k), size(k)))
        self.smallest_first = sorted(self.in_order, key=lambda k: (k != lead, size(k)))

    def trial(
        self,
        subject: Subject,
        call: Call,
        cases: Iterable[int],
        seconds: float,
        *,
        thorough: bool = False,
        style: Style = Style.PLAIN,
    ) -> Trial:
        """Stops at the first case that fails, or if `thorough`, at the first that crashes."""
        trial = Trial(call, {})
        for k in cases:
            assessment = trial.assessments[k] = self._assess(subject, call, k, seconds, style)
            if assessment.nearness < (Nearness.WRONG_SIZE if thorough else Nearness.AGREES):
                break
        return trial

    def _assess(
        self, subject: Subject, call: Call, k: int, seconds: float, style: Style
    ) -> Assessment:
        case, names = self.reference.runs[k].case, self.reference.outputs
        try:
            with time_limit(seconds):
                answer, changed = call_once(
                    subject, call, self.arguments, case, self.synonyms, style
                )
        except BaseException as error:
            return failed(failure_from(error, subject))
        expected = self.expected_of(call, k)
        return assess(
            *split_outputs(answer, names, expected, self.synonyms), names, expected, changed
        )

    def expected_of(self, call: Call, k: int) -> list[Expectation]:
        """Octave's outputs on this case, in the layout that the call has."""
        expected = self.expected[k]
        if call.basis is not Basis.OBSERVED:
            return expected
        tables = {argument.name for argument in self.arguments if argument.kind is Kind.TABLE}
        forms = [passed.form for passed in call.passed if passed.argument in tables]
        turned = any(form.shape is Shape.TRANSPOSED for form in forms)
        padded = any(form.ones is Ones.ADDED for form in forms)
        return [_LaidOut(e, turned, padded) for e in expected] if turned or padded else expected


class _LaidOut(NamedTuple):
    """A program that passes its tables transposed, or with ones, may get them back that way."""

    expected: Expectation
    turned: bool
    padded: bool

    @property
    def value(self) -> Value:
        return self.expected.value

    def compare(self, answer: Any) -> Difference:
        versions, numbers = [answer], as_numbers(answer)
        if numbers is not None and numbers.ndim:
            table = numbers.T if self.turned else numbers
            versions.append(table)
            if self.padded and is_vector(table):
                versions.append(table.ravel()[1:])
            elif self.padded and (table[:, 0] == 1).all():
                versions.append(table[:, 1:])
        differences = map(self.expected.compare, versions)
        return min(differences, key=lambda d: (d.kind is not None, d.kind is Mismatch.SIZE))
