"""New code for a port's files, as diffs for `patch` that change no byte outside the edits."""

import difflib
import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from pyport.core.explanation import Change
from pyport.core.files import plain_lines
from pyport.python.source import Source

_NOT_ASCII = re.compile(r"[^\0-\x7f]+")
_UNFIT = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\udc80-\udcff]")


def changes(
    sources: Mapping[str, Source], texts: Mapping[str, str], home: Path
) -> tuple[tuple[Change, ...], str]:
    """The changes that give each file its text, and the folder that their names start from.

    That is `home`, written as "", unless a file is outside it: `patch` refuses `..` and `/`.
    """
    home, files = home.resolve(), {file: Path(file).resolve() for file in texts}
    inside = all(path.is_relative_to(home) for path in files.values())
    folder = home if inside else Path(os.path.commonpath([p.parent for p in files.values()]))
    found = (
        _change(sources[file], texts[file], path.relative_to(folder).as_posix())
        for file, path in files.items()
    )
    return tuple(found), "" if inside else str(folder)


def _change(source: Source, code: str, name: str) -> Change:
    if not name.isprintable() or name.startswith(('"', " ")):
        name = '"' + "".join(f"\\{byte:03o}" for byte in os.fsencode(name)) + '"'
    name += "\t" if " " in name else ""  # the tab tells patch where a name ends
    header, raw, slots = f"--- {name}\n+++ {name}\n", _exact(source), _slots(source, code)
    if source.path.suffix != ".ipynb":
        return Change(header, tuple(_hunks(raw, _edited_file(raw, source, slots))))
    readable = (
        (source.place(k), _marked(old, new))
        for k, (old, new) in enumerate(zip(_lines(source.text), slots, strict=True), 1)
        if old != new
    )
    return Change(header, tuple(_hunks(raw, _edited_notebook(source, slots))), tuple(readable))


def _exact(source: Source) -> str:
    """The file's text, with any bytes that are not UTF-8 kept as they are."""
    if "\ufffd" in source.raw and os.path.isfile(source.file):
        return Path(source.file).read_bytes().decode("utf-8", "surrogateescape")
    return source.raw


def _slots(source: Source, code: str) -> list[str]:
    """What becomes of each line of the source's text."""
    slots, lines = _lines(source.text), _lines(code)
    matcher = difflib.SequenceMatcher(None, _lines(source.code), lines, autojunk=False)
    for change, start, end, new_start, new_end in matcher.get_opcodes():
        new = lines[new_start:new_end]
        if change == "insert":
            # In a notebook, an indented line belongs with the one above, in that one's cell.
            if start and (new[0][0].isspace() or start == len(slots)):
                slots[start - 1] += "".join(new)
            else:
                slots[start] = "".join(new) + slots[start]
        elif change != "equal":
            count = end - start
            slots[start:end] = [*(new + [""] * count)[: count - 1], "".join(new[count - 1 :])]
    return slots


def _edited_file(raw: str, source: Source, slots: list[str]) -> str:
    mark = raw[: raw.startswith("\ufeff")]
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", raw.removeprefix(mark))
    usual = re.search(r"\r\n?|\n|$", raw)[0] or "\n"  # type: ignore[index]
    changed = [k for k, old in enumerate(_lines(source.text)) if old != slots[k]]
    spellings = defaultdict(list)  # the bytes behind each stretch of text that was not UTF-8
    for run in _NOT_ASCII.findall("".join(lines[k] for k in changed)):
        spellings[run.encode("utf-8", "surrogateescape").decode("utf-8", "replace")].append(run)

    def respelt(run: re.Match[str]) -> str:
        return spellings[run[0]].pop(0) if spellings[run[0]] else run[0]

    for k in changed:
        end = lines[k][len(lines[k].rstrip("\r\n")) :]
        new = _NOT_ASCII.sub(respelt, slots[k])
        lines[k] = new.replace("\n", end or usual)
    text = "".join(lines)
    return mark + (text if raw.endswith(("\n", "\r")) else text.removesuffix(usual))


def _edited_notebook(source: Source, slots: list[str]) -> str:
    raw, spans = source.raw, _source_spans(source.raw)
    for cell in reversed(source.cells):
        count = cell.text.count("\n")
        text, slots = "".join(slots[-count:]), slots[:-count]
        if text != cell.text:
            start, end = spans[cell.number - 1]
            raw = raw[:start] + _like(raw[start:end], text) + raw[end:]
    return raw


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _source_spans(raw: str) -> list[tuple[int, int]]:
    """Where each cell's "source" stands in a notebook's JSON."""
    wanted = [cell["source"] for cell in json.loads(plain_lines(raw))["cells"]]
    spans: list[tuple[int, int]] = []
    for key in re.finditer(r'(?<!\\)"source"\s*:\s*', raw):
        value, end = json.JSONDecoder().raw_decode(raw, key.end())
        if wanted[len(spans) : len(spans) + 1] == [value]:
            spans.append((key.end(), end))
    return spans


def _like(old: str, text: str) -> str:
    """`text` as JSON, laid out as `old` is."""
    if not "".join(json.loads(old)).endswith("\n"):
        text = text.removesuffix("\n")
    layout = re.fullmatch(r"\[(\s*).*?(\s*)\]", old, re.DOTALL)
    if not layout:
        return json.dumps(text, ensure_ascii=old.isascii())
    lines = (json.dumps(line, ensure_ascii=old.isascii()) for line in _lines(text))
    return f"[{layout[1]}{(',' + (layout[1] or ' ')).join(lines)}{layout[2]}]"


def _marked(old: str, new: str) -> str:
    """One line and what becomes of it, marked as in a diff."""
    lines = _lines(new)
    removed = "" if old in lines else f"-{old}"
    return removed + "".join(f" {line}" if line == old else f"+{line}" for line in lines)


def _hunks(before: str, after: str) -> Iterator[str]:
    """With a line of context on each side, unless one is text that cannot be printed as it is."""
    old, new = _lines(before), _lines(after)
    for context in (1, 0):
        lines = list(difflib.unified_diff(old, new, n=context))[2:]
        if not any(line[0] == " " and _UNFIT.search(line) for line in lines):
            break
    ended = (s if s.endswith("\n") else s + "\n\\ No newline at end of file\n" for s in lines)
    yield from filter(None, re.split(r"(?m)^(?=@@ )", "".join(ended)))
