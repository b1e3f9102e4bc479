"""`pyport translate`, as people run it."""

import ast
import subprocess
import sys

import numpy as np
import pytest
from scipy.io import savemat
from test_drafts import assert_clean

from pyport.course.files import FUNCTIONS, ORIGINALS, PORTS
from pyport.explain.alignment import functions
from pyport.python.scanner import scan

HALF = "function y = half(x)\n  % Halve it.\n  y = x / 2; % the secret\nend\n"


def steps(text, name):
    statements = functions(scan(ast.parse(text)))[name]
    return [(s.kind, s.targets, s.loops) for s in statements if s.kind in ("loop", "assign")]


def run_python(path, folder):
    command = [sys.executable, "-W", "ignore", path]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_housing_script_runs_and_has_the_loops_of_the_ports(command, tmp_path):
    done = command("translate", ORIGINALS / "housing.m", "-o", "housing.py")
    assert done.returncode == 0, done.stdout + done.stderr
    text = (tmp_path / "housing.py").read_text()
    for name in FUNCTIONS:
        assert f"{name}: match" in done.stdout
        _handling, *ported = steps(PORTS.read_text(), name)
        assert steps(text, name)[-len(ported) :] == ported
        assert len(steps(text, name)) == len(ported) + (name == "gradientDescentMulti")  # a copy
    assert '"/' not in text  # no path from the root
    assert "cost_before = 65591548106.457" in run_python("housing.py", tmp_path)
    assert_clean(text)


def test_a_function_comes_with_its_siblings_on_standard_output(command):
    done = command("translate", ORIGINALS / "gradientDescentMulti.m")
    assert done.returncode == 0
    assert "gradientDescentMulti: match" in done.stderr
    names = [node.name for node in ast.parse(done.stdout).body[1:]]
    assert names == ["gradientDescentMulti", "computeCostMulti"]
    assert "m = len(y)  # number of rows" in done.stdout
    assert "J_history is (iterations,)" in done.stdout


def test_a_file_is_replaced_only_by_force(command, write):
    mine, arguments = write("half.py", "mine"), [write("half.m", HALF), "--call", "half([1 2 3])"]
    done = command("translate", *arguments, "-o", mine)
    assert (done.returncode, mine.read_text()) == (2, "mine")
    assert "--force" in done.stderr
    assert command("translate", *arguments, "-o", mine, "--force").returncode == 0
    assert "y = x / 2  # the secret" in mine.read_text()


def test_a_skeleton_has_no_solution_and_is_not_started(command, write, tmp_path):
    arguments = [write("half.m", HALF), "--call", "half([1 2 3; 4 5 6])"]
    assert command("translate", *arguments, "--blank", "-o", "half.py").returncode == 0
    text = (tmp_path / "half.py").read_text()
    [function] = ast.parse(text).body
    assert ast.get_docstring(function) == "Halve it.\n\nx and y are (m, n)."
    assert [ast.unparse(node) for node in function.body[1:]] == ["raise NotImplementedError"]
    assert "secret" not in text
    assert "not started" in command("check", arguments[0], "half.py", *arguments[1:]).stdout


def test_what_is_left_to_do_is_listed_and_written(command, write, tmp_path):
    file = write("f.m", "function y = f(x)\n  z = hadamard(2) * x;\n  y = z' * z;\nend\n")
    done = command("translate", file, "--call", "f([1; 2])", "-o", "f.py")
    assert done.returncode == 1
    assert "f.m:2  pyport has no translation of hadamard" in done.stdout
    text = (tmp_path / "f.py").read_text()
    assert "# z = hadamard(2) * x;\n    raise NotImplementedError" in text
    assert "y = z @ z" in text
    assert_clean(text)


def test_a_draft_that_differs_is_written_and_not_called_done(command, write):
    file = write("f.m", "function y = f(x)\n  y = abs(sqrt(x));\nend\n")
    done = command("translate", file, "--call", "f([-4 9 1])")
    assert done.returncode == 1
    assert "def f(x):" in done.stdout
    assert "f: differ" in done.stderr


@pytest.mark.parametrize(
    "line", ["y = (x;", "y = x(9);", "y = " + "(" * 500 + "x" + ")" * 500], ids=lambda s: s[:8]
)
def test_a_file_that_does_not_run_gets_its_line_and_no_output(command, write, tmp_path, line):
    file = write("f.m", f"function y = f(x)\n{line}\nend\n")
    done = command("translate", file, "--call", "f(1)", "-o", "f.py")
    assert (done.returncode, done.stdout) == (2, "")
    assert "line 2" in done.stderr
    assert not (tmp_path / "f.py").exists()


def test_a_script_loads_prints_and_draws(command, write, tmp_path, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "Agg")
    savemat(tmp_path / "more.mat", {"w": np.array([[2.0], [3.0]]), "k": 2.0})
    write("data.txt", "% x y\n1 2\n2 5\n4 7\n")
    script = write(
        "lesson.m",
        r"""
        clear; close all; clc
        function y = twice(x)
          y = 2 * x;
        end
        load more.mat
        D = load('data.txt');
        p = twice(D * w);
        fprintf('%g, %s\n', mean(p), 'then');
        fprintf('%5.1f\n', p(1:k));
        disp('done')
        figure; plot(D(:, 1), p, 'rx', 'MarkerSize', 10); hold on
        h = plot(p); xlabel('\theta_0'); legend('a', 'b', 'Location', 'north'); surf(D);
        """,
    )
    done = command("translate", script, "-o", "lesson.py")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "twice: match" in done.stdout and "lesson: match" in done.stdout
    assert run_python("lesson.py", tmp_path) == "37.3333, then\n 16.0\n 38.0\ndone\n"
    text = (tmp_path / "lesson.py").read_text()
    assert 'plt.plot(D[:, 0], p, "rx", markersize=10)' in text
    assert "plt.plot(np.arange(1, len(p) + 1), p)" in text
    assert "# surf(D);" in text
    assert_clean(text)
