"""Add probes to a private copy of a `.m` file. Every statement stays on its own line."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TypeAlias

from pyport.core.runs import Site
from pyport.core.statements import Node, Statement
from pyport.octave import tree
from pyport.octave.flow import variables
from pyport.octave.habits import may_step_by_a_fraction
from pyport.octave.source import MFile

Probe: TypeAlias = tuple[int, str]  # a place in the text, and the code to put there
Probes: TypeAlias = Iterator[Probe]

_REDUCTIONS = {"all", "any", "cumsum", "max", "mean", "median", "min", "prod", "std", "sum", "var"}
_SATURATES_AT = {"exp": 10, "tanh": 5}
_UNSEEN = "''"  # a site's value until it is passed: text is never traced


def probed(text: str, *probes: Iterable[Probe]) -> str:
    parts, done = [], 0
    for at, code in sorted((probe for some in probes for probe in some), key=lambda p: p[0]):
        parts += [text[done:at], code]
        done = at
    return "".join(parts) + text[done:]


def around(node: Node, before: str, after: str) -> Probes:
    yield node.span.start, before
    yield node.span.end, after


def noting(file: MFile, statement: Statement, sites: list[Site], guard: str = "{}") -> Probes:
    """Leave what an assignment gives in its site's global. Each site is added to `sites`."""
    assert isinstance(statement.node, tree.Assign)
    is_partial = not all(isinstance(target, tree.Name) for target in statement.node.targets)
    for variable in statement.targets:
        seen = slot(len(sites))
        sites.append(Site(file.path.name, statement.line, variable))
        if is_partial:  # letting go of the last value saves `x(i) = ...` from copying all of x
            yield statement.start, f" {guard.format(f'{seen} = {_UNSEEN}')}; "
        yield statement.end, f"; {guard.format(f'{seen} = {variable}')};"


def slot(site: int) -> str:
    """A variable for each site: Octave assigns to one ten times as fast as to part of a cell."""
    return f"pyport_seen{site}"


def declaring(sites: range) -> str:
    return "".join(f"global {slot(site)} = {_UNSEEN};" for site in sites)


def collector(sites: list[Site]) -> dict[str, str]:
    """The file of a function that takes what the probes have left, for pyport_trace."""
    slots = list(map(slot, range(len(sites))))
    taking = f"seen = {{{'; '.join(slots)}}};" + "".join(f"{seen} = {_UNSEEN};" for seen in slots)
    text = f"function seen = pyport_collect()\n{declaring(range(len(sites)))}\n{taking}\nend\n"
    return {"pyport_collect.m": text}


def tracing(file: MFile, sites: list[Site], *, counts_passes: bool) -> Probes:
    """A probe after each assignment, and at each pass of the function's outer loops."""
    first, in_loop = len(sites), False
    for statement in file.statements:
        if statement.kind == "assign":
            yield from noting(file, statement, sites)
        elif counts_passes and statement.function == file.declared and statement.loops == 0:
            if statement.kind == "loop":
                yield statement.end, "; pyport_trace('pass');"
            elif in_loop:
                yield statement.end, "; pyport_trace('leave');"
            in_loop = statement.kind == "loop"
    yield from declarations(file, range(first, len(sites)))


def declarations(file: MFile, sites: range) -> Probes:
    for statement in file.statements:
        if statement.kind == "function":
            yield statement.end, f"; {declaring(sites)}"


def requiring_outputs(file: MFile) -> Probes:
    """Make an unset output an error. Left alone, one called J or e would return that constant."""
    tests = "".join(
        f" if nargout >= {k} && ~exist('{name}', 'var'), error('pyport:unset', '{name}'); end;"
        for k, name in enumerate(file.outputs, 1)
        if name != "varargout"
    )
    if file.header and file.nodes:
        for node in tree.walk(*file.commands):
            if isinstance(node, tree.Jump) and node.keyword == "return":
                yield node.span.start, tests
        yield file.commands[-1].span.end if file.commands else file.header.end, f";{tests}"


def refusing_quirks(file: MFile, numbers: Iterator[int]) -> Probes:
    """Make it an error to meet something on which a correct port may part from Octave.

    That is a table of one row where `mean` and its like expect more, or an `exp` so far out that
    `1 - sigmoid` loses its digits.
    """
    own = variables(*file.nodes)
    for node in tree.walk(*file.nodes):
        if not (isinstance(node, tree.Index) and isinstance(node.base, tree.Name)):
            continue
        name = node.base.name
        if name in own or len(node.arguments) != 1 or may_be_several(node.arguments[0]):
            continue
        if name in _REDUCTIONS:
            yield from around(node.arguments[0], "pyport_reduced(", f", {next(numbers)})")
        elif name in _SATURATES_AT:
            yield from around(node.arguments[0], "pyport_modest(", f", {_SATURATES_AT[name]})")


def persevering(file: MFile) -> Probes:
    """Give each solver ten times its passes, which shows whether it had finished."""
    for node in tree.walk(*file.nodes):
        for name, value in pairwise(node.arguments) if isinstance(node, tree.Index) else ():
            if isinstance(name, tree.Text) and name.value.lower() == "maxiter":
                yield from around(value, "10 * (", ")")


def stopping_short(file: MFile) -> Probes:
    """Make each range whose step may be a fraction leave out its end."""
    for node in tree.walk(*file.nodes):
        if isinstance(node, tree.Range) and may_step_by_a_fraction(node):
            last = file.text[node.last.span.start : node.last.span.end]
            yield from around(node, "pyport_short(", f", {last})")


def may_be_several(node: Node) -> bool:
    return isinstance(node, tree.Field | tree.Text) or isinstance(node, tree.Index) and node.braces


def watching(file: MFile, number: int) -> Probes:
    """Hand the function's arguments to pyport_calls, which says how many calls to let by."""
    names = [{"~": "[]", "varargin": "varargin{:}"}.get(name, name) for name in file.parameters]
    branches = "".join(
        f"if nargin {'>=' if 'varargin{:}' in names[:count] else '=='} {count}, "
        f"pyport_wait = pyport_calls({number}, {{{', '.join(names[:count])}}}); else"
        for count in range(len(names), -1, -1)
    )
    code = f"; persistent pyport_wait = 0; if --pyport_wait < 0, {branches}, end; end;"
    yield file.statements[0].end, code
