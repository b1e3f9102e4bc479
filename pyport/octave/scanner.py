"""Split Octave source into statements. No packaged parser reads Octave's dialect."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pyport.core.statements import Kind, Statement

_KEYWORDS: dict[Kind, str] = {
    "function": "function",
    "loop": "for parfor while do",
    "if": "if",
    "block": "switch try unwind_protect",
    "else": "else elseif case otherwise catch unwind_protect_cleanup",
    "end": "end endfunction endfor endparfor endwhile until endif endswitch end_try_catch "
    "end_unwind_protect",
    "return": "return",
    "other": "break continue global persistent",
}
_KIND = {word: kind for kind, words in _KEYWORDS.items() for word in words.split()}
_HEADERS = {"function", "for", "parfor", "while", "until", "if", "elseif", "switch", "case"}
_TAKES_MORE = _HEADERS | {"global", "persistent", "catch"}

_TOKEN = re.compile(
    r"""(?P<space>[^\S\n]+ | \.\.\.[^\n]*\n?(?:[ \t]*[%\#][^\n]*\n)* | \\[ \t]*\n)
      | (?P<comment>[%\#][^\n]*)
      | (?P<string>"(?:[^"\\\n]|\\.|"")*"?)
      | (?P<number>(?:\d+(?:\.(?![*/^\\']|\.\.)\d*)?|\.\d+)(?:[eEdD][-+]?\d+)?\w*)
      | (?P<name>[^\W\d]\w*)
      | (?P<sign>\.' | [=~!<>]= | (?:\.?[-+*/\\^]|[|&])= | \+\+ | -- | .)""",
    re.VERBOSE | re.DOTALL,
)
_QUOTED = re.compile(r"(?P<string>'(?:[^'\n]|'')*'?)")
# The words of a command, as in `hold on` or `disp 'a'`.
_WORDS = re.compile(
    r"""(?P<string>[ \t]+(?=['"\w]|-[A-Za-z-])(?:'[^'\n]*'|"[^"\n]*"|\.\.\.\n|[^\n;,%#])+)"""
)
_BLOCK_COMMENT = re.compile(r"^[ \t]*[%#]([{}])[ \t]*$", re.MULTILINE)
_ASSIGNS = re.compile(r"(\.?[-+*/\\^]|[|&])?=")


class _Token(NamedTuple):
    kind: str
    text: str
    start: int
    depth: int  # of the brackets around it

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def ends_value(self) -> bool:
        return self.kind in ("name", "number", "string") or self.text in (")", "]", "}", "'", ".'")


def scan(text: str) -> list[Statement]:
    """The statements of a file whose lines end in LF."""
    statements = []
    blocks: list[Kind] = []
    function, line, counted = "", 1, 0
    for tokens in _split(text):
        start, end = tokens[0].start, tokens[-1].end
        line += text.count("\n", counted, start)
        counted = start
        kind, targets = _classify(tokens)
        if kind == "function":
            function, blocks = "".join(targets), []
        closed = blocks.pop() if kind == "end" and blocks else None
        last_line, loops = line + text.count("\n", start, end), blocks.count("loop")
        statements.append(
            Statement(kind, line, last_line, _code(tokens), targets, loops, function, start, end)
        )
        if closed == "function":
            function = ""
        if kind in ("function", "loop", "if", "block"):
            blocks.append(kind)
    return statements


def _split(text: str) -> Iterator[list[_Token]]:
    """The tokens of each statement."""
    tokens: list[_Token] = []
    brackets: list[str] = []
    at = 0
    while at < len(text):
        match = _next_token(text, at, tokens, brackets)
        kind, word, start, at = str(match.lastgroup), match[0], at, match.end()
        if kind == "comment":
            at = _end_of_comment(text, start, at)
        if kind in ("space", "comment"):
            continue
        if kind == "name" and word in _KIND and not brackets and not _after(tokens, "."):
            kind = "keyword"
        separator = not brackets and word in ("\n", ";", ",")
        if tokens and not brackets and (separator or _starts_anew(tokens, kind, word, text, at)):
            yield tokens
            tokens = []
        if separator:
            continue
        if word in (")", "]", "}") and brackets and brackets.pop() == "@":
            word = " "  # the end of a handle's parameters, which is not the end of a value
        tokens.append(_Token(kind, word, start, len(brackets)))
        if word in ("(", "[", "{"):
            brackets.append("@" if _after(tokens[-2:-1], "@") else word)
    if tokens:
        yield tokens


def _after(tokens: list[_Token], word: str) -> bool:
    return bool(tokens) and tokens[-1].text == word


def _next_token(text: str, at: int, tokens: list[_Token], brackets: list[str]) -> re.Match[str]:
    if len(tokens) == 1 and tokens[0].kind == "name" and (words := _WORDS.match(text, at)):
        return words
    transposes = bool(tokens) and tokens[-1].ends_value
    if transposes and brackets[-1:] in (["["], ["{"]):  # in a list, a space starts a new element
        transposes = tokens[-1].end == at
    match = (None if transposes else _QUOTED.match(text, at)) or _TOKEN.match(text, at)
    assert match, "the last pattern takes any character"
    return match


def _end_of_comment(text: str, start: int, end: int) -> int:
    """A `%{` on a line of its own runs to its matching `%}`."""
    line_start = text.rfind("\n", 0, start) + 1
    opening = _BLOCK_COMMENT.match(text, line_start)
    if not opening or opening[1] != "{":
        return end
    depth = 0
    for mark in _BLOCK_COMMENT.finditer(text, line_start):
        depth += 1 if mark[1] == "{" else -1
        if depth == 0:
            return mark.end()
    return len(text)


def _starts_anew(tokens: list[_Token], kind: str, word: str, text: str, at: int) -> bool:
    """Whether a statement begins with no separator before it, as in `if (a) b = 1 end`."""
    first = tokens[0]
    if kind == "keyword":
        return True
    if first.kind != "keyword":
        return False
    if first.text == "catch":  # it may name the error
        return not (kind == "name" and re.compile(r"[ \t]*([\n;,%#]|$)").match(text, at))
    if first.text in _HEADERS:
        return tokens[-1].ends_value and (kind == "name" or word == "[")
    return first.text not in _TAKES_MORE


def _classify(tokens: list[_Token]) -> tuple[Kind, tuple[str, ...]]:
    first = tokens[0]
    names = [token for token in tokens if token.kind == "name"]
    equals = next((t.start for t in tokens if not t.depth and _ASSIGNS.fullmatch(t.text)), 0)
    if first.text == "function":
        return "function", tuple(t.text for t in names if t.start > equals)[:1]
    if first.text in ("for", "parfor"):
        return "loop", tuple(t.text for t in names[:1])
    if first.kind == "keyword":
        return _KIND[first.text], ()
    if equals and first.text == "[":
        fields = {token.end for token in tokens if token.text == "."}
        listed = [t for t in names if t.depth == 1 and t.start < equals and t.start not in fields]
        return "assign", tuple(t.text for t in listed)
    if names and (equals and first.kind == "name" or {first.text, tokens[-1].text} & {"++", "--"}):
        return "assign", (names[0].text,)
    return "other", ()


def _code(tokens: list[_Token]) -> str:
    parts, end = [], tokens[0].start
    for token in tokens:
        word = '""' if token.kind == "string" else {" ": ")", "\n": ";"}.get(token.text, token.text)
        parts.append(word if token.start == end else " " + word)
        end = token.end
    return "".join(parts)
