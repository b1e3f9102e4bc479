"""See how a program calls its own function."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import update_wrapper
from types import MethodType
from typing import Any, NamedTuple

import numpy as np

from pyport.core.calls import Holder
from pyport.core.compare import as_numbers

MAX_SIGHTINGS = 6


class Seen(NamedTuple):
    """An argument that the program passed."""

    literal: str | None = None  # Python for it, if it is a number, text, None or a function
    number: float | None = None
    holder: Holder | None = None  # this and the rest are for arrays
    shape: tuple[int, ...] = ()
    dtype: str = ""
    ones: tuple[bool, bool] = (False, False)  # whether its first column, and first row, is ones
    labels: tuple[str | int, ...] = ()
    function: Callable[..., Any] | None = None


@dataclass
class Sighting:
    arguments: dict[str, Seen]  # by parameter
    raised: bool = False


class Watched:
    """Stands in for a function while its program runs, and notes each new kind of call."""

    def __init__(self, function: Callable[..., Any], trusted: Callable[[], bool]) -> None:
        update_wrapper(self, function)
        self.function, self._trusted = function, trusted
        self.sightings: dict[Any, Sighting] = {}
        self.instance: object = None  # the last whose method it was

    def __get__(self, instance: object, owner: object = None) -> Callable[..., Any]:
        if instance is None:
            return self
        self.instance = instance
        return MethodType(self, instance)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        key = tuple(map(_sort, (*args, *keywords.values())))
        new = None
        if key not in self.sightings and len(self.sightings) < MAX_SIGHTINGS and self._trusted():
            new = _sighting(self.function, args, keywords)
        if new is None:
            return self.function(*args, **keywords)
        self.sightings[key] = new
        try:
            return self.function(*args, **keywords)
        except Exception:
            new.raised = True
            raise


def signature(function: Callable[..., Any]) -> inspect.Signature:
    """Its parameters, looking through a decorator that only hands `*args` on."""
    try:
        own = inspect.signature(function)
    except (TypeError, ValueError):
        return inspect.signature(lambda *args: None)
    if all(p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in own.parameters.values()):
        closed = inspect.getclosurevars(function).nonlocals if inspect.isfunction(function) else {}
        inner = [value for value in closed.values() if callable(value) and value is not function]
        inner = inner or [f for f in [getattr(function, "pyfunc", None)] if f]
        if own.parameters and len(inner) == 1:
            return signature(inner[0])
    return own


def _sort(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return type(value), value.shape, value.dtype
    return type(value)


def _sighting(function: Callable[..., Any], args: Any, keywords: Any) -> Sighting | None:
    try:
        bound = signature(function).bind(*args, **keywords)
    except TypeError:
        return None
    return Sighting({name: seen_as(value) for name, value in bound.arguments.items()})


def seen_as(value: Any) -> Seen:
    if isinstance(value, np.generic) or isinstance(value, np.ndarray) and not value.ndim:
        value = value.item()
    if type(value) in (bool, int, float):
        return Seen(repr(value), value, dtype=type(value).__name__)
    words = value if type(value) in (list, tuple) and value else [value]
    if value is None or all(type(word) is str for word in words) or isinstance(value, str):
        return Seen(repr(value))
    if callable(value):
        name = getattr(value, "__name__", "")
        name = name if isinstance(name, str) and name.isidentifier() else "function"
        return Seen(name, function=value.function if isinstance(value, Watched) else value)
    holder, numbers = _holder(value), as_numbers(value)
    if holder is None or numbers is None or not numbers.size:
        return Seen()
    ones = (False, False)
    if numbers.ndim == 2:
        ones = bool((numbers[:, 0] == 1).all()), bool((numbers[0] == 1).all())
    labels = []
    if holder in (Holder.FRAME, Holder.SERIES):
        labels = value.axes[-1].tolist()
    if holder is Holder.SERIES and not all(isinstance(label, str) for label in labels):
        labels = []
    labels = labels if all(isinstance(label, str | int) for label in labels) else []
    return Seen(None, None, holder, numbers.shape, np.asarray(value).dtype.name, ones, (*labels,))


def _holder(value: Any) -> Holder | None:
    holders: list[tuple[Any, Holder]] = [
        (np.matrix, Holder.MATRIX),
        (np.ndarray, Holder.ARRAY),
        (list | tuple, Holder.LIST),
    ]
    if pandas := sys.modules.get("pandas"):
        holders += [(pandas.DataFrame, Holder.FRAME), (pandas.Series, Holder.SERIES)]
    return next((holder for kind, holder in holders if isinstance(value, kind)), None)
