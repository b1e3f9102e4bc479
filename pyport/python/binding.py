"""Write the calls that might suit a port, as the Python expressions that `--as` takes."""

import inspect
import itertools
import keyword
from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from pyport.core.names import axis_named, bare, same_argument
from pyport.core.runs import Reference, Value

MAX_FORMS = 27
MAX_BINDINGS = 150

Style = Literal["integers", "read-only", None]  # of the arrays that are handed over


class Argument(NamedTuple):
    """An Octave argument, as all the cases together show it."""

    name: str  # Octave's, made legal in Python
    kind: str  # "text", "count", "scalar", "vector" or "matrix"
    logical: bool
    shapes: tuple[tuple[int, ...], ...]


class Binding(NamedTuple):
    """What each of the port's parameters gets: an Octave argument, or an expression."""

    slots: tuple[tuple[str, Argument | str], ...] = ()  # ("name=" or "", what)
    left_out: tuple[str, ...] = ()  # Octave arguments that the port does not take
    by_name: bool = False  # whether names settled all of it
    second_guess: bool = False  # whether the rest is bound in other than the likeliest way
    doubtful: bool = False  # whether that swaps two arguments of the same kind and size


class Unbound(Exception):
    """The port needs a parameter that Octave has nothing for."""


def arguments_of(reference: Reference) -> list[Argument]:
    count = max(len(run.case.arguments) for run in reference.runs)
    arguments = []
    for k in range(count):
        values = [run.case.arguments[k] for run in reference.runs if k < len(run.case.arguments)]
        name = reference.parameters[k] if k < len(reference.parameters) else "varargin"
        name = f"arg{k + 1}" if name in ("~", "varargin") else name
        name += "_" * (keyword.iskeyword(name) or name in ("np", "pd"))
        logical = any(value.dtype == bool for value in values)
        arguments.append(Argument(name, _kind(values), logical, tuple(v.shape for v in values)))
    return arguments


def _kind(values: list[Value]) -> str:
    if any(value.dtype.kind == "U" for value in values):
        return "text"
    if all(value.size == 1 for value in values):
        numbers = [value.item() for value in values]
        whole = all(isinstance(n, int) or isinstance(n, float) and n.is_integer() for n in numbers)
        return "count" if whole and max(map(abs, numbers)) < 2**53 else "scalar"
    return "vector" if all(v.ndim == 2 and min(v.shape) <= 1 for v in values) else "matrix"


def bindings(function: Callable[..., Any], arguments: list[Argument]) -> Iterator[Binding]:
    """The likeliest binding, and then the others that the parameters' names leave open."""
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        parameters = [inspect.Parameter("args", inspect.Parameter.VAR_POSITIONAL)]
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    takes_more = any(p.kind is p.VAR_POSITIONAL for p in parameters)
    given: dict[str, Argument | str] = {}
    free = list(arguments)
    for same in (str.__eq__, lambda a, b: bare(a) == bare(b), same_argument):
        for parameter, argument in itertools.product(named, arguments):
            if (
                parameter.name not in given
                and argument in free
                and same(parameter.name, argument.name)
            ):
                given[parameter.name] = argument
                free.remove(argument)
    unbound = [p for p in named if p.name not in given]
    required = [p.name for p in unbound if p.default is p.empty]
    sorts = [(a.kind, a.shapes) for a in free]
    guesses = itertools.product(
        itertools.permutations(free) if len(free) <= min(len(unbound), 5) else [tuple(free)],
        list(_sizes(required, len(required) - len(free), arguments)),
    )
    for k, (order, sizes) in enumerate(itertools.islice(guesses, MAX_BINDINGS)):
        open_ = sorted(
            (p for p in unbound if p.name not in sizes), key=lambda p: p.name not in required
        )
        places = [p.name for p in named if p in open_[: len(free)]]
        filled, rest = given | sizes | dict(zip(places, order, strict=False)), order[len(places) :]
        slots, gap = [], False
        for parameter in named:
            gap |= parameter.name not in filled or parameter.kind is parameter.KEYWORD_ONLY
            if parameter.name in filled:
                slots.append((f"{parameter.name}=" * gap, filled[parameter.name]))
        slots += [("", argument) for argument in rest if takes_more]
        left_out = tuple(argument.name for argument in rest if not takes_more)
        alike = ([a for a in order if (a.kind, a.shapes) == sort] for sort in sorts)
        doubtful = any(group != sorted(group, key=free.index) for group in alike)
        yield Binding(tuple(slots), left_out, not places, k > 0, doubtful)


def _sizes(required: list[str], extra: int, arguments: list[Argument]) -> Iterator[dict[str, str]]:
    """The ways to give sizes to `extra` parameters, such as `m`, that Octave lacks."""
    tables = [a for kind in ("matrix", "vector") for a in arguments if a.kind == kind]
    tables.sort(key=lambda table: not same_argument(table.name, "x"))
    names = sorted((name for name in required if axis_named(name) is not None), key=len)
    if extra > len(names) * bool(tables):
        raise Unbound([name for name in required if name not in names or not tables][-1])

    def meanings(name: str) -> list[str]:
        usual = axis_named(name) or 0
        return [f"{table.name}.shape[{axis}]" for axis in (usual, 1 - usual) for table in tables]

    for chosen in itertools.combinations(names, max(extra, 0)):
        for values in itertools.product(*map(meanings, chosen)):
            yield dict(zip(chosen, values, strict=True))


def forms(arguments: list[Argument], *, pandas: bool) -> Iterator[dict[str, str]]:
    """The ways in which people pass vectors, commonest first: a template for each argument."""
    vectors = [a.name for a in arguments if a.kind == "vector"]
    tables = [a.name for a in arguments if a.kind == "matrix"]
    flat, column, row = "{}.ravel()", "{}", "{}.T"

    def mixes(*templates: str) -> list[dict[str, str]]:
        uniform = [(template,) * len(vectors) for template in templates[:2]]
        mixed = itertools.islice(itertools.product(templates, repeat=len(vectors)), MAX_FORMS)
        choices = sorted(dict.fromkeys([*uniform, *mixed]), key=lambda c: sum(".T" in t for t in c))
        return [dict(zip(vectors, choice, strict=True)) for choice in choices]

    plain = mixes(flat, column, row)
    yield from plain
    for form in plain[:2]:  # whole numbers and logicals as floats
        floats = {a.name: "np.float64({})" for a in arguments if a.kind in ("count", "scalar")}
        logical = {
            a.name: form.get(a.name, "{}") + ".astype(float)" for a in arguments if a.logical
        }
        yield from (form | logical, form | floats)
    for form in mixes("np.asmatrix({})", "np.asmatrix({}.T)", flat)[:9]:
        yield form | dict.fromkeys(tables, "np.asmatrix({})")
    yield dict.fromkeys(vectors, "{}.ravel().tolist()") | dict.fromkeys(tables, "{}.tolist()")
    for form in mixes("pd.Series({}.ravel())", flat, "pd.DataFrame({})", column) if pandas else ():
        yield form | dict.fromkeys(tables, "pd.DataFrame({})")


def expression(name: str, binding: Binding, form: dict[str, str]) -> str:
    def spelt(what: Argument | str) -> str:
        return what if isinstance(what, str) else form.get(what.name, "{}").format(what.name)

    return f"{name}({', '.join(prefix + spelt(what) for prefix, what in binding.slots)})"


def python_value(argument: Argument, value: Value, style: Style = None) -> Any:
    """A fresh copy of an Octave value, as the expressions see it."""
    if value.dtype.kind == "U" or argument.kind == "scalar":
        return value.item()
    if argument.kind == "count":
        return value.item() if argument.logical else int(value.item())
    copy = value.astype(
        np.int64 if style == "integers" and is_whole(value) else value.dtype, order="C"
    )
    copy.flags.writeable = style != "read-only"
    return copy


def is_whole(value: Value) -> bool:
    return value.dtype == float and bool(((value == value.round()) & (abs(value) < 2**53)).all())
