"""Which sizes of a call must change together, and other sizes that keep to that.

Lengths that are equal, or differ by one as a bias makes them, are taken to be tied. Octave is then
asked whether each part of a tie can grow without the rest, which shows the ties that are accidents.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from pyport.core.compare import is_vector
from pyport.octave.habits import Habits, Use
from pyport.parity.cases.domain import SIZE_NAME, Domain, Kind
from pyport.parity.cases.patterns import SQUARE, Pattern

VALUE = -1  # in place of an axis: the value of a count, or the number of labels
SMALL = 12
MAX_NUMBERS = 30_000  # in a case of our own making
MAX_PARTS = 7  # of a tie that is worth taking apart: each subset of them costs a call


class Slot(NamedTuple):
    array: int
    axis: int


Sizes: TypeAlias = dict[Slot, int]
Tie: TypeAlias = list[Slot]


class Layout:
    def __init__(self, domains: list[Domain], habits: Habits, may_pack: list[int]) -> None:
        self.domains, self.habits = domains, habits
        self.given: Sizes = {}
        for k, domain in enumerate(domains):
            shape = domain.given.shape
            self.given |= {Slot(k, axis): n for axis, n in enumerate(shape) if n > 1}
            if domain.kind == Kind.COUNT:
                self.given[Slot(k, VALUE)] = int(domain.known[0])
        self.packed = self._packed(may_pack)
        free = [s for s, n in self.given.items() if n not in habits.spelt_out or n == 1]
        self.ties = self._tied([slot for slot in free if slot.array != self.packed])
        self.labels = [k for k, domain in enumerate(domains) if domain.kind == Kind.LABELS]
        self.given |= {Slot(k, VALUE): domains[k].label_count for k in self.labels}
        self.base = self.given  # sizes that are small, and that Octave takes

    def _packed(self, candidates: list[int]) -> int | None:
        """A long vector that is reshaped into tables, whose length follows from the other sizes."""
        for k in candidates:
            length = self.domains[k].given.size
            others = [n for slot, n in self.given.items() if slot.array != k]
            is_untied = others and length > 3 and all(abs(length - n) > 1 for n in others)
            if (
                is_vector(self.domains[k].given)
                and is_untied
                and Use.RESHAPED in self.domains[k].use
            ):
                return k
        return None

    def _tied(self, slots: list[Slot]) -> list[Tie]:
        ties: list[Tie] = []
        for slot in sorted(slots, key=self.given.__getitem__):
            if ties and self.given[slot] - self.given[ties[-1][-1]] <= 1:
                ties[-1].append(slot)
            else:
                ties.append([slot])
        return ties

    def learn(self, accepts: Callable[[list[Sizes]], list[bool]]) -> None:
        """`accepts` says of each of several sizes whether Octave takes a call with them."""
        if any(self.given[slot] > SMALL for tie in self.ties for slot in tie):
            self._shrink(accepts)
        parted = [self._parts(tie) for tie in self.ties]
        subsets = [
            [
                frozenset(itertools.chain(*chosen))
                for count in range(1, len(parts) + 1)
                for chosen in itertools.combinations(parts, count)
            ]
            for parts in parted
        ]
        tried = list(itertools.chain(*subsets))
        # A count of labels may be unable to grow unless the labels do.
        tried += [subset | more for subset in tried if (more := self._labels_like(subset))]
        grown = [{s: n + (s in subset) for s, n in self.base.items()} for subset in tried]
        labels = {Slot(k, VALUE) for k in self.labels}
        taken = {subset - labels for subset in itertools.compress(tried, accepts(grown))}
        self.ties = [tie for some in subsets for tie in self._split(taken.intersection(some))]
        self.ties = self._with_labels(self.ties)
        for k, domain in enumerate(self.domains):
            if any((Slot(k, 0) in tie) != (Slot(k, 1) in tie) for tie in self.ties):
                domain.patterns -= SQUARE

    def _labels_like(self, slots: frozenset[Slot]) -> set[Slot]:
        counts = {self.given[slot] for slot in slots if slot.axis == VALUE}
        return {Slot(k, VALUE) for k in self.labels if self.given[Slot(k, VALUE)] in counts}

    def _shrink(self, accepts: Callable[[list[Sizes]], list[bool]]) -> None:
        """Make every tie small; failing that, all but one; failing that, only one."""
        ties = self.ties
        rows = min(30, max((self.given[s] for t in ties for s in t if s.axis != VALUE), default=0))
        choices = [ties, *([t for t in ties if t is not kept] for kept in ties)]
        for chosen in [*choices, *([tie] for tie in reversed(ties))]:
            sizes = self.assigned(self._with_labels(chosen), 2, itertools.repeat(1), rows=rows)
            if accepts([sizes])[0]:
                self.base = sizes
                return

    def _parts(self, tie: Tie) -> list[Tie]:
        """The slots of a tie, joined where they stay together whatever Octave may accept."""
        parts: dict[object, Tie] = {}
        axes = [slot for slot in tie if slot.axis != VALUE]
        for slot in tie:
            domain = self.domains[slot.array]
            twin = next((axis for axis in axes if self.given[axis] == self.given[slot]), None)
            # A count that sizes nothing is a measure of something, as in `cost(X, y, m)`.
            measures = slot.axis == VALUE and not domain.use & (Use.COUNT | Use.INDEX)
            parts.setdefault(self._part_of(twin if measures and twin else slot, tie), []).append(
                slot
            )
        return list(parts.values()) if len(parts) <= MAX_PARTS else [tie]

    def _part_of(self, slot: Slot, tie: Tie) -> object:
        domain = self.domains[slot.array]
        shape = domain.given.shape
        # Beside a table, two vectors of one length may go with different axes of it.
        if slot.axis == VALUE or not self._is_table(slot) and any(map(self._is_table, tie)):
            return slot
        # Small examples are symmetric by accident. It is meant where the code solves or inverts.
        inverted = domain.patterns & SQUARE and self.habits.inverts
        stays_square = (
            inverted or Pattern.ORTHONORMAL in domain.patterns or Use.SOLVED in domain.use
        )
        if stays_square and shape[0] == shape[1]:
            return shape, 0
        return shape, slot.axis  # arrays of one shape keep one shape

    def _split(self, taken: set[frozenset[Slot]]) -> list[Tie]:
        """A part is a tie of its own if it can grow alone, and the rest can too."""
        free = frozenset[Slot]().union(*taken)
        if free not in taken:
            return []
        cuts = [part for part in taken if free - part in taken or self._may_be_less(free - part)]
        ties: dict[object, Tie] = {}
        for slot in sorted(free):
            ties.setdefault(tuple(slot in cut for cut in cuts), []).append(slot)
        return list(ties.values())

    def _may_be_less(self, slots: frozenset[Slot]) -> bool:
        """A count such as K in `U(:, 1:K)` cannot grow alone, yet is no size of U."""
        names = [self.domains[slot.array].name for slot in slots if slot.axis == VALUE]
        return len(names) == len(slots) == 1 and not SIZE_NAME.fullmatch(names[0])

    def _with_labels(self, ties: list[Tie]) -> list[Tie]:
        """Tie each number of labels to the size that it equals: best of all, to a count."""
        ties = [list(tie) for tie in ties]
        for k in self.labels:
            slot, domain = Slot(k, VALUE), self.domains[k]
            count = self.given[slot]
            free = {*itertools.chain(*ties), *(Slot(k, VALUE) for k in self.labels)}
            fixed = [[other] for other in self.given if other not in free]
            equal = [tie for tie in ties + fixed if count in map(self.given.get, tie)]
            others = [n for other, n in self.given.items() if other.array != k]
            if equal:
                min(
                    equal,
                    key=lambda tie: (
                        any(other.array == k for other in tie),
                        any(other.axis != VALUE for other in tie),
                    ),
                ).append(slot)
            elif count not in self.habits.numbers and (
                domain.has_every_label or count < max(others, default=0)
            ):
                ties.append([slot])
        return ties

    def assigned(
        self, ties: list[Tie], first: int, steps: Iterator[int], *, rows: int = 0
    ) -> Sizes:
        """New sizes from `first` up, all different, and in the order of the given ones."""
        sizes, given = dict(self.given), self.given
        free = set(itertools.chain(*ties))
        fixed = [n for s, n in given.items() if s not in free and n <= 3 * SMALL]
        axes = [slot for slot in free if slot.axis != VALUE]
        longest = max(axes, key=lambda slot: (given[slot], -slot.axis), default=None)

        def has_rows(tie: Tie) -> bool:
            return any(slot.axis == 0 and self._is_table(slot) for slot in tie)

        def order(tie: Tie) -> tuple[int, bool, bool]:
            return min(given[s] for s in tie), any(s.axis != VALUE for s in tie), has_rows(tie)

        # What is fitted or inverted needs rows to spare, to have one clear answer.
        roomy, top = self.habits.solvers or self.habits.inverts, 0
        for tie in sorted(ties, key=order):
            low = min(given[slot] for slot in tie)
            first = max([first, *(n + 1 for n in fixed if n < low)])
            if longest in tie:
                first = max(first, rows)
            if roomy and has_rows(tie):
                first = max(first, min(3 * top, 3 * SMALL))
            for k in {slot.array for slot in tie}.intersection(self.labels):
                count = 0 if Slot(k, VALUE) in tie else sizes[Slot(k, VALUE)]
                if self.domains[k].has_every_label and count <= 2 * SMALL:
                    first = max(first, 2 * count + 1)  # room for every label twice
            sizes |= {slot: given[slot] - low + first for slot in tie}
            top = max(sizes[slot] for slot in tie)
            first = top + next(steps)
        return sizes

    @property
    def counts(self) -> list[Slot]:
        """Those that are tied to nothing."""
        alone = [tie[0] for tie in self.ties if len(tie) == 1 and tie[0].axis == VALUE]
        return [slot for slot in alone if slot.array not in self.labels]

    @property
    def passes(self) -> list[Slot]:
        """Counts that are large, as a number of passes is."""
        longest = max((n for slot, n in self.given.items() if slot.axis != VALUE), default=math.inf)
        return [slot for slot in self.counts if self.given[slot] > min(longest, 2 * SMALL)]

    def _is_table(self, slot: Slot) -> bool:
        return bool(min(self.domains[slot.array].given.shape) > 1)

    def is_small(self, sizes: Sizes) -> bool:
        arrays = range(len(self.domains))
        return sum(math.prod(self.shape(k, sizes)) for k in arrays) <= MAX_NUMBERS

    def shape(self, array: int, sizes: Sizes) -> tuple[int, ...]:
        given = self.domains[array].given.shape
        if array == self.packed:
            # Room for the tables: Function.accepts finds how much of it they need.
            *_, second, first = sorted([1, 1, *(n for s, n in sizes.items() if s.array != array)])
            room = min(3 * (first + 1) * (second + 1), max(given) + 2000)
            return tuple(room if n > 1 else n for n in given)
        return tuple(sizes.get(Slot(array, axis), n) for axis, n in enumerate(given))
