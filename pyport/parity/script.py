"""Run an exercise's script, and make a reference of each function that it calls."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pyport.core.errors import PyportError
from pyport.core.findings import Finding
from pyport.core.limits import check_timeout
from pyport.core.runs import Case, Reference
from pyport.core.values import arrays_in
from pyport.octave.calls import Function, failure_from, stopped
from pyport.octave.causes import OctaveCause
from pyport.octave.packing import NoCounterpart, unpack
from pyport.octave.probes import watched
from pyport.octave.session import Interrupted, Octave
from pyport.octave.source import NAME, MFile
from pyport.octave.staging import stage_code, stage_data
from pyport.parity.derived import non_zero_probes
from pyport.parity.reference import describe, from_cases

MAX_CALLS = 6  # kept for each function


def record(
    path: Path, seconds: float, known: Callable[[MFile], list[Case]]
) -> tuple[str, list[tuple[Reference, int]]] | Finding:
    """The engine's name, and for each function file beside the script, how often it was called."""
    check_timeout(seconds)
    script = MFile(path)
    if script.header:
        raise PyportError(f"{path} is a function; record the script that calls it")
    beside = [MFile(file) for file in sorted(path.parent.glob("*.m")) if NAME.fullmatch(file.stem)]
    files = [file for file in beside if file.header]
    if not files:
        raise PyportError(f"there are no function files beside {path}; put them in its folder")
    with Octave() as octave:
        code = "\n".join(file.text for file in [script, *files])
        folder = stage_data(octave.new_folder(), [path.parent], code, whole=True)
        stage_code(folder, [(file, watched(file, k)) for k, file in enumerate(files, 1)])
        (folder / "pyport_driver.m").write_text(script.text, encoding="utf-8")
        try:
            calls, failure = octave.request("script", folder, float(len(files)), seconds=seconds)
        except Interrupted as stop:
            return replace(stopped(stop, seconds), file=path.name)
        if failure:
            return _failed(script, failure_from(failure, files, script), failure)
        found = [
            (_reference(octave, file, int(count), kept, seconds, known(file)), int(count))
            for file, (count, kept) in zip(files, calls, strict=True)
        ]
        return octave.engine, found


def _failed(script: MFile, failure: Finding, packed: list[Any]) -> Finding:
    outer = failure_from(packed, [], script)
    if failure.file != script.path.name and outer.line and outer.cause != OctaveCause.SYNTAX:
        return replace(failure, facts={**failure.facts, "caller": (outer.file, outer.line)})
    return failure


def _reference(
    octave: Octave, file: MFile, count: int, kept: list[Any], seconds: float, known: list[Case]
) -> Reference:
    reference = describe(file)
    try:
        cases = [
            Case(f"call {int(n)} of the script", tuple(map(unpack, values))) for n, values in kept
        ]
    except NoCounterpart as kind:
        cases, reference.failure = [], Finding(OctaveCause.TAKES, {"kind": str(kind)})
    texts = [str(value) for case in cases for value in case.arguments if isinstance(value, str)]
    if any(re.match(r"/[^/\s]+/", text) for text in texts):
        reference.failure = Finding(OctaveCause.PATH)
    if not cases and not reference.failure:
        cause = OctaveCause.TOO_LARGE if count else OctaveCause.NEVER_CALLED
        reference.failure = Finding(cause, {"megabytes": 64})
    if reference.failure:
        return reference
    cases = _varied(cases)
    extras = [case._replace(derived=True) for case in known[1:]] or non_zero_probes(cases)[
        :MAX_CALLS
    ]
    return from_cases(Function(octave, file), cases, extras, seconds)


def _varied(cases: list[Case]) -> list[Case]:
    """A few distinct cases: first new sizes, then new scalars, then calls spread over the run."""

    def firsts(key: Any) -> list[int]:
        return sorted(
            {key(case.arguments): k for k, case in reversed(list(enumerate(cases)))}.values()
        )

    sizes = firsts(lambda arguments: tuple(a.shape for a in arrays_in(*arguments)))
    scalars = firsts(
        lambda arguments: tuple(a.tobytes() for a in arrays_in(*arguments) if a.size == 1)
    )
    distinct = firsts(
        lambda arguments: tuple((a.shape, hash(a.tobytes())) for a in arrays_in(*arguments))
    )
    spread = [distinct[k] for k in np.linspace(len(distinct) - 1, 0, MAX_CALLS).round().astype(int)]
    chosen = list(dict.fromkeys([*sizes[: MAX_CALLS - 1], spread[0], *scalars[:3], *spread]))
    return [cases[k] for k in sorted(chosen[:MAX_CALLS])]
