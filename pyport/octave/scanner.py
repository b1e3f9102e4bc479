"""Read an Octave file: `scan` lists the statements of any text, and `parse` nests them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pyport.core.statements import Kind, Node, Statement
from pyport.octave import tree
from pyport.octave.parser import MAX_DEPTH, ParseError, Parser, joined, too_deep
from pyport.octave.tokens import KINDS, Token, split

_OPENERS = ("function", "loop", "if", "block")
_FOLLOWS = {
    "elseif": "if",
    "else": "if",
    "case": "switch",
    "otherwise": "switch",
    "catch": "try",
    "until": "do",
    "unwind_protect_cleanup": "unwind_protect",
}


def scan(text: str) -> list[Statement]:
    """The statements of a file whose lines end in LF. One that does not parse has no node."""
    return list(_statements(text, [], []))


def parse(text: str) -> tuple[Node, ...]:
    """The tree of a file, comments included, or a `ParseError` for its first fault."""
    _, nodes = read(text)
    if isinstance(nodes, ParseError):
        raise nodes
    return nodes


def read(text: str) -> tuple[list[Statement], tuple[Node, ...] | ParseError]:
    """Both at once."""
    errors: list[ParseError] = []
    remarks: list[Token] = []
    statements = list(_statements(text, remarks, errors))
    try:
        return statements, errors[0] if errors else _nested(text, statements, remarks)
    except ParseError as error:
        return statements, error


def _nested(text: str, statements: list[Statement], remarks: list[Token]) -> tuple[Node, ...]:
    kinds = [statement.kind for statement in statements]
    functions_end = kinds.count("end") > sum(kind in ("loop", "if", "block") for kind in kinds)
    lines: list[tuple[Kind, Node]] = [(s.kind, s.node) for s in statements if s.node]
    lines += [("other", _comment(token, text)) for token in remarks]
    lines.sort(key=lambda line: line[1].span.start, reverse=True)
    nodes = _body(lines, functions_end, 0)
    if lines:
        raise ParseError(lines[-1][1].span.line, "this keyword belongs to no block")
    return nodes


def _statements(text: str, comments: list[Token], errors: list[ParseError]) -> Iterator[Statement]:
    blocks: list[Kind] = []
    function, at_header, in_arguments = "", False, False
    for tokens, after in split(text, comments):
        first, span = tokens[0], joined(tokens[0].span, tokens[-1].span)
        kind = KINDS[first.text] if first.kind == "keyword" else "other"
        node: Node | None = None
        if at_header and re.fullmatch(r"arguments ?(\(\w+\))?", _code(tokens)):
            kind, node, in_arguments = "block", tree.Clause(span, "arguments", None), True
        elif in_arguments and kind != "end":
            node = tree.Declare(span, "arguments", (tree.Name(first.span, first.text),))
        else:
            at_header, in_arguments = in_arguments or kind == "function", False
            try:
                node = Parser(tokens).statement(shown=after != ";")
            except ParseError as error:
                errors.append(error)
        if isinstance(node, tree.Assign):
            kind = "assign"
        targets = _targets(node)
        if kind == "function":
            function, blocks = "".join(targets), []
        closed = blocks.pop() if kind == "end" and blocks else None
        line, last_line, start, end = span
        loops = blocks.count("loop")
        yield Statement(
            kind, line, last_line, _code(tokens), targets, loops, function, start, end, node
        )
        if closed == "function":
            function = ""
        if kind in _OPENERS:
            blocks.append(kind)


def _targets(node: Node | None) -> tuple[str, ...]:
    if isinstance(node, tree.Function):
        return (node.name,)
    if isinstance(node, tree.For):
        return tuple(tree.names(node.target)[:1])
    if isinstance(node, tree.Assign):
        return tuple(filter(None, map(tree.root, node.targets)))
    return ()


def _code(tokens: list[Token]) -> str:
    parts, end = [], tokens[0].span.start
    for token in tokens:
        word = '""' if token.kind in ("string", "words") else token.text.replace("\n", ";")
        parts.append(word if token.span.start == end else " " + word)
        end = token.span.end
    return "".join(parts)


def _comment(token: Token, text: str) -> tree.Comment:
    start, inside = token.span.start, token.text.split("\n")[1:-1]
    words = "\n".join(inside) if "\n" in token.text else token.text.lstrip("%#")
    before = text[text.rfind("\n", 0, start) + 1 : start]
    return tree.Comment(token.span, words.rstrip(), trailing=bool(before.strip()))


def _body(lines: list[tuple[Kind, Node]], functions_end: bool, depth: int) -> tuple[Node, ...]:
    """Take statements off the end of `lines`, up to a keyword of the block around them."""
    body = []
    while lines and lines[-1][0] not in ("else", "end"):
        if lines[-1][0] == "function" and depth and not functions_end:
            break
        kind, node = lines.pop()
        body.append(_block(node, lines, functions_end, depth + 1) if kind in _OPENERS else node)
    return tuple(body)


def _block(header: Node, lines: list[tuple[Kind, Node]], functions_end: bool, depth: int) -> Node:
    assert isinstance(header, tree.Function | tree.For | tree.Clause)
    if depth > MAX_DEPTH:
        raise too_deep(header.span.line)
    block = replace(header, body=_body(lines, functions_end, depth))
    if isinstance(block, tree.Function) and not functions_end:
        return replace(block, span=joined(header.span, (header, *block.body)[-1].span))
    clauses = [block] if isinstance(block, tree.Clause) else []
    while lines and isinstance(clause := lines[-1][1], tree.Clause):
        kind, _ = lines.pop()
        if clause.keyword in _FOLLOWS:
            if not clauses or clauses[0].keyword != _FOLLOWS[clause.keyword]:
                raise ParseError(clause.span.line, f"{clause.keyword!r} is not expected here")
            body = _body(lines, functions_end, depth) if kind == "else" else ()
            clauses.append(replace(clause, body=body))
        if kind == "end":
            span = joined(header.span, clause.span)
            return tree.Block(span, tuple(clauses)) if clauses else replace(block, span=span)
    raise ParseError(header.span.line, "this block has no end")
