"""An Octave trace in its packed form. Most are never read, so their steps are made on first use."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from pyport.core.runs import Site, Step


class PackedTrace(Sequence[Step]):
    """`table` has a column (site, pass, rows, size, kept) for each step. ValueError if unsound."""

    def __init__(self, sites: list[Site], table: Any, numbers: Any) -> None:
        self._sites, self.numbers = sites, np.ravel(numbers)
        self._table = np.reshape(table, (5, -1)).astype(int)
        site, _, rows, size, kept = self._table
        known = (site >= 1) & (site <= len(sites)) & (rows >= 0) & (kept >= 0) & (kept <= 1)
        whole = (kept == 0) | (size == rows * (size // np.maximum(rows, 1)))
        if not (known & whole & (size >= 0)).all() or size @ kept > self.numbers.size:
            raise ValueError("the steps do not fit their numbers")

    def __len__(self) -> int:
        return len(self._table[0])

    def __getitem__(self, index: Any) -> Any:
        return self._steps[index]

    def __iter__(self) -> Iterator[Step]:
        return iter(self._steps)

    def __repr__(self) -> str:
        return repr(self._steps)

    def __reduce__(self) -> tuple[Any, ...]:
        return PackedTrace, (self._sites, self._table, self.numbers)

    @cached_property
    def _steps(self) -> list[Step]:
        steps, at = [], 0
        for site, turn, rows, size, kept in self._table.T.tolist():
            shape = (rows, size // max(rows, 1))
            value = self.numbers[at : at + size].reshape(shape, order="F") if kept else None
            steps.append(Step(self._sites[site - 1], turn, shape, value))
            at += size * kept
        return steps
