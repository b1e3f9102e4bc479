"""Search for a short NumPy expression that gives a wanted value from the values at hand."""

import ast
import cmath
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import chain, islice, product
from typing import Any, NamedTuple

import numpy as np

from pyport.core.compare import Expected, as_numbers
from pyport.core.values import Array, largest

MAX_PARTS = 18  # that a formula is built from
MAX_SIZE = 1000  # of each, in numbers
MAX_NEAR = 200  # formulas that are looked at closely

_UNARY = (
    "len({0})",
    "{0}.shape[1]",
    "{0}.T",
    "{0}[:, 1:]",
    "2 * {0}",
    "np.square({0})",
    "np.sqrt({0})",
    "np.sum({0})",
    "np.sum({0}, axis=0)",
    "np.sum(np.square({0}))",
    "np.mean({0})",
    "np.mean({0}, axis=0)",
    "np.std({0}, axis=0, ddof=1)",
)
_BINARY = ("{0} / {1}", "{0} * {1}", "{0} - {1}", "{0} + {1}", "{0} @ {1}", "{0}.T @ {1}")
_OPERATIONS: dict[str, Callable[..., Any]] = {
    form: eval(f"lambda a, b=None: {form.format('a', 'b')}") for form in _UNARY + _BINARY
}


class Scope(NamedTuple):
    """What each name holds at a place in a port, on one case."""

    own: dict[str, Any]
    outer: dict[str, Any]


class Goal(NamedTuple):
    scope: Scope
    wanted: Array

    def is_met_by(self, text: str) -> bool:
        expected = Expected(self.wanted, 1e-12 * largest(self.wanted))
        return expected.compare(value_of(text, self.scope)).kind is None


class _Term(NamedTuple):
    form: str
    operands: tuple["_Term", ...]
    value: Array

    @property
    def text(self) -> str:
        operands = [f"({operand.text})" for operand in self.operands]
        text = self.form.format(*operands) if operands else self.form
        return ast.unparse(ast.parse(text))  # without the needless parentheses


def value_of(text: str, scope: Scope) -> Array | None:
    """None if it fails, or is not numbers."""
    try:
        return as_numbers(eval(text, {"np": np} | scope.outer | scope.own))
    except Exception:
        return None


def formula(parts: Sequence[str], goals: Sequence[Goal], like: str) -> str | None:
    """The shortest that meets every goal, of those with up to two operations on these parts.

    A row and a column meet the same goals, so one shaped as `like`, or as Octave's, leads.
    """
    scope, wanted = max(goals, key=lambda goal: np.count_nonzero(goal.wanted))
    old = value_of(like, scope)
    shape = old.shape if old is not None and old.size == wanted.size else wanted.shape
    values = ((text, value_of(text, scope)) for text in dict.fromkeys(parts))
    terms = [_Term(t, (), v) for t, v in values if v is not None and 0 < v.size <= MAX_SIZE]
    terms = [term for term in terms if term.value.any()][:MAX_PARTS]
    if any(term.value.ndim == 1 for term in terms):  # then a column would broadcast against it
        upright = (
            t for t in terms if t.value.ndim == 2 and 1 in t.value.shape and t.value.size > 1
        )
        terms += [_Term("np.ravel({0})", (term,), term.value.ravel()) for term in upright]
    for level in _levels(terms, wanted.size):
        # One element rules out nearly all, and quickly.
        near = (t for t in level if cmath.isclose(t.value.flat[-1], wanted.flat[-1]))
        ranks = {t.text: t.value.shape != shape for t in islice(near, MAX_NEAR)}
        for text in sorted(ranks, key=lambda text: (ranks[text], len(text))):
            if all(goal.is_met_by(text) for goal in goals):
                return text
    return None


def _levels(parts: list[_Term], size: int) -> Iterator[Iterable[_Term]]:
    """The terms that have this many numbers: with one operation or none, then with two."""
    most = max([size, *(part.value.size for part in parts)])
    once = list(_applied(parts, product(parts, parts), range(1, most + 1)))
    yield (term for term in parts + once if term.value.size == size)
    yield _applied(once, chain(product(parts, once), product(once, parts)), [size])


def _applied(
    singles: list[_Term], pairs: Iterator[tuple[_Term, _Term]], sizes: Container[int]
) -> Iterator[_Term]:
    """Each operation on these, if its result has one of the sizes."""
    suited: dict[object, Sequence[str]] = {}  # the forms that do, by their operands' shapes
    for operands in chain(zip(singles), pairs):
        values = [operand.value for operand in operands]
        shapes = tuple(value.shape for value in values)
        if shapes not in suited:
            forms = _BINARY if values[1:] else _UNARY
            suited[shapes] = [form for form in forms if _size_of(form, values) in sizes]
        for form in suited[shapes]:
            yield _Term(form, operands, np.asarray(_OPERATIONS[form](*values)))


def _size_of(form: str, values: list[Array]) -> int:
    try:
        return int(np.size(_OPERATIONS[form](*values)))
    except (IndexError, TypeError, ValueError):
        return 0
