"""Find the catalogue's wrong forms in a port, and the smallest edits that make them right."""

import ast
import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from pyport.idioms.catalogue import IDIOMS
from pyport.idioms.edits import missing_copy
from pyport.idioms.entry import KINDS, Edits, Form, Idiom, Kind, filled, means
from pyport.idioms.removed import REMOVED
from pyport.idioms.slips import BRACKETS, SLIPS, WRONG_FORMULA
from pyport.python.edits import Code, Splice, last_name

MISSING_COPY = next(idiom for idiom in IDIOMS if idiom.edit is missing_copy)
# In the order in which they are tried. Any arithmetic makes a copy, so the plain copy goes early.
REPAIRS = list(dict.fromkeys([REMOVED, BRACKETS, MISSING_COPY, *IDIOMS, *SLIPS, WRONG_FORMULA]))

CONVENTIONS = {
    idiom
    for idiom in IDIOMS
    if idiom.name in ("indices from 0", "order of find", "row-major order", "outputs of svd")
}

Bound = dict[str, str]  # the port's code for each placeholder


class Rule(NamedTuple):
    form: Form
    wrong: ast.expr
    right: ast.expr


def repairs(idiom: Idiom, node: ast.AST, code: Code) -> Edits:
    """Each edit that an entry offers at this node. Only a run can tell whether it is needed."""
    found = list(idiom.edit(node, code)) if idiom.edit else []
    if isinstance(node, ast.expr) and (rules := _rules(idiom, code).get(_key(node))):
        found[:0] = (splices for rule in rules for splices in _corrected(rule, node, code))
    return (splices for k, splices in enumerate(found) if splices and splices not in found[:k])


@lru_cache(maxsize=256)
def _rules(idiom: Idiom, code: Code) -> dict[object, list[Rule]]:
    rules = defaultdict(list)
    for form in idiom.forms:
        for text in form.wrong:
            called = re.findall(r"\w+(?=\()", text)
            if called and not any(name.encode() in code.bytes for name in called):
                continue  # to parse the whole catalogue would take longer than most searches
            match ast.parse(text).body, form.tree:
                case [ast.Expr(ast.Tuple(wrongs))], ast.Tuple(rights):
                    pairs = list(zip(wrongs, rights, strict=True))
                case [ast.Expr(wrong)], right:
                    pairs = [(wrong, right)]
                case _:  # several statements, which the entry's own edit repairs
                    pairs = []
            for wrong, right in pairs:
                wrong, right = _differing_part(wrong, right)
                if ast.dump(wrong) != ast.dump(right):
                    rules[_key(wrong)].append(Rule(form, wrong, right))
    return rules


def _differing_part(wrong: ast.expr, right: ast.expr) -> tuple[ast.expr, ast.expr]:
    """Without a `+ 1` that both have, since a port may shift its indices elsewhere."""
    match wrong, right:
        case ast.BinOp(a, ast.Add(), ast.Constant(1)), ast.BinOp(b, ast.Add(), ast.Constant(1)):
            return a, b
    return wrong, right


def _key(node: ast.expr) -> object:
    match node:
        case ast.Call(function):
            return last_name(function)
        case ast.BinOp(op=operator) | ast.BoolOp(operator) | ast.UnaryOp(operator):
            return type(operator)
    return type(node)


def _corrected(rule: Rule, node: ast.expr, code: Code) -> Edits:
    wrong, right, bound = rule.wrong, rule.right, Bound()
    if isinstance(wrong, ast.Call) and isinstance(right, ast.Call) and isinstance(node, ast.Call):
        same_arguments = [*map(ast.dump, wrong.args)] == [*map(ast.dump, right.args)]
        if same_arguments and ast.dump(wrong.func) == ast.dump(right.func):
            yield _keywords_set(wrong, right, node, code)
            return
    if not _matches(wrong, node, code, bound):
        return
    if (
        isinstance(wrong, ast.BinOp)
        and isinstance(right, ast.BinOp)
        and isinstance(node, ast.BinOp)
    ):
        old, new = (ast.unparse(form).split()[1] for form in (wrong, right))
        yield code.operator(node.left, node.right, old, new)
        return
    numpy = _modules(code).get("numpy", "np")
    template = Code(rule.form.python).text(right)
    if inner := [n for n in ast.walk(right) if ast.dump(n) == ast.dump(wrong)]:
        assert isinstance(inner[0], ast.expr)  # the right form only adds to the wrong one
        template = template.replace(Code(rule.form.python).text(inner[0]), "_")
    if "_items" in bound and isinstance(wrong, ast.Call):
        template = template.replace(ast.unparse(wrong.args[0]), "_items")
    new = filled(template, bound | {"np": numpy, "_": code.text(node)})
    yield _needs(rule.form, node, code) + _replaced(node, new, code)


def _keywords_set(wrong: ast.Call, right: ast.Call, call: ast.Call, code: Code) -> list[Splice]:
    """Only keywords differ, so the call keeps its own spelling and its other arguments."""
    old, new, given = (
        {keyword.arg: keyword.value for keyword in node.keywords} for node in (wrong, right, call)
    )
    last = call.args[-1] if call.args else None
    if isinstance(last, ast.Constant) and (
        isinstance(last.value, str) or "axis" in new.keys() - old
    ):
        return []  # it gives the option by position
    splices = []
    for name, value in new.items():
        text = ast.unparse(value).replace("'", '"')
        if name and name not in old and (name not in given or code.text(given[name]) != text):
            splices += code.keyword(call, name, text)
    for keyword in call.keywords:
        if keyword.arg in old.keys() - new:
            start, end = code.span(keyword)
            before = code.bytes[:start].rstrip()
            if before.endswith(b","):
                start = len(before) - 1
            elif keyword is not call.keywords[-1]:
                end = code.span(call.keywords[1])[0]
            splices.append(Splice(start, end, ""))
    return splices


def _matches(pattern: ast.expr, node: ast.expr, code: Code, bound: Bound) -> bool:
    parts: list[ast.expr]
    match pattern, node:
        case ast.Name(name), _ if name in KINDS:
            is_array = KINDS[name] in (Kind.TABLE, Kind.VECTOR, Kind.COLUMN, Kind.ROW)
            if isinstance(node, ast.Starred | ast.Slice) or (is_array and _is_number(node)):
                return False
            return bound.setdefault(name, code.text(node)) == code.text(node)
        case ast.Call(args=[ast.List([_, _])]), ast.Call(args=[ast.List(items) | ast.Tuple(items)]):
            if _key(pattern) != _key(node) or len(items) < 2 or node.keywords:
                return False  # a list of two stands for any longer one, which is kept whole
            bound["_items"] = code.text(node.args[0])
            return True
        case ast.Call(), ast.Call():
            if _key(pattern) != _key(node) or node.keywords:
                return False
            patterns, parts = (
                _operands(pattern, {"np", "scipy"}),
                _operands(node, {*_modules(code).values()}),
            )
        case ast.Attribute(_, name), ast.Attribute(_, other) if name == other:
            if _is_module(pattern.value, {"np"}):
                return True
            patterns, parts = [pattern.value], [node.value]
        case ast.Constant(value), ast.Constant(other):
            return value == other
        case _ if _key(pattern) == _key(node) and not isinstance(pattern, ast.Attribute | ast.Name):
            if isinstance(pattern, ast.Slice | ast.Compare) and _outline(pattern) != _outline(node):
                return False
            patterns, parts = _children(pattern), _children(node)
        case _:
            return False
    return len(patterns) == len(parts) and all(
        _matches(a, b, code, bound) for a, b in zip(patterns, parts, strict=True)
    )


def _children(node: ast.expr) -> list[ast.expr]:
    return [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]


def _outline(node: ast.expr) -> list[object]:
    """Which parts a slice has, or which signs a comparison."""
    if isinstance(node, ast.Slice):
        return [part is None for part in (node.lower, node.upper, node.step)]
    return [type(sign) for sign in getattr(node, "ops", [])]


def _is_number(node: ast.expr) -> bool:
    return not any(isinstance(part, ast.Name) for part in ast.walk(node))


def _operands(call: ast.Call, modules: set[str]) -> list[ast.expr]:
    """The arguments, so that `np.round(x)` and `x.round()` have the same."""
    if isinstance(call.func, ast.Attribute) and not _is_module(call.func.value, modules):
        return [call.func.value, *call.args]
    return call.args


def _is_module(node: ast.expr, modules: set[str]) -> bool:
    while isinstance(node, ast.Attribute):
        node = node.value
    return isinstance(node, ast.Name) and node.id in modules


@lru_cache(maxsize=8)
def _tree(code: Code) -> ast.Module:
    try:
        return ast.parse(code.bytes.decode())
    except SyntaxError:  # a notebook with a broken cell
        return ast.parse("import numpy as np")


@lru_cache(maxsize=8)
def _modules(code: Code) -> dict[str, str]:
    """The file's name for each thing that it imports."""
    return {
        alias.name: alias.asname or alias.name.partition(".")[0]
        for node in ast.walk(_tree(code))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }


def _replaced(node: ast.expr, new: str, code: Code) -> list[Splice]:
    """In parentheses only if its surroundings would otherwise take it apart."""
    bare, enclosed = code.replace(node, new), code.replace(node, f"({new})")
    if not isinstance(ast.parse(f"({new})", mode="eval").body, ast.BinOp | ast.Tuple):
        return bare
    try:
        return (
            bare if means(code.apply(bare), ast.dump(ast.parse(code.apply(enclosed)))) else enclosed
        )
    except SyntaxError:
        return enclosed


def _needs(form: Form, node: ast.expr, code: Code) -> list[Splice]:
    """The imports and helpers that the file lacks, put above its first definition."""
    numpy = _modules(code).get("numpy", "np")
    lines = [line for line in form.imports if line.split()[1] not in _modules(code)]
    helpers = [
        helper.replace("np.", f"{numpy}.") + "\n"
        for helper in form.helpers
        if helper.partition("(")[0].encode() + b"(" not in code.bytes
    ]
    tops = [top for top in _tree(code).body if not isinstance(top, ast.Import | ast.ImportFrom)]
    first = next(
        (
            top
            for top in tops
            if isinstance(top, ast.FunctionDef | ast.ClassDef)
            or (top.end_lineno or 0) >= node.lineno
        ),
        None,
    )
    if first is None or not lines + helpers:
        return []
    at = code.starts[min(n.lineno for n in [first, *getattr(first, "decorator_list", [])]) - 1]
    return [Splice(at, at, "".join(f"{text}\n" for text in lines + helpers))]
