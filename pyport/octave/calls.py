"""Call a `.m` function on a batch of cases, and turn what comes back into runs."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from pyport.core.files import line_of
from pyport.core.findings import Finding
from pyport.core.runs import STATEMENT_BUDGET, STEP_COST, Case, Run, Site, Step
from pyport.core.values import Value
from pyport.octave.causes import OctaveCause
from pyport.octave.packing import NoCounterpart, pack, to_bytes, to_text, unpack
from pyport.octave.probes import traced
from pyport.octave.session import Interrupted, Octave
from pyport.octave.source import MFile
from pyport.octave.staging import stage_code, stage_data


class Function:
    """A private copy of a function and of the files that it needs, ready to run."""

    def __init__(self, octave: Octave, file: MFile, calls: str = "") -> None:
        self.octave, self.file = octave, file
        code = "\n".join([calls, *(member.text for member in file.family)])
        self.folder = stage_data(octave.new_folder(), [file.path.parent, Path()], code)
        stage_code(self.folder, ((member, member.text) for member in file.family))

    def run(self, cases: list[Case], seconds: float) -> list[Run]:
        return self._run(self.folder, cases, seconds, None)

    def trace(self, cases: list[Case], seconds: float) -> list[Run]:
        sites: list[Site] = []
        family, folder = self.file.family, self.folder.with_name("traced")
        if not folder.exists():
            folder.mkdir()
            for data in self.folder.iterdir():
                if data.suffix != ".m" and data.name != "private":
                    (folder / data.name).symlink_to(data)
        stage_code(folder, [(f, traced(f, sites, counts_passes=f is self.file)) for f in family])
        return self._run(folder, cases, seconds, sites)

    def evaluate(self, arguments: str, seconds: float) -> tuple[Value, ...] | Finding:
        """The values of an argument list, such as `magic(3), 2`."""
        try:
            values, failure = self.octave.request(
                "arguments", self.folder, to_bytes(arguments), seconds=seconds
            )
            if failure:
                message = " ".join(to_text(failure[0]).split())
                return Finding(OctaveCause.BAD_CALL, {"message": message})
            return tuple(map(unpack, values))
        except Interrupted as stop:
            return stopped(stop, seconds)
        except NoCounterpart as kind:
            return Finding(OctaveCause.TAKES, {"kind": str(kind)})

    def _run(
        self, folder: Path, cases: list[Case], seconds: float, sites: list[Site] | None
    ) -> list[Run]:
        if not cases:
            return []
        batch = tuple(tuple(map(pack, case.arguments)) for case in cases)
        bounds = np.array([] if sites is None else [len(sites), STATEMENT_BUDGET, STEP_COST], float)
        count = len(self.file.outputs)
        try:
            answers = self.octave.request(
                "run", folder, self.file.name, count, batch, bounds, seconds=seconds
            )
        except Interrupted as stop:
            return [Run(case, failure=stopped(stop, seconds)) for case in cases]
        runs = []
        for case, (outputs, failure, trace) in zip(cases, answers, strict=True):
            run = Run(case, trace=steps_from(sites, *trace) if sites else [])
            try:
                run.outputs = [unpack(output) for output in outputs]
                run.failure = failure_from(failure, self.file.family) if failure else None
            except NoCounterpart as kind:
                run.failure = Finding(OctaveCause.RETURNS, {"kind": str(kind)})
            runs.append(run)
        return runs


def stopped(stop: Interrupted, seconds: float) -> Finding:
    return stop.finding


def steps_from(sites: list[Site], table: Any, numbers: Any) -> list[Step]:
    """A trace from its packed form: a column (site, pass, rows, size, kept) for each step."""
    numbers = np.ravel(numbers)
    steps, at = [], 0
    for site, turn, rows, size, kept in np.reshape(table, (5, -1)).astype(int).T.tolist():
        shape = (rows, size // max(rows, 1))
        value = numbers[at : at + size].reshape(shape, order="F") if kept else None
        steps.append(Step(sites[site - 1], turn, shape, value))
        at += size * kept
    return steps


def failure_from(packed: list[Any], files: list[MFile], driver: MFile | None = None) -> Finding:
    """An Octave error, placed in the user's own files."""
    message = to_text(packed[0])
    named = {f"{file.name}.m": file for file in files} | {"pyport_driver.m": driver}
    places = [(Path(to_text(name)).name, int(line)) for name, line in packed[1]]
    if parse := re.search(r"error near line (\d+).*?file '?(.*?\.m)", message):
        places.insert(0, (Path(parse[2]).name, int(parse[1])))
    found = [(file, line) for name, line in places if (file := named.get(name)) and line > 0]
    file, line = found[0] if found else (driver or files[0], None)
    if parse:
        return _syntax_failure(file, int(parse[1]))
    if unset := _unset_output(message, file, inside=bool(found)):
        line = file.statements[0].line
        return Finding(OctaveCause.UNSET_OUTPUT, {"name": unset}, file.path.name, line)
    return Finding(OctaveCause.ERROR, {"message": message.strip()}, file.path.name, line)


def _unset_output(message: str, file: MFile, *, inside: bool) -> str | None:
    """Octave 7 names the output inside the function; Octave 10 numbers it in the caller."""
    if named := next((name for name in file.outputs if f"'{name}' undefined" in message), None):
        return named
    number = re.search(r"(?:'pyport_|element number )(\d+)'? undefined", message)
    return file.outputs[int(number[1]) - 1] if number and file.outputs and not inside else None


def _syntax_failure(file: MFile, line: int) -> Finding:
    code = " ".join(s.code for s in file.statements if s.line <= line <= s.last_line)
    if "\xa0" in line_of(file.text, line):
        cause = OctaveCause.NO_BREAK_SPACE
    elif re.search(r"(?<!\d)\.[-+]", code):
        cause = OctaveCause.OLD_OPERATOR
    else:
        cause = OctaveCause.SYNTAX
    return Finding(cause, {}, file.path.name, line)
