"""Data files, as people really save them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from pyport import load
from pyport.core.errors import PyportError
from pyport.fitting import text as reader

CLEAN = [[2104, 3, 399.9], [1600, 3, 329.95], [-24, 4, 369]]
ROWS = "2104,3,399.9\n1600,3,329.95\n-24,4,369\n"
GERMAN = ROWS.replace(",", ";").replace(".", ",")
SAVED = "# Created by Octave\n# name: data\n# type: matrix\n# rows: 3\n# columns: 3\n"


@pytest.mark.parametrize(
    "content",
    [
        *(ROWS.replace(",", mark) for mark in (",", ", ", "\t", "\t\t", "  ", ";", "|", ",\t")),
        *(
            ROWS.replace("\n", end)
            for end in ("\r\n", "\r", ",\n", ",,\n", ";\n", "\n\n", "\n,,\n")
        ),
        *(ROWS.replace("\n", f" {mark} a note, 1\n") for mark in "%#"),
        GERMAN,
        GERMAN.replace(";", "\t"),
        "Größe;Zimmer;Preis\n" + GERMAN,
        '"2104","3","399.9"\n"1600","3","329.95"\n"-24","4","369"\n',
        '2104,3,"399,9"\n1600,3,"329,95"\n-24,4,369\n',
        ",a,b,c\n" + "".join(f",{row}\n" for row in ROWS.split()),
        "\ufeff" + ROWS,
        ROWS.strip(),
        "% a comment\n# another\n" + ROWS + "%% the end\n",
        "size,#bedrooms,price\n" + ROWS,
        "x1,x2,y\n" + ROWS,
        "Sales 2023-2024\nPortland, Oregon\n\nsize,beds,price\n" + ROWS,
        "47 house sales,,\n,,\nsize,beds,price\n" + ROWS,
        "Portland housing 2024\n" + ROWS.replace(",", " "),
        pytest.param(ROWS.replace("\n", "," * 16_381 + "\n"), id="every column of a sheet"),
        "sep=;\n" + GERMAN,
        ("집값\n크기,방,가격\n" + ROWS).encode("cp949"),
        ("Größe;Zimmer;Preis €\n" + GERMAN).encode("cp1252"),
        ("크기\t방\t가격\n" + ROWS.replace(",", "\t")).encode("utf-16"),
        ",a,b,c,\n" + "".join(f",{row},\n" for row in ROWS.split()),
        ",".join(f"x{k}" for k in (10, 11, 12)) + "\n" + ROWS,
        SAVED + " " + ROWS.replace(",", " ") + "\n\n",
    ],
)
def test_the_same_numbers(write, content):
    path = write("t.csv", content if isinstance(content, bytes) else content.encode())
    assert load(path).tolist() == CLEAN


@pytest.mark.parametrize(
    "content, message",
    [
        ("a,b,c\n\n1,2,3\n4,,6\n", r"line 4: column 2 \(b\) is empty"),
        ("1,2,3\n4,5,\n7,8,9\n", "line 2: column 3 is empty"),
        ("1,2\n4,5,6\n7,8,9\n", "line 1: it has 2 cells"),
        (",2,3\n4,5,6\n", "line 1: column 1 is empty"),
        ("1\t2\t3\n4\t\t6\n7\t8\t9\n", "line 2: column 2 is empty"),
        ("1,2,3\n4,5,6,7\n1,2,3\n", "line 2: it has 4 cells"),
        ("sub" + ROWS, "line 1: column 1, 'sub2104'"),
        ("NA,NA,NA\n" + ROWS, "line 1: column 1 is 'NA'"),
        ("#N/A,3,4\n" + ROWS, "line 1: column 1 is '#N/A'"),
        ("2104 3 399\n" + ROWS, "line 1"),
        (ROWS + "Total,,\n", "line 4: column 1, 'Total'"),
        ("1,2kg\n3,4kg\n", "line 1: column 2, '2kg'"),
        ("1,50%\n3,40%\n", "line 1: column 2, '50%'"),
        ("1;50 %;3\n3;40 %;4\n", "line 1: column 2, '50 %'"),
        ("day,y\n2024-01-05,1\n2024-01-06,2\n", "line 2: column 1, '2024-01-05'"),
        ("1,2\n3,NaN\n", "line 2: column 2 is 'NaN'"),
        ("1,2\n3,1e999\n", "line 2: column 2, '1e999'"),
        ("1,2\n3,1_000\n", "line 2: column 2, '1_000'"),
        ('1,2\n3,"4"5\n', "line 2: column 2"),
        ('1,2\n3,"4;5"\n', "line 2: column 2"),
        ("1,5 2,5\n3,5 4,5\n", "line 1: the separator is ambiguous"),
        ("2,104,3\n1,050,4\n", "line 2: the separator is ambiguous"),
        ('"2,104",3\n"1,600",4\n', "line 1: '2,104' is ambiguous"),
        ("2.104;3\n1.600;4\n", "line 1: '2.104' is ambiguous"),
        ("1,5;2\n2,5;1.600\n", "line 2: column 2, '1.600', has '.'"),
        ("1.200,5;2.300,5\n1.400,5;3.100,5\n", "line 1: column 1, '1.200,5'"),
        ("a,b\n1,2,\n3,4,\n5,6,7\n", "line 4: column 3, '7', is in a column that is otherwise"),
        ("a,b\n1,5,2,5\n3,5,4,5\n", "line 1: the header names 2 columns"),
        (",a,b\n0,1,2\n1,3,4\n", "column 1 may be row numbers"),
        ("PK\3\4\0\0", "save it as CSV"),
        ("a,b\n", "no rows of numbers"),
        ("", "empty"),
        ("1," * 600 + "1\n", "601 columns are over the limit"),
        pytest.param("1" * 3_000_000, "line of over 1 MB", id="long line"),
    ],
)
def test_errors_name_the_line_and_the_cell(write, content, message):
    with pytest.raises(PyportError, match=message):
        load(write("t.csv", content.encode()))


def test_line_numbers_stay_true_across_blocks(write, monkeypatch):
    monkeypatch.setattr(reader, "BLOCK", 64)
    text = "a,b\n" + "1,2\n\n" * 500 + "\n" * 200
    assert load(write("t.csv", text)).shape == (500, 2)
    with pytest.raises(PyportError, match="line 1202: column 2, 'x'"):
        load(write("t.csv", text + "3,x\n"))


def test_the_longest_line(write, monkeypatch):
    monkeypatch.setattr(reader, "BLOCK", 64)
    assert len(load(write("t.csv", ROWS + "1,2,3".ljust(63) + "\n" + ROWS))) == 7
    with pytest.raises(PyportError, match="line of over"):
        load(write("t.csv", ROWS + "1,2,3".ljust(64) + "\n" + ROWS))


TABLES = arrays(
    float, st.tuples(st.integers(3, 6), st.integers(2, 4)), elements=st.floats(-1e30, 1e30)
)
STYLES = st.sampled_from([(",", "."), ("\t", "."), (" ", "."), (";", ","), (", ", ".")])


def spelt(values, separator, mark):
    return [[repr(value).replace(".", mark) for value in row] for row in values.tolist()]


@given(
    TABLES,
    STYLES,
    st.sampled_from(["", "A title\n", "% note\n\n"]),
    st.sampled_from(["\n", "\r\n\r\n"]),
)
def test_no_number_is_changed(write, values, style, top, end):
    text = top + "".join(style[0].join(row) + end for row in spelt(values, *style))
    np.testing.assert_array_equal(load(write("t.csv", text.encode())), values, strict=True)


@given(TABLES, STYLES, st.sampled_from(["x{}", "{}kg", "{}%", "{}..", "", "n/a"]), st.data())
def test_no_spoilt_cell_gets_through(write, values, style, spoil, data):
    cells = spelt(values, *style)
    i, j = (data.draw(st.integers(0, n - 1)) for n in values.shape)
    cells[i][j] = spoil.format(cells[i][j])
    with pytest.raises(PyportError, match=f"line {i + 1}:"):
        load(write("t.csv", "\n".join(style[0].join(row) for row in cells).encode()))


@given(st.binary(max_size=60) | st.text('0123.,;e-|"#% \t\n\rx', max_size=60).map(str.encode))
def test_any_bytes_give_numbers_or_a_clear_error(write, content):
    try:
        assert np.isfinite(load(write("t.csv", content))).all()
    except PyportError as error:
        assert "t.csv" in str(error)
