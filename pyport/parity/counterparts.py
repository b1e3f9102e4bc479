"""Find the counterpart of each of an Octave script's results among its port's values.

By name first, then by value. docs/scripts.md gives the rules, and the reason for each.
"""

import ast
from collections.abc import Collection, Iterator
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pyport.core.allowance import Convention
from pyport.core.compare import Difference, Mismatch
from pyport.core.names import Synonyms, bare
from pyport.parity.wanted import SMALL, Script, Wanted
from pyport.python.edits import last_name
from pyport.python.observer import Observation
from pyport.python.origins import Role

NEAR = 0.25  # of the largest element: a value may be meant for a result that it is so near to

_INDEXERS = {"argmax", "argmin", "argsort", "argwhere", "nanargmax", "nanargmin", "where", "index"}
_INDEXERS |= {"nonzero", "flatnonzero", "searchsorted", "idxmax", "idxmin", "unravel_index"}
_OF_SIZE = (None, Mismatch.VALUE, Mismatch.ROUNDING)


class Fate(Enum):
    AGREES = auto()
    DIFFERS = auto()
    LOST = auto()  # to a statement that failed
    MISSING = auto()
    CONTESTED = auto()  # one value agrees, but another has the better claim, and does not
    TYPED = auto()  # the value that agrees is written out in the source
    CHANCE = auto()  # a value agrees, but many a variable might


class Pair(NamedTuple):
    octave: Wanted
    fate: Fate
    python: Observation | None = None  # for a result that is missing: the nearest, if any
    difference: Difference | None = None
    rival: Observation | None = None
    conventions: frozenset[Convention] = frozenset()


class Counterparts:
    """`literals` are the numbers that stand in the port's source; `file` is its script."""

    def __init__(
        self,
        script: Script,
        observations: list[Observation],
        file: str,
        literals: Collection[float],
        synonyms: Synonyms,
        allowed: frozenset[Convention],
    ) -> None:
        self._script, self._file, self._literals = script, file, literals
        self._synonyms, self._allowed = synonyms, allowed
        self._observations = observations
        self._values = [one for one in observations if not one.doubt]
        self._names = {one.variable for one in observations} - {""}
        self._compared: dict[tuple[Wanted, Observation], Pair] = {}
        self._explained: dict[Observation, bool] = {}
        self._claims: dict[Wanted, Observation] = {}

    @cached_property
    def pairs(self) -> list[Pair]:
        results, claims = self._script.results, self._claims
        for result in results:
            named = [one for one in self._agreeing(result) if self.is_namesake(result, one)]
            free = [one for one in named if one not in claims.values()]
            if sound := [one for one in free if not self._flaw(result, one)]:
                claims[result] = next((one for one in sound if one.shown), sound[0])
        return [self.pair(r, claims[r]) if r in claims else self._unnamed(r) for r in results]

    def is_namesake(self, octave: Wanted, python: Observation) -> bool:
        """But for case and underscores, unless either side has a better holder of the name."""
        theirs, ours = octave.variable, python.variable
        if theirs == ours or not bare(theirs) or bare(theirs) != bare(ours):
            return theirs == ours != ""
        return theirs not in self._names and ours not in self._script.variables

    def is_explained(self, python: Observation) -> bool:
        """Whether the Octave script has this value too, under a name that it may stand for."""
        if python not in self._explained:
            self._explained[python] = any(
                self._agrees(octave, python)
                for octave in self._script.values
                if self.is_namesake(octave, python)
                or not (octave.is_plain or python.variable and octave.variable in self._names)
            )
        return self._explained[python]

    def _unnamed(self, result: Wanted) -> Pair:
        """The fate of a result that no variable of its name agrees with."""
        agreeing = sorted(self._agreeing(result), key=lambda one: not one.shown)
        rivals = self._rivals(result)
        if sound := [one for one in agreeing if not self._flaw(result, one)]:
            return self._contest(result, sound[0], rivals)
        if lost := self._lost(result):
            return Pair(result, Fate.LOST, lost)
        if pair := self._piecewise(result):
            sized = [rival for rival in rivals if self._fits(result, rival)]
            return self.pair(result, sized[0]) if sized else pair
        for one in agreeing:  # a name that is quietly reused may now mean something else
            later = self._usurper(result, one)
            if later and later in rivals and not later.shown and one not in later.ancestors:
                rivals.remove(later)
        if rivals:
            return self.pair(result, rivals[0])
        for one in agreeing:
            fate = self._flaw(result, one)
            if fate is Fate.CONTESTED or one.shown or self.is_namesake(result, one):
                return self.pair(result, one)._replace(
                    fate=fate or Fate.MISSING, rival=self._usurper(result, one)
                )
        near = [self.pair(result, one) for one in self.strays(result, shown=False)]
        nearest = min(near, key=_gap, default=None)
        if nearest and _gap(nearest) < NEAR and not result.is_plain:
            return nearest._replace(fate=Fate.MISSING)
        return Pair(result, Fate.MISSING)

    def _contest(self, result: Wanted, python: Observation, rivals: list[Observation]) -> Pair:
        """A value that agrees, against the variables that have the result's name and do not."""
        for rival in rivals:
            if not self._fits(result, rival) or rival in python.ancestors:
                continue
            derived = python in rival.ancestors
            crossed = any(self._agrees(r, rival) and not r.is_plain for r in self._script.results)
            if crossed or not python.shown and (rival.shown or derived):
                return self.pair(result, rival)
            if rival.shown or not rival.origin.read_later or not python.shown:
                return self.pair(result, python)._replace(fate=Fate.CONTESTED, rival=rival)
        return self.pair(result, python)

    def _flaw(self, result: Wanted, python: Observation) -> Fate | None:
        """Why a value that agrees is no proof."""
        named = self.is_namesake(result, python)
        if python.typed and not (named and result.is_plain):
            return Fate.TYPED
        if self._usurper(result, python):
            return Fate.CONTESTED
        if named or not (result.is_plain or self._is_in_the_source(python)):
            return None
        if result.variable and self._synonyms.same_variable(result.variable, python.variable):
            return None
        if not python.shown and result.is_plain or self.strays(result):
            return Fate.CHANCE
        return None

    def _usurper(self, result: Wanted, python: Observation) -> Observation | None:
        """What makes this only a step on the way: a wrong value that takes its place."""
        later, shown = python.successor, python.shown
        while later and not later.doubt and self._agrees(result, later):
            later, shown = later.successor, shown or later.shown
        if shown:
            return None
        if later and (later.doubt or self._fits(result, later) and not self.is_explained(later)):
            while later.successor and not later.shown and later in later.successor.inputs:
                later = later.successor
            return later
        for stray in () if self.is_namesake(result, python) else self.strays(result):
            others = [one for one in stray.inputs if one is not python]
            if python in stray.inputs and all(self._script.is_plain(one.value) for one in others):
                return stray
        return None

    def _rivals(self, result: Wanted) -> list[Observation]:
        """The values that pass for this result by their name, and differ; the likeliest first."""
        if result.whole:
            named = (s for s in self.strays(result) if not s.variable)
            return [s for s in named if any(self._agrees(result.whole, one) for one in s.inputs)]
        others = [one for one in self.strays(result) if not self.is_namesake(result, one)]
        found = []
        for one in self._values:
            if not self.is_namesake(result, one) or one in self._claims.values():
                continue
            if self._agrees(result, one) or self._is_a_step(one) or self._is_amiss(result, one):
                continue
            if self._is_nearer_to_another(result, one):
                continue
            is_an_end = one.shown or not one.origin.read_later
            if self.is_explained(one):  # as what Octave's variable held earlier
                is_rival = is_an_end and not (one.successor or others or self._agreeing(result))
            else:
                is_rival = self._fits(result, one) or is_an_end and not others
            found += [one] if is_rival else []
        # Of several results of one name, this one takes the first value that is left.
        return sorted(found, key=lambda one: (not self._fits(result, one), not one.shown))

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
        place, results = self._order(python), self._script.results
        reused = sum(other.variable == result.variable for other in results) > 1
        for other, claim in self._claims.items():
            if (other.line or 0) > (result.line or 0):
                if claim in python.ancestors or reused and self._order(claim) < place:
                    return True
            elif other.variable == result.variable and self._order(claim) > place:
                return True
        return False

    def _is_nearer_to_another(self, result: Wanted, python: Observation) -> bool:
        """A value stands for one result of its name only, and the port may lack the others."""
        unmet = [r for r in self._script.results if r is result or not self._agreeing(r)]
        gaps = {r: _gap(self.pair(r, python)) for r in unmet}
        versions = [r for r in unmet if r.variable == result.variable]
        if len(versions) <= len(self._namesakes_left(result)):
            versions = []
        unnamed = [r for r in unmet if gaps[r] < NEAR and not self._namesakes_left(r)]
        return any(gaps[other] < gaps[result] for other in (*versions, *unnamed))

    def _namesakes_left(self, result: Wanted) -> list[Observation]:
        named = (one for one in self._values if self.is_namesake(result, one))
        return [one for one in named if not self.is_explained(one) and not self._is_a_step(one)]

    def _lost(self, result: Wanted) -> Observation | None:
        named = (one for one in self._observations if self.is_namesake(result, one))
        # To fail at printing a variable takes nothing from its value.
        return next((o for o in named if o.doubt and o.origin.role is Role.ASSIGNED), None)

    def _piecewise(self, result: Wanted) -> Pair | None:
        """A printed part by its whole; a short vector by its numbers; or those by the vector."""
        if result.whole:
            wholes = (o for o in self._agreeing(result.whole) if not self._flaw(result.whole, o))
            return next((self.pair(result.whole, o)._replace(octave=result) for o in wholes), None)
        if not isinstance(result.value, np.ndarray) or result.value.size > SMALL or result.is_plain:
            return None
        if result.value.size == 1:
            scalars = [v for v in self._script.results if np.shape(v.value) == (1, 1)]  # type: ignore[arg-type]
            for one in self._values:
                if isinstance(one.value, np.ndarray) and 1 < one.value.size <= len(scalars):
                    parts = [Observation(one.origin, "", number) for number in one.value.flat]
                    own = [part for part in parts if self._agrees(result, part)]
                    covered = all(any(self._agrees(v, part) for v in scalars) for part in parts)
                    if own and covered and not one.typed and (one.shown or not one.successor):
                        return self.pair(result, own[0])._replace(python=one)
            return None
        pairs = []
        for element in result.elements():
            sound = [one for one in self._agreeing(element) if not self._flaw(element, one)]
            if not (variables := [one for one in sound if one.variable]):
                return None
            pairs.append(self.pair(element, variables[0]))
        differences = [pair.difference for pair in pairs if pair.difference]
        worst = max(differences, key=lambda difference: difference.error)
        return pairs[0]._replace(octave=result, difference=worst._replace(compared=len(pairs)))

    def strays(self, result: Wanted, *, shown: bool = True) -> list[Observation]:
        """The port's values of this result's size that Octave has nothing for."""
        return [
            one
            for one in self._values
            if one.shown or not (shown or one.successor or one.origin.role is Role.PASSED)
            if not one.typed and not one.early and self._fits(result, one)
            if not self.is_explained(one)
            if not any(self._agrees(other, one) for other in self._script.results)
        ]

    def _agreeing(self, result: Wanted) -> list[Observation]:
        return [one for one in (*self._values, *self._parts) if self._agrees(result, one)]

    @cached_property
    def _parts(self) -> list[Observation]:
        """What is inside the tuples, dicts and objects that the port ends with or shows."""
        return [part for one in self._values if one.shown or not one.successor for part in _in(one)]

    def _is_in_the_source(self, python: Observation) -> bool:
        value = python.value
        if not isinstance(value, np.ndarray) or value.size > len(self._literals):
            return False
        return all(abs(number) in self._literals for number in value.ravel().tolist())

    def _order(self, python: Observation) -> int:
        return self._places.get(python, len(self._places))

    @cached_property
    def _places(self) -> dict[Observation, int]:
        return {one: k for k, one in enumerate(self._observations)}

    def _agrees(self, octave: Wanted, python: Observation) -> bool:
        return self.pair(octave, python).fate is Fate.AGREES

    def _fits(self, octave: Wanted, python: Observation) -> bool:
        difference = self.pair(octave, python).difference
        return difference is not None and difference.kind in _OF_SIZE

    def pair(self, octave: Wanted, python: Observation) -> Pair:
        if (octave, python) not in self._compared:
            allowed = self._allowed
            # A count that is one too small is no index from 0.
            if allowed and np.shape(octave.value) == (1, 1) and not _is_an_index(python):  # type: ignore[arg-type]
                allowed -= {Convention.ZERO_BASED}
            difference, conventions = octave.compare(python.value, allowed)
            fate = Fate.DIFFERS if difference.kind else Fate.AGREES
            pair = Pair(octave, fate, python, difference, None, conventions)
            self._compared[octave, python] = pair
        return self._compared[octave, python]


def _gap(pair: Pair) -> float:
    return pair.difference.gap if pair.difference else np.inf


def _in(python: Observation) -> Iterator[Observation]:
    value = python.value
    if isinstance(value, dict | list) and len(value) <= 10 * SMALL:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            name = key if isinstance(key, str) else ""
            part = Observation(
                python.origin, name, item, [python], None, python.shown, python.typed
            )
            yield part
            yield from _in(part)


def _is_an_index(python: Observation) -> bool:
    nodes = (node for one in (python, *python.inputs) for node in ast.walk(one.origin.node))
    return any(isinstance(n, ast.Call) and last_name(n.func) in _INDEXERS for n in nodes)
