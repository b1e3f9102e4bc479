"""Translate a block of statements: its comments, its branches, and what must be left to do."""

import ast
import re
from collections.abc import Sequence

from pyport.core.statements import Node
from pyport.octave import tree
from pyport.translate.assignments import assignment
from pyport.translate.binding import bind
from pyport.translate.commands import command, is_drawing
from pyport.translate.expressions import condition
from pyport.translate.kinds import UNKNOWN, Shape, Untranslatable, join, type_of
from pyport.translate.loops import converted, for_loop, joined, while_loop
from pyport.translate.scope import Gap, Line, Scope, Variables, indented
from pyport.translate.stores import started
from pyport.translate.values import Value, py, quoted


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
            return for_loop(node, scope, block)
        case tree.Jump(keyword="return"):
            return returned(scope)
        case tree.Jump(keyword=keyword) if scope.jumps:
            scope.jumps[-1].append(dict(scope.variables))
            scope.has_left = True
            return [Line(keyword)]
        case tree.Block(clauses=(first, *others)) if first.keyword in ("if", "switch"):
            return _choice(node, first, others, scope)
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
            lines += [
                Line(comment="# Never reached, given the shapes and outputs that this draft has:"),
                *skipped,
            ]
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
    wanted = joined(exits, lambda name: scope.routine.is_read(name, node))
    for header, body, variables in branches:
        if variables is not None:
            scope.variables = variables
            body += converted(wanted, scope)
        if body or header != "else:":
            is_last = header == next(h for h, b, _ in reversed(branches) if b or h != "else:")
            lines += [Line(header, _excuse(header, body) if is_last else ""), *indented(body)]
    scope.variables, scope.has_left = joined(exits, lambda _: False) or entry, not exits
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
        return condition(clause.value, scope)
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
