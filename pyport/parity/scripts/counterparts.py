"""Find the counterpart of each of an Octave script's results among its port's values.

By name first, then by value. docs/scripts.md gives the rules. A value that agrees must be no step
on the way to a wrong one; a value that differs is blamed only if the port puts it forward.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from pyport.parity.scripts.causes import ScriptCause
from pyport.parity.scripts.tally import Pair, Tally
from pyport.parity.scripts.wanted import SMALL, Wanted
from pyport.python.scripts.observer import Observation
from pyport.python.scripts.origins import Role

NEAR = 0.25  # of the largest element: a value may be meant for a result that it is so near to


class Counterparts:
    """`literals` are the numbers that stand in the port's source; `file` is its script."""

    def __init__(self, tally: Tally, file: str, literals: Collection[float]) -> None:
        self._tally, self._file, self._literals = tally, file, literals
        self._results, self._is_plain = tally.script.results, tally.script.is_plain
        self._claims = {  # the results that a variable of their own name settles
            result: one
            for result in self._results
            for one in reversed(self._sound(result))
            if tally.is_namesake(result, one)
        }

    def pair(self, result: Wanted) -> Pair:
        tally = self._tally
        if result in self._claims:
            return tally.pair(result, self._claims[result])
        rivals = self._rivals(result)
        if sound := self._sound(result):
            return self._contest(result, min(sound, key=lambda one: not one.shown), rivals)
        if lost := self._lost(result, rivals):
            return Pair(result, lost, unsettled=ScriptCause.LOST)
        if piecewise := self._piecewise(result):
            return next((rival for rival in rivals if rival.fits), piecewise)
        flawed = [self._vetted(result, one) for one in tally.agreeing(result)]
        if rivals and not any(_is_reused(pair, rivals[0]) for pair in flawed):
            return rivals[0]
        for pair in flawed:
            assert pair.python
            if pair.rival or pair.python.shown or tally.is_namesake(result, pair.python):
                return pair
        strays = (o for o in tally.strays(result, shown=False) if not self._is_plain(o.value))
        near = [pair for one in strays if (pair := tally.pair(result, one)).gap < NEAR]
        nearest = min(near, key=lambda pair: pair.gap, default=Pair(result))
        return nearest._replace(unsettled=ScriptCause.MISSING)

    # Values that agree.

    def _sound(self, result: Wanted) -> list[Observation]:
        return [one for one in self._tally.agreeing(result) if self._vetted(result, one).agrees]

    def _vetted(self, result: Wanted, python: Observation) -> Pair:
        """A value that agrees, with the reason why that is no proof, if there is one."""
        pair, named = self._tally.pair(result, python), self._tally.is_namesake(result, python)
        if python.typed and not (named and result.is_plain):
            return pair._replace(unsettled=ScriptCause.TYPED)
        if usurper := self._usurper(result, python):
            return pair._replace(unsettled=ScriptCause.CONTESTED, rival=usurper)
        if not named and (result.is_plain or self._is_in_the_source(python)):
            strays = [one for one in self._tally.strays(result) if not one.origin.loop]
            if strays or result.is_plain and not python.shown:
                return pair._replace(unsettled=ScriptCause.CHANCE)
        return pair

    def _is_in_the_source(self, python: Observation) -> bool:
        value = python.value
        if not isinstance(value, np.ndarray) or value.size > len(self._literals):
            return False
        return all(abs(number) in self._literals for number in value.ravel().tolist())

    def _usurper(self, result: Wanted, python: Observation) -> Observation | None:
        """What makes this only a step on the way: a wrong value that takes its place."""
        tally, later, shown = self._tally, python.successor, python.shown
        while later and not later.doubt and tally.agrees(result, later):
            shown, later = shown or later.shown, later.successor
        if shown:
            return None
        # Where Octave overwrites it too, a value in doubt may be meant for that later one.
        if later and later.doubt and (result.is_last or python in later.inputs):
            return later
        replaced = later and not later.doubt and tally.pair(result, later).fits
        if replaced and not tally.is_explained(later):
            return later
        for stray in () if tally.is_namesake(result, python) else tally.strays(result):
            others = [one for one in stray.inputs if one is not python]
            if python in stray.inputs and all(self._is_plain(one.value) for one in others):
                return stray
        return None

    def _contest(self, result: Wanted, python: Observation, rivals: list[Pair]) -> Pair:
        """A value that agrees, against the variables that have the result's name and do not."""
        pair = self._tally.pair(result, python)
        for rival in rivals:
            other = rival.python
            if not other or not rival.fits or other in python.ancestors:
                continue
            crossed = any(self._tally.agrees(r, other) and not r.is_plain for r in self._results)
            preferred = not python.shown and (other.shown or python in other.ancestors)
            if crossed or preferred or result.is_plain:
                return rival
            return pair._replace(unsettled=ScriptCause.CONTESTED, rival=other)
        return pair

    def _piecewise(self, result: Wanted) -> Pair | None:
        """A printed part by its whole; a short vector by its numbers; or those by the vector."""
        if result.whole:
            pairs = (self._tally.pair(result.whole, one) for one in self._sound(result.whole))
            return next((pair._replace(octave=result) for pair in pairs), None)
        if not 0 < result.size <= SMALL or result.is_plain:
            return None
        return self._in_a_vector(result) if result.size == 1 else self._by_elements(result)

    def _in_a_vector(self, result: Wanted) -> Pair | None:
        """Only in one that is all results: a history has a number from each step on the way."""
        tally, scalars = self._tally, [r for r in self._results if r.size == 1]
        for one in tally.values:
            is_short = isinstance(one.value, np.ndarray) and 1 < one.value.size <= len(scalars)
            if is_short and one.is_final and not one.typed:
                parts = [replace(one, value=number) for number in one.value.flat]
                own = [part for part in parts if tally.agrees(result, part)]
                if own and all(any(tally.agrees(r, part) for r in scalars) for part in parts):
                    return tally.pair(result, own[0])._replace(python=one)
        return None

    def _by_elements(self, result: Wanted) -> Pair | None:
        parts: list[Observation] = []
        for element in result.elements():
            if not (named := [one for one in self._sound(element) if one.variable]):
                return None
            parts.append(named[0])
        names = ", ".join(one.variable for one in parts)
        numbers = np.concatenate([one.value for one in parts], axis=None)
        value = numbers.reshape(np.asarray(result.value).shape)
        pair = self._tally.pair(result, replace(parts[-1], variable=f"[{names}]", value=value))
        return pair if pair.agrees else None

    # Values that differ, or are in doubt.

    def _rivals(self, result: Wanted) -> list[Pair]:
        """The values that pass for this result by their name, and differ; the likeliest first."""
        tally = self._tally
        if whole := result.whole:
            printed = (one for one in tally.strays(result) if not one.variable)
            found = [one for one in printed if any(tally.agrees(whole, i) for i in one.inputs)]
        else:
            found = [one for one in tally.namesakes(result) if self._is_a_rival(result, one)]
        found.sort(key=lambda one: not one.shown)
        # Of several results of one name, this one takes a value that is near, or else the first.
        pairs = (tally.pair(result, one) for one in found)
        return sorted(pairs, key=lambda pair: (not pair.fits, min(pair.gap, NEAR)))

    def _is_a_rival(self, result: Wanted, python: Observation) -> bool:
        tally, pair = self._tally, self._tally.pair(result, python)
        if pair.agrees or python in self._claims.values() or self._is_a_step(result, python):
            return False
        if self._is_amiss(result, python) or self._is_nearer_to_another(result, python):
            return False
        is_an_end = python.shown or not python.origin.read_later
        alone = is_an_end and all(tally.is_namesake(result, one) for one in tally.strays(result))
        if tally.is_explained(python):  # as what Octave's variable held earlier
            return alone and not python.successor and not tally.agreeing(result)
        return alone or pair.fits

    def _is_a_step(self, result: Wanted, python: Observation) -> bool:
        """Whether the port only works with this value, and does not put it forward."""
        origin, later = python.origin, python.successor
        if python.early or python.shown:
            return python.early
        if python.file != self._file or later and python in later.inputs:
            return True
        if origin.loop:  # scratch, unless the loop builds it up
            return origin.read_later and python.variable not in origin.reads
        if origin.read_later:  # a starting value
            return python.typed or self._is_plain(python.value)
        return isinstance(python.value, np.ndarray) and not (python.value.any() or result.is_plain)

    def _is_amiss(self, result: Wanted, python: Observation) -> bool:
        """Whether it stands in another part of the port than the one that gives this result."""
        reused = sum(other.variable == result.variable for other in self._results) > 1
        for other, claim in self._claims.items():
            if other.line > result.line:
                if claim in python.ancestors or reused and claim.number < python.number:
                    return True
            elif other.variable == result.variable and claim.number > python.number:
                return True
        return False

    def _is_nearer_to_another(self, result: Wanted, python: Observation) -> bool:
        """A value stands for one result only, and the port may lack the others."""
        tally, gap = self._tally, min(self._tally.pair(result, python).gap, NEAR)
        for other in (r for r in self._results if r not in self._claims):
            is_open = other.variable == result.variable or not tally.agreeing(other)
            if is_open and tally.pair(other, python).gap < gap:
                return True
        return False

    def _lost(self, result: Wanted, rivals: list[Pair]) -> Observation | None:
        """The value in doubt that stands where this result would."""
        tally = self._tally
        doubted = [one for one in tally.observations if one.doubt]
        if whole := result.whole:
            failed = (o for o in doubted if o.shown and not o.variable and o.value is None)
            named = (o for o in failed if any(tally.is_namesake(whole, i) for i in o.inputs))
            return next(named, None)
        # A starting value may have been for a call that failed to change in place.
        starts = {p.python for p in rivals[:1] if p.python and self._is_plain(p.python.value)}
        named = (o for o in doubted if tally.is_namesake(result, o) or starts & {*o.inputs})
        # To fail at printing a variable takes nothing from its value.
        assigned = (one for one in named if one.origin.role is Role.ASSIGNED)
        return next((one for one in assigned if not self._is_amiss(result, one)), None)


def _is_reused(right: Pair, wrong: Pair) -> bool:
    """Whether a name that held the right value was quietly given another, maybe for another use."""
    later = wrong.python
    if not later or later is not right.rival:
        return False
    return not later.shown and right.python not in later.ancestors
