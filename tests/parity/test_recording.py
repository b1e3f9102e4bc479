"""`record`, checks against a recording, and machines without Octave."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_explaining import DESCENT

from pyport import assert_parity, check
from pyport.core.allowance import Allowance
from pyport.core.compare import expectations
from pyport.core.errors import PyportError
from pyport.core.runs import Structure
from pyport.course.files import FUNCTIONS, HOUSING, ORIGINALS, PORTS
from pyport.course.shipped import SHIPPED, record_course
from pyport.octave.causes import OctaveCause
from pyport.parity.references import recording

VERSION_1 = Path(__file__).parent.parent / "fixtures/housing-format-1.npz"
VERSION_2 = VERSION_1.with_name("values-format-2.npz")
VERSION_3 = VERSION_1.with_name("branches-format-3.npz")

EXERCISE = {
    "ex 2.m": """\
        clear all; close all; clc; addpath('lib')
        data = load('../data/points.txt'); X = [ones(6, 1), data(:, 1:2)]; y = data(:, 3);
        figure; plotData(X, y); display2(X); hold on; xlabel('시험 1'); legend('a', 'b')
        fprintf('Program paused. Press enter to continue.\\n'); pause;
        s = input('Paused - press enter, q to exit:', 's');
        options = optimset('GradObj', 'on', 'MaxIter', 400);
        for lambda = [1 10]
          theta = fminunc(@(t)(costFunctionReg(t, X, y, lambda)), zeros(3, 1), options);
        end
        clear all
        w = randInit(3); r = apply(@sin, 1); k = field(struct('a', 1));
        dlmwrite('results.txt', w); dlmwrite('../data/points.txt', 0);
        exit
    """,
    "costFunctionReg.m": """\
        function [J grad] = costFunctionReg(theta, X, y, lambda)
        m = length(y); J = 0;  % the secret solution
        h = sigmoid(X * theta); t = [0; theta(2:end)];
        J = -mean(y .* log(h) + (1 - y) .* log(1 - h)) + lambda / (2 * m) * t' * t;
        grad = (X' * (h - y) + lambda * t) / m;
        endfunction
    """,
    "sigmoid.m": "function g = sigmoid(z)\ng = invert(1 + exp(-z));\n",
    "lib/invert.m": "function y = invert(x)\ny = 1 ./ x;\n",
    "display2.m": "function h = display2(X)\nh = imagesc(X);\n",
    "plotData.m": "function plotData(X, y)\nplot(X, y, 'k+');\nend\n",
    "randInit.m": "function w = randInit(n)\nw = rand(n, 1);\nend\n",
    "apply.m": "function r = apply(f, x)\nr = f(x);\nend\n",
    "field.m": "function r = field(s)\nr = s.a;\nend\n",
    "unused.m": "function r = unused(x)\nr = x;\nend\n",
    "../data/points.txt": "1 2 0\n2 1.5 0\n3 3.5 1\n4 3 0\n5 5.5 1\n2.5 4 1\n",
}
FAULTY = """\
import numpy as np
def normalize(X):  # 정규화
    mu = X.mean(axis=0)
    sigma = X.std(axis=0)
    return (X - mu) / sigma, mu, sigma"""
LOGISTIC = """\
import numpy as np
from scipy.special import expit
def cost_function_reg(theta, X, y, lam):
    z, t = X @ theta, np.r_[0, theta[1:]]
    J = np.mean(np.logaddexp(0, z) - y * z) + lam / (2 * len(y)) * t @ t
    return J, (X.T @ (expit(z) - y) + lam * t) / len(y)
"""


@pytest.fixture
def exercise(write, tmp_path):
    for name, text in EXERCISE.items():
        write(f"ex2/{name}", text)
    return tmp_path / "ex2"


def results(done):
    return {r["function"]: r for r in json.loads(done.stdout)["results"]}


def test_a_later_exercise(command, exercise, write, tmp_path):
    before = {path: path.read_bytes() for path in tmp_path.glob("*/*.*")}
    done = command("record", exercise / "ex 2.m", "-o", "ex2.npz")
    assert done.returncode == 0
    assert {path: path.read_bytes() for path in tmp_path.glob("*/*.*")} == before
    lines = {line.split()[0]: line for line in done.stdout.splitlines() if line}
    for name, reason in {
        "plotData": "returns nothing",
        "randInit": "same call differently",
        "apply": "function handle",
        "unused": "never calls",
        "display2": "part of a figure",
    }.items():
        assert "not recordable" in lines[name] and reason in lines[name]

    with np.load(tmp_path / "ex2.npz", allow_pickle=False) as archive:
        contents = b"".join(archive[name].tobytes() for name in archive)
    assert not any(text in contents for text in (b"secret", b"log(", b"/tmp", bytes(tmp_path)))

    write("a.py", LOGISTIC)
    found = results(command("check", "ex2.npz", "a.py", "--json", octave=False))
    assert (found["costFunctionReg"]["verdict"], found["sigmoid"]["cause"]) == ("match", "missing")
    write("b.py", LOGISTIC.replace("* t @ t", "* t @ t / len(y)"))
    [found] = results(command("check", "ex2.npz", "b.py:cost_function_reg", "--json")).values()
    assert (found["python_line"], found["octave_line"]) == (5, 4) and found["fix"]


@pytest.mark.parametrize(
    "script, words",
    [
        ("x = unused(1);\ny = oops;", "s.m, line 2"),
        (
            "x = 1;\n\ny = costFunctionReg([1 2], [1 2], 1:3, 0);",
            "costFunctionReg.m, line 3 (called from s.m, line 3)",
        ),
        ("x = 1;\ny = (;", "s.m, line 2"),
        ("unused(1);\nexit(3)", "s.m, line 2"),
        ("while true, unused(1); end", "still running"),
        ("x = 1;", "nothing was written"),
    ],
)
def test_a_failing_script_writes_nothing(command, exercise, write, script, words):
    earlier = write("out.npz", VERSION_1.read_bytes())
    done = command("record", write("ex2/s.m", script), "-o", earlier, "--timeout", 3)
    assert done.returncode == 2 and words in done.stderr
    assert earlier.read_bytes() == VERSION_1.read_bytes()


def test_a_version_1_file_opens_whole(write):
    assert [r.function for r in assert_parity(VERSION_1, PORTS).results] == list(FUNCTIONS)
    late = DESCENT.replace("alpha * slope", "alpha * slope if i < 699 else np.sign(slope)")
    [result] = check(VERSION_1, write("p.py", late), function="gradientDescentMulti").results
    assert "in pass 700" in result.message and result.octave_line == 15


def test_a_version_2_file_opens_whole():
    describe, scale, script = recording.read(VERSION_2)[1]
    assert describe.outputs == ["s", "varargout{1}"]
    assert describe.allowed == Allowance.parse("zero-based", 1e-3)
    [given] = [run for run in describe.runs if not run.case.derived]
    assert given.case.arguments[1] == "키" and given.outputs[1].items[0] == "키"
    assert given.outputs[0]["spread"] == 2
    assert scale.runs[0].trace[0].site[:3] == ("lesson.m", 6, "y")
    assert [run.case.breaks for run in scale.runs if run.case.breaks] == [Structure.SCALAR]
    assert (script.name, script.script, script.results) == (
        "lesson",
        True,
        ["y_8", "y", "s", "c", "r"],
    )
    assert script.runs[0].outputs[script.outputs.index("y_8")] == 6
    assert script.left_out["r"].cause is OctaveCause.RANDOM


def test_a_version_3_file_opens_whole():
    [length] = recording.read(VERSION_3)[1]
    assert [run.case.breaks for run in length.runs if run.case.breaks] == [Structure.VECTOR]
    assert [(s.line, s.kind.name) for s in length.unreached] == [(5, "ASSIGNMENT"), (7, "TEST")]


@pytest.mark.parametrize("path", [VERSION_2, VERSION_3])
def test_writing_and_reading_lose_nothing(tmp_path, path):
    engine, references = recording.read(path)
    recording.write(tmp_path / "again.npz", engine, references)
    assert repr(recording.read(tmp_path / "again.npz")[1]) == repr(references)


def test_a_class(command, write):
    write("a/norm.py", FAULTY), write("a/deep/descent.py", DESCENT)
    write(
        "b.py", "import numpy as np\ndef cost(X, y, theta):\n    np.sum = None\n    while 1: pass\n"
    )
    write("c.ipynb", "{ not a notebook")
    write("d.py", DESCENT + FAULTY)
    ports = ["a", "b.py", "c.ipynb", "d.py"]
    done = command("check", VERSION_1, *ports, "--timeout", 1, "--json", octave=False)
    found = json.loads(done.stdout)["results"]
    verdicts = [[r["verdict"] for r in found[k : k + 3]] for k in range(0, 12, 3)]
    assert verdicts == [
        ["match", "match", "differ"],
        ["error", "unchecked", "unchecked"],
        ["unchecked"] * 3,
        ["match", "match", "differ"],
    ]
    assert [found[k]["python_line"] for k in (2, 3, 11)] == [4, 4, 16] and done.returncode == 2


def altered(**changes):
    with np.load(VERSION_1) as archive:
        manifest = json.dumps(json.loads(archive["manifest"].tobytes()) | changes)
        arrays = dict(archive) | {"manifest": np.frombuffer(manifest.encode(), np.uint8)}
    np.savez(buffer := io.BytesIO(), **arrays)
    return buffer.getvalue()


def test_refusals(write, tmp_path, monkeypatch):
    np.savez(tmp_path / "pickle.npz", manifest=np.array([{}]))
    for path, words in [
        (write("new.npz", altered(format=4)), "pip install -U"),
        (write("empty.npz", altered(functions=[])), "damaged"),
        (write("cut.npz", VERSION_1.read_bytes()[:9999]), "damaged"),
        (tmp_path / "pickle.npz", "damaged"),
        (HOUSING, "not a recording"),
    ]:
        with pytest.raises(PyportError, match=words):
            check(path, PORTS)
    with zipfile.ZipFile(tmp_path / "big.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("manifest.npy", bytes(2000))
    monkeypatch.setattr(recording, "MAX_BYTES", 1000)
    with pytest.raises(PyportError, match="over the limit"):
        check(tmp_path / "big.npz", PORTS)


@given(st.integers(0, VERSION_1.stat().st_size - 1))
def test_a_flipped_byte_never_changes_a_number(write, at):
    raw = bytearray(VERSION_1.read_bytes())
    raw[at] ^= 0x55
    try:
        _, references = recording.read(write("flipped.npz", bytes(raw)))
    except PyportError as error:
        assert "flipped.npz" in str(error)
    else:
        for ours, theirs in zip(references, recording.read(VERSION_1)[1], strict=True):
            for a, b in zip(ours.runs, theirs.runs, strict=True):
                np.testing.assert_equal((a.case, a.outputs), (b.case, b.outputs))


def test_the_shipped_recording_is_what_live_octave_gives():
    for shipped, live in zip(recording.read(SHIPPED)[1], record_course()[1], strict=True):
        assert shipped.digest == live.digest, "run `make recording`"
        for old, new in zip(shipped.runs, live.runs, strict=True):
            assert [step[:3] for step in old.trace] == [step[:3] for step in new.trace]
            for a, b in zip(old.case.arguments, new.case.arguments, strict=True):
                np.testing.assert_allclose(a, b, rtol=1e-12)
            for expected, output in zip(expectations(new), old.outputs, strict=True):
                assert expected.compare(output).kind is None


def test_without_octave_the_recording_stands_in_and_says_so(command, write):
    port = write("p.py", FAULTY)
    for arguments, status in [
        (["parity"], 0),
        (["show", "--html", "page.html"], 0),
        (["check", ORIGINALS / "meanNormalization.m", port], 1),
    ]:
        done = command(*arguments, octave=False)
        assert done.returncode == status and "recording of Octave" in done.stdout.splitlines()[0]
    assert "ddof=1" in done.stdout


def test_it_answers_for_nothing_else(command, write, tmp_path):
    shutil.copytree(ORIGINALS, tmp_path / "copy")
    helper = tmp_path / "copy/computeCostMulti.m"
    helper.write_text(helper.read_text().replace("2*m", "m"))
    other = write("other.txt", HOUSING.read_text().replace("2104", "2105"))
    for arguments in [
        ["parity", other],
        ["parity", "--iterations", 3000],
        ["check", "copy/gradientDescentMulti.m", PORTS],
        ["check", ORIGINALS / "meanNormalization.m", PORTS, "--call", "meanNormalization([1; 2])"],
    ]:
        done = command(*arguments, octave=False)
        assert (done.returncode, done.stdout) == (2, "") and "install" in done.stderr
