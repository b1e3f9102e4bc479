"""A failure in code that only plots says nothing of a function's answer."""

import pytest

PORT = """\
import matplotlib.pyplot as plt
def draw(x):
    third = x[:, 2]
    plt.plot(third)
def weigh(x):
    plt.plot(x)
    return x[:, 2]
def f(x):
    y = 2 * x
    {}
    return y
import numpy as np
f(np.arange(3.0))
"""


@pytest.mark.parametrize(
    "code, expected",
    [
        ("plt.plot(x[:, 0])", "unchecked"),
        ("ax = plt.gca(); ax.plot(x[:, 0])", "unchecked"),
        ("draw(x)", "unchecked"),
        ("for k in range(2):\n        part = x[:, k]\n        plt.plot(part)", "unchecked"),
        ("for k in range(2):\n        y = y + x[:, k]\n        plt.plot(y)", "error"),
        ("plt.plot(x); y = y[:, 0]", "error"),
        ("y = weigh(x)", "error"),
    ],
)
def test_only_a_crash_that_bears_on_the_answer_is_blamed(verdict, write, code, expected):
    original = write("f.m", "function y = f(x)\ny = 2 * x;\nend\n")
    result = verdict(original, write("p.py", PORT.format(code)), "f([1.5 2 4])")
    assert (result.verdict, result.cause == "plot") == (expected, expected == "unchecked")
