"""The variables in a .mat file, or in a file from Octave's text `save`."""

import math
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pyport.fitting.cells import NUMBER
from pyport.fitting.refusals import Unclear
from pyport.regression import Array

SAVED_TEXT = re.compile(r"(?m)^# name: \w+\s+# type: ")
_PLAIN = re.compile(r"(global |float )*(matrix|scalar)")
_RANGE = re.compile(r"(global )?(double_)?range")
_REAL = re.compile(r"double|single|logical|u?int\d+")


class Variable(NamedTuple):
    name: str
    kind: str  # as the file calls it
    shape: tuple[int, ...] = ()  # (rows, columns); empty unless it is a real matrix
    blocks: Callable[[int], Iterator[Array]] = lambda step: iter(())  # this many rows at a time

    @property
    def has_numbers(self) -> bool:
        return bool(self.shape) and 0 not in self.shape


def mat_variables(path: Path) -> list[Variable]:
    from scipy.io import loadmat, whosmat

    def read(function: Any, **options: object) -> Any:
        try:
            return function(str(path), appendmat=False, **options)
        except MemoryError:
            raise
        except Exception as error:  # SciPy raises many kinds, for a damaged file or version 7.3
            raise Unclear(
                None, f"SciPy cannot read it ({error}); save it again with save -v7"
            ) from None

    def blocks(name: str, step: int) -> Iterator[Array]:
        matrix = read(loadmat, variable_names=[name])[name]
        if not isinstance(matrix, np.ndarray) or matrix.dtype.kind not in "fiub":
            raise Unclear(None, f"{name} is complex or sparse; save it as a full, real matrix")
        return in_blocks(matrix, step)

    return [
        Variable(name, kind, shape, partial(blocks, name))
        if _REAL.fullmatch(kind) and len(shape) == 2
        else Variable(name, kind if len(shape) <= 2 else f"{len(shape)} dimensions")
        for name, shape, kind in read(whosmat)
    ]


def in_blocks(matrix: Any, step: int) -> Iterator[Array]:
    for start in range(0, len(matrix), step):
        yield matrix[start : start + step].astype(float)


class _Entry(NamedTuple):
    fields: dict[str, str]  # from its lines such as "# rows: 3"
    lines: range  # the indices of the lines below those


def text_variables(path: Path, encoding: str) -> list[Variable]:
    """The numbers stay in the file until they are asked for."""

    def lines(within: range) -> Iterator[str]:
        with path.open(encoding=encoding, errors="replace") as file:
            yield from islice(file, within.start, within.stop)

    if not path.is_file():
        raise Unclear(None, "saved variables cannot be read from a pipe; give the file itself")
    variables, members = [], 0
    for entry in _entries(lines(range(2**62))):
        name, kind = entry.fields["name"], entry.fields.get("type", "")
        if name != "<cell-element>":
            if members:
                members -= 1
            else:
                variables.append(_variable(entry, partial(lines, entry.lines)))
        if "string" not in kind:  # the fields of a struct follow it, written as variables are
            members += _count(entry, "length", 0)
    return variables


def _entries(lines: Iterator[str]) -> list[_Entry]:
    found: list[tuple[dict[str, str], list[int]]] = []
    k = 0
    for k, line in enumerate(lines):
        if line[0] == "#":
            key, _, value = line[1:].strip().partition(": ")
            if key == "name":
                found.append(({}, []))
            if found and (value or key.startswith("base")):
                found[-1][0][key] = value
                found[-1][1].append(k)
    ends = [indices[0] for _, indices in found[1:]] + [k + 1]
    return [
        _Entry(fields, range(indices[-1] + 1, end))
        for (fields, indices), end in zip(found, ends, strict=False)
    ]


def _count(entry: _Entry, field: str, default: int) -> int:
    text = entry.fields.get(field, "")
    return int(text) if text.isdecimal() else default


def _variable(entry: _Entry, lines: Callable[[], Iterator[str]]) -> Variable:
    name, kind = entry.fields["name"], entry.fields.get("type", "")
    if _RANGE.fullmatch(kind):
        [[base, limit, step]] = next(_rows(entry, lines, (1, 3), 1))
        count = (limit - base) / step if step else math.nan
        if 0 <= count < 1e9:
            size = math.floor(count * (1 + 1e-15) + 1e-12) + 1
            return Variable(name, kind, (size, 1), partial(_range, base, step, size))
    if not _PLAIN.fullmatch(kind) or "ndims" in entry.fields:
        return Variable(name, "3 or more dimensions" if kind == "matrix" else kind)
    shape = (_count(entry, "rows", 1), _count(entry, "columns", 1))
    return Variable(name, kind, shape, partial(_rows, entry, lines, shape))


def _range(base: float, increment: float, size: int, step: int) -> Iterator[Array]:
    for start in range(0, size, step):
        yield base + increment * np.arange(start, min(start + step, size), dtype=float)[:, None]


def _rows(
    entry: _Entry, lines: Callable[[], Iterator[str]], shape: tuple[int, int], step: int
) -> Iterator[Array]:
    (rows, width), source = shape, lines()
    damaged = f"{entry.fields['name']} should be {rows} by {width} numbers; save it again"
    for start in range(0, rows, step):
        count = min(step, rows - start)
        block = [line.replace("NA", "NaN") for line in islice(source, count)]
        try:
            numbers = np.loadtxt(block, ndmin=2) if "".join(block[:1]).strip() else np.empty(0)
        except ValueError:
            numbers = np.empty(0)
        if numbers.shape != (count, width):
            faulty = (k for k, line in enumerate(block) if not _is_row(line, width))
            raise Unclear(entry.lines.start + start + next(faulty, len(block)), damaged)
        if start + count == rows and any(line.strip() for line in source):
            raise Unclear(entry.lines.start + rows, damaged)
        yield numbers


def _is_row(line: str, width: int) -> bool:
    cells = line.split()
    return len(cells) == width and all(
        NUMBER.fullmatch(cell) or cell in ("NaN", "Inf", "-Inf") for cell in cells
    )
