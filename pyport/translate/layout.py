"""Lay translated routines out as one Python file."""

import ast
import re
import textwrap
from collections.abc import Iterator
from itertools import pairwise

from pyport.idioms.helpers import HELPERS, IMPORTS
from pyport.translate.scope import Line, indented

WIDTH = 88
_JOINTS = ["(?<=,) ", " (or|and|for) ", " [=!<>]=? ", " [-+] ", " [*/@] ", '(?<=") f?"']
_STANDARD = ("copy", "math", "os", "time")


def module(docstring: list[str], parts: list[list[Line]]) -> str:
    """The file: its docstring, the imports and helpers that its parts use, and the parts."""
    texts = ["\n".join(_rendered(part)) + "\n" for part in parts]
    names = set(_names("".join(texts)))
    helpers = [source for name, source in HELPERS.items() if name in names]
    is_script = bool(parts) and parts[-1][0].code.startswith("if ")
    texts[len(texts) - is_script : len(texts) - is_script] = helpers
    names.update(_names("".join(helpers)))
    imports = [line for name, line in IMPORTS.items() if name in names]
    groups = [[i for i in imports if (i.split()[1] in _STANDARD) is own] for own in (True, False)]
    head = ["\n".join(_rendered(quotation(docstring))), *("\n".join(sorted(g)) for g in groups)]
    gap = "\n\n" if is_script and len(texts) == 1 else "\n\n\n"
    return ("\n\n".join(filter(None, head)) + gap + "\n\n".join(texts)).lstrip()


def _names(code: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            yield node.id
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            yield f"{node.value.id}.{node.attr}"
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            yield node.target.id


def quotation(text: list[str]) -> list[Line]:
    """A docstring, in which no text can end the string or be taken for an escape."""
    whole = _printable("\n".join(text).strip()).replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    lines = [part for line in whole.split("\n") for part in _folded(line, WIDTH - 10)]
    if not whole:
        return []
    if len(lines) == 1 and not whole.endswith('"'):
        return [Line(comment=f'"""{whole}"""')]
    return [Line(comment=line) for line in ['"""' + lines[0], *lines[1:], '"""']]


def without_unused(function: list[Line]) -> list[Line]:
    """Mark the variables that a function never reads, which Octave code often has."""
    read = set(_names("\n".join(_rendered(function))))
    lines = []
    last = {name: line for line in function for name in line.binds}
    for line in function:
        for name in set(line.binds) - read - {"_"}:
            if line.binds[1:]:
                line = line._replace(code=re.sub(rf"\b{name}\b", "_", line.code, count=1))
            elif line is last[name]:
                line = line._replace(comment=f"{line.comment}  # noqa: F841".lstrip())
        lines.append(line)
    return lines


def script(body: list[Line]) -> list[Line]:
    return [Line('if __name__ == "__main__":'), *indented(body)]


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text.expandtabs(4))


def _folded(text: str, width: int, indent: str = "") -> list[str]:
    return (
        [text.rstrip()]
        if len(text) <= width
        else textwrap.wrap(text, width, subsequent_indent=indent)
    )


def _rendered(lines: list[Line]) -> Iterator[str]:
    is_blank_needless = True
    for line in lines:
        margin, comment = "    " * line.indent, _printable(line.comment)
        if not line.code and not comment:
            yield from [] if is_blank_needless else [""]
        elif line.code and len(f"{margin}{line.code}  {comment}".rstrip()) <= WIDTH:
            yield f"{margin}{line.code}  {comment}".rstrip()
        else:
            comment, mark, rule = comment.partition("# noqa:") if line.code else (comment, "", "")
            folded = _folded(comment, max(WIDTH - len(margin), 40), "# ") if comment else []
            yield from (margin + part for part in folded)
            first, *rest = _wrapped(line.code, margin) if line.code else [""]
            yield from [f"{first}  {mark}{rule}".rstrip(), *rest] if line.code else []
        is_blank_needless = not (line.code or comment) or line.code.endswith(":")


def _wrapped(code: str, margin: str) -> list[str]:
    """A statement, with its expression broken inside brackets if it is too long."""
    if len(margin + code) <= WIDTH:
        return [margin + code]
    start = re.match(r"(if|elif|while|return|assert|for \w+ in) |.*? [-+*/]?= |", _outside(code))
    head, tail = code[: start.end() if start else 0], ":" if code.endswith(":") else ""
    expression = code.removeprefix(head).removesuffix(tail)
    if head == "assert ":  # its message must stay outside the brackets
        test, comma, _ = _outside(expression).partition(", ")
        expression, tail = expression[: len(test)], expression[len(test) :] if comma else ""
    if not _pieces(expression)[1:]:
        return _opened(head, expression, tail, margin)
    return [f"{margin}{head}(", *_filled(expression, margin + "    "), f"{margin}){tail}"]


def _filled(code: str, margin: str) -> list[str]:
    """An expression or a list of them, inside brackets."""
    lines: list[str] = []
    is_open = False
    for piece in _pieces(code):
        if is_open and len(f"{lines[-1]} {piece}") <= WIDTH:
            lines[-1] += f" {piece}"
        elif is_open := len(margin + piece) <= WIDTH:
            lines.append(margin + piece)
        else:
            lines += _filled(piece, margin) if piece != code else _opened("", piece, "", margin)
    return lines


def _opened(head: str, code: str, tail: str, margin: str) -> list[str]:
    """Break the longest pair of brackets open."""
    spans = [match.span(1) for match in re.finditer(r"[(\[{](~+)", _outside(code))]
    if not spans:
        return [margin + head + code + tail]
    start, end = max(spans, key=lambda span: span[1] - span[0])
    inside = _filled(code[start:end], margin + "    ")
    return [margin + head + code[:start], *inside, margin + code[end:] + tail]


def _pieces(code: str) -> list[str]:
    """The code, cut at its loosest joints."""
    outside = _outside(code)
    found = ([match.start() for match in re.finditer(joint, outside)] for joint in _JOINTS)
    cuts = [0, *next(filter(None, found), []), len(code)]
    return [code[start:end].strip() for start, end in pairwise(cuts)]


def _outside(code: str) -> str:
    """The code with tildes for all that is inside its strings and brackets."""
    code = re.sub(r'"(?:[^"\\]|\\.)*"', lambda match: '"' + "~" * (len(match[0]) - 2) + '"', code)
    letters, depth = [], 0
    for letter in code:
        depth -= letter in ")]}"
        letters.append("~" if depth else letter)
        depth += letter in "([{"
    return "".join(letters)
