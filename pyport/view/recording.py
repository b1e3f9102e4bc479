"""The report of `pyport record`, as text."""

from pyport.core.findings import Finding
from pyport.core.runs import Reference
from pyport.view.octave_causes import worded
from pyport.view.text import columns, printable


def recording_text(engine: str, found: list[tuple[Reference, int]]) -> str:
    rows = [["function", "calls", "kept"]]
    rows += [[reference.name, str(calls), _kept(reference)] for reference, calls in found]
    return printable("\n".join([engine, "", *columns(rows, "<><")]))


def _kept(reference: Reference) -> str:
    if reference.failure:
        return f"not recordable: {' '.join(worded(reference.failure)[1].split())}"
    derived = sum(run.case.derived for run in reference.runs)
    return f"{len(reference.runs) - derived}, plus {derived} with other values"


def failed_text(failure: Finding) -> str:
    """Why a script did not finish."""
    where = f"{failure.file}, line {failure.line}" if failure.line else failure.file
    if "caller" in failure.facts:
        where += " (called from {}, line {})".format(*failure.facts["caller"])
    return f"{where}: {worded(failure)[1]}\nNothing was written. Correct it and run again."
