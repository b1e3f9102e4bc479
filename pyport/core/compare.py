"""What "match" means. docs/parity.md gives the reasons."""

import numbers
from collections.abc import Mapping
from enum import Enum, auto
from typing import Any, NamedTuple, Protocol

import numpy as np

from pyport.core.names import bare
from pyport.core.runs import Run
from pyport.core.values import Array, Cell, Value, largest

TOLERANCE = 1e-10
_EPS = float(np.finfo(float).eps)


class Mismatch(Enum):
    TYPE = auto()
    FIELD = auto()  # a struct's field is absent
    SIZE = auto()
    VALUE = auto()
    ROUNDING = auto()  # a value, but by no more than rounding moves Octave's own


class Element(NamedTuple):
    where: tuple[int, ...]  # counted from 1; empty for a scalar or text
    octave: Any
    python: Any


class Difference(NamedTuple):
    """How one Python value stands to Octave's."""

    kind: Mismatch | None  # None if they agree
    error: float = np.inf  # the largest: relative, and scaled so that TOLERANCE is the limit
    first: Element | None = None  # the first that differs; or both sizes, or both types
    widest: Element | None = None
    gap: float = np.inf  # of that one, relative to Octave's largest element
    compared: int = 0  # how many elements, not counting NaN
    path: tuple[str | int, ...] = ()  # fields and cells (from 1) that lead to it


class Leeway(NamedTuple):
    tolerance: float = 0.0  # relative to the largest element
    any_sign: bool = False  # for each whole column, or a vector


def as_numbers(value: Any) -> Array | None:
    """Anything numeric as a float or complex array; None for anything else."""
    if hasattr(type(value), "toarray"):
        value = value.toarray()
    try:
        array = np.asarray(value)
        if array.dtype == object and all(isinstance(v, numbers.Number) for v in array.flat):
            array = array.astype(float)
    except (ValueError, TypeError, OverflowError, MemoryError):
        return None
    if array.dtype.kind not in "biufc":
        return None
    array = array.astype(complex if array.dtype.kind == "c" else float, copy=False)
    return np.where(value.mask, np.nan, array) if hasattr(type(value), "filled") else array


def fields_of(value: Any) -> Mapping[Any, Any] | None:
    """The named parts of a dict, a named tuple, a dataclass or a plain object."""
    if isinstance(value, Mapping):
        return value
    names = getattr(type(value), "_fields", None) or getattr(value, "__dataclass_fields__", None)
    if isinstance(names, tuple | dict):
        return {name: getattr(value, name) for name in names}
    numeric = hasattr(type(value), "__array__") or hasattr(type(value), "toarray")
    return None if numeric or callable(value) else getattr(value, "__dict__", None) or None


def same_size(a: tuple[int, ...], b: tuple[int, ...]) -> bool:
    """A vector is the same vector flat, as a column or as a row. Nothing else is reshaped."""
    long_a, long_b = [n for n in a if n != 1], [n for n in b if n != 1]
    return a == b or (0 in a and 0 in b) or (long_a == long_b and len(long_a) <= 1)


def is_vector(array: Array) -> bool:
    return array.size == max(array.shape, default=1)


class Expectation(Protocol):
    @property
    def value(self) -> Value: ...

    def compare(self, answer: Any) -> Difference: ...


class Expected:
    """An Octave array, with the rounding floor of each of its elements."""

    def __init__(
        self,
        value: Array,
        floor: Array | float = 0.0,
        doubt: Array | float = 0.0,
        leeway: Leeway = Leeway(),  # noqa: B008
    ) -> None:
        self.value = value.astype(complex if np.iscomplexobj(value) else float)
        self.finite = np.isfinite(self.value)
        size = np.abs(np.where(self.finite, self.value, 0))
        self.scale = float(size.max(initial=0))
        self.strict = TOLERANCE * size + floor + np.finfo(float).smallest_normal
        self.allowed = self.strict + leeway.tolerance * self.scale
        self.any_sign = leeway.any_sign and value.size > 1
        self.doubt = doubt  # a difference below this, but above the floor, proves nothing
        self.compared = int(np.count_nonzero(~np.isnan(self.value)))

    @np.errstate(all="ignore")
    def compare(self, answer: Any) -> Difference:
        """Sizes first, then the places of NaN and Inf, then values."""
        octave, python = self.value, as_numbers(answer)
        if python is None:
            return _wrong_type(octave, answer)
        if not same_size(octave.shape, python.shape):
            return Difference(Mismatch.SIZE, first=Element((), octave.shape, python.shape))
        python = python.reshape(octave.shape)
        if self.any_sign:
            along = (octave.conj() * python).real.sum(axis=None if is_vector(octave) else 0)
            python = np.where(along < 0, -python, python)
        alike = (octave == python) | (np.isnan(octave) & np.isnan(python))
        misplaced = ~alike & ~(self.finite & np.isfinite(python))
        gap = np.where(alike, 0, np.where(misplaced, np.inf, np.abs(octave - python)))
        error = TOLERANCE * float((gap / self.strict).max(initial=0))
        wrong = gap > self.allowed
        if not wrong.any():
            return Difference(None, error, gap=0.0, compared=self.compared)
        certain = gap > self.doubt
        shown = next(p for p in (misplaced & certain, wrong & certain, wrong) if p.any())
        kind = Mismatch.VALUE if (wrong & certain).any() else Mismatch.ROUNDING
        widest = np.where(wrong, gap, 0)
        elements = self._largest_of(shown, python), self._largest_of(widest, python)
        return Difference(kind, error, *elements, float(widest.max() / np.float64(self.scale)))

    def _largest_of(self, measure: Array, python: Array) -> Element:
        flat = int(np.argmax(measure.ravel(order="F")))
        index = np.unravel_index(flat, measure.shape, order="F")
        where = (flat,) if is_vector(measure) else index
        place = tuple(int(i) + 1 for i in where) if measure.size > 1 else ()
        return Element(place, self.value[index].item(), python[index].item())


class ExpectedText(NamedTuple):
    value: str

    def compare(self, answer: Any) -> Difference:
        if not isinstance(answer, str):
            return _wrong_type(self.value, answer)
        # Octave's text is bytes. One that is no UTF-8 could stand for any character.
        pairs = zip(self.value, answer, strict=False)
        if len(answer) != len(self.value) or any(a not in (b, "\ufffd") for a, b in pairs):
            return Difference(Mismatch.VALUE, first=Element((), self.value, str(answer)))
        return Difference(None, 0.0, gap=0.0, compared=1)


class ExpectedTree(NamedTuple):
    """A struct, against a dict or an object; or a cell array, against a list."""

    value: dict[str, Value] | Cell
    parts: dict[str | int, Expectation]

    def compare(self, answer: Any) -> Difference:
        given = self._parts_of(answer)
        if isinstance(given, Difference):
            return given
        differences = []
        for key, expected in self.parts.items():
            found = expected.compare(given[key]) if key in given else Difference(Mismatch.FIELD)
            differences.append(found._replace(path=(key, *found.path)))
        if wrong := [difference for difference in differences if difference.kind]:
            return min(wrong, key=lambda difference: difference.kind is Mismatch.ROUNDING)
        error = max((difference.error for difference in differences), default=0.0)
        return Difference(None, error, gap=0.0, compared=sum(d.compared for d in differences))

    def _parts_of(self, answer: Any) -> Mapping[Any, Any] | Difference:
        if isinstance(self.value, dict):
            fields = fields_of(answer)
            if fields is None:
                return _wrong_type(self.value, answer)
            loosely = {bare(str(name)): part for name, part in fields.items()}
            return {n: loosely[bare(n)] for n in self.value if bare(n) in loosely} | dict(fields)
        if not isinstance(answer, list | tuple) and not np.ndim(answer):
            return _wrong_type(self.value, answer)
        items, shape = list(answer), (len(answer),)
        if min(self.value.shape) > 1 and all(isinstance(row, list | tuple) for row in items):
            columns = list(zip(*items, strict=False))
            ragged = any(len(row) != len(columns) for row in items)
            shape = shape if ragged else (len(items), len(columns))  # type: ignore[assignment]
            items = [item for column in columns for item in column]
        if not same_size(self.value.shape, shape):
            return Difference(Mismatch.SIZE, first=Element((), self.value.shape, shape))
        return dict(enumerate(items, 1))


def _wrong_type(octave: Value, answer: Any) -> Difference:
    return Difference(Mismatch.TYPE, first=Element((), type(octave), type(answer).__name__))


def noise_limit(run: Run, output: Value) -> float:
    """Noise above this is no floor: it is a jump, or a problem that is ill-conditioned."""
    return TOLERANCE * largest(*run.case.arguments, output)


def expectations(run: Run, leeway: Leeway = Leeway()) -> list[Expectation]:  # noqa: B008
    """The outputs of an Octave run, each with its floor."""
    data = largest(*run.case.arguments) or np.inf

    def expectation(output: Value, noise: Array) -> Expectation:
        if isinstance(output, str):
            return ExpectedText(output)
        if not isinstance(output, np.ndarray):
            parts: Any = output.items() if isinstance(output, dict) else enumerate(output.items, 1)
            return ExpectedTree(output, {key: expectation(part, noise) for key, part in parts})
        size = np.abs(np.where(np.isfinite(output), output, 0) * 1.0)
        axis = None if is_vector(output) else 0
        # An element that is lost beside its neighbours and the data is zero, give or take.
        zero = 8 * _EPS * np.minimum(size.max(axis=axis, keepdims=True, initial=0), data)
        floor = np.where(noise <= noise_limit(run, output), noise, 0)
        single = 1e-5 * size.max(initial=0) if output.dtype == np.float32 else 0
        return Expected(output, floor + np.where(size <= zero, zero, 0), noise + single, leeway)

    noises = run.noise or [np.zeros((1, 1))] * len(run.outputs)
    return list(map(expectation, run.outputs, noises))
