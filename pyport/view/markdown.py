"""docs/side-by-side.md: the listings and the cheat sheet, for reading on a code host."""

import re
import sys
from itertools import zip_longest
from pathlib import Path

from pyport.course.files import FUNCTIONS
from pyport.idioms.catalogue import FAMILIES, IDIOMS
from pyport.idioms.entry import Form, Idiom
from pyport.idioms.helpers import HELPERS
from pyport.view.listing import Listing, course_listing
from pyport.view.passages import Line

_MOST_OPERATORS = 5
_KEY = """\
A test runs each row in Octave and in Python, on tall, wide and square data. The Python column gives
Octave's result; the Not column tempts, but gives another result or fails.

| Name | Stands for |
|---|---|
| `A`, `B` | tables; `M` and `S` are square, `P` is positive definite and `Z` is complex |
| `v`, `w` | vectors, which are flat in Python; `c` and `d` are columns, `r` and `q` are rows |
| `s`, `t`, `h` | single numbers; `n`, `m` and `k` are whole |
| `i`, `j` | indices as Octave counts them, from 1; `I` and `J` are lists of them |
| `x`, `y` | numbers of any shape; `u` holds `uint8` integers |"""


def side_by_side() -> str:
    lines = [
        "# The code, side by side",
        "",
        "Each Octave statement faces its translation. The numbers in brackets lead to the",
        "[cheat sheet](#cheat-sheet) below. `make docs` writes this page from the sources.",
    ]
    for listing in map(course_listing, FUNCTIONS):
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
    lines += ["", "## Cheat sheet", "", _KEY]
    for family, idioms in FAMILIES.items():
        lines += ["", f"### {family}"]
        for idiom in idioms:
            lines += ["", *_entry(idiom)]
    lines += ["", "### Helpers", "", "Where NumPy has no spelling, a few lines do the job.", ""]
    lines += ["```python", "\n\n".join(HELPERS.values()).rstrip(), "```"]
    return "\n".join(lines) + "\n"


def _entry(idiom: Idiom) -> list[str]:
    """Its sentence, and a table of examples."""
    note = re.sub(r"([*\[])", r"\\\1", idiom.note)
    heading = idiom.name[0].upper() + idiom.name[1:]
    shown, others = _examples(idiom)
    columns = ["Octave", "Python", "Not"] if idiom.is_trap else ["Octave", "Python"]
    lines = [f"**{IDIOMS.index(idiom) + 1}. {heading}.** {note}", ""]
    lines += [f"| {' | '.join(columns)} |", "|---" * len(columns) + "|"]
    for form in shown:
        octave = form.expression if form.is_expression else form.octave
        cells = (f"`{code}`".replace("|", r"\|") for code in (octave, form.python, *form.wrong[:1]))
        lines.append(f"| {' | '.join(cells)} |")
    if others:
        lines += ["", f"Likewise: {', '.join(f'`{head}`' for head in others)}."]
    return lines


def _examples(idiom: Idiom) -> tuple[list[Form], list[str]]:
    """Each trap and each function once, and the functions that differ from those only in name."""
    shown: dict[tuple[str, ...], Form] = {}
    heads: dict[str, None] = {}
    for form in sorted(idiom.forms, key=lambda form: not form.wrong):
        if form.wrong or form.head not in heads:
            name = re.escape(form.head) if form.head.isidentifier() else "$"
            shown.setdefault(tuple(re.sub(name, "", c) for c in (form.octave, form.python)), form)
            heads[form.head] = None
    rows = list(shown.values())
    others = [head for head in heads if all(form.head != head for form in rows)]
    if not any(head.isidentifier() for head in heads):  # a few operators stand for the rest
        return rows[:_MOST_OPERATORS], []
    return rows, others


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
