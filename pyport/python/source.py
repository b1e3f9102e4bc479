"""A user's Python, from a file or a notebook: its code, and how to patch it."""

import ast
import difflib
import json
import os
import re
import warnings
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from pyport.core.errors import PyportError
from pyport.core.files import plain_lines, read_text

MAX_NOTEBOOK_BYTES = 100_000_000


class Cell(NamedTuple):
    number: int  # among the notebook's cells, from 1; 0 for a plain file
    text: str  # ends in a newline


class Broken(NamedTuple):
    """A cell or file that does not parse."""

    line: int
    message: str
    text: str


def split_port(port: str) -> tuple[Path, str | None]:
    """PORT or PORT:function, as its path and the function."""
    path, colon, name = port.rpartition(":")
    named = colon and name.isidentifier() and not os.path.exists(port)
    return (Path(path), name) if named else (Path(port), None)


def parse(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


class Source:
    def __init__(self, path: Path, raw: str) -> None:
        self.path, self.raw = path, raw
        self.file = str(path.absolute())  # its name in tracebacks and traces
        self.broken: list[Broken] = []
        notebook = path.suffix == ".ipynb"
        self.cells = _cells(path, raw) if notebook else [Cell(0, _ended(plain_lines(raw)))]
        self.text = "".join(cell.text for cell in self.cells)  # as the user sees it
        self.code = ""  # the same lines, less those that are not Python
        for cell in self.cells:
            self.code += self._runnable(cell.text, notebook)

    @classmethod
    def read(cls, path: Path) -> Self:
        notebook = path.suffix == ".ipynb"
        return cls(path, read_text(path, MAX_NOTEBOOK_BYTES) if notebook else read_text(path))

    @cached_property
    def tree(self) -> ast.Module:
        return parse(self.code)

    def _runnable(self, text: str, notebook: bool) -> str:
        magic = re.sub(r"(?m)^([ \t]*)(?:[%!?].*|\w+ *= *[%!].*|[\w.]+\?+)$", r"\1pass", text)
        for version in (text, magic) if notebook else (text,):
            try:
                parse(version)
                return version
            except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
                line = self.code.count("\n") + (getattr(error, "lineno", None) or 1)
                broken = Broken(line, getattr(error, "msg", str(error)), text)
        self.broken.append(broken)
        return "\n" * text.count("\n")

    def locate(self, line: int) -> tuple[int, int]:
        """(cell, line within it) for a line of `text`."""
        for cell in self.cells[:-1]:
            if line <= (count := cell.text.count("\n")):
                return cell.number, line
            line -= count
        return self.cells[-1].number if self.cells else 0, line

    def diff(self, code: str, *, readable: bool = False) -> str:
        """A unified diff that turns the file into one whose code is `code`.

        For a notebook it is a diff of the JSON, or with `readable`, of the code.
        """
        if self.path.suffix != ".ipynb":
            after = code if self.raw.endswith("\n") else code.removesuffix("\n")
            after = after.replace("\n", "\r\n") if "\r\n" in self.raw else after
            return _unified(self.path, self.raw, "\ufeff" * self.raw.startswith("\ufeff") + after)
        if readable:
            return _unified(self.path, self.code, code)
        return _unified(self.path, self.raw, self._edited_notebook(code))

    def _edited_notebook(self, code: str) -> str:
        slots = _lines(self.text)  # what becomes of each line
        matcher = difflib.SequenceMatcher(None, _lines(self.code), _lines(code), autojunk=False)
        for change, start, end, new_start, new_end in matcher.get_opcodes():
            if change != "equal":
                slots[start:end] = [""] * (end - start)
                slots[start if end > start else start - 1] += "".join(
                    _lines(code)[new_start:new_end]
                )
        raw, spans = self.raw, _source_spans(self.raw)
        for cell in reversed(self.cells):
            count = cell.text.count("\n")
            text, slots = "".join(slots[-count:]), slots[:-count]
            if text != cell.text:
                start, end = spans[cell.number - 1]
                raw = raw[:start] + _like(raw[start:end], text) + raw[end:]
        return raw


def _ended(text: str) -> str:
    return text if text.endswith("\n") else text + "\n"


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _cells(path: Path, raw: str) -> list[Cell]:
    try:
        return [
            Cell(number, _ended(plain_lines("".join(cell["source"]))))
            for number, cell in enumerate(json.loads(plain_lines(raw))["cells"], 1)
            if cell["cell_type"] == "code"
        ]
    except (ValueError, KeyError, TypeError):
        raise PyportError(f"{path} is not a notebook; save it again from Jupyter") from None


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
