"""Text, logicals, structs and cells, as arguments and as outputs."""

from types import SimpleNamespace

import numpy as np
import pytest

STATS = "y.centre = mean(x); y.more.spread = std(x); y.name = 'x';"


def stats(x, ddof=1, kind=dict):
    return kind(centre=x.mean(), more=kind(spread=x.std(ddof=ddof)), name="x")


@pytest.mark.parametrize(
    "body, given, port, words",
    [
        ("y = upper(x);", "'héllo a'(4:end)", lambda x: x.upper(), None),
        ("y = upper(x);", "'hello'", lambda x: x.title(), "'HELLO' in Octave but 'Hello'"),
        ("y = upper(x);", "'hello'", lambda x: 5, "y is text in Octave"),
        ("y = x > 2;", "[1.5 3 2]", lambda x: x > 2, None),
        ("y = sum(~x);", "[true false false]", lambda x: np.sum(~x), None),
        (STATS, "[1 2.5 7]", stats, None),
        (STATS, "[1 2.5 7]", lambda x: stats(x, kind=SimpleNamespace), None),
        (STATS, "[1 2.5 7]", lambda x: stats(x, ddof=0), "y.more.spread is 3.12"),
        (STATS, "[1 2.5 7]", lambda x: {"centre": x.mean()}, "y.more is there in Octave but not"),
        (
            "y = x.w' * x.w + x.b;",
            "struct('w', [1.5; 2], 'b', 3)",
            lambda x: x.w @ x.w + x["b"],
            None,
        ),
        ("y = {x, 'a'};", "[1.5 2]", lambda x: [x, "a"], None),
        ("y = {x, 'a'};", "[1.5 2]", lambda x: [x + 1, "a"], "y{1}(1) is 1.5"),
        ("y = {x, 'a'};", "[1.5 2]", lambda x: [x], "1x2 in Octave but has shape (1,)"),
        ("y = x';", "{1, 'a'; 'b', 2}", lambda x: list(zip(*x, strict=True)), None),
        ("y = x';", "{1, 'a'; 'b', 2}", lambda x: x, "y{2} is 'a' in Octave but 'b'"),
        ("y = numel(x);", "{'a', 'b'}", lambda x: [len(x), x.pop()][0], "changes the caller's x"),
    ],
)
def test_values(verdict, write, body, given, port, words):
    result = verdict(write("f.m", f"function y = f(x)\n{body}\nend\n"), port, f"f({given})")
    assert result.verdict == ("differ" if words else "match"), result.message
    assert (words or "") in result.message
