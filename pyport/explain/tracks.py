"""A trace, regrouped as each site's values over the passes, and how two such tracks compare."""

from collections.abc import Sequence

import numpy as np

from pyport.core.compare import TOLERANCE, Difference, Expected, same_size
from pyport.core.runs import Site, Step
from pyport.core.values import Value, largest

Track = dict[int, Step]  # by pass


def tracks(trace: Sequence[Step]) -> dict[Site, Track]:
    by_site: dict[Site, Track] = {}
    for step in trace:
        by_site.setdefault(step.site, {})[step.turn] = step
    return by_site


def last(track: Track) -> Step:
    return next(reversed(track.values()))


def is_blank(step: Step) -> bool:
    return step.value is not None and not step.value.any()


def is_placeholder(track: Track) -> bool:
    return all(map(is_blank, track.values()))


def without_ones(step: Step, table: Value) -> Step:
    """Less what belongs to a column of ones that the port's program puts before this table."""
    width = np.shape(table)[1] + 1  # type: ignore[arg-type]
    if step.value is not None and not step.shape and step.value == width and not step.turn:
        return step._replace(value=step.value - 1)  # its count of the columns
    if step.value is None or step.shape[-1:] != (width,):
        return step
    return step._replace(shape=step.value[..., 1:].shape, value=step.value[..., 1:])


def facing_steps(octave: Track, python: Track) -> list[tuple[Step, Step]]:
    """Pass by pass if both are in a loop. Otherwise, or if one grows, their last values."""
    pairs = [(octave[turn], step) for turn, step in python.items() if turn and turn in octave]
    if not pairs or not same_size(pairs[0][0].shape, pairs[0][1].shape):
        pairs = [(last(octave), last(python))]
    return [(a, b) for a, b in pairs if a.value is not None and b.value is not None]


def compare_steps(octave: Step, python: Step, track: Track) -> Difference | None:
    """None if either value was too large to keep.

    A gradient shrinks until it is mostly rounding, so the floor follows the track's first value.
    """
    if octave.value is None or python.value is None:
        return None
    first = next(iter(track.values())).value
    floor = 1e-12 * largest(octave.value, octave.value if first is None else first)
    value = python.value
    folded = value.reshape(len(value), -1, order="F") if value.ndim > 2 and value.size else value
    expected = Expected(octave.value, floor)
    difference = expected.compare(folded)
    if difference.widest and not np.isfinite(folded).all():  # what came before it tells more
        folded = folded.reshape(octave.value.shape)
        earlier = expected.compare(np.where(np.isfinite(folded), folded, octave.value))
        return earlier if earlier.kind else difference
    return difference


def alike(octave: Step, python: Step, track: Track, *, exactly: bool = False) -> bool:
    """Equal, but for sign or transposition, which people choose freely on the way to an output."""
    theirs, ours = octave.value, python.value
    if theirs is None or ours is None or ours.size != theirs.size:
        return False
    if same_size(theirs.shape, ours.shape):  # the usual case, quickly
        gap = np.abs(ours.reshape(theirs.shape) - theirs)
        if (gap < TOLERANCE * np.abs(theirs)).all():
            return True
    versions = [ours] if exactly else [ours, -ours, *[ours.T] * (ours.ndim == 2)]
    differences = (compare_steps(octave, python._replace(value=v), track) for v in versions)
    return any(difference and difference.kind is None for difference in differences)


def is_part_of(octave: Step, python: Step) -> bool:
    """Whether each of Python's numbers is among Octave's, as in a slice or a single element."""
    if (
        octave.value is None
        or python.value is None
        or not 0 < python.value.size < octave.value.size
    ):
        return False
    theirs, ours = np.sort(octave.value, axis=None), python.value.ravel()
    slack = TOLERANCE * np.abs(ours)
    return bool(
        (
            np.searchsorted(theirs, ours - slack) < np.searchsorted(theirs, ours + slack, "right")
        ).all()
    )
