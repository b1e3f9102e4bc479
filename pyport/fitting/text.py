"""A table saved as text, read a block at a time. NumPy parses the numbers."""

import math
import re
from collections.abc import Callable, Iterator
from typing import TextIO

import numpy as np

from pyport.fitting.cells import DATE, content, is_missing, split, trimmed, whole_rows
from pyport.fitting.choices import Choices, Column, Selection
from pyport.fitting.columns import select
from pyport.fitting.layout import SAMPLE, Layout, find_layout
from pyport.fitting.refusals import Unclear
from pyport.regression import Array

BLOCK = 1 << 20  # characters read at a time, and the longest line
_SUMMARY = re.compile(
    r"((grand )?totals?|sum|summe|gesamt|average|mean|합계|평균|合计|合計)\W*", re.IGNORECASE
)
_SPLICED = re.compile(r'"(?<=[\d.]")[\d.]')  # NumPy would read "4"5 as 45


class TextFile:
    layout: Layout  # these two are known once the first block is
    selection: Selection

    def __init__(self, file: TextIO, choices: Choices, advance: Callable[[int], object]) -> None:
        self._file, self._choices, self._advance = file, choices, advance
        self.first_gap: tuple[int, str] | None = None

    def blocks(self) -> Iterator[Array]:
        """The chosen columns, with NaN where a value is missing."""
        first = 0  # the index of the block's first line
        tail: list[str] = []
        for text in self._texts():
            lines = text.removesuffix("\n").split("\n")
            if '"' in text:
                lines = whole_rows(lines)
            if not first:
                self._choose(lines)
            skip = 0 if first else self.layout.start
            numbers = self._quickly(lines[skip:], text)
            yield self._carefully(lines[skip:], first + skip) if numbers is None else numbers
            first += len(lines)
            tail = (tail + lines[-SAMPLE:])[-SAMPLE:]
            self._advance(len(text))
        if not first:
            raise Unclear(None, "it is empty; give a table of numbers")
        self._check_last_row(tail, first - len(tail))

    def _texts(self) -> Iterator[str]:
        while text := self._file.read(BLOCK):
            rest = self._file.readline(BLOCK)
            if "\0" in text or text.startswith(("PK\3\4", "%PDF")):
                raise Unclear(
                    None,
                    "it is a spreadsheet or another binary file; "
                    "save it as CSV (in Octave, use csvwrite or save -v7)",
                )
            if len(rest) == BLOCK:
                raise Unclear(None, "it has a line of over 1 MB; put one row on each line")
            text += rest
            if '"' in text and text.count('"') % 2:  # read on to the end of a quoted cell
                more = ""
                while len(more) < BLOCK and not more.count('"') % 2 and rest:
                    more += (rest := self._file.readline())
                text += more
            yield text

    def _choose(self, lines: list[str]) -> None:
        self.layout = find_layout(lines, self._choices)
        selection = select(self.layout.columns, self._choices)
        self.selection = selection._replace(numbered_header=self.layout.numbered_header)
        self._used = [column.number - 1 for column in selection.used]
        self._spare = [c for c in self.layout.columns if c.number - 1 not in self._used]
        # What was left out for being empty at the top of the file must stay empty.
        chosen = self._choices.features and self._choices.target is not None
        self._blank = [c.number - 1 for c in self._spare if c.kind == "empty" and not chosen]
        # A row may stop short only of remarks and margins.
        needed = [c.number for c in self._spare if c.kind not in ("text", "empty")]
        self._shortest = max([max(self._used) + 1, *needed])

    def _quickly(self, lines: list[str], text: str) -> Array | None:
        """None unless every line is a whole row, as in most blocks."""
        layout, quoted = self.layout, '"' in text
        if layout.decimal_comma and layout.separator == "," or quoted and _SPLICED.search(text):
            return None
        if self._spare and ("#" in text or "%" in text):  # a comment could pass for a cell of text
            lines = [content(line) for line in lines]
        if layout.decimal_comma:
            lines = [self._pointed(line) for line in lines]
        if not any(line.strip() for line in lines):
            return None
        fields = [(str(k), "f8" if k in self._used else "U1") for k in range(len(layout.columns))]
        try:
            rows = np.loadtxt(
                lines, fields, None, layout.separator, ndmin=1, quotechar='"' if quoted else None
            )
        except ValueError:
            return None
        if quoted and len(rows) != len(lines) - lines.count(""):  # a stray quote swallowed some
            return None
        if any((rows[str(k)] != "").any() for k in self._blank):
            return None
        if self._used == list(range(len(fields))):
            numbers = rows.view(float).reshape(len(rows), -1)
        else:
            numbers = np.column_stack([rows[str(k)] for k in self._used])
        return numbers if np.isfinite(numbers).all() else None

    def _carefully(self, lines: list[str], first: int) -> Array:
        values = []
        for k, line in enumerate(lines, first):
            if text := content(line):
                cells = split(text, self.layout.separator)
                if fault := self._shape_fault(cells):
                    raise Unclear(k, fault)
                values += [self._number(cells[n], n, k) for n in self._used]
        return np.array(values).reshape(-1, len(self._used))

    def _pointed(self, text: str) -> str:
        return text.replace(".", "?").replace(",", ".") if self.layout.decimal_comma else text

    def _number(self, cell: str, position: int, line: int) -> float:
        try:
            number = float(self._pointed(cell))
            if math.isfinite(number) and cell.isascii() and "_" not in cell:
                return number
        except ValueError:
            pass
        column = self.selection.used[self._used.index(position)]
        if not is_missing(cell) or column.kind == "empty":
            fault = self._cell_fault(cell, column)
            headless = not any(c.name for c in self.layout.columns) and self._choices.header is None
            if line == self.layout.start and headless and column.kind == "numbers":
                option = self._choices.spelt("--header yes", "header=True")
                fault += f". If this row is the header, give {option}"
            raise Unclear(line, fault)
        if not self.first_gap:
            name = f" ({column.name})" if column.name else ""
            value = repr(cell) if cell else "empty"
            self.first_gap = line, f"column {column.number}{name} is {value}"
        return math.nan

    def _cell_fault(self, cell: str, column: Column) -> str:
        where = f"column {column.number}, {cell[:40]!r},"
        own, other = ",." if self.layout.decimal_comma else ".,"
        is_target = column == self.selection.used[-1] and column.kind == "numbers"
        advice = "" if is_target else self.selection.without(column)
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

    def _shape_fault(self, cells: list[str]) -> str | None:
        width = len(self.layout.columns)
        if len(cells) < self._shortest or any(cells[width:]):
            cells = trimmed(cells) or cells
            return (
                f"it has {len(cells)} cells, ending in {cells[-1][:40]!r}, where other rows have "
                f"{width}; look for an empty cell or a stray separator"
            )
        for k in self._blank:
            if any(cells[k : k + 1]):
                return (
                    f"column {k + 1}, {cells[k][:40]!r}, is in a column that is otherwise empty; "
                    "fill that, or delete it"
                )
        return None

    def _check_last_row(self, tail: list[str], first: int) -> None:
        """A row of totals passes for an example if its label is in a column that is left out."""
        k = next((k for k in reversed(range(len(tail))) if content(tail[k])), None)
        if k is None:
            return
        cells = split(content(tail[k]), self.layout.separator)
        label = next(filter(None, cells), "")
        if _SUMMARY.fullmatch(label) and not any(map(is_missing, (cells[n] for n in self._used))):
            above = [split(line, self.layout.separator) for line in tail[:k] if label in line]
            place = cells.index(label)
            if not any(row[place : place + 1] == [label] for row in above):
                raise Unclear(first + k, f"{label!r} sums up the rows above it; delete this row")
