"""The settings and tables that a fit refuses, each with its cause."""

import math
import numbers
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from pyport.core.errors import PyportError
from pyport.fitting.reduction import Reduced
from pyport.regression import Array

MAX_FEATURES = 500
MAX_ITERATIONS = 1_000_000


class Unclear(Exception):
    """The line of a data file, counted from 0 (or None), that cannot be read, and why."""


def check_settings(alpha: float | None, iterations: int | None) -> None:
    if alpha is not None and not (isinstance(alpha, numbers.Real) and 0 < alpha < math.inf):
        raise PyportError(f"alpha is {alpha!r}; give a number above 0, such as 0.01")
    whole = isinstance(iterations, numbers.Real) and iterations % 1 == 0
    if iterations is not None and not (whole and 0 <= iterations <= MAX_ITERATIONS):
        raise PyportError(
            f"iterations is {iterations!r}; give a whole number from 0 to the limit, "
            f"{MAX_ITERATIONS:,}"
        )


def check_table(reduced: Reduced, names: Sequence[str] | None) -> None:
    """Refuse a table that has no single sensible fit."""
    n = len(reduced.means) - 1
    check_width(n)
    if reduced.rows <= n:
        raise PyportError(
            f"too few rows: {reduced.rows}, for {n} feature{'s' * (n > 1)} and an intercept; "
            f"give at least {n + 1}"
        )
    columns = zip(names or default_names(n), reduced.means, reduced.deviations, strict=True)
    for k, (name, mean, spread) in enumerate(columns):
        if k < n and spread == 0:
            raise PyportError(
                f"{name} (column {k + 1}) is constant, so it explains nothing; "
                "drop it. The column of ones is added for you, after normalising"
            )
        if not (abs(mean) < 1e100 and spread < 1e100) or 0 < spread < 1e-100:
            raise PyportError(
                f"{name} (column {k + 1}) is outside 1e-100 to 1e100; change its units"
            )


def check_width(n: int) -> None:
    if n < 1:
        raise PyportError("the table has one column; give the features, and then the target last")
    if n > MAX_FEATURES:
        raise PyportError(f"{n} features are over the limit of {MAX_FEATURES}; keep fewer")


def default_names(n: int) -> list[str]:
    return [*(f"x{k + 1}" for k in range(n)), "y"]


def as_floats(values: ArrayLike, name: str) -> Array:
    try:
        if np.iscomplexobj(values) or np.ma.isMaskedArray(values) and np.ma.is_masked(values):
            raise ValueError("some values are complex or masked")
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise PyportError(f"{name} is not a table of numbers ({error}); convert it first") from None
