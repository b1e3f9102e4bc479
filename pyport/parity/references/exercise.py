"""Run an exercise's scripts, and make a reference of each function that they call."""

import math
import time
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np

from pyport.core.errors import PyportError
from pyport.core.findings import Finding
from pyport.core.runs import Case, Reference, Run, Step
from pyport.core.values import arrays_in, content, outline
from pyport.octave.calls import Function
from pyport.octave.causes import OctaveCause
from pyport.octave.driver import MAX_CALL_MEGABYTES, SMALL_CALL, Calls, Driver
from pyport.octave.session import Octave
from pyport.octave.source import NAME, MFile
from pyport.parity.references.live import (
    describe,
    evaluated,
    from_cases,
    split_call,
    with_derived,
    with_unreached,
)
from pyport.parity.references.noise import has_converged
from pyport.parity.references.script import from_outcome, holds_path

MAX_CALLS = 6  # kept for each function
CALLS_SECONDS = 0.2  # for running them once, beyond which fewer are kept
MAX_VALUE = 12_000  # numbers in a script's variable
MAX_STEP = 5_000  # numbers in a step of a trace

Seen: TypeAlias = list[tuple[MFile, Calls]]  # one function's calls, by each script


class Entry(NamedTuple):
    reference: Reference
    calls: int = 0  # by the scripts


class Exercise:
    """Scripts, and the functions in them and beside them. `only` narrows those to record."""

    def __init__(self, paths: Sequence[Path], only: Sequence[str], calls: Sequence[str]) -> None:
        self.scripts = [MFile(path) for path in dict.fromkeys(paths)]
        self.functions: dict[str, MFile] = {}
        self._visible: dict[MFile, list[MFile]] = {}
        for script in self.scripts:
            self._add(script)
        names = [*self.functions, *(script.name for script in self.scripts)]
        if len(set(names)) < len(names):
            raise PyportError("two scripts or functions have one name; record them separately")
        if unknown := [name for name in only if name not in names]:
            raise PyportError(f"--only names {unknown[0]}; choose from {', '.join(names)}")
        self.names = [name for name in names if not only or name in only]
        self.calls: dict[str, list[str]] = {}
        for call in calls:
            name = split_call(call)[0]
            if name not in self.functions or name not in self.names:
                raise PyportError(f"--call {call!r} is not a call of a function that is recorded")
            self.calls.setdefault(name, []).append(call)

    def _add(self, script: MFile) -> None:
        if script.header:
            raise PyportError(f"{script.path} is a function; record the script that calls it")
        paths = sorted(script.path.parent.glob("*.m"))
        beside = [MFile(path) for path in paths if NAME.fullmatch(path.stem)]
        files = {file.name: file for file in [*beside, *script.local_functions] if file.header}
        self._visible[script] = list(files.values())
        added = script.added_folders
        for name, file in files.items():
            if self.functions.setdefault(name, file).text.strip() != file.text.strip():
                raise PyportError(
                    f"{self.functions[name].path} and {file.path} define different functions "
                    f"called {name}; record their scripts separately"
                )
            self.functions[name].added += added

    @property
    def steps(self) -> int:
        return len(self.scripts) + sum(name in self.functions for name in self.names)

    def record(
        self,
        octave: Octave,
        seconds: float,
        known: Callable[[MFile], list[Case]],
        advance: Callable[[int], object] = int,
    ) -> list[Entry] | Finding:
        """The functions, then the scripts; or why a script did not finish."""
        deadline = time.monotonic() + seconds
        described = {name: describe(f) for name, f in self.functions.items() if name in self.names}
        seen: dict[str, Seen] = {name: [] for name, r in described.items() if not r.failure}
        wholes = []
        for script in self.scripts:
            watched = [file for file in self._visible[script] if file.name in seen]
            driver, left = Driver(octave, script, MAX_VALUE), max(deadline - time.monotonic(), 0.01)
            with octave.until(deadline):
                outcome = driver.run(left, MAX_STEP, watched)
                if isinstance(outcome, Finding):
                    late = outcome.cause == OctaveCause.TIMEOUT
                    return replace(outcome, facts={"seconds": seconds}) if late else outcome
                if script.name in self.names:
                    wholes.append(Entry(_whole(from_outcome(driver, outcome, left))))
            for file, calls in zip(watched, outcome.calls, strict=True):
                seen[file.name].append((script, calls))
            advance(1)
        counts = Counter({name: sum(calls.total for _, calls in seen[name]) for name in seen})
        wanted = [name for name in seen if counts[name] or name in self.calls]
        entries = []
        for name, reference in described.items():
            if name in wanted:
                file = self.functions[name]
                function = Function(octave, file, "\n".join(self.calls.get(name, [])))
                share = 1 if name == wanted[-1] else 0.5  # of the time left, in case it is slow
                with octave.until(time.monotonic() + share * (deadline - time.monotonic())):
                    reference = self._reference(function, seen[name], known(file), seconds)
            elif name in seen:
                reference = replace(reference, failure=Finding(OctaveCause.NEVER_CALLED))
            entries.append(Entry(reference, counts[name]))
            advance(1)
        return entries + wholes

    def _reference(
        self, function: Function, seen: Seen, known: list[Case], seconds: float
    ) -> Reference:
        cases, failure = [], Finding(OctaveCause.HUGE_CALL, {"megabytes": MAX_CALL_MEGABYTES})
        for script, calls in seen:
            of = script.path.name if len(self.scripts) > 1 else "the script"
            for number, arguments in calls.kept:
                if isinstance(arguments, Finding):
                    failure = arguments
                elif holds_path(*arguments):
                    failure = Finding(OctaveCause.PATH)
                else:
                    cases.append(Case(f"call {number} of {of}", arguments))
        asked = evaluated(function, self.calls.get(function.file.name, []), seconds)
        if isinstance(asked, Finding):
            return replace(describe(function.file), failure=asked)
        if not (cases or asked):
            return replace(describe(function.file), failure=failure)
        reference = _recorded(function, cases, asked, known, seconds)
        values = [v for run in reference.runs for v in (*run.case.arguments, *run.outputs)]
        if holds_path(*values):
            return replace(reference, runs=[], failure=Finding(OctaveCause.PATH))
        # Cut short, it may lack the cases that would find a fault.
        timed_out = reference.failure and reference.failure.cause == OctaveCause.TIMEOUT
        if timed_out or time.monotonic() > function.octave.deadline:
            return replace(reference, runs=[], failure=Finding(OctaveCause.TOO_SLOW))
        return reference


def _recorded(
    function: Function, cases: list[Case], asked: list[Case], known: list[Case], seconds: float
) -> Reference:
    """A large call is not kept, but is the pattern for small ones."""
    asked = [case._replace(label=f"extra call {k}") for k, case in enumerate(asked, 1)]
    small = _varied([case for case in cases if _size(case) <= SMALL_CALL])
    if len(small) > 1:
        function.run(small[:1], seconds)
        small = small[: max(1, int(CALLS_SECONDS / max(function.spent, 1e-3)))]
    totals = np.cumsum([_size(case) for case in small])
    kept = [case for case, total in zip(small, totals, strict=True) if total <= SMALL_CALL]
    kept = [case for case in cases if any(case is other for other in kept)] + asked
    extras = [case._replace(derived=True) for case in known[1:]]
    reference = from_cases(function, kept, extras, seconds)
    if len(reference.runs) < len(kept) + max(len(extras), 1):
        reference = with_derived(function, reference, cases + asked, seconds)
    if not reference.runs and not reference.failure:
        reference = from_cases(function, [min(cases, key=_size)], [], seconds)
    # No other solver would stop where an unfinished one did.
    fair = [run for run in reference.runs if not reference.solver or has_converged(run)]
    return with_unreached(
        function, replace(reference, runs=[*map(_thinned, fair or reference.runs)])
    )


def _size(case: Case) -> int:
    return sum(array.size for array in arrays_in(*case.arguments))


def _varied(cases: list[Case]) -> list[Case]:
    """A few distinct cases: first new sizes, then new scalars, then calls spread over the run."""

    def firsts(key: Callable[[Case], Hashable]) -> list[int]:
        return sorted({key(case): k for k, case in reversed(list(enumerate(cases)))}.values())

    sizes = firsts(lambda case: tuple(map(outline, case.arguments)))
    scalars = firsts(lambda case: content(*(a for a in arrays_in(*case.arguments) if a.size == 1)))
    distinct = firsts(lambda case: content(*case.arguments))
    places = np.linspace(len(distinct) - 1, 0, MAX_CALLS if cases else 0)
    spread = [distinct[round(place)] for place in places]
    chosen = dict.fromkeys([*sizes[: MAX_CALLS - 1], *spread[:1], *scalars[:3], *spread])
    return [cases[k] for k in chosen][:MAX_CALLS]


def _thinned(run: Run) -> Run:
    def thin(step: Step) -> Step:
        return step._replace(value=None) if math.prod(step.shape) > MAX_STEP else step

    return replace(run, trace=list(map(thin, run.trace)))


def _whole(reference: Reference) -> Reference:
    """A script is worth recording if it has a result that can be compared."""
    if reference.failure or set(reference.results) & set(reference.outputs):
        return reference
    return replace(reference, failure=Finding(OctaveCause.NO_VARIABLES))
