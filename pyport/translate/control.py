"""Translate a block of statements: its comments, its branches, and what must be left to do."""

import ast
from collections.abc import Sequence

from pyport.core.statements import Node
from pyport.octave import tree
from pyport.translate.assignments import assignment
from pyport.translate.binding import bind
from pyport.translate.commands import command, is_drawing
from pyport.translate.expressions import condition
from pyport.translate.kinds import UNKNOWN, Shape, Untranslatable, Variables, either, join, type_of
from pyport.translate.layout import Gap, Line, under
from pyport.translate.loops import converted, for_loop, joined, while_loop
from pyport.translate.scope import Scope
from pyport.translate.stores import started
from pyport.translate.values import Value, codes, py

_NEVER_REACHED = "# Never reached, given the shapes and outputs that this draft has:"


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
        return _left_to_do(node, str(reason), scope)
    finally:
        scope.before = before


def _left_to_do(node: Node, reason: str, scope: Scope) -> list[Line]:
    """What it would assign takes the type that Octave saw, so that the rest can be translated."""
    gap = Gap(scope.routine.file.path.name, node.span.line, reason)
    error = Line(f"raise NotImplementedError({f'{gap.file}:{gap.line}'!r})", gap=gap)
    lines = [Line(comment=f"# To do, since {reason}:"), *scope.octave(node), error]
    for name in tree.names(node):
        if name not in scope.variables and (routine := scope.function(name)):
            scope.program.need(routine)
    for statement in tree.walk(node):
        for name in filter(None, map(tree.root, tree.targets(statement))):
            if name not in scope.variables:
                lines.append(Line(f"{scope.name(name)} = ..."))
            seen = [type_of(note) for note in scope.seen(statement, name)]
            scope.variables[name] = join(*seen) if seen else UNKNOWN
    return lines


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
            return for_loop(node, scope, block)
        case tree.Jump(keyword="return"):
            return returned(scope)
        case tree.Jump(keyword=keyword) if scope.jumps:
            scope.jumps[-1].append(dict(scope.variables))
            scope.has_left = True
            return [Line(keyword)]
        case tree.Block(clauses=(first, *others)) if first.keyword in ("if", "switch"):
            return _choice(first, others, scope)
        case tree.Block(clauses=(first, *_)) if first.keyword in ("while", "do"):
            return while_loop(node, scope, block)
        case tree.Block(clauses=(tree.Clause(keyword=word), *_)) | tree.Declare(keyword=word):
            raise Untranslatable(f"pyport has no translation of {word}")
    raise Untranslatable("this statement is out of place")


def returned(scope: Scope) -> list[Line]:
    if scope.routine.node is None:
        return [Line("raise SystemExit")]
    scope.returns.append(dict(scope.variables))
    scope.has_left = True
    outputs = scope.routine.outputs
    values = [scope.read(name).source if name in scope.variables else "None" for name in outputs]
    return [Line(f"return {', '.join(values)}".strip())]


def _choice(first: tree.Clause, others: list[tree.Clause], scope: Scope) -> list[Line]:
    entry, lines = scope.variables, []
    branches: list[tuple[str, list[Line], Variables | None]] = []
    is_settled = False  # an earlier test is true for all values of these shapes
    for clause in others if first.keyword == "switch" else [first, *others]:
        scope.variables, scope.has_left = dict(entry), False
        test = ast.Constant(False) if is_settled else _test(first, clause, scope)
        if isinstance(test, ast.Constant) and not test.value:
            lines.append(Line(comment=_NEVER_REACHED))
            lines += [line for statement in clause.body for line in scope.octave(statement)]
            continue
        is_settled = isinstance(test, ast.Constant)
        header = "else" if is_settled else f"{'elif' if branches else 'if'} {ast.unparse(test)}"
        body = block(clause.body, scope)
        if is_settled and not branches:
            return body + lines
        branches.append((header, body, None if scope.has_left else scope.variables))
    if not is_settled:
        branches.append(("else", [], dict(entry)))
    exits = [variables for _, _, variables in branches if variables is not None]
    wanted = joined(exits, join)
    for header, body, variables in branches:
        if variables is not None:
            scope.variables = variables
            body += converted(wanted, scope)
        if body or header != "else":
            lines += under(header, body)
    scope.variables, scope.has_left = joined(exits, either) or entry, not exits
    return lines


def _test(first: tree.Clause, clause: tree.Clause, scope: Scope) -> ast.expr:
    if clause.value is None:
        return ast.Constant(True)
    if first.keyword == "if" or first.value is None:
        return condition(clause.value, scope)
    match clause.value:
        case tree.Matrix(rows=rows, braces=True):
            template, labels = "x in (y,)", scope.values(sum(rows, ()))
        case label:
            template, labels = "x == y", [scope.value(label)]
    subject = scope.value(first.value)
    if any(value.shape not in (Shape.SCALAR, Shape.TEXT) for value in [subject, *labels]):
        raise Untranslatable("this switch is on neither a number nor text")
    return py(template, x=subject.code, y=codes(labels))
