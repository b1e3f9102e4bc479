"""The edits that the catalogue offers for a port, and the port's code with some of them made."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from pyport.idioms.entry import Idiom
from pyport.idioms.matching import repairs
from pyport.idioms.slips import LOOSE
from pyport.python.edits import Code, Splice, last_name
from pyport.python.scanner import names_in
from pyport.python.source import Source, parse


class Edit(NamedTuple):
    """A repair at one place."""

    idiom: Idiom
    file: str
    line: int
    splices: tuple[Splice, ...]
    habit: str = ""  # the same for the same change to the same kind of code elsewhere

    @property
    def adds_a_line(self) -> bool:
        return all(start == end and new.endswith("\n") for start, end, new in self.splices)


Edits = tuple[Edit, ...]


class Drafts:
    """`nodes` are those that may be edited, each with its file."""

    def __init__(
        self, sources: Mapping[str, Source], nodes: Sequence[tuple[str, ast.stmt | ast.expr]]
    ) -> None:
        self.sources, self.nodes = sources, nodes
        self.codes = {
            file: Code(_excerpt(sources[file], [node for own, node in nodes if own == file]))
            for file in dict(nodes)
        }

    @cached_property
    def offered(self) -> dict[Idiom, list[Edit]]:
        offered = defaultdict(list)
        for file, top in self.nodes:
            code, tests = self.codes[file], set(_tests(top))
            for node in ast.walk(top):
                for idiom, splices in repairs(node, code):
                    if idiom not in LOOSE or node not in tests:
                        at = code.line_at(splices[0].start)
                        line = node.lineno if isinstance(node, ast.expr) else at
                        habit = f"{last_name(getattr(node, 'func', node))} {splices[-1].new}"
                        offered[idiom].append(Edit(idiom, file, line, tuple(splices), habit))
        return {idiom: list(dict.fromkeys(edits)) for idiom, edits in offered.items()}

    def texts(self, edits: Edits) -> dict[str, str]:
        """The whole code of each file that changes. Raises Overlap."""
        files = sorted({edit.file for edit in edits})
        return {f: Code(self.sources[f].code).apply(_splices(edits, f)) for f in files}

    def trees(self, edits: Edits, *, every: bool = False) -> dict[str, ast.Module]:
        """Fresh trees of the nodes and imports of each file that changes, or of `every` file.

        Their lines are numbered as before the edits. Raises Overlap or SyntaxError.
        """
        trees = {}
        for file, code in self.codes.items():
            if (splices := _splices(edits, file)) or every:
                trees[file] = parse(code.apply(splices))
                if origins := code.origins(splices):
                    _renumber(trees[file], origins)
        return trees

    def is_sound(self, edits: Edits) -> bool:
        """Whether they leave no parameter unread, and no `a = a`."""
        return all(
            _idle(tree) <= _idle(self._unedited[file]) for file, tree in self.trees(edits).items()
        )

    def share_a_statement(self, edit: Edit, file: str, line: int) -> bool:
        """Whether the edit is in the simple statement that has this line."""
        return edit.file == file and (
            edit.line == line
            or any(
                node.lineno <= min(edit.line, line)
                and max(edit.line, line) <= (node.end_lineno or 0)
                for node in ast.walk(self._unedited[file])
                if isinstance(node, ast.stmt) and not hasattr(node, "body")
            )
        )

    @cached_property
    def _unedited(self) -> dict[str, ast.Module]:
        return self.trees((), every=True)


def _splices(edits: Edits, file: str) -> list[Splice]:
    return [splice for edit in edits if edit.file == file for splice in edit.splices]


def _excerpt(source: Source, nodes: list[ast.stmt | ast.expr]) -> str:
    """The code with all blanked but the imports and the statements that hold these nodes.

    Each try parses it, and most of a notebook is beside the point. Offsets stay as they are.
    """
    # Subject.edited tells functions of one name apart by counting them.
    names = {getattr(node, "name", type(node)) for node in nodes if not _is_plain(node)}
    blocks: list[tuple[range, bool]] = []  # of statements that share lines
    for top in source.tree.body:
        first = min(part.lineno for part in (top, *getattr(top, "decorator_list", ())))
        kept = top in nodes or any(
            isinstance(part, ast.Import | ast.ImportFrom) or _is_named(part, names)
            for part in (ast.walk(top) if hasattr(top, "body") or ast.Lambda in names else [top])
        )
        if blocks and first in blocks[-1][0]:
            lines, shared = blocks.pop()
            first, kept = lines.start, kept or shared
        blocks.append((range(first, (top.end_lineno or first) + 1), kept))
    shown = {line for lines, kept in blocks if kept for line in lines}
    numbered = enumerate(source.code.split("\n"), 1)
    return "\n".join(text if k in shown else " " * len(text.encode()) for k, text in numbered)


def _is_plain(node: ast.AST) -> bool:
    return not isinstance(node, ast.FunctionDef | ast.Lambda)


def _is_named(node: ast.AST, names: set[object]) -> bool:
    return not _is_plain(node) and getattr(node, "name", type(node)) in names


def _renumber(tree: ast.Module, origins: list[int]) -> None:
    for node in ast.walk(tree):
        if isinstance(node, ast.stmt | ast.expr | ast.arg | ast.keyword | ast.alias):
            node.lineno = node.end_lineno = origins[node.lineno - 1]
            node.col_offset = node.end_col_offset = 0


def _tests(top: ast.AST) -> Iterator[ast.AST]:
    """The parts of its tests. To change their arithmetic would only switch a branch off."""
    for node in ast.walk(top):
        if isinstance(node, ast.If | ast.IfExp | ast.While | ast.Assert):
            leaves = any(isinstance(n, ast.Break | ast.Return | ast.Raise) for n in ast.walk(node))
            parts = ast.walk(node.test)
            yield from (part for part in parts if leaves or not isinstance(part, ast.Compare))


def _idle(tree: ast.Module) -> set[tuple[int, str]]:
    """Each parameter that is not read, and each variable that is set to itself, with its line."""
    idle = set()
    for node in ast.walk(tree):
        match node:
            case ast.FunctionDef(args=parameters) | ast.Lambda(parameters):
                names = {parameter.arg for parameter in parameters.args + parameters.kwonlyargs}
                idle |= {(node.lineno, name) for name in names - names_in(node)}
            case ast.Assign([target], value) if ast.unparse(target) == ast.unparse(value):
                idle.add((node.lineno, ast.unparse(target)))
    return idle
