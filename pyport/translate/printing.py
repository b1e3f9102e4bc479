"""`printf` and its kin, as f-strings."""

import ast
import re

from pyport.octave.parser import unescape
from pyport.translate.builtins import apply
from pyport.translate.kinds import RANKS, TEXT, Element, Shape, Untranslatable
from pyport.translate.layout import Line, under
from pyport.translate.operators import concatenate
from pyport.translate.scope import Scope
from pyport.translate.values import Value

_CONVERSION = re.compile(r"(%[-+ 0#]*\d*(?:\.\d*)?l?[a-zA-Z%*])")


def printed(values: list[Value], scope: Scope) -> list[Line]:
    """`printf(...)`."""
    template = _template(values)
    text, rows = _filled(template.removesuffix("\n"), values[1:], scope)
    end = "" if template.endswith("\n") else ', end=""'
    lines = [Line("print()" if template == "\n" else f"print({text}{end})")]
    return under(rows, lines) if rows else lines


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
    pieces = _CONVERSION.split(template)  # text, a conversion, text, and so on
    slots = [k for k in range(1, len(pieces), 2) if pieces[k] != "%%"]
    rows = ""
    if any(value.shape not in (Shape.TEXT, *RANKS) for value in values):
        raise Untranslatable("it is not known what is printed")
    if len(values) != len(slots) or any(value.type.is_array for value in values):
        values, rows = _repeated(values, len(slots), scope)
    texts = ["%" if piece == "%%" else piece for piece in pieces]
    fields = {}
    for k, value in zip(slots, values, strict=True):
        if value.text is not None and pieces[k] == "%s":
            texts[k] = value.text
        else:
            fields[k] = _field(pieces[k], value)
    if not fields:
        return repr("".join(texts)), rows
    return 'f"' + "".join(fields.get(k, _escaped(text)) for k, text in enumerate(texts)) + '"', rows


def _repeated(values: list[Value], slots: int, scope: Scope) -> tuple[list[Value], str]:
    """The numbers of one pass, and a loop over all of them."""
    if not slots or not values or any(value.shape is Shape.TEXT for value in values):
        raise Untranslatable("the format and the values do not pair up")
    flat = [apply("vec", [v]) if v.shape is Shape.TABLE else v for v in values]
    columns = [v.taken_as(shape=Shape.COLUMN) if v.type.is_array else v for v in flat]
    numbers = concatenate(";", columns)
    name = scope.fresh("value" if slots == 1 else "values")
    items = [name] if slots == 1 else [f"{name}[{k}]" for k in range(slots)]
    groups = numbers.source if slots == 1 else f"np.reshape({numbers.source}, (-1, {slots}))"
    return [numbers._replace(code=ast.Name(item)) for item in items], f"for {name} in {groups}"


def _escaped(text: str) -> str:
    """Text as it stands in an f-string."""
    special = {'"': '\\"', "{": "{{", "}": "}}"}
    return "".join(special.get(letter, repr(letter)[1:-1]) for letter in text)


def _field(conversion: str, value: Value) -> str:
    match = re.fullmatch(r"%([-+ 0#]*)(\d*)(\.\d*)?l?([diufeEgGsc])", conversion)
    source = value.source
    if not match or re.search(r"[\\#]", source) or {"'", '"'} <= set(source):
        raise Untranslatable(f"pyport has no translation of {conversion} here")
    flags, width, precision, letter = match.groups("")
    precision = ".0" if precision == "." else precision
    is_text = value.shape is Shape.TEXT
    if letter in "sc" and not is_text:
        raise Untranslatable(f"{conversion} is given a number")
    if is_text:
        letter = ""
    elif letter in "diu":  # Octave writes a fraction in full
        precision, letter = ("", "") if value.element is Element.INT else (".10", "g")
    align = "<" if "-" in flags else ">" if is_text and width else ""
    signs = "".join(flag for flag in "+ #0" if flag in flags and not is_text).replace("+ ", "+")
    spec = f"{align}{signs.rstrip('0') if align else signs}{width}{precision}{letter}"
    return "{" + source.replace('"', "'") + (f":{spec}" if spec else "") + "}"
