"""An entry of the catalogue: one lesson, with the forms of code that it covers.

A form is real code over placeholders, whose names state their kind (see `KINDS`). Its Octave ends
in an assignment, whose targets state the kinds of the results: `r = sum(A)` gives a row.
"""

import ast
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from pyport.idioms.helpers import helpers_in, imports_in
from pyport.python.edits import Code, Splice

Edits = Iterator[list[Splice]]


class Kind(Enum):
    ANY = auto()  # as a result: shaped like its arguments
    TABLE = auto()
    SQUARE = auto()  # a table that is square for every input
    VECTOR = auto()  # flat in Python, as are the next two
    COLUMN = auto()
    ROW = auto()
    GAPPED = auto()  # a vector that holds a NaN
    SCALAR = auto()
    WHOLE = auto()  # a Python int
    TEXT = auto()
    COMPLEX = auto()  # a table
    UINT8 = auto()
    INDEX = auto()  # counted from 1
    INDICES = auto()
    MASK = auto()  # logical, and shaped like its arguments
    FLAG = auto()


_PLACEHOLDERS = {
    Kind.ANY: "x y",
    Kind.TABLE: "A B C S P",  # S is square, and P is symmetric and positive definite too
    Kind.SQUARE: "M",
    Kind.VECTOR: "v w z",
    Kind.COLUMN: "c d",
    Kind.ROW: "r q",
    Kind.GAPPED: "gaps",
    Kind.SCALAR: "s t h",
    Kind.WHOLE: "n m k",
    Kind.TEXT: "text other",
    Kind.COMPLEX: "Z",
    Kind.UINT8: "u",
    Kind.INDEX: "i j",
    Kind.INDICES: "I J",
    Kind.MASK: "mask marks",
    Kind.FLAG: "flag also",
}
KINDS = {name: kind for kind, names in _PLACEHOLDERS.items() for name in names.split()}
_WIDER = {
    Kind.COLUMN: Kind.VECTOR,
    Kind.ROW: Kind.VECTOR,
    Kind.INDICES: Kind.VECTOR,
    Kind.INDEX: Kind.WHOLE,
    Kind.WHOLE: Kind.SCALAR,
    Kind.FLAG: Kind.SCALAR,
    Kind.COMPLEX: Kind.TABLE,
    Kind.SQUARE: Kind.TABLE,
}


class Argument(NamedTuple):
    """What is known of an argument in Octave."""

    kind: Kind
    literal: str = ""  # its text, if it is a literal: `2`, `[]`, `'descend'`

    def fits(self, parameter: str) -> bool:
        if parameter not in KINDS:
            return self.literal.replace('"', "'") == parameter
        if KINDS[parameter] is Kind.ANY:  # text and integers have rules of their own
            return self.kind not in (Kind.TEXT, Kind.UINT8) and self.literal != "[]"
        kind = self.kind
        while kind is not KINDS[parameter] and kind in _WIDER:
            kind = _WIDER[kind]
        return kind is KINDS[parameter] and self.literal != "[]"


class Form:
    """Octave, the right NumPy, and any NumPy that tempts but is wrong."""

    def __init__(
        self, octave: str, python: str, *wrong: str, given: str = "", any_sign: bool = False
    ) -> None:
        self.octave, self.python, self.wrong = octave, python, wrong
        self.given = given  # Octave that turns the test's usual values into suitable ones
        self.any_sign = any_sign  # whether mathematics leaves the signs of the result open
        *steps, last = re.split(r"; (?![^\[]*\])", octave)
        targets, _, expression = last.partition(" = ")
        self.expression: str = expression
        self.outputs: list[str] = re.findall(r"\w+", targets)
        self.results = [KINDS[name] for name in self.outputs]
        self.is_expression = not steps and len(self.outputs) == 1
        # The function or operator, and its placeholders and literals. A longer example has none.
        self.head, self.parameters = ("", []) if steps else _signature(self.expression)

    @cached_property
    def tree(self) -> ast.expr:
        """The Python's last expression."""
        last = ast.parse(self.python).body[-1]
        assert isinstance(last, ast.Expr)
        return last.value

    @property
    def helpers(self) -> list[str]:
        return helpers_in(self.python)

    @property
    def imports(self) -> list[str]:
        return imports_in(self.python)


@dataclass(frozen=True, eq=False)
class Idiom:
    name: str  # the cause, in a report
    note: str
    forms: Sequence[Form] = ()
    edit: Callable[[ast.AST, Code], Edits] | None = None  # repairs that no form can express

    @property
    def is_trap(self) -> bool:
        return any(form.wrong for form in self.forms)


def each(functions: str, octave: str, python: str, *wrong: str, given: str = "") -> list[Form]:
    """A form for each function, put in the place of `F`. `asin:arcsin` gives both its names."""
    forms = []
    for function in functions.split():
        names = function.split(":")
        numpy = (re.sub("F(?!alse)", names[-1], form) for form in (python, *wrong))
        forms.append(Form(octave.replace("F", names[0]), *numpy, given=given))
    return forms


def filled(template: str, values: Mapping[str, str]) -> str:
    """The template with code in the place of its names, in parentheses only where they matter."""
    code = Code(template)
    names = [n for n in ast.walk(ast.parse(template)) if isinstance(n, ast.Name) and n.id in values]
    splices = [Splice(*code.span(name), f"({values[name.id]})") for name in names]
    meaning = ast.dump(ast.parse(code.apply(splices)))
    for k, splice in enumerate(splices):
        splices[k] = splice._replace(new=splice.new[1:-1])
        if not means(code.apply(splices), meaning):
            splices[k] = splice
    return code.apply(splices)


def means(code: str, dump: str) -> bool:
    try:
        return ast.dump(ast.parse(code)) == dump
    except SyntaxError:
        return False


def _signature(expression: str) -> tuple[str, list[str]]:
    if call := re.fullmatch(r"(\w+)(?:\(([^():]*)\))?", expression):
        if call[1] not in KINDS:
            return call[1], call[2].split(", ") if call[2] else []
    elif nested := re.fullmatch(r"(\w+)\((\w+, )?(\w\w+)\((\w+)\)\)", expression):
        return f"{nested[1]}({nested[3]})", f"{nested[2] or ''}{nested[4]}".split(", ")
    elif joined := re.fullmatch(r"\[(\w+)([,;]) (\w+)\]", expression):
        return f"[{joined[2]}]", [joined[1], joined[3]]
    elif re.fullmatch(r"\w+(:\w+)+", expression):
        return ":", expression.split(":")
    elif operation := re.fullmatch(r"(\w*) ?([^\w\s]+) ?(\w*)", expression):
        return operation[2], [side for side in (operation[1], operation[3]) if side]
    return "", []
