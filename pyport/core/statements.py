"""A statement of either language, in the terms that the two have in common."""

from typing import Literal, NamedTuple

Kind = Literal["function", "loop", "if", "else", "block", "end", "assign", "return", "other"]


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
