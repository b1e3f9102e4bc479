"""Run a module one top-level statement at a time, so that one that fails costs only itself.

What such a statement might have set is in doubt from then on, and so is all that comes of it.
"""

import __future__

import ast
import copy
import importlib.util
import re
import sys
import time
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any, NamedTuple

from pyport.core.limits import OutOfTime, time_limit
from pyport.python.reach import Namespace, reach
from pyport.python.source import Source

_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_IMPORTS = ast.Import | ast.ImportFrom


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
        self._doubts: dict[int, dict[str, Skip]] = {}
        self._exit: Skip | None = None
        self.skips: list[Skip] = []
        self.trusted = True  # whether the statement that is running has nothing doubtful to read

    def doubts(self, namespace: Namespace) -> dict[str, Skip]:
        """By name. A failed `import *` is under "*"."""
        return self._doubts.setdefault(id(namespace), {})

    def run(self, source: Source, namespace: Namespace) -> None:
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
        if isinstance(node, _IMPORTS) and len(node.names) > 1:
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
        if isinstance(node, _DEFINITIONS) and node.name in namespace:
            inherited = inherited or self._exit  # Python would never have come this far
        self.trusted = outer and not inherited
        try:
            _, skip = self._attempt(node, file, namespace)
        finally:
            self.trusted = outer
        if cause := inherited or skip:
            self._spoil(node, namespace, cause)
        else:
            for name in _rebound(node):
                self.doubts(namespace).pop(name, None)
        if isinstance(node, ast.ImportFrom):
            self._import_doubts(node, namespace)
        self._after(namespace, _rebound(node))

    def _attempt(
        self, node: ast.stmt | ast.expr, file: str, namespace: Namespace
    ) -> tuple[Any, Skip | None]:
        imports = any(isinstance(part, _IMPORTS) for part in _executed(node))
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
            self.skips.append(Skip(file, node.lineno, error, isinstance(node, _DEFINITIONS | _IMPORTS)))
            self._exit = self.skips[-1] if isinstance(error, SystemExit) else self._exit
            return None, self.skips[-1]
        finally:
            self._left -= 0 if imports else time.process_time() - started

    def _doubt_in(self, node: ast.AST, namespace: Namespace) -> Skip | None:
        """The doubt over anything that this reads, itself or in the functions that it names."""
        if not any(self._doubts.values()):
            return None
        names = _read(node)
        reads = [(namespace, name) for name in names]
        for read in reach([namespace.get(name) for name in names], self._is_users).reads:
            if read.name in read.namespace:  # to use one that is not there is to fail anyway
                reads.append(read[:2])
        return next((self.doubts(n)[name] for n, name in reads if name in self.doubts(n)), None)

    def _spoil(self, node: ast.stmt, namespace: Namespace, skip: Skip) -> None:
        spoilt = [(namespace, name) for name in _bound(node)]
        named = [namespace.get(name) for name in _read(node)]
        within = reach(named, self._is_users)
        spoilt += [write[:2] for write in within.writes]
        # Settings are kept in lists, dicts and objects, which any use may have changed.
        used = [(namespace, name) for name in _read(node)] + [read[:2] for read in within.reads]
        spoilt += [(home, name) for home, name in used if self._is_setting(home.get(name))]
        for part in _executed(node):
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


def names_set_in(text: str) -> list[str]:
    """What code that does not parse seems to set."""
    found = re.findall(
        r"(?m)^(?:def|class)\s+(\w+)|^(\w+)\s*=|^(?:import|from)\b.*?(\w+)\s*$", text
    )
    return ["".join(groups) for groups in found]


def _executed(node: ast.AST) -> Iterator[ast.AST]:
    """The parts that run with the statement. A function's body waits until it is called."""
    parts = [node]
    for part in parts:
        if isinstance(part, ast.FunctionDef | ast.AsyncFunctionDef):
            parts += part.decorator_list
        elif not isinstance(part, ast.Lambda):
            parts += ast.iter_child_nodes(part)
    return iter(parts)


def _read(node: ast.AST) -> list[str]:
    names = [p.id for p in _executed(node) if isinstance(p, ast.Name) and type(p.ctx) is ast.Load]
    return names + _bound(node) if isinstance(node, ast.AugAssign) else names


def _bound(node: ast.AST) -> list[str]:
    """The names that a statement may bind, or whose elements or attributes it may set."""
    if isinstance(node, _DEFINITIONS):
        return [node.name]
    names, local = [], set()
    for part in _executed(node):
        if isinstance(part, ast.comprehension):
            local |= set(ast.walk(part.target))
        elif isinstance(part, _DEFINITIONS):
            names.append(part.name)
        elif isinstance(part, ast.alias):
            names.append(part.asname or part.name.partition(".")[0])
        elif isinstance(getattr(part, "ctx", None), ast.Store) and part not in local:
            while isinstance(part, ast.Subscript | ast.Attribute):
                part = part.value
            names += [part.id] if isinstance(part, ast.Name) else []
    return names


def _rebound(node: ast.stmt) -> list[str]:
    """The names that a statement surely gives a new value."""
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return [
            p.id for p in _executed(node) if isinstance(p, ast.Name) and type(p.ctx) is ast.Store
        ]
    return _bound(node) if isinstance(node, _DEFINITIONS | _IMPORTS) else []
