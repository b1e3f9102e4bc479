"""Finding, loading and calling ports as people write them, and containing unruly ones."""

import json
import os
import textwrap
import time

import numpy as np
import psutil
import pytest

from pyport import assert_parity, check
from pyport.course.files import ORIGINALS

NP = "import numpy as np\n"
COST = "def cost(X, y, theta):\n    return np.sum((X @ theta - y) ** 2) / (2 * len(y))\n"


def notebook(*cells, **layout):
    cells = [{"cell_type": "code", "metadata": {}, "source": c.splitlines(True)} for c in cells]
    title = {"cell_type": "markdown", "metadata": {}, "source": ['# "source": 과제']}
    return json.dumps({"cells": [title, *cells], "nbformat": 4}, **({"indent": 1} | layout))


@pytest.mark.parametrize(
    "code, call",
    [
        (COST, "cost(x, y.ravel(), theta.ravel())"),
        (
            "def J(w, data, target, m):\n    e = data @ w - target\n    return (e.T @ e)[0, 0] / "
            "2 / m",
            "J(theta, x, y, x.shape[0])",
        ),
        (
            "def J(w, rows, y, n):\n    return sum((r @ w - t) ** 2 for r, t in zip(rows, y)) / 2 "
            "/ n",
            "J(theta.ravel(), x, y.ravel(), x.shape[0])",
        ),
        (
            "from pylab import *\ndef J(x, y, w):\n    plot(y)\n    return mean((x @ w - y) ** 2) "
            "/ 2",
            "J(x, y.ravel(), theta.ravel())",
        ),
        (
            "def half_mse(p, q, r):\n    return np.mean((q @ p - r) ** 2) / 2",
            "half_mse(theta.ravel(), x, y.ravel())",
        ),
        (
            "def computeCost(X, y, theta):\n    return np.power(X * theta.T - y, 2).sum() / 2 / "
            "len(X)",
            "computeCost(np.asmatrix(x), np.asmatrix(y), np.asmatrix(theta.T))",
        ),
        (
            "def loss(X, y, theta):\n    return ((X.dot(theta) - y) ** 2).mean() / 2 + 0 * "
            "y.iloc[0]",
            "loss(pd.DataFrame(x), pd.Series(y.ravel()), pd.Series(theta.ravel()))",
        ),
        (
            "cost = lambda X, *, y, theta, verbose=False: np.mean((X @ theta - y) ** 2) / 2",
            "cost(x, y=y.ravel(), theta=theta.ravel())",
        ),
    ],
)
def test_the_call_is_worked_out(verdict, write, code, call):
    result = verdict("computeCostMulti", write("p.py", NP + code))
    assert (result.verdict, result.call) == ("match", call)


def test_top_level_scripting_is_not_run(verdict, write, tmp_path):
    script = f"""\
        import numpy as np, not_installed
        import matplotlib.pyplot as plt
        from helpers import squared
        HALF = np.float64(1) / 2
        open({str(tmp_path / "ran")!r}, "w")
        data = np.loadtxt("absent.txt")
        def cost(X, y, theta):
            figure, (a, b, c) = plt.subplots(3)
            a.plot(y), plt.show(), print(y), open("scratch.txt", "w")
            return HALF * np.mean(squared(X @ theta - y))
        cost = cost(data, data, data)
        cost = data[-1]
        while True: pass
    """
    write("helpers.py", "POWER = 2\ndef squared(e):\n    return e ** POWER\nexit()\n")
    assert verdict("computeCostMulti", write("p.py", script)).verdict == "match"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["helpers.py", "p.py"]


def test_a_notebook(verdict, write):
    cells = ["%matplotlib inline\n" + NP + "!ls", "this is not Python", "def cost(): pass", COST]
    assert verdict("computeCostMulti", write("p.ipynb", notebook(*cells))).verdict == "match"


def test_an_ambiguous_choice_lists_the_candidates_and_can_be_settled(verdict, write):
    port = write("p.py", NP + COST.replace("cost", "one") + COST.replace("cost", "two"))
    result = verdict("computeCostMulti", port)
    assert (result.verdict, result.cause) == ("unchecked", "ambiguous")
    assert "p.py:one" in result.message and "p.py:two" in result.message
    assert verdict("computeCostMulti", f"{port}:two").verdict == "match"
    assert verdict("computeCostMulti", f"{port}:three").cause == "missing"


def test_as_overrides_the_call(verdict, write):
    code = "def f(both, y, k):\n    return np.sum((both[0] @ both[1] - y[:, None]) ** 2) / k"
    port = write("p.py", NP + code)
    assert (
        verdict("computeCostMulti", port, call_as="f((X, theta), y.ravel(), 2 * len(y))").verdict
        == "match"
    )
    assert verdict("computeCostMulti", port, call_as="f(X, nonsense)").verdict == "unchecked"


@pytest.mark.parametrize(
    "code, cause, line",
    [
        ("m = len(np.loadtxt('a'))\n" + COST.replace("len(y)", "m"), "missing global", 4),
        ("m = 47\nm = count()\n" + COST.replace("len(y)", "m"), "missing global", 5),
        (COST.replace("len(y)", "rows"), "missing global", 3),
        ("import absent_package as np\n" + COST, "missing package", 2),
        (COST + "print 'done'\n", "Python 2", 4),
        (COST.replace("len(y)", "len(xrange(3))"), "Python 2", 3),
        (COST.replace("    ", "\xa0\xa0"), "no-break space", 3),
        ("def cost(X, y, theta):\n    while True: pass", "timeout", 3),
        ("def cost(X, y, theta):\n    while True: print('x' * 999)", "timeout", 3),
        ("def cost(X, y, theta):\n    import sys; sys.exit(0)", "exit", 3),
        ("def cost(X, y, theta):\n    return input()", "input", 3),
        ("def cost(X, y, theta):\n    return np.ones((40000, 40000))", "memory", 3),
        ("def cost(X, y, theta):\n    return cost(X, y, theta)", "exception", 3),
        ("import os\ndef cost(X, y, theta):\n    os._exit(0)", "crash", None),
        ("import ctypes\ndef cost(X, y, theta):\n    ctypes.string_at(0)", "crash", None),
        ("def cost(X, y, theta):\n    return sum(range(10 ** 12))", "timeout", None),
    ],
)
def test_failures_are_named(verdict, write, code, cause, line):
    result = verdict("computeCostMulti", write("p.py", NP + code), timeout=1)
    assert (result.verdict, result.cause, result.python_line) == ("error", cause, line)


def test_a_process_that_a_port_starts_is_ended(verdict, write, tmp_path):
    code = f"""\
        import subprocess
        def cost(X, y, theta):
            with open({str(tmp_path / "pid")!r}, "a") as file:
                print(subprocess.Popen(["sleep", "99"]).pid, file=file)
            return ((X @ theta - y) ** 2).mean() / 2
    """
    port = write("p.py", code)
    assert verdict("computeCostMulti", port).verdict == "match"
    time.sleep(0.2)
    alive = {p.pid for p in psutil.process_iter(["status"]) if p.info["status"] != "zombie"}
    assert not alive & set(map(int, (tmp_path / "pid").read_text().split()))


@pytest.mark.parametrize(
    "name, code",
    [
        (  # given lists, `-=` would leave the caller's theta alone
            "gradientDescentMulti",
            """
            def descend(X, y, theta, alpha, n):
                X, J = np.array(X), []
                for _ in range(n):
                    theta -= alpha * X.T @ (X @ theta - y) / len(y)
                    J.append(np.mean((X @ theta - y) ** 2) / 2)
                return theta, J
            """,
        ),
        (  # given a DataFrame, std would have Octave's divisor
            "meanNormalization",
            """
            import pandas as pd
            def normalize(X):
                return (X - X.mean(axis=0)) / X.std(axis=0), X.mean(axis=0), X.std(axis=0)
            normalize(pd.read_csv("houses.csv").values)
            """,
        ),
        (  # and importing pandas is no sign that it gets one
            "meanNormalization",
            """
            import pandas as pd
            def normalize(X):
                return (X - X.mean(axis=0)) / X.std(axis=0), X.mean(axis=0), X.std(axis=0)
            """,
        ),
    ],
)
def test_an_odd_form_of_call_hides_no_fault(verdict, write, name, code):
    result = verdict(name, write("p.py", NP + textwrap.dedent(code)))
    assert result.verdict == "differ" and result.fix


def test_a_port_that_only_makes_sense_for_a_dataframe_gets_one(verdict, write):
    code = "import pandas\ndef scale(X):\n    return (X - X.mean()) / X.std(), X.mean(), X.std()\n"
    result = verdict("meanNormalization", write("p.py", code))
    assert (result.verdict, result.call) == ("match", "scale(pd.DataFrame(x))")


def test_swapped_arguments_are_neither_passed_nor_blamed(verdict, write):
    reference = write("f.m", "function y = f(a, b)\n  y = a - b;\nend\n")
    result = verdict(reference, lambda p, q: q - p, "f([1 2], [4 7])")
    assert (result.verdict, result.cause) == ("unchecked", "argument order")


def test_truncation_of_integers_is_a_stated_hazard(verdict, write):
    code = """\
        def normalize(X):
            out = X.copy()
            out[:] = (X - X.mean(0)) / X.std(0, ddof=1)
            return out, X.mean(0), X.std(0, ddof=1)
    """
    result = verdict("meanNormalization", write("p.py", code))
    assert (result.verdict, result.cause) == ("match", "integer hazard")


def test_zeros_are_also_tried_non_zero(verdict, write):
    reference = write("f.m", "function y = f(w, lambda)\n  y = 1 + lambda * sum(w .^ 2);\nend\n")
    assert (
        verdict(reference, lambda w, lam: 1 + lam * w.sum(), "f(zeros(3, 1), 0)").verdict
        == "differ"
    )
    picky = write("g.m", "function y = g(w)\n  assert(!any(w));\n  y = 1;\nend\n")
    assert verdict(picky, lambda w: 1, "g(zeros(3, 1))").verdict == "match"


def test_the_python_interface():
    def cost(X, y, theta):
        return np.mean((X @ theta - y) ** 2)

    report = check(ORIGINALS / "computeCostMulti.m", cost)
    assert not report and report.verdict == "differ" and "<pre>" in report._repr_html_()
    assert report.results[0].python_line == cost.__code__.co_firstlineno + 1
    with pytest.raises(AssertionError, match=r"(?s)factor of 2.*\+ .* / 2"):
        assert_parity(ORIGINALS / "computeCostMulti.m", cost)


def test_json_and_exit_statuses(command, write):
    reference = ORIGINALS / "computeCostMulti.m"
    good, bad, none = write("a.py", NP + COST), write("b.py", COST), write("c.py", "")
    assert command("check", reference, good).returncode == 0
    assert command("check", reference, good, bad).returncode == 1
    done = command("check", reference, good, bad, none, "--json")
    assert done.returncode == 2
    answer = json.loads(done.stdout, parse_constant=pytest.fail)
    assert answer["engine"].startswith("Octave ")
    assert [result["verdict"] for result in answer["results"]] == ["match", "error", "unchecked"]
    fields = "function port verdict max_error cause message python_line octave_line fix"
    assert set(fields.split()) <= answer["results"][0].keys()


@pytest.mark.parametrize(
    "arguments, advice",
    [
        ("f.m p.py", r"--call 'f(x)'"),
        ("f.m p.py --call g(1)", "write f(...)"),
        ("f.m p.py --call f(1) --as f(", "not a Python expression"),
        ("f.m p.py --call f(1) --timeout 0", "give seconds"),
        ("f.m absent.py", "check the path"),
        ("absent.m p.py", "check the path"),
        ("p.py f.m", "Octave side first"),
        ("s.m p.py", "pyport record"),
        ("f.m p.py --call f(1) --html p.py", "also an input"),
    ],
)
def test_bad_calls_say_what_to_do(command, write, arguments, advice):
    write("f.m", "function y = f(x)\n  y = x;\nend\n"), write("s.m", "x = 1\n")
    port = write("p.py", "def f(x):\n    return x\n")
    done = command("check", *arguments.split())
    assert (done.returncode, done.stdout) == (2, "") and advice in done.stderr
    assert os.path.getsize(port) == 23
