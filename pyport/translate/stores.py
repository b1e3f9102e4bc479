"""Translate an assignment to a part of a variable, with the growth that Octave does unasked."""

import ast
from dataclasses import replace

from pyport.core.statements import Node
from pyport.octave import tree
from pyport.translate import indexing
from pyport.translate.binding import assign, bind, kept
from pyport.translate.expressions import subscripts_of
from pyport.translate.indexing import Subscript
from pyport.translate.kinds import RANKS, Element, Shape, Type, Untranslatable, either
from pyport.translate.layout import Line
from pyport.translate.operators import concatenate
from pyport.translate.scope import Scope
from pyport.translate.values import NOTHING, Value, py, string

_NO_FIELDS = Value(py("{}"), Type(Shape.STRUCT))
_NO_ITEMS = Value(py("[]"), Type(Shape.CELL, maybe_empty=True))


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
            _retype(target, value.type, scope)
            place = py("x[k]", x=base.code, k=string(name).code)
            in_place = bool(node.operator) and not value.type.is_array
            return assign(place, value.code, in_place=in_place)
        case tree.Index(arguments=(index,), braces=True), Shape.CELL:
            [only] = subscripts_of(base, (index,), scope)
            if only.shape is Shape.SCALAR and only.reach:
                _retype(target, value.type, scope)
                if only.is_next:
                    return [Line(f"{base.source}.append({value.source})")]
                longer = py("x + [np.zeros(0)] * (n - len(x))", n=only.reach, x=base.code)
                grown = longer if _grows(base, node, scope) else base.code
                place = py("x[i]", x=base.code, i=only.code)
                return assign(base.code, grown, in_place=True) + assign(place, value.code)
    raise Untranslatable(f"pyport has no translation of this assignment into {base.shape.value}")


def _is_altered(target: Node, value: Value, node: Node, scope: Scope) -> bool:
    """Whether a value that goes into a struct or a cell may be altered, there or where it was."""
    parts = scope.routine.writes[tree.root(target)]
    is_deep = any(_outermost(part) is not part for part in parts)
    return is_deep or any(scope.routine.is_altered(name, node) for name in value.shares)


def _outermost(target: Node) -> Node:
    """The `x.a` of `x.a{2}.b`."""
    while isinstance(target, tree.Index | tree.Field) and not isinstance(target.base, tree.Name):
        target = target.base
    return target


def _retype(place: Node, kind: Type, scope: Scope) -> None:
    match place:
        case tree.Name(name=name):
            scope.variables[name] = kind
        case tree.Field(base=base, name=str(name)):
            _retype(base, scope.value(base).type.with_part(name, kind), scope)
        case tree.Field(base=base) | tree.Index(base=base):
            outer = scope.value(base).type
            _retype(base, outer.with_part("", either(*dict(outer.parts).values(), kind)), scope)


def _grows(base: Value, node: Node, scope: Scope) -> bool:
    return base.type.maybe_empty or bool(scope.seen(node, "growth"))


def _elements_stored(
    target: tree.Index, base: Value, value: Value, node: tree.Assign, scope: Scope
) -> list[Line]:
    if value.shape not in RANKS or Element.SIZED in (base.element, value.element):
        raise Untranslatable("what is stored is not known to be doubles")
    given = subscripts_of(base, target.arguments, scope)
    if len(given) == 1 and base.shape in (Shape.EMPTY, Shape.SCALAR):
        array, subscripts = base.as_shape(Shape.ROW), given
    else:
        array, subscripts = indexing.fitted(base, given)

    def rebound(new: Value) -> list[Line]:
        _retype(target.base, new.type, scope)
        return assign(base.code, new.code)

    if value.literal == "[]":
        return rebound(indexing.deleted(array, subscripts))
    if appended := _appended(base, given, value):
        return rebound(appended)
    held, element = array.element, value.element
    if held is not Element.BOOL and element > Element.INT:  # a logical array stays logical
        array = array.converted(replace(array.type, element=max(held, element, Element.FLOAT)))
    if _grows(base, node, scope) and len(subscripts) == RANKS[array.shape]:
        sizes = [s.reach or _length(value, axis, subscripts) for axis, s in enumerate(subscripts)]
        array = array._replace(code=py("grown(x, sizes)", x=array.code, sizes=sizes))
    lines = rebound(array)
    place = indexing.picked(array._replace(code=base.code), subscripts, to_store=True)
    is_masked = [(part.is_mask, part.shape) for part in subscripts] == [(True, array.shape)]
    if is_masked and value.shape is Shape.SCALAR:  # the order of the places does not matter
        place = place._replace(code=py("x[i]", x=base.code, i=subscripts[0].code))
    elif place.shape is Shape.SCALAR:
        value = value.as_scalar()
    elif place.shape is Shape.TABLE and value.shape in (Shape.COLUMN, Shape.VECTOR):
        value = value.as_shape(Shape.TABLE)
    elif place.shape is not Shape.TABLE and value.shape is Shape.TABLE:
        value = indexing.picked(value, [indexing.ALL])
    in_place = bool(node.operator) and held is not Element.BOOL
    return lines + assign(place.code, value.code, in_place=in_place)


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
        value = value.taken_as(shape=Shape.COLUMN if key == ":+" else Shape.ROW)
    return concatenate(signs[key], [base, value])


def started(node: Node, scope: Scope) -> list[Line]:
    """Octave makes a variable when a part of it is first assigned; Python needs it made first."""
    lines, made = [], {*scope.variables, ""}
    for target in (t for statement in tree.walk(node) for t in tree.targets(statement)):
        if (name := tree.root(target)) not in made:
            match _outermost(target):
                case tree.Field():
                    lines += bind(name, _NO_FIELDS, scope)
                case tree.Index(braces=braces):
                    lines += bind(name, _NO_ITEMS if braces else NOTHING, scope)
            made.add(name)
    return lines
