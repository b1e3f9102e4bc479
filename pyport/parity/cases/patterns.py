"""What can be true of a whole array, such as symmetry: how to see it, and how to make it so."""

from enum import Enum, auto

import numpy as np

from pyport.core.values import Array


class Pattern(Enum):
    ONES_COLUMN = auto()
    ONES_ROW = auto()
    SYMMETRIC = auto()
    DEFINITE = auto()
    UPPER = auto()
    LOWER = auto()
    ORTHONORMAL = auto()
    CENTRED = auto()
    STANDARD = auto()  # centred, with a standard deviation of 1
    COLUMN_SUMS = auto()  # are 1
    ROW_SUMS = auto()
    COLUMN_NORMS = auto()
    ROW_NORMS = auto()
    ONE_HOT = auto()
    ASCENDING = auto()
    DESCENDING = auto()


SQUARE = {Pattern.SYMMETRIC, Pattern.DEFINITE, Pattern.UPPER, Pattern.LOWER}
SUMS = {Pattern.COLUMN_SUMS: 0, Pattern.ROW_SUMS: 1}
_NORMS = {Pattern.COLUMN_NORMS: 0, Pattern.ROW_NORMS: 1}
CURVED = {Pattern.ORTHONORMAL, Pattern.STANDARD, *_NORMS}  # an average of two such arrays is none


def _close(a: Array, b: Array | float) -> bool:
    return bool(np.allclose(a, b, rtol=0, atol=1e-9))


def patterns_of(given: Array) -> set[Pattern]:
    if given.ndim != 2 or given.size < 2 or np.iscomplexobj(given):
        return set()
    a = given.astype(float)
    if not np.isfinite(a).all():
        return set()
    found = _of_table(a) if min(a.shape) > 1 else _of_vector(a.ravel())
    # Whole numbers add up to 0 or 1 by accident.
    if (a != a.round()).any():
        found |= {p for p, axis in SUMS.items() if (a >= 0).all() and _close(a.sum(axis), 1)}
        found |= {p for p, axis in _NORMS.items() if _close(np.linalg.norm(a, axis=axis), 1)}
        if len(a) > 2 and _close(a.mean(axis=0) / np.abs(a).max(), 0) and a.shape[1] > 1:
            found.add(Pattern.STANDARD if _close(a.std(axis=0, ddof=1), 1) else Pattern.CENTRED)
    return found


def _of_vector(a: Array) -> set[Pattern]:
    steps = np.diff(a)
    holds = {
        Pattern.ASCENDING: (steps >= 0).all(),
        Pattern.DESCENDING: (steps < 0).all() and len(a) > 2,
    }
    return {pattern for pattern, does in holds.items() if does}


def _of_table(a: Array) -> set[Pattern]:
    rows, columns = a.shape
    holds = {
        Pattern.ONES_COLUMN: (a[:, 0] == 1).all(),
        Pattern.ONES_ROW: (a[0] == 1).all(),
        Pattern.ONE_HOT: np.isin(a, (0, 1)).all() and (a.sum(axis=1) == 1).all(),
    }
    if rows >= columns and _close(np.linalg.norm(a, axis=0), 1) and not np.isin(a, (0, 1)).all():
        holds[Pattern.ORTHONORMAL] = _close(a.T @ a, np.eye(columns))
    if rows == columns and not holds.get(Pattern.ORTHONORMAL):
        symmetric = _close((a - a.T) / (np.abs(a).max() or 1), 0)
        holds |= {
            Pattern.SYMMETRIC: symmetric,
            Pattern.DEFINITE: symmetric and np.linalg.eigvalsh(a)[0] > -1e-9 * np.abs(a).max(),
            Pattern.UPPER: not np.tril(a, -1).any(),
            Pattern.LOWER: not np.triu(a, 1).any(),
        }
    return {pattern for pattern, does in holds.items() if does}


@np.errstate(all="ignore")
def imposed(patterns: set[Pattern], a: Array, random: np.random.Generator) -> Array:
    if Pattern.ONE_HOT in patterns:
        return np.array([np.eye(a.shape[1])[k % a.shape[1]] for k in random.permutation(len(a))])
    if Pattern.ORTHONORMAL in patterns:
        return np.linalg.qr(a)[0] if len(a) >= a.shape[1] else a
    if patterns & SQUARE:
        a = _square(patterns, a)
    if patterns & {Pattern.CENTRED, Pattern.STANDARD}:
        a = a - a.mean(axis=0)
        a = a / a.std(axis=0, ddof=1) if Pattern.STANDARD in patterns else a
    if patterns & {Pattern.ASCENDING, Pattern.DESCENDING}:
        ordered = np.sort(a, axis=None)
        ordered[1:] += np.cumsum(np.diff(ordered) == 0)  # no two are equal
        a = ordered[:: 1 if Pattern.ASCENDING in patterns else -1].reshape(a.shape)
    for pattern, axis in SUMS.items():
        a = a / a.sum(axis, keepdims=True) if pattern in patterns else a
    for pattern, axis in _NORMS.items():
        a = a / np.linalg.norm(a, axis=axis, keepdims=True) if pattern in patterns else a
    if Pattern.ONES_COLUMN in patterns:
        a[:, 0] = 1
    if Pattern.ONES_ROW in patterns:
        a[0] = 1
    return a


def _square(patterns: set[Pattern], a: Array) -> Array:
    if Pattern.DEFINITE in patterns:
        a = a @ a.T / len(a) + np.eye(len(a)) * np.square(a).mean() / 2
    elif Pattern.SYMMETRIC in patterns:
        a = np.triu(a) + np.triu(a, 1).T
    a = np.triu(a) if Pattern.UPPER in patterns else a
    return np.tril(a) if Pattern.LOWER in patterns else a


def is_sound(a: Array, patterns: set[Pattern], *, mask: bool) -> bool:
    """Whether these values are free of accidents: a constant column, an empty row, a lost rank."""
    if not np.isfinite(a).all():
        return False
    if a.ndim != 2 or min(a.shape) < 2:
        return a.size < 2 or bool(np.ptp(a))
    if mask:
        return Pattern.ONE_HOT in patterns or all(a.any(axis).all() for axis in (0, 1))
    varied = np.ptp(a, axis=0)[int(Pattern.ONES_COLUMN in patterns) :].all()
    return bool(varied and a.any(axis=1).all() and np.linalg.cond(a / np.abs(a).max(axis=0)) < 50)
