"""Translate an assignment to a part of a variable, with the growth that Octave does unasked."""

import ast
from dataclasses import replace

from pyport.core.statements import Node
from pyport.octave import tree
from pyport.translate import indexing
from pyport.translate.binding import bind, kept, written
from pyport.translate.expressions import subscripts_of
from pyport.translate.indexing import Subscript
from pyport.translate.kinds import EMPTY, RANKS, Element, Shape, Type, Untranslatable, either
from pyport.translate.operators import concatenate
from pyport.translate.scope import Line, Scope
from pyport.translate.values import Value, as_scalar, as_table, convert, py, same, string

_NO_FIELDS = Value(py("{}"), Type(Shape.STRUCT))


def stored(target: Node, value: Value, node: tree.Assign, scope: Scope) -> list[Line]:
    match target:
        case tree.Field(base=tree.Field(base=outer, name=str(name)) as inner):
            if name not in dict(scope.value(outer).type.parts):
                return stored(inner, _NO_FIELDS, node, scope) + stored(target, value, node, scope)
    if not isinstance(target, tree.Index | tree.Field):
        raise Untranslatable("pyport has no translation of this target")
    base = scope.value(target.base)
    if isinstance(target, tree.Index) and base.shape in RANKS and not target.braces:
        return _elements_stored(target, base, value, node, scope)
    if _is_altered(target, value, node, scope):
        value = kept(tree.root(target), value, node, scope)
    match target, base.shape:
        case tree.Field(name=str(name)), Shape.STRUCT:
            parts = dict(base.type.parts) | {name: value.type}
            _retype(target.base, replace(base.type, parts=tuple(parts.items())), scope)
            place = py("x[k]", x=base.code, k=string(name).code)
            return [
                Line(written(place, value.code, bool(node.operator) and not value.type.is_array))
            ]
        case tree.Index(arguments=(index,), braces=True), Shape.CELL:
            [only] = subscripts_of(base, (index,), scope)
            if only.shape is Shape.SCALAR and only.reach:
                item = either(*dict(base.type.parts).values(), value.type)
                _retype(target.base, replace(base.type, parts=(("", item),)), scope)
                if only.is_next:
                    return [Line(f"{base.source}.append({value.source})")]
                longer = py("x + [np.zeros(0)] * (n - len(x))", n=only.reach, x=base.code)
                lines = (
                    [Line(written(base.code, longer, True))] if _grows(base, node, scope) else []
                )
                return [*lines, Line(written(py("x[i]", x=base.code, i=only.code), value.code))]
    raise Untranslatable(f"pyport has no translation of this assignment into {base.shape.value}")


def _is_altered(target: Node, value: Value, node: Node, scope: Scope) -> bool:
    """Whether a value that goes into a struct or a cell may be altered, there or where it was."""
    parts = (part for part, _ in scope.routine.writes if isinstance(part, tree.Index | tree.Field))
    deep = {tree.root(part) for part in parts if not isinstance(part.base, tree.Name)}
    return tree.root(target) in deep or any(scope.routine.is_altered(n, node) for n in value.shares)


def _retype(place: Node, kind: Type, scope: Scope) -> None:
    if isinstance(place, tree.Name):
        scope.variables[place.name] = kind
    elif isinstance(place, tree.Field | tree.Index):
        outer = scope.value(place.base).type
        key = place.name if isinstance(place, tree.Field) and isinstance(place.name, str) else ""
        parts = dict(outer.parts) | {key: kind if key else either(outer.part(""), kind)}
        _retype(place.base, replace(outer, parts=tuple(parts.items())), scope)


def _grows(base: Value, node: Node, scope: Scope) -> bool:
    return base.type.maybe_empty or bool(scope.seen(node, "growth"))


def _elements_stored(
    target: tree.Index, base: Value, value: Value, node: tree.Assign, scope: Scope
) -> list[Line]:
    if value.shape not in RANKS or Element.SIZED in (base.type.element, value.type.element):
        raise Untranslatable("what is stored is not known to be doubles")
    given = subscripts_of(base, target.arguments, scope)
    if len(given) == 1 and base.shape in (Shape.EMPTY, Shape.SCALAR):
        array, subscripts = convert(base, replace(base.type, shape=Shape.ROW)), given
    else:
        array, subscripts = indexing.fitted(base, given)

    def rebound(new: Value) -> list[Line]:
        _retype(target.base, new.type, scope)
        return [] if same(base.code, new.code) else [Line(written(base.code, new.code))]

    if value.literal == "[]":
        return rebound(indexing.deleted(array, subscripts))
    if appended := _appended(base, given, value):
        return rebound(appended)
    held, element = array.type.element, value.type.element
    if held is not Element.BOOL and element > Element.INT:  # a logical array stays logical
        array = convert(array, replace(array.type, element=max(held, element, Element.FLOAT)))
    if _grows(base, node, scope) and len(subscripts) == RANKS[array.shape]:
        sizes = [
            part.reach or _length(value, axis, subscripts) for axis, part in enumerate(subscripts)
        ]
        array = array._replace(code=py("grown(x, sizes)", x=array.code, sizes=sizes))
    lines = rebound(array)
    place = indexing.picked(array._replace(code=base.code), subscripts, to_store=True)
    is_masked = [(part.is_mask, part.shape) for part in subscripts] == [(True, array.shape)]
    if is_masked and value.shape is Shape.SCALAR:  # the order of the places does not matter
        place = place._replace(code=py("x[i]", x=base.code, i=subscripts[0].code))
    elif place.shape is Shape.SCALAR:
        value = as_scalar(value)
    elif place.shape is Shape.TABLE and value.shape in (Shape.COLUMN, Shape.VECTOR):
        value = as_table(value)
    elif place.shape is not Shape.TABLE and value.shape is Shape.TABLE:
        value = indexing.picked(value, [indexing.ALL])
    in_place = bool(node.operator) and held is not Element.BOOL
    return [*lines, Line(written(place.code, value.code, in_place))]


def _length(value: Value, axis: int, subscripts: list[Subscript]) -> ast.expr:
    """The size that a colon takes from the value that is stored."""
    if value.shape is Shape.TABLE and subscripts[1:]:
        return indexing.extent(value, axis, 2).code
    return indexing.extent(value, 0, 1).code if value.type.is_array else ast.Constant(1)


def _appended(base: Value, subscripts: list[Subscript], value: Value) -> Value | None:
    """`x(end + 1) = ...`, `x(:, end + 1) = ...` or `x(end + 1, :) = ...`."""
    signs = {"+": "," if base.shape is not Shape.COLUMN else ";", ":+": ",", "+:": ";"}
    key = "".join("+" if part.is_next else ":" if part.is_all else "?" for part in subscripts)
    if key not in signs or (value.shape is Shape.SCALAR) != (key == "+"):
        return None
    if key != "+" and value.shape is not Shape.TABLE:
        value = value.taken_as(Shape.COLUMN if key == ":+" else Shape.ROW)
    return concatenate(signs[key], [base, value])


def started(node: Node, scope: Scope) -> list[Line]:
    """Octave makes a variable when a part of it is first assigned; Python needs it made first."""
    lines, made = [], set(scope.variables)
    for statement in tree.walk(node):
        for target in statement.targets if isinstance(statement, tree.Assign) else ():
            name = tree.root(target)
            while isinstance(target, tree.Index | tree.Field) and not isinstance(
                target.base, tree.Name
            ):
                target = target.base
            if name not in made and isinstance(target, tree.Field):
                lines += bind(name, _NO_FIELDS, scope)
            elif name not in made and isinstance(target, tree.Index):
                cell = Value(py("[]"), replace(EMPTY, shape=Shape.CELL))
                lines += bind(name, cell if target.braces else concatenate(",", []), scope)
            made.add(name)
    return lines
