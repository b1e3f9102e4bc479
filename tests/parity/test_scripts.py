"""Whole scripts against their ports. The Octave side is always a real run."""

import json
import subprocess
import textwrap
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyport
from pyport.api import check_with_functions
from pyport.core.errors import PyportError
from pyport.parity.judge import Options

ROOT = Path(__file__).parents[2]
HOUSING = ROOT / "octave_ref/housing.m", ROOT / "docs/examples/housing.py"

SCRIPTS = {
    "spread": """
        A = [1 2; 3 5; 4 9];
        centre = mean(A);
        spread = std(A);
        printf('%f\\n', spread);
    """,
    "count": """
        A = [1 2; 3 5; 4 9];
        count = sum(A(:, 2) > 1.5)
    """,
    "parts": """
        A = [1 2; 3 5; 4 9];
        theta = A \\ [1; 2; 4]
        theta = A \\ [7; 1; 3]
    """,
    "descent": """
        x = [2 4 6 8];
        y = [81 93 91 97];
        a = 0; b = 0; lr = 0.03;
        for i = 1:50
          error = y - (a * x + b);
          a_diff = -(2 / 4) * sum(x .* error);
          b_diff = -(2 / 4) * sum(error);
          a = a - lr * a_diff;
          b = b - lr * b_diff;
          if mod(i, 10) == 0
            printf('%d %f %f\\n', i, a, b);
          end
        end
    """,
    "printed": """
        v = [3 1 4 1 5] / 7;
        disp(v(3))
        fprintf('%f\\n', norm(v) * 100);
    """,
    "index": """
        v = [3 1 40 1 5] / 7;
        [~, best] = max(v)
        large = sum(v > 0.2)
    """,
    "random": """
        A = [1 2; 3 5; 4 9];
        noisy = A + rand(3, 2)
        centre = mean(A)
    """,
    "tree": """
        A = [1 2; 3 5; 4 9];
        s.centre = mean(A);
        s.name = upper('abc');
        s
    """,
    "solver": """
        best = fminsearch(@(t) (t(1) - 1.7)^2 + (t(2) + t(1))^4 + t(2)^2, [0; 0])
    """,
    "tables": """
        for scale = [3 7], e = [1 2] / scale; end
        for i = 1:2, printf('%f\\n', e(i)); end
        e = [1 2] / 11
    """,
    "typed": """
        A = [1 2; 3 5; 4 9]
        B = A'
        h = [0.5 0.25];
        for k = 1:2
          printf('%d %f\\n', k, h(k));
        end
        fprintf('%d\\n', rows(A));
    """,
    "centred": """
        A = [0.1 0.2; 0.3 0.5; 0.4 0.9; 0.7 0.3];
        Z = (A - mean(A)) ./ std(A);
        left = mean(Z)
    """,
}
HEAD = "import numpy as np\nA = np.array([[1, 2], [3, 5], [4, 9]], float)\n"
CENTRE = "centre = A.mean(0); "
RIGHT, WRONG = "A.std(0, ddof=1)", "A.std(0)"
TYPED = repr(np.array([[1, 2], [3, 5], [4, 9]]).std(0, ddof=1).tolist())
SOLVE = "solve = lambda *y: np.linalg.lstsq(A, y)[0]\n"
DESCENT = """
x = np.array([2, 4, 6, 8]); y = np.array([81, 93, 91, 97])
a = 0
b = 0
lr = 0.03
for i in range(50):
    error = y - (a * x + b)
    a_diff = -(2 / len(x)) * sum(x * error)
    b_diff = -(2 / len(x)) * sum(error)
    a = a - lr * a_diff
    b = b - lr * b_diff
    if i % 10 == 0:
        print("%d %f %f" % (i, a, b))
""".lstrip()
V = "v = np.array([3, 1, 4, 1, 5]) / 7\n"


def in_main(code):
    body = textwrap.indent(code, "    ")
    return f"def main():\n{body}\nif __name__ == '__main__':\n    raise SystemExit(main())\n"


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("octave")
    for name, text in SCRIPTS.items():
        (folder / f"{name}.m").write_text(textwrap.dedent(text).lstrip(), encoding="utf-8")
    return {name: folder / f"{name}.m" for name in SCRIPTS}


@pytest.fixture
def judge(scripts, verdict, write):
    """The port starts with HEAD, so its own first line is line 3."""
    return lambda name, code, **options: verdict(
        scripts[name], write("port.py", HEAD + code + "\n"), **options
    )


CORRECT = {
    "the same names": ("spread", f"{CENTRE}spread = {RIGHT}; print(spread)"),
    "other names": ("spread", f"mu = A.mean(0); s = {RIGHT}"),
    "only printed": ("spread", f"print(f'{{A.mean(0)}}', np.round({RIGHT}, 2))"),
    "in main": ("spread", in_main(f"{CENTRE}spread = {RIGHT}")),
    "in a dict": ("spread", f"out = {{'c': A.mean(0), 's': {RIGHT}}}"),
    "in an object": (
        "spread",
        f"class S:\n    def fit(self): self.c, self.s = A.mean(0), {RIGHT}\ns = S()\ns.fit()",
    ),
    "name reused after": (
        "spread",
        f"{CENTRE}spread = {RIGHT}; print(spread); spread = np.ptp(A, 0)",
    ),
    "name of another size": ("spread", f"{CENTRE}s = {RIGHT}; spread = np.ptp(A); print(spread)"),
    "name at work": ("spread", f"{CENTRE}spread = A.var(0); s = np.sqrt(spread * 1.5); print(s)"),
    "beside what is expected": (
        "spread",
        f"{CENTRE}spread = {RIGHT}; expected = {TYPED}; print(spread, expected)",
    ),
    "a failure aside": ("spread", f"{CENTRE}spread = {RIGHT}; other = np.mat(A)"),
    "plots": (
        "spread",
        f"import matplotlib.pyplot as plt\nfig, ax = plt.subplots(); ax.plot(A.mean(0), {RIGHT})",
    ),
    "data that is typed on both sides": (
        "typed",
        "B = A.T\nfor k, h in enumerate([0.5, 0.25]): print(k + 7, h)\nprint(len(A))",
    ),
    "a count": ("count", "count = (A[:, 1] > 1.5).sum()"),
    "a printed count": ("count", "print('count:', (A[:, 1] > 1.5).sum())"),
    "part by part": ("parts", f"{SOLVE}theta = solve(1, 2, 4)\ntheta = solve(7, 1, 3)"),
    "a name for each part": ("parts", f"{SOLVE}first = solve(1, 2, 4); second = solve(7, 1, 3)"),
    "parts in a loop": (
        "parts",
        f"{SOLVE}for y in [(1, 2, 4), (7, 1, 3)]:\n    theta = solve(*y)\n    print(theta)",
    ),
    "parts by a procedure": (
        "parts",
        f"{SOLVE}def part(*y):\n    theta = solve(*y)\n    print(theta)\n"
        "part(1, 2, 4); part(7, 1, 3)",
    ),
    "numbers for a vector": (
        "parts",
        f"{SOLVE}a, b = solve(1, 2, 4.0); theta = solve(7, 1, 3)",
    ),
    "a loop": ("descent", DESCENT),
    "a loop in main": ("descent", in_main(DESCENT)),
    "a vector for two numbers": (
        "descent",
        "X = np.c_[[2, 4, 6, 8], np.ones(4)]; w = np.zeros(2)\n"
        "for _ in range(50): w -= 0.015 * X.T @ (X @ w - [81, 93, 91, 97])",
    ),
    "expressions": ("printed", f"{V}print(v[2]); print('%f' % (100 * np.linalg.norm(v)))"),
    "what is not random": ("random", f"{CENTRE}noisy = A + np.random.rand(3, 2)"),
    "a dict for a struct": ("tree", "s = {'centre': A.mean(0), 'name': 'abc'.upper()}"),
    "zero but for rounding": (
        "centred",
        "A = np.array([[.1, .2], [.3, .5], [.4, .9], [.7, .3]])\n"
        "Z = A / A.std(0, ddof=1); Z -= Z.mean(0); left = Z.mean(0)",
    ),
}


@pytest.mark.parametrize("case", CORRECT)
def test_a_correct_port_matches(judge, case):
    result = judge(*CORRECT[case])
    assert result.verdict == "match", result.message


FAULTY = {
    "overwritten": ("spread", f"{CENTRE}spread = {RIGHT}\nspread = {WRONG}\nprint(spread)", 4),
    "spoilt": ("spread", f"{CENTRE}spread = {RIGHT}\nspread = spread + 0.37", 4),
    "on the way": ("spread", f"{CENTRE}s = {RIGHT}\nspread = s + 0.37", 4),
    "beside a right one": ("spread", f"{CENTRE}s = {RIGHT}\nspread = {WRONG}\nprint(spread)", 4),
    "beside what is expected": (
        "spread",
        f"{CENTRE}spread = {WRONG}\nexpected = np.array({TYPED})\nprint(spread, expected, {TYPED})",
        3,
    ),
    "through an alias": ("spread", f"{CENTRE}spread = {RIGHT}; other = spread; other += 0.37", 3),
    "in place": ("spread", f"{CENTRE}spread = {RIGHT}\nnp.put(spread, 0, 0.37)", 4),
    "swapped": ("spread", f"spread, centre = A.mean(0), {RIGHT}", 3),
    "of another size": ("spread", f"{CENTRE}\nspread = A.std(ddof=1); print(spread)", 4),
    "renamed, but a repair proves it": ("spread", f"{CENTRE}\ns = {WRONG}\nprint(s)", 4),
    "in main": ("spread", in_main(f"{CENTRE}\nspread = {WRONG}"), 5),
    "in a function": ("spread", f"def f(A):\n    return {WRONG}\n{CENTRE}spread = f(A)", 4),
    "a size by chance": ("count", "m = len(A); print(m)\ncount = (A[:, 1] > 5.5).sum()", 4),
    "the first part": ("parts", f"{SOLVE}theta = solve(1, 2, 5)\ntheta = solve(7, 1, 3)", 4),
    "the second part": ("parts", f"{SOLVE}theta = solve(1, 2, 4)\ntheta = solve(7, 1, 4)", 5),
    "a pass too many": ("descent", DESCENT.replace("50", "51").replace("10 == 0", "1 == 0"), 7),
    "in a loop": ("descent", DESCENT.replace("sum(error)", "sum(error[1:] + 0.3)"), 10),
    "a factor in a loop": ("descent", DESCENT.replace("b_diff = -(2", "b_diff = -(1"), 10),
    "a setting": ("descent", DESCENT.replace("0.03", "0.02"), 6),
    "the wrong element": ("printed", f"{V}print(v[3])\nprint(100 * np.linalg.norm(v))", 4),
    "a table that a loop prints": (
        "tables",
        "e = np.array([1, 2]) / 9; print(e)\ne = np.array([1, 2]) / 11",
        3,
    ),
    "in a function whose answer is dropped": (
        "spread",
        f"def run(A):\n    spread = {WRONG}\n    return spread\n{CENTRE}run(A)",
        4,
    ),
    "the nearer of two": (
        "spread",
        f"{CENTRE}spread = np.ptp(A, 0) * 7.5; print(spread)\nspread = {WRONG}; print(spread)",
        4,
    ),
    "a field": ("tree", "s = {'centre': A.mean(0), 'name': 'abc'.title()}", 3),
}


@pytest.mark.parametrize("case", FAULTY)
def test_a_faulty_port_differs_at_its_line(judge, case):
    *port, line = FAULTY[case]
    result = judge(*port)
    assert (result.verdict, result.python_line) == ("differ", line), result.message


UNSETTLED = {
    "absent": ("spread", CENTRE, "spread (line 3) has no counterpart"),
    "typed in": ("spread", f"{CENTRE}spread = np.array({TYPED})", "typed in"),
    "renamed and spoilt": ("spread", f"{CENTRE}s = {RIGHT}; s = s + 0.37; print(s)", "differs"),
    "renamed, on the way": ("spread", f"{CENTRE}s = {RIGHT}; t = s + 0.37; print(t)", "differs"),
    "two that are printed": (
        "spread",
        f"{CENTRE}s = {RIGHT}; spread = np.ptp(A, 0) / 7; print(s, spread)",
        "may mean spread",
    ),
    "only a start": ("spread", f"{CENTRE}spread = np.zeros(2)", "no counterpart"),
    "after an exit": ("spread", f"{CENTRE}exit()\nspread = {RIGHT}", "no counterpart"),
    "a size by chance": (
        "count",
        "m = len(A); n = (A[:, 1] > 5.5).sum() + 7; print(m, n)",
        "chance",
    ),
    "one part only": ("parts", f"{SOLVE}theta = solve(7, 1, 3); print(theta)", "theta (line 2)"),
    "a renamed pass too many": (
        "descent",
        "X = np.c_[[2, 4, 6, 8], np.ones(4)]; w = np.zeros(2)\nfor _ in range(77):\n"
        "    w = w - 0.015 * X.T @ (X @ w - [81, 93, 91, 97]); print(w[0], w[1])",
        "no counterpart",
    ),
    "a missing package": ("spread", f"import no_such as ns\n{CENTRE}spread = ns.std(A)", "no_such"),
    "a missing file": (
        "spread",
        f"A = np.loadtxt('none.txt')\n{CENTRE}spread = {RIGHT}",
        "none.txt",
    ),
    "a prompt": ("spread", f"k = int(input())\n{CENTRE}spread = A.std(0, ddof=k)", "prompt"),
    "a figure": (
        "spread",
        f"import matplotlib.pyplot as plt\nA = plt.imread('a.png') / 255\n"
        f"A = A.reshape(-1, 2)\n{CENTRE}spread = {RIGHT}",
        "figure",
    ),
    "a refused action": (
        "spread",
        f"import subprocess\nk = subprocess.call('true') + 1\n{CENTRE}spread = A.std(0, ddof=k)",
        "another program",
    ),
    "a command line": ("spread", "import sys\nA = np.loadtxt(sys.argv[1]); spread = A", "command"),
    "a function's own variable": (
        "spread",
        f"def f(A):\n    spread = np.ptp(A, 0) / 7\n    return spread\n"
        f"f(A)\nB = f(A) @ A.T\n{CENTRE}",
        "no counterpart",
    ),
    "a process that ends": ("spread", "import os; os._exit(0)", "ended"),
}


@pytest.mark.parametrize("case", UNSETTLED)
def test_what_cannot_be_told_is_unchecked(judge, case):
    *port, words = UNSETTLED[case]
    result = judge(*port)
    assert result.verdict == "unchecked", result.message
    assert words in result.message


FAILING = {
    "its own line": (f"{CENTRE}\nspread = A.std(axes=0)", 4),
    "an earlier line": (f"B = A.as_matrix()\n{CENTRE}spread = B.std(0, ddof=1)", 3),
    "after a right value": (f"{CENTRE}spread = {RIGHT}\nspread = spread.as_matrix()", 4),
    "renamed": (f"{CENTRE}\ns = A.std(axes=0)\nprint(s)", 4),
    "in main": (in_main(f"{CENTRE}spread = {RIGHT}\nspread = undefined(spread)"), 5),
    "in a call that would fill it": (
        f"def fill(out):\n    out += A.std(axes=0)\n{CENTRE}spread = np.zeros(2)\n"
        "done = fill(spread); print(spread)",
        4,
    ),
    "syntax": (f"{CENTRE}\nprint spread", 4),
}


@pytest.mark.parametrize("case", FAILING)
def test_a_failure_that_a_result_depends_on_is_an_error(judge, case):
    code, line = FAILING[case]
    result = judge("spread", code)
    assert (result.verdict, result.python_line) == ("error", line), result.message


def test_a_part_that_fails_to_print_is_not_made_up_for_by_its_whole(judge):
    result = judge("printed", f"{V}print(v[5])\nprint(100 * np.linalg.norm(v))")
    assert (result.verdict, result.python_line) == ("error", 4)


def test_a_statement_has_the_whole_timeout(judge):
    busy = "import time\nwhile time.process_time() < {}: pass\n"
    port = f"{CENTRE}spread = {RIGHT}"
    assert judge("spread", busy.format(1) + port, timeout=4).verdict == "match"
    late = judge("spread", busy.format(99) + port, timeout=0.5)
    assert (late.verdict, late.cause, late.python_line) == ("unchecked", "timeout", 4)


def test_memory_is_not_spent_on_values_that_cannot_count(verdict, write):
    """A copy of each of these 80 steps would take 2.5 GB."""
    steps = "import numpy as np\nr = np.arange(1.0, 4_000_001)\n" + "r = r + 1\nr = r - 1\n" * 40
    small = write("small.m", "a = sqrt(7)\n")
    assert verdict(small, write("a.py", f"{steps}a = np.sqrt(r[6])\n")).verdict == "match"
    large = write("large.m", "r = 1:4000000;\nr = r(1:end);\na = sqrt(r(7))\n")
    assert verdict(large, write("b.py", f"{steps}a = np.sqrt(r[6])\n")).verdict == "match"


def test_a_web_of_lists_is_not_followed_to_its_end(judge):
    web = "r = ['x'] * 999\n" + "r = [r, None] * 999\n" * 3 + "r.append(r)\n"
    assert judge("spread", f"{web}{CENTRE}spread = {RIGHT}").verdict == "match"


def test_the_fix_applies_and_then_it_matches(scripts, write, command, tmp_path):
    write("lesson.py", f"{HEAD}{CENTRE}\nspread = {WRONG}\nprint(spread)\n")
    done = command("check", scripts["spread"], "lesson.py", "--json")
    [result] = json.loads(done.stdout)["results"]
    assert done.returncode == 1
    assert (result["cause"], result["octave_line"], result["python_line"]) == ("std divisor", 3, 4)
    subprocess.run(["patch", "-p0"], input=result["fix"], text=True, cwd=tmp_path, check=True)
    assert pyport.check(scripts["spread"], tmp_path / "lesson.py")


def test_a_notebook_shows_its_last_expression(scripts, verdict, write):
    def notebook(*cells):
        cells = [{"cell_type": "code", "source": code} for code in ("%matplotlib inline", *cells)]
        return verdict(scripts["spread"], write("n.ipynb", json.dumps({"cells": cells})))

    assert notebook(HEAD, "A.mean(0)", RIGHT).verdict == "match"
    wrong = notebook(HEAD, f"{CENTRE}\nspread = {WRONG}")
    assert (wrong.verdict, wrong.python_cell, wrong.python_line) == ("differ", 3, 2)
    assert "ddof=1" in wrong.fix


def test_random_values_are_listed(judge):
    assert "Not compared: noisy (it depends on random" in judge("random", CENTRE).message


def test_a_result_that_a_recording_cannot_hold_is_no_match(write, command):
    write("big.m", "total = sum(1:20000)\nroots = sqrt(1:20000);\n")
    write("big.py", "total = sum(range(20001))\nroots = [k**0.4 for k in range(1, 20001)]\n")
    assert command("record", "big.m", "-o", "big.npz").returncode == 0
    assert "unchecked (too large)" in command("check", "big.npz", "big.py").stdout
    assert command("check", "big.m", "big.py").returncode == 1


def test_an_index_from_0_is_a_convention_and_a_count_is_not(judge):
    port = "v = np.array([3, 1, 40, 1, 5]) / 7; best = v.argmax(); large = (v > 0.2).sum()"
    refused = judge("index", port)
    assert (refused.verdict, refused.cause) == ("differ", "indices from 0")
    allowed = judge("index", port, allow="zero-based")
    assert (allowed.verdict, allowed.allowed) == ("match", ["zero-based"])
    assert judge("index", port.replace("0.2", "0.5"), allow="zero-based").verdict == "differ"


def test_another_optimiser_needs_a_tolerance(judge):
    port = "from scipy.optimize import minimize\n"
    port += "best = minimize(lambda t: (t[0] - 1.7)**2 + (t[1] + t[0])**4 + t[1]**2, [0, 0]).x"
    assert "--tolerance" in judge("solver", port).message
    result = judge("solver", port, tolerance=1e-3)
    assert (result.verdict, result.tolerance) == ("match", 1e-3)


def test_a_class_of_folders(scripts, write, tmp_path):
    right = f"{HEAD}{CENTRE}spread = {RIGHT}\n"
    write("a/spread.py", right)
    write("a/other.py", f"{HEAD}{CENTRE}spread = {WRONG}\n")
    write("b/tools.py", f"def deviation(A):\n    return {WRONG}\n")
    write("b/work.py", f"from tools import *\n{HEAD}{CENTRE}spread = deviation(A)\n")
    write("c/one.py", right)
    write("c/two.py", right)
    write("d/tools.py", "def f(): pass\n")
    report = pyport.check(scripts["spread"], [tmp_path / name for name in "abcd"])
    assert [(result.verdict, result.cause) for result in report.results] == [
        ("match", None),
        ("differ", "std divisor"),
        ("unchecked", "ambiguous"),
        ("unchecked", "missing"),
    ]
    assert Path(report.results[1].python_file).name == "tools.py"


def test_a_recording_answers_for_its_script_when_asked(command):
    assert command("record", HOUSING[0], "-o", "h.npz").returncode == 0

    def functions(*options):
        done = command("check", "h.npz", HOUSING[1], "--json", *options, octave=False)
        assert done.returncode == 0, done.stdout
        return [result["function"] for result in json.loads(done.stdout)["results"]]

    assert functions("--function", "housing") == ["housing"]
    assert "housing" not in functions()


def test_the_example_matches_with_its_functions():
    report = check_with_functions(*HOUSING, Options(10, evidence=True))
    assert report, report
    assert [result.function for result in report.results][3:] == ["housing"]
    assert all(result.data.evidence.comparisons for result in report.results)


def test_what_only_a_function_can_take_is_refused(scripts):
    with pytest.raises(PyportError, match="drop --call"):
        pyport.check(scripts["spread"], HOUSING[1], calls="spread()")
    with pytest.raises(PyportError, match="whole file"):
        pyport.check(scripts["spread"], f"{HOUSING[1]}:compute_cost")


@settings(max_examples=12)
@given(
    name=st.sampled_from(["spread", "Spread", "s"]),
    spoil=st.sampled_from(["", "{0} = {0} + 0.37", "{0} *= 1.001", "{0}[1] = 0.37"]),
    shown=st.sampled_from(["", "print({0})", "print(f'{{{0}[0]:.2f}}')"]),
    wrapped=st.booleans(),
)
def test_it_matches_just_when_nothing_spoils_the_value(
    scripts, verdict, tmp_path, name, spoil, shown, wrapped
):
    code = f"{CENTRE}{name} = {RIGHT}\n{spoil.format(name)}\n{shown.format(name)}\n"
    (tmp_path / "port.py").write_text(HEAD + (in_main(code) if wrapped else code))
    assert (verdict(scripts["spread"], tmp_path / "port.py").verdict == "match") == (not spoil)
