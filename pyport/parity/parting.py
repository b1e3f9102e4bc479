"""Find the first place where the values part, and follow it back only as far as can be shown."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from pyport.parity.compare import Difference, same_size
from pyport.parity.pairing import Pairing
from pyport.parity.tracks import alike, compare_steps, facing_steps, last, tracks
from pyport.ports.tracing import Traced
from pyport.runs import Run, Site, Step

MAX_SWAPS = 8


class Parting(NamedTuple):
    python: Step
    octave: Step
    difference: Difference
    trigger: Site | None  # an input of that line which was steady until this very pass
    unmatched: list[Site]  # inputs of that line which Octave has no value for
    passes: tuple[int, int]  # how many Octave's loop made, and Python's


def first_parting(
    octave: Run, outputs: list[str], python: Traced, swapped: Callable[[Step], Traced]
) -> Parting | None:
    """`swapped` runs the port again with this step's value forced on it."""
    pairing = Pairing(octave, outputs, python)
    order = {id(step): k for k, step in enumerate(python.steps)}
    parted = [partner.parted for partner in pairing.partners.values() if partner.parted]
    for theirs, ours in sorted(parted, key=lambda pair: order[id(pair[1])]):
        track = pairing.theirs[theirs.site]
        difference = compare_steps(theirs, ours, track)
        if not (difference and difference.kind) or _is_cleared(pairing, ours.site):
            continue
        if cure := _earlier_cause(pairing, theirs, ours, swapped):
            theirs, ours = cure
            difference = compare_steps(theirs, ours, pairing.theirs[theirs.site]) or difference
        while len(inputs := _unmatched(pairing, ours)) == 1 and python.only_passes_on(ours.site):
            ours = inputs[0]
        trigger = next(
            (s.site for s in _ancestors(pairing, ours) if _first_change(pairing, s)), None
        )
        passes = [max((step.turn for step in t), default=0) for t in (octave.trace, python.steps)]
        unmatched = [step.site for step in inputs]
        return Parting(ours, theirs, difference, trigger, unmatched, (passes[0], passes[1]))
    return None


def _is_cleared(pairing: Pairing, site: Site) -> bool:
    """Whether a later value that is computed from this one is right."""
    return site not in pairing.outputs and any(
        source.site == site
        for other, partner in pairing.partners.items()
        if not partner.parted and max(pairing.ours[other]) >= max(pairing.ours[site])
        for source in pairing.python.inputs(last(pairing.ours[other]))
    )


def _unmatched(pairing: Pairing, step: Step) -> list[Step]:
    return [source for source in pairing.python.inputs(step) if not pairing.is_right(source)]


def _ancestors(pairing: Pairing, step: Step) -> list[Step]:
    """The unconfirmed values that this one comes from, earliest first."""
    found = [step]
    for descendant in found:
        known = {other.site for other in found}
        found += [source for source in _unmatched(pairing, descendant) if source.site not in known]
    return found[:0:-1]


def _first_change(pairing: Pairing, step: Step) -> bool:
    before = [other for turn, other in pairing.ours[step.site].items() if 0 < turn < step.turn]
    steady = len(before) >= 3 and all(np.array_equal(s.value, before[0].value) for s in before)  # type: ignore[arg-type]
    return steady and not np.array_equal(step.value, before[0].value)  # type: ignore[arg-type]


def _earlier_cause(
    pairing: Pairing, theirs: Step, ours: Step, swapped: Callable[[Step], Traced]
) -> tuple[Step, Step] | None:
    """An earlier pair of steps such that Octave's value, forced on the port, cures this one."""
    taken = {partner.site for partner in pairing.partners.values()}

    def suspects() -> Iterator[tuple[Step, Step]]:
        for source in _ancestors(pairing, ours):
            for site, track in pairing.theirs.items():
                pairs = facing_steps(track, {source.turn: source}) if site not in taken else []
                yield from (pair for pair in pairs if same_size(pair[0].shape, source.shape))

    for octave, python in islice(suspects(), MAX_SWAPS):
        again = tracks(swapped(python._replace(value=octave.value)).steps)
        cured = again.get(ours.site, {}).get(ours.turn)
        if cured and alike(theirs, cured, pairing.theirs[theirs.site], exactly=True):
            return octave, python
    return None
