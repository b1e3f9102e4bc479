"""What "match" means. docs/parity.md gives the reasons."""

import numbers
from typing import Any, NamedTuple

import numpy as np

from pyport.core.runs import Run, Value

TOLERANCE = 1e-10
_EPS = float(np.finfo(float).eps)


class Difference(NamedTuple):
    """How one Python value stands to Octave's."""

    kind: str | None  # None if they agree, else "type", "size", "NaN or Inf", "value" or "rounding"
    error: float = np.inf  # the largest: relative, and scaled so that TOLERANCE is the limit
    where: tuple[int, ...] = ()  # the first element that differs, counted from 1
    octave: Any = None  # that element, or the size
    python: Any = None
    compared: int = 0  # how many elements, not counting NaN


def as_numbers(value: Any) -> Value | None:
    """Anything numeric as a float or complex array; None for anything else."""
    if hasattr(value, "toarray"):
        value = value.toarray()
    try:
        array = np.asarray(value)
        if array.dtype == object and all(isinstance(v, numbers.Number) for v in array.flat):
            array = array.astype(float)
    except (ValueError, TypeError, OverflowError):
        return None
    if array.dtype.kind not in "biufc":
        return None
    array = array.astype(complex if array.dtype.kind == "c" else float, copy=False)
    return np.where(value.mask, np.nan, array) if hasattr(value, "filled") else array


def same_size(a: tuple[int, ...], b: tuple[int, ...]) -> bool:
    """A vector is the same vector flat, as a column or as a row. Nothing else is reshaped."""
    long_a, long_b = [n for n in a if n != 1], [n for n in b if n != 1]
    return a == b or (0 in a and 0 in b) or (long_a == long_b and len(long_a) <= 1)


def largest(*values: Value) -> float:
    """The largest finite magnitude among these values."""
    sizes = [np.abs(v[np.isfinite(v)].astype(complex)) for v in values if v.dtype.kind != "U"]
    return max((float(size.max()) for size in sizes if size.size), default=0.0)


class Expected:
    """One Octave output, with the rounding floor of each of its elements."""

    def __init__(self, value: Value, floor: Value | float = 0.0, doubt: Value | float = 0.0):
        self.value = value.astype(complex if np.iscomplexobj(value) else float)
        self.finite = np.isfinite(self.value)
        size = np.abs(np.where(self.finite, self.value, 0))
        self.allowed = TOLERANCE * size + floor + np.finfo(float).smallest_normal
        self.doubt = doubt  # a difference below this, but above the floor, proves nothing
        self.compared = int(np.count_nonzero(~np.isnan(self.value)))

    def compare(self, answer: Any) -> Difference:
        """Sizes first, then the places of NaN and Inf, then values."""
        octave, python = self.value, as_numbers(answer)
        if python is None:
            return Difference("type", python=type(answer).__name__)
        if not same_size(octave.shape, python.shape):
            return Difference("size", octave=octave.shape, python=python.shape)
        python = python.reshape(octave.shape)
        with np.errstate(all="ignore"):
            alike = (octave == python) | (np.isnan(octave) & np.isnan(python))
            misplaced = ~alike & ~(self.finite & np.isfinite(python))
            gap = np.where(alike, 0, np.where(misplaced, np.inf, np.abs(octave - python)))
            error = TOLERANCE * float((gap / self.allowed).max(initial=0))
        wrong = gap > self.allowed
        if not wrong.any():
            return Difference(None, error, compared=self.compared)
        certain = gap > self.doubt
        for kind, places in (("NaN or Inf", misplaced & certain), ("value", wrong & certain)):
            if places.any():
                return self._first(kind, error, places, python)
        return self._first("rounding", error, wrong, python)

    def _first(self, kind: str, error: float, wrong: Value, python: Value) -> Difference:
        flat = int(np.argmax(wrong.ravel(order="F")))
        index = np.unravel_index(flat, wrong.shape, order="F")
        where = (flat,) if wrong.size == max(wrong.shape, default=1) else index
        place = tuple(int(i) + 1 for i in where) if wrong.size > 1 else ()
        return Difference(kind, error, place, self.value[index].item(), python[index].item())


def noise_limit(run: Run, output: Value) -> float:
    """Noise above this is no floor: it is a jump, or a problem that is ill-conditioned."""
    return TOLERANCE * largest(*run.case.arguments, output)


def expectations(run: Run) -> list[Expected]:
    """The outputs of an Octave run, each with its floor."""
    data = largest(*run.case.arguments) or np.inf
    expected = []
    for k, output in enumerate(run.outputs):
        noise = run.noise[k] if run.noise else np.zeros(output.shape)
        size = np.abs(np.where(np.isfinite(output), output, 0) * 1.0)
        axis = None if output.size == max(output.shape) else 0
        # An element that is lost beside its neighbours and the data is zero, give or take.
        zero = 8 * _EPS * np.minimum(size.max(axis=axis, keepdims=True, initial=0), data)
        floor = np.where(noise <= noise_limit(run, output), noise, 0) + np.where(
            size <= zero, zero, 0
        )
        single = 1e-5 * size.max(initial=0) if output.dtype == np.float32 else 0
        expected.append(Expected(output, floor, noise + single))
    return expected
