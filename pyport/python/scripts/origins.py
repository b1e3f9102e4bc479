"""Add probes to a script, where it gives a variable a value and where it shows one."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from pyport.python.edits import last_name, statement_beside
from pyport.python.scanner import assigned

OBSERVER = "__pyport_observer__"

_PRINTERS = {"print", "display", "pprint", "write", "info", "debug", "warning"}
_FORMATTERS = {"str", "repr", "format", "array2string", "array_str"}
_ROUNDERS = {"round", "around"}
_HOLDERS = {"array", "asarray", "matrix", "asmatrix", "float", "float64", "list", "tolist", "item"}
_REARRANGERS = {"T", "ravel", "flatten", "squeeze", "reshape", "transpose", "copy"}
_HOLDERS |= _REARRANGERS


class Role(Enum):
    ASSIGNED = auto()
    SHOWN = auto()
    PASSED = auto()  # to a call whose answer is dropped, such as a plot
    LENT = auto()  # to a call, which may change it in place


class Scope(NamedTuple):
    file: str
    function: str = ""


@dataclass(frozen=True, eq=False)
class Origin:
    """A probed place."""

    role: Role
    scope: Scope  # of the statement
    home: Scope  # of the variable
    variable: str  # empty for an expression
    node: ast.stmt | ast.expr
    reads: frozenset[str] = frozenset()
    only_holds: bool = False  # whether it computes nothing, but passes on literals or variables
    loop: ast.stmt | None = None  # the outermost around it
    each_pass: bool = False  # whether each pass of its loop is a run of its own
    read_later: bool = True

    @property
    def last_line(self) -> int:
        return (self.loop or self.node).end_lineno or self.node.lineno


class Prober(ast.NodeTransformer):
    """Probes the statements of one scope. Each probe's number is its place in `origins`.

    A script's variables are those of its top level and of its procedures: functions such as
    `main`, which are run for what they do. Of any other function, only what it prints is seen.
    """

    def __init__(
        self,
        file: str,
        body: ast.Module | ast.FunctionDef,
        origins: list[Origin],
        run_alone: set[str] | None = None,
    ) -> None:
        function = body if isinstance(body, ast.FunctionDef) else None
        self._scope, self._origins = Scope(file, function.name if function else ""), origins
        self._locals = _locals_of(function) if function else set()
        self._run_alone = _run_alone_in(body) if run_alone is None else run_alone
        self._is_script = not function or function.name in self._run_alone or _is_bare(function)
        self._last_reads = _last_reads(body)
        self._loop: ast.For | ast.While | None = None  # the outermost
        self._apart: set[ast.stmt] = set()

    def probed(self, statement: ast.stmt) -> ast.stmt:
        body = ast.If(ast.Constant(True), [copy.deepcopy(statement)], [])
        self.generic_visit(ast.copy_location(body, statement))
        return ast.fix_missing_locations(body)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if any(isinstance(part, ast.Yield | ast.YieldFrom) for part in _own_nodes(node)):
            return node
        inner = Prober(self._scope.file, node, self._origins, self._run_alone)
        inner.generic_visit(node)
        if inner._is_script:
            leave = statement_beside(f"{OBSERVER}.leave({tuple(inner._scope)!r}, locals())", node)
            docstring = int(ast.get_docstring(node) is not None and len(node.body) > 1)
            node.body[docstring:] = [ast.Try(node.body[docstring:], [], [], [leave])]
        return node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        node.body = [self.visit(s) if isinstance(s, ast.FunctionDef) else s for s in node.body]
        return node

    def visit_For(self, node: ast.For | ast.While) -> ast.AST:
        if self._loop:
            return self.generic_visit(node)
        self._loop, self._apart = node, set(_apart_in(node) if isinstance(node, ast.For) else ())
        self.generic_visit(node)
        self._loop = None
        within = ast.withitem(ast.Name(OBSERVER, ast.Load()))
        return ast.copy_location(ast.With([within], [node]), node)

    visit_While = visit_For

    def visit_Assign(self, node: ast.stmt) -> list[ast.stmt]:
        names = dict.fromkeys(assigned(node) if self._is_script else ())
        numbers = {name: self._origin(Role.ASSIGNED, name, node, node) for name in names}
        for name in _lent_in(node) if self._is_script else ():
            numbers.setdefault(name, self._origin(Role.LENT, name, node, node))
        self._probe_shown(node)
        probes = (f"{OBSERVER}.see({number}, {name})" for name, number in numbers.items())
        return [node, *(statement_beside(probe, node) for probe in probes)]

    visit_AugAssign = visit_AnnAssign = visit_Expr = visit_Return = visit_Assign

    def _probe_shown(self, statement: ast.stmt) -> None:
        roles = dict.fromkeys(_printed_in(statement), Role.SHOWN)
        if isinstance(statement, ast.Expr) and self._is_script:
            value = statement.value
            if isinstance(value, ast.Call) and not roles:
                passed = (a for a in value.args if not isinstance(a, ast.Name))
                roles |= {leaf: Role.PASSED for part in passed for leaf in _leaves(part)}
            if not self._scope.function and not self._loop:  # a notebook shows it
                roles |= dict.fromkeys(_leaves(value), Role.SHOWN)
        for leaf, role in list(roles.items()):
            if role is Role.SHOWN and isinstance(whole := _held(leaf, parts=True), ast.Name):
                roles[whole] = role
        numbers = {}
        for node, role in roles.items():
            own = isinstance(node, ast.Name) and role is Role.SHOWN
            name = last_name(node) if own else ""
            name = name if self._is_script or name not in self._locals else ""
            numbers[node] = self._origin(role, name, node, statement)
        _Wrapper(numbers).visit(statement)

    def _origin(self, role: Role, name: str, node: ast.stmt | ast.expr, statement: ast.stmt) -> int:
        value = node if isinstance(node, ast.expr) else getattr(node, "value", None)
        whole = isinstance(node, ast.expr) or _rebinds(node)
        since = self._loop.lineno if self._loop else (statement.end_lineno or 0) + 1
        origin = Origin(
            role,
            self._scope,
            self._scope if name in self._locals else Scope(self._scope.file),
            name,
            node,
            frozenset(_reads(node)),
            whole and value is not None and _only_holds(value),
            self._loop,
            statement in self._apart,
            self._last_reads.get(name, 0) >= since,
        )
        self._origins.append(origin)
        return len(self._origins) - 1


class _Wrapper(ast.NodeTransformer):
    def __init__(self, numbers: dict[ast.expr, int]) -> None:
        self._numbers = numbers

    def visit(self, node: ast.AST) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node, ast.expr) or node not in self._numbers:
            return node
        see = ast.Attribute(ast.Name(OBSERVER, ast.Load()), "see", ast.Load())
        return ast.copy_location(ast.Call(see, [ast.Constant(self._numbers[node]), node], []), node)


def _own_nodes(function: ast.FunctionDef) -> Iterator[ast.AST]:
    parts: list[ast.AST] = [function.args, *function.body]
    for part in parts:
        if not isinstance(part, ast.FunctionDef | ast.Lambda | ast.ClassDef):
            parts += ast.iter_child_nodes(part)
    return iter(parts)


def _locals_of(function: ast.FunctionDef) -> set[str]:
    own = list(_own_nodes(function))
    names = {part.arg for part in own if isinstance(part, ast.arg)}
    names |= {part.id for part in own if isinstance(part, ast.Name) and type(part.ctx) is ast.Store}
    return names - {name for part in own if isinstance(part, ast.Global) for name in part.names}


def _is_bare(function: ast.FunctionDef) -> bool:
    """Whether it takes nothing, or gives nothing but a constant."""
    answers = [part.value for part in _own_nodes(function) if isinstance(part, ast.Return)]
    return not function.args.args or all(isinstance(a, ast.Constant | None) for a in answers)


def _run_alone_in(tree: ast.AST) -> set[str]:
    """The functions whose answer is dropped by every call."""
    calls = {node for node in ast.walk(tree) if isinstance(node, ast.Call)}
    alone = calls & {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    return {last_name(call.func) for call in alone} - {last_name(c.func) for c in calls - alone}


def _rebinds(node: ast.stmt) -> bool:
    """Whether it owes nothing to what its variables held, as `x += 1` and `x[0] = 1` do."""
    targets = getattr(node, "targets", [])
    parts = (part for target in targets for part in ast.walk(target))
    plain = isinstance(node, ast.Assign | ast.AnnAssign)
    return plain and not any(isinstance(part, ast.Subscript) for part in parts)


def _reads(node: ast.AST) -> set[str]:
    names = {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and type(n.ctx) is ast.Load}
    return names | {*assigned(node)} if isinstance(node, ast.AugAssign) else names


def _lent_in(statement: ast.stmt) -> list[str]:
    call = getattr(statement, "value", None)
    if not isinstance(call, ast.Call) or isinstance(statement, ast.Return):
        return []
    if last_name(call.func) in _PRINTERS:
        return []
    parts = [*call.args, getattr(call.func, "value", None)]
    return [part.id for part in parts if isinstance(part, ast.Name)]


def _last_reads(body: ast.AST) -> dict[str, int]:
    """The last line that reads each name, other than to plot it."""
    reads = {n for n in ast.walk(body) if isinstance(n, ast.Name) and type(n.ctx) is ast.Load}
    for node in ast.walk(body):
        match node:
            case ast.Expr(ast.Call(ast.Attribute(), arguments)) if not assigned(node):
                reads -= {_held(argument) for argument in arguments}
    return {name.id: name.lineno for name in sorted(reads, key=lambda name: name.lineno)}


def _apart_in(loop: ast.For) -> Iterator[ast.stmt]:
    """The statements that follow the loop's variable, and owe nothing to an earlier pass."""
    statements = [s for s in ast.walk(loop) if isinstance(s, ast.stmt) and not hasattr(s, "body")]
    carried = {name for statement in statements for name in assigned(statement)}
    varying = set(assigned(loop.target))
    for statement in sorted(statements, key=lambda s: (s.lineno, s.col_offset)):
        names, reads = set(assigned(statement)), _reads(statement)
        carried = carried | names if reads & carried else carried - names
        if reads & varying:
            varying |= names
            if not reads & carried and (names or reads - {"print"} <= varying):
                yield statement


def _printed_in(statement: ast.stmt) -> Iterator[ast.expr]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Call) and last_name(node.func) in _PRINTERS:
            yield from (leaf for argument in node.args for leaf in _leaves(argument))
        elif isinstance(node, ast.expr) and _is_text(node):
            yield from _leaves(node)


def _is_text(node: ast.expr) -> bool:
    match node:
        case ast.JoinedStr() | ast.Constant(str()):
            return True
        case ast.BinOp(left, ast.Mod() | ast.Add() | ast.Mult(), right):
            return _is_text(right) or _is_text(left)
    return isinstance(node, ast.Call) and last_name(node.func) in _FORMATTERS


def _leaves(node: ast.expr) -> Iterator[ast.expr]:
    """The values in an expression that only words, rounds or lists them."""
    parts: list[ast.expr] = []
    match node:
        case ast.Constant() | ast.Lambda() | ast.GeneratorExp():
            pass
        case ast.JoinedStr(values) | ast.Tuple(values):
            parts = values
        case ast.FormattedValue(value) | ast.Starred(value):
            parts = [value]
        case ast.BinOp(left, _, right) if _is_text(node):
            parts = [left, right]
        case ast.Call(function, [value]) if last_name(function) == "tuple":
            parts = [value]
        case ast.Call(_, arguments, keywords) if _is_text(node):
            parts = [*arguments, *(keyword.value for keyword in keywords)]
        case ast.Call(function) if last_name(function) in _ROUNDERS:
            yield node
            parts = [_operand(node) or ast.Constant(None)]
        case _:
            yield node
    for part in parts:
        yield from _leaves(part)


def _operand(call: ast.Call) -> ast.expr | None:
    """The x of `f(x)`, `np.f(x)` and `x.f()`."""
    owner = getattr(call.func, "value", None)
    if owner and last_name(owner) not in ("np", "numpy"):
        return owner  # type: ignore[no-any-return]
    return call.args[0] if call.args else None


def _held(node: ast.expr, *, parts: bool = False) -> ast.expr:
    """What an expression hands on in another holder; or with `parts`, takes a part of."""
    match node:
        case ast.Attribute(value, "T" | "values" | "A" | "A1"):
            return _held(value, parts=parts)
        case ast.Subscript(value) if parts:
            return _held(value, parts=parts)
        case ast.Call(function) if last_name(function) in _HOLDERS and (value := _operand(node)):  # type: ignore[assignment]
            return _held(value, parts=parts)
    return node


def _only_holds(node: ast.expr) -> bool:
    """To rearrange data is to compute, but a number of many digits is an answer that was copied."""
    parts = list(ast.walk(node))
    if _REARRANGERS.intersection(map(last_name, parts)):
        numbers = (part.value for part in parts if isinstance(part, ast.Constant))
        if not any(isinstance(n, float) and float(f"{n:.7g}") != n for n in numbers):
            return False
    match _held(node):
        case ast.List(values) | ast.Tuple(values) | ast.Dict(_, values):
            return all(map(_only_holds, values))
        case ast.UnaryOp(ast.USub(), ast.Constant()) | ast.Constant() | ast.Name():
            return True
    return False
