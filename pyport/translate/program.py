"""Translate a file and the functions that it needs, until their arguments' types settle."""

import ast
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from pyport.core.errors import PyportError
from pyport.core.statements import Node
from pyport.octave import tree
from pyport.octave.observing import Observations
from pyport.octave.parser import ParseError
from pyport.octave.scanner import parse
from pyport.octave.source import MFile
from pyport.translate.binding import bind, copied
from pyport.translate.control import block, returned
from pyport.translate.expressions import evaluate
from pyport.translate.kinds import (
    ABSENT,
    UNKNOWN,
    Shape,
    Type,
    Untranslatable,
    either,
    join,
    several,
    type_of,
)
from pyport.translate.scope import Gap, Line, Routine, Scope, python_name

Signature = tuple[Type, ...]


class Body(NamedTuple):
    lines: list[Line]
    result: Type


class Program:
    def __init__(self, file: MFile, folder: Path | None = None) -> None:
        self.seen: Observations = {}
        self.folder = folder  # where the draft goes
        # A sibling that does not parse is Octave's to report, if it is ever called.
        members = [m for m in file.family if m is file or m.nodes and not m.script]
        self.routines = {member.name: _routines(member) for member in members}
        self.main = self.routines[file.name][0]
        self.signatures: dict[Routine, Signature] = {}  # of each routine that is needed
        self.fewest: dict[Routine, int] = {}  # arguments that it can be called with
        self._called: set[str] = set()
        self._anonymous: dict[Node, Routine] = {}
        self._bodies: dict[object, Body | None] = {}
        self._is_settled = False

    def translate(self, seen: Observations) -> dict[Routine, Body]:
        """Each named routine's body, the main one first."""
        self.seen = seen
        self.need(self.main)
        for _ in range(20):
            before, self._bodies = (dict(self.signatures), dict(self.fewest)), {}
            named = [
                r for r in self.signatures if not isinstance(r.node, tree.Lambda | tree.Handle)
            ]
            bodies = {routine: self._body(routine, self.signatures[routine]) for routine in named}
            if (self.signatures, self.fewest) == before:
                if self._is_settled or not self._anonymous:
                    break
                self._is_settled = True
        return bodies

    def variable(self, name: str) -> str:
        """A variable's name in Python, where it must not hide a function that is called."""
        return python_name(name) + "_" * (name in self._called)

    def find(self, name: str, caller: Routine) -> Routine | None:
        candidates = [*self.routines[caller.file.name], *self.routines.get(name, [])[:1]]
        return next((r for r in candidates if r.name == name and r.node), None)

    def need(self, routine: Routine) -> None:
        if routine not in self.signatures:
            self._called |= {routine.name} if routine is not self.main else set()
            place = routine.file.path.name, routine.node.span.start if routine.node else 0
            types = []
            for name in routine.parameters:
                notes = self.seen.get((*place, name), [])
                kind = join(*(type_of(note, is_argument=True) for note in notes))
                types.append(
                    replace(kind, functions=frozenset(self.seen.get((*place, f"{name}()"), [])))
                )
            self.signatures[routine] = tuple(types)
            counts = [int(note.text) for note in self.seen.get((*place, "nargin"), [])]
            self.fewest[routine] = min([*counts, self.required(routine)])

    def required(self, routine: Routine) -> int:
        return self.fewest.get(routine, len(routine.parameters))

    def called(self, routine: Routine, given: Signature) -> tuple[Signature, Type]:
        """The types that the arguments must be converted to, and the type of the result."""
        spare: Signature = ()
        if routine.parameters[-1:] == ("varargin",):
            given, spare = (
                given[: len(routine.parameters) - 1],
                given[len(routine.parameters) - 1 :],
            )
        if len(given) > len(routine.parameters):
            raise Untranslatable(f"{routine.name} is given more arguments than it names")
        self.need(routine)
        self.fewest[routine] = min(self.required(routine), len(given))
        padded = given + (ABSENT,) * (len(routine.parameters) - len(given))
        joined = self.signatures[routine] = tuple(map(join, self.signatures[routine], padded))
        exact = given + joined[len(given) :]
        general, special = self._body(routine, joined), self._body(routine, exact)
        # Code that works element by element reads the same for any shape, and so takes any.
        if general.lines == special.lines:
            return given + spare, special.result
        return joined[: len(given)] + spare, general.result

    def anonymous(self, node: tree.Lambda | tree.Handle, scope: Scope) -> Routine:
        if node not in self._anonymous:
            if isinstance(node, tree.Lambda):
                parameters, value = node.parameters, node.value
            else:
                function, x = (tree.Name(node.span, name) for name in (node.name, "x"))
                parameters, value = ("x",), tree.Index(node.span, function, (x,))
            file = scope.routine.file
            self._anonymous[node] = Routine(file, node, "the function", parameters, (), (value,))
        routine = self._anonymous[node]
        free = [name for name in tree.names(*routine.body) if name not in routine.parameters]
        routine.captured = {name: scope.variables[name] for name in free if name in scope.variables}
        return routine

    def anonymous_body(self, routine: Routine) -> ast.expr:
        """Its arguments' types come from its calls, which a later round will have met."""
        signature = self.signatures.get(routine)
        if signature is None and not self._is_settled and routine.parameters:
            return ast.Name("None")
        shapes = Shape.SCALAR, Shape.COLUMN
        tried = [signature] if signature else [(Type(s),) * len(routine.parameters) for s in shapes]
        line, *others = {self._body(routine, types).lines[0] for types in tried}
        if others:
            raise Untranslatable("no translated call shows the shapes of this function's arguments")
        if line.gap:
            raise Untranslatable(line.gap.reason)
        return ast.Name(line.code)

    def _body(self, routine: Routine, signature: Signature) -> Body:
        key = routine, signature, tuple(routine.captured.items())
        if key not in self._bodies:
            self._bodies[key] = None
            variables = routine.captured | dict(zip(routine.parameters, signature, strict=True))
            scope = Scope(self, routine, variables, evaluate)
            is_anonymous = isinstance(routine.node, tree.Lambda | tree.Handle)
            self._bodies[key] = _expression(scope) if is_anonymous else _statements(scope)
        return self._bodies[key] or Body([], self._seen_result(routine))

    def _seen_result(self, routine: Routine) -> Type:
        """What a function that calls itself gets back."""
        types = []
        for name in routine.outputs:
            starts = (by.span.start for target, by in routine.writes if tree.root(target) == name)
            notes = (self.seen.get((routine.file.path.name, at, name), []) for at in starts)
            types.append(join(*(type_of(note) for seen in notes for note in seen)))
        return several(types)


def _routines(file: MFile) -> list[Routine]:
    """A file's script, if it is one, and then its functions."""
    try:
        nodes = file.nodes or parse(file.text)  # which says why there are none
    except ParseError as error:
        raise PyportError(f"{file.path}, {error}") from None
    functions = [node for node in nodes if isinstance(node, tree.Function)]
    routines = []
    for f in functions:
        earlier = reversed(nodes[: nodes.index(f)] if file.header else ())
        above = tuple(takewhile(lambda node: isinstance(node, tree.Comment), earlier))[::-1]
        routines.append(Routine(file, f, f.name, f.parameters, f.outputs, f.body, above))
    if not file.header:
        script = tuple(node for node in nodes if node not in functions)
        return [Routine(file, None, file.path.stem, (), (), script), *routines]
    routines[0].name = file.name
    return routines


def _expression(scope: Scope) -> Body:
    try:
        value = evaluate(scope.routine.body[0], scope, 1)[0]
    except Untranslatable as reason:
        return Body([Line(gap=Gap("", 0, str(reason)))], UNKNOWN)
    scope.routine.may_return_argument |= bool(value.shares)
    return Body([Line(value.source)], value.type)


def _statements(scope: Scope) -> Body:
    routine, lines = scope.routine, []
    for name in routine.parameters:
        if routine.alters_argument(name):
            lines += bind(name, copied(scope.read(name), is_argument=True), scope)
        elif name in routine.outputs:
            routine.may_return_argument = True
    lines += block(routine.statements, scope)
    if routine.node and not scope.has_left and routine.outputs:
        lines += returned(scope)
    outputs = [[path[name] for path in scope.returns if name in path] for name in routine.outputs]
    return Body(
        lines, several([either(*(replace(k, shift=0) for k in kinds)) for kinds in outputs])
    )
