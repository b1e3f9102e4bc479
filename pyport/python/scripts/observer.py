"""The values that a script holds and shows as it runs, and how each comes of the others."""

import builtins
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import count
from types import ModuleType
from typing import Any

import numpy as np

from pyport.core.compare import as_numbers, fields_of
from pyport.python.inert import Inert
from pyport.python.scripts.origins import OBSERVER, Origin, Role, Scope
from pyport.python.toplevel import Skip

MAX_VERSIONS = 20  # of one place; past that, it is part of an iteration and only its last counts
MAX_ITEMS = 100_000  # in a list, dict or object, with all that are inside those
LARGE = 1_000_000  # numbers: such an array is forgotten once it is overwritten, unless it was shown


class StoodIn(Exception):
    """Why a value is in doubt: it comes from a figure or a prompt, which a check does not have."""


@dataclass(eq=False)
class Observation:
    number: int  # later ones have higher numbers
    origin: Origin
    variable: str  # empty for an expression
    value: Any  # a copy: an array, text, None, or a dict or list of these
    inputs: list["Observation"] = field(default_factory=list)
    doubt: Skip | None = None  # why it is not, or may not be, what Python would give
    shown: bool = False
    typed: bool = False  # whether it is written out in the source, and not computed
    early: bool = False  # whether it is from a pass that was not its loop's last
    carried: list["Observation"] = field(default_factory=list)  # inputs from its own loop
    successor: "Observation | None" = None  # what its variable held next

    @property
    def file(self) -> str:
        return self.origin.scope.file

    @property
    def line(self) -> int:
        return self.origin.node.lineno

    @property
    def is_final(self) -> bool:
        """Whether it is shown, or its variable ends with it."""
        return self.shown or not self.successor

    @cached_property
    def ancestors(self) -> list["Observation"]:
        """All that it is computed from, nearest first."""
        found, seen = [self], {self}
        for one in found:
            new = [other for other in (*one.inputs, *one.carried) if other not in seen]
            found += dict.fromkeys(new)
            seen.update(new)
        return found[1:]


class Observer:
    """What the probes report to. Inside a loop, each only leaves its last value for the end."""

    def __init__(self, most_numbers: int) -> None:
        self._copy = partial(_copy, most_numbers=max(most_numbers, MAX_ITEMS))
        self._numbers = count()
        self.origins: list[Origin] = []
        self.observations: list[Observation] = []
        self.doubt: Skip | None = None  # over the top-level statement that is running
        self.figures: set[str] = set()  # the names that hold stand-ins, which compute as numbers
        self._latest: dict[tuple[Scope, str], Observation] = {}
        self._waiting: dict[int, Any] = {}
        self._passes: list[tuple[int, Any]] = []
        self._counts: Counter[int] = Counter()
        self._depth = 0
        setattr(builtins, OBSERVER, self)

    def see(self, number: int, value: Any) -> Any:
        self._counts[number] += 1
        few = self._counts[number] <= MAX_VERSIONS
        if few and not self._depth:
            self._note(self.origins[number], value)
            return value
        if few and self.origins[number].each_pass and self.origins[number].role is not Role.LENT:
            self._passes.append((number, self._copy(value)))
        self._waiting.pop(number, None)
        self._waiting[number] = value
        return value

    def __enter__(self) -> None:
        self._depth += 1

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        self.flush()

    def flush(self) -> None:
        if self._depth:
            return
        first = len(self.observations)
        for number, value in self._passes:
            origin = self.origins[number]
            if self._counts[number] <= MAX_VERSIONS:
                early = self._observed(origin, origin.variable, value)
                early.early, early.shown = True, origin.role is Role.SHOWN
        # A variable that a loop shows now and then is judged on its last value.
        for number in sorted(
            self._waiting, key=lambda k: self.origins[k].role is not Role.ASSIGNED
        ):
            origin = self.origins[number]
            latest = self._latest.get((origin.home, origin.variable))
            if self._counts[number] > MAX_VERSIONS and not origin.variable:
                self.observations = [o for o in self.observations if o.origin is not origin]
            if origin.role is Role.SHOWN and latest and latest.origin.loop is origin.loop:
                latest.shown = True
            else:
                self._note(origin, self._waiting[number])
        for one in self.observations[first:]:  # a pass reads what the pass before it left
            left = self.inputs(one.origin.scope, one.origin.reads)
            one.carried = [other for other in left if other is not one and other.origin.loop]
        self._waiting, self._passes = {}, []

    def leave(self, scope: tuple[str, str], variables: Mapping[str, Any]) -> None:
        """As a scope ends, its variables may have been changed in place, or through an alias."""
        if self._depth or isinstance(sys.exception(), Exception):  # then `lose` is to come
            return
        self.flush()
        for home, name in [key for key in self._latest if key[0] == scope]:
            last = self._latest.pop((home, name))
            value = self._copy(variables[name]) if name in variables else _UNSEEN
            if not last.doubt and value is not _UNSEEN and not _same(last.value, value):
                last.successor = self._add(last.origin, name, value, [last])

    def lose(self, origins: Iterable[Origin], skip: Skip) -> None:
        """Note the values that a statement which failed would have given."""
        for origin in (origin for origin in origins if origin.role is not Role.LENT):
            lost = self._observed(origin, origin.variable, None)
            lost.doubt, lost.shown = skip, origin.role is Role.SHOWN
            if origin.role is Role.ASSIGNED:
                self._succeed(lost)

    def inputs(self, scope: Scope, names: Iterable[str]) -> Iterator[Observation]:
        for name in sorted(names):
            latest = self._latest.get((scope, name)) or self._latest.get((Scope(scope.file), name))
            if latest:
                yield latest

    def _note(self, origin: Origin, value: Any) -> None:
        latest = self._latest.get((origin.home, origin.variable))
        shown = origin.role is Role.SHOWN
        if origin.role is Role.LENT and not latest:
            return
        value = self._copy(value)
        unchanged = latest and (latest.doubt or _same(latest.value, value))
        if latest and unchanged and origin.role is not Role.ASSIGNED:
            latest.shown |= shown
        elif value is not _UNSEEN and (value is not None or origin.variable):
            # A parameter that is only printed is no variable of the script.
            is_variable = origin.role is Role.ASSIGNED or latest
            new = self._observed(origin, origin.variable if is_variable else "", value)
            new.shown = shown
            if is_variable:
                new.typed &= origin.role is Role.ASSIGNED
                self._succeed(new)

    def _observed(self, origin: Origin, variable: str, value: Any) -> Observation:
        inputs = list(self.inputs(origin.scope, origin.reads))
        new = self._add(origin, variable, value, inputs)
        new.doubt = new.doubt or next((one.doubt for one in inputs if one.doubt), None)
        is_number = getattr(value, "shape", None) == ()
        drawn = isinstance(value, Inert) or is_number and origin.reads & self.figures
        if not new.doubt and (drawn or "input" in origin.reads):
            new.doubt = Skip(new.file, new.line, StoodIn())
        read = origin.reads - {"np", "numpy", "float", "list"}
        new.typed = origin.only_holds and sum(one.typed for one in inputs) == len(read)
        return new

    def _add(self, origin: Origin, name: str, value: Any, inputs: list[Observation]) -> Observation:
        new = Observation(next(self._numbers), origin, name, value, inputs, self.doubt)
        self.observations.append(new)
        return new

    def _succeed(self, new: Observation) -> None:
        key = new.origin.home, new.variable
        if old := self._latest.get(key):
            old.successor = new
            if not old.shown and getattr(old.value, "size", 0) > LARGE:
                old.value = None
                self.observations.remove(old)
        self._latest[key] = new


_UNSEEN = object()  # in place of a function, a module or the like


def _copy(value: Any, most_numbers: int, room: int = MAX_ITEMS) -> Any:
    """Only its data, which later statements cannot change. Its parts share `room` between them."""
    if value is None or isinstance(value, str | Inert):
        return value
    if callable(value) or isinstance(value, ModuleType) or not room:
        return _UNSEEN
    with suppress(Exception):  # looking into an object runs its own code
        if isinstance(value, range | list) and len(value) > most_numbers:
            return _UNSEEN
        if not isinstance(value, Mapping | tuple) and (numbers := as_numbers(value)) is not None:
            small = numbers.size <= most_numbers
            return numbers.copy() if small else np.broadcast_to(np.nan, numbers.shape)
        if isinstance(value, list | tuple | np.ndarray) and not hasattr(value, "_fields"):
            share = room // (len(value) + 1)
            items = [_copy(item, most_numbers, share) for item in value] if share else [_UNSEEN]
            return _UNSEEN if items and all(item is _UNSEEN for item in items) else items
        fields = fields_of(value)
        fields = vars(value) if fields is None else fields  # an object that is still empty
        if len(fields) <= room:
            share = room // (len(fields) + 1)
            return {name: _copy(part, most_numbers, share) for name, part in fields.items()}
    return _UNSEEN


def _same(a: Any, b: Any) -> bool:
    if type(a) is not type(b):
        return False
    if isinstance(a, dict):
        return list(a) == list(b) and all(map(_same, a.values(), b.values()))
    if isinstance(a, list):
        return len(a) == len(b) and all(map(_same, a, b))
    return np.array_equal(a, b, equal_nan=True) if isinstance(a, np.ndarray) else bool(a == b)
