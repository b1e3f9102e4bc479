"""Check ports against references: each port in a process of its own."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from pyport.core.allowance import Convention
from pyport.core.causes import PortCause
from pyport.core.compare import Leeway
from pyport.core.errors import PyportError
from pyport.core.explanation import Explanation
from pyport.core.findings import Finding
from pyport.core.limits import check_timeout
from pyport.core.names import Synonyms
from pyport.core.results import Result
from pyport.core.runs import Reference
from pyport.explain.places import octave_place
from pyport.parity import EXPLAINERS
from pyport.parity.hearing import Court, Imported, Progress, Stage, Summons, hear
from pyport.parity.judge import Options
from pyport.parity.scripts.causes import ScriptCause
from pyport.parity.scripts.wanted import Script
from pyport.parity.suspects import Lineup
from pyport.python.calls.calling import called_name, parse_call
from pyport.python.calls.trials import Bench
from pyport.python.objects import Packed, function_name
from pyport.python.processes.isolation import Job, Outcome, run_isolated
from pyport.python.source import split_port

Port = str | os.PathLike[str] | Callable[..., Any]


def require_ports(ports: Sequence[Port], options: Options) -> None:
    """Refuse what cannot work, before Octave is asked for anything."""
    check_timeout(options.seconds)
    if options.call_as:
        parse_call(options.call_as)
    if not ports:
        raise PyportError("there is no port to check; give at least one")
    for port in ports:
        if not callable(port) and not os.path.lexists(where := split_port(os.fspath(port))[0]):
            raise PyportError(f"cannot read {where}: no such file or folder; check the path")


def check_ports(
    references: list[Reference],
    ports: Sequence[Port],
    options: Options,
    synonyms: Synonyms,
    advance: Callable[[int], object] = int,
    exercise: list[Reference] | None = None,
) -> list[Result]:
    """A result for each port and each function that it is meant for. `advance` counts ports.

    `exercise` is all the functions of the recording, if `references` is a choice from them.
    """
    home = Path.cwd()
    benches, scripts = {}, {}
    for reference in (r for r in references if r.runs and not r.failure):
        leeway = Leeway(options.allowed.over(reference.allowed).tolerance or 0.0)
        if reference.script:
            any_sign = Convention.SIGN in options.allowed.conventions
            scripts[reference.name] = Script(reference, leeway, any_sign=any_sign)
        else:
            benches[reference.name] = Bench(reference, synonyms, leeway)
    paths = {home / split_port(os.fspath(port))[0] for port in ports if not callable(port)}
    lineup = Lineup([r for r in exercise or references if not r.script], synonyms)
    court = Court(benches, lineup, options, home, paths, scripts, synonyms)
    results: list[dict[str, Result]] = []
    waiting: list[tuple[int, Summons]] = []
    for port in ports:
        blanks, summons = _summon(port, references, Lineup(references, synonyms), options)
        waiting += [(len(results), summons)] if summons and summons.functions else []
        results.append(blanks)
    preload = set(EXPLAINERS if options.explains or scripts else ())
    while waiting:  # a process that dies leaves its port's later functions to another
        heard, waiting = waiting, []
        jobs: Iterator[Job] = (partial(hear, summons) for _, summons in heard)
        # The process keeps its own time. This limit is for code that does not let it.
        for outcome in run_isolated(jobs, 3 * options.seconds + 3, preload, shared=court):
            k, summons = heard[outcome.number]
            answers, left = _answers(outcome, summons, options.seconds)
            results[k] |= answers
            waiting += [(k, summons._replace(functions=left))] if left else []
            preload.update(*(a.libraries for a in outcome.answers if isinstance(a, Imported)))
            advance(not left)
    found = [result for own in results for result in own.values()]
    # In a class, one person's unreadable file costs only their own results.
    for finding in found[0].findings if len(ports) == 1 else ():
        if finding.cause is PortCause.UNREADABLE:
            raise PyportError(finding.facts["reason"])
    return found


def _summon(
    port: Port, references: list[Reference], lineup: Lineup, options: Options
) -> tuple[dict[str, Result], Summons | None]:
    """The results that need no process, and the job that will give the others."""
    label = function_name(port) if callable(port) else os.fspath(port)
    path, name = (Path(), label) if callable(port) else split_port(label)
    name = name or (called_name(options.call_as) if options.call_as else None)
    if name and all(reference.script for reference in references):
        raise PyportError(
            f"{references[0].name} is a script, and is checked against a whole file, notebook or "
            f"folder; give one, without naming the function {name}"
        )
    meant = [lineup.meant(name)] if name else references
    blanks = {reference.name: _blank(reference, label) for reference in meant}
    functions = [reference.name for reference in meant if not reference.failure]
    if not callable(port):
        return blanks, Summons(label, path, name, functions)
    try:
        return blanks, Summons(label, Packed.of(port), name, functions)
    except Exception as error:  # pickling runs the user's own code
        findings = (Finding(PortCause.CANNOT_SEND, {"reason": str(error)}),)
        return blanks | {f: replace(blanks[f], findings=findings) for f in functions}, None


def _blank(reference: Reference, label: str) -> Result:
    failure = reference.failure
    if not failure:
        return Result(reference.name, label)
    explanation = Explanation(octave=octave_place(reference, failure.file, failure.line))
    return Result(reference.name, label, findings=(failure,), explanation=explanation)


def _answers(
    outcome: Outcome, summons: Summons, seconds: float
) -> tuple[dict[str, Result], list[str]]:
    """The results of one process, and the functions that it did not come to."""
    results = {a.function: a for a in outcome.answers if isinstance(a, Result)}
    stages = [answer for answer in outcome.answers if isinstance(answer, Progress)]
    if outcome.finished:
        return results, []
    function, stage = stages[-1] if stages else (summons.functions[0], None)
    if function not in results:
        result = Result(function, summons.label)
        if outcome.fault or not stage:
            finding = Finding(PortCause.OUR_FAULT, {"traceback": outcome.fault or ""})
        elif stage is Stage.SCRIPT:
            finding = Finding(ScriptCause.DIED)
        elif stage is Stage.RUNNING:
            finding = Finding(PortCause.PROGRAM_DIED)
        else:
            result = replace(result, verdict="error")
            cause = PortCause.TIMEOUT if outcome.timed_out else PortCause.CRASH
            finding = Finding(cause, {"seconds": seconds})
        results[function] = replace(result, findings=(finding,))
    return results, [name for name in summons.functions if name not in results]
