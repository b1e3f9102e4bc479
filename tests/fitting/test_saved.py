"""Variables in .mat files and in Octave's text files, as Octave itself saves them."""

import json
import subprocess

import numpy as np
import pytest
from scipy.io import savemat

from pyport import load
from pyport.fitting import variables
from pyport.octave.install import find_octave, octave_environment

TABLE = [[21, 3, 39.5], [16, 3, 32], [24, 4, 36], [14, 2, 23]]
FILES = {
    "usual": "X y Xval yval note record parts",
    "logical": "large y",
    "single": "data m note",
    "named": "record parts area rooms price steps",
    "gaps": "gappy",
}
SCRIPT = """
    data = [21 3 39.5; 16 3 32; 24 4 36; 14 2 23]; X = data(:, 1:2); y = data(:, 3); m = 4;
    Xval = X(1:3, :) + 1; yval = y(1:3); note = "from the survey"; steps = 0:0.1:0.3;
    area = X(:, 1); large = area > 20; rooms = X(:, 2)'; price = y';
    gappy = [data; 1 NA 2; NaN 1 2];
    record.X = 2 * X; record.inner.y = 2 * y; record.y = 2 * y; parts = {X, record};
"""


@pytest.fixture(scope="module", params=["-text", "-v6", "-v7"])
def saved(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    saves = [f"save {request.param} {name}.mat {names};" for name, names in FILES.items()]
    line = [find_octave(), "--norc", "--no-history", "--eval", SCRIPT + "\n".join(saves)]
    subprocess.run(line, cwd=folder, env=octave_environment(), check=True)
    return lambda name: folder / f"{name}.mat"


@pytest.mark.parametrize(
    "name, choices",
    [
        ("usual", {}),
        ("single", {}),
        ("named", {"features": ["area", "rooms"], "target": "price"}),
        ("gaps", {"skip_incomplete": True}),
    ],
)
def test_the_same_table(saved, monkeypatch, name, choices):
    monkeypatch.setattr(variables, "_BLOCK", 6)
    assert load(saved(name), **choices).tolist() == TABLE


def test_other_choices(saved):
    assert load(saved("usual"), features="Xval", target="yval")[0].tolist() == [22, 4, 39.5]
    assert load(saved("usual"), features="X2")[0].tolist() == [3, 39.5]
    assert load(saved("single"), target=1)[0].tolist() == [3, 39.5, 21]
    assert load(saved("logical"), features="large")[:, 0].tolist() == [1, 0, 1, 0]
    steps = load(saved("named"), features="steps", target="price")[:, 0]
    assert steps == pytest.approx([0, 0.1, 0.2, 0.3])


@pytest.mark.parametrize(
    "name, choices, message",
    [
        ("named", {}, r"neither X and y .* record \(.*struct\), parts \(cell\), area \(4 by 1\)"),
        ("usual", {"features": "Xval"}, "Xval has 3 rows but y has 4"),
        ("usual", {"target": "Xval"}, "the target, Xval, has 2 columns"),
        ("usual", {"target": "note"}, "note is not a plain matrix"),
        ("usual", {"target": "Yval"}, r"no column 'Yval'.* yval \(3 by 1\)"),
        ("gaps", {}, "row 5 of column 2 is NaN. In all, 2 values"),
    ],
)
def test_choices_that_are_refused(saved, name, choices, message):
    with pytest.raises(ValueError, match=message):
        load(saved(name), **choices)


def test_the_command_names_the_variables(command, saved):
    answer = json.loads(command("fit", saved("usual"), "--json").stdout)
    assert (answer["features"], answer["target"], answer["rows"]) == (["X1", "X2"], "y", 4)
    assert answer["other_variables"] == ["Xval", "yval", "note", "record", "parts"]


@pytest.mark.parametrize("value, message", [(1j, "complex"), (np.inf, "row 2 of X is infinite")])
def test_values_that_are_refused(tmp_path, value, message):
    savemat(tmp_path / "t.mat", {"X": [1, value, 3], "y": [1, 2, 3]})
    with pytest.raises(ValueError, match=message):
        load(tmp_path / "t.mat")


def test_a_file_that_was_cut_short(saved, write):
    with pytest.raises(ValueError, match="save it again"):
        load(write("t.mat", saved("gaps").read_bytes()[:-20]))
