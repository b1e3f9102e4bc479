"""Small edits to Python source that leave the rest of the text as it is."""

import ast
import re
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple


class Splice(NamedTuple):
    start: int  # in bytes of UTF-8, as `ast` counts
    end: int
    new: str

    @property
    def adds_a_line(self) -> bool:
        return self.start == self.end and self.new.endswith("\n")


class Overlap(Exception):
    """Two splices change the same text."""


class Code:
    """The text of one file, and splices at its nodes."""

    def __init__(self, text: str) -> None:
        self.bytes = text.encode()
        self.starts = [0, *accumulate(len(line) + 1 for line in self.bytes.split(b"\n"))]

    def span(
        self, node: ast.expr | ast.stmt | ast.keyword | ast.alias | ast.arg
    ) -> tuple[int, int]:
        assert node.end_lineno and node.end_col_offset is not None
        start = self.starts[node.lineno - 1] + node.col_offset
        return start, self.starts[node.end_lineno - 1] + node.end_col_offset

    def text(self, node: ast.expr | ast.stmt, splices: Iterable[Splice] = ()) -> str:
        return self.between(*self.span(node), splices)

    def between(self, start: int, end: int, splices: Iterable[Splice]) -> str:
        """With those of the splices that lie there."""
        text = self.bytes[start:end].decode()
        own = [
            Splice(a - start, b - start, new) for a, b, new in splices if start <= a and b <= end
        ]
        return Code(text).apply(own) if own else text

    def tight(self, node: ast.expr) -> str:
        """Its text, in parentheses unless it binds tighter than any operator."""
        atoms = (ast.Name, ast.Call, ast.Subscript, ast.Attribute, ast.Constant, ast.List)
        return self.text(node) if isinstance(node, atoms) else f"({self.text(node)})"

    def replace(self, node: ast.expr | ast.stmt | ast.alias, new: str) -> list[Splice]:
        return [Splice(*self.span(node), new)]

    def follow(self, node: ast.expr, suffix: str) -> list[Splice]:
        """Put `suffix` after the node, which gets parentheses if it needs them."""
        start, end = self.span(node)
        if self.tight(node) == self.text(node):
            return [Splice(end, end, suffix)]
        return [Splice(start, start, "("), Splice(end, end, ")" + suffix)]

    def keyword(self, call: ast.Call, name: str, value: str) -> list[Splice]:
        """Set a keyword argument."""
        for keyword in call.keywords:
            if keyword.arg == name:
                return self.replace(keyword.value, value)
        closing = self.span(call)[1] - 1
        before = self.bytes[:closing].rstrip()
        comma = "" if before.endswith(b"(") else " " if before.endswith(b",") else ", "
        return [Splice(len(before), len(before), f"{comma}{name}={value}")]

    def operator(self, left: ast.expr, right: ast.expr, old: str, new: str) -> list[Splice]:
        """Change the operator that stands between two nodes."""
        at = self.bytes.find(old.encode(), self.span(left)[1], self.span(right)[0])
        return [Splice(at, at + len(old), new)] if at >= 0 else []

    def rename(self, node: ast.expr, new: str) -> list[Splice]:
        """Change the last part of a dotted name."""
        end = self.span(node)[1]
        return [Splice(end - len(last_name(node)), end, new)]

    def lines(self, node: ast.stmt) -> tuple[int, int]:
        """The span of a statement's whole lines."""
        return self.starts[node.lineno - 1], self.starts[node.end_lineno or node.lineno]

    def importing(self, statement: str) -> list[Splice]:
        """Put this above the first import or function."""
        first = re.search(rb"(?m)^(import|from|def) (?!__future__)", self.bytes)
        return [Splice(first.start(), first.start(), f"{statement}\n")] if first else []

    def opening(self, function: ast.FunctionDef, statement: str) -> list[Splice]:
        """Make this the function's first statement."""
        first = function.body[min(bool(ast.get_docstring(function)), len(function.body) - 1)]
        at, indent = self.lines(first)[0], self.indent(first)
        return [] if indent.strip() else [Splice(at, at, f"{indent}{statement}\n")]

    def closing(self, block: ast.FunctionDef | ast.For | ast.While, statement: str) -> list[Splice]:
        """Make this the block's last statement."""
        at, indent = self.lines(block.body[-1])[1], self.indent(block.body[0])
        return [] if indent.strip() else [Splice(at, at, f"{indent}{statement}\n")]

    def moved(self, node: ast.stmt, to: int, indent: str, text: str = "") -> list[Splice]:
        """Move a statement, with any comment after it, to the start of a line."""
        start, end = self.lines(node)
        rest = self.bytes[self.span(node)[1] : end].decode()
        if (indent + self.indent(node)).strip():  # it shares a line
            return []
        return [Splice(start, end, ""), Splice(to, to, f"{indent}{text or self.text(node)}{rest}")]

    def line_at(self, offset: int) -> int:
        return self.bytes.count(b"\n", 0, offset) + 1

    def indent(self, node: ast.stmt) -> str:
        return self.bytes[self.lines(node)[0] : self.span(node)[0]].decode()

    def apply(self, splices: Iterable[Splice]) -> str:
        parts: list[bytes] = []
        done = 0
        for start, end, new in sorted(dict.fromkeys(splices), key=lambda splice: splice[:2]):
            if start < done:
                raise Overlap
            second_keyword = parts and start == done and re.match(r"\w+=", new)
            parts += [self.bytes[done:start], b", " * bool(second_keyword), new.encode()]
            done = end
        return b"".join([*parts, self.bytes[done:]]).decode()

    def origins(self, splices: Iterable[Splice]) -> list[int]:
        """For each line after these splices, its number before. Empty if none moves."""
        ordered = sorted(dict.fromkeys(splices), key=lambda splice: splice[:2])
        if not any("\n" in new or b"\n" in self.bytes[start:end] for start, end, new in ordered):
            return []
        numbers: list[int] = []
        for start, end, new in ordered:
            done = numbers.pop() if numbers else 1
            numbers += [*range(done, self.line_at(start))]
            numbers += [self.line_at(start)] * new.count("\n") + [self.line_at(end)]
        return numbers + [*range(numbers[-1] + 1, len(self.starts) + 1)]


def last_name(node: ast.AST) -> str:
    """`std`, for `np.std`, `x.std` or `std`."""
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def statement_beside(code: str, beside: ast.stmt) -> ast.stmt:
    """A new statement that has the line numbers of an old one."""
    statement = ast.parse(code).body[0]
    for part in ast.walk(statement):
        ast.copy_location(part, beside)
    return statement
