"""`check` and `assert_parity`: the checker, joined to the course and to its display."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pyport.core.allowance import Allowance
from pyport.core.errors import PyportError
from pyport.core.findings import Finding
from pyport.core.runs import Reference
from pyport.course.cases import built_in_cases
from pyport.course.files import DATA, FUNCTIONS
from pyport.course.names import SYNONYMS
from pyport.course.shipped import shipped_references
from pyport.octave.install import find_octave
from pyport.octave.session import Octave
from pyport.octave.source import MFile
from pyport.parity import EXPLAINERS, HEARING
from pyport.parity.check import Port, check_ports, require_ports
from pyport.parity.judge import Options
from pyport.parity.references import recording
from pyport.parity.references.exercise import Exercise
from pyport.parity.references.live import require_inputs
from pyport.parity.references.remembered import live_reference
from pyport.parity.references.script import from_script
from pyport.python.processes.isolation import warm
from pyport.view.report import Report

TIMEOUT = 10.0


class OctaveSide(NamedTuple):
    engine: str
    references: list[Reference]
    recorded: bool


def check(
    reference: str | os.PathLike[str],
    port: Port | Sequence[Port],
    *,
    calls: str | Sequence[str] = (),
    call_as: str | None = None,
    timeout: float = TIMEOUT,
    function: str | None = None,
    allow: str | Iterable[str] = (),
    tolerance: float | None = None,
) -> Report:
    """Run a port and its Octave original on the same cases, and explain any difference.

    reference: a `.m` file (a function or a script), or a recording.
    port: a `.py` file, a notebook, a folder, "FILE:function", a function, or a list of these.
    calls: Octave calls that give the inputs, such as "f(magic(3), 2)".
    call_as: how to call the port, such as "cost(theta, X, y.ravel())".
    timeout: seconds that each side may take.
    function: the one function or script of a recording to check.
    allow: conventions to accept, from "zero-based", "row-major", "diagonal" and "sign".
    tolerance: the gap to accept, relative to each output's largest element.
    """
    ports = [port] if isinstance(port, str | os.PathLike) or callable(port) else list(port)
    options = Options(timeout, call_as, Allowance.parse(allow, tolerance))
    calls = [calls] if isinstance(calls, str) else calls
    return run_check(Path(reference), ports, options, calls, function)


def assert_parity(
    reference: str | os.PathLike[str], port: Port | Sequence[Port], **options: Any
) -> Report:
    """`check`, raising AssertionError with the report unless everything matches."""
    __tracebackhide__ = True
    report = check(reference, port, **options)
    if not report:
        raise AssertionError(repr(report))
    return report


def run_check(
    path: Path,
    ports: Sequence[Port],
    options: Options,
    calls: Sequence[str] = (),
    function: str | None = None,
    advance: Callable[[int], object] = int,
) -> Report:
    """`advance` counts the ports as they are done."""
    require_ports(ports, options)
    warm(HEARING, *EXPLAINERS)
    engine, references, recorded = octave_side(path, calls, options.seconds)
    chosen = [reference for reference in references if function in (None, reference.name)]
    if function is None:  # a recording's scripts are checked when asked for, or if they are all
        chosen = [reference for reference in chosen if not reference.script] or chosen
    if not chosen:
        names = ", ".join(reference.name for reference in references)
        raise PyportError(f"{path} has no function {function}; choose from {names}")
    options = _lending(path, options)
    results = check_ports(chosen, ports, options, SYNONYMS, advance, exercise=references)
    return Report(engine, chosen, results, recorded=recorded)


def check_with_functions(path: Path, port: Port, options: Options) -> Report:
    """The results for the functions that a script calls, then that for the script itself."""
    require_ports([port], options)
    warm(HEARING, *EXPLAINERS)
    script = MFile(path)
    with Octave() as octave:
        octave.start()
        references = [from_script(octave, script, options.seconds)]
        if not references[0].failure:
            entries = Exercise([path], (), ()).record(octave, 10 * options.seconds, built_in_cases)
            called = [] if isinstance(entries, Finding) else [r for r, calls in entries if calls]
            references[:0] = [reference for reference in called if not reference.failure]
        engine = octave.engine
    # A script and its functions are judged in processes of their own, each as `check` does.
    parts, options = filter(None, [references[:-1], references[-1:]]), _lending(path, options)
    results = [r for part in parts for r in check_ports(part, [port], options, SYNONYMS)]
    return Report(engine, references, results, recorded=False)


def _lending(path: Path, options: Options) -> Options:
    """Work is often handed in without the data that it was given."""
    return options._replace(data=(path.resolve().parent, DATA))


def octave_side(path: Path, calls: Sequence[str], seconds: float) -> OctaveSide:
    if path.suffix in (".py", ".ipynb") or path.is_dir():
        raise PyportError(f"{path} is no .m file or recording; name the Octave side first")
    if path.suffix != ".m":
        if calls:
            raise PyportError("a recording has its own inputs; drop --call, or give the .m file")
        return OctaveSide(*recording.read(path), recorded=True)
    file = MFile(path)
    if not file.header:
        if calls:
            raise PyportError(f"{path} is a script, which has its own inputs; drop --call")
        with Octave() as octave:
            octave.start()
            return OctaveSide(octave.engine, [from_script(octave, file, seconds)], recorded=False)
    known = [] if calls else built_in_cases(file)
    require_inputs(file, calls, known)
    if not find_octave() and not calls and file.name in FUNCTIONS:
        return OctaveSide(*shipped_references([file]), recorded=True)
    engine, reference = live_reference(file, calls, seconds, known)
    return OctaveSide(engine, [reference], recorded=False)
