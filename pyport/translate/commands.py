"""Translate a statement that assigns nothing: it prints, draws, loads or stops."""

import ast

from pyport.core.statements import Node
from pyport.idioms.statements import HOUSEKEEPING
from pyport.octave import tree
from pyport.octave.stubs import DRAWING
from pyport.translate import printing
from pyport.translate.binding import bind
from pyport.translate.calls import loaded
from pyport.translate.expressions import condition
from pyport.translate.kinds import Shape, Untranslatable
from pyport.translate.layout import Line
from pyport.translate.plotting import drawn
from pyport.translate.scope import Scope
from pyport.translate.values import Value, py


def command(node: tree.Evaluate, scope: Scope) -> list[Line]:
    call = node.value
    arguments: tuple[Node, ...] = call.arguments if isinstance(call, tree.Index) else ()
    called = call.base if isinstance(call, tree.Index) else call
    name = called.name if isinstance(called, tree.Name) else ""
    is_variable = name in scope.variables
    match "" if is_variable or scope.function(name) else name, arguments:
        case "clear" | "clearvars", _:
            names = {argument.value for argument in arguments if isinstance(argument, tree.Text)}
            keeps = bool(names - {"all", "-all"})
            scope.variables = {n: t for n, t in scope.variables.items() if keeps and n not in names}
            return []
        case built_in, _ if built_in in HOUSEKEEPING:
            return []
        case "tic" | "toc", ():
            return scope.octave(node)
        case built_in, _ if built_in in DRAWING:
            return drawn(name, arguments, node, scope)
        case "fprintf" | "printf", (tree.Number(text="1") | tree.Name(name="stdout"), *rest):
            return printing.printed(scope.values(rest), scope)
        case "fprintf" | "printf", (_, *_):
            return printing.printed(scope.values(arguments), scope)
        case "disp" | "display" | "puts", (shown,):
            end = ', end=""' if name == "puts" else ""
            return [Line(f"print({scope.value(shown).source}{end})")]
        case "error" | "warning", (_, *_):
            return _complaint(name, scope.values(arguments), scope)
        case "assert", (test,) | (test, tree.Text()):
            message = [text.source for text in scope.values(arguments[1:])]
            return [Line(", ".join([f"assert {ast.unparse(condition(test, scope))}", *message]))]
        case "load", (file,):
            return _variables(loaded(name, [scope.value(file)], scope, call), scope)
    value = scope.evaluate(call, scope, 1)
    if node.shown and value.outputs:
        label = name if is_variable and call is called else "ans"
        return [Line(f'print("{label} =", {value.outputs[0].source})')]
    may_act = isinstance(value.code, ast.Call) and isinstance(value.code.func, ast.Name)
    return [Line(value.source)] if may_act or value.shape is Shape.SEVERAL else scope.octave(node)


def is_drawing(node: Node, scope: Scope) -> bool:
    name = tree.root(node)
    is_own = scope.routine.has_variable(name) or scope.function(name)
    return name in DRAWING and not is_own


def _complaint(name: str, values: list[Value], scope: Scope) -> list[Line]:
    first = values[0].text or ""
    if name == "warning" and first in ("on", "off"):
        return []
    has_identifier = values[1:] and ":" in first and not set(first) & set(" %")
    message = printing.formatted(values[1:] if has_identifier else values, scope).source
    scope.has_left = name == "error"
    code = f"raise ValueError({message})" if scope.has_left else f'print("warning:", {message})'
    return [Line(code)]


def _variables(contents: Value, scope: Scope) -> list[Line]:
    """A `load` with no target makes a variable of each thing in the file."""
    if contents.shape is not Shape.STRUCT:
        raise Untranslatable("this load names its variable after the file; assign it instead")
    scope.variables |= dict(contents.type.parts)
    saved = scope.fresh("saved")
    lines = [Line(f"{saved} = {contents.source}")]
    for name, kind in contents.type.parts:
        lines += bind(name, Value(py(f"{saved}[{name!r}]"), kind), scope)
    return lines
