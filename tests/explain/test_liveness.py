"""A statement that is not needed can go, and the function's result stays the same."""

import ast

from hypothesis import given
from hypothesis import strategies as st

from pyport.explain.liveness import Liveness, fed_by

NAMES = st.sampled_from("abcd")
TERMS = st.sampled_from(["a", "b", "c", "d", "v[0]", "v[1]", "3"])
VALUES = st.builds("({} + 2 * {}) % 101".format, TERMS, TERMS)
SIMPLE = st.builds(
    "{} {} {}".format, TERMS.filter("3".__ne__), st.sampled_from(["=", "+="]), VALUES
)


def nested(blocks):
    heads = st.builds(str.format, st.sampled_from(["for _ in range({} % 3):", "if {} % 2:"]), NAMES)
    block = st.builds(lambda head, body: [head, *(f"    {line}" for line in body)], heads, blocks)
    return st.lists(block | blocks, min_size=1, max_size=3).map(lambda parts: sum(parts, []))


BODIES = st.recursive(st.lists(SIMPLE, min_size=1, max_size=3), nested, max_leaves=6)


def function(*lines):
    return ast.parse("\n    ".join(["def f(a, b, c, d, v):", *lines])).body[0]


def result(tree, **arguments):
    scope = {}
    exec(ast.unparse(tree), scope)
    return scope["f"](**{"a": 1, "b": 2, "c": 5, "d": 8, "v": [13, 21]} | arguments)


@given(BODIES, TERMS)
def test_what_is_not_needed_does_not_matter(body, returned):
    tree = function(*body, f"return {returned}")
    expected, liveness = result(tree), Liveness(tree)
    assert result(tree, **dict.fromkeys({*"abcd"} - liveness.inputs, 77)) == expected
    for node in ast.walk(tree):
        if hasattr(node, "body"):
            node.body = [part for part in node.body if part in liveness.needed] or [ast.Pass()]
    assert result(tree) == expected


def test_a_value_that_is_replaced_or_only_shown_is_not_needed():
    tree = function("a = b", "print(c)", "a = d", "return a")
    assert Liveness(tree).inputs == {"print", "c", "d"}
    assert Liveness(tree, showing=False).inputs == {"d"}


def test_the_lines_that_a_line_feeds():
    tree = function("a = b", "c = d", "v[0] = a", "return v")
    assert [node.lineno for node in fed_by(tree, tree.body[0])] == [2, 4, 5]
    assert [node.lineno for node in fed_by(tree, tree.body[-1])] == [4, 5]
