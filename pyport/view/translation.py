"""The report of `pyport translate`, as text."""

from pathlib import Path

from pyport.translate.drafting import Translation
from pyport.view.entry import Entry
from pyport.view.report import place_name, wrapped
from pyport.view.text import printable


def translation_text(translation: Translation, output: Path | None) -> str:
    lines = [translation.engine, ""] if translation.results else []
    for entry in map(Entry, translation.results):
        lines.append(f"{entry.function}: {entry.verdict}")
        places = [f"{place_name(p)}  {p.text.strip()}" for p in (entry.octave, entry.python) if p]
        details = (
            wrapped(entry.message)
            if entry.verdict == "unchecked"
            else places + wrapped(entry.message)
        )
        lines += [f"  {line}" for line in details]
    checked = {result.function for result in translation.results}
    if checked and (others := [f for f in translation.draft.functions if f not in checked]):
        lines.append(f"{', '.join(others)}: checked only as part of {translation.name}")
    if gaps := list(dict.fromkeys(translation.draft.gaps)):
        lines += ["", "Left to do:", *(f"  {gap.file}:{gap.line}  {gap.reason}" for gap in gaps)]
    if output:
        lines += ["", f"Wrote {output}"]
    return printable("\n".join(lines).strip())
