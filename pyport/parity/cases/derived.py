"""From the given calls, a few small ones that tell a faulty port from a correct one."""

import itertools
from collections.abc import Callable, Hashable
from functools import partial
from typing import NamedTuple

import numpy as np

from pyport.core.runs import Case, Run, Structure
from pyport.core.traces import PackedTrace
from pyport.core.values import Array, Value, arrays_in, content, largest
from pyport.octave.calls import Function
from pyport.octave.causes import OctaveCause
from pyport.parity.cases.domain import Kind, Manner, Style
from pyport.parity.cases.edges import (
    as_square,
    as_table,
    astride,
    at_the_end,
    with_last_label,
    without_ones,
)
from pyport.parity.cases.patterns import Pattern
from pyport.parity.cases.sizes import SMALL, Sizes
from pyport.parity.cases.template import Template, is_real
from pyport.parity.references.noise import has_converged, is_floor, measure_noise

MAX_TEMPLATES = 3
MAX_POINTS = 16
SURE = 3  # cases that even a slow function gets
SLOW = 1.0  # seconds of processor time for making those


class Recipe(NamedTuple):
    words: str
    manner: Manner
    first: int  # the smallest size
    rows: int = 0  # the least length of the longest axis
    breaks: Structure | None = None


_FRESH = Recipe("other values", Manner(), 3, rows=7)
_NEAR = Recipe("values like its own", Manner(Style.NEAR), 2, rows=8)
_TIES = Recipe("ties and boundaries", Manner(Style.TIES), 2, rows=14)
_WIDE = Recipe("larger values", Manner(spread=3), 2, rows=6)
_LONG = Recipe("smaller values", Manner(spread=0.5), 4, rows=21)
_NO_ONES = Recipe("a first column that is not ones", Manner(), 3, rows=7, breaks=Structure.ONES)
_NO_BLANKS = Recipe("values under its mask", Manner(blanks=False), 3, 7, Structure.BLANKS)


class Wish(NamedTuple):
    """A case to make. It has several attempts, each nearer to the given call."""

    template: Template
    recipe: Recipe


def derived_runs(
    function: Function, given: list[Case], runs: list[Run], seconds: float
) -> list[Run]:
    """`runs` are Octave's answers to those of the `given` cases that were small enough to keep."""
    templates = _templates(function, given, seconds)
    if not templates:
        return []
    wishes = [Wish(templates[0], recipe) for recipe in _recipes(templates[0])]
    wishes += [Wish(other, recipe) for other in templates[1:] for recipe in _recipes(other)[:2]]
    started = function.spent
    first = wishes if started < SLOW / 4 else wishes[:SURE]
    later = wishes[len(first) :]
    solver = bool(function.habits.solvers)
    if not solver and any(Pattern.ONES_COLUMN in d.patterns for d in templates[0].domains):
        first.append(Wish(templates[0], _NO_ONES))
    if not solver and templates[0].masked:
        first.append(Wish(templates[0], _NO_BLANKS))
    # A function may itself go where a port parts from it, and its probes may break it.
    for way in (partial(function.trace, strict=True), function.trace, function.run):
        examiner = _Examiner(function, way, runs, seconds)
        if any((granted := examiner.grant(first))[:SURE]):
            break
    is_quick = function.spent - started < SLOW
    granted += examiner.grant(later) if is_quick else []
    found = sorted(filter(None, granted), key=lambda run: bool(run.case.breaks))
    extras = [*as_table(function, given, found, seconds), *as_square(templates[0], given, found)]
    if is_quick and not solver:
        extras += astride(templates[0], found) + at_the_end(templates[0], found)
        extras += with_last_label(templates[0], found)
    found += filter(None, examiner.examine(extras))
    known = {content(*run.case.arguments) for run in runs}
    distinct = {content(*run.case.arguments): run for run in found}
    return [run for key, run in distinct.items() if key not in known]


def _templates(function: Function, given: list[Case], seconds: float) -> list[Template]:
    """The most telling call for each mix of numbers, vectors and tables."""
    kinds = {tuple(map(_kind, case.arguments)): case for case in sorted(given, key=_telling)}
    chosen = sorted(kinds.values(), key=_telling, reverse=True)
    chosen = chosen[: 1 if function.habits.solvers else MAX_TEMPLATES]
    templates = [Template(function, case, seconds) for case in chosen if case.arguments]
    # One row cannot show that it starts with a column of ones, but the tables of other calls do.
    for domains in zip(*(template.domains for template in templates), strict=False):
        has_ones = any(Pattern.ONES_COLUMN in domain.patterns for domain in domains)
        for row in (d for d in domains if has_ones and d.given.shape[0] == 1 < d.given.size):
            row.patterns = {Pattern.ONES_COLUMN} if row.given.flat[0] == 1 else row.patterns
    return [template for template in templates if template.layout.is_small(template.layout.base)]


def _kind(value: Value) -> Hashable:
    if isinstance(value, np.ndarray):
        return sum(n > 1 for n in value.shape)
    return type(value).__name__


def _telling(case: Case) -> tuple[int, int]:
    """A call tells more of the domain if its sizes are far apart, and its values are not zeros."""
    arrays = list(arrays_in(*case.arguments))
    lengths = {n for array in arrays for n in array.shape}
    return sum(n - 1 not in lengths for n in lengths), sum(bool(a.any()) for a in arrays)


def _recipes(template: Template) -> list[Recipe]:
    if template.habits.solvers:  # with rows enough for the problem to have one clear answer
        return [recipe._replace(rows=30) for recipe in (_FRESH._replace(first=2), _LONG)]
    if template.habits.inverts:
        return [recipe._replace(rows=12 + k) for k, recipe in enumerate((_FRESH, _NEAR, _WIDE))]
    recipes = [_FRESH, _TIES, _NEAR, _WIDE, _LONG]
    if template.habits.chooses:  # a choice shows less than a sum does
        recipes += [_TIES._replace(first=3, rows=25), _FRESH._replace(first=2, rows=40)]
    if template.habits.takes_steps:  # whether a step lands on a tie is up to rounding
        recipes = [recipe for recipe in recipes if recipe.manner.style != Style.TIES]
    if template.is_all_numbers and template.domains:
        more = [_TIES, _WIDE, _NEAR._replace(manner=Manner(Style.NEAR, spread=2.5))]
        more *= min(len(template.domains), 3) if template.habits.chooses else 1
        recipes += [recipe._replace(first=5 + k) for k, recipe in enumerate(more)]
    counted = [d for d in template.domains if d.kind != Kind.COUNT or template.is_all_numbers]
    for point in range(min(max((len(d.points) for d in counted), default=0), MAX_POINTS)):
        recipes.append(Recipe("a number near a limit", Manner(point=point), 3))
    return recipes


def _draft(wish: Wish, attempt: int) -> Case:
    template, (words, manner, first, rows, breaks) = wish
    first = 2 if attempt and template.is_fragile else first
    layout = template.layout
    steps = iter(template.random.integers(1, 3, len(layout.ties)).tolist())
    sizes: Sizes = layout.base
    if attempt < 2:
        sizes = layout.assigned(layout.ties, first, steps, rows=max(rows, 24 * attempt))
    elif attempt == 2:
        sizes = sizes | {slot: sizes[slot] + 2 for tie in layout.ties for slot in tie}
    # A long run shows a port's early stop, and a short one what convergence would hide.
    if manner.style == Style.NEAR and not attempt or template.habits.solvers:
        sizes = sizes | {s: layout.given[s] for s in layout.passes if layout.given[s] > 2 * SMALL}
    elif manner.style == Style.FRESH and attempt < 3:
        sizes = sizes | dict.fromkeys(layout.passes, wish.recipe.first)
    elif manner.style == Style.TIES and 0 < attempt < 3:  # a second pass would round the ties
        sizes = sizes | dict.fromkeys(layout.counts, 1)
    manner = manner._replace(spread=manner.spread / (1, 1.6, 3, 3)[attempt], cautious=attempt == 3)
    case = template.with_texts(template.draft(sizes, manner), template.texts)
    case = case._replace(label=f"{template.case.label}, with {words}", breaks=breaks)
    return without_ones(template, case) if breaks is Structure.ONES else case


class _Examiner:
    """Keeps the cases on which Octave's answer is one that every correct port must give."""

    def __init__(
        self,
        function: Function,
        way: Callable[[list[Case], float], list[Run]],
        given: list[Run],
        seconds: float,
    ) -> None:
        self.function, self.way, self.seconds = function, way, seconds
        self.real = all(is_real(run.outputs) for run in given)
        self.no_nan = bool(given) and not any(map(_has_nan, given))

    def grant(self, wishes: list[Wish]) -> list[Run | None]:
        granted: list[Run | None] = [None] * len(wishes)
        is_fragile = any(wish.template.is_fragile for wish in wishes)
        for attempt in (0, 1, 1, 1, 1, 2, 3) if is_fragile else (0, 1, 2, 3):
            open_ = [k for k, run in enumerate(granted) if not run]
            cases: list[Case] = []
            for template, group in itertools.groupby((wishes[k] for k in open_), lambda w: w[0]):
                cases += template.cut([_draft(wish, attempt) for wish in group])
            for k, run in zip(open_, self.examine(cases), strict=True):
                has_ties = wishes[k].recipe.manner.style == Style.TIES
                granted[k] = None if run and has_ties and self._ties_by_rounding(run) else run
        return granted

    def examine(self, cases: list[Case]) -> list[Run | None]:
        """Noise is measured with no probes, so it also shows an answer that a probe has changed."""
        sane = {k: run for k, run in enumerate(self._run(cases)) if self._is_sane(run)}
        measured = measure_noise(self.function, list(sane.values()), self.seconds)
        is_steady = has_converged if self.function.habits.solvers else is_floor
        kept = {k: run for k, run in zip(sane, measured, strict=True) if is_steady(run)}
        return list(map(kept.get, range(len(cases))))

    def _run(self, cases: list[Case]) -> list[Run]:
        """A case that hangs or ends Octave takes its batch with it, so then each runs alone."""
        runs = self.way(cases, self.seconds)
        lost = (OctaveCause.TIMEOUT, OctaveCause.CRASH)
        if len(cases) > 1 and runs[0].failure and runs[0].failure.cause in lost:
            return [self.way([case], self.seconds / len(cases))[0] for case in cases]
        return runs

    def _is_sane(self, run: Run) -> bool:
        if run.failure or self.no_nan and _has_nan(run):
            return False
        ran_away = largest(*run.outputs) > 100 * max(1, largest(*run.case.arguments))
        if self.function.habits.solvers and ran_away:
            return False
        return is_real(run.outputs) or not self.real

    def _ties_by_rounding(self, run: Run) -> bool:
        """Whether rounded values meet in a comparison, where the order of a sum could decide it."""
        compared = self.function.habits.compared
        values = [s.value for s in run.trace if s.site.variable in compared and s.value is not None]
        return len({value.tobytes() for value in values if _is_rounded(value)}) > 1


@np.errstate(all="ignore")
def _is_rounded(value: Array) -> bool:
    """The root of an exact number does not count: equal numbers have equal roots."""
    squares = np.square(value[np.isfinite(value)]) * 4096
    return not np.allclose(squares, squares.round(), rtol=1e-14, atol=0)


def _has_nan(run: Run) -> bool:
    return isinstance(run.trace, PackedTrace) and bool(np.isnan(run.trace.numbers).any())
