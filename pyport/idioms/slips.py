"""Slips that are made in porting, but that no one Octave form leads to."""

import ast
import builtins
import re
from itertools import combinations, takewhile

from pyport.idioms.edits import MAKERS, REDUCERS, SIGNS, reduced
from pyport.idioms.entry import Edits, Idiom, filled
from pyport.idioms.removed import numpy_import
from pyport.python.edits import Code, Splice, last_name
from pyport.python.scanner import assigned, names_in

MAX_MOVED = 3  # lines, into or out of a loop


def cost_before_update(node: ast.AST, code: Code) -> Edits:
    if not isinstance(node, ast.For | ast.While):
        return
    known: dict[str, str] = {}  # what the loop has worked out so far, as expressions
    end = code.lines(node.body[-1])[1]
    for statement in node.body:
        if isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
            name = statement.targets[0].id
            if name not in names_in(statement.value):
                known[name] = filled(f"({code.text(statement.value)})", known)[1:-1]
        elif assigned(statement) and not isinstance(statement, ast.AugAssign):
            afresh = {name: text for name, text in known.items() if name not in assigned(statement)}
            for text in (code.text(statement), filled(code.text(statement), afresh)):
                yield code.moved(statement, end, code.indent(statement), text)


def extra_first_element(node: ast.AST, code: Code) -> Edits:
    match node:
        case ast.FunctionDef(
            body=[*body, ast.Return(ast.Tuple(values) | ast.List(values)) as end]
        ) if not code.indent(end).strip():
            before = [*takewhile(lambda part: not isinstance(part, ast.For | ast.While), body)]
            for name in sorted({name for value in values for name in names_in(value)}):
                for last in [statement for statement in before if name in assigned(statement)][-1:]:
                    start, at = code.span(last)[0], code.lines(end)[0]
                    cut = Splice(at, at, f"{code.indent(end)}{name} = {name}[1:]\n")
                    yield [Splice(start, start, ""), cut]  # the line to blame is where it is begun


def sequential_update(node: ast.AST, code: Code) -> Edits:
    if not isinstance(node, ast.For):
        return
    (start, end), indent = code.lines(node), code.indent(node)
    for statement in node.body:
        match statement:
            case ast.Assign([ast.Subscript(ast.Name(name) as array)]) | ast.AugAssign(
                ast.Subscript(ast.Name(name) as array)
            ) if f"new_{name}".encode() not in code.bytes:
                yield [
                    *code.replace(array, f"new_{name}"),
                    Splice(start, start, f"{indent}new_{name} = {name}.copy()\n"),
                    Splice(end, end, f"{indent}{name} = new_{name}\n"),
                ]


def set_before_the_loop(node: ast.AST, code: Code) -> Edits:
    body = node.body if isinstance(node, ast.FunctionDef | ast.For | ast.While) else []
    for setting, loop in combinations(body, 2):
        if isinstance(setting, ast.Assign) and isinstance(loop, ast.For | ast.While):
            used = {part.id for part in ast.walk(loop) if isinstance(part, ast.Name)}
            # To reset what a test reads, or a rate that decays, would only switch that off.
            names = {*assigned(setting)}.difference(names_in(setting), _tested(loop))
            if used & names and not isinstance(setting.value, ast.Name):
                yield code.moved(setting, code.lines(loop.body[0])[0], code.indent(loop.body[0]))


def wrong_indentation(node: ast.AST, code: Code) -> Edits:
    """The last lines of a loop, moved out of it; or the next ones, moved in."""
    block = node.body if isinstance(node, ast.FunctionDef | ast.For | ast.While) else []
    for k, loop in enumerate(block):
        if isinstance(loop, ast.For | ast.While):
            last, after = loop.body[:0:-1], [*takewhile(assigned, block[k + 1 :])]
            for lines, indent in ((last, code.indent(loop)), (after, code.indent(loop.body[0]))):
                for moved in (lines[: count + 1] for count in range(min(len(lines), MAX_MOVED))):
                    if _tested(loop).isdisjoint(name for s in moved for name in assigned(s)):
                        yield _indented(moved, indent, code)


def _tested(loop: ast.For | ast.While) -> set[str]:
    return {name for n in ast.walk(loop) if hasattr(n, "test") for name in names_in(n.test)}


def _indented(statements: list[ast.stmt], indent: str, code: Code) -> list[Splice]:
    if any(hasattr(s, "body") or (code.indent(s) + indent).strip() for s in statements):
        return []
    return sorted(Splice(code.lines(s)[0], code.span(s)[0], indent) for s in statements)


def round_brackets(node: ast.AST, code: Code) -> Edits:
    match node:
        case ast.Call(ast.Name(name) as array, [_, *_], []) if not hasattr(builtins, name):
            start, end = code.bytes.index(b"(", code.span(array)[1]), code.span(node)[1]
            yield [Splice(start, start + 1, "["), Splice(end - 1, end, "]")]


def history_overwritten(node: ast.AST, code: Code) -> Edits:
    if isinstance(node, ast.For) and isinstance(node.target, ast.Name):
        for statement in node.body:
            if isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
                yield code.follow(statement.targets[0], f"[{node.target.id}]")


def flat_against_column(node: ast.AST, code: Code) -> Edits:
    match node:
        case ast.Call(
            ast.Attribute(value, "reshape"),
            [_, ast.Constant(1)] | [ast.Tuple([_, ast.Constant(1)])],
        ):
            yield code.replace(node, f"{code.tight(value)}.ravel()")
        case ast.Subscript(value, ast.Tuple([ast.Slice(), ast.Constant(None) | ast.Attribute()])):
            yield code.replace(node, code.text(value))
        case ast.Call(function, [ast.Tuple([size, ast.Constant(1)]) as shape]) if (
            last_name(function) in MAKERS
        ):
            yield code.replace(shape, code.text(size))
        case ast.Call(function) if last_name(function) in REDUCERS and node.keywords:
            yield code.keyword(node, "keepdims", "True")
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div(), right) | ast.Call(
            ast.Attribute(_, "add" | "subtract" | "multiply" | "divide"), [left, right]
        ):
            if names_in(left) and names_in(right):
                for suffix in (".ravel()", ".reshape(-1, 1)"):
                    yield from (code.follow(side, suffix) for side in (right, left))


def factor_of_two(node: ast.AST, code: Code) -> Edits:
    match node:
        case ast.BinOp(ast.Constant(2 | 0.5), ast.Mult(), rest) | ast.BinOp(
            rest, ast.Mult() | ast.Div(), ast.Constant(2 | 0.5)
        ):
            yield reduced(node, rest, code)
        case ast.BinOp(_, ast.Div(), divisor):
            yield code.replace(divisor, f"(2 * {code.tight(divisor)})")
        case ast.Call(function) if last_name(function) == "mean":
            yield code.follow(node, " / 2")


def guard_constant(node: ast.AST, code: Code) -> Edits:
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


def argument_ignored(node: ast.AST, code: Code) -> Edits:
    for statement in node.body if isinstance(node, ast.FunctionDef) else ():
        match statement, node:
            case ast.Assign([ast.Name(name)], ast.Call(maker) as value), ast.FunctionDef(
                args=given
            ):
                for parameter in given.args if last_name(maker).startswith("zeros") else ():
                    if parameter.arg in {name, *names_in(value)}:
                        new = f"np.array({parameter.arg}, dtype=float)"
                        yield code.replace(value, new) + numpy_import(code)


def single_precision(node: ast.AST, code: Code) -> Edits:
    match node:
        case ast.Attribute(_, "float32" | "float16" | "single"):
            yield code.rename(node, "float64")
        case ast.Call(_, arguments, keywords):
            for value in [*arguments, *(keyword.value for keyword in keywords)]:
                if isinstance(value, ast.Constant) and value.value in ("float32", "float16"):
                    yield code.replace(value, "float")


def wrong_formula(node: ast.AST, code: Code) -> Edits:
    swaps = {"sum": "mean", "mean": "sum", "log10": "log", "log2": "log", "var": "std"}
    swaps |= {"argmax": "argmin", "argmin": "argmax"}
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div() as sign, right):
            yield from (reduced(node, left, code), reduced(node, right, code))
            old = SIGNS[type(sign)]
            yield code.operator(left, right, old, old.translate(str.maketrans("+-*/", "-+/*")))
        case ast.AugAssign(left, ast.Add() | ast.Sub() as sign, right):
            yield code.operator(
                left, right, SIGNS[type(sign)], "+" if isinstance(sign, ast.Sub) else "-"
            )
        case ast.UnaryOp(ast.USub(), value) | ast.Attribute(value, "T"):
            yield reduced(node, value, code)
        case ast.Compare(left, [ast.Gt() | ast.Lt() as sign], [right]):
            old = ">" if isinstance(sign, ast.Gt) else "<"
            yield code.operator(left, right, old, old + "=")
        case ast.Call(function) if last_name(function) in swaps:
            yield code.rename(function, swaps[last_name(function)])
        case ast.BinOp(ast.Name() as value, ast.Pow(), _):
            yield code.follow(value, "[1:]")


WRONG_FORMULA = Idiom(
    "wrong formula",
    "The formula is not Octave's: a sign, a term, a factor or a transpose differs.",
    edit=wrong_formula,
)
FACTOR_OF_TWO = Idiom(
    "factor of 2",
    "A factor of 2 is missing or extra: a square brings one into its derivative, and a half "
    "cancels it.",
    edit=factor_of_two,
)
BRACKETS = Idiom(
    "round brackets",
    "Octave indexes with y(i); in Python that is a call, and the index is y[i].",
    edit=round_brackets,
)
LOOSE = {WRONG_FORMULA, FACTOR_OF_TWO}  # their edits fit almost any arithmetic
SLIPS = [
    Idiom(
        "cost before the update",
        "Octave takes the cost after the update; this takes it before, a step behind.",
        edit=cost_before_update,
    ),
    Idiom(
        "extra first element",
        "Octave's has one element for each pass; this has one more before them.",
        edit=extra_first_element,
    ),
    Idiom(
        "sequential update",
        "Octave works out every new element from the old values; here later elements see the new.",
        edit=sequential_update,
    ),
    Idiom(
        "set before the loop",
        "Octave sets this afresh in each pass; here it is set once, and so goes stale or piles up.",
        edit=set_before_the_loop,
    ),
    Idiom(
        "wrong indentation",
        "Octave's loop stops at its `end`; Python's, where the indentation does.",
        edit=wrong_indentation,
    ),
    Idiom(
        "history overwritten",
        "Octave stores each pass's value in its own element; this replaces the whole array.",
        edit=history_overwritten,
    ),
    Idiom(
        "flat against column",
        "A flat vector, (m,), and a column, (m, 1), broadcast to an m-by-m table, "
        "so make them alike.",
        edit=flat_against_column,
    ),
    Idiom(
        "argument ignored",
        "Octave starts from the values that it is given; this starts from zeros.",
        edit=argument_ignored,
    ),
    Idiom(
        "single precision",
        "Octave's numbers are doubles, with 16 digits; a float32 has 7.",
        edit=single_precision,
    ),
    FACTOR_OF_TWO,
    Idiom(
        "added constant",
        "A small constant that guards against 0 changes every result a little, and "
        "Octave adds none.",
        edit=guard_constant,
    ),
]

# These take more than a look at one node: explain/ makes their edits.
REWRITTEN = Idiom("wrong formula", "The code here does not work out what Octave's does.")
UNROLLED = Idiom(
    "fixed size", "Elements are taken one by one, by number, so it works only for that many."
)
WRITTEN_ANEW = {REWRITTEN, UNROLLED}
OUTPUT_ORDER = Idiom("output order", "The outputs must come back in Octave's order.")
ARGUMENT_ORDER = Idiom(
    "argument order", "Arguments go by position, whatever their names; these are out of order."
)
MISSING_OUTPUT = Idiom(
    "missing output",
    "Octave hands back every output in its first line; Python, only what `return` lists.",
)
WRONG_VARIABLE = Idiom("wrong variable", "The port returns something else in this output's place.")
NEVER_FILLED = Idiom("never filled", "This makes room for an output, and no line fills it.")
FIXED_SIZE = Idiom(
    "fixed size", "A size is spelt out here, so it works only for data of that size."
)
WRONG_DEFAULT = Idiom("wrong default", "This default is not the value that Octave uses.")
MISSING_ARGUMENT = Idiom(
    "missing argument", "Octave's function is given this; the port must take it as a parameter too."
)
MISSING_IMPORT = Idiom(
    "missing import", "Octave finds a function by its name; Python, only once it is imported."
)
GLOBAL = Idiom(
    "uses a global",
    "An Octave function sees only its arguments; Python falls back on the program's variables.",
)
