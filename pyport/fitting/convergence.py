"""What a descent will do on a problem, read from its singular values: where to, and how fast."""

import math

import numpy as np

from pyport.fitting.reduction import Reduced
from pyport.regression import Array

CLOSE = 1e-6  # how near to least squares counts as converged


class Outlook:
    def __init__(self, reduced: Reduced, mu: Array, sigma: Array) -> None:
        x, _ = reduced.problem(mu, sigma)
        _, singular, directions = np.linalg.svd(x, full_matrices=False)
        self.best, slack = _least_squares(reduced, mu, sigma)
        self.unique = not slack
        rank = len(self.best) - slack
        # Along each direction, a step leaves 1 - alpha * curvature of the error.
        self.curvatures, self._directions = singular[:rank] ** 2 / len(x), directions[:rank]
        self.stable_alpha = 2 / float(self.curvatures[0])
        # Each element is judged relative to itself, or if it is near 0, to the data.
        *spreads, spread = reduced.deviations
        level = math.hypot(spread, reduced.means[-1]) or 1
        natural = np.array([level, *((spread or level) * sigma / spreads)])
        self._scale = np.maximum(np.abs(self.best), 1e-4 * natural)

    @property
    def alpha(self) -> float:
        """A rate that never overshoots: half the largest stable one, cut to two digits."""
        unit = 10.0 ** (math.floor(math.log10(self.stable_alpha / 2)) - 1)
        return float(f"{math.floor(self.stable_alpha / 2 / unit + 1e-9) * unit:.2g}")

    def distance(self, theta: Array) -> float:
        """The largest relative gap between theta and least squares."""
        return float((np.abs(theta - self.best) / self._scale).max())

    def iterations(self, alpha: float, distance: float) -> float:
        """How many steps from theta = 0 are sure to come this near. May be infinite."""
        shares = np.abs(self._directions * (self._directions @ self.best)[:, None]) / self._scale
        excess = shares.max(axis=1) * len(shares) / distance
        step = alpha * self.curvatures
        with np.errstate(all="ignore"):
            counts = np.log(excess) / -np.log1p(-np.minimum(step, 2 - step))
        return float(np.ceil(np.abs(counts[excess > 1]).max(initial=1)))


def _least_squares(reduced: Reduced, mu: Array, sigma: Array) -> tuple[Array, int]:
    """The best theta, and how many directions the data leave open.

    If there are any, it is the shortest of the best, which is the one that descent from 0 finds.
    """
    means, spreads = reduced.means[:-1], reduced.deviations[:-1]
    left, singular, right = np.linalg.svd(reduced.centred[:, :-1] / spreads, full_matrices=False)
    noise = 1e-14 * math.sqrt(len(means)) * max(10, float(np.abs(means / spreads).max()))
    rank = max(1, int((singular > noise).sum()))
    weights = right[:rank].T @ (left[:, :rank].T @ reduced.centred[:, -1] / singular[:rank])

    def as_theta(slopes: Array, level: float) -> Array:
        return np.array([level - slopes @ (means - mu), *(slopes * sigma)])

    best = as_theta(weights / spreads, reduced.means[-1])
    if rank < len(means):
        idle = np.linalg.qr(np.array([as_theta(row / spreads, 0) for row in right[rank:]]).T)[0]
        best -= idle @ (idle.T @ best)
    return best, len(means) - rank
