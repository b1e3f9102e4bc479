"""Run a `.m` function on its cases, and keep all that a port will be held against."""

from collections.abc import Sequence
from dataclasses import replace

from pyport.core.errors import PyportError
from pyport.core.findings import Finding
from pyport.core.runs import Case, Reference, Run, same_answers
from pyport.core.statements import Node
from pyport.core.values import arrays_in
from pyport.octave import tree
from pyport.octave.calls import Function
from pyport.octave.causes import OctaveCause
from pyport.octave.flow import FIGURES, RANDOM, tainted_output
from pyport.octave.scanner import scan
from pyport.octave.session import Octave
from pyport.octave.source import MFile
from pyport.parity.references.noise import measure_noise

MAX_NUMBERS = 5_000_000  # in a function's outputs, or in one variable of a script
MAX_OUTPUTS = 16  # a varargout that gives this many would give any number


def describe(file: MFile) -> Reference:
    """A reference with no runs yet. It has a failure if the code alone shows one."""
    return Reference(
        file.name,
        file.parameters,
        file.outputs,
        failure=_unfit(file) if file.header else None,
        alias=file.declared,
        file=file.path.name,
        digest=file.digest,
        sources=file.sources,
    )


def _unfit(file: MFile) -> Finding | None:
    if not file.outputs:
        return _failure(file, OctaveCause.NO_OUTPUT)
    if _is_unfilled(file):
        return _failure(file, OctaveCause.UNFILLED)
    if line := tainted_output(file, FIGURES):
        return Finding(OctaveCause.DRAWS, {}, file.path.name, line)
    if tainted_output(file, RANDOM):
        return _failure(file, OctaveCause.NOT_REPEATABLE)
    assigned = {name for member in file.family for s in member.statements for name in s.targets}
    return next((found for name, found in _globals(file).items() if name not in assigned), None)


def _is_unfilled(file: MFile) -> bool:
    """Whether this is still an exercise's template: its outputs get only placeholders."""
    assigns = [
        node
        for node in tree.walk(*file.commands)
        if isinstance(node, tree.Assign) and {*map(tree.root, node.targets)} & {*file.outputs}
    ]
    commands = set(file.commands)
    plain = [
        node.value
        for node in assigns
        if node in commands and isinstance(node.targets[0], tree.Name) and not node.operator
    ]
    changed = {name for statement in file.statements for name in statement.targets}
    copies = [
        v for v in plain if isinstance(v, tree.Name) and v.name in {*file.parameters} - changed
    ]
    blanks = list(filter(_is_blank, plain))
    return bool(blanks) and len(blanks) + len(copies) == len(assigns)


def _is_blank(value: Node) -> bool:
    if isinstance(value, tree.Index):
        return tree.root(value) == "zeros"
    if isinstance(value, tree.Matrix):
        return not value.rows
    return isinstance(value, tree.Number) and value.text == "0"


def _globals(file: MFile) -> dict[str, Finding]:
    """Each global that the family declares, with the finding for depending on it."""
    return {
        name: Finding(OctaveCause.GLOBAL, {"name": name}, member.path.name, statement.line)
        for member in reversed(file.family)
        for statement in reversed(member.statements)
        if isinstance(statement.node, tree.Declare) and statement.node.keyword == "global"
        for variable in statement.node.variables
        for name in tree.names(variable)[:1]
    }


def require_inputs(file: MFile, calls: Sequence[str], known: list[Case]) -> None:
    """Refuse, before Octave is started, a file that cannot be called."""
    if file.parameters and not calls and not known:
        raise PyportError(
            f"{file.name} needs inputs; give some as Octave code, with values in place of the "
            f"names: --call '{file.name}({', '.join(file.parameters)})' (in Python, calls=[...])"
        )


def from_calls(
    octave: Octave, file: MFile, calls: Sequence[str], seconds: float, known: list[Case]
) -> Reference:
    """The reference for these calls, or for the `known` cases if there are none."""
    function = Function(octave, file, "\n".join(calls))
    if not calls:
        cases = known or [Case("no arguments", ())]
        return with_unreached(function, from_cases(function, cases[:1], cases[1:], seconds))
    given = evaluated(function, calls, seconds)
    if isinstance(given, Finding):
        return replace(describe(file), failure=given)
    reference = with_derived(function, from_cases(function, given, [], seconds), given, seconds)
    return with_unreached(function, reference)


def split_call(call: str) -> tuple[str, str]:
    """The function that a `--call` names, and the text of its arguments. Or two empty strings."""
    nodes = [statement.node for statement in scan(call)]
    if len(nodes) != 1 or not isinstance(nodes[0], tree.Assign | tree.Evaluate):
        return "", ""
    value = nodes[0].value
    if not isinstance(value, tree.Index) or value.braces:
        return "", ""
    name = call[value.base.span.start : value.base.span.end].rpartition(".")[2]
    return name, call[value.base.span.end : value.span.end].strip()[1:-1]


def evaluated(function: Function, calls: Sequence[str], seconds: float) -> list[Case] | Finding:
    file, cases = function.file, []
    for call in calls:
        name, text = split_call(call)
        if name not in (file.name, file.declared):
            raise PyportError(
                f"--call {call!r} is not a call of {file.name}; write {file.name}(...)"
            )
        arguments = function.evaluate(text, seconds)
        if isinstance(arguments, Finding):
            return replace(arguments, facts={**arguments.facts, "call": call})
        cases.append(Case(call, arguments))
    return cases


def from_cases(
    function: Function,
    cases: list[Case],
    extras: list[Case],
    seconds: float,
    *,
    trace: bool = True,
    noise: bool = True,
) -> Reference:
    """Octave must answer each of `cases`. Of the `extras`, those that it rejects are dropped."""
    reference = replace(describe(function.file), solver=bool(function.habits.solvers))
    if reference.failure:
        return reference
    function.octave.start()
    if reference.outputs[-1] == "varargout":
        reference = replace(reference, outputs=_spelt_out(function, cases, seconds))
    runs = function.run(cases, seconds)
    if failure := next((run.failure for run in runs if run.failure), None):
        return replace(reference, failure=failure)
    if any(sum(array.size for array in arrays_in(*run.outputs)) > MAX_NUMBERS for run in runs):
        return replace(reference, failure=Finding(OctaveCause.HUGE_OUTPUT, {"most": MAX_NUMBERS}))
    patience = _patience(function)
    runs += [run for run in function.run(extras, patience) if not run.failure]
    for name, finding in _globals(function.file).items():
        if not _repeats(runs, function.run([run.case for run in runs], patience, preset=name)):
            return replace(reference, failure=finding)
    traced = _traced(function, runs, patience) if trace else runs
    if traced is None:
        return replace(reference, failure=_failure(function.file, OctaveCause.NOT_REPEATABLE))
    return replace(reference, runs=measure_noise(function, traced, patience) if noise else traced)


def with_derived(
    function: Function, reference: Reference, given: list[Case], seconds: float
) -> Reference:
    if reference.failure:
        return reference
    from pyport.parity.cases.derived import derived_runs  # slow to load, and not always needed

    derived = derived_runs(function, given, reference.runs, min(seconds, _patience(function)))
    return replace(reference, runs=[*reference.runs, *derived])


def with_unreached(function: Function, reference: Reference) -> Reference:
    cases = [run.case for run in reference.runs]
    return replace(reference, unreached=function.unreached(cases, _patience(function)))


def _patience(function: Function) -> float:
    """Seconds for inputs of our own making, which may hang it."""
    return 3 + 20 * function.spent


def _spelt_out(function: Function, cases: list[Case], seconds: float) -> list[str]:
    """The outputs, with a name for each element of varargout. Sets how many are asked for."""
    named = function.file.outputs[:-1]
    taken: list[int] = []
    for count in range(max(len(named), 1), MAX_OUTPUTS + 1):
        function.count = count
        failures = [run.failure for run in function.run(cases, seconds) if run.failure]
        if failures and (taken or failures[0].cause == OctaveCause.TIMEOUT):
            break
        taken += [] if failures else [count]
    is_open = not taken or taken[-1] == MAX_OUTPUTS
    function.count = max([len(named) + 1, *taken[:1]]) if is_open else taken[-1]
    return [*named, *(f"varargout{{{k}}}" for k in range(1, function.count - len(named) + 1))]


def _traced(function: Function, runs: list[Run], seconds: float) -> list[Run] | None:
    """Each run with its trace. None if the function does not repeat its answers."""
    cases = [run.case for run in runs]
    twins = function.trace(cases, seconds)
    intact = _repeats(runs, twins)
    # The traced run repeats the first. Only saved state needs the same copy called twice over.
    remembers = any(
        isinstance(statement.node, tree.Declare) and statement.node.keyword == "persistent"
        for member in function.file.family
        for statement in member.statements
    )
    if (remembers or not intact) and not _repeats(runs * 2, function.run(cases * 2, seconds)):
        return None
    return twins if intact else runs


def _repeats(runs: list[Run], again: list[Run]) -> bool:
    return all(map(same_answers, runs, again))


def _failure(file: MFile, cause: OctaveCause) -> Finding:
    return Finding(cause, {}, file.path.name, file.statements[0].line)
