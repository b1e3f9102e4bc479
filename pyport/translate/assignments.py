"""Translate an assignment of one value or of several."""

import ast
from dataclasses import replace

from pyport.core.statements import Node
from pyport.octave import tree
from pyport.translate.binding import assign, bind, kept
from pyport.translate.kinds import Element, Shape, Untranslatable
from pyport.translate.layout import Line, under
from pyport.translate.operators import binary
from pyport.translate.routine import Routine
from pyport.translate.scope import Scope
from pyport.translate.stores import stored
from pyport.translate.values import Value, plus, split


def assignment(node: tree.Assign, scope: Scope) -> list[Line]:
    targets, source = node.targets, node.value
    if "varargout" in map(tree.root, targets):
        raise Untranslatable("a Python function cannot tell how many outputs are wanted")
    if isinstance(source, tree.Assign):  # `a = b = 0`
        return assignment(source, scope) + assignment(replace(node, value=source.targets[0]), scope)
    if node.operator:
        value = binary(node.operator, scope.value(targets[0]), scope.value(source))
    else:
        value = scope.evaluate(source, scope, len(targets))
    if len(value.outputs) < len(targets):
        raise Untranslatable("there are fewer values than targets")
    if value.shape is Shape.SEVERAL:
        lines = _several(node, value, scope)
    else:
        lines = _assigned(targets[0], value, node, scope)
    for name in filter(None, map(tree.root, targets if node.shown else ())):
        lines.append(Line(f'print("{name} =", {scope.read(name).source})'))
    return lines


def _several(node: tree.Assign, value: Value, scope: Scope) -> list[Line]:
    """Outputs that are separate expressions get a line each, unless one needs another's target."""
    lines, names = [], [tree.root(target) for target in node.targets]
    if not isinstance(value.code, ast.Tuple) or set(names[:-1]) & set(tree.names(node.value)):
        if all(isinstance(target, tree.Name | tree.Mark) for target in node.targets):
            return _unpacked(names, value, node, scope)
        if len(names) > 1:
            outputs = ast.Name(scope.fresh("outputs"))
            lines, value = assign(outputs, value.code), value._replace(code=outputs)
    is_wanted = len(names) == 1 or node.shown or scope.routine.node is None
    for name, target, output in zip(names, node.targets, value.outputs, strict=False):
        if name and (is_wanted or scope.routine.is_read(name, node)):
            lines += _assigned(target, output, node, scope)
    return lines


def _unpacked(names: list[str], value: Value, node: Node, scope: Scope) -> list[Line]:
    names = names + [""] * (len(value.outputs) - len(names))
    lines = [Line(f"{', '.join(scope.name(name) or '_' for name in names)} = {value.source}")]
    for name, output in zip(names, value.outputs, strict=True):
        if name:
            own = output._replace(code=ast.Name(scope.name(name)))
            lines += bind(name, kept(name, own, node, scope), scope)
    return lines


def _assigned(target: Node, value: Value, node: tree.Assign, scope: Scope) -> list[Line]:
    if not isinstance(target, tree.Name):
        return stored(target, value, node, scope)
    name = target.name
    if isinstance(value.code, ast.Lambda):
        scope.variables[name] = value.type
        header = f"def {scope.name(name)}({ast.unparse(value.code.args)})"
        return under(header, [Line(f"return {ast.unparse(value.code.body)}")])
    adds_one = value.element is Element.INT and split(value.code)[1] == 1
    if adds_one and _is_index(name, scope.routine):
        value = value._replace(code=plus(value.code, -1)).taken_as(shift=1)
    if value.literal == "0":
        value = value.taken_as(maybe_empty=True)
    in_place = bool(node.operator) and value.shape is Shape.SCALAR
    return bind(name, kept(name, value, node, scope), scope, in_place=in_place)


def _is_index(name: str, routine: Routine) -> bool:
    """Whether a variable is a position that is found and then indexes, and so may count from 0."""
    is_found = all(
        isinstance(by, tree.Assign) and isinstance(by.value, tree.Index)
        for by in routine.writes[name].values()
    )
    is_private = routine.node is not None and name not in routine.outputs
    return is_private and is_found and bool(routine.reads[name] & routine.subscripts)
