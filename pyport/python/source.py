"""A user's Python, from a file or a notebook."""

import ast
import json
import os
import re
import warnings
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from pyport.core.errors import PyportError
from pyport.core.explanation import Place
from pyport.core.files import MAX_CODE_BYTES, line_of, plain_lines, read_text
from pyport.python.magics import MAGIC, cell_as_python, line_as_python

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
    def __init__(self, path: Path, raw: str, file: str) -> None:
        self.path, self.raw = path, raw
        self.file = file  # its name in tracebacks and traces
        self.broken: list[Broken] = []
        notebook = path.suffix == ".ipynb"
        self.cells = _cells(path, raw) if notebook else [Cell(0, _ended(plain_lines(raw)))]
        self.text = "".join(cell.text for cell in self.cells)  # as the user sees it
        if notebook and len(self.text) > MAX_CODE_BYTES:
            raise PyportError(f"{path} has over 1 MB of code, the limit; move its data to a file")
        self.code = ""  # the same lines, less those that are not Python
        for cell in self.cells:
            self.code += self._runnable(cell.text, notebook)

    @classmethod
    def read(cls, path: Path, home: Path | None = None) -> Self:
        """`path` is spelt as the user would from `home`, their working folder."""
        file = Path(os.path.realpath((home or Path.cwd()) / path))  # `resolve` raises on a loop
        notebook = path.suffix == ".ipynb"
        raw = read_text(file, MAX_NOTEBOOK_BYTES) if notebook else read_text(file)
        return cls(path, raw, str(file))

    @cached_property
    def tree(self) -> ast.Module:
        return parse(self.code)

    @cached_property
    def definitions(self) -> dict[int, ast.FunctionDef | ast.Lambda]:
        """Each function, by the first line of its code: that of its decorator, if it has one."""
        nodes = [n for n in ast.walk(self.tree) if isinstance(n, ast.FunctionDef | ast.Lambda)]
        return {
            min(part.lineno for part in (node, *getattr(node, "decorator_list", ()))): node
            for node in reversed(nodes)
        }

    @cached_property
    def imports(self) -> set[str]:
        """Every part of every name that it imports, and the stem of each script that it runs."""
        names: list[str] = []
        for node in ast.walk(self.tree):
            match node:
                case ast.alias(name) | ast.ImportFrom(str(name)):
                    names += name.split(".")
                case ast.Call(ast.Name(magic), [ast.Constant("run"), ast.Constant(str(script)), _]):
                    names += [Path(word).stem for word in script.split() if magic == MAGIC]
        return set(names)

    def _runnable(self, text: str, notebook: bool) -> str:
        """A cell as Python, line for line. One that does not parse becomes blank."""
        lines, done = (cell_as_python(text) if notebook else text).split("\n"), set()
        while True:
            try:
                parse("\n".join(lines))
                return "\n".join(lines)
            except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
                line = min(getattr(error, "lineno", None) or 1, len(lines))
                python = line_as_python(lines[line - 1]) if notebook else None
                if python is None or line in done:
                    message = getattr(error, "msg", str(error))
                    if opened := re.match(r"expected an indented block.* line (\d+)", message):
                        line = line if lines[line - 1].strip() else int(opened[1])
                    self.broken.append(Broken(self.code.count("\n") + line, message, text))
                    return "\n" * text.count("\n")
                lines[line - 1] = python
                done.add(line)

    def place(self, line: int) -> Place:
        cell, cell_line = self.locate(line)
        return Place(str(self.path), line, line_of(self.text, line), cell, cell_line if cell else 0)

    def locate(self, line: int) -> tuple[int, int]:
        """(cell, line within it) for a line of `text`."""
        for cell in self.cells[:-1]:
            if line <= (count := cell.text.count("\n")):
                return cell.number, line
            line -= count
        return self.cells[-1].number if self.cells else 0, line


def _ended(text: str) -> str:
    return text if text.endswith("\n") else text + "\n"


def _cells(path: Path, raw: str) -> list[Cell]:
    try:
        return [
            Cell(number, _ended(plain_lines("".join(cell["source"]))))
            for number, cell in enumerate(json.loads(plain_lines(raw))["cells"], 1)
            if cell["cell_type"] == "code"
        ]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise PyportError(f"{path} is not a notebook; save it again from Jupyter") from None
