"""Work out from the top of a data file how it is laid out: separator, decimal mark and header."""

import csv
import re
from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import NamedTuple, TypeVar

from pyport.fitting.refusals import Unclear

NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
# A spreadsheet's #N/A, #REF! or #### is a cell, and the % of "50%" or "50 %" is a unit.
_COMMENT = re.compile(
    r"^\s*(%|#(?!N/A|NV\b|[A-Z/0]+[!?]|##+[,;\t ]+[-\d])).*"
    r"|(\s%|#(?!N/A|[A-Z/0]+[!?]))(?=.*([^\W\d_eE]|\ufffd)).*"
)
_EMPTY = re.compile(r"""[\s,;|"]*""")
_NO_VALUE = re.compile(r"[-+]?(nan|inf|na|n/a|null|none|\?|)|#.*[!?A]", re.IGNORECASE)
_SAMPLE = 2000
_T = TypeVar("_T")


class Layout(NamedTuple):
    separator: str | None  # None for any run of white space
    decimal_comma: bool
    margin: int  # empty columns on the left
    width: int
    names: list[str] | None
    start: int  # the index of the first line of numbers


def content(line: str) -> str:
    """The line without its comment; nothing if it has no cells."""
    if "%" in line or "#" in line:
        line = _COMMENT.sub("", line, count=1)
    return "" if _EMPTY.fullmatch(line) else line


def split(line: str, separator: str | None) -> list[str]:
    """The cells of a line, less any empty ones at its end."""
    line = line.rstrip(" \t,;|")
    cells = line.split(separator)
    if '"' in line:
        quoted = csv.reader(
            [line if separator else " ".join(cells)],
            delimiter=separator or " ",
            skipinitialspace=True,
            strict=True,
        )
        with suppress(csv.Error):  # then the stray quote is reported with its cell
            cells = next(quoted)
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def find_layout(lines: list[str]) -> Layout:
    filled = list(
        islice(((k, text) for k, line in enumerate(lines) if (text := content(line))), _SAMPLE)
    )
    numeric = [(k, text) for k, text in filled if _mostly_digits(text)]
    numeric = numeric or [(k, text) for k, text in filled if re.search(r"\d", text)]
    if not numeric:
        raise Unclear(None, "it has no rows of numbers; save the table as CSV, one row a line")
    separator = _separator(numeric)
    rows = [(k, split(text, separator)) for k, text in numeric]
    margin = min(next((n for n, cell in enumerate(cells) if cell), 0) for _, cells in rows)
    width = _commonest(
        [len(cells) for _, cells in reversed(rows)]
        if len(rows) > 2
        else [max(len(c) for _, c in rows)]
    )
    start = next((k for k, text in filled if _is_data(text, separator, width)), numeric[0][0])
    above = [(k, text) for k, text in filled if k < start]
    names = _names(above, lines[:start], separator, margin, width)
    body = [(k, split(text, separator)) for k, text in filled if k >= start]
    return Layout(
        separator, _decimal_comma(body, separator, names), margin, width - margin, names, start
    )


def _commonest(values: list[_T]) -> _T:
    return Counter(values).most_common(1)[0][0]


def _mostly_digits(text: str) -> bool:
    return 2 * len(re.findall(r"\d", text)) > len(re.findall(r"\w|\ufffd", text))


def _separator(rows: list[tuple[int, str]]) -> str | None:
    def of(text: str) -> str | None:
        text = re.sub(r'"[^"]*"', "0", text).strip(" \t,;|")
        marks = (";", "|", ",") if re.search(r",\s", text) else (";", "|", "\t", ",")
        mark = next((mark for mark in marks if mark in text), None)
        return "both" if mark == "," and re.search(r"\d\s+[-+]?\d", text) else mark

    separator = _commonest([of(text) for _, text in rows])
    if separator == "both":
        raise Unclear(
            next(k for k, text in rows if of(text) == "both"),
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


def _is_data(text: str, separator: str | None, width: int) -> bool:
    """Whether a line is a row of the table, even a faulty one, and not a title or a header."""
    cells = split(text, separator)
    numbers = sum(bool(NUMBER.fullmatch(cell.replace(",", "."))) for cell in cells)
    if len(cells) == width and numbers >= (1 if separator else width / 2):
        return True
    valueless = all(_NO_VALUE.fullmatch(cell) or re.match(r"[-+$]?\d", cell) for cell in cells)
    return len(cells) == width and valueless or numbers * 2 > len(cells) or _is_garbled_row(text)


def _is_garbled_row(text: str) -> bool:
    """Mostly digits, but not a title such as "Sales 2023-2024"."""
    return _mostly_digits(text) and not re.search(r"([^\W\d_]|\ufffd){2,}:? ", text)


def _names(
    above: list[tuple[int, str]], top: list[str], separator: str | None, margin: int, width: int
) -> list[str] | None:
    if not above:  # numpy.savetxt puts the header in a comment
        comments = [line.lstrip("#% ") for line in top if line.strip()][-1:]
        cells = split(comments[0], separator) if comments and separator else []
        return cells if len(cells) == width and all(cells) and not margin else None
    k, text = above[-1][0], top[above[-1][0]]
    cells = split(text, separator)
    named = [cell for cell in cells if cell]
    if (
        len(cells) == width
        and not cells[margin]
        and all(cells[margin + 1 :])
        and width > margin + 1
    ):
        raise Unclear(
            k, "the first column has no name, so it may be row numbers; delete it, or name it"
        )
    if len(named) == width - margin and len(cells) in (width, len(named)):
        return named
    if separator and len(named) > 1 and len(cells) != width and not re.search(r", |: ", text):
        raise Unclear(
            k,
            f"the header names {len(named)} columns but the rows have {width - margin}; look for "
            "an "
            "empty column, or for a separator that is also the decimal or thousands mark",
        )
    return None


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
            "separator; "
            "save the table with commas between the columns, and no thousands separators",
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
