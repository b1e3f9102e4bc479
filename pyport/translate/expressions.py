"""Translate an expression."""

import ast
import re
from dataclasses import replace

from pyport.core.statements import Node
from pyport.octave import tree
from pyport.translate import indexing
from pyport.translate.builtins import apply
from pyport.translate.calls import call, handle, is_given, named
from pyport.translate.indexing import Subscript
from pyport.translate.kinds import FLAG, Element, Shape, Type, Untranslatable, either
from pyport.translate.operators import binary, colon, concatenate, transposed
from pyport.translate.scope import Scope
from pyport.translate.values import Value, constant, py, string, truth, whole

MAX_TERMS = 1000


def evaluate(node: Node, scope: Scope, count: int) -> list[Value]:
    """A value for each output that is asked for, or one of the shape SEVERAL."""
    match node:
        case tree.Name(name=name) if name in scope.variables:
            return [scope.read(name)]
        case tree.Name(name=name):
            return named(name, (), scope, count, node)
        case tree.Index(base=tree.Name(name=name), braces=False) if name not in scope.variables:
            return named(name, node.arguments, scope, count, node)
        case tree.Index():
            return [_indexed(node, scope)]
        case tree.Binary(
            operator="<" | "<=" | ">" | ">=" | "==" | "!=" as sign,
            left=tree.Name(name="nargin"),
            right=tree.Number(text=text),
        ) if text.isdigit():
            return [_argument_test(sign, int(text), scope)]
        case tree.Binary():
            return [_operations(node, scope)]
        case tree.Number(text=text):
            return [_number(text)]
        case tree.Text(value=text):
            return [string(text)]
        case tree.Mark(sign="end") if scope.ends:
            return [indexing.extent(*scope.ends[-1])]
        case tree.Unary(operator=sign, operand=operand):
            return [_unary(sign, scope.value(operand))]
        case tree.Range():
            return [colon(*bounds(node, scope))]
        case tree.Field(base=base, name=name):
            struct = scope.value(base)
            key = string(name) if isinstance(name, str) else scope.value(name)
            if struct.shape is not Shape.STRUCT:
                raise Untranslatable(f"a field is taken from {struct.shape.value}")
            any_field = either(*(kind for _, kind in struct.type.parts))
            kind = any_field if key.text is None else struct.type.part(key.text)
            return [Value(py("x[k]", x=struct.code, k=key.code), kind, struct.shares)]
        case tree.Matrix(rows=rows, braces=False):
            return [_matrix([[scope.value(item) for item in row] for row in rows])]
        case tree.Matrix(rows=rows) if len(rows) <= 1 or max(map(len, rows)) == 1:
            items = [scope.value(item) for row in rows for item in row]
            kind = Type(Shape.CELL, parts=(("", either(*(item.type for item in items))),))
            shares = frozenset(name for item in items for name in item.shares)
            return [Value(py("[x]", x=[item.code for item in items]), kind, shares)]
        case tree.Handle() | tree.Lambda():
            return [handle(node, scope)]
    raise Untranslatable("pyport has no translation of this form of expression")


def bounds(node: tree.Range, scope: Scope) -> tuple[Value, Value | None, Value]:
    """Of an array, a range takes the first element, as in `1:size(x)`."""
    first, last = (indexing.first_element(scope.value(end)) for end in (node.first, node.last))
    return first, indexing.first_element(scope.value(node.step)) if node.step else None, last


def condition(node: Node, scope: Scope) -> ast.expr:
    match code := truth(scope.value(node)):
        case ast.Call(ast.Name("bool"), [inner]):
            return inner
    return code


def subscripts_of(base: Value, nodes: tuple[Node, ...], scope: Scope) -> list[Subscript]:
    subscripts = []
    for position, node in enumerate(nodes):
        while isinstance(node, tree.Matrix) and [len(row) for row in node.rows] == [1]:
            node = node.rows[0][0]
        scope.ends.append((base, position, len(nodes)))
        try:
            has_end = any(isinstance(n, tree.Mark) and n.sign == "end" for n in tree.walk(node))
            end = indexing.extent(*scope.ends[-1]).code if has_end else None
            if isinstance(node, tree.Mark) and node.sign == ":":
                subscripts.append(indexing.ALL)
            elif isinstance(node, tree.Range):
                subscripts.append(
                    indexing.sliced(*bounds(node, scope), end, _may_be_negative(node.last))
                )
            else:
                subscripts.append(indexing.subscript(scope.value(node), end))
        finally:
            scope.ends.pop()
    return subscripts


def _may_be_negative(stop: Node) -> bool:
    match stop:
        case tree.Binary(left=tree.Mark()) | tree.Binary(right=tree.Number(text="1")):
            return False
    return isinstance(stop, tree.Binary) and stop.operator == "-"


def _indexed(node: tree.Index, scope: Scope) -> Value:
    base = scope.value(node.base)
    if base.shape is Shape.FUNCTION:
        return call(base, [scope.value(argument) for argument in node.arguments], scope)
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
    return left


def _short_circuit(is_or: bool, left: Value, node: Node, scope: Scope) -> Value:
    first = truth(left)
    if isinstance(first, ast.Constant) and bool(first.value) == is_or:
        return Value(ast.Constant(is_or), FLAG)
    right = scope.value(node)
    sign = ast.Or() if is_or else ast.And()
    parts = (
        first.values if isinstance(first, ast.BoolOp) and type(first.op) is type(sign) else [first]
    )
    parts = [part for part in parts if not isinstance(part, ast.Constant)]
    last = truth(right)
    if isinstance(last, ast.Constant) and bool(last.value) == is_or:
        parts = []
    parts += [last] if not parts or not isinstance(last, ast.Constant) else []
    # As names, since `ast` would put needless brackets round a third comparison.
    tests = [
        ast.Name(ast.unparse(p)) if isinstance(p, ast.Compare | ast.UnaryOp) else p for p in parts
    ]
    code = ast.BoolOp(sign, tests) if parts[1:] else parts[0]
    are_flags = all(
        v.type.element is Element.BOOL and not v.type.maybe_empty for v in (left, right)
    )
    return Value(code if are_flags else py("bool(x)", x=code), FLAG)


def _argument_test(sign: str, count: int, scope: Scope) -> Value:
    """`nargin < 3`, as a test of the third argument."""
    test = is_given(count + (sign in (">", "<=")), scope)
    if sign in ("==", "!=") and count < len(scope.routine.parameters):
        no_more = _unary("!", is_given(count + 1, scope))
        test = Value(py("a and b", a=test.code, b=no_more.code), FLAG) if count else no_more
    return test if sign in (">", ">=", "==") else _unary("!", test)


def _unary(sign: str, operand: Value) -> Value:
    if sign == "+":
        return operand
    if sign in ("'", ".'"):
        is_conjugated = sign == "'" and operand.type.element is Element.COMPLEX
        return transposed(apply("conj", [operand])[0] if is_conjugated else operand)
    if sign == "-" and operand.type.is_whole and (number := constant(operand.code)):
        return whole(-number)
    return apply(sign, [operand])[0]


def _number(text: str) -> Value:
    if text.isascii() and text.isdigit() and int(text) < 2**53:
        return whole(int(text))
    match = re.fullmatch(r"([0-9]*\.?[0-9]*(?:[eEdD][-+]?[0-9]+)?)([ijIJ]?)", text)
    if not match:
        raise Untranslatable(f"pyport has no translation of the number {text}")
    digits = match[1].lower().replace("d", "e") + ("j" if match[2] else "")
    digits = re.sub(r"\.(?!\d)", ".0", re.sub(r"^\.", "0.", digits))
    kind = Type(Shape.SCALAR, Element.COMPLEX if match[2] else Element.FLOAT)
    return Value(ast.Name(digits + ".0" if digits.isdigit() else digits), kind)


def _matrix(rows: list[list[Value]]) -> Value:
    joined = [concatenate(",", row) for row in rows]
    table = concatenate(";", joined)
    items = [item for row in rows for item in row]
    if table.shape is Shape.TABLE and all(item.shape is Shape.SCALAR for item in items):
        assert isinstance(joined[0].code, ast.Call)
        lists = [py("[x]", x=[item.code for item in row]) for row in rows]
        code = py("f([rows])", f=joined[0].code.func, rows=lists)
        return Value(code, replace(table.type, maybe_empty=False))
    return table
