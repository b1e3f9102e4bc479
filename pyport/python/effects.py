"""The names that a statement reads, sets or may change."""

import ast
import re
from collections.abc import Iterator

DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
IMPORTS = ast.Import | ast.ImportFrom
_CHANGERS = {"append", "clear", "extend", "fill", "insert", "pop", "remove", "setdefault", "update"}


def names_set_in(text: str) -> list[str]:
    """What code that does not parse seems to set."""
    found = re.findall(
        r"(?m)^(?:def|class)\s+(\w+)|^(\w+)\s*=|^(?:import|from)\b.*?(\w+)\s*$", text
    )
    return ["".join(groups) for groups in found]


def executed(node: ast.AST) -> Iterator[ast.AST]:
    """The parts that run with the statement. A function's body waits until it is called."""
    parts = [node]
    for part in parts:
        if isinstance(part, ast.FunctionDef | ast.AsyncFunctionDef):
            parts += part.decorator_list
        elif not isinstance(part, ast.Lambda):
            parts += ast.iter_child_nodes(part)
    return iter(parts)


def read_in(node: ast.AST) -> list[str]:
    names = [p.id for p in executed(node) if isinstance(p, ast.Name) and type(p.ctx) is ast.Load]
    return names + bound_in(node) if isinstance(node, ast.AugAssign) else names


def bound_in(node: ast.AST) -> list[str]:
    """The names that a statement may bind, or whose elements or attributes it may set."""
    if isinstance(node, DEFINITIONS):
        return [node.name]
    names, local = [], set()
    for part in executed(node):
        if isinstance(part, ast.comprehension):
            local |= set(ast.walk(part.target))
        elif isinstance(part, DEFINITIONS):
            names.append(part.name)
        elif isinstance(part, ast.alias):
            names.append(part.asname or part.name.partition(".")[0])
        elif isinstance(getattr(part, "ctx", None), ast.Store) and part not in local:
            names += _root(part)
    return names


def rebound_in(node: ast.stmt) -> list[str]:
    """The names that a statement surely gives a new value."""
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return [
            p.id for p in executed(node) if isinstance(p, ast.Name) and type(p.ctx) is ast.Store
        ]
    return bound_in(node) if isinstance(node, DEFINITIONS | IMPORTS) else []


def changed_in(node: ast.AST) -> set[str]:
    """The names whose values it changes in place."""
    changed = set()
    for part in ast.walk(node):
        method = isinstance(part, ast.Attribute) and part.attr in _CHANGERS
        if isinstance(part, ast.Subscript | ast.Attribute) and (
            method or type(part.ctx) is ast.Store
        ):
            changed.update(_root(part))
    return changed


def _root(node: ast.AST) -> list[str]:
    """The x of `x[i].a`."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return [node.id] if isinstance(node, ast.Name) else []
