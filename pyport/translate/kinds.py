"""What is known of a value without knowing its size, and so how Python holds it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, IntEnum
from functools import reduce

from pyport.octave.observing import Seen


class Untranslatable(Exception):
    """A statement has no sure translation. The message says why."""


class Shape(Enum):
    SCALAR = "a number"
    ROW = "a row"  # flat in Python, as are the next three
    COLUMN = "a column"
    VECTOR = "a row or a column"
    EMPTY = "an empty array"
    TABLE = "a table"
    TEXT = "text"
    STRUCT = "a struct"  # a dict
    CELL = "a cell array"  # a list, as is an array of structs
    FUNCTION = "a function"
    SEVERAL = "several outputs"  # a tuple
    ABSENT = "an argument that no call gave"
    UNKNOWN = "a value of unknown shape"


class Element(IntEnum):
    BOOL = 0
    INT = 1
    COUNT = 2  # an argument that was always whole: it may count or index, but might be a float
    NUMBER = 3  # an int or a float
    FLOAT = 4
    COMPLEX = 5
    SIZED = 6  # uint8, single and the like, whose arithmetic has rules of its own


VECTORS = (Shape.ROW, Shape.COLUMN, Shape.VECTOR)
RANKS = {Shape.SCALAR: 0, Shape.EMPTY: 1, Shape.TABLE: 2} | dict.fromkeys(VECTORS, 1)


@dataclass(frozen=True)
class Type:
    shape: Shape
    element: Element = Element.FLOAT
    shift: int = 0  # Octave's value less Python's: 1 for an index that counts from 0
    maybe_empty: bool = False  # of a number: it is a count that may be 0
    has_rows: bool = False  # of a table: it is known to have more than one
    parts: tuple[tuple[str, "Type"], ...] = ()  # fields, outputs, or a cell's items under ""
    functions: frozenset[object] = frozenset()  # those that a handle may be

    @property
    def is_array(self) -> bool:
        return RANKS.get(self.shape, 0) > 0

    @property
    def is_integer(self) -> bool:
        return self.shape in RANKS and self.element in (Element.INT, Element.COUNT)

    @property
    def is_whole(self) -> bool:
        return self.shape is Shape.SCALAR and self.is_integer

    def part(self, name: str) -> "Type":
        return dict(self.parts).get(name, UNKNOWN)

    def with_part(self, name: str, part: "Type") -> "Type":
        return replace(self, parts=tuple((dict(self.parts) | {name: part}).items()))


Variables = dict[str, Type]
UNKNOWN, ABSENT, TEXT = Type(Shape.UNKNOWN), Type(Shape.ABSENT), Type(Shape.TEXT)
WHOLE, FLAG = Type(Shape.SCALAR, Element.INT), Type(Shape.SCALAR, Element.BOOL)
NUMBER, EMPTY = Type(Shape.SCALAR), Type(Shape.EMPTY, maybe_empty=True)


def several(outputs: Sequence[Type]) -> Type:
    """What a function with these outputs returns."""
    parts = tuple(("", output) for output in outputs)
    return outputs[0] if len(outputs) == 1 else Type(Shape.SEVERAL, parts=parts)


def join(*types: Type) -> Type:
    """The narrowest type that any of these can be converted to."""
    return reduce(_join, types, ABSENT)


def _join(a: Type, b: Type) -> Type:
    if a == b or b.shape is Shape.ABSENT:
        return a
    if a.shape is Shape.ABSENT:
        return b
    if Shape.EMPTY in (a.shape, b.shape):
        return replace(
            b if a.shape is Shape.EMPTY else a, maybe_empty=True, has_rows=False, shift=0
        )
    if a.shape is b.shape:
        shape = a.shape
    elif a.shape not in RANKS or b.shape not in RANKS:
        return UNKNOWN
    elif RANKS[a.shape] == RANKS[b.shape]:
        shape = Shape.VECTOR
    else:
        shape = max(a.shape, b.shape, key=RANKS.__getitem__)
    ours, theirs = dict(a.parts), dict(b.parts)
    parts = [(k, either(ours.get(k, ABSENT), theirs.get(k, ABSENT))) for k in ours | theirs]
    element = max(a.element, b.element)
    shift, maybe_empty = min(a.shift, b.shift), a.maybe_empty or b.maybe_empty
    has_rows, functions = a.has_rows and b.has_rows, a.functions | b.functions
    return Type(shape, element, shift, maybe_empty, has_rows, tuple(parts), functions)


def either(*types: Type) -> Type:
    """The type of a value that is one of these, where there is no place to convert it."""
    present = [kind for kind in types if kind.shape not in (Shape.ABSENT, Shape.EMPTY)]
    if len({(RANKS.get(kind.shape), kind.shift) for kind in present}) > 1:
        return UNKNOWN
    joined = join(*types)
    if joined.element is Element.FLOAT and any(kind.element < Element.FLOAT for kind in present):
        return replace(joined, element=Element.NUMBER)
    return joined


def type_of(seen: Seen, *, is_argument: bool = False) -> Type:
    """The type of a value that Octave had. Only a caller can make a whole number an int."""
    parts = {name: [type_of(p) for k, p in seen.parts if k == name] for name, _ in seen.parts}
    joined = tuple((name, either(*types)) for name, types in parts.items())
    if seen.kind in ("struct", "cell"):
        if seen.kind == "struct" and seen.size == (1, 1):
            return Type(Shape.STRUCT, parts=joined)
        items = joined if seen.kind == "cell" else (("", Type(Shape.STRUCT, parts=joined)),)
        return Type(Shape.CELL, parts=items) if min(seen.size) <= 1 else UNKNOWN
    if seen.kind == "function_handle":
        return Type(Shape.FUNCTION)
    if len(seen.size) > 2 or seen.kind == "char":
        return TEXT if len(seen.size) == 2 and seen.size[0] <= 1 else UNKNOWN
    elements = {"logical": Element.BOOL, "double": Element.FLOAT, "complex": Element.COMPLEX}
    element = elements.get(seen.kind, Element.SIZED)
    match seen.size:
        case 1, 1:
            if element is Element.FLOAT:
                element = Element.COUNT if seen.whole and is_argument else Element.NUMBER
            return Type(Shape.SCALAR, element)
        case 0, 0:
            return EMPTY
        case rows, columns:
            shape = Shape.ROW if rows == 1 else Shape.COLUMN if columns == 1 else Shape.TABLE
    return Type(
        shape, element, maybe_empty=0 in seen.size, has_rows=shape is Shape.TABLE and rows > 1
    )
