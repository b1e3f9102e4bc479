"""Run drafts of a function on a reference's cases, plainly or traced."""

import ast
import builtins
import math
import time
from contextlib import suppress
from dataclasses import replace

from pyport.core.assessment import Assessment, Nearness, finding_of
from pyport.core.calls import Call, Form, Holder, Passed, Shape, Slot
from pyport.core.causes import PortCause
from pyport.core.runs import Step
from pyport.explain.drafts import Drafts, Edit, Edits
from pyport.explain.formulas import Scope
from pyport.explain.mending import Spot
from pyport.explain.proof import Standing, absence
from pyport.python.calls.calling import Style
from pyport.python.calls.search import Search
from pyport.python.edits import Overlap
from pyport.python.tracing import Enough, Probes, Traced, Tracer
from pyport.python.watching import Seen, seen_as

PEEK = "__pyport__(locals(), globals())"  # the code with which `scope_at` looks around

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
        self.deadline = time.process_time() + search.seconds

    def cost(self, case: int) -> float:
        return 1 + len(self.bench.reference.runs[case].trace) / 200

    def call(self, edits: Edits) -> Call:
        return self._suited.get(frozenset(edits), self.calls[0])

    def standing(self, edits: Edits, case: int) -> Standing | None:
        key, standings = frozenset(edits), {}
        try:
            with self.subject.edited(self.drafts.trees(edits)):
                for call in (
                    [self._suited[key]] if key in self._suited else self._given(edits, self.calls)
                ):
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

    def put_fitting_cases_first(self, edits: Edits) -> bool:
        """Whether any moved. A size that is spelt out hides every other fault at other sizes."""

        def misfits(case: int) -> bool:
            return self._assess(self.call(edits), case).nearness < Nearness.WRONG_VALUE

        with self.subject.edited(self.drafts.trees(edits)):
            before, self.cases = self.cases, sorted(self.cases, key=misfits)
        return self.cases != before

    def holds_everywhere(self, edits: Edits) -> bool:
        """Whether it matches in the other ways, too, in which the program calls the function."""
        call = self.call(edits)

        def matches(other: Call) -> bool:
            trial = self.bench.trial(self.subject, other, self.cases, self.search.seconds)
            return trial.score == (Nearness.AGREES, True)

        groups = [self._given(edits, group) for group in self.search.groups]
        with self.subject.edited(self.drafts.trees(edits)):
            return not call.doubtful and all(call in g or any(map(matches, g)) for g in groups)

    def _given(self, edits: Edits, calls: list[Call]) -> list[Call]:
        """These calls, with an argument for each parameter that the edits add."""
        if not (added := [pair for edit in edits for pair in edit.parameters]):
            return calls
        arrays = {argument.name for argument in self.bench.arguments if argument.is_array}
        forms = [{own: form for own, _ in added} for form in (Form(Shape.FLAT), Form())]
        seen = {own: seen_as(self.subject.namespace.get(own)) for own, _ in added}
        forms[:0] = [{own: _form(one) for own, one in seen.items()}]  # as its globals are
        ways = dict.fromkeys(
            tuple(Slot(own, Passed(name, way[own], name not in arrays)) for own, name in added)
            for way in forms
        )
        widened = (replace(c, slots=c.slots + way, left_out=()) for c in calls for way in ways)
        return list(widened)

    def trace(
        self, edits: Edits, case: int, swap: Step | None = None, turns: set[int] | None = None
    ) -> tuple[Traced, Assessment]:
        definitions = [(file, node.lineno) for file, node in self.subject.definitions]
        probes = Probes(self.drafts.trees(edits, every=True), definitions)
        tracer = Tracer(probes, swap, turns)
        with self.subject.edited(probes.trees):
            trial = self.bench.trial(self.subject, self.call(edits), [case], self.search.seconds)
        return tracer.take(), trial.assessments[case]

    def scope_at(self, edits: Edits, case: int, visit: int) -> Scope | None:
        """When the draft comes to the PEEK that its last edit puts in. Visits count from 0."""
        scopes = []

        def look(own: dict[str, object], outer: dict[str, object]) -> None:
            scopes.append(Scope(dict(own), dict(outer)))
            if scopes[visit:]:
                raise Enough

        vars(builtins)["__pyport__"] = look
        with suppress(SyntaxError, Overlap), self.subject.edited(self.drafts.trees(edits)):
            self._assess(self.call(edits[:-1]), case)
        return scopes[visit] if scopes[visit:] else None

    def writer(self, edits: Edits, case: int) -> Spot | None:
        """The line that changes an argument is the one that fails if it may not."""
        with self.subject.edited(self.drafts.trees(edits)):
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


def _form(seen: Seen) -> Form:
    return Form(Shape.OCTAVES if seen.shape[1:] else Shape.FLAT, seen.holder or Holder.ARRAY)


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
            absent = finding.facts["absent"]
            flaws |= dict.fromkeys([*absent, *map(absence, absent)], finding)
        elif finding.cause in (PortCause.OUTPUT_ORDER, PortCause.CHANGED_ARGUMENT):
            flaws[f"<{finding.cause.name}>"] = finding
    return Standing(flaws, None, error)
