"""Values on their way to Octave and back, as a few flat arrays.

oct2py is slow for each cell that it carries, keeps neither class nor size, and cuts short text that
is not ASCII. The other halves are pyport_request.m and pyport_pack.m.
"""

import math
import re
from collections import deque
from typing import Any

import numpy as np

from pyport.core.values import Array, Cell, Value

_DTYPES = {"double": "float64", "single": "float32", "logical": "bool"}
_CLASSES = {dtype: kind for kind, dtype in _DTYPES.items()}
_NUMERIC = re.compile(r"double|single|logical|u?int\d+")


class NoCounterpart(Exception):
    """A value is of this Octave class, which Python has nothing like."""


class Parts(list[Any]):
    """What an Octave value holds, if it is no array and no text."""

    kind: str
    shape: tuple[int, ...]


def pack(request: object) -> tuple[str, Array]:
    """Octave code for values, numbers and tuples of them, and the row `n` that it draws on."""
    rows: list[Array] = [np.zeros(0)]
    end = 0

    def drawn(numbers: Array) -> str:
        nonlocal end
        rows.append(numbers.ravel(order="F"))
        end += numbers.size
        return f"n({end - numbers.size + 1}:{end})"

    def code(value: Any) -> str:
        if isinstance(value, tuple):
            return f"{{{','.join(map(code, value))}}}"
        if isinstance(value, str):
            text = np.frombuffer(value.encode("utf-8", "replace"), np.uint8)
            return f"char({drawn(text)})" if value else "''"
        if isinstance(value, dict):
            return f"cell2struct({code(tuple(value.values()))}(:),{code(tuple(value))}(:),1)"
        if isinstance(value, Cell):
            items = code(value.items)
            items = f"horzcat(struct([]),{items}{{:}})" if value.structs else items
            return f"reshape({items},{list(value.shape)})"
        if not isinstance(value, np.ndarray):
            return repr(float(value))
        if np.iscomplexobj(value):
            return f"complex({code(value.real)},{code(value.imag)})(:,:{',:' * (value.ndim - 2)})"
        array = f"reshape({drawn(value)},{list(np.atleast_2d(value).shape)})"
        if value.dtype == float:
            return f"{array}*1"  # a copy: in a slice, the alignment could change BLAS's rounding
        return f"{_CLASSES.get(value.dtype.name, value.dtype.name)}({array})"

    return code(request), np.concatenate(rows, dtype=float)


def unpack(classes: str, ranks: Any, sizes: Any, numbers: Any) -> Any:
    """An answer, of floats, arrays, text and `Parts`. It comes breadth first."""
    ranks, sizes = (np.ravel(counts).astype(int).tolist() for counts in (ranks, sizes))
    numbers = np.ravel(numbers)
    made: deque[Any] = deque()
    for kind in reversed(classes.split()):
        shape = tuple(reversed([sizes.pop() for _ in range(ranks.pop())]))
        count, own = math.prod(shape), None
        if kind == "char" or _NUMERIC.fullmatch(kind):
            rest = numbers.size - count
            numbers, own = numbers[:rest], numbers[rest:]
        if own is None or kind == "char" and shape[0] > 1:
            held = count if kind in ("cell", "struct", "structs") else 0
            made.append(Parts(reversed([made.popleft() for _ in range(held)])))
            made[-1].kind, made[-1].shape = kind, shape
        else:
            made.append(_array(kind, own.reshape(shape, order="F")))
    return made[0]


def _array(kind: str, numbers: Array) -> Array | str | float:
    if np.iscomplexobj(numbers) and numbers.imag.any():
        return np.array(numbers)
    if kind == "char":
        return numbers.real.astype(np.uint8).tobytes("F").decode("utf-8", "replace")
    if kind == "double" and numbers.size == 1:
        return float(numbers.real.item())
    return numbers.real.astype(_DTYPES.get(kind, kind))


def as_value(part: Any) -> Value:
    """A part of an answer that came from a user's code."""
    if not isinstance(part, Parts):
        return part if isinstance(part, str) else np.atleast_2d(part)
    kind, items = part.kind, tuple(map(as_value, part))
    if kind == "struct":
        return dict(zip(map(str, items[::2]), items[1::2], strict=True))
    if kind in ("cell", "structs"):
        return Cell(part.shape, items, structs=kind == "structs")
    raise NoCounterpart("table of characters" if kind == "char" else kind.replace("_", " "))
