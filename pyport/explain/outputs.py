"""Edits to what a function returns: the order of its outputs, and those that are absent."""

import ast
from collections.abc import Iterator, Mapping
from itertools import permutations

from pyport.core.compare import Expectation, Mismatch
from pyport.core.names import Synonyms
from pyport.python.edits import Code, Splice
from pyport.python.tracing import Traced


def return_line(function: ast.FunctionDef | ast.Lambda) -> int:
    """Of its last `return`, or else of its def."""
    return max((node.lineno for node in returns(function)), default=function.lineno)


def returns(node: ast.AST) -> Iterator[ast.Return]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Return):
            yield child
        elif not isinstance(child, ast.FunctionDef | ast.expr):
            yield from returns(child)


def returned(node: ast.Return) -> list[ast.expr]:
    if isinstance(node.value, ast.Tuple | ast.List):
        return node.value.elts
    nothing = isinstance(node.value, ast.Constant) and node.value.value is None
    return [node.value] if node.value and not nothing else []


def reordered(function: ast.FunctionDef, code: Code) -> Iterator[list[Splice]]:
    lists = [values for node in returns(function) if len(values := returned(node)) > 1]
    count = min((len(values) for values in lists), default=0)
    for order in list(permutations(range(min(count, 4))))[1:]:
        yield [
            splice
            for values in lists
            for old, new in enumerate(order)
            if old != new
            for splice in code.replace(values[old], code.text(values[new]))
        ]


def holders(
    traced: Traced, absent: Mapping[str, Expectation], synonyms: Synonyms
) -> dict[str, str]:
    """The variable that ends up holding each output: its very value, or else something near it."""
    own = (step for step in traced.steps if traced.functions[step.site] == traced.entry)
    values = {step.site.variable: step.value for step in own if step.site.variable}
    found = {}
    for name, expected in absent.items():
        ranks = {}
        for variable, value in values.items():
            difference, named = expected.compare(value), synonyms.same_variable(variable, name)
            near = difference.kind is Mismatch.VALUE and (named or difference.gap < 0.25)
            if difference.kind is None or near:
                ranks[variable] = difference.kind is not None, not named, difference.gap
        if ranks:
            found[name] = min(ranks, key=ranks.__getitem__)
    return found


def returned_too(function: ast.FunctionDef, code: Code, added: list[str | None]) -> list[Splice]:
    """`added` has a variable for each output, or None for one that is returned already."""
    splices, statements = [], list(returns(function))
    for node in [node for node in statements if returned(node)] or statements[-1:]:
        values, end = returned(node), code.span(node)[1]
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
    return splices or code.closing(function, f"return {', '.join(filter(None, added))}")
