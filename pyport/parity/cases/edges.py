"""Derived cases at the edge: of what a function decides, and of what its calls take for granted."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from pyport.core.runs import Case, Run, Structure, same_answers
from pyport.core.values import Array, arrays_in, content, largest, outline, with_arrays
from pyport.octave.branches import tested_for_shape
from pyport.octave.calls import Function
from pyport.octave.probes import stopping_short
from pyport.parity.cases.domain import Kind, Manner, Style
from pyport.parity.cases.patterns import CURVED, Pattern
from pyport.parity.cases.sizes import SMALL
from pyport.parity.cases.template import Template

STEPS = 24  # on the way between two cases, then twice more in the step where the answer changes
ROUNDS, DRAFTS = 4, 6  # in search of a rare case


def astride(template: Template, found: list[Run]) -> list[Case]:
    """Two close cases that the function decides differently, which shows a limit that is off.

    Few random cases fall between where a function switches and where a faulty port does.
    """
    if not any(decided := _decided(template, found)):
        return []
    layout, label = template.layout, f"{template.case.label}, with values on one side of a switch"
    sizes = layout.assigned(layout.ties, 2, itertools.repeat(1), rows=9)
    start, end = template.cut([template.draft(sizes, Manner()) for _ in "ab"])
    pairs = list(zip(arrays_in(*start.arguments), arrays_in(*end.arguments), strict=True))
    moves = [
        domain.kind == Kind.DATA and not domain.patterns & CURVED and a.shape == b.shape
        for domain, (a, b) in zip(template.domains, pairs, strict=True)
    ]

    def at(share: float) -> Case:
        mixed = (
            np.where(a == 0, a, a + share * (b - a)).astype(a.dtype) if moving else a
            for moving, (a, b) in zip(moves, pairs, strict=True)
        )
        return Case(label, with_arrays(start.arguments, mixed), derived=True)

    low, high = 0.0, 1.0
    for _ in range(3 * any(moves)):
        shares = np.linspace(low, high, STEPS + 1).tolist()
        runs = template.function.run(list(map(at, shares)), template.seconds)
        choices = [content(*itertools.compress(arrays_in(*r.outputs), decided)) for r in runs]
        switches = (
            k
            for k in range(STEPS)
            if choices[k] != choices[k + 1] and not (runs[k].failure or runs[k + 1].failure)
        )
        if (k := next(switches, None)) is None:
            return []
        low, high = shares[k : k + 2]
    return [at(low), at(high)] if any(moves) else []


def _decided(template: Template, found: list[Run]) -> list[bool]:
    """For each array among the outputs, whether it holds choices."""
    outputs = zip(*(arrays_in(*run.outputs) for run in found), strict=False)
    wholes = (all(np.array_equal(a, np.round(a * 1.0)) for a in some) for some in outputs)
    return [template.habits.chooses and is_whole for is_whole in wholes]


def with_last_label(template: Template, found: list[Run]) -> list[Case]:
    """Cases with as many labels as the call had, that choose the last: a port may make 10 a 0."""
    layout, decided = template.layout, _decided(template, found)

    def top(run: Run) -> float:
        return largest(*itertools.compress(arrays_in(*run.outputs), decided))

    own = {n for n in layout.given.values() if n <= SMALL}
    if not any(decided) or not own or not 1 < max(map(top, found)) < max(own):
        return []
    large = [tie for tie in layout.ties if min(map(layout.given.__getitem__, tie)) > SMALL]
    sizes = layout.assigned(large, 2, itertools.repeat(1), rows=40)
    manner = Manner(spread=0.5)  # sums of so many terms must stay modest
    drafts = template.cut([template.draft(sizes, manner) for _ in range(ROUNDS * DRAFTS)])
    label = f"{template.case.label}, with values that choose the last label"
    runs = template.function.run(drafts, template.seconds)
    return [run.case._replace(label=label) for run in runs if top(run) == max(own)][:2]


def at_the_end(template: Template, found: list[Run]) -> list[Case]:
    """A case whose answer needs the last point of a stepped range, if none so far does."""
    function, seconds, runs = template.function, template.seconds, found
    for attempt in range(ROUNDS + 1 if template.habits.takes_steps else 0):
        if attempt:
            runs = function.run(template.cut([_landing(template) for _ in range(DRAFTS)]), seconds)
        runs = [run for run in runs if not run.failure]
        shorter = function.altered(stopping_short, [run.case for run in runs], seconds)
        pairs = zip(runs, shorter, strict=True)
        if telling := [run.case for run, short in pairs if not same_answers(run, short)]:
            return telling[:2] if attempt else []
    return []


def _landing(template: Template) -> Case:
    """Its steps are exact, and so land on their end, in any language.

    Single numbers are round. A vector spans a length that the code's divisors divide exactly, and
    only the last such step parts its two largest values.
    """
    layout = template.layout
    sizes = layout.assigned(layout.ties, 2, itertools.repeat(1), rows=7)
    fresh, exact = (template.draft(sizes, Manner(style)) for style in (Style.FRESH, Style.TIES))
    pairs = zip(arrays_in(*fresh.arguments), arrays_in(*exact.arguments), strict=True)
    arrays = [tied if tied.size == 1 else array for array, tied in pairs]
    counts = [n for slot, n in sizes.items() if slot in layout.counts]
    steps = math.lcm(*counts, *(int(n) for n in template.habits.divisors if 1 <= n < 1e6))
    step = 0.5 ** math.ceil(math.log2(steps * 1.02))
    for array, domain in zip(arrays, template.domains, strict=True):
        is_free = domain.kind == Kind.DATA and domain.sign > 0 and not domain.patterns
        if is_free and array.dtype == float and array.size == max(array.shape) > 3:
            inner = np.sort(template.random.uniform(0, steps - 0.5, array.size - 3))
            places = template.random.permutation([0, *inner, steps - 0.25, steps])
            np.put(array, range(array.size), 1 / 64 + step * places)
    label = f"{template.case.label}, with a step that lands on the end of a range"
    return Case(label, with_arrays(fresh.arguments, arrays), derived=True)


def without_ones(template: Template, case: Case) -> Case:
    """The case, with other numbers in each first column of ones."""
    arrays = [array.copy() for array in arrays_in(*case.arguments)]
    for table, domain in zip(arrays, template.domains, strict=True):
        if Pattern.ONES_COLUMN in domain.patterns:
            table[:, 0] = np.resize(
                [0.5, 1.5, 1] if table.dtype == float else [2, 1, 3], len(table)
            )
    return case._replace(arguments=with_arrays(case.arguments, arrays))


def as_square(template: Template, given: list[Case], found: list[Run]) -> Iterator[Case]:
    """A square table for a vector whose shape the code tests, if it has another path for that.

    The table is positive definite, as a covariance or a metric must be, and at the vector's scale.
    """
    function, paths = template.function, [{step.site for step in run.trace} for run in found]
    tested = tested_for_shape(function.file)
    for (k, at), model in itertools.product(template.positions.items(), found[:2]):
        name, arguments = template.parameters[at], model.case.arguments
        if name not in tested or template.domains[k].kind != Kind.DATA or at >= len(arguments):
            continue
        own = arrays_in(*(value for case in given for value in case.arguments[at : at + 1]))
        vector = np.abs(np.ravel(np.asarray(arguments[at])))
        if not 1 < vector.size <= 3 * SMALL or any(min(array.shape) > 1 for array in own):
            continue
        shared = template.random.uniform(0.4, 0.8, vector.size) * np.sqrt(vector)
        table = np.diag(vector) + np.outer(shared, shared)
        label = f"{template.case.label}, with a square table for {name}"
        case = Case(label, (*arguments[:at], table, *arguments[at + 1 :]), True, Structure.VECTOR)
        [run] = function.trace([case], template.seconds)
        is_alike = [*map(outline, run.outputs)] == [*map(outline, model.outputs)]
        if is_alike and {step.site for step in run.trace} not in paths:
            yield case


def as_table(
    function: Function, given: list[Case], found: list[Run], seconds: float
) -> Iterator[Case]:
    """A table, if none was given and Octave treats each of its elements as it would a number."""
    if not found or any(min(a.shape) > 1 for case in given for a in arrays_in(*case.arguments)):
        return
    arguments = found[0].case.arguments
    first = list(arrays_in(*arguments))
    size = max((array.size for array in first), default=0)
    if not size or any(array.size != size for array in arrays_in(*found[0].outputs)):
        return
    varied = [k for k, array in enumerate(first) if array.size > 1] or [0]
    alike = [some for run in found if len(some := [*arrays_in(*run.case.arguments)]) == len(first)]
    tables = {k: np.resize(np.concatenate([a[k].ravel() for a in alike]), (3, 2)) for k in varied}

    def case(chosen: dict[int, Array]) -> Case:
        arrays = (chosen.get(k, array) for k, array in enumerate(first))
        return Case(f"{given[0].label}, with a table", with_arrays(arguments, arrays), True)

    singles = [case({k: t.reshape(6, 1, 1)[n] for k, t in tables.items()}) for n in range(6)]
    runs = function.run([case(tables), *singles], seconds)
    if any(run.failure for run in runs):
        return
    for output, *numbers in zip(*(arrays_in(*run.outputs) for run in runs), strict=False):
        if output.shape != (3, 2) or any(number.size != 1 for number in numbers):
            return
        if not np.allclose(output.ravel(), np.ravel(numbers), rtol=1e-9, atol=0):
            return
    yield case(tables)._replace(breaks=Structure.SCALAR if size == 1 else None)
