"""A statement of either language, in the terms that the two have in common."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Kind = Literal["function", "loop", "if", "else", "block", "end", "assign", "return", "other"]


class Span(NamedTuple):
    """A place in a text: its first and last line, and `text[start:end]`."""

    line: int
    last_line: int
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Node:
    """A part of a parsed file. The kinds of part are in `pyport.octave.tree`."""

    span: Span


class Statement(NamedTuple):
    """A simple statement, or the line that opens or closes a block."""

    kind: Kind
    line: int
    last_line: int
    code: str  # without comments, and with strings emptied
    targets: tuple[str, ...]  # the variables it assigns, or the function it defines
    loops: int  # how many loops are around it
    function: str  # the function it is in, if any
    start: int = 0  # Octave only: its place in the text
    end: int = 0
    node: Node | None = None  # Octave only: its tree, if it parses. A header's has no body.
