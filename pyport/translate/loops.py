"""Translate loops, and keep each variable's type the same on every path."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace

from pyport.core.statements import Node
from pyport.octave import tree
from pyport.translate.binding import bind
from pyport.translate.expressions import bare, bounds, condition
from pyport.translate.kinds import (
    ABSENT,
    RANKS,
    WHOLE,
    Shape,
    Type,
    Untranslatable,
    Variables,
    either,
    join,
)
from pyport.translate.layout import Line, under
from pyport.translate.operators import colon
from pyport.translate.scope import Scope
from pyport.translate.values import Value, constant, plus, py

MAX_LOOPS = 8  # within each other
Block = Callable[[Sequence[Node], Scope], list[Line]]


def joined(paths: list[Variables], widest: Callable[..., Type]) -> Variables:
    """The variables where paths meet: by `join` if each path will be converted, else `either`."""
    names = dict.fromkeys(name for path in paths for name in path)
    return {name: widest(*(path.get(name, ABSENT) for path in paths)) for name in names}


def converted(wanted: Variables, scope: Scope) -> list[Line]:
    lines = []
    for name, kind in wanted.items():
        if name in scope.variables:
            had = Value(ast.Name(scope.name(name)), scope.variables[name])
            lines += bind(name, had.converted(kind), scope)
    return lines


def _loop(node: Node, scope: Scope, translated: Callable[[], tuple[str, list[Line]]]) -> list[Line]:
    """Translate the loop again until its variables start and end each pass with the same types."""
    if len(scope.jumps) >= MAX_LOOPS:
        raise Untranslatable(f"there are more than {MAX_LOOPS} loops within each other")
    start = entry = scope.variables
    fresh, attempts = _assigned_first(node), []
    for _ in range(6):
        scope.variables = dict(start)
        scope.jumps.append([])
        header, body = translated()
        wanted = joined([start, scope.variables], join)
        wanted = {name: kind for name, kind in wanted.items() if name not in fresh}
        attempts.append(under(header, body + ([] if scope.has_left else converted(wanted, scope))))
        end = joined([scope.variables, *scope.jumps.pop()], either)
        wanted = {name: either(kind, end.get(name, kind)) for name, kind in wanted.items()}
        if start | wanted == start:
            break
        start = start | wanted
    else:
        raise Untranslatable("the shapes of this loop's variables keep changing")
    met_first = {n.name: n for n in reversed(list(tree.walk(node))) if isinstance(n, tree.Name)}
    carried = [n for n in start if n not in entry and met_first.get(n) in scope.routine.reads[n]]
    before = [Line(f"{scope.name(name)} = None") for name in carried]  # a later pass reads it
    if attempts[0] != attempts[-1]:  # `total = 0` needs no conversion if the code reads the same
        scope.variables = dict(entry)
        before += converted(start, scope)
    scope.variables, scope.has_left = end | wanted, False
    return before + attempts[-1]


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

    def translated() -> tuple[str, list[Line]]:
        test = condition(first.value, scope) if first.value else ast.Constant(True)
        body = block(first.body, scope)
        if first.keyword == "do" and last.value:
            body += under(f"if {ast.unparse(condition(last.value, scope))}", [Line("break")])
        return f"while {'True' if constant(test) else ast.unparse(test)}", body

    return _loop(node, scope, translated)


def for_loop(node: tree.For, scope: Scope, block: Block) -> list[Line]:
    if not isinstance(node.target, tree.Name):
        raise Untranslatable("this loop has no single variable")
    name = node.target.name
    code, kind = _passes(node, name, scope)

    def translated() -> tuple[str, list[Line]]:
        scope.variables[name] = kind
        return f"for {scope.name(name)} in {ast.unparse(code)}", block(node.body, scope)

    return _loop(node, scope, translated)


def _passes(node: tree.For, name: str, scope: Scope) -> tuple[ast.expr, Type]:
    """What a loop runs over, and its variable's type. A counter that indexes runs from 0."""
    values = bare(node.values)
    if not isinstance(values, tree.Range):
        return _columns(scope.value(values), name, node, scope)
    first, step, last = bounds(values, scope)
    by = constant(step.code) if step else 1
    last = last.as_scalar()
    is_whole = first.type.is_whole and (not step or step.type.is_whole) and by != 0
    rounds_down = by == 1 and (constant(first.code) or 0) >= 1  # then `int(last)` is right
    if not is_whole or not (last.type.is_whole or rounds_down):
        return _columns(colon(first, step, last), name, node, scope)
    uses = scope.routine.reads[name].intersection(tree.walk(*node.body))
    is_unused = not uses and constant(first.code) == 1 and not scope.routine.is_read(name, node)
    shift = int(is_unused or bool(uses & scope.routine.subscripts))
    start, stop = plus(first.code, -shift), plus(last.as_int().code, -shift)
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
    return py(templates.get(values.shape, "[x]"), x=code), Type(shape, values.element)
