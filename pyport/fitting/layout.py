"""Work out from the top of a data file its separator, decimal mark, header and columns."""

import re
from collections import Counter
from itertools import islice, zip_longest
from typing import NamedTuple, TypeVar

from pyport.fitting.cells import (
    are_row_numbers,
    content,
    is_missing,
    is_number,
    kind_of,
    split,
    trimmed,
)
from pyport.fitting.choices import Choices, Column
from pyport.fitting.header import is_header
from pyport.fitting.refusals import Unclear, check_columns

SAMPLE = 2000  # rows
_FIGURES = re.compile(r" *[-+]?[.,]?\d([\d.,]|[ \xa0\u202f]\d{3}\b)*+([eE][-+]?\d+)? *")
_T = TypeVar("_T")
_Lines = list[tuple[int, str]]  # each with its index in the file


class Layout(NamedTuple):
    separator: str | None  # None for any run of white space
    decimal_comma: bool
    columns: list[Column]
    start: int  # the index of the first line of numbers
    numbered_header: bool


class _Shape(NamedTuple):
    """What most rows look like."""

    separator: str | None
    cells: int
    width: int  # without the empty cells at the end
    numeric: list[int]  # where the numbers stand


def find_layout(lines: list[str], choices: Choices) -> Layout:
    filled = list(
        islice(((k, text) for k, line in enumerate(lines) if (text := content(line))), SAMPLE)
    )
    likely = [(k, text) for k, text in filled if re.search(r"\d", text)]
    if not likely:
        raise Unclear(None, "it has no rows of numbers; save the table as CSV, one row a line")
    plain = [(k, text) for k, text in likely if _mostly_digits(text)]
    likely = plain if 3 * len(plain) >= len(likely) else likely
    shape = _shape(likely)
    first = next(
        (n for n, (_, text) in enumerate(filled) if _is_data(text, shape)), filled.index(likely[0])
    )
    while first and _is_incomplete_row(filled[first - 1][1], shape):
        first -= 1
    rows = [(k, split(text, shape.separator)) for k, text in filled[first:]]
    names, numbered = None, False
    if first:
        k = filled[first - 1][0]
        names = _names(k, lines[k], filled[first][1], rows, shape)
        if names and choices.header is False:
            names, rows = None, [(k, split(lines[k], shape.separator)), *rows]
    elif choices.header is None:
        names = _commented_names(lines[: rows[0][0]], shape)
    if not names and _starts_with_header(rows, choices):
        names, rows, numbered = trimmed(rows[0][1]), rows[1:], choices.header is None
    if not rows:
        raise Unclear(None, "it has no rows below its header; give a table of numbers")
    comma = _decimal_comma(rows, shape.separator, names)
    return Layout(shape.separator, comma, _columns(names, rows, shape), rows[0][0], numbered)


def _commonest(values: list[_T]) -> _T:
    return Counter(values).most_common(1)[0][0]


def _mostly_digits(text: str) -> bool:
    return 2 * len(re.findall(r"\d", text)) > len(re.findall(r"\w|\ufffd", text))


def _transposed(rows: list[list[str]]) -> list[list[str]]:
    return [list(column) for column in zip_longest(*rows, fillvalue="")]


def _shape(lines: _Lines) -> _Shape:
    separator = _separator(lines)
    rows = [split(text, separator) for _, text in reversed(lines)]
    usual = _commonest if len(rows) > 2 else max
    cells, width = usual([len(row) for row in rows]), usual([len(trimmed(row)) for row in rows])
    check_columns(width - next((k for k, cell in enumerate(rows[0]) if cell), 0))
    columns = _transposed([row[:cells] for row in rows[-200:]])
    numeric = [k for k, column in enumerate(columns) if kind_of(column) == "numbers"]
    return _Shape(separator, cells, width, numeric)


def _separator_of(text: str) -> str | None:
    """The first mark that sets a number apart; others may belong to a cell of text."""
    text = re.sub(r'"[^"]*"', lambda quoted: "0" if is_number(quoted[0][1:-1]) else "q", text)
    text = text.strip(" \t,;|")
    order = ";|," if re.search(r",\s", text) else ";|\t,"
    marks = [mark for mark in order if mark in text]
    parting = (m for m in [*marks, None] if any(map(_FIGURES.fullmatch, text.split(m))))
    mark = next(parting, marks[0] if marks else None)
    spaced = r"(^|,)\s*[-+\d.eE]*\d\s+[-+]?\d[-+\d.eE\s]*(,|$)"
    return "both" if mark in (",", None) and "," in marks and re.search(spaced, text) else mark


def _separator(rows: _Lines) -> str | None:
    separator = _commonest([_separator_of(text) for _, text in rows[:200]])
    if separator == "both":
        raise Unclear(
            next(k for k, text in rows if _separator_of(text) == "both"),
            "the separator is ambiguous, as both commas and spaces stand between digits; "
            "save it with semicolons between the columns, and no thousands separators",
        )
    if separator == "\t" and len(rows) > 2:  # several tabs may only be lining the columns up
        texts = [text.strip() for _, text in rows]
        even = len({len(text.split()) for text in texts}) == 1
        if (
            even
            and any("\t\t" in t for t in texts)
            and not any(re.search(r"\S \S", t) for t in texts)
        ):
            return None
    return separator


def _is_data(text: str, shape: _Shape) -> bool:
    """Whether a line is a row of the table, even a faulty one, and not a title or a header."""
    row = split(text, shape.separator)
    cells = trimmed(row)
    numbers = sum(map(is_number, cells))
    if len(row) == shape.cells and 2 * sum(is_number(row[k]) for k in shape.numeric) > len(
        shape.numeric
    ):
        return True
    if len(cells) != shape.width:
        return 2 * numbers > len(cells) or _is_garbled_row(text)
    valueless = all(is_missing(cell) or re.match(r"[-+$]?\d|#.*[!?]$", cell) for cell in cells)
    return valueless or numbers >= (1 if shape.separator else shape.width / 2)


def _is_garbled_row(text: str) -> bool:
    """Mostly digits, but not a title such as "Sales 2023-2024"."""
    return _mostly_digits(text) and not re.search(r"([^\W\d_]|\ufffd){2,}:? ", text)


def _is_incomplete_row(text: str, shape: _Shape) -> bool:
    row = split(text, shape.separator)
    if len(row) != shape.cells or not shape.numeric:
        return False
    return all(is_missing(row[k]) or is_number(row[k]) for k in shape.numeric)


def _names(
    k: int, text: str, below: str, rows: list[tuple[int, list[str]]], shape: _Shape
) -> list[str] | None:
    """The cells of the line above the numbers, unless it is a title."""
    row = split(text, shape.separator)
    cells, named = trimmed(row), sum(map(bool, row))
    margin = min(next((n for n, cell in enumerate(row) if cell), 0) for _, row in rows)
    if shape.width <= len(cells) <= max(len(row) for _, row in rows):
        return cells if 2 * named >= shape.width - margin else None
    if len(row) >= shape.width == named + 1 > 2 and not margin:  # the last has no name
        return row[: shape.width]
    unheaded = 1 if text.startswith('"') and below.startswith('"') else margin  # R's row names
    if named == len(cells) == shape.width - unheaded:
        return [""] * unheaded + cells
    if shape.separator and named > 1 and not re.search(r", |: ", text):
        raise Unclear(
            k,
            f"the header names {named} columns but the rows have {shape.width - margin}; look for "
            "an empty column, or for a separator that is also the decimal or thousands mark",
        )
    return None


def _commented_names(top: list[str], shape: _Shape) -> list[str] | None:
    """numpy.savetxt puts the header in a comment, and "#,size,price" looks like one."""
    comments = [line.lstrip("#% ") for line in top if line.strip()]
    if not comments or not shape.separator:
        return None
    cells = trimmed(split(comments[-1], shape.separator))
    named = all(cells[1:]) and not any(map(is_number, cells))
    return cells if len(cells) == shape.width and named else None


def _starts_with_header(rows: list[tuple[int, list[str]]], choices: Choices) -> bool:
    """Whether a first row that has numbers in it names the columns."""
    if choices.header is not None:
        return choices.header
    (k, row), below = rows[0], [row for _, row in rows[1:]]
    verdict = is_header(trimmed(row), _transposed(below)) if below else False
    if verdict is not None:
        return verdict
    raise Unclear(
        k,
        f"{','.join(trimmed(row))[:40]!r} may be a header or a row of data; say which with "
        + choices.spelt("--header yes or --header no", "header=True or header=False"),
    )


def _columns(
    names: list[str] | None, rows: list[tuple[int, list[str]]], shape: _Shape
) -> list[Column]:
    width = max(shape.cells, len(names or ()))
    below = _transposed([[""] * width, *(row[:width] for _, row in rows)])
    if names is None:
        return [Column(k, "", kind_of(cells)) for k, cells in enumerate(below, 1)]
    columns: list[Column] = []
    for k, (name, cells) in enumerate(zip(names, below, strict=False), 1):
        kind = kind_of(cells)
        is_first = all(column.kind != "numbers" for column in columns)
        if kind == "numbers" and are_row_numbers(name, cells, is_first):
            kind = "row numbers"
        # A column's number is no name, and nor is one that was not saved as Unicode.
        nameless = "\ufffd" in name or name.isdecimal() and len(name) < 4 and int(name) <= width
        columns.append(Column(k, "" if nameless else name, kind))
    return columns + [Column(k + 1, "", "empty") for k in range(len(names), width)]


def _decimal_comma(
    rows: list[tuple[int, list[str]]], separator: str | None, names: list[str] | None
) -> bool:
    """Whether a comma in a cell is its decimal mark. 1,234 and 1.234 alone may settle nothing."""
    marked = {
        mark: [
            (k, cell)
            for k, cells in rows
            for cell in cells
            if re.fullmatch(rf"[-+]?\d*[{mark}]\d+([eE].*)?", cell)
        ]
        for mark in ",."
    }
    usual = "," if separator == ";" else "."
    mark = max(",.", key=lambda mark: (len(marked[mark]), mark == usual))
    thousands = all(re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", cell) for _, cell in marked[mark])
    if mark != usual and thousands:
        k, cell = marked[mark][0]
        raise Unclear(
            k,
            f"{cell!r} is ambiguous, as its {mark!r} may be a decimal mark or a thousands "
            "separator; save the table with commas between the columns, and no "
            "thousands separators",
        )
    if separator == "," and not names:
        for k, cells in rows:
            if any(re.fullmatch(r"0\d\d", cell) for cell in cells[1:]):
                raise Unclear(
                    k,
                    "the separator is ambiguous, as a comma before three digits that start with 0 "
                    "looks like a thousands separator; remove those, or add a header",
                )
    return mark == ","
