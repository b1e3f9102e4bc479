"""The geometry of the page's two charts: both cost histories, and their difference."""

from typing import NamedTuple

import numpy as np

from pyport.core.runs import Value

_POINTS = 500


class Chart(NamedTuple):
    """Positions are percentages, from the top left."""

    title: str
    lines: dict[str, str]  # SVG points, by series
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]


def history_charts(octave: Value, python: Value) -> list[Chart]:
    count = min(len(octave), len(python))
    if count < 2:
        return []
    octave, python = octave[:count].real, python[:count].real
    with np.errstate(all="ignore"):
        gap = np.where(octave == python, 0, np.abs(python - octave) / np.abs(octave))
    return [
        _chart("J_history: the cost after each iteration", {"octave": octave, "python": python}),
        _chart("Their difference, relative to Octave's value", {"gap": gap}),
    ]


def _chart(title: str, series: dict[str, Value]) -> Chart:
    values = np.concatenate(list(series.values()))
    values = values[np.isfinite(values)]
    low, high = values.min(initial=0), values.max(initial=0)
    high = high if high > low else low + 1
    count = len(next(iter(series.values())))
    starts = np.unique(np.linspace(0, count - 1, _POINTS).astype(int))
    lines = {}
    for name, line in series.items():
        peaks = np.maximum.reduceat(line, starts)  # so that thinning hides no spike
        points = zip(100 * starts / (count - 1), 100 * ((high - peaks) / (high - low)), strict=True)
        lines[name] = " ".join(f"{x:.2f},{y:.2f}" for x, y in points if np.isfinite(y))
    marks = sorted({1, *(round(count * k / 3) for k in (1, 2, 3))})
    x_ticks = [(100 * (mark - 1) / (count - 1), str(mark)) for mark in marks]
    y_ticks = [(100.0 - 50 * k, f"{low + (high - low) / 2 * k:.2g}") for k in range(3)]
    return Chart(title, lines, x_ticks, y_ticks)
