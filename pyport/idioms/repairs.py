"""The catalogue of repairs: small edits, each tried wherever it applies.

A repair looks at one node and yields its edits there, each a list of splices. The first line of
its docstring is the cause, and the rest is what the user reads. Earlier repairs are tried first.
"""

import ast
import re
from collections.abc import Callable, Iterator
from itertools import permutations

from pyport.python.edits import Code, Splice, last_name
from pyport.python.scanner import assigned, names_in

Edits = Iterator[list[Splice]]
Repair = Callable[[ast.AST, Code], Edits]

_SIGNS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_REDUCERS = {"sum", "mean", "std", "var", "min", "max", "amin", "amax", "argmin", "argmax", "prod"}
_REDUCERS |= {"median", "cumsum", "cumprod", "sort", "argsort", "diff", "any", "all", "norm", "ptp"}
_MAKERS = {"array", "asarray", "zeros", "ones", "empty", "full", "arange", "matrix"}
_MAKERS |= {"zeros_like", "ones_like", "empty_like", "full_like"}
_REMOVED = {"mat": "asmatrix", "float": "float64", "float_": "float64", "int": "int64"}
_REMOVED |= {"NaN": "nan", "Inf": "inf", "infty": "inf", "product": "prod", "round_": "round"}
_REMOVED |= {"cumproduct": "cumprod", "alltrue": "all", "row_stack": "vstack", "trapz": "trapezoid"}


def removed_spelling(node: ast.AST, code: Code) -> Edits:
    """removed from NumPy
    Today's NumPy no longer has this spelling, nor takes an array where one number belongs.
    """
    match node:
        case ast.Attribute(ast.Name("np" | "numpy"), old) | ast.Call(ast.Name("mat" as old)):
            if old in _REMOVED:
                yield code.rename(getattr(node, "func", node), _REMOVED[old])
        case ast.Attribute(ast.Name("scipy" | "sp") as module, name) if name not in (
            "linalg",
            "special",
        ):
            first = re.search(rb"(?m)^(import|from) (?!__future__)", code.bytes)
            lacks_np = first and b"numpy as np" not in code.bytes
            imports = (
                [Splice(first.start(), first.start(), "import numpy as np\n")]
                if first and lacks_np
                else []
            )
            yield imports + code.replace(module, "np")
        case ast.Call(ast.Attribute(_, "asfarray") as function):
            yield code.rename(function, "asarray") + code.keyword(node, "dtype", "float")
        case ast.Call(ast.Attribute(_, "as_matrix") as function):
            yield code.rename(function, "to_numpy")
        case ast.Call(ast.Name("float") | ast.Attribute(_, "asscalar"), [value]):
            yield code.replace(node, f"{code.tight(value)}.item()")
        case ast.Assign([ast.Subscript()], value):
            yield code.follow(value, ".item()")
        case ast.ImportFrom("scipy"):
            yield code.replace(node, code.text(node).replace("scipy", "numpy", 1))


def std_divisor(node: ast.AST, code: Code) -> Edits:
    """std divisor
    Octave's std and var divide by m - 1. NumPy's divide by m, unless they are given ddof=1.
    """
    match node:
        case ast.Call(function) if last_name(function) in ("std", "var", "nanstd", "zscore"):
            yield code.keyword(node, "ddof", "1")
            yield code.keyword(node, "ddof", "0")
        case ast.Call(function) if last_name(function) in ("pstdev", "pvariance"):
            yield code.rename(function, last_name(function)[1:])
        case ast.BinOp(left, ast.Div(), count) if names_in(left) and re.match(
            r"[mnN]$|len\(|.*shape", code.text(count)
        ):
            yield code.replace(count, f"({code.text(count)} - 1)")


def missing_axis(node: ast.AST, code: Code) -> Edits:
    """missing axis
    Octave's sum, mean and the like work down each column. NumPy's need to be told the axis.
    """
    if isinstance(node, ast.Call) and last_name(node.func) in _REDUCERS:
        axis = node.args[-1] if node.args and isinstance(node.args[-1], ast.Constant) else None
        for value in ("0", "1"):
            yield code.replace(axis, value) if axis else code.keyword(node, "axis", value)


def column_major(node: ast.AST, code: Code) -> Edits:
    """row-major order
    Octave's reshape and (:) run down the columns. NumPy runs along the rows, unless order="F".
    """
    match node:
        case ast.Call(_, [*_, ast.Constant(str())]):
            pass  # it gives an order already
        case ast.Call(function) if last_name(function) in ("reshape", "ravel", "flatten"):
            yield code.keyword(node, "order", '"F"')


def missing_copy(node: ast.AST, code: Code) -> Edits:
    """missing copy
    In Octave, `a = b` and passing an argument both make a copy. In Python they give the same
    array a second name, so a change through one name shows through the other.
    """
    match node:
        case ast.Assign([ast.Name()], ast.Name() | ast.Subscript() | ast.Attribute() as value):
            yield code.follow(value, ".copy()")
        case ast.Call(ast.Attribute(_, "append"), [ast.Name() as value]):
            yield code.follow(value, ".copy()")
        case ast.BinOp(ast.List([element]), ast.Mult(), count):
            yield code.replace(node, f"[{code.text(element)} for _ in range({code.text(count)})]")
        case ast.Call(ast.Attribute(_, "asarray") as function):
            yield code.rename(function, "array")
        case ast.AugAssign(ast.Name(name), ast.Add() | ast.Sub() | ast.Mult() | ast.Div(), value):
            sign = _SIGNS[type(node.op)]
            product = isinstance(value, ast.BinOp) and not isinstance(value.op, ast.Add | ast.Sub)
            term = code.text(value) if product and sign in "+-" else code.tight(value)
            yield code.replace(node, f"{name} = {name} {sign} {term}")
        case ast.FunctionDef(args=ast.arguments(args=parameters), body=body):
            first = body[min(bool(ast.get_docstring(node)), len(body) - 1)]
            at = code.lines(first)[0]
            for name in (parameter.arg for parameter in parameters):
                yield [Splice(at, at, f"{code.indent(first)}{name} = {name}.copy()\n")]


def power_and_product(node: ast.AST, code: Code) -> Edits:
    """wrong operator
    Octave's * is Python's @, its .* is *, and its ^ and .^ are **. Python's ^ is exclusive or.
    """
    match node:
        case ast.BinOp(left, ast.BitXor(), right):
            yield code.operator(left, right, "^", "**")
        case ast.BinOp(left, ast.MatMult(), right):
            yield code.operator(left, right, "@", "*")
        case ast.BinOp(left, ast.Mult(), right) if names_in(left) and names_in(right):
            yield code.operator(left, right, "*", "@")
            if re.search(rb"\b(as)?mat(rix)?\(", code.bytes):  # where * is the matrix product
                yield code.replace(node, f"np.multiply({code.text(left)}, {code.text(right)})")
        case ast.Call(ast.Attribute(_, "dot" | "matmul") as function, [_, _]):
            yield code.rename(function, "multiply")
        case ast.Call(ast.Attribute(_, "multiply") as function, [_, _]):
            yield code.rename(function, "dot")
        case ast.Call(ast.Attribute(left, "dot"), [right]):
            yield code.replace(node, f"({code.tight(left)} * {code.tight(right)})")


def index_base(node: ast.AST, code: Code) -> Edits:
    """indices from 0
    Octave counts from 1 and Python from 0, so an index that crosses over must shift by one.
    """
    finders = ("argmin", "argmax", "argsort", "flatnonzero", "index", "searchsorted")
    match node:
        case ast.Call(ast.Name("enumerate"), [_]):
            yield code.keyword(node, "start", "1")
        case ast.Call(function) if last_name(function) in finders:
            yield _shifted(node, code, "+")
        case ast.Subscript(ast.Call(function)) if last_name(function) in ("where", "nonzero"):
            yield _shifted(node, code, "+")
        case ast.Assign(_, ast.Name() as value) | ast.Call(ast.Attribute(_, "append"), [value]):
            yield _shifted(value, code, "+")
        case ast.Compare(_, [ast.Eq()], [ast.Name() as value]):
            yield _shifted(value, code, "+")
        case ast.Subscript(_, ast.Name() as value) | ast.Subscript(
            _, ast.Tuple([_, ast.Name() as value])
        ):
            yield _shifted(value, code, "-")


def range_off_by_one(node: ast.AST, code: Code) -> Edits:
    """range off by one
    Octave's 1:n has n elements and includes n. Python's ranges and slices stop before their end.
    """
    match node:
        case ast.Call(function, [*bounds]) if last_name(function) in ("range", "arange") and bounds:
            if len(bounds) == 2 and code.text(bounds[0]) == "1":
                yield [Splice(code.span(bounds[0])[0], code.span(bounds[1])[0], "")]
            if len(bounds) == 1:
                yield code.replace(bounds[0], f"1, {code.text(bounds[0])}")
                yield code.replace(bounds[0], f"1, {code.text(bounds[0])} + 1")
            ends: list[ast.expr | None] = [*bounds[1::-1]]
        case ast.Slice(lower, upper):
            ends = [upper, lower]
        case ast.While(ast.Compare(left, [ast.Lt() | ast.LtE() as sign], [right])):
            old, new = ("<", "<=") if isinstance(sign, ast.Lt) else ("<=", "<")
            yield code.operator(left, right, old, new)
            return
        case _:
            return
    yield from (_shifted(end, code, sign) for end in ends if end for sign in "+-")


def cost_before_update(node: ast.AST, code: Code) -> Edits:
    """cost before the update
    Octave takes the cost after it has updated theta. This takes it before, a step behind.
    """
    if not isinstance(node, ast.For | ast.While):
        return
    known: dict[str, str] = {}  # what the loop has worked out so far, as expressions

    def afresh(text: str) -> str:
        return re.sub(r"(?<![\w.])\w+\b(?!=[^=])", lambda word: known.get(word[0], word[0]), text)

    end = code.lines(node.body[-1])[1]
    for statement in node.body:
        if isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
            name = statement.targets[0].id
            if name not in names_in(statement.value):
                known[name] = afresh(code.tight(statement.value))
        elif assigned(statement) and not isinstance(statement, ast.AugAssign):
            for text in dict.fromkeys([code.text(statement), afresh(code.text(statement))]):
                moved = f"{code.indent(statement)}{text}\n"
                yield [Splice(*code.lines(statement), ""), Splice(end, end, moved)]


def history_overwritten(node: ast.AST, code: Code) -> Edits:
    """history overwritten
    Octave stores each pass's value in its own element. This replaces the whole array.
    """
    if isinstance(node, ast.For) and isinstance(node.target, ast.Name):
        for statement in node.body:
            if isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
                yield code.follow(statement.targets[0], f"[{node.target.id}]")


def integer_array(node: ast.AST, code: Code) -> Edits:
    """integer array
    Octave's numbers are doubles. A NumPy array of integers or float32 cuts what is stored in it.
    """
    match node:
        case ast.Call(ast.Attribute(_, "astype"), [kind]):
            yield code.replace(kind, "float")
        case ast.Call(function) if last_name(function) in _MAKERS:
            yield code.keyword(node, "dtype", "float")
        case ast.BinOp(left, ast.FloorDiv(), right):
            yield code.operator(left, right, "//", "/")


def flat_against_column(node: ast.AST, code: Code) -> Edits:
    """flat against column
    A flat vector, (m,), and a column, (m, 1), broadcast to an m-by-m table. Make them alike.
    """
    match node:
        case ast.Call(
            ast.Attribute(value, "reshape"),
            [_, ast.Constant(1)] | [ast.Tuple([_, ast.Constant(1)])],
        ):
            yield code.replace(node, f"{code.tight(value)}.ravel()")
        case ast.Call(function, [ast.Tuple([size, ast.Constant(1)]) as shape]) if (
            last_name(function) in _MAKERS
        ):
            yield code.replace(shape, code.text(size))
        case ast.Call(function) if last_name(function) in _REDUCERS and node.keywords:
            yield code.keyword(node, "keepdims", "True")
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div(), right):
            if names_in(left) and names_in(right):
                for suffix in (".ravel()", ".reshape(-1, 1)"):
                    yield from (code.follow(side, suffix) for side in (right, left))


def factor_of_two(node: ast.AST, code: Code) -> Edits:
    """factor of 2
    A factor of 2 is missing or extra. The course's cost has 1/(2m), and so its gradient has 1/m.
    """
    match node:
        case ast.BinOp(ast.Constant(2 | 0.5), ast.Mult(), rest) | ast.BinOp(
            rest, ast.Mult() | ast.Div(), ast.Constant(2 | 0.5)
        ):
            yield _reduced(node, rest, code)
        case ast.BinOp(ast.Constant(2) as two, ast.Div(), _):
            yield code.replace(two, "1")
        case ast.BinOp(_, ast.Div(), divisor):
            yield code.replace(divisor, f"(2 * {code.tight(divisor)})")
        case ast.Call(function) if last_name(function) == "mean":
            yield code.follow(node, " / 2")


def guard_constant(node: ast.AST, code: Code) -> Edits:
    """added constant
    A small constant that guards against 0 changes every result a little. Octave adds none.
    """
    match node:
        case ast.BinOp(left, ast.Add(), small) if re.fullmatch(
            r"(?i)\w*eps\w*|[\d.]+e-\d+|0\.000\d+", code.text(small)
        ):
            start, end = code.span(small)
            yield [
                Splice(
                    len(code.bytes[: code.bytes.rindex(b"+", code.span(left)[1], start)].rstrip()),
                    end,
                    "",
                )
            ]


def output_order(node: ast.AST, code: Code) -> Edits:
    """output order
    The outputs must come back in Octave's order.
    """
    if isinstance(node, ast.Return) and isinstance(node.value, ast.Tuple):
        values = node.value.elts
        for order in list(permutations(values[:4]))[1:]:
            pairs = zip(values, order, strict=False)
            yield [splice for old, new in pairs for splice in code.replace(old, code.text(new))]


def wrong_formula(node: ast.AST, code: Code) -> Edits:
    """wrong formula
    The formula is not Octave's: a sign, a term, a factor or a transpose differs.
    """
    swaps = {"sum": "mean", "mean": "sum", "log10": "log", "log2": "log", "var": "std"}
    swaps |= {"argmax": "argmin", "argmin": "argmax"}
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div() as sign, right):
            yield from (_reduced(node, left, code), _reduced(node, right, code))
            old = _SIGNS[type(sign)]
            yield code.operator(left, right, old, old.translate(str.maketrans("+-*/", "-+/*")))
        case ast.AugAssign(left, ast.Add() | ast.Sub() as sign, right):
            yield code.operator(
                left, right, _SIGNS[type(sign)], "+" if isinstance(sign, ast.Sub) else "-"
            )
        case ast.UnaryOp(ast.USub(), value) | ast.Attribute(value, "T"):
            yield _reduced(node, value, code)
        case ast.Compare(left, [ast.Gt() | ast.Lt() as sign], [right]):
            old = ">" if isinstance(sign, ast.Gt) else "<"
            yield code.operator(left, right, old, old + "=")
        case ast.Call(function) if last_name(function) in swaps:
            yield code.rename(function, swaps[last_name(function)])
        case ast.Name("theta", ast.Load()):
            yield code.follow(node, "[1:]")


def _shifted(node: ast.expr, code: Code, sign: str) -> list[Splice]:
    """One more or one less, written as a person would."""
    match node:
        case ast.Constant(int(number)):
            return code.replace(node, str(number + int(sign + "1")))
        case ast.BinOp(rest, ast.Add() | ast.Sub() as old, ast.Constant(1)):
            if isinstance(old, ast.Add) == (sign == "-"):
                return _reduced(node, rest, code)
    end = code.span(node)[1]
    return [Splice(end, end, f" {sign} 1")]


def _reduced(node: ast.expr, part: ast.expr, code: Code) -> list[Splice]:
    """The node, cut down to one of its parts, which keeps any parentheses that it has."""
    (start, end), (inner_start, inner_end) = code.span(node), code.span(part)
    enclosed = (
        code.bytes[start:inner_start].endswith(b"(") and code.bytes[inner_end:end][:1] == b")"
    )
    if (
        re.search(rb"[-+*/@=] ?\($", code.bytes[max(start - 3, 0) : start])
        and code.bytes[end : end + 1] == b")"
    ):
        return [Splice(start - 1, end + 1, code.tight(part))]
    return code.replace(node, code.tight(part) if enclosed else code.text(part))


REPAIRS: list[Repair] = [
    removed_spelling,
    std_divisor,
    missing_axis,
    column_major,
    missing_copy,
    power_and_product,
    index_base,
    cost_before_update,
    history_overwritten,
    range_off_by_one,
    integer_array,
    flat_against_column,
    factor_of_two,
    guard_constant,
    output_order,
    wrong_formula,
]
