"""Lay lines of Python out as one file. Ruff breaks the long ones."""

import subprocess
import tempfile
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ruff import find_ruff_bin

from pyport.core.errors import PyportError
from pyport.idioms.helpers import helpers_in, imports_in

WIDTH = 88
_RUFF_STEPS = [
    "check --fix-only --unsafe-fixes --select I001,RUF059",  # sort imports; mark unread outputs
    "format",
    "check --add-noqa --ignore F821",  # a draft keeps Octave's steps, where a linter would not
]


class Gap(NamedTuple):
    """An Octave statement that is left to do."""

    file: str
    line: int
    reason: str


class Line(NamedTuple):
    code: str = ""
    comment: str = ""  # with its "#"
    indent: int = 0
    gap: Gap | None = None


def under(header: str, body: list[Line]) -> list[Line]:
    """A block: its first line, to which the colon is added, and its body."""
    if not any(line.code for line in body):
        body = [*body, Line("pass")]
    return [Line(f"{header}:"), *(line._replace(indent=line.indent + 1) for line in body)]


def docstring(text: str) -> list[Line]:
    """A docstring, in which no text can end the string or be taken for an escape."""
    text = _printable(text.strip()).replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    lines = [part for line in text.split("\n") for part in _folded(line, WIDTH - 10)]
    if len(lines) == 1 and not text.endswith('"'):
        return [Line(f'"""{text}"""')] if text else []
    return [Line(line) for line in ['"""' + lines[0], *lines[1:], '"""']]


def module(head: list[Line], functions: list[Line], script: list[Line]) -> str:
    """The file, with the imports and helpers that its code uses."""
    code = _rendered([*functions, *script])
    parts = [_rendered(head), *imports_in(code), _rendered(functions), *helpers_in(code)]
    with tempfile.TemporaryDirectory(prefix="pyport-") as folder:
        draft = Path(folder, "draft.py")
        draft.write_text("\n".join([*parts, _rendered(script)]), encoding="utf-8")
        for step in _RUFF_STEPS:
            command = [find_ruff_bin(), *step.split(), "--isolated", "--no-cache", draft.name]
            done = subprocess.run(command, cwd=folder, capture_output=True)
            if done.returncode:
                raise PyportError(
                    f"ruff, which lays the draft out, ended with status {done.returncode}; check "
                    f"that {command[0]} runs\n{done.stderr.decode(errors='replace')}".strip()
                )
        return draft.read_text(encoding="utf-8")


def _rendered(lines: Iterable[Line]) -> str:
    """A comment that does not fit beside its code goes above it."""
    texts = []
    for line in lines:
        margin, comment = "    " * line.indent, _printable(line.comment)
        parts = [f"{line.code}  {comment}" if line.code else comment]
        if comment and len(margin + parts[0]) > WIDTH:
            parts = _folded(comment, max(WIDTH - len(margin), 40), "# ")
            parts += [line.code] if line.code else []
        texts += [(margin + part).rstrip() for part in parts]
    return "\n".join(texts)


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text.expandtabs(4))


def _folded(text: str, width: int, indent: str = "") -> list[str]:
    return textwrap.wrap(text, width, subsequent_indent=indent) or [""]
