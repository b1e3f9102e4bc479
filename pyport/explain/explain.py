"""Say where and why a port differs: by a proven fix, or else by the traces."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from pyport.core.results import Result
from pyport.core.runs import Reference, Site
from pyport.explain.fixing import Fix, Search
from pyport.explain.parting import Parting, first_parting
from pyport.explain.places import Spot, facing_place, octave_place, python_place, spot_of_cause
from pyport.parity.findings import describe
from pyport.parity.trials import Bench, Trial
from pyport.python.program import Program

_OWN_CAUSES = ("changed argument", "output order", "indices from 0")  # no repair's name says more
_IN_THE_VALUES = ("wrong value", "wrong size", "indices from 0")
_CURABLE = (*_OWN_CAUSES, *_IN_THE_VALUES, "exception")


def explain(
    bench: Bench,
    program: Program,
    namespace: dict[str, Any],
    trials: list[Trial],
    result: Result,
    seconds: float,
) -> Iterator[Result]:
    """The result with ever more to say. `trials` are of the calls tried, best first."""
    reference, trial, cause = bench.reference, trials[0], result.cause or ""
    assert trial.failing is not None
    parting = None
    failure = trial.runs[trial.failing].failure
    if cause == "changed argument":  # the line that writes is the one that fails if it may not
        cases = [trial.failing]
        locked = bench.trial(program, namespace, trial.call, cases, seconds, style="read-only")
        failure = locked.runs[trial.failing].failure
    if failure:
        spot = Spot(failure.file, failure.line) if failure.line else None
    else:
        trace = partial(bench.traced, program, trial.call, trial.failing, seconds)
        traced = trace()
        if traced.steps and cause in _IN_THE_VALUES:
            parting = first_parting(reference.runs[trial.failing], reference.outputs, traced, trace)
        spot = Spot(*parting.origin[:2]) if parting else spot_of_cause(program, cause, traced.steps)
    lines = [_parting_line(parting, result), *_leads(parting)] if parting else []
    yield _pointed(reference, program, result, spot, parting, lines)
    if cause in _CURABLE and (fix := Search(bench, program, trials, seconds).find(spot)):
        yield _fixed(reference, program, result, fix, spot, parting)


def _pointed(
    reference: Reference,
    program: Program,
    result: Result,
    spot: Spot | None,
    parting: Parting | None,
    lines: list[str],
) -> Result:
    """The result with these lines added, pointing at a line of the port and its Octave partner."""
    result = replace(result, message="\n".join([result.message, *lines]))
    if not spot:
        return result
    traced = octave_place(reference, *parting.octave.site[:2]) if parting else None
    at_parting = parting and Spot(*parting.origin[:2]) == spot
    octave = traced if at_parting else facing_place(reference, program, spot) or traced
    return replace(result, python=python_place(program, *spot), octave=octave)


def _parting_line(parting: Parting, result: Result) -> str:
    python, name = parting.python, parting.octave.site.variable
    when = f" in pass {python.turn}" if python.turn else ""
    own = f" ({_spoken(python.site)} in the port)" if _spoken(python.site) != name else ""
    values = describe(name, parting.difference)
    return f"The values first part{when} at {name}{own}" + (
        "." if values in result.message else f": {values}."
    )


def _leads(parting: Parting) -> Iterator[str]:
    if parting.reason:
        yield parting.reason
    if parting.unmatched:
        inputs = ", ".join(f"{_spoken(site)} (line {site.line})" for site in parting.unmatched)
        yield (
            f"Line {parting.origin.line} uses {inputs}, which Octave's trace cannot confirm: "
            "look there too."
        )


def _spoken(site: Site) -> str:
    return "the returned value" if site.variable.startswith("return ") else site.variable


def _fixed(
    reference: Reference,
    program: Program,
    result: Result,
    fix: Fix,
    spot: Spot | None,
    parting: Parting | None,
) -> Result:
    idioms = dict.fromkeys(edit.idiom for edit in fix.edits)
    causes = [idiom.name for idiom in idioms]
    if result.cause in _OWN_CAUSES:
        causes = [result.cause, *(c for c in causes if c not in ("missing copy", result.cause))]
    lines = [_parting_line(parting, result)] if parting else []
    lines += [f"Why: {idiom.note}" for idiom in idioms]
    if fix.trial.call.text != result.call:
        lines.append(f"With the fix, it is called as {fix.trial.call.text}.")
    # An edit that only adds a line has no line of its own to blame.
    edited = [Spot(edit.file, edit.line) for edit in fix.edits if not edit.adds_a_line]
    if spot not in edited and (edited or not spot):
        spots = edited or [Spot(fix.edits[0].file, fix.edits[0].line)]
        spot = min(spots, key=lambda spot: (spot.file != program.main, spot.line))
    changed = [(program.sources[file], text) for file, text in sorted(fix.texts.items())]
    return replace(
        _pointed(reference, program, result, spot, parting, lines),
        cause=", ".join(causes),
        fix="".join(source.diff(text) for source, text in changed),
        readable_fix="".join(source.diff(text, readable=True) for source, text in changed),
    )
