"""A class's table on a terminal, and its marks sheet."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyport.core.allowance import Allowance
from pyport.core.causes import PortCause
from pyport.core.explanation import Explanation, Place
from pyport.core.findings import Finding
from pyport.core.results import Result
from pyport.course.files import ORIGINALS
from pyport.view.entry import Entry
from pyport.view.roster import class_table, marks_sheet
from pyport.view.text import width

RIGHT = (
    "def normalize(X):\n    mu, s = X.mean(0), X.std(0, ddof=1)\n    return (X - mu) / s, mu, s\n"
)


def rows(sheet):
    assert sheet.startswith(b"\xef\xbb\xbf") and sheet.endswith(b"\r\n")
    return list(csv.DictReader(io.StringIO(sheet.decode("utf-8-sig"), newline="")))


def test_the_sheet_has_a_row_for_each_person(command, write, tmp_path):
    write("김민준.py", RIGHT), write("=1+1.py", RIGHT.replace(", ddof=1", ""))
    reference = ORIGINALS / "meanNormalization.m"
    done = command("check", reference, "김민준.py", "=1+1.py", "--csv", "marks.csv")
    assert done.returncode == 1 and "differ, line 2: std divisor" in done.stdout
    assert [list(row.values()) for row in rows((tmp_path / "marks.csv").read_bytes())] == [
        ["김민준.py", "1", "1", "match", "", "7", "", "normalize(x)"],
        ["'=1+1.py", "0", "1", "differ", "std divisor", "7", "", "normalize(x)"],
    ]


def test_a_sheet_never_replaces_another_kind_of_file(command, write):
    port = write("p.py", RIGHT)
    done = command("check", ORIGINALS / "meanNormalization.m", port, "--csv", port)
    assert done.returncode == 2 and port.read_text() == RIGHT


def name_in_sheet(name):
    [row] = rows(marks_sheet([Entry(Result("f", name, "match"))]))
    return row["port"]


@pytest.mark.parametrize(
    "name", ["=1+1", "+1", "-2", "@A1", "\t=1", " =1", "007", "1-2", "1e5", "TRUE", "1" * 16]
)
def test_what_a_spreadsheet_would_rewrite_is_guarded(name):
    assert name_in_sheet(name) == f"'{name}"


@pytest.mark.parametrize("name", ["<i>", "20271234", 'a, "b";=1', "이서연/ex1.ipynb", "a\nb"])
def test_other_names_stay_as_they_are(name):
    assert name_in_sheet(name) == name


@given(st.text())
def test_no_name_is_a_formula(name):
    assert not name_in_sheet(name).startswith(tuple("=+-@\t\r\n "))


def a_class():
    crash = Result(
        "first",
        "김민준",
        "error",
        (Finding(PortCause.NO_BREAK_SPACE),),
        cases=7,
        explanation=Explanation(Place("a.py", 12)),
    )
    loose = Result("second", "김민준", "match", cases=1, allowed=Allowance(tolerance=0.01))
    return [Entry(crash), Entry(loose), Entry(Result("first", "b", "match", cases=7))]


def test_cells_give_their_cause_where_it_fits(monkeypatch):
    entries, cells = a_class(), []
    for room in range(100, 49, -1):
        monkeypatch.setenv("COLUMNS", str(room))
        table = class_table(entries).split("\n\n")[0].splitlines()
        assert max(map(width, table)) <= room and table[1].split()[:2] == ["7", "cases"]
        cells.append(table[2].split("  ")[1])
        assert table[2].endswith("match with tolerance 0.01")
    cause = entries[0].cause
    assert [*dict.fromkeys(cells)] == [
        f"error, line 12: {cause}",
        f"error: {cause}",
        "error, line 12",
    ]


def test_the_sheet_says_what_was_allowed():
    first, second = rows(marks_sheet(a_class()))
    assert (first["matches"], first["out of"], first["second allowed"]) == (
        "1",
        "2",
        "tolerance 0.01",
    )
    assert (second["out of"], second["second verdict"]) == ("1", "")
