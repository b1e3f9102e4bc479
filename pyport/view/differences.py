"""A difference between two values, in words."""

from pyport.core.compare import Difference, Element, Mismatch
from pyport.core.values import Cell

_TYPES = {str: "text", dict: "a struct", Cell: "a cell array"}


def describe(name: str, difference: Difference, *, widest: bool = False) -> str:
    """A clause that gives the first element that differs, or the widest gap, and both values."""
    name += "".join(f".{p}" if isinstance(p, str) else f"{{{p}}}" for p in difference.path)
    element = widest and difference.widest or difference.first
    if element is None:
        return f"{name} is there in Octave but not in Python"
    _, octave, python = element
    if difference.kind is Mismatch.TYPE and octave in _TYPES:
        return f"{name} is {_TYPES[octave]} in Octave, but in Python it is a {python}"
    if difference.kind is Mismatch.TYPE:
        return (
            f"{name} is numeric in Octave, but in Python it is a {python} that is no array of "
            "numbers"
        )
    if difference.kind is Mismatch.SIZE:
        return f"{name} is {'x'.join(map(str, octave))} in Octave but has shape {python} in Python"
    if isinstance(octave, str):
        return f"{name} is {octave[:200]!r} in Octave but {python[:200]!r} in Python"
    digits = digits_apart(octave, python)
    name += _index(element)
    return f"{name} is {octave:.{digits}g} in Octave but {python:.{digits}g} in Python"


def largest_gap(name: str, difference: Difference) -> str | None:
    """A sentence on the largest gap, if that is not at the first element that differs."""
    if not difference.widest or not difference.first or not difference.gap < float("inf"):
        return None
    if difference.widest.where == difference.first.where:
        return None
    return f"The largest gap: {describe(name, difference, widest=True)}."


def digits_apart(a: complex, b: complex) -> int:
    """Enough digits to show two of them differing, and at least 8."""
    return next((n for n in range(8, 17) if f"{a:.{n - 2}g}" != f"{b:.{n - 2}g}"), 17)


def _index(element: Element) -> str:
    return f"({', '.join(map(str, element.where))})" if element.where else ""
