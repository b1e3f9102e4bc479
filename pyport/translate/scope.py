"""What a function's translation knows: its variables, and how its code uses them."""

import ast
import keyword
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from pyport.core.statements import Node
from pyport.idioms.helpers import HELPERS
from pyport.octave import tree
from pyport.octave.observing import Seen
from pyport.octave.source import MFile
from pyport.translate.kinds import RANKS, Shape, Type, Untranslatable
from pyport.translate.values import Value, plus, py

if TYPE_CHECKING:
    from pyport.translate.program import Program

Variables = dict[str, Type]
# Names that a draft's own code needs, and those that linters take for digits.
_TAKEN = """
    np plt scipy math os copy len range int float complex str bool dict print format max abs
    min round enumerate l I O
"""
_RESERVED = {*keyword.kwlist, *_TAKEN.split(), *HELPERS, "__name__"}


class Gap(NamedTuple):
    """An Octave statement that is left to do."""

    file: str
    line: int
    reason: str


class Line(NamedTuple):
    code: str = ""
    comment: str = ""  # with its "#"
    indent: int = 0
    binds: tuple[str, ...] = ()  # the variables that it assigns
    gap: Gap | None = None


def indented(lines: Iterable[Line]) -> list[Line]:
    """The lines as the body of a block."""
    body = list(lines)
    while body and body[-1] == Line():
        body.pop()
    if not any(line.code for line in body):
        body.append(Line("pass"))
    return [line._replace(indent=line.indent + 1) for line in body]


def python_name(name: str) -> str:
    return name + "_" if name in _RESERVED or name.rstrip("_") in _RESERVED else name


@dataclass(eq=False)
class Routine:
    """A function, an anonymous function or a script."""

    file: MFile
    node: Node | None
    name: str
    parameters: tuple[str, ...]
    outputs: tuple[str, ...]
    body: tuple[Node, ...]
    above: tuple[Node, ...] = ()  # the comments before its first line
    captured: Variables = field(default_factory=dict)
    may_return_argument: bool = False

    @cached_property
    def help(self) -> list[tree.Comment]:
        """The first run of comments: above the function or, if it has none there, inside it."""
        for nodes in self.above, self.body:
            run: list[tree.Comment] = []
            for node in nodes:
                if (
                    not isinstance(node, tree.Comment)
                    or run
                    and node.span.line > run[-1].span.last_line + 1
                ):
                    break
                run.append(node)
            if run:
                return run
        return []

    @cached_property
    def statements(self) -> list[Node]:
        return [node for node in self.body if node not in self.help]

    @cached_property
    def nodes(self) -> list[Node]:
        return list(tree.walk(*self.body))

    @cached_property
    def writes(self) -> list[tuple[Node, Node]]:
        """Each target, with the statement that assigns it."""
        pairs: list[tuple[Node, Node]] = [
            (n.target, n) for n in self.nodes if isinstance(n, tree.For)
        ]
        return pairs + [(t, n) for n in self.nodes if isinstance(n, tree.Assign) for t in n.targets]

    @cached_property
    def reads(self) -> list[tree.Name]:
        plain = {t for t, n in self.writes if not (isinstance(n, tree.Assign) and n.operator)}
        return [n for n in self.nodes if isinstance(n, tree.Name) and n not in plain]

    @cached_property
    def variables(self) -> set[str]:
        return {*self.parameters, *self.captured, *(tree.root(t) for t, _ in self.writes)}

    @cached_property
    def subscripts(self) -> set[Node]:
        """All that stands in the subscripts of variables."""
        indexed = (n for n in self.nodes if isinstance(n, tree.Index))
        parts = (n.arguments for n in indexed if tree.root(n) in self.variables)
        return {node for arguments in parts for node in tree.walk(*arguments)}

    @cached_property
    def loops(self) -> list[Node]:
        blocks = (n for n in self.nodes if isinstance(n, tree.Block))
        whiles = [n for n in blocks if n.clauses[0].keyword in ("while", "do")]
        return [*whiles, *(n for n in self.nodes if isinstance(n, tree.For))]

    def later(self, place: Node) -> Callable[[Node], bool]:
        """A test of whether a node may run after this place."""
        around = (n.span for n in self.loops if n.span.start < place.span.start < n.span.end)
        start = min((span.start for span in around), default=place.span.end)
        return lambda node: node.span.start >= start

    def is_read(self, name: str, after: Node) -> bool:
        later = self.later(after)
        return name in self.outputs or any(n.name == name and later(n) for n in self.reads)

    def is_altered(self, name: str, after: Node) -> bool:
        """Whether a part of the variable may be assigned, which Python does in place."""
        later = self.later(after)
        parts = (t for t, _ in self.writes if not isinstance(t, tree.Name))
        return any(tree.root(part) == name and later(part) for part in parts)

    def alters_argument(self, name: str) -> bool:
        """Whether a part of a parameter is assigned while it may still be the caller's array."""
        for node in self.body:
            targets = [t for n in tree.walk(node) if isinstance(n, tree.Assign) for t in n.targets]
            if mine := [target for target in targets if tree.root(target) == name]:
                if not all(isinstance(target, tree.Name) for target in mine):
                    return True
                if isinstance(node, tree.Assign):
                    return False
        return False


@dataclass
class Scope:
    program: "Program"
    routine: Routine
    variables: Variables
    evaluate: Callable[[Node, "Scope", int], list[Value]]
    before: list[Line] = field(default_factory=list)  # what the present statement needs first
    ends: list[tuple[Value, int, int]] = field(default_factory=list)  # for `end` in subscripts
    jumps: list[list[Variables]] = field(default_factory=list)  # out of each loop around here
    returns: list[Variables] = field(default_factory=list)
    has_left: bool = False  # the statements so far end in a jump or an error

    def name(self, variable: str) -> str:
        return self.program.variable(variable)

    def fresh(self, name: str) -> str:
        """A name for a variable of the draft's own."""
        return (
            self.fresh(name + "_") if name in {*self.variables, *self.routine.variables} else name
        )

    def read(self, variable: str) -> Value:
        kind = self.variables[variable]
        code = plus(ast.Name(self.name(variable)), kind.shift)
        is_shared = RANKS.get(kind.shape) != 0 and kind.shape not in (Shape.TEXT, Shape.FUNCTION)
        return Value(code, replace(kind, shift=0), frozenset([variable] if is_shared else []))

    def value(self, node: Node) -> Value:
        """The first value of an expression."""
        value = self.evaluate(node, self, 1)[0]
        if value.shape is Shape.SEVERAL and not value.type.parts:
            raise Untranslatable("this function has no output")
        if value.shape is Shape.SEVERAL:
            return Value(py("x[0]", x=value.code), value.type.parts[0][1], value.shares)
        return value

    def seen(self, node: Node, name: str) -> list[Seen]:
        """What Octave had under this name at this node."""
        return self.program.seen.get((self.routine.file.path.name, node.span.start, name), [])

    def octave(self, node: Node) -> list[Line]:
        """The node's Octave, as comments."""
        text, (*_, start, end) = self.routine.file.text, node.span
        text = text[start : end + text.startswith(";", end)]
        return [Line(comment=f"# {line.strip()}".rstrip()) for line in text.split("\n")]
