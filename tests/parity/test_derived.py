"""Cases made from a given call: they find faults, and stay inside the function's domain."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyport.core.runs import Structure
from pyport.octave.source import MFile
from pyport.parity.cases.patterns import imposed, patterns_of
from pyport.parity.references.live import from_calls


@pytest.fixture
def runs(octave, write):
    """runs(header, body, arguments): the derived runs of one call."""

    def runs(header, body, arguments):
        file = MFile(write("f.m", f"function {header}\n{body}\nend\n"))
        first, *derived = from_calls(octave, file, [f"f({arguments})"], 30, []).runs
        assert not first.case.derived and all(run.case.derived and run.trace for run in derived)
        assert len(derived) >= 2
        return derived

    return runs


def inside(derived):
    return [run.case.arguments for run in derived if not run.case.breaks]


def test_sizes_change_together_and_the_ones_stay(runs):
    derived = runs(
        "J = f(X, y, theta, lambda)",
        "h = 1 ./ (1 + exp(-X * theta)); J = -y' * log(h) - (1 - y)' * log(1 - h) + lambda;",
        "[1 34 78; 1 30 43; 1 60 86], [0; 1; 1], zeros(3, 1), 1",
    )
    for X, y, theta, _ in inside(derived):
        assert (y.shape, theta.shape) == ((len(X), 1), (X.shape[1], 1))
        assert (X[:, 0] == 1).all() and set(y.flat) == {0, 1} and theta.any()
        assert len(X) >= X.shape[1] and np.abs(X @ theta).max() <= 10
    assert len({X.shape for X, *_ in inside(derived)}) > 2
    [broken] = [run for run in derived if run.case.breaks]
    assert broken.case.breaks is Structure.ONES and (broken.case.arguments[0][:, 0] != 1).any()


def test_labels_follow_their_count_and_each_occurs_twice(runs):
    cases = inside(
        runs(
            "M = f(A, group, k)",
            "for g = 1:k, M(g, :) = mean(A(group == g, :)); end",
            "[1 2; 3 5; 8 9; 4 4], [1 2 2 1], 2",
        )
    )
    for A, group, k in cases:
        labels, counts = np.unique(group, return_counts=True)
        assert labels.tolist() == list(range(1, int(k.item()) + 1)) and counts.min() >= 2
        assert group.shape == (1, len(A))
    assert {k.item() for *_, k in cases} > {2}
    assert any(A.shape[1] != k.item() for A, _, k in cases)


def test_a_packed_vector_is_as_long_as_its_tables(runs):
    cases = inside(
        runs(
            "s = f(packed, hidden, X)",
            "n = columns(X) + 1; W = reshape(packed(1:hidden * n), hidden, n);\n"
            "v = packed(hidden * n + (1:hidden)); s = [X, X(:, 1)] * W' * v;",
            "zeros(20, 1), 5, [1 2; 3 5; 4 1]",
        )
    )
    assert all(p.size == h.item() * (X.shape[1] + 2) for p, h, X in cases)
    assert len({packed.size for packed, *_ in cases}) > 1


@pytest.mark.parametrize(
    "body, argument, holds",
    [
        ("y = sum(log(x));", "[2 3 4]", lambda x: (x > 0).all()),
        ("y = x * x';", "[0.2 0.3 0.5]", lambda x: np.isclose(x.sum(), 1) and (x > 0).all()),
        ("y = 2 * x;", "[0.6; 0.8]", lambda x: np.isclose(np.linalg.norm(x), 1)),
        ("y = inv(x);", "[2 1; 1 3]", lambda x: (x == x.T).all() and np.linalg.eigvalsh(x)[0] > 0),
        ("y = x \\ x(:, 1);", "[2 1; 5 3]", lambda x: len(x) == x.shape[1]),
        ("y = x';", "[0.6 0.8; -0.8 0.6]", lambda x: np.allclose(x.T @ x, np.eye(len(x)))),
        ("y = lookup(x, 1);", "[0 2 5]", lambda x: (np.diff(x) > 0).all()),
        ("y = gcd(x, 6) + x(end);", "[4 9 10]", lambda x: (x == x.round()).all()),
        ("y = x(:, 1) + x(:, 2);", "[1 2; 4 3; 7 8; 5 5]", lambda x: x.shape[1] == 2),
        ("y = x + 1;", "uint8([3 200; 7 9])", lambda x: x.dtype == np.uint8),
    ],
)
def test_what_the_call_shows_of_the_domain_stays_true(runs, body, argument, holds):
    cases = [x for (x,) in inside(runs("y = f(x)", body, argument))]
    assert all(holds(x) for x in cases if x.shape != (3, 2))  # but for an elementwise table


@pytest.mark.parametrize(
    "body, call, wrong",
    [
        ("y = max(x, 0);", "[1 2 3]", lambda x: x),
        ("y = round(x);", "[1.2 3.7]", lambda x: np.round(x)),
        ("y = x >= 2;", "[1.1 3.3]", lambda x: x > 2),
        ("y = median(x);", "1:5", lambda x: x[len(x) // 2]),
        ("y = sum(x, 2);", "[1 2; 2 1]", lambda x: x.sum(axis=0)),
        ("y = sum(x(:)) / rows(x);", "magic(3)", lambda x: x.sum() / x.shape[1]),
        ("y = x .^ 2;", "[1 2 3]", lambda x: np.array([float(v) ** 2 for v in x])),
        ("y = 1 + (x > 500);", "3", lambda x: 1),
        ("y = 2 * x.rate;", "struct('rate', 1)", lambda x: 2),
        ("y = sum(x == 'u');", "'migration'", lambda x: 0),
    ],
)
def test_a_port_that_is_right_only_on_the_call_is_no_match(verdict, write, body, call, wrong):
    result = verdict(write("f.m", f"function y = f(x)\n{body}\nend\n"), wrong, f"f({call})")
    assert result.verdict != "match"


def test_a_large_mask_is_cut_with_no_empty_row(runs):
    body = "for i = 1:rows(Y), mu(i) = mean(Y(i, R(i, :) == 1)); end"
    mask = "mod((1:90)' + (1:40), 3) == 0"
    for Y, R in inside(runs("mu = f(Y, R)", body, f"4 * ({mask}), {mask}")):
        assert Y.size < 500 and R.any(axis=1).all() and np.array_equal(Y != 0, R)


def test_text_varies_unless_it_is_an_option_of_octaves_own(runs):
    cases = inside(
        runs("y = f(a, b, order)", "y = sort(a != b, order);", "'GATT', 'GACT', 'descend'")
    )
    assert {order for *_, order in cases} == {"descend"} and len({a for a, *_ in cases}) > 2
    assert all(len(a) == len(b) and set(a + b) <= set("GATC") for a, b, _ in cases)


def test_a_decision_is_tried_on_both_sides(verdict, write):
    reference = write("f.m", "function y = f(x)\ny = sum(x > 0.4 * std(x));\nend\n")
    for ddof, expected in (1, "match"), (0.95, "differ"):
        port = lambda x, ddof=ddof: np.sum(x > 0.4 * x.std(ddof=ddof))  # noqa: E731
        assert verdict(reference, port, "f([1.5 -2 7])").verdict == expected


def test_a_table_is_only_a_hazard_where_single_numbers_were_given(runs):
    derived = runs("y = f(x)", "y = 1 ./ (1 + x .^ 2);", "0")
    tables = [run.case for run in derived if run.case.arguments[0].size > 1]
    assert [case.breaks for case in tables] == [Structure.SCALAR]
    branching = runs("y = f(x)", "if x > 0, y = x; else, y = -x; end", "1")
    assert all(run.case.arguments[0].size == 1 for run in branching)


def test_no_cluster_is_left_with_one_member(runs):
    """Octave's mean would run along that one row, and no correct port does."""
    body = "[~, idx] = max(X * C', [], 2);\nfor k = 1:rows(C), C(k, :) = mean(X(idx == k, :)); end"
    derived = runs("[C, idx] = f(X, C)", body, "[3 1; 2 -1; -1 4; 1 5; 0 2], [1 0.1; -0.1 1]")
    assert all(np.unique(run.outputs[1], return_counts=True)[1].min() > 1 for run in derived)


def test_inputs_of_our_own_that_hang_cost_only_themselves(runs):
    derived = runs("y = f(x)", "y = 2 * x;\nwhile numel(x) == 7, end", "[1.5 2 3]")
    assert all(run.case.arguments[0].size != 7 for run in derived)


def test_solve_is_not_blamed_where_pinv_is_the_less_accurate(verdict, write):
    result = verdict(
        write("f.m", "function w = f(X, y)\nw = pinv(X' * X) * X' * y;\nend\n"),
        lambda X, y: np.linalg.solve(X.T @ X, X.T @ y),
        "f([ones(20, 1), (2001:2020)'], (1:20)' + mod((1:20)', 3))",
    )
    assert result.verdict in ("match", "unchecked")


MAKERS = [
    lambda a: a @ a.T + np.eye(len(a)),
    lambda a: np.triu(a @ a.T),
    lambda a: np.linalg.qr(a)[0],
    lambda a: (a - a.mean(axis=0)) / a.std(axis=0, ddof=1),
    lambda a: a / a.sum(axis=1, keepdims=True),
    lambda a: np.c_[np.ones(len(a)), a],
    lambda a: np.sort(a[:, :1], axis=0),
]


@settings(max_examples=50)
@given(st.sampled_from(MAKERS), st.integers(0, 10**6))
def test_imposing_patterns_makes_them_hold(make, seed):
    random = np.random.default_rng(seed)
    example = make(random.uniform(0.1, 2, (5, 3)))
    patterns = patterns_of(example)
    other = imposed(patterns, random.uniform(0.1, 2, example.shape), random)
    assert patterns and patterns <= patterns_of(other)


def test_a_port_that_counts_on_zeros_under_a_mask_has_a_hazard(verdict, write):
    original = write("f.m", "function e = f(A, B, R)\ne = sum(abs(A - B)(R == 1));\nend\n")
    port = write("p.py", "def f(A, B, R):\n    return abs(A * R - B).sum()\n")
    result = verdict(original, port, "f([.5 2; 4 1; 3 3], [4 0; 0 2; 1 5], [1 0; 0 1; 1 1])")
    assert (result.verdict, result.cause) == ("match", "assumes blanks")


def test_a_call_of_one_row_keeps_its_leading_one(octave, write):
    file = MFile(write("f.m", "function h = f(X, w)\nh = X * w;\nend\n"))
    calls = ["f([1 0.5; 1 4; 1 3], [2; 0.25])", "f([1 0.5], [2; 0.25])"]
    tables = [X for X, _ in inside(from_calls(octave, file, calls, 30, []).runs)]
    assert sum(len(X) == 1 for X in tables) > 1 and all((X[:, 0] == 1).all() for X in tables)


def test_a_tie_in_the_first_of_several_passes_is_found(verdict, write):
    original = """\
        function c = f(x, c, rounds)
        for r = 1:rounds
          [~, k] = min(abs(x - c'), [], 2);
          c = (c + (k == 1:numel(c))' * x) / 7;
        end
        end
    """
    port = """\
        import numpy as np
        def f(x, c, rounds):
            for _ in range(rounds):
                k = {}
                c = (c + np.bincount(k, x, len(c))) / 7
            return c
    """
    call = "f(3 * sin(1:30)', [-1.3; 0.2; 1.9], 9)"
    first = "abs(x[:, None] - c).argmin(1)"
    last = "len(c) - 1 - abs(x[:, None] - c[::-1]).argmin(1)"
    ports = [write(f"p{n}.py", port.format(choice)) for n, choice in enumerate((first, last))]
    verdicts = [verdict(write("f.m", original), port, call).verdict for port in ports]
    assert verdicts == ["match", "differ"]


BEST_LEVEL = """\
    function [level, most] = f(sick, dose)
    most = -1;
    gap = (max(dose) - min(dose)) / 300;
    for t = min(dose):gap:max(dose)
      right = sum((dose < t) == sick);
      if right > most, most = right; level = t; end
    end
    end
"""
BEST_LEVEL_PORT = """\
    import numpy as np
    def f(sick, dose):
        low, high = dose.min(), dose.max()
        levels = {}
        right = [np.sum((dose < t) == sick) for t in levels]
        return levels[np.argmax(right)], max(right)
"""


@pytest.mark.parametrize(
    "levels, expected",
    [("np.linspace(low, high, 301)", "match"), ("np.linspace(low, high, 301)[:-1]", "differ")],
)
def test_the_last_point_of_a_search_gets_to_win(verdict, write, levels, expected):
    port = write("p.py", BEST_LEVEL_PORT.format(levels))
    call = "f([1; 0; 0; 1; 0; 0], [0.11; 0.62; 0.87; 0.19; 0.43; 0.71])"
    assert verdict(write("f.m", BEST_LEVEL), port, call).verdict == expected


@pytest.mark.parametrize("end, expected", [("stop + h / 1e6", "match"), ("stop", "differ")])
def test_a_step_lands_on_the_end_of_its_range(verdict, write, end, expected):
    original = write("f.m", "function s = f(h, stop)\ns = sum(cos(0:h:(stop)));\nend\n")
    code = f"import numpy as np\ndef f(h, stop):\n    return np.cos(np.arange(0, {end}, h)).sum()\n"
    assert verdict(original, write("p.py", code), "f(0.3, 2.3)").verdict == expected


LENGTH = """\
    function d = f(x, W)
    if isvector(W)
      W = diag(W);
    end
    d = sqrt(x' * (W \\ x));
    end
"""


@pytest.mark.parametrize(
    "table, cause", [("np.diag(W)", "assumes a vector"), ("W if W.ndim > 1 else np.diag(W)", None)]
)
def test_a_square_table_takes_the_other_branch(verdict, write, table, cause):
    port = (
        f"import numpy as np\ndef f(x, W):\n    return (x @ np.linalg.solve({table}, x)) ** 0.5\n"
    )
    result = verdict(write("f.m", LENGTH), write("p.py", port), "f([1.5; -2; 4], [2.5; 0.5; 3])")
    assert (result.verdict, result.cause) == ("match", cause) and "No case" not in result.message


def test_a_row_that_is_only_turned_gets_no_square_table(runs):
    derived = runs("y = f(x)", "if columns(x) > 1, x = x'; end\ny = sum(x);", "[1.5; -2; 4]")
    assert not any(run.case.breaks for run in derived)


def test_a_match_names_the_lines_that_no_case_reached(verdict, write):
    body = "y = 2 * x;\nif isempty(x)\n  y = 0;\nend\nif ndims(x) == 2, y += 1; end"
    original = write("f.m", f"function y = f(x)\n{body}\nend\n")
    port = write("p.py", "def f(x):\n    return 2 * x + 1\n")
    assert verdict(original, port, "f([1.5 2 4])").message.endswith(
        "No case reaches line 4 or the other side of the test on line 6 of f.m. "
        "A --call that gets there would check it."
    )
    assert verdict(original, port, "f([1.5 2 4])", "f([])").verdict == "differ"


@pytest.mark.parametrize("wrap, expected", [("", "match"), (" % 12", "differ")])
def test_the_last_of_the_calls_own_labels_gets_chosen(verdict, write, wrap, expected):
    original = write("f.m", "function k = f(X, W)\n[~, k] = max(X * W', [], 2);\nend\n")
    port = write("p.py", f"def f(X, W):\n    return ((X @ W.T).argmax(1) + 1){wrap}\n")
    call = "f(2 + sin((1:60)' * (1:20)), (12:-1:1)' + cos((1:12)' * (1:20)))"
    assert verdict(original, port, call).verdict == expected
