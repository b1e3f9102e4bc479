"""The alternative to pyport: a plain oct2py script that asserts theta and J_history."""

import numpy as np
from oct2py import octave

from pyport import gradientDescentMulti, meanNormalization
from pyport.course.files import HOUSING, ORIGINALS

if __name__ == "__main__":
    data = np.loadtxt(HOUSING, delimiter=",")
    x, y, ones, zero = data[:, :2], data[:, 2:], np.ones((47, 1)), np.zeros((3, 1))
    octave.addpath(str(ORIGINALS))
    theirs = octave.gradientDescentMulti(
        np.hstack([ones, octave.meanNormalization(x)]), y, zero, 0.01, 1500.0, nout=2
    )
    ours = gradientDescentMulti(np.hstack([ones, meanNormalization(x)[0]]), y, zero, 0.01, 1500)
    for a, b in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(a, b.ravel(), rtol=1e-12)
