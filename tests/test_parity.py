"""The main claim: on ex1data2.txt, theta and every element of J_history agree with Octave's."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pyport import assert_parity, gradientDescentMulti, meanNormalization
from pyport.course.files import FUNCTIONS, ORIGINALS, PORTS


@pytest.mark.parametrize("alpha", [0.001, 0.01, 0.1, 0.3, 1.0])
@pytest.mark.parametrize("start", [[0, 0, 0], [1, -2, 3], [5e5, -1e5, 2e4]])
def test_theta_and_J_history_agree(original, housing, alpha, start):
    x, y = housing
    ones = np.ones(len(y))

    x_octave = np.column_stack([ones, original("meanNormalization", x)[0]])
    theta_octave, J_octave = original("gradientDescentMulti", x_octave, y, start, alpha, 1500)

    x_python = np.column_stack([ones, meanNormalization(x)[0]])
    theta, J_history = gradientDescentMulti(x_python, y, start, alpha, 1500)

    assert_allclose(theta, theta_octave, rtol=1e-12, equal_nan=False, strict=True)
    assert_allclose(J_history, J_octave, rtol=1e-12, equal_nan=False, strict=True)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_parity_test_can_be_one_line(name):
    assert_parity(ORIGINALS / f"{name}.m", PORTS)
