"""One given call, as a pattern for others: arguments of the same kinds, related in the same way."""

import itertools
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from pyport.core.runs import Case
from pyport.core.values import Array, Cell, Value, arrays_in, with_arrays
from pyport.octave.calls import Function
from pyport.parity.cases.domain import Domain, Kind, Manner, Style
from pyport.parity.cases.sizes import VALUE, Layout, Sizes, Slot

DRAWS = 5  # more tries for sizes that are refused, in case the values were to blame

_BOUND_NAME = re.compile(
    r"(?i)(lo|hi|low|high|min|max|start|stop|first|last|upper)\w*|\w*(min|max)"
)
_SENTENCE = "The quick Brown fox jumps over the lazy dog"
_SEEING_CASE = {"islower", "isupper", "lower", "regexpi", "strcmpi", "tolower", "toupper", "upper"}


class Template:
    def __init__(self, function: Function, case: Case, seconds: float) -> None:
        self.function, self.case, self.seconds = function, case, seconds
        self.habits = function.habits
        self.random = np.random.default_rng(0)
        declared = function.file.parameters
        self.parameters = [*declared, *declared[-1:] * len(case.arguments)][: len(case.arguments)]
        self.domains: list[Domain] = []
        self.positions: dict[int, int] = {}  # of each array that is a whole argument
        for position, (parameter, value) in enumerate(
            zip(self.parameters, case.arguments, strict=False)
        ):
            if isinstance(value, np.ndarray):
                self.positions[len(self.domains)] = position
            for name, array in _named_arrays(parameter, value):
                self.domains.append(Domain(name, parameter, array, self.habits))
        self.layout = Layout(self.domains, self.habits, list(self.positions))
        self.texts = {k: v for k, v in enumerate(case.arguments) if isinstance(v, str)}  # that vary
        self.is_fragile = False  # whether it often fails by chance, as on an empty cluster
        self.layout.learn(self._accepts)
        if self.layout.is_small(self.layout.base):
            self._learn_signs()
            self._learn_texts()

    @property
    def is_all_numbers(self) -> bool:
        return all(domain.given.size == 1 for domain in self.domains)

    @property
    def _may_fail_by_chance(self) -> bool:
        """Arithmetic on data fails only by its sizes. A solver is too slow to ask again."""
        is_data = all(domain.kind in (Kind.DATA, Kind.COUNT) for domain in self.domains)
        is_arithmetic = is_data and not (self.habits.chooses or self.habits.inverts)
        return not (is_arithmetic or self.habits.solvers)

    def _accepts(self, sizes: list[Sizes]) -> list[bool]:
        taken = self._takes(sizes)
        if not all(taken) and self._may_fail_by_chance and self.layout.packed is None:
            refused = [some for some, ok in zip(sizes, taken, strict=True) if not ok]
            tries = self._takes(refused * DRAWS)
            again = (any(tries[k :: len(refused)]) for k in range(len(refused)))
            taken, first = [ok or next(again) for ok in taken], taken
            self.is_fragile |= taken != first
        return taken

    def _takes(self, sizes: list[Sizes]) -> list[bool]:
        small = list(map(self.layout.is_small, sizes))
        manner = Manner(cautious=True)
        drafts = [self.draft(some, manner) for some in itertools.compress(sizes, small)]
        lengths = iter(self._lengths(drafts))
        return [is_small and bool(next(lengths)) for is_small in small]

    def _lengths(self, drafts: list[Case]) -> list[int]:
        packed = self.layout.packed
        position = None if packed is None else self.positions[packed]
        return self.function.accepts(drafts, position, self.seconds)

    def _learn_signs(self) -> None:
        """The other sign is in an array's domain if Octave's answer stays real with it."""
        # A single number beside arrays is a setting, such as a rate or a width.
        asked = [
            k
            for k, domain in enumerate(self.domains)
            if domain.may_be_signed and (domain.given.size > 1 or self.is_all_numbers)
        ]
        if not asked:
            return
        plain = Manner(spread=0.5, cautious=True)
        [case] = self.cut([self.draft(self.layout.base, plain)])
        cases = []
        for k in asked:
            arrays = [array.copy() for array in arrays_in(*case.arguments)]
            arrays[k].flat[-1] *= -3
            cases.append(case._replace(arguments=with_arrays(case.arguments, arrays)))
        for k, run in zip(asked, self.function.run(cases, self.seconds), strict=True):
            self.domains[k].signed = not run.failure and is_real(run.outputs)

    def _learn_texts(self) -> None:
        """Text stays as it is where Octave refuses other text, as for a file's name."""
        plain = self.draft(self.layout.base, Manner(cautious=True))
        taken = self._lengths([self.with_texts(plain, [position]) for position in self.texts])
        self.texts = dict(itertools.compress(self.texts.items(), taken))

    def with_texts(self, case: Case, positions: Iterable[int]) -> Case:
        arguments = list(case.arguments)
        for position in positions:
            arguments[position] = self._text(position)
        return case._replace(arguments=tuple(arguments))

    def draft(self, sizes: Sizes, manner: Manner) -> Case:
        """A case with these sizes. Its packed vector, if it has one, is yet to be `cut`."""

        def draw(k: int, manner: Manner) -> Array:
            shape, count = self.layout.shape(k, sizes), sizes.get(Slot(k, VALUE), 0)
            return self.domains[k].draw(shape, count, manner, self.random)

        manner = manner._replace(marks=tuple(sorted(self.habits.thresholds)))
        numbers = [k for k, d in enumerate(self.domains) if d.given.size == 1]
        # A count that is tied to a size stays that size.
        pinned = [k for k in numbers if self._is_setting(k) or self.is_all_numbers]
        points = {k: manner.point + k for k in pinned} if manner.point is not None else {}
        for _ in range(50):
            drawn = {k: draw(k, manner._replace(point=points.get(k))) for k in numbers}
            if self._keeps_order(drawn):
                break
        else:
            drawn |= {k: self.domains[k].given for k in numbers if self._is_setting(k)}
        if manner.style == Style.TIES:
            settings = [drawn[k].real.item() for k in numbers if self._is_setting(k)]
            manner = manner._replace(marks=(*manner.marks, *settings))
        arrays = [drawn[k] if k in drawn else draw(k, manner) for k in range(len(self.domains))]
        if manner.blanks:
            self._keep_blanks(arrays)
        return Case("", with_arrays(self.case.arguments, arrays), derived=True)

    def cut(self, drafts: list[Case]) -> list[Case]:
        """Each with its packed vector as long as its other sizes make it."""
        if self.layout.packed is None:
            return drafts
        at = self.positions[self.layout.packed]
        cases = []
        for draft, length in zip(drafts, self._lengths(drafts), strict=True):
            vector = np.asarray(draft.arguments[at])[:length, :length]
            arguments = (*draft.arguments[:at], vector, *draft.arguments[at + 1 :])
            cases.append(draft._replace(arguments=arguments))
        return cases

    def _is_setting(self, k: int) -> bool:
        return self.domains[k].kind in (Kind.DATA, Kind.WHOLE)

    def _keeps_order(self, drawn: dict[int, Array]) -> bool:
        """A lower bound stays below an upper one."""
        bounds = [
            (self.domains[k].known[0], value.real.item())
            for k, value in drawn.items()
            if self._is_setting(k)
            and (
                _BOUND_NAME.fullmatch(self.domains[k].name)
                or not self.is_all_numbers
                and self.domains[k].known[0]
            )
        ]
        pairs = itertools.permutations(bounds, 2)
        return all(new < other_new for (old, new), (other, other_new) in pairs if old < other)

    @cached_property
    def masked(self) -> list[tuple[int, int]]:
        """Each table that is zero wherever a mask is, as ratings are, with that mask."""
        return [
            (k, m)
            for (k, table), (m, mask) in itertools.permutations(enumerate(self.domains), 2)
            if mask.kind == Kind.CHOICE and table.kind != Kind.CHOICE and not table.is_blank
            if table.given.shape == mask.given.shape and table.given.size > 1
            if not mask.given.all() and not table.given[mask.given == 0].any()
        ]

    def _keep_blanks(self, arrays: list[Array]) -> None:
        for k, m in self.masked:
            if arrays[k].shape == arrays[m].shape:
                table, kept = self.domains[k], np.where(arrays[k] == 0, 1, arrays[k])
                kept = np.abs(kept) if (table.known >= 0).all() else kept
                arrays[k] = np.where(arrays[m] == 0, 0, kept).astype(table.given.dtype)

    def _text(self, position: int) -> str:
        """Another of the options that the code knows, or other words of the same kind."""
        text, parameter = self.texts[position], self.parameters[position]
        options = sorted(o for o in self.habits.treatment(parameter).options if isinstance(o, str))
        if any(len(option) > 1 for option in options) and text.lower() in map(str.lower, options):
            return str(self.random.choice(options))
        given = [value for value in self.case.arguments if isinstance(value, str)]
        if len(text) == 1 or [*map(len, given)].count(len(text)) > 1:  # its length matters
            alike = (other for other in given if len(text) in (1, len(other)))
            letters = [*"".join(alike), *(option for option in options if len(option) == 1)]
            return "".join(self.random.choice(letters, len(text))) if text else text
        words = text.split(" ")
        if text.replace(" ", "").isalpha() and not text.isupper():
            sentence = _SENTENCE if self.habits.words & _SEEING_CASE else _SENTENCE.lower()
            words += sentence.split()
        elif text.isalnum():
            words = list(text * 2)
        count = self.random.integers(min(3, len(words)), min(12, len(words)) + 1)
        return (" " if " " in text else "").join(self.random.permutation(words)[:count])


def is_real(values: list[Value]) -> bool:
    return all(np.isrealobj(array) and np.isfinite(array).all() for array in arrays_in(*values))


def _named_arrays(name: str, value: Value) -> Iterator[tuple[str, Array]]:
    """As `arrays_in`, with the name of each array's field or parameter."""
    if isinstance(value, dict):
        for field, part in value.items():
            yield from _named_arrays(field, part)
    elif isinstance(value, Cell):
        for item in value.items:
            yield from _named_arrays(name, item)
    elif not isinstance(value, str):
        yield name, value
