"""What was found about the port of a whole script, in words: a short name, and a message."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pyport.core.explanation import Place
from pyport.core.findings import Cause, Finding
from pyport.parity.scripts.causes import Named, ScriptCause
from pyport.view import octave_causes, port_causes
from pyport.view.differences import describe
from pyport.view.port_causes import listed

_Facts = Mapping[str, Any]

# These follow the explanation of the first result that differs.
CLOSING = {ScriptCause.ALSO_WRONG, ScriptCause.PAIRED, ScriptCause.NOT_COMPARED}
CLOSING |= {ScriptCause.FAILS_ASIDE, ScriptCause.ALSO_OPEN}


def worded(finding: Finding) -> tuple[str, str]:
    name, message = _WORDS[finding.cause]
    return name, message(finding.facts)


def _line(place: Place) -> str:
    return f"cell {place.cell}, line {place.cell_line}" if place.cell else f"line {place.line}"


def _named(value: Named) -> str:
    if not value.place:
        return value.variable
    if value.variable:
        return f"{value.variable} ({_line(value.place)})"
    if value.part_of:
        return f"the part of {value.part_of} in {_line(value.place)}"
    return f"the value in {_line(value.place)}"


def _both(facts: _Facts) -> str:
    return f"Octave's {_result(facts['result'])} agrees with {_named(facts['python'])}"


def _result(result: Named) -> str:
    return _named(result).removeprefix("the ")


def _settle(result: Named) -> str:
    return f"name it {result.variable}" if result.variable else "print it"


def _missing(facts: _Facts) -> str:
    result, nearest = facts["result"], facts["python"]
    none = f"Octave's {_result(result)} has no counterpart."
    if not nearest:
        return f"{none} Compute it in the port, and {_settle(result)}."
    gap = describe(result.variable or "it", facts["difference"])
    advice = f" If that is meant for it, {_settle(result)}." if result.variable else ""
    return f"{none} The nearest is {_named(nearest)}: {gap}.{advice}"


def _contested(facts: _Facts) -> str:
    return (
        f"{_both(facts)}, but the port may mean {_named(facts['rival'])} for it, which differs. "
        "Print the one that is meant, and give the other a name of its own."
    )


def _paired(facts: _Facts) -> str:
    def pair(result: Named, python: Named) -> str:
        return _named(result) + (
            ""
            if python.variable in ("", result.variable, result.part_of)
            else f" as {python.variable}"
        )

    return f"Results that agree: {listed(pair(*both) for both in facts['pairs'])}."


def _not_compared(facts: _Facts) -> str:
    names = defaultdict(list)
    for name, why in facts["left_out"].items():
        names[octave_causes.worded(why)[1]].append(name)
    return "\n".join(f"Not compared: {listed(own)} ({why})." for why, own in names.items())


def _aside(facts: _Facts) -> str:
    place, finding = facts["place"], facts["finding"]
    words = worded if isinstance(finding.cause, ScriptCause) else port_causes.worded
    where = f"{Path(place.file).name}, {_line(place)}" if place else "a statement"
    return f"Besides, {where} did not run to its end. {words(finding)[1]}"


_WORDS: dict[Cause, tuple[str, Callable[[_Facts], str]]] = {
    ScriptCause.NO_SCRIPT: (
        "missing",
        lambda f: f"No file here is a script. Port {f['script']}, or give its file.",
    ),
    ScriptCause.WHICH_SCRIPT: (
        "ambiguous",
        lambda f: f"Several scripts could be the port. Name one of: {', '.join(f['choices'])}",
    ),
    ScriptCause.NO_RESULTS: (
        "nothing compared",
        lambda _: "The Octave script has no result that can be compared. Have it print one.",
    ),
    ScriptCause.TOO_LARGE: (
        "too large",
        lambda f: (
            f"No match can be claimed without {listed(f['names'])}. Check against the .m file if "
            "this is a recording, or have both scripts print a summary, such as its norm."
        ),
    ),
    ScriptCause.MISSING: ("no counterpart", _missing),
    ScriptCause.CONTESTED: ("two counterparts", _contested),
    ScriptCause.TYPED: (
        "no counterpart",
        lambda f: f"{_both(f)}, but that is typed in. Compute it in the port.",
    ),
    ScriptCause.CHANCE: (
        "no counterpart",
        lambda f: (
            f"{_both(f)}, but so plain a value could agree by chance. If that is the one meant, "
            + (_settle(f["result"]) if f["result"].variable else "name it on both sides")
            + "."
        ),
    ),
    ScriptCause.LOST: ("", lambda f: f"The port has no value for Octave's {_result(f['result'])}."),
    ScriptCause.STOOD_IN: (
        "needs a person",
        lambda _: (
            "This line needs a figure, an answer to a prompt or a command-line argument, and a "
            "check has none. "
            "Get the value some other way."
        ),
    ),
    ScriptCause.NO_DATA: (
        "missing file",
        lambda f: f"It cannot find a file ({f['error']}). Put that beside the script.",
    ),
    ScriptCause.STOPPED: (
        "timeout",
        lambda f: (
            f"It was still running after {f['seconds']:g} s. Raise --timeout, or look for an "
            "endless loop."
        ),
    ),
    ScriptCause.DIED: (
        "program stopped",
        lambda _: "Its process hung or ended. Run the file alone to see why, or raise --timeout.",
    ),
    ScriptCause.PAIRED: ("", _paired),
    ScriptCause.ALSO_WRONG: (
        "",
        lambda f: f"Other results that differ: {listed(map(_named, f['results']))}.",
    ),
    ScriptCause.ALSO_OPEN: (
        "",
        lambda f: f"Other results with no counterpart: {listed(map(_named, f['results']))}.",
    ),
    ScriptCause.NOT_COMPARED: ("", _not_compared),
    ScriptCause.FAILS_ASIDE: ("", _aside),
}
