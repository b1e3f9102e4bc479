"""A table saved as text, read a block at a time. NumPy parses the numbers."""

import math
import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import TextIO

import numpy as np

from pyport.core.errors import PyportError
from pyport.fitting.cells import DATE, content, is_missing, split, trimmed, whole_rows
from pyport.fitting.choices import Choices, Column, select
from pyport.fitting.layout import SAMPLE, find_layout
from pyport.fitting.refusals import BadLine
from pyport.regression import Array

BLOCK = 1 << 20  # characters read at a time, and the longest line
_SUMMARY = re.compile(
    r"(?i)((grand )?totals?|sum|summe|gesamt|average|mean|합계|평균|合计|合計)\W*"
)
_SPLICED = re.compile(r'"(?<=[\d.]")[\d.]')  # NumPy would read "4"5 as 45


def _texts(file: TextIO, advance: Callable[[int], object]) -> Iterator[str]:
    """Blocks that end with a row."""
    while text := file.read(BLOCK):
        if "\0" in text or text.startswith(("PK\3\4", "%PDF")):
            raise PyportError(
                "it is a spreadsheet or another binary file; "
                "save it as CSV (in Octave, use csvwrite or save -v7)"
            )
        text += file.readline(BLOCK)
        if len(text) - text.rfind("\n", 0, -1) - 1 > BLOCK:
            raise PyportError("it has a line of over 1 MB; put one row on each line")
        quotes = text.count('"')
        while quotes % 2 and len(text) < 2 * BLOCK and (line := file.readline(BLOCK)):
            text += line  # on to the end of a quoted cell
            quotes += line.count('"')
        advance(len(text))
        yield text


def _lines(text: str) -> list[str]:
    lines = text.removesuffix("\n").split("\n")
    return whole_rows(lines) if '"' in text else lines


class TextFile:
    def __init__(self, file: TextIO, choices: Choices, advance: Callable[[int], object]) -> None:
        texts = _texts(file, advance)
        if not (top := next(texts, "")):
            raise PyportError("it is empty; give a table of numbers")
        self._texts, self._choices = chain([top], texts), choices
        self.first_gap: tuple[int, str] | None = None
        self._layout = layout = find_layout(_lines(top), choices)
        selection = select(layout.columns, choices)
        self.selection = selection._replace(numbered_header=layout.numbered_header)
        self._used = [column.number for column in selection.used]
        spare = [column for column in layout.columns if column.number not in self._used]
        # What was left out for being empty at the top of the file must stay empty.
        chosen = choices.features and choices.target is not None
        self._blank = [c.number for c in spare if c.kind == "empty" and not chosen]
        # A row may stop short only of remarks and margins.
        needed = [c.number for c in spare if c.kind not in ("text", "empty")]
        self._shortest = max(self._used + needed)

    def blocks(self) -> Iterator[Array]:
        """The chosen columns, with NaN where a value is missing."""
        first, skip = 0, self._layout.start  # the index of the block's first line
        tail: list[str] = []
        for text in self._texts:
            lines = _lines(text)[skip:]
            numbers = self._quickly(lines, text)
            yield self._carefully(lines, first + skip) if numbers is None else numbers
            first, skip = first + skip + len(lines), 0
            tail = (tail + lines[-SAMPLE:])[-SAMPLE:]
        self._check_last_row(tail, first - len(tail))

    def _quickly(self, lines: list[str], text: str) -> Array | None:
        """None unless every line is a whole row, as in most blocks."""
        (separator, comma, columns, *_), quoted = self._layout, '"' in text
        if comma and separator == "," or quoted and _SPLICED.search(text):
            return None
        if len(self._used) < len(columns) and ("#" in text or "%" in text):
            lines = [content(line) for line in lines]  # a comment could pass for a cell of text
        if comma:
            lines = [self._pointed(line) for line in lines]
        if not any(line.strip() for line in lines):
            return None
        fields = [(str(c.number), "f8" if c.number in self._used else "U1") for c in columns]
        try:
            quote = '"' if quoted else None
            rows = np.loadtxt(lines, fields, None, separator, ndmin=1, quotechar=quote)
        except ValueError:
            return None
        if quoted and len(rows) != len(lines) - lines.count(""):  # a stray quote swallowed some
            return None
        if any((rows[str(number)] != "").any() for number in self._blank):
            return None
        numbers = np.column_stack([rows[str(number)] for number in self._used])
        return numbers if np.isfinite(numbers).all() else None

    def _carefully(self, lines: list[str], first: int) -> Array:
        used, numbers = self.selection.used, []
        for k, line in enumerate(lines, first):
            if text := content(line):
                cells = split(text, self._layout.separator)
                self._check_shape(cells, k)
                numbers += [self._number(cells[column.number - 1], column, k) for column in used]
        return np.array(numbers).reshape(-1, len(used))

    def _pointed(self, text: str) -> str:
        return text.replace(".", "?").replace(",", ".") if self._layout.decimal_comma else text

    def _number(self, cell: str, column: Column, line: int) -> float:
        try:
            number = float(self._pointed(cell))
            if math.isfinite(number) and cell.isascii() and "_" not in cell:
                return number
        except ValueError:
            pass
        if not is_missing(cell) or column.kind == "empty":
            raise BadLine(line, self._fault(cell, column, line))
        if not self.first_gap:
            name = f" ({column.name})" if column.name else ""
            self.first_gap = (
                line,
                f"column {column.number}{name} is {repr(cell) if cell else 'empty'}",
            )
        return math.nan

    def _fault(self, cell: str, column: Column, line: int) -> str:
        layout, where = self._layout, f"column {column.number}, {cell[:40]!r},"
        own, other = ",." if layout.decimal_comma else ".,"
        is_target = column == self.selection.used[-1] and column.kind == "numbers"
        advice = "" if is_target else self.selection.without(column)
        headless = self._choices.header is None and not any(c.name for c in layout.columns)
        if headless and line == layout.start and column.kind == "numbers":
            option = self._choices.spelt("--header yes", "header=True")
            advice += f". If this row is the header, give {option}"
        if not cell:
            return f"{column.label} is an empty column; fill it in{advice}"
        if DATE.match(cell):
            return (
                f"{where} is a date or a time; turn the column into numbers, such as days since "
                f"the first{advice}"
            )
        if column.kind == "text":
            return f"{where} is in a column of text; turn that into numbers{advice}"
        if other in cell and re.fullmatch(r"[-+\d.,]+", cell):
            return (
                f"{where} has {other!r}, but the decimal mark in this file is {own!r}; use one "
                "separator and one decimal mark throughout, and no thousands separators"
            )
        return f"{where} is not a finite number; give the number alone{advice}"

    def _check_shape(self, cells: list[str], line: int) -> None:
        width = len(self._layout.columns)
        if len(cells) < self._shortest or any(cells[width:]):
            cells = trimmed(cells) or cells
            raise BadLine(
                line,
                f"it has {len(cells)} cells, ending in {cells[-1][:40]!r}, where other rows have "
                f"{width}; look for an empty cell or a stray separator",
            )
        for number in self._blank:
            if cell := "".join(cells[number - 1 : number]):
                fault = f"column {number}, {cell[:40]!r}, is in a column that is otherwise empty"
                raise BadLine(line, f"{fault}; fill that, or delete it")

    def _check_last_row(self, tail: list[str], first: int) -> None:
        """A row of totals passes for an example if its label is in a column that is left out."""
        while tail and not content(tail[-1]):
            tail.pop()
        cells = split(content(tail.pop()), self._layout.separator) if tail else []
        label = next(filter(None, cells), "")
        if not _SUMMARY.fullmatch(label) or any(is_missing(cells[n - 1]) for n in self._used):
            return
        if not any(label in split(line, self._layout.separator) for line in tail):
            raise BadLine(first + len(tail), f"{label!r} sums up the rows above; delete this row")
