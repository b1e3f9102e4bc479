"""Pair each site in a port's trace with one in Octave's, on evidence.

Their values agree for some passes, or they give the same output, or they have the same name and
size. A site with no such evidence has no partner.
"""

from typing import NamedTuple

from pyport.parity.compare import same_size
from pyport.parity.tracks import Track, alike, facing_steps, is_blank, is_placeholder, last, tracks
from pyport.ports.names import same_argument
from pyport.ports.tracing import Traced
from pyport.runs import Run, Site, Step


class Partner(NamedTuple):
    site: Site  # Octave's; an argument has no file
    parted: tuple[Step, Step] | None  # Octave's and Python's first steps that differ, if any do


class Pairing:
    def __init__(self, octave: Run, outputs: list[str], python: Traced) -> None:
        self.python = python
        self.theirs = {s: t for s, t in tracks(octave.trace).items() if not is_placeholder(t)}
        self.ours = tracks(python.steps)
        arguments = [value for value in octave.case.arguments if value.ndim]
        self.given = [Step(Site("", k, ""), 0, v.shape, v * 1.0) for k, v in enumerate(arguments)]
        self.outputs = python.outputs(outputs)
        self.partners = {site: found for site in self.ours if (found := self._partner(site))}

    def is_right(self, step: Step) -> bool:
        """Whether Octave's trace confirms this value."""
        track = self.ours[step.site]
        if partner := self.partners.get(step.site):
            return not partner.parted or step.turn < partner.parted[1].turn
        return is_placeholder(track) or any(
            alike(*pair, theirs)
            for theirs in self.theirs.values()
            for pair in facing_steps(theirs, {step.turn: step})
        )

    def _partner(self, site: Site) -> Partner | None:
        ours = self.ours[site]
        if site in self.outputs:
            named = [other for other in self.theirs if other.variable == self.outputs[site]]
            return self._compared(self.theirs[named[-1]], ours, exactly=True)[1] if named else None
        if is_placeholder(ours):
            return None
        namesake, best = self._namesake(site), None
        for other, track in self.theirs.items():
            agreed, partner = self._compared(track, ours)
            if partner and not partner.parted:
                return partner
            # A pass or two can agree by chance: from theta = 0, the first step equals theta.
            if partner and (agreed >= 3 or other == namesake):
                best = max(
                    best or (-1, False, partner),
                    (agreed, other == namesake, partner),
                    key=lambda b: b[:2],
                )
        for given in self.given:
            if all(alike(given, step, {0: given}) for step in (last(ours), *ours.values())):
                return Partner(given.site, None)
        return best[2] if best else None

    def _compared(
        self, theirs: Track, ours: Track, *, exactly: bool = False
    ) -> tuple[int, Partner | None]:
        """How many telling passes agree before the two part."""
        pairs, agreed = facing_steps(theirs, ours), 0
        if not pairs:
            return 0, None
        ends = last(theirs), last(ours)
        for pair in pairs:
            if not alike(*pair, theirs, exactly=exactly):
                # Loops over different things are in step only at their ends.
                in_step = agreed or abs(max(ours) - max(theirs)) <= 1
                if in_step or not alike(*ends, theirs, exactly=exactly):
                    return agreed, Partner(pair[0].site, pair if in_step else ends)
                break
            agreed += not is_blank(pair[0])
        unequal = exactly and max(ours) != max(theirs) and not alike(*ends, theirs, exactly=True)
        return agreed, Partner(ends[0].site, ends if unequal else None)

    def _namesake(self, site: Site) -> Site | None:
        """The Octave site of the same name and size: last for last, or nth for nth."""
        function = self.python.functions[site]
        same = [
            other
            for other, track in self.ours.items()
            if (other.variable, self.python.functions[other]) == (site.variable, function)
            if not is_placeholder(track)
        ]
        named = [other for other in self.theirs if same_argument(other.variable, site.variable)]
        named = [other for other in named if other.variable == site.variable] or named
        if not named or (site != same[-1] and len(same) != len(named)):
            return None
        namesake = named[same.index(site) - len(same)]
        pairs = facing_steps(self.theirs[namesake], self.ours[site])
        fits = pairs and same_size(pairs[0][0].shape, pairs[0][1].shape)
        return namesake if fits and not self._rescaled(*pairs[0]) else None

    def _rescaled(self, octave: Step, python: Step) -> bool:
        """Whether the two differ only by 2 or by a size, which a later line may make up for."""
        assert python.value is not None
        sizes = {n for step in self.given for n in step.shape if n} | {1}
        factors = {f for n in sizes for k in (n, 2 * n) for f in (k, 1 / k)} - {1}
        scaled = (python._replace(value=python.value * factor) for factor in factors)
        return any(alike(octave, step, {0: octave}) for step in scaled)
