"""Translate an expression."""

import ast
import re
from dataclasses import replace

from pyport.core.statements import Node
from pyport.octave import tree
from pyport.translate import indexing
from pyport.translate.arguments import argument_test
from pyport.translate.builtins import apply
from pyport.translate.calls import call, handle, named
from pyport.translate.indexing import Subscript
from pyport.translate.kinds import FLAG, Element, Shape, Type, Untranslatable, either
from pyport.translate.operators import binary, colon, concatenate, transposed
from pyport.translate.scope import Scope
from pyport.translate.values import Value, codes, constant, py, shared, string, whole

MAX_TERMS = 1000


def evaluate(node: Node, scope: Scope, count: int) -> Value:
    """`count` is the number of outputs that are asked for."""
    match node:
        case tree.Name(name=name) if name in scope.variables:
            return scope.read(name)
        case tree.Name(name=name):
            return named(name, (), scope, count, node)
        case tree.Index(base=tree.Name(name=name), braces=False) if name not in scope.variables:
            return named(name, node.arguments, scope, count, node)
        case tree.Index():
            return _indexed(node, scope)
        case tree.Binary():
            return argument_test(node, scope) or _operations(node, scope)
        case tree.Number(text=text):
            return _number(text)
        case tree.Text(value=text):
            return string(text)
        case tree.Mark(sign="end") if scope.end:
            return indexing.extent(*scope.end)
        case tree.Unary(operator=sign, operand=operand):
            return _unary(sign, scope.value(operand))
        case tree.Range():
            return colon(*bounds(node, scope))
        case tree.Field(base=base, name=name):
            key = string(name) if isinstance(name, str) else scope.value(name)
            return _field(scope.value(base), key)
        case tree.Matrix(rows=rows, braces=False):
            return _matrix([scope.values(row) for row in rows])
        case tree.Matrix(rows=rows) if len(rows) <= 1 or max(map(len, rows)) == 1:
            items = scope.values(sum(rows, ()))
            kind = Type(Shape.CELL).with_part("", either(*(item.type for item in items)))
            return Value(ast.List(codes(items)), kind, shared(items))
        case tree.Handle() | tree.Lambda():
            return handle(node, scope)
    raise Untranslatable("pyport has no translation of this form of expression")


def bare(node: Node) -> Node:
    """Without the needless brackets of `[1:n]`."""
    match node:
        case tree.Matrix(rows=((only,),), braces=False):
            return bare(only)
    return node


def bounds(node: tree.Range, scope: Scope) -> tuple[Value, Value | None, Value]:
    """Of an array, a range takes the first element, as in `1:size(x)`."""
    first, last = (indexing.first_element(scope.value(end)) for end in (node.first, node.last))
    return first, indexing.first_element(scope.value(node.step)) if node.step else None, last


def condition(node: Node, scope: Scope) -> ast.expr:
    return _bare_test(scope.value(node).as_condition())


def _bare_test(code: ast.expr) -> ast.expr:
    match code:
        case ast.Call(ast.Name("bool"), [inner]):
            return inner
    return code


def subscripts_of(base: Value, nodes: tuple[Node, ...], scope: Scope) -> list[Subscript]:
    subscripts = []
    for position, node in enumerate(nodes):
        inner = replace(scope, end=(base, position, len(nodes)))
        subscripts.append(_subscript(bare(node), inner))
    return subscripts


def _subscript(node: Node, scope: Scope) -> Subscript:
    ends = (n for n in tree.walk(node) if isinstance(n, tree.Mark) and n.sign == "end")
    end = next((scope.value(mark).code for mark in ends), None)
    match node:
        case tree.Mark(sign=":"):
            return indexing.ALL
        case tree.Range():
            return indexing.sliced(*bounds(node, scope), end, _may_be_negative(node.last))
    return indexing.subscript(scope.value(node), end)


def _may_be_negative(stop: Node) -> bool:
    match stop:
        case tree.Binary(left=tree.Mark()) | tree.Binary(right=tree.Number(text="1")):
            return False
    return isinstance(stop, tree.Binary) and stop.operator == "-"


def _indexed(node: tree.Index, scope: Scope) -> Value:
    base = scope.value(node.base)
    if base.shape is Shape.FUNCTION:
        return call(base, scope.values(node.arguments), scope)
    subscripts = subscripts_of(base, node.arguments, scope)
    if base.shape in (Shape.CELL, Shape.TEXT) and len(subscripts) == 1:
        [only], item = subscripts, base.type.part("")
        is_item = base.shape is Shape.CELL and (node.braces or item.shape is Shape.STRUCT)
        if only.is_list or (only.shape is Shape.SCALAR) != is_item and base.shape is Shape.CELL:
            raise Untranslatable(f"these are several items of {base.shape.value}")
        code = py("x[i]", x=base.code, i=only.code)
        return Value(code, item if is_item else base.type, base.shares)
    return indexing.picked(*indexing.fitted(base, subscripts)) if subscripts else base


def _operations(node: tree.Binary, scope: Scope) -> Value:
    """A chain such as `a + b - c` is deep on its left, so that side is not recursed into."""
    chain = [node]
    while isinstance(chain[-1].left, tree.Binary):
        chain.append(chain[-1].left)
    if len(chain) > MAX_TERMS:
        raise Untranslatable(f"this has more than {MAX_TERMS:,} terms, too many for Python")
    left = scope.value(chain[-1].left)
    for step in reversed(chain):
        if step.operator in ("&&", "||"):
            left = _short_circuit(step.operator == "||", left, step.right, scope)
        else:
            left = binary(step.operator, left, scope.value(step.right))
    try:
        ast.parse(left.source)
    except SyntaxError:  # as when each term needs a call around those before it
        raise Untranslatable("these terms need more nested brackets than Python reads") from None
    return left


def _short_circuit(is_or: bool, left: Value, node: Node, scope: Scope) -> Value:
    """A side that is known to be true or false settles the matter, or else drops out."""

    def settles(test: ast.expr) -> bool:
        return isinstance(test, ast.Constant) and bool(test.value) == is_or

    first, sign = _bare_test(left.as_condition()), ast.Or if is_or else ast.And
    right = left if settles(first) else scope.value(node)
    if settles(last := right.as_condition()):
        return Value(ast.Constant(is_or), FLAG)
    earlier = first.values if isinstance(first, ast.BoolOp) and type(first.op) is sign else [first]
    parts = [part for part in [*earlier, last] if not isinstance(part, ast.Constant)] or [last]
    # As names, since `ast` would put needless brackets round a third comparison.
    tests = [
        ast.Name(ast.unparse(p)) if isinstance(p, ast.Compare | ast.UnaryOp) else p for p in parts
    ]
    code = ast.BoolOp(sign(), tests) if parts[1:] else parts[0]
    are_flags = all(v.element is Element.BOOL and not v.type.maybe_empty for v in (left, right))
    is_flag = are_flags and _bare_test(left.code) is left.code
    return Value(code if is_flag else py("bool(x)", x=code), FLAG)


def _field(struct: Value, key: Value) -> Value:
    if struct.shape is not Shape.STRUCT:
        raise Untranslatable(f"a field is taken from {struct.shape.value}")
    any_field = either(*(kind for _, kind in struct.type.parts))
    kind = any_field if key.text is None else struct.type.part(key.text)
    return Value(py("x[k]", x=struct.code, k=key.code), kind, struct.shares)


def _unary(sign: str, operand: Value) -> Value:
    if sign == "+":
        return operand
    if sign in ("'", ".'"):
        is_conjugated = sign == "'" and operand.element is Element.COMPLEX
        return transposed(apply("conj", [operand]) if is_conjugated else operand)
    if sign == "-" and operand.type.is_whole and (number := constant(operand.code)):
        return whole(-number)
    return apply(sign, [operand])


def _number(text: str) -> Value:
    if text.isascii() and text.isdigit() and int(text) < 2**53:
        return whole(int(text))
    match = re.fullmatch(r"([0-9]*\.?[0-9]*(?:[eEdD][-+]?[0-9]+)?)([ijIJ]?)", text)
    if not match:
        raise Untranslatable(f"pyport has no translation of the number {text}")
    digits = match[1].lower().replace("d", "e") + ("j" if match[2] else "")
    kind = Type(Shape.SCALAR, Element.COMPLEX if match[2] else Element.FLOAT)
    return Value(ast.Name(digits + ".0" if digits.isdigit() else digits), kind)


def _matrix(rows: list[list[Value]]) -> Value:
    joined = [concatenate(",", row) for row in rows]
    table = concatenate(";", joined)
    if table.shape is Shape.TABLE and all(v.shape is Shape.SCALAR for row in rows for v in row):
        code = py("np.array([rows])", rows=[ast.List(codes(row)) for row in rows])
        return Value(code, replace(table.type, maybe_empty=False, has_rows=True))
    return table
