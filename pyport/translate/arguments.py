"""Translate `nargin` and `exist`. In Python, an argument that was not given is None."""

import ast

from pyport.octave import tree
from pyport.translate.builtins import COMPARISONS, apply
from pyport.translate.kinds import FLAG, WHOLE, Untranslatable
from pyport.translate.scope import Scope
from pyport.translate.values import Value, py


def argument_count(scope: Scope) -> Value:
    required = scope.program.required(scope.routine)
    given = (f"({name} is not None)" for name in _parameters(scope)[required:])
    return Value(py(" + ".join([str(required), *given])), WHOLE)


def argument_test(node: tree.Binary, scope: Scope) -> Value | None:
    """`nargin < 3`, as a test of the third argument."""
    is_nargin = isinstance(node.left, tree.Name) and node.left.name == "nargin"
    digits = node.right.text if isinstance(node.right, tree.Number) else ""
    if not (is_nargin and node.operator in COMPARISONS and digits.isdigit()):
        return None
    sign, count = node.operator, int(digits)
    test = _is_given(count + (sign in (">", "<=")), scope)
    if sign in ("==", "!=") and count < len(scope.routine.parameters):
        no_more = apply("!", [_is_given(count + 1, scope)])
        test = Value(py("a and b", a=test.code, b=no_more.code), FLAG) if count else no_more
    return test if sign in (">", ">=", "==") else apply("!", [test])


def exists(name: str, scope: Scope) -> Value:
    if name in scope.routine.parameters:
        return _is_given(scope.routine.parameters.index(name) + 1, scope)
    if name != "OCTAVE_VERSION":
        raise Untranslatable("pyport translates exist only for a function's arguments")
    return Value(ast.Constant(True), FLAG)


def _is_given(count: int, scope: Scope) -> Value:
    """Whether a call has this many arguments or more."""
    parameters = _parameters(scope)
    if not 0 < count <= len(parameters):
        return Value(ast.Constant(count <= 0), FLAG)
    scope.program.allow(scope.routine, count - 1)
    return Value(py(f"{parameters[count - 1]} is not None"), FLAG)


def _parameters(scope: Scope) -> list[str]:
    if "varargin" in scope.routine.parameters:
        raise Untranslatable("pyport has no translation of nargin together with varargin")
    return scope.program.parameters(scope.routine)
