"""Call a port once, and see what it returned and which arguments it changed."""

import ast
import builtins
import copy
from enum import Enum, auto
from importlib import import_module
from typing import Any

import numpy as np

from pyport.core.calls import Call, Form, Passed, Size
from pyport.core.errors import PyportError
from pyport.core.names import Synonyms
from pyport.core.runs import Case
from pyport.python.calls.arguments import Argument, python_value
from pyport.python.subject import Subject


class Style(Enum):
    """Of the arrays that are handed over."""

    PLAIN = auto()
    INTEGERS = auto()  # wherever the numbers are whole
    READ_ONLY = auto()


def parse_call(text: str) -> ast.expr:
    try:
        return ast.parse(text.strip(), mode="eval").body
    except SyntaxError as error:
        raise PyportError(
            f"--as {text!r} is not a Python expression ({error.msg}); "
            "write a call, such as 'cost(theta, X, y.ravel())'"
        ) from None


def called_name(text: str) -> str | None:
    """The user's function that an `--as` expression calls."""
    names = []
    for node in ast.walk(parse_call(text)):
        if isinstance(node, ast.Call):
            names += [part.id for part in ast.walk(node.func) if isinstance(part, ast.Name)][:1]
    own = [name for name in names if name not in ("np", "pd")]
    return min(own, key=lambda name: hasattr(builtins, name), default=None)


def call_once(
    subject: Subject,
    call: Call,
    arguments: list[Argument],
    case: Case,
    synonyms: Synonyms,
    style: Style = Style.PLAIN,
) -> tuple[Any, list[str]]:
    """Its answer, and the names of the arguments that it changed."""
    given = {a.name: (a, value) for a, value in zip(arguments, case.arguments, strict=False)}
    arrays = {name: np.asarray(value) for name, (a, value) in given.items() if a.is_array}
    as_numbers = call.takes_numbers and all(array.size == 1 for array in arrays.values())

    def handed(name: str, form: Form) -> Any:
        argument, value = given[name]
        if as_numbers and name in arrays:
            return arrays[name].flat[0]
        if style is Style.INTEGERS and argument.is_array:
            form = form._replace(dtype="int64")
        python = python_value(argument, value, form)
        return _read_only(python) if style is Style.READ_ONLY else python

    if call.expression:
        values = {name: handed(name, Form()) for name in given}
        return _evaluated(subject, call.expression, values, synonyms)
    positional, keywords, passed = [], {}, {}
    for keyword, slot in call.slots:
        if isinstance(slot, Passed):
            if slot.argument not in given:  # this case calls Octave with fewer
                continue
            value = passed[slot.argument] = handed(slot.argument, slot.form)
        elif isinstance(slot, Size):
            value = np.shape(given[slot.argument][1])[slot.axis] + slot.extra  # type: ignore[arg-type]
        else:
            value = eval(slot.text, {"inf": np.inf, "nan": np.nan} | subject.passed_functions)
        if keyword:
            keywords[keyword] = value
        else:
            positional.append(value)
    before = copy.deepcopy(passed)
    answer = subject.function(*positional, **keywords)
    return answer, [name for name in passed if not _equal(before[name], passed[name])]


class _ReadOnlyList(list[Any]):
    def __setitem__(self, *_: Any) -> None:
        raise ValueError("read-only")

    def __deepcopy__(self, _: object) -> list[Any]:
        return list(self)


def _read_only(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        value.flags.writeable = False
    return _ReadOnlyList(map(_read_only, value)) if isinstance(value, list) else value


def _evaluated(
    subject: Subject, expression: str, values: dict[str, Any], synonyms: Synonyms
) -> tuple[Any, list[str]]:
    """The arguments go by Octave's names or their usual synonyms, and np and pd are known."""
    tree = parse_call(expression)
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    meant = {n: own for n in names for own in values if synonyms.same_variable(n, own)}
    meant |= {name: name for name in names & values.keys()}
    scope = subject.namespace | {"np": np} | {name: values[own] for name, own in meant.items()}
    scope |= {"pd": import_module("pandas")} if "pd" in names else {}
    watched = [(name, value, copy.deepcopy(value)) for name, value in values.items()]

    def watch(value: Any, name: str) -> Any:
        watched.append((name, value, copy.deepcopy(value)))
        return value

    # What the expression makes of an argument, a list say, must not be changed either.
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == subject.name:
            for k, part in enumerate(node.args):
                used = [n.id for n in ast.walk(part) if isinstance(n, ast.Name) and n.id in meant]
                if used and not isinstance(part, ast.Starred):
                    watcher, name = ast.Name("__watch__", ast.Load()), ast.Constant(meant[used[0]])
                    node.args[k] = ast.Call(watcher, [part, name], [])
    code = compile(ast.fix_missing_locations(ast.Expression(tree)), "<call>", "eval")
    answer = eval(code, scope | {"__watch__": watch, subject.name: subject.function})
    return answer, list({name: None for name, now, before in watched if not _equal(before, now)})


def _equal(before: Any, after: Any) -> bool:
    if isinstance(before, dict):
        return before.keys() == after.keys() and all(_equal(before[k], after[k]) for k in before)
    if isinstance(before, list | tuple):
        return len(before) == len(after) and all(map(_equal, before, after))
    if not hasattr(before, "__array__") and not isinstance(before, int | float | str):
        return True  # an object that an --as expression made
    a, b = np.asarray(before), np.asarray(after)
    return a.shape == b.shape and bool(((a == b) | ((a != a) & (b != b))).all())
