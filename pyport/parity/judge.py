"""Judge one function of a port: its verdict, then its explanation, in the port's process."""

import ast
import traceback
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pyport.core.allowance import Allowance, Convention
from pyport.core.assessment import Nearness
from pyport.core.causes import PortCause
from pyport.core.compare import as_numbers
from pyport.core.findings import Finding
from pyport.core.names import Likeness
from pyport.core.results import Result, Verdict
from pyport.parity.conventions import readings
from pyport.parity.verdict import decide, hazards, hinted, verdict_of, with_a_global
from pyport.python.calls.failures import skipped
from pyport.python.calls.search import Search
from pyport.python.calls.trials import Bench, Score, Trial
from pyport.python.subject import Subject

NEAR = 1e-3  # a gap as small as this, beside the largest element, is no chance


class Options(NamedTuple):
    seconds: float
    call_as: str | None = None
    allowed: Allowance = Allowance()  # beside what a recording allows
    explain: bool = True
    evidence: bool = False  # whether to keep what the page shows
    outputs: bool = False  # whether to keep what the port returned on one case
    data: tuple[Path, ...] = ()  # where to look for a data file that a port lacks

    @property
    def explains(self) -> bool:
        return self.explain or self.evidence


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
        self._runs_as: Trial | None = None  # the only form of call that gives numbers

    def verdict(self, blank: Result) -> Result:
        subject, options = self._subject, self._options
        subject.resume()
        for file, node in subject.definitions[:1]:
            blank = replace(blank, definition=subject.place(file, node.lineno))
            if _is_skeleton(node):
                return replace(blank, findings=(Finding(PortCause.NOT_STARTED),))
        for read in subject.reach.reads:
            skip = subject.doubt(read.namespace, read.name)
            if skip and read.name in read.namespace and not subject.failed_in(skip):
                return failed(blank, skipped(read.name, skip))
        if isinstance(subject.function, type) and not options.call_as:
            return replace(blank, findings=(Finding(PortCause.CLASS, {"name": subject.name}),))
        self._search = Search(self._bench, subject, options.call_as, options.seconds)
        if self._search.unbound:
            return replace(blank, findings=(self._search.unbound,))
        self._trials = self._search.run()
        hint = None
        if self._trials[0].failing is not None and not self._trials[0].hangs:
            used, hint = self._try_conventions()
            blank = replace(blank, allowed=Allowance(used))
        result = self._decided(blank)
        if hint and hint.cause is PortCause.CONVENTION:
            shown = [f for f in self._trials[0].findings if f.cause is not PortCause.EXCEPTION]
            result = replace(result, verdict="differ", findings=(hint, *shown))
        elif hint:
            findings = [f for f in result.findings if f.cause is not PortCause.SOLVER]
            result = replace(result, findings=(*findings, hint))
        return self._unless_unsure(result)

    def explained(self, result: Result) -> Iterator[Result]:
        """The same result with ever more to say. A fault of ours here costs only the rest."""
        if not self._trials or not self._options.explains:
            return
        from pyport.explain.explain import evidence, explain

        search, trials, options = self._search, self._trials, self._options
        self._subject.resume()
        try:
            if options.explain and result.verdict == "match":
                result = replace(result, findings=(*hazards(search, trials[0]), *result.findings))
                yield result
            elif options.explain:
                for blamed, calls in self._if_blamed(result):
                    causes = {finding.cause for finding in blamed.findings}
                    mend = not {PortCause.NEARER_CONVENTION, PortCause.SOLVER} & causes
                    doubt = None if blamed is result else result.findings[0]
                    for explanation in explain(search, calls, blamed, mend=mend, doubt=doubt):
                        shown = blamed if explanation.faults else result
                        result = replace(shown, explanation=explanation)
                        yield result
                    if result.verdict != "unchecked":
                        trials = calls
                        break
            if options.evidence:
                yield replace(result, evidence=evidence(search, trials[0], result))
        except Exception:
            fault = Finding(PortCause.EXPLAINER_FAULT, {"traceback": traceback.format_exc(-30)})
            yield replace(result, findings=(*result.findings, fault))

    def _if_blamed(self, result: Result) -> Iterator[tuple[Result, list[Trial]]]:
        """The results to explain, with their trials. A repair that works settles some doubts."""
        search, trials, doubt = self._search, self._trials, result.findings[0].cause
        if result.verdict != "unchecked":
            yield result, trials
        elif self._likeness and doubt is PortCause.SKIPPED:
            yield from ((blamed, trials) for blamed in with_a_global(search, trials[0], result))
        elif self._likeness and doubt in (PortCause.UNSURE, PortCause.GUESS_FAILED):
            asides = (PortCause.UNSURE, PortCause.RUNS_AS)
            findings = [finding for finding in result.findings if finding.cause not in asides]
            if findings[0].cause is PortCause.GUESS_FAILED:
                findings[0] = replace(findings[0], cause=PortCause.EXCEPTION)
            verdict: Verdict = "error" if trials[0].nearness is Nearness.FAILED else "differ"
            yield replace(result, verdict=verdict, findings=tuple(findings)), trials
            if other := self._runs_as:
                wrong = decide(search, other, result)
                yield replace(wrong, findings=(*wrong.findings, result.findings[-1])), [other]

    def _try_conventions(self) -> tuple[frozenset[Convention], Finding | None]:
        """Go over to the best reading that is allowed.

        Returns its conventions, and what to say of a better reading that is not allowed.
        """
        bench, options = self._bench, self._options
        allowed = options.allowed.over(bench.reference.allowed).conventions
        found = list(
            readings(bench.reference, any_sign=Convention.SIGN in options.allowed.conventions)
        )
        used: frozenset[Convention] = frozenset()
        hint, best = None, _merit(self._search, self._trials[0]) if found else ()
        for conventions, reference in sorted(found, key=lambda r: not r.conventions <= allowed):
            leeway = bench.leeway._replace(any_sign=Convention.SIGN in conventions)
            read = Bench(reference, bench.synonyms, leeway)
            search = Search(read, self._subject, options.call_as, options.seconds / 10)
            if search.unbound:
                continue
            trials = search.run()
            merit, facts = _merit(search, trials[0]), {"conventions": conventions}
            if conventions <= allowed and (merit > best or _agrees_otherwise(search, trials[0])):
                search.seconds = options.seconds
                self._search, self._trials, used, best = search, trials, conventions, merit
            elif trials[0].failing is None:
                return used, Finding(PortCause.CONVENTION, facts)
            elif merit[:2] > best[:2]:
                hint, best = Finding(PortCause.NEARER_CONVENTION, facts), merit
            if self._trials[0].failing is None:
                break
        return used, hint

    def _decided(self, blank: Result) -> Result:
        search, trial = self._search, self._trials[0]
        other = None if trial.failing is None else search.other_form(trial)
        if other and other.nearness is Nearness.RIGHT_NUMBERS:
            trial = self._trials[0] = other  # it is faulty in any form, and nearest in this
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
        self._runs_as = other if result.has(PortCause.RUNS_AS) else None
        if not (self._options.evidence or self._options.outputs):
            return result
        outputs = trial.assessments[result.case].outputs if result.case in trial.assessments else {}
        numbers = {name: as_numbers(output) for name, output in outputs.items()}
        kept = {name: array for name, array in numbers.items() if array is not None}
        return replace(result, outputs=kept)

    def _unless_unsure(self, result: Result) -> Result:
        """A function that was picked without a good name to go by is not blamed."""
        likeness, near = self._likeness, self._trials[0].nearness >= Nearness.WRONG_VALUE
        sure = likeness > Likeness.CONTAINS or likeness is Likeness.CONTAINS and near
        if sure or result.verdict in ("match", "unchecked"):
            return result
        path = result.definition.file if result.definition else result.port
        unsure = Finding(PortCause.UNSURE, {"path": path, "name": self._subject.name})
        return replace(result, verdict="unchecked", findings=(unsure, *result.findings))


def _merit(search: Search, trial: Trial) -> Score:
    """Whether it matches, how many cases agree or nearly do, and how near the first other is."""
    cases = search.bench.in_order
    whole = search.bench.trial(search.subject, trial.call, cases, search.seconds, thorough=True)
    gaps = [[d.gap for d in a.differences.values()] for a in whole.assessments.values()]
    return trial.failing is None, sum(max(own, default=1) < NEAR for own in gaps), *trial.score


def _agrees_otherwise(search: Search, trial: Trial) -> bool:
    """Whether a call that crashes would agree in another form."""
    other = search.other_form(trial) if trial.nearness is Nearness.FAILED else None
    return other is not None and other.failing is None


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
