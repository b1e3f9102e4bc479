"""Check ports against a `.m` file or a recording: the one path from cases to a report."""

import ast
import importlib
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from pyport.errors import PyportError
from pyport.files import FUNCTIONS
from pyport.limits import check_timeout
from pyport.octave.install import find_octave
from pyport.octave.session import Octave
from pyport.octave.source import MFile
from pyport.parity import recording
from pyport.parity.judge import Options, Suspects, judge
from pyport.parity.places import octave_place
from pyport.parity.reference import from_calls, require_inputs
from pyport.parity.results import Report, Result
from pyport.parity.shipped import shipped_references
from pyport.parity.trials import Bench
from pyport.ports.calling import parse_call, timeout_failure
from pyport.ports.finding import Candidate, by_name, functions_in, name_score, read_port
from pyport.ports.isolation import Job, run_isolated
from pyport.ports.source import split_port
from pyport.runs import Failure, Reference

TIMEOUT = 10.0

Port = str | os.PathLike[str] | Callable[..., Any]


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
        require_inputs(file, calls)
        if not find_octave() and not calls and file.name in FUNCTIONS:
            return shipped_references([file])
        with Octave() as octave:
            octave.start()
            return octave.engine, [from_calls(octave, file, calls, options.seconds)]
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
            for reference, found in _suspects(references, port, options, len(ports) > 1):
                results.append(Result(reference.name, _port_name(port), "unchecked"))
                failure = reference.failure or (found if isinstance(found, Failure) else None)
                if failure:
                    results[-1] = _unchecked(results[-1], reference, failure)
                    advance(1)
                elif isinstance(found, Suspects):
                    places.append(len(results) - 1)
                    yield partial(judge, benches[reference.name], found, options)

    # The process keeps its own time. This limit is for code that does not let it.
    for outcome in run_isolated(jobs(), 3 * options.seconds + 3):
        k = places[outcome.number]
        results[k] = outcome.answer or _died(results[k], outcome.timed_out, options.seconds)
        advance(1)
    return results


def _port_name(port: Port) -> str:
    return getattr(port, "__name__", "port") if callable(port) else os.fspath(port)


def _suspects(
    references: list[Reference], port: Port, options: Options, many: bool
) -> list[tuple[Reference, Suspects | Failure]]:
    """For each reference that this port is meant for, the functions that may be its port."""
    label = _port_name(port)
    if callable(port):
        return [(_meant(references, label), Suspects(label, port, sure=True))]
    path, name = split_port(label)
    try:
        sources = read_port(path)
    except PyportError as error:
        if not many:
            raise
        return [(reference, Failure("unreadable", str(error))) for reference in references]
    if many:
        _preload("".join(source.code for source in sources))
    functions = [candidate for source in sources for candidate in functions_in(source)]
    own = functions if path.is_dir() else [c for c in functions if c.source is sources[0]]
    if not name and options.call_as:
        called = re.findall(r"(\w+)\s*\(", options.call_as)
        name = next(
            (word for word in called if word in {c.name for c in functions}), "".join(called[:1])
        )
    if name:
        named = [c for c in own if c.name == name] or [c for c in functions if c.name == name]
        if not named and not path.is_dir() and re.search(rf"\b{name}\b", sources[0].code):
            named = [Candidate(sources[0], name, ast.Pass())]  # imported, or made some other way
        there = ", ".join(candidate.name for candidate in own) or "none"
        absent = Failure("missing", f"{path} has no function {name}. Its functions: {there}.")
        return [(_meant(references, name), Suspects(label, named, sure=True) if named else absent)]
    found = []
    for reference in references:
        others = [other.name for other in references if other is not reference]
        named = by_name(own, reference, others) or by_name(functions, reference, others)
        free = [c for c in own if not any(name_score(c.name, other) for other in references)]
        if not free and not others:
            free = [Candidate(s, "", s.broken[0]) for s in sources[:1] if s.broken]
        found.append((reference, Suspects(label, named or free, bool(named), alone=not others)))
    return list(found)


def _meant(references: list[Reference], name: str) -> Reference:
    """The reference that a function picked by the user is a port of."""
    best = max(name_score(name, reference) for reference in references)
    meant = [reference for reference in references if name_score(name, reference) == best]
    if len(meant) > 1:
        raise PyportError(
            f"cannot tell which function {name} is a port of; choose with --function "
            f"(in Python, function=...) from {', '.join(reference.name for reference in meant)}"
        )
    return meant[0]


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
