"""Apply a form of the catalogue to values, and find the types of its results."""

import ast
import warnings
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from pyport.idioms.catalogue import BY_HEAD, TURNED, lookup
from pyport.idioms.entry import KINDS, Argument, Form, Kind
from pyport.translate.kinds import (
    RANKS,
    TEXT,
    VECTORS,
    Element,
    Shape,
    Type,
    Untranslatable,
    join,
    several,
)
from pyport.translate.values import Value, constant, py, same

_SHAPES = {
    Kind.TABLE: Shape.TABLE,
    Kind.COLUMN: Shape.COLUMN,
    Kind.ROW: Shape.ROW,
    Kind.VECTOR: Shape.VECTOR,
    Kind.SCALAR: Shape.SCALAR,
    Kind.TEXT: Shape.TEXT,
}
_KINDS = {shape: kind for kind, shape in _SHAPES.items()} | {Shape.EMPTY: Kind.VECTOR}
_COUNTS = (Kind.WHOLE, Kind.INDEX, Kind.INDICES)
_MEASURES = {"size", "numel", "length", "isempty", "rows", "columns", "ndims"}
_SUMS = {"+", "-", "*", "diff", "dot", "conv"}  # which NumPy does in logic if all is logical
_PRODUCTS = {"prod", "cumprod"}  # which soon overflow an int
COMPARISONS = {"==", "!=", "<", "<=", ">", ">="}
_VIEWS = {"'", ".'", "transpose", "reshape", "vec", "real"}


def apply(
    head: str, arguments: Sequence[Value], outputs: int = 1, *, has_nan: bool = False
) -> Value:
    """A built-in function or an operator, as the catalogue spells it for these arguments."""
    arguments = list(arguments)
    if head in _SUMS and all(a.element is Element.BOOL for a in arguments):
        arguments[0] = arguments[0].as_int()
    if head in _PRODUCTS and arguments and arguments[0].element < Element.FLOAT:
        arguments[0] = arguments[0].as_float()
    form = _form(head, arguments, outputs, has_nan)
    broadcast = _broadcast(form, arguments)
    elements = _elements(form, arguments)
    if elements is None:  # NumPy refuses logicals here, or would answer in half precision
        arguments = [a.as_float() if a.element is Element.BOOL else a for a in arguments]
        elements = _elements(form, arguments) or []
    python = TURNED[form] if form in TURNED and not arguments[0].type.has_rows else form.python
    code = py(python, **{n: a.code for n, a in zip(form.parameters, arguments, strict=True)})
    shapes = _shapes(form, arguments, broadcast)
    types = [_type(form, arguments, *result) for result in zip(shapes, elements, strict=True)]
    match code:
        case ast.Call(ast.Attribute(view, "copy"), []):  # left to whatever comes to alter it
            return Value(view, several(types), arguments[0].shares | {""})
    is_view = arguments and (head in _VIEWS or isinstance(form.tree, ast.Name))
    return Value(_tidied(code), several(types), arguments[0].shares if is_view else frozenset())


def needs_rows(head: str, arguments: list[Value], outputs: int) -> bool:
    """Whether `apply` writes `axis=0` only because a table is known to have several rows."""
    has_rows = bool(arguments) and arguments[0].type.has_rows
    return has_rows and _form(head, [*arguments], outputs, has_nan=False) in TURNED


def _broadcast(form: Form, arguments: list[Value]) -> Shape | None:
    """The shape of work on each element. In `arguments`, a column that meets a table stands up."""
    spread = [k for k, name in enumerate(form.parameters) if KINDS.get(name) is Kind.ANY]
    shapes = {arguments[k].shape for k in spread}
    shape = join(*(arguments[k].type for k in spread)).shape
    if {Shape.ROW, Shape.COLUMN} <= shapes:
        shape = Shape.TABLE
    elif shape is Shape.VECTOR and len(shapes - {Shape.SCALAR}) > 1:
        raise Untranslatable("it is not known whether this vector is a row or a column")
    for k in spread:
        if shape is Shape.TABLE and arguments[k].shape in (Shape.COLUMN, Shape.VECTOR):
            arguments[k] = arguments[k].as_shape(Shape.TABLE)
    return shape if spread else None


def _shapes(form: Form, arguments: list[Value], broadcast: Shape | None) -> Iterator[Shape]:
    """A vector lies as the first result does, or else as the first vector that is given."""
    known = [_SHAPES.get(form.results[0]), *(argument.shape for argument in arguments)]
    lying = [shape for shape in known if shape and shape in (Shape.ROW, Shape.COLUMN)]
    unsure = Shape.VECTOR if Shape.VECTOR in known[1:] else Shape.COLUMN
    for kind in form.results:
        if kind in (Kind.VECTOR, Kind.INDICES):
            yield lying[0] if lying else unsure
        elif kind in (Kind.ANY, Kind.MASK, Kind.UINT8):
            yield broadcast or arguments[0].shape
        else:
            yield _SHAPES.get(kind, Shape.SCALAR)


def _type(form: Form, arguments: list[Value], shape: Shape, element: Element) -> Type:
    head = form.head
    if shape is Shape.TEXT:
        return TEXT
    if shape is not Shape.SCALAR:
        empties = (a.type.maybe_empty for a in arguments if a.type.is_array)
        is_elementwise = form.results[0] in (Kind.ANY, Kind.MASK)
        as_tall = arguments if is_elementwise else arguments[:1] if head == "*" else []
        has_rows = shape is Shape.TABLE and any(a.type.has_rows for a in as_tall)
        return Type(shape, element, maybe_empty=head == "find" or any(empties), has_rows=has_rows)
    counted = arguments[:1] if head in _MEASURES else arguments if head in ("+", "*") else []
    may_be_zero = head == "nnz" or bool(counted) and all(a.type.maybe_empty for a in counted)
    return Type(shape, element, maybe_empty=may_be_zero and element is Element.INT)


def _form(head: str, arguments: list[Value], outputs: int, has_nan: bool) -> Form:
    """The catalogue's form. Numbers that it needs as ints are converted in `arguments`."""
    known = [_argument(head, argument) for argument in arguments]
    is_gapped = has_nan and [argument.shape in VECTORS for argument in arguments] == [True]
    if form := lookup(head, [Argument(Kind.GAPPED)] if is_gapped else known, outputs):
        return form
    rounded = [a.shape is Shape.SCALAR and not a.literal for a in arguments]
    ints = [a.as_int() if can else a for a, can in zip(arguments, rounded, strict=True)]
    if head.isidentifier() and (form := lookup(head, [_argument(head, a) for a in ints], outputs)):
        for k, name in enumerate(form.parameters):
            arguments[k] = ints[k] if KINDS.get(name) in _COUNTS else arguments[k]
        return form
    if head not in BY_HEAD:
        raise Untranslatable(f"pyport has no translation of {head}")
    given = ", ".join(a.shape.value for a in arguments) or "nothing"
    raise Untranslatable(f"pyport has no translation of {head} for {given}")


def _argument(head: str, value: Value) -> Argument:
    kind = value.type
    if head in _MEASURES | _VIEWS:
        fallback = Kind.VECTOR if kind.shape is Shape.CELL else Kind.ANY
        whole = Kind.WHOLE if kind.is_whole else None
        return Argument(whole or _KINDS.get(kind.shape, fallback), value.literal)
    if kind.shape not in _KINDS:
        raise Untranslatable(f"{head} is given {kind.shape.value}")
    if kind.element is Element.SIZED:
        if head != "double":
            raise Untranslatable(f"{head} is given integers or singles, which round as they go")
        return Argument(Kind.UINT8 if kind.is_array else Kind.SCALAR)
    if kind.element is Element.BOOL and head in ("&", "|", "!"):
        return Argument(Kind.MASK if kind.is_array else Kind.FLAG)
    if kind.shape is Shape.TABLE and _is_square(value.code):
        return Argument(Kind.SQUARE)
    return Argument(Kind.WHOLE if kind.is_whole else _KINDS[kind.shape], value.literal)


def _is_square(code: ast.expr) -> bool:
    match code:
        case ast.BinOp(ast.Attribute(left, "T"), ast.MatMult(), right):
            return same(left, right)
        case ast.BinOp(left, ast.Add()):
            return _is_square(left)
    return False


def _elements(form: Form, arguments: list[Value]) -> list[Element] | None:
    """The elements of each result. NumPy is asked, with arrays that hold a single 1."""
    given = [a.element for a in arguments if a.shape in RANKS]
    samples = tuple((RANKS.get(a.shape), a.element) for a in arguments)
    elements = []
    for kind, dtype in zip(form.results, _dtypes(form, samples), strict=True):
        if dtype == "float16" or dtype == "refused" and Element.BOOL in given:
            return None
        if kind in _COUNTS or form.head == "size":
            elements.append(Element.INT)
        elif kind in (Kind.MASK, Kind.FLAG) or dtype == "bool":
            elements.append(Element.BOOL)
        elif "saturate" in form.python:
            elements.append(Element.SIZED)
        elif dtype.startswith(("float", "complex")):
            elements.append(Element.FLOAT if dtype[0] == "f" else Element.COMPLEX)
        elif dtype.startswith("int"):
            elements.append(max([Element.INT, *(e for e in given if e < Element.FLOAT)]))
        else:
            elements.append(max([Element.NUMBER, *given]))
    return elements


@cache
def _dtypes(form: Form, samples: tuple[tuple[int | None, Element], ...]) -> list[str]:
    dtypes = {Element.BOOL: bool, Element.FLOAT: float, Element.COMPLEX: complex}
    names = {
        name: "1" if rank is None else np.ones((1,) * rank, dtypes.get(element, int))[()]
        for name, (rank, element) in zip(form.parameters, samples, strict=True)
    }
    try:
        with warnings.catch_warnings(action="ignore"):
            exec("\n".join(["import numpy as np", *form.imports, *form.helpers]), names)
            results = eval(form.python, names)
        return [np.asarray(r).dtype.name for r in (results if form.outputs[1:] else [results])]
    except (TypeError, ValueError, IndexError, AttributeError) as error:
        return ["refused" if isinstance(error, TypeError) else ""] * len(form.outputs)


def _tidied(code: ast.expr) -> ast.expr:
    match code:
        case ast.Attribute(ast.Attribute(table, "T"), "T"):
            return table
        case ast.Compare(left, [_], [right]) if None not in (constant(left), constant(right)):
            return ast.Constant(eval(ast.unparse(code)))
        case ast.UnaryOp(ast.Not(), ast.Constant(bool(flag))):
            return ast.Constant(not flag)
        case ast.UnaryOp(ast.Not(), ast.Compare(left, [sign], [right])) if type(sign) in _OPPOSITE:
            return ast.Compare(left, [_OPPOSITE[type(sign)]()], [right])
    return code


_OPPOSITE = {ast.Eq: ast.NotEq, ast.Is: ast.IsNot, ast.In: ast.NotIn}
_OPPOSITE |= {new: old for old, new in _OPPOSITE.items()}
