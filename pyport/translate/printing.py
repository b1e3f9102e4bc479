"""`printf` and its kin, as f-strings."""

import ast
import re

from pyport.octave.parser import unescape
from pyport.translate.builtins import apply
from pyport.translate.kinds import RANKS, TEXT, Element, Shape, Untranslatable
from pyport.translate.operators import concatenate
from pyport.translate.scope import Line, Scope, indented
from pyport.translate.values import Value, escaped, string

_CONVERSION = re.compile(r"(%[-+ 0#]*\d*(?:\.\d*)?l?[a-zA-Z%*])")
_WIDTH = 70  # of each literal in a long string


def printed(values: list[Value], scope: Scope) -> list[Line]:
    """`printf(...)`."""
    template = _template(values)
    text, rows = _filled(template.removesuffix("\n"), values[1:], scope)
    end = "" if template.endswith("\n") else ', end=""'
    line = Line(f"print({text}{end})".replace('print("")', "print()"))
    return [Line(f"{rows}:"), *indented([line])] if rows else [line]


def formatted(values: list[Value], scope: Scope) -> Value:
    """`sprintf(...)`."""
    text, rows = _filled(_template(values), values[1:], scope)
    return Value(ast.Name(f'"".join({text} {rows})' if rows else text), TEXT)


def _template(values: list[Value]) -> str:
    if values[0].text is None:
        raise Untranslatable("the format is not written out")
    return unescape(values[0].text)


def _filled(template: str, values: list[Value], scope: Scope) -> tuple[str, str]:
    """A string's literal, and the loop that repeats it if there are numbers to spare."""
    pieces = _CONVERSION.split(template)
    slots = sum(piece != "%%" for piece in pieces[1::2])
    rows = ""
    if any(value.shape not in (Shape.TEXT, *RANKS) for value in values):
        raise Untranslatable("it is not known what is printed")
    if len(values) != slots or any(value.type.is_array for value in values):
        if not slots or not values or any(value.shape is Shape.TEXT for value in values):
            raise Untranslatable("the format and the values do not pair up")
        numbers = concatenate(";", [_column(value) for value in values])
        name = scope.fresh("value" if slots == 1 else "values")
        items = [name] if slots == 1 else [f"{name}[{k}]" for k in range(slots)]
        values = [numbers._replace(code=ast.Name(item)) for item in items]
        groups = numbers.source if slots == 1 else f"np.reshape({numbers.source}, (-1, {slots}))"
        rows = f"for {name} in {groups}"
    waiting = iter(values)
    words = []
    for k, piece in enumerate(pieces):
        value = next(waiting) if k % 2 and piece != "%%" else None
        if value and (value.text is None or piece != "%s"):
            words.append((True, _field(piece, value)))
        else:
            text = value.text or "" if value else "%" if k % 2 else piece
            words += [(False, word) for word in re.findall(r"\S{1,40}\s?|\s", text)]
    literals: list[list[tuple[bool, str]]] = [[]]
    for word in words:
        if sum(len(text) for _, text in [*literals[-1], word]) > _WIDTH and literals[-1]:
            literals.append([])
        literals[-1].append(word)
    return " ".join(map(_literal, literals)), rows


def _column(value: Value) -> Value:
    value = apply("vec", [value])[0] if value.shape is Shape.TABLE else value
    return value.taken_as(Shape.COLUMN) if value.type.is_array else value


def _literal(words: list[tuple[bool, str]]) -> str:
    if not any(is_field for is_field, _ in words):
        return string("".join(text for _, text in words)).source
    braces = str.maketrans({"{": "{{", "}": "}}"})
    return 'f"{}"'.format(
        "".join(w if is_field else escaped(w).translate(braces) for is_field, w in words)
    )


def _field(conversion: str, value: Value) -> str:
    match = re.fullmatch(r"%([-+ 0#]*)(\d*)(\.\d*)?l?([diufeEgGsc])", conversion)
    source = value.source
    if not match or re.search(r"['\\#]", source):
        raise Untranslatable(f"pyport has no translation of {conversion} here")
    flags, width, precision, letter = match.groups("")
    precision = ".0" if precision == "." else precision
    is_text = value.shape is Shape.TEXT
    if letter in "sc" and not is_text:
        raise Untranslatable(f"{conversion} is given a number")
    if is_text:
        letter = ""
    elif letter in "diu":  # Octave writes a fraction in full
        precision, letter = ("", "") if value.type.element is Element.INT else (".10", "g")
    align = "<" if "-" in flags else ">" if is_text and width else ""
    signs = "".join(flag for flag in "+ #0" if flag in flags and not is_text).replace("+ ", "+")
    spec = f"{align}{signs.rstrip('0') if align else signs}{width}{precision}{letter}"
    return "{" + source.replace('"', "'") + (f":{spec}" if spec else "") + "}"
