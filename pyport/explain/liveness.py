"""Which statements and names of a function its results rest on."""

import ast
from collections.abc import Collection, Mapping

from pyport.python.effects import rebound_in
from pyport.python.scanner import assigned, loaded, names_in


class Liveness:
    """`edited` has what some statements become. The names in `kept` are always read.

    Unless `showing`, a line that only prints or plots needs nothing.
    """

    def __init__(
        self,
        function: ast.FunctionDef,
        edited: Mapping[ast.stmt, ast.stmt] | None = None,
        kept: Collection[str] = (),
        *,
        returned: Collection[str] = (),  # by a `return` that an edit adds
        showing: bool = True,
    ) -> None:
        self._edited, self._kept, self._showing = edited or {}, {*kept}, showing
        self.needed: set[ast.stmt] = set()
        self.inputs = self._before(function.body, {*returned})  # the names from outside

    def _before(self, block: list[ast.stmt], live: set[str]) -> set[str]:
        """The names that are needed at a block's start, given those that are after it."""
        for node in reversed(block):
            if isinstance(node, ast.For | ast.While | ast.If):
                live = self._around(node, live)
            elif self._is_needed(node, live):
                self.needed.add(node)
                new = self._edited.get(node, node)
                live = live.difference(rebound_in(new)) | read_by(new)
        return live

    def _around(self, node: ast.For | ast.While | ast.If, live: set[str]) -> set[str]:
        while True:
            more = live | self._before(node.body, live) | self._before(node.orelse, live)
            if not isinstance(node, ast.For) or not self.needed.isdisjoint(node.body):
                self.needed.add(node)
                more |= names_in(node.iter if isinstance(node, ast.For) else node.test)
            if more == live or isinstance(node, ast.If):
                return more
            live = more

    def _is_needed(self, node: ast.stmt, live: set[str]) -> bool:
        if names := assigned(node):
            return node in self._edited or not (live | self._kept).isdisjoint(names)
        return self._showing or not isinstance(node, ast.Expr)


def read_by(statement: ast.stmt) -> set[str]:
    """To change a value in place is to read it too."""
    read = {name.id for name in loaded(statement)}
    return read | {*assigned(statement)}.difference(rebound_in(statement))


def fed_by(function: ast.FunctionDef, statement: ast.stmt) -> list[ast.stmt]:
    """The statement, then the later ones that take a value from it.

    One that only returns a name stands for the last that sets it.
    """
    others = [n for n in ast.walk(function) if isinstance(n, ast.stmt) and not hasattr(n, "body")]
    others.sort(key=lambda other: other.lineno)
    match statement:
        case ast.Return(ast.Name(name)) if givers := [s for s in others if assigned(s) == [name]]:
            statement = givers[-1]
    found, names = [statement], {*assigned(statement)}
    for other in others:
        if other.lineno > statement.lineno and names & read_by(other):
            found.append(other)
            names.update(assigned(other))
    return found
