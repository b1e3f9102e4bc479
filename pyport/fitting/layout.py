"""Work out from the top of a data file its separator, decimal mark, header and columns."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple, TypeVar

from pyport.core.errors import PyportError
from pyport.fitting import header
from pyport.fitting.cells import (
    are_row_numbers,
    content,
    is_number,
    kind_of,
    split,
    transposed,
    trimmed,
)
from pyport.fitting.choices import Choices, Column
from pyport.fitting.refusals import MAX_FEATURES, BadLine, check_width

SAMPLE = 2000  # rows
_FIGURES = re.compile(r" *[-+]?[.,]?\d([\d.,]|[ \xa0\u202f]\d{3}\b)*+([eE][-+]?\d+)? *")
_SPACED = re.compile(r"(^|,)\s*[-+\d.eE]*\d\s+[-+]?\d[-+\d.eE\s]*(,|$)")  # as in 1,5 2,5
_MARKED = re.compile(r"[-+]?\d*[.,]\d+([eE].*)?")
_T = TypeVar("_T")


class Layout(NamedTuple):
    separator: str | None  # None for any run of white space
    decimal_comma: bool
    columns: list[Column]
    start: int  # the index of the first line of numbers
    numbered_header: bool


def find_layout(lines: list[str], choices: Choices) -> Layout:
    texts = dict(islice(((k, t) for k, t in enumerate(map(content, lines)) if t), SAMPLE))
    with_digits = {k: text for k, text in texts.items() if re.search(r"\d", text)}
    if not with_digits:
        raise PyportError("it has no rows of numbers; save the table as CSV, one row a line")
    separator = _separator(with_digits)
    rows = {k: split(text, separator) for k, text in texts.items()}
    shape = _shape([rows[k] for k in with_digits], separator)
    at, first = list(rows), header.first_row(list(rows.values()), shape)
    names, numbered = [], None
    if first:
        names = header.names_in(lines, at[first - 1], at[first], shape)
    elif choices.header is None:
        names = header.commented_names(lines[: at[0]], shape)
    if names and choices.header is False:
        names, first = [], first - 1
    elif not names:
        top, *below = (rows[k] for k in at[first:])
        top = trimmed(top)
        numbered = choices.header is None and header.is_numbered_header(top, below, shape)
        if numbered is None:
            options = choices.spelt("--header yes or --header no", "header=True or header=False")
            doubt = f"{','.join(top)[:40]!r} may be a header or a row of data"
            raise BadLine(at[first], f"{doubt}; say which with {options}")
        if numbered or choices.header:
            names, first = top, first + 1
    body = {k: rows[k] for k in at[first:]}
    if not body:
        raise PyportError("it has no rows below its header; give a table of numbers")
    columns = _columns(names, list(body.values()), shape.cells)
    return Layout(
        separator, _decimal_comma(body, separator, names), columns, at[first], bool(numbered)
    )


def _commonest(values: Iterable[_T]) -> _T:
    return Counter(values).most_common(1)[0][0]


def _separator(texts: dict[int, str]) -> str | None:
    marks = {k: _separator_of(text) for k, text in islice(texts.items(), 200)}
    separator = _commonest(reversed(marks.values()))
    if separator == "both":
        raise BadLine(
            next(k for k, mark in marks.items() if mark == "both"),
            "the separator is ambiguous, as both commas and spaces stand between digits; "
            "save it with semicolons between the columns, and no thousands separators",
        )
    if separator == "\t" and len(texts) > 2:  # several tabs may only be lining the columns up
        whole = "\n".join(map(str.strip, texts.values()))
        even = len({len(text.split()) for text in texts.values()}) == 1
        if even and "\t\t" in whole and not re.search(r"\S \S", whole):
            return None
    return separator


def _separator_of(text: str) -> str | None:
    """The first mark that sets a number apart; others may belong to a cell of text."""
    text = re.sub(r'"[^"]*"', lambda quoted: "0" if is_number(quoted[0][1:-1]) else "q", text)
    text = text.strip(" \t,;|")
    order = ";|," if re.search(r",\s", text) else ";|\t,"
    marks = [mark for mark in order if mark in text]
    parting = (m for m in [*marks, None] if any(map(_FIGURES.fullmatch, text.split(m))))
    mark = next(parting, marks[0] if marks else None)
    return "both" if mark in (",", None) and "," in marks and _SPACED.search(text) else mark


def _shape(rows: list[list[str]], separator: str | None) -> header.Shape:
    """Of two lengths that are as common, the longer is taken."""
    cells = min(_commonest(sorted(map(len, rows), reverse=True)), MAX_FEATURES + 1)
    width = _commonest(sorted(map(len, map(trimmed, rows)), reverse=True))
    margin = _commonest(next((k for k, cell in enumerate(row) if cell), 0) for row in rows)
    check_width(width)
    columns = transposed(rows[:200], cells)
    numeric = [k for k, column in enumerate(columns) if kind_of(column) == "numbers"]
    return header.Shape(separator, cells, width, margin, numeric or [*range(width)])


def _columns(names: list[str], rows: list[list[str]], width: int) -> list[Column]:
    """Below a header, the columns that it does not reach count as empty, and must be."""
    width = max(width, len(names))
    check_width(width)
    below = transposed(rows, width)
    if not names:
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


def _decimal_comma(rows: dict[int, list[str]], separator: str | None, names: list[str]) -> bool:
    """Whether a comma in a cell is its decimal mark. 1,234 and 1.234 alone may settle nothing."""
    usual, other = ",." if separator == ";" else ".,"
    marked = [(k, cell) for k, row in rows.items() for cell in row if _MARKED.fullmatch(cell)]
    unusual = [(k, cell) for k, cell in marked if other in cell]
    mark = other if 2 * len(unusual) > len(marked) else usual
    if mark == other and all(re.fullmatch(r"[-+]?[1-9]\d{0,2}.\d{3}", c) for _, c in unusual):
        k, cell = unusual[0]
        raise BadLine(
            k,
            f"{cell!r} is ambiguous, as its {mark!r} may be a decimal mark or a thousands "
            "separator; save the table with commas between columns, and no thousands separators",
        )
    if separator == "," and not names:
        for k, row in rows.items():
            if any(re.fullmatch(r"0\d\d", cell) for cell in row[1:]):
                raise BadLine(
                    k,
                    "the separator is ambiguous, as a comma before three digits that start with 0 "
                    "looks like a thousands separator; remove those, or add a header",
                )
    return mark == ","
