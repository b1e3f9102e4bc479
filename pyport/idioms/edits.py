"""Repairs that no form can express. Each looks at one node, and yields its edits there."""

import ast
import re

from pyport.idioms.entry import Edits
from pyport.python.edits import Code, Splice, last_name
from pyport.python.scanner import assigned, names_in

SIGNS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
REDUCERS = {"sum", "mean", "std", "var", "min", "max", "amin", "amax", "argmin", "argmax", "prod"}
REDUCERS |= {"median", "cumsum", "cumprod", "sort", "argsort", "diff", "any", "all", "norm", "ptp"}
REDUCERS |= {"average", "nanmean", "nanstd", "nansum"}
MAKERS = {"array", "asarray", "zeros", "ones", "empty", "full", "arange", "matrix"}
MAKERS |= {"zeros_like", "ones_like", "empty_like", "full_like"}
_ONE_OFF = {ast.Lt: ("<", "<="), ast.LtE: ("<=", "<"), ast.Gt: (">", ">="), ast.GtE: (">=", ">")}


def std_divisor(node: ast.AST, code: Code) -> Edits:
    match node:
        case ast.Call(function) if last_name(function) in ("std", "var"):
            if all(keyword.arg != "ddof" for keyword in node.keywords):
                yield code.keyword(node, "ddof", "0")  # pandas divides by m - 1 unasked
        case ast.BinOp(left, ast.Div(), count) if names_in(left) and re.match(
            r"[mnN]$|len\(|.*shape", code.text(count)
        ):
            yield code.replace(count, f"({code.text(count)} - 1)")


def missing_axis(node: ast.AST, code: Code) -> Edits:
    if isinstance(node, ast.Call) and last_name(node.func) in REDUCERS:
        axis = node.args[-1] if node.args and isinstance(node.args[-1], ast.Constant) else None
        for value in ("0", "1"):
            yield code.replace(axis, value) if axis else code.keyword(node, "axis", value)


def missing_copy(node: ast.AST, code: Code) -> Edits:
    match node:
        case ast.Assign([ast.Name()], ast.Subscript(whole, ast.Slice(None, None, None)) as value):
            yield code.replace(value, f"{code.tight(whole)}.copy()")
        case ast.Assign([ast.Name()], ast.Name() | ast.Subscript() | ast.Attribute() as value):
            yield code.follow(value, ".copy()")
        case ast.Call(ast.Attribute(_, "append"), [ast.Name() as value]):
            yield code.follow(value, ".copy()")
        case ast.BinOp(ast.List([element]), ast.Mult(), count):
            yield code.replace(node, f"[{code.text(element)} for _ in range({code.text(count)})]")
        case ast.AugAssign(ast.Name(name), ast.Add() | ast.Sub() | ast.Mult() | ast.Div(), value):
            sign = SIGNS[type(node.op)]
            product = isinstance(value, ast.BinOp) and not isinstance(value.op, ast.Add | ast.Sub)
            term = code.text(value) if product and sign in "+-" else code.tight(value)
            yield code.replace(node, f"{name} = {name} {sign} {term}")
        case ast.FunctionDef(args=ast.arguments(args=parameters)):
            for name in (parameter.arg for parameter in parameters):
                yield code.opening(node, f"{name} = {name}.copy()")


def product_by_name(node: ast.AST, code: Code) -> Edits:
    match node:
        case ast.BinOp(left, ast.Mult(), right) if names_in(left) and names_in(right):
            if re.search(rb"\b(as)?mat(rix)?\(", code.bytes):  # where * is the matrix product
                yield code.replace(node, f"np.multiply({code.text(left)}, {code.text(right)})")
        case ast.BinOp(left, ast.MatMult(), right):
            yield code.operator(left, right, "@", "*")
        case ast.Call(ast.Attribute(_, "dot" | "matmul") as function, [_, _]):
            yield code.rename(function, "multiply")
        case ast.Call(ast.Attribute(_, "multiply") as function, [_, _]):
            yield code.rename(function, "dot")
        case ast.Call(ast.Attribute(left, "dot"), [right]):
            yield code.replace(node, f"({code.tight(left)} * {code.tight(right)})")


def index_base(node: ast.AST, code: Code) -> Edits:
    finders = ("argmin", "argmax", "argsort", "flatnonzero", "index", "searchsorted")
    match node:
        case ast.Call(ast.Name("enumerate"), [_]):
            yield code.keyword(node, "start", "1")
        case ast.Call(function) if last_name(function) in finders:
            yield shifted(node, code, "+")
        case ast.Subscript(ast.Call(function)) if last_name(function) in ("where", "nonzero"):
            yield shifted(node, code, "+")
        case ast.Assign(_, ast.Name() as value) | ast.Call(ast.Attribute(_, "append"), [value]):
            yield shifted(value, code, "+")
        case ast.BinOp(_, ast.Pow(), ast.Name(name) as power):
            yield code.replace(power, f"({name} + 1)")
        case ast.Compare(_, [ast.Eq()], [ast.Name() as value]):
            yield shifted(value, code, "+")
        case ast.Subscript(_, ast.Name() as value) | ast.Subscript(
            _, ast.Tuple([_, ast.Name() as value])
        ):
            yield shifted(value, code, "-")


def range_off_by_one(node: ast.AST, code: Code) -> Edits:
    match node:
        case ast.Call(function, [*bounds]) if last_name(function) in ("range", "arange") and bounds:
            if len(bounds) == 2 and code.text(bounds[0]) == "1":
                yield [Splice(code.span(bounds[0])[0], code.span(bounds[1])[0], "")]
            if len(bounds) == 1:
                yield code.replace(bounds[0], f"1, {code.text(bounds[0])}")
                yield code.replace(bounds[0], f"1, {code.text(bounds[0])} + 1")
            steps_by_one = all(code.text(step) in ("1", "-1") for step in bounds[2:])
            is_whole = steps_by_one or last_name(function) == "range"
            ends: list[ast.expr | None] = [*bounds[1::-1]] if is_whole else []
        case ast.Slice(lower, upper):
            ends = [upper, lower]
        case ast.While(ast.Compare(left, [sign], [right])) if type(sign) in _ONE_OFF:
            yield code.operator(left, right, *_ONE_OFF[type(sign)])
            return
        case _:
            return
    yield from (shifted(end, code, sign) for end in ends if end for sign in "+-")


def integer_array(node: ast.AST, code: Code) -> Edits:
    match node:
        case ast.Call(ast.Attribute(_, "astype"), [kind]):
            yield code.replace(kind, "float")
        case ast.Call(ast.Attribute(ast.Name(name), "copy"), []):
            yield code.replace(node, f"{name}.astype(float)")
        case ast.Call(ast.Attribute(_, "copy"), [_]) | ast.Assign([ast.Name()], ast.Name()):
            yield code.follow(
                node.value if isinstance(node, ast.Assign) else node, ".astype(float)"
            )
        case ast.FunctionDef(args=ast.arguments(args=parameters)):
            written = {name for statement in ast.walk(node) for name in _stored_into(statement)}
            for name in (parameter.arg for parameter in parameters if parameter.arg in written):
                yield code.opening(node, f"{name} = {name}.astype(float)")
        case ast.Call(function) if last_name(function) in MAKERS:
            yield code.keyword(node, "dtype", "float")
        case ast.BinOp(left, ast.FloorDiv(), right):
            yield code.operator(left, right, "//", "/")


def _stored_into(node: ast.AST) -> list[str]:
    match node:
        case ast.Assign([ast.Subscript()]) | ast.AugAssign():
            return assigned(node)
    return []


def shifted(node: ast.expr, code: Code, sign: str) -> list[Splice]:
    """One more or one less, written as a person would."""
    match node:
        case ast.Constant(int(number)):
            return code.replace(node, str(number + int(sign + "1")))
        case ast.BinOp(rest, ast.Add() | ast.Sub() as old, ast.Constant(1)):
            if isinstance(old, ast.Add) == (sign == "-"):
                return reduced(node, rest, code)
    end = code.span(node)[1]
    return [Splice(end, end, f" {sign} 1")]


def reduced(node: ast.expr, part: ast.expr, code: Code) -> list[Splice]:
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
