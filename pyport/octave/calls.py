"""Call a `.m` function on a batch of cases, and turn what comes back into runs."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from pyport.core.files import line_of
from pyport.core.runs import STATEMENT_BUDGET, STEP_COST, Case, Failure, Run, Site, Step, Value
from pyport.octave.probes import traced
from pyport.octave.session import Interrupted, Octave
from pyport.octave.source import MFile
from pyport.octave.staging import stage_code, stage_data

_DTYPES = {"single": "float32", "logical": "bool"}


class NotNumeric(Exception):
    """A value is of this Octave class, which has no counterpart to compare."""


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

    def evaluate(self, arguments: str, seconds: float) -> tuple[Value, ...] | Failure:
        """The values of an argument list, such as `magic(3), 2`."""
        try:
            values, failure = self.octave.request(
                "arguments", self.folder, _bytes(arguments), seconds=seconds
            )
            return Failure("bad call", _text(failure[0])) if failure else tuple(map(unpack, values))
        except Interrupted as stop:
            return stop.failure
        except NotNumeric as kind:
            return Failure("not numeric", f"it passes a {kind}; pass numbers or text")

    def _run(
        self, folder: Path, cases: list[Case], seconds: float, sites: list[Site] | None
    ) -> list[Run]:
        if not cases:
            return []
        batch = tuple(tuple(map(_pack, case.arguments)) for case in cases)
        bounds = np.array([] if sites is None else [len(sites), STATEMENT_BUDGET, STEP_COST], float)
        count = len(self.file.outputs)
        try:
            answers = self.octave.request(
                "run", folder, self.file.name, count, batch, bounds, seconds=seconds
            )
        except Interrupted as stop:
            return [Run(case, failure=stop.failure) for case in cases]
        runs = []
        for case, (outputs, failure, trace) in zip(cases, answers, strict=True):
            run = Run(case, trace=steps_from(sites, *trace) if sites else [])
            try:
                run.outputs = [unpack(output, text=False) for output in outputs]
                run.failure = failure_from(failure, self.file.family) if failure else None
            except NotNumeric as kind:
                run.failure = Failure("not numeric", f"it returns a {kind}; only numbers compare")
            runs.append(run)
        return runs


def _bytes(text: str) -> Value:
    return np.frombuffer(text.encode("utf-8", "replace"), np.uint8).reshape(1, -1)


def _text(codes: Any) -> str:
    return np.ravel(codes).astype(np.int64).astype(np.uint8).tobytes().decode("utf-8", "replace")


def _pack(value: Value) -> object:
    return (_bytes(str(value)),) if value.dtype.kind == "U" else value


def unpack(packed: list[Any], *, text: bool = True) -> Value:
    """The value that pyport_pack.m made this from."""
    kind, size, numbers = packed
    shape = np.ravel(size).astype(int)
    if kind == "char" and text and shape[0] <= 1:
        return np.array(_text(numbers))
    if not re.fullmatch(r"double|single|logical|u?int\d+", kind):
        raise NotNumeric({"char": "string"}.get(kind, kind.replace("_", " ")))
    value = np.reshape(numbers, shape, order="F")
    return value if np.iscomplexobj(value) else value.astype(_DTYPES.get(kind, kind))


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


def failure_from(packed: list[Any], files: list[MFile], driver: MFile | None = None) -> Failure:
    """An Octave error, placed in the user's own files."""
    message = _text(packed[0])
    named = {f"{file.name}.m": file for file in files} | {"pyport_driver.m": driver}
    places = [(Path(_text(name)).name, int(line)) for name, line in packed[1]]
    if parse := re.search(r"error near line (\d+).*?file '?(.*?\.m)", message):
        places.insert(0, (Path(parse[2]).name, int(parse[1])))
    found = [(file, line) for name, line in places if (file := named.get(name)) and line > 0]
    file, line = found[0] if found else (driver or files[0], None)
    if parse:
        return _syntax_failure(file, int(parse[1]))
    if unset := _unset_output(message, file, inside=bool(found)):
        message = f"it leaves the output {unset} unset; assign it on every path"
        return Failure("unset output", message, file.path.name, file.statements[0].line)
    return Failure("Octave error", message.strip(), file.path.name, line)


def _unset_output(message: str, file: MFile, *, inside: bool) -> str | None:
    """Octave 7 names the output inside the function; Octave 10 numbers it in the caller."""
    if named := next((name for name in file.outputs if f"'{name}' undefined" in message), None):
        return named
    number = re.search(r"(?:'pyport_|element number )(\d+)'? undefined", message)
    return file.outputs[int(number[1]) - 1] if number and file.outputs and not inside else None


def _syntax_failure(file: MFile, line: int) -> Failure:
    code = " ".join(s.code for s in file.statements if s.line <= line <= s.last_line)
    if "\xa0" in line_of(file.text, line):
        cause = "no-break space"
        message = "it has no-break spaces (U+00A0), as web pages do; replace them with plain spaces"
    elif re.search(r"(?<!\d)\.[-+]", code):
        cause, message = "old operator", "this Octave no longer has .+ and .-; write + and -"
    else:
        cause, message = "syntax error", "Octave cannot parse it; correct that line"
    return Failure(cause, message, file.path.name, line)
