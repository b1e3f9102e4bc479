"""Which values of a port agree with which of its Octave script, and which have their names."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

from pyport.core.allowance import Convention
from pyport.core.compare import Difference, Mismatch
from pyport.core.names import bare
from pyport.parity.scripts.causes import ScriptCause
from pyport.parity.scripts.wanted import Script, Wanted
from pyport.python.edits import last_name
from pyport.python.scripts.observer import Observation
from pyport.python.scripts.origins import Role

MAX_PARTS = 100  # a longer list or dict is data, and no collection of results

_INDEXERS = {"argmax", "argmin", "argsort", "argwhere", "nanargmax", "nanargmin", "where", "index"}
_INDEXERS |= {"nonzero", "flatnonzero", "searchsorted", "idxmax", "idxmin", "unravel_index"}


class Pair(NamedTuple):
    octave: Wanted
    python: Observation | None = None  # for a result that is missing: the nearest, if any
    difference: Difference = Difference(None)
    conventions: frozenset[Convention] = frozenset()  # that it needs to agree
    unsettled: ScriptCause | None = None  # why the two show nothing, whatever their difference
    rival: Observation | None = None  # a value with a better claim to be the counterpart

    @property
    def agrees(self) -> bool:
        return not self.unsettled and not self.difference.kind

    @property
    def is_wrong(self) -> bool:
        """Whether it differs by more than rounding could account for."""
        return not self.unsettled and self.difference.kind not in (None, Mismatch.ROUNDING)

    @property
    def fits(self) -> bool:
        """Whether the two are of one size."""
        return self.difference.kind in (None, Mismatch.VALUE, Mismatch.ROUNDING)

    @property
    def gap(self) -> float:
        return self.difference.gap


class Tally:
    def __init__(
        self, script: Script, observations: list[Observation], allowed: frozenset[Convention]
    ) -> None:
        self.script, self.observations, self._allowed = script, observations, allowed
        self.values = [one for one in observations if not one.doubt]
        # What is inside the tuples, dicts and objects that the port ends with or shows.
        self._parts = [part for one in self.values if one.is_final for part in _parts_of(one)]
        self._names = {one.variable for one in observations} - {""}
        self.pair, self.is_explained = cache(self._pair), cache(self._is_explained)

    def agrees(self, octave: Wanted, python: Observation) -> bool:
        return self.pair(octave, python).agrees

    def agreeing(self, octave: Wanted) -> list[Observation]:
        return [one for one in (*self.values, *self._parts) if self.agrees(octave, one)]

    def is_namesake(self, octave: Wanted, python: Observation) -> bool:
        """But for case and underscores, unless either side has a better holder of the name."""
        theirs, ours = octave.variable, python.variable
        if theirs == ours or not bare(theirs) or bare(theirs) != bare(ours):
            return theirs == ours != ""
        return theirs not in self._names and ours not in self.script.variables

    def namesakes(self, octave: Wanted) -> list[Observation]:
        return [one for one in self.values if self.is_namesake(octave, one)]

    @cached_property
    def confirmed(self) -> set[Wanted]:
        """The Octave values, results or not, that the port has under their own names."""
        values = self.script.values
        return {v for v in values if any(self.agrees(v, one) for one in self.namesakes(v))}

    def strays(self, result: Wanted, *, shown: bool = True) -> list[Observation]:
        """The port's values of this result's size that Octave has nothing for."""
        return [
            one
            for one in self.values
            if one.shown or not (shown or one.successor or one.origin.role is Role.PASSED)
            if not one.typed and not one.early and self.pair(result, one).fits
            if not self.is_explained(one)
            if not any(self.agrees(other, one) for other in self.script.results)
        ]

    def _is_explained(self, python: Observation) -> bool:
        """Whether the Octave script has this value too, under a name that it may stand for."""
        if python.variable in self.script.reference.left_out and not python.successor:
            return True  # whatever it holds, as it may be random
        return any(
            self.agrees(octave, python)
            for octave in self.script.values
            if self.is_namesake(octave, python)
            or not (octave.is_plain or python.variable and octave.variable in self._names)
        )

    def _pair(self, octave: Wanted, python: Observation) -> Pair:
        allowed = self._allowed
        # A count that is one too small is no index from 0.
        if allowed and octave.size == 1 and not _is_an_index(python):
            allowed -= {Convention.ZERO_BASED}
        return Pair(octave, python, *octave.compare(python.value, allowed))


def _parts_of(python: Observation) -> Iterator[Observation]:
    value = python.value
    if isinstance(value, dict | list) and len(value) <= MAX_PARTS:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            name = key if isinstance(key, str) else ""
            part = replace(python, variable=name, value=item, inputs=[python], successor=None)
            yield part
            yield from _parts_of(part)


def _is_an_index(python: Observation) -> bool:
    nodes = (node for one in (python, *python.inputs) for node in ast.walk(one.origin.node))
    return any(isinstance(n, ast.Call) and last_name(n.func) in _INDEXERS for n in nodes)
