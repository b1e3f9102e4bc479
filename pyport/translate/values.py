"""A Python expression with its type, and the ways to build and convert one."""

import ast
import copy
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from pyport.translate.kinds import EMPTY, RANKS, TEXT, WHOLE, Element, Shape, Type, Untranslatable


class Value(NamedTuple):
    code: ast.expr
    type: Type
    shares: frozenset[str] = frozenset()  # the variables whose memory it may be a view of

    @property
    def shape(self) -> Shape:
        return self.type.shape

    @property
    def element(self) -> Element:
        return self.type.element

    @property
    def source(self) -> str:
        return ast.unparse(self.code)

    @property
    def text(self) -> str | None:
        """Its text, if that is written out."""
        match self.code:
            case ast.Constant(str(text)):
                return text
        return None

    @property
    def literal(self) -> str:
        """Its Octave, if it is a whole number, text or `[]`."""
        if self.text is not None:
            return f"'{self.text}'"
        if self.type.is_whole and (number := constant(self.code)) is not None:
            return str(number)
        return "[]" if self.code is NOTHING.code else ""

    @property
    def outputs(self) -> list["Value"]:
        """Each of several outputs, or else itself."""
        if self.shape is not Shape.SEVERAL:
            return [self]
        return [
            Value(item(self.code, ast.Constant(k)), kind, self.shares)
            for k, (_, kind) in enumerate(self.type.parts)
        ]

    def taken_as(self, **changes: Any) -> "Value":
        """The same code, with another view of its type."""
        return self._replace(type=replace(self.type, **changes))

    def as_scalar(self) -> "Value":
        """For a place where Octave takes only one number."""
        if self.shape not in RANKS:
            raise Untranslatable(f"a number is needed here, not {self.shape.value}")
        code = py("x.item()", x=self.code) if self.type.is_array else self.code
        return Value(code, Type(Shape.SCALAR, self.element))

    def as_int(self) -> "Value":
        """As Python needs it for an index or a size."""
        if self.type.is_integer:
            return self
        rest, number = split(self.code)
        template = "x.astype(int)" if self.type.is_array else "int(x)"
        code = plus(py(template, x=rest or self.code), number if rest else 0)
        return Value(code, replace(self.type, element=Element.INT))

    def as_float(self) -> "Value":
        if (number := constant(self.code)) is not None:
            code = py(f"{number}.0")
        else:
            code = py("x.astype(float)" if self.type.is_array else "float(x)", x=self.code)
        return Value(code, replace(self.type, element=Element.FLOAT))

    def as_shape(self, shape: Shape) -> "Value":
        return self.converted(replace(self.type, shape=shape))

    def converted(self, wanted: Type) -> "Value":
        """The same Octave value, held as a wider type holds it."""
        had = self.type
        if had.shape not in RANKS or wanted.shape not in RANKS or had.shape is Shape.EMPTY:
            return self._replace(type=wanted)
        code = plus(self.code, had.shift - wanted.shift) if had.shift != wanted.shift else self.code
        if RANKS[had.shape] < RANKS[wanted.shape]:
            if had.shape is Shape.VECTOR:
                raise Untranslatable("it is not known whether this vector is a row or a column")
            scalar = "np.array([[x]])" if wanted.shape is Shape.TABLE else "np.array([x])"
            templates = {Shape.COLUMN: "x[:, None]", Shape.ROW: "x[None, :]"}
            code = py(templates.get(had.shape, scalar), x=code)
        if wanted.is_array and had.element < wanted.element:
            if wanted.element is Element.COMPLEX:
                code = py("x.astype(complex)", x=code)
            elif wanted.element is Element.FLOAT:
                code = py("x.astype(float)", x=code)
            elif had.element is Element.BOOL:
                code = py("x.astype(int)", x=code)
        return self._replace(code=code, type=wanted)

    def as_condition(self) -> ast.expr:
        """An array is true if it has elements and none is 0."""
        if self.shape not in RANKS:
            raise Untranslatable(f"the condition is {self.shape.value}")
        if not self.type.is_array:
            return self.code
        return py("x.size and np.all(x)" if self.type.maybe_empty else "np.all(x)", x=self.code)


def py(template: str, **parts: ast.expr | list[ast.expr]) -> ast.expr:
    """The template with code in the place of its names. A list takes the place of one item."""
    code: ast.expr = _Filler(parts).visit(ast.parse(template, mode="eval").body)
    return code


@dataclass
class _Filler(ast.NodeTransformer):
    parts: dict[str, ast.expr | list[ast.expr]]

    def visit_Name(self, node: ast.Name) -> ast.expr | list[ast.expr]:
        return copy.copy(self.parts.get(node.id, node))  # `ast` brackets a node by its last place


NOTHING = Value(py("np.zeros(0)"), EMPTY)  # `[]`


def string(text: str) -> Value:
    return Value(ast.Constant(text), TEXT)


def whole(number: int) -> Value:
    return Value(plus(None, number), WHOLE)


def codes(values: Iterable[Value]) -> list[ast.expr]:
    return [value.code for value in values]


def shared(values: Iterable[Value]) -> frozenset[str]:
    return frozenset(name for value in values for name in value.shares)


def item(sequence: ast.expr, index: ast.expr) -> ast.expr:
    """`sequence[index]`, without making a tuple or an array only to take one item from it."""
    match sequence, constant(index):
        case ast.Tuple(items), int(k):
            return items[k]
        case ast.Call(ast.Attribute(_, "array"), [ast.List(items)]), int(k) if k < len(items):
            return items[k]
        case ast.Call(ast.Attribute(_, "array"), [ast.Attribute(_, "shape") as sizes]), int():
            sequence = sizes
    return py("x[i]", x=sequence, i=index)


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
