"""Find, without running anything, the functions of a port that could stand for an Octave one."""

import ast
import os
import re
from pathlib import Path
from typing import NamedTuple

from pyport.core.errors import PyportError
from pyport.core.names import likeness
from pyport.core.runs import Reference
from pyport.python.scanner import assigned
from pyport.python.source import Broken, Source

MAX_FILES = 200
SUFFIXES = (".py", ".ipynb")


class Candidate(NamedTuple):
    source: Source
    name: str
    node: ast.stmt | Broken


def read_port(path: Path) -> list[Source]:
    """A file and the siblings that it imports, or all the code in a folder."""
    if not path.is_dir():
        if path.exists() and path.suffix not in SUFFIXES:
            raise PyportError(f"{path} is not Python; give a .py file, a notebook or a folder")
        source = Source.read(path)
        modules = [node.module for node in source.tree.body if isinstance(node, ast.ImportFrom)]
        siblings = [path.with_name(f"{module}.py") for module in dict.fromkeys(modules)]
        return [source, *_readable([file for file in siblings if file.is_file() and file != path])]
    files = []
    for parent, folders, names in os.walk(path):
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith((".", "__")) and not Path(parent, name, "pyvenv.cfg").exists()
        )
        files += [Path(parent, n) for n in sorted(names) if n.endswith(SUFFIXES) and n[0] != "."]
        if len(files) > MAX_FILES:
            raise PyportError(f"{path} has over {MAX_FILES} Python files; give one person's work")
    return _readable(files)


def _readable(files: list[Path]) -> list[Source]:
    """One unreadable file must not cost the results of the others, unless it is all there is."""
    sources, errors = [], []
    for file in files:
        try:
            sources.append(Source.read(file))
        except PyportError as error:
            errors.append(error)
    if errors and not sources:
        raise errors[0]
    return sources


def functions_in(source: Source) -> list[Candidate]:
    """The last definition of each name, whether or not it parses."""
    found: list[tuple[int, str, ast.stmt | Broken]] = []
    for node in source.tree.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            found.append((node.lineno, node.name, node))
        elif isinstance(node, ast.Assign) and re.match(
            r"lambda\b|[\w.]*(vectorize|partial)\(", ast.unparse(node.value)
        ):
            found += [(node.lineno, name, node) for name in assigned(node)]
    for broken in source.broken:
        found += [(broken.line, name, broken) for name in re.findall(r"def\s+(\w+)", broken.text)]
    latest = {name: node for _, name, node in sorted(found, key=lambda item: item[0])}
    return [Candidate(source, name, node) for name, node in latest.items()]


def by_name(functions: list[Candidate], reference: Reference, others: list[str]) -> list[Candidate]:
    """The functions whose name is closest to the reference's, and no closer to another's."""

    def score(candidate: Candidate) -> int:
        own = name_score(candidate.name, reference)
        taken = any(likeness(candidate.name, other) > own for other in others)
        return own * (not taken and not isinstance(candidate.node, ast.ClassDef))

    best = max(map(score, functions), default=0)
    chosen = [candidate for candidate in functions if best and score(candidate) == best]
    # The same definition, pasted into two files, is one candidate.
    keys = [ast.dump(c.node) if isinstance(c.node, ast.AST) else c.node for c in chosen]
    return [candidate for k, candidate in enumerate(chosen) if keys[k] not in keys[:k]]


def name_score(name: str, reference: Reference) -> int:
    return max(likeness(name, reference.name), likeness(name, reference.alias))
