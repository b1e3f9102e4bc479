"""Plain text that is safe and tidy on a terminal."""

import re
import unicodedata
from collections.abc import Sequence

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Users' text stays text: nothing in it can move the cursor or recolour the screen."""
    return _CONTROL.sub("\ufffd", text)


def width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))


def columns(rows: Sequence[Sequence[str]], alignment: str) -> list[str]:
    """Rows as lines. `alignment` has a < or a > for each column."""
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, room: int, side: str) -> str:
        gap = " " * (room - width(cell))
        return cell + gap if side == "<" else gap + cell

    return ["  ".join(map(padded, row, widths, alignment)).rstrip() for row in rows]
