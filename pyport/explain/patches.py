"""A change to a port's code, as a diff of its file."""

import difflib
import json
import re
from pathlib import Path

from pyport.core.files import plain_lines
from pyport.python.source import Source


def diff(source: Source, code: str, *, readable: bool = False) -> str:
    """A unified diff that turns the file into one whose code is `code`.

    For a notebook it is a diff of the JSON, or with `readable`, of the code.
    """
    if source.path.suffix != ".ipynb":
        after = code if source.raw.endswith("\n") else code.removesuffix("\n")
        after = after.replace("\n", "\r\n") if "\r\n" in source.raw else after
        return _unified(source.path, source.raw, "\ufeff" * source.raw.startswith("\ufeff") + after)
    if readable:
        return _unified(source.path, source.code, code)
    return _unified(source.path, source.raw, _edited_notebook(source, code))


def _edited_notebook(source: Source, code: str) -> str:
    slots = _lines(source.text)  # what becomes of each line
    matcher = difflib.SequenceMatcher(None, _lines(source.code), _lines(code), autojunk=False)
    for change, start, end, new_start, new_end in matcher.get_opcodes():
        if change != "equal":
            slots[start:end] = [""] * (end - start)
            slots[start if end > start else start - 1] += "".join(_lines(code)[new_start:new_end])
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


def _unified(path: Path, before: str, after: str) -> str:
    name = f"{path}\t" if " " in str(path) else str(path)  # the tab tells patch where a name ends
    lines = difflib.unified_diff(_lines(before), _lines(after), name, name, n=1)
    return "".join(s if s.endswith("\n") else s + "\n\\ No newline at end of file\n" for s in lines)
