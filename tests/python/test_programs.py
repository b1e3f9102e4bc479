"""A port's program runs as it does for its author, and a statement that fails costs only itself."""

import textwrap

import pytest
from test_calling import COST, DATA, NP, notebook

from pyport import check
from pyport.course.files import HOUSING, ORIGINALS

WRONG = COST.replace("(2 * len(y))", "len(y)")
SCALED = COST.replace("(2 * len(y))", "(K * len(y))")


def outcome(result):
    return result.verdict, result.cause, result.python_line


def test_scripting_around_the_function_does_no_harm(verdict, write):
    script = """\
        import numpy as np, not_installed, time
        import matplotlib.pyplot as plt
        from helpers import squared
        HALF = np.float64(1) / 2
        data = np.loadtxt("absent.txt")
        input("Press Enter"), time.sleep(99)
        def cost(X, y, theta):
            figure, (a, b, c) = plt.subplots(3)
            low, high = a.get_ylim()
            a.plot(np.linspace(low, 1.1 * high)), plt.show(), print(y), input()
            return HALF * np.mean(squared(X @ theta - y))
        cost = cost(data, data, data)
        cost = 5
        while True: pass
    """
    write("helpers.py", "POWER = 2\ndef squared(e):\n    return e ** POWER\nexit()\n")
    assert verdict("computeCostMulti", write("p.py", script), timeout=3).verdict == "match"


@pytest.mark.parametrize(
    "code, expected",
    [
        (COST + "if __name__ == '__main__':\n" + textwrap.indent(WRONG, "    "), "differ"),
        (WRONG + COST, "match"),
        (COST + "if False:\n" + textwrap.indent(WRONG, "    "), "match"),
        (COST + "right = cost\ncost = lambda *a: round(right(*a))\n", "differ"),
        ("K = 2\ndef set_up():\n    global K\n    K = 1\nset_up()\n" + SCALED, "differ"),
        ("K = 1\nfor _ in range(3):\n    K = 2\n" + SCALED, "match"),
        (WRONG + "raise SystemExit\n" + COST, "unchecked"),
        ("@open('absent')\n" + COST, "unchecked"),
    ],
)
def test_the_definition_that_python_would_use(verdict, write, code, expected):
    assert verdict("computeCostMulti", write("p.py", NP + code)).verdict == expected


@pytest.mark.parametrize(
    "code, cause, line",
    [
        ("K = 2\nK = int(open('absent').read())\n", "skipped statement", 3),
        ("n = len(open('absent').read())\nK = 2\nK += n\n", "skipped statement", 2),
        ("K = 2\ndef tune():\n    global K\n    K = 1 / 0\ntune()\n", "skipped statement", 6),
        ("K = 2\nwhile True:\n    K = 4 - K\n", "skipped statement", 3),
        ("K = 2\nif open('absent'):\n    K = 3\n", "skipped statement", 3),
        ("from settings import K\n", "skipped statement", 2),
        ("from absent_package import *\n", "missing package", 2),
        ("from absent_package import K\n", "missing package", 2),
    ],
)
def test_a_skipped_statement_that_may_matter_is_named(verdict, write, code, cause, line):
    write("settings.py", "K = 2\nK = open('absent')\n")
    result = verdict("computeCostMulti", write("p.py", NP + code + SCALED), timeout=2)
    assert outcome(result) == ("unchecked", cause, line)


@pytest.mark.parametrize(
    "code, expected",
    [
        ("S.update(open('absent'))", "unchecked"),
        ("def load():\n    S['k'] = open('absent')\nload()", "unchecked"),
        ("def load(into):\n    into['k'] = open('absent')\nload(S)", "unchecked"),
        ("def main():\n    cost(open('absent'), S['k'], 0)\nmain()", "match"),
    ],
)
def test_settings_that_a_skipped_call_may_have_changed(verdict, write, code, expected):
    code = f"{NP}S = dict(k=2)\n" + SCALED.replace("K", "S['k']") + code
    assert verdict("computeCostMulti", write("p.py", code)).verdict == expected


def test_a_doubt_ends_when_the_name_is_set_again(verdict, write):
    code = "K = open('absent')\nK = 2\n" + SCALED
    assert verdict("computeCostMulti", write("p.py", NP + code)).verdict == "match"


@pytest.mark.parametrize(
    "files",
    [
        {"p.py": "from lib.k import K", "lib/k.py": "K = 2"},
        {"p.py": "from . import K", "__init__.py": "K = 2"},
        {"p.py": "from .k import K", "k.py": "K = 2"},
        {"p.py": "from work.k import K", "k.py": "K = 2"},
        {"p.py": "from lib import K", "../lib/__init__.py": "K = 2"},
        {"p.py": "from lib.k import K", "../lib/k.py": "K = 2"},
        {"p.py": "from lib import k\nK = k.K", "../lib/k.py": "K = 2"},
        {"p.py": "from j import K", "j.py": "from work.k import K", "k.py": "K = 2"},
        {"p.py": "from renamed.work.k import *", "k.py": "K = 2"},
        {"p.py": "from renamed.k import two\nK = two()", "k.py": "def two():\n    return 2"},
        {"p.py": "import sys\nsys.path.append('../lib')\nfrom k import *", "../lib/k.py": "K = 2"},
        {"p.py": "K = np.loadtxt('../data/k.txt')", "../data/k.txt": "2"},
        {"p.py": r"K = np.loadtxt('C:\\Users\\a\\k.txt')", "data/k.txt": "2"},
        {"p.py": r"K = np.loadtxt('..\\given\\k.txt')", "../given/k.txt": "2"},
        {"p.py": "try:\n    import absent\nexcept ImportError:\n    K = 2"},
    ],
)
def test_imports_and_data(verdict, write, tmp_path, files):
    for name, text in files.items():
        write(f"hw-packages/work/{name}", f"{NP}{text}\n{SCALED}" if name == "p.py" else text)
    for port in ("hw-packages/work/p.py", "hw-packages/work"):
        assert verdict("computeCostMulti", tmp_path / port).verdict == "match"


@pytest.mark.parametrize(
    "cells, expected",
    [
        (["%matplotlib inline\n" + NP + "!ls\nnp.sum?", "this is not Python", COST], "match"),
        (["%pylab inline", COST.replace("np.", "")], "match"),
        ([NP, WRONG, "%%time\n" + COST], "match"),
        ([NP, WRONG, "%%script false\n" + COST], "differ"),
        ([NP, "%time K = 2\nprint('%d'\n% K)", SCALED], "match"),
        ([NP, "%%writefile made.py\nK = 2", "from made import K\n" + SCALED], "match"),
        ([NP, WRONG, "%%timeit\n" + COST], "differ"),
        (["!pip install one \\\n    two\n" + NP, COST], "match"),
        (["%run right.py"], "match"),
        ([NP, COST, COST.replace(":", "")], "error"),
        ([NP, "K = 2", "K = 1\nprint K", SCALED], "unchecked"),
    ],
)
def test_notebooks(verdict, write, cells, expected):
    write("right.py", NP + COST)
    assert verdict("computeCostMulti", write("p.ipynb", notebook(*cells))).verdict == expected


def test_versions_in_one_folder_are_never_merged(verdict, write, tmp_path):
    write("work/a.py", NP + "K = 2\n" + SCALED), write("work/b.py", NP + "K = 2.0\n" + SCALED)
    assert verdict("computeCostMulti", tmp_path / "work").verdict == "match"
    write("work/c.py", NP + "K = 1\n" + SCALED)
    result = verdict("computeCostMulti", tmp_path / "work")
    assert (result.verdict, result.cause) == ("unchecked", "ambiguous")
    assert "b.py:cost (match)" in result.message and "c.py:cost (differ)" in result.message


def test_a_size_that_is_taken_from_the_programs_data(verdict, write):
    write("houses.txt", HOUSING.read_text())
    code = "data = np.loadtxt('houses.txt', delimiter=',')\nm = len(data)\n"
    result = verdict("computeCostMulti", write("p.py", NP + code + COST.replace("len(y)", "m")))
    assert (result.verdict, result.python_line) == ("differ", 5) and "global m" in result.message


def test_a_program_that_ends_its_own_process_is_not_blamed(verdict, write):
    result = verdict("computeCostMulti", write("p.py", f"{NP}{COST}import os\nos._exit(0)\n"))
    assert (result.verdict, result.cause) == ("unchecked", "program stopped")


def test_a_very_long_sum(verdict, write):
    code = NP + COST.replace("return ", "return " + "0 + " * 900)
    assert verdict("computeCostMulti", write("p.py", code)).verdict == "match"


def test_links_that_lead_nowhere_cost_only_their_own_results(write, tmp_path):
    folder = write("own/p.py", f"{NP}K = 2\n{SCALED}").parent
    for link, target in (("own/x.py", "x.py"), ("loop.py", "loop.py"), ("gone.py", "absent")):
        (tmp_path / link).symlink_to(target)
    ports = [folder, tmp_path / "loop.py", tmp_path / "gone.py"]
    report = check(ORIGINALS / "computeCostMulti.m", ports)
    assert [result.cause for result in report.results] == [None, "unreadable", "unreadable"]


def test_a_match_says_when_the_programs_own_call_was_not_reached(verdict, write):
    program = (
        "data = np.loadtxt('gone.txt')\nJ = cost(data[:, :2], data[:, 2:], np.zeros((2, 1)))\n"
    )
    result = verdict("computeCostMulti", write("p.py", NP + COST + program))
    assert result.verdict == "match" and "run: data = np.loadtxt('gone.txt')" in result.message
    assert "not reached" not in verdict("computeCostMulti", write("q.py", NP + COST)).message


def test_a_library_that_is_absent_is_not_taken_for_the_ports_folder(verdict, write):
    write("utils.py", "def other():\n    pass\n")
    result = verdict("computeCostMulti", write("p.py", f"{NP}from absent.utils import K\n{SCALED}"))
    assert (result.verdict, result.cause) == ("unchecked", "missing package")


ONCE_RAN = """\
def cost(X, y, theta):
    error = X @ theta - y
    return float(error.T @ error) / (2 * len(y))
data = np.loadtxt("{}", delimiter=",")
J = cost(np.insert(data[:, :2], 0, 1, axis=1), data[:, 2:], np.zeros((3, 1)))
"""


def test_a_form_that_older_numpy_took_is_not_ruled_out_unseen(verdict, write):
    result = verdict("computeCostMulti", write("p.py", NP + ONCE_RAN.format("gone.txt")))
    assert (result.verdict, result.cause) == ("unchecked", "skipped statement")
    assert "cost(x, y, theta) raises TypeError" in result.message


@pytest.mark.parametrize("name", ["ex1data2.txt", "given.txt"])
def test_data_is_lent_from_the_course_and_from_beside_the_original(write, name):
    original = write("set/computeCostMulti.m", (ORIGINALS / "computeCostMulti.m").read_text())
    write("set/given.txt", HOUSING.read_text())
    [result] = check(original, write("class/a/p.py", NP + ONCE_RAN.format(name))).results
    assert (result.verdict, result.cause) == ("error", "removed from NumPy")


def test_code_is_never_lent(write):
    original = write("set/computeCostMulti.m", (ORIGINALS / "computeCostMulti.m").read_text())
    write("set/k.py", "K = 2")
    port = write("class/a/p.py", f"{NP}exec(open('k.py').read())\n{SCALED}")
    assert not check(original, port)


def test_a_function_is_not_excused_by_its_own_failure(verdict, write):
    code = "seen = np.zeros(1)\ndef cost(X, y, theta):\n    seen[0] = X @ theta\n    return seen\n"
    result = verdict("computeCostMulti", write("p.py", f"{NP}{DATA}{code}cost(X, y, w)\n"))
    assert (result.verdict, result.python_line) == ("error", (NP + DATA).count("\n") + 3)


def test_a_block_with_no_body_is_shown_at_its_first_line(verdict, write):
    result = verdict("computeCostMulti", write("p.py", f"{NP}{COST}for k in range(3):\n\n"))
    assert (result.cause, result.python_line) == ("syntax error", (NP + COST).count("\n") + 1)
