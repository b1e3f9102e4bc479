"""The report of `pyport record`, as text."""

from pyport.core.findings import Finding
from pyport.core.runs import Reference
from pyport.view.octave_causes import worded
from pyport.view.text import columns, printable

_COUNTED = 2000  # pyport_calls.m samples the calls after these


def recording_text(engine: str, found: list[tuple[Reference, int]]) -> str:
    functions = [[r.name, _count(calls, r), _kept(r)] for r, calls in found if not r.script]
    scripts = [[r.name, _kept(r)] for r, _ in found if r.script]
    lines = [engine]
    if functions:
        lines += ["", *columns([["function", "calls", "kept"], *functions], "<><")]
    if scripts:
        lines += ["", *columns([["script", "kept"], *scripts], "<<")]
    conventions = sorted({c.value for r, _ in found for c in r.allowed.conventions})
    if conventions:
        lines += ["", f"Every check allows: {', '.join(conventions)}."]
    solvers = [r for r, _ in found if r.solver and r.runs and not r.script]
    if strict := [r.name for r in solvers if not r.allowed.tolerance]:
        lines += [
            "",
            f"A port with another optimiser will differ in {', '.join(strict)}.",
            f"To accept that, record with --tolerance {strict[0]}=1e-3.",
        ]
    return printable("\n".join(lines))


def _count(calls: int, reference: Reference) -> str:
    if calls > _COUNTED:
        return f"~{round(calls, 2 - len(str(calls)))}"
    return str(calls) if calls or not reference.failure else "-"


def _kept(reference: Reference) -> str:
    if reference.failure:
        return f"not recordable: {' '.join(worded(reference.failure)[1].split())}"
    derived = sum(run.case.derived for run in reference.runs)
    kept = f"{len(reference.runs) - derived}, plus {derived} with other values"
    if reference.script:
        compared = len(set(reference.results) & set(reference.outputs))
        kept = f"{compared} of its {len(reference.results)} results"
    elif derived == len(reference.runs):
        kept = f"{derived} with other values"
    tolerance = reference.allowed.tolerance
    return f"{kept}; tolerance {tolerance:g}" if tolerance else kept


def failed_text(failure: Finding) -> str:
    """Why a script did not finish."""
    where = f"{failure.file}, line {failure.line}" if failure.line else failure.file
    if "caller" in failure.facts:
        where += " (called from {}, line {})".format(*failure.facts["caller"])
    return f"{where}: {worded(failure)[1]}\nNothing was written. Correct it and run again."
