"""Translate a file and the functions that it needs, until their arguments' types settle."""

import ast
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pyport.core.statements import Node
from pyport.octave import tree
from pyport.octave.observing import Observations, Seen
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
from pyport.translate.layout import Gap, Line
from pyport.translate.routine import Routine, routines
from pyport.translate.scope import Scope, python_name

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
        self.routines = {member.name: routines(member) for member in members}
        self.main = self.routines[file.name][0]
        self.signatures: dict[Routine, Signature] = {}  # of each routine that is needed
        self.fewest: dict[Routine, int] = {}  # arguments that it can be called with
        self._called: set[str] = set()
        self._anonymous: dict[Node, Routine] = {}
        self._bodies: dict[object, Body | None] = {}
        self._is_settled = False

    def translate(self, seen: Observations) -> dict[Routine, list[Line]]:
        """Each named routine's lines, the main one first."""
        self.seen = seen
        self.need(self.main)
        for _ in range(20):
            before, self._bodies = (dict(self.signatures), dict(self.fewest)), {}
            named = [routine for routine in self.signatures if not routine.is_anonymous]
            bodies = {r: self._body(r, self.signatures[r]).lines for r in named}
            if (self.signatures, self.fewest) == before:
                if self._is_settled or not self._anonymous:
                    break
                self._is_settled = True
        return bodies

    def noted(self, routine: Routine, node: Node | None, name: str) -> list[Seen]:
        return self.seen.get((routine.file.path.name, node.span.start if node else 0, name), [])

    def variable(self, name: str) -> str:
        """A variable's name in Python, where it must not hide a function that is called."""
        return python_name(name) + "_" * (name in self._called)

    def parameters(self, routine: Routine) -> list[str]:
        """Their names in Python."""
        numbered = enumerate(routine.parameters, 1)
        return [f"_{k}" if name == "~" else self.variable(name) for k, name in numbered]

    def find(self, name: str, caller: Routine) -> Routine | None:
        candidates = [*self.routines[caller.file.name], *self.routines.get(name, [])[:1]]
        return next((r for r in candidates if r.name == name and r.node), None)

    def need(self, routine: Routine) -> None:
        """Put it in the draft, for the arguments that Octave saw it take."""
        if routine in self.signatures:
            return
        if routine is not self.main:
            self._called.add(routine.name)
        noted = partial(self.noted, routine, routine.node)
        types = []
        for name in routine.parameters:
            kind = join(*(type_of(note, is_argument=True) for note in noted(name)))
            types.append(replace(kind, functions=frozenset(noted(f"{name}()"))))
        self.signatures[routine] = tuple(types)
        for note in noted("nargin"):
            self.allow(routine, int(note.text))

    def required(self, routine: Routine) -> int:
        return self.fewest.get(routine, len(routine.parameters))

    def allow(self, routine: Routine, count: int) -> None:
        """Let it be called with as few arguments as this."""
        if count < self.required(routine):
            self.fewest[routine] = count

    def called(self, routine: Routine, given: Signature) -> tuple[Signature, Type]:
        """The types that the arguments must be converted to, and the type of the result."""
        named = [name for name in routine.parameters if name != "varargin"]
        if len(given) > len(routine.parameters) and len(named) == len(routine.parameters):
            raise Untranslatable(f"{routine.name} is given more arguments than it names")
        given, spare = given[: len(named)], given[len(named) :]
        self.need(routine)
        self.allow(routine, len(given))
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
            self._anonymous[node] = Routine(file, node, "the function", parameters, (), [value])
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
            self._bodies[key] = _expression(scope) if routine.is_anonymous else _statements(scope)
        return self._bodies[key] or Body([], self._seen_result(routine))

    def _seen_result(self, routine: Routine) -> Type:
        """What a function that calls itself gets back."""
        types = []
        for name in routine.outputs:
            notes = (self.noted(routine, by, name) for by in routine.writes[name].values())
            types.append(join(*(type_of(note) for seen in notes for note in seen)))
        return several(types)


def _expression(scope: Scope) -> Body:
    try:
        value = evaluate(scope.routine.body[0], scope, 1)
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
    lines += block(routine.body, scope)
    if routine.node and not scope.has_left and routine.outputs:
        lines += returned(scope)
    outputs = [[path[name] for path in scope.returns if name in path] for name in routine.outputs]
    results = [either(*(replace(kind, shift=0) for kind in kinds)) for kinds in outputs]
    return Body(lines, several(results))
