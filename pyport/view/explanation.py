"""An explanation, in words."""

import re
import shlex
import textwrap
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from pyport.core.causes import PortCause
from pyport.core.explanation import Change, Fault, Lead, Parting, Place
from pyport.core.results import Result
from pyport.core.runs import Site, SiteKind
from pyport.view.differences import describe
from pyport.view.port_causes import listed, worded
from pyport.view.text import printable

# A repair's name says more than these do.
_SYMPTOMS = {PortCause.WRONG_VALUE, PortCause.WRONG_SIZE, PortCause.WRONG_TYPE}
_SYMPTOMS |= {PortCause.EXCEPTION, PortCause.ROUNDING}
_PLAIN = (PortCause.CHANGED_ARGUMENT, PortCause.MISSING_GLOBAL)  # and less than these
_CALLERS = {
    PortCause.MISSING_OUTPUT: "it then returns more outputs",
    PortCause.OUTPUT_ORDER: "its outputs come in another order",
}
_STOPS = "stops early"


def cause_names(result: Result, found: list[str]) -> list[str]:
    """The causes to give, from the names of the result's findings and from its explanation."""
    explanation = result.explanation
    names = [_name(fault) for fault in explanation.faults]
    if not names and _stops(explanation.parting):
        names = [_STOPS]
    if not names or result.verdict == "unchecked":
        return found
    replaced = _SYMPTOMS | {PortCause.OTHER_FORM} if explanation.changes else _SYMPTOMS
    symptoms = {worded(finding)[0] for finding in result.findings if finding.cause in replaced}
    kept = [name for name in found if name not in symptoms]
    leading = kept[:1] if kept[:1] == found[:1] else []
    return [*leading, *names, *kept]


def explanation_lines(result: Result) -> list[str]:
    """Sentences to follow those of the findings."""
    explanation, faults = result.explanation, result.explanation.faults
    lines = []
    if (parting := explanation.parting) and not result.has(PortCause.SOLVER):
        mended = any(f.lesson for f in faults) and not any(f.parting == parting for f in faults)
        lines += list(_parting_lines(parting, result))[: 1 if mended else None]
    if result.has(PortCause.CONVENTION):
        return lines[:1]
    if len(faults) == 1 and faults[0].lesson:
        lines.append(f"Why: {faults[0].lesson.note}")
        lines += [f"It shows in {_where(faults[0], result)}."] if faults[0].lines[1:] else []
    elif len(faults) > 1:
        lines.append(f"It has {len(faults)} faults:")
        lines += (f"{k}. {_fault_text(fault, result)}" for k, fault in enumerate(faults, 1))
    if explanation.call:
        lines.append(f"With the fix, it is called as {explanation.call}.")
    return lines + _callers_lines(result)


def fix_heading(result: Result) -> str:
    if result.has(PortCause.CONVENTION):
        return (
            "To follow Octave instead, make this change. Its callers must then change too, "
            "or they will go wrong without a word."
        )
    return "With this change, every case matches."


def diff_lines(result: Result) -> list[str]:
    """The fix for a reader. A notebook's is of its code, not of its JSON."""
    return [
        line.removesuffix("\r")
        for change in result.explanation.changes
        for line in _readable(change) or _split(change.header + "".join(change.hunks))
    ]


def fix_lines(result: Result, *, exact: bool = False, told: set[str] | None = None) -> list[str]:
    """The fix under its heading. Nothing in it may be rewrapped.

    With `exact` it is for `patch` as well as for a reader: it has the file's own line ends and
    bytes, and a notebook's JSON too. `told` gathers the hunks of one report, since `patch` stops
    at one that it has made already.
    """
    explanation, told = result.explanation, set() if told is None else told
    if not explanation.changes:
        return []
    lines, heading = [], fix_heading(result)
    for change in explanation.changes:
        fresh = [hunk for hunk in change.hunks if _key(change, hunk) not in told]
        told.update(_key(change, hunk) for hunk in fresh)
        if len(fresh) < len(change.hunks):
            heading = f"{fix_heading(result)} What the report has shown already is left out."
        lines += _readable(change) if fresh else []
        if fresh and (exact or not change.readable):
            lines += [""] if change.readable else []
            lines += _split(change.header + "".join(fresh))
    folder = f" -d {shlex.quote(explanation.folder)}" if explanation.folder else ""
    how = f"To apply it, save this report and run: patch -p0 --binary{folder} < report.txt"
    words = [*textwrap.wrap(heading, 77), printable(how)]
    lines = [_inert(line) if exact else line.removesuffix("\r") for line in lines]
    return ["", *(f"  {line}" for line in words), "", *lines]


def faults_json(result: Result) -> list[dict[str, object]]:
    return [
        {
            "cause": _name(fault),
            "python_file": fault.lines[0].file,
            "python_cell": fault.lines[0].cell or None,
            "python_line": fault.lines[0].shown_line,
            "octave_line": fault.octave.line if fault.octave else None,
        }
        for fault in result.explanation.faults
    ]


def _key(change: Change, hunk: str) -> str:
    """Without the line at which it ends up, which depends on the other hunks."""
    return change.header + re.sub(r" \+\S+ @@", "", hunk, count=1)


def _readable(change: Change) -> list[str]:
    """Lines that follow one another share a heading."""
    lines, following = [], None
    for place, marked in change.readable:
        if (place.cell, place.cell_line) != following:
            lines.append(f"In cell {place.cell}, line {place.cell_line}:")
        lines += _split(marked)
        following = place.cell, place.cell_line + 1
    return lines


def _inert(line: str) -> str:
    """`printable`, but for a CR at its end and for bytes that are not UTF-8."""
    parts = re.split(r"([\udc80-\udcff]|\r$)", line)
    return "".join(part if k % 2 else printable(part) for k, part in enumerate(parts))


def _split(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")


def _stops(parting: Parting | None) -> bool:
    return parting is not None and parting.lead is Lead.STOPS


def _name(fault: Fault) -> str:
    if _stops(fault.parting):
        return _STOPS
    plain = [finding for finding in fault.findings if finding.cause in _PLAIN]
    if fault.lesson and not (plain and fault.lesson.is_a_means):
        return fault.lesson.name
    return worded((plain or fault.findings)[0])[0]


def _fault_text(fault: Fault, result: Result) -> str:
    """What the verdict's own findings have said is not said again."""
    told = {finding.cause for finding in result.findings} - {PortCause.EXCEPTION}
    news = [f for f in fault.findings if f.cause not in _SYMPTOMS and _name(fault) == worded(f)[0]]
    news = [f for f in (news if fault.lesson else fault.findings)[:1] if f.cause not in told]
    sentences = [worded(finding)[1] for finding in news]
    if fault.lesson:
        sentences.append(fault.lesson.note)
    elif fault.parting and fault.parting != result.explanation.parting:
        sentences = list(_parting_lines(fault.parting, None))
    where = re.sub(r"^(lines?|cell) ", lambda word: word[0].title(), _where(fault, result))
    return " ".join([f"{where}: {_name(fault)}.", *sentences])


def _callers_lines(result: Result) -> list[str]:
    faults = result.explanation.faults if result.explanation.changes else ()
    causes = {finding.cause for fault in faults for finding in fault.findings}
    reasons = [reason for cause, reason in _CALLERS.items() if cause in causes]
    reasons += (
        ["it takes more arguments"] if faults and result.call and result.call.left_out else []
    )
    lines = [f"Its callers must change with the fix: {listed(reasons)}."] if reasons else []
    if PortCause.CHANGED_ARGUMENT in causes:
        lines.append("After the fix, a caller that relied on the change must use the result.")
    if any(fault.lesson and fault.lesson.convention for fault in faults):
        lines.append("If its callers follow the port's convention, they must change with the fix.")
    return lines


def _where(fault: Fault, result: Result) -> str:
    home = result.definition.file if result.definition else None
    parts = []
    for within, places in groupby(sorted(fault.lines), lambda place: _within(place, home)):
        numbers = [str(place.shown_line) for place in places]
        parts.append(f"{within}line{'s' * bool(numbers[1:])} {listed(numbers)}")
    return listed(parts)


def _within(place: Place, home: str | None) -> str:
    file = f"{Path(place.file).name}, " if place.file != home else ""
    return f"{file}cell {place.cell}, " if place.cell else file


def _line(place: Place, home: str | None) -> str:
    return f"{_within(place, home)}line {place.shown_line}"


def _parting_lines(parting: Parting, result: Result | None) -> Iterator[str]:
    """The first sentence stands alone. Numbers that the result has given are not repeated."""
    name, home = parting.octave.variable, parting.places[parting.origin].file

    def line(site: Site) -> str:
        return _line(parting.places[site], home)

    if parting.lead is Lead.STOPS:
        octave, python = parting.passes
        yield (
            f"It stops early: {line(parting.origin)} ends the loop in pass {python}, where Octave "
            f"runs {octave}. Until then the values agree."
        )
        return
    when = f" in pass {parting.turn}" if parting.turn else ""
    own = f" ({_spoken(parting.python)} in the port)" if _spoken(parting.python) != name else ""
    values = describe(name, parting.difference)
    given = (finding.facts for finding in result.findings) if result else ()
    told = any(
        describe(facts["output"], facts["difference"]) == values
        for facts in given
        if {"output", "difference"} <= facts.keys()
    )
    yield f"The values first part{when} at {name}{own}{'' if told else ': ' + values}."
    here, origin = line(parting.python), line(parting.origin)
    match parting.lead:
        case Lead.PASSED_ON if here != origin:
            yield f"The value there comes from {origin}; {here} only passes it on."
        case Lead.IDLE:
            yield f"Octave's loop changes it; the loop at {origin} leaves it as it was given."
        case Lead.FIRST_RUN:
            yield f"In that pass, {origin} runs for the first time."
    if parting.unconfirmed:
        inputs = ", ".join(f"{_spoken(site)} ({line(site)})" for site in parting.unconfirmed)
        yield f"That line uses {inputs}, which Octave's trace cannot confirm: look there too."


def _spoken(site: Site) -> str:
    return "the returned value" if site.kind is SiteKind.RETURN else site.variable
