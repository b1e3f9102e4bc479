"""Run drafts of a function on a reference's cases, plainly or traced."""

import ast
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from pyport.core.assessment import Assessment, Nearness, finding_of
from pyport.core.calls import Call
from pyport.core.causes import PortCause
from pyport.core.runs import Step
from pyport.explain.directed import directed_edits
from pyport.explain.drafts import Drafts, Edit, Edits
from pyport.explain.mending import WITNESSES, Spot, Standing
from pyport.idioms.helpers import HELPERS
from pyport.python.calls.calling import Style
from pyport.python.calls.search import Search
from pyport.python.edits import Overlap
from pyport.python.tracing import Probes, Traced, Tracer

_MISFIT = 1e4  # the error of a wrong size: more than that of any wrong values


class FunctionExaminer:
    """`calls` are those that could be the one meant. A draft gets the one that suits it best."""

    def __init__(self, search: Search, calls: list[Call]) -> None:
        self.search, self.bench, self.subject = search, search.bench, search.subject
        self.calls, self.cases = calls, search.bench.smallest_first
        sources, definitions = self.subject.sources, self.subject.definitions
        imports = [
            (file, node)
            for file in dict(definitions)
            for node in sources[file].tree.body
            if isinstance(node, ast.ImportFrom)
        ]
        self.drafts = Drafts(sources, [*definitions, *imports])
        self._suited: dict[frozenset[Edit], Call] = {}
        self._crashes: dict[Call, int | None] = {}  # the line at which each fails, unedited
        self._limits: dict[int, float] = {}

    def cost(self, case: int) -> float:
        return 1 + len(self.bench.reference.runs[case].trace) / 200

    def call(self, edits: Edits) -> Call:
        return self._suited.get(frozenset(edits), self.calls[0])

    def standing(self, edits: Edits, case: int) -> Standing | None:
        key, standings = frozenset(edits), {}
        try:
            with self._edited(self.drafts.trees(edits)):
                for call in [self._suited[key]] if key in self._suited else self.calls:
                    standings[call] = _standing(
                        self._assess(call, case), self.bench.reference.outputs
                    )
                    if not standings[call].flaws:
                        break
        except (SyntaxError, Overlap, ImportError):
            return None
        crashes = {call: s.crash.line for call, s in standings.items() if s.crash}
        self._crashes = self._crashes if edits else crashes | self._crashes
        stuck = {call for call, _ in crashes.items() & self._crashes.items()}
        best = self._suited[key] = min(standings, key=lambda c: (c in stuck, standings[c].rank))
        return standings[best]

    def put_fitting_cases_first(self) -> bool:
        """Whether any moved. A size that is spelt out hides every other fault at other sizes."""

        def misfits(case: int) -> bool:
            return self._assess(self.call(()), case).nearness < Nearness.WRONG_VALUE

        if not any(map(misfits, self.cases[:WITNESSES])):
            return False
        before, self.cases = self.cases, sorted(self.cases, key=misfits)
        return self.cases != before

    def directed(self, edits: Edits, case: int, standing: Standing) -> list[Edit]:
        findings = list(standing.flaws.values())
        expected = dict(zip(self.bench.reference.outputs, self.bench.expected[case], strict=True))
        return list(
            directed_edits(
                self.drafts,
                self.search,
                edits,
                findings,
                expected,
                lambda: self.trace(edits, case)[0],
            )
        )

    def holds_everywhere(self, edits: Edits) -> bool:
        """Whether it matches in the other ways, too, in which the program calls the function."""
        bench, call = self.bench, self.call(edits)
        with self._edited(self.drafts.trees(edits)):
            return not call.doubtful and all(
                any(
                    bench.trial(self.subject, other, self.cases, self.search.seconds).score
                    == (Nearness.AGREES, True)
                    for other in group
                )
                for group in self.search.groups
                if call not in group
            )

    def trace(
        self, edits: Edits, case: int, swap: Step | None = None, turns: set[int] | None = None
    ) -> tuple[Traced, Assessment]:
        definitions = [(file, node.lineno) for file, node in self.subject.definitions]
        probes = Probes(self.drafts.trees(edits, every=True), definitions)
        tracer = Tracer(probes, swap, turns)
        with self._edited(probes.trees):
            trial = self.bench.trial(self.subject, self.call(edits), [case], self.search.seconds)
        return tracer.take(), trial.assessments[case]

    def writer(self, edits: Edits, case: int) -> Spot | None:
        """The line that changes an argument is the one that fails if it may not."""
        with self._edited(self.drafts.trees(edits)):
            failure = self._assess(self.call(edits), case, Style.READ_ONLY).findings[:1]
        return (failure[0].file, failure[0].line) if failure and failure[0].line else None

    def _assess(self, call: Call, case: int, style: Style = Style.PLAIN) -> Assessment:
        """An edit may make a loop endless, so it gets little more time than the first run took."""
        started, seconds = time.process_time(), self._limits.get(case, self.search.seconds)
        assessment = self.bench.trial(self.subject, call, [case], seconds, style=style).assessments[
            case
        ]
        if assessment.nearness > Nearness.FAILED:
            self._limits.setdefault(case, min(seconds, 0.3 + 30 * (time.process_time() - started)))
        return assessment

    @contextmanager
    def _edited(self, trees: dict[str, ast.Module]) -> Iterator[None]:
        """Subject.edited, with the helpers that an edit adds, which it clears away afterwards."""
        with self.subject.edited(trees):
            for function in self.subject.reach.functions:
                file, names = function.__code__.co_filename, function.__globals__
                for node in trees[file].body if file in trees else ():
                    if isinstance(node, ast.FunctionDef) and node.name in HELPERS.keys() - names:
                        exec(compile(ast.Module([node], []), file, "exec"), names)
            yield


def _standing(assessment: Assessment, outputs: list[str]) -> Standing:
    if assessment.nearness is Nearness.FAILED:
        crash = assessment.findings[0]
        return Standing(dict.fromkeys(outputs, crash), crash)
    flaws, error = {}, 0.0
    for name, difference in assessment.differences.items():
        if difference.kind:
            flaws[name] = finding_of(name, difference)
            error += math.log1p(min(difference.error, 1e300)) if difference.widest else _MISFIT
    for finding in assessment.findings:
        if finding.cause is PortCause.MISSING_OUTPUT:
            flaws |= dict.fromkeys(finding.facts["absent"], finding)
        elif finding.cause in (PortCause.OUTPUT_ORDER, PortCause.CHANGED_ARGUMENT):
            flaws[f"<{finding.cause.name}>"] = finding
    return Standing(flaws, None, error)
