"""Translate an assignment of one value or of several."""

import ast
from dataclasses import replace

from pyport.core.statements import Node
from pyport.octave import tree
from pyport.translate.binding import bind, kept
from pyport.translate.kinds import Element, Shape, Untranslatable, several
from pyport.translate.operators import binary
from pyport.translate.scope import Line, Scope, indented
from pyport.translate.stores import stored
from pyport.translate.values import Value, plus, py, split


def assignment(node: tree.Assign, scope: Scope) -> list[Line]:
    targets, source = node.targets, node.value
    if "varargout" in map(tree.root, targets):
        raise Untranslatable("a Python function cannot tell how many outputs are wanted")
    if isinstance(source, tree.Assign):  # `a = b = 0`
        return assignment(source, scope) + assignment(replace(node, value=source.targets[0]), scope)
    if node.operator:
        values = [binary(node.operator, scope.value(targets[0]), scope.value(source))]
    else:
        values = scope.evaluate(source, scope, len(targets))
    is_tuple = values[0].shape is Shape.SEVERAL
    if len(values[0].type.parts if is_tuple else values) < len(targets):
        raise Untranslatable("there are fewer values than targets")
    if is_tuple and all(isinstance(target, tree.Name | tree.Mark) for target in targets):
        lines = _unpacked(targets, values[0], node, scope)
    elif is_tuple and len(targets) == 1:
        lines = _assigned(targets[0], scope.value(source), node, scope)
    else:
        lines = _one_by_one(targets, values, node, scope)
    for name in filter(None, map(tree.root, targets if node.shown else ())):
        lines.append(Line(f'print("{name} =", {scope.read(name).source})'))
    return lines


def _unpacked(targets: tuple[Node, ...], value: Value, node: Node, scope: Scope) -> list[Line]:
    names = [tree.root(target) for target in targets]
    bound = [scope.name(name) if name else "_" for name in names]
    bound += ["_"] * (len(value.type.parts) - len(names))
    lines = [Line(f"{', '.join(bound)} = {value.source}", binds=tuple(bound))]
    for name, (_, kind) in zip(names, value.type.parts, strict=False):
        if name:
            own = Value(ast.Name(scope.name(name)), kind, value.shares)
            lines += bind(name, kept(name, own, node, scope), scope)
    return lines


def _one_by_one(
    targets: tuple[Node, ...], values: list[Value], node: tree.Assign, scope: Scope
) -> list[Line]:
    lines = []
    names = [tree.root(target) for target in targets]
    is_entangled = set(names[:-1]) & set(tree.names(node.value))
    if values[0].shape is Shape.SEVERAL or is_entangled:  # all are found before any is assigned
        if values[0].shape is not Shape.SEVERAL:
            shares = frozenset(name for value in values for name in value.shares)
            code = py("(x,)", x=[value.code for value in values])
            values = [Value(code, several([value.type for value in values]), shares)]
        if all(isinstance(target, tree.Name | tree.Mark) for target in targets):
            return _unpacked(targets, values[0], node, scope)
        outputs = scope.fresh("outputs")
        lines.append(Line(f"{outputs} = {values[0].source}"))
        kinds = enumerate(values[0].type.parts)
        values = [Value(py(f"{outputs}[{k}]"), kind, values[0].shares) for k, (_, kind) in kinds]
    for name, target, value in zip(names, targets, values, strict=False):
        is_wanted = len(targets) == 1 or node.shown or scope.routine.node is None
        if name and (is_wanted or scope.routine.is_read(name, node)):
            lines += _assigned(target, value, node, scope)
    return lines


def _assigned(target: Node, value: Value, node: tree.Assign, scope: Scope) -> list[Line]:
    if not isinstance(target, tree.Name):
        return stored(target, value, node, scope)
    name = target.name
    if isinstance(value.code, ast.Lambda):
        scope.variables[name] = value.type
        header = Line(f"def {scope.name(name)}({ast.unparse(value.code.args)}):")
        return [Line(), header, *indented([Line(f"return {ast.unparse(value.code.body)}")]), Line()]
    if value.type.element is Element.INT and split(value.code)[1] == 1 and _is_index(name, scope):
        value = value._replace(code=plus(value.code, -1), type=replace(value.type, shift=1))
    if value.literal == "0":
        value = value._replace(type=replace(value.type, maybe_empty=True))
    in_place = bool(node.operator) and value.shape is Shape.SCALAR
    return bind(name, kept(name, value, node, scope), scope, in_place=in_place)


def _is_index(name: str, scope: Scope) -> bool:
    """Whether a variable is a position that only subscripts use, and so may count from 0."""
    routine = scope.routine
    sources = (by for target, by in routine.writes if tree.root(target) == name)
    are_found = all(
        isinstance(by, tree.Assign) and isinstance(by.value, tree.Index) for by in sources
    )
    uses = [read in routine.subscripts for read in routine.reads if read.name == name]
    return bool(routine.node) and name not in routine.outputs and are_found and any(uses)
