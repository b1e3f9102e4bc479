"""Causes, lines, proven fixes, and the place where the traces part."""

import json
import subprocess
import sys

import numpy as np
import pytest
from test_calling import notebook

from pyport.course.files import ORIGINALS
from pyport.explain.tracks import tracks
from pyport.python.program import Program
from pyport.python.source import Source
from pyport.python.tracing import Probes, Tracer

DESCENT = """\
import numpy as np
def cost(X, y, theta):
    return np.sum((X @ theta - y) ** 2) / (2 * len(y))
def gradient_descent(X, y, theta, alpha, n):
    w = np.array(theta, dtype=float)
    history = []
    for i in range(n):
        error = X @ w - y
        slope = X.T @ error / len(y)
        w -= alpha * slope
        history.append(cost(X, y, w))
    return w, history
"""
NORMALIZE = """\
import numpy as np
def normalize(X):  # 정규화
    mu = X.mean(axis=0)
    sigma = X.std(axis=0, ddof=1)
    return (X - mu) / sigma, mu, sigma"""


def changed(code, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in code
        code = code.replace(old, new)
    return code


def patch(path, result):
    subprocess.run(["patch", "--binary", "-s", path], input=result.fix.encode(), check=True)


@pytest.mark.parametrize(
    "code, edits, cause, line",
    [
        (NORMALIZE, [", ddof=1", ""], "std divisor", 4),
        (NORMALIZE, ["mean(axis=0)", "mean()"], "missing axis", 3),
        (NORMALIZE, ["axis=0, ddof=1", "", "(axis=0)", "()"], "missing axis, std divisor", 3),
        (NORMALIZE, [", mu, sigma", ", sigma, mu"], "output order", 5),
        (DESCENT, ["np.array(theta, dtype=float)", "theta"], "changed argument", 10),
        (DESCENT, ["range(n)", "range(1, n)"], "range off by one", 7),
        (DESCENT, ["cost(X, y, w)", "error @ error / (2 * len(y))"], "cost before the update", 11),
        (DESCENT, ["dtype=float", "dtype=int"], "integer array", 5),
        (DESCENT, ["dtype=float", "dtype=np.float"], "removed from NumPy", 5),
        (DESCENT, ["** 2", "^ 2"], "wrong operator", 3),
        (DESCENT, ["X.T @ error", "X.T * error"], "wrong operator", 9),
        (DESCENT, ["= X.T", "= 2 * X.T"], "factor of 2", 9),
        (DESCENT, ["X @ w - y", "(X @ w).ravel() - y.reshape(-1, 1)"], "flat against column", 8),
        (DESCENT, ["w -= ", "w += "], "wrong formula", 10),
        (
            DESCENT,
            ["range(n)", "range(n - 1)", "(2 * len(y))", "len(y)"],
            "range off by one, factor of 2",
            3,
        ),
    ],
)
def test_a_proven_fix(verdict, write, code, edits, cause, line):
    name = "meanNormalization" if code is NORMALIZE else "gradientDescentMulti"
    port = write("p.py", changed(code, *edits))
    result = verdict(name, port)
    assert port.read_text() == changed(code, *edits)
    assert result.verdict != "match" and result.python_line == line
    assert set(result.cause.split(", ")) == set(cause.split(", "))
    patch(port, result)
    assert verdict(name, port).verdict == "match"


FAULTY = changed(NORMALIZE, ", ddof=1", "")
CELLS = FAULTY.split("\n", 1)


@pytest.mark.parametrize(
    "name, text",
    [
        ("a b.py", "\ufeff" + FAULTY.replace("\n", "\r\n")),
        ("p.ipynb", notebook("%time\n" + CELLS[0], CELLS[1], ensure_ascii=False)),
        ("p.ipynb", notebook(*CELLS, "x = 1", indent=None)),
    ],
)
def test_a_fix_applies_however_the_file_was_saved(verdict, write, name, text):
    port = write(name, text.encode())
    result = verdict("meanNormalization", port)
    assert (result.octave_line, result.python_line) == (13, 4 if name == "a b.py" else 3)
    patch(port, result)
    assert port.read_bytes() == text.replace("std(axis=0", "std(axis=0, ddof=1").encode()


def test_a_fault_in_a_sibling_file(verdict, write):
    first, second = DESCENT.split("def gradient_descent")
    helper = write("costs.py", changed(first, "(2 * len(y))", "len(y)"))
    port = write(
        "p.py", "import numpy as np\nfrom costs import cost\ndef gradient_descent" + second
    )
    result = verdict("gradientDescentMulti", port)
    assert (result.python.file, result.python.line) == (str(helper), 3)
    patch(helper, result)
    assert verdict("gradientDescentMulti", port).verdict == "match"


@pytest.mark.parametrize(
    "body, python, call, cause",
    [
        ("y = reshape(x, 2, 3);", "x.reshape(2, 3)", "f(1:6)", "row-major order"),
        ("[~, y] = min(x, [], 2);", "x.argmin(axis=1)", "f(magic(4))", "indices from 0"),
    ],
)
def test_any_numeric_function(verdict, write, body, python, call, cause):
    reference = write("f.m", f"function y = f(x)\n  {body}\nend\n")
    result = verdict(reference, write("p.py", f"def f(x):\n    return {python}\n"), call)
    assert (result.verdict, result.cause, result.octave_line) == ("differ", cause, 2) and result.fix


@pytest.mark.parametrize(
    "edits, line, octave_line, words",
    [
        (
            ["alpha * slope", "alpha * slope if i < 699 else np.sign(slope)"],
            10,
            15,
            "in pass 700 at theta (w in",
        ),
        (
            ["X @ w - y", "X @ w - [y, np.sqrt(abs(y))][i // 699 > 0]"],
            10,
            15,
            "uses slope (line 9)",
        ),
        (
            ["    w -= ", "    if i == 699: alpha = np.sqrt(alpha)\n        w -= "],
            10,
            15,
            "first time",
        ),
        (
            ["    w -= ", "    if i < np.sqrt(5e5):\n            w -= "],
            10,
            15,
            "keeps line 11 from running",
        ),
        (["** 2)", "** 4)"], 3, 18, "J_history(1)"),
    ],
)
def test_with_no_fix_the_traces_give_the_place(verdict, write, edits, line, octave_line, words):
    code = changed(DESCENT, *edits)
    result = verdict("gradientDescentMulti", write("p.py", code))
    assert (result.fix, result.python_line, result.octave_line) == (None, line, octave_line)
    assert words in result.message


def test_a_missing_output(verdict, write):
    result = verdict("gradientDescentMulti", write("p.py", changed(DESCENT, "w, history", "w")))
    assert (result.verdict, result.cause, result.python_line) == ("differ", "missing output", 12)


def test_the_fix_in_json_applies_from_the_working_folder(command, write, tmp_path):
    write("my work/p.py", FAULTY)
    arguments = ("check", ORIGINALS / "meanNormalization.m", "my work/p.py")
    fix = json.loads(command(*arguments, "--json").stdout)["results"][0]["fix"]
    subprocess.run(["patch", "-p0"], input=fix.encode(), cwd=tmp_path, check=True)
    assert command(*arguments).returncode == 0


def test_a_ports_trace_is_bounded_and_leaves_its_results_bit_identical(write, monkeypatch):
    monkeypatch.setattr(sys, "meta_path", list(sys.meta_path))  # loading changes both
    monkeypatch.setattr(sys, "path", list(sys.path))
    program = Program(Source.read(write("p.py", DESCENT)), "gradient_descent")
    probes = Probes(program)
    tracer = Tracer(probes)
    arguments = np.array([[1, 0.3], [1, 0.7]]), np.array([1.0, 2]), np.zeros(2), 1e-4, 6000
    plain, traced = (program.load(trees)[program.name](*arguments) for trees in ({}, probes.trees))
    assert np.hstack(plain).tobytes() == np.hstack(traced).tobytes()
    for track in tracks(tracer.take().steps).values():
        assert len(track) <= 5001 and max(track) in (0, 6000)
        assert sum(step.value.size for step in track.values()) < 60_000
