"""Fit a line, a plane or more by the course's gradient descent."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyport.core.errors import PyportError
from pyport.fitting.choices import Column, Selection
from pyport.fitting.convergence import CLOSE, Outlook
from pyport.fitting.reduction import Reduced, reduce_and_sample
from pyport.fitting.refusals import (
    MAX_ITERATIONS,
    as_floats,
    check_settings,
    check_table,
    check_width,
)
from pyport.regression import Array, computeCostMulti, gradientDescentMulti


@dataclass(repr=False, eq=False)
class Fit:
    """theta, intercept first, applies to (x - mu) / sigma. Unnormalised, mu is 0 and sigma 1."""

    theta: Array
    J_history: Array
    mu: Array
    sigma: Array
    alpha: float
    normalized: bool
    names: list[str]  # of the features, then the target
    outlook: Outlook
    reduced: Reduced
    sample: Array  # some rows of [x y]
    labels: tuple[object, ...] = ()  # of the features, if they came from pandas

    @property
    def rows(self) -> int:
        return self.reduced.rows

    @property
    def iterations(self) -> int:
        return len(self.J_history)

    @property
    def cost(self) -> float:
        return self.cost_at(self.theta)

    @property
    def least_squares(self) -> Array:
        return self.outlook.best

    @property
    def converged(self) -> bool:
        return self.outlook.distance(self.theta) <= CLOSE

    @property
    def coefficients(self) -> Array:
        """The intercept and the slopes, in the data's own units."""
        slopes = self.theta[1:] / self.sigma
        return np.array([self.theta[0] - slopes @ self.mu, *slopes])

    def cost_at(self, theta: Array) -> float:
        return computeCostMulti(*self.reduced.problem(self.mu, self.sigma), theta)

    def predict(self, x: ArrayLike) -> Any:
        """In raw units: a float for one example, and an array for a table or a list of them."""
        n, features = len(self.mu), self.names[:-1]
        values = as_floats(self._by_label(x) if hasattr(x, "keys") else x, "x")
        rows = values[..., None] if n == 1 and values.ndim < 2 else values
        if rows.ndim not in (1, 2) or rows.shape[-1] != n:
            raise PyportError(
                f"cannot predict from shape {values.shape}; give {n} number{'s' * (n > 1)} "
                f"for each example: {', '.join(features)}"
            )
        predicted = self.theta[0] + ((rows - self.mu) / self.sigma) @ self.theta[1:]
        return predicted if predicted.ndim else float(predicted)

    def epochs(self, every: int) -> Iterator[tuple[int, Array]]:
        """theta at epochs 0, every, 2 * every and so on. Epoch k is after k + 1 iterations."""
        stops = range(1, self.iterations + 1, every)
        path = descend(*self.reduced.problem(self.mu, self.sigma), self.alpha, stops)
        return zip(range(0, self.iterations, every), path, strict=True)

    def as_json(self) -> dict[str, Any]:
        fields = "rows theta mu sigma cost alpha iterations converged least_squares coefficients"
        return {name: np.asarray(getattr(self, name)).tolist() for name in fields.split()}

    def _by_label(self, x: Any) -> Any:
        """A DataFrame, Series or dict, with its features in the order that they were fitted in."""
        labels = self.labels or self.names[:-1]
        given = list(x.keys())
        if all(given.count(label) == 1 for label in labels):
            return np.stack([as_floats(x[label], str(label)) for label in labels], axis=-1)
        several_examples = len(labels) == 1 and np.ndim(x) == 1
        named = any(isinstance(label, str) for label in self.labels) or isinstance(x, dict)
        if named and any(isinstance(key, str) for key in given) and not several_examples:
            raise PyportError(
                f"cannot predict from {', '.join(map(str, given))}; give each feature once, by "
                f"its name: {', '.join(map(str, labels))}"
            )
        return x


def fit_arrays(
    x: ArrayLike, y: ArrayLike, alpha: float | None, iterations: int | None, normalize: bool
) -> Fit:
    check_settings(alpha, iterations)
    features, target = as_floats(x, "x"), as_floats(y, "y")
    features = features[:, None] if features.ndim == 1 else features
    if (
        features.ndim != 2
        or target.shape not in ((len(features),), (len(features), 1))
        or not features.size
    ):
        raise PyportError(
            f"x has shape {features.shape} and y {target.shape}; give x a row for each example, "
            "and y one value for each row"
        )
    n = features.shape[1]
    labels = tuple(getattr(x, "columns", [x.name] if hasattr(x, "name") else []))
    given = [*(labels or [None] * n), getattr(y, "name", None)]
    selection = Selection(
        [Column(k, label if isinstance(label, str) else "") for k, label in enumerate(given, 1)]
    )
    names = selection.names

    def blocks() -> Iterator[Array]:
        step = 1 + 200_000 // (n + 1)
        for start in range(0, len(features), step):
            block = np.column_stack([features[start : start + step], target[start : start + step]])
            if not np.isfinite(block).all():
                row, column = np.argwhere(~np.isfinite(block))[0]
                raise PyportError(
                    f"{names[column]} (column {column + 1}) is {block[row, column]} in row "
                    f"{start + row + 1}, counting from 1; fill it in, or drop the row"
                )
            yield block

    check_width(n + 1)
    result = fit_reduced(*reduce_and_sample(blocks()), selection, alpha, iterations, normalize)
    return replace(result, labels=labels) if len(set(labels)) == n else result


def fit_reduced(
    reduced: Reduced,
    sample: Array,
    selection: Selection,
    alpha: float | None,
    iterations: int | None,
    normalize: bool,
) -> Fit:
    check_table(reduced, selection)
    n, names = len(reduced.means) - 1, selection.names
    mu, sigma = scaling(reduced, normalize)
    outlook = Outlook(reduced, mu, sigma)
    if alpha is not None and alpha >= outlook.stable_alpha:
        raise PyportError(
            f"alpha {alpha:g} makes the cost diverge; the largest stable alpha here is "
            f"{outlook.stable_alpha:.6g}. Give a smaller one, or none"
        )
    rate = outlook.alpha if alpha is None else float(alpha)
    count = _enough(outlook, rate) if iterations is None else int(iterations)
    theta, J_history = gradientDescentMulti(
        *reduced.problem(mu, sigma), np.zeros(n + 1), rate, count
    )
    result = Fit(theta, J_history, mu, sigma, rate, normalize, names, outlook, reduced, sample)
    if iterations is None and not result.converged:
        raise _out_of_reach(result)
    return result


def scaling(reduced: Reduced, normalize: bool) -> tuple[Array, Array]:
    """mu and sigma."""
    mu, sigma = reduced.means[:-1], reduced.deviations[:-1]
    return (mu, sigma) if normalize else (np.zeros_like(mu), np.ones_like(sigma))


def descend(x: Array, y: Array, alpha: float, stops: Iterable[int]) -> Iterator[Array]:
    """theta after each of these numbers of iterations, starting from zero."""
    theta, done = np.zeros(x.shape[1]), 0
    for stop in stops:
        theta, done = gradientDescentMulti(x, y, theta, alpha, stop - done)[0], stop
        yield theta


def _enough(outlook: Outlook, alpha: float) -> int:
    """A count that converges with room to spare; or, if none is in reach, one that shows it."""
    n = len(outlook.best)
    reach = min(MAX_ITERATIONS, 2e7 / n / (1 + n * n / 1e4))  # about half a minute's work
    if outlook.iterations(alpha, 100 * CLOSE) > reach:
        return int(min(1500, reach / 100))
    return int(min(outlook.iterations(alpha, CLOSE / 100), reach))


def _out_of_reach(result: Fit) -> PyportError:
    outlook = result.outlook
    needed = outlook.iterations(result.alpha, CLOSE)
    if result.alpha < outlook.alpha / 2:
        why = f"alpha is small for this table; try {outlook.alpha:g}"
    elif result.alpha > 0.99 * outlook.stable_alpha:
        why = f"alpha is at the edge of diverging; try {outlook.alpha:g}"
    elif not result.normalized:
        why = "the features are far apart in scale, or far from 0; let them be normalised"
    else:
        why = "some features nearly repeat the others; drop one of them"
    return PyportError(
        f"the descent did not converge: after {result.iterations:,} iterations at alpha "
        f"{result.alpha:g}, theta is still {outlook.distance(result.theta):.2g} from least squares "
        f"(relative), and it would take about {needed:.2g}. That is because {why}. "
        "To see the unconverged theta, give a number of iterations"
    )
