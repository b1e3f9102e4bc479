"""Spellings that NumPy and pandas have removed."""

import ast
import builtins
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from pyport.idioms.entry import Edits, Idiom
from pyport.python.edits import Code, Splice

_REMOVED = {"mat": "asmatrix", "float": "float64", "float_": "float64", "int": "int64"}
_REMOVED |= {"NaN": "nan", "Inf": "inf", "infty": "inf", "product": "prod", "round_": "round"}
_REMOVED |= {"cumproduct": "cumprod", "alltrue": "all", "row_stack": "vstack", "trapz": "trapezoid"}


def is_removed(error: BaseException) -> bool:
    """Whether it comes of one of NumPy's old names."""
    words = str(error).replace("`", "'").replace("np.", "").split("'")
    is_of_a_name = isinstance(error, AttributeError | ImportError | NameError)
    return is_of_a_name and not _REMOVED.keys().isdisjoint(words)


@contextmanager
def old_names() -> Iterator[None]:
    """Meanwhile NumPy has them again, and so does a file that imports all of it."""
    lacking = [(home, old) for home in (np, builtins) for old in _REMOVED if old not in vars(home)]
    for home, old in lacking:
        setattr(home, old, getattr(np, _REMOVED[old]))
    try:
        yield
    finally:
        for home, old in lacking:
            delattr(home, old)


def removed_spelling(node: ast.AST, code: Code) -> Edits:
    match node:
        case ast.Attribute(ast.Name("np" | "numpy"), old) | ast.Call(ast.Name("mat" as old)):
            if old in _REMOVED:
                yield code.rename(getattr(node, "func", node), _REMOVED[old])
        case ast.Attribute(ast.Name("scipy" | "sp") as module, name):
            if name != "linalg" and hasattr(np, name):
                yield numpy_import(code) + code.replace(module, "np")
        case ast.Call(ast.Attribute(_, "alen") as function):
            yield code.replace(function, "len")
        case ast.Call(ast.Attribute(_, "asfarray") as function):
            yield code.rename(function, "asarray") + code.keyword(node, "dtype", "float")
        case ast.Call(ast.Attribute(table, "as_matrix") as function):
            yield code.rename(function, "to_numpy")
            (start, end), after = code.span(node), code.span(table)[1]
            if code.tight(table) == code.text(table):  # this serves for a plain array too
                yield [
                    *numpy_import(code),
                    Splice(start, start, "np.asarray("),
                    Splice(after, end, ")"),
                ]
        case ast.Call(ast.Name("float") | ast.Attribute(_, "asscalar" | "float"), [value]):
            start, end = code.span(node)
            if code.tight(value) == code.text(value):
                yield [
                    Splice(start, code.span(value)[0], ""),
                    Splice(code.span(value)[1], end, ".item()"),
                ]
            else:
                yield [Splice(*code.span(node.func), ""), Splice(end, end, ".item()")]
        case ast.Assign([ast.Subscript()], value) | ast.AugAssign(ast.Subscript(), _, value):
            yield code.follow(value, ".item()")
        case ast.ImportFrom("scipy", names):
            moved = [
                a for a in names if a.name == "*" or a.name != "linalg" and hasattr(np, a.name)
            ]
            parts = {"numpy": moved, "scipy": [alias for alias in names if alias not in moved]}
            lines = [ast.unparse(ast.ImportFrom(m, part, 0)) for m, part in parts.items() if part]
            if moved:
                yield code.replace(node, f"\n{code.indent(node)}".join(lines))
        case ast.ImportFrom("numpy", names):
            for alias in names:
                if alias.name in _REMOVED:
                    yield code.replace(
                        alias, f"{_REMOVED[alias.name]} as {alias.asname or alias.name}"
                    )


def numpy_import(code: Code, new: str = "np.") -> list[Splice]:
    """If the file lacks it and the new code needs it."""
    lacks = "np." in new and b"numpy as np" not in code.bytes
    return code.importing("import numpy as np") if lacks else []


REMOVED = Idiom(
    "removed from NumPy",
    "Today's NumPy no longer has this spelling, nor takes an array where one number belongs.",
    edit=removed_spelling,
)
