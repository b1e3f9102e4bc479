"""Values on their way to Octave and back. The other halves are pyport_pack.m and _unpack.m."""

import re
from typing import Any

import numpy as np

from pyport.core.values import Array, Cell, Value

_DTYPES = {"single": "float32", "logical": "bool"}


class NoCounterpart(Exception):
    """A value is of this Octave class, which Python has nothing like."""


def to_bytes(text: str) -> Array:
    """Text travels as its bytes, because oct2py cuts short what is not ASCII."""
    return np.frombuffer(text.encode("utf-8", "replace"), np.uint8).reshape(1, -1)


def to_text(codes: Any) -> str:
    return np.ravel(codes).astype(np.int64).astype(np.uint8).tobytes().decode("utf-8", "replace")


def pack(value: Value) -> object:
    """An array as it is, and anything else as (class, size, contents)."""
    if isinstance(value, str):
        return ("char", 0.0, to_bytes(value))
    if isinstance(value, dict):
        return ("struct", 0.0, tuple(pack(part) for pair in value.items() for part in pair))
    if isinstance(value, Cell):
        size = np.array([value.shape], float)
        return ("structs" if value.structs else "cell", size, tuple(map(pack, value.items)))
    return value


def unpack(packed: list[Any]) -> Value:
    kind, size, contents = packed
    shape = tuple(np.ravel(size).astype(int).tolist())
    if kind == "char" and shape[0] <= 1:
        return to_text(contents)
    if kind == "texts":
        ends = np.ravel(contents[0], order="F").astype(int).cumsum()
        return Cell(shape, tuple(map(to_text, np.split(np.ravel(contents[1]), ends[:-1]))))
    if kind == "struct":
        parts = list(map(unpack, contents))
        return dict(zip(map(str, parts[::2]), parts[1::2], strict=True))
    if kind in ("cell", "structs"):
        return Cell(shape, tuple(map(unpack, contents)), structs=kind == "structs")
    if not re.fullmatch(r"double|single|logical|u?int\d+", kind):
        raise NoCounterpart("table of characters" if kind == "char" else kind.replace("_", " "))
    value = np.reshape(contents, shape, order="F")
    return value if np.iscomplexobj(value) else value.astype(_DTYPES.get(kind, kind))
