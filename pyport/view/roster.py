"""A whole class, as a table."""

from collections import Counter

from pyport.view.entry import Entry
from pyport.view.text import columns


def class_table(entries: list[Entry]) -> str:
    functions = list(dict.fromkeys(entry.function for entry in entries))
    rows: dict[str, dict[str, Entry]] = {}
    for entry in entries:
        rows.setdefault(entry.port, {})[entry.function] = entry
    table = [
        [port, *(_cell(row[name]) if name in row else "" for name in functions)]
        for port, row in rows.items()
    ]
    right = sum(all(entry.verdict == "match" for entry in row.values()) for row in rows.values())
    lines = columns([["port", *functions], *table], "<" * (len(functions) + 1))
    lines += ["", f"{right} of {len(rows)} ports match throughout."]
    if causes := Counter(cause for entry in entries for cause in entry.causes):
        counts = [[f"  {count}", cause] for cause, count in causes.most_common(10)]
        lines += ["", "Commonest causes:", *columns(counts, "><")]
        lines += ["", "Check one port alone to see its values and its fix."]
    return "\n".join(lines)


def _cell(entry: Entry) -> str:
    if entry.verdict == "unchecked":
        return entry.cause or entry.verdict
    if not entry.python:
        return entry.verdict
    place = f"cell {entry.python.cell}" if entry.python.cell else f"line {entry.python.line}"
    return f"{entry.verdict}, {place}"
