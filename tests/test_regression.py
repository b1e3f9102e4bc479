"""The ports' arguments, and the few places where they refuse what Octave lets through."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from pyport import computeCostMulti, gradientDescentMulti, meanNormalization

X, Y, THETA = [[1, 2], [1, 4], [1, 7]], [3, 5, 6], [1, -1]
VECTORS = [list, np.array, lambda v: np.array(v, np.float32)[:, None], pd.Series, pd.DataFrame]


@pytest.mark.parametrize("table", [list, np.array, pd.DataFrame])
@pytest.mark.parametrize("vector", VECTORS)
def test_every_form_gives_octaves_answer(original, table, vector):
    x, y, theta = table(X), vector(Y), vector(THETA)
    cost = computeCostMulti(x, y, theta)
    assert type(cost) is float and cost == pytest.approx(
        original("computeCostMulti", X, Y, THETA)[0]
    )
    ours = [*gradientDescentMulti(x, y, theta, 0.01, 3.0), meanNormalization(y)[0].ravel()]
    theirs = [
        *original("gradientDescentMulti", X, Y, THETA, 0.01, 3),
        original("meanNormalization", Y)[0],
    ]
    for a, b in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(a, b, rtol=1e-14, strict=True)


def test_arguments_are_never_changed():
    x, y, theta = (np.array(v, float, order="F") for v in (X, Y, THETA))
    for array in (x, y, theta):
        array.flags.writeable = False
    assert not np.shares_memory(gradientDescentMulti(x, y, theta, 0.1, 0)[0], theta)
    gradientDescentMulti(x, y, theta, 0.1, 2)
    assert meanNormalization(y)[0].shape == (3,)


def test_zero_iterations(original):
    for theta, J_history in (
        gradientDescentMulti(X, Y, THETA, 0.1, 0),
        original("gradientDescentMulti", X, Y, THETA, 0.1, 0),
    ):
        assert theta.tolist() == THETA and J_history.shape == (0,)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_divergence(original):
    _, ours = gradientDescentMulti(X, Y, THETA, 100, 200)
    _, theirs = original("gradientDescentMulti", X, Y, THETA, 100, 200)
    assert np.isinf(ours).any() and np.isnan(ours).any()
    np.testing.assert_allclose(ours, theirs, rtol=1e-12)


def test_a_row_for_y(original):
    assert original("computeCostMulti", X, [Y], THETA)[0].shape == (3,)  # three "costs"
    with pytest.raises(ValueError, match=r"y has shape \(1, 3\).*np.ravel"):
        computeCostMulti(X, [Y], THETA)


@pytest.mark.parametrize("value", [1.0, 0.1])
def test_a_constant_column(original, value):
    x = np.column_stack([np.arange(47), np.full(47, value)])
    column = original("meanNormalization", x)[0][:, 1]
    assert np.isnan(column).all() or np.abs(column).min() > 0.9
    with pytest.raises(ValueError, match="column 2 .* constant.*ones after normalising"):
        meanNormalization(x)


def test_a_single_row(original):
    assert np.isnan(original("meanNormalization", [[5]])[0])
    with pytest.raises(ValueError, match="single row"):
        meanNormalization([[5, 6]])


def test_a_negative_count(original):
    assert original("gradientDescentMulti", X, Y, THETA, 0.1, -1)[0].tolist() == THETA
    with pytest.raises(ValueError, match="whole number, 0 or more"):
        gradientDescentMulti(X, Y, THETA, 0.1, -1)


def test_a_fractional_count(original):
    with pytest.raises(RuntimeError, match="conversion of 2.5"):
        original("gradientDescentMulti", X, Y, THETA, 0.1, 2.5)
    with pytest.raises(ValueError, match="whole number"):
        gradientDescentMulti(X, Y, THETA, 0.1, 2.5)


def test_a_wide_table(original):
    x = [[1, 2, 3], [3, 6, 9]]
    with pytest.raises(RuntimeError, match="out of bound"):
        original("meanNormalization", x)
    assert meanNormalization(x)[0] == pytest.approx(np.sqrt(0.5) * np.array([[-1] * 3, [1] * 3]))


def test_sizes_that_disagree(original):
    assert original("computeCostMulti", X, [3], THETA)[0].size == 1  # y is broadcast, and m is 1
    with pytest.raises(ValueError, match="y has 1 values but needs 3"):
        computeCostMulti(X, [3], THETA)
    with pytest.raises(ValueError, match="theta has 3 values but needs 2.*ones"):
        gradientDescentMulti(X, Y, [0, 0, 0], 0.1, 1)


def test_the_ports_load_nothing_heavy():
    code = "import sys; from pyport import gradientDescentMulti; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"oct2py", "scipy", "matplotlib", "rich", "pandas", "jinja2"} & set(loaded)
