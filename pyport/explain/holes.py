"""Run a port as far as a hole in its code, and find what would give Octave's value there."""

import ast
import time
from collections.abc import Callable

import numpy as np

from pyport.core.runs import Run, Site
from pyport.core.values import Array, Value
from pyport.explain.drafts import Edits
from pyport.explain.examining import FunctionExaminer
from pyport.explain.formulas import Goal, Scope, formula, value_of
from pyport.explain.proof import WITNESSES
from pyport.idioms.entry import filled
from pyport.python.edits import Code

MAX_STEPS = 8  # on the way to a formula

Wanted = Callable[[Run, Scope], Value | None]  # on one case, given the values at the hole
INVERSES: dict[type, Callable[[Array, Array], Array]] = {
    ast.Add: lambda old, new: new - old,
    ast.Sub: lambda old, new: old - new,
    ast.Mult: lambda old, new: new / old,
    ast.Div: lambda old, new: old / new,
}


class Hole:
    """Where the last of these edits puts PEEK, at one of the port's visits there."""

    def __init__(self, examiner: FunctionExaminer, edits: Edits, case: int, visit: int = 0) -> None:
        self._runs, self._deadline = examiner.bench.reference.runs, examiner.deadline
        self._sites = [step.site for step in self._runs[case].trace]
        cases = list(dict.fromkeys([case, *examiner.cases]))[:WITNESSES]
        cases += examiner.bench.hazards  # new code takes nothing for granted
        cases_in_time = (k for k in cases if time.process_time() < self._deadline)
        scopes = {k: examiner.scope_at(edits, k, visit) for k in cases_in_time}
        self._scopes = {k: scope for k, scope in scopes.items() if scope}

    def formula(self, parts: list[str], wanted: Wanted, like: str = "") -> str | None:
        if not (goals := self._goals(wanted)):
            return None
        own = goals[0].scope.own
        # A list of one is a history in its first pass, and would stand for its element by chance.
        lists = {name for name, value in own.items() if isinstance(value, list) and value[1:]}
        names = (f"np.array({name})" if name in lists else name for name in reversed(own))
        return formula([*parts, *names], goals, like)

    def renamed(self, old: str, wanted: Wanted) -> str | None:
        """The old formula, less its parentheses, with another variable in one place if need be."""
        goals, code = self._goals(wanted), Code(old)
        own = goals[0].scope.own if goals else {}
        names = [n for n in ast.walk(ast.parse(old)) if isinstance(n, ast.Name) and n.id in own]
        texts = (code.apply(code.replace(name, other)) for name in names for other in own)
        met = (text for text in (old, *texts) if all(goal.is_met_by(text) for goal in goals))
        return next(met, "")[1:-1] if goals else None

    def _goals(self, wanted: Wanted) -> list[Goal]:
        in_time = self._scopes.items() if time.process_time() < self._deadline else ()
        values = ((scope, wanted(self._runs[k], scope)) for k, scope in in_time)
        goals = [Goal(scope, value) for scope, value in values if isinstance(value, np.ndarray)]
        return goals if any(goal.wanted.any() for goal in goals) else []  # anything gives zeros

    def by_steps(self, parts: list[str], site: Site, wanted: Wanted, like: str = "") -> str | None:
        """Failing a short formula, one that is built on Octave's values just before this site's."""
        found, sites = self.formula(parts, wanted, like), self._sites
        for earlier in sites[: sites.index(site)][-MAX_STEPS:] if site in sites else ():
            if found:
                break
            if step := self.formula(parts, traced(earlier, first=True), like):
                parts = [step, *parts]
                found = self.formula(parts, wanted, like)
        return found

    def as_a_step(self, parts: list[str], site: Site, wanted: Wanted, variable: str) -> str | None:
        """The variable, less a formula."""
        text = self.by_steps(parts, site, operand(wanted, variable, ast.Sub), variable)
        return text and filled(f"{variable} - _", {"_": text})


def traced(site: Site, *, first: bool, like: str = "") -> Wanted:
    """Octave's first or last value there; its first element or column if `like` is no more."""

    def wanted(run: Run, scope: Scope) -> Array | None:
        steps = [step.value for step in run.trace if step.site == site]
        value = steps[0 if first else -1] if steps else None
        old = value_of(like, scope) if like else None
        if value is None or old is None or old.size not in (1, len(value)):
            return value
        return value[: old.size, :1]

    return wanted


def operand(wanted: Wanted, variable: str, operator: type) -> Wanted:
    """What must follow `-=` or its like, for the variable to get the wanted value."""

    def following(run: Run, scope: Scope) -> Array | None:
        new, old = wanted(run, scope), value_of(variable, scope)
        if not isinstance(new, np.ndarray) or old is None or old.size != new.size:
            return None
        return INVERSES[operator](old.reshape(new.shape), new)

    return following
