"""One side of a listing: a function or a script, as highlighted lines and as statements."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from pygments.lexer import Lexer
from pygments.lexers.matlab import OctaveLexer
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Number, String

from pyport.core.statements import Statement
from pyport.explain.alignment import functions
from pyport.octave.scanner import scan as octave_scan
from pyport.python.scanner import scan as python_scan
from pyport.python.source import Source
from pyport.view.text import printable

_AROUND_AN_ERROR = 15  # lines, each way
_STYLES: dict[Any, str] = {
    String.Doc: "comment",
    Comment: "comment",
    Keyword: "keyword",
    String: "string",
    Number: "number",
}


class Line(NamedTuple):
    number: int  # in the whole file, as traces count
    pieces: list[tuple[str, str]]  # (style or "", text)
    cell: int = 0  # in a notebook: the cell, and the line within it
    cell_line: int = 0

    @property
    def label(self) -> int:
        """Its number as the user's editor shows it."""
        return self.cell_line if self.cell else self.number

    @property
    def text(self) -> str:
        return "".join(text for _, text in self.pieces)

    @property
    def is_comment(self) -> bool:
        return all(style == "comment" for style, text in self.pieces if text.strip())


@dataclass(frozen=True)
class Passage:
    file: str
    name: str = ""  # of the function
    lines: list[Line] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)

    def within(self, first: int, last: float = math.inf) -> list[Line]:
        return [line for line in self.lines if first <= line.number <= last]

    def holds(self, file: str, line: int) -> bool:
        return file == self.file and bool(self.within(line, line))

    def statements_at(self, line: int) -> list[Statement]:
        return [s for s in self.statements if s.line <= line <= s.last_line]


@lru_cache(32)
def octave_passages(text: str, file: str) -> Mapping[str, Passage]:
    """Each function, by name. A script is under ""."""
    return _passages(file, _highlighted(text, OctaveLexer), octave_scan(text))


def python_passages(source: Source) -> dict[str, Passage]:
    """Each function's last definition, by name. What is outside them all is under ""."""
    return _passages(str(source.path), *_python(source))


def python_script(source: Source, function: str = "main") -> Passage:
    """What a program does: its top level, or `function` if the top level leaves the work to it."""
    passages = python_passages(source)
    found = [passages[name] for name in ("", function) if name in passages]
    return max(found, key=lambda own: len(own.statements), default=Passage(str(source.path)))


def python_passage_at(source: Source, line: int) -> Passage:
    """The function that holds this line; or the lines around it, if they do not parse."""
    file, (lines, statements) = str(source.path), _python(source)
    cell = source.locate(line)[0]
    if any(source.locate(broken.line)[0] == cell for broken in source.broken):
        near = lines[max(line - 1 - _AROUND_AN_ERROR, 0) : line + _AROUND_AN_ERROR]
        return Passage(file, lines=[own for own in near if own.cell == cell])
    for first, node in sorted(source.definitions.items()):
        if first <= line <= (last := node.end_lineno or first):
            inside = [s for s in statements if s.line <= last and s.last_line >= first]
            return Passage(file, inside[0].function, _spanned(lines, inside, first), inside)
    return python_passages(source).get("", Passage(file))


def _passages(file: str, lines: list[Line], statements: list[Statement]) -> dict[str, Passage]:
    grouped = functions(statements)
    found = {name: Passage(file, name, _spanned(lines, own), own) for name, own in grouped.items()}
    if "" in found:  # a script has its opening comments, but not the functions in its midst
        taken = {line.number for name in found if name for line in found[name].lines}
        taken.update(*(range(s.line, s.last_line + 1) for s in statements if s.function))
        for line in lines:  # nor the comments that end those functions
            if line.number - 1 in taken and line.is_comment and line.text[:1] in ("", " "):
                taken.add(line.number)
        own = [line for line in _spanned(lines, grouped[""], 1) if line.number not in taken]
        found[""] = Passage(file, "", own, grouped[""])
    return found


def _spanned(lines: list[Line], statements: Sequence[Statement], first: int = 0) -> list[Line]:
    first = min(first or statements[0].line, statements[0].line)
    return lines[first - 1 : max(statement.last_line for statement in statements)]


@lru_cache(8)
def _python(source: Source) -> tuple[list[Line], list[Statement]]:
    """Highlighted cell by cell, so that a stray quote in one does not colour the rest."""
    lines: list[Line] = []
    for cell in source.cells:
        own = _highlighted(cell.text.removesuffix("\n"), PythonLexer)
        lines += [Line(len(lines) + n, pieces, cell.number, n) for n, pieces, _, _ in own]
    return lines, python_scan(source.tree)


def _highlighted(text: str, lexer: type[Lexer]) -> list[Line]:
    lines = [Line(1, [])]
    for _, token, piece in lexer().get_tokens_unprocessed(printable(text.expandtabs(4)) + "\n"):
        style = next((name for kind, name in _STYLES.items() if token in kind), "")
        for k, part in enumerate(piece.split("\n")):
            if k:
                lines.append(Line(len(lines) + 1, []))
            pieces = lines[-1].pieces
            if pieces and pieces[-1][0] == style:
                part = pieces.pop()[1] + part
            pieces += [(style, part)] if part else []
    return lines[:-1]
