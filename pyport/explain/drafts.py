"""The edits that the catalogue offers for a port, and the port's code with some of them made."""

import ast
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from pyport.idioms.entry import Idiom
from pyport.idioms.matching import repairs
from pyport.idioms.slips import LOOSE, MISSING_OUTPUT, WRITTEN_ANEW
from pyport.python.edits import Code, Splice, last_name
from pyport.python.scanner import assigned, loaded, names_in
from pyport.python.source import Source, parse


class Edit(NamedTuple):
    """A repair at one place."""

    idiom: Idiom
    file: str
    line: int
    splices: tuple[Splice, ...]
    habit: str = ""  # the same for the same change to the same kind of code elsewhere
    parameters: tuple[tuple[str, str], ...] = ()  # that it adds, each with Octave's name for it
    blamed: tuple[int, ...] = ()  # the lines that are at fault, if not `line` alone

    @property
    def adds_a_line(self) -> bool:
        return all(splice.adds_a_line for splice in self.splices)


Edits = tuple[Edit, ...]

_BLOCKS = ast.FunctionDef | ast.For | ast.While


class Drafts:
    """`nodes` are those that may be edited, each with its file."""

    def __init__(
        self, sources: Mapping[str, Source], nodes: Sequence[tuple[str, ast.stmt | ast.expr]]
    ) -> None:
        self.sources, self.nodes = sources, nodes
        self._offered: dict[Idiom, list[Edit]] = {}
        self.codes = {
            file: Code(_excerpt(sources[file], [node for own, node in nodes if own == file]))
            for file in dict(nodes)
        }

    def offered(self, idiom: Idiom) -> list[Edit]:
        if idiom not in self._offered:
            untouchable = self.tests | self._asides if idiom in LOOSE else ()
            edits = (
                _edit(idiom, file, node, splices, self.codes[file])
                for file, node in self._parts
                if node not in untouchable
                for splices in repairs(idiom, node, self.codes[file])
            )
            self._offered[idiom] = list(dict.fromkeys(edits))
        return self._offered[idiom]

    @cached_property
    def tests(self) -> set[ast.AST]:
        return {part for _, top in self.nodes for part in _tests(top)}

    @cached_property
    def _asides(self) -> set[ast.AST]:
        """The parts of a function that only print or plot: no case could test a formula there."""
        functions = (top for _, top in self.nodes if isinstance(top, ast.FunctionDef))
        asides = (node for top in functions for node in ast.walk(top) if _only_shows(node))
        return {part for node in asides for part in ast.walk(node)}

    @cached_property
    def _parts(self) -> list[tuple[str, ast.stmt | ast.expr]]:
        parts = dict.fromkeys((file, part) for file, top in self.nodes for part in ast.walk(top))
        return [
            (file, part)
            for file, part in parts
            if isinstance(part, ast.stmt | ast.expr)
            and not isinstance(part, ast.Name | ast.Constant)
        ]

    def splices(self, edits: Edits, file: str) -> list[Splice]:
        """A new formula takes the place of the earlier edits within it, as do new outputs."""
        own = [edit for edit in edits if edit.file == file]
        splices: list[Splice] = []
        for edit in (edit for edit in own if edit.idiom is not MISSING_OUTPUT):
            for start, end, _ in edit.splices if edit.idiom in WRITTEN_ANEW else ():
                within = range(start, end + 1) if start < end else ()
                splices = [s for s in splices if s.adds_a_line or s.start not in within]
            splices += edit.splices
        for edit in [edit for edit in own if edit.idiom is MISSING_OUTPUT][-1:]:
            splices += edit.splices
        return _carried(splices, self.codes[file])

    def texts(self, edits: Edits) -> dict[str, str]:
        """The whole code of each file that changes. Raises Overlap."""
        files = sorted({edit.file for edit in edits})
        return {f: Code(self.sources[f].code).apply(self.splices(edits, f)) for f in files}

    def trees(self, edits: Edits, *, every: bool = False) -> dict[str, ast.Module]:
        """Fresh trees of the nodes and imports of each file that changes, or of `every` file.

        Their lines are numbered as before the edits. Raises Overlap or SyntaxError.
        """
        trees = {}
        for file, code in self.codes.items():
            if (splices := self.splices(edits, file)) or every:
                trees[file] = parse(code.apply(splices))
                if origins := code.origins(splices):
                    _renumber(trees[file], origins)
        return trees

    def is_sound(self, edits: Edits) -> bool:
        """Whether they leave no parameter unread, and no statement or choice without effect."""
        return all(
            _idle(tree) <= _idle(self._unedited[file]) for file, tree in self.trees(edits).items()
        )

    def statement(self, file: str, line: int) -> ast.stmt | None:
        """The simple statement that has this line."""
        return self._statements.get((file, line))

    def block_of(self, statement: ast.stmt) -> list[ast.stmt]:
        blocks = (node.body for _, node in self._parts if isinstance(node, _BLOCKS))
        return next((block for block in blocks if statement in block), [])

    def function_of(self, statement: ast.stmt) -> ast.FunctionDef:
        functions = (top for _, top in self.nodes if isinstance(top, ast.FunctionDef))
        return next(function for function in functions if statement in ast.walk(function))

    def is_in_a_loop(self, statement: ast.stmt) -> bool:
        loops = (node for _, node in self._parts if isinstance(node, ast.For | ast.While))
        return any(statement in ast.walk(loop) for loop in loops)

    @cached_property
    def _statements(self) -> dict[tuple[str, int], ast.stmt]:
        return {
            (file, line): node
            for file, node in self._parts
            if isinstance(node, ast.stmt) and not hasattr(node, "body")
            for line in range(node.lineno, (node.end_lineno or 0) + 1)
        }

    @cached_property
    def _unedited(self) -> dict[str, ast.Module]:
        return self.trees((), every=True)


def _edit(idiom: Idiom, file: str, node: ast.AST, splices: list[Splice], code: Code) -> Edit:
    line = node.lineno if isinstance(node, ast.expr) else code.line_at(splices[0].start)
    habit = f"{last_name(getattr(node, 'func', node))} {splices[-1].new}"
    return Edit(idiom, file, line, tuple(splices), habit)


def _carried(splices: list[Splice], code: Code) -> list[Splice]:
    """A line that moves takes the edits within it along."""
    for start, end, _ in [splice for splice in splices if not splice.new]:
        inner = [s for s in splices if start < s.start and s.end < end]
        old = code.bytes[start:end].decode().strip()
        if inner and any(old in splice.new for splice in splices):
            new = code.between(start, end, inner).strip()
            splices = [s._replace(new=s.new.replace(old, new)) for s in splices if s not in inner]
    return splices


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


def _tests(top: ast.AST) -> set[ast.AST]:
    """The parts of its tests, and of what only they read: a change there switches a branch off."""
    parts: set[ast.AST] = set()
    for node in ast.walk(top):
        if isinstance(node, ast.If | ast.IfExp | ast.While | ast.Assert):
            leaves = any(isinstance(n, ast.Break | ast.Return | ast.Raise) for n in ast.walk(node))
            parts |= {p for p in ast.walk(node.test) if leaves or not isinstance(p, ast.Compare)}
    reads = list(loaded(top))
    tested = {n.id for n in reads if n in parts} - {n.id for n in reads if n not in parts}
    settings = (node for node in ast.walk(top) if isinstance(node, ast.Assign | ast.AugAssign))
    return parts.union(*(ast.walk(node) for node in settings if tested & {*assigned(node)}))


def _only_shows(node: ast.AST) -> bool:
    if isinstance(node, ast.For):
        return all(map(_only_shows, node.body))
    return isinstance(node, ast.Expr) and not assigned(node)


def _idle(tree: ast.Module) -> set[tuple[int, str]]:
    """Each unread parameter, `a = a` and `a if test else a`, with its line."""
    idle = set()
    for node in ast.walk(tree):
        match node:
            case ast.FunctionDef(args=parameters) | ast.Lambda(parameters):
                names = {parameter.arg for parameter in parameters.args + parameters.kwonlyargs}
                idle |= {(node.lineno, name) for name in names - names_in(node)}
            case ast.Assign([one], other) | ast.IfExp(_, one, other):
                if ast.unparse(one) == ast.unparse(other):
                    idle.add((node.lineno, ast.unparse(one)))
    return idle
