"""Every number that the two sets of course notes print, from Octave, the ports and the lessons."""

import hashlib
import json
import re
import subprocess

import numpy as np
import pytest

import pyport
from pyport.course.files import DATA, HOUSING, ORIGINALS
from pyport.octave.install import find_octave, octave_environment

PRINTED_THETA = ["3.4041e+05", "1.1063e+05", "-6.6493e+03"]
# Slopes, then the intercept, at epochs 0, 100, ..., 2000.
STUDY_HOURS = """
    27.8400 5.4300   7.0739 50.5117  4.0960 68.2822  2.9757 74.9678  2.5542 77.4830  2.3956 78.4293
    2.3360 78.7853   2.3135 78.9192  2.3051 78.9696  2.3019 78.9886  2.3007 78.9957  2.3003 78.9984
    2.3001 78.9994   2.3000 78.9998  2.3000 78.9999  2.3000 79.0000  2.3000 79.0000  2.3000 79.0000
    2.3000 79.0000   2.3000 79.0000  2.3000 79.0000
"""
TUTORING = """
    23.2000 10.5625 4.5250  6.4348 3.9893 43.9757  3.7255 3.0541 62.5766  2.5037 2.6323 70.9656
    1.9527 2.4420 74.7491   1.7042 2.3562 76.4554  1.5921 2.3175 77.2250  1.5415 2.3001 77.5720
    1.5187 2.2922 77.7286   1.5084 2.2886 77.7992  1.5038 2.2870 77.8310  1.5017 2.2863 77.8453
    1.5008 2.2860 77.8518   1.5003 2.2858 77.8547  1.5002 2.2858 77.8561  1.5001 2.2857 77.8567
    1.5000 2.2857 77.8569   1.5000 2.2857 77.8570  1.5000 2.2857 77.8571  1.5000 2.2857 77.8571
    1.5000 2.2857 77.8571
"""
TABLES = [("study-hours", 0.06, STUDY_HOURS), ("tutoring", 0.05, TUTORING)]


@pytest.fixture(params=["Octave", "Python"])
def call(request, original):
    def port(name, *arguments):
        answer = getattr(pyport, name)(*arguments)
        return answer if isinstance(answer, tuple) else [answer]

    return original if request.param == "Octave" else port


def with_ones(x):
    return np.column_stack([np.ones(len(x)), x])


def test_the_data_is_the_published_file(housing):
    digest = hashlib.sha256(HOUSING.read_bytes()).hexdigest()
    assert digest == "c19f8051a03d4b73be5bb9a60ace1c2f24adba2947cc0028e0f184d5680d4d21"
    assert housing[1][:5].tolist() == [399900, 329900, 369000, 232000, 539900]


def test_housing(call, housing):
    x, y = housing
    assert f"{call('computeCostMulti', with_ones(x), y, [0, 0, 0])[0]:.4e}" == "6.5592e+10"
    x, mu, sigma = call("meanNormalization", x)
    assert mu == pytest.approx([2000.6808510638298, 3.1702127659574466], rel=1e-13)
    assert sigma == pytest.approx([794.70235353388966, 0.76098188678009993], rel=1e-13)
    for count, expected, cost in [
        (1500, [340412.56301439198, 110540.56654627321, -6558.9905481140231], 2043283576.6373608),
        (3000, [340412.65957444068, 110630.9106596724, -6649.3346516460715], 2043280050.6112239),
    ]:
        theta, J_history = call("gradientDescentMulti", with_ones(x), y, [0, 0, 0], 0.01, count)
        assert theta == pytest.approx(expected, rel=1e-12)
        assert J_history[-1] == pytest.approx(cost, rel=1e-12)
        assert f"{call('computeCostMulti', with_ones(x), y, theta)[0]:.4e}" == "2.0433e+09"


@pytest.mark.parametrize("count", [1500, 2890, 2891, 3000, 3026, 3027])
def test_the_printed_theta_takes_about_3000_iterations(call, housing, count):
    x = with_ones(call("meanNormalization", housing[0])[0])
    theta, _ = call("gradientDescentMulti", x, housing[1], [0, 0, 0], 0.01, count)
    assert ([f"{t:.4e}" for t in theta] == PRINTED_THETA) == (2891 <= count <= 3026)


@pytest.mark.parametrize("lesson, alpha, printed", TABLES)
def test_the_21_rows(call, lesson, alpha, printed):
    table = pyport.load(DATA / f"{lesson}.csv")
    x, theta, numbers = with_ones(table[:, :-1]), np.zeros(table.shape[1]), []
    for count in [1] + [100] * 20:
        theta, _ = call("gradientDescentMulti", x, table[:, -1], theta, alpha, count)
        numbers += [f"{value:.4f}" for value in (*theta[1:], theta[0])]
    assert numbers == printed.split()


@pytest.mark.parametrize("lesson, alpha, printed", TABLES)
def test_the_lessons_print_the_21_rows(command, lesson, alpha, printed):
    rows = re.findall(r"(?m)^epoch=(\d+), (.*)", command("fit", "--lesson", lesson).stdout)
    assert [int(epoch) for epoch, _ in rows] == list(range(0, 2001, 100))
    assert re.findall(r"=([\d.]+)", " ".join(row for _, row in rows)) == printed.split()


def test_the_housing_lesson(command):
    text = command("fit", "--lesson", "housing").stdout
    for expected in ("6.5592e+10", "2.0433e+09", "110540.57", "--iterations 3000"):
        assert expected in text
    answer = json.loads(
        command("fit", "--lesson", "housing", "--iterations", 3000, "--json").stdout
    )
    assert [f"{t:.4e}" for t in answer["theta"]] == PRINTED_THETA


def test_housing_m_runs_in_plain_octave_from_any_folder(tmp_path):
    line = [find_octave(), "--norc", "--no-history", ORIGINALS / "housing.m"]
    text = subprocess.check_output(line, cwd=tmp_path, env=octave_environment(), text=True)
    for expected in ("6.5592e+10", "3.4041e+05", "1.1054e+05", "2.0433e+09"):
        assert expected in text
