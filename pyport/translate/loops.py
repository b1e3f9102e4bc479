"""Translate loops, and keep each variable's type the same on every path."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace

from pyport.core.statements import Node
from pyport.octave import tree
from pyport.translate.binding import bind
from pyport.translate.expressions import bounds, condition
from pyport.translate.kinds import ABSENT, RANKS, WHOLE, Shape, Type, Untranslatable, either, join
from pyport.translate.operators import colon
from pyport.translate.scope import Line, Scope, Variables, indented
from pyport.translate.values import Value, as_int, as_scalar, constant, convert, plus, py

MAX_LOOPS = 8  # within each other
Block = Callable[[Sequence[Node], Scope], list[Line]]


def joined(paths: list[Variables], converts: Callable[[str], bool]) -> Variables:
    names = dict.fromkeys(name for path in paths for name in path)
    return {n: (join if converts(n) else either)(*(p.get(n, ABSENT) for p in paths)) for n in names}


def converted(wanted: Variables, scope: Scope) -> list[Line]:
    lines = []
    for name, kind in wanted.items():
        if name in scope.variables:
            had = Value(ast.Name(scope.name(name)), scope.variables[name])
            lines += bind(name, convert(had, kind), scope)
    return lines


def _loop(node: Node, scope: Scope, run: Callable[[], tuple[Line, list[Line]]]) -> list[Line]:
    """Translate the loop again until its variables start and end each pass with the same types."""
    if len(scope.jumps) >= MAX_LOOPS:
        raise Untranslatable(f"there are more than {MAX_LOOPS} loops within each other")
    entry, fresh = scope.variables, _assigned_first(node)

    def translated(start: Variables) -> tuple[list[Line], Variables, Variables]:
        scope.variables = dict(start)
        scope.jumps.append([])
        header, body = run()
        wanted = joined([start, scope.variables], lambda _: True)
        wanted = {name: kind for name, kind in wanted.items() if name not in fresh}
        body += [] if scope.has_left else converted(wanted, scope)
        jumps = joined([scope.variables, *scope.jumps.pop()], lambda _: False)
        wanted = {name: either(kind, jumps.get(name, kind)) for name, kind in wanted.items()}
        return [header, *indented(body)], start | wanted, jumps | wanted

    start = entry
    for _ in range(6):
        lines, wider, end = translated(start)
        if wider == start:
            break
        start = wider
    else:
        raise Untranslatable("the shapes of this loop's variables keep changing")
    met_first = {n.name: n for n in reversed(list(tree.walk(node))) if isinstance(n, tree.Name)}
    carried = (name for name in start if name not in entry and name in met_first)
    before = [
        Line(f"{scope.name(name)} = None")  # a later pass reads it
        for name in carried
        if met_first[name] in scope.routine.reads
    ]
    for name, kind in entry.items():  # `total = 0` needs no conversion if the code reads the same
        scope.variables = dict(entry)
        if conversion := converted({name: start[name]}, scope):
            before += conversion if translated(start | {name: kind})[0] != lines else []
    scope.variables, scope.has_left = end, False
    return before + lines


def _assigned_first(loop: Node) -> set[str]:
    """The variables that each pass assigns before it uses them."""
    assert isinstance(loop, tree.For | tree.Block)
    first = loop if isinstance(loop, tree.For) else loop.clauses[0]
    fresh = set(tree.names(first.target)) if isinstance(first, tree.For) else set()
    used = set() if isinstance(first, tree.For) else set(tree.names(first.value))
    for node in first.body:
        if isinstance(node, tree.Assign) and not node.operator:
            used |= set(tree.names(node.value))
            fresh |= {t.name for t in node.targets if isinstance(t, tree.Name)} - used
        elif isinstance(node, tree.For):
            fresh |= _assigned_first(node) - used - set(tree.names(node.values))
        used |= set(tree.names(node))
    return fresh


def while_loop(node: tree.Block, scope: Scope, block: Block) -> list[Line]:
    first, last = node.clauses[0], node.clauses[-1]
    jumps = [n.keyword for n in tree.walk(first) if isinstance(n, tree.Jump)]
    if first.keyword == "do" and "continue" in jumps:
        raise Untranslatable("a continue would skip the test of this loop")

    def run() -> tuple[Line, list[Line]]:
        test = condition(first.value, scope) if first.value else ast.Constant(True)
        body = block(first.body, scope)
        if first.keyword == "do" and last.value:
            until = Line(f"if {ast.unparse(condition(last.value, scope))}:")
            body += [until, *indented([Line("break")])]
        return Line(f"while {'True' if constant(test) else ast.unparse(test)}:"), body

    return _loop(node, scope, run)


def for_loop(node: tree.For, scope: Scope, block: Block) -> list[Line]:
    if not isinstance(node.target, tree.Name):
        raise Untranslatable("this loop has no single variable")
    name = node.target.name
    code, kind = _passes(node, name, scope)

    def run() -> tuple[Line, list[Line]]:
        scope.variables[name] = kind
        header = Line(f"for {scope.name(name)} in {ast.unparse(code)}:")
        return header, block(node.body, scope)

    return _loop(node, scope, run)


def _passes(node: tree.For, name: str, scope: Scope) -> tuple[ast.expr, Type]:
    """What a loop runs over, and its variable's type. A counter that indexes runs from 0."""
    values = node.values
    while (
        isinstance(values, tree.Matrix)
        and [len(r) for r in values.rows] == [1]
        and not values.braces
    ):
        values = values.rows[0][0]
    if not isinstance(values, tree.Range):
        return _columns(scope.value(values), name, node, scope)
    first, step, last = bounds(values, scope)
    by = constant(step.code) if step else 1
    if not first.type.is_whole or step and not step.type.is_whole or by == 0:
        return _columns(colon(first, step, last), name, node, scope)
    last = as_scalar(last)
    if not last.type.is_whole and (by != 1 or (constant(first.code) or 0) < 1):
        return _columns(colon(first, step, last), name, node, scope)
    inside = set(tree.walk(*node.body))
    uses = [read for read in scope.routine.reads if read.name == name and read in inside]
    is_unused = not uses and constant(first.code) == 1 and not scope.routine.is_read(name, node)
    shift = int(is_unused or any(use in scope.routine.subscripts for use in uses))
    start, stop = plus(first.code, -shift), plus(as_int(last).code, -shift)
    if by is None and step:
        stop = py("stop + (1 if step > 0 else -1)", stop=stop, step=step.code)
    limits = [start, plus(stop, 0 if by is None else 1 if by > 0 else -1)]
    limits = [*limits, step.code] if step and by != 1 else limits[constant(start) == 0 :]
    return py("range(limits)", limits=limits), replace(WHOLE, shift=shift)


def _columns(values: Value, name: str, node: tree.For, scope: Scope) -> tuple[ast.expr, Type]:
    """Octave's loop takes a column at a time, so a column makes one pass."""
    templates = {Shape.ROW: "x", Shape.EMPTY: "x", Shape.TABLE: "x.T"}
    if values.shape not in RANKS or values.shape is Shape.VECTOR:
        raise Untranslatable(f"this loop runs over {values.shape.value}")
    shape = Shape.COLUMN if values.shape in (Shape.TABLE, Shape.COLUMN) else Shape.SCALAR
    is_altered = any(scope.routine.is_altered(n, node.values) for n in {name, *values.shares})
    code = py("x.copy()", x=values.code) if values.shares and is_altered else values.code
    return py(templates.get(values.shape, "[x]"), x=code), Type(shape, values.type.element)
