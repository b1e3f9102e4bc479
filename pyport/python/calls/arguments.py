"""Octave's arguments as a port gets them."""

import keyword
from enum import Enum, auto
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from pyport.core.calls import Form, Holder, Ones, Shape
from pyport.core.compare import is_vector
from pyport.core.runs import Reference
from pyport.core.values import Array, Cell, Value


class Kind(Enum):
    TEXT = auto()
    TREE = auto()  # a struct or a cell array
    COUNT = auto()  # always one whole number
    SCALAR = auto()
    VECTOR = auto()
    TABLE = auto()


class Argument(NamedTuple):
    """An Octave argument, as all the cases together show it."""

    name: str  # Octave's, made legal in Python
    kind: Kind
    sizes: tuple[tuple[int, ...], ...] = ()  # for each axis, its length in each case
    whole: bool = False
    logical: bool = False
    ones: bool = False  # whether it is a table whose first column is always ones
    wide: bool = False  # whether it is a row, or a table that is wider than tall

    @property
    def is_array(self) -> bool:
        return self.kind in (Kind.VECTOR, Kind.TABLE)


class Struct(dict[str, Any]):
    """Ports read a struct's fields as keys or as attributes."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


def arguments_of(reference: Reference) -> list[Argument]:
    cases = [run.case for run in reference.runs if not run.case.breaks]
    arguments = []
    for k in range(max(len(case.arguments) for case in cases)):
        name = reference.parameters[k] if k < len(reference.parameters) else "varargin"
        name = f"arg{k + 1}" if name in ("~", "varargin") else name
        if keyword.iskeyword(name) or name in ("np", "pd"):
            name += "_"
        having = [case for case in cases if k < len(case.arguments)]
        given = [case.arguments[k] for case in having if not case.derived]
        arguments.append(_argument(name, given, [case.arguments[k] for case in having]))
    return arguments


def _argument(name: str, given: list[Value], values: list[Value]) -> Argument:
    arrays = [value for value in values if isinstance(value, np.ndarray)]
    if len(arrays) < len(values):
        return Argument(name, Kind.TEXT if isinstance(values[0], str) else Kind.TREE)
    whole, logical = all(map(is_whole, arrays)), any(a.dtype == bool for a in arrays)
    if all(array.size == 1 for array in arrays):
        return Argument(name, Kind.COUNT if whole else Kind.SCALAR, (), whole, logical)
    # A table that is derived from a vector does not make the argument a table.
    typical = [v for v in given if isinstance(v, np.ndarray) and v.size != 1] or arrays
    wide = typical[0].shape[0] < typical[0].shape[1]
    if all(array.ndim == 2 and min(array.shape) <= 1 for array in typical):
        return Argument(
            name, Kind.VECTOR, (tuple(a.size for a in arrays),), whole, logical, wide=wide
        )
    sizes = tuple(tuple(array.shape[axis] for array in arrays) for axis in (0, 1))
    ones = all(array.size and (array[:, 0] == 1).all() for array in arrays)
    return Argument(name, Kind.TABLE, sizes, whole, logical, ones, wide)


def is_whole(array: Array) -> bool:
    if array.dtype.kind in "biu":
        return True
    return array.dtype.kind == "f" and bool(((array == array.round()) & (abs(array) < 2**53)).all())


@np.errstate(all="ignore")
def holds(dtype: str | None, value: Value) -> bool:
    """Whether this type holds the value exactly."""
    if not dtype or not isinstance(value, np.ndarray) or np.iscomplexobj(value):
        return False
    return bool((value.astype(dtype) == value).all())


def python_value(argument: Argument, value: Value, form: Form) -> Any:
    """A fresh copy of an Octave value, in this form."""
    if not isinstance(value, np.ndarray) or argument.kind in (Kind.TEXT, Kind.TREE):
        return _tree(value, form.shape)
    if value.size == 1 and not argument.is_array:
        whole = form.dtype == "int64" or argument.kind is Kind.COUNT and form.dtype != "float64"
        number = value.item()
        return int(number) if whole and is_whole(value) and not argument.logical else number
    if form.ones is Ones.DROPPED:
        value = value[:, 1:]
    elif form.ones is Ones.ADDED:
        value = np.insert(value, 0, 1, axis=1)
    if argument.kind is Kind.TABLE or is_vector(value) or not value.size:
        value = {Shape.OCTAVES: value, Shape.FLAT: value.ravel(), Shape.TRANSPOSED: value.T}[
            form.shape
        ]
    return _held(value.astype(form.dtype if holds(form.dtype, value) else value.dtype, "C"), form)


def _tree(value: Value, shape: Shape) -> Any:
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        return Struct({name: _tree(field, shape) for name, field in value.items()})
    if isinstance(value, Cell):
        items, rows = [_tree(item, shape) for item in value.items], value.shape[0]
        return items if min(value.shape) <= 1 else [items[row::rows] for row in range(rows)]
    if value.size == 1:
        return int(value.item()) if value.dtype == float and is_whole(value) else value.item()
    return value.flatten() if shape is Shape.FLAT and is_vector(value) else value.copy()


def _held(array: Array, form: Form) -> Any:
    if form.holder is Holder.ARRAY:
        return array
    if form.holder is Holder.MATRIX:
        return np.asmatrix(array)
    if form.holder is Holder.LIST:
        return array.tolist()
    pandas, labels = import_module("pandas"), _labels(form.labels, array.shape[-1])
    return (
        pandas.Series(array, labels) if array.ndim == 1 else pandas.DataFrame(array, None, labels)
    )


def _labels(seen: tuple[str | int, ...], count: int) -> list[str | int] | None:
    """The labels that the program used, cut or carried on to this many."""
    labels = list(seen[:count])
    while seen and len(labels) < count:
        labels.append(labels[-1] + 1 if isinstance(labels[-1], int) else f"column {len(labels)}")
    return labels or None
