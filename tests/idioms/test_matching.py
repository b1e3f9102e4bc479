"""Wrong forms are found in Python and put right, and entries are found in Octave."""

import ast

import pytest

from pyport.idioms.catalogue import IDIOMS
from pyport.idioms.matching import repairs
from pyport.idioms.sighting import idioms_in
from pyport.octave.scanner import scan
from pyport.python.edits import Code


def fixes(text, cause):
    code = Code(text)
    [idiom] = [idiom for idiom in IDIOMS if idiom.name == cause]
    nodes = ast.walk(ast.parse(text))
    return [code.apply(splices) for node in nodes for splices in repairs(idiom, node, code)]


@pytest.mark.parametrize(
    "cause, wrong, right",
    [
        ("std divisor", "X.std(axis=0)", "X.std(axis=0, ddof=1)"),
        ("std divisor", "N.std(X,0)", "N.std(X,0, ddof=1)"),
        ("std divisor", "X.std(ddof=1, axis=0)", "X.std(axis=0)"),
        ("std divisor", "frame.var(axis=0)", "frame.var(axis=0, ddof=0)"),
        ("missing axis", "N.sum(X, 0)", "N.sum(X, 1)"),
        ("row-major order", "X.reshape(2, 3)", 'X.reshape(2, 3, order="F")'),
        ("variables in columns", "N.cov(X)", "N.cov(X, rowvar=False)"),
        ("transpose", "X @ Y.T", "X @ Y.conj().T"),
        ("order of find", "2 * N.flatnonzero(X > t)", "2 * (N.flatnonzero((X > t).T) + 1)"),
        ("concatenation", "N.array([r, a, c])", "N.column_stack([r, a, c])"),
        ("sign of the remainder", "(a+b) % 3", "N.fmod(a+b, 3)"),
        ("wrong operator", "X.T * (h - y)", "X.T @ (h - y)"),
        ("indices from 0", "X.argmax()", "X.argmax() + 1"),
        ("stable sort", "X.argsort()", 'X.argsort(kind="stable")'),
        ("matrix power", "X ** 3", "N.linalg.matrix_power(X, 3)"),
    ],
)
def test_the_edit_keeps_the_authors_spelling(cause, wrong, right):
    assert f"import numpy as N\ny = {right}\n" in fixes(f"import numpy as N\ny = {wrong}\n", cause)


@pytest.mark.parametrize(
    "header, call",
    [("import numpy", "numpy.round(x)"), ("from numpy import rint", "rint(x)"), ("", "x.round()")],
)
def test_a_fix_brings_its_helper_and_imports(header, call):
    [fixed] = fixes(f"{header}\ndef f(x):\n    return {call}\n", "rounding halves")
    exec(fixed, names := {})
    assert list(names["f"]([2.5, -0.5, 0.49999999999999994])) == [3, -1, 0]


@pytest.mark.parametrize("idiom", [i for i in IDIOMS if i.is_trap], ids=lambda idiom: idiom.name)
def test_every_trap_has_a_repair_that_parses(idiom):
    wrong = [f"import numpy as np\n{text}\n" for form in idiom.forms for text in form.wrong]
    found = [ast.parse(fixed) for text in wrong for fixed in fixes(text, idiom.name)]
    assert found or all(";" in text for text in wrong)


@pytest.mark.parametrize(
    "statement, names",
    [
        ("s = std(x);", ["std divisor"]),
        ("[~, p] = max(x, [], 2);", ["indices from 0"]),
        ("p = max(x, 0);", ["larger of two"]),
        ("t = 0:0.1:1;", ["end of a range"]),
        ("y = X' * x(:);", ["wrong operator", "transpose", "row-major order"]),
        ("y = sum(1);", ["indices from 0"]),  # here sum is a variable
        ("y = 2 * exp(x); % std(x)'", []),
        ("disp('a:b * round(x)')", []),
    ],
)
def test_the_notes_on_an_octave_statement(statement, names):
    [scanned] = scan(statement)
    assert [idiom.name for idiom in idioms_in(scanned.node, {"x", "sum"})] == names
