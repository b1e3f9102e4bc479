"""Judge one function of a port: its verdict, then its explanation, in the port's process."""

import ast
import traceback
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from pyport.core.allowance import Allowance, Convention
from pyport.core.assessment import Nearness
from pyport.core.causes import PortCause
from pyport.core.compare import as_numbers
from pyport.core.findings import Finding
from pyport.core.names import Likeness
from pyport.core.results import Result
from pyport.explain.explain import evidence, explain
from pyport.parity.conventions import readings
from pyport.parity.verdict import decide, hazards, hinted, verdict_of
from pyport.python.failures import skipped
from pyport.python.search import Search
from pyport.python.subject import Subject
from pyport.python.trials import Bench, Trial


class Options(NamedTuple):
    seconds: float
    call_as: str | None = None
    allowed: Allowance = Allowance()  # beside what a recording allows
    explain: bool = True
    evidence: bool = False  # whether to keep what the page shows
    outputs: bool = False  # whether to keep what the port returned on one case


class Judge:
    def __init__(
        self, bench: Bench, subject: Subject, likeness: Likeness, options: Options
    ) -> None:
        self._bench, self._subject, self._likeness, self._options = (
            bench,
            subject,
            likeness,
            options,
        )
        self._trials: list[Trial] = []  # best first

    def verdict(self, blank: Result) -> Result:
        subject, options = self._subject, self._options
        subject.resume()
        for file, node in subject.definitions[:1]:
            blank = replace(blank, definition=subject.place(file, node.lineno))
            if _is_skeleton(node):
                return replace(blank, findings=(Finding(PortCause.NOT_STARTED),))
        for read in subject.reach.reads:
            if read.name in read.namespace and (skip := subject.doubt(read.namespace, read.name)):
                return failed(blank, skipped(read.name, skip))
        if isinstance(subject.function, type) and not options.call_as:
            return replace(blank, findings=(Finding(PortCause.CLASS, {"name": subject.name}),))
        self._search = Search(self._bench, subject, options.call_as, options.seconds)
        if self._search.unbound:
            return replace(blank, findings=(self._search.unbound,))
        self._trials = self._search.run()
        refused: frozenset[Convention] = frozenset()
        if self._trials[0].failing is not None and not self._trials[0].hangs:
            used, refused = self._try_conventions()
            blank = replace(blank, allowed=Allowance(used))
        result = self._decided(blank)
        if refused:
            convention = Finding(PortCause.CONVENTION, {"conventions": refused})
            shown = [f for f in self._trials[0].findings if f.cause is not PortCause.EXCEPTION]
            result = replace(result, verdict="differ", findings=(convention, *shown))
        return self._unless_unsure(result)

    def explained(self, result: Result) -> Iterator[Result]:
        """The same result with ever more to say. A fault of ours here costs only the rest."""
        if not self._trials:
            return
        search, trials, options = self._search, self._trials, self._options
        self._subject.resume()
        causes = [finding.cause for finding in result.findings]
        unproven = causes[:1] == [PortCause.GUESS_FAILED] and self._likeness > Likeness.CONTAINS
        try:
            if options.explain and result.verdict == "match":
                result = replace(result, findings=(*hazards(search, trials[0]), *result.findings))
                yield result
            elif options.explain and (result.verdict != "unchecked" or unproven):
                mend = not {PortCause.OTHER_FORM, PortCause.SOLVER} & set(causes)
                for explanation in explain(search, trials, result, mend=mend):
                    result = replace(result, explanation=explanation)
                    if unproven and explanation.fix:  # then the fault was the port's after all
                        crash = replace(result.findings[0], cause=PortCause.EXCEPTION)
                        result = replace(result, verdict="error", findings=(crash,))
                    yield result
            if options.evidence:
                yield replace(result, evidence=evidence(search, trials[0], result))
        except Exception:
            fault = Finding(PortCause.EXPLAINER_FAULT, {"traceback": traceback.format_exc()})
            yield replace(result, findings=(*result.findings, fault))

    def _try_conventions(self) -> tuple[frozenset[Convention], frozenset[Convention]]:
        """Go over to the best reading that is allowed. Returns its conventions, and those of a
        reading that would match if it were allowed."""
        bench, options = self._bench, self._options
        allowed = options.allowed.over(bench.reference.allowed).conventions
        any_sign = Convention.SIGN in options.allowed.conventions
        used: frozenset[Convention] = frozenset()
        found = readings(bench.reference, any_sign=any_sign)
        for conventions, reference in sorted(found, key=lambda r: not r.conventions <= allowed):
            leeway = bench.leeway._replace(any_sign=Convention.SIGN in conventions)
            read = Bench(reference, bench.synonyms, leeway)
            search = Search(read, self._subject, options.call_as, options.seconds / 10)
            if search.unbound:
                continue
            trials = search.run()
            if conventions <= allowed and trials[0].score > self._trials[0].score:
                search.seconds = options.seconds
                self._search, self._trials, used = search, trials, conventions
            if trials[0].failing is None:
                return used, frozenset() if conventions <= allowed else conventions
        return used, frozenset()

    def _decided(self, blank: Result) -> Result:
        search, trial = self._search, self._trials[0]
        other = None if trial.failing is None else search.other_form(trial)
        if other and other.failing is not None:  # it is faulty in any form, and nearest in this
            trial = self._trials[0] = other
        grave = {PortCause.TIMEOUT, PortCause.MEMORY} & {f.cause for f in trial.findings}
        if trial.failing is not None and not grave:
            # Tell it on the first case that fails, which is the user's own if that does.
            cases = search.bench.in_order
            again = search.bench.trial(
                self._subject, trial.call, cases, search.seconds, thorough=True
            )
            if again.failing is not None:
                earlier = {k: a for k, a in trial.assessments.items() if k not in again.assessments}
                trial = self._trials[0] = Trial(trial.call, again.assessments | earlier)
        result = decide(search, trial, blank)
        result = hinted(result, trial, other) if other else result
        outputs = trial.assessments[result.case].outputs if result.case in trial.assessments else {}
        numbers = {name: as_numbers(output) for name, output in outputs.items()}
        kept = {name: array for name, array in numbers.items() if array is not None}
        return (
            replace(result, outputs=kept)
            if self._options.evidence or self._options.outputs
            else result
        )

    def _unless_unsure(self, result: Result) -> Result:
        """A function that was picked without a good name to go by is not blamed."""
        likeness, near = self._likeness, self._trials[0].nearness >= Nearness.WRONG_VALUE
        sure = likeness > Likeness.CONTAINS or likeness is Likeness.CONTAINS and near
        if sure or result.verdict in ("match", "unchecked"):
            return result
        path = result.definition.file if result.definition else result.port
        unsure = Finding(PortCause.UNSURE, {"path": path, "name": self._subject.name})
        return replace(result, verdict="unchecked", findings=(unsure, *result.findings))


def failed(blank: Result, failure: Finding) -> Result:
    return replace(blank, verdict=verdict_of(failure), findings=(failure,))


def _is_skeleton(function: ast.FunctionDef | ast.Lambda) -> bool:
    """Whether it has nothing but a docstring and `raise NotImplementedError`."""
    match function:
        case ast.FunctionDef(
            body=[ast.Raise(error)] | [ast.Expr(ast.Constant()), ast.Raise(error)]
        ):
            return getattr(getattr(error, "func", error), "id", None) == "NotImplementedError"
    return False
