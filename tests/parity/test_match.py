"""What must match and what must differ, through the whole pipeline."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from pyport import gradientDescentMulti, meanNormalization
from pyport.core.compare import Expected, Mismatch
from pyport.course.files import HOUSING, ORIGINALS, PORTS
from pyport.course.parity import parity as run_parity
from pyport.view.parity import parity_report

NAN, INF = np.nan, np.inf


def parity(*arguments):
    return parity_report(run_parity(*arguments))


@pytest.mark.parametrize(
    "octave_value, python_value, expected",
    [
        ("[-1; 1e-17; 1]", [-1, -3e-17, 1], "match"),  # rounding in a normalised column
        ("[1; Inf; NaN]", [1, INF, NAN], "match"),
        ("[1; 2; 3]", [[1, 2, 3]], "match"),  # a row is the same vector
        ("[1 2 3]", [1, 2, 3 + 1e-11], "match"),
        ("[1; 2; 3]", [1, 2 * (1 + 1e-8), 3], "differ"),
        ("[1e6; 1]", [1e6, 1.01], "differ"),
        ("[1e12; 1e-2]", [1e12, 1.01e-2], "differ"),
        ("[1e-20; 1e-20]", [1e-20, 2e-20], "differ"),
        ("1e-20", 2e-20, "differ"),
        ("[0; 0]", [0, 1e-30], "differ"),
        ("[2; 2]", 2, "differ"),  # nothing broadcasts
        ("[2; 2]", [], "differ"),
        ("[1 2; 3 4]", [1, 3, 2, 4], "differ"),
        ("[1 2 3; 4 5 6]", [[1, 4], [2, 5], [3, 6]], "differ"),
        ("[1; Inf; NaN]", [1, NAN, INF], "differ"),
        ("[1; Inf]", [1, -INF], "differ"),
        ("[1; 2]", [1, NAN], "differ"),
        ("[1; 2]", [1, 2 + 1j], "differ"),
        ("[1+2i; 2]", [1, 2], "differ"),
        ("[1; 2]", ["1", "2"], "differ"),
        ("[1; 2]", np.ma.array([1, 2], mask=[0, 1]), "differ"),
        ("[NaN; NaN]", [NAN, NAN], "unchecked"),
        ("[]", [], "unchecked"),
    ],
)
def test_the_table(verdict, write, octave_value, python_value, expected):
    reference = write("f.m", f"function y = f()\n  y = {octave_value};\nend\n")
    assert verdict(reference, lambda: python_value).verdict == expected


def test_a_history_that_falls_to_rounding_noise(verdict):
    def vectorised(x, y, theta, alpha, iterations):
        history = []
        for _ in range(iterations):
            theta = theta - alpha / len(y) * x.T @ (x @ theta - y)
            history.append(np.mean((x @ theta - y) ** 2) / 2)
        return theta, history

    x = "[1 -1.3; 1 0.1; 1 0.7; 1 1.9]"
    call = f"gradientDescentMulti({x}, {x} * [0.3; 1.7], [0.1; 0.2], 0.5, 300)"
    assert verdict("gradientDescentMulti", vectorised, call).verdict == "match"
    x = np.array([[1, -1.3], [1, 0.1], [1, 0.7], [1, 1.9]])
    assert vectorised(x, x @ [0.3, 1.7], np.array([0.1, 0.2]), 0.5, 300)[1][-1] < 1e-25


@pytest.mark.parametrize("alpha, iterations", [(1.4, 200), (10, 400), (0.01, 0)])
def test_divergence_and_no_steps_at_all(alpha, iterations):
    assert parity(HOUSING, alpha, iterations).verdict == "match"


@pytest.mark.parametrize("seed", range(4))
def test_costs_that_are_mostly_rounding_blame_nobody(tmp_path, seed):
    z = np.random.default_rng(seed).normal(size=(30, 3))
    np.savetxt(tmp_path / "exact.csv", np.column_stack([z * [1e-8, 1, 1e8], z.sum(axis=1) * 1e8]))
    assert parity(tmp_path / "exact.csv", 0.3, 600).verdict == "match"
    # With a constant target, nothing but rounding sets an unstable descent going.
    np.savetxt(tmp_path / "level.csv", np.column_stack([z, np.full(30, 0.1)]))
    assert parity(tmp_path / "level.csv", 2.5, 700).verdict in ("match", "unchecked")


def test_a_tie_is_no_excuse(verdict, write):
    """Nudging 2.5 changes round's answer by 1. That is a jump, and must not become a floor."""
    reference = write("f.m", "function y = f(x, big)\n  y = round(x);\nend\n")
    call = "f([0.5 2.5 1.2], [1e15 1])"
    assert verdict(reference, lambda x, big: np.round(x), call).verdict == "differ"


def test_an_ill_conditioned_problem_blames_nobody(verdict, write):
    reference = write("f.m", "function y = f(A)\n  y = A \\ ones(rows(A), 1);\nend\n")
    result = verdict(reference, lambda A: np.linalg.solve(A, np.ones(len(A))), "f(hilb(11))")
    assert (result.verdict, result.cause) == ("unchecked", "rounding")


@pytest.mark.parametrize(
    "name, right, wrong",
    [
        ("meanNormalization", ", ddof=1", ""),
        (  # a sequential update
            "gradientDescentMulti",
            "        # update theta\n        for j in range(n):\n",
            "",
        ),
        (  # the cost before the update
            "gradientDescentMulti",
            "J_history[i] = computeCostMulti(x, y, theta)",
            "J_history[i] = ((H - y) ** 2).sum() / (2 * m)",
        ),
        ("computeCostMulti", "(2 * m)", "(2.0000001 * m)"),
    ],
)
def test_broken_ports_are_caught(verdict, write, name, right, wrong):
    assert right in PORTS.read_text()
    port = write("broken.py", PORTS.read_text().replace(right, wrong))
    assert verdict(name, port).verdict == "differ"


def test_a_function_object_is_checked_as_it_is(verdict):
    assert verdict("gradientDescentMulti", gradientDescentMulti).verdict == "match"
    assert verdict(ORIGINALS / "meanNormalization.m", meanNormalization).verdict == "match"


@given(arrays(float, st.integers(1, 8), elements=st.floats(1e-100, 1e100)), st.data())
def test_any_element_off_by_1e_8_is_found(values, data):
    expected, k = Expected(values[:, None]), data.draw(st.integers(0, len(values) - 1))
    assert expected.compare(values).kind is None
    changed = values.copy()
    changed[k] *= 1 + 1e-8
    assert expected.compare(changed).first.where == ((k + 1,) if len(values) > 1 else ())
    assert expected.compare(changed).kind is Mismatch.VALUE
