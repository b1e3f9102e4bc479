"""Translate blocks of statements, and keep each variable's type the same on every path."""

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from pyport.core.statements import Node
from pyport.octave import tree
from pyport.translate.assignments import assignment, bind, started
from pyport.translate.commands import command, is_drawing
from pyport.translate.expressions import bounds
from pyport.translate.kinds import (
    ABSENT,
    RANKS,
    UNKNOWN,
    WHOLE,
    Shape,
    Type,
    Untranslatable,
    either,
    join,
    type_of,
)
from pyport.translate.operators import colon
from pyport.translate.scope import Gap, Line, Scope, Variables, indented
from pyport.translate.values import (
    Value,
    as_int,
    as_scalar,
    constant,
    convert,
    plus,
    py,
    quoted,
    truth,
)

MAX_LOOPS = 8  # within each other


def block(nodes: Sequence[Node], scope: Scope) -> list[Line]:
    lines: list[Line] = []
    latest: list[Line] = []
    last_line = None
    for node in nodes:
        if last_line and node.span.line > last_line + 1:
            lines.append(Line())
        if isinstance(node, tree.Comment):
            comments = [f"# {text.removeprefix(' ')}".rstrip() for text in node.text.split("\n")]
            if node.trailing and latest and lines[-1].code and not lines[-1].comment:
                lines[-1] = lines[-1]._replace(comment=comments[0] if node.text else "")
            elif node.text or lines and lines[-1].comment and not lines[-1].code:
                lines += [Line(comment=comment) for comment in comments]
        elif not isinstance(node, tree.Function):
            latest = _attempted(node, scope)
            lines += latest
        last_line = max(last_line or 0, node.span.last_line)
    return lines


def _attempted(node: Node, scope: Scope) -> list[Line]:
    """A statement's lines or, if it has no translation, its Octave and an error."""
    variables, jumps = dict(scope.variables), list(scope.jumps)
    before, scope.before, scope.has_left = scope.before, [], False
    try:
        lines = started(node, scope) + _statement(node, scope)
        return scope.before + lines
    except Untranslatable as reason:
        scope.variables, scope.jumps, scope.has_left = variables, jumps, False
        gap = Gap(scope.routine.file.path.name, node.span.line, str(reason))
        lines = [Line(comment=f"# To do, since {gap.reason}:"), *scope.octave(node)]
        lines.append(
            Line(f"raise NotImplementedError({quoted(f'{gap.file}:{gap.line}')})", gap=gap)
        )
        for name in tree.names(node):
            if name not in variables and (routine := scope.program.find(name, scope.routine)):
                scope.program.need(routine)
        for statement in (n for n in tree.walk(node) if isinstance(n, tree.Assign)):
            for name in filter(None, map(tree.root, statement.targets)):
                seen = [type_of(note) for note in scope.seen(statement, name)]
                kind = join(*seen) if seen else UNKNOWN
                lines += (
                    [] if name in scope.variables else bind(name, Value(py("..."), kind), scope)
                )
                scope.variables[name] = kind
        return lines
    finally:
        scope.before = before


def _statement(node: Node, scope: Scope) -> list[Line]:
    match node:
        case tree.Assign(targets=(tree.Name(name=name),), value=value) if is_drawing(value, scope):
            handle = bind(name, Value(py("None"), UNKNOWN), scope)
            return command(tree.Evaluate(node.span, value), scope) + handle
        case tree.Assign():
            return assignment(node, scope)
        case tree.Evaluate():
            return command(node, scope)
        case tree.For():
            return _for(node, scope)
        case tree.Jump(keyword="return"):
            return returned(scope)
        case tree.Jump(keyword=keyword) if scope.jumps:
            scope.jumps[-1].append(dict(scope.variables))
            scope.has_left = True
            return [Line(keyword)]
        case tree.Block(clauses=(first, *others)) if first.keyword in ("if", "switch"):
            return _choice(node, first, others, scope)
        case tree.Block(clauses=(first, *others)) if first.keyword in ("while", "do"):
            return _loop(node, scope, lambda: _while(first, others, scope))
        case tree.Block(clauses=(tree.Clause(keyword=word), *_)) | tree.Declare(keyword=word):
            raise Untranslatable(f"pyport has no translation of {word}")
    raise Untranslatable("this statement is out of place")


def returned(scope: Scope) -> list[Line]:
    if scope.routine.node is None:
        return [Line("raise SystemExit")]
    scope.returns.append(dict(scope.variables))
    scope.has_left = True
    known = scope.variables
    values = [
        scope.read(name).source if name in known else "None" for name in scope.routine.outputs
    ]
    return [Line(f"return {', '.join(values)}".strip())]


def _choice(node: Node, first: tree.Clause, others: list[tree.Clause], scope: Scope) -> list[Line]:
    entry, lines = scope.variables, []
    branches: list[tuple[str, list[Line], Variables | None]] = []
    is_settled = False  # an earlier test is true for all values of these shapes
    for clause in others if first.keyword == "switch" else [first, *others]:
        scope.variables, scope.has_left = dict(entry), False
        test = ast.Constant(False) if is_settled else _test(first, clause, scope)
        if isinstance(test, ast.Constant) and not test.value:
            skipped = [line for statement in clause.body for line in scope.octave(statement)]
            lines += [Line(comment="# Not reached by arguments of these shapes:"), *skipped]
            continue
        is_settled = isinstance(test, ast.Constant)
        header = "else" if is_settled else f"{'elif' if branches else 'if'} {ast.unparse(test)}"
        body = block(clause.body, scope)
        if is_settled and not branches:
            return body + lines
        branches.append((f"{header}:", body, None if scope.has_left else scope.variables))
    if not is_settled:
        branches.append(("else:", [], dict(entry)))
    exits = [variables for _, _, variables in branches if variables is not None]
    wanted = _joined(exits, lambda name: scope.routine.is_read(name, node))
    for header, body, variables in branches:
        if variables is not None:
            scope.variables = variables
            body += _converted(wanted, scope)
        if body or header != "else:":
            is_last = header == next(h for h, b, _ in reversed(branches) if b or h != "else:")
            lines += [Line(header, _excuse(header, body) if is_last else ""), *indented(body)]
    scope.variables, scope.has_left = _joined(exits, lambda _: False) or entry, not exits
    return lines


def _excuse(header: str, body: list[Line]) -> str:
    """Linters would have a last test merged with what is in it; a draft keeps Octave's steps."""
    steps = [line.code for line in body if line.code and not line.indent]
    if header == "else:" or len(steps) != 1:
        return ""
    if steps[0].startswith("if "):
        return "# noqa: SIM102"
    sides = re.fullmatch(r"if (.+) [<>]=? (.+):", header)
    is_extreme = sides and steps[0] in (f"{sides[1]} = {sides[2]}", f"{sides[2]} = {sides[1]}")
    return "# noqa: PLR1730" if is_extreme else ""


def _test(first: tree.Clause, clause: tree.Clause, scope: Scope) -> ast.expr:
    if clause.value is None:
        return ast.Constant(True)
    if first.keyword == "if" or first.value is None:
        return _condition(clause.value, scope)
    subject = scope.value(first.value)
    is_list = isinstance(clause.value, tree.Matrix) and clause.value.braces
    labels = (
        sum(clause.value.rows, ())
        if isinstance(clause.value, tree.Matrix) and is_list
        else [clause.value]
    )
    values = [scope.value(label) for label in labels]
    if any(value.shape not in (Shape.SCALAR, Shape.TEXT) for value in [subject, *values]):
        raise Untranslatable("this switch is on neither a number nor text")
    return py("x in (y,)" if is_list else "x == y", x=subject.code, y=[v.code for v in values])


def _condition(node: Node, scope: Scope) -> ast.expr:
    match code := truth(scope.value(node)):
        case ast.Call(ast.Name("bool"), [inner]):
            return inner
    return code


def _joined(paths: list[Variables], converts: Callable[[str], bool]) -> Variables:
    names = dict.fromkeys(name for path in paths for name in path)
    return {n: (join if converts(n) else either)(*(p.get(n, ABSENT) for p in paths)) for n in names}


def _converted(wanted: Variables, scope: Scope) -> list[Line]:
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
        wanted = _joined([start, scope.variables], lambda _: True)
        wanted = {name: kind for name, kind in wanted.items() if name not in fresh}
        body += [] if scope.has_left else _converted(wanted, scope)
        jumps = _joined([scope.variables, *scope.jumps.pop()], lambda _: False)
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
        if conversion := _converted({name: start[name]}, scope):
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


def _while(first: tree.Clause, others: list[tree.Clause], scope: Scope) -> tuple[Line, list[Line]]:
    if first.value:
        test = _condition(first.value, scope)
        header = "while True:" if constant(test) else f"while {ast.unparse(test)}:"
        return Line(header), block(first.body, scope)
    jumps = (n for n in tree.walk(first) if isinstance(n, tree.Jump))
    if not others or not others[0].value or any(jump.keyword == "continue" for jump in jumps):
        raise Untranslatable("a continue would skip the test of this loop")
    body = block(first.body, scope)
    until = Line(f"if {ast.unparse(_condition(others[0].value, scope))}:")
    return Line("while True:"), [*body, until, *indented([Line("break")])]


def _for(node: tree.For, scope: Scope) -> list[Line]:
    if not isinstance(node.target, tree.Name):
        raise Untranslatable("this loop has no single variable")
    name = node.target.name
    code, kind = _passes(node, name, scope)

    def run() -> tuple[Line, list[Line]]:
        scope.variables[name] = kind
        header = Line(f"for {scope.name(name)} in {ast.unparse(code)}:", binds=(scope.name(name),))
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
