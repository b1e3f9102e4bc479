"""Bind a variable to a value, with a copy where Python would share what Octave does not."""

import ast

from pyport.core.statements import Node
from pyport.idioms.edits import SIGNS
from pyport.translate.kinds import Element, Shape
from pyport.translate.layout import Line
from pyport.translate.scope import Scope
from pyport.translate.values import Value, py, same


def bind(name: str, value: Value, scope: Scope, *, in_place: bool = False) -> list[Line]:
    scope.variables[name] = value.type
    return assign(ast.Name(scope.name(name)), value.code, in_place=in_place)


def assign(target: ast.expr, code: ast.expr, *, in_place: bool = False) -> list[Line]:
    """`target = code`, or else `target += ...`, or nothing for `x = x`."""
    match code:
        case ast.BinOp(left, sign, right) if in_place and same(left, target):
            if type(sign) in SIGNS:
                return [Line(f"{ast.unparse(target)} {SIGNS[type(sign)]}= {ast.unparse(right)}")]
    return [] if same(target, code) else [Line(f"{ast.unparse(target)} = {ast.unparse(code)}")]


def kept(name: str, value: Value, node: Node, scope: Scope) -> Value:
    """A copy of the value, if it would share memory with a variable and either is altered."""
    routine = scope.routine
    others = {other for other in value.shares if other != name or other in routine.parameters}
    if others and any(routine.is_altered(variable, node) for variable in {name, *others}):
        return copied(value, is_argument=bool(others & {*routine.parameters}))
    routine.may_return_argument |= bool(others) and name in routine.outputs
    return value


def copied(value: Value, *, is_argument: bool) -> Value:
    """An argument may be an array of ints, which would cut what is stored in it."""
    if value.shape in (Shape.STRUCT, Shape.CELL):
        template = "copy.deepcopy(x)"
    elif not value.type.is_array:
        return value
    else:
        is_float = value.element is Element.FLOAT
        template = "x.astype(float, copy=True)" if is_argument and is_float else "x.copy()"
    return Value(py(template, x=value.code), value.type)
