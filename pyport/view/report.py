"""The report of a check: as an object, as JSON and as text."""

import html
import textwrap
from pathlib import Path
from typing import Any

from pyport.core.explanation import Place
from pyport.core.results import Result, Verdict
from pyport.core.runs import Reference
from pyport.view.entry import Entry
from pyport.view.explanation import fix_lines
from pyport.view.roster import class_table
from pyport.view.text import columns, printable

_STATUS: dict[Verdict, int] = {"match": 0, "differ": 1, "error": 1, "unchecked": 2}


class Report:
    """True only if everything matches."""

    def __init__(
        self, engine: str, references: list[Reference], results: list[Result], *, recorded: bool
    ) -> None:
        self.engine, self.recorded, self.references = engine, recorded, references
        self.results = [Entry(result) for result in results]

    @property
    def verdict(self) -> Verdict:
        """The worst of the verdicts."""
        verdicts: list[Verdict] = [result.verdict for result in self.results]
        return max(verdicts, key=list(_STATUS).index, default="unchecked")

    @property
    def status(self) -> int:
        return _STATUS[self.verdict]

    @property
    def engine_line(self) -> str:
        return f"Using a {self.engine}, not a live Octave" if self.recorded else self.engine

    def as_json(self) -> dict[str, Any]:
        return {"engine": self.engine, "results": [result.as_json() for result in self.results]}

    def __bool__(self) -> bool:
        return self.verdict == "match"

    def text(self, *, for_patch: bool = False) -> str:
        """Each result in full for one port; a table for several.

        With `for_patch`, its fixes keep the line ends and the bytes of the files that they change.
        """
        if len({result.port for result in self.results}) > 1:
            return printable(f"{self.engine_line}\n\n{class_table(self.results)}")
        lines, told = [printable(self.engine_line)], set[str]()
        for entry in self.results:
            fix = fix_lines(entry.data, exact=for_patch, told=told)
            lines += [
                "",
                printable(entry_text(entry)),
                *(fix if for_patch else map(printable, fix)),
            ]
        return "\n".join(lines)

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"


def entry_text(entry: Entry) -> str:
    definition = entry.data.definition
    cell = f" (cell {definition.cell})" if definition and definition.cell else ""
    body = [f"Called as {entry.call}{cell}"] if entry.call else []
    if places := [place for place in (entry.octave, entry.python) if place]:
        rows = [[place_name(place), place.text.strip()[:200]] for place in places]
        body += ["", *columns(rows, "<<"), ""]
    body += wrapped(entry.message)
    return "\n".join([repr(entry), *(f"  {line}".rstrip() for line in body)])


def place_name(place: Place) -> str:
    name = Path(place.file).name
    if place.cell:
        return f"{name}, cell {place.cell}, line {place.cell_line}"
    return f"{name}:{place.line}"


def wrapped(message: str) -> list[str]:
    """A line that is an option to copy, or part of a traceback, stays whole."""
    wrapper = textwrap.TextWrapper(77, break_long_words=False, break_on_hyphens=False)
    return [
        line
        for part in message.split("\n")
        for line in ([part] if part.startswith(("--", " ")) else wrapper.wrap(part))
    ]
