"""Reports of `check`, `parity` and `record`, as text."""

import textwrap
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from pyport.core.compare import TOLERANCE
from pyport.core.results import Place, Report, Result
from pyport.core.runs import Reference
from pyport.view.text import columns, printable

if TYPE_CHECKING:
    from pyport.course.parity import Parity


def engine_line(engine: str) -> str:
    recorded = engine.startswith("recording")
    return f"Using a {engine}, not a live Octave" if recorded else engine


def report_text(report: Report) -> str:
    """Each result in full for one port; a table for several."""
    ports = dict.fromkeys(result.port for result in report.results)
    parts = [_class_table(report)] if len(ports) > 1 else map(result_text, report.results)
    return printable("\n\n".join([engine_line(report.engine), *parts]))


def result_text(result: Result) -> str:
    cause = f" ({result.cause})" if result.cause else ""
    lines = [f"{result.function} and {result.port}: {result.verdict}{cause}"]
    body = [f"Called as {result.call}"] if result.call else []
    places = [place for place in (result.octave, result.python) if place]
    if places:
        rows = [[place_name(place), place.text.strip()[:200]] for place in places]
        body += ["", *columns(rows, "<<"), ""]
    body += _wrapped(result.message)
    lines += [f"  {line}".rstrip() for line in body]
    if result.readable_fix:
        lines += ["", "  Fix (with it, every case matches):", ""]
        lines.append(result.readable_fix.replace("\r", "").rstrip("\n"))
    return "\n".join(lines)


def place_name(place: Place) -> str:
    name = Path(place.file).name
    return (
        f"{name}, cell {place.cell}, line {place.cell_line}"
        if place.cell
        else f"{name}:{place.line}"
    )


def _wrapped(message: str) -> list[str]:
    options = {"break_long_words": False, "break_on_hyphens": False}
    return [line for part in message.split("\n") for line in textwrap.wrap(part, 77, **options)]  # type: ignore[arg-type]


def _class_table(report: Report) -> str:
    functions = list(dict.fromkeys(result.function for result in report.results))
    rows: dict[str, dict[str, str]] = {}
    for result in report.results:
        shown = "missing" if result.cause == "missing" else result.verdict
        line = f", line {result.python_line}" if result.python_line else ""
        line = (
            line if not (result.python and result.python.cell) else f", cell {result.python.cell}"
        )
        rows.setdefault(result.port, {})[result.function] = shown + line
    table = [[port, *(row.get(name, "") for name in functions)] for port, row in rows.items()]
    right = sum(set(row.values()) == {"match"} for row in rows.values())
    lines = columns([["port", *functions], *table], "<" * (len(functions) + 1))
    lines += ["", f"{right} of {len(rows)} ports match throughout."]
    causes = Counter(c for r in report.results if r.cause for c in r.cause.split(", "))
    if causes:
        counts = [[f"  {count}", cause] for cause, count in causes.most_common(10)]
        lines += ["", "Commonest causes:", *columns(counts, "><")]
        lines += ["", "Check one port alone to see its values and its fix."]
    return "\n".join(lines)


def parity_text(parity: "Parity") -> str:
    report, chain = parity.report, parity.chain
    lines = [f"{engine_line(report.engine)}; NumPy {np.__version__}", parity.setting, ""]
    if chain.evidence and chain.evidence.python.outputs:
        thetas = [
            np.ravel(run.outputs[0])
            for run in (parity.references[0].runs[0], chain.evidence.python)
        ]
        pairs = list(zip(*thetas, strict=False))
        rows = [[f"theta({k})", f"{a:.17g}", f"{b:.17g}"] for k, (a, b) in enumerate(pairs[:4], 1)]
        lines += columns([["", "Octave", "Python"], *rows], "<>>")
        lines += [f"and {len(pairs) - 4} more", ""] if pairs[4:] else [""]
    alone = {
        {"J": "cost"}.get(name, name): error
        for result in report.results
        for name, error in result.errors.items()
    }
    rows = [["largest error", "whole chain", "each alone", ""]]
    for name in ("theta", "J_history", "cost", "mu", "sigma", "x_normal"):
        errors = [chain.errors.get(name), alone.get(name)]
        known = [error for error in errors if error is not None]
        agrees = len(known) == 2 and max(known) <= TOLERANCE
        verdict = "match" if agrees else chain.verdict.replace("match", report.verdict)
        rows.append([name, *("-" if e is None else f"{e:.1e}" for e in errors), verdict])
    lines += [*columns(rows, "<>><"), ""]
    wrong = [result for result in report.results if result.verdict != "match"]
    for result in wrong:
        where = f" at {place_name(place)}" if (place := result.octave or result.python) else ""
        first = result.message.partition("\nCase")[0]
        lines += _wrapped(f"{result.function}: {result.verdict}{where}. {first}")
    if not wrong:
        lines.append(f"All three ports match their originals (limit {TOLERANCE:g}, relative).")
    return printable("\n".join(lines))


def recording_text(engine: str, found: list[tuple[Reference, int]]) -> str:
    rows = [["function", "calls", "kept"]]
    for reference, calls in found:
        own = sum(run.case.label.endswith("of the script") for run in reference.runs)
        kept = f"{own}, plus {len(reference.runs) - own} with other values"
        reason = (
            reference.failure and f"not recordable: {' '.join(reference.failure.message.split())}"
        )
        rows.append([reference.name, str(calls), reason or kept])
    return printable("\n".join([engine, "", *columns(rows, "<><")]))
