"""The function under check, as its program left it: its code, and what it rests on."""

import ast
import traceback
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from types import CodeType, FunctionType
from typing import Any

from pyport.core.explanation import Place
from pyport.python.edits import last_name
from pyport.python.effects import bound_in, executed
from pyport.python.program import Program
from pyport.python.reach import Namespace, Reach, codes_in, reach
from pyport.python.scanner import names_in
from pyport.python.source import Source
from pyport.python.toplevel import Skip, future_flags
from pyport.python.watching import Sighting

Definition = ast.FunctionDef | ast.Lambda
_Codes = dict[tuple[str, int], CodeType]  # by qualified name, and which of that name


class Subject:
    def __init__(
        self,
        name: str,
        function: Callable[..., Any],
        sources: dict[str, Source],
        namespace: Namespace,
        program: Program | None = None,  # a function object comes with none
    ) -> None:
        self.name, self.function, self.namespace, self.program = name, function, namespace, program
        self.sources = sources  # by the file name that traces and tracebacks use
        self._keys: dict[str, dict[tuple[str, int], tuple[str, int]]] = {}

    @cached_property
    def reach(self) -> Reach:
        is_users = self.program.is_users if self.program else self.sources.__contains__
        return reach([self.function, *self.passed_functions.values()], is_users)

    @cached_property
    def sightings(self) -> list[Sighting]:
        return self.program.sightings(self.function) if self.program else []

    @cached_property
    def passed_functions(self) -> dict[str, Callable[..., Any]]:
        """Those that its program hands it, such as a cost to minimise, by name."""
        seen = (one for sighting in self.sightings for one in sighting.arguments.values())
        return {str(one.literal): one.function for one in seen if one.function}

    @cached_property
    def definitions(self) -> list[tuple[str, Definition]]:
        """(file, node) of the function, then of each of the user's functions that it leads to."""
        # A decorator's wrapper is reached first, but the function is the one with the name.
        codes = [function.__code__ for function in self.reach.functions]
        named = (self.name, getattr(self.function, "__name__", ""))
        codes.sort(key=lambda code: (code.co_name != named[0], code.co_name != named[1]))
        found = (
            (code.co_filename, node)
            for code in codes
            if code.co_filename in self.sources
            if (node := self.sources[code.co_filename].definitions.get(code.co_firstlineno))
        )
        return list(dict.fromkeys(found))

    @property
    def unread(self) -> set[str]:
        """The parameters that the function never names."""
        for _, node in self.definitions[:1]:
            return {parameter.arg for parameter in node.args.args} - names_in(node)
        return set()

    @property
    def libraries(self) -> set[str]:
        """Every part of every name that the program imports."""
        return {name for source in self.sources.values() for name in source.imports}

    @cached_property
    def lost_call(self) -> Skip | None:
        """The skipped statement that kept its program from calling it, or spoilt that call."""
        if not (program := self.program) or not program.top_level.skips:
            return None
        for file, namespace in program.namespaces.items():
            skips = {skip.line: skip for skip in program.top_level.skips if skip.file == file}
            for node in self.sources[file].tree.body:
                calls = [n.func for n in executed(node) if isinstance(n, ast.Call)]
                called = [namespace.get(last_name(callee)) for callee in calls]
                within = reach(called, program.is_users).functions
                if self.name in map(last_name, calls) or self.function in within:
                    doubts = (self.doubt(namespace, name) for name in bound_in(node))
                    if skip := next(filter(None, doubts), skips.get(node.lineno)):
                        return skip
        return None

    def resume(self) -> None:
        """Make ready to call it, after another program of the same port has run."""
        if self.program:
            self.program.resume()

    def place(self, file: str, line: int | None) -> Place | None:
        return self.sources[file].place(line) if line and file in self.sources else None

    def doubt(self, namespace: Namespace, name: str) -> Skip | None:
        """The skipped statement that would have set this global."""
        doubts = self.program.top_level.doubts(namespace) if self.program else {}
        return doubts.get(name) or (None if name in namespace else doubts.get("*"))

    def failed_in(self, skip: Skip) -> bool:
        """Whether it was this function that made the statement fail."""
        frames = traceback.walk_tb(skip.error.__traceback__)
        own = getattr(self.function, "__code__", None)
        return isinstance(skip.error, Exception) and any(f.f_code is own for f, _ in frames)

    @contextmanager
    def edited(self, trees: Mapping[str, ast.Module]) -> Iterator[None]:
        """Meanwhile the functions run the code in these trees. The program is not run again.

        Their bodies and literal defaults change, and new top-level imports and functions are made.
        """
        functions = [f for f in self.reach.functions if f.__code__.co_filename in trees]
        before = [(function, function.__code__, function.__defaults__) for function in functions]
        homes = {id(f.__globals__): (f, dict(f.__globals__)) for f in functions}
        try:
            for file, tree in trees.items():
                self._swap([f for f in functions if f.__code__.co_filename == file], file, tree)
            yield
        finally:
            for function, code, defaults in before:
                function.__code__, function.__defaults__ = code, defaults
            for function, names in homes.values():
                for name in function.__globals__.keys() - names.keys():
                    del function.__globals__[name]
                function.__globals__.update(names)

    def _swap(self, functions: list[FunctionType], file: str, tree: ast.Module) -> None:
        if not functions:
            return
        namespace, source = functions[0].__globals__, self.sources[file]
        known = {ast.dump(node) for node in _imports(source.tree)}
        defined = {getattr(node, "name", None) for node in source.tree.body}
        helpers = [n for n in tree.body if isinstance(n, ast.FunctionDef) and n.name not in defined]
        for node in [node for node in _imports(tree) if ast.dump(node) not in known] + helpers:
            exec(compile(ast.Module([node], []), file, "exec"), namespace)
        names = {function.__code__.co_qualname.partition(".")[0] for function in functions}
        if file not in self._keys:
            old = _compiled(source.tree, file, names, namespace)
            self._keys[file] = {(key[0], code.co_firstlineno): key for key, code in old.items()}
        new = _compiled(tree, file, names, namespace)
        for function in functions:
            code = function.__code__
            key = self._keys[file].get((code.co_qualname, code.co_firstlineno))
            if key in new and new[key].co_freevars == code.co_freevars:
                function.__code__ = new[key]
                _take_defaults(function, source.definitions.get(code.co_firstlineno), tree)


def _take_defaults(function: FunctionType, old: Definition | None, tree: ast.Module) -> None:
    """Those that are literals, as the tree has them."""
    if not isinstance(old, ast.FunctionDef) or not function.__defaults__:
        return
    for new in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
        if (new.name, new.lineno) == (old.name, old.lineno):
            pairs = zip(new.args.defaults, function.__defaults__, strict=False)
            function.__defaults__ = (
                *(n.value if isinstance(n, ast.Constant) else v for n, v in pairs),
            )


def _imports(tree: ast.Module) -> list[ast.stmt]:
    return [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]


def _compiled(tree: ast.Module, file: str, names: set[str], namespace: Namespace) -> _Codes:
    """The code of the functions that come under these top-level names."""
    codes: _Codes = {}
    counts: Counter[str] = Counter()
    for node in tree.body:
        plain = isinstance(node, ast.FunctionDef | ast.ClassDef)
        if plain and node.name not in names or not plain and not _may_define(node, names):  # type: ignore[attr-defined]
            continue
        flags = future_flags(namespace)
        module = compile(ast.Module([node], []), file, "exec", flags, dont_inherit=True, optimize=0)
        for code in codes_in(module):
            codes[code.co_qualname, counts[code.co_qualname]] = code
            counts[code.co_qualname] += 1
    return codes


def _may_define(node: ast.stmt, names: set[str]) -> bool:
    return hasattr(node, "body") or "<lambda>" in names and isinstance(node, ast.Assign | ast.Expr)
