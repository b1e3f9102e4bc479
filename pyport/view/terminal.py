"""Listings on a terminal: side by side where they fit, and stacked in pairs where they do not."""

from collections.abc import Iterator
from itertools import zip_longest

from rich.console import Console
from rich.text import Text

from pyport.view.listing import Listing
from pyport.view.passages import Line
from pyport.view.text import printable

_COLOURS = {"comment": "dim", "keyword": "magenta", "string": "green", "number": "cyan", "": ""}
_GUTTER = 4  # for a line number
_LEAST_ROOM = 97  # for two columns that have to fold their lines


def print_listings(listings: list[Listing]) -> None:
    console = Console(highlight=False)
    if console.no_color:
        console = Console(color_system=None)
    lines = [line for listing in listings for line in (*_lines(listing, console), Text())]
    for line in lines:
        line.rstrip()
    console.print(Text("\n").join(lines[:-1]), soft_wrap=True)


def _lines(listing: Listing, console: Console) -> Iterator[Text]:
    rows = [([*map(_code, row.octave)], [*map(_code, row.python)]) for row in listing.rows]
    files = listing.octave_file, listing.python_file or "(no port of it is found)"
    names = [[Text(printable(file), "bold")] for file in files]
    left, right = (
        max(line.cell_len for lines in side for line in lines)
        for side in zip(names, *rows, strict=True)
    )
    room = console.width - 3
    stacked = room < min(left + right, _LEAST_ROOM)
    left = min(left, max(room - right, room // 2))

    def pair(octave: list[Text], python: list[Text]) -> Iterator[Text]:
        if stacked:
            yield from (Text.assemble(("m  ", "dim"), a) for a in _folded(console, octave, room))
            yield from (Text.assemble(("py ", "blue"), b) for b in _folded(console, python, room))
            return
        sides = _folded(console, octave, left), _folded(console, python, room - left)
        for a, b in zip_longest(*sides, fillvalue=Text()):
            yield Text.assemble(a, " " * (left - a.cell_len), (" │ ", "dim"), b)

    yield from pair(*names)
    yield Text("─" * (console.width if stacked else min(console.width, left + right + 3)), "dim")
    indent = " " * (_GUTTER + 1 + 3 * stacked)
    for row, sides in zip(listing.rows, rows, strict=True):
        if row.cell:
            yield from pair([], [Text(f"cell {row.cell}", "bold")])
        yield from pair(*sides)
        for idiom in row.notes:
            width = max(console.width - len(indent) - 2, 10)
            for k, part in enumerate(Text(idiom.note).wrap(console, width)):
                yield Text(indent + ("  " if k else "» ") + part.plain, "yellow")


def _code(line: Line) -> Text:
    pieces = ((text, _COLOURS[style]) for style, text in line.pieces)
    return Text.assemble((f"{line.label:>{_GUTTER}} ", "dim"), *pieces)


def _folded(console: Console, lines: list[Text], width: int) -> Iterator[Text]:
    """A long line carries on below, under its own indent."""
    for line in lines:
        if line.cell_len <= width:
            yield line
            continue
        indent = min(len(line) - len(line.plain[_GUTTER:].lstrip()), max(width // 2, _GUTTER + 1))
        for k, part in enumerate(line[indent:].wrap(console, max(width - indent - 2, 10))):
            yield (Text(" " * (indent + 2)) if k else line[:indent]) + part
