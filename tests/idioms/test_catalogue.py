"""Every form runs in Octave and in Python: the right one agrees, and each wrong one does not."""

import ast
import re
import subprocess
import warnings

import numpy as np
import pytest
from scipy.io import loadmat

from pyport.idioms.catalogue import BY_HEAD, IDIOMS, TURNED, lookup
from pyport.idioms.entry import KINDS, Argument, Form, Kind
from pyport.idioms.matching import REPAIRS
from pyport.octave.install import find_octave, octave_environment

FORMS = [form for idiom in IDIOMS for form in idiom.forms]
ONE_ROW = [
    Form(form.octave, python, given=f"A = A(3, :); B = B(3, :); {form.given}")
    for form, python in TURNED.items()
]
FORMS += ONE_ROW
# Tall, wide and square, with halves, negatives, zeros and ties; x is a scalar, a vector, a table.
SIZES = [
    "height = 6; n = 3; m = 2; k = 1; s = -2.5; t = 1.5;",
    "height = 3; n = 4; m = 3; k = 2; s = 0.5; t = 3;",
    "height = 5; n = 5; m = 2; k = -1; s = 1.75; t = -2;",
]
VALUES = """
A = (mod(reshape(1:height * n, height, n) .^ 2 * 7 + (1:height)', 23) - 9) / 2; A(2, 1) = 0;
A(1, 2) = 0; B = mod(A * 6 + (1:n), 11) - 4.75; S = cos((1:n)' * (2:n + 1) .^ 2);
M = S; P = S' * S + eye(n);
c = [2.5; -1.5; 0; 7; 2.5](1:n); d = [3; 0.5; -2; 7; -4](1:n); r = d' + 1; q = c';
v = c; w = d; if n == 4, v = v'; w = w'; end
x = {s, c, A}{n - 2}; y = {t, d, B}{n - 2}; Z = A + B * 1i; u = uint8([0 100 250]); h = 0.25;
mask = c > 0; marks = d > 1; flag = n > 3; also = m > 2;
i = 2; j = 1; I = [3 1]; J = [1 2]; text = ' Mixed'; other = {' Mixed', ' mixed', 'x'}{n - 2};
"""


def placeholders(form):
    return sorted(set(re.findall(r"\w+", " ".join([form.python, *form.wrong]))) & set(KINDS))


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """For each form and each set of values: its inputs and outputs, or Octave's error."""
    folder = tmp_path_factory.mktemp("idioms")
    lines = [f"runs = cell({len(FORMS)}, 3);", "for trial = 1:3"]
    lines += [f"if trial == {k}, {sizes} end" for k, sizes in enumerate(SIZES, 1)]
    lines += [
        VALUES,
        "save -binary usual.bin A B M S P c d r q v w x y Z u h i j I J text other n m k s t"
        " mask marks flag also",
    ]
    for k, form in enumerate(FORMS, 1):
        inputs = "".join(f"inputs.{name} = {name}; " for name in placeholders(form))
        lines.append(
            f"try, load usual.bin; {form.given}; inputs = struct('none', 0); {inputs}{form.octave};"
            f" outputs = cellfun(@full, {{{', '.join(form.outputs)}}}, 'UniformOutput', false);"
            f" runs{{{k}, trial}} = {{inputs, outputs}};"
            f" catch failure, runs{{{k}, trial}} = failure.message; end"
        )
    (folder / "batch.m").write_text("\n".join([*lines, "end", "save -v6 runs.mat runs"]), "utf-8")
    command = [find_octave(), "--norc", "--no-history", "batch.m"]
    subprocess.run(command, cwd=folder, env=octave_environment(), check=True, timeout=300)
    return dict(zip(FORMS, loadmat(folder / "runs.mat")["runs"], strict=True))


def in_python(name, value):
    if KINDS[name] in (Kind.WHOLE, Kind.INDEX, Kind.INDICES):
        value = value.astype(int)
    elif KINDS[name] in (Kind.MASK, Kind.FLAG):
        value = value.astype(bool)
    elif value.dtype.kind in "iu" and KINDS[name] is not Kind.UINT8:
        value = value.astype(float)
    if KINDS[name] is Kind.TABLE:
        return value.copy()
    return value.item() if value.size == 1 else value.squeeze().copy()


def agrees(form, python, run):
    inputs, outputs = run.ravel()
    names = {name: in_python(name, inputs[name].item()) for name in placeholders(form)}
    *steps, last = python.split("; ")
    exec("\n".join(["import numpy as np", *form.imports, *form.helpers, *steps]), names)
    results = eval(last, names)
    for ours, theirs in zip(
        results if outputs.size > 1 else [results], outputs.ravel(), strict=True
    ):
        ours, theirs = np.asarray(ours), theirs.squeeze()
        if theirs.dtype.kind == "U":
            return ours == theirs
        if "np.random." in form.python:  # only the sizes can agree
            ours, theirs = ours * 0, theirs * 0
        if form.any_sign:
            ours, theirs = abs(ours), abs(theirs)
        if theirs.size <= 1 or form in ONE_ROW:
            ours, theirs = ours.ravel(), theirs.ravel()
        floor = 1e-13 * np.abs(theirs[np.isfinite(theirs)]).max(initial=0)
        if ours.shape != theirs.shape or not np.allclose(
            ours, theirs, 1e-10, floor, equal_nan=True
        ):
            return False
    return True


def has_kind(value, kind):
    rows, columns = (*value.shape, 1)[:2]
    return {
        Kind.COLUMN: columns == 1,
        Kind.ROW: rows == 1,
        Kind.VECTOR: 1 in (rows, columns),
        Kind.SCALAR: value.size == 1,
        Kind.WHOLE: value.size == 1,
        Kind.TABLE: rows > 1 and columns > 1,
    }.get(kind, True)


@pytest.mark.parametrize("idiom", IDIOMS, ids=lambda idiom: idiom.name)
def test_the_right_forms_agree_with_octave(runs, idiom):
    for form in idiom.forms:
        for run in runs[form]:
            assert run.dtype == object, f"{form.octave}: {run}"
            assert agrees(form, form.python, run), form.octave
            assert all(map(has_kind, run.ravel()[1].ravel(), form.results)), form.octave


@pytest.mark.parametrize("form", ONE_ROW, ids=lambda form: form.octave)
def test_a_form_that_names_no_dimension_follows_a_single_row(runs, form):
    assert all(agrees(form, form.python, run) for run in runs[form])


def test_no_form_that_leaves_the_dimension_to_octave_is_missed():
    fixed = [form for form in FORMS if "axis=0" in form.python and form not in TURNED]
    assert all(form.parameters[-1] in ("1", "'rows'") for form in fixed)


@pytest.mark.parametrize("idiom", [i for i in IDIOMS if i.is_trap], ids=lambda idiom: idiom.name)
def test_each_wrong_form_differs_or_fails(runs, idiom):
    def passes(form, wrong, run):
        try:
            with warnings.catch_warnings(action="ignore"):
                return agrees(form, wrong, run)
        except (ValueError, TypeError, IndexError, AttributeError, OverflowError):
            return False

    for form in idiom.forms:
        for wrong in form.wrong:
            ast.parse(wrong)
            assert not all(passes(form, wrong, run) for run in runs[form]), wrong


def test_the_catalogue_is_broad_and_each_cause_has_one_entry():
    assert sum(head.isidentifier() for head in BY_HEAD) >= 100
    assert len({idiom.name for idiom in REPAIRS}) == len(REPAIRS)


def test_lookup_goes_by_kinds_literals_and_outputs():
    table, column, two = Argument(Kind.TABLE), Argument(Kind.COLUMN), Argument(Kind.WHOLE, "2")
    assert lookup("sum", [table, two]).python == "np.sum(A, axis=1)"
    assert lookup("*", [table, column]).python == "A @ c"
    assert lookup("max", [column], 2).python == "np.max(v), np.argmax(v) + 1"
    assert lookup("round", [column]).imports == ["import numpy as np"]
    assert lookup("*", [Argument(Kind.UINT8), two]) is None
    assert lookup("sum", [table, Argument(Kind.WHOLE)]) is None
