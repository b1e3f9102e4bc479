"""Edits that write new code: a formula for an absent output, or in place of a wrong one."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import TypeGuard

from pyport.core.runs import Site
from pyport.explain.drafts import Edit, Edits
from pyport.explain.examining import PEEK, FunctionExaminer
from pyport.explain.holes import INVERSES, Hole, operand, traced
from pyport.explain.liveness import Liveness, fed_by, read_by
from pyport.explain.mending import Spot
from pyport.idioms.removed import numpy_import
from pyport.idioms.slips import MISSING_OUTPUT, REWRITTEN, UNROLLED
from pyport.python.edits import Splice, last_name
from pyport.python.effects import IMPORTS
from pyport.python.scanner import assigned, names_in

MAX_PIECES = 5  # of the old formula, that a new one may use

_NAME = re.compile(r"(?<![\w.])\w+")
_RETURN = re.compile(r"\breturn .*\n")
_Store = ast.Assign | ast.AugAssign
_New = tuple[Sequence[ast.stmt], list[Splice], str]  # what goes, the splices, and the formula


class Writer:
    """For one file of the port with the edits `made`, which fails on this case."""

    def __init__(self, examiner: FunctionExaminer, made: Edits, case: int, file: str) -> None:
        self._examiner, self._made, self._case, self._file = examiner, made, case, file
        self._drafts, self._code = examiner.drafts, examiner.drafts.codes[file]
        self._reference = examiner.bench.reference
        self._trace = self._reference.runs[case].trace
        self._helpers = {getattr(node, "name", "") for _, node in examiner.subject.definitions}

    def supplied(self, function: ast.FunctionDef, output: str, variable: str) -> list[Splice]:
        """Statements that give the variable this output: from the arguments, or pass by pass."""
        code, k = self._code, self._reference.outputs.index(output)
        loops = [node for node in function.body if isinstance(node, ast.For | ast.While)]
        sites = [s.site for s in self._trace if s.site.variable == output and s.turn == 1]

        def at_first(text: str) -> list[Splice]:
            return code.opening(function, f"{variable} = {text}")

        def in_each_pass(text: str) -> list[Splice]:
            start = code.lines(loops[-1])[0]
            empty = Splice(start, start, f"{code.indent(loops[-1])}{variable} = []\n")
            return [empty, *code.closing(loops[-1], f"{variable}.append({text})")]

        if text := self._hole(at_first(PEEK)).formula([], lambda run, _: run.outputs[k]):
            return numpy_import(code, text) + at_first(text)
        if loops and sites:
            wanted = traced(sites[0], first=True, like="0")
            calls = [n for n in ast.walk(loops[-1]) if isinstance(n, ast.Call)]
            parts = [self._text(call) for call in calls if last_name(call.func) in self._helpers]
            if text := self._hole(in_each_pass(PEEK)).by_steps(parts, sites[0], wanted):
                return numpy_import(code, text) + in_each_pass(text)
        return []

    def rewritten(self, spot: Spot, site: Site | None) -> Iterator[Edit]:
        """The line that should have Octave's value at this site, or that fails if there is none.

        Failing that, a later line that can do without it, and so takes it away.
        """
        same = self._examiner.bench.synonyms.same_variable
        sites = dict.fromkeys(step.site for step in self._trace)
        results = [*{own.file: own for own in sites}.values()]  # the last of each Octave file
        results += {s.variable: s for s in sites if s.variable in self._reference.outputs}.values()
        wrong = self._drafts.statement(*spot)
        if not wrong or isinstance(wrong, IMPORTS):
            return
        statements = fed_by(self._drafts.function_of(wrong), wrong)
        is_blank = site and not any(isinstance(n, ast.BinOp) for n in ast.walk(statements[0]))
        for k, statement in enumerate(statements[:1] if is_blank else statements):
            alike = [site] if site and not k else []
            alike += (s for s in sites if any(same(s.variable, n) for n in assigned(statement)))
            alike += results if isinstance(statement, ast.Return) else ()
            crash = statements[0] if k and not site else None
            for own in dict.fromkeys(alike):
                ways = [self._rolled_up, self._replaced, self._afresh][: 3 if k else 2]
                for new in (new for way in ways for new in way(statement, own, crash)):
                    yield from self._edit(new, statements[0])

    def _replaced(self, statement: ast.stmt, site: Site, crash: ast.stmt | None) -> Iterator[_New]:
        match statement:
            case ast.Assign([target], value) | ast.AugAssign(target, _, value):
                variable = ast.unparse(target)
            case ast.Return(ast.Tuple(values) | ast.List(values)):
                outputs = dict(zip(self._reference.outputs, values, strict=False))
                variable, value = "", outputs.get(site.variable, ast.Constant(None))
            case ast.Expr(ast.Call(ast.Attribute(_, "append"), [value])) | ast.Return(
                ast.expr() as value
            ):
                variable = ""
            case _:
                return
        # A blank is the student's to fill, and to go round a helper would leave its fault in place.
        if not names_in(value) or names_in(value) & self._helpers:
            return
        code, old, parts = self._code, self._text(value), self._pieces(value)
        in_a_helper = self._is_in_a_helper(statement)
        repeated = in_a_helper or self._drafts.is_in_a_loop(statement)
        is_once = in_a_helper or not any(step.turn for step in self._trace if step.site == site)
        if is_once and self._drafts.is_in_a_loop(statement) and variable in read_by(statement):
            return  # it adds up, pass by pass, what is one step in Octave
        in_place = "[" in variable or isinstance(statement, ast.AugAssign)
        like = variable if in_place else old if repeated and not crash else ""
        wanted = traced(site, first=repeated, like=like)
        if isinstance(statement, ast.AugAssign) and type(statement.op) in INVERSES:
            wanted = operand(wanted, variable, type(statement.op))
        peek = code.replace(value, f"({PEEK} or {old})")
        peek += self._cut([statement], code.replace(value, "0"), crash)
        # A helper may be called once too early, as for a cost before the first update.
        for hole in (self._hole(peek, visit) for visit in range(1 + in_a_helper)):
            text = hole.renamed(old, wanted) or hole.by_steps(parts, site, wanted, old)
            if not text and isinstance(statement, ast.Assign) and variable.isidentifier():
                text = hole.as_a_step(parts, site, wanted, variable)
            if isinstance(statement, ast.Assign) and text == variable:  # it was right already
                yield [statement], [Splice(*code.lines(statement), "")], text
            elif text and f"({text})" != old:
                yield [statement], code.replace(value, text), text
            if text:
                return

    def _afresh(self, statement: ast.stmt, site: Site, crash: ast.stmt | None) -> Iterator[_New]:
        """A plain assignment, in place of one such as `J /= m` that builds on a wrong value."""
        if isinstance(statement, ast.AugAssign) and isinstance(statement.target, ast.Name):
            peek = self._code.replace(statement, PEEK)
            hole = self._hole(self._cut([statement], peek, crash) + peek)
            first = self._is_in_a_helper(statement) or self._drafts.is_in_a_loop(statement)
            wanted = traced(site, first=first)
            if text := hole.by_steps(self._pieces(statement.value), site, wanted):
                splices = self._code.replace(statement, f"{statement.target.id} = {text}")
                yield [statement], splices, text

    def _rolled_up(self, statement: ast.stmt, site: Site, crash: ast.stmt | None) -> Iterator[_New]:
        """One statement for a whole array, in place of several that set its elements by number."""
        block, code = self._drafts.block_of(statement), self._code
        stores = [s for s in block if assigned(s) == assigned(statement) and _is_numbered(s)]
        if statement not in stores or not stores[1:]:
            return
        [variable], rest = assigned(statement), [Splice(*code.lines(s), "") for s in stores[1:]]
        peek = rest + code.replace(stores[0], PEEK)
        hole = self._hole(self._cut(stores, peek, crash) + peek)
        wanted = traced(site, first=self._drafts.is_in_a_loop(statement))
        for way in (hole.by_steps, hole.as_a_step):
            if text := way(self._pieces(stores[0].value), site, wanted, variable):
                for target in (variable, f"{variable}[:]"):
                    yield stores, rest + code.replace(stores[0], f"{target} = {text}"), text

    def _edit(self, new: _New, wrong: ast.stmt) -> Iterator[Edit]:
        """With the import that the new code needs, and without the lines that only the old read."""
        old, splices, text = new
        unread = self._unread(old, splices)
        gone = [n for top in (*unread, *old) for n in ast.walk(top) if isinstance(n, _Store)]
        if wrong in [*gone, *old]:
            numbered = _by_number([*gone, *old])
            worked = [n for n in gone if names_in(n.value) and not isinstance(n.value, ast.Name)]
            blamed = numbered or [old[-1], *(worked if splices[-1].new else ())]
            dropped = [Splice(*self._code.lines(statement), "") for statement in unread]
            yield Edit(
                UNROLLED if numbered else REWRITTEN,
                self._file,
                old[-1].lineno,
                (*numpy_import(self._code, text), *dropped, *splices),
                blamed=tuple(dict.fromkeys(statement.lineno for statement in blamed)),
            )

    def _unread(self, old: Sequence[ast.stmt], splices: list[Splice]) -> list[ast.stmt]:
        """The outermost statements that nothing needs, once the old ones have these splices."""
        function = self._drafts.function_of(old[0])
        made = self._drafts.splices(self._with(splices), self._file)
        texts = " ".join(splice.new for splice in made if splice not in splices)
        returned = _NAME.findall(" ".join(_RETURN.findall(texts)))
        liveness = partial(
            Liveness, function, kept=_NAME.findall(_RETURN.sub("", texts)), returned=returned
        )
        edited = dict.fromkeys(old, ast.parse("pass").body[0])
        if splices[-1].new:
            [edited[old[0]]] = ast.parse(self._code.text(old[0], splices)).body
        lost = liveness().needed - liveness(edited).needed
        inner = {node for top in lost for node in ast.walk(top) if node is not top}
        return sorted(lost - inner, key=lambda statement: statement.lineno)

    def _cut(
        self, old: Sequence[ast.stmt], splices: list[Splice], crash: ast.stmt | None
    ) -> list[Splice]:
        """Takes out the line that fails and those after it, if only the old ones need them."""
        if not crash:
            return []
        later = (s for s in self._unread(old, splices) if (s.end_lineno or 0) >= crash.lineno)
        return [Splice(*self._code.lines(statement), "") for statement in later]

    def _is_in_a_helper(self, statement: ast.stmt) -> bool:
        return statement not in ast.walk(self._examiner.subject.definitions[0][1])

    def _hole(self, splices: list[Splice], visit: int = 0) -> Hole:
        return Hole(self._examiner, self._with(splices), self._case, visit)

    def _with(self, splices: list[Splice]) -> Edits:
        return *self._made, Edit(REWRITTEN, self._file, 0, tuple(splices))

    def _pieces(self, value: ast.expr) -> list[str]:
        pieces = (n for n in ast.walk(value) if isinstance(n, ast.BinOp | ast.Call | ast.Subscript))
        return [*map(self._text, islice(pieces, MAX_PIECES))]

    def _text(self, node: ast.expr) -> str:
        made = tuple(edit for edit in self._made if edit.idiom is not MISSING_OUTPUT)
        return f"({self._code.text(node, self._drafts.splices(made, self._file))})"


def _is_numbered(statement: ast.stmt) -> TypeGuard[_Store]:
    match statement:
        case ast.Assign([ast.Subscript(_, index)]) | ast.AugAssign(ast.Subscript(_, index)):
            return not names_in(index)
    return False


def _by_number(statements: Sequence[ast.stmt]) -> list[ast.stmt]:
    """Those that take the elements of one array by number, if between them they take several."""
    numbers: dict[object, dict[int, list[ast.stmt]]] = defaultdict(lambda: defaultdict(list))
    for statement in statements:
        for node in ast.walk(statement):
            if isinstance(node, ast.Subscript) and "shape" not in ast.unparse(node.value):
                for axis, index in enumerate(getattr(node.slice, "elts", [node.slice])):
                    if isinstance(index, ast.Constant) and type(index.value) is int:
                        numbers[ast.dump(node.value), axis][index.value].append(statement)
    found = {s for own in numbers.values() if len(own) > 1 for some in own.values() for s in some}
    return sorted(found, key=lambda statement: statement.lineno)
