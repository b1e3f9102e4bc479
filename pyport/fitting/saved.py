"""The variables in a .mat file, or in a file from Octave's text `save`."""

import math
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, takewhile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pyport.core.errors import PyportError
from pyport.fitting.refusals import BadLine
from pyport.regression import Array

SAVED_TEXT = re.compile(r"(?m)^# name: \w+\s+# type: ")


class Variable(NamedTuple):
    name: str
    kind: str  # as the file calls it
    shape: tuple[int, ...] = ()  # (rows, columns); empty unless it is a real matrix
    blocks: Callable[[int], Iterator[Array]] = lambda step: iter(())  # this many rows at a time


def in_blocks(matrix: Any, step: int) -> Iterator[Array]:
    return (matrix[start : start + step].astype(float) for start in range(0, len(matrix), step))


def mat_variables(path: Path) -> Iterator[Variable]:
    from scipy.io import loadmat, whosmat

    def read(function: Any, **options: object) -> Any:
        try:
            return function(str(path), appendmat=False, **options)
        except MemoryError:
            raise
        except Exception as error:  # SciPy raises many kinds, for a damaged file or version 7.3
            advice = "save it again with save -v7"
            raise PyportError(f"SciPy cannot read it ({error}); {advice}") from None

    def blocks(name: str, step: int) -> Iterator[Array]:
        matrix = read(loadmat, variable_names=[name])[name]
        if not isinstance(matrix, np.ndarray) or matrix.dtype.kind not in "fiub":
            raise PyportError(f"{name} is complex or sparse; save it as a full, real matrix")
        return in_blocks(matrix, step)

    for name, shape, kind in read(whosmat):
        if len(shape) == 2 and re.fullmatch(r"double|single|logical|u?int\d+", kind):
            yield Variable(name, kind, shape, partial(blocks, name))
        else:
            yield Variable(name, kind if len(shape) <= 2 else f"{len(shape)} dimensions")


def text_variables(path: Path, encoding: str) -> Iterator[Variable]:
    """The numbers stay in the file until they are asked for."""

    def lines(start: int) -> Iterator[str]:
        with path.open(encoding=encoding, errors="replace") as file:
            yield from islice(file, start, None)

    def blocks(name: str, start: int, shape: tuple[int, int], step: int) -> Iterator[Array]:
        (rows, width), done = shape, 0
        own = takewhile(lambda line: line.strip() and line[0] != "#", lines(start))
        damaged = f"{name} should be {rows} by {width} numbers; save it again"
        while block := list(islice(own, step)):
            numbers = _numbers(block, width)
            if numbers is None or len(numbers) != min(step, rows - done):
                faulty = (k for k, line in enumerate(block) if _numbers([line], width) is None)
                raise BadLine(start + done + next(faulty, min(len(block), rows - done)), damaged)
            done += len(block)
            yield numbers
        if done < rows:
            raise BadLine(start + done, damaged)

    if not path.is_file():
        raise PyportError("saved variables cannot be read from a pipe; give the file itself")
    for fields, start in _headings(lines(0)):
        name, kind = fields["name"], fields["type"].removeprefix("global ")
        if kind in ("range", "double_range"):
            [[first, last, increment]] = next(blocks(name, start, (1, 3), 1))
            yield _range(name, first, last, increment)
        elif re.fullmatch(r"(float |bool )?(matrix|scalar)", kind) and "ndims" not in fields:
            shape = _count(fields, "rows", 1), _count(fields, "columns", 1)
            yield Variable(name, kind, shape, partial(blocks, name, start, shape))
        else:
            yield Variable(name, "3 or more dimensions" if kind == "matrix" else kind)


def _headings(lines: Iterator[str]) -> Iterator[tuple[dict[str, str], int]]:
    """Of each variable, its lines such as "# rows: 3", and the index of the line below those."""
    headings: list[dict[str, str]] = []
    for k, line in enumerate(lines):
        if line[0] == "#":
            key, _, value = line[1:].strip().partition(": ")
            if key == "name":
                headings.append({"name": "", "type": ""})
            if headings and (value or key.startswith("base")):
                headings[-1] |= {key: value, "start": str(k + 1)}
    members = 0  # the fields of a struct follow it, written as variables are
    for fields in headings:
        if fields["name"] != "<cell-element>":
            if members:
                members -= 1
            else:
                yield fields, _count(fields, "start", 0)
        if "string" not in fields["type"]:
            members += _count(fields, "length", 0)


def _count(fields: dict[str, str], key: str, default: int) -> int:
    return int(fields[key]) if fields.get(key, "").isdecimal() else default


def _numbers(lines: list[str], width: int) -> Array | None:
    try:
        numbers = np.loadtxt([line.replace("NA", "NaN") for line in lines], comments=None, ndmin=2)
    except ValueError:
        return None
    return numbers if numbers.shape[1] == width else None


def _range(name: str, first: float, last: float, increment: float) -> Variable:
    steps = (last - first) / increment if increment else math.nan
    if not 0 <= steps < 1e9:
        return Variable(name, "range")
    size = math.floor(steps * (1 + 1e-15) + 1e-12) + 1

    def blocks(step: int) -> Iterator[Array]:
        for start in range(0, size, step):
            yield first + increment * np.arange(start, min(start + step, size))[:, None]

    return Variable(name, "range", (size, 1), blocks)
