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
    is_blank,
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
        octave: Sequence[Step],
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
        for site in self._cleared():
            del self.partners[site]
        taken = {partner.site for partner in self.partners.values()}
        self.spare = [track for site, track in self.theirs.items() if site not in taken]

    def is_right(self, step: Step) -> bool:
        """Whether Octave's trace confirms this value, as one of its own or as a part of one."""
        if partner := self.partners.get(step.site):
            return not partner.parted or step.turn < partner.parted[1].turn
        if _is_count(step) and min(self.ours[step.site]) > 1:
            return False  # it turns up late, and equals one of Octave's small numbers by chance
        theirs = [track.get(step.turn) or last(track) for track in self.theirs.values()]
        # A table that is cut from the right numbers may still have them in the wrong order.
        is_table = sum(n > 1 for n in step.shape) > 1
        may_be_part = not (is_table and any(last(t).shape == step.shape for t in self.spare))
        return is_placeholder(self.ours[step.site]) or any(
            alike(other, step, {0: other}) or may_be_part and is_part_of(other, step)
            for other in theirs + self.given
        )

    def placeholders(self) -> dict[Site, Site]:
        """Like-named zeros of one size. They are evidence of nothing, and so are no partners."""
        theirs = [last(track) for track in self.octave.values() if is_placeholder(track)]
        return {
            site: other.site
            for site, track in self.ours.items()
            if site not in self.partners and is_placeholder(track)
            for other in theirs
            if self._synonyms.same_variable(site.variable, other.site.variable)
            if same_size(other.shape, last(track).shape)
        }

    def _cleared(self) -> set[Site]:
        """Sites that part, yet lead to a value that is right. They mean something else."""
        parted = {s: p.parted[1] for s, p in self.partners.items() if p.parted}
        parted = {site: step for site, step in parted.items() if site not in self.outputs}
        cleared = set()
        for turn in {step.turn for step in parted.values()}:
            facing = (self.ours[s].get(turn) or last(self.ours[s]) for s in self.partners)
            right = [step for step in facing if self.is_right(step) and not is_blank(step)]
            for step in right:  # it grows by all that they come from
                known = {other.site for other in right}
                inputs = [source for source in self.python.inputs(step) if source.site not in known]
                right += inputs
                cleared |= {
                    s.site for s in inputs if s.site in parted and s.turn >= parted[s.site].turn
                }
        return cleared

    def _partner(self, site: Site) -> Partner | None:
        ours = self.ours[site]
        if site in self.outputs:
            named = [other for other in self.theirs if other.variable == self.outputs[site]]
            return self._compared(self.theirs[named[-1]], ours, exactly=True) if named else None
        if is_placeholder(ours) or site.kind is SiteKind.BREAK:
            return None
        namesakes, parted = set(self._namesakes(site)), []
        for other in sorted(self.theirs, key=lambda other: other not in namesakes):
            track = self.theirs[other]
            if _is_count(last(ours)) and other not in namesakes and min(ours) != min(track):
                continue  # one small number equals another by chance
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
            own = last(self.ours[site]).shape  # `h` may stand for `H`, where Octave has both
            named = [s for s in named if same_size(last(self.theirs[s]).shape, own)] or named
            named = [other for other in named if other.variable == site.variable] or named
            if named and (site == same[-1] or len(same) == len(named)):
                namesake = named[same.index(site) - len(same)]
                for theirs, ours in facing_steps(self.theirs[namesake], self.ours[site])[:1]:
                    if same_size(theirs.shape, ours.shape):
                        yield from () if self._restated(theirs, ours) else [namesake]
                    elif 1 not in theirs.shape and theirs.shape[1:] == ours.shape[1:]:  # rows lost
                        yield namesake

    def _restated(self, octave: Step, python: Step) -> bool:
        """Whether the two differ only by 2, a size or an argument, which may be made up for."""
        assert python.value is not None
        sizes = {n for step in self.given for n in step.shape if n} | {1}
        factors = {f for n in sizes for k in (n, 2 * n) for f in (k, 1 / k)} - {1}
        values = [python.value * factor for factor in factors] if python.value.any() else []
        for given in self.given:
            if given.value is not None and same_size(given.shape, python.shape):
                term = given.value.reshape(python.shape)
                values += [python.value + term, python.value - term] if term.size > 1 else []
        return any(alike(octave, python._replace(value=value), {0: octave}) for value in values)


def _is_count(step: Step) -> bool:
    return step.value is not None and step.value.size == 1 and step.value.item().real % 1 == 0
