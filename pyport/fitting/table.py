"""Data files to arrays: the one reader for every command. NumPy parses the numbers."""

import io
import json
import math
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from pyport.core.errors import PyportError
from pyport.core.files import cannot
from pyport.fitting.choices import Choices, Column, Selection
from pyport.fitting.columns import select
from pyport.fitting.layout import NUMBER, Layout, content, find_layout, split
from pyport.fitting.reduction import reduce_table
from pyport.fitting.refusals import MAX_FEATURES, Unclear, check_table
from pyport.regression import Array

BLOCK = 1 << 20  # characters read at a time, and the longest line


def load(path: str | os.PathLike[str]) -> Array:
    """The numbers in a text file, as a (rows, columns) array. A title or header is skipped."""
    return np.concatenate(list(Table(Path(path)).blocks()))


def read_table(path: Path, choices: Choices, max_numbers: int) -> tuple[Array, Selection]:
    """A whole table [x y] that can be fitted, and what was taken from the file to make it."""
    source, blocks = Table(path), []
    for block in source.blocks():
        blocks.append(block)
        if sum(part.size for part in blocks) > max_numbers:
            raise PyportError(
                f"{path} has over {max_numbers:,} numbers, the limit here; use part of it"
            )
    names = source.names or [""] * source.layout.width
    try:
        selection = select([Column(k, name) for k, name in enumerate(names, 1)], choices)
    except Unclear as unclear:
        raise PyportError(f"{path}: {unclear.args[1]}") from None
    table = np.concatenate(blocks)[:, [column.number - 1 for column in selection.used]]
    check_table(reduce_table([table]), selection.names)
    return table, selection


class Table:
    """A data file, read a block at a time. Its layout is known once the first block is."""

    layout: Layout

    def __init__(self, path: Path) -> None:
        self.path = path
        self._variables = 0

    @property
    def names(self) -> list[str] | None:
        """The header's names, unless there are none or they were not saved as Unicode."""
        names = self.layout.names
        return None if not names or any("\ufffd" in name for name in names) else names

    def blocks(self, advance: Callable[[int], object] = int) -> Iterator[Array]:
        """`advance` is told how many characters each block took."""
        first = 0  # the index of the block's first line
        try:
            for text in self._texts():
                lines = text.removesuffix("\n").split("\n")
                self._check_octave_save(text, first)
                if not first:
                    self.layout = find_layout(lines)
                    if self.layout.width > MAX_FEATURES + 1:
                        raise Unclear(
                            None, f"it has over {MAX_FEATURES + 1} columns, the limit; keep fewer"
                        )
                skip = 0 if first else self.layout.start
                yield self._numbers(lines[skip:], first + skip)
                first += len(lines)
                advance(len(text))
            if not first:
                raise Unclear(None, "it is empty; give a table of numbers")
        except Unclear as unclear:
            index, reason = unclear.args
            where = "" if index is None else f", line {index + 1}"
            raise PyportError(f"{self.path}{where}: {reason}") from None
        except OSError as error:
            raise cannot("read", self.path, error) from None

    def _texts(self) -> Iterator[str]:
        with self.path.open("rb") as raw:
            encoding = json.detect_encoding(raw.peek(4)[:4])  # which Unicode, by its first bytes
            with io.TextIOWrapper(raw, encoding, errors="replace") as file:
                while text := file.read(BLOCK):
                    rest = file.readline(BLOCK)
                    if "\0" in text or text.startswith(("PK\3\4", "%PDF")):
                        raise Unclear(
                            None,
                            "it is a spreadsheet or another binary file; "
                            "save it as CSV (in Octave, use csvwrite)",
                        )
                    if len(rest) == BLOCK:
                        raise Unclear(None, "it has a line of over 1 MB; put one row on each line")
                    yield text + rest

    def _check_octave_save(self, text: str, first: int) -> None:
        """Octave's `save` can hold several variables, or numbers that are not the matrix's rows."""
        pattern = r"(?m)^# (?:name: \w+\n# type: (.*)|ndims: \d+$)"
        for match in re.finditer(pattern, text) if "#" in text else ():
            self._variables += 1
            if self._variables > 1 or not re.fullmatch(
                r"(global |float |bool )*(matrix|scalar)", match[1] or ""
            ):
                index = first + text.count("\n", 0, match.start())
                raise Unclear(index, "this is not one plain matrix; save one with csvwrite")

    def _numbers(self, lines: list[str], first: int) -> Array:
        layout = self.layout
        if not layout.margin and not (layout.decimal_comma and layout.separator == ","):
            numbers = self._parse(
                [*map(self._pointed, lines)] if layout.decimal_comma else lines, layout.separator
            )
            if numbers is not None:  # most blocks need no tidying
                return numbers
        rows = [
            (k, split(text, layout.separator))
            for k, line in enumerate(lines, first)
            if (text := content(line))
        ]
        if not rows:
            return np.empty((0, layout.width))
        numbers = self._parse([self._plain(cells) for _, cells in rows], ";")
        if numbers is None or len(numbers) != len(rows):
            raise next(Unclear(k, fault) for k, cells in rows if (fault := self._fault(cells)))
        return numbers

    def _parse(self, lines: list[str], separator: str | None) -> Array | None:
        """None unless every line is a whole row of finite numbers."""
        if any(line.strip() for line in lines):
            with suppress(ValueError):
                numbers = np.loadtxt(lines, delimiter=separator, comments=None, ndmin=2)
                if numbers.shape[1] == self.layout.width and np.isfinite(numbers).all():
                    return numbers
        return None

    def _plain(self, cells: list[str]) -> str:
        """A row with semicolons and decimal points. A faulty one becomes one that cannot parse."""
        margin, width = self.layout.margin, self.layout.width
        if len(cells) != margin + width or any(cells[:margin]):
            return "?"
        return self._pointed(";".join(cells[margin:]))

    def _pointed(self, row: str) -> str:
        return row.replace(".", "?").replace(",", ".") if self.layout.decimal_comma else row

    def _fault(self, cells: list[str]) -> str | None:
        layout = self.layout
        own, other = ",." if layout.decimal_comma else ".,"
        for column, cell in enumerate(cells[: layout.margin + layout.width], 1):
            where, plain = f"column {column}, {cell[:40]!r},", cell.replace(own, ".")
            if column <= layout.margin:
                if cell:
                    return (
                        f"{where} is in a column that is otherwise empty; fill that, or delete it"
                    )
            elif not cell:
                return f"column {column} is empty; fill it in, or delete the row"
            elif other in cell and re.fullmatch(r"[-+\d.,]+", cell):
                return (
                    f"{where} has {other!r}, but the decimal mark in this file is {own!r}; use one "
                    "separator and one decimal mark throughout, and no thousands separators"
                )
            elif other in cell or not NUMBER.fullmatch(plain) or not math.isfinite(float(plain)):
                return f"{where} is not a finite number; give the number alone, or delete the row"
        count = len(cells) - layout.margin
        if count != layout.width:
            cell = repr(cells[-1][:40])
            return (
                f"it has {count} cells, ending in {cell}, where other rows have {layout.width}; "
                "look for an empty cell or a stray separator"
            )
        return None
