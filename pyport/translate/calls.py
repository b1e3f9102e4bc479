"""Translate a call: of the user's own function, of a handle, or of a built-in."""

import ast
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pyport.core.statements import Node
from pyport.idioms.catalogue import BY_HEAD
from pyport.idioms.statements import LOADERS, OPERATOR_NAMES, SPELLINGS
from pyport.octave import tree
from pyport.octave.observing import Seen
from pyport.octave.scanner import scan
from pyport.translate import printing
from pyport.translate.arguments import argument_count, exists
from pyport.translate.builtins import apply, needs_rows
from pyport.translate.indexing import first_element
from pyport.translate.kinds import (
    FLAG,
    NUMBER,
    RANKS,
    TEXT,
    VECTORS,
    WHOLE,
    Element,
    Shape,
    Type,
    Untranslatable,
    either,
    join,
    several,
    type_of,
)
from pyport.translate.layout import Line
from pyport.translate.operators import binary, concatenate
from pyport.translate.routine import Routine
from pyport.translate.scope import Scope, python_name
from pyport.translate.values import Value, codes, py, shared, string, whole


def named(name: str, nodes: tuple[Node, ...], scope: Scope, count: int, node: Node) -> Value:
    """A call by name. As in Octave, the user's functions come before the built-in ones."""
    if routine := scope.function(name):
        return call(_function(routine), scope.values(nodes), scope)
    if scope.routine.has_variable(name) and not nodes and scope.jumps:
        raise Untranslatable(f"{name} may have no value yet")
    match name, nodes:
        case "bsxfun" | "feval", (tree.Handle(name=inner) | tree.Text(value=inner), *rest):
            return named(inner, tuple(rest), scope, count, node)
        case "bsxfun" | "feval", (function, *rest):
            return call(scope.value(function), scope.values(rest), scope)
        case "nargin", ():
            return argument_count(scope)
        case "nargout", ():
            return whole(len(scope.routine.outputs))
        case "exist", (tree.Text(value=variable), *_):
            return exists(variable, scope)
        case "eval", (code,):
            return _evaluated(scope.value(code), scope, count, node)
        case "mfilename", (tree.Text(value="fullpath"),):
            return _own_path(scope.routine.file.path, scope.program.folder)
        case _, (*rest, tree.Index(base=tree.Name(name=inner), arguments=(last,))) if (
            f"{name}({inner})" in BY_HEAD and inner not in scope.variables and count == 1
        ):
            arguments = scope.values([*rest, last])
            if inner == "size" or arguments[-1].shape is Shape.TABLE:
                return apply(f"{name}({inner})", arguments)
        case "zeros" | "ones" | "reshape" | "repmat", (*rest, tree.Matrix(rows=((a, b),))):
            nodes = (*rest, a, b)
    return _built_in(name, scope.values(nodes), scope, count, node)


def _built_in(name: str, values: list[Value], scope: Scope, count: int, node: Node) -> Value:
    match name, values:
        case _, [left, right] if name in OPERATOR_NAMES:
            return binary(OPERATOR_NAMES[name], left, right)
        case _, [_, *_] if name in LOADERS:
            return loaded(name, values, scope, node)
        case "horzcat" | "vertcat", _:
            return concatenate("," if name == "horzcat" else ";", values)
        case "sprintf", [_, *_]:
            return printing.formatted(values, scope)
        case "deal", [_, _, *_] if len(values) == count:
            kinds = several([value.type for value in values])
            return Value(ast.Tuple(codes(values)), kinds, shared(values))
        case "struct" | "optimset", _:
            return _struct(values[::2], values[1::2])
        case "isfield", [struct, key] if (struct.shape, key.shape) == (Shape.STRUCT, Shape.TEXT):
            return Value(_spelled(name, key, struct), FLAG)
        case "cell", [m, n] if "1" in (m.literal, n.literal):
            return Value(_spelled(name, (m if n.literal == "1" else n).as_int()), Type(Shape.CELL))
        case "fminunc", [function, start, *_]:
            has_gradient = len(call(function, [start], scope).outputs) > 1
            code = _spelled(name, function, start, Value(ast.Constant(has_gradient), FLAG))
            return Value(code, several([replace(start.type, element=Element.FLOAT), NUMBER, WHOLE]))
        case "arrayfun", [function, array] if array.shape in RANKS:
            item = array._replace(type=Type(Shape.SCALAR, array.element))
            if call(function, [item], scope).shape is Shape.SCALAR:
                code = _spelled(name, function, array)
                return Value(code, replace(array.type, element=Element.FLOAT))
        case "integral" | "quad" | "quadgk", [function, _, _] if count == 1:
            call(function, [Value(function.code, NUMBER)], scope)
            return Value(_spelled("integral", *values), NUMBER)
        case "fzero", [function, ends] if ends.shape in VECTORS and count == 1:
            call(function, [Value(function.code, NUMBER)], scope)
            return Value(_spelled(name, *values), NUMBER)
        case "zeros" | "ones", [_, _]:  # as in `ones(size(X), 1)`
            values = [first_element(value) for value in values]
        case "fullfile", [*first, last] if len(first) > 1:
            values = [_built_in(name, first, scope, 1, node), last]
    scope.routine.needs_rows |= needs_rows(name, values, count)
    return apply(name, values, count, has_nan=any(n.text == "1" for n in scope.seen(node, "nan")))


def _struct(keys: list[Value], fields: list[Value]) -> Value:
    names = [key.text for key in keys if key.text is not None]
    if not len(keys) == len(names) == len(fields) or Shape.CELL in (f.shape for f in fields):
        raise Untranslatable("this is not one struct with its fields written out")
    parts = tuple((name, field.type) for name, field in zip(names, fields, strict=True))
    code = ast.Dict([*codes(keys)], codes(fields))
    return Value(code, Type(Shape.STRUCT, parts=parts), shared(fields))


def _own_path(file: Path, folder: Path | None) -> Value:
    """The way to the Octave file from the folder of the draft, or else from the working one."""
    way = file.resolve().with_suffix("")
    with suppress(ValueError):  # there is none from another drive
        way = Path(os.path.relpath(way, (folder or Path()).resolve()))
    spelling = "mfilename" if folder else "make_absolute_filename"
    return Value(_spelled(spelling, string(way.as_posix())), TEXT)


def _spelled(name: str, *values: Value) -> ast.expr:
    return py(SPELLINGS[name], **{k: value.code for k, value in zip("abc", values, strict=False)})


def loaded(name: str, values: list[Value], scope: Scope, node: Node) -> Value:
    """What a data file holds. Octave's run told its format."""
    notes = scope.seen(node, name)
    formats = {note.text for note in notes}
    if len(formats) != 1 or not formats <= LOADERS[name].keys() or values[1:]:
        raise Untranslatable("the file is not one of plain numbers or in MATLAB's format")
    code = py(LOADERS[name][formats.pop()], text=values[0].code)
    return Value(code, either(*map(type_of, notes)))


def _evaluated(code: Value, scope: Scope, count: int, node: Node) -> Value:
    """`eval` of a text that was always the same. The draft makes sure that it still is."""
    texts = [note.text for note in scope.seen(node, "eval")]
    statements = scan(texts[0]) if len(texts) == 1 else []
    if len(statements) != 1 or not isinstance(statements[0].node, tree.Evaluate):
        raise Untranslatable("eval is not given the same expression each time")
    scope.before.append(Line(f"assert {code.source} == {string(texts[0]).source}"))
    return scope.evaluate(statements[0].node.value, scope, count)


def _function(routine: Routine) -> Value:
    kind = Type(Shape.FUNCTION, functions=frozenset([routine]))
    return Value(ast.Name(python_name(routine.name)), kind)


def call(function: Value, arguments: list[Value], scope: Scope) -> Value:
    routines = [routine for routine in function.type.functions if isinstance(routine, Routine)]
    if seen := [note for note in function.type.functions if isinstance(note, Seen)]:
        return Value(py("f(x)", f=function.code, x=codes(arguments)), _like_before(seen, arguments))
    if not routines or any(argument.shape is Shape.UNKNOWN for argument in arguments):
        raise Untranslatable("the function or the shape of one of its arguments is not known")
    given = tuple(argument.type for argument in arguments)
    forms = [scope.program.called(routine, given) for routine in routines]
    if len({wanted for wanted, _ in forms}) > 1:
        raise Untranslatable("the functions that this may be take arguments of different shapes")
    scope.routine.needs_rows |= any(routine.needs_rows for routine in routines)
    code = py("f(x)", f=function.code, x=codes(map(Value.converted, arguments, forms[0][0])))
    returned = arguments if any(routine.may_return_argument for routine in routines) else []
    return Value(code, either(*(result for _, result in forms)), shared(returned))


def _like_before(calls: list[Seen], arguments: list[Value]) -> Type:
    """What a function from outside gives: the shape of one of its arguments, or always the same."""
    takes, gives = ([[part for _, part in c.parts[k][1].parts] for c in calls] for k in (0, 1))
    outputs = []
    for k in range(max(map(len, gives))):
        pairs = [(taken, given[k]) for taken, given in zip(takes, gives, strict=True) if given[k:]]
        kind = join(*(type_of(result) for _, result in pairs))
        for at, argument in enumerate(arguments):
            if all(taken[at:] and taken[at].size == result.size for taken, result in pairs):
                kind = replace(kind, shape=argument.shape)
        outputs.append(kind)
    return several(outputs)


def handle(node: tree.Handle | tree.Lambda, scope: Scope) -> Value:
    if isinstance(node, tree.Handle):
        if routine := scope.function(node.name):
            scope.program.need(routine)
            return _function(routine)
        if all(len(form.parameters) != 1 for _, form in BY_HEAD.get(node.name, [])):
            raise Untranslatable(f"pyport has no translation of @{node.name}")
    routine = scope.program.anonymous(node, scope)
    names = scope.program.parameters(routine)
    # Octave keeps the values that variables have now; Python would look them up at each call.
    for name in routine.captured:
        if scope.routine.any_after(node, scope.routine.writes[name].values()):
            copy = ".copy()" if scope.routine.is_altered(name, node) else ""
            names.append(f"{scope.name(name)}={scope.name(name)}{copy}")
    code = py(f"lambda {', '.join(names)}: BODY", BODY=scope.program.anonymous_body(routine))
    return Value(code, _function(routine).type)
