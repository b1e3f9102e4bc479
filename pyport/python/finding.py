"""The files of one person's work, the functions in them, and the scripts that use those."""

import ast
import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from pyport.core.errors import PyportError
from pyport.core.files import read_text
from pyport.python.effects import names_set_in
from pyport.python.source import MAX_NOTEBOOK_BYTES, Broken, Source

MAX_FILES = 200
MAX_DRIVERS = 3
SUFFIXES = (".py", ".ipynb")


class Candidate(NamedTuple):
    source: Source
    name: str
    node: ast.stmt | Broken
    owner: str = ""  # the class, of a method


class Work:
    """A file, a notebook or a folder. `path` is spelt as the user would from `home`."""

    def __init__(self, path: Path, home: Path, others: Collection[Path] = ()) -> None:
        self.path, self._home, self._others = path, home, others
        self.folder = (home / path).resolve() if (home / path).is_dir() else None
        if self.folder:
            self.sources = self._readable(self._walk())
        elif path.suffix in SUFFIXES:
            self.sources = [Source.read(path, home)]
        else:
            raise PyportError(f"{path} is not Python; give a .py file, a notebook or a folder")

    def drivers(self, source: Source, function: str) -> list[Source]:
        """The scripts that import this file, directly or not. Those that name the function lead."""
        found = [source]
        for module in found:
            path = Path(module.file)
            stem = path.parent.name if path.stem == "__init__" else path.stem
            known = {script.file for script in found}
            near = self.sources if self.folder else self._beside(stem)
            found += [s for s in near if s.file not in known and _imports(s, path, stem)]
        imported = {name for other in found for name in other.imports}

        def rank(script: Source) -> tuple[bool, bool]:
            return Path(script.file).stem in imported, f"{function}(" not in script.code

        return sorted(found[1:], key=rank)[:MAX_DRIVERS]

    def _beside(self, word: str) -> list[Source]:
        """The files next to a single file, or above it, that hold this word."""
        sources = []
        for path in self._neighbours:
            with suppress(PyportError):
                if word in read_text(self._home / path, MAX_NOTEBOOK_BYTES):
                    sources.append(Source.read(path, self._home))
        return sources

    @cached_property
    def _neighbours(self) -> list[Path]:
        """Other people's ports are not among them, and nothing imports a notebook."""
        folders = [Path(os.path.normpath(self.path.parent / ("../" * k))) for k in range(5)]
        packages = takewhile(lambda f: (self._home / f / "__init__.py").is_file(), folders[1:])
        paths = []
        for folder in folders[: 2 + len(list(packages))] if self.path.suffix == ".py" else ():
            with suppress(OSError):
                names = [n for n in os.listdir(self._home / folder) if n.endswith(SUFFIXES)]
                paths += [folder / name for name in sorted(names) if len(names) <= MAX_FILES]
        return [path for path in paths if self._home / path not in self._others]

    def _walk(self) -> list[Path]:
        files = []
        for parent, folders, names in os.walk(self._home / self.path):
            folders[:] = sorted(
                name
                for name in folders
                if not name.startswith((".", "__"))
                and not Path(parent, name, "pyvenv.cfg").exists()
            )
            here = self.path / Path(parent).relative_to(self._home / self.path)
            files += [here / n for n in sorted(names) if n.endswith(SUFFIXES) and n[0] != "."]
            if len(files) > MAX_FILES:
                raise PyportError(
                    f"{self.path} has over {MAX_FILES} Python files; give one person's work"
                )
        return files

    def _readable(self, files: list[Path]) -> list[Source]:
        """One unreadable file must not cost the others' results, unless it is all there is."""
        sources, errors = [], []
        for file in files:
            try:
                sources.append(Source.read(file, self._home))
            except PyportError as error:
                errors.append(error)
        if errors and not sources:
            raise errors[0]
        return sources


def _imports(script: Source, module: Path, stem: str) -> bool:
    """A script in another folder must name the module's folder too, if only for `sys.path`."""
    folder = module.parent.parent if module.stem == "__init__" else module.parent
    reaches = Path(script.file).parent == folder or folder.name in script.raw
    return reaches and stem in script.raw and stem in script.imports


def functions_in(source: Source) -> list[Candidate]:
    """The last definition of each name, whether or not it parses."""
    found: list[tuple[int, str, ast.stmt | Broken]] = [
        (node.lineno, name, node) for name, node in _definitions(source.tree.body)
    ]
    for broken in source.broken:
        defined = [name for name in names_set_in(broken.text) if f"def {name}" in broken.text]
        found += [(broken.line, name, broken) for name in defined]
    latest = {name: node for _, name, node in sorted(found, key=lambda item: item[0])}
    return [Candidate(source, name, node) for name, node in latest.items()]


def methods_in(source: Source) -> list[Candidate]:
    return [
        Candidate(source, method.name, method, owner.name)
        for owner in source.tree.body
        if isinstance(owner, ast.ClassDef)
        for method in owner.body
        if isinstance(method, ast.FunctionDef) and not method.name.startswith("__")
    ]


def aliases_in(source: Source) -> list[Candidate]:
    """Names that are set some other way, and may turn out to hold a function."""
    found = []
    for node in source.tree.body:
        match node:
            case ast.Assign([ast.Name(name)], ast.Name() | ast.Attribute() | ast.Call()):
                found.append(Candidate(source, name, node))
            case ast.ImportFrom(names=names):
                found += [Candidate(source, alias.asname or alias.name, node) for alias in names]
    return found


def _definitions(body: list[ast.stmt]) -> Iterator[tuple[str, ast.stmt]]:
    for node in body:
        match node:
            case ast.FunctionDef(name) | ast.Assign([ast.Name(name)], ast.Lambda()):
                yield name, node
            case ast.If() | ast.Try() | ast.With():
                handled = [s for handler in getattr(node, "handlers", ()) for s in handler.body]
                yield from _definitions([*handled, *getattr(node, "orelse", ()), *node.body])
