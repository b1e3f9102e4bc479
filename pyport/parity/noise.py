"""Measure how far rounding can move each output: nudge the inputs, and see what Octave does."""

import numpy as np

from pyport.core.runs import Case, Run
from pyport.core.values import Array, Value, arrays_in, largest, map_arrays, outline
from pyport.octave.calls import Function

FLOOR_LIMIT = 1e-10  # of the data's scale: more noise than this is a jump, or ill-conditioning
NUDGE = 1e-14  # some 45 units in the last place
MARGIN = 16
FEW, MANY = 2, 8  # samples


def measure_noise(function: Function, runs: list[Run], seconds: float) -> None:
    """Set `noise` on each run."""
    # Labels, indices and ties do not survive a nudge. Such runs are tried again, leaving them be.
    for exact_too in (True, False):
        _measure(function, runs, seconds, FEW, exact_too)
        # Where the noise decides the verdict, a few samples could all be small by chance.
        noisy = [run for run in runs if _is_noisy(run) and not (exact_too and _jumped(run))]
        _measure(function, noisy, seconds, MANY, exact_too)
        runs = [run for run in runs if _jumped(run)]


def _is_noisy(run: Run) -> bool:
    pairs = zip(run.noise, run.outputs, strict=False)
    return any(
        (noise > 10 * FLOOR_LIMIT * np.abs(array)).any()
        for noise, output in pairs
        for array in arrays_in(output)
    )


def _jumped(run: Run) -> bool:
    pairs = zip(run.noise, run.outputs, strict=False)
    return not run.noise or any(
        (noise > FLOOR_LIMIT * largest(*run.case.arguments, output)).any()
        for noise, output in pairs
    )


def _measure(
    function: Function, runs: list[Run], seconds: float, count: int, exact_too: bool
) -> None:
    random = np.random.default_rng(0)
    cases = [
        Case(
            "",
            tuple(
                map_arrays(lambda a: _nudge(a, random, exact_too), value)
                for value in run.case.arguments
            ),
        )
        for run in runs
        for _ in range(count)
    ]
    nudged = function.run(cases, seconds)
    for k, run in enumerate(runs):
        samples = nudged[k * count : (k + 1) * count]
        shapes = list(map(outline, run.outputs))
        run.noise = []
        if all(list(map(outline, sample.outputs)) == shapes for sample in samples):
            outputs = zip(run.outputs, *(sample.outputs for sample in samples), strict=True)
            run.noise = list(map(_noise, outputs))


def _noise(versions: tuple[Value, ...]) -> Array:
    spreads = [
        _spread(np.array(same) * 1.0) for same in zip(*map(arrays_in, versions), strict=True)
    ]
    if isinstance(versions[0], np.ndarray):
        return spreads[0]
    return np.array([[max((spread.max(initial=0) for spread in spreads), default=0.0)]])


@np.errstate(all="ignore")
def _nudge(value: Array, random: np.random.Generator, exact_too: bool) -> Array:
    if value.dtype not in (np.float64, np.complex128):
        return value
    nudged = value * (1 + NUDGE * random.uniform(-1, 1, value.shape))
    if exact_too and value.size > 1:
        return np.asarray(nudged)
    return np.where(value == value.astype(np.complex64), value, nudged)  # 3 and 0.5 stay


@np.errstate(all="ignore")
def _spread(versions: Array) -> Array:
    """Infinite where an index changed, or an Inf or NaN came or went: that is never a floor."""
    same = (versions == versions[0]) | (np.isnan(versions) & np.isnan(versions[0]))
    spread = MARGIN * np.where(same, 0, np.abs(versions - versions[0])).max(axis=0)
    whole = (versions == versions.round()).all() and (np.abs(versions) < 1e9).all()
    return np.where(np.isnan(spread) | (whole & (spread > 0)), np.inf, spread).astype(float)
