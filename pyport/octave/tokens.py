"""Split Octave source into the tokens of each statement. Any text can be split."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pyport.core.statements import Kind, Span

_KEYWORDS: dict[Kind, str] = {
    "function": "function",
    "loop": "for parfor while do",
    "if": "if",
    "block": "switch try unwind_protect",
    "else": "else elseif case otherwise catch unwind_protect_cleanup",
    "end": "end endfunction endfor endparfor endwhile until endif endswitch end_try_catch "
    "end_unwind_protect endarguments",
    "return": "return",
    "other": "break continue global persistent",
}
KINDS = {word: kind for kind, words in _KEYWORDS.items() for word in words.split()}
HEADERS = {"function", "for", "parfor", "while", "until", "if", "elseif", "switch", "case"}
_TAKES_MORE = HEADERS | {"global", "persistent", "catch"}
_CONSTANTS = {"e", "pi", "i", "j", "I", "J", "Inf", "inf", "NaN", "nan"}  # never commands

_TOKEN = re.compile(
    r"""(?P<space>[^\S\n]+ | \.\.\.[^\n]*\n?(?:[ \t]*[%\#][^\n]*\n)* | \\[ \t]*\n)
      | (?P<comment>[%\#][^\n]*)
      | (?P<string>"(?:[^"\\\n]|\\.|"")*+"?)
      | (?P<number>(?:\d[\d_]*(?:\.(?![*/^\\']|\.\.)\d*)?|\.\d+)(?:[eEdD][-+]?\d+)?\w*)
      | (?P<name>[^\W\d]\w*)
      | (?P<sign>\.' | [=~!<>]= | && | \|\| | \+\+ | -- | (?:\.?(?:\*\*|[-+*/\\^])|[|&])=? | .)""",
    re.VERBOSE | re.DOTALL,
)
_QUOTED = re.compile(r"(?P<string>'(?:[^'\n]|'')*+'?)")
# The words of a command, as in `hold on`, `disp 'a'` or `load ../a.txt`.
_WORDS = re.compile(
    r"""(?P<words>[ \t]+(?=['"\w]|-[A-Za-z-]|\.\.(?!\.)|[.~]?/[\w.])
    (?:'[^'\n]*'|"[^"\n]*"|\.\.\.\n|[^\n;,%\#])+)""",
    re.VERBOSE,
)
_BLOCK_COMMENT = re.compile(r"^[ \t]*[%#]([{}])[ \t]*$", re.MULTILINE)
_LINE_END = re.compile(r"[ \t]*([\n;,%#]|$)")


class Token(NamedTuple):
    kind: str
    text: str
    span: Span
    depth: int  # of the brackets around it

    @property
    def ends_value(self) -> bool:
        if self.kind == "sign":
            return self.text in (")", "]", "}", "'", ".'")
        return self.kind in ("name", "number", "string")


def split(text: str, comments: list[Token]) -> Iterator[tuple[list[Token], str]]:
    """The tokens of each statement, and the sign after it. Comments are added to `comments`."""
    tokens: list[Token] = []
    brackets: list[str] = []
    at, line = 0, 1
    while at < len(text):
        match = _next_token(text, at, tokens, brackets)
        kind, word, start, at = str(match.lastgroup), match[0], at, match.end()
        if kind == "comment":
            at = _end_of_comment(text, start, at)
        span = Span(line, line + text.count("\n", start, at - 1), start, at)
        line += text.count("\n", start, at)
        if kind == "comment":
            comments.append(Token(kind, text[start:at], span, len(brackets)))
        if kind in ("space", "comment") or (word == "\n" and brackets[-1:] in (["("], ["@"])):
            continue
        if kind == "name" and word in KINDS and not brackets and not _after(tokens, "."):
            kind = "keyword"
        separator = not brackets and word in ("\n", ";", ",")
        if tokens and not brackets and (separator or _starts_anew(tokens, kind, word, text, at)):
            yield tokens, word
            tokens = []
        if separator:
            continue
        if word in (")", "]", "}") and brackets and brackets.pop() == "@":
            kind = "parameters"  # the end of a handle's parameters is not the end of a value
        tokens.append(Token(kind, word, span, len(brackets)))
        if word in ("(", "[", "{"):
            brackets.append("@" if _after(tokens[-2:-1], "@") else word)
    if tokens:
        yield tokens, ""


def _after(tokens: list[Token], word: str) -> bool:
    return bool(tokens) and tokens[-1].text == word


def _next_token(text: str, at: int, tokens: list[Token], brackets: list[str]) -> re.Match[str]:
    is_first_word = len(tokens) == 1 and tokens[0].kind == "name"
    if is_first_word and tokens[0].text not in _CONSTANTS and (words := _WORDS.match(text, at)):
        return words
    transposes = bool(tokens) and tokens[-1].ends_value
    if transposes and brackets[-1:] in (["["], ["{"]):  # in a list, a space starts a new element
        transposes = tokens[-1].span.end == at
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


def _starts_anew(tokens: list[Token], kind: str, word: str, text: str, at: int) -> bool:
    """Whether a statement begins with no separator before it, as in `if (a) b = 1 end`."""
    first = tokens[0]
    if kind == "keyword":
        return True
    if first.kind != "keyword":
        return False
    if first.text == "catch":  # it may name the error
        return not (kind == "name" and _LINE_END.match(text, at))
    if first.text in HEADERS:
        return tokens[-1].ends_value and (kind == "name" or word == "[")
    return first.text not in _TAKES_MORE
