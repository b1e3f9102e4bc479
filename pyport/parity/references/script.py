"""A whole script as a reference: its variables, and which of them are its results."""

import re
from dataclasses import replace

from pyport.core.findings import Finding
from pyport.core.runs import STATEMENT_BUDGET, Case, Reference, Run, Site
from pyport.core.values import Array, Value, arrays_in, identical, largest, outline, texts_in
from pyport.octave import tree
from pyport.octave.causes import OctaveCause
from pyport.octave.driver import Driver, Outcome, counters
from pyport.octave.flow import FIGURES, RANDOM, is_literal, tainted, variables
from pyport.octave.habits import Habits
from pyport.octave.session import Octave
from pyport.octave.source import MFile
from pyport.parity.references.live import MAX_NUMBERS, describe
from pyport.parity.references.noise import FEW, spread_of

QUICK = 0.5  # seconds: a script that takes longer is not run again to measure its noise
TINY = 1e-9  # unless it has a value so small that it may be nothing but noise
NUDGED_SECONDS = 10  # a nudge may keep a loop from ending

_PATH = re.compile(r"""(^|['"=])(~[/\\]|/[^/\s]+/|[A-Za-z]:[/\\]|\\\\\w)""")
_UNREPEATABLE = {OctaveCause.DRAWN: FIGURES, OctaveCause.RANDOM: RANDOM}


def from_script(octave: Octave, script: MFile, seconds: float) -> Reference:
    driver = Driver(octave, script, MAX_NUMBERS)
    outcome = driver.run(seconds, STATEMENT_BUDGET)
    if isinstance(outcome, Finding):
        return replace(describe(script), script=True, failure=outcome)
    return from_outcome(driver, outcome, seconds)


def holds_path(*values: Value) -> bool:
    return any(map(_PATH.search, texts_in(*values)))


def from_outcome(driver: Driver, outcome: Outcome, seconds: float) -> Reference:
    script = driver.script
    states = {cause: tainted(script, sources) for cause, sources in _UNREPEATABLE.items()}

    def unrepeatable(names: list[str], at: int) -> Finding | None:
        """Why the value of these names cannot be compared, at this place in the text."""
        for cause, after in states.items():
            reached = [names for command, names in after.items() if command.span.start <= at]
            if reached and reached[-1].intersection(names):
                return Finding(cause)
        return None

    keys: dict[str, str | int] = {key: key for key in outcome.values if isinstance(key, str)}
    reasons = {name: unrepeatable([name], len(script.text)) for name in keys}
    results, places, settings = [], {}, _settings(script)
    for number, printed in enumerate(driver.printed):
        statement, value = printed.statement, outcome.values.get(number)
        if value is None and not statement.loops:  # it was never reached
            continue
        if value is None or _is_final(printed.variable, value, outcome):
            read = [printed.variable] if printed.variable else tree.names(printed.node)
            results += [name for name in read if name not in settings]
        elif isinstance(value, Finding) or any(array.size for array in arrays_in(value)):
            name = f"{printed.variable or 'ans'}_{statement.line}"
            while name in keys:
                name += "_"
            keys[name] = number
            places[name] = Site(script.path.name, statement.line, printed.variable)
            reasons[name] = unrepeatable(tree.names(printed.node), statement.start)
            results.append(name)
    values: dict[str, Value] = {}
    left_out: dict[str, Finding] = {}
    for name, key in keys.items():
        value = reasons[name] or outcome.values[key]
        if isinstance(value, Finding):
            left_out[name] = value
        elif holds_path(value):
            left_out[name] = Finding(OctaveCause.HOLDS, {"kind": "path"})
        else:
            values[name] = value
    results = [name for name in dict.fromkeys(results) if name in keys]
    starts = {statement.line: statement.start for statement in script.statements}
    sites = {step.site for step in outcome.trace}
    sites = {site for site in sites if not unrepeatable([site.variable], starts[site.line])}
    trace = [step for step in outcome.trace if step.site in sites]
    noise = _noise(driver, outcome, {keys[name]: value for name, value in values.items()}, seconds)
    return replace(
        describe(script),
        outputs=list(values),
        runs=[Run(Case("the script", ()), list(values.values()), None, trace, noise)],
        failure=None if values else Finding(OctaveCause.NO_VARIABLES, {}, script.path.name),
        solver=bool(Habits(script).solvers),
        script=True,
        results=results,
        printed=places,
        left_out=left_out,
    )


def _is_final(variable: str, value: Value | Finding, outcome: Outcome) -> bool:
    """Whether a variable still holds what was printed of it."""
    final = outcome.values.get(variable)
    if isinstance(value, Finding) or isinstance(final, Finding) or final is None:
        return isinstance(value, Finding) and isinstance(final, Finding)
    return identical(value, final)


def _settings(script: MFile) -> set[str]:
    """The variables that are no results: loop counters, and those that are only typed in."""
    assigns = [node for node in tree.walk(*script.commands) if isinstance(node, tree.Assign)]
    computed = [a for a in assigns if not (is_literal(a) and a in script.commands)]
    return variables(*assigns) - variables(*computed) | counters(script)


def _noise(
    driver: Driver, outcome: Outcome, values: dict[str | int, Value], seconds: float
) -> list[Array]:
    """From runs in which each top-level assignment is nudged."""
    may_be_zero = any(0 < largest(value) < TINY for value in values.values())
    seeds = range(1, FEW + 1) if outcome.seconds < QUICK or may_be_zero else ()
    again = [driver.nudged(seed, min(seconds, NUDGED_SECONDS)) for seed in seeds]
    samples = [sample.values for sample in again if not isinstance(sample, Finding)]
    noise = []
    for key, value in values.items():
        others = (sample.get(key) for sample in samples)
        alike = [v for v in others if v is not None and not isinstance(v, Finding)]
        noise.append(spread_of([value, *(v for v in alike if outline(v) == outline(value))]))
    return noise
