"""Call a `.m` function on a batch of cases, and turn what comes back into runs."""

import itertools
import re
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from pyport.core.files import line_of
from pyport.core.findings import Finding
from pyport.core.runs import STATEMENT_BUDGET, STEP_COST, Case, Run, Site
from pyport.core.traces import PackedTrace
from pyport.core.values import Value
from pyport.octave import branches, probes
from pyport.octave.causes import OctaveCause
from pyport.octave.flow import FIGURES, tainted_output
from pyport.octave.habits import Habits
from pyport.octave.packing import NoCounterpart, as_value
from pyport.octave.session import Interrupted, Octave
from pyport.octave.source import MFile
from pyport.octave.staging import Code, Copy

DRIVER = "pyport_driver.m"  # the name of a script's private copy
MAX_STOPS = 5  # how often one function may hang or end Octave before it is asked no more


class Function:
    """Private copies of a function and of the files that it needs, ready to run."""

    def __init__(self, octave: Octave, file: MFile, calls: str = "") -> None:
        self.octave, self.file, self._calls = octave, file, calls
        self.count = len(file.outputs)  # how many outputs to ask for
        self.spent = 0.0  # seconds of Octave's processor time
        self._sites: list[Site] = []
        self._stops = 0

    @cached_property
    def habits(self) -> Habits:
        return Habits(self.file)

    def run(self, cases: list[Case], seconds: float, *, preset: str = "") -> list[Run]:
        """The global called `preset` starts with a value."""
        return self._run(self._plain, cases, seconds, preset=preset) if cases else []

    def altered(
        self, change: Callable[[MFile], probes.Probes], cases: list[Case], seconds: float
    ) -> list[Run]:
        """As `run`, with this change to each of its files."""
        changed = self._probed({member: list(change(member)) for member in self._family})
        return self._run(self._plain | changed, cases, seconds) if cases else []

    def trace(self, cases: list[Case], seconds: float, *, strict: bool = False) -> list[Run]:
        """`strict` refuses Octave's quirks."""
        if not cases:
            return []
        code = self._strict if strict else self._traced
        return self._run(code, cases, seconds, self._sites)

    def unreached(self, cases: list[Case], seconds: float) -> list[Site]:
        """What none of the cases comes to, in the functions that they enter."""
        sites: list[Site] = []
        marks = {
            member: list(branches.marking(member, sites))
            for member in self._family
            if member.name not in self.habits.solvers and not tainted_output(member, FIGURES)
        }
        if not (sites and cases):
            return []
        runs = self._run(self._probed(marks) | probes.collector(sites), cases, seconds, sites)
        reached = {step.site for run in runs for step in run.trace}
        entered = {(site.file, site.variable) for site in reached}
        return [s for s in sites if s not in reached and (s.file, s.variable) in entered]

    def accepts(self, cases: list[Case], packed: int | None, seconds: float) -> list[int]:
        """For each case 0 if it fails, or else how much of the argument `packed` it needs."""
        position = 0 if packed is None else packed + 1
        try:
            arguments = self.file.name, self.count, _batch(cases), position
            answers = self._request("accepts", self._plain, seconds, *arguments) if cases else []
        except Interrupted:
            return [0] * len(cases)
        return list(map(int, answers))

    def evaluate(self, arguments: str, seconds: float) -> tuple[Value, ...] | Finding:
        """The values of an argument list, such as `magic(3), 2`."""
        try:
            values, failure = self._request("arguments", self._plain, seconds, arguments)
            if failure:
                message = " ".join(failure[0].split())
                return Finding(OctaveCause.BAD_CALL, {"message": message})
            return tuple(map(as_value, values))
        except Interrupted as stop:
            return stop.finding
        except NoCounterpart as kind:
            return Finding(OctaveCause.TAKES, {"kind": str(kind)})

    @cached_property
    def _plain(self) -> Code:
        return self._probed() | probes.collector([])  # Octave is slow to find a file that is new

    @cached_property
    def _traced(self) -> Code:
        return self._probed(self._tracing) | probes.collector(self._sites)

    @cached_property
    def _strict(self) -> Code:
        numbers = itertools.count(1)
        refusals = {m: list(probes.refusing_quirks(m, numbers)) for m in self._family}
        return self._traced | self._probed(refusals, self._tracing)

    @cached_property
    def _tracing(self) -> dict[MFile, list[probes.Probe]]:
        return {
            member: list(probes.tracing(member, self._sites, counts_passes=member is self.file))
            for member in (*self._family[1:], self.file)  # what it calls comes first in a pass
            if member.name not in self.habits.solvers  # no port will share their steps
        }

    def _probed(self, *kinds: dict[MFile, list[probes.Probe]]) -> Code:
        kinds += ({self.file: list(probes.requiring_outputs(self.file))},)
        return {
            member.place: probes.probed(member.text, *(kind.get(member, ()) for kind in kinds))
            for member in self._family
        }

    @cached_property
    def _family(self) -> list[MFile]:
        return self.file.family_with(self._calls) if self._calls else self.file.family

    @cached_property
    def _copy(self) -> Copy:
        return Copy(self.octave, self.file, [self._calls, *(m.text for m in self._family)])

    def _request(self, job: str, code: Code, seconds: float, *arguments: object) -> Any:
        if time.monotonic() > self.octave.deadline or self._stops >= MAX_STOPS:
            raise Interrupted(Finding(OctaveCause.TIMEOUT, {"seconds": seconds}))
        try:
            answer, spent = self._copy.do(job, code, arguments, seconds)
        except Interrupted:
            self._stops += 1
            raise
        self.spent += spent
        return answer

    def _run(
        self,
        code: Code,
        cases: list[Case],
        seconds: float,
        sites: list[Site] | None = None,
        preset: str = "",
    ) -> list[Run]:
        bounds = [] if sites is None else [STATEMENT_BUDGET, STEP_COST]
        arguments = self.count, _batch(cases), np.array(bounds, float), preset
        try:
            answers = self._request("run", code, seconds, self.file.name, *arguments)
        except Interrupted as stop:
            return [Run(case, failure=stop.finding) for case in cases]
        runs = []
        for case, (outputs, failure, trace) in zip(cases, answers, strict=True):
            steps = PackedTrace(sites, *trace) if sites else []
            try:
                found = failure_from(failure, self.file.family) if failure else None
                runs.append(Run(case, list(map(as_value, outputs)), found, steps))
            except NoCounterpart as kind:
                runs.append(Run(case, failure=Finding(OctaveCause.RETURNS, {"kind": str(kind)})))
        return runs


def _batch(cases: list[Case]) -> object:
    return tuple(case.arguments for case in cases)


def failure_from(packed: list[Any], files: list[MFile], driver: MFile | None = None) -> Finding:
    """An Octave error, placed in the user's own files."""
    message, frames, identifier = packed
    named = {f"{file.name}.m": file for file in files} | {DRIVER: driver}
    places = [(Path(name).name, int(line)) for name, line in frames]
    if parse := re.search(r"error near line (\d+).*?file '?(.*?\.m)", message):
        places.insert(0, (Path(parse[2]).name, int(parse[1])))
    found = [(file, line) for name, line in places if (file := named.get(name)) and line > 0]
    file, line = found[0] if found else (driver or files[0], None)
    if parse:
        return _syntax_failure(file, int(parse[1]))
    if identifier == "pyport:unset":
        line = file.statements[0].line
        return Finding(OctaveCause.UNSET_OUTPUT, {"name": message.strip()}, file.path.name, line)
    return Finding(OctaveCause.ERROR, {"message": message.strip()}, file.path.name, line)


def _syntax_failure(file: MFile, line: int) -> Finding:
    code = " ".join(s.code for s in file.statements if s.line <= line <= s.last_line)
    if "\xa0" in line_of(file.text, line):
        cause = OctaveCause.NO_BREAK_SPACE
    elif re.search(r"(?<!\d)\.[-+]", code):
        cause = OctaveCause.OLD_OPERATOR
    else:
        cause = OctaveCause.SYNTAX
    return Finding(cause, {}, file.path.name, line)
