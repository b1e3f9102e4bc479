"""Run a module one top-level statement at a time, so that one that fails costs only itself.

What such a statement might have set is in doubt from then on, and so is all that comes of it.
"""

import __future__

import ast
import copy
import importlib.util
import sys
import time
from collections.abc import Callable
from types import ModuleType
from typing import Any, NamedTuple

from pyport.core.limits import OutOfTime, time_limit
from pyport.python.effects import (
    DEFINITIONS,
    IMPORTS,
    bound_in,
    changed_in,
    executed,
    names_set_in,
    read_in,
    rebound_in,
)
from pyport.python.inert import Inert
from pyport.python.reach import Namespace, reach
from pyport.python.source import Source


class Skip(NamedTuple):
    """A statement that did not run to its end."""

    file: str
    line: int
    error: BaseException
    defines: bool = False  # whether it is an import or a definition


class TopLevel:
    """Runs all the modules of one program, within one budget of time."""

    def __init__(
        self,
        seconds: float,
        is_users: Callable[[str], bool],
        after: Callable[[Namespace, list[str]], None],
    ) -> None:
        self._seconds, self._is_users, self._after = seconds, is_users, after
        self._left = seconds / 2
        self._sources: dict[str, Source] = {}
        self._doubts: dict[int, dict[str, Skip]] = {}
        self._exit: Skip | None = None
        self.skips: list[Skip] = []
        self.trusted = True  # whether the statement that is running has nothing doubtful to read

    def doubts(self, namespace: Namespace) -> dict[str, Skip]:
        """By name. A failed `import *` is under "*"."""
        return self._doubts.setdefault(id(namespace), {})

    def run(self, source: Source, namespace: Namespace) -> None:
        self._sources[source.file] = source
        broken = list(source.broken)
        for node in [*source.tree.body, None]:
            while broken and (node is None or broken[0].line < node.lineno):
                line, message, text = broken.pop(0)
                skip = Skip(source.file, line, SyntaxError(message, (source.file, line, 1, text)))
                self.skips.append(skip)
                self.doubts(namespace).update(dict.fromkeys(names_set_in(text), skip))
            if node is not None:
                self._statement(node, source.file, namespace)

    def _statement(self, node: ast.stmt, file: str, namespace: Namespace) -> None:
        if isinstance(node, IMPORTS) and len(node.names) > 1:
            for alias in node.names:
                one = copy.copy(node)
                one.names = [alias]
                self._statement(one, file, namespace)
        elif isinstance(node, ast.If) and not self._doubt_in(node.test, namespace):
            test, skip = self._attempt(node.test, file, namespace)
            if skip:
                self._spoil(node, namespace, skip)
            for inner in () if skip else node.body if test else node.orelse:
                self._statement(inner, file, namespace)
        else:
            self._simple(node, file, namespace)

    def _simple(self, node: ast.stmt, file: str, namespace: Namespace) -> None:
        inherited, outer = self._doubt_in(node, namespace), self.trusted
        if isinstance(node, DEFINITIONS) and node.name in namespace:
            inherited = inherited or self._exit  # Python would never have come this far
        self.trusted = outer and not inherited
        try:
            _, skip = self._attempt(node, file, namespace)
        finally:
            self.trusted = outer
        rebound = rebound_in(node)
        if cause := inherited or skip:
            self._spoil(node, namespace, cause)
        else:
            for name in rebound:
                self.doubts(namespace).pop(name, None)
        if isinstance(node, ast.ImportFrom):
            self._import_doubts(node, namespace)
        self._after(namespace, rebound)

    def _attempt(
        self, node: ast.stmt | ast.expr, file: str, namespace: Namespace
    ) -> tuple[Any, Skip | None]:
        imports = any(isinstance(part, IMPORTS) for part in executed(node))
        limit = self._seconds if imports else self._seconds / (10 if self._left > 0 else 200)
        started = time.process_time()
        try:
            tree = ast.Expression(node) if isinstance(node, ast.expr) else ast.Module([node], [])
            mode = "eval" if isinstance(node, ast.expr) else "exec"
            code = compile(tree, file, mode, future_flags(namespace), dont_inherit=True, optimize=0)
            with time_limit(limit):
                value = eval(code, namespace)
                return mode == "eval" and bool(value), None
        except (Exception, SystemExit, KeyboardInterrupt, OutOfTime) as error:
            self.skips.append(
                Skip(file, node.lineno, error, isinstance(node, DEFINITIONS | IMPORTS))
            )
            self._exit = self.skips[-1] if isinstance(error, SystemExit) else self._exit
            return None, self.skips[-1]
        finally:
            self._left -= 0 if imports else time.process_time() - started

    def _doubt_in(self, node: ast.AST, namespace: Namespace) -> Skip | None:
        """The doubt over anything that this reads, itself or in the functions that it names."""
        if not any(self._doubts.values()):
            return None
        names = read_in(node)
        reads = [(namespace, name) for name in names]
        for read in reach([namespace.get(name) for name in names], self._is_users).reads:
            if read.name in read.namespace:  # to use one that is not there is to fail anyway
                reads.append(read[:2])
        return next((self.doubts(n)[name] for n, name in reads if name in self.doubts(n)), None)

    def _spoil(self, node: ast.stmt, namespace: Namespace, skip: Skip) -> None:
        spoilt = [(namespace, name) for name in bound_in(node)]
        named = [namespace.get(name) for name in read_in(node)]
        within = reach(named, self._is_users)
        spoilt += [write[:2] for write in within.writes]
        # A function that changes one of its parameters may be changing any setting in reach.
        changed, parameters = changed_in(node), set()
        for code in (function.__code__ for function in within.functions):
            source = self._sources.get(code.co_filename)
            inside = (
                changed_in(source.definitions.get(code.co_firstlineno, node)) if source else set()
            )
            changed |= inside - set(code.co_varnames)
            parameters |= inside & set(code.co_varnames[: code.co_argcount])
        for home, name in [(namespace, n) for n in read_in(node)] + [r[:2] for r in within.reads]:
            value = home.get(name)
            in_place = name in changed and not isinstance(value, ModuleType | Inert)
            if in_place or parameters and self._is_setting(value):
                spoilt.append((home, name))
        for part in executed(node):
            match part:
                case ast.Attribute(ast.Name(name), attribute, ast.Store()):
                    if isinstance(module := namespace.get(name), ModuleType):
                        spoilt = [pair for pair in spoilt if pair[1] != name]
                        spoilt.append((vars(module), attribute))
        for home, name in spoilt:
            self.doubts(home)[name] = skip

    def _is_setting(self, value: Any) -> bool:
        home = sys.modules.get(type(value).__module__)
        users = isinstance(home, ModuleType) and self._is_users(vars(home).get("__file__") or "")
        return type(value) is dict or users

    def _import_doubts(self, node: ast.ImportFrom, namespace: Namespace) -> None:
        try:
            name = "." * node.level + (node.module or "")
            module = sys.modules[importlib.util.resolve_name(name, namespace.get("__package__"))]
        except (ImportError, KeyError):
            return
        theirs = self._doubts.get(id(vars(module)), {})
        for alias in node.names:
            if alias.name == "*":
                self.doubts(namespace).update(theirs)
            elif alias.name in theirs:
                self.doubts(namespace)[alias.asname or alias.name] = theirs[alias.name]


def future_flags(namespace: Namespace) -> int:
    """A statement compiled alone must still heed `from __future__ import annotations`."""
    wanted = namespace.get("annotations") is __future__.annotations
    return __future__.annotations.compiler_flag if wanted else 0
