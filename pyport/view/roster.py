"""A whole class: a row for each person, as a terminal table and as a marks sheet."""

import csv
import io
import re
import shutil
from collections import Counter

from pyport.view.entry import Entry
from pyport.view.text import columns, printable, width

_MOST_CAUSES = 10
# A spreadsheet would run these as formulas, or rewrite them as numbers or dates.
_NOT_TEXT = re.compile(r"[\s=+\-@#].*|[\d.(][\d\s.,:/%()eE+-]*|true|false", re.I | re.DOTALL)
_PLAIN_NUMBER = re.compile(r"[1-9]\d{0,10}")  # such as a student's; it is shown as it is


class Roster:
    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries
        self.functions = list(dict.fromkeys(entry.function for entry in entries))
        self.rows: dict[str, dict[str, Entry]] = {}  # by port, then by function
        for entry in entries:
            self.rows.setdefault(entry.port, {})[entry.function] = entry

    def matches(self, port: str) -> int:
        return sum(entry.verdict == "match" for entry in self.rows[port].values())

    def cases(self, function: str) -> int:
        return max(entry.cases for entry in self.entries if entry.function == function)

    def ports_with(self, cause: str) -> int:
        return len({entry.port for entry in self.entries if cause in entry.causes})

    @property
    def tally(self) -> str:
        right = sum(self.matches(port) == len(row) for port, row in self.rows.items())
        return f"{right} of {len(self.rows)} ports match throughout."

    @property
    def causes(self) -> list[tuple[str, int]]:
        """The commonest, each with the number of cells that have it."""
        counts = Counter(cause for entry in self.entries for cause in entry.causes)
        return counts.most_common(_MOST_CAUSES)


def allowance(entry: Entry) -> str:
    """What the verdict needed, by the names that `--allow` and `--tolerance` take."""
    tolerance = [f"tolerance {entry.tolerance:g}"] if entry.tolerance else []
    return ", ".join([*entry.allowed, *tolerance])


def class_table(entries: list[Entry]) -> str:
    roster = Roster(entries)
    lines = [*_fitted(roster, shutil.get_terminal_size((120, 0)).columns), "", roster.tally]
    if roster.causes:
        counts = [[f"  {count}", cause] for cause, count in roster.causes]
        lines += ["", "Commonest causes:", *columns(counts, "><")]
        lines += ["", "Check one port alone, or open the --html page, to see each call and fix."]
    return "\n".join(lines)


def _fitted(roster: Roster, room: int) -> list[str]:
    """The table, with the fullest wording of each cell that leaves it within `room`."""
    ports = (re.sub(r"[\t\n]", " ", port) for port in roster.rows)
    table: list[list[tuple[str, ...]]] = [[(port,) for port in ("port", "", *ports)]]
    for name in roster.functions:  # a column each
        count = roster.cases(name)
        cells = (_wordings(row[name]) if name in row else ("",) for row in roster.rows.values())
        table.append([(name,), (f"{count} case{'s' * (count > 1)}" if count else "",), *cells])
    choices = [{tuple(map(width, cell)) for cell in column} for column in table]

    def widths(limit: int) -> list[int]:
        """Of the columns, if no cell is longer than `limit` that could be shorter."""
        return [max(next((n for n in own if n <= limit), own[-1]) for own in c) for c in choices]

    spare = room - 2 * len(roster.functions)
    limit = next((limit for limit in range(room, 0, -1) if sum(widths(limit)) <= spare), 0)
    chosen = [
        [next(text for text in cell if width(text) <= most) for cell in column]
        for column, most in zip(table, widths(limit), strict=True)
    ]
    return columns(list(zip(*chosen, strict=True)), "<" * len(table))


def _wordings(entry: Entry) -> tuple[str, ...]:
    """Of one cell, from the fullest to the last resort."""
    if entry.verdict == "unchecked":
        return (entry.cause or entry.verdict,)
    verdict = entry.verdict + (f" with {allowance(entry)}" if allowance(entry) else "")
    placed = verdict
    if place := entry.python:
        placed += f", cell {place.cell}" if place.cell else f", line {place.line}"
    if not entry.cause:
        return (placed,)
    return f"{placed}: {entry.cause}", f"{verdict}: {entry.cause}", placed


def marks_sheet(entries: list[Entry]) -> bytes:
    """CSV as Excel writes it: UTF-8 with a byte-order mark, and CRLF."""
    roster = Roster(entries)
    groups = ("verdict", "cause"), ("cases", "allowed", "call")  # the marks first
    fields = [(name, field) for group in groups for name in roster.functions for field in group]
    sheet = io.StringIO()
    writer = csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["port", "matches", "out of", *(_as_text(" ".join(f)) for f in fields)])
    for port, row in roster.rows.items():
        cells = (_field(row[name], field) if name in row else "" for name, field in fields)
        writer.writerow([_as_text(port), roster.matches(port), len(row), *cells])
    return sheet.getvalue().encode("utf-8-sig")


def _field(entry: Entry, field: str) -> str | int:
    if field == "cases":
        return entry.cases
    return _as_text(allowance(entry) if field == "allowed" else getattr(entry, field) or "")


def _as_text(text: str) -> str:
    guarded = _NOT_TEXT.fullmatch(text) and not _PLAIN_NUMBER.fullmatch(text)
    return printable(f"'{text}" if guarded else text)
