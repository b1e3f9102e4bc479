"""Finding and calling ports as people write them, and containing unruly ones."""

import json
import textwrap

import numpy as np
import pytest

from pyport.course.files import HOUSING

NP = "import numpy as np\n"
COST = "def cost(X, y, theta):\n    return np.sum((X @ theta - y) ** 2) / (2 * len(y))\n"
DATA = "import pandas as pd\nX = np.c_[np.ones(5), np.arange(10.0).reshape(5, 2)]\n"
DATA += "y, w = np.arange(5.0), np.zeros(3)\n"


def notebook(*cells, **layout):
    cells = [{"cell_type": "code", "metadata": {}, "source": c.splitlines(True)} for c in cells]
    title = {"cell_type": "markdown", "metadata": {}, "source": ['# "source": 과제']}
    return json.dumps({"cells": [title, *cells], "nbformat": 4}, **({"indent": 1} | layout))


@pytest.mark.parametrize(
    "parameters, body, call",
    [
        ("X, y, theta", "np.mean((X @ theta - y) ** 2) / 2", "x, y.ravel(), theta.ravel()"),
        (
            "w, data, target, m",
            "((data @ w - target) ** 2)[:, 0].sum() / 2 / m",
            "theta, x, y, x.shape[0]",
        ),
        (
            "w, rows, y, n",
            "sum((r @ w - t) ** 2 for r, t in zip(rows, y)) / 2 / n",
            "theta.ravel(), x, y.ravel(), x.shape[0]",
        ),
        (
            "prices, betas, samples",
            "np.mean((samples @ betas - prices) ** 2) / 2",
            "y.ravel(), theta.ravel(), x",
        ),
        ("p, q, r", "np.mean((q @ p - r) ** 2) / 2", "theta.ravel(), x, y.ravel()"),
        (
            "X, *, y, verbose=False, theta",
            "np.mean((X @ theta - y) ** 2) / 2",
            "x, y=y.ravel(), theta=theta.ravel()",
        ),
    ],
)
def test_with_no_call_to_see_plain_arrays_are_tried(verdict, write, parameters, body, call):
    result = verdict("computeCostMulti", write("p.py", f"{NP}def J({parameters}): return {body}"))
    assert (result.verdict, result.call) == ("match", f"J({call})")


UNUSUAL = [
    (
        "np.power(X * theta.T - y, 2).sum() / 2 / len(X)",
        "np.asmatrix(X), np.asmatrix(y).T, np.asmatrix(w)",
        "np.asmatrix(x), np.asmatrix(y), np.asmatrix(theta.T)",
    ),
    (
        "((X.dot(theta) - y) ** 2).mean() / 2 + 0 * y.iloc[0] * X.iloc[0, 0]",
        "pd.DataFrame(X), pd.Series(y), pd.Series(w)",
        "pd.DataFrame(x), pd.Series(y.ravel()), pd.Series(theta.ravel())",
    ),
    (
        "np.mean((np.array(X + X) @ theta - (y + y)) ** 2) / 2 + 0 * y.count(0)",
        "X.tolist(), y.tolist(), w.tolist()",
        "x.tolist(), y.ravel().tolist(), theta.ravel().tolist()",
    ),
    (
        "np.mean((theta[0] + X @ theta[1:] - y) ** 2) / 2",
        "X[:, 1:], y, w",
        "x[:, 1:], y.ravel(), theta.ravel()",
    ),
    ("np.mean((theta @ X - y) ** 2) / 2", "X.T, y, w", "x.T, y.ravel(), theta.ravel()"),
]


@pytest.mark.parametrize("body, own_call, call", UNUSUAL)
def test_a_form_earns_a_match_only_if_the_program_shows_it(verdict, write, body, own_call, call):
    code = f"{NP}def cost(X, y, theta):\n    return {body}\n"
    unseen = verdict("computeCostMulti", write("p.py", code))
    assert (unseen.verdict, unseen.fix) == ("unchecked", None)
    assert f"--as 'cost({call})'" in unseen.message
    assert (
        verdict("computeCostMulti", write("p.py", code), call_as=f"cost({call})").verdict == "match"
    )
    seen = verdict("computeCostMulti", write("p.py", f"{code}{DATA}cost({own_call})\n"))
    assert (seen.verdict, seen.call) == ("match", f"cost({call})")


@pytest.mark.parametrize("driver", ["work/main.py", "main.py"])
def test_the_call_may_be_in_a_script_that_imports_the_port(verdict, write, driver):
    body, own_call, call = UNUSUAL[0]
    port = write("work/p.py", f"{NP}def cost(X, y, theta):\n    return {body}\n")
    module = "p" if "/" in driver else "work.p"
    write(
        driver, f"{NP}{DATA}from {module} import cost\nif __name__ == '__main__': cost({own_call})"
    )
    assert verdict("computeCostMulti", port).call == f"cost({call})"


@pytest.mark.parametrize(
    "calls, expected",
    [
        ("cost(X, y, w)", "match"),
        ("cost(X, y[:, None], w)", "differ"),  # flat minus column
        ("cost(X, y, w)\ncost(X, y[:, None], w)", "unchecked"),  # the slip may be the caller's
        ("cost(X.tolist(), y.tolist(), w.tolist())\ncost(X, y, w)", "match"),  # a failed attempt
        ("cost(X.tolist(), y.tolist(), w.tolist())", "error"),
        ("y = y[:, None]\ny = open('absent')\ncost(X, y, w)", "match"),  # y is stale
    ],
)
def test_the_programs_own_calls_decide(verdict, write, calls, expected):
    assert verdict("computeCostMulti", write("p.py", NP + COST + DATA + calls)).verdict == expected


def test_what_the_program_passes_beside_octaves_arguments(verdict, write):
    code = "def cost(X, y, theta, total, k, mode):\n"
    code += "    return total((X @ theta - y) ** 2) / k / {'half': 2}[mode]\n"
    code += "def add(v):\n    return v.sum()\n"
    result = verdict(
        "computeCostMulti", write("p.py", f"{NP}{code}{DATA}cost(X, y, w, add, 5, 'half')")
    )
    assert result.call == "cost(x, y.ravel(), theta.ravel(), add, x.shape[0], 'half')"
    assert result.verdict == "match"


def test_a_separate_bias_is_no_fault(verdict, write):
    code = "def cost(X, y, w, b):\n    return np.mean((X @ w + b - y) ** 2) / 2\n"
    result = verdict("computeCostMulti", write("p.py", f"{NP}{code}{DATA}cost(X, y, w, 1.5)"))
    assert (result.verdict, result.cause) == ("unchecked", "cannot call")
    assert "cost takes more (X, y, w, b) than Octave does (x, y, theta)" in result.message


@pytest.mark.parametrize("start, expected", [("1.0", "match"), ("2.0", "differ")])
def test_single_numbers_are_passed_as_the_program_passes_them(verdict, write, start, expected):
    reference = write("f.m", "function r = f(a, b)\n  r = [ones(size(a)), a .* b];\nend\n")
    code = f"""\
def f(a, b, m):
    return np.hstack(({start} if m == 1 else np.ones((m, 1)), a * b))
f(np.ones((3, 1)), np.ones((3, 1)), 3)
f(0.5, 1.5, 1)
"""
    calls = "f([1.5; 2; 4], [3; 0.5; 7])", "f(2.5, 3.5)"
    assert verdict(reference, write("p.py", NP + code), *calls).verdict == expected


def test_a_count_as_a_float_does_not_hide_the_ports_own_crash(verdict, write):
    reference = write("f.m", "function r = f(A, k)\n  r = sum(A(:)) * ones(k, 1);\nend\n")
    code = """\
def total(A):
    return float(A.sum(keepdims=True))
def f(A, k):
    r = np.ones(k)
    return r * total(A)
"""
    result = verdict(reference, write("p.py", NP + code), "f([1.5 2; 3 5], 3)")
    assert (result.verdict, result.cause) == ("error", "removed from NumPy")


def test_outputs_from_separate_functions_can_be_joined_as_the_message_says(verdict, write):
    reference = write("f.m", "function [s, g] = f(v)\n  s = v' * v;\n  g = 2 * v;\nend\n")
    port = write("p.py", "def f(v):\n    return v.T @ v\ndef g(v):\n    return 2 * v\n")
    assert "--as 'f(...), g(...)'" in verdict(reference, port, "f([1.5; 2])").message
    assert verdict(reference, port, "f([1.5; 2])", call_as="f(v), g(v)").verdict == "match"


NORMALIZE = """\
def normalize(X):
    out = X.copy()
    out[:] = (X - X.mean(0)) / X.std(0, ddof=1)
    return out, X.mean(0), X.std(0, ddof=1)
"""


def test_truncation_is_a_hazard_until_the_program_passes_integers(verdict, write):
    result = verdict("meanNormalization", write("p.py", NORMALIZE))
    assert (result.verdict, result.cause) == ("match", "integer hazard")
    write("houses.txt", HOUSING.read_text())
    call = "normalize(np.loadtxt('houses.txt', int, delimiter=','))"
    result = verdict("meanNormalization", write("p.py", NP + NORMALIZE + call))
    assert (result.verdict, result.call) == ("differ", "normalize(x.astype(int))")


def test_a_transposed_table_may_come_back_transposed(verdict, write):
    code = "def normalize(X):\n    mu, s = X.mean(1), X.std(1, ddof=1)\n"
    code += "    return (X - mu[:, None]) / s[:, None], mu, s\n"
    for table, expected in (("(2, 9)", "match"), ("(9, 2)", "differ")):
        port = write("p.py", f"{NP}{code}normalize(np.arange(18.0).reshape{table})")
        assert verdict("meanNormalization", port).verdict == expected


@pytest.mark.parametrize(
    "name, code",
    [
        (  # given lists, `-=` would leave the caller's theta alone
            "gradientDescentMulti",
            """
            def descend_float(X, y, theta, alpha, n):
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
            import pandas as pd  # DataFrame
            def normalize(X):
                return (X - X.mean(axis=0)) / X.std(axis=0), X.mean(axis=0), X.std(axis=0)
            """,
        ),
    ],
)
def test_an_odd_form_of_call_hides_no_fault(verdict, write, name, code):
    result = verdict(name, write("p.py", NP + textwrap.dedent(code)))
    assert result.verdict == "differ" and result.fix


@pytest.mark.parametrize(
    "returned, expected",
    [
        ("dict(sigma=s, X_norm=z, mean=mu)", "match"),
        ("dict(X_norm=z, sigma=mu, mu=s)", "differ"),
        ("namedtuple('R', 'mu sigma scaled')(mu, s, z)", "match"),
        ("namedtuple('R', 'a b c')(z, mu, s)", "match"),
        ("make_dataclass('R', ['sigma', 'mu', 'x_normal'])(s, mu, z)", "match"),
        ("[z, mu, s]", "match"),
        ("z, mu, s, 'more'", "match"),
        ("z, s, mu", "differ"),
        ("z, mu", "differ"),
    ],
)
def test_outputs_are_read_by_name_where_they_have_one(verdict, write, returned, expected):
    code = f"""\
        from collections import namedtuple
        from dataclasses import make_dataclass
        def normalize(X):
            mu, s = X.mean(0), X.std(0, ddof=1)
            z = (X - mu) / s
            return {returned}
    """
    assert verdict("meanNormalization", write("p.py", code)).verdict == expected


def test_an_ambiguous_choice_lists_the_candidates_and_can_be_settled(verdict, write):
    port = write("p.py", NP + COST.replace("cost", "one") + COST.replace("cost", "two"))
    result = verdict("computeCostMulti", port)
    assert (result.verdict, result.cause) == ("unchecked", "ambiguous")
    assert "p.py:one" in result.message and "p.py:two" in result.message
    assert verdict("computeCostMulti", f"{port}:two").verdict == "match"
    assert verdict("computeCostMulti", f"{port}:three").cause == "missing"


def test_what_is_only_guessed_is_never_blamed(verdict, write):
    nameless = write("p.py", "def spread(X, y, theta):\n    return y.std()\n")
    assert verdict("computeCostMulti", nameless).verdict == "unchecked"
    assert verdict("computeCostMulti", f"{nameless}:spread").verdict == "differ"
    for code in (
        "class Cost:\n    def __init__(self, X, y, theta):\n        self.X = X\n",
        "def Cost(X, y, theta):\n    return X.design.dot(theta)\n",
    ):
        assert verdict("computeCostMulti", f"{write('p.py', code)}:Cost").cause == "cannot call"


def test_as_overrides_the_call(verdict, write):
    code = "def f(both, y, k):\n    return np.sum((both[0] @ both[1] - y[:, None]) ** 2) / k\n"
    code += "class Model:\n    def __init__(self, w): self.w = w\n"
    code += "    def loss(self, X, y): return np.mean((X @ self.w - y) ** 2) / 2\n"
    port = write("p.py", NP + code)
    for call, expected in [
        ("f((X, theta), y.ravel(), 2 * len(y))", "match"),
        ("Model(theta).loss(x, y)", "match"),
        ("float(2 * Model(theta).loss(x, y))", "differ"),
        ("f(X, nonsense)", "unchecked"),
        ("f(X)", "unchecked"),
    ]:
        assert verdict("computeCostMulti", port, call_as=call).verdict == expected, call


@pytest.mark.parametrize(
    "code, cause, line",
    [
        (COST.replace("len(y)", "rows"), "missing global", 3),
        (COST + "print 'done'\n", "Python 2", 4),
        (COST.replace("len(y)", "len(xrange(3))"), "Python 2", 3),
        (COST.replace("    ", "\xa0\xa0"), "no-break space", 3),
        (COST.replace("theta):", "theta, kind=np.no_such_type):"), "exception", 2),
        ("def cost(X, y, theta):\n    while True: pass", "timeout", 3),
        ("def cost(X, y, theta):\n    while True: print('x' * 999)", "timeout", 3),
        ("def cost(X, y, theta):\n    import sys; sys.exit(0)", "exit", 3),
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


def test_a_skeleton_is_not_started(verdict, write):
    port = write("p.py", 'def cost(X, y, theta):\n    """Help."""\n    raise NotImplementedError\n')
    result = verdict("computeCostMulti", port)
    assert (result.verdict, result.cause) == ("unchecked", "not started")


def test_swapped_arguments_are_neither_passed_nor_blamed(verdict, write):
    reference = write("f.m", "function y = f(a, b)\n  y = a - b;\nend\n")
    result = verdict(reference, lambda p, q: q - p, "f([1 2], [4 7])")
    assert (result.verdict, result.cause) == ("unchecked", "argument order")


def test_labels_come_as_integers_where_they_are_needed(verdict, write):
    reference = write("f.m", "function t = f(v, k)\n  t = v(k);\nend\n")
    result = verdict(reference, lambda v, k: v[k - 1], "f([1.5; 2.5; 4.5], [3; 1; 2; 3])")
    assert (result.verdict, result.call) == ("match", "port(v.ravel(), k.ravel().astype(int))")


def test_a_function_object_is_checked_as_it_stands(verdict, monkeypatch):
    def cost(X, y, theta):
        return np.mean((X @ theta - y) ** 2) / DIVISOR

    assert verdict("computeCostMulti", cost).verdict == "match"
    monkeypatch.setitem(globals(), "DIVISOR", 1)
    assert verdict("computeCostMulti", cost).verdict == "differ"


DIVISOR = 2


def test_a_program_that_forgets_the_ones_is_not_the_functions_fault(verdict, write):
    code = """\
        import numpy as np
        def cost(X, y, theta):
            return np.mean((X @ theta - y) ** 2) / 2
        cost(np.eye(9, 2), np.arange(9.0), np.zeros(3))
    """
    result = verdict("computeCostMulti", write("p.py", code))
    assert (result.verdict, result.cause) == ("unchecked", "form of call")


def test_a_form_in_which_a_faulty_port_runs_is_offered(verdict, write):
    code = """\
        def normalize(X):
            table = X.to_numpy()
            return (table - table.mean(0)) / table.std(0), table.mean(0), table.std(0)
    """
    port = write("p.py", code)
    result = verdict("meanNormalization", port)
    assert (result.verdict, result.cause, result.fix) == ("differ", "std divisor", None)
    assert "--as 'normalize(pd.DataFrame(x))'" in result.message
    port.write_text(port.read_text().replace("table.std(0)", "np.ptp(table, 0)").join([NP, ""]))
    result = verdict("meanNormalization", port)
    assert result.verdict == "unchecked" and "--as 'normalize(pd.DataFrame(x))'" in result.message


def test_an_option_that_the_program_sets_gets_no_function_blamed(verdict, write):
    code = COST.replace("theta):", "theta, scale=1):").replace("return ", "return scale * ")
    result = verdict("computeCostMulti", write("p.py", f"{NP}{DATA}{code}cost(X, y, w, 2)\n"))
    assert (result.verdict, result.cause) == ("unchecked", "form of call")
    assert "theta.ravel())'" in result.message


@pytest.mark.parametrize("body, expected", [("", "match"), ("    print(rate)\n", "unchecked")])
def test_a_parameter_that_is_never_read_needs_no_value(verdict, write, body, expected):
    code = COST.replace("theta):\n", f"theta, rate):\n{body}")
    assert verdict("computeCostMulti", write("p.py", NP + code)).verdict == expected


def test_a_parameter_is_known_by_a_word_of_its_name(verdict, write):
    code = "def cost(theta_a, y_b, X_c):\n    return ((X_c @ theta_a - y_b) ** 2).mean() / 2"
    assert verdict("computeCostMulti", write("p.py", code)).verdict == "match"


def test_a_function_that_reads_its_arguments_as_globals_is_found(verdict, write):
    code = "def total_cost_so_far(theta):\n    return ((X @ theta - y) ** 2).mean() / 2\n"
    result = verdict("computeCostMulti", write("p.py", f"{NP}{DATA}def other(a): pass\n{code}"))
    assert result.python_function == "total_cost_so_far" and "global X and y" in result.message


def test_a_caller_that_passes_arguments_against_their_names_gets_no_function_blamed(verdict, write):
    code = "def cost(theta, X, y):\n    d = np.dot(X, theta) - y\n    return d @ d / (2 * len(X))\n"
    result = verdict("computeCostMulti", write("p.py", f"{NP}{DATA}{code}cost(X, y, w)\n"))
    assert (result.verdict, result.cause) == ("unchecked", "form of call")
    assert "--as 'cost(theta.ravel(), x, y.ravel())'" in result.message


def test_a_call_with_single_numbers_counts_although_it_fails(verdict, write):
    original = write("f.m", "function y = f(x)\ny = x / numel(x);\nend\n")
    port = write("p.py", f"{NP}def f(x):\n    return x / len(x)\nf(np.arange(3.0))\nf(0.5)\n")
    assert verdict(original, port, "f([1.5 2 4])", "f(0.5)").verdict == "error"


def test_a_namesake_with_nothing_for_one_of_the_arrays_is_not_blamed(verdict, write):
    result = verdict("computeCostMulti", write("p.py", "def cost(X, y):\n    return X.sum()\n"))
    assert (result.verdict, result.cause) == ("unchecked", "cannot call")
    assert "nothing for Octave's theta" in result.message


def test_a_list_of_words_that_the_program_passes_is_passed_too(verdict, write):
    code = COST.replace("theta):", "theta, names=None):\n    print(names[0])")
    result = verdict("computeCostMulti", write("p.py", f"{NP}{DATA}{code}cost(X, y, w, ['a'])\n"))
    assert result.verdict == "match" and "['a']" in result.call


def test_a_helper_is_not_blamed_for_the_outputs_that_its_caller_adds(verdict, write):
    code = """\
        def normalize(X):
            return (X - X.mean(0)) / X.std(0, ddof=1)
        def normalize_with_moments(X):
            return normalize(X), X.mean(0), X.std(0, ddof=1)
    """
    result = verdict("meanNormalization", write("p.py", code))
    assert (result.verdict, result.cause) == ("unchecked", "ambiguous")
    assert "p.py:normalize_with_moments" in result.message


MODEL = """\
class Model:
    def __init__(self, y):
        self.y = y
    def predict(self, X, theta):
        return np.dot(X, theta)
    def cost(self, X, y, theta):
        return np.sum((self.predict(X, theta) - y) ** 2) / (2 * len(y))
"""


@pytest.mark.parametrize("program", ["", "Model(y).cost(X, y, w)\n"])
def test_a_method_that_takes_octaves_arguments_is_checked(verdict, write, program):
    assert (
        verdict("computeCostMulti", write("p.py", NP + DATA + MODEL + program)).verdict == "match"
    )
    wrong = write("q.py", NP + DATA + MODEL.replace("np.dot(X, theta)", "X * theta") + program)
    result = verdict("computeCostMulti", f"{wrong}:cost")
    assert result.verdict in ("differ", "error") and "X @ theta" in result.fix


def test_a_method_is_called_as_its_program_calls_it(verdict, write):
    program = "def main():\n    Model(y).cost(X, y[:, None], w)\nmain()\n"
    result = verdict("computeCostMulti", write("p.py", NP + DATA + MODEL + program))
    assert (result.verdict, result.cause) == ("differ", "flat against column")


@pytest.mark.parametrize(
    "program, expected", [("", "unchecked"), ("Model(y).cost(X, y, w)", "differ")]
)
def test_a_method_that_reads_its_objects_data(verdict, write, program, expected):
    code = NP + DATA + MODEL.replace("len(y)", "len(self.y)") + program
    assert verdict("computeCostMulti", write("p.py", code)).verdict == expected


def test_a_name_in_one_word_is_known_by_its_parts(verdict, write):
    code = NP + COST.replace("def cost", "def costfunction").replace("(2 * len(y))", "len(y)")
    assert verdict("computeCostMulti", write("p.py", code)).cause == "factor of 2"


def test_no_array_is_blamed_where_the_program_passes_a_number(verdict, write):
    code = "def loss(guesses, y, m):\n    return np.sum((guesses - y) ** 2) / (2 * m)\n"
    result = verdict("computeCostMulti", write("p.py", f"{NP}{DATA}{code}loss(X @ w, y, len(y))"))
    assert (result.verdict, result.cause) == ("unchecked", "cannot call")


@pytest.mark.parametrize("old", ["np.mat", "mat"])
def test_a_program_that_numpy_has_outgrown_still_shows_its_call(verdict, write, old):
    code = f"{NP}from numpy import *\n{DATA}def cost(X, y, theta):\n"
    code += "    return np.square(X * theta - y).sum() / (2 * len(y))\n"
    code += f"def main():\n    cost({old}(X), {old}(y).T, {old}(w).T)\nmain()\n"
    result = verdict("computeCostMulti", write("p.py", code))
    assert result.verdict == "match" and "asmatrix" in result.call
    inside = verdict("computeCostMulti", write("q.py", code.replace("(X * ", f"({old}(X) * ")))
    assert inside.verdict == "error" and "asmatrix(X)" in inside.fix


def test_one_stray_column_of_integers_gets_no_function_blamed(verdict, write):
    calls = "cost(X, y, w)\ncost(X, y, np.ones((len(w), 1), int))\n"
    result = verdict("computeCostMulti", write("p.py", NP + DATA + COST + calls))
    assert (result.verdict, result.cause) == ("unchecked", "form of call")


@pytest.mark.parametrize("options", ["", "axis=0"])
@pytest.mark.parametrize(
    "call", ["normalize(table)\n", "def main():\n    normalize(table)\nmain()\n"]
)
def test_a_port_for_data_frames_is_not_blamed_when_its_call_is_lost(verdict, write, options, call):
    code = f"def normalize(X):\n    mu, sigma = X.mean({options}), X.std({options})\n"
    port = write("own.py", code + "    return (X - mu) / sigma, mu, sigma\n")
    assert verdict("meanNormalization", port).verdict == "differ"
    write(
        "run.py", f"import pandas as pd\nfrom own import *\ntable = pd.read_csv('gone.csv')\n{call}"
    )
    result = verdict("meanNormalization", port)
    assert result.verdict == "unchecked" and "--as 'normalize(pd.DataFrame(x))'" in result.message
