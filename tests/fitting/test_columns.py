"""Choosing from a table: text, row numbers, headers of numbers and missing values."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyport import load
from pyport.course.files import HOUSING
from pyport.fitting import text as reader
from pyport.fitting.choices import Choices
from pyport.fitting.table import read_table

CLEAN = [[21, 3, 39.5], [16, 3, 32], [24, 4, 36], [14, 2, 23]]
TOWNS = ["Salem", "Lake Oswego", "Bend", "The Dalles"]
SHOPS = "No,size,town,staff,sales\n1,21,Salem,3,39.5\n2,16,Bend,3,32\n3,24,Bend,4,36\n"
SHOPS += "4,14,Salem,2,23\n"


def rows(form, header="", towns=TOWNS):
    """CLEAN as text. In the form, {0} to {2} are its cells, {k} counts and {town} is a word."""
    lines = [form.format(*row, k=k + 1, town=towns[k]) for k, row in enumerate(CLEAN)]
    return "\n".join([header, *lines]).lstrip("\n") + "\n"


@pytest.fixture
def read(write):
    def read(text, **choices):
        return read_table(write("t.csv", text.encode()), Choices(**choices), 10**6)

    return read


@pytest.mark.parametrize(
    "text, left_out",
    [
        (SHOPS, ["No", "town"]),
        (rows("{0},{1},{2},{town}", "a,b,c,town"), ["town"]),
        (rows("{town},{0},{1},{2}"), ["column 1"]),
        (rows("{0},{town},{1},{2}", "a,flat,b,c", ["2b", "attic", "4a", "loft"]), ["flat"]),
        (rows("{0},{1},{2},"), ["column 4"]),
        (rows("{0},,{1},{2}", "a,remarks,b,c"), ["remarks"]),
        (rows("{k},{0},{1},{2}", ",a,b,c"), ["column 1"]),
        (rows("{0},{1},{2},{k}", "a,b,c,"), ["column 4"]),
        (rows("{k},{0},{1},{2}", "#,a,b,c"), ["column 1"]),
        (rows('"{k}" {0} {1} {2}', '"a" "b" "c"'), ["column 1"]),
        (rows("{k},{k},{0},{1},{2}", "Unnamed: 0,index,a,b,c"), ["Unnamed: 0", "index"]),
        (rows("{0},{1},{2},{0}7", "a,b,c,ID"), ["ID"]),
        (rows('{0}   {1}  {2}\t"{town}, #1 (sw)"'), ["column 4"]),
        (rows("{0};{town}, Oregon;{1};{2}", "a;town;b;c").replace(".", ","), ["town"]),
        (rows("{0},{town}|Oregon; US,{1},{2}", "a,town,b,c"), ["town"]),
        (rows("{0},12 Main Street #4 {town},{1},{2}", "a,address,b,c"), ["address"]),
        (rows('{0},"Box 7\n{town}, 1,2",{1},{2}', "a,address,b,c"), ["address"]),
        (rows("{0},{1},{2},{town}", "a,b,c,remarks", ["", "", "sold", ""]), ["remarks"]),
        (rows("{0},{1},{2}{town}", "a,b,c,remarks", ["", "", ",sold", ""]), ["remarks"]),
        (rows("{town},{0},{1},{2}", "town,a,b,c") + "#Albany,1,2,3\n", ["town"]),
    ],
)
def test_columns_that_are_left_out(read, text, left_out):
    table, selection = read(text)
    assert table.tolist() == CLEAN
    assert [column.label for column in selection.left_out] == left_out


@pytest.mark.parametrize("header", ["a,b,index", "a,NO,c", "a,b,id"])
def test_a_measurement_is_not_taken_for_row_numbers(read, header):
    assert read(rows("{0},{1},{2}", header))[0].tolist() == CLEAN


@pytest.mark.parametrize(
    "choices, names",
    [
        ({"target": "size"}, ["staff", "sales", "size"]),
        ({"target": "2", "features": ["5, staff"]}, ["sales", "staff", "size"]),
        ({"features": ["No", "size"]}, ["No", "size", "sales"]),
    ],
)
def test_choices(read, write, choices, names):
    table, selection = read(SHOPS, **choices)
    assert selection.names == names
    assert table.tolist() == pd.read_csv(write("s.csv", SHOPS))[names].to_numpy().tolist()


@pytest.mark.parametrize(
    "text, choices, message",
    [
        (SHOPS, {"target": "Sale"}, r"no column 'Sale'; .* 3 'town' \(text\), 4 'staff', 5 'sal"),
        (SHOPS, {"target": "0"}, "no column '0'"),
        (SHOPS, {"target": "town"}, "line 2: column 3, 'Salem', is in a column of text"),
        (SHOPS, {"target": "size", "features": ["2"]}, "size is chosen twice"),
        (SHOPS, {"features": ["2,4,5"]}, "needs a column of numbers for the target"),
        (SHOPS, {"header": False}, "line 1: column 1, 'No'"),
        (SHOPS.replace(",32", ",unknown"), {}, "line 3: column 5, 'unknown'"),
        (SHOPS.replace(",32", ",inf"), {"skip_incomplete": True}, "line 3: column 5, 'inf'"),
        (SHOPS.replace("16,Bend", "16,Bend,1"), {}, "line 3: it has 6 cells"),
        (SHOPS.replace("Bend,3,32", 'Bend,3,"3"2'), {}, "line 3: column 5"),
        ("town,a,b\nBend,9kg,2kg\n" + rows("{town},{0},{1}"), {}, "line 2: column 2, '9kg'"),
        ("Bend 21 3 Oregon\n" + rows("Bend {0} {1} {2} Oregon"), {}, "line 1: column 4"),
        (SHOPS + "Total,75,,12,130.5\n", {}, "line 6: 'Total' sums up"),
        (rows("{0},{1},{2}", "size,2019,price"), {}, "line 1: .* give --header yes"),
        (rows("{0},{1},${2}", "a,b,c"), {}, r"line 2: column 3, '\$39.5'"),
        (rows("{0} sq ft,{1},{2}", "a,b,c"), {}, "line 2: column 1, '21 sq ft'"),
        (rows("{0},{1},", "a,b,c"), {}, "c is an empty column"),
        (rows("{0},{1},{2}", "a,a,c"), {"target": "a"}, "several columns are called 'a'"),
        (rows("{k},{town},{2}", "id,town,c"), {}, "choose with --target and --features"),
        ("a,b\n1,NA\n?,2\n", {"skip_incomplete": True}, "2 of 2 rows; .* other columns"),
        *(
            (rows(day + ",{0},{1},{2}", "day,a,b,c"), {}, "is a date.* --features 2,3 --target 4")
            for day in ("2024-01-0{k}", "{k}/5/2024 10:30", "0{k}.05.2024", "{k}-Jan-24", "May {k}")
        ),
    ],
)
def test_tables_that_are_refused(read, text, choices, message):
    with pytest.raises(ValueError, match=message):
        read(text, **choices)


def test_load_drops_no_column_unasked(write):
    path = write("t.csv", SHOPS)
    for choices in ({}, {"target": "sales"}):
        with pytest.raises(ValueError, match=r"'Salem'.* features=\[2, 4\], target=5"):
            load(path, **choices)
    assert load(path, features=[2, "staff"], target=5).tolist() == CLEAN
    path = write("t.csv", rows("{k},{2},{0}", "id,c,a"))
    assert load(path, target="c")[0].tolist() == [1, 21, 39.5]


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(load(HOUSING)),
        pd.DataFrame(load(HOUSING)[:4].astype(int)),
        pd.DataFrame([[1.0, 3.0], [2.0, 5.0], [3.0, 7.0]]),
        pd.DataFrame([[1, 3], [2, 5], [3, 7]], columns=[0, "target"]),
        pd.DataFrame(np.random.default_rng(0).normal(size=(9, 3))),
        pd.DataFrame(np.random.default_rng(0).normal(size=(9, 3)), columns=[0, 1, 0]),
    ],
)
@pytest.mark.parametrize("index", [False, True])
def test_the_header_that_pandas_writes(read, frame, index):
    table, selection = read(frame.to_csv(index=index))
    assert table.tolist() == frame.to_numpy().tolist() and selection.numbered_header


@pytest.mark.parametrize(
    "text", ["0,1\n1,3\n2,5\n", "0,1\n100,201\n200,401\n", "0,1\n3,7\n2,5\n", "2019,2020\n5,6\n7,9"]
)
def test_a_first_row_that_may_be_either(write, text):
    path = write("t.csv", text)
    with pytest.raises(ValueError, match="line 1: .* may be a header .* header=True"):
        load(path)
    assert len(load(path, header=False)) == 3
    assert load(path, header=True).tolist() == load(path, header=False)[1:].tolist()
    assert len(load(write("t.csv", "x,y\n" + text))) == 3


@pytest.mark.parametrize("gap", ["", "NA", "?", "nan", "#N/A"])
@pytest.mark.parametrize("header", ["", "town,a,b,c\n"])
def test_missing_values(read, gap, header):
    text = f"{header}Albany,{gap},{gap},{gap}\n{rows('{town},{0},{1},{2}')}Bend,1,2,{gap}\n"
    line = 2 if header else 1
    with pytest.raises(ValueError, match=f"line {line}: .* 4 values .* 2 of 6 rows.*--skip-inc"):
        read(text)
    table, selection = read(text, skip_incomplete=True)
    assert (table.tolist(), selection.skipped_rows) == (CLEAN, 2)


def test_a_gap_in_a_column_that_is_not_used_costs_no_row(read):
    assert len(read(SHOPS.replace("Bend,3", ",NA"), features=["size"])[0]) == 4


WORDS = st.text('ab ,;"#%\n7é', max_size=8).map(lambda text: f"Oak{text}x")


@given(st.lists(WORDS, min_size=40, max_size=40), st.integers(0, 3), st.sampled_from(",;\t"))
def test_any_text_that_pandas_writes_leaves_the_numbers_alone(
    read, monkeypatch, words, place, separator
):
    monkeypatch.setattr(reader, "BLOCK", 256)
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)).round(2), columns=[*"abc"])
    frame.loc[[25, 31], "b"] = np.nan
    expected = frame.dropna().to_numpy().tolist()
    frame.insert(place, "remarks", words)
    assert read(frame.to_csv(sep=separator), skip_incomplete=True)[0].tolist() == expected


@given(st.text('0123.,;e-|"#% \t\n\rxN?', max_size=60), st.sampled_from([None, True, False]))
def test_any_text_gives_numbers_or_a_clear_error(read, text, header):
    try:
        assert np.isfinite(read(text, header=header, skip_incomplete=True)[0]).all()
    except ValueError as error:
        assert type(error).__name__ == "PyportError"


def test_the_command_says_what_it_took(command, write):
    path = write("t.csv", SHOPS + "5,?,Bend,1,20\n")
    refused = command("fit", path)
    assert refused.returncode == 2
    option = re.search(r"--[\w-]+", refused.stderr.split("t.csv")[1])[0]
    assert command("fit", path, option).stdout.startswith(
        "Left out: No (row numbers), town (text).\n"
        "Left out 1 incomplete row.\nThe target is sales.\n4 rows"
    )
    answer = json.loads(command("fit", path, option, "--json").stdout)
    table = np.array(CLEAN)
    best = np.linalg.lstsq(np.column_stack([np.ones(4), table[:, :2]]), table[:, 2])[0]
    assert answer["coefficients"] == pytest.approx(best, rel=1e-5)
    assert (answer["features"], answer["target"]) == (["size", "staff"], "sales")
    assert [column["name"] for column in answer["left_out"]] == ["No", "town"]
    assert answer["skipped_rows"] == 1


def test_the_command_names_the_target_of_a_file_with_no_header(command, write):
    text = command("fit", write("t.csv", rows("{0},{1},"))).stdout
    assert text.startswith("Left out: column 3 (empty).\nThe target is column 2.\n")


def test_a_lessons_columns_can_be_chosen(command):
    text = command("fit", "--lesson", "housing", "--features", "size").stdout
    assert "Left out: bedrooms." in text and "The notes" not in text


def test_parity_takes_the_same_choices(command, write):
    done = command("parity", write("t.csv", SHOPS), "--target", "size", "--iterations", 5, "--json")
    assert done.returncode == 0 and json.loads(done.stdout)["features"] == ["staff", "sales"]
