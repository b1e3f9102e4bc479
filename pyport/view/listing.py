"""Two sources as rows of facing lines, with highlighting and notes, ready for any view."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from pygments.lexer import Lexer
from pygments.lexers.matlab import OctaveLexer
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Number, String

from pyport.core.errors import PyportError
from pyport.core.statements import Statement
from pyport.course.files import FUNCTIONS, ORIGINALS, PORTS
from pyport.explain.alignment import align, counterpart, functions
from pyport.idioms.entry import Idiom
from pyport.idioms.sighting import idioms_in
from pyport.octave.scanner import scan as octave_scan
from pyport.octave.source import MFile
from pyport.octave.tree import Function
from pyport.python.scanner import scan
from pyport.python.source import Source
from pyport.view.text import printable

_STYLES: dict[Any, str] = {
    String.Doc: "comment",
    Comment: "comment",
    Keyword: "keyword",
    String: "string",
    Number: "number",
}


class Line(NamedTuple):
    number: int
    pieces: list[tuple[str, str]]  # (style or "", text)

    @property
    def text(self) -> str:
        return "".join(text for _, text in self.pieces)


class Row(NamedTuple):
    """A statement and its translation, or lines that have none and face comments or a gap."""

    octave: list[Line]
    python: list[Line]
    notes: list[Idiom]


class Listing(NamedTuple):
    name: str
    octave_file: str
    python_file: str
    rows: list[Row]


def course_listings(name: str | None = None) -> list[Listing]:
    wanted = [
        function for function in FUNCTIONS if name is None or name.lower() == function.lower()
    ]
    if not wanted:
        raise PyportError(
            f"there is no function {name}; choose from {', '.join(FUNCTIONS)}, "
            "or give a pair of files: REF.m PORT.py"
        )
    source = Source.read(PORTS)
    files = [MFile(ORIGINALS / f"{function}.m") for function in wanted]
    return [
        listing._replace(
            octave_file=f"octave_ref/{file.path.name}", python_file="pyport/regression.py"
        )
        for file in files
        for listing in listings(file.text, file.path.name, source)
    ]


def pair_listings(reference: Path, port: Path, function: str | None) -> list[Listing]:
    if reference.suffix != ".m":
        raise PyportError(f"{reference} is not a .m file; name the Octave file first")
    file, source = MFile(reference), Source.read(port)
    if not file.statements:
        raise PyportError(f"{reference} has no code; give a function or a script")
    if source.broken and not source.tree.body:
        line, message, _ = source.broken[0]
        raise PyportError(
            f"{port}, line {line}: Python cannot read it ({message}); correct that line"
        )
    if function and function not in functions(scan(source.tree)):
        raise PyportError(f"{port} has no function {function}; check its name")
    return listings(file.text, str(reference), source, function)


def listings(text: str, file: str, source: Source, function: str | None = None) -> list[Listing]:
    """One for each Octave function. The first faces `function`, or the likeliest one."""
    left, right = _highlighted(text, OctaveLexer), _highlighted(source.text, PythonLexer)
    python = functions(scan(source.tree))
    found: list[Listing] = []
    if not text:  # a recording has no Octave source
        rows = _rows([], python.get(function or "", []), left, right)
        return [
            Listing(Path(file).stem, file and f"{file} (recorded)", str(source.path), list(rows))
        ]
    for name, octave in functions(octave_scan(text)).items():
        twin = (
            function if function and not found else counterpart(octave, python, surely=bool(found))
        )
        ours = python.pop(twin, []) if twin is not None else []
        ours = ours or ([] if found or name == "" else python.pop("", []))
        found.append(
            Listing(
                name or Path(file).stem,
                file,
                str(source.path),
                list(_rows(octave, ours, left, right)),
            )
        )
    return found


def _rows(
    octave: list[Statement], python: list[Statement], left: list[Line], right: list[Line]
) -> Iterator[Row]:
    notes: dict[int, list[Idiom]] = {}
    told: set[Idiom] = set()
    variables = {name for s in octave if s.kind != "function" for name in s.targets}
    variables.update(*(s.node.parameters for s in octave if isinstance(s.node, Function)))
    for statement in octave:  # each idiom is told once, where it first shows
        fresh = [idiom for idiom in idioms_in(statement.node, variables) if idiom not in told]
        notes.setdefault(statement.line, []).extend(fresh)
        told.update(fresh)

    def span(statements: list[Statement]) -> tuple[int, int]:
        return (
            (statements[0].line - 1, max(s.last_line for s in statements)) if statements else (0, 0)
        )

    def row(ours: list[Line], theirs: list[Line]) -> Row:
        return Row(ours, theirs, [idiom for line in ours for idiom in notes.get(line.number, [])])

    def between(left_lines: list[Line], right_lines: list[Line]) -> Iterator[Row]:
        """Comments may face comments, but code with no counterpart faces a gap."""
        ours, theirs = _chunks(left_lines), _chunks(right_lines)
        while ours or theirs:
            comments = [bool(side) and _is_comment(side[0][0]) for side in (ours, theirs)]
            if all(comments):
                yield row(ours.pop(0), theirs.pop(0))
            elif ours and not (comments[0] and theirs):
                yield row(ours.pop(0), [])
            else:
                yield row([], theirs.pop(0))

    (i, i_end), (j, j_end) = span(octave), span(python)
    for a, b in align(octave, python):
        if a.line > i and b.line > j:  # else it shares its line with an earlier statement
            yield from between(left[i : a.line - 1], right[j : b.line - 1])
            yield row(left[a.line - 1 : a.last_line], right[b.line - 1 : b.last_line])
            i, j = a.last_line, b.last_line
    yield from between(left[i:i_end], right[j:j_end])


def _chunks(lines: list[Line]) -> list[list[Line]]:
    """Each run of comments, and each other line that is not blank."""
    runs = groupby((line for line in lines if line.text.strip()), _is_comment)
    return [c for comment, run in runs for c in ([[*run]] if comment else ([line] for line in run))]


def _is_comment(line: Line) -> bool:
    return all(style == "comment" for style, text in line.pieces if text.strip())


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
    return lines
