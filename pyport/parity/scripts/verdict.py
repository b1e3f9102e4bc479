"""The verdict on the port of a whole script, from one run of it."""

import ast
import math
from dataclasses import replace
from functools import cached_property

from pyport.core.allowance import Allowance, Convention
from pyport.core.causes import PortCause
from pyport.core.compare import TOLERANCE
from pyport.core.explanation import Explanation, Place
from pyport.core.findings import Finding
from pyport.core.limits import OutOfTime
from pyport.core.names import Synonyms
from pyport.core.results import Result, Verdict
from pyport.explain.places import octave_place
from pyport.parity.scripts.causes import Named, ScriptCause
from pyport.parity.scripts.counterparts import Counterparts
from pyport.parity.scripts.tally import Fate, Pair, Tally
from pyport.parity.scripts.wanted import Script, Wanted
from pyport.parity.verdict import SOLVER_GAP
from pyport.python.calls.failures import failure_from, syntax_failure
from pyport.python.scripts.observer import Observation
from pyport.python.scripts.origins import Role
from pyport.python.scripts.slices import Statements, statements_behind, top_statements
from pyport.python.scripts.whole import WholeRun
from pyport.python.subject import Subject
from pyport.python.toplevel import Skip

_UNSETTLED = {
    Fate.MISSING: ScriptCause.MISSING,
    Fate.CONTESTED: ScriptCause.CONTESTED,
    Fate.TYPED: ScriptCause.TYPED,
    Fate.CHANCE: ScriptCause.CHANCE,
}
_THE_PORTS = {PortCause.EXCEPTION, PortCause.SYNTAX, PortCause.PYTHON_2, PortCause.NO_BREAK_SPACE}
_SOLVERS = {"optimize", "integrate", "sklearn"}


class Examined:
    """One run of a port, held against the Octave script."""

    def __init__(
        self, script: Script, run: WholeRun, synonyms: Synonyms, allowed: frozenset[Convention]
    ) -> None:
        self.script, self.run, self.synonyms, self.allowed = script, run, synonyms, allowed
        self.sources = run.program.sources
        self.tally = Tally(script, run.observations, allowed)
        self.pairs = self._pairs(self.tally)

    @property
    def open(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.fate is not Fate.AGREES]

    @property
    def wrong(self) -> list[Pair]:
        """In the script's order; but those that two solvers account for come last."""
        wrong = (pair for pair in self.pairs if pair.is_wrong)
        return sorted(wrong, key=lambda pair: pair.gap <= SOLVER_GAP and bool(self._solver([pair])))

    def verdict(self, blank: Result) -> Result:
        compared = (pair for pair in self.pairs if pair.fate in (Fate.AGREES, Fate.DIFFERS))
        errors = {p.octave.key: p.difference.error for p in compared if p.difference}
        result = replace(blank, cases=1, errors=errors)
        if not self.open:
            return self._agreed(result)
        verdict: Verdict = "unchecked"
        if self.crash and (self.crash[1].cause in _THE_PORTS or not self.wrong):
            pair, failure = self.crash
            verdict = "error" if failure.cause in _THE_PORTS else "unchecked"
            findings = [failure, Finding(ScriptCause.LOST, {"result": self._octave(pair.octave)})]
            place = self.place(failure.file, failure.line)
        else:
            pair = (self.wrong or self.open)[0]
            python = pair.rival or pair.python
            place = self.place(python.file, python.line) if python else None
            findings = [*self._conventions(), self.finding(pair)]
            solver = self._solver(self.wrong or [pair]) if len(findings) == 1 else None
            if solver and self.wrong and solver.facts["near"] and not self.script.leeway.tolerance:
                findings.insert(0, solver)
            else:
                verdict = "differ" if self.wrong else verdict
                findings += [solver] if solver else []
        others = [other for other in self.open if other is not pair]
        for cause, wrong in ((ScriptCause.ALSO_WRONG, True), (ScriptCause.ALSO_OPEN, False)):
            if results := [self._octave(p.octave) for p in others if p.is_wrong == wrong]:
                findings.append(Finding(cause, {"results": results}))
        explanation = Explanation(place, self._octave(pair.octave).place)
        findings += self._remarks()
        return replace(result, verdict=verdict, findings=(*findings,), explanation=explanation)

    @cached_property
    def crash(self) -> tuple[Pair, Finding] | None:
        """The first failure that a result depends on, with that result."""
        for pair in self.open:
            if pair.fate is Fate.LOST and pair.python and pair.python.doubt:
                return pair, self._failure(pair.python.doubt)
        # A value of another name is taken for a result only if failures explain all that is amiss.
        lost = [self._lost_in_place_of(pair) for pair in self.open]
        return (self.open[0], self._failure(lost[0])) if lost and lost[0] and all(lost) else None

    def _lost_in_place_of(self, pair: Pair) -> Skip | None:
        """A failure between the counterparts of the results before and after this one."""
        if pair.python and pair.fate is not Fate.CONTESTED:
            return None
        observations, k = self.run.observations, self.pairs.index(pair)
        before, after = (
            [observations.index(p.python) for p in some if p.python in observations and p.python]
            for some in (self.pairs[:k], self.pairs[k + 1 :])
        )
        for place, one in enumerate(observations):
            between = max(before, default=-1) < place < min(after, default=len(observations))
            anywhere = isinstance(one.origin.node, ast.Pass)  # a cell that does not parse
            is_lost = one.doubt in self.run.skips and one.origin.role is not Role.PASSED
            if is_lost and one.doubt and self.run.is_ours(one.doubt):  # as a rule, a plot
                is_lost = one.origin.role is Role.ASSIGNED
            if is_lost and (between or anywhere):
                return one.doubt
        return None

    def finding(self, pair: Pair) -> Finding:
        if pair.fate is Fate.DIFFERS:
            assert pair.python
            return pair.octave.finding(pair.python.value)
        facts = {
            "result": self._octave(pair.octave),
            "python": pair.python and self._python(pair.python),
            "rival": pair.rival and self._python(pair.rival),
            "difference": pair.difference,
        }
        return Finding(_UNSETTLED.get(pair.fate, ScriptCause.LOST), facts)

    def place(self, file: str, line: int | None) -> Place | None:
        return self.sources[file].place(line) if line and file in self.sources else None

    def _pairs(self, tally: Tally) -> list[Pair]:
        nodes = (node for source in self.sources.values() for node in ast.walk(source.tree))
        values = (node.value for node in nodes if isinstance(node, ast.Constant))
        literals = {value for value in values if isinstance(value, int | float)}
        return Counterparts(tally, self.run.program.script.file, literals, self.synonyms).pairs

    def _agreed(self, result: Result) -> Result:
        pairs = self.pairs
        count = sum(pair.difference.compared for pair in pairs if pair.difference)
        if names := self.script.too_large:
            too_large = Finding(ScriptCause.TOO_LARGE, {"names": names})
            return replace(result, findings=(too_large, *self._remarks()))
        if not count:
            cause = PortCause.NOTHING_COMPARED if pairs else ScriptCause.NO_RESULTS
            return replace(result, findings=(Finding(cause), *self._remarks()), errors={})
        loose = max(result.errors.values()) > TOLERANCE
        used = frozenset(convention for pair in pairs for convention in pair.conventions)
        allowed = Allowance(used, self.script.leeway.tolerance if loose else None)
        findings = self._remarks()
        return replace(
            result, verdict="match", compared=count, allowed=allowed, findings=(*findings,)
        )

    def _remarks(self) -> list[Finding]:
        agreed = [pair for pair in self.pairs if pair.fate is Fate.AGREES]
        pairs = [(self._octave(p.octave), self._python(p.python)) for p in agreed if p.python]
        remarks = [Finding(ScriptCause.PAIRED, {"pairs": pairs})] if pairs else []
        if left_out := self.script.left_out:
            remarks.append(Finding(ScriptCause.NOT_COMPARED, {"left_out": left_out}))
        for skip in () if self.crash else self.run.skips[:1]:
            failure = self._failure(skip)
            if failure.cause is not ScriptCause.STOOD_IN:
                facts = {"place": self.place(failure.file, failure.line), "finding": failure}
                remarks.append(Finding(ScriptCause.FAILS_ASIDE, facts))
        return remarks

    def _conventions(self) -> list[Finding]:
        """Those that would settle every result that differs, if they were allowed."""
        pairs = self._pairs(Tally(self.script, self.run.observations, frozenset(Convention)))
        used = frozenset(convention for pair in pairs for convention in pair.conventions)
        if not self.wrong or used <= self.allowed or any(pair.is_wrong for pair in pairs):
            return []
        return [Finding(PortCause.CONVENTION, {"conventions": used})]

    def _solver(self, pairs: list[Pair]) -> Finding | None:
        gap = max(pair.gap for pair in pairs)
        if 0 < gap < math.inf and all(p.python and self._is_solved(p.python) for p in pairs):
            return Finding(PortCause.SOLVER, {"gap": gap, "near": gap <= SOLVER_GAP})
        return None

    def _is_solved(self, value: Observation) -> bool:
        """Whether a solver is behind it. Of Octave's, it is known only that the script has one."""

        def has_a_solver(statements: Statements) -> bool:
            imports = [n for _, n in statements if isinstance(n, ast.Import | ast.ImportFrom)]
            modules = [getattr(node, "module", None) or "" for node in imports]
            names = [*modules, *(alias.name for node in imports for alias in node.names)]
            return any(_SOLVERS.intersection(name.split(".")) for name in names)

        if has_a_solver(top_statements(self.sources)):
            return has_a_solver(statements_behind([value], self.sources))
        return self.script.reference.solver

    def _failure(self, skip: Skip) -> Finding:
        file, line, error = skip.file, skip.line, skip.error
        if file in self.sources and (
            broken := [b for b in self.sources[file].broken if b[0] == line]
        ):
            return syntax_failure(file, broken[0])
        failure = failure_from(error, Subject("", print, self.sources, {}))
        failure = failure if failure.line else replace(failure, file=file, line=line)
        if failure.cause is PortCause.MISSING_GLOBAL:
            failure = replace(
                failure, cause=PortCause.EXCEPTION, facts={"error": f"NameError: {error}"}
            )
        if isinstance(error, OutOfTime):
            return replace(failure, cause=ScriptCause.STOPPED)
        if failure.cause is not PortCause.EXCEPTION:
            return failure
        if self.run.is_ours(skip):
            return replace(failure, cause=ScriptCause.STOOD_IN)
        missing = isinstance(error, FileNotFoundError)
        return replace(failure, cause=ScriptCause.NO_DATA) if missing else failure

    def _octave(self, value: Wanted) -> Named:
        reference = self.script.reference
        place = octave_place(reference, reference.file, value.line)
        return Named(value.variable, place, value.whole.variable if value.whole else "")

    def _python(self, value: Observation) -> Named:
        return Named(value.variable, self.place(value.file, value.line))
