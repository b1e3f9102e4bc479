"""Data files to arrays: the one reader for every command."""

import io
import json
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from pyport.core.errors import PyportError
from pyport.core.files import cannot
from pyport.fitting.choices import Choices, Selection
from pyport.fitting.reduction import reduce_table
from pyport.fitting.refusals import BadLine, check_table
from pyport.fitting.saved import SAVED_TEXT, mat_variables, text_variables
from pyport.fitting.text import TextFile
from pyport.fitting.variables import Variables
from pyport.regression import Array


def load(
    path: str | os.PathLike[str],
    *,
    target: str | int | None = None,
    features: Sequence[str | int] | str | int = (),
    header: bool | None = None,
    skip_incomplete: bool = False,
) -> Array:
    """The numbers in a data file, as a (rows, columns) array. A title or header is skipped.

    A column is given by its name, or by its number from 1. The target comes last. Unless
    `features` are given, every column is kept, and so one of text is an error.
    """
    if header not in (None, True, False):
        raise PyportError(f"header is {header!r}; give True or False")
    keys = [features] if isinstance(features, str | int) else list(features)
    choices = Choices(target, keys, header, skip_incomplete, for_load=True)
    return np.concatenate(list(Table(Path(path), choices).blocks()))


def read_table(path: Path, choices: Choices, max_numbers: int) -> tuple[Array, Selection]:
    """A whole table [x y] that can be fitted, and what was taken from the file to make it."""
    table, blocks = Table(path, choices), []
    for block in table.blocks():
        blocks.append(block)
        if sum(part.size for part in blocks) > max_numbers:
            raise PyportError(
                f"{path} has over {max_numbers:,} numbers, the limit here; use part of it"
            )
    check_table(reduce_table(blocks), table.selection)
    return np.concatenate(blocks), table.selection


class Table:
    """The chosen columns of a data file, a block of complete rows at a time."""

    selection: Selection  # known once every block is read

    def __init__(self, path: Path, choices: Choices) -> None:
        self.path, self.choices = path, choices

    def blocks(self, advance: Callable[[int], object] = int) -> Iterator[Array]:
        """`advance` is told how many characters each block took."""
        try:
            with self.path.open("rb") as raw:
                yield from self._complete(self._source(raw, advance))
        except PyportError as error:
            index = error.index if isinstance(error, BadLine) else None
            where = "" if index is None else f", line {index + 1}"
            raise PyportError(f"{self.path}{where}: {error}") from None
        except OSError as error:
            raise cannot("read", self.path, error) from None

    def _source(
        self, raw: io.BufferedReader, advance: Callable[[int], object]
    ) -> TextFile | Variables:
        head = raw.peek(4096)
        if head.startswith(b"MATLAB ") and b"MAT-file" in head[:20]:
            return Variables(mat_variables(self.path), self.choices)
        encoding = json.detect_encoding(head[:4])  # which Unicode, by its first bytes
        if SAVED_TEXT.search(head.decode(encoding, "replace")):
            return Variables(text_variables(self.path, encoding), self.choices)
        return TextFile(io.TextIOWrapper(raw, encoding, errors="replace"), self.choices, advance)

    def _complete(self, source: TextFile | Variables) -> Iterator[Array]:
        """A source gives NaN for a missing value, and says where the first one is."""
        rows = incomplete = missing = 0
        for block in source.blocks():
            rows += len(block)
            if source.first_gap:
                gaps = np.isnan(block)
                block = block[~gaps.any(axis=1)]
                incomplete += len(gaps) - len(block)
                missing += int(gaps.sum())
            if self.choices.skip_incomplete or not incomplete:
                yield block
        if source.first_gap and (incomplete == rows or not self.choices.skip_incomplete):
            line, gap = source.first_gap
            option = self.choices.spelt("--skip-incomplete", "skip_incomplete=True")
            way = "choose other columns" if incomplete == rows else f"give {option} to use the rest"
            raise BadLine(
                line,
                f"{gap}. In all, {missing:,} {'value is' if missing == 1 else 'values are'} "
                f"missing, in {incomplete:,} of {rows:,} rows; fill them in, or {way}",
            )
        self.selection = source.selection._replace(skipped_rows=incomplete)
