"""Apply a form of the catalogue to values, and find the types of its results."""

import ast
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from pyport.idioms.catalogue import BY_HEAD, lookup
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
from pyport.translate.values import Value, as_float, as_int, as_table, constant, py, same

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
_VIEWS = {"'", ".'", "transpose", "reshape", "vec", "real"}


def apply(
    head: str, arguments: Sequence[Value], outputs: int = 1, *, has_nan: bool = False
) -> list[Value]:
    """A value for each output, or one of the shape SEVERAL."""
    arguments = list(arguments)
    if head in _SUMS and all(a.type.element is Element.BOOL for a in arguments):
        arguments[0] = as_int(arguments[0])
    if head in _PRODUCTS and arguments and arguments[0].type.element < Element.FLOAT:
        arguments[0] = as_float(arguments[0])
    form = _form(head, arguments, outputs, has_nan)
    spread = [k for k, name in enumerate(form.parameters) if KINDS.get(name) is Kind.ANY]
    broadcast = join(*(arguments[k].type for k in spread))
    if broadcast.shape is Shape.VECTOR and len({arguments[k].shape for k in spread}) > 1:
        if {Shape.ROW, Shape.COLUMN} <= {arguments[k].shape for k in spread}:
            broadcast = replace(broadcast, shape=Shape.TABLE)
        elif sum(arguments[k].type.is_array for k in spread) > 1:
            raise Untranslatable("it is not known whether this vector is a row or a column")
    for k in spread if broadcast.shape is Shape.TABLE else []:
        if arguments[k].shape in (Shape.COLUMN, Shape.VECTOR):
            arguments[k] = as_table(arguments[k])
    elements = _elements(form, arguments)
    if elements is None:  # NumPy refuses logicals here, or would answer in half precision
        arguments = [as_float(a) if a.type.element is Element.BOOL else a for a in arguments]
        elements = _elements(form, arguments) or []
    code = py(form.python, **{n: a.code for n, a in zip(form.parameters, arguments, strict=True)})
    shapes = _shapes(form, arguments, broadcast.shape if spread else None)
    types = [_type(head, arguments, *result) for result in zip(shapes, elements, strict=True)]
    if form.unpacks:
        return [Value(code, several(types))]
    is_view = head in _VIEWS or isinstance(form.tree, ast.Name)
    shares = arguments[0].shares if is_view and arguments else frozenset()
    match code:
        case ast.Call(ast.Attribute(view, "copy"), []):  # left to whatever comes to alter it
            code, shares = view, arguments[0].shares | {""}
    codes = code.elts if isinstance(code, ast.Tuple) else [code]
    return [Value(_tidied(code), kind, shares) for code, kind in zip(codes, types, strict=True)]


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


def _type(head: str, arguments: list[Value], shape: Shape, element: Element) -> Type:
    if shape is Shape.TEXT:
        return TEXT
    if shape is not Shape.SCALAR:
        empties = (a.type.maybe_empty for a in arguments if a.type.is_array)
        return Type(shape, element, maybe_empty=head == "find" or any(empties))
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
    ints = [as_int(a) if can else a for a, can in zip(arguments, rounded, strict=True)]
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
    given = [a.type for a in arguments if a.shape in RANKS]
    widest = max((kind.element for kind in given), default=Element.INT)
    samples = tuple((RANKS.get(a.shape), a.type.element) for a in arguments)
    elements = []
    for kind, dtype in zip(form.results, _dtypes(form, samples), strict=True):
        if dtype == "float16" or dtype == "refused" and Element.BOOL in (g.element for g in given):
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
            elements.append(
                max([Element.INT, *(g.element for g in given if g.element < Element.FLOAT)])
            )
        else:
            elements.append(max(widest, Element.NUMBER))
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
        case ast.Compare(left, [sign], [right]) if None not in (constant(left), constant(right)):
            return ast.Constant(eval(ast.unparse(ast.Compare(left, [sign], [right]))))
        case ast.UnaryOp(ast.Not(), ast.Constant(bool(flag))):
            return ast.Constant(not flag)
        case ast.UnaryOp(ast.Not(), ast.Compare(left, [sign], [right])) if type(sign) in _OPPOSITE:
            return ast.Compare(left, [_OPPOSITE[type(sign)]()], [right])
    return code


_OPPOSITE = {ast.Eq: ast.NotEq, ast.Is: ast.IsNot, ast.In: ast.NotIn}
_OPPOSITE |= {new: old for old, new in _OPPOSITE.items()}
