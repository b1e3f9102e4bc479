"""Python source as the same kind of statements that the Octave scanner yields."""

import ast
from collections.abc import Iterator

from pyport.core.statements import Kind, Statement


def scan(tree: ast.Module) -> list[Statement]:
    return list(_block(tree.body, 0, ""))


def assigned(node: ast.AST) -> list[str]:
    """The variables that a simple statement gives a value, by `=`, `+=` or `.append`."""
    match node:
        case ast.Assign(targets=targets):
            return [name for target in targets for name in assigned(target)]
        case ast.AugAssign(target=target) | ast.AnnAssign(target=target, value=ast.expr()):
            return assigned(target)
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append" | "extend"))):
            return [name]
        case ast.Tuple(elts) | ast.List(elts):
            return [name for element in elts for name in assigned(element)]
        case ast.Subscript(value) | ast.Starred(value):
            return assigned(value)
        case ast.Name(name):
            return [name]
    return []


def names_in(node: ast.AST) -> set[str]:
    """The names that code reads, with those of attributes, as in `utils.sigmoid`."""
    return {
        child.id if isinstance(child, ast.Name) else child.attr
        for child in ast.walk(node)
        if isinstance(child, ast.Name | ast.Attribute) and isinstance(child.ctx, ast.Load)
    }


def loaded(node: ast.AST) -> Iterator[ast.Name]:
    """Each place where code reads a variable."""
    return (n for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load))


def _block(body: list[ast.stmt], loops: int, function: str) -> Iterator[Statement]:
    for node in body:
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            continue  # a docstring
        inner: list[ast.stmt] = getattr(node, "body", [])
        kind, targets = _classify(node)
        within = node.name if isinstance(node, ast.FunctionDef) else function
        last = _header_end(node) if inner else node.end_lineno or node.lineno
        code = ast.unparse(node).partition("\n")[0]
        yield Statement(kind, node.lineno, last, code, tuple(targets), loops, within)
        yield from _block(inner, 0 if kind == "function" else loops + (kind == "loop"), within)
        for part in [*getattr(node, "handlers", []), *getattr(node, "cases", [])]:
            yield from _block(part.body, loops, within)
        for part in ("orelse", "finalbody"):
            yield from _block(getattr(node, part, []), loops, within)


def _classify(node: ast.stmt) -> tuple[Kind, list[str]]:
    match node:
        case ast.FunctionDef(name=name):
            return "function", [name]
        case ast.For(target=target):
            return "loop", assigned(target)
        case ast.While():
            return "loop", []
        case ast.If():
            return "if", []
        case ast.Return():
            return "return", []
    targets = assigned(node)
    return "assign" if targets else "other", targets


def _header_end(node: ast.stmt) -> int:
    parts = [
        part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr | ast.arguments)
    ]
    ends = [getattr(child, "end_lineno", 0) for part in parts for child in ast.walk(part)]
    return max([node.lineno, *ends])
