"""Find, from the two traces, the first place where the values part.

Each Python site is paired with an Octave site on evidence: their values agree for some passes, or
it is the same output, or it has the same name and size. A site with no partner is never blamed,
unless the line that parts only passes its value on.
"""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from pyport.parity.compare import Difference, Expected, largest, same_size
from pyport.ports.names import bare, same_argument
from pyport.ports.scanner import names_in
from pyport.ports.tracing import Tracer
from pyport.runs import Run, Site, Step

Track = dict[int, Step]  # a site's steps, by pass


class Parting(NamedTuple):
    python: Step
    octave: Step
    difference: Difference
    unmatched: list[Site]  # what it is computed from, that Octave has no value for
    passes: tuple[int, int]  # how many Octave's loop made, and Python's


def tracks(trace: list[Step]) -> dict[Site, Track]:
    by_site: dict[Site, Track] = {}
    for step in trace:
        by_site.setdefault(step.site, {})[step.turn] = step
    return by_site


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
    return Expected(octave.value, floor).compare(folded)


class Pairing:
    def __init__(self, octave: Run, outputs: list[str], trace: list[Step], tracer: Tracer) -> None:
        self.outputs, self.tracer, self.trace = outputs, tracer, trace
        self.theirs = {s: t for s, t in tracks(octave.trace).items() if not _is_placeholder(t)}
        self.ours = tracks(trace)
        self.given = [Step(Site("", 0, ""), 0, v.shape, v) for v in octave.case.arguments if v.ndim]
        self.passes = (
            max((s.turn for s in octave.trace), default=0),
            max((s.turn for s in trace), default=0),
        )
        self.confirmed = {site: twin for site in self.ours if (twin := self._twin(site))}

    def first_parting(self) -> Parting | None:
        partings = [
            p for site in self.ours if site not in self.confirmed and (p := self._parts(site))
        ]
        order = {id(step): k for k, step in enumerate(self.trace)}
        for python, octave in sorted(partings, key=lambda pair: order[id(pair[0])]):
            difference = compare_steps(octave, python, self.theirs[octave.site])
            if difference and difference.kind and not self._cleared(python.site):
                while len(sources := self._unmatched(python)) == 1 and self._passes_on(python.site):
                    python = sources[0]
                unmatched = [step.site for step in self._unmatched(python)]
                return Parting(python, octave, difference, unmatched, self.passes)
        return None

    def _twin(self, site: Site) -> Site | None:
        """An Octave site, or an argument, that has this site's values."""
        ours = self.ours[site]
        if _is_placeholder(ours) and not site.variable.startswith("return"):
            return site
        for track in (*self.theirs.values(), *({0: step} for step in self.given)):
            pairs = list(self._pairs(track, ours))
            if pairs and all(_alike(theirs, step, track) for theirs, step in (pairs[-1], *pairs)):
                return pairs[0][0].site
        return None

    def _pairs(self, theirs: Track, ours: Track) -> Iterator[tuple[Step, Step]]:
        """Pass by pass if both are in a loop; otherwise their last values."""
        if max(theirs) and max(ours):
            pairs = [(theirs[turn], ours[turn]) for turn in ours if turn in theirs and turn]
        else:
            pairs = [(_last(theirs), _last(ours))]
        return (pair for pair in pairs if pair[0].value is not None and pair[1].value is not None)

    def _parts(self, site: Site) -> tuple[Step, Step] | None:
        """The first of this site's steps that differs from its partner's, with the partner's."""
        ours, partner = self.ours[site], self._by_role(site)
        found = []
        for other, track in self.theirs.items():
            pairs = list(self._pairs(track, ours))
            agreed = next((k for k, pair in enumerate(pairs) if not _alike(*pair, track)), 0)
            # A pass or two can agree by chance: from theta = 0, the first step equals theta.
            told = sum(not _is_blank(theirs) for theirs, _ in pairs[:agreed])
            if pairs and (told >= 3 or other == partner):
                theirs, step = pairs[agreed]
                # A growing list, or a loop over something else, is in step only at its end.
                if not agreed and (
                    abs(max(ours) - max(track)) > 1 or not same_size(theirs.shape, step.shape)
                ):
                    theirs, step = _last(track), _last(ours)
                found.append(((agreed, other == partner), step, theirs))
        return max(found, key=lambda item: item[0])[1:] if found else None

    def _by_role(self, site: Site) -> Site | None:
        """The Octave site that gives the same output, or the same name, its last value."""
        entry = self.tracer.owners[self.trace[-1].site]
        owner = self.tracer.owners[site]
        same = [
            s for s in self.ours if s.variable == site.variable and self.tracer.owners[s] == owner
        ]
        returned = {
            self._returned(s): self.outputs[k]
            for s in self.ours
            if s.variable.startswith("return ") and self.tracer.owners[s] == entry == owner
            if (k := int(s.variable.split()[1])) < len(self.outputs)
        } | {f"return {k}": name for k, name in enumerate(self.outputs) if owner == entry}
        name = returned.get(site.variable, site.variable)
        named = [
            s
            for s in self.theirs
            if bare(s.variable) == bare(name) or same_argument(s.variable, name)
        ]
        named = [s for s in named if s.variable == name] or named
        same = [s for s in same if not _is_placeholder(self.ours[s]) or s == same[-1]]
        if not named or site not in same:
            return None
        if site == same[-1] and site.variable in returned:
            return named[-1]
        if site != same[-1] and len(same) != len(named):
            return None
        partner = named[-1] if site == same[-1] else named[same.index(site)]
        theirs, ours = _last(self.theirs[partner]), _last(self.ours[site])
        return (
            partner
            if same_size(theirs.shape, ours.shape) and not self._rescaled(partner, site)
            else None
        )

    def _returned(self, site: Site) -> str:
        node = self.tracer.nodes[site]
        names = names_in(node) & {s.variable for s in self.ours}
        return names.pop() if len(names) == 1 and self._passes_on(site) else ""

    def _rescaled(self, partner: Site, site: Site) -> bool:
        """Whether the two differ only by 2 or by a size, which a later line may make up for."""
        sizes = {n for step in self.given for n in step.shape} | {1}
        factors = {f for n in sizes if n for k in (n, 2 * n) for f in (k, 1 / k)}
        track = self.theirs[partner]
        for theirs, ours in list(self._pairs(track, self.ours[site]))[:1]:
            assert ours.value is not None
            scaled = (ours._replace(value=ours.value * factor) for factor in factors - {1})
            return any(_alike(theirs, step, track) for step in scaled)
        return False

    def _sources(self, step: Step) -> list[Step]:
        """The latest steps before this one that gave it what it reads."""
        read, owner = names_in(self.tracer.nodes[step.site]), self.tracer.owners[step.site]
        node = self.tracer.nodes[step.site]
        if isinstance(node, ast.AugAssign):
            read = read | {step.site.variable}
        latest: dict[str, Step] = {}
        for earlier in self.trace:
            if earlier is step:
                break
            variable, function = earlier.site.variable, self.tracer.owners[earlier.site]
            if function == owner and variable in read and earlier.site != step.site:
                latest[variable] = earlier
            elif function != owner and function in read and variable.startswith("return"):
                latest[function] = earlier
        return list(latest.values())

    def _unmatched(self, step: Step) -> list[Step]:
        return [
            source
            for source in self._sources(step)
            if source.site not in self.confirmed and not self._agrees_at(source)
        ]

    def _agrees_at(self, step: Step) -> bool:
        pairs = ((t, p) for t in self.theirs.values() for p in self._pairs(t, {step.turn: step}))
        return any(_alike(*pair, track) for track, pair in pairs)

    def _cleared(self, site: Site) -> bool:
        """Whether a later value that is computed from this one is right."""
        for other, twin in self.confirmed.items():
            if twin != other and twin.file and max(self.ours[other]) >= max(self.ours[site]):
                step = _last(self.ours[other])
                if any(source.site == site for source in self._sources(step)):
                    return True
        return False

    def _passes_on(self, site: Site) -> bool:
        """Whether the line does no arithmetic of its own."""
        node = self.tracer.nodes[site]
        value = node.value if isinstance(node, ast.Assign | ast.AnnAssign | ast.Expr) else node
        harmless = {"float", "array", "asarray", "item", "append", "copy", "ravel", "flatten"}
        harmless |= {"squeeze", *self.tracer.owners.values()}
        return value is not None and not any(
            isinstance(part, ast.BinOp | ast.UnaryOp | ast.AugAssign | ast.Compare | ast.Slice)
            or isinstance(part, ast.Call)
            and ast.unparse(part.func).rpartition(".")[2] not in harmless
            for part in ast.walk(value)
        )


def _last(track: Track) -> Step:
    return next(reversed(track.values()))


def _is_placeholder(track: Track) -> bool:
    return all(map(_is_blank, track.values()))


def _is_blank(step: Step) -> bool:
    return step.value is not None and not step.value.any()


def _alike(octave: Step, python: Step, track: Track) -> bool:
    """Equal, but perhaps for sign or transposition, which people choose freely along the way."""
    if python.value is None or octave.value is None or python.value.size != octave.value.size:
        return False
    value = python.value
    versions = (value, -value, value.T) if value.ndim == 2 else (value, -value)
    differences = (compare_steps(octave, python._replace(value=v), track) for v in versions)
    return any(difference and difference.kind is None for difference in differences)
