"""The part of a script's code that some of its values come from."""

import ast
from collections.abc import Iterable, Mapping

from pyport.python.scanner import names_in
from pyport.python.scripts.observer import Observation
from pyport.python.source import Source

Statements = list[tuple[str, ast.stmt]]  # of the top level, each with its file


def steps_to(ends: Iterable[Observation]) -> list[Observation]:
    return list(dict.fromkeys(one for end in ends for one in (end, *end.ancestors)))


def top_statements(sources: Mapping[str, Source]) -> Statements:
    return [(file, node) for file, source in sources.items() for node in source.tree.body]


def statements_behind(ends: Iterable[Observation], sources: Mapping[str, Source]) -> Statements:
    """Those that give the values on the way, and the definitions and imports that they name."""
    steps, tops = steps_to(ends), top_statements(sources)
    names = {name for one in steps for name in names_in(one.origin.node)}
    kept = [
        (file, node)
        for file, node in tops
        if any(o.file == file and node.lineno <= o.line <= (node.end_lineno or 0) for o in steps)
    ]
    while more := [top for top in tops if names & _defined(top[1]) and top not in kept]:
        kept += more
        names.update(name for _, node in more for name in names_in(node))
    return [top for top in tops if top in kept]


def _defined(node: ast.stmt) -> set[str]:
    match node:
        case (
            ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)], ast.Lambda())
        ):
            return {name}
        case ast.Import(aliases) | ast.ImportFrom(_, aliases):
            return {alias.asname or alias.name.rpartition(".")[2] for alias in aliases}
    return set()
