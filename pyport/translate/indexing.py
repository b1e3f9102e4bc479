"""Subscripts from 1, down the columns, as subscripts from 0 into flat vectors and tables."""

import ast
from dataclasses import replace
from typing import NamedTuple

from pyport.translate.builtins import apply
from pyport.translate.kinds import RANKS, VECTORS, Element, Shape, Untranslatable
from pyport.translate.operators import colon
from pyport.translate.values import Value, constant, item, plus, py, same, split, whole


class Subscript(NamedTuple):
    code: ast.expr
    shape: Shape
    reach: ast.expr | None = None  # the size that it needs; a lone colon needs none
    is_mask: bool = False
    is_next: bool = False  # `end + 1`

    @property
    def is_list(self) -> bool:
        return self.shape is not Shape.SCALAR and not isinstance(self.code, ast.Slice)

    @property
    def is_all(self) -> bool:
        return self.reach is None


ALL = Subscript(ast.Slice(), Shape.COLUMN)


def extent(base: Value, position: int, count: int) -> Value:
    """What `end` means."""
    if count > 2:
        raise Untranslatable("the array has more than two dimensions")
    return apply("size", [base, whole(position + 1)]) if count > 1 else apply("numel", [base])


def subscript(value: Value, end: ast.expr | None) -> Subscript:
    if value.shape not in RANKS:
        raise Untranslatable(f"the index is {value.shape.value}")
    if value.element is Element.BOOL:
        if not value.type.is_array:
            value = value.as_shape(Shape.ROW)
        return Subscript(value.code, value.shape, py("len(x)", x=value.code), is_mask=True)
    code = value.as_int().code
    if value.type.is_array:
        reach = py("np.max(x, initial=0)", x=code)
        match code:
            case ast.Call(ast.Attribute(_, "array"), [ast.List(items)]) if value.shape in VECTORS:
                return Subscript(ast.List([plus(i, -1) for i in items]), value.shape, reach)
        return Subscript(plus(code, -1), value.shape, reach)
    rest, number = split(code)
    if same(rest, end) and number <= 0:
        return Subscript(plus(None, number - 1), Shape.SCALAR, code)
    return Subscript(plus(code, -1), Shape.SCALAR, code, is_next=same(rest, end) and number == 1)


def sliced(
    first: Value, step: Value | None, last: Value, end: ast.expr | None, may_be_negative: bool
) -> Subscript:
    by = constant(step.code) if step else 1
    start, stop = (bound.as_scalar().as_int().code for bound in (first, last))
    if by == -1 and same(start, end) and constant(stop) == 1:
        return Subscript(ast.Slice(step=plus(None, -1)), Shape.ROW, start)
    if by is None or by < 1:
        return subscript(colon(first, step, last), end)
    lower = None if constant(start) == 1 else subscript(first.as_scalar(), end).code
    rest, number = split(stop)
    upper: ast.expr | None = stop
    if same(rest, end) and number <= 0:
        upper = plus(None, number) if number else None
    elif may_be_negative:  # Python would then count from the end
        upper = py("max(x, 0)", x=stop)
    return Subscript(ast.Slice(lower, upper, plus(None, by) if by > 1 else None), Shape.ROW, stop)


def fitted(base: Value, subscripts: list[Subscript]) -> tuple[Value, list[Subscript]]:
    """A vector with two subscripts loses the one across it, or else becomes a table."""
    if base.shape not in RANKS or len(subscripts) > 2:
        raise Untranslatable(f"{len(subscripts)} subscripts are given to {base.shape.value}")
    if len(subscripts) < 2 or base.shape is Shape.TABLE:
        return base, subscripts
    for shape, across in (Shape.COLUMN, 1), (Shape.ROW, 0):
        other = subscripts[across]
        is_first = other.shape is Shape.SCALAR and constant(other.reach) == 1
        if base.shape is shape and (is_first or other.is_all):
            return base, [subscripts[1 - across]]
        if base.shape in (Shape.EMPTY, Shape.SCALAR) and is_first:
            return base.as_shape(shape), [subscripts[1 - across]]
    return base.as_shape(Shape.TABLE), subscripts


def picked(base: Value, subscripts: list[Subscript], *, to_store: bool = False) -> Value:
    """The part of an array that subscripts pick, once they are `fitted`."""
    code, first = base.code, subscripts[0]
    shape = first.shape
    if len(subscripts) == 2:
        i, j = (py("x.T.ravel()" if s.shape is Shape.TABLE else "x", x=s.code) for s in subscripts)
        are_lists = all(s.is_list for s in subscripts)
        code = py("x[np.ix_(i, j)]" if are_lists else "x[i, j]", x=code, i=i, j=j)
        singles = tuple(s.shape is Shape.SCALAR for s in subscripts)
        shapes = {(True, True): Shape.SCALAR, (True, False): Shape.ROW, (False, True): Shape.COLUMN}
        shape = shapes.get((singles[0], singles[1]), Shape.TABLE)
    elif first.is_mask and first.shape is Shape.TABLE:
        template = "x.T[i.T]" if base.shape is Shape.TABLE else "x[i.T.ravel()]"
        code = py(template, x=code, i=first.code)
        shape = Shape.COLUMN if base.shape is Shape.TABLE else base.shape
    elif base.shape is Shape.SCALAR:
        if first.is_all or shape is Shape.SCALAR:
            return base
        code = py("np.array([x])[i]", x=code, i=first.code)
    elif base.shape is Shape.TABLE and (to_store or shape is Shape.SCALAR):
        code = py("x.T.flat[i]", x=code, i=first.code)
    else:
        if base.shape is Shape.TABLE:
            code = apply("vec", [base]).code
        elif shape in VECTORS and not first.is_all:
            shape = base.shape
        code = code if first.is_all and not to_store else item(code, first.code)
    is_copy = shape is Shape.SCALAR or any(s.is_list for s in subscripts)
    maybe_empty = shape is not Shape.SCALAR and any(s.is_mask for s in subscripts)
    has_rows = base.type.has_rows and first.is_all and shape is Shape.TABLE
    kind = replace(base.type, shape=shape, maybe_empty=maybe_empty, has_rows=has_rows)
    return Value(code, kind, frozenset() if is_copy else base.shares)


def first_element(value: Value) -> Value:
    return picked(value, [subscript(whole(1), None)]) if value.type.is_array else value


def deleted(base: Value, subscripts: list[Subscript]) -> Value:
    """What `x(i) = []` leaves."""
    axes = [axis for axis, part in enumerate(subscripts) if not part.is_all]
    if len(axes) != 1 or len(subscripts) != RANKS[base.shape]:
        raise Untranslatable("this deletes neither rows, columns nor elements of a vector")
    where = subscripts[axes[0]].code
    where = py("np.s_[i]", i=where) if isinstance(where, ast.Slice) else where
    template = f"np.delete(x, i, axis={axes[0]})" if subscripts[1:] else "np.delete(x, i)"
    return Value(py(template, x=base.code, i=where), replace(base.type, has_rows=False))
