"""What was found about a port, in words: a short name, and a message."""

import math
import shlex
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from pyport.core.allowance import Convention
from pyport.core.causes import PortCause
from pyport.core.findings import Cause, Finding
from pyport.core.limits import PORT_MEMORY
from pyport.core.runs import SiteKind, Structure
from pyport.python.private import Action
from pyport.view.differences import describe

_Facts = Mapping[str, Any]

CONVENTIONS = {
    Convention.ZERO_BASED: ("indices from 0", "labels and indices count from 0"),
    Convention.ROW_MAJOR: ("row-major order", "tables are packed into vectors by rows"),
    Convention.DIAGONAL: ("diagonal as a vector", "a diagonal matrix is given as a vector"),
    Convention.SIGN: ("sign", "whole columns or vectors have the other sign"),
}
_ACTIONS = {
    Action.WRITE: "changes a file outside its own folder",
    Action.PROGRAM: "starts another program",
    Action.NETWORK: "uses the network",
    Action.READ: "reads over 1 GB of files",
}
_STRUCTURES = {
    Structure.ONES: ("assumes ones", "that the table's first column is all ones"),
    Structure.BLANKS: ("assumes blanks", "that the table is zero wherever its mask is"),
    Structure.SCALAR: ("assumes a scalar", "a single number, where Octave takes a table too"),
    Structure.VECTOR: ("assumes a vector", "a vector, where Octave takes a square table too"),
}
_REPORT_IT = "Please report it, with this traceback:\n{traceback}"


def worded(finding: Finding) -> tuple[str, str]:
    """A remark on a match may have no name."""
    name, message = (
        part(finding.facts) if callable(part) else part.format_map(finding.facts)
        for part in _WORDS[finding.cause]
    )
    return name, message


def listed(names: Iterable[str], word: str = "and") -> str:
    *others, last = names
    return f"{', '.join(others)} {word} {last}" if others else last


def in_order(conventions: Iterable[Convention]) -> list[Convention]:
    return sorted(conventions, key=list(Convention).index)


def _as(facts: _Facts) -> str:
    return f"--as {shlex.quote(facts['call'].text)}"


def _difference(facts: _Facts) -> str:
    return describe(facts["output"], facts["difference"]) + "."


def _convention(facts: _Facts) -> str:
    conventions = in_order(facts["conventions"])
    return (
        f"A convention is the only difference: in Python, "
        f"{listed(CONVENTIONS[c][1] for c in conventions)}. If the rest of the program does the "
        f"same, leave the code as it is and accept it with --allow "
        f"{','.join(c.value for c in conventions)}."
    )


def _nearer(facts: _Facts) -> str:
    conventions = in_order(facts["conventions"])
    return (
        f"It comes nearer if, in Python, {listed(CONVENTIONS[c][1] for c in conventions)}. If that "
        f"is meant, check again with --allow {','.join(c.value for c in conventions)}."
    )


def _skipped(facts: _Facts) -> str:
    name, error = facts["name"], facts["error"]
    if error is None:
        return (
            f"This statement was stopped for taking too long, and {name} may depend on it. "
            "Raise --timeout, or pass the value as an argument."
        )
    return (
        f"This statement did not run to its end ({error}), and {name} may depend on it. "
        "Make it run, or pass the value as an argument."
    )


def _unbound(facts: _Facts) -> str:
    function, names = facts["function"], ", ".join(facts["names"])
    return (
        f"{function} needs {facts['parameter']}, and Octave's arguments ({names}) have nothing "
        f"for it. Say how to call it, with --as '{function}(...)'."
    )


def _own_settings(facts: _Facts) -> str:
    function = facts["function"]
    return (
        f"{function} takes more ({', '.join(facts['parameters'])}) than Octave does "
        f"({', '.join(facts['names'])}), and with its program's values for the rest it does not "
        f"match. Say how to call it, with --as '{function}(...)'."
    )


def _missing_output(facts: _Facts) -> str:
    names = ", ".join(facts["names"])
    advice = " If separate functions give them, join those with --as 'f(...), g(...)'."
    return (
        f"It does not return {listed(facts['absent'], 'or')}. Octave returns {names}."
        f"{advice if len(facts['names']) > len(facts['absent']) else ''}"
    )


def _versions(facts: _Facts) -> str:
    versions = "; ".join(f"{path}:{name} ({verdict})" for path, name, verdict in facts["choices"])
    return f"There are several versions, and they do not concur. Name one of: {versions}"


def _uses_global(facts: _Facts) -> str:
    names = listed(facts["names"])
    return (
        f"It reads the global {names}, and so works only for the program's own data. "
        "Take that from the arguments instead."
    )


def _assumes(facts: _Facts) -> str:
    return (
        f"Hazard: it assumes {_STRUCTURES[facts['structure']][1]}. Otherwise: "
        f"{worded(facts['finding'])[1]}"
    )


def _unreached(facts: _Facts) -> str:
    lines: dict[str, list[str]] = {}
    for site in dict.fromkeys(site._replace(variable="") for site in facts["sites"]):
        before = "the other side of the test on " if site.kind is SiteKind.TEST else ""
        lines.setdefault(site.file, []).append(f"{before}line {site.line}")
    places = (f"{listed(some, 'or')} of {file}" for file, some in lines.items())
    return f"No case reaches {', nor '.join(places)}. A --call that gets there would check it."


def _integers(facts: _Facts) -> str:
    return (
        f"Hazard: it truncates or fails if {listed(facts['names'], 'or')} arrives as an integer "
        f"array. {worded(facts['finding'])[1]} Convert with np.array(..., dtype=float)."
    )


def _solver(facts: _Facts) -> str:
    gap = facts["gap"]
    advice = "That is more than --tolerance should accept: compare the costs and stopping rules."
    if gap <= 0.01:
        advice = (
            f"If that is near enough, accept it with --tolerance 1e{math.ceil(math.log10(gap))}."
        )
    return (
        "A solver is involved, and two solvers stop at different points. Over all cases, the "
        f"largest gap is {gap:.1e} of the output's largest element. {advice}"
    )


_Text = str | Callable[[_Facts], str]
_WORDS: dict[Cause, tuple[_Text, _Text]] = {
    PortCause.UNREADABLE: ("unreadable", "{reason}"),
    PortCause.MISSING: (
        "missing",
        "No function here has a name like {function}, or its arguments. "
        "Port it, or name it: FILE.py:function --function {function}.",
    ),
    PortCause.NO_SUCH_NAME: (
        "missing",
        lambda f: (
            f"{f['path']} has no function {f['name']}. "
            f"Its functions: {', '.join(f['names']) or 'none'}."
        ),
    ),
    PortCause.AMBIGUOUS: (
        "ambiguous",
        lambda f: (
            "Several functions could be the port. Name one of: "
            + ", ".join(f"{path}:{name}" for path, name in f["choices"])
        ),
    ),
    PortCause.VERSIONS: ("ambiguous", _versions),
    PortCause.NOT_STARTED: (
        "not started",
        "It is still the skeleton. Write its body in place of `raise NotImplementedError`.",
    ),
    PortCause.CANNOT_SEND: (
        "cannot call",
        "The function cannot be sent to a process of its own ({reason}). Give its file instead.",
    ),
    PortCause.SKIPPED: ("skipped statement", _skipped),
    PortCause.NEVER_DEFINED: (
        "skipped statement",
        "The program ends without defining {name}. Define it at the top level.",
    ),
    PortCause.MISSING_PACKAGE: (
        "missing package",
        "It imports {package}, which is not installed. Install it beside pyport; or if it is your "
        "own, give the folder that holds both as the port.",
    ),
    PortCause.PROGRAM_DIED: (
        "program stopped",
        "Its process hung or ended while the top-level code ran, before any function was checked. "
        "Run the file alone to see why, or raise --timeout.",
    ),
    PortCause.REFUSED: (
        "refused",
        lambda f: (
            f"It {_ACTIONS[f['action']]}, which a check does not allow. "
            "Move that out of the function."
        ),
    ),
    PortCause.PLOT_FAILED: (
        "plot",
        "Code that only plots raises {error}\nIt may need the program's own data, or a real plot. "
        "Move it out of the function, or turn it off with --as.",
    ),
    PortCause.UNBOUND: ("cannot call", _unbound),
    PortCause.OWN_SETTINGS: ("cannot call", _own_settings),
    PortCause.OTHER_INPUTS: (
        "cannot call",
        lambda f: (
            f"{f['function']} has nothing for Octave's {listed(f['absent'], 'or')}, so it may do "
            f"another job. If it is the port, say how to call it, with --as '{f['function']}(...)'."
        ),
    ),
    PortCause.CLASS: (
        "cannot call",
        "{name} is a class. Say how to use it, as in --as '{name}(...).method(...)'.",
    ),
    PortCause.BAD_CALL: ("cannot call", "The call fails with {error}. Correct it with --as."),
    PortCause.GUESS_FAILED: (
        "cannot call",
        "It raises {error}\nIts program was not seen to call it with Octave's arguments, so the "
        "call may be at fault. Add such a call to the file, or give one with --as.",
    ),
    PortCause.OTHER_FORM: (
        "form of call",
        lambda f: (
            "Its numbers agree only in a form of call that its program does not show. If that form "
            f"is the one meant, say so with\n{_as(f)}"
        ),
    ),
    PortCause.RUNS_AS: (
        "",
        lambda f: f"It runs, and gives other numbers than Octave, with\n{_as(f)}",
    ),
    PortCause.TWO_WAYS: (
        "form of call",
        lambda f: (
            "Its program calls it in another way too, and then it matches. So "
            "either the call above or the function is wrong. Correct that call, or check the other "
            f"alone with\n{_as(f)}"
        ),
    ),
    PortCause.FORM_UNKNOWN: (
        "skipped statement",
        lambda f: (
            f"It matches in the call above, but {f['call'].text} raises {f['error']}\nIts "
            "program's own call would show which is meant, and was not reached. Give it with --as, "
            f"or make this line run: {f['place'].text.strip()[:80]}"
        ),
    ),
    PortCause.UNSURE: (
        "missing",
        "{name} may not be the port: its name does not say so, and it does not match. "
        "If it is, name it as {path}:{name}.",
    ),
    PortCause.ARGUMENT_ORDER: (
        "argument order",
        "It agrees in this call, but its names do not show that this order of arguments is the "
        "one meant. If it is, give the call with --as.",
    ),
    PortCause.ROUNDING: (
        "rounding",
        lambda f: (
            f"{describe(f['output'], f['difference'])}, but rounding alone moves Octave's "
            "answer as far. Check with better-conditioned inputs, in double precision."
        ),
    ),
    PortCause.UNFINISHED: (
        "solver",
        "It differs by {gap:.1e} of the output's largest element, but Octave's solver had not "
        "settled, and moves as far if it goes on. Raise the original's MaxIter, or accept that gap "
        "with --tolerance.",
    ),
    PortCause.NOTHING_COMPARED: (
        "nothing compared",
        "Octave's outputs are all empty or NaN, so nothing was compared. Try other inputs.",
    ),
    PortCause.OUR_FAULT: (
        "pyport's fault",
        f"The check failed. The fault is pyport's, not the port's. {_REPORT_IT}",
    ),
    PortCause.SYNTAX: ("syntax error", "Python cannot read it: {error}"),
    PortCause.NO_BREAK_SPACE: (
        "no-break space",
        "It has no-break spaces (U+00A0), as web pages do. Replace them with plain spaces.",
    ),
    PortCause.PYTHON_2: ("Python 2", "This is Python 2 code, which Python 3 cannot run: {error}"),
    PortCause.EXCEPTION: ("exception", "It raises {error}"),
    PortCause.MISSING_GLOBAL: (
        "missing global",
        "It uses {name}, which is not an argument and is not defined. Pass it in, import it, or "
        "define it.",
    ),
    PortCause.TIMEOUT: (
        "timeout",
        "It was still running after {seconds:g} s. Look for an endless loop, or raise --timeout.",
    ),
    PortCause.MEMORY: (
        "memory",
        f"It needs over {PORT_MEMORY >> 30} GB of memory. Check the sizes of its arrays.",
    ),
    PortCause.EXIT: ("exit", "It calls exit instead of returning. Return the result."),
    PortCause.CRASH: (
        "crash",
        "Its process ended without an answer. Run the function alone to see why.",
    ),
    PortCause.WRONG_TYPE: ("wrong type", _difference),
    PortCause.WRONG_SIZE: ("wrong size", _difference),
    PortCause.WRONG_VALUE: ("wrong value", _difference),
    PortCause.MISSING_OUTPUT: ("missing output", _missing_output),
    PortCause.OUTPUT_ORDER: (
        "output order",
        lambda f: (
            f"It returns {', '.join(name or 'something else' for name in f['order'])}; "
            f"Octave returns {', '.join(f['names'])}."
        ),
    ),
    PortCause.CHANGED_ARGUMENT: (
        "changed argument",
        lambda f: (
            f"It changes the caller's {listed(f['changed'])}. "
            "An Octave function works on its own copy."
        ),
    ),
    PortCause.MISSING_ARGUMENT: (
        "missing argument",
        lambda f: f"It does not take Octave's {listed(f['left_out'], 'or')}.",
    ),
    PortCause.USES_GLOBAL: (
        lambda f: "missing argument" if f["left_out"] else "uses a global",
        _uses_global,
    ),
    PortCause.CONVENTION: (
        lambda f: ", ".join(CONVENTIONS[c][0] for c in in_order(f["conventions"])),
        _convention,
    ),
    PortCause.NEARER_CONVENTION: ("", _nearer),
    PortCause.SOLVER: ("solver", _solver),
    PortCause.INTEGER_HAZARD: ("integer hazard", _integers),
    PortCause.ASSUMES: (lambda f: _STRUCTURES[f["structure"]][0], _assumes),
    PortCause.CALL_NOT_REACHED: (
        "",
        lambda f: (
            "Its program's own call was not reached, and may pass other shapes. To have that "
            f"checked too, make this line run: {f['place'].text.strip()[:80]}"
        ),
    ),
    PortCause.UNREACHED: ("", _unreached),
    PortCause.LEFT_OUT: (
        "",
        lambda f: f"It does not take {listed(f['left_out'], 'or')}, so other values may differ.",
    ),
    PortCause.EXTRA_OUTPUTS: (
        "",
        "It returns more outputs than Octave; the extra ones were not compared.",
    ),
    PortCause.EXPLAINER_FAULT: (
        "",
        f"The verdict stands, but explaining it failed. That fault is pyport's. {_REPORT_IT}",
    ),
}
