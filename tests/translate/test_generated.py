"""Generated expressions and programs give the same values in Octave and in their drafts."""

from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st

# Sides are m, n or 1. Every value stays real and of modest size, so that rounding cannot matter.
NAMES = {"mn": "A B", "m1": "c d", "1n": "r q", "11": "s t"}
HEADER = "A, B, c, d, r, q, s, t, k"


def inputs(m, n):
    shapes = [(m, n), (m, n), (m, 1), (m, 1), (1, n), (1, n), (1, 1), (1, 1)]
    arrays = [
        f"reshape(sin((1:{a * b}) .^ 2 * {seed}.{m}), {a}, {b}) * 3"
        for seed, (a, b) in enumerate(shapes, 1)
    ]
    return ", ".join([*arrays, str(min(m, n) - 1)])


SEEN, *UNSEEN = inputs(5, 3), inputs(6, 4), inputs(4, 7)


def filled(templates, *shapes, depth):
    parts = [st.deferred(lambda shape=shape: expressions(shape, depth - 1)) for shape in shapes]
    return st.builds(str.format, st.sampled_from(templates.split("  ")), *parts)


@cache
def expressions(shape, depth=3):
    rows, columns = shape
    leaves = NAMES.get(shape, "").split()
    leaves += [f"{name}'" for name in NAMES.get(shape[::-1], "").split()]
    size = {"m": "rows(A)", "n": "size(A, 2)", "1": "1"}
    leaves += [f"ones({size[rows]}, {size[columns]})"]
    leaves += {
        "11": ["k", "2", "0.5", "c(k)", "A(end, k)", "A(k + 2)"],
        "1n": ["(1:numel(r))"],
    }.get(shape, [])
    choices = [st.sampled_from(leaves)]
    if depth <= 0:
        return choices[0]
    unary = "-{}  sin({})  abs({})  ({}) .^ 2  (({}) > 0.123)  !(({}) < 0.321)  ({})(end:-1:1, :)"
    binary = "({} + {})  ({} - {})  ({} .* {})  max({}, {})  ({} ./ (1 + abs({})))"
    choices.append(
        filled(
            unary.replace("-{}", "(-{})").replace("!(({}) < 0.321)", "(!({} < 0.321))"),
            shape,
            depth=depth,
        )
    )
    choices.append(filled("{}'  {}.'", shape[::-1], depth=depth))
    for other in dict.fromkeys([shape, "11", rows + "1", "1" + columns]):
        choices += [
            filled(binary, shape, other, depth=depth),
            filled(binary, other, shape, depth=depth),
        ]
    choices.append(filled(binary, rows + "1", "1" + columns, depth=depth))
    choices += [filled("({} * {})", rows + k, k + columns, depth=depth) for k in "mn1"]
    for k in "mn":
        if rows == "1":
            down = "sum({}, 1)  mean({}, 1)  max({}, [], 1)  ({})(k, :)  ({})(end, :)"
            choices.append(filled(down, k + columns, depth=depth))
        if columns == "1":
            along = "sum({}, 2)  min({}, [], 2)  ({})(:, k)  ({})(:, end - 1)"
            choices.append(filled(along, rows + k, depth=depth))
    if rows != "1":
        choices.append(filled("[{}; ({})(2:end, :)]", "1" + columns, shape, depth=depth))
    if columns != "1":
        choices.append(filled("[({})(:, 1:end - 1), {}]", shape, rows + "1", depth=depth))
    return st.one_of(choices)


@settings(phases=["generate"], max_examples=15)
@given(st.lists(st.sampled_from([*NAMES, "nm", "nn"]).flatmap(expressions), min_size=8, max_size=8))
def test_expressions(draft, texts):
    outputs = [f"y{k}" for k in range(len(texts))]
    body = "".join(f"{name} = {text};\n" for name, text in zip(outputs, texts, strict=True))
    draft(f"function [{', '.join(outputs)}] = f({HEADER})\n{body}end\n", SEEN, *UNSEEN)


@cache
def statements(depth=2, counter="k"):
    places = [(name, shape) for shape, names in NAMES.items() for name in names.split()]
    places += [("A(@, :)", "1n"), ("B(:, @)", "m1"), ("A(@, end)", "11"), ("B(@)", "11")]
    places += [("c(@)", "11"), ("d(@ + 1)", "11"), ("r(1:@)", "11"), ("q(1:end)", "1n")]
    places += [("c(d > 0.123)", "11"), ("A(B > 0.123)", "11"), ("B(:, [1 @ + 1])", "11")]
    choices = [
        st.builds(
            f"{place.replace('@', counter)} {{}} {{}};".format,
            st.sampled_from(["=", "=", "+=", "-="]),
            expressions(shape, 0) | expressions(shape, 1).map("sin({})".format),
        )
        for place, shape in places
    ]
    simple = st.one_of(choices)
    if not depth:
        return simple
    name = f"i{depth}"
    inner, looped = (
        st.lists(statements(depth - 1, variable), min_size=1, max_size=3).map("\n".join)
        for variable in (counter, name)
    )
    test = expressions("11", 1)
    passes = st.sampled_from(["1:k", "2:k", "k:-1:1", "[1 2]", "1:2:k"])
    loop = st.builds(f"for {name} = {{}}\n{{}}\nend".format, passes, looped)
    choice = st.builds("if {} > 0.123\n{}\nelse\n{}\nend".format, test, inner, inner)
    return st.sampled_from([simple, simple, loop, choice]).flatmap(lambda kind: kind)


@settings(phases=["generate"], max_examples=20)
@given(st.lists(statements(), min_size=4, max_size=8))
def test_programs(draft, lines):
    body = "\n".join(lines)
    draft(f"function [A, B, c, d, r, q, s, t] = f({HEADER})\n{body}\nend\n", SEEN, *UNSEEN)
