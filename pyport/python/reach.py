"""What a function can reach: the user's other functions, and the globals that they read."""

import dis
import functools
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

Namespace = dict[str, Any]


class Global(NamedTuple):
    namespace: Namespace
    name: str
    file: str  # where it is first read
    line: int


class Reach(NamedTuple):
    functions: list[FunctionType]  # nearest first
    reads: list[Global]
    writes: list[Global]


def reach(start: list[Any], is_users: Callable[[str], bool]) -> Reach:
    """`is_users` tells a file of the user's from a library's."""
    found, seen = Reach([], [], []), set()
    values = list(start)
    for value in values:
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, FunctionType) and is_users(value.__code__.co_filename):
            found.functions.append(value)
            reads, writes = _globals(value, is_users)
            found.reads.extend(reads)
            found.writes.extend(writes)
            values += [*inside(value), *(read.namespace.get(read.name) for read in reads)]
        else:
            values += inside(value)
    return found


def inside(value: Any) -> list[Any]:
    """What calling this may call, other than by a global name."""
    if isinstance(value, FunctionType):
        cells = [cell for cell in value.__closure__ or () if cell != type(cell)()]
        held = [cell.cell_contents for cell in cells] + list(value.__defaults__ or ())
        return [part for part in held if callable(part)]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    if isinstance(value, functools.partial):
        return [value.func]
    if isinstance(value, ModuleType | float) or value is None:
        return []
    if isinstance(value, type):
        parts = vars(value).values()  # a method that is being watched is wrapped
        return [p for p in parts if isinstance(p, FunctionType) or hasattr(p, "__wrapped__")]
    wrapped = getattr(value, "__dict__", {})
    return [type(value), *(wrapped[name] for name in ("__wrapped__", "pyfunc") if name in wrapped)]


def _globals(
    function: FunctionType, is_users: Callable[[str], bool]
) -> tuple[list[Global], list[Global]]:
    reads, writes, file = [], [], function.__code__.co_filename
    for code in (function.__code__, *codes_in(function.__code__)):
        last: Any = None  # the global just read, whose attribute may be next
        for step in dis.get_instructions(code):
            line = step.positions and step.positions.lineno or code.co_firstlineno
            namespace = None
            if step.opname == "STORE_GLOBAL":
                writes.append(Global(function.__globals__, step.argval, file, line))
            elif step.opname == "LOAD_GLOBAL":
                namespace = function.__globals__
            elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(last, ModuleType):
                namespace = vars(last) if is_users(vars(last).get("__file__") or "") else None
            last = None
            if namespace is not None:
                reads.append(Global(namespace, step.argval, file, line))
                last = namespace.get(step.argval)
    return reads, writes


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """The code of each function, lambda and comprehension inside this, however deep."""
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from codes_in(constant)
