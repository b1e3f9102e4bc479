"""Which values of a port agree with which of its Octave script, and which have their names."""

import ast
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pyport.core.allowance import Convention
from pyport.core.compare import Difference, Mismatch
from pyport.core.names import bare
from pyport.parity.scripts.wanted import SMALL, Script, Wanted
from pyport.python.edits import last_name
from pyport.python.scripts.observer import Observation
from pyport.python.scripts.origins import Role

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

    @property
    def gap(self) -> float:
        return self.difference.gap if self.difference else np.inf

    @property
    def is_wrong(self) -> bool:
        """Whether it differs by more than rounding could account for."""
        kind = self.difference and self.difference.kind
        return self.fate is Fate.DIFFERS and kind is not Mismatch.ROUNDING


class Tally:
    def __init__(
        self, script: Script, observations: list[Observation], allowed: frozenset[Convention]
    ) -> None:
        self.script, self.observations, self._allowed = script, observations, allowed
        self.values = [one for one in observations if not one.doubt]
        self._names = {one.variable for one in observations} - {""}
        self._compared: dict[tuple[Wanted, Observation], Pair] = {}
        self._explained: dict[Observation, bool] = {}

    @cached_property
    def confirmed(self) -> set[Wanted]:
        """The Octave values, results or not, that the port has under their own names."""
        return {
            octave
            for octave in self.script.values
            if any(
                self.is_namesake(octave, one) and self.agrees(octave, one) for one in self.values
            )
        }

    def is_namesake(self, octave: Wanted, python: Observation) -> bool:
        """But for case and underscores, unless either side has a better holder of the name."""
        theirs, ours = octave.variable, python.variable
        if theirs == ours or not bare(theirs) or bare(theirs) != bare(ours):
            return theirs == ours != ""
        return theirs not in self._names and ours not in self.script.variables

    def is_explained(self, python: Observation) -> bool:
        """Whether the Octave script has this value too, under a name that it may stand for."""
        if python.variable in self.script.reference.left_out and not python.successor:
            return True  # whatever it holds, as it may be random
        if python not in self._explained:
            self._explained[python] = any(
                self.agrees(octave, python)
                for octave in self.script.values
                if self.is_namesake(octave, python)
                or not (octave.is_plain or python.variable and octave.variable in self._names)
            )
        return self._explained[python]

    def strays(self, result: Wanted, *, shown: bool = True) -> list[Observation]:
        """The port's values of this result's size that Octave has nothing for."""
        return [
            one
            for one in self.values
            if one.shown or not (shown or one.successor or one.origin.role is Role.PASSED)
            if not one.typed and not one.early and self.fits(result, one)
            if not self.is_explained(one)
            if not any(self.agrees(other, one) for other in self.script.results)
        ]

    def agreeing(self, result: Wanted) -> list[Observation]:
        return [one for one in (*self.values, *self._parts) if self.agrees(result, one)]

    @cached_property
    def _parts(self) -> list[Observation]:
        """What is inside the tuples, dicts and objects that the port ends with or shows."""
        return [part for one in self.values if one.shown or not one.successor for part in _in(one)]

    def order(self, python: Observation) -> int:
        return self._places.get(python, len(self._places))

    @cached_property
    def _places(self) -> dict[Observation, int]:
        return {one: k for k, one in enumerate(self.observations)}

    def agrees(self, octave: Wanted, python: Observation) -> bool:
        return self.pair(octave, python).fate is Fate.AGREES

    def fits(self, octave: Wanted, python: Observation) -> bool:
        difference = self.pair(octave, python).difference
        return difference is not None and difference.kind in _OF_SIZE

    def pair(self, octave: Wanted, python: Observation) -> Pair:
        if (octave, python) not in self._compared:
            allowed = self._allowed
            # A count that is one too small is no index from 0.
            if allowed and octave.size == 1 and not _is_an_index(python):
                allowed -= {Convention.ZERO_BASED}
            difference, conventions = octave.compare(python.value, allowed)
            fate = Fate.DIFFERS if difference.kind else Fate.AGREES
            pair = Pair(octave, fate, python, difference, None, conventions)
            self._compared[octave, python] = pair
        return self._compared[octave, python]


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
