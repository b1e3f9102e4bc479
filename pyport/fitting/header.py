"""Tell a header of numbers, such as the 0,1,2 that pandas writes, from a row of data."""

import re
from itertools import pairwise

from pyport.fitting.cells import is_missing, is_number, kind_of


def is_header(row: list[str], columns: list[list[str]]) -> bool | None:
    """Whether the first row names the columns below it; None if it may as well be data."""
    tops = [cell for cell in row if is_number(cell)]
    numbers = [[cell for cell in column if is_number(cell)] for column in columns]
    words = [cell for k, cell in enumerate(row) if not is_number(cell) and (cell or k)]
    if not tops or any(is_missing(cell) or re.search(r"\d", cell) for cell in words):
        return False
    below = [cells for top, cells in zip(row, numbers, strict=False) if cells and is_number(top)]
    all_floats = _written_as_floats([cell for cells in below for cell in cells])
    if len(tops) > 2 and tops[-1] == "0" and _counts_from(0, tops[:-1]):  # x and y, joined
        return all_floats
    years = len(tops) > 1 and re.fullmatch(r"(19|20)\d\d", tops[0])
    if not _counts_from(int(tops[0]) if years else 0, tops):
        return False
    if any(map(_cannot_stand_above, row, columns)):
        return True
    if years or not below:
        return None
    values = [[float(cell.replace(",", ".")) for cell in cells] for cells in below]
    far = any(min(map(abs, column)) >= 20 * k for k, column in enumerate(values, 1))
    unlike = far or any(map(_written_as_floats, below))
    return True if all_floats or unlike and not _rises_from_zero(values[0]) else None


def _cannot_stand_above(top: str, column: list[str]) -> bool:
    """A word above numbers, a number above words, or the blank above pandas' row numbers."""
    if not top:
        return _counts_from(0, column)
    filled = [cell for cell in column if not is_missing(cell)]
    return bool(filled) and is_number(top) != (kind_of(filled) == "numbers")


def _written_as_floats(cells: list[str]) -> bool:
    """Whether whatever wrote these would have written 0.0 and not 0."""
    if any(cell.lstrip("+-").isdigit() for cell in cells):
        return False
    return len(cells) >= 20 or any(cell.endswith((".0", ",0")) for cell in cells)


def _counts_from(first: int, cells: list[str]) -> bool:
    return cells == [str(first + k) for k in range(len(cells))]


def _rises_from_zero(values: list[float]) -> bool:
    """As 100, 200, 300 does: then a 0 above is just the first of the series."""
    first, *steps = [b - a for a, b in pairwise([0, *values])]
    return min([first, *steps]) > 0 and first <= 2 * max(steps, default=first)
