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
from pyport.translate.builtins import apply
from pyport.translate.indexing import first_element
from pyport.translate.kinds import (
    FLAG,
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
from pyport.translate.operators import binary, concatenate
from pyport.translate.scope import Line, Routine, Scope, python_name
from pyport.translate.values import Value, as_int, constant, convert, py, string, whole


def named(name: str, nodes: tuple[Node, ...], scope: Scope, count: int, node: Node) -> list[Value]:
    """A call by name. As in Octave, the user's functions come before the built-in ones."""
    program = scope.program
    if routine := program.find(name, scope.routine):
        return [call(_function(routine), [scope.value(n) for n in nodes], scope)]
    if name in scope.routine.variables and not nodes and scope.jumps:
        raise Untranslatable(f"{name} may have no value yet")
    match name, nodes:
        case "bsxfun" | "feval", (tree.Handle(name=inner) | tree.Text(value=inner), *rest):
            return named(inner, tuple(rest), scope, count, node)
        case "bsxfun" | "feval", (function, *rest):
            arguments = [scope.value(n) for n in rest]
            return [call(scope.value(function), arguments, scope)]
        case "nargin" | "nargout", ():
            return [
                _argument_count(scope) if name == "nargin" else whole(len(scope.routine.outputs))
            ]
        case "exist", (tree.Text(value=variable), *_):
            return [_exists(variable, scope)]
        case "eval", (code,):
            return _evaluated(scope.value(code), scope, count, node)
        case "mfilename", (tree.Text(value="fullpath"),):
            return [_own_path(scope.routine.file.path, program.folder)]
        case _, (*_, tree.Index(base=tree.Name(name=inner), arguments=(last,))) if (
            f"{name}({inner})" in BY_HEAD and inner not in scope.variables and count == 1
        ):
            arguments = [scope.value(n) for n in (*nodes[:-1], last)]
            if inner == "size" or arguments[-1].shape is Shape.TABLE:
                return apply(f"{name}({inner})", arguments)
        case "zeros" | "ones" | "reshape" | "repmat", (*rest, tree.Matrix(rows=((a, b),))):
            nodes = (*rest, a, b)
    return _built_in(name, [scope.value(n) for n in nodes], scope, count, node)


def _built_in(name: str, values: list[Value], scope: Scope, count: int, node: Node) -> list[Value]:
    if name in OPERATOR_NAMES and len(values) == 2:
        return [binary(OPERATOR_NAMES[name], *values)]
    if name in ("zeros", "ones") and len(values) == 2:  # as in `ones(size(X), 1)`
        values = [first_element(value) for value in values]
    if name in ("horzcat", "vertcat"):
        return [concatenate("," if name == "horzcat" else ";", values)]
    if name == "sprintf" and values:
        return [printing.formatted(values, scope)]
    if name == "deal" and len(values) == count:
        return values
    if name in LOADERS and values:
        return [loaded(name, values, scope, node)]
    keys = [value.text for value in values[::2]]
    if name in ("struct", "optimset") and None not in keys and len(values) % 2 == 0:
        fields = values[1::2]
        if all(value.shape is not Shape.CELL for value in fields):
            code: ast.expr = ast.Dict(
                [value.code for value in values[::2]], [v.code for v in fields]
            )
            parts = tuple((key or "", v.type) for key, v in zip(keys, fields, strict=True))
            shares = frozenset(name for value in fields for name in value.shares)
            return [Value(code, Type(Shape.STRUCT, parts=parts), shares)]
    match name, values:
        case "isfield", [struct, key] if (struct.shape, key.shape) == (Shape.STRUCT, Shape.TEXT):
            return [Value(_spelled(name, key, struct), FLAG)]
        case "cell", [m, n] if 1 in (constant(m.code), constant(n.code)):
            size = m if constant(n.code) == 1 else n
            return [Value(_spelled(name, as_int(size)), Type(Shape.CELL))]
        case "fminunc", [function, start, *_]:
            parts = call(function, [start], scope).type.parts
            code = _spelled(name, function, start, Value(ast.Constant(len(parts) > 1), FLAG))
            kinds = replace(start.type, element=Element.FLOAT), Type(Shape.SCALAR), WHOLE
            return [Value(code, several(kinds))]
        case "arrayfun", [function, array] if array.shape in RANKS:
            item = array._replace(type=Type(Shape.SCALAR, array.type.element))
            if call(function, [item], scope).shape is Shape.SCALAR:
                code = _spelled(name, function, array)
                return [Value(code, replace(array.type, element=Element.FLOAT))]
        case "integral" | "quad" | "quadgk", [function, _, _] if count == 1:
            call(function, [Value(function.code, Type(Shape.SCALAR))], scope)
            return [Value(_spelled("integral", *values), Type(Shape.SCALAR))]
        case "fzero", [function, ends] if ends.shape in VECTORS and count == 1:
            call(function, [Value(function.code, Type(Shape.SCALAR))], scope)
            return [Value(_spelled(name, *values), Type(Shape.SCALAR))]
        case "fullfile", [_, _, _, *_]:
            values = [_built_in(name, values[:-1], scope, 1, node)[0], values[-1]]
    return apply(name, values, count, has_nan=any(n.text == "1" for n in scope.seen(node, "nan")))


def _own_path(file: Path, folder: Path | None) -> Value:
    """The way to the Octave file from the folder of the draft, or else from the working one."""
    way = file.resolve().with_suffix("")
    with suppress(ValueError):  # there is none from another drive
        way = Path(os.path.relpath(way, (folder or Path()).resolve()))
    return Value(
        _spelled("mfilename" if folder else "make_absolute_filename", string(way.as_posix())), TEXT
    )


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


def _evaluated(code: Value, scope: Scope, count: int, node: Node) -> list[Value]:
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
        code = py("f(x)", f=function.code, x=[argument.code for argument in arguments])
        return Value(code, _like_before(seen, arguments))
    if not routines or any(argument.shape is Shape.UNKNOWN for argument in arguments):
        raise Untranslatable("the function or the shape of one of its arguments is not known")
    given = tuple(argument.type for argument in arguments)
    forms = [scope.program.called(routine, given) for routine in routines]
    if len({wanted for wanted, _ in forms}) > 1:
        raise Untranslatable("the functions that this may be take arguments of different shapes")
    codes = [convert(a, kind).code for a, kind in zip(arguments, forms[0][0], strict=False)]
    returns_argument = any(routine.may_return_argument for routine in routines)
    shares = frozenset(name for a in arguments for name in a.shares if returns_argument)
    result = either(*(result for _, result in forms))
    return Value(py("f(x)", f=function.code, x=codes), result, shares)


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
        if routine := scope.program.find(node.name, scope.routine):
            scope.program.need(routine)
            return _function(routine)
        if all(len(form.parameters) != 1 for _, form in BY_HEAD.get(node.name, [])):
            raise Untranslatable(f"pyport has no translation of @{node.name}")
    routine = scope.program.anonymous(node, scope)
    names = [scope.name(name) for name in routine.parameters]
    # Octave keeps the values that variables have now; Python would look them up at each call.
    later = scope.routine.later(node)
    for name in routine.captured:
        if any(tree.root(target) == name and later(by) for target, by in scope.routine.writes):
            copy = ".copy()" if scope.routine.is_altered(name, node) else ""
            names.append(f"{scope.name(name)}={scope.name(name)}{copy}")
    code = py(f"lambda {', '.join(names)}: BODY", BODY=scope.program.anonymous_body(routine))
    return Value(code, _function(routine).type)


def _argument_count(scope: Scope) -> Value:
    required = scope.program.required(scope.routine)
    is_given(0, scope)  # which refuses varargin
    given = (f"({scope.name(name)} is not None)" for name in scope.routine.parameters[required:])
    return Value(py(" + ".join([str(required), *given])), WHOLE)


def is_given(count: int, scope: Scope) -> Value:
    """Whether a call has this many arguments or more."""
    routine = scope.routine
    if "varargin" in routine.parameters:
        raise Untranslatable("pyport has no translation of nargin together with varargin")
    if not 0 < count <= len(routine.parameters):
        return Value(ast.Constant(count <= 0), FLAG)
    scope.program.fewest[routine] = min(scope.program.required(routine), count - 1)
    return Value(py(f"{scope.name(routine.parameters[count - 1])} is not None"), FLAG)


def _exists(name: str, scope: Scope) -> Value:
    if name in scope.routine.parameters:
        return is_given(scope.routine.parameters.index(name) + 1, scope)
    if name != "OCTAVE_VERSION":
        raise Untranslatable("pyport translates exist only for a function's arguments")
    return Value(ast.Constant(True), FLAG)
