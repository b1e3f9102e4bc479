"""Measure how far rounding can move each output: nudge the inputs, and see what Octave does."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from pyport.core.runs import Case, Run
from pyport.core.values import Array, Value, arrays_in, largest, map_arrays, outline
from pyport.octave.calls import Function
from pyport.octave.probes import persevering

NUDGE = 1e-14  # some 45 units in the last place
SHOVE = 1e-11
MARGIN = 16
FEW, MANY = 2, 8  # samples
FLOOR_LIMIT = 1e-10  # of the data's scale: more noise than this is a jump, or ill-conditioning


# Exact numbers, such as 3 and 0.5, are nudged only in arrays with at least so many long axes.
_ARRAYS, _TABLES, _NONE = 1, 2, math.inf


def measure_noise(function: Function, runs: list[Run], seconds: float) -> list[Run]:
    """The runs, each with its `noise`."""
    if function.habits.solvers:  # slow, and no port shares its rounding: has it converged at all?
        return list(map(_evened, _measured(function, runs, seconds, 1, _NONE)))
    measured = dict(enumerate(runs))

    def measure(chosen: list[int], count: int, exact: float) -> None:
        some = _measured(function, [runs[k] for k in chosen], seconds, count, exact)
        measured.update(zip(chosen, some, strict=True))

    # Labels, indices and ties do not survive a nudge. Such runs are tried again, leaving them be.
    # A table that is inverted is still nudged, as whole numbers can be ill-conditioned too.
    waiting = list(measured)
    for exact in (_ARRAYS, _TABLES, _NONE) if function.habits.inverts else (_ARRAYS, _NONE):
        measure(waiting, FEW, exact)
        # Where the noise decides the verdict, a few samples could all be small by chance.
        settled = [k for k in waiting if _is_settled(measured[k], exact)]
        measure([k for k in settled if _is_noisy(measured[k])], MANY, exact)
        waiting = [k for k in waiting if not _is_settled(measured[k], exact)]
    return list(measured.values())


def is_floor(run: Run) -> bool:
    """Whether rounding moves no output by more than a match allows for."""
    pairs = zip(run.noise, run.outputs, strict=False)
    limits = ((noise, FLOOR_LIMIT * largest(*run.case.arguments, out)) for noise, out in pairs)
    return bool(run.noise) and all((noise <= limit).all() for noise, limit in limits)


def has_converged(run: Run) -> bool:
    """Whether a solver's answer is the problem's own, and not just where it happened to stop."""
    pairs = zip(run.noise, run.outputs, strict=False)
    return all(_most([noise]) <= 1e-4 * largest(output) for noise, output in pairs)


def _evened(run: Run) -> Run:
    """Where a solver has not settled one element of an output, it has settled none."""
    return replace(run, noise=[np.full_like(noise, _most([noise])) for noise in run.noise])


def _is_settled(run: Run, exact: float) -> bool:
    """Whether no nudge was refused or made a jump. A small movement is ill-conditioning."""
    if exact != _ARRAYS or not run.noise:
        return bool(run.noise) and (exact == _NONE or _most(run.noise) < np.inf)
    pairs = zip(run.noise, run.outputs, strict=True)
    return is_floor(run) or all(_most([noise]) <= largest(out) / 1000 for noise, out in pairs)


def _most(noises: list[Array]) -> float:
    return max(float(noise.max(initial=0)) for noise in noises)


def _is_noisy(run: Run) -> bool:
    pairs = zip(run.noise, run.outputs, strict=False)
    return any(
        (noise > 10 * FLOOR_LIMIT * np.abs(array * 1.0)).any()
        for noise, output in pairs
        for array in arrays_in(output)
    )


def _measured(
    function: Function, runs: list[Run], seconds: float, count: int, exact: float
) -> list[Run]:
    random = np.random.default_rng(0)

    def samples(size: float, sides: tuple[int, ...]) -> Iterator[list[Run]]:
        """For each run, `count` nudges, each to every one of the `sides`."""
        seeds = random.integers(1 << 32, size=(len(runs), count))
        cases = [
            _nudged(run.case, size * side, exact, int(seed))
            for run, some in zip(runs, seeds, strict=True)
            for seed in some
            for side in sides
        ]
        way = partial(function.altered, persevering) if function.habits.solvers else function.run
        answers = iter(way(cases, seconds))
        return (list(itertools.islice(answers, count * len(sides))) for _ in runs)

    versions = [[run, *some] for run, some in zip(runs, samples(NUDGE, (1,)), strict=True)]
    # The error of `pinv` can sit still under a nudge. A shove to either side moves it, and what
    # the two shoves rightly do to the answer cancels.
    if function.habits.inverts:
        for run, known, some in zip(runs, versions, samples(SHOVE, (1, -1)), strict=True):
            known += map(partial(_midway, run), some[::2], some[1::2])
    return [replace(run, noise=_noise_of(some)) for run, some in zip(runs, versions, strict=True)]


def _midway(run: Run, up: Run, down: Run) -> Run:
    if not _noise_of([run, up, down]):
        return run
    other = arrays_in(*down.outputs)
    with np.errstate(all="ignore"):
        outputs = [map_arrays(lambda a: a / 2 + next(other) / 2, value) for value in up.outputs]
    return replace(up, outputs=outputs)


def _noise_of(runs: list[Run]) -> list[Array]:
    """How far the other runs' outputs lie from the first's. Nothing, if their sizes differ."""
    outlines = {tuple(map(outline, run.outputs)) for run in runs}
    outputs = zip(*(run.outputs for run in runs), strict=True)
    return list(map(spread_of, outputs)) if len(outlines) == 1 else []


def spread_of(versions: Sequence[Value]) -> Array:
    arrays = zip(*map(arrays_in, versions), strict=True)
    spreads = [_spread(np.array(same) * 1.0) for same in arrays]
    if isinstance(versions[0], np.ndarray):
        return spreads[0]
    return np.array([[_most(spreads) if spreads else 0.0]])


def _nudged(case: Case, size: float, exact: float, seed: int) -> Case:
    random = np.random.default_rng(seed)

    @np.errstate(all="ignore")
    def nudge(value: Array) -> Array:
        if value.dtype not in (np.float64, np.complex128):
            return value
        nudged = value * (1 + size * random.uniform(-1, 1, value.shape))
        if sum(n > 1 for n in value.shape) >= exact:
            return np.asarray(nudged)
        return np.where(value == value.astype(np.complex64), value, nudged)

    return Case("", tuple(map_arrays(nudge, value) for value in case.arguments))


@np.errstate(all="ignore")
def _spread(versions: Array) -> Array:
    """Infinite where an index changed, or an Inf or NaN came or went: that is never a floor."""
    same = (versions == versions[0]) | (np.isnan(versions) & np.isnan(versions[0]))
    spread = MARGIN * np.where(same, 0, np.abs(versions - versions[0])).max(axis=0)
    whole = (versions == versions.round()).all() and (np.abs(versions) < 1e9).all()
    finite = np.isfinite(versions)
    # If rounding decides where an overflow starts, it may start where no sample's did.
    overflows = ~finite.all(axis=0) & (finite != finite[0]).any()
    jumps = np.isnan(spread) | (whole & (spread > 0)) | overflows
    return np.asarray(np.where(jumps, np.inf, spread), float)
