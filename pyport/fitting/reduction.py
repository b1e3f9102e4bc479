"""Shrink a tall table to a few rows that have the same cost for every theta, and to a sample."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from pyport.regression import Array

BLOCK_ROWS = 640  # small enough to stay in the processor's cache, and on one BLAS thread
SAMPLE_ROWS = 2000


class Reduced(NamedTuple):
    rows: int  # m, of the whole table
    means: Array  # (n + 1,), of the features and the target
    centred: Array  # (k, n + 1): stands for [x y] less its means

    @property
    def deviations(self) -> Array:
        """The standard deviation of each column, with Octave's divisor."""
        return np.asarray(np.hypot.reduce(self.centred) * np.sqrt(self.rows / (self.rows - 1)))

    def problem(self, mu: Array | float, sigma: Array | float) -> tuple[Array, Array]:
        """The x, with its column of ones, and the y that stand for (x - mu) / sigma and y."""
        table = np.zeros((len(self.centred) + 1, len(self.means) + 1))
        table[0], table[1:, 1:] = [1, *self.means], self.centred
        table[0, 1:-1] -= mu
        table[:, 1:-1] /= sigma
        table *= np.sqrt(len(table))
        return table[:, :-1], table[:, -1]


def reduce_table(blocks: Iterable[Array]) -> Reduced:
    """Reduce [x y], given in blocks of rows, to at most n + 2 rows.

    The cost is |A v|^2 / 2m, with A = [1 x y] and v = [theta, -1]. If A = QR, then |A v| = |R v|,
    since Q keeps lengths; and the R of [R; more rows] is the R of all the rows. So R, times the
    square root of its rows over m, gives gradientDescentMulti the same costs and the same steps.
    R's first row holds the column means, and the rest of it the columns less their means.
    """
    R: Any
    m, R, origin = 0, np.empty(0), np.empty(0)
    for block in blocks:
        if not m and len(block):
            # Measuring from the first row keeps the digits of a column such as 1e9 + small.
            R, origin = np.empty((0, block.shape[1] + 1)), block[0].copy()
        for start in range(0, len(block), BLOCK_ROWS):
            rows = block[start : start + BLOCK_ROWS]
            A = np.empty((len(R) + len(rows), R.shape[1]))
            A[: len(R)], A[len(R) :, 0], A[len(R) :, 1:] = R, 1, rows - origin
            R = np.linalg.qr(A, mode="r")
        m += len(block)
    return Reduced(m, origin + R[0, 1:] / R[0, 0], R[1:, 1:] / np.sqrt(m))


def reduce_and_sample(blocks: Iterable[Array]) -> tuple[Reduced, Array]:
    """Both in one pass, so that a file is read once."""
    sample = Sample()
    with np.errstate(all="ignore"):
        reduced = reduce_table(map(sample.take, blocks))
    return reduced, sample.rows


class Sample:
    """An even sample of the rows that pass by: those that draw the smallest lots."""

    def __init__(self) -> None:
        self.rows, self._lots, self._seen = np.empty(0), np.empty(0), 0

    def take(self, block: Array) -> Array:
        # Multiples of the golden ratio scatter evenly, and fall in with no period of the data.
        turns = np.arange(self._seen, self._seen + len(block)) * 0.6180339887498949
        lots = turns - np.floor(turns)
        drawn = lots < (self._lots.max() if len(self._lots) == SAMPLE_ROWS else 1)
        rows = np.concatenate([self.rows.reshape(-1, block.shape[1]), block[drawn]])
        lots = np.concatenate([self._lots, lots[drawn]])
        kept = np.sort(np.argsort(lots)[:SAMPLE_ROWS])
        self.rows, self._lots, self._seen = rows[kept], lots[kept], self._seen + len(block)
        return block
