"""A `.m` file: its signature, and the files that it needs."""

import hashlib
import os
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from pathlib import Path

from pyport.core.files import plain_lines, read_text
from pyport.core.statements import Node, Statement
from pyport.octave import tree
from pyport.octave.scanner import read, scan

NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


class MFile:
    """A function file, a script, or one function that is defined inside a script."""

    def __init__(
        self, path: Path, beside: Path | None = None, inside: tuple["MFile", Node] | None = None
    ) -> None:
        self.path = path
        self.folder = beside or path.parent  # where the functions that it calls are
        self.added: list[Path] = []  # and the folders that its script puts on the path
        self.script = inside[0] if inside else None
        self.whole: str = inside[0].whole if inside else plain_lines(read_text(path))
        self.text = self.whole
        if inside:
            start, end = inside[1].span.start, inside[1].span.end
            self.text = blanked(self.whole[:start]) + self.whole[start:end] + "\n"
        self.text, self.statements, self.nodes = _read(self.text)
        first = self.statements[0].node if self.statements else None
        is_script = any(not isinstance(node, tree.Function | tree.Comment) for node in self.nodes)
        head = first if isinstance(first, tree.Function) and not is_script else None
        self.header = self.statements[0] if head else None
        self.declared = head.name if head else ""
        self.parameters = list(head.parameters) if head else []
        self.outputs = list(head.outputs) if head else []
        # Octave knows a function by its file's name.
        by_file = not inside and (NAME.fullmatch(path.stem) or not head)
        self.name = path.stem if by_file else self.declared
        self.place = f"{self.name}.m"  # in a private copy

    @cached_property
    def functions(self) -> list[tree.Function]:
        return [node for node in self.nodes if isinstance(node, tree.Function)]

    @cached_property
    def commands(self) -> tuple[Node, ...]:
        """What it does when it is run: a script's top level, or its first function's body."""
        nodes = self.functions[0].body if self.header and self.functions else self.nodes
        return tuple(n for n in nodes if not isinstance(n, tree.Function | tree.Comment))

    @cached_property
    def local_functions(self) -> list["MFile"]:
        """Those that a script defines."""
        defined = {} if self.header else {function.name: function for function in self.functions}
        return [MFile(self.path, self.folder, (self, function)) for function in defined.values()]

    @cached_property
    def family(self) -> list["MFile"]:
        """This file, then each function file that it mentions, directly or not."""
        return self.family_with("")

    @property
    def added_folders(self) -> list[Path]:
        """Those that it, or what it calls, puts on the path."""
        return [path for m in self.family for path in _added_folders(m.statements, self.folder)]

    def family_with(self, code: str) -> list["MFile"]:
        """The family, and what `code` needs too."""
        local = {file.name: file for file in (self.script or self).local_functions}
        top = self.folder
        while top.name.startswith("+"):
            top = top.parent
        folders = [self.folder / "private", self.folder, top, *self.added]
        family, seen = [self], {self.place} if self.header else set()
        waiting = [self.statements, scan(code)]
        for statements in waiting:
            folders += _added_folders(statements, self.folder)
            for name in sorted(_mentions(statements)):
                *packages, last = name.split(".")
                place = "/".join([*(f"+{package}" for package in packages), f"{last}.m"])
                if place in seen:
                    continue
                file = local.get(name) or _found(place, folders)
                if file:
                    seen.add(place)
                    family.append(file)
                    waiting.append(file.statements)
        return family

    @property
    def sources(self) -> dict[str, str]:
        """The text of each file in the family, by its name."""
        return {member.path.name: member.whole for member in reversed(self.family)}

    @property
    def digest(self) -> str:
        texts = "\0".join(f"{member.name}\0{member.text}" for member in self.family)
        return hashlib.sha256(texts.encode()).hexdigest()


def blanked(text: str) -> str:
    """Spaces in place of code, so that all that follows keeps its place."""
    return re.sub(r"[^\n]", " ", text)


@lru_cache(maxsize=64)  # the functions of an exercise share most of their families
def _read(text: str) -> tuple[str, list[Statement], tuple[Node, ...]]:
    """Code that does not parse has no tree, and Octave will say what is wrong."""
    statements, nodes = read(text)
    if (plain := _without_validation(text, statements)) != text:
        return _read(plain)
    return text, statements, nodes if isinstance(nodes, tuple) else ()


def _without_validation(text: str, statements: list[Statement]) -> str:
    """Blank `arguments` blocks: newer Octaves ignore them, and Octave 7 cannot parse most."""
    start = None
    for statement in statements:
        if isinstance(statement.node, tree.Clause) and statement.node.keyword == "arguments":
            start = statement.start
        elif start is not None and statement.kind == "end":
            text = text[:start] + blanked(text[start : statement.end]) + text[statement.end :]
            start = None
    return text


def _found(place: str, folders: list[Path]) -> MFile | None:
    for folder in folders:
        path = folder / place
        # The listing has the name's true case, even where the file system ignores case.
        if path.is_file() and path in path.parent.glob("*.m"):
            file = MFile(path)
            file.place = place if file.header else path.name
            return file
    return None


def _mentions(statements: list[Statement]) -> set[str]:
    """Every name that may be a function's: `package.f` too, and words in text, as for `feval`."""
    found: set[str] = set()
    for node in tree.walk(*(statement.node for statement in statements)):
        if isinstance(node, tree.Text):
            found.update(NAME.findall(node.value))
        elif name := _dotted(node):
            found.add(name)
    return found


def _dotted(node: Node) -> str:
    if isinstance(node, tree.Field) and isinstance(node.name, str):
        base = _dotted(node.base)
        return base and f"{base}.{node.name}"
    return node.name if isinstance(node, tree.Name | tree.Handle) else ""


def _added_folders(statements: list[Statement], folder: Path) -> Iterator[Path]:
    """The folders that `addpath` names, as in `addpath(genpath(fullfile(here, 'lib')))`."""
    for call in tree.walk(*(statement.node for statement in statements)):
        if not (isinstance(call, tree.Index) and tree.root(call) == "addpath"):
            continue
        for argument in call.arguments:
            texts = [n.value for n in tree.walk(argument) if isinstance(n, tree.Text)]
            parts = [text.strip("/\\") for text in texts if text != "fullpath"]
            for added in (folder.joinpath(*texts), folder.joinpath(*parts)):
                if os.path.isdir(added):
                    yield added
                    if "genpath" in tree.names(argument):
                        yield from sorted(added.glob("**/"))
                    break
