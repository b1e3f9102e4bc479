"""Measure how far rounding can move each output: nudge the inputs, and see what Octave does."""

import numpy as np

from pyport.octave.calls import Function
from pyport.parity.compare import noise_limit
from pyport.runs import Case, Run, Value

NUDGE = 1e-14  # some 45 units in the last place
MARGIN = 16
SAMPLES = 2


def measure_noise(function: Function, runs: list[Run], seconds: float) -> None:
    """Set `noise` on each run."""
    _measure(function, runs, seconds, exact_too=True)
    # Labels, indices and ties do not survive a nudge. Try those cases again, leaving them be.
    jumped = [r for r in runs if not r.noise or any((n > noise_limit(r)).any() for n in r.noise)]
    _measure(function, jumped, seconds, exact_too=False)


def _measure(function: Function, runs: list[Run], seconds: float, *, exact_too: bool) -> None:
    random = np.random.default_rng(0)
    cases = [
        Case("", tuple(_nudge(value, random, exact_too) for value in run.case.arguments))
        for run in runs
        for _ in range(SAMPLES)
    ]
    nudged = function.run(cases, seconds)
    for k, run in enumerate(runs):
        samples = nudged[k * SAMPLES : (k + 1) * SAMPLES]
        shapes = [output.shape for output in run.outputs]
        run.noise = []
        if all([output.shape for output in sample.outputs] == shapes for sample in samples):
            outputs = zip(run.outputs, *(sample.outputs for sample in samples), strict=True)
            run.noise = [_spread(np.array(versions) * 1.0) for versions in outputs]


@np.errstate(all="ignore")
def _nudge(value: Value, random: np.random.Generator, exact_too: bool) -> Value:
    if value.dtype not in (np.float64, np.complex128):
        return value
    nudged = value * (1 + NUDGE * random.uniform(-1, 1, value.shape))
    if exact_too and value.size > 1:
        return np.asarray(nudged)
    return np.where(value == value.astype(np.complex64), value, nudged)  # 3 and 0.5 stay


@np.errstate(all="ignore")
def _spread(versions: Value) -> Value:
    spread = np.abs(versions[1:] - versions[0]).max(axis=0)
    whole = (versions == versions.round()).all() and (np.abs(versions) < 1e9).all()
    if whole and spread.any():  # a count or an index changed, which is never rounding
        return np.where(spread > 0, np.inf, 0)
    return np.asarray(MARGIN * np.nan_to_num(spread, nan=0, posinf=0), dtype=float)
