"""docs/side-by-side.md: the listings and the cheat sheet, for reading on a code host."""

import sys
from itertools import zip_longest
from pathlib import Path

from pyport.idioms.catalogue import IDIOMS, OCTAVE_SETUP, PYTHON_SETUP
from pyport.view.listing import Line, Listing, course_listings


def side_by_side() -> str:
    lines = [
        "# The code, side by side",
        "",
        "Each Octave statement faces its translation. The numbers in brackets lead to the",
        "[cheat sheet](#cheat-sheet) below. `make docs` writes this page from the sources.",
    ]
    for listing in course_listings():
        links = (f"[{file}](../{file})" for file in (listing.octave_file, listing.python_file))
        lines += [
            "",
            f"## {listing.name}",
            "",
            " and ".join(links),
            "",
            "```text",
            *_block(listing),
            "```",
        ]
    lines += [
        "",
        "## Cheat sheet",
        "",
        "Both sides of each row give the same numbers, starting from:",
    ]
    lines += ["", "```matlab", OCTAVE_SETUP, "```", "", "```python", PYTHON_SETUP, "```", ""]
    lines += ["| | Idiom | Octave | Python | Note |", "|---|---|---|---|---|"]
    for k, idiom in enumerate(IDIOMS, 1):
        note = idiom.note.replace("*", r"\*")
        lines.append(f"| {k} | {idiom.name} | `{idiom.octave}` | `{idiom.python}` | {note} |")
    return "\n".join(lines) + "\n"


def _block(listing: Listing) -> list[str]:
    def cells(lines: list[Line]) -> list[str]:
        return [f"{line.number:>2} {line.text}" for line in lines]

    pairs: list[tuple[str, str]] = []
    for row in listing.rows:
        left = cells(row.octave)
        if row.notes:
            left[-1] += f"  [{', '.join(str(IDIOMS.index(idiom) + 1) for idiom in row.notes)}]"
        pairs += zip_longest(left, cells(row.python), fillvalue="")
    width = max(len(left) for left, _ in pairs[1:])
    if len(pairs[0][0]) > width:  # a long first line would push the whole column out
        pairs[:1] = [(pairs[0][0], ""), ("", pairs[0][1])]
    return [f"{a:<{width}} {'|' * (len(a) <= width)} {b}".rstrip() for a, b in pairs]


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(side_by_side(), encoding="utf-8")
