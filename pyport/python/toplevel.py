"""Run the top level of a user's module, but only its imports, definitions and plain constants."""

import __future__

import ast
import builtins
import inspect
import re
import sys
from typing import Any

from pyport.python.scanner import assigned, names_in

_PLAIN_BUILTINS = {"abs", "bool", "complex", "dict", "float", "int", "len", "list", "max", "min"}
_PLAIN_BUILTINS |= {"pow", "range", "round", "set", "str", "sum", "tuple", "zip"}
_PLAIN_LIBRARY = re.compile(
    r"(numpy|math|fractions|decimal|functools|collections|typing|logging|warnings|posixpath"
    r"|os\.path|sys\.path)(\.\w+)*|pathlib\.Path"
)
_TOUCHES_FILES = re.compile(r"load|save|from(file|txt|regex)|memmap|DataSource|Handler|Config")
_HARMLESS_METHODS = {"astype", "copy", "flatten", "join", "ravel", "reshape", "resolve", "split"}


class Skipped(Exception):
    """A name would have been set on this line, by code that is not run."""


class TopLevel:
    """Fills a namespace. `missing` says, for each name that it lacks, why."""

    def __init__(self, namespace: dict[str, Any], missing: dict[str, BaseException]) -> None:
        self.namespace, self.missing = namespace, missing
        self.libraries: dict[str, str] = {}  # local name -> dotted name of what was imported
        self.constants: set[str] = set()

    def run(self, tree: ast.Module, wanted: str) -> None:
        kept = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.ClassDef)]
        values = [node.value for node in tree.body if isinstance(node, ast.Assign | ast.AnnAssign)]
        self.used = {wanted} | {name for node in kept for name in names_in(node)}
        self.used |= {name for v in values if v and not _reads_files(v) for name in names_in(v)}
        for node in tree.body:
            self._statement(node)

    def _statement(self, node: ast.stmt) -> None:
        if isinstance(node, ast.If) and "__main__" in ast.unparse(node.test):
            for inner in node.body:  # what it sets stays unset, and the rest stays as it is
                if isinstance(inner, ast.Import | ast.ImportFrom):
                    self._statement(inner)
                else:
                    self.missing |= dict.fromkeys(_bound(inner), Skipped(inner.lineno))
        elif isinstance(node, ast.Import) and len(node.names) > 1:
            for alias in node.names:
                self._statement(ast.copy_location(ast.Import([alias]), node))
        elif not self._is_plain(node):
            self._lose(_bound(node), Skipped(node.lineno))
        elif not self._is_idle_import(node):
            self._execute(node)

    def _execute(self, node: ast.stmt) -> None:
        names, before = set(_bound(node)), dict(self.namespace)
        is_value = isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign)
        module, flags = ast.Module([node], []), __future__.annotations.compiler_flag
        try:
            exec(compile(module, self.namespace["__file__"], "exec", flags), self.namespace)
        except Exception as error:
            cause = self.missing.get(error.name or "") if isinstance(error, NameError) else None
            self.constants |= names  # nothing that it names may keep an older value
            self._lose(list(names), cause or error)
        else:
            self.constants -= names
            self.constants |= {n for n in names if is_value and not callable(self.namespace.get(n))}
        for name in names if is_value else ():  # a script's `J = history[-1]` leaves a def J alone
            if inspect.isfunction(before.get(name)) and not callable(self.namespace.get(name)):
                self.namespace[name] = before[name]
                self.constants.discard(name)

    def _lose(self, names: list[str], why: BaseException) -> None:
        """A constant that skipped code would have changed must not keep its earlier value."""
        for name in names:
            if name in self.constants:
                self.namespace.pop(name, None)
            self.missing[name] = why

    def _is_idle_import(self, node: ast.stmt) -> bool:
        """Whether this imports a library that no definition uses. It may be slow, or absent."""
        if not isinstance(node, ast.Import | ast.ImportFrom):
            return False
        top = (getattr(node, "module", None) or node.names[0].name).partition(".")[0]
        cheap = top in sys.modules or top in sys.stdlib_module_names
        return not cheap and not self.used.intersection(_bound(node)) and "*" not in _bound(node)

    def _is_plain(self, node: ast.AST) -> bool:
        match node:
            case ast.FunctionDef() | ast.ClassDef() | ast.Lambda():
                return True
            case ast.Import(names):
                for alias in names:
                    top = alias.name.partition(".")[0]
                    self.libraries[alias.asname or top] = alias.name if alias.asname else top
            case ast.ImportFrom(module, names):
                self.libraries |= {a.asname or a.name: f"{module}.{a.name}" for a in names}
            case ast.For() | ast.While() | ast.With() | ast.Raise() | ast.Assert() | ast.Delete():
                return False
            case ast.Call(function) if not self._is_plain_call(function):
                return False
        return all(map(self._is_plain, ast.iter_child_nodes(node)))

    def _is_plain_call(self, function: ast.expr) -> bool:
        head, dot, rest = ast.unparse(function).partition(".")
        if head in self.libraries:
            name = self.libraries[head] + dot + rest
        elif not dot:  # a builtin, or something from `import *`
            value = self.namespace.get(head, getattr(builtins, head, None))
            if head in _PLAIN_BUILTINS and value is getattr(builtins, head):
                return True
            name = f"{getattr(value, '__module__', '')}.{head}"
        else:
            name = ""
        if _PLAIN_LIBRARY.fullmatch(name):
            return not _TOUCHES_FILES.search(name)
        return isinstance(function, ast.Attribute) and function.attr in _HARMLESS_METHODS


def _reads_files(node: ast.AST) -> bool:
    return any(name.startswith("read_") or _TOUCHES_FILES.search(name) for name in names_in(node))


def _bound(node: ast.AST) -> list[str]:
    """The names that a top-level statement binds or alters."""
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.alias(name, asname):
            return [asname or name.partition(".")[0]]
        case ast.Name(name, ast.Store()):
            return [name]
        case ast.expr() if not isinstance(node, ast.Tuple | ast.List):
            return []
        case ast.Expr(
            ast.Call(ast.Attribute(ast.Name(name), "update" | "insert" | "sort" | "fill"))
        ):
            return [name]
    own = assigned(node) if isinstance(node, ast.stmt) else []
    return own + [name for child in ast.iter_child_nodes(node) for name in _bound(child)]
