"""The verdict on the port of a whole script, from one run of it."""

import ast
import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from pyport.core.allowance import Allowance, Convention
from pyport.core.causes import PortCause
from pyport.core.compare import TOLERANCE
from pyport.core.explanation import Explanation, Place
from pyport.core.findings import Finding
from pyport.core.limits import OutOfTime
from pyport.core.results import Result, Verdict
from pyport.explain.places import octave_place
from pyport.parity.scripts.causes import Named, ScriptCause
from pyport.parity.scripts.counterparts import Counterparts
from pyport.parity.scripts.tally import Pair, Tally
from pyport.parity.scripts.wanted import Script, Wanted
from pyport.parity.verdict import SOLVER_GAP
from pyport.python.calls.failures import failure_from
from pyport.python.scripts.observer import Observation, StoodIn
from pyport.python.scripts.origins import Role
from pyport.python.scripts.slices import Statements, statements_behind, top_statements
from pyport.python.scripts.whole import WholeRun
from pyport.python.subject import Subject
from pyport.python.toplevel import Skip

_THE_PORTS = {PortCause.EXCEPTION, PortCause.SYNTAX, PortCause.PYTHON_2, PortCause.NO_BREAK_SPACE}
_SOLVERS = {"optimize", "integrate", "sklearn"}


class Examined:
    """One run of a port, held against the Octave script."""

    def __init__(self, script: Script, run: WholeRun, allowed: frozenset[Convention]) -> None:
        self.script, self.run, self.sources, self._allowed = script, run, run.sources, allowed
        self.tally = Tally(script, run.observations, allowed)
        self.pairs = self._pairs(self.tally)

    @property
    def open(self) -> list[Pair]:
        return [pair for pair in self.pairs if not pair.agrees]

    @property
    def wrong(self) -> list[Pair]:
        """In the script's order; but those that two solvers account for come last."""
        wrong = (pair for pair in self.pairs if pair.is_wrong)
        return sorted(wrong, key=lambda pair: pair.gap <= SOLVER_GAP and bool(self._solver([pair])))

    def verdict(self, blank: Result) -> Result:
        errors = {p.octave.key: p.difference.error for p in self.pairs if not p.unsettled}
        result = replace(blank, cases=1, errors=errors)
        result = self._opposed(result) if self.open else self._agreed(result)
        return replace(result, findings=(*result.findings, *self._remarks()))

    @cached_property
    def crash(self) -> tuple[Pair, Finding] | None:
        """The first failure that a result depends on, with that result."""
        for pair in self.open:
            if pair.unsettled is ScriptCause.LOST and pair.python and pair.python.doubt:
                return pair, self._failure(pair.python.doubt)
        # A value of another name is taken for a result only if failures explain all that is amiss.
        lost = [self._lost_in_place_of(pair) for pair in self.open]
        return (self.open[0], self._failure(lost[0])) if lost and lost[0] and all(lost) else None

    def _lost_in_place_of(self, pair: Pair) -> Skip | None:
        """A failure between the counterparts of the results before and after this one."""
        if pair.python and pair.unsettled is not ScriptCause.CONTESTED:
            return None
        k = self.pairs.index(pair)
        start = max((p.python.number for p in self.pairs[:k] if p.python), default=-1)
        end = min((p.python.number for p in self.pairs[k + 1 :] if p.python), default=math.inf)
        for one in self.run.observations:
            if one.doubt not in self.run.failures or one.origin.role is Role.PASSED:
                continue
            is_a_plot = one.doubt in self.run.stood_in and one.origin.role is not Role.ASSIGNED
            anywhere = isinstance(one.origin.node, ast.Pass)  # a cell that does not parse
            if not is_a_plot and (start < one.number < end or anywhere):
                return one.doubt
        return None

    def finding(self, pair: Pair) -> Finding:
        if not pair.unsettled:
            assert pair.python
            return pair.octave.finding(pair.python.value)
        facts = {
            "result": self._octave(pair.octave),
            "python": pair.python and self._python(pair.python),
            "rival": pair.rival and self._python(pair.rival),
            "difference": pair.difference,
        }
        return Finding(pair.unsettled, facts)

    def _pairs(self, tally: Tally) -> list[Pair]:
        nodes = (node for source in self.sources.values() for node in ast.walk(source.tree))
        values = (node.value for node in nodes if isinstance(node, ast.Constant))
        literals = {value for value in values if isinstance(value, int | float)}
        return list(map(Counterparts(tally, self.run.file, literals).pair, self.script.results))

    def _opposed(self, result: Result) -> Result:
        verdict: Verdict
        if self.crash and (self.crash[1].cause in _THE_PORTS or not self.wrong):
            pair, failure = self.crash
            verdict = "error" if failure.cause in _THE_PORTS else "unchecked"
            findings = [failure, Finding(ScriptCause.LOST, {"result": self._octave(pair.octave)})]
            place = self._place(failure.file, failure.line)
        else:
            pair = (self.wrong or self.open)[0]
            verdict, python = "differ" if self.wrong else "unchecked", pair.rival or pair.python
            place = self._place(python.file, python.line) if python else None
            findings = [*self._conventions(), self.finding(pair)]
            solver = self._solver(self.wrong or [pair]) if len(findings) == 1 else None
            if solver and self.wrong and solver.facts["near"] and not self.script.leeway.tolerance:
                verdict, findings = "unchecked", [solver, *findings]
            elif solver:
                findings.append(solver)
        others = [other for other in self.open if other is not pair]
        for cause, wrong in ((ScriptCause.ALSO_WRONG, True), (ScriptCause.ALSO_OPEN, False)):
            if results := [self._octave(p.octave) for p in others if p.is_wrong == wrong]:
                findings.append(Finding(cause, {"results": results}))
        explanation = Explanation(place, self._octave(pair.octave).place)
        return replace(result, verdict=verdict, findings=(*findings,), explanation=explanation)

    def _agreed(self, result: Result) -> Result:
        if names := self.script.too_large:
            return replace(result, findings=(Finding(ScriptCause.TOO_LARGE, {"names": names}),))
        count = sum(pair.difference.compared for pair in self.pairs)
        if not count:
            cause = PortCause.NOTHING_COMPARED if self.pairs else ScriptCause.NO_RESULTS
            return replace(result, findings=(Finding(cause),), errors={})
        loose = max(result.errors.values()) > TOLERANCE
        allowed = Allowance(_needed(self.pairs), self.script.leeway.tolerance if loose else None)
        return replace(result, verdict="match", compared=count, allowed=allowed)

    def _remarks(self) -> Iterator[Finding]:
        agreed = [(p.octave, p.python) for p in self.pairs if p.agrees and p.python]
        if pairs := [(self._octave(octave), self._python(python)) for octave, python in agreed]:
            yield Finding(ScriptCause.PAIRED, {"pairs": pairs})
        if left_out := self.script.left_out:
            yield Finding(ScriptCause.NOT_COMPARED, {"left_out": left_out})
        if self.run.failures and not self.crash:
            failure = self._failure(self.run.failures[0])
            if failure.cause is not ScriptCause.STOOD_IN:
                facts = {"place": self._place(failure.file, failure.line), "finding": failure}
                yield Finding(ScriptCause.FAILS_ASIDE, facts)

    def _conventions(self) -> list[Finding]:
        """Those that would settle every result that differs, if they were allowed."""
        pairs = self._pairs(Tally(self.script, self.run.observations, frozenset(Convention)))
        if not self.wrong or _needed(pairs) <= self._allowed or any(p.is_wrong for p in pairs):
            return []
        return [Finding(PortCause.CONVENTION, {"conventions": _needed(pairs)})]

    def _solver(self, pairs: list[Pair]) -> Finding | None:
        gap = max(pair.gap for pair in pairs)
        if 0 < gap < math.inf and all(p.python and self._is_solved(p.python) for p in pairs):
            return Finding(PortCause.SOLVER, {"gap": gap, "near": gap <= SOLVER_GAP})
        return None

    def _is_solved(self, value: Observation) -> bool:
        """Whether a solver is behind it. Of Octave's, it is known only that the script has one."""
        if _import_a_solver(top_statements(self.sources)):
            return _import_a_solver(statements_behind([value], self.sources))
        return self.script.reference.solver

    def _failure(self, skip: Skip) -> Finding:
        error = skip.error
        failure = failure_from(error, Subject("", print, self.sources, {}))
        failure = failure if failure.line else replace(failure, file=skip.file, line=skip.line)
        if isinstance(error, OutOfTime):
            return replace(failure, cause=ScriptCause.STOPPED)
        if failure.cause is PortCause.MISSING_GLOBAL:  # which is worded for a function
            facts = {"error": f"NameError: {error}"}
            failure = replace(failure, cause=PortCause.EXCEPTION, facts=facts)
        if failure.cause is not PortCause.EXCEPTION:
            return failure
        if isinstance(error, StoodIn) or skip in self.run.stood_in:
            return replace(failure, cause=ScriptCause.STOOD_IN)
        missing = isinstance(error, FileNotFoundError)
        return replace(failure, cause=ScriptCause.NO_DATA) if missing else failure

    def _place(self, file: str, line: int | None) -> Place | None:
        return self.sources[file].place(line) if line and file in self.sources else None

    def _octave(self, value: Wanted) -> Named:
        reference = self.script.reference
        place = octave_place(reference, reference.file, value.line)
        return Named(value.variable, place, value.whole.variable if value.whole else "")

    def _python(self, value: Observation) -> Named:
        return Named(value.variable, self._place(value.file, value.line))


def _needed(pairs: list[Pair]) -> frozenset[Convention]:
    return frozenset(convention for pair in pairs for convention in pair.conventions)


def _import_a_solver(statements: Statements) -> bool:
    imports = [node for _, node in statements if isinstance(node, ast.Import | ast.ImportFrom)]
    names = [getattr(node, "module", None) or "" for node in imports]
    names += [alias.name for node in imports for alias in node.names]
    return any(_SOLVERS.intersection(name.split(".")) for name in names)
