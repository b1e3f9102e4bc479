"""The figures of a fit, on one sheet. No display is needed."""

import io
import os
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pyport.core.files import PLOT_SUFFIXES, check_output, replacing
from pyport.fitting.convergence import CLOSE, Outlook
from pyport.fitting.model import Fit, descend, scaling
from pyport.regression import Array, computeCostMulti, gradientDescentMulti
from pyport.view.fit import equation
from pyport.view.text import printable

_DATA, _MODEL = "#0072b2", "#d55e00"
_SERIES = [_DATA, _MODEL, "#009e73", "#cc79a7", "#e69f00", "#555555"]
_MAX_STEPS = 3000  # of any descent that is run only to be drawn


class Sheet(Figure):
    """A figure that Jupyter shows even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format="png")
        return buffer.getvalue()


def sheet(fit: Fit, path: str | os.PathLike[str] | None) -> Figure:
    if path is not None:
        check_output(Path(path), PLOT_SUFFIXES)
    n = len(fit.mu)
    panels: list[Callable[[Any, Fit], None]] = [
        {1: _line, 2: _plane}.get(n, _predicted),
        partial(_features, normalized=False),
        partial(_features, normalized=True),
        _costs,
    ]
    if n <= 2:
        panels += [partial(_contours, normalized=False), partial(_contours, normalized=True)]
    style: Any = {
        "text.parse_math": False,
        "font.family": _fonts(fit.names),
        "font.size": 10.5,
        "axes.titlepad": 16,
    }
    style |= {
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.formatter.limits": (-4, 6),
    }
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        across = len(panels) // 2
        figure = Sheet(figsize=(5.2 * across, 9), dpi=110, layout="constrained")
        for k, panel in enumerate(panels, 1):
            panel(
                figure.add_subplot(2, across, k, projection="3d" if panel is _plane else None), fit
            )
        sampled = f" ({len(fit.sample):,} drawn)" if len(fit.sample) < fit.rows else ""
        title = printable(equation(fit)) if n <= 3 else f"{_name(fit, -1)} from {n} features"
        state = "" if fit.converged else ", not yet converged"
        run = f"alpha {fit.alpha:g}, {fit.iterations} iterations{state}"
        figure.suptitle(f"{title[:150]}\n{fit.rows:,} rows{sampled}, {run}", fontsize=13)
        if path is not None:
            with replacing(Path(path)) as draft:
                figure.savefig(draft)
    return figure


def _fonts(names: list[str]) -> list[str]:
    """The usual font, then installed ones for any letters that it lacks, such as Korean."""
    families = ["DejaVu Sans"]
    lacking = {ord(letter) for name in names for letter in name if not letter.isascii()}
    fonts = sorted(
        font_manager.fontManager.ttflist,
        key=lambda f: (f.name != families[0], "Sans" not in f.name),
    )
    for font in fonts:
        if (
            lacking
            and font.style == "normal"
            and font.weight == 400
            and "Last Resort" not in font.name
        ):
            covered = lacking & font_manager.get_font(font.fname).get_charmap().keys()
            families += [font.name] * bool(covered)
            lacking -= covered
    return families


def _name(fit: Fit, k: int) -> str:
    name = printable(fit.names[k])
    return name if len(name) <= 30 else name[:29] + "…"


def _dots(fit: Fit) -> dict[str, Any]:
    return {"s": 28, "alpha": 0.85} if len(fit.sample) < 300 else {"s": 6, "alpha": 0.4, "lw": 0}


def _line(axes: Any, fit: Fit) -> None:
    x, y = fit.sample.T
    ends = np.array([x.min(), x.max()])
    axes.scatter(x, y, color=_DATA, label="data", **_dots(fit))
    axes.plot(ends, fit.predict(ends), color=_MODEL, lw=2, label="fitted line")
    axes.set(title="The data and the fitted line", xlabel=_name(fit, 0), ylabel=_name(fit, 1))
    axes.legend()


def _plane(axes: Any, fit: Fit) -> None:
    a, b, y = fit.sample.T
    grid = np.meshgrid(np.linspace(a.min(), a.max(), 8), np.linspace(b.min(), b.max(), 8))
    heights = fit.predict(np.column_stack([side.ravel() for side in grid])).reshape(8, 8)
    axes.plot_surface(
        *grid, heights, color=_MODEL, alpha=0.25, edgecolor=_MODEL, lw=0.3, shade=False
    )
    axes.scatter(a, b, y, color=_DATA, depthshade=False, **_dots(fit))
    axes.set(title="The data and the fitted plane", xlabel=_name(fit, 0), ylabel=_name(fit, 1))
    axes.set_zlabel(_name(fit, 2), labelpad=14)
    axes.tick_params(labelsize=9)
    axes.tick_params(axis="z", pad=7)
    axes.locator_params(nbins=4)
    axes.set_box_aspect(None, zoom=0.95)
    # Look up the slope and a little from the side, so that the plane is never seen edge-on.
    rises = np.abs(fit.coefficients[1:]) * np.ptp(fit.sample[:, :2], axis=0)
    steepest = int(np.argmax(rises))
    turn = 180 * (fit.coefficients[1 + steepest] > 0) + 90 * steepest
    axes.view_init(elev=22, azim=turn + (50 if steepest == 0 else -50))


def _predicted(axes: Any, fit: Fit) -> None:
    y = fit.sample[:, -1]
    axes.scatter(y, fit.predict(fit.sample[:, :-1]), color=_DATA, **_dots(fit))
    axes.axline((y.mean(), y.mean()), slope=1, color=_MODEL, label="a perfect fit")
    name = _name(fit, -1)
    axes.set(title="Predicted against actual", xlabel=f"actual {name}", ylabel=f"predicted {name}")
    axes.legend()


def _features(axes: Any, fit: Fit, normalized: bool) -> None:
    mu, sigma = scaling(fit.reduced, normalized)
    x = (fit.sample[:, :-1] - mu) / sigma
    drawn = [
        axes.scatter(column, fit.sample[:, -1], color=colour, marker=marker, **_dots(fit))
        for column, colour, marker in zip(x.T, _SERIES, "o^sDvP", strict=False)
    ]
    some = f" (first {len(drawn)})" if len(drawn) < len(mu) else ""
    axes.set(
        title=f"Features {'after' if normalized else 'before'} normalisation{some}",
        xlabel="(feature − mu) / sigma" if normalized else "feature, in its own units",
        ylabel=_name(fit, -1),
    )
    axes.legend(
        drawn, [_name(fit, k) for k in range(len(drawn))], markerscale=(28 / _dots(fit)["s"]) ** 0.5
    )


def _costs(axes: Any, fit: Fit) -> None:
    x, y = fit.reduced.problem(fit.mu, fit.sigma)
    zero = np.zeros(x.shape[1])
    steps = int(np.clip(fit.iterations, 20, max(20, min(_MAX_STEPS, 60_000 // len(zero)))))
    rates = [fit.alpha * factor for factor in (10, 3, 1, 0.3, 0.1, 0.03)]
    rates = [rate for rate in rates if rate < fit.outlook.stable_alpha][:4]
    costs = []
    for rate, colour in zip(rates, [_DATA, *_SERIES[2:]], strict=False):
        costs = [computeCostMulti(x, y, zero), *gradientDescentMulti(x, y, zero, rate, steps)[1]]
        used = rate == fit.alpha
        label = f"alpha {rate:.3g}{' (used)' * used}"
        axes.plot(costs, color=_MODEL if used else colour, lw=2.5 if used else 1.3, label=label)
    axes.set(
        title="Cost by iteration, at several learning rates", xlabel="iteration", ylabel="cost J"
    )
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    if costs[0] > 100 * fit.cost_at(fit.least_squares) > 0:
        axes.set(yscale="log", ylabel="cost J (log scale)")
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter("")
    axes.legend()


def _contours(axes: Any, fit: Fit, normalized: bool) -> None:
    """The cost over the last two thetas, with the intercept, if it is a third, at its best."""
    mu, sigma = scaling(fit.reduced, normalized)
    outlook, (x, y) = Outlook(fit.reduced, mu, sigma), fit.reduced.problem(mu, sigma)
    own = normalized == fit.normalized
    alpha = fit.alpha if own else outlook.alpha
    wanted = (
        fit.iterations if own else min(outlook.iterations(alpha, CLOSE), max(fit.iterations, 1500))
    )
    steps = int(np.clip(wanted, 1, 10 * _MAX_STEPS))
    stops = np.unique(np.geomspace(1, steps, 120).round().astype(int)).tolist()
    path = np.array([np.zeros(x.shape[1]), *descend(x, y, alpha, stops)])[:, -2:]
    best = outlook.best[-2:]
    low, high = np.minimum(path.min(axis=0), best), np.maximum(path.max(axis=0), best)
    reach = np.maximum(high - low, 0.7 * (high - low).max() * normalized)
    reach = np.where(reach > 0, reach, 1)
    middle = (low + high + best) / 3
    a, b = np.meshgrid(
        *(np.linspace(m - 0.85 * r, m + 0.85 * r, 200) for m, r in zip(middle, reach, strict=True))
    )
    heights = _rise(x, np.stack([a - best[0], b - best[1]], axis=-1))
    axes.contour(
        a, b, heights, np.linspace(0, heights.max(), 16)[1:], colors="#8a97a5", linewidths=0.8
    )
    axes.plot(*path.T, ".-", color=_MODEL, lw=1.2, ms=4, label=f"{steps} steps at alpha {alpha:g}")
    axes.plot(0, 0, "o", color=_MODEL, mfc="white", label="start")
    axes.plot(*best, "*", color=_DATA, ms=13, label="least squares")
    names = ["intercept", *(_name(fit, k) for k in range(len(mu)))][-2:]
    axes.set(
        title=f"Cost contours and descent, {'scaled' if normalized else 'unscaled'}",
        xlabel=f"theta for {names[0]}",
        ylabel=f"theta for {names[1]}",
    )
    axes.locator_params(nbins=5)
    axes.legend(loc="best", fontsize=9)


def _rise(x: Array, offsets: Array) -> Array:
    """The root of how far the cost stands above its least, at these offsets from the best theta."""
    R = np.linalg.qr(x).R[-2:, -2:]
    return np.asarray(np.linalg.norm(offsets @ R.T, axis=-1))
