"""Python's conventions and a solver's tolerance: named by default, and accepted only if allowed."""

import numpy as np
import pytest
from scipy.optimize import minimize

from pyport import check

MEANS = "M = zeros(k, columns(A));\nfor j = 1:k\n M(j, :) = mean(A(g == j, :), 1);\nend"
NETWORK = """\
U = reshape(p(1:6), 2, 3); V = reshape(p(7:end), 3, 2);
E = U * V - A;
loss = sum(E(:) .^ 2) / 2;
dU = E * V'; dV = U' * E;
slope = [dU(:); dV(:)];"""
FUNCTIONS = {
    "means": ("M = f(A, g, k)", MEANS, "f([1.5 2; 3 5; 8 9; 4 4; 0 1], [1; 2; 2; 1; 3], 3)"),
    "best": ("j = f(A)", "[~, j] = max(A, [], 2);", "f([1.5 5 2; 7 0 3])"),
    "relabel": ("r = f(g)", "r = flipud(g);", "f([1; 3; 2; 2; 1])"),
    "network": ("[loss, slope] = f(p, A)", NETWORK, "f(sin(1:12)', [1.5 2; 3 5])"),
    "axes": ("[U, S] = f(A)", "[U, S] = svd(A' * A);", "f([1.5 2; 3 5; 4 1])"),
    "slope": ("g = f(v)", "g = 2 * v;", "f([1.5; 2; -3])"),
}


def means(A, g, k):
    return np.array([A[g == j].mean(axis=0) for j in range(k)])


def network(inward, outward):
    def port(p, A):
        U, V = p[:6].reshape(2, 3, order=inward), p[6:].reshape(3, 2, order=inward)
        E = U @ V - A
        return np.sum(E**2) / 2, np.r_[(E @ V.T).ravel(outward), (U.T @ E).ravel(outward)]

    return port


def axes(flip):
    def port(A):
        U, S, _ = np.linalg.svd(A.T @ A)
        return flip(U), S

    return port


@pytest.fixture
def judged(verdict, write):
    def judged(name, port, **options):
        header, body, call = FUNCTIONS[name]
        return verdict(write("f.m", f"function {header}\n{body}\nend\n"), port, call, **options)

    return judged


@pytest.mark.parametrize(
    "name, port, allow",
    [
        ("means", means, "zero-based"),
        ("best", lambda A: A.argmax(axis=1), "zero-based"),
        ("network", network("C", "C"), "row-major"),
        ("axes", axes(lambda U: -U), "diagonal,sign"),
    ],
)
def test_a_convention_differs_until_it_is_allowed(judged, name, port, allow):
    strict = judged(name, port)
    assert strict.verdict == "differ"
    assert (
        "only difference" in strict.message.split("\n")[0] and f"--allow {allow}." in strict.message
    )
    allowed = judged(name, port, allow=allow)
    assert (allowed.verdict, allowed.allowed) == ("match", allow.split(","))
    assert "Allowed: " in allowed.message


@pytest.mark.parametrize(
    "name, port",
    [
        ("means", lambda A, g, k: 2 * means(A, g, k)),
        ("best", lambda A: A.argmin(axis=1)),
        ("best", lambda A: A.argmax(axis=1) + (len(A) > 2)),
        ("relabel", lambda g: g[::-1] - 1),
        ("network", network("C", "F")),
        ("network", network("F", "C")),
        ("axes", axes(np.abs)),
    ],
)
def test_a_real_fault_differs_whatever_is_allowed(judged, name, port):
    assert judged(name, port, allow="zero-based,row-major,diagonal,sign").verdict == "differ"


def test_a_convention_and_a_fault_together(judged):
    def port(A, g, k):
        return means(A, g, 3)

    assert "check again with --allow zero-based" in judged("means", port).message
    allowed = judged("means", port, allow="zero-based")
    assert (allowed.verdict, allowed.allowed) == (
        "differ",
        ["zero-based"],
    ) and allowed.data.case > 0


def test_a_gradient_of_the_wrong_sign_is_not_called_a_convention(judged):
    assert "--allow" not in judged("slope", lambda v: -2 * v).message


def test_a_match_that_needs_nothing_says_nothing(judged):
    result = judged("network", network("F", "F"), allow="row-major", tolerance=1e-3)
    assert (result.verdict, result.allowed, result.tolerance) == ("match", [], None)


def test_two_optimisers(verdict, write):
    body = "w = fminunc(@(v) sum((A * v - b) .^ 2), zeros(columns(A), 1));"
    reference = write("f.m", f"function w = f(A, b)\n{body}\nend\n")
    call = "f([1 1; 1 2; 1 4], [2; 3; 7])"

    def port(A, b):
        return minimize(lambda v: np.sum((A @ v - b) ** 2), np.zeros(A.shape[1])).x

    strict = verdict(reference, port, call)
    assert strict.verdict == "unchecked" and "largest gap" in strict.message
    assert "--tolerance" in strict.message
    loose = verdict(reference, port, call, tolerance=1e-3)
    assert loose.verdict == "match" and "tolerance of 0.001" in loose.message
    assert (
        verdict(reference, lambda A, b: 1.01 * port(A, b), call, tolerance=1e-3).verdict == "differ"
    )


@pytest.mark.parametrize("options", [{"allow": "one-based"}, {"tolerance": 0}, {"tolerance": 5}])
def test_bad_options_say_what_to_give(options):
    with pytest.raises(ValueError, match="choose from zero-based|give a number"):
        check("f.m", "p.py", **options)


STOPPED = """\
function w = f(v)
w = fminunc(@(w) sum([1; 40; 900] .* (w - v) .^ 2), zeros(3, 1), optimset('MaxIter', {}));
end
"""


def test_a_solver_that_octave_stops_early_blames_nobody(verdict, write):
    port = write("p.py", "def f(v):\n    return v + [0, 0.01, 0]\n")
    result = verdict(write("f.m", STOPPED.format(2)), port, "f([5; 0; 0.5])")
    assert (result.verdict, result.cause) == ("unchecked", "solver") and "MaxIter" in result.message


def test_a_solver_that_has_finished_still_shows_a_fault(verdict, write):
    port = write("p.py", "def f(v):\n    return 2 * v\n")
    assert verdict(write("f.m", STOPPED.format(400)), port, "f([5; -2; 0.5])").verdict == "differ"


def test_a_solver_is_not_blamed_for_being_slow(verdict, write):
    port = write("p.py", "def f(v):\n    while True:\n        v = v * 1\n")
    result = verdict(write("f.m", STOPPED.format(400)), port, "f([5; -2; 0.5])", timeout=2)
    assert (result.verdict, result.cause) == ("unchecked", "timeout")


def test_the_gap_between_solvers_is_no_second_fault(verdict, write):
    port = write("p.py", "import numpy as np\ndef f(v):\n    return np.asfarray(v) + 1e-3\n")
    result = verdict(write("f.m", STOPPED.format(400)), port, "f([5; -2; 0.5])")
    assert (result.verdict, result.cause) == ("error", "removed from NumPy")


def test_another_form_of_call_is_tried_with_what_is_allowed(verdict, write):
    original = write("f.m", "function k = f(A, B)\n[~, k] = min(A * B, [], 2);\nend\n")
    port = write("p.py", "import numpy as np\ndef f(A, B):\n    return np.argmin(A * B, 1)\n")
    call = "f([1 0.5; -2 3; 4 1; 0 -1], [1 -2 3; 2 1 -4])"
    result = verdict(original, port, call, allow="zero-based")
    assert (result.verdict, result.cause) == ("unchecked", "form of call")
