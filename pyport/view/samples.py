"""A few elements of a traced value, spelt as each language would name them."""

import math
from typing import NamedTuple

import numpy as np

from pyport.core.explanation import Comparison, Sample
from pyport.core.runs import Site, SiteKind
from pyport.core.values import Value
from pyport.view.differences import digits_apart

_DIGITS = 8
_ELEMENTS = 3


class Spelt(NamedTuple):
    name: str  # with the elements meant, if they are not all: J(4:6), or J[3:6]
    numbers: list[str]
    size: str
    differing: int | None = None  # among `numbers`
    origin: str = ""  # its line and pass, where those are not the ones on show


def spelt_pair(comparison: Comparison) -> tuple[Spelt | None, Spelt | None]:
    """Octave's and Python's, with enough digits to show a difference."""
    octave, python, k = comparison.octave, comparison.python, comparison.differing
    digits = _DIGITS
    if octave and python and k is not None:
        digits = digits_apart(octave.numbers[k], python.numbers[k])
    return (
        octave and _spelt(octave, digits, octave=True)._replace(differing=k),
        python and _spelt(python, digits, octave=False)._replace(differing=k),
    )


def spelt_value(name: str, value: Value) -> Spelt:
    """An argument or an output of Octave's."""
    if isinstance(value, str):
        return Spelt(name, [repr(value[:60])], "")
    if not isinstance(value, np.ndarray):
        return Spelt(name, [], "a struct" if isinstance(value, dict) else "a cell array")
    numbers = tuple(value.ravel(order="F")[:_ELEMENTS] * 1.0)
    return _spelt(Sample(Site("", 0, name), 0, value.shape, numbers), _DIGITS, octave=True)


def _spelt(sample: Sample, digits: int, *, octave: bool) -> Spelt:
    site, shape, count = sample.site, sample.shape, math.prod(sample.shape)
    name = f"output {site.position + 1}" if site.kind is SiteKind.RETURN else site.variable
    name = name or "printed"
    size = f"size {'×'.join(map(str, shape))}" if octave else f"shape {shape}"
    if not count:
        name += " is empty"
    elif not sample.numbers:
        size += ", too large to keep"
    elif count > len(sample.numbers):
        name += _elements(sample, octave=octave)
    elif shape == ((1, 1) if octave else ()):
        size = ""
    numbers = [f"{number:.{digits}g}" for number in sample.numbers]
    if octave:
        numbers = [number.replace("nan", "NaN").replace("inf", "Inf") for number in numbers]
    return Spelt(name, numbers, size)


def _elements(sample: Sample, *, octave: bool) -> str:
    shape = sample.shape
    if octave and math.prod(shape) == max(shape):
        shape = (max(shape),)
    ends = sample.start, sample.start + len(sample.numbers) - 1
    axes = [(int(a), int(b)) for a, b in np.unravel_index(ends, shape, order="F")]
    first = [str(a + octave) for a, _ in axes]
    brackets = "({})" if octave else "[{}]"
    if sum(a != b for a, b in axes) > 1 or any(a != b for a, b in axes[1:]) and shape[0] > 1:
        return f", by column from {brackets.format(', '.join(first))}"
    parts = (own if a == b else f"{own}:{b + 1}" for own, (a, b) in zip(first, axes, strict=True))
    return brackets.format(", ".join(parts))
