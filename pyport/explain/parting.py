"""Find the first place where the values part, and follow it back only as far as can be shown."""

import math
from collections.abc import Callable, Mapping
from itertools import islice

from pyport.core.compare import Difference, same_size
from pyport.core.explanation import Lead, Parting
from pyport.core.runs import Site, SiteKind, Step
from pyport.explain.pairing import Pairing
from pyport.explain.tracks import alike, compare_steps, facing_steps, tracks
from pyport.python.source import Source
from pyport.python.tracing import Traced

MAX_SWAPS = 8

Swapped = Callable[[Step], Traced]  # runs the port again, with this step's value forced on it


def first_parting(
    pairing: Pairing, sources: Mapping[str, Source], swapped: Swapped | None = None
) -> Parting | None:
    python, found = pairing.python, []
    for site, partner in pairing.partners.items():
        # What a helper gave on the last of many calls says nothing about where that went wrong.
        if site in python.repeated and python.functions[site] != python.entry:
            continue
        if partner.parted:
            theirs, ours = partner.parted
            difference = compare_steps(theirs, ours, pairing.theirs[theirs.site])
            if difference and difference.kind:
                found.append((_source_of(pairing, ours), theirs, ours, difference))
    if not found:
        return None
    found = [
        own for own in found if _idle(pairing, *own[:2])
    ] or found  # the rest follows from that
    order = {id(step): k for k, step in enumerate(python.steps)}
    source, theirs, ours, difference = min(found, key=lambda f: (order[id(f[0])], order[id(f[2])]))
    turning = _stop(pairing, source) or _idle(pairing, source, theirs)
    if swapped and not turning and (cure := _earlier_cause(pairing, theirs, ours, swapped)):
        theirs, ours = cure
        difference = compare_steps(theirs, ours, pairing.theirs[theirs.site]) or difference
        source = _source_of(pairing, ours)
    turning = turning or _first_run(pairing, source)
    origin, lead = turning or (source.site, Lead.ITSELF if source is ours else Lead.PASSED_ON)
    unconfirmed = tuple(step.site for step in _unmatched(pairing, source) if origin == source.site)
    places = {s: sources[s.file].place(s.line) for s in (ours.site, origin, *unconfirmed)}
    sites = ours.site, theirs.site
    turn = ours.turn if lead is Lead.STOPS else _first_turn(pairing, theirs, ours, difference)
    return Parting(*sites, turn, difference, origin, lead, unconfirmed, pairing.passes, places)


def _first_turn(pairing: Pairing, theirs: Step, step: Step, difference: Difference) -> int:
    """Values that could be compared only at their ends say no pass, unless they are histories."""
    partner, track = pairing.partners.get(step.site), pairing.ours[step.site]
    if not theirs.turn and not (partner and partner.agreed):
        return 0  # the port's loop works out what is one step in Octave
    if not partner or partner.agreed or step.turn == min(track):
        return step.turn
    where = difference.first.where if difference.first else ()
    return where[0] if len(where) == 1 and math.prod(step.shape) == step.turn else 0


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
    # A helper may return one of Octave's values, and yet not the one that is wanted of it.
    helpers = [s for s in pairing.python.inputs(step) if s.site.kind is SiteKind.RETURN]
    return helpers[0] if len(helpers) == 1 and pairing.python.only_passes_on(step.site) else step


def _ancestors(pairing: Pairing, step: Step) -> list[Step]:
    """The unconfirmed values that this one comes from, earliest first."""
    found = [step]
    for descendant in found:
        known = {other.site for other in found}
        found += [source for source in _unmatched(pairing, descendant) if source.site not in known]
    return found[:0:-1]


def _stop(pairing: Pairing, step: Step) -> tuple[Site, Lead] | None:
    """The line that ends the loop too soon, if all was well until then."""
    python, (wanted, passes) = pairing.python, pairing.passes
    if not python.loop or passes >= wanted or step.turn not in (0, passes, passes - 1):
        return None
    exits = [
        site
        for site, track in pairing.ours.items()
        if site.kind in (SiteKind.BREAK, SiteKind.RETURN) and python.functions[site] == python.entry
        if max(track) == passes
    ]
    looped = [partner for site, partner in pairing.partners.items() if max(pairing.ours[site])]
    # A loop over something else than Octave's has fewer passes too.
    least = max(passes - 1, 1 if exits or step.turn else 3)
    kept = max((len(track) for track in pairing.ours.values()), default=0)  # passes in the trace
    if not any(partner.agreed >= min(least, max(kept - 1, 3)) for partner in looped):
        return None
    if any(p.parted and 0 < p.parted[0].turn == p.parted[1].turn for p in looped) and not exits:
        return None
    return python.guards.get(exits[-1], exits[-1]) if exits else python.loop, Lead.STOPS


def _idle(pairing: Pairing, step: Step, theirs: Step) -> tuple[Site, Lead] | None:
    """The loop, if Octave's changes a value that the port's leaves as it was given."""
    loop, given = pairing.python.loop, any(alike(one, step, {0: one}) for one in pairing.given)
    return (loop, Lead.IDLE) if loop and given and theirs.turn and not step.turn else None


def _first_run(pairing: Pairing, step: Step) -> tuple[Site, Lead] | None:
    """A line that runs for the first time in the very pass where the values part."""
    for source in [*_ancestors(pairing, step), step] if step.turn > 3 else ():
        has_run = any(0 < turn < source.turn for turn in pairing.ours[source.site])
        if source.turn >= step.turn - 1 and not has_run:
            return source.site, Lead.FIRST_RUN
    return None


def _earlier_cause(
    pairing: Pairing, theirs: Step, ours: Step, swapped: Swapped
) -> tuple[Step, Step] | None:
    """An earlier pair of steps, where Octave's value, forced on the port, cures this one."""
    suspects = (
        pair
        for source in _ancestors(pairing, ours)
        if source.site not in pairing.python.repeated
        for track in pairing.spare
        for pair in facing_steps(track, {source.turn: source})
        if same_size(pair[0].shape, source.shape)
    )
    for octave, python in islice(suspects, MAX_SWAPS):
        again = tracks(swapped(python._replace(value=octave.value)).steps)
        cured = again.get(ours.site, {}).get(ours.turn)
        if cured and alike(theirs, cured, pairing.theirs[theirs.site], exactly=True):
            return octave, python
    return None
