"""Operators, ranges and concatenation: what they need beyond the catalogue's spelling."""

import ast
from dataclasses import replace

from pyport.translate.builtins import COMPARISONS, apply
from pyport.translate.kinds import Element, Shape, Type, join
from pyport.translate.values import NOTHING, Value, codes, constant, plus, py, split, string, whole


def binary(sign: str, left: Value, right: Value) -> Value:
    match sign, right.code:
        case "==" | "!=", ast.Constant(bool(flag)):
            right = whole(int(flag))
    if left.type.is_integer and right.type.is_integer:  # gather constants, for an index to cancel
        (a, m), (b, n) = split(left.code), split(right.code)
        is_alike = left.shape is right.shape and (a or not b or sign == "+")
        if sign in ("+", "-") and (is_alike or a and not b):
            parts = left._replace(code=a or left.code), right._replace(code=b or right.code)
            total = apply(sign, parts)
            rest = total.code if a and b else a or b
            return total._replace(code=plus(rest, m + n if sign == "+" else m - n))
        if sign in COMPARISONS and a and m > 0 and (not b or m == n):  # `i + 1 > 1` is `i > 0`
            left, right = left._replace(code=a), right._replace(code=plus(right.code, -m))
    are_numbers = left.shape is right.shape is Shape.SCALAR
    if sign in ("/", "./") and are_numbers and right.type.maybe_empty:
        return apply("rdivide", [left, right])  # Python's own ints raise an error for 0 / 0
    if sign in ("^", ".^") and max(left.element, right.element) < Element.FLOAT:
        is_small = constant(right.code) in (0, 1, 2, 3)
        if left.type.is_array and not is_small or right.type.is_array:
            left = left.as_float()  # powers of integer arrays overflow
        elif not is_small and constant(left.code) is None and left.shape is Shape.SCALAR:
            left = left.taken_as(element=Element.NUMBER)
    match sign, left.shape, right.code:
        case "*", Shape.ROW, ast.Attribute(table, "T") if right.shape is Shape.TABLE:
            column = left.taken_as(shape=Shape.COLUMN)
            return transposed(binary("*", right._replace(code=table), column))
    return apply(sign, [left, right])


def transposed(value: Value) -> Value:
    if value.shape in (Shape.VECTOR, Shape.EMPTY):
        return value
    return apply(".'", [value])


def concatenate(sign: str, parts: list[Value]) -> Value:
    """`[a, b, c]` or `[a; b; c]`: the form for the narrowest and the widest, given all of them."""
    parts = [part for part in parts if part.literal != "[]"]
    if not parts:
        return NOTHING
    if len(parts) == 1:
        return parts[0]
    if sign == "," and all(part.text is not None for part in parts):
        return string("".join(part.text or "" for part in parts))
    if any(part.shape is Shape.TEXT for part in parts):
        return apply(f"[{sign}]", [concatenate(sign, parts[:-1]), parts[-1]])
    along = Shape.ROW if sign == "," else Shape.COLUMN
    known = [part for part in parts if part.shape is not Shape.EMPTY] or parts
    order = {Shape.SCALAR: 0, along: 1, Shape.TABLE: 3}
    known.sort(key=lambda part: order.get(part.shape, 2))
    pair = [known[0], known[-1]]
    if len(known) < len(parts) and pair[1].shape is Shape.SCALAR:
        pair[1] = pair[1].taken_as(shape=along)
    joined = apply(f"[{sign}]", pair)
    assert isinstance(joined.code, ast.Call)
    items = codes(parts)
    for k, part in enumerate(parts):  # `[]` has no width to agree with, so it is taken apart
        is_blank = part.type.maybe_empty and part.shape in (Shape.EMPTY, Shape.TABLE)
        if is_blank and joined.shape is Shape.TABLE:
            items[k] = ast.Starred(py("x.T" if sign == "," else "x", x=part.code))
    element = join(*(part.type for part in known)).element
    maybe_empty = all(part.type.maybe_empty for part in parts)
    has_rows = any(part.type.has_rows for part in parts)
    kind = replace(joined.type, element=element, maybe_empty=maybe_empty, has_rows=has_rows)
    return Value(py("f([items])", f=joined.code.func, items=items), kind)


def colon(first: Value, step: Value | None, last: Value) -> Value:
    first, last = first.as_scalar(), last.as_scalar()
    count = constant(step.code) if step else 1
    if first.element is not Element.INT or not last.type.is_whole or not count:
        given = [first, step.as_scalar(), last] if step else [first, last]
        return apply(":", [v._replace(type=Type(Shape.SCALAR)) for v in given])
    numbers = apply(":", [first, last])
    assert isinstance(numbers.code, ast.Call)
    bounds = [first.code, plus(last.code, 1 if count > 0 else -1)]
    bounds += [plus(None, count)] if count != 1 else []
    code = py("f(bounds)", f=numbers.code.func, bounds=bounds)
    return Value(code, Type(Shape.ROW, Element.INT))
