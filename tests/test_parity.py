"""The main claim: on ex1data2.txt, theta and every element of J_history agree with Octave's.

This file stands alone. Copy it anywhere, change the names, and run pytest on it.
"""

import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import pyport

HOME = next(folder for folder in Path(pyport.__file__).parents if (folder / "octave_ref").is_dir())
ORIGINALS = HOME / "octave_ref"
HOUSING = HOME / "data" / "ex1data2.txt"


@pytest.mark.parametrize("alpha", [0.001, 0.01, 0.1, 0.3, 1.0])
@pytest.mark.parametrize("start", [[0, 0, 0], [1, -2, 3], [5e5, -1e5, 2e4]])
def test_theta_and_J_history_agree(octave, alpha, start):
    data = np.loadtxt(HOUSING, delimiter=",")
    x, y, ones = data[:, :2], data[:, 2:], np.ones((len(data), 1))
    start = np.array(start, dtype=float).reshape(3, 1)  # a flat array would reach Octave as a row

    x_octave = np.hstack([ones, octave.meanNormalization(x)])
    theta_octave, J_octave = octave.gradientDescentMulti(x_octave, y, start, alpha, 1500.0, nout=2)

    x_python = np.hstack([ones, pyport.meanNormalization(x)[0]])
    theta, J_history = pyport.gradientDescentMulti(x_python, y, start, alpha, 1500)

    assert_allclose(theta, theta_octave.ravel(), rtol=1e-12, equal_nan=False, strict=True)
    assert_allclose(J_history, J_octave.ravel(), rtol=1e-12, equal_nan=False, strict=True)


@pytest.mark.parametrize("name", ["computeCostMulti", "gradientDescentMulti", "meanNormalization"])
def test_a_parity_test_can_be_one_line(name):
    pyport.assert_parity(ORIGINALS / f"{name}.m", getattr(pyport, name))


@pytest.fixture(scope="session")
def octave(tmp_path_factory):
    """oct2py's Octave, with the originals on its path."""
    folder = shutil.copytree(ORIGINALS, tmp_path_factory.mktemp("octave"), dirs_exist_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)  # a file in the working folder would hide an original of its name
        patch.setenv("TERM", "dumb")  # or oct2py would leave it so
        patch.setenv("PATH", os.pathsep.join([os.environ["PATH"], f"{sys.prefix}/octave/bin"]))
        if program := shutil.which(os.environ.get("OCTAVE_EXECUTABLE") or "octave"):
            home = Path(program).resolve().parent.parent
            if (home / "conda-meta").is_dir():  # conda's Octave needs this unless it is activated
                patch.setenv("OCTAVE_HOME", str(home))
        from oct2py import octave

    octave.addpath(str(folder))
    yield octave
    octave.exit()  # or oct2py would delete any `octave-workspace` in the working folder
