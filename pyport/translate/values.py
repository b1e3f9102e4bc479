"""A Python expression with its type, and the ways to build and convert one."""

import ast
import copy
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from pyport.translate.kinds import RANKS, TEXT, WHOLE, Element, Shape, Type, Untranslatable


class Value(NamedTuple):
    code: ast.expr
    type: Type
    shares: frozenset[str] = frozenset()  # the variables whose memory it may be a view of
    literal: str = ""  # its Octave, if it is a number, text or `[]`
    text: str | None = None  # if it is text that is known

    @property
    def shape(self) -> Shape:
        return self.type.shape

    @property
    def source(self) -> str:
        return ast.unparse(self.code)

    def taken_as(self, shape: Shape) -> "Value":
        return self._replace(type=replace(self.type, shape=shape))


def py(template: str, **parts: ast.expr | list[ast.expr]) -> ast.expr:
    """The template with code in the place of its names. A list takes the place of one item."""

    def filled(node: Any) -> Any:
        if isinstance(node, list):
            items = map(filled, node)
            return [part for item in items for part in (item if isinstance(item, list) else [item])]
        if isinstance(node, ast.Name):
            part = parts.get(node.id, node)  # `ast` brackets a node by where it last stood
            return part if isinstance(part, list) else copy.copy(part)
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return ast.Name(quoted(node.value))
        if not isinstance(node, ast.AST):
            return node
        return type(node)(**{name: filled(field) for name, field in ast.iter_fields(node)})

    code: ast.expr = filled(_parsed(template))
    return code


@cache
def _parsed(template: str) -> ast.expr:
    return ast.parse(template, mode="eval").body


def escaped(text: str) -> str:
    """Text as it stands between double quotes."""
    return "".join('\\"' if letter == '"' else repr(letter)[1:-1] for letter in text)


def quoted(text: str) -> str:
    return f'"{escaped(text)}"'


def string(text: str) -> Value:
    """A name stands in for the literal, since `ast` would write it in single quotes."""
    return Value(ast.Name(quoted(text)), TEXT, literal=f"'{text}'", text=text)


def whole(number: int) -> Value:
    return Value(plus(None, number), WHOLE, literal=str(number))


def split(code: ast.expr | None) -> tuple[ast.expr | None, int]:
    """A sum as its variable part, if any, and its whole constant."""
    match code:
        case ast.Constant(int(number)):
            return None, number
        case ast.UnaryOp(ast.USub(), ast.Constant(int(number))):
            return None, -number
        case ast.BinOp(rest, ast.Add() | ast.Sub() as sign, ast.Constant(int(number))):
            return rest, number if isinstance(sign, ast.Add) else -number
        case ast.BinOp(ast.Constant(int(number)), ast.Add(), rest):
            return rest, number
    return code, 0


def constant(code: ast.expr | None) -> int | None:
    rest, number = split(code)
    return number if code and not rest else None


def plus(code: ast.expr | None, number: int) -> ast.expr:
    """The sum, with its constants gathered, so that there is no `i + 1 - 1`."""
    rest, had = split(code)
    total = ast.Constant(abs(had + number))
    if rest is None:
        return py("-n", n=total) if had + number < 0 else total
    if had + number == 0:
        return rest
    return py("x + n" if had + number > 0 else "x - n", x=rest, n=total)


def same(a: ast.expr | None, b: ast.expr | None) -> bool:
    return a is not None and b is not None and ast.unparse(a) == ast.unparse(b)


def as_scalar(value: Value) -> Value:
    """A value in a place where Octave takes only one number."""
    if value.shape not in RANKS:
        raise Untranslatable(f"a number is needed here, not {value.shape.value}")
    code = py("x.item()", x=value.code) if value.type.is_array else value.code
    return Value(code, Type(Shape.SCALAR, value.type.element), literal=value.literal)


def as_int(value: Value) -> Value:
    """A number or an array as Python needs it for an index or a size."""
    if value.type.element in (Element.INT, Element.COUNT):
        return value
    rest, number = split(value.code)
    template = "x.astype(int)" if value.type.is_array else "int(x)"
    code = plus(py(template, x=rest or value.code), number if rest else 0)
    return Value(code, replace(value.type, element=Element.INT))


def as_float(value: Value) -> Value:
    if (number := constant(value.code)) is not None:
        code = py(f"{number}.0")
    else:
        code = py("x.astype(float)" if value.type.is_array else "float(x)", x=value.code)
    return Value(code, replace(value.type, element=Element.FLOAT))


def convert(value: Value, wanted: Type) -> Value:
    """The same Octave value, held as a wider type holds it."""
    had, code = value.type, value.code
    if had.shape not in RANKS or wanted.shape not in RANKS or had.shape is Shape.EMPTY:
        return value._replace(type=wanted)
    if had.shift != wanted.shift:
        code = plus(code, had.shift - wanted.shift)
    if RANKS[had.shape] < RANKS[wanted.shape]:
        if had.shape is Shape.VECTOR:
            raise Untranslatable("it is not known whether this vector is a row or a column")
        scalar = "np.array([[x]])" if wanted.shape is Shape.TABLE else "np.array([x])"
        templates = {Shape.COLUMN: "x[:, None]", Shape.ROW: "x[None, :]"}
        code = py(templates.get(had.shape, scalar), x=code)
    if wanted.is_array and had.element < wanted.element:
        if wanted.element is Element.COMPLEX:
            code = py("x.astype(complex)", x=code)
        elif wanted.element is Element.FLOAT and (had.is_array or had.element < Element.FLOAT):
            code = py("x.astype(float)", x=code)
        elif had.element is Element.BOOL:
            code = py("x.astype(int)", x=code)
    return value._replace(code=code, type=wanted, literal="")


def as_table(value: Value) -> Value:
    return convert(value, replace(value.type, shape=Shape.TABLE))


def truth(value: Value) -> ast.expr:
    """The value as a condition. An array is true if it has elements and none is 0."""
    if value.shape not in RANKS:
        raise Untranslatable(f"the condition is {value.shape.value}")
    if not value.type.is_array:
        return value.code
    return py("x.size and np.all(x)" if value.type.maybe_empty else "np.all(x)", x=value.code)
