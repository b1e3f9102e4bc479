"""`fit`, in Python and as a command."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyport import fit
from pyport.course.files import HOUSING
from pyport.fitting import reduction

LEAST_SQUARES = [340412.65957446804, 110631.05027884615, -6649.4742708197882]


def test_defaults_reach_least_squares(housing):
    model = fit(*housing)
    assert model.theta == pytest.approx(LEAST_SQUARES, rel=1e-6)
    assert model.predict([1650, 3]) == pytest.approx(293081.4643)
    assert model.predict([[1650, 3]] * 2).shape == (2,)
    assert "Converged" in model._repr_html_()


@given(st.integers(0, 10_000))
def test_defaults_are_right_at_any_scale(seed):
    random = np.random.default_rng(seed)
    n = random.integers(1, 5)
    z = random.normal(size=(n + random.integers(8, 40), n))
    y = z @ random.choice([0, 1, -3], n) + random.choice([0, 1]) * random.normal(size=len(z))
    scales, unit = 10 ** random.uniform(-8, 8, n), 10 ** random.uniform(-8, 8)
    x = (z + random.choice([0, 1e4], n)) * scales
    ones = np.column_stack([np.ones(len(z)), z])
    best = ones @ np.linalg.lstsq(ones, y)[0]
    assert fit(x, y * unit).predict(x) / unit == pytest.approx(best, abs=1e-6)


@pytest.mark.parametrize("offset, noise", [(0, 1), (1e4, 1), (1e5, 1), (0, 1e-4), (1e3, 1e-3)])
@pytest.mark.parametrize("normalize", [True, False])
def test_the_reduced_table_gives_octaves_descent(original, monkeypatch, offset, noise, normalize):
    monkeypatch.setattr(reduction, "BLOCK_ROWS", 64)
    random = np.random.default_rng(0)
    z = random.normal(size=(1000, 3))
    x, y = z * [1, 2, 3] + offset, 4 + z @ [2, -1, 0.5] + noise * random.normal(size=1000)
    alpha = 0.1 if normalize else 0.1 / (1 + offset) ** 2
    model = fit(x, y, alpha=alpha, iterations=300, normalize=normalize)
    if normalize:
        x, mu, sigma = original("meanNormalization", x)
        np.testing.assert_allclose([model.mu, model.sigma], [mu, sigma], rtol=1e-10)
    x = np.column_stack([np.ones(1000), x])
    theta, J_history = original("gradientDescentMulti", x, y, [0] * 4, alpha, 300)
    np.testing.assert_allclose(model.theta, theta, rtol=1e-10)
    np.testing.assert_allclose(model.J_history, J_history, rtol=1e-10)


def test_a_huge_offset_costs_no_digits():
    z = np.random.default_rng(0).integers(0, 100, (500, 2)).astype(float)
    model = fit(z + 1e12, z @ [2, -3] + 1e9)
    assert model.coefficients[1:] == pytest.approx([2, -3], rel=1e-7)


def test_a_count_is_run_exactly_and_not_passed_off_as_the_answer(housing):
    model = fit(*housing, iterations=3)
    assert len(model.J_history) == 3 and not model.converged and "Not converged" in repr(model)


@pytest.mark.parametrize(
    "options, message",
    [
        ({"alpha": 1.31}, "largest stable alpha here is 1.30995"),
        ({"alpha": 0.01, "normalize": False}, r"4.32\d*e-07"),
        ({"normalize": False}, "did not converge: after 1,500 .* normalised"),
        ({"alpha": 1e-9}, "did not converge.*alpha is small"),
        ({"alpha": -1}, "above 0"),
        ({"alpha": float("nan")}, "above 0"),
        ({"iterations": 2.5}, "whole number"),
        ({"iterations": 10**7}, "limit"),
    ],
)
def test_settings_that_are_refused(housing, options, message):
    with pytest.raises(ValueError, match=message):
        fit(*housing, **options)


@pytest.mark.parametrize(
    "x, y, message",
    [
        (pd.DataFrame({"a": [1, 2, 4], "b": [0.1] * 3}), [1, 2, 3], r"b \(column 2\) is constant"),
        ([1, np.nan, 3], [1, 2, 3], "x1 .* nan in row 2"),
        ([[1, 2], [3, 5]], [1, 2], "too few rows"),
        ([1, 2, 3], [1, 2], "shape"),
        ([1, 2, 3], [[1, 2, 3]], "shape"),
        (["a", "b"], [1, 2], "not a table of numbers"),
        ([1j, 2, 3], [1, 2, 3], "complex"),
        ([1, 2, 4], [1e200, 2, 3], "change its units"),
        (np.zeros((600, 501)), np.zeros(600), "limit of 500 features"),
    ],
)
def test_data_that_is_refused(x, y, message):
    with pytest.raises(ValueError, match=message):
        fit(x, y)


@pytest.mark.parametrize("normalize", [True, False])
def test_collinear_features(normalize):
    a, b = np.random.default_rng(0).normal(size=(2, 50))
    x, y = np.column_stack([a, b, a, a + 2 * b + 1]), 1 + 2 * a - b
    model = fit(x, y, normalize=normalize)
    assert model.predict(x) == pytest.approx(y, abs=1e-6)
    assert "not unique" in repr(model)


def test_a_dataframe_is_matched_by_name(housing):
    frame = pd.DataFrame(housing[0], columns=["size", "<b>beds"])
    model = fit(frame, pd.Series(housing[1], name="price"))
    assert model.predict(frame[["<b>beds", "size"]]) == pytest.approx(model.predict(housing[0]))
    assert "&lt;b&gt;beds" in model._repr_html_()


def test_a_series_or_a_dict_is_matched_by_name(housing):
    model = fit(pd.DataFrame(housing[0], columns=["size", "beds"]), housing[1])
    house = {"beds": 3, "size": 1650}
    for example in (house, pd.Series(house), pd.Series(house | {"town": "Portland"})):
        assert model.predict(example) == pytest.approx(293081.4643)
    assert model.predict(pd.Series([1650, 3])) == pytest.approx(293081.4643)
    wrong = {"rooms": 3, "size": 1650}
    for example in (wrong, pd.Series(wrong), pd.DataFrame([wrong])):
        with pytest.raises(ValueError, match="from rooms, size; .* name: size, beds"):
            model.predict(example)


def test_numbered_labels_are_matched_too(housing):
    frame = pd.DataFrame(housing[0])
    model = fit(frame[[1, 0]], housing[1])
    assert model.predict(frame) == pytest.approx(fit(*housing).predict(housing[0]))


def test_with_one_feature_a_series_is_a_list_of_examples():
    hours = pd.Series({"a": 1.0, "b": 2.0, "c": 4.0}, name="hours")
    model = fit(hours, 2 * hours)
    assert model.predict(hours) == pytest.approx([2, 4, 8])
    assert model.predict(pd.Series({"hours": 5})) == pytest.approx(10)


DAYS = pd.Series(pd.to_datetime(["2024-01-01", None, "2024-01-04"]))


@pytest.mark.parametrize(
    "dates",
    [
        DAYS,
        DAYS.dt.tz_localize("UTC"),
        DAYS.to_frame(),
        DAYS.dropna().dt.date,
        DAYS - DAYS[0],
        DAYS.to_numpy().astype("datetime64[D]"),
        pd.DataFrame({"day": DAYS, "size": [1, 2, 4]}),
        [[np.datetime64("2024-01-01"), 2.0]],
    ],
)
def test_dates_are_refused(dates):
    with pytest.raises(ValueError, match="dates .* count days"):
        fit(dates, [1, 2, 3])
    with pytest.raises(ValueError, match="dates .* count days"):
        fit([1, 2, 3], [1, 2, 3]).predict(dates)


@given(st.integers(0, 12), st.integers(0, 12), st.floats(0.1, 10))
def test_the_printed_equation_gives_the_predictions(x_digits, y_digits, slope):
    steps = np.arange(10.0)
    x, y = 1.7 * 10**x_digits + steps, 1.234567 * 10**y_digits + slope * steps
    [line] = [line for line in repr(fit(x, y)).splitlines() if line.startswith("y = ")]
    assert eval(line[4:], {"x1": x}) - y == pytest.approx(0 * y, abs=0.002 * slope + 1e-14 * y[0])


def test_the_command(command, write):
    path = write("t.csv", "size,bed\x1b[2Jrooms,price\n" + HOUSING.read_text())
    text = command("fit", path, "--predict", "1650,3", "--predict=-1,2").stdout
    assert "price = 89597.9 + 139.211 * size - 8738.02 * bed" in text
    assert "price = 293081.46" in text and "\x1b" not in text
    answer = json.loads(command("fit", path, "--json", "--every", 10).stdout)
    assert answer["rows"] == 47 and answer["theta"] == pytest.approx(LEAST_SQUARES, rel=1e-6)
    assert {"mu", "sigma", "cost", "alpha", "iterations"} <= answer.keys()


@pytest.mark.parametrize(
    "option", ["--predict=1650", "--predict=a,b", "--every=0", "--plot=a.txt", "--plot=no/a.png"]
)
def test_bad_options(command, option):
    done = command("fit", HOUSING, option)
    assert (done.returncode, done.stdout) == (2, "") and done.stderr.startswith("pyport: ")


@pytest.mark.parametrize(
    "n, suffix, start", [(1, "png", b"\x89PNG"), (2, "svg", b"<?xml"), (8, "pdf", b"%PDF")]
)
def test_plots(tmp_path, n, suffix, start):
    x = pd.DataFrame(np.random.default_rng(0).normal(size=(3000, n)))
    x.columns = [rf"$\broken{{{k}$" for k in range(n)]  # as math markup, this would not draw
    figure = fit(x, x.sum(axis=1)).plot(tmp_path / f"sheet.{suffix}")
    assert (tmp_path / f"sheet.{suffix}").read_bytes().startswith(start)
    assert len(figure.axes) == (6 if n <= 2 else 4)
    assert all(axes.get_xlabel() and axes.get_ylabel() and axes.get_title() for axes in figure.axes)
    assert figure._repr_png_().startswith(b"\x89PNG")
