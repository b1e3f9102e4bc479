"""An Octave value: an array, text, or a tree of them."""

from collections.abc import Iterator
from dataclasses import dataclass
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


def arrays_in(*values: Value) -> Iterator[Array]:
    """Each array in these values, depth first."""
    for value in values:
        if isinstance(value, np.ndarray):
            yield value
        elif isinstance(value, dict):
            yield from arrays_in(*value.values())
        elif isinstance(value, Cell):
            yield from arrays_in(*value.items)
