"""Small programs, drafted from one call and held against Octave on calls of other sizes."""

import subprocess
import sys

import pytest

from pyport.core.errors import PyportError
from pyport.translate import layout


def inputs(m, n):
    """A is m by n, c is a column of m, r is a row of n, and k is whole."""
    table = f"sin(reshape(1:{m * n}, {m}, {n}) .^ 2) * 4"
    return f"{table}, cos((1:{m})' .^ 2) * 3, cos(1:{n}) * 2, {n // 2 + 1}"


SEEN, *UNSEEN = inputs(4, 3), inputs(7, 4), inputs(5, 6)

# The body of `y = f(A, c, r, k)`, and some of its draft.
PROGRAMS = {
    "y = A(2:end, 1:end-1);": "A[1:, :-1]",
    "y = [c(end), c(end-1), A(end, end), A(end), A(k)];": "c[-1], c[-2], A[-1, -1]",
    "y = [c(end:-1:1); c(1:2:end); c(k:-1:1); c(end-k+1:end)];": "c[::-1], c[::2]",
    "y = 0; for i = 1:3, y = y + sum(c(1:i-2)); end": "range(3)",
    "y = A([1 3], [2 1]) + A(c > -9, r > -9)(1:2, 1:2);": "np.ix_",
    "y = [A(A > 0); A(:); A(2:4)(:); find(A > 1)];": "A.T[(A > 0).T]",
    "y = A; y(y < 0) = 0; y(2) = 9; y(A > 1) = A(A > 1) * 2;": "y[y < 0] = 0",
    "y = c([1 2; 2 3]);": "",
    "y = A; y(2, :) = []; y(:, [1 2]) = []; c(1:2) = []; y = [y(:); c];": "np.delete",
    "y = (A - r) ./ c + c * r + (c > r);": "(A - r) / c[:, None] + np.outer(c, r)",
    "y = max(A, c) + bsxfun(@times, A, c) + mod(r, c) + A .^ (c > 0);": "",
    "y = (c > 0) + (c > 1) - (c < 0) + -(c > 2) + exp(c > 0) + (c > 0)' * (c > 1);": "",
    "y = 2 .^ -(1:k) + (1:k) .^ 30 / 1e9 + 2 ^ -k + prod(1:25) / 1e25;": "2.0 **",
    "y = 1:k; y(1) = 0.5; z = c > 0; z(1) = 7; y = [y, z'];": "",
    "y = [k k]; y(2) = c(1);": "",
    "y = c; z = y; z(1) = 0; y(2) = 1; y = y + z;": "z = y.copy()",
    "y = A(1, :); A(1, 1) = 5; z = A'; z(2) = 0; y = y + A(1, :);": "",
    "c = c(:); c(1) = 0; y = c;": "",
    "y = c; y += 1; y(2) *= 3; k++; k -= 2; y(k) = k;": "y[1] *= 3",
    "y = A; t = y(1, :); y(1, :) = y(2, :); y(2, :) = t; y([1 3], :) = y([3 1], :);": "",
    "y = g(c); y(1) = 0; y = y + c; end\nfunction x = g(x)": "",
    "y = []; for i = 1:k, y = [y, i^2]; end": "range(1, k + 1)",
    "y = []; for i = 1:k, y = [y; A(i, :)]; end": "",
    "y = []; for i = 1:k, y = [y, A(:, i)]; end": "",
    "y = []; for i = 1:k, y = [y; A]; end": "",
    "y = c; for i = 2:k, y = [y, c .^ i]; end": "",
    "y = c; for i = 1:k, y(:, end+1) = c * i; end": "",
    "y = []; for i = 1:k, y(end+1) = i; y(end+1) = c(i); end": "",
    "y = []; for i = 1:k, y(end+1, :) = r * i; end": "",
    "for i = 1:k, y(i) = c(i); end": "grown(y, i + 1)",
    "for i = 1:k, for j = 1:i, y(i, j) = i * j; end, end": "",
    "for i = 1:k, y(:, i) = c * i; z(i, :) = r; end; y = [y(:); z(:)];": "",
    "y = 1; for i = 2:k + 3, y(i) = y(i - 1) / 2; end": "y[i] = y[i - 1] / 2",
    "y = zeros(k, 1); for i = 1:k + 1, y(i) = i; end": "",
    "y = 0; for i = 1:k, y = y + A * i; end": "y = 0\n    for",
    "y = 0; for i = k:-1:1, y = y * 2 + c(i); end; y = y + i;": "range(k - 1, -1, -1)",
    "y = 0; for t = 0:0.1:k, y += t; end; for t = c(1):3, y += t; end": "",
    "y = 0; for v = A, y = y + v' * c; end; for v = r, y += v; end; for v = c, y += v(2); end": "",
    "y = 0; for i = 1:k / 2, y += i; end; for i = 1:k:9, y += i; end": "",
    "y = 0; for i = 1:size(c), y += c(i); i = 0; end": "",
    "for i = 1:numel(c), if c(i) < -2.5, break; end; end; y = i;": "",
    "y = 0; for i = 1:numel(c), if c(i) < 0, continue; end; y += i; end": "",
    "for i = 1:k, if i > 1, y = last + c(i); end; last = c(i); end": "",
    "y = 1; while y < 9 * k && c(1), y *= 2; end; do y--; until y < 5": "",
    "if k > 2, y = A' * c; elseif k > 1, y = 0; else, y = r'; end; y = y(1);": "",
    "if k > 2, y = A; return; end; y = c;": "",
    "y = 0; if c > -9, y = 1; end; if c(c > 9) > 0, y = 2; end; if find(c > 9), y = 3; end": "",
    "switch k, case 2, y = 1; case {3, 4}, y = c(2); otherwise, y = 3; end": "elif k in (3, 4):",
    "y = (k || 0) + (k && c(1)) + !k + xor(k, 0) + (k > 2 & c(1) > 0);": "",
    "y = (k && 3) || k > 9;": "",
    "[y, i] = max(c); [~, j] = min(A, [], 2); y = [y; i; c(i); j];": "",
    "i = find(c > 0); y = c(i) * numel(i);": "i = np.flatnonzero(c > 0)\n",
    "[s, i] = sort(c, 'descend'); y = A(i, :) + s;": "",
    "[c, i] = sort(c); y = [c, i];": "",
    "y = zeros(2, 1); [y(1), y(2)] = size(A); [a, b] = deal(y(2), y(1)); y = [a, b];": "",
    "[~, y] = g(c); y = y + g(c); end\nfunction [a, b] = g(x)\n a = 1; b = x;": "_, y = g(c)",
    "y = g(k) + g(c) + g(A); end\nfunction y = g(x)\n y = 1 ./ (1 + exp(-x));": "g(k) + g(c)",
    "y = g(c) + g(A)(1) + g(k); end\nfunction y = g(x)\n y = sum(x(:, 1));": "",
    "y = g(k); end\nfunction y = g(n)\n if n < 2, y = 1; else, y = n * g(n - 1); end": "",
    "y = g(c) + g(c, 3); end\nfunction y = g(x, p)\n if nargin < 2, p = 2; end; y = x * p;": (
        "if p is None:"
    ),
    "a = 2; g = @(x) a * x + c; a = 3; y = g(c) + g(k) + a;": "def g(x, a=a):",
    "y = g(@(x) x' * x, c) + g(@sum, c); end\nfunction y = g(h, x)\n y = feval(h, x);": "",
    "y = arrayfun(@(x) x ^ 2, A);": "",
    "s.a = c; s.b.z = k; t = s; t.a(1) = 0; t.b.z += 1; y = s.a + t.a + s.b.z * t.b.z;": "",
    "y = struct('a', c, 'n', k); y.a(2) = 0; y.has = isfield(y, 'n');": "",
    "y = {}; for i = 1:k, y{i} = A * i; end; y{end+1} = y{1}';": "",
    "y = cell(1, k); for i = 1:numel(y), y{i} = c(1:i + 1); end": "",
    "y = [sprintf('%d: %5.2f|%-4s|%03d%% {%g}\\n', k, c(1), 'a', k, 2.5), num2str(c(2))];": "",
    "y = [sprintf('%.1f,', A), sprintf('%d-%.2e;', [1:k; r(1:k)])];": "",
    "y = [1 -2; 3 - k, 4e-1]' * [.5; 1.] + [k, -k]';": "np.array([[1, -2], [3 - k, 4e-1]])",
    "y = [A, c; r, k] + 1;": "",
    "z = c + 2i * c(end:-1:1); y = real(z' * z) + imag(z.' * z);": "",
    "y = reshape(A, [], 1) + reshape(reshape(A(:), size(A')), [numel(A), 1]);": "",
    "y = (A' * A + eye(numel(r))) \\ r' + sum(sum(A)) + max(max(A));": "np.linalg.solve",
    "y = c(floor(k / 2) + 1) + c(round(end / 2)) + sum(zeros(k * 2 / 2, 1));": "",
    "lambda = 2; in = 3; len = numel(c); np = 1; l = 2; y = lambda * in + len + np + l;": "lambda_",
    "g = g(k); y = g + 1; end\nfunction y = g(x)\n y = x;": "",
    "a = 0; b = 0; for x = r, if x > 9, a++; end, end; y = [a / (a + b), 1 / nnz(c > 9)];": "",
    "y = 0; for x = r, if x > y, y = x; end, end; if k, if y == true, y = 2; end, end": "",
    "y = diag(A); y(1) = 0; z = flipud(c); y = y(2) + z + A(1);": "z = c[::-1]\n",
    "y = A(:, [1, k]); y(:, [1 2]) = y(:, [2 1]);": "A[:, [0, k - 1]]",
    "v = [0; c] ./ [0; c + 9]; [y, i] = max(v); y = [y, i, min(v)];": "np.nanargmax(v)",
    "y = c; clear y; y(2) = 1; for i = 1:2, [~, z] = sort(c); [~, z] = max(c); end": "",
    "y = mean(A); y = y + sum(A(:, end:-1:1) .* c);": "y = np.mean(A, axis=0)",
    "y = sum(A(1:k - 2, :), 1);": "axis=0",
    "y = mean(A(c == max(c), :)) + std(A(k:k, :)) + sum(A(:, 1:1)');": "down_or_along(np.mean, A[",
    "y = []; for i = 1:k, y = [y; A(i, :)]; [s, j] = max(y); y(i, :) += s + j; end": "",
    "y = g(A); for i = 1:k, y += g(A(1:i, :)); end, end\nfunction y = g(X)\n y = sum(X);": "",
    "a = b = k; [m, n] = size(A); unused = 1; y = a + b + m;": "m, _n = A.shape",
    "y = " + " + ".join(["k * c(1)"] * 900) + ";": "",
    "y = [c(1) || c(2) || k > 1, k && c(1) && k > 1];": "bool(c[0] or c[1] or k > 1)",
    "y = " + " && ".join(["c(1)"] * 300) + ";": "",
}


@pytest.mark.parametrize("body", PROGRAMS, ids=lambda body: body[:50])
def test_a_draft_holds_at_other_sizes(draft, body):
    text = draft(f"function y = f(A, c, r, k)\n{body}\nend\n", SEEN, *UNSEEN).text
    assert PROGRAMS[body] in text
    assert "- 1 + 1" not in text and "+ 1 - 1" not in text
    assert_clean(text)


def assert_clean(text):
    """It passes as it is, and its `noqa` marks hide no more than Octave's own habits."""
    for rules in [], ["--select", "E,F,W,I", "--ignore", "E501,F841", "--ignore-noqa"]:
        command = [sys.executable, "-m", "ruff", "check", "--isolated", *rules, "-"]
        done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout


GAPS = {
    "y = c; if k > 99, y = hadamard(4); end": "hadamard",
    "y = uint8(k) * 200;": "integers",
    "y = zeros(2, 2, 2);": "zeros",
    "global g; y = 1;": "global",
    "try, y = c(99); catch, y = 0; end": "try",
    "y = A' * A; y = y ^ 0.5;": "^",
    "y = 'ab' == 'ac';": "==",
    "y = k" + " + 1.5" * 1200 + ";": "terms",
    "y = k" + " | c(1)" * 300 + ";": "brackets",
    "for i = 1:1, " * 12 + "y = 1; " + "end; " * 12: "loops",
}


@pytest.mark.parametrize("body", GAPS, ids=lambda body: body[:50])
def test_what_has_no_sure_translation_is_marked(draft, body):
    result = draft(f"function y = f(A, c, r, k)\n{body}\nend\n", SEEN)
    assert [(gap.line, GAPS[body] in gap.reason) for gap in result.gaps] == [(2, True)]
    assert "raise NotImplementedError" in result.text


def test_a_function_that_is_passed_in_is_watched(draft):
    text = "function y = f(g, x)\n  y = g(x)' * g(x) + g(x(1));\nend\n"
    assert "y = g(x) @ g(x) + g(x[0])" in draft(text, "@(t) t .^ 2, [1; 2]").text


@pytest.mark.parametrize(
    "body, says",
    [
        ("y = mean(A);", True),
        ("g = @(t) sum(A * t); y = g(2);", True),
        ("y = mean(A, 1) + mean(c);", False),
    ],
)
def test_a_draft_says_when_it_counts_on_several_rows(draft, body, says):
    text = draft(f"function y = f(A, c, r, k)\n{body}\nend\n", SEEN).text
    assert ("A table must have more than one row." in text) == says


def test_comments_and_strings_stay_text(draft):
    help_text = '% """ \\N{x} \x0c\x1b 한 "'
    text = f'function y = f()\n{help_text}\n\n% a\x0cb\ny = [\'"""{{\\ 한\', "\\n"];\nend\n'
    assert_clean(draft(text, "", "").text)


def test_a_ruff_that_fails_is_reported(monkeypatch):
    monkeypatch.setattr(layout, "find_ruff_bin", lambda: sys.executable)
    with pytest.raises(PyportError, match="ended with status 2; check that"):
        layout.module([], [], [layout.Line("x = 1")])
