"""The Octave side: the traps of oct2py, faulty `.m` files, and the probes."""

import json

import numpy as np
import pytest

from pyport.core.runs import STATEMENT_BUDGET, Case
from pyport.core.values import Cell, identical
from pyport.course.cases import built_in_cases, case
from pyport.course.files import HOUSING, ORIGINALS
from pyport.octave.calls import Function
from pyport.octave.source import MFile
from pyport.parity.references.live import from_calls


def function(body):
    return f"function y = f(x)\n{body}\nend\n"


def test_values_travel_exactly(octave, write):
    identity = Function(octave, MFile(write("f.m", function("y = x;"))))
    values = [
        np.random.default_rng(0).normal(size=(2, 3, 4)),
        np.zeros((0, 3)),
        np.eye(2, dtype=bool),
    ]
    values += [np.array([[1 + 2j, -0.0]]), np.array([[3]], np.int32), np.array([[5e-324, np.nan]])]
    values += [np.array([[0.1, -np.inf]], np.float32), np.full((1, 2, 2), 1j), np.ones((1, 1))]
    for value, run in zip(values, identity.run([Case("", (v,)) for v in values], 10), strict=True):
        np.testing.assert_array_equal(run.outputs[0], value, strict=True)


def test_trees_travel_exactly(octave, write):
    identity = Function(octave, MFile(write("f.m", function("y = x;"))))
    one = np.ones((1, 1))
    values = ["", "한글", {}, {"a": one, "b": {"c": "text"}}, Cell((0, 0), ())]
    values += [Cell((2, 2), (one, "a", Cell((1, 1), (one,)), np.zeros((0, 0))))]
    values += [
        Cell((1, 2), ({"a": one}, {"a": "b"}), structs=True),
        Cell((3, 4), (*"abcdefghijk", "")),
    ]
    for value, run in zip(values, identity.run([Case("", (v,)) for v in values], 10), strict=True):
        assert identical(run.outputs[0], value)


def test_empty_text_arrives_as_octave_writes_it(verdict, write):
    file = write("f.m", function("y = strcmp(x, '') + 1;"))
    assert verdict(file, lambda x: (x == "") + 1, "f('')").verdict == "match"


def test_an_edited_file_never_runs_its_old_code(octave, write):
    for k in range(10):
        edited = Function(octave, MFile(write("f.m", function(f"y = {k};"))))
        assert edited.run([case("", 0)], 10)[0].outputs[0] == k


@pytest.mark.parametrize(
    "body, cause, line",
    [
        ("y = x;\ny = y + missing;", "Octave error", 3),
        ("z = x;", "unset output", 1),
        ("y = 0;\n% ====== YOUR CODE HERE ======", "unfilled", 1),
        ("y = (x;", "syntax error", None),
        ("\xa0\xa0y = x;", "no-break space", 2),
        ("y = x;\nexit(0);", "Octave error", 3),
        ("y = input('y? ');", "Octave error", 2),
        ("y = x;\nkeyboard", "Octave error", 3),
        ("clear all\ny = x;", "Octave error", 3),
        ("while true, end", "timeout", None),
        ("while true, disp('octave:1> debug> '), end", "timeout", None),
        ("kill(getpid(), 9);", "crash", None),
        ("y = ones(4e4);", "Octave error", 2),
        ("y = @sin;", "not numeric", None),
        ("y = rand();", "not repeatable", 1),
        ("persistent n = 0;\nn += 1; y = n;", "not repeatable", 1),
        ("global g\ny = x;", "global", 2),
        ("global g\nif isempty(g), g = 1; end\ny = g * x;", "global", 2),
        ("rand('state', 1);\ny = x + rand();", "not repeatable", 1),
        ("h = figure();\ny = h;", "draws", 3),
        ("y = x;\n[~, text] = system('echo 1');", "Octave error", 3),
    ],
)
def test_a_faulty_original_never_blames_the_port(verdict, write, original, body, cause, line):
    result = verdict(write("f.m", function(body)), lambda x: x, "f(2)", timeout=2)
    assert (result.verdict, result.cause) == ("unchecked", cause)
    assert line in (None, result.octave_line)
    assert original("computeCostMulti", [[1]], [3], [1])[0] == 2  # and the next answer is fresh


@pytest.mark.parametrize(
    "noise",
    [
        "pause; pause(100);",
        "figure; h = plot(x, x); hold on; xlabel('x');",
        "x, disp('debug> ')",
        "cd('/');",
    ],
)
def test_prints_pauses_and_plots_do_no_harm(verdict, write, noise):
    assert (
        verdict(write("f.m", function(f"{noise}\ny = x;")), lambda x: x, "f(2)").verdict == "match"
    )


@pytest.mark.parametrize("body", ["", "if x < 0, J = 1; end", "if x > 0, return, end\nJ = 1;"])
def test_an_output_named_like_a_constant_can_be_unset(verdict, write, body):
    result = verdict(write("f.m", f"function J = f(x)\n{body}\nend\n"), lambda x: 1j, "f(2)")
    assert (result.verdict, result.cause) == ("unchecked", "unset output")


@pytest.mark.parametrize(
    "body, call",
    [
        ("y = x;\ny(x == 0) = 0;\ny += x;", "f(2)"),
        ("if x != 0, y = 2 * x; else, y = 0; end", "f(2)"),
        ("s.grid = 2;\ny = s.grid * x;", "f(2)"),
        ("arguments\n  x double\nend\ny = 2 * x;", "f(2)"),
        ("addpath('lib');\ny = doubled(x);", "f(2)"),
        ("addpath(genpath(fileparts(mfilename('fullpath'))));\ny = doubled(x);", "f(2)"),
        ("y = tools.twice(x);", "f(2)"),
        ("y = feval('hidden', x);", "f(2)"),
        ("y = 2 * x;", "z = f(sample());"),
        ("global scratch\nscratch = x;\ny = 2 * scratch;", "f(2)"),
        ("plot(rand(3));\ny = 2 * x;", "f(2)"),
    ],
)
def test_sound_originals_are_not_refused(verdict, write, body, call):
    for name in ("lib/doubled", "+tools/twice", "private/hidden"):
        write(f"{name}.m", f"function y = {name.split('/')[1]}(x)\ny = 2 * x;\nend\n")
    write("sample.m", "function x = sample()\nx = [1 2];\nend\n")
    assert verdict(write("f.m", function(body)), lambda x: 2 * x, call).verdict == "match"


@pytest.mark.parametrize(
    "header, body, outputs",
    [
        ("varargout", "varargout = {x, 2 * x};", ["varargout{1}", "varargout{2}"]),
        ("[y, varargout]", "y = x; varargout{1} = 2 * x;", ["y", "varargout{1}"]),
        ("varargout", "for k = 1:nargout, varargout{k} = x; end", ["varargout{1}"]),
    ],
)
def test_every_element_of_varargout_is_an_output(octave, write, header, body, outputs):
    file = MFile(write("f.m", f"function {header} = f(x)\n{body}\nend\n"))
    reference = from_calls(octave, file, ["f(3)"], 10, [])
    assert reference.outputs == outputs
    assert all(len(run.outputs) == len(outputs) for run in reference.runs)


@pytest.mark.parametrize(
    "body, solver",
    [
        ("y = fminsearch(@(t) (t - x) ^ 2, 0);", True),
        ("cost = @(t) (t - x) ^ 2;\ny = descend(cost);", True),
        ("y = arrayfun(@(t) t ^ 2, x);", False),
    ],
)
def test_a_solver_is_known(octave, write, body, solver):
    write("descend.m", "function t = descend(cost)\nt = cost(0);\nend\n")
    reference = from_calls(octave, MFile(write("f.m", function(body))), ["f(2)"], 10, [])
    assert reference.runs and reference.solver == solver


def test_dot_plus_is_named_where_octave_has_dropped_it(octave, verdict, write):
    result = verdict(write("f.m", function("y = x .+ 1;")), lambda x: x + 1, "f(2)")
    old = int(octave.engine.split()[1].split(".")[0]) < 9
    assert result.cause == (None if old else "old operator")


def test_the_users_folder_and_settings_are_left_alone(command, write, tmp_path):
    write("octave-workspace", "mine")
    write("load.m", "function load()\n  error('mine');\nend\n")
    write("computeCostMulti.m", "function J = computeCostMulti(x, y, theta)\n  J = 1;\nend\n")
    write(".octaverc", "fclose(fopen([getenv('HOME') '/ran'], 'w')); exit(1)\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert command("parity", HOME=str(tmp_path)).returncode == 0
    assert {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()} == before


def test_odd_paths_and_text(command, write):
    folder = '내 과제: it\'s "here"'
    write(f"{folder}/table.txt", "1 2\n3 4\n")
    write(f"{folder}/twice.m", "function y = twice(x)\n  y = 2 * x; % 두 배\nend\n")
    reference = write(
        f"{folder}/함수 1.m", "function y = f(x, s)\n  y = twice(x) + numel(s);\nend\n"
    )
    port = write(f"{folder}/풀이.py", "def f(x, s):\n    return 2 * x + len(s.encode())\n")
    done = command("check", reference, port, "--call", "f(load('table.txt'), '한글')", "--json")
    assert json.loads(done.stdout)["results"][0]["verdict"] == "match"


def test_a_missing_octave_gets_one_line(command):
    for done in (
        command("parity", "--alpha", 0.1, octave=False),
        command("parity", OCTAVE_EXECUTABLE="/no/such/octave"),
        command("parity", HOUSING, OCTAVE_EXECUTABLE="/usr/bin/false"),
    ):
        assert done.returncode == 2 and done.stderr.count("\n") == 1 and "Octave" in done.stderr


@pytest.mark.parametrize("name", ["computeCostMulti", "gradientDescentMulti", "meanNormalization"])
def test_tracing_leaves_results_bit_identical(octave, name):
    file = MFile(ORIGINALS / f"{name}.m")
    copy, cases = Function(octave, file), built_in_cases(file)
    for plain, traced in zip(copy.run(cases, 60), copy.trace(cases, 60), strict=True):
        assert [a.tobytes() for a in plain.outputs] == [b.tobytes() for b in traced.outputs]
        assert traced.trace


def test_a_trace_is_bounded_and_keeps_the_last_pass(octave, write):
    body = "y = zeros(x, 1);\nfor i = 1:x\n  s = i; y(i) = s;\nend"
    [run] = Function(octave, MFile(write("f.m", function(body)))).trace([case("", 20_000)], 60)
    assert sum(step.value.size for step in run.trace) < 3 * STATEMENT_BUDGET
    steps = [step for step in run.trace if step.site.variable == "s"]
    assert len(steps) == 5001
    assert [(s.turn, s.value.item()) for s in steps[:2] + steps[-1:]] == [
        (1, 1),
        (2, 2),
        (20_000, 20_000),
    ]


@pytest.mark.parametrize("leaving", ["cd ..", "cd ..; clear -functions"])
def test_a_trace_goes_on_in_another_folder(octave, write, leaving):
    for count in (1, 2):
        body = f"{leaving}\nfor i = 1:2\n{'y = i; ' * count}\nend"
        [run] = Function(octave, MFile(write("f.m", function(body)))).trace([case("", 1)], 10)
        assert [step.turn for step in run.trace] == [1] * count + [2] * count


def test_a_call_may_load_a_file_from_the_working_folder(command, write):
    write("table.txt", "1 2\n3 5\n"), write("ref/f.m", "function y = f(x)\n  y = 2 * x;\nend\n")
    write("p.py", "def f(x):\n    return 2 * x\n")
    assert command("check", "ref/f.m", "p.py", "--call", "f(load('table.txt'))").returncode == 0


@pytest.mark.parametrize(
    "place, call", [("g", "g"), ("+tools/g", "tools.g"), ("private/g", "g"), ("load", "load")]
)
def test_plain_and_traced_code_take_turns_in_one_folder(octave, write, place, call):
    write(f"{place}.m", f"function z = {place.split('/')[-1]}(x)\nz = 2 * x;\nend\n")
    both = Function(octave, MFile(write("f.m", function(f"y = {call}(x) + numel(who('global'));"))))
    for _ in range(3):
        assert both.run([case("", 1)], 10)[0].outputs[0] == 2
        assert {step.site.variable for step in both.trace([case("", 1)], 10)[0].trace} == {"y", "z"}
