"""Say where and why a port differs: by a proven fix, or else by the traces."""

import ast
import inspect
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeGuard

from pyport.alignment import facing_line
from pyport.parity.findings import RIGHT_NUMBERS, describe
from pyport.parity.fixing import Fix, Search
from pyport.parity.parting import Pairing, Parting
from pyport.parity.results import Place, Result
from pyport.parity.trials import Bench, Trial, load
from pyport.ports.calling import Call
from pyport.ports.program import Program
from pyport.ports.scanner import assigned
from pyport.ports.tracing import Tracer
from pyport.runs import Failure, Reference, Site, Step

# Causes that an edit can cure. The first three say more than the name of any repair.
_OWN_CAUSES = ("changed argument", "output order", "indices from 0")
_CURABLE = (*_OWN_CAUSES, "exception", "missing global", "missing argument", "wrong ")


def explain(
    bench: Bench, program: Program, trials: list[Trial], result: Result, seconds: float
) -> Iterator[Result]:
    """The result with ever more to say."""
    reference, trial, cause = bench.reference, trials[0], result.cause or ""
    assert trial.failing is not None
    parting, started = None, time.process_time()
    if result.verdict == "differ":
        tracer, trace = with_trace(bench, program, trial.call, trial.failing, seconds)
        finding = trial.findings[trial.failing]
        if trace and (
            finding.nearness < RIGHT_NUMBERS
            and cause != "missing output"
            or cause == "indices from 0"
        ):
            octave = reference.runs[trial.failing]
            parting = Pairing(octave, reference.outputs, trace, tracer).first_parting()
        if not parting:
            result = replace(result, python=_plain_place(program, result, trial, trace))
    run_time = time.process_time() - started
    located = (
        _located(reference, program, result, parting)
        if parting
        else _faced(reference, program, result)
    )
    yield located
    if cause.startswith(_CURABLE):
        suspect = parting.python.site[:2] if parting else _suspect(program, result)
        if fix := Search(bench, program, trials, seconds).find(suspect, run_time):
            yield _fixed(reference, program, result, fix, parting)


def with_trace(
    bench: Bench, program: Program, call: Call, case: int, seconds: float
) -> tuple[Tracer, list[Step]]:
    tracer = Tracer(program)
    namespace = load(program, tracer.trees, seconds)
    if isinstance(namespace, Failure):
        return tracer, []
    failed = bench.trial(program, namespace, call, [case], seconds).runs[case].failure
    return tracer, [] if failed else tracer.take()


def place_in(program: Program, file: str, line: int | None) -> Place | None:
    source = program.sources.get(file)
    if not source or not line:
        return None
    cell, cell_line = source.locate(line)
    text = "".join(source.text.split("\n")[line - 1 : line])
    return Place(str(source.path), line, text, cell, cell_line if cell else 0)


def octave_place(reference: Reference, file: str, line: int | None) -> Place | None:
    lines = reference.sources.get(file, "").split("\n")
    return Place(file, line, "".join(lines[line - 1 : line])) if line else None


def _suspect(program: Program, result: Result) -> tuple[str, int] | None:
    place = result.python
    files = [
        file for file, source in program.sources.items() if place and str(source.path) == place.file
    ]
    return (files[0], place.line) if place and files else None


def _plain_place(program: Program, result: Result, trial: Trial, trace: list[Step]) -> Place | None:
    """The line that a cause points to by itself: the def, a write to an argument, the return."""
    for file, function in program.definitions()[:1]:
        if result.cause == "missing argument":
            return place_in(program, file, function.lineno)
        if result.cause == "changed argument":
            writes = [
                node.lineno for node in ast.walk(function) if _writes_in_place(node, function)
            ]
            return place_in(program, file, min(writes, default=None))
        returns = [step.site for step in trace if step.site.variable.startswith("return")]
        return (
            place_in(program, *returns[-1][:2])
            if returns
            else place_in(program, file, function.end_lineno)
        )
    return None


def _writes_in_place(node: ast.AST, function: ast.AST) -> TypeGuard[ast.stmt]:
    """Whether this writes into a parameter, or into another name for one."""
    shared = {part.arg for part in ast.walk(function) if isinstance(part, ast.arg)}
    for part in ast.walk(function):
        if isinstance(part, ast.Assign) and getattr(part.value, "id", None) in shared:
            shared |= {target.id for target in part.targets if isinstance(target, ast.Name)}
    in_place = isinstance(node, ast.AugAssign) or (
        isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Subscript)
    )
    return in_place and bool(shared.intersection(assigned(node)))


def _faced(reference: Reference, program: Program, result: Result) -> Result:
    """The result with the Octave line that faces its Python line, if there is source to show."""
    suspect = _suspect(program, result)
    if not suspect or reference.file not in reference.sources:
        return result
    source = program.sources[suspect[0]]
    line = facing_line(reference.sources[reference.file], source.tree, program.name, suspect[1])
    return replace(result, octave=octave_place(reference, reference.file, line) or result.octave)


def _located(reference: Reference, program: Program, result: Result, parting: Parting) -> Result:
    python, octave = parting.python, parting.octave
    when = f" in pass {python.turn}" if python.turn else ""
    own = _spoken(python.site)
    also = f" (the port's {own})" if own != octave.site.variable else ""
    lines = [
        f"The values first part{when} at {octave.site.variable}{also}: "
        f"{describe(octave.site.variable, parting.difference)}."
    ]
    if parting.unmatched:
        inputs = ", ".join(f"{_spoken(site)} (line {site.line})" for site in parting.unmatched)
        lines.append(
            f"That line uses {inputs}, which Octave's trace cannot confirm: look there too."
        )
    theirs, ours = parting.passes
    if theirs != ours and theirs and ours:
        lines.append(f"Octave's outer loop made {theirs} passes, and the port's made {ours}.")
    return replace(
        result,
        message="\n".join([result.message, *lines]),
        python=place_in(program, *python.site[:2]),
        octave=octave_place(reference, *octave.site[:2]),
    )


def _spoken(site: Site) -> str:
    return "returned value" if site.variable.startswith("return ") else site.variable


def _fixed(
    reference: Reference, program: Program, result: Result, fix: Fix, parting: Parting | None
) -> Result:
    repairs = dict.fromkeys(edit.repair for edit in fix.edits)
    causes, _, reasons = zip(
        *(str(inspect.getdoc(r)).partition("\n") for r in repairs), strict=True
    )
    lines = [result.message, *(f"Why: {' '.join(reason.split())}" for reason in reasons)]
    if fix.trial.call.text != result.call:
        lines.append(f"With the fix, it is called as {fix.trial.call.text}.")
    own = result.cause in _OWN_CAUSES
    edit = min(fix.edits, key=lambda edit: (edit.file != program.main, edit.line))
    changed = [(program.sources[file], text) for file, text in sorted(fix.texts.items())]
    inserts_line = all(s.start == s.end and s.new.endswith("\n") for s in edit.splices)
    result = replace(
        result,
        cause=", ".join(dict.fromkeys([str(result.cause), *causes[1:]] if own else causes)),
        message="\n".join(lines),
        python=result.python
        if inserts_line and result.python
        else place_in(program, edit.file, edit.line),
        octave=octave_place(reference, *parting.octave.site[:2]) if parting else None,
        fix="".join(source.diff(text) for source, text in changed),
        readable_fix="".join(source.diff(text, readable=True) for source, text in changed),
    )
    at_parting = parting and parting.python.site[:2] == (edit.file, edit.line)
    return result if at_parting else _faced(reference, program, result)
