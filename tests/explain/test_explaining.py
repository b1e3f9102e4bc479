"""Causes, lines, sound fixes, and the place where the traces part."""

import subprocess
from pathlib import Path

import pytest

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
def normalize(X):
    mu = X.mean(axis=0)
    sigma = X.std(axis=0, ddof=1)
    return (X - mu) / sigma, mu, sigma"""

DIVISOR = [", ddof=1", ""]
NO_COPY = ["np.array(theta, dtype=float)", "theta"]
IN_PLACE = ["return (X - mu) / sigma", "X[:] = (X - mu) / sigma\n    return X"]
BLANK_COST = ["np.sum((X @ theta - y) ** 2) / (2 * len(y))", "0.5"]
ONE_BY_ONE = "for j in range(len(w)):\n            w[j] -= alpha * X[:, j] @ (X @ w - y) / len(y)"


def changed(code, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in code
        code = code.replace(old, new)
    return code


@pytest.fixture
def judged(verdict, write, tmp_path, monkeypatch):
    """The result for a port with these edits. If it has a fix, that must make it match."""
    monkeypatch.chdir(tmp_path)

    def judged(code, edits):
        name = "meanNormalization" if code is NORMALIZE else "gradientDescentMulti"
        port = write("p.py", changed(code, *edits))
        result = verdict(name, "p.py")
        assert port.read_text() == changed(code, *edits)
        if result.fix:
            subprocess.run(["patch", "-sp0", "--binary"], input=result.fix.encode(), check=True)
            assert verdict(name, "p.py").verdict == "match"
        return result

    return judged


def faults(result):
    lines = ([place.line for place in fault.lines] for fault in result.data.explanation.faults)
    return dict(zip(result.causes, lines, strict=True))


@pytest.mark.parametrize(
    "code, edits, cause, line",
    [
        (NORMALIZE, DIVISOR, "std divisor", 4),
        (NORMALIZE, ["mean(axis=0)", "mean()"], "missing axis", 3),
        (NORMALIZE, [", mu, sigma", ", sigma, mu"], "output order", 5),
        (NORMALIZE, [", mu, sigma", ""], "missing output", 5),
        (NORMALIZE, [", mu, sigma", ", sigma"], "missing output", 5),
        (DESCENT, ["w, history", "w"], "missing output", 12),
        (DESCENT, ["    return w, history\n", ""], "missing output", 4),
        (DESCENT, NO_COPY, "changed argument", 5),
        (DESCENT, ["range(n)", "range(1, n)"], "range off by one", 7),
        (DESCENT, ["for i in range(n):", "while n >= 0:\n        n -= 1"], "range off by one", 7),
        (DESCENT, ["cost(X, y, w)", "error @ error / (2 * len(y))"], "cost before the update", 11),
        (DESCENT, ["w -= alpha * slope", ONE_BY_ONE], "sequential update", 11),
        (
            DESCENT,
            ["= []", "= []; \n    slope = 0", "slope = X", "slope += X"],
            "set before the loop",
            7,
        ),
        (DESCENT, ["dtype=float", "dtype=int"], "integer array", 5),
        (DESCENT, ["dtype=float", "dtype=np.float"], "removed from NumPy", 5),
        (DESCENT, ["/ len(y)\n", "/ np.alen(y)\n"], "removed from NumPy", 9),
        (
            NORMALIZE,
            ["mu) / sigma", "mu) / [sigma(k) for k in range(len(mu))]"],
            "round brackets",
            5,
        ),
        (DESCENT, ["** 2", "^ 2"], "wrong operator", 3),
        (DESCENT, ["X.T @ error", "X.T * error"], "wrong operator", 9),
        (DESCENT, ["= X.T", "= 2 * X.T"], "factor of 2", 9),
        (DESCENT, ["X @ w - y", "(X @ w).ravel() - y.reshape(-1, 1)"], "flat against column", 8),
        (DESCENT, ["/ len(y)\n", "/ m\n"], "missing global", 9),
        (DESCENT, ["import numpy as np", "import math"], "missing global", 5),
        (DESCENT, ["np.array(", "array("], "missing global", 5),
        (DESCENT, ["cost(X, y, w)", "cost(y, X, w)", "theta", "w"], "argument order", 11),
        (DESCENT, ["w -= ", "w += "], "wrong formula", 10),
        (NORMALIZE, ["ddof=1", "ddof=1, dtype='float32'"], "single precision", 4),
        (DESCENT, [NO_COPY[0], "np.zeros_like(theta)"], "argument ignored", 5),
        (
            DESCENT,
            ["    w = np", "    theta = np.zeros(len(X.T))\n    w = np"],
            "argument ignored",
            5,
        ),
        (DESCENT, ["X.T @ error", "X[:, :3].T @ error"], "fixed size", 9),
        (DESCENT, ["slope = X", "slope = np.array([0, 0, 0]) + X"], "fixed size", 9),
        (NORMALIZE, ["X.mean(axis=0)", "np.zeros(X.ndim) + X.mean(0)"], "fixed size", 3),
        (DESCENT, ["= []", "= [cost(X, y, w)]"], "extra first element", 6),
        (DESCENT, ["= []", "= []\n    history.append(0)"], "extra first element", 7),
        (DESCENT, ["    return w", "        return w"], "wrong indentation", 12),
        (DESCENT, ["        history.app", "    history.app"], "wrong indentation", 11),
        (
            NORMALIZE,
            ["    return", "    zero = 0\n    return", ", mu,", ", zero,"],
            "wrong variable",
            6,
        ),
        (
            DESCENT,
            ["/ len(y)\n", "/ m\n", "as np", "as np; m = 47; y = np.ones((m, 1))"],
            "uses a global",
            9,
        ),
    ],
)
def test_one_fault_with_its_fix(judged, code, edits, cause, line):
    result = judged(code, edits)
    assert (result.cause, result.python_line, bool(result.fix)) == (cause, line, True)


@pytest.mark.parametrize(
    "code, edits, expected",
    [
        (NORMALIZE, [*DIVISOR, "(axis=0)", "()"], {"missing axis": [3, 4], "std divisor": [4]}),
        (
            NORMALIZE,
            [*DIVISOR, *IN_PLACE, "X, mu, sigma", "X"],
            {"std divisor": [4], "missing output": [6], "changed argument": [5]},
        ),
        (
            NORMALIZE,
            [*DIVISOR, "X.mean(", "np.mat(X).A.mean(", "X.std(", "np.asfarray(X).std("],
            {"removed from NumPy": [3, 4], "std divisor": [4]},
        ),
        (
            NORMALIZE,
            [
                "(X - mu) / sigma, mu, sigma",
                "(X - X.mean(0)) / X.std(0)",
                "mu = X.mean(axis=0)",
                "pass",
                "sigma = X.std(axis=0, ddof=1)",
                "pass",
            ],
            {"std divisor": [5], "missing output": [5]},
        ),
        (
            DESCENT,
            ["range(n)", "range(n - 1)", "(2 * len(y))", "len(y)", *NO_COPY],
            {"range off by one": [7], "factor of 2": [3], "changed argument": [5]},
        ),
    ],
)
def test_no_fault_hides_another(judged, code, edits, expected):
    result = judged(code, edits)
    assert faults(result) == expected and result.fix
    assert f"It has {len(expected)} faults" in result.message


def test_a_cause_is_named_though_another_fault_has_no_fix(judged):
    result = judged(DESCENT, ["dtype=float", "dtype=np.float", *BLANK_COST])
    assert faults(result) == {"removed from NumPy": [5], "wrong value": [3]} and not result.fix


@pytest.mark.parametrize(
    "code, edits, line, new",
    [
        (DESCENT, ["alpha * slope", "np.sqrt(alpha) * slope"], 10, "w -= slope * alpha"),
        (NORMALIZE, ["(X - mu) / sigma,", "(X - mu) / mu,"], 5, "return (X - mu) / sigma,"),
        (DESCENT, [" / (2 * len(y))", ""], 3, "** 2) / (2 * len(y))"),
        (NORMALIZE, ["X.std(axis=0, ddof=1)", "np.ptp(X, 0)"], 4, "np.std(X, axis=0, ddof=1)"),
        (NORMALIZE, ["(X - mu) / sigma,", "np.tanh(X),"], 5, "return (X - mu) / sigma, mu"),
        (DESCENT, ["return np.sum(", "J = np.sum(", " / (2 * len(y))", "\n    return J"], 3, "J ="),
    ],
)
def test_a_wrong_line_is_written_anew(judged, code, edits, line, new):
    result = judged(code, edits)
    assert (result.cause, result.python_line) == ("wrong formula", line) and new in result.fix


SLOPE = "slope = X.T @ error / len(y)\n        w -= alpha * slope"
TWO_STORES = """first = error @ X[:, 0]
        w[0] -= alpha * first / len(y)
        w[1] -= alpha * np.mean(error * X[:, 1])"""
THREE_SUMS = """a = b = c = 0
        for k in range(len(y)):
            a += error[k] * X[k, 0]
            b += error[k] * X[k, 1]
            c += error[k] * X[k, 2]
        w = w - alpha * np.array([a, b, c]) / len(y)"""
BY_ROWS = """total, first, second = 0, theta[0], theta[1]
    for k in range(len(y)):
        total += (first + second * X[k, 1] - y[k]) ** 2
    return total"""
IN_A_ROW = """mu = np.zeros((1, X.shape[1]))
    mu[0, 0] = X[:, 0].mean()
    mu[0, 1] = X[:, 1].mean()
    X = X - mu[0, :]"""


@pytest.mark.parametrize(
    "code, edits, lines, gone",
    [
        (DESCENT, ["X @ w", "w[0] + w[1] * X[:, 1]"], [8], "w[1]"),
        (DESCENT, [SLOPE, TWO_STORES], [9, 10, 11], "first"),
        (DESCENT, [SLOPE, THREE_SUMS], [11, 12, 13], "for k"),
        (DESCENT, ["return np.sum((X @ theta - y) ** 2)", BY_ROWS], [3], "total"),
        (NORMALIZE, ["X.mean(axis=0)", "(X[:, 0].mean(), X[:, 1].mean())"], [3], "X[:, 1]"),
        (NORMALIZE, ["mu = X.mean(axis=0)", IN_A_ROW, "(X - mu) /", "X /"], [4, 5], "mu[0, 1]"),
    ],
)
def test_elements_that_are_taken_by_number_become_one_statement(judged, code, edits, lines, gone):
    result = judged(code, edits)
    assert {cause: sorted(own) for cause, own in faults(result).items()} == {"fixed size": lines}
    assert result.fix.count("\n+ ") == 1 and gone not in Path("p.py").read_text()


def test_a_new_formula_keeps_a_column_a_column(judged):
    call = "history\ngradient_descent(np.ones((5, 2)), np.ones((5, 1)), np.ones((2, 1)), 0.1, 3)"
    stores = "w[0] -= alpha * error.mean()\n        w[1] -= alpha * (error * X[:, 1:2]).mean()"
    result = judged(DESCENT, [SLOPE, stores, "w, history", f"w, {call}"])
    assert result.cause == "fixed size" and "X.T @ error" in result.fix


def test_a_history_of_something_else_is_replaced(judged):
    edits = ["append(cost(X, y, w))", "append(w.copy())", "w, history", "w, np.array(history)"]
    result = judged(DESCENT, [*edits, "history", "path"])
    assert (result.cause, result.python_line) == ("wrong variable", 12) and result.fix


def test_a_function_that_returns_nothing_and_has_a_fixed_size(judged):
    edits = [
        "        history.append(cost(X, y, w))\n    return w, history\n",
        "",
        SLOPE,
        TWO_STORES,
    ]
    result = judged(DESCENT, edits)
    assert faults(result).keys() == {"missing output", "fixed size"} and result.fix


def test_a_global_array_that_is_filled_becomes_its_own(judged):
    edits = [
        "    history = []\n",
        "",
        "history.append(cost(X, y, w))",
        "history[i] = cost(X, y, w)",
    ]
    result = judged(DESCENT, [*edits, "as np", "as np; history = np.zeros(1500)"])
    assert result.cause == "uses a global" and "+    history = np.zeros(n)" in result.fix


def test_one_size_that_is_spelt_out_hides_no_other(judged):
    edits = ["X @ w - y", "(X @ w).reshape(47) - y", "alpha * slope", "alpha * slope.reshape(3)"]
    result = judged(DESCENT, edits)
    assert faults(result) == {"fixed size": [8, 10]} and result.fix


def test_a_global_statement_goes_when_its_names_become_parameters(judged):
    edits = ["alpha, n):", "n):\n    global alpha", "as np", "as np; alpha = 0.01"]
    assert "-    global alpha" in judged(DESCENT, edits).fix


def test_a_history_is_supplied_for_a_column_and_a_flat_vector(judged):
    edits = ["X @ w - y", "X @ w - y[:, None]", "        history.append(cost(X, y, w))\n", ""]
    call = "w\ngradient_descent(np.ones((5, 2)), np.ones(5), np.ones((2, 1)), 0.1, 3)"
    result = judged(DESCENT, [*edits, "w, history", call])
    assert result.cause == "missing output" and result.fix


def test_a_wrong_return_that_lacks_outputs_too(judged):
    result = judged(NORMALIZE, ["(X - mu) / sigma, mu, sigma", "np.tanh(X)"])
    assert faults(result) == {"wrong formula": [5], "missing output": [5]} and result.fix


def test_a_global_that_becomes_a_parameter_keeps_its_form(verdict, write):
    program = "as np, pandas as pd; X = pd.DataFrame(np.ones((4, 2)))"
    edits = ["descent(X, y", "descent(y", "as np", program, "error = X @", "error = X.to_numpy() @"]
    code = changed(DESCENT, *edits, "X.T @", "X.values.T @")
    result = verdict("gradientDescentMulti", write("p.py", code))
    assert result.cause == "missing argument" and "X=pd.DataFrame(x)" in result.message


def test_a_namesake_of_another_size_is_no_partner(judged):
    edits = ["error = X @ w - y", "h = X @ w", "X.T @ error", "np.sum((h - y) ** 2)"]
    result = judged(DESCENT, edits)
    assert result.python_line in (9, 10) and result.fix


def test_a_history_that_is_never_filled(judged):
    result = judged(DESCENT, ["= []", "= np.zeros(n)", "history.append(cost(X, y, w))", "pass"])
    assert faults(result) == {"never filled": [6]} and result.fix


@pytest.mark.parametrize("call", ["", "cost([[1.0, 2], [1, 5], [1, 3]], [1.0, 2, 4], [0.5, 1])\n"])
def test_a_sum_by_rows_with_a_fixed_size(verdict, write, call):
    code = "def cost(X, y, theta):\n    S = 0\n    for k in range(len(y)):\n"
    code += "        guess = theta[0] + theta[1] * X[k][1]\n        S += (guess - y[k]) ** 2\n"
    result = verdict(
        "computeCostMulti", write("p.py", f"{code}    return S / (2 * len(y))\n{call}")
    )
    assert faults(result) == {"fixed size": [4]} and result.fix and "in pass" not in result.message


def test_no_whole_sum_is_put_inside_the_loop_that_adds_it_up(verdict, write):
    code = "def cost(X, y, theta):\n    J = 0\n    for k in range(len(y)):\n"
    code += "        J += (theta[0] + theta[1] * X[k, 1] - y[k]) ** 2\n    J /= 2 * len(y)\n"
    result = verdict("computeCostMulti", write("p.py", code))
    assert faults(result) == {"missing output": [1], "fixed size": [4]}
    assert "-    for k" in result.fix and "+    J = " in result.fix


def test_a_supplied_history_does_not_build_on_a_growing_list(judged):
    result = judged(
        DESCENT,
        ["append(cost(X, y, w))", "append(2 * cost(X, y, w))", ", history", "", "history", "twice"],
    )
    assert result.cause == "missing output" and result.fix


def test_an_extra_element_is_placed_whatever_the_order_of_the_outputs(judged):
    result = judged(DESCENT, ["= []", "= [cost(X, y, w)]", "w, history", "history, w"])
    assert faults(result) == {"extra first element": [6], "output order": [12]} and result.fix


def test_no_fix_goes_round_a_helper_that_reads_a_global(judged):
    edits = ["def cost(X, y", "def cost(x, y", "as np", "as np; X = np.ones((47, 3))"]
    result = judged(DESCENT, [*edits, "= []", "= [cost(X, y, w)]", "history", "kept"])
    assert faults(result) == {"uses a global": [3], "extra first element": [6]}
    assert "np.sum((x @ theta" in result.fix


def test_two_faults_in_one_output(judged):
    early = ["        history.append(cost(X, y, w))\n", ""]
    early += ["error = X", "history.append(cost(X, y, w))\n        error = X"]
    result = judged(DESCENT, [*early, "(X @ theta - y) ** 2", "abs(X @ theta - y)"])
    assert faults(result) == {"wrong formula": [3], "cost before the update": [8]} and result.fix


def test_a_loop_that_leaves_its_value_alone(judged):
    result = judged(DESCENT, ["        w -= alpha * slope\n", ""])
    assert (result.python_line, result.fix) == (7, None) and "as it was given" in result.message


def test_a_count_that_is_spelt_out_becomes_a_parameter(judged):
    result = judged(DESCENT, ["alpha, n)", "alpha)", "range(n)", "range(400)"])
    assert result.cause == "missing argument" and "range(iterations)" in result.fix


def test_an_output_that_is_made_right_settles_a_guessed_crash(judged):
    edits = ["X @ w", "X.T @ w", "        history.append(cost(X, y, w))\n", "", ", history", ""]
    result = judged(DESCENT, edits)
    assert result.verdict == "error" and result.fix
    assert faults(result) == {"wrong formula": [8], "missing output": [11]}


@pytest.mark.parametrize(
    "edits, expected",
    [
        (["/ len(y)\n", "/ m\n"], "differ"),
        (["(2 * len(y))", "(m * len(y))"], "unchecked"),
        (["    history = []", "    history = []\n    print(m)"], "unchecked"),
        (["    history = []", "    history = []\n    spare = np.zeros(m)"], "unchecked"),
    ],
)
def test_a_global_that_was_never_set_is_blamed_only_if_no_value_would_do(judged, edits, expected):
    result = judged(DESCENT, [*edits, "as np", "as np; m = len(np.loadtxt('gone.txt'))"])
    cause = "uses a global" if expected == "differ" else "skipped statement"
    assert (result.verdict, result.cause) == (expected, cause)
    assert bool(result.fix) == (expected == "differ")


def test_a_fault_that_only_integers_show_does_not_hide_the_divisor(judged):
    call = "\nnormalize(np.arange(8).reshape(4, 2) ** 2)\n"
    stored = "Z = X.copy()\n    Z[:] = (X - mu) / sigma\n    return Z, mu, sigma" + call
    result = judged(NORMALIZE, [*DIVISOR, "return (X - mu) / sigma, mu, sigma", stored])
    assert faults(result) == {"std divisor": [4], "integer array": [5]} and result.fix


def test_no_formula_is_changed_in_a_line_that_only_prints(judged):
    result = judged(DESCENT, ["        w -= ", "        print('ab'[i - 1])\n        w -= "])
    assert (result.python_line, result.fix) == (10, None) and "IndexError" in result.message


def test_a_line_that_moves_takes_its_repair_along(judged):
    early = "history[i] = np.array([cost(X, y, w)])\n        error = X"
    edits = ["= []", "= np.zeros(n)", "        history.append(cost(X, y, w))\n", ""]
    result = judged(DESCENT, [*edits, "error = X", early])
    assert faults(result) == {"removed from NumPy": [8], "cost before the update": [8]}
    assert result.fix


def test_a_column_of_ones_that_the_program_adds_is_no_parting(judged):
    program = "Z = X.copy()\n    Z[:, 1:] = (X - mu)[:, 1:] / sigma[1:]\n    return Z, mu, sigma\n"
    program += "normalize(np.array([[1, 2, 9.5], [1, 5, 3], [1, 4, 4], [1, 0, 1]]))"
    edits = [
        "return (X - mu) / sigma, mu, sigma",
        program,
        "    mu =",
        "    n = X.shape[1]\n    mu =",
    ]
    result = judged(NORMALIZE, [*DIVISOR, *edits])
    assert "first part at sigma" in result.message and faults(result) == {"std divisor": [5]}


def test_a_global_that_crashes_it_hides_no_other_fault(judged):
    rows = "slope = sum(X[k] * error[k] for k in range(m)) / m"
    program = "as np; m = 97; y = np.ones((m, 1))"
    edits = ["slope = X.T @ error / len(y)", rows, "as np", program, *BLANK_COST]
    assert faults(judged(DESCENT, edits)) == {"uses a global": [9], "wrong value": [3]}


def test_a_port_on_lists_gets_its_lines_and_a_history(judged):
    program = (
        "    return w\ngradient_descent([[1.0, 2], [1, 5], [1, 3]], [1.0, 2, 4], [0.5, 1], 0.1, 3)"
    )
    edits = [*NO_COPY, "X @ theta", "np.dot(X, theta)", "X @ w", "np.dot(X, w)", "X.T @ error"]
    edits += ["np.dot(error, X)", "w -= alpha * slope", "w[:] = w - alpha * slope"]
    result = judged(DESCENT, [*edits, "history.append", "print", "    return w, history", program])
    assert faults(result).keys() == {"missing output", "changed argument"}
    assert "append(cost(X, y, w))" in result.fix


def test_a_helper_in_a_file_of_its_name_is_imported(judged, write):
    write("price.py", "def price(X, y, w):\n    return ((X @ w - y) ** 2).mean() / 2\n")
    result = judged(DESCENT, ["append(cost(", "append(price("])
    assert result.python_line == 11 and "+from price import price" in result.fix


def test_a_line_that_spoils_a_right_value_is_dropped(judged):
    extra = "Z = (X - mu) / sigma\n    Z = np.insert(Z, 0, 1, axis=1)\n    return Z"
    result = judged(NORMALIZE, ["return (X - mu) / sigma", extra])
    assert result.python_line == 6 and "\n+ " not in result.fix


def test_a_blank_is_left_for_the_student(verdict, write):
    port = write("p.py", "def cost(X, y, theta):\n    m = len(y)\n    J = 0\n    return J\n")
    result = verdict("computeCostMulti", port)
    assert (result.verdict, result.python_line, result.fix) == ("differ", 3, None)


def test_a_history_that_is_never_kept_is_supplied(judged):
    edits = [
        "    history = []\n",
        "",
        "        history.append(cost(X, y, w))\n",
        "",
        ", history",
        "",
    ]
    result = judged(DESCENT, edits)
    assert result.cause == "missing output" and "+        J_history.append(" in result.fix


def test_a_global_in_place_of_an_argument_becomes_a_parameter(judged):
    edits = ["alpha, n)", "n)", "as np", "as np; alpha = 0.01"]
    result = judged(DESCENT, edits)
    assert "+def gradient_descent(X, y, theta, n, alpha):" in result.fix
    assert result.cause == "missing argument" and "takes more arguments" in result.message


def test_an_integer_table_that_is_written_into(judged):
    loop = "Z = X.copy()\n    Z[:] = (X - mu) / sigma\n    return Z, mu, sigma\n"
    call = "normalize(np.arange(10).reshape(5, 2))"
    result = judged(NORMALIZE, [*DIVISOR, "return (X - mu) / sigma, mu, sigma", loop + call])
    assert faults(result) == {"std divisor": [4], "integer array": [5]} and result.fix


@pytest.mark.parametrize(
    "code",
    [
        "def total(X, y, theta):\n    return ((X @ theta - y) ** 2).sum() / 7\n",
        "def cost(X, y, theta):\n    H = X.times(theta)\n    return ((H - y) ** 2).mean() / 2\n",
    ],
)
def test_new_code_never_settles_a_doubt(verdict, write, code):
    """The first may be no port at all, and the second may be right for another kind of X."""
    result = verdict("computeCostMulti", write("p.py", code))
    assert (result.verdict, result.fix, result.faults) == ("unchecked", None, [])


def test_a_return_of_nothing_gets_no_outputs(judged):
    guard = "if not len(X):\n        return None\n    return (X"
    result = judged(NORMALIZE, [", mu, sigma", "", "return (X", guard])
    assert result.fix.count("mu, sigma") == 1


def test_a_copy_goes_where_it_keeps_the_result(judged):
    edits = ["return (X - mu) / sigma", "Z = X\n    Z -= mu\n    Z /= sigma\n    return X"]
    result = judged(NORMALIZE, [*DIVISOR, *edits])
    assert faults(result) == {"std divisor": [4], "changed argument": [6]}
    assert "+    X = X.copy()" in result.fix


@pytest.mark.parametrize(
    "edits, words",
    [
        (["w, history", "w"], "callers must change with the fix: it then returns more outputs"),
        (["w, history", "history, w"], "callers must change with the fix: its outputs come in"),
        (NO_COPY, "a caller that relied on the change"),
    ],
)
def test_it_says_when_callers_must_change(judged, edits, words):
    assert words in judged(DESCENT, edits).message


def test_a_convention_leads_with_allow(command, write):
    write("f.m", "function k = f(x)\n  [~, k] = min(x, [], 2);\nend\n")
    write("p.py", "def f(x):\n    return x.argmin(axis=1)\n")
    report = " ".join(command("check", "f.m", "p.py", "--call", "f(magic(4))").stdout.split())
    assert report.index("--allow") < report.index("callers must") < report.index("(axis=1) + 1")


STOP = (
    "        if i and history[-2] - history[-1] < 1e-5 * history[-1]:\n            {}\n    return"
)


@pytest.mark.parametrize(
    "edits, line",
    [
        (["    return w", STOP.format("break") + " w"], 12),
        (["    return w", STOP.format("return w, history") + " w"], 12),
        (["range(n)", "range(min(n, 1000))"], 7),
    ],
)
def test_stopping_early_is_no_wrong_formula(judged, edits, line):
    result = judged(DESCENT, edits)
    assert (result.cause, result.python_line, result.fix) == ("stops early", line, None)


@pytest.mark.parametrize(
    "edits, line, octave_line, words",
    [
        (
            ["alpha * slope", "alpha * slope if i < 699 else np.sign(slope)"],
            10,
            15,
            "pass 700 at theta (w in",
        ),
        (
            ["X @ w - y", "X @ w - [y, np.sqrt(abs(y))][i // 699 > 0]"],
            10,
            15,
            "uses slope (line 9)",
        ),
        (
            ["    w -= ", "    if i == 699: alpha = alpha * 300\n        w -= "],
            10,
            15,
            "first time",
        ),
        (
            ["    w -= ", "    if i == 1: alpha = alpha / 2\n        w -= "],
            11,
            15,
            "pass 2 at theta",
        ),
        (BLANK_COST, 3, 18, "pass 1 at J_history"),
        (
            ["error", "H", "= []", "= []; alpha = np.tanh(alpha + 1)", "X.T", "X.T ** 3"],
            10,
            15,
            "pass 1 at theta",
        ),
    ],
)
def test_with_no_sound_fix_the_traces_give_the_place(judged, edits, line, octave_line, words):
    result = judged(DESCENT, edits)
    assert (result.fix, result.python_line, result.octave_line) == (None, line, octave_line)
    assert words in result.message


@pytest.mark.parametrize(
    "before, test",
    [
        ("last = np.inf", "if last - history[-1] < 1e5: break\n        last = history[-1]"),
        (
            "pass",
            "tol = 1e-5 * history[-1]\n        if i and history[-2] - history[-1] < tol: break",
        ),
        ("pass", "if (i + 1) % EVERY == 0: alpha /= 2"),
    ],
)
def test_a_fix_never_switches_a_test_off(judged, before, test):
    """Not even after another fault, which parts the traces first, has been mended."""
    edits = ["as np", "as np; EVERY = 3", "= []", f"= []\n    {before}", "= X.T", "= 2 * X.T"]
    result = judged(DESCENT, [*edits, "    return w", f"        {test}\n    return w"])
    assert result.verdict == "differ" and not result.fix


def test_a_fix_never_drops_a_parameter(verdict, write):
    reference = write("f.m", "function y = f(x, k)\n  y = cumsum(x);\nend\n")
    port = write("p.py", "def f(x, k):\n    return x.cumsum() * k\n")
    result = verdict(reference, port, "f([1 2 4], 3)")
    assert (result.verdict, result.python_line, result.fix) == ("differ", 2, None)


def test_a_fix_holds_in_every_way_that_the_program_calls(judged):
    """The copy would do for an array, but the rows of a list would still be shared."""
    loop = "for row in X:\n        row[:] = (row - mu) / sigma\n    return X"
    calls = "\nnormalize(np.eye(5, 2))\nnormalize([[1.0, 2], [3, 7], [4, 1]])\n"
    edits = ["X.mean(", "np.mean(X, ", "X.std(", "np.std(X, ", "return (X - mu) / sigma", loop]
    result = judged(NORMALIZE, [*edits, ", mu, sigma", ", mu, sigma" + calls])
    assert (result.cause, result.fix) == ("changed argument", None)


def test_a_fix_brings_its_helper(verdict, write):
    reference = write("f.m", "function y = f(x)\n  y = round(x);\nend\n")
    port = write("p.py", "import numpy as np\ndef f(x):\n    return np.round(x)\n")
    result = verdict(reference, port, "f([0.5 2.5 -1.2])")
    assert (result.cause, result.python_line, result.octave_line) == ("rounding halves", 3, 2)
    assert "+def round_half_away" in result.fix


def test_a_function_object_gets_its_cause(verdict):
    def normalize(X):
        return (X - X.mean(0)) / X.std(0), X.mean(0), X.std(0)

    result = verdict("meanNormalization", normalize)
    assert result.cause == "std divisor" and result.fix.count("ddof=1") == 2


@pytest.mark.parametrize(
    "line, mended",
    [
        ("from scipy import asmatrix as mat", "from numpy import asmatrix as mat"),
        ("from scipy import linalg, matrix as mat", "from numpy import matrix as mat"),
        ("from numpy import mat, zeros", "from numpy import asmatrix as mat, zeros"),
    ],
)
def test_an_import_that_no_longer_works(verdict, write, line, mended):
    code = f"{line}\ndef cost(X, y, theta):\n    e = mat(X) * theta - y\n"
    port = write("p.py", code + "    return (e.T * e)[0, 0] / (2 * len(y))\n")
    result = verdict("computeCostMulti", port)
    assert (result.verdict, result.cause, result.python_line) == ("error", "removed from NumPy", 1)
    assert f"\n+{mended}\n" in result.fix


def test_a_size_that_is_spelt_out_hides_no_other_fault(verdict, write):
    code = """\
        import numpy as np
        def normalize(X):
            mu, sigma = np.zeros((2, X.shape[1]))
            mu[0], mu[1] = np.mean(X[:, 0]), np.mean(X[:, 1])
            sigma[0], sigma[1] = np.std(X[:, 0]), np.std(X[:, 1])
            return (X - mu) / sigma, mu, sigma
    """
    result = verdict("meanNormalization", write("p.py", code))
    assert (result.verdict, result.fix) == ("differ", None) and "std divisor" in result.cause


def test_a_global_that_two_functions_read(verdict, write):
    code = changed(DESCENT, "- y", "- Y", "len(y)", "len(Y)") + "Y = np.ones(47)\n"
    result = verdict("gradientDescentMulti", write("p.py", code))
    assert result.cause == "uses a global" and result.fix.count("\n+    ") == 3


@pytest.mark.parametrize(
    "body, default, right",
    [
        ("top = 4;\ny = sum(x(:) .^ (1:top), 2);", 3, 4),
        ("top = 7;\ny = sum(x(:) .^ (1:top), 2);", 3, 7),
        ("y = sum(x(:) .^ (1:4), 2);", 5, 4),
    ],
)
def test_a_wrong_default_is_changed_and_not_made_up_for(verdict, write, body, default, right):
    port = f"def f(x, top={default}):\n    return sum(x**k for k in range(1, top + 1))\n"
    original = write("f.m", f"function y = f(x)\n{body}\nend\n")
    result = verdict(original, write("p.py", port), "f([0.5; 2; 3])")
    assert (result.cause, result.python_line) == ("wrong default", 1)
    assert f"+def f(x, top={right}):" in result.fix
