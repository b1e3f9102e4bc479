"""What a script's port must give: each of the Octave script's results, and its other values."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from pyport.core.allowance import Convention
from pyport.core.assessment import assess
from pyport.core.compare import Difference, Expectation, Leeway, expectations
from pyport.core.findings import Finding
from pyport.core.runs import Case, Reference, Run
from pyport.core.values import Array, Value, arrays_in, identical, largest
from pyport.octave.causes import OctaveCause
from pyport.parity.conventions import last_steps, readings

SMALL = 10  # whole numbers up to this turn up everywhere

_Conventions = frozenset[Convention]


@dataclass(eq=False)
class Wanted:
    """One value of the Octave script."""

    variable: str  # empty for an expression that is printed
    line: int  # where it is assigned, or else printed; 0 if that is not known
    value: Value
    noise: Array | None
    script: "Script"
    whole: "Wanted | None" = None  # of which it is a printed part
    key: str = ""  # among the reference's outputs

    @property
    def size(self) -> int:
        """0 for what is no array."""
        return self.value.size if isinstance(self.value, np.ndarray) else 0

    @property
    def is_last(self) -> bool:
        """Whether its variable still holds it as the script ends."""
        return self.key not in self.script.reference.printed

    @cached_property
    def is_plain(self) -> bool:
        return self.script.is_plain(self.value)

    def compare(self, answer: Any, allowed: _Conventions) -> tuple[Difference, _Conventions]:
        """With the conventions under which it agrees, if it needs any."""
        difference = self._expected.compare(answer)
        for conventions, expected in self._readings if allowed and difference.kind else ():
            if conventions <= allowed and not (other := expected.compare(answer)).kind:
                return other, conventions
        return difference, frozenset()

    def finding(self, answer: Any) -> Finding:
        """For an answer that differs."""
        name = self.variable or "ans"
        return assess({name: answer}, [], [name], [self._expected], ()).findings[0]

    def elements(self) -> list["Wanted"]:
        assert isinstance(self.value, np.ndarray)
        noise = np.broadcast_to(0 if self.noise is None else self.noise, self.value.shape)
        return [
            Wanted("", self.line, np.full((1, 1), value), np.full((1, 1), floor), self.script)
            for value, floor in zip(self.value.flat, noise.flat, strict=True)
        ]

    @cached_property
    def _run(self) -> Run:
        """The script's data are to its values what a function's arguments are to its outputs."""
        noise = [] if self.noise is None else [self.noise]
        return Run(Case("", (self.script.scale,)), [self.value], None, self.script.trace, noise)

    @cached_property
    def _expected(self) -> Expectation:
        return expectations(self._run, self.script.leeway)[0]

    @cached_property
    def _readings(self) -> list[tuple[_Conventions, Expectation]]:
        reference, leeway = replace(self.script.reference, runs=[self._run]), self.script.leeway
        return [
            (used, expectations(read.runs[0], leeway._replace(any_sign=Convention.SIGN in used))[0])
            for used, read in readings(reference, any_sign=self.script.any_sign)
        ]


class Script:
    """A script's reference, made ready for any number of ports."""

    def __init__(self, reference: Reference, leeway: Leeway, *, any_sign: bool) -> None:
        self.reference, self.leeway, self.any_sign = reference, leeway, any_sign
        [run] = reference.runs
        self.trace = run.trace
        self.scale = np.full((1, 1), largest(*run.outputs))
        self._sizes = {n for array in arrays_in(*run.outputs) for n in (*array.shape, array.size)}
        self._steps = [
            Wanted(site.variable, site.line, step.value, None, self)
            for site, step in last_steps(run).items()
            if step.value is not None
        ]
        self._finals = dict(zip(reference.outputs, run.outputs, strict=True))
        noises = dict(zip(reference.outputs, run.noise, strict=False))
        outputs = {k: self._output(k, value, noises.get(k)) for k, value in self._finals.items()}
        results = [outputs[name] for name in reference.results if name in outputs]
        self.results = sorted(results, key=lambda result: result.line)
        unkept = {name: why.cause for name, why in reference.left_out.items()}
        self.too_large = [n for n in reference.results if unkept.get(n) is OctaveCause.TOO_LARGE]
        names = {key: site.variable or key for key, site in reference.printed.items()}
        self.left_out = {
            names.get(key, key): why
            for key, why in reference.left_out.items()
            if key in reference.results or why.cause in (OctaveCause.RANDOM, OctaveCause.DRAWN)
        }
        self.values = [*outputs.values(), *self._steps]
        self.variables = {value.variable for value in self.values} - {""}
        self.most_numbers = max(self._sizes, default=0)  # in any one array

    def is_plain(self, value: Any) -> bool:
        """Whether another variable could well have this value by chance, as a 0, a 1 or a size."""
        if not isinstance(value, np.ndarray) or value.size > 3 and value.min() != value.max():
            return isinstance(value, np.ndarray) and bool(np.isnan(value * 1.0).all())
        return all(
            not np.isfinite(number) or number in self._sizes or number in range(-SMALL, SMALL + 1)
            for number in np.round(value.ravel()[:3] * 1.0, 9).tolist()
        )

    def _output(self, key: str, value: Value, noise: Array | None) -> Wanted:
        site = self.reference.printed.get(key)
        variable, until = (site.variable, site.line) if site else (key, math.inf)
        steps = [step for step in self.trace if step.site.variable == variable]
        before = [step for step in steps if step.site.line <= until]
        line = before[-1].site.line if before else site.line if site else 0
        itself = Wanted(variable, line, value, noise, self, None, key)
        if not site or not isinstance(value, np.ndarray):
            return itself
        final = self._finals.get(variable) if len(before) == len(steps) else None
        whole = before[-1].value if before and final is None else final
        if whole is not None and not identical(whole, value):
            part_of = Wanted(variable, line, whole, None, self)
            return replace(itself, variable="", line=site.line, whole=part_of)
        if before and before[-1].shape != value.shape:  # a part of what was too large to keep
            return replace(itself, variable="", line=site.line)
        return itself
