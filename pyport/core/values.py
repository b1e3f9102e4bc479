"""An Octave value: an array, text, or a tree of them."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]  # from Octave, it has two dimensions or more


@dataclass(frozen=True)
class Cell:
    """A cell array, or with `structs`, an array of several structs."""

    shape: tuple[int, ...]
    items: tuple["Value", ...]  # in column order
    structs: bool = False


Value: TypeAlias = Array | str | dict[str, "Value"] | Cell  # a dict is one struct


def _leaves(values: Iterable[Value]) -> Iterator[Array | str]:
    for value in values:
        if isinstance(value, dict):
            yield from _leaves(value.values())
        elif isinstance(value, Cell):
            yield from _leaves(value.items)
        else:
            yield value


def arrays_in(*values: Value) -> Iterator[Array]:
    """Each array in these values, depth first."""
    return (leaf for leaf in _leaves(values) if isinstance(leaf, np.ndarray))


def map_arrays(change: Callable[[Array], Array], value: Value) -> Value:
    """The same tree, with each array changed, in the order of `arrays_in`."""
    if isinstance(value, dict):
        return {name: map_arrays(change, part) for name, part in value.items()}
    if isinstance(value, Cell):
        return replace(value, items=tuple(map_arrays(change, item) for item in value.items))
    return value if isinstance(value, str) else change(value)


def with_arrays(values: tuple[Value, ...], arrays: Iterable[Array]) -> tuple[Value, ...]:
    """The same values, with these in place of their `arrays_in`."""
    supply = iter(arrays)
    return tuple(map_arrays(lambda _: next(supply), value) for value in values)


def outline(value: Value) -> Hashable:
    """All of a value but its numbers: its branches, text and sizes."""
    if isinstance(value, dict):
        return tuple((name, outline(part)) for name, part in value.items())
    if isinstance(value, Cell):
        return value.shape, value.structs, tuple(map(outline, value.items))
    return value if isinstance(value, str) else value.shape


def identical(a: Value, b: Value) -> bool:
    pairs = zip(arrays_in(a), arrays_in(b), strict=True)
    return outline(a) == outline(b) and all(np.array_equal(x, y, equal_nan=True) for x, y in pairs)


def largest(*values: Value) -> float:
    """The largest finite magnitude in these values."""
    sizes = (np.abs(array[np.isfinite(array)] * 1.0) for array in arrays_in(*values))
    return max((float(size.max(initial=0)) for size in sizes), default=0.0)


def texts_in(*values: Value) -> Iterator[str]:
    return (leaf for leaf in _leaves(values) if isinstance(leaf, str))


def content(*values: Value) -> Hashable:
    """A key that is the same for identical values."""
    return *map(outline, values), *(array.tobytes() for array in arrays_in(*values))
