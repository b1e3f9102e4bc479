"""Translate an assignment, with the copies and the growth that Octave does unasked."""

import ast
from dataclasses import replace

from pyport.core.statements import Node
from pyport.octave import tree
from pyport.translate import indexing
from pyport.translate.expressions import subscripts_of
from pyport.translate.indexing import Subscript
from pyport.translate.kinds import (
    EMPTY,
    RANKS,
    Element,
    Shape,
    Type,
    Untranslatable,
    either,
    several,
)
from pyport.translate.operators import binary, concatenate
from pyport.translate.scope import Line, Scope, indented
from pyport.translate.values import (
    Value,
    as_scalar,
    as_table,
    convert,
    plus,
    py,
    same,
    split,
    string,
)

_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}


def assignment(node: tree.Assign, scope: Scope) -> list[Line]:
    targets, source = node.targets, node.value
    if "varargout" in map(tree.root, targets):
        raise Untranslatable("a Python function cannot tell how many outputs are wanted")
    if isinstance(source, tree.Assign):  # `a = b = 0`
        return assignment(source, scope) + assignment(replace(node, value=source.targets[0]), scope)
    if node.operator:
        values = [binary(node.operator, scope.value(targets[0]), scope.value(source))]
    else:
        values = scope.evaluate(source, scope, len(targets))
    is_tuple = values[0].shape is Shape.SEVERAL
    if len(values[0].type.parts if is_tuple else values) < len(targets):
        raise Untranslatable("there are fewer values than targets")
    if is_tuple and all(isinstance(target, tree.Name | tree.Mark) for target in targets):
        lines = _unpacked(targets, values[0], node, scope)
    elif is_tuple and len(targets) == 1:
        lines = _assigned(targets[0], scope.value(source), node, scope)
    else:
        lines = _one_by_one(targets, values, node, scope)
    for name in filter(None, map(tree.root, targets if node.shown else ())):
        lines.append(Line(f'print("{name} =", {scope.read(name).source})'))
    return lines


def _unpacked(targets: tuple[Node, ...], value: Value, node: Node, scope: Scope) -> list[Line]:
    names = [tree.root(target) for target in targets]
    bound = [scope.name(name) if name else "_" for name in names]
    bound += ["_"] * (len(value.type.parts) - len(names))
    lines = [Line(f"{', '.join(bound)} = {value.source}", binds=tuple(bound))]
    for name, (_, kind) in zip(names, value.type.parts, strict=False):
        scope.variables[name] = kind
        kept = _kept(name, scope.read(name)._replace(shares=value.shares), node, scope)
        lines += bind(name, kept, scope) if name else []
    return lines


def _one_by_one(
    targets: tuple[Node, ...], values: list[Value], node: tree.Assign, scope: Scope
) -> list[Line]:
    lines = []
    names = [tree.root(target) for target in targets]
    is_entangled = set(names[:-1]) & set(tree.names(node.value))
    if values[0].shape is Shape.SEVERAL or is_entangled:  # all are found before any is assigned
        if values[0].shape is not Shape.SEVERAL:
            shares = frozenset(name for value in values for name in value.shares)
            code = py("(x,)", x=[value.code for value in values])
            values = [Value(code, several([value.type for value in values]), shares)]
        if all(isinstance(target, tree.Name | tree.Mark) for target in targets):
            return _unpacked(targets, values[0], node, scope)
        outputs = scope.fresh("outputs")
        lines.append(Line(f"{outputs} = {values[0].source}"))
        kinds = enumerate(values[0].type.parts)
        values = [Value(py(f"{outputs}[{k}]"), kind, values[0].shares) for k, (_, kind) in kinds]
    for name, target, value in zip(names, targets, values, strict=False):
        is_wanted = len(targets) == 1 or node.shown or scope.routine.node is None
        if name and (is_wanted or scope.routine.is_read(name, node)):
            lines += _assigned(target, value, node, scope)
    return lines


def _assigned(target: Node, value: Value, node: tree.Assign, scope: Scope) -> list[Line]:
    if not isinstance(target, tree.Name):
        return _stored(target, value, node, scope)
    name = target.name
    if isinstance(value.code, ast.Lambda):
        scope.variables[name] = value.type
        header = Line(f"def {scope.name(name)}({ast.unparse(value.code.args)}):")
        return [Line(), header, *indented([Line(f"return {ast.unparse(value.code.body)}")]), Line()]
    if value.type.element is Element.INT and split(value.code)[1] == 1 and _is_index(name, scope):
        value = value._replace(code=plus(value.code, -1), type=replace(value.type, shift=1))
    if value.literal == "0":
        value = value._replace(type=replace(value.type, maybe_empty=True))
    in_place = bool(node.operator) and value.shape is Shape.SCALAR
    return bind(name, _kept(name, value, node, scope), scope, in_place=in_place)


def _is_index(name: str, scope: Scope) -> bool:
    """Whether a variable is a position that only subscripts use, and so may count from 0."""
    routine = scope.routine
    sources = (by for target, by in routine.writes if tree.root(target) == name)
    are_found = all(
        isinstance(by, tree.Assign) and isinstance(by.value, tree.Index) for by in sources
    )
    uses = [read in routine.subscripts for read in routine.reads if read.name == name]
    return bool(routine.node) and name not in routine.outputs and are_found and any(uses)


def bind(name: str, value: Value, scope: Scope, *, in_place: bool = False) -> list[Line]:
    scope.variables[name] = value.type
    variable = ast.Name(scope.name(name))
    if same(variable, value.code):
        return []
    return [
        Line(_written(variable, value.code, in_place), binds=() if in_place else (variable.id,))
    ]


def _written(target: ast.expr, code: ast.expr, in_place: bool) -> str:
    if (
        in_place
        and isinstance(code, ast.BinOp)
        and type(code.op) in _SIGNS
        and same(code.left, target)
    ):
        return f"{ast.unparse(target)} {_SIGNS[type(code.op)]}= {ast.unparse(code.right)}"
    return f"{ast.unparse(target)} = {ast.unparse(code)}"


def _kept(name: str, value: Value, node: Node, scope: Scope) -> Value:
    """A copy of the value, if it would share memory with a variable and either is altered."""
    routine = scope.routine
    others = {other for other in value.shares if other != name or other in routine.parameters}
    if others and any(routine.is_altered(variable, node) for variable in {name, *others}):
        return copied(value, is_argument=bool(others & {*routine.parameters}))
    routine.may_return_argument |= bool(others) and name in routine.outputs
    return value


def copied(value: Value, *, is_argument: bool) -> Value:
    """An argument may be an array of ints, which would cut what is stored in it."""
    if value.shape in (Shape.STRUCT, Shape.CELL):
        template = "copy.deepcopy(x)"
    elif not value.type.is_array:
        return value
    else:
        is_float = value.type.element is Element.FLOAT
        template = "x.astype(float, copy=True)" if is_argument and is_float else "x.copy()"
    return Value(py(template, x=value.code), value.type)


def _stored(target: Node, value: Value, node: tree.Assign, scope: Scope) -> list[Line]:
    """An assignment to a part of a variable."""
    if not isinstance(target, tree.Index | tree.Field):
        raise Untranslatable("pyport has no translation of this target")
    if isinstance(target, tree.Field) and isinstance(target.base, tree.Field):
        outer = scope.value(target.base.base)
        if isinstance(target.base.name, str) and target.base.name not in dict(outer.type.parts):
            empty = Value(py("{}"), Type(Shape.STRUCT))
            return _stored(target.base, empty, node, scope) + _stored(target, value, node, scope)
    base = scope.value(target.base)
    if isinstance(target, tree.Index) and base.shape in RANKS and not target.braces:
        return _elements_stored(target, base, value, node, scope)
    if value.shares:
        value = (
            _kept(tree.root(target), value, node, scope)
            if _is_altered(target, value, node, scope)
            else value
        )
    if (
        isinstance(target, tree.Field)
        and isinstance(target.name, str)
        and base.shape is Shape.STRUCT
    ):
        parts = dict(base.type.parts) | {target.name: value.type}
        _retype(target.base, replace(base.type, parts=tuple(parts.items())), scope)
        place = py("x[k]", x=base.code, k=string(target.name).code)
        return [Line(_written(place, value.code, bool(node.operator) and not value.type.is_array))]
    if isinstance(target, tree.Index) and target.braces and base.shape is Shape.CELL:
        only, *others = subscripts_of(base, target.arguments, scope)
        if only.shape is Shape.SCALAR and only.reach and not others:
            item = either(*dict(base.type.parts).values(), value.type)
            _retype(target.base, replace(base.type, parts=(("", item),)), scope)
            if only.is_next:
                return [Line(f"{base.source}.append({value.source})")]
            room = py("[np.zeros(0)] * (n - len(x))", n=only.reach, x=base.code)
            grown = [Line(f"{base.source} += {ast.unparse(room)}")] * _grows(base, node, scope)
            return [*grown, Line(_written(py("x[i]", x=base.code, i=only.code), value.code, False))]
    raise Untranslatable(f"pyport has no translation of this assignment into {base.shape.value}")


def _is_altered(target: Node, value: Value, node: Node, scope: Scope) -> bool:
    """Whether a value that goes into a struct or a cell may be altered, there or where it was."""
    parts = (part for part, _ in scope.routine.writes if isinstance(part, tree.Index | tree.Field))
    deep = {tree.root(part) for part in parts if not isinstance(part.base, tree.Name)}
    return tree.root(target) in deep or any(scope.routine.is_altered(n, node) for n in value.shares)


def _retype(place: Node, kind: Type, scope: Scope) -> None:
    if isinstance(place, tree.Name):
        scope.variables[place.name] = kind
    elif isinstance(place, tree.Field | tree.Index):
        outer = scope.value(place.base).type
        key = place.name if isinstance(place, tree.Field) and isinstance(place.name, str) else ""
        parts = dict(outer.parts) | {key: kind if key else either(outer.part(""), kind)}
        _retype(place.base, replace(outer, parts=tuple(parts.items())), scope)


def _grows(base: Value, node: Node, scope: Scope) -> bool:
    return base.type.maybe_empty or bool(scope.seen(node, "growth"))


def _elements_stored(
    target: tree.Index, base: Value, value: Value, node: tree.Assign, scope: Scope
) -> list[Line]:
    if value.shape not in RANKS or Element.SIZED in (base.type.element, value.type.element):
        raise Untranslatable("what is stored is not known to be doubles")
    given = subscripts_of(base, target.arguments, scope)
    if len(given) == 1 and base.shape in (Shape.EMPTY, Shape.SCALAR):
        array, subscripts = convert(base, replace(base.type, shape=Shape.ROW)), given
    else:
        array, subscripts = indexing.fitted(base, given)

    def rebound(new: Value) -> list[Line]:
        _retype(target.base, new.type, scope)
        return [] if same(base.code, new.code) else [Line(_written(base.code, new.code, False))]

    if value.literal == "[]":
        return rebound(indexing.deleted(array, subscripts))
    if appended := _appended(base, given, value):
        return rebound(appended)
    held, element = array.type.element, value.type.element
    if held is not Element.BOOL and element > Element.INT:  # a logical array stays logical
        array = convert(array, replace(array.type, element=max(held, element, Element.FLOAT)))
    if _grows(base, node, scope) and len(subscripts) == RANKS[array.shape]:
        sizes = [
            part.reach or _length(value, axis, subscripts) for axis, part in enumerate(subscripts)
        ]
        array = array._replace(code=py("grown(x, sizes)", x=array.code, sizes=sizes))
    lines = rebound(array)
    place = indexing.picked(array._replace(code=base.code), subscripts, to_store=True)
    if (
        value.shape is Shape.SCALAR
        and subscripts[0].is_mask
        and not subscripts[1:]
        and subscripts[0].shape is array.shape
    ):
        place = place._replace(code=py("x[i]", x=base.code, i=subscripts[0].code))
    elif place.shape is Shape.SCALAR:
        value = as_scalar(value)
    elif place.shape is Shape.TABLE and value.shape in (Shape.COLUMN, Shape.VECTOR):
        value = as_table(value)
    elif place.shape is not Shape.TABLE and value.shape is Shape.TABLE:
        value = indexing.picked(value, [indexing.ALL])
    in_place = bool(node.operator) and held is not Element.BOOL
    return [*lines, Line(_written(place.code, value.code, in_place))]


def _length(value: Value, axis: int, subscripts: list[Subscript]) -> ast.expr:
    """The size that a colon takes from the value that is stored."""
    if value.shape is Shape.TABLE and subscripts[1:]:
        return indexing.extent(value, axis, 2).code
    return indexing.extent(value, 0, 1).code if value.type.is_array else ast.Constant(1)


def _appended(base: Value, subscripts: list[Subscript], value: Value) -> Value | None:
    """`x(end + 1) = ...`, `x(:, end + 1) = ...` or `x(end + 1, :) = ...`."""
    signs = {"+": "," if base.shape is not Shape.COLUMN else ";", ":+": ",", "+:": ";"}
    key = "".join("+" if part.is_next else ":" if part.is_all else "?" for part in subscripts)
    if key not in signs or (value.shape is Shape.SCALAR) != (key == "+"):
        return None
    if key != "+" and value.shape is not Shape.TABLE:
        value = value._replace(
            type=replace(value.type, shape=Shape.COLUMN if key == ":+" else Shape.ROW)
        )
    return concatenate(signs[key], [base, value])


def started(node: Node, scope: Scope) -> list[Line]:
    """Octave makes a variable when a part of it is first assigned; Python needs it made first."""
    lines, made = [], set(scope.variables)
    for statement in tree.walk(node):
        for target in statement.targets if isinstance(statement, tree.Assign) else ():
            name = tree.root(target)
            while isinstance(target, tree.Index | tree.Field) and not isinstance(
                target.base, tree.Name
            ):
                target = target.base
            if name not in made and isinstance(target, tree.Field):
                lines += bind(name, Value(py("{}"), Type(Shape.STRUCT)), scope)
            elif name not in made and isinstance(target, tree.Index):
                cell = Value(py("[]"), replace(EMPTY, shape=Shape.CELL))
                lines += bind(name, cell if target.braces else concatenate(",", []), scope)
            made.add(name)
    return lines
