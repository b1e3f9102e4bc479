"""Edits that a finding calls for: they need the port's signature, its globals or its values."""

import ast
import builtins
import numbers
from collections.abc import Callable, Iterator, Mapping
from itertools import islice, permutations

from pyport.core.causes import PortCause
from pyport.core.compare import Expectation, Mismatch, as_numbers
from pyport.core.findings import Finding
from pyport.core.names import Synonyms, axis_named
from pyport.explain.drafts import Drafts, Edit, Edits, splices_in
from pyport.idioms.matching import MISSING_COPY
from pyport.idioms.slips import GLOBAL, MISSING_OUTPUT, OUTPUT_ORDER
from pyport.python.calls.search import Search
from pyport.python.edits import Code, Splice
from pyport.python.reach import Global
from pyport.python.scanner import assigned
from pyport.python.tracing import Traced

MAX_CHOICES = 30

_OF_OUTPUTS = {PortCause.CHANGED_ARGUMENT, PortCause.OUTPUT_ORDER, PortCause.MISSING_OUTPUT}


def directed_edits(
    drafts: Drafts,
    search: Search,
    made: Edits,
    findings: list[Finding],
    expected: Mapping[str, Expectation],
    trace: Callable[[], Traced],
) -> Iterator[Edit]:
    """`findings` and `trace` are of the port with the edits `made`."""
    facts = {finding.cause: finding.facts for finding in findings}
    numbers_wrong = facts.keys() - _OF_OUTPUTS
    if numbers_wrong:
        yield from _own_data(drafts, search)
    if PortCause.CHANGED_ARGUMENT in facts:
        yield from sorted(drafts.offered(MISSING_COPY), key=lambda edit: edit.adds_a_line)
    file, function = search.subject.definitions[0]
    if not isinstance(function, ast.FunctionDef):
        return
    code, line = drafts.codes[file], return_line(function)
    if PortCause.OUTPUT_ORDER in facts:
        for splices in _reordered(function, code):
            yield Edit(OUTPUT_ORDER, file, line, tuple(splices))
    if PortCause.MISSING_OUTPUT in facts and all(edit.idiom is not MISSING_OUTPUT for edit in made):
        absent = {name: expected[name] for name in facts[PortCause.MISSING_OUTPUT]["absent"]}
        holders = _holders(trace(), absent, search.bench.synonyms)
        options = [holders]
        if not holders and absent.keys() == expected.keys():
            options = [dict(zip(absent, _altered(function)[:1], strict=False))]
        elif unheld := [name for name in absent if name not in holders]:
            # What has no variable may be worked out within a formula, as in `X - X.mean(0)`.
            calls = [] if numbers_wrong else _calls(function, code, splices_in(made, file))
            chosen = islice(permutations(calls, len(unheld)), MAX_CHOICES)
            options = [holders | dict(zip(unheld, some, strict=True)) for some in chosen]
        for option in filter(None, options):
            added = [option.get(name) for name in expected if name in option or name not in absent]
            yield Edit(MISSING_OUTPUT, file, line, tuple(_returned_too(function, code, added)))


def return_line(function: ast.FunctionDef | ast.Lambda) -> int:
    """Of its last `return`, or else of its def."""
    return max((node.lineno for node in _returns(function)), default=function.lineno)


def _returns(node: ast.AST) -> Iterator[ast.Return]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Return):
            yield child
        elif not isinstance(child, ast.FunctionDef | ast.expr):
            yield from _returns(child)


def _values(node: ast.Return) -> list[ast.expr]:
    if isinstance(node.value, ast.Tuple | ast.List):
        return node.value.elts
    nothing = isinstance(node.value, ast.Constant) and node.value.value is None
    return [node.value] if node.value and not nothing else []


def _reordered(function: ast.FunctionDef, code: Code) -> Iterator[list[Splice]]:
    returned = [values for node in _returns(function) if len(values := _values(node)) > 1]
    count = min((len(values) for values in returned), default=0)
    for order in list(permutations(range(min(count, 4))))[1:]:
        yield [
            splice
            for values in returned
            for old, new in enumerate(order)
            if old != new
            for splice in code.replace(values[old], code.text(values[new]))
        ]


def _holders(
    traced: Traced, absent: Mapping[str, Expectation], synonyms: Synonyms
) -> dict[str, str]:
    """The variable that ends up holding each output: its very value, or else something near it."""
    own = (step for step in traced.steps if traced.functions[step.site] == traced.entry)
    values = {step.site.variable: step.value for step in own if step.site.variable}
    holders = {}
    for name, expected in absent.items():
        ranks = {}
        for variable, value in values.items():
            difference, named = expected.compare(value), synonyms.same_variable(variable, name)
            near = difference.kind is Mismatch.VALUE and (named or difference.gap < 0.25)
            if difference.kind is None or near:
                ranks[variable] = difference.kind is not None, not named, difference.gap
        if ranks:
            holders[name] = min(ranks, key=ranks.__getitem__)
    return holders


def _calls(function: ast.FunctionDef, code: Code, made: list[Splice]) -> list[str]:
    """Those outside its loops and branches, as they read with the edits so far."""
    simple = [node for node in function.body if isinstance(node, ast.Assign | ast.Return)]
    calls = [part for node in simple for part in ast.walk(node) if isinstance(part, ast.Call)]
    return list(dict.fromkeys(code.text(call, made) for call in calls))


def _altered(function: ast.FunctionDef) -> list[str]:
    """The parameters that it assigns to, which is how some hand back their work."""
    targets = {
        name for node in ast.walk(function) for name in assigned(node) if isinstance(node, ast.stmt)
    }
    return [parameter.arg for parameter in function.args.args if parameter.arg in targets]


def _returned_too(function: ast.FunctionDef, code: Code, added: list[str | None]) -> list[Splice]:
    """`added` has a variable for each output, or None for one that is returned already."""
    splices, returns = [], list(_returns(function))
    for node in [node for node in returns if _values(node)] or returns[-1:]:
        values, end = _values(node), code.span(node)[1]
        if not values:
            return code.replace(node, f"return {', '.join(filter(None, added))}")
        done = 0
        for variable in added:
            if variable is None:
                done = min(done + 1, len(values))
            elif done < len(values):
                start = code.span(values[done])[0]
                splices.append(Splice(start, start, f"{variable}, "))
            else:
                at = code.span(values[-1])[1] if len(values) > 1 else end
                splices.append(Splice(at, at, f", {variable}"))
    if not splices:
        at, names = code.lines(function)[1], ", ".join(filter(None, added))
        splices = [Splice(at, at, f"{code.indent(function.body[0])}return {names}\n")]
    return splices


def _own_data(drafts: Drafts, search: Search) -> Iterator[Edit]:
    """Take from the parameters what a function reads from the program's variables."""
    for file, function in search.subject.definitions:
        lines = range(function.lineno, (function.end_lineno or 0) + 1)
        reads = [r for r in search.subject.reach.reads if r.file == file and r.line in lines]
        for read in {read.name: read for read in reversed(reads)}.values():
            if isinstance(function, ast.FunctionDef):
                for splices in filter(None, _instead_of(read, function, drafts)):
                    yield Edit(GLOBAL, file, read.line, tuple(splices))


def _instead_of(read: Global, function: ast.FunctionDef, drafts: Drafts) -> Iterator[list[Splice]]:
    """A size of a parameter for a whole number, and a parameter itself for an array."""
    code, value = drafts.codes[read.file], read.namespace.get(read.name)
    undefined = read.name not in read.namespace and not hasattr(builtins, read.name)
    uses = [n for n in ast.walk(function) if isinstance(n, ast.Name) and n.id == read.name]
    names = [parameter.arg for parameter in function.args.args]
    if drafts.tests.issuperset(uses):
        return
    if undefined or isinstance(value, numbers.Real) and float(value).is_integer():
        rows, columns = [f"len({name})" for name in names], [f"{name}.shape[1]" for name in names]
        for size in columns + rows if axis_named(read.name) == 1 else rows + columns:
            yield code.opening(function, f"{read.name} = {size}")
    if undefined or value is not None and not callable(value) and as_numbers(value) is not None:
        for name in names:
            yield [splice for use in uses for splice in code.replace(use, name)]
