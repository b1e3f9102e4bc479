"""`check` as a Python call and as a command, and faults that are pyport's own."""

import json
import os

import numpy as np
import pytest
from test_calling import COST, NP, notebook

from pyport import assert_parity, check
from pyport.course.files import ORIGINALS

REFERENCE = ORIGINALS / "computeCostMulti.m"


def test_the_python_interface():
    def cost(X, y, theta):
        return np.mean((X @ theta - y) ** 2)

    report = check(REFERENCE, cost)
    assert not report and report.verdict == "differ" and "<pre>" in report._repr_html_()
    assert report.results[0].python_line == cost.__code__.co_firstlineno + 1
    with pytest.raises(AssertionError, match=r"(?s)factor of 2.*\+ .* / 2"):
        assert_parity(REFERENCE, cost)


def test_a_function_that_cannot_travel():
    endless = (k for k in range(9))
    [result] = check(REFERENCE, lambda X, y, theta: next(endless)).results
    assert result.verdict == "unchecked" and "Give its file" in result.message


def test_json_and_exit_statuses(command, write):
    good, bad, none = write("a.py", NP + COST), write("b.ipynb", notebook(COST)), write("c.py", "")
    assert command("check", REFERENCE, good).returncode == 0
    assert command("check", REFERENCE, good, bad).returncode == 1
    done = command("check", REFERENCE, good, bad, none, "--json")
    assert done.returncode == 2
    answer = json.loads(done.stdout, parse_constant=pytest.fail)
    assert answer["engine"].startswith("Octave ")
    assert [result["verdict"] for result in answer["results"]] == ["match", "error", "unchecked"]
    fields = "function port verdict max_error cause message python_line octave_line fix call cases"
    assert set(fields.split()) <= answer["results"][0].keys()
    place = [answer["results"][1][f"python_{part}"] for part in ("file", "cell", "line")]
    assert place == [str(bad), 2, 2]


@pytest.mark.parametrize(
    "broken, expected",
    [("parity.judge.decide", "unchecked"), ("explain.explain.explain", "differ")],
    ids=["judge", "explainer"],
)
def test_our_faults_are_ours(verdict, write, broken, expected):
    """The port shares its process with the judge, and so can break it."""
    sabotage = f"import pyport\npyport.{broken} = lambda *_, **__: 1 / 0\n"
    result = verdict("computeCostMulti", write("p.py", NP + sabotage + COST.replace("2 * ", "")))
    assert result.verdict == expected and "pyport's" in result.message
    assert "Traceback" in result.message and "ZeroDivisionError" in result.message


def test_a_crash_in_one_function_costs_no_other(write):
    code = "import os\ndef cost(X, y, theta):\n    os._exit(0)\n"
    code += (
        "def normalize(X):\n    mu, s = X.mean(0), X.std(0, ddof=1)\n    return (X - mu) / s, mu, s"
    )
    report = check(ORIGINALS.parent / "tests/fixtures/housing-format-1.npz", write("p.py", code))
    assert [result.cause for result in report.results] == ["crash", "missing", None]


@pytest.mark.parametrize(
    "arguments, advice",
    [
        ("f.m p.py", r"--call 'f(x)'"),
        ("f.m p.py --call g(1)", "write f(...)"),
        ("f.m p.py --call f(1) --as f(", "not a Python expression"),
        ("f.m p.py --call f(1) --timeout 0", "give seconds"),
        ("f.m p.py --call f(1) --allow all", "choose from"),
        ("f.m p.py --call f(1) --function g", "choose from f"),
        ("f.m absent.py", "check the path"),
        ("absent.m p.py", "check the path"),
        ("p.py f.m", "Octave side first"),
        ("f.m f.m --call f(1)", "is not Python"),
        ("f.m p.py --call f(1) --html p.py", "also an input"),
    ],
)
def test_bad_calls_say_what_to_do(command, write, arguments, advice):
    write("f.m", "function y = f(x)\n  y = x;\nend\n")
    port = write("p.py", "def f(x):\n    return x\n")
    done = command("check", *arguments.split())
    assert (done.returncode, done.stdout) == (2, "") and advice in done.stderr
    assert os.path.getsize(port) == 23
