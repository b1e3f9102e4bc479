"""Edits that write new code: a formula for an absent output, or in place of a wrong one.

Each leaves a hole in the port, runs it as far as that, and looks for a formula that gives Octave's
value from the values there.
"""

import ast
import re
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import TypeGuard

import numpy as np

from pyport.core.runs import Run, Site
from pyport.core.values import Array, Value
from pyport.explain.drafts import Edit, Edits
from pyport.explain.examining import PEEK, FunctionExaminer
from pyport.explain.formulas import Goal, Scope, formula, value_of
from pyport.explain.mending import WITNESSES, Spot
from pyport.idioms.entry import Idiom, filled
from pyport.idioms.slips import MISSING_OUTPUT, REWRITTEN, UNROLLED, numpy_import
from pyport.python.edits import Splice, last_name
from pyport.python.scanner import assigned, names_in

MAX_PIECES = 5  # of the old formula, that a new one may use
MAX_STEPS = 8  # on the way to one

_Store = ast.Assign | ast.AugAssign
_Hole = Callable[[str], list[Splice]]  # puts this code there
_Wanted = Callable[[Run, Scope], Value | None]  # on one case, given the values at the hole
_INVERSES: dict[type, Callable[[Array, Array], Array]] = {
    ast.Add: lambda old, new: new - old,
    ast.Sub: lambda old, new: old - new,
    ast.Mult: lambda old, new: new / old,
    ast.Div: lambda old, new: old / new,
}


class Writer:
    """For the port with the edits `made`, which fails on this case."""

    def __init__(self, examiner: FunctionExaminer, made: Edits, case: int) -> None:
        self._examiner, self._drafts, self._made = examiner, examiner.drafts, made
        self._cases = list(dict.fromkeys([case, *examiner.cases]))[:WITNESSES]
        self._cases += examiner.bench.hazards  # new code takes nothing for granted
        self._reference = examiner.bench.reference
        self._trace = self._reference.runs[case].trace
        self._file = examiner.subject.definitions[0][0]
        self._helpers = {getattr(node, "name", "") for _, node in examiner.subject.definitions}

    def supplied(self, function: ast.FunctionDef, output: str, variable: str) -> list[Splice]:
        """Statements that give the variable this output: from the arguments, or pass by pass."""
        code, k = self._drafts.codes[self._file], self._reference.outputs.index(output)
        loops = [node for node in function.body if isinstance(node, ast.For | ast.While)]
        sites = [s.site for s in self._trace if s.site.variable == output and s.turn == 1]

        def at_first(text: str) -> list[Splice]:
            return code.opening(function, f"{variable} = {text}")

        def in_each_pass(text: str) -> list[Splice]:
            start = code.lines(loops[-1])[0]
            empty = Splice(start, start, f"{code.indent(loops[-1])}{variable} = []\n")
            return [empty, *code.closing(loops[-1], f"{variable}.append({text})")]

        scopes = self._scopes(self._file, at_first)
        if text := self._formula(scopes, [], lambda run, _: run.outputs[k]):
            return numpy_import(code, text) + at_first(text)
        if loops and sites:
            scopes = self._scopes(self._file, in_each_pass)
            wanted = _traced(sites[0], first=True, like="0")
            calls = [n for n in ast.walk(loops[-1]) if isinstance(n, ast.Call)]
            parts = [self._text(self._file, n) for n in calls if last_name(n.func) in self._helpers]
            if text := self._by_steps(scopes, parts, sites[0], wanted):
                return numpy_import(code, text) + in_each_pass(text)
        return []

    def rewritten(self, spot: Spot, site: Site) -> Iterator[Edit]:
        """This line, made to give what Octave has at that site."""
        file, statement = spot[0], self._drafts.statement(*spot)
        if statement and (stores := self._unrolled(statement)):
            yield from self._rolled_up(file, stores, site)
        match statement:
            case ast.Assign([target], value) | ast.AugAssign(target, _, value):
                variable = ast.unparse(target)
            case ast.Expr(ast.Call(ast.Attribute(_, "append"), [value])) | ast.Return(
                ast.expr() as value
            ):
                variable = ""
            case _:
                return
        # A blank is the student's to fill, and to go round a helper would leave its fault in place.
        if not names_in(value) or names_in(value) & self._helpers:
            return
        code, function = self._drafts.codes[file], self._examiner.subject.definitions[0][1]
        repeated = self._drafts.is_in_a_loop(statement) or statement not in ast.walk(function)
        like = variable if "[" in variable else self._text(file, value) if repeated else ""
        wanted = _traced(site, first=repeated, like=like)
        if isinstance(statement, ast.AugAssign) and type(statement.op) in _INVERSES:
            wanted = _operand(wanted, variable, _INVERSES[type(statement.op)])
        scopes = self._scopes(file, partial(code.replace, value), REWRITTEN)
        if text := self._by_steps(scopes, self._pieces(file, value), site, wanted):
            splices = code.replace(value, text)
            if isinstance(statement, ast.Assign) and text == variable:  # it was right already
                splices = [Splice(*code.lines(statement), "")]
            yield self._edit(file, [statement], splices)

    def _unrolled(self, statement: ast.stmt) -> list[_Store]:
        """If it sets one numbered element of an array, all those in its block that do."""
        block = self._drafts.block_of(statement)
        stores = [s for s in block if assigned(s) == assigned(statement) and _is_numbered(s)]
        return stores if statement in stores and stores[1:] else []

    def _rolled_up(self, file: str, stores: list[_Store], site: Site) -> Iterator[Edit]:
        """One statement for the whole array, in place of those: a new value, or else a step."""
        code, [variable] = self._drafts.codes[file], assigned(stores[0])

        def whole(text: str) -> list[Splice]:
            rest = [Splice(*code.lines(store), "") for store in stores[1:]]
            return rest + code.replace(stores[0], f"{variable} = {text}")

        value = _traced(site, first=self._drafts.is_in_a_loop(stores[0]), like="")
        step = _operand(value, variable, _INVERSES[ast.Sub])
        scopes, parts = self._scopes(file, whole, REWRITTEN), self._pieces(file, stores[0].value)
        for wanted, form in ((value, "_"), (step, f"{variable} - _")):
            if text := self._by_steps(scopes, parts, site, wanted):
                yield self._edit(file, stores, whole(filled(form, {"_": text})))

    def _edit(self, file: str, old: Sequence[ast.stmt], splices: list[Splice]) -> Edit:
        """With the import that the new code needs, and without the lines that only the old read."""
        code = self._drafts.codes[file]
        edit = Edit(UNROLLED if old[1:] else REWRITTEN, file, old[-1].lineno, tuple(splices))
        written = " ".join(splice.new for splice in self._drafts.splices((*self._made, edit), file))
        unread = self._drafts.only_read_by(old, but=re.findall(r"\w+", written))
        dropped = [Splice(*code.lines(statement), "") for statement in unread]
        return edit._replace(splices=(*numpy_import(code, splices[-1].new), *dropped, *splices))

    def _pieces(self, file: str, value: ast.expr) -> list[str]:
        pieces = (n for n in ast.walk(value) if isinstance(n, ast.BinOp | ast.Call | ast.Subscript))
        return [self._text(file, node) for node in islice(pieces, MAX_PIECES)]

    def _text(self, file: str, node: ast.expr) -> str:
        return f"({self._drafts.codes[file].text(node, self._drafts.splices(self._made, file))})"

    def _scopes(self, file: str, hole: _Hole, idiom: Idiom = MISSING_OUTPUT) -> dict[int, Scope]:
        """On each case that comes as far as the hole."""
        peek = Edit(idiom, file, 0, tuple(hole(PEEK)))
        cases = (k for k in self._cases if time.process_time() < self._examiner.deadline)
        scopes = {k: self._examiner.scope_at(self._made, peek, k) for k in cases}
        return {k: scope for k, scope in scopes.items() if scope}

    def _by_steps(
        self, scopes: dict[int, Scope], parts: list[str], site: Site, wanted: _Wanted
    ) -> str | None:
        """Failing a short formula, one that is built on Octave's values just before this site's."""
        found, sites = self._formula(scopes, parts, wanted), [step.site for step in self._trace]
        for earlier in sites[: sites.index(site)][-MAX_STEPS:] if site in sites else ():
            if found:
                break
            if step := self._formula(scopes, parts, _traced(earlier, first=True, like="")):
                parts = [step, *parts]
                found = self._formula(scopes, parts, wanted)
        return found

    def _formula(self, scopes: dict[int, Scope], parts: list[str], wanted: _Wanted) -> str | None:
        values = ((scope, wanted(self._reference.runs[k], scope)) for k, scope in scopes.items())
        goals = [Goal(scope, value) for scope, value in values if isinstance(value, np.ndarray)]
        if not goals or time.process_time() > self._examiner.deadline:
            return None
        return formula([*parts, *reversed(goals[0].scope.own)], goals)


def _is_numbered(statement: ast.stmt) -> TypeGuard[_Store]:
    match statement:
        case ast.Assign([ast.Subscript(_, index)]) | ast.AugAssign(ast.Subscript(_, index)):
            return not names_in(index)
    return False


def _traced(site: Site, *, first: bool, like: str) -> _Wanted:
    """Octave's first or last value there; its first element or column if `like` is no more."""

    def wanted(run: Run, scope: Scope) -> Array | None:
        steps = [step.value for step in run.trace if step.site == site]
        value = steps[0 if first else -1] if steps else None
        old = value_of(like, scope) if like else None
        if value is None or old is None or old.size not in (1, len(value)):
            return value
        return value[: old.size, :1]

    return wanted


def _operand(wanted: _Wanted, variable: str, inverse: Callable[[Array, Array], Array]) -> _Wanted:
    """What must follow `-=` or its like, for the variable to get the wanted value."""

    def operand(run: Run, scope: Scope) -> Array | None:
        new, old = wanted(run, scope), value_of(variable, scope)
        if not isinstance(new, np.ndarray) or old is None or old.size != new.size:
            return None
        return inverse(old.reshape(new.shape), new)

    return operand
