"""Pair each site in a port's trace with one in Octave's, on evidence.

Their values agree for some passes, or they give the same output, or they have the same name and
size. A site with no such evidence has no partner.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pyport.core.compare import same_size
from pyport.core.names import Synonyms
from pyport.core.runs import Site, SiteKind, Step
from pyport.core.values import Value, arrays_in
from pyport.explain.tracks import (
    Track,
    alike,
    facing_steps,
    is_part_of,
    is_placeholder,
    last,
    tracks,
)
from pyport.python.tracing import Traced


class Partner(NamedTuple):
    site: Site  # Octave's; an argument has no file
    parted: tuple[Step, Step] | None  # Octave's and Python's first steps that differ, if any do
    agreed: int = 0  # how many passes agree before that


class Pairing:
    """`outputs` has Octave's name for each Python site that gives an output."""

    def __init__(
        self,
        octave: list[Step],
        python: Traced,
        synonyms: Synonyms,
        outputs: Mapping[Site, str],
        arguments: Sequence[Value] = (),
    ) -> None:
        self.python, self.outputs, self._synonyms = python, outputs, synonyms
        self.octave = tracks(octave)
        self.theirs = {s: t for s, t in self.octave.items() if not is_placeholder(t)}
        self.ours = tracks(python.steps)
        self.passes = max((max(t) for t in self.octave.values()), default=0), python.passes
        given = enumerate(arrays_in(*arguments))
        self.given = [Step(Site("", k, ""), 0, v.shape, v * 1.0) for k, v in given]
        self.partners = {site: found for site in self.ours if (found := self._partner(site))}
        taken = {partner.site for partner in self.partners.values()}
        self.spare = [track for site, track in self.theirs.items() if site not in taken]

    def is_right(self, step: Step) -> bool:
        """Whether Octave's trace confirms this value, as one of its own or as a part of one."""
        if partner := self.partners.get(step.site):
            return not partner.parted or step.turn < partner.parted[1].turn
        theirs = [track.get(step.turn) or last(track) for track in self.theirs.values()]
        # A table that is cut from the right numbers may still have them in the wrong order.
        is_table = sum(n > 1 for n in step.shape) > 1
        may_be_part = not (is_table and any(last(t).shape == step.shape for t in self.spare))
        return is_placeholder(self.ours[step.site]) or any(
            alike(other, step, {0: other}) or may_be_part and is_part_of(other, step)
            for other in theirs + self.given
        )

    def _partner(self, site: Site) -> Partner | None:
        ours = self.ours[site]
        if site in self.outputs:
            named = [other for other in self.theirs if other.variable == self.outputs[site]]
            return self._compared(self.theirs[named[-1]], ours, exactly=True) if named else None
        if is_placeholder(ours) or site.kind is SiteKind.BREAK:
            return None
        namesakes, parted = set(self._namesakes(site)), []
        for other, track in self.theirs.items():
            partner = self._compared(track, ours)
            if partner and not partner.parted:
                return partner
            # A pass or two can agree by chance: from theta = 0, the first step equals theta.
            if partner and (partner.agreed > 3 or other in namesakes):
                parted.append(((partner.agreed, other in namesakes), partner))
        for given in self.given:
            if all(alike(given, step, {0: given}) for step in (last(ours), *ours.values())):
                return Partner(given.site, None)
        return max(parted, key=lambda item: item[0])[1] if parted else None

    def _compared(self, theirs: Track, ours: Track, *, exactly: bool = False) -> Partner | None:
        pairs, agreed = facing_steps(theirs, ours), 0
        if not pairs:
            return None
        ends = last(theirs), last(ours)
        for pair in pairs:
            if not alike(*pair, theirs, exactly=exactly):
                # Loops over different things are in step only at their ends.
                in_step = agreed or abs(max(ours) - max(theirs)) <= 1
                if in_step or not alike(*ends, theirs, exactly=exactly):
                    return Partner(pair[0].site, pair if in_step else ends, agreed)
                break
            agreed += 1
        unequal = exactly and max(ours) != max(theirs) and not alike(*ends, theirs, exactly=True)
        return Partner(ends[0].site, ends if unequal else None, agreed)

    def _namesakes(self, site: Site) -> Iterator[Site]:
        """In each Octave file, the like-named site of this size: last for last, or nth for nth."""
        function = self.python.functions[site]
        same = [
            other
            for other, track in self.ours.items()
            if (other.variable, self.python.functions[other]) == (site.variable, function)
            if not is_placeholder(track)
        ]
        for file in {other.file for other in self.theirs}:
            named = [
                s
                for s in self.theirs
                if s.file == file
                and site.variable
                and self._synonyms.same_variable(s.variable, site.variable)
            ]
            named = [other for other in named if other.variable == site.variable] or named
            if named and (site == same[-1] or len(same) == len(named)):
                namesake = named[same.index(site) - len(same)]
                for theirs, ours in facing_steps(self.theirs[namesake], self.ours[site])[:1]:
                    if same_size(theirs.shape, ours.shape) and not self._rescaled(theirs, ours):
                        yield namesake

    def _rescaled(self, octave: Step, python: Step) -> bool:
        """Whether the two differ only by 2 or by a size, which a later line may make up for."""
        assert python.value is not None
        sizes = {n for step in self.given for n in step.shape if n} | {1}
        factors = {f for n in sizes for k in (n, 2 * n) for f in (k, 1 / k)} - {1}
        scaled = (python._replace(value=python.value * factor) for factor in factors)
        return bool(python.value.any()) and any(alike(octave, step, {0: octave}) for step in scaled)
