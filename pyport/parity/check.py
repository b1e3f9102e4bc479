"""Check ports against a `.m` file or a recording: the one path from cases to a report."""

import importlib
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from pyport.core.errors import PyportError
from pyport.core.limits import check_timeout
from pyport.core.results import Report, Result
from pyport.core.runs import Failure, Reference
from pyport.course.cases import built_in_cases
from pyport.course.files import FUNCTIONS
from pyport.course.shipped import shipped_references
from pyport.explain.places import octave_place
from pyport.octave.install import find_octave
from pyport.octave.session import Octave
from pyport.octave.source import MFile
from pyport.parity import recording
from pyport.parity.judge import Options, judge
from pyport.parity.reference import from_calls, require_inputs
from pyport.parity.suspects import Port, Suspects, port_name, suspects_in
from pyport.parity.trials import Bench
from pyport.python.calling import parse_call, timeout_failure
from pyport.python.isolation import Job, run_isolated
from pyport.python.source import split_port

TIMEOUT = 10.0


def check(
    reference: str | os.PathLike[str],
    port: Port | Sequence[Port],
    *,
    calls: str | Sequence[str] = (),
    call_as: str | None = None,
    timeout: float = TIMEOUT,
    function: str | None = None,
) -> Report:
    """Run a port and its Octave original on the same cases, and explain any difference.

    reference: a `.m` file, or a recording.
    port: a `.py` file, a notebook, a folder, "FILE:function", a function, or a list of these.
    calls: Octave calls that give the inputs, such as "f(magic(3), 2)".
    call_as: how to call the port, such as "cost(theta, X, y.ravel())".
    timeout: seconds that each side may take.
    function: the one function of a recording to check.
    """
    ports = [port] if isinstance(port, str | os.PathLike) or callable(port) else list(port)
    calls = [calls] if isinstance(calls, str) else calls
    options = Options(timeout, call_as)
    engine, references = prepare(Path(reference), ports, calls, options, function)
    return Report(engine, check_ports(references, ports, options))


def assert_parity(
    reference: str | os.PathLike[str], port: Port | Sequence[Port], **options: Any
) -> Report:
    """`check`, raising AssertionError with the report unless everything matches."""
    __tracebackhide__ = True
    report = check(reference, port, **options)
    if not report:
        raise AssertionError(repr(report))
    return report


def prepare(
    path: Path, ports: Sequence[Port], calls: Sequence[str], options: Options, function: str | None
) -> tuple[str, list[Reference]]:
    """Refuse what cannot work, then get the Octave runs. Returns them with their engine's name."""
    check_timeout(options.seconds)
    if options.call_as:
        parse_call(options.call_as)
    if not ports:
        raise PyportError("there is no port to check; give at least one")
    for port in ports:
        if not callable(port) and not (where := split_port(os.fspath(port))[0]).exists():
            raise PyportError(f"cannot read {where}: no such file or folder; check the path")
    if path.suffix == ".m":
        file = MFile(path)
        known = built_in_cases(file)
        require_inputs(file, calls, known)
        if function not in (None, file.name):
            raise PyportError(f"{path} holds {file.name}, not {function}; drop --function")
        if not find_octave() and not calls and file.name in FUNCTIONS:
            return shipped_references([file])
        with Octave() as octave:
            octave.start()
            return octave.engine, [from_calls(octave, file, calls, options.seconds, known)]
    if path.suffix in (".py", ".ipynb") or path.is_dir():
        raise PyportError(f"{path} is no .m file or recording; name the Octave side first")
    if calls:
        raise PyportError("a recording has its own inputs; drop --call, or give the .m file")
    engine, references = recording.read(path)
    chosen = [reference for reference in references if function in (None, reference.name)]
    if not chosen:
        names = ", ".join(reference.name for reference in references)
        raise PyportError(f"{path} has no function {function}; choose from {names}")
    return engine, chosen


def check_ports(
    references: list[Reference],
    ports: Sequence[Port],
    options: Options,
    advance: Callable[[int], object] = int,
) -> list[Result]:
    """A result for each port and each function that it is meant for. `advance` counts them."""
    benches = {reference.name: Bench(reference) for reference in references if reference.runs}
    results: list[Result] = []
    places: list[int] = []  # of each job's result

    def jobs() -> Iterator[Job]:
        for port in ports:
            for reference, found in _suspects(port, references, options, len(ports) > 1):
                results.append(Result(reference.name, port_name(port), "unchecked"))
                failure = reference.failure or (found if isinstance(found, Failure) else None)
                if failure:
                    results[-1] = _unchecked(results[-1], reference, failure)
                    advance(1)
                elif isinstance(found, Suspects):
                    places.append(len(results) - 1)
                    yield partial(judge, benches[reference.name], found, results[-1], options)

    # The process keeps its own time. This limit is for code that does not let it.
    for outcome in run_isolated(jobs(), 3 * options.seconds + 3):
        k = places[outcome.number]
        results[k] = outcome.answer or _died(results[k], outcome.timed_out, options.seconds)
        advance(1)
    return results


def _suspects(
    port: Port, references: list[Reference], options: Options, many: bool
) -> list[tuple[Reference, Suspects | Failure]]:
    """In a class, one person's unreadable file costs only their own results."""
    try:
        found = suspects_in(port, references, options.call_as)
    except PyportError as error:
        if not many:
            raise
        return [(reference, Failure("unreadable", str(error))) for reference in references]
    for _, suspects in found if many else ():
        if isinstance(suspects, Suspects) and isinstance(suspects.candidates, list):
            _preload("".join({candidate.source.code for candidate in suspects.candidates}))
    return found


def _preload(code: str) -> None:
    """Import slow libraries once, so that each port's process inherits them."""
    for library in re.findall(
        r"(?m)^(?:import|from) (pandas|scipy\.(?:special|optimize|linalg))\b", code
    ):
        with suppress(ImportError):
            importlib.import_module(library)


def _unchecked(blank: Result, reference: Reference, failure: Failure) -> Result:
    blank.cause, blank.message = failure.cause, failure.message
    if failure is reference.failure:
        blank.message = (
            f"The Octave side gave no answer, so the port is not blamed: {failure.message}"
        )
        blank.octave = octave_place(reference, failure.file, failure.line)
    return blank


def _died(blank: Result, timed_out: bool, seconds: float) -> Result:
    crash = Failure(
        "crash", "Its process ended without an answer. Run the function alone to see why."
    )
    failure = timeout_failure(seconds) if timed_out else crash
    blank.verdict, blank.cause, blank.message = "error", failure.cause, failure.message
    return blank
