"""Charts of an output that has an element for each pass: both curves, and the gap between them."""

from typing import NamedTuple

import numpy as np

from pyport.core.compare import TOLERANCE, Expected, expectations, is_vector
from pyport.core.results import Result
from pyport.core.runs import Reference
from pyport.core.values import Array

_LEAST_PASSES = 10
_POINTS = 400
_WIDE_RANGE = 1000  # beyond this ratio, a scale is logarithmic
_GAP_DECADES = -16.0, 2.0


class Scale(NamedTuple):
    low: float
    high: float
    logarithmic: bool = False

    def heights(self, values: Array | float) -> Array:
        """As percentages from the top. What is far outside is drawn just outside."""
        values = np.log10(np.maximum(values, 1e-320)) if self.logarithmic else values
        return np.asarray(100 * ((self.high - values) / (self.high - self.low))).clip(-5, 105)

    def ticks(self) -> list[tuple[float, str]]:
        marks = np.linspace(self.high, self.low, 3)
        marks = 10**marks if self.logarithmic else marks
        digits = next((n for n in range(2, 8) if len({f"{m:.{n}g}" for m in marks}) == 3), 8)
        return [(50.0 * k, f"{mark:.{digits}g}") for k, mark in enumerate(marks)]


class Chart(NamedTuple):
    """Positions are percentages, from the top left."""

    title: str
    lines: dict[str, str]  # SVG points, by series
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    remarks: list[str]
    harmless: float | None = None  # below this height, a gap is only rounding


@np.errstate(all="ignore")
def charts(reference: Reference, result: Result) -> list[Chart]:
    passes = result.evidence.passes[0] if result.evidence else 0
    if passes < _LEAST_PASSES or result.allowed.conventions:  # then equal is not what is asked
        return []
    found = []
    for name, expected in zip(
        reference.outputs, expectations(reference.runs[result.case]), strict=False
    ):
        python = result.outputs.get(name)
        if not isinstance(expected, Expected) or python is None:
            continue
        both = expected.value, python
        if expected.value.size == passes and all(map(_is_curve, both)) and expected.finite.any():
            found += _pair_of_charts(name, expected, python.ravel())
    return found


def _is_curve(values: Array) -> bool:
    return values.size > 1 and is_vector(values) and not np.iscomplexobj(values)


def _pair_of_charts(name: str, expected: Expected, python: Array) -> list[Chart]:
    octave = expected.value.ravel()
    shared, count = sorted([len(octave), len(python)])
    scale, remarks = _scale(octave, python), []
    if len(python) != len(octave):
        remarks.append(f"Python's has {len(python):,} elements, and Octave's {len(octave):,}.")
    same = (octave[:shared] == python[:shared]) | np.isnan(octave[:shared]) & np.isnan(
        python[:shared]
    )
    gap = np.where(same, 0, np.abs(python[:shared] - octave[:shared]))
    error = np.nan_to_num(TOLERANCE * gap / expected.strict.ravel()[:shared], nan=np.inf)
    outside = np.flatnonzero(~(np.abs(scale.heights(python[:shared]) - 50) <= 51) & ~same)
    if outside.size:
        remarks.append(
            f"Python's curve leaves this chart at pass {outside[0] + 1:,}; "
            f"it ends at {python[-1]:.3g}."
        )
    title = f"{name}, after each pass" + (" (logarithmic scale)" if scale.logarithmic else "")
    curves = _chart(title, {"octave": octave, "python": python}, scale, count, remarks)
    if error.max() <= TOLERANCE:
        rounding = f"The largest gap, {error.max():.0e} of the value, is harmless rounding."
        remarks.append(f"They agree in all {shared:,} passes that both have.")
        remarks += [rounding] if error.max() else []
        return [curves]
    decades = Scale(*_GAP_DECADES, logarithmic=True)
    remark = (
        f"A gap in the shaded band, below {TOLERANCE:g}, is harmless rounding. "
        f"This one first rises above it at pass {np.argmax(error > TOLERANCE) + 1:,}."
    )
    error = error.clip(10**decades.low, 10**decades.high)
    gaps = _chart("The gap, relative to Octave's value", {"gap": error}, decades, count, [remark])
    ticks = [(0.0, f"≥ {10**decades.high:g}"), *gaps.y_ticks[1:]]
    return [curves, gaps._replace(y_ticks=ticks, harmless=float(decades.heights(TOLERANCE)))]


def _scale(octave: Array, python: Array) -> Scale:
    """Fitted to Octave's curve, and to as much of Python's as will not flatten that."""
    octave, python = octave[np.isfinite(octave)], python[np.isfinite(python)]
    logarithmic = bool(0 < _WIDE_RANGE * octave.min() < octave.max())
    if logarithmic:
        octave, python = np.log10(octave), np.log10(python[python > 0])
    low, high = octave.min(), octave.max()
    room = high - low or abs(high) or 1.0
    low = max(python.min(initial=low), low - room)
    high = min(python.max(initial=high), high + room)
    return Scale(low, high if high > low else low + room, logarithmic)


def _chart(
    title: str, series: dict[str, Array], scale: Scale, count: int, remarks: list[str]
) -> Chart:
    lines = {}
    for name, values in series.items():
        heights = scale.heights(values)
        # Of each stretch, the highest and lowest point, so that thinning hides no spike.
        stretches = np.array_split(np.flatnonzero(~np.isnan(heights)), _POINTS)
        kept = {k for s in stretches if s.size for k in s[np.argsort(heights[s])[[0, -1]]]}
        lines[name] = " ".join(
            f"{100 * k / (count - 1):.2f},{heights[k]:.1f}" for k in sorted(kept)
        )
    marks = sorted({1, *(round(count * k / 3) for k in (1, 2, 3))})
    x_ticks = [(100 * (mark - 1) / (count - 1), str(mark)) for mark in marks]
    return Chart(title, lines, x_ticks, scale.ticks(), remarks)
