"""The lines of a data file as cells, and what a column of cells holds."""

import csv
import re
from contextlib import suppress
from itertools import pairwise

from pyport.fitting.choices import Kind

_NUMBER = re.compile(r"[-+]?(\d++[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
_MISSING = frozenset(["", "?", "-", "na", "n/a", "nan", "null", "none", "<na>", "#n/a", "#nv"])
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = re.compile(
    r"\d{1,4}[-/]\d\d?[-/]\d|\d\d?\.\d\d?\.\d\d|\d{4}[-/.]\d\d?\.\d\d?\b|\d{4}[-/](Q\d|\d\d)$"
    rf"|\d\d?:\d\d|\d{{8}}T\d|(\d\d?\W)?{_MONTH}\W+\d",
    re.IGNORECASE,
)
# A number in some dress: $1,200, 50%, 12 sq ft, Inf, #DIV/0!.
_QUANTITY = re.compile(
    r"(Rs\.?|R\$|US\$|USD|EUR|GBP|INR)?\W*\d[\W\d_]*+([eE][-+]?\d+)?[^\d\s]*+[23]?( [a-z.]+)?"
    r"|[-+]?[iI]nf|#.*[!?]"
)
_ROW_NUMBERS = re.compile(
    r"(?i:((row|s|sr|sl|serial)[ ._]*)?(no|nr)\.?|row[ ._]?(names?|number)|index|unnamed: \d+|#|"
    r"|(.*[ ._])?id)|.*[a-z]I[dD]"
)
# A spreadsheet's #N/A, #REF! or #### is a cell, and the % of "50%" or "50 %" is a unit.
_COMMENT_LINE = re.compile(r"\s*(%|#(?!N/A|NV\b|[A-Z/0]+[!?]|##+[,;\t ]+[-\d]))")
_COMMENT = re.compile(r"\s%|#(?!N/A|[A-Z/0]+[!?])")
_LETTER = re.compile(r"[^\W\d_eE]|\ufffd")
_EMPTY = re.compile(r"""[\s,;|"]*""")
_OPEN_QUOTE = re.compile(r'(^|[,;|\t]) *"([^"]|"")*+$')


def content(line: str) -> str:
    """The line without its comment; nothing if it has no cells."""
    if "%" in line or "#" in line:
        if _COMMENT_LINE.match(line):
            return ""
        mark = _COMMENT.search(line)
        if mark and _LETTER.search(line, mark.end()) and not _is_within_text(line[: mark.start()]):
            line = line[: mark.start()]
    return "" if _EMPTY.fullmatch(line) else line


def _is_within_text(before: str) -> bool:
    """Whether a mark that follows this is part of a cell, as in "Flat #4" or "C#"."""
    last = re.split(r"[,;|\t]", before.rstrip(" \t,;|"))[-1]
    return before.count('"') % 2 == 1 or not all(map(is_number, last.replace('"', "").split()))


def whole_rows(lines: list[str]) -> list[str]:
    """Join a row that has line breaks in a quoted cell. Blank lines keep the numbering."""
    opened = None
    for k in [k for k, line in enumerate(lines) if line.count('"') % 2]:
        if opened is not None:
            lines[opened : k + 1] = [" ".join(lines[opened : k + 1])] + [""] * (k - opened)
            opened = None
        elif _OPEN_QUOTE.search(content(lines[k])):
            opened = k
    return lines


def split(line: str, separator: str | None) -> list[str]:
    line = line.rstrip(" \t,;|".replace(separator or "", ""))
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
    return [cell.strip() for cell in cells]


def trimmed(cells: list[str]) -> list[str]:
    """Without the empty cells at the end."""
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def transposed(rows: list[list[str]], width: int) -> list[list[str]]:
    """The first `width` columns. Short rows are filled with empty cells."""
    return [[row[k] if k < len(row) else "" for row in rows] for k in range(width)]


def is_number(cell: str) -> bool:
    """With either decimal mark."""
    return bool(_NUMBER.fullmatch(cell))


def values(cells: list[str]) -> list[float]:
    """Of those that are numbers."""
    return [float(cell.replace(",", ".")) for cell in cells if is_number(cell)]


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def kind_of(cells: list[str]) -> Kind:
    """A few words among numbers are faults in a column of numbers; they do not make it text."""
    if not any(cells):
        return "empty"
    filled = [cell for cell in cells if not is_missing(cell)]
    others = [cell for cell in filled if not is_number(cell)]
    if 2 * len(others) <= len(filled):
        return "numbers"
    if 2 * sum(bool(DATE.match(cell)) for cell in others) > len(filled):
        return "dates"
    words = sum(not _QUANTITY.fullmatch(cell) for cell in others)
    few_numbers = 3 * len(others) >= 2 * len(filled)
    return "text" if few_numbers and 2 * words >= len(filled) else "units"


def are_row_numbers(name: str, cells: list[str], is_first: bool) -> bool:
    """The name alone does not settle it: a stock index or a level of NO is a measurement."""
    if not _ROW_NUMBERS.fullmatch(name):
        return False
    numbers = values(cells)
    if not numbers or not all(number.is_integer() for number in numbers):
        return False
    return is_first or name.lower() == "id" or all(b == a + 1 for a, b in pairwise(numbers))
