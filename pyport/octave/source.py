"""A `.m` file: its signature, and the files that it needs."""

import hashlib
import re
from functools import cached_property
from pathlib import Path

from pyport.core.files import plain_lines, read_text
from pyport.octave.scanner import scan

NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


class MFile:
    def __init__(self, path: Path, beside: Path | None = None) -> None:
        self.path = path
        self.folder = beside or path.parent  # where the functions that it calls are
        self.text = plain_lines(read_text(path))
        self.statements = scan(self.text)
        first = self.statements[0] if self.statements else None
        self.header = first if first and first.kind == "function" and first.targets else None
        self.declared = self.header.targets[0] if self.header else ""
        # Octave knows a function by its file's name.
        self.name = path.stem if NAME.fullmatch(path.stem) else self.declared
        before, _, inside = self.header.code.partition("(") if self.header else ("", "", "")
        self.outputs: list[str] = NAME.findall(before.removeprefix("function").rpartition("=")[0])
        self.parameters: list[str] = re.findall(r"(?:^|,)\s*(\w+|~)", inside)

    @cached_property
    def family(self) -> list["MFile"]:
        """This file, then each function file beside it that it mentions, directly or not."""
        files = (*self.folder.glob("*.m"), *self.folder.glob("private/*.m"))
        beside = {path.stem: path for path in files}
        beside.pop(self.name, None)
        family = [self]
        for member in family:
            words = {
                word
                for statement in member.statements
                for word in NAME.findall(member.text, statement.start, statement.end)
            }
            family += [MFile(beside.pop(word)) for word in sorted(words & beside.keys())]
        return family

    @property
    def sources(self) -> dict[str, str]:
        """The text of each file in the family, by its name."""
        return {member.path.name: member.text for member in self.family}

    @property
    def digest(self) -> str:
        texts = "\0".join(f"{member.name}\0{member.text}" for member in self.family)
        return hashlib.sha256(texts.encode()).hexdigest()

    def is_unfilled(self) -> bool:
        """Whether this is still an exercise's template: its outputs get only placeholders."""
        values = [
            statement.code.partition("=")[2].strip()
            for statement in self.statements
            if statement.kind == "assign" and set(statement.targets) & set(self.outputs)
        ]
        blank = [value for value in values if value == "0" or value.startswith("zeros(")]
        return bool(blank) and all(value in blank or value in self.parameters for value in values)
