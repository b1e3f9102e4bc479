"""The report of `pyport parity`."""

import numpy as np

from pyport.core.compare import TOLERANCE
from pyport.course.parity import Parity
from pyport.view.differences import describe
from pyport.view.entry import Entry
from pyport.view.report import Report, place_name, wrapped
from pyport.view.text import columns, printable


def parity_report(parity: Parity) -> Report:
    return Report(parity.engine, parity.references[1:], parity.alone, recorded=parity.recorded)


def parity_text(parity: Parity) -> str:
    report, chain = parity_report(parity), parity.chain
    lines = [f"{report.engine_line}; NumPy {np.__version__}", parity.setting, ""]
    if "theta" in chain.outputs:
        thetas = np.ravel(parity.references[0].runs[0].outputs[0]), chain.outputs["theta"].ravel()
        pairs = list(zip(*thetas, strict=False))
        rows = [[f"theta({k})", f"{a:.17g}", f"{b:.17g}"] for k, (a, b) in enumerate(pairs[:4], 1)]
        lines += columns([["", "Octave", "Python"], *rows], "<>>")
        lines += [f"and {len(pairs) - 4} more", ""] if pairs[4:] else [""]
    alone = {
        {"J": "cost"}.get(name, name): error
        for result in parity.alone
        for name, error in result.errors.items()
    }
    rows = [["largest error", "whole chain", "each alone", ""]]
    for name in ("theta", "J_history", "cost", "mu", "sigma", "x_normal"):
        errors = [chain.errors.get(name), alone.get(name)]
        known = [error for error in errors if error is not None]
        agrees = len(known) == 2 and max(known) <= TOLERANCE
        worst = report.verdict if chain.verdict == "match" else chain.verdict
        figures = ("-" if error is None else f"{error:.1e}" for error in errors)
        rows.append([name, *figures, "match" if agrees else worst])
    lines += [*columns(rows, "<>><"), ""]
    for entry in report.results:
        lines += wrapped(_fault(entry)) if entry.verdict != "match" else []
    if report:
        lines.append(f"All three ports match their originals (limit {TOLERANCE:g}, relative).")
    return printable("\n".join(lines))


def _fault(entry: Entry) -> str:
    where = f" at {place_name(place)}" if (place := entry.octave or entry.python) else ""
    facts, what = entry.data.findings[0].facts, entry.message
    if entry.verdict == "differ" and "difference" in facts:
        name, difference = facts["output"], facts["difference"]
        what = f"{describe(name, difference)}."
        if name == "J_history" and difference.first.where:
            what += f" That is the cost at iteration {difference.first.where[0]}."
    return f"{entry.function}: {entry.verdict}{where}. {what}"
