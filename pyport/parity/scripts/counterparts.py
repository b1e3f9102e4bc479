"""Find the counterpart of each of an Octave script's results among its port's values.

By name first, then by value. docs/scripts.md gives the rules, and the reason for each.
"""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

import numpy as np

from pyport.core.names import Synonyms
from pyport.parity.scripts.tally import Fate, Pair, Tally
from pyport.parity.scripts.wanted import SMALL, Wanted
from pyport.python.scripts.observer import Observation
from pyport.python.scripts.origins import Role

NEAR = 0.25  # of the largest element: a value may be meant for a result that it is so near to


class Counterparts:
    """`literals` are the numbers that stand in the port's source; `file` is its script."""

    def __init__(
        self, tally: Tally, file: str, literals: Collection[float], synonyms: Synonyms
    ) -> None:
        self._tally, self._script, self._values = tally, tally.script, tally.values
        self._file, self._literals, self._synonyms = file, literals, synonyms
        self._claims: dict[Wanted, Observation] = {}

    @cached_property
    def pairs(self) -> list[Pair]:
        results, claims = self._script.results, self._claims
        for result in results:
            named = [
                one for one in self._tally.agreeing(result) if self._tally.is_namesake(result, one)
            ]
            free = [one for one in named if one not in claims.values()]
            if sound := [one for one in free if not self._flaw(result, one)]:
                claims[result] = next((one for one in sound if one.shown), sound[0])
        return [
            self._tally.pair(r, claims[r]) if r in claims else self._unnamed(r) for r in results
        ]

    def _unnamed(self, result: Wanted) -> Pair:
        """The fate of a result that no variable of its name agrees with."""
        agreeing = sorted(self._tally.agreeing(result), key=lambda one: not one.shown)
        rivals = self._rivals(result)
        if sound := [one for one in agreeing if not self._flaw(result, one)]:
            return self._contest(result, sound[0], rivals)
        if lost := self._lost(result):
            return Pair(result, Fate.LOST, lost)
        if pair := self._piecewise(result):
            sized = [rival for rival in rivals if self._tally.fits(result, rival)]
            return self._tally.pair(result, sized[0]) if sized else pair
        for one in agreeing:  # a name that is quietly reused may now mean something else
            later = self._usurper(result, one)
            if later and later in rivals and not later.shown and one not in later.ancestors:
                rivals.remove(later)
        if rivals:
            return self._tally.pair(result, rivals[0])
        for one in agreeing:
            fate = self._flaw(result, one)
            if fate is Fate.CONTESTED or one.shown or self._tally.is_namesake(result, one):
                return self._tally.pair(result, one)._replace(
                    fate=fate or Fate.MISSING, rival=self._usurper(result, one)
                )
        strays = self._tally.strays(result, shown=False)
        near = [self._tally.pair(result, o) for o in strays if not self._script.is_plain(o.value)]
        nearest = min(near, key=lambda pair: pair.gap, default=None)
        if nearest and nearest.gap < NEAR and not result.is_plain:
            return nearest._replace(fate=Fate.MISSING)
        return Pair(result, Fate.MISSING)

    def _contest(self, result: Wanted, python: Observation, rivals: list[Observation]) -> Pair:
        """A value that agrees, against the variables that have the result's name and do not."""
        for rival in rivals:
            if not self._tally.fits(result, rival) or rival in python.ancestors:
                continue
            derived = python in rival.ancestors
            crossed = any(
                self._tally.agrees(r, rival) and not r.is_plain for r in self._script.results
            )
            if crossed or result.is_plain or not python.shown and (rival.shown or derived):
                return self._tally.pair(result, rival)
            if rival.shown or not rival.origin.read_later or not python.shown:
                return self._tally.pair(result, python)._replace(fate=Fate.CONTESTED, rival=rival)
        return self._tally.pair(result, python)

    def _flaw(self, result: Wanted, python: Observation) -> Fate | None:
        """Why a value that agrees is no proof."""
        named = self._tally.is_namesake(result, python)
        if python.typed and not (named and result.is_plain):
            return Fate.TYPED
        if self._usurper(result, python):
            return Fate.CONTESTED
        if named or not (result.is_plain or self._is_in_the_source(python)):
            return None
        if result.variable and self._synonyms.same_variable(result.variable, python.variable):
            return None
        strays = [one for one in self._tally.strays(result) if not one.origin.loop]
        if not python.shown and result.is_plain or strays:
            return Fate.CHANCE
        return None

    def _usurper(self, result: Wanted, python: Observation) -> Observation | None:
        """What makes this only a step on the way: a wrong value that takes its place."""
        later: Observation | None = python.successor
        shown = python.shown
        while later and not later.doubt and self._tally.agrees(result, later):
            shown, later = shown or later.shown, later.successor
        if shown:
            return None
        # Where Octave overwrites it too, a value in doubt may be meant for that later one.
        is_lost = later and later.doubt and (result.is_last or python in later.inputs)
        is_stray = later and self._tally.fits(result, later) and not self._tally.is_explained(later)
        if later and (is_lost or is_stray and not later.doubt):
            while later.successor and not later.shown and later in later.successor.inputs:
                later = later.successor
            return later
        for stray in () if self._tally.is_namesake(result, python) else self._tally.strays(result):
            others = [one for one in stray.inputs if one is not python]
            if python in stray.inputs and all(self._script.is_plain(one.value) for one in others):
                return stray
        return None

    def _rivals(self, result: Wanted) -> list[Observation]:
        """The values that pass for this result by their name, and differ; the likeliest first."""
        if result.whole:
            named = (s for s in self._tally.strays(result) if not s.variable)
            return [
                s for s in named if any(self._tally.agrees(result.whole, one) for one in s.inputs)
            ]
        others = [
            one for one in self._tally.strays(result) if not self._tally.is_namesake(result, one)
        ]
        found = []
        for one in self._values:
            if not self._tally.is_namesake(result, one) or one in self._claims.values():
                continue
            if (
                self._tally.agrees(result, one)
                or self._is_a_step(one)
                or self._is_amiss(result, one)
            ):
                continue
            if self._is_nearer_to_another(result, one):
                continue
            is_an_end = one.shown or not one.origin.read_later
            if self._tally.is_explained(one):  # as what Octave's variable held earlier
                is_rival = is_an_end and not (
                    one.successor or others or self._tally.agreeing(result)
                )
            else:
                is_rival = self._tally.fits(result, one) or is_an_end and not others
            found += [one] if is_rival else []
        # Of several results of one name, this one takes the first value that is left.
        return sorted(found, key=lambda one: (not self._tally.fits(result, one), not one.shown))

    def _is_a_step(self, python: Observation) -> bool:
        """Whether the port only works with this value, and does not put it forward."""
        origin, later = python.origin, python.successor
        if python.early or python.shown:
            return python.early
        if python.file != self._file or later and python in later.inputs:
            return True
        if origin.loop and origin.read_later:
            feeds = [one for one in self._values if python in one.inputs and not one.shown]
            return python.variable not in origin.reads and any(
                one.origin.loop is origin.loop and one.variable not in origin.reads for one in feeds
            )
        is_a_start = not origin.loop and (python.typed or self._script.is_plain(python.value))
        return is_a_start and origin.read_later

    def _is_amiss(self, result: Wanted, python: Observation) -> bool:
        """Whether it stands in another part of the port than the one that gives this result."""
        place, results = self._tally.order(python), self._script.results
        reused = sum(other.variable == result.variable for other in results) > 1
        for other, claim in self._claims.items():
            if (other.line or 0) > (result.line or 0):
                if claim in python.ancestors or reused and self._tally.order(claim) < place:
                    return True
            elif other.variable == result.variable and self._tally.order(claim) > place:
                return True
        return False

    def _is_nearer_to_another(self, result: Wanted, python: Observation) -> bool:
        """A value stands for one result of its name only, and the port may lack the others."""
        unmet = [r for r in self._script.results if r not in self._claims]
        gaps = {r: self._tally.pair(r, python).gap for r in unmet}
        versions = [r for r in unmet if r.variable == result.variable]
        if len(versions) <= len(self._namesakes_left(result)) and not self._sound(result):
            versions = []
        near = (r for r in unmet if gaps[r] < NEAR and not self._tally.agreeing(r))
        unnamed = [r for r in near if not self._namesakes_left(r)]
        return any(gaps[other] < gaps[result] for other in (*versions, *unnamed))

    def _namesakes_left(self, result: Wanted) -> list[Observation]:
        named = (one for one in self._values if self._tally.is_namesake(result, one))
        return [
            one for one in named if not self._tally.is_explained(one) and not self._is_a_step(one)
        ]

    def _lost(self, result: Wanted) -> Observation | None:
        """The value in doubt that stands where this result would."""
        tally = self._tally
        doubted = [one for one in tally.observations if one.doubt]
        if whole := result.whole:
            failed = (o for o in doubted if o.shown and not o.variable and o.value is None)
            named = (o for o in failed if any(tally.is_namesake(whole, i) for i in o.inputs))
            return next(named, None)
        # To fail at printing a variable takes nothing from its value.
        named = (o for o in doubted if tally.is_namesake(result, o))
        assigned = (one for one in named if one.origin.role is Role.ASSIGNED)
        return next((one for one in assigned if not self._is_amiss(result, one)), None)

    def _piecewise(self, result: Wanted) -> Pair | None:
        """A printed part by its whole; a short vector by its numbers; or those by the vector."""
        if result.whole:
            wholes = self._sound(result.whole)
            return (
                self._tally.pair(result.whole, wholes[0])._replace(octave=result)
                if wholes
                else None
            )
        if not 0 < result.size <= SMALL or result.is_plain:
            return None
        return self._in_a_vector(result) if result.size == 1 else self._by_elements(result)

    def _in_a_vector(self, result: Wanted) -> Pair | None:
        """Only in one that is all results: a history has a number from each step on the way."""
        tally, scalars = self._tally, [r for r in self._script.results if r.size == 1]
        for one in self._values:
            is_short = isinstance(one.value, np.ndarray) and 1 < one.value.size <= len(scalars)
            if is_short and not one.typed and (one.shown or not one.successor):
                parts = [Observation(one.origin, "", number) for number in one.value.flat]
                own = [part for part in parts if tally.agrees(result, part)]
                if own and all(any(tally.agrees(r, part) for r in scalars) for part in parts):
                    return tally.pair(result, own[0])._replace(python=one)
        return None

    def _by_elements(self, result: Wanted) -> Pair | None:
        names, differences = [], []
        for element in result.elements():
            python = next((one for one in self._sound(element) if one.variable), None)
            if not python or not (pair := self._tally.pair(element, python)).difference:
                return None
            names.append(python.variable)
            differences.append(pair.difference)
        assert python
        worst = max(differences, key=lambda difference: difference.error)
        together = replace(python, variable=f"[{', '.join(names)}]")
        return Pair(result, Fate.AGREES, together, worst._replace(compared=len(names)))

    def _sound(self, result: Wanted) -> list[Observation]:
        return [one for one in self._tally.agreeing(result) if not self._flaw(result, one)]

    def _is_in_the_source(self, python: Observation) -> bool:
        value = python.value
        if not isinstance(value, np.ndarray) or value.size > len(self._literals):
            return False
        return all(abs(number) in self._literals for number in value.ravel().tolist())
