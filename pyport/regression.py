"""The course's three functions, translated loop for loop from octave_ref/.

Vectors may be flat or columns: lists, arrays or pandas objects. They come back flat.
The first line of each function sees to that, with the helpers at the end of this file.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


def computeCostMulti(x: ArrayLike, y: ArrayLike, theta: ArrayLike) -> float:
    """Half the mean squared error of x @ theta.

    x is (m, n), y is (m,) and theta is (n,).
    """
    # Python only: accept lists and columns too.
    x, y, theta = _problem(x, y, theta)
    m = len(y)
    H = x.dot(theta)
    S = ((H - y) ** 2).sum()
    J = S / (2 * m)
    return float(J)


def gradientDescentMulti(
    x: ArrayLike, y: ArrayLike, theta: ArrayLike, alpha: float, iterations: int
) -> tuple[Array, Array]:
    """Step theta downhill; keep each step's cost.

    x is (m, n), y is (m,) and theta is (n,).
    J_history is (iterations,).
    """
    # Python only: accept lists and columns too,
    # and copy theta, as Octave does on a call.
    x, y, theta, alpha, iterations = _descent(x, y, theta, alpha, iterations)
    m = len(y)  # number of rows
    n = x.shape[1]  # number of features
    h = np.zeros(n)
    J_history = np.zeros(iterations)
    for i in range(iterations):
        # sum of all hypothesis * x
        for j in range(n):
            H = x.dot(theta)
            h[j] = (H - y).dot(x[:, j])
        # update theta
        for j in range(n):
            theta[j] = theta[j] - alpha * (h[j] / m)
        # add history
        J_history[i] = computeCostMulti(x, y, theta)
    return theta, J_history


def meanNormalization(x: ArrayLike) -> tuple[Array, Array, Array]:
    """Give each column mean 0 and deviation 1.

    x and x_normal are (m, n); mu and sigma are (n,).
    """
    # Python only: accept a list or a flat vector,
    # and refuse a column that does not vary.
    x, shape = _features(x)
    m = x.shape[0]
    n = x.shape[1]
    x_normal = x.copy()
    mu = np.zeros(n)
    sigma = np.zeros(n)
    for i in range(n):
        mu[i] = np.mean(x[:, i])
        sigma[i] = np.std(x[:, i], ddof=1)
    for i in range(n):
        for j in range(m):
            x_normal[j, i] = (x[j, i] - mu[i]) / sigma[i]
    return x_normal.reshape(shape), mu, sigma


# Argument handling. Nothing below this line is part of the translation.


def _table(x: ArrayLike) -> Array:
    """x as an (m, n) float array, stored by columns as in Octave. A flat x is one column."""
    x = np.asarray(x, dtype=float, order="F")
    if x.ndim > 2 or x.size == 0:
        raise ValueError(f"x has shape {x.shape}; give a table with one row per example")
    return x if x.ndim == 2 else x.reshape(-1, 1)


def _vector(v: ArrayLike, name: str, size: int, per: str) -> Array:
    """v as a flat float array of the given size."""
    v = np.asarray(v, dtype=float)
    if v.shape == (size,):
        return v
    if v.ndim > 1 and v.shape[1:] != (1,):
        raise ValueError(
            f"{name} has shape {v.shape}, a row or a table; "
            f"give it flat or as a column, for example np.ravel({name})"
        )
    if v.size != size:
        raise ValueError(f"{name} has {v.size} values but needs {size}; give one per {per}")
    return v.ravel()


def _problem(x: ArrayLike, y: ArrayLike, theta: ArrayLike) -> tuple[Array, Array, Array]:
    """x, y and theta as float arrays whose sizes agree."""
    x = _table(x)
    m, n = x.shape
    y = _vector(y, "y", m, "row of x")
    return x, y, _vector(theta, "theta", n, "column of x (has x its column of ones?)")


def _descent(
    x: ArrayLike, y: ArrayLike, theta: ArrayLike, alpha: float, iterations: int
) -> tuple[Array, Array, Array, float, int]:
    """The arguments of a descent, with a theta of its own to update."""
    x, y, theta = _problem(x, y, theta)
    if np.size(alpha) != 1:
        raise ValueError(f"alpha has shape {np.shape(alpha)}; give one number")
    if np.size(iterations) != 1 or not (iterations >= 0 and iterations % 1 == 0):
        raise ValueError(f"iterations is {iterations}; give a whole number, 0 or more")
    return x, y, theta.copy(), float(np.ravel(alpha)[0]), int(np.ravel(iterations)[0])


def _features(x: ArrayLike) -> tuple[Array, tuple[int, ...]]:
    """x as a table whose columns all vary, and the shape that it came in."""
    table = _table(x)
    if len(table) == 1:
        raise ValueError("x has a single row, so no spread to divide by; give two rows or more")
    # Not sigma == 0: rounding gives a column of 0.1s a sigma of 1e-17.
    constant = np.flatnonzero(table.max(axis=0) == table.min(axis=0))
    if constant.size:
        raise ValueError(
            f"column {constant[0] + 1} of x, x[:, {constant[0]}], is constant, so its sigma is 0; "
            "drop it, and add the column of ones after normalising"
        )
    return table, np.shape(x)
