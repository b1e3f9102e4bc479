"""Run a `.m` function on its cases, and keep all that a port will be held against."""

import re
import time
from collections.abc import Sequence

import numpy as np

from pyport.core.errors import PyportError
from pyport.core.findings import Finding
from pyport.core.runs import Case, Reference, Run
from pyport.core.values import arrays_in, identical
from pyport.octave.calls import Function
from pyport.octave.causes import OctaveCause
from pyport.octave.session import Octave
from pyport.octave.source import NAME, MFile
from pyport.octave.staging import DRAWING
from pyport.parity.derived import non_zero_probes
from pyport.parity.noise import measure_noise


def describe(file: MFile) -> Reference:
    """A reference with no runs yet."""
    reference = Reference(
        file.name,
        file.parameters,
        file.outputs,
        alias=file.declared,
        file=file.path.name,
        digest=file.digest,
        sources=file.sources,
    )
    if not file.outputs:
        reference.failure = _failure(file, OctaveCause.NO_OUTPUT)
    elif file.is_unfilled():
        reference.failure = _failure(file, OctaveCause.UNFILLED)
    variables = {*file.parameters, *(name for s in file.statements for name in s.targets)}
    drawing = set(DRAWING.split()) - variables - {member.name for member in file.family}
    for statement in file.statements:
        if set(statement.targets) & set(file.outputs) and drawing & set(
            NAME.findall(statement.code)
        ):
            reference.failure = Finding(OctaveCause.DRAWS, {}, file.path.name, statement.line)
    for member in file.family:
        for statement in member.statements:
            if re.match(r"global\b", statement.code):
                facts = {"name": statement.code.split()[1]}
                reference.failure = Finding(
                    OctaveCause.GLOBAL, facts, member.path.name, statement.line
                )
    return reference


def require_inputs(file: MFile, calls: Sequence[str], known: list[Case]) -> None:
    """Refuse, before Octave is started, a file that cannot be called."""
    if not file.header:
        raise PyportError(
            f"{file.path} defines no function. If it is a script, "
            f"run `pyport record {file.path} -o FILE.npz` and check against that"
        )
    if file.parameters and not calls and not known:
        raise PyportError(
            f"{file.name} needs inputs; give some as Octave code, with values in place of the "
            f"names: --call '{file.name}({', '.join(file.parameters)})' (in Python, calls=[...])"
        )


def from_calls(
    octave: Octave, file: MFile, calls: Sequence[str], seconds: float, known: list[Case]
) -> Reference:
    """The reference for these calls, or for the `known` cases if there are none."""
    function = Function(octave, file, "\n".join(calls))
    if not calls:
        cases = known or [Case("no arguments", ())]
        return from_cases(function, cases[:1], cases[1:], seconds)
    cases = []
    for call in calls:
        parts = re.fullmatch(r"(?:[^=(]*=)?\s*(\w+)\s*\((.*)\)[\s;]*", call, re.DOTALL)
        if not parts or parts[1] not in (file.name, file.declared):
            raise PyportError(
                f"--call {call!r} is not a call of {file.name}; write {file.name}(...)"
            )
        arguments = function.evaluate(parts[2], seconds)
        if isinstance(arguments, Finding):
            reference = describe(file)
            reference.failure = Finding(arguments.cause, {**arguments.facts, "call": call})
            return reference
        cases.append(Case(call, arguments))
    return from_cases(function, cases, non_zero_probes(cases), seconds)


def from_cases(
    function: Function, cases: list[Case], extras: list[Case], seconds: float, *, trace: bool = True
) -> Reference:
    """Octave must answer each of `cases`. Of the `extras`, those it rejects are dropped."""
    reference = describe(function.file)
    if reference.failure:
        return reference
    function.octave.start()
    started = time.monotonic()
    runs = function.run(cases, seconds)
    patience = 3 + 20 * (time.monotonic() - started)  # for inputs of our making, which may hang it
    reference.failure = next((run.failure for run in runs if run.failure), None)
    if reference.failure:
        return reference
    real = all(map(_is_real, runs))
    tried = function.run(extras, patience)
    runs += [run for run in tried if not run.failure and (_is_real(run) or not real)]
    if trace and not _add_traces(function, runs, patience):
        reference.failure = _failure(function.file, OctaveCause.NOT_REPEATABLE)
        return reference
    measure_noise(function, runs, patience)
    reference.runs = runs
    return reference


def _add_traces(function: Function, runs: list[Run], seconds: float) -> bool:
    """Give each run its trace. False if the function does not repeat its answers."""
    cases = [run.case for run in runs]
    traced = function.trace(cases, seconds)
    intact = all(map(_identical, runs, traced))
    for run, twin in zip(runs, traced if intact else (), strict=False):
        run.trace = twin.trace
    # The traced run repeats the first. Only saved state needs the same copy called twice over.
    remembers = any("persistent" in member.text for member in function.file.family)
    if intact and not remembers:
        return True
    return all(map(_identical, runs * 2, function.run(cases * 2, seconds)))


def _identical(a: Run, b: Run) -> bool:
    pairs = zip(a.outputs, b.outputs, strict=False)
    return not b.failure and all(identical(x, y) for x, y in pairs)


def _is_real(run: Run) -> bool:
    return all(
        np.isfinite(out).all() and not np.iscomplexobj(out) for out in arrays_in(*run.outputs)
    )


def _failure(file: MFile, cause: OctaveCause) -> Finding:
    return Finding(cause, {}, file.path.name, file.statements[0].line)
