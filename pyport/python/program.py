"""Load a port, as it is or with edits, from its files or from a function object.

Loading changes the import system, so it is done only in a port's own process.
"""

import ast
import importlib.machinery
import importlib.util
import inspect
import linecache
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from pyport.core.files import PACKAGE
from pyport.python.inert import PLOTTING, stand_in
from pyport.python.scanner import assigned, names_in
from pyport.python.source import Source, parse
from pyport.python.toplevel import TopLevel

Trees = Mapping[str, ast.Module]  # code to use in place of these files' own


class Program:
    """One function of a port, and the files that it is made from."""

    def __init__(self, source: Source, name: str) -> None:
        self.name = name
        self.main = source.file
        self.sources = {self.main: source}  # siblings join as they are imported
        self.missing: dict[str, BaseException] = {}

    @property
    def code(self) -> str:
        return "".join(source.code for source in self.sources.values())

    def load(self, trees: Trees) -> dict[str, Any]:
        """A fresh namespace in which to call the function."""
        folder = Path(self.main).parent
        sys.meta_path[:] = [_Finder(self, trees)] + [
            finder for finder in sys.meta_path if not isinstance(finder, _Finder)
        ]
        if str(folder) not in sys.path:
            sys.path.insert(0, str(folder))
            ours = {*sys.stdlib_module_names, "numpy", "pyport"}
            for stem in {path.stem for path in folder.glob("*.py")} - ours:
                sys.modules.pop(stem, None)  # the caller's `utils` is not this port's
        for name, module in list(sys.modules.items()):
            if type(module) is _Module:
                del sys.modules[name]
        package = sys.modules["pyport_port"] = _Module("pyport_port")  # for `from . import x`
        package.__path__ = [str(folder)]
        module = sys.modules["pyport_port.port"] = _Module("pyport_port.port")
        module.__package__ = "pyport_port"
        self.execute(module, self.main, trees)
        return vars(module)

    def execute(self, module: ModuleType, file: str, trees: Trees) -> None:
        if file not in self.sources:
            # Spelt as the main file is, so that a diff names it from the same place.
            given = self.sources[self.main].path
            near = Path(file).is_relative_to(Path(self.main).parent)
            shown = given.parent / Path(file).relative_to(Path(self.main).parent) if near else file
            source = self.sources[file] = Source.read(Path(file))
            source.path = Path(shown)
        source = self.sources[file]
        if file != self.main and source.broken:
            raise SyntaxError(source.broken[0].message, (file, source.broken[0].line, 1, ""))
        module.__file__ = file
        TopLevel(vars(module), self.missing).run(trees.get(file, source.tree), self.name)

    def definitions(self) -> list[tuple[str, ast.stmt]]:
        """(file, statement) for the function, then for each definition that it leads to."""
        known: dict[str, tuple[str, ast.stmt]] = {
            name: (file, node)
            for file, source in reversed(self.sources.items())
            for node in source.tree.body
            if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Assign)
            for name in ([node.name] if hasattr(node, "name") else assigned(node))
        }
        if entries := self._entries():
            known[self.name] = self.main, entries[-1]
        found = [known.pop(self.name)] if self.name in known else []
        for _, node in found:
            local = {name for child in ast.walk(node) for name in _locals(child)}
            found += [known.pop(name) for name in sorted(names_in(node) - local & known.keys())]
        return found

    def _entries(self) -> list[Any]:
        """The function's own definitions. A later `cost = cost(...)` is not one."""
        body = self.sources[self.main].tree.body
        return [n for n in body if isinstance(n, ast.FunctionDef) and n.name == self.name]


class ObjectProgram(Program):
    """A function that is already loaded. Edits go into a copy of it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.compiled: CodeType | None = getattr(function, "__code__", None)
        file = self.compiled.co_filename if self.compiled else "<port>"
        linecache.checkcache(file)
        name = getattr(function, "__name__", "")
        text = "".join(linecache.getlines(file))
        source = Source(Path(file), text)
        source.file = file
        super().__init__(source, name if name.isidentifier() else "port")

    def load(self, trees: Trees) -> dict[str, Any]:
        if "matplotlib" in sys.modules:
            sys.modules["matplotlib"].use("agg")
        namespace = dict(getattr(self.function, "__globals__", {}))
        function = self.function
        if trees and inspect.isfunction(function):
            old = _codes(compile(self.sources[self.main].tree, self.main, "exec"))
            new = _codes(compile(trees[self.main], self.main, "exec"))
            codes = {(a.co_qualname, a.co_firstlineno): b for a, b in zip(old, new, strict=True)}

            def rebuilt(f: FunctionType) -> FunctionType:
                code = codes.get((f.__code__.co_qualname, f.__code__.co_firstlineno), f.__code__)
                copy = FunctionType(code, namespace, f.__name__, f.__defaults__, f.__closure__)
                copy.__kwdefaults__ = f.__kwdefaults__
                return copy

            for name, value in namespace.items():
                if inspect.isfunction(value) and value.__code__.co_filename == self.main:
                    namespace[name] = rebuilt(value)
            function = rebuilt(function)
        return namespace | {self.name: function}

    def _entries(self) -> list[Any]:
        return [
            node
            for node in ast.walk(self.sources[self.main].tree)
            if isinstance(node, ast.FunctionDef | ast.Lambda) and self.compiled
            if node.lineno == self.compiled.co_firstlineno
        ]


def parse_all(texts: Mapping[str, str]) -> Trees:
    return {file: parse(text) for file, text in texts.items()}


def _locals(node: ast.AST) -> list[str]:
    if isinstance(node, ast.arg):
        return [node.arg]
    return [node.id] if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) else []


def _codes(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _codes(constant)


class _Module(ModuleType):
    """A module of the user's, which every load makes anew."""


class _Finder:
    """Imports the user's other files by the same rules, and plotting libraries as stand-ins."""

    def __init__(self, program: Program, trees: Trees) -> None:
        self.program, self.trees = program, trees

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        if name.partition(".")[0] in PLOTTING:
            return importlib.util.spec_from_loader(name, self, is_package=True)  # type: ignore[arg-type]
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        file = str(spec and spec.origin)
        installed = "-packages" in file or file.startswith((sys.base_prefix + "/lib", str(PACKAGE)))
        if not spec or installed or not file.endswith(".py"):
            return None
        spec.loader = self  # type: ignore[assignment]
        return spec

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> object:
        return _Module(spec.name) if spec.origin else stand_in(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        if isinstance(module, _Module):
            self.program.execute(module, str(module.__file__), self.trees)
