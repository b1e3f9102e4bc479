"""The settings and tables that a fit refuses, each with its cause."""

import math
import numbers
from datetime import date, timedelta

import numpy as np
from numpy.typing import ArrayLike

from pyport.core.errors import PyportError
from pyport.fitting.choices import Selection
from pyport.fitting.reduction import Reduced
from pyport.regression import Array

MAX_FEATURES = 500
MAX_ITERATIONS = 1_000_000
_TIMES = (date, timedelta, np.datetime64, np.timedelta64)


class BadLine(PyportError):
    """A line of a data file, counted from 0, that cannot be read."""

    def __init__(self, index: int | None, reason: str) -> None:
        super().__init__(reason)
        self.index = index


def check_settings(alpha: float | None, iterations: int | None) -> None:
    if alpha is not None and not (isinstance(alpha, numbers.Real) and 0 < alpha < math.inf):
        raise PyportError(f"alpha is {alpha!r}; give a number above 0, such as 0.01")
    whole = isinstance(iterations, numbers.Real) and iterations % 1 == 0
    if iterations is not None and not (whole and 0 <= iterations <= MAX_ITERATIONS):
        raise PyportError(
            f"iterations is {iterations!r}; give a whole number from 0 to the limit, "
            f"{MAX_ITERATIONS:,}"
        )


def check_table(reduced: Reduced, selection: Selection) -> None:
    """Refuse a table that has no single sensible fit."""
    n = len(reduced.means) - 1
    if reduced.rows <= n:
        raise PyportError(
            f"too few rows: {reduced.rows}, for {n} feature{'s' * (n > 1)} and an intercept; "
            f"give at least {n + 1}"
        )
    spreads = reduced.deviations
    for k, (column, name) in enumerate(zip(selection.used, selection.names, strict=True)):
        where, mean, spread = f"{name} (column {column.number})", reduced.means[k], spreads[k]
        if k < n and spread == 0:
            raise PyportError(
                f"{where} is constant, so it explains nothing (the column of ones is added for "
                f"you, after normalising); drop it{selection.without(column)}"
            )
        if not (abs(mean) < 1e100 and spread < 1e100) or 0 < spread < 1e-100:
            raise PyportError(f"{where} is outside 1e-100 to 1e100; change its units")


def check_width(columns: int) -> None:
    if columns > MAX_FEATURES + 1:
        raise PyportError(
            f"{columns:,} columns are over the limit of {MAX_FEATURES} features and a target; "
            "keep fewer"
        )


def as_floats(values: ArrayLike, name: str) -> Array:
    try:
        array = np.asarray(values)
        if array.dtype.kind == "c" or np.ma.isMaskedArray(values) and np.ma.is_masked(values):
            raise ValueError("some values are complex or masked")
        types = set(map(type, array.flat)) if array.dtype == object else {array.dtype.type}
        if not any(issubclass(kind, _TIMES) for kind in types):
            return np.asarray(values if array.dtype == object else array, dtype=float)
    except (TypeError, ValueError) as error:
        raise PyportError(f"{name} is not a table of numbers ({error}); convert it first") from None
    raise PyportError(
        f"{name} holds dates or durations, which have no one value as numbers; count days from a "
        "fixed start, as in (dates - np.datetime64('2020-01-01')) / np.timedelta64(1, 'D'), "
        "both to fit and to predict"
    )
