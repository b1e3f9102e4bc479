"""Run a script in a private copy of its folder, and bring back its variables and its calls."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pyport.core.findings import Finding
from pyport.core.runs import STEP_COST, Site, Step
from pyport.core.statements import Node, Statement
from pyport.core.traces import PackedTrace
from pyport.core.values import Value
from pyport.octave import probes, tree
from pyport.octave.calls import DRIVER, failure_from
from pyport.octave.causes import OctaveCause
from pyport.octave.flow import FIGURES, is_literal, never_used, variables
from pyport.octave.packing import NoCounterpart, as_value
from pyport.octave.session import Interrupted, Octave
from pyport.octave.source import MFile, blanked
from pyport.octave.staging import Copy

SMALL_CALL = 20_000  # numbers
MAX_CALL_MEGABYTES = 64

_PRINTING = {"disp", "display", "fdisp", "fprintf", "fputs", "printf", "puts"}
_WORDING = {"int2str", "mat2str", "num2str", "sprintf", "strcat"}
_CLEARING = {"clear", "clearvars", "eval", "run", "source"}


class Printed(NamedTuple):
    """A result of a script, after a statement: a variable, or else an expression's value."""

    statement: Statement
    variable: str
    node: Node


class Calls(NamedTuple):
    total: int
    kept: list[tuple[int, tuple[Value, ...] | Finding]]  # the number of each, and its arguments


class Outcome(NamedTuple):
    values: dict[str | int, Value | Finding]  # variables by name, and what is printed by number
    trace: Sequence[Step]
    calls: list[Calls]  # for each function that was watched
    seconds: float  # of processor time


class Driver:
    """Runs a script, each time in a new copy. Values of over `limit` numbers stay behind."""

    def __init__(self, octave: Octave, script: MFile, limit: int) -> None:
        self.octave, self.script, self.limit = octave, script, limit
        self.printed = _printed_by(script)
        self._showing = list(_showing(script, self.printed))

    def run(self, seconds: float, budget: int, watched: Sequence[MFile] = ()) -> Outcome | Finding:
        """`budget` is each statement's in the trace. The calls of `watched` are noted."""
        sites: list[Site] = []
        return self._run(list(_tracing(self.script, sites)), sites, seconds, budget, watched)

    def nudged(self, seed: int, seconds: float) -> Outcome | Finding:
        """A run with a nudge to each top-level assignment, and no trace."""
        return self._run(list(_nudging(self.script, seed)), [], seconds, 0, ())

    def _run(
        self,
        probing: list[probes.Probe],
        sites: list[Site],
        seconds: float,
        budget: int,
        watched: Sequence[MFile],
    ) -> Outcome | Finding:
        script, files = self.script, [*watched, *self.script.family[1:]]
        text = script.text
        for function in script.functions:  # each gets a file, to be known from the first line on
            start, end = function.span.start, function.span.end
            text = text[:start] + blanked(text[start:end]) + text[end:]
        code = {file.place: file.text for file in script.local_functions} | probes.collector(sites)
        for k, file in enumerate(watched, 1):
            code[file.place] = probes.probed(file.text, probes.watching(file, k))
        code[DRIVER] = probes.probed(text, self._showing, probing)
        bounds = np.array([budget, STEP_COST], float)
        sizes = np.array([len(watched), SMALL_CALL, MAX_CALL_MEGABYTES * 1e6 / 8], float)
        copy = Copy(self.octave, script, [file.text for file in [script, *files]])
        try:
            answer, spent = copy.do("script", code, (bounds, self.limit, sizes), seconds)
        except Interrupted as stop:
            return replace(stop.finding, file=script.path.name)
        failure, named, shown, trace, calls = answer
        if failure:
            return _failed(script, files, failure)
        values: dict[str | int, Value | Finding] = {name: _value(v) for name, v in named}
        return Outcome(
            values | {int(number): _value(packed) for number, packed in shown},
            PackedTrace(sites, *trace) if sites else [],
            [
                Calls(int(total), [(int(n), _arguments(a)) for n, a in kept])
                for total, kept in calls
            ],
            spent,
        )


def _value(packed: list[Any]) -> Value | Finding:
    try:
        return as_value(packed[0]) if packed else Finding(OctaveCause.TOO_LARGE)
    except NoCounterpart as kind:
        return Finding(OctaveCause.HOLDS, {"kind": str(kind)})


def _arguments(packed: list[Any]) -> tuple[Value, ...] | Finding:
    try:
        return tuple(map(as_value, packed))
    except NoCounterpart as kind:
        return Finding(OctaveCause.TAKES, {"kind": str(kind)})


def _failed(script: MFile, files: list[MFile], packed: list[Any]) -> Finding:
    failure, outer = failure_from(packed, files, script), failure_from(packed, [], script)
    if failure.file != script.path.name and outer.line and outer.cause == OctaveCause.ERROR:
        facts = {**failure.facts, "caller": (outer.file, outer.line)}
        return Finding(failure.cause, facts, failure.file, failure.line)
    return failure


def top_level(script: MFile) -> list[Statement]:
    spans = [function.span for function in script.functions]
    return [s for s in script.statements if not any(f.start <= s.start < f.end for f in spans)]


def _tracing(script: MFile, sites: list[Site]) -> probes.Probes:
    """As for a function; but a script may clear its variables, and may loop for very long."""
    clearing = _CLEARING | {member.name for member in script.family if not member.header}
    statements, in_loop = top_level(script), False
    count = sum(len(s.targets) for s in statements if s.kind == "assign")
    link = f"clear -v pyport_seen* pyport_on; global pyport_on; {probes.declaring(range(count))} "
    yield from ((first.start, link) for first in statements[:1])
    for statement in statements:
        node = statement.node
        if statement.kind == "assign":
            guard = "if pyport_on, {}; end" if statement.loops else "{}"
            yield from probes.noting(script, statement, sites, guard)
        elif isinstance(node, tree.Evaluate) and tree.root(node.value) in clearing:
            yield statement.start, " " if statement.loops else " pyport_trace('leave'); "
            yield statement.end, f"; {link}"
        if statement.loops == 0 and statement.kind == "loop":
            yield statement.start, " pyport_on = pyport_pass(true); "
            yield statement.end, "; if pyport_on, pyport_on = pyport_pass(false); end;"
        elif statement.loops == 0 and in_loop:
            yield statement.end, "; pyport_trace('leave');"
        in_loop = bool(statement.loops) or statement.kind == "loop"


def _nudging(script: MFile, seed: int) -> probes.Probes:
    for statement in top_level(script):
        if statement.kind == "assign" and not statement.loops:
            for name in statement.targets:
                yield statement.end, f"; {name} = pyport_nudged({name}, {seed}.{statement.line});"


def _printed_by(script: MFile) -> list[Printed]:
    """What it prints, and what it computes and never uses. A typed-in value is no result."""
    own = variables(*script.commands) | _loaded(script)
    unused = never_used(script)
    typed: set[str] = set()
    found = []
    for statement in top_level(script):
        node = statement.node
        typed -= {*statement.targets}
        if isinstance(node, tree.Assign) and is_literal(node) and _is_command(script, statement):
            typed |= {*statement.targets}
        for shown in _shown(node):
            name = tree.root(shown)
            is_typed = name in typed and (isinstance(shown, tree.Name) or statement.loops)
            if not is_typed and (name in own or name not in FIGURES):
                found.append(Printed(statement, name if name in own else "", shown))
        just_shown = set(map(tree.root, _shown(node)))
        for name, command in unused:
            if command.span.end == statement.end and name not in just_shown:
                found.append(Printed(statement, name, tree.Name(command.span, name)))
    return found


def counters(script: MFile) -> set[str]:
    loops = (node for node in tree.walk(*script.commands) if isinstance(node, tree.For))
    return {tree.root(loop.target) for loop in loops}


def _is_command(script: MFile, statement: Statement) -> bool:
    return any(c.span[2:] == (statement.start, statement.end) for c in script.commands)


def _loaded(script: MFile) -> set[str]:
    """Names that only `load` can have made variables: those that are printed bare."""
    printing = [s.node for s in top_level(script) if isinstance(s.node, tree.Evaluate)]
    bare = [node for s in printing if tree.root(s.value) in _PRINTING for node in _shown(s)]
    return {node.name for node in bare if isinstance(node, tree.Name)}


def _shown(node: Node | None) -> Iterator[Node]:
    if isinstance(node, tree.Assign) and node.shown:
        yield from (target for target in node.targets if tree.root(target))
    elif isinstance(node, tree.Evaluate) and tree.root(node.value) in _PRINTING:
        yield from _worded(node.value)
    elif isinstance(node, tree.Evaluate) and node.shown:
        yield node.value


def _worded(node: Node) -> Iterator[Node]:
    """The values that go into a line of text."""
    if isinstance(node, tree.Index) and tree.root(node) in _PRINTING | _WORDING:
        name, arguments = tree.root(node), node.arguments
        to_file = name in ("fdisp", "fputs") or (
            name == "fprintf" and any(isinstance(a, tree.Text) for a in arguments[1:2])
        )
        for argument in arguments[:1] if name.endswith("2str") else arguments[to_file:]:
            yield from _worded(argument)
    elif isinstance(node, tree.Unary) and node.operator in ("'", ".'"):
        yield from _worded(node.operand)
    elif isinstance(node, tree.Matrix):
        for item in (item for row in node.rows for item in row):
            yield from _worded(item)
    elif not isinstance(node, tree.Text | tree.Number) and tree.root(node) not in _PRINTING:
        yield node


def _showing(script: MFile, printed: list[Printed]) -> probes.Probes:
    """Hand what is printed to pyport_shown, under its number. Of a loop, its variables after it."""
    for number, (statement, variable, node) in enumerate(printed):
        if statement.loops:
            end = next(c.span.end for c in script.commands if c.span.end >= statement.end)
            if variable and variable not in counters(script):
                yield end, _showing_variable(number, variable)
            continue
        is_part = isinstance(node, tree.Index) and isinstance(node.base, tree.Name)
        is_part = is_part and isinstance(statement.node, tree.Evaluate)
        if variable and not (is_part and not probes.may_be_several(node)):
            yield statement.end, _showing_variable(number, variable)
        elif isinstance(statement.node, tree.Evaluate) and node is statement.node.value:
            if "ans" not in tree.names(node):  # it may give no value at all
                yield statement.start, " ans = []; "
            yield statement.end, _showing_variable(number, "ans")
        elif not probes.may_be_several(node):
            yield from probes.around(node, f"pyport_shown({number}, ", ")")


def _showing_variable(number: int, name: str) -> str:
    return f"; if exist('{name}', 'var'), pyport_shown({number}, {name}); end;"
