"""Tell a table's rows from what stands above them: titles, and a header of words or of numbers."""

import re
from typing import NamedTuple

from pyport.fitting.cells import is_missing, is_number, split, transposed, trimmed, values
from pyport.fitting.refusals import BadLine

_VALUE = re.compile(r"[-+$]?\d\S*|#.*[!?]")  # a number, 2kg or #DIV/0!


class Shape(NamedTuple):
    """What most rows look like."""

    separator: str | None
    cells: int
    width: int  # without the empty cells at the end
    margin: int  # the empty cells at the start
    numeric: list[int]  # where the numbers stand; everywhere, if no column has them


def first_row(rows: list[list[str]], shape: Shape) -> int:
    """Where the table starts. A faulty row counts, so that it is reported and not passed over."""
    first = next((k for k, row in enumerate(rows) if _is_row(trimmed(row), shape)), 0)
    while first and _has_no_names(rows[first - 1], shape):
        first -= 1
    return first


def _is_row(cells: list[str], shape: Shape) -> bool:
    numbers = sum(map(is_number, cells))
    if len(cells) == shape.width:
        # Split at its spaces, a title such as "Portland housing 2024" has a number too.
        return numbers >= (1 if shape.separator else len(shape.numeric) / 2)
    # A garbled row is mostly digits, and unlike "Sales 2023-2024" it has no word.
    text = " ".join(cells)
    digits = 2 * len(re.findall(r"\d", text)) > len(re.findall(r"\w|\ufffd", text))
    garbled = digits and not re.search(r"([^\W\d_]|\ufffd){2}:? ", text)
    return garbled or 2 * numbers > len(shape.numeric)


def _has_no_names(row: list[str], shape: Shape) -> bool:
    """Whether a line has only gaps and values, such as NA or 2kg, above the columns of numbers."""
    if len(row) <= shape.numeric[-1]:
        return False
    return all(is_missing(row[k]) or _VALUE.fullmatch(row[k]) for k in shape.numeric)


def names_in(lines: list[str], k: int, below: int, shape: Shape) -> list[str]:
    """The cells of line k, which stands above the first row; none if it is a title."""
    row = split(lines[k], shape.separator)
    cells, named, wanted = trimmed(row), sum(map(bool, row)), shape.width - shape.margin
    parted = shape.separator and not re.search(r", |: ", lines[k])  # as prose is not
    if shape.width <= len(cells) and (parted or len(cells) <= shape.cells):
        return cells if 2 * named >= wanted else []
    if len(row) >= shape.width == named + 1 > 2 and not shape.margin:  # the last has no name
        return row[: shape.width]
    # R gives its quoted row names no heading, and a header may lack the rows' margin.
    unheaded = 1 if lines[k][0] == lines[below][0] == '"' else shape.margin
    if named == len(cells) == shape.width - unheaded:
        return [""] * unheaded + cells
    if parted and named > 1:
        raise BadLine(
            k,
            f"the header names {named} columns but the rows have {wanted}; "
            "look for an empty column, or a separator that is also the decimal or thousands mark",
        )
    return []


def commented_names(comments: list[str], shape: Shape) -> list[str]:
    """numpy.savetxt puts the header in a comment, and "#,size,price" looks like one."""
    last = next((line for line in reversed(comments) if line.strip()), "")
    cells = trimmed(split(last.lstrip("#% "), shape.separator))
    named = shape.separator and all(cells[1:]) and not any(map(is_number, cells))
    return cells if named and len(cells) == shape.width else []


def is_numbered_header(row: list[str], below: list[list[str]], shape: Shape) -> bool | None:
    """Whether a row such as the 0,1,2 that pandas writes is a header; None if it may be data."""
    tops = [cell for cell in row if is_number(cell)]
    others = [cell for k, cell in enumerate(row) if not is_number(cell) and (cell or k)]
    if not tops or not below or any(is_missing(cell) or re.search(r"\d", cell) for cell in others):
        return False
    columns = zip(row, transposed(below, min(len(row), shape.cells)), strict=False)
    numbers = [[*filter(is_number, cells)] for top, cells in columns if is_number(top)]
    floats = _written_as_floats([cell for cells in numbers for cell in cells])
    if len(tops) > 2 and tops[-1] == "0" and _counts_from(0, tops[:-1]):  # x and y, joined
        return floats
    years = len(tops) > 1 and re.fullmatch(r"(19|20)\d\d", tops[0])
    if not _counts_from(int(tops[0]) if years else 0, tops):
        return False
    if any(k in shape.numeric and not is_number(top) for k, top in enumerate(row)):
        return True
    sizes = [[*map(abs, values(cells))] for cells in numbers if cells]
    far = any(min(column) >= 20 * k for k, column in enumerate(sizes, 1))
    # Above a rising series such as 100, 200, 300, a 0 may just be its start.
    return True if not years and (floats or far and sizes[0] != sorted(sizes[0])) else None


def _written_as_floats(cells: list[str]) -> bool:
    """Whether whatever wrote these would have written 0.0 and not 0."""
    if any(cell.lstrip("+-").isdigit() for cell in cells):
        return False
    return len(cells) >= 20 or any(cell.endswith((".0", ",0")) for cell in cells)


def _counts_from(first: int, cells: list[str]) -> bool:
    return cells == [str(first + k) for k in range(len(cells))]
