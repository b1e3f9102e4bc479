"""What a routine's translation knows at one point: its variables, and what Octave saw there."""

import ast
import keyword
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from pyport.core.statements import Node
from pyport.idioms.helpers import HELPERS
from pyport.octave.observing import Seen
from pyport.translate.kinds import Shape, Untranslatable, Variables
from pyport.translate.layout import Line
from pyport.translate.routine import Routine
from pyport.translate.values import Value, plus

if TYPE_CHECKING:
    from pyport.translate.program import Program

# Names that a draft's own code needs, and those that linters take for digits.
_TAKEN = """
    np plt scipy math os copy len range int float complex str bool dict print format max abs
    min round enumerate l I O
"""
_RESERVED = {*keyword.kwlist, *_TAKEN.split(), *HELPERS, "__name__"}


def python_name(name: str) -> str:
    return name + "_" if name in _RESERVED or name.rstrip("_") in _RESERVED else name


@dataclass
class Scope:
    program: "Program"
    routine: Routine
    variables: Variables
    evaluate: Callable[[Node, "Scope", int], Value]
    before: list[Line] = field(default_factory=list)  # what the present statement needs first
    end: tuple[Value, int, int] | None = None  # in a subscript: the array, which one, of how many
    jumps: list[list[Variables]] = field(default_factory=list)  # out of each loop around here
    returns: list[Variables] = field(default_factory=list)
    has_left: bool = False  # the statements so far end in a jump or an error

    def name(self, variable: str) -> str:
        return self.program.variable(variable)

    def fresh(self, name: str) -> str:
        """A name for a variable of the draft's own."""
        while name in self.variables or self.routine.has_variable(name):
            name += "_"
        return name

    def read(self, variable: str) -> Value:
        kind = self.variables[variable]
        code = plus(ast.Name(self.name(variable)), kind.shift)
        is_shared = kind.shape not in (Shape.SCALAR, Shape.TEXT, Shape.FUNCTION)
        return Value(code, replace(kind, shift=0), frozenset([variable] if is_shared else []))

    def value(self, node: Node) -> Value:
        """The first value of an expression."""
        if outputs := self.evaluate(node, self, 1).outputs:
            return outputs[0]
        raise Untranslatable("this function has no output")

    def values(self, nodes: Iterable[Node]) -> list[Value]:
        return [self.value(node) for node in nodes]

    def function(self, name: str) -> Routine | None:
        """The user's function of this name."""
        return self.program.find(name, self.routine)

    def seen(self, node: Node, name: str) -> list[Seen]:
        """What Octave had under this name at this node."""
        return self.program.noted(self.routine, node, name)

    def octave(self, node: Node) -> list[Line]:
        """The node's Octave, as comments."""
        text, (*_, start, end) = self.routine.file.text, node.span
        text = text[start : end + text.startswith(";", end)]
        return [Line(comment=f"# {line.strip()}".rstrip()) for line in text.split("\n")]
