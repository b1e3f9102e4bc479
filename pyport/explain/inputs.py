"""Edits to where a function gets its values: its arguments, and the imports that it lacks."""

import ast
import builtins
import numbers
from collections.abc import Iterator
from itertools import chain, compress, product
from pathlib import Path

import numpy as np

from pyport.core.compare import as_numbers
from pyport.core.names import axis_named, bare
from pyport.core.values import arrays_in
from pyport.explain.drafts import Drafts, Edit, Edits
from pyport.idioms.removed import numpy_import
from pyport.idioms.slips import (
    ARGUMENT_ORDER,
    FIXED_SIZE,
    GLOBAL,
    MISSING_ARGUMENT,
    MISSING_IMPORT,
    WRONG_DEFAULT,
)
from pyport.python.calls.arguments import Kind
from pyport.python.calls.search import Search
from pyport.python.edits import Splice, last_name
from pyport.python.effects import changed_in
from pyport.python.reach import Global
from pyport.python.subject import Definition


def own_parameters(drafts: Drafts, search: Search, left_out: tuple[str, ...]) -> Edits:
    """Parameters in place of the globals or settings that stand for these Octave arguments."""
    (file, function), same = search.subject.definitions[0], search.bench.synonyms.same_variable
    code, given = drafts.codes[file], function.args
    taken = _parameters(function)
    used = [n for n in ast.walk(function) if isinstance(n, ast.Name) and n.id not in taken]
    found = {name: node for name in left_out for node in reversed(used) if same(node.id, name)}
    own, splices = {name: node.id for name, node in found.items()}, []
    counts = [a.name for a in search.bench.arguments if a.kind is Kind.COUNT]
    for name, bound in zip(
        [n for n in counts if n in {*left_out} - {*own}], _bounds(function), strict=False
    ):
        own[name] = name
        splices += code.replace(bound, name)
    plain = given.args and not given.kwonlyargs and not given.vararg
    if not 0 < len(own) == len(left_out) or not plain or isinstance(function, ast.Lambda):
        return ()
    end = code.span(given.defaults[-1] if given.defaults else given.args[-1])[1]
    names = ", ".join(own[name] for name in left_out)
    splices += [Splice(end, end, f", *, {names}" if given.defaults else f", {names}")]
    for node in function.body:
        if isinstance(node, ast.Assign) and node.targets[0] in found.values():
            splices.append(Splice(*code.lines(node), ""))
    for node in (node for node in ast.walk(function) if isinstance(node, ast.Global)):
        rest = ", ".join(name for name in node.names if name not in own.values())
        splices += code.replace(node, f"global {rest}") if rest else [Splice(*code.lines(node), "")]
    parameters = tuple((own[name], name) for name in left_out)
    return (Edit(MISSING_ARGUMENT, file, function.lineno, tuple(splices), "", parameters),)


def _bounds(function: Definition) -> Iterator[ast.expr]:
    """The numbers of passes that its outer loops spell out."""
    for node in ast.iter_child_nodes(function):
        match node:
            case ast.For(_, ast.Call(_, [*_, bound])) | ast.While(ast.Compare(_, _, [bound])):
                if isinstance(bound, ast.Constant) and type(bound.value) is int:
                    yield bound


def own_data(drafts: Drafts, search: Search, added: list[str]) -> Iterator[Edit]:
    """Take from the parameters, those `added` too, what a function reads from the program."""
    for k, (file, function) in enumerate(search.subject.definitions):
        lines = range(function.lineno, (function.end_lineno or 0) + 1)
        reads = [r for r in search.subject.reach.reads if r.file == file and r.line in lines]
        names = _parameters(function) + ([] if k else added)
        for read in {read.name: read for read in reversed(reads)}.values():
            if isinstance(function, ast.FunctionDef) and read.name not in names:
                for splices in filter(None, _instead_of(read, function, names, drafts)):
                    yield Edit(GLOBAL, file, read.line, tuple(splices))


def _instead_of(
    read: Global, function: ast.FunctionDef, names: list[str], drafts: Drafts
) -> Iterator[list[Splice]]:
    """A size for a whole number, an array of its own for one that it fills, or a parameter."""
    code, value = drafts.codes[read.file], read.namespace.get(read.name)
    undefined = read.name not in read.namespace and not hasattr(builtins, read.name)
    uses = [n for n in ast.walk(function) if isinstance(n, ast.Name) and n.id == read.name]
    if drafts.tests.issuperset(uses):
        return
    if undefined or isinstance(value, numbers.Real) and float(value).is_integer():
        for size in _sizes(names, axis_named(read.name) or 0):
            yield code.opening(function, f"{read.name} = {size}")
    if undefined or value is not None and not callable(value) and as_numbers(value) is not None:
        for size in _sizes(names, 0) + names if read.name in changed_in(function) else ():
            yield numpy_import(code) + code.opening(function, f"{read.name} = np.zeros({size})")
        for name in sorted(names, key=lambda name: bare(name) != bare(read.name)):
            yield [splice for use in uses for splice in code.replace(use, name)]


def imported(drafts: Drafts, file: str, line: int, name: str) -> Iterator[Edit]:
    """An import for a name that is not defined: from NumPy, or from the file of that name."""
    ways = {
        "import numpy as np": name == "np",
        f"from {name} import {name}": Path(file).with_name(f"{name}.py").is_file(),
        f"from numpy import {name}": hasattr(np, name),
    }
    for statement in compress(ways, ways.values()) if file in drafts.codes else ():
        yield Edit(MISSING_IMPORT, file, line, tuple(drafts.codes[file].importing(statement)))


def in_order(drafts: Drafts, search: Search) -> Iterator[Edit]:
    """Where a helper is passed its own parameters' names in another order, put them in its own."""
    definitions = search.subject.definitions
    wanted = {getattr(f, "name", ""): _parameters(f) for _, f in definitions}
    for file, function in definitions:
        code = drafts.codes[file]
        for call in (node for node in ast.walk(function) if isinstance(node, ast.Call)):
            given, names = list(map(code.text, call.args)), wanted.get(last_name(call.func), [])
            if given != names and sorted(given) == sorted(names):
                splices = chain(*map(code.replace, call.args, names))
                yield Edit(ARGUMENT_ORDER, file, call.lineno, tuple(splices))


def other_defaults(drafts: Drafts, search: Search, case: int) -> Iterator[Edit]:
    """For a number: what Octave's variable of that name holds, or else one more or one less."""
    trace, same = search.bench.reference.runs[case].trace, search.bench.synonyms.same_variable
    for file, function in search.subject.definitions:
        given = function.args
        for parameter, node in zip(given.args[::-1], given.defaults[::-1], strict=False):
            if not isinstance(node, ast.Constant) or not isinstance(node.value, int | float):
                continue
            steps = (s for s in trace if not s.turn and same(s.site.variable, parameter.arg))
            held = [s.value.item() for s in steps if s.value is not None and s.value.size == 1]
            # Only what could have been typed in: a value that is worked out fits one case alone.
            values = [f"{value:g}" for value in held if float(f"{value:g}") == value]
            near = [node.value + 1, node.value - 1] if type(node.value) is int else []
            for value in values or map(str, near):
                splices = drafts.codes[file].replace(node, value)
                yield Edit(WRONG_DEFAULT, file, node.lineno, tuple(splices))


def _parameters(function: Definition) -> list[str]:
    return [parameter.arg for parameter in function.args.args]


def _sizes(names: list[str], first_axis: int) -> list[str]:
    forms = ("{}.shape[1]", "len({})") if first_axis else ("len({})", "{}.shape[1]")
    return [form.format(name) for form in forms for name in names]


def own_sizes(drafts: Drafts, search: Search) -> Iterator[Edit]:
    """A size of a parameter, wherever a function spells out one of the program's own sizes."""
    shapes = [array.shape for array in arrays_in(*search.bench.reference.runs[0].case.arguments)]
    shapes += [seen.shape for s in search.subject.sightings for seen in s.arguments.values()]
    lengths = {length for shape in shapes for length in shape} - {0, 1}
    for file, function in search.subject.definitions:
        for length, size in product(sorted(lengths), _sizes(_parameters(function), 0)):
            spelt = dict(_spellings(function, length))
            uses = [node for node in spelt if node not in drafts.tests]
            splices = [
                s for n in uses for s in drafts.codes[file].replace(n, spelt[n].format(size))
            ]
            if uses:
                yield Edit(FIXED_SIZE, file, uses[0].lineno, tuple(splices))


def _spellings(function: Definition, length: int) -> Iterator[tuple[ast.expr, str]]:
    """What may stand for this length, each with the form that takes a size instead."""
    nodes = list(ast.walk(function))
    operands = [side for n in nodes if isinstance(n, ast.BinOp) for side in (n.left, n.right)]
    for node in nodes:
        match node:
            case ast.Constant(number) if number == length and (length > 2 or node not in operands):
                yield node, "{}"
            case ast.Attribute(_, "ndim") if length == 2:
                yield node, "{}"
            case ast.List([first, *_] as items) if len(items) == length:
                if len({*map(ast.dump, items)}) == 1:
                    yield node, f"[{ast.unparse(first)}] * {{}}"
