"""Time twenty `assert_parity` tests beside the same tests on plain oct2py, each as a pytest run."""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from pyport.course.files import HOUSING, ORIGINALS

SHARED = """
import numpy as np, pytest, pyport

NAMES = (["computeCostMulti", "gradientDescentMulti", "meanNormalization"] * 7)[:20]
CALLS = {
    "computeCostMulti": "computeCostMulti([ones(47, 1), X], y, K * ones(3, 1))",
    "gradientDescentMulti": "gradientDescentMulti([ones(47, 1), X], y, K * ones(3, 1), 1e-8, 400)",
    "meanNormalization": "meanNormalization(X + K)",
}
twenty = pytest.mark.parametrize("k, name", list(enumerate(NAMES)))
"""
TESTS = {
    "built-in cases": """
@twenty
def test(k, name):
    pyport.assert_parity(f"{name}.m", getattr(pyport, name))
""",
    "a call of its own for each": """
@twenty
def test(k, name):
    call = CALLS[name].replace("X", "load('d.txt')(:, 1:2)").replace("y", "load('d.txt')(:, 3)")
    pyport.assert_parity(f"{name}.m", getattr(pyport, name), calls=call.replace("K", str(k)))
""",
    "plain oct2py": """
from oct2py import octave

@twenty
def test(k, name):
    data = np.loadtxt("d.txt", delimiter=",")
    x, y, theta = np.c_[np.ones(47), data[:, :2]], data[:, 2:], np.full((3, 1), float(k))
    arguments, count = {
        "computeCostMulti": ((x, y, theta), 1),
        "gradientDescentMulti": ((x, y, theta, 1e-8, 400.0), 2),
        "meanNormalization": ((data[:, :2] + k,), 3),
    }[name]
    theirs, ours = octave.feval(name, *arguments, nout=count), getattr(pyport, name)(*arguments)
    for a, b in zip(ours, theirs) if count > 1 else [(ours, theirs)]:
        np.testing.assert_allclose(np.ravel(a), np.ravel(b), rtol=1e-10)
""",
}


def twenty_tests(repeats=3):
    """The least time that each way takes, in seconds. They take turns, to share any noise."""
    best = dict.fromkeys(TESTS, float("inf"))
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ORIGINALS, folder, dirs_exist_ok=True)
        shutil.copy(HOUSING, Path(folder, "d.txt"))
        for way in list(TESTS) * repeats:
            Path(folder, "test_it.py").write_text(SHARED + TESTS[way], encoding="utf-8")
            line = [sys.executable, "-B", "-m", "pytest", "--disable-plugin-autoload"]
            started = time.perf_counter()
            done = subprocess.run(line, cwd=folder, capture_output=True, text=True)
            best[way] = min(best[way], time.perf_counter() - started)
            assert "20 passed" in done.stdout, done.stdout
    return best
