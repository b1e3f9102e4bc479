"""`pyport.fit`: a fit, joined to its text and its figures."""

import html
import os
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from pyport.fitting.model import Fit, fit_arrays
from pyport.view.fit import fit_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Model(Fit):
    """A fit that displays itself, in a terminal or in Jupyter."""

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """The sheet of figures; written to `path` too, if one is given."""
        from pyport.view.plots import sheet

        return sheet(self, path)

    def __repr__(self) -> str:
        return fit_text(self)

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"


def fit(
    x: ArrayLike,
    y: ArrayLike,
    *,
    alpha: float | None = None,
    iterations: int | None = None,
    normalize: bool = True,
) -> Model:
    """Fit y to the columns of x, which needs no column of ones.

    With no alpha, a stable one is chosen. With no count, the descent runs until theta is within
    1e-6 of least squares, and raises ValueError if it cannot get there.
    """
    return Model(**vars(fit_arrays(x, y, alpha, iterations, normalize)))
