"""Find the first place where the values part, and follow it back only as far as can be shown."""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from pyport.core.compare import Difference, same_size
from pyport.core.runs import Run, Site, Step
from pyport.explain.pairing import Pairing
from pyport.explain.tracks import alike, compare_steps, facing_steps, is_blank, last, tracks
from pyport.python.scanner import names_in
from pyport.python.tracing import Traced

MAX_SWAPS = 8


class Parting(NamedTuple):
    python: Step
    octave: Step
    difference: Difference
    origin: Site  # the line to look at: that of `python`, or one that is shown to lead to it
    reason: str  # how it is shown, if it is another
    unmatched: list[Site]  # inputs of that line which Octave has no value for


def first_parting(
    octave: Run, outputs: list[str], python: Traced, swapped: Callable[[Step], Traced]
) -> Parting | None:
    """`swapped` runs the port again with this step's value forced on it."""
    pairing = Pairing(octave, outputs, python)
    order = {id(step): k for k, step in enumerate(python.steps)}
    found, entry = [], python.functions[python.steps[-1].site]
    for site, partner in pairing.partners.items():
        # What a helper gave on the last of many calls says nothing about where that went wrong.
        if site in python.repeated and python.functions[site] != entry:
            continue
        if partner.parted and not _is_cleared(pairing, site):
            theirs, ours = partner.parted
            difference = compare_steps(theirs, ours, pairing.theirs[theirs.site])
            if difference and difference.kind:
                found.append((_source_of(pairing, ours), theirs, ours, difference))
    if not found:
        return None
    source, theirs, ours, difference = min(found, key=lambda f: (order[id(f[0])], order[id(f[2])]))
    if cure := _earlier_cause(pairing, theirs, ours, swapped):
        theirs, ours = cure
        difference = compare_steps(theirs, ours, pairing.theirs[theirs.site]) or difference
        source = _source_of(pairing, ours)
    passed_on = f"Line {ours.site.line} only passes on the value from line {source.site.line}."
    origin, reason = _turning_point(pairing, source, theirs) or (
        source.site,
        passed_on * (source is not ours),
    )
    unmatched = [step.site for step in _unmatched(pairing, source) if origin == source.site]
    return Parting(ours, theirs, difference, origin, reason, unmatched)


def _is_cleared(pairing: Pairing, site: Site) -> bool:
    """Whether a later value that is computed from this one is right."""
    return site not in pairing.outputs and any(
        source.site == site
        for other, partner in pairing.partners.items()
        if not partner.parted and max(pairing.ours[other]) >= max(pairing.ours[site])
        if names_in(pairing.python.nodes[other]) & {site.variable, pairing.python.functions[site]}
        for source in pairing.python.inputs(last(pairing.ours[other]))
    )


def _unmatched(pairing: Pairing, step: Step) -> list[Step]:
    return [source for source in pairing.python.inputs(step) if not pairing.is_right(source)]


def _source_of(pairing: Pairing, step: Step) -> Step:
    """Back through lines that do no arithmetic, to the input that was first wrong."""

    def first_wrong(source: Step) -> int:
        steps = pairing.ours[source.site].values()
        return next(s.turn for s in (*islice(steps, 20), source) if not pairing.is_right(s))

    while pairing.python.only_passes_on(step.site) and (inputs := _unmatched(pairing, step)):
        earliest, *others = sorted(inputs, key=first_wrong)
        if others and first_wrong(others[0]) == first_wrong(earliest):
            break
        step = earliest
    return step


def _ancestors(pairing: Pairing, step: Step) -> list[Step]:
    """The unconfirmed values that this one comes from, earliest first."""
    found = [step]
    for descendant in found:
        known = {other.site for other in found}
        found += [source for source in _unmatched(pairing, descendant) if source.site not in known]
    return found[:0:-1]


def _turning_point(pairing: Pairing, step: Step, theirs: Step) -> tuple[Site, str] | None:
    """A line that starts to behave differently in the very pass where the values part."""
    passes = [max(map(max, side.values())) for side in (pairing.theirs, pairing.ours)]
    guards = pairing.python.guards
    for site in pairing.ours:
        if (
            site.variable == "break"
            and passes[1] < passes[0]
            and step.turn in (0, passes[1], passes[1] - 1)
        ):
            return guards.get(site, site), f"It leaves the loop in pass {passes[1]} of {passes[0]}."
    if step.site in guards and step.turn == max(pairing.ours[step.site]) < min(
        theirs.turn, passes[1]
    ):
        return guards[step.site], f"This test keeps line {step.site.line} from running after that."
    for source in [*_ancestors(pairing, step), step] if step.turn > 3 else ():
        before = [s for turn, s in pairing.ours[source.site].items() if 0 < turn < step.turn]
        if source.turn == step.turn and not before:
            return source.site, f"Line {source.site.line} runs for the first time in that pass."
        steady = before[2:] and all(alike(before[0], s, {0: s}, exactly=True) for s in before)
        if (
            source is not step
            and steady
            and not alike(before[0], source, {0: source}, exactly=True)
        ):
            name = source.site.variable
            return source.site, f"It comes from {name}, which was steady until that very pass."
    return None


def _earlier_cause(
    pairing: Pairing, theirs: Step, ours: Step, swapped: Callable[[Step], Traced]
) -> tuple[Step, Step] | None:
    """An earlier pair of steps that is shown to lead to this one.

    Either the two agreed until this pass, or Octave's value, forced on the port, cures this one.
    """
    suspects = [
        (*pair, track)
        for source in _ancestors(pairing, ours)
        for track in pairing.spare
        for pair in facing_steps(track, {source.turn: source})
        if same_size(pair[0].shape, source.shape)
    ]
    for octave, python, track in suspects:
        before = [
            pair
            for pair in facing_steps(track, pairing.ours[python.site])
            if pair[1].turn < python.turn
        ]
        if before and not is_blank(before[-1][0]) and all(alike(*pair, track) for pair in before):
            return octave, python
    swappable = [pair[:2] for pair in suspects if pair[1].site not in pairing.python.repeated]
    for octave, python in swappable[:MAX_SWAPS]:
        again = tracks(swapped(python._replace(value=octave.value)).steps)
        cured = again.get(ours.site, {}).get(ours.turn)
        if cured and alike(theirs, cured, pairing.theirs[theirs.site], exactly=True):
            return octave, python
    return None
