"""Find the entries that an Octave statement brings up, for the notes beside a listing.

The code alone does not say which names are tables, so this picks notes and decides nothing else.
"""

from collections.abc import Collection, Iterator, Sequence

from pyport.core.statements import Node
from pyport.idioms.catalogue import BY_HEAD, IDIOMS
from pyport.idioms.entry import KINDS, Idiom
from pyport.octave import tree
from pyport.octave.tree import Assign, Binary, Index, Mark, Matrix, Name, Number, Range, Text, Unary


def idioms_in(statement: Node | None, variables: Collection[str] = ()) -> list[Idiom]:
    """The traps in one statement. `variables` tells an index from a call."""
    found = []
    several = statement if isinstance(statement, Assign) else None
    for node in tree.walk(statement):
        outputs = len(several.targets) if several and node is several.value else 1
        found += [idiom for idiom in _at(node, outputs, variables) if idiom.is_trap]
    return list(dict.fromkeys(found))


def _at(node: Node, outputs: int, variables: Collection[str]) -> Iterator[Idiom]:
    match node:
        case tree.Function() if set(node.parameters) & set(node.outputs):
            yield _named("missing copy")
        case Assign(targets=(Name(),), operator="", value=Name(name=name)) if name in variables:
            yield _named("missing copy")
        case Assign(targets=(Index(),), value=Matrix(rows=())):
            yield _named("growing and shrinking")
        case Index(arguments=(Mark(sign=":"),)):
            yield _named("row-major order")
        case Index(base=Name(name=name)) if name in variables:
            yield _named("indices from 0")
        case Index(base=Name(name=name), arguments=arguments):
            yield from _fitting(name, arguments, outputs)
        case Range(step=None | Number(text="1") | Unary(operand=Number(text="1"))):
            yield _named("range off by one")
        case Range():
            yield _named("end of a range")
        case Binary(operator="*") if _looks_like_a_product(node.left, node.right):
            yield _named("wrong operator")
        case Binary(operator=".*" | "./" | ".^"):
            yield _named("wrong operator")
        case Binary(operator="\\" | "&" | "|" as sign):
            yield from _fitting(sign, (node.left, node.right), 1)
        case Unary(operator="'"):
            yield _named("transpose")
        case Matrix(rows=rows, braces=False) if sum(map(len, rows)) > 1 and tree.names(node):
            yield _named("concatenation")


def _fitting(head: str, arguments: Sequence[Node], outputs: int) -> Iterator[Idiom]:
    """The first entry with a form that these arguments could fit."""
    literals = [_literal(argument) for argument in arguments]
    for idiom, form in BY_HEAD.get(head, []):
        if (len(form.parameters), len(form.outputs)) == (len(arguments), outputs) and all(
            parameter in (literal, *KINDS)
            for parameter, literal in zip(form.parameters, literals, strict=True)
        ):
            yield idiom
            return


def _literal(node: Node) -> str:
    match node:
        case Number(text=text):
            return text
        case Text(value=value):
            return f"'{value}'"
        case Matrix(rows=()):
            return "[]"
    return ""


def _looks_like_a_product(left: Node, right: Node) -> bool:
    """Of matrices: one side is transposed, or the first has a capital, as a table's name does."""
    transposed = any(isinstance(side, Unary) and side.operator == "'" for side in (left, right))
    return transposed or (tree.root(left)[:1].isupper() and not isinstance(right, Number))


def _named(name: str) -> Idiom:
    return next(idiom for idiom in IDIOMS if idiom.name == name)
