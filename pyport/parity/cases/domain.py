"""The domain of one array in a call: what it keeps true when it gets other values and sizes.

It is read from the given values and from what the code does with them. A name is only ever a
reason to stay closer to what was given.
"""

import itertools
import re
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from pyport.core.compare import is_vector
from pyport.core.values import Array
from pyport.octave.habits import ROUNDINGS, Habits, Use
from pyport.parity.cases.patterns import SQUARE, SUMS, Pattern, imposed, is_sound, patterns_of

SIZE_NAME = re.compile(r"[mnMN]|n_?[a-zA-Z]{3,}s|n[_A-Z].*|num.*|.*([sS]ize|[cC]ount)|len(gth)?")
_WHOLE_NAME = re.compile(r"[ijkK]|deg(ree)?|order|.*(iter|epoch|steps).*")
_MASK_NAME = re.compile(r"(?i)[yrt]|y_?[a-z]{3,}|.*(mask|label|target|truth|actual|pred).*")
_POSITIVE_NAME = re.compile(r"(?i).*(sigma|std|var|weight|prob|count|freq|width|scale|mass).*")
_SORTED_NAME = re.compile(r"(?i).*(edge|bin|break|knot|grid|thresh|sorted|cut|bound).*")
_NEEDING_ORDER = {"break", "cumtrapz", "do", "gradient", "histc", "interp1", "lookup", "while"}
_NEEDING_ORDER |= {"spline", "trapz"}
_SEEING_SIGNS = {"abs", "norm", "sign"} | ROUNDINGS
_WHOLE_USES = Use.COUNT | Use.INDEX | Use.MATCHED | Use.WHOLE


class Kind(Enum):
    DATA = auto()
    WHOLE = auto()  # any whole numbers
    CHOICE = auto()  # a mask, a flag, an option, or labels from a fixed set
    LABELS = auto()  # or indices: from 0 or 1 up to a number that changes with the sizes
    COUNT = auto()  # a single number that is itself a size
    FIXED = auto()


class Style(Enum):
    FRESH = auto()  # near 1, where each term of a formula matters
    NEAR = auto()  # at the scale of the given values
    TIES = auto()  # few, exact and repeated, and on the code's own thresholds


class Manner(NamedTuple):
    """How to draw the values of one case."""

    style: Style = Style.FRESH
    spread: float = 1
    cautious: bool = False  # whole numbers stay whole, and signs as they were
    blanks: bool = True  # a table stays zero wherever its mask is
    marks: tuple[float, ...] = ()  # values that a tie should land on
    point: int | None = None  # which of its `points` a single number takes


class Domain:
    def __init__(self, name: str, parameter: str, given: Array, habits: Habits) -> None:
        self.name, self.given, self.habits = name, given, habits
        treatment = habits.treatment(parameter)
        self.use, self.limits = treatment.use, sorted(treatment.limits)
        self.known = given[np.isfinite(given)].real.astype(float)
        self.distinct = np.unique(self.known)
        self.whole = bool(np.isrealobj(given) and (self.known == self.known.round()).all())
        self.choices = self.distinct
        self.kind = self._kind([o for o in treatment.options if isinstance(o, float)])
        self.patterns = self._patterns()
        self.sees_signs = bool(habits.words & _SEEING_SIGNS) or 0 in habits.thresholds
        self.signed = bool((self.known < 0).any() and (self.known > 0).any())
        self.sign = -1 if (self.known < 0).any() and not self.signed else 1
        self.unit = not self.whole and bool((self.known >= 0).all() and (self.known <= 1).all())

    @property
    def is_blank(self) -> bool:
        """All zeros or all ones, as a starting point is: it says nothing of the domain."""
        return self.given.size > 1 and self.distinct.tolist() in ([0], [1])

    @property
    def may_be_signed(self) -> bool:
        """Whether it is worth asking Octave if values of the other sign are in the domain."""
        if self.signed or self.kind not in (Kind.DATA, Kind.WHOLE):
            return False
        is_positive = _POSITIVE_NAME.fullmatch(self.name) and self.known.any()
        if is_positive or self.given.dtype.kind == "u" or self.patterns & {*SUMS}:
            return False
        return self.sees_signs or not (self.unit or self.kind == Kind.WHOLE)

    def _kind(self, options: list[float]) -> Kind:
        if not self.known.size:
            return Kind.FIXED
        if self.given.dtype == bool:
            self.choices = np.array([0.0, 1])
            return Kind.CHOICE
        if not self.whole:
            return Kind.DATA
        return self._kind_of_number(options) if self.given.size == 1 else self._kind_of_array()

    def _kind_of_number(self, options: list[float]) -> Kind:
        value, use = self.known[0], self.use
        if self.name in ("dim", "axis"):
            self.choices = np.array([1.0, 2])
            return Kind.CHOICE
        named = SIZE_NAME.fullmatch(self.name) or _WHOLE_NAME.fullmatch(self.name)
        if value > 0 and (use & (Use.COUNT | Use.INDEX) or named and not use & Use.WHOLE):
            return Kind.COUNT
        is_flag = use == Use.TESTED and value in (0, 1)
        if is_flag or options and use & Use.MATCHED and not use & (Use.ARITHMETIC | Use.WHOLE):
            self.choices = np.unique([value, *options, *([0, 1] if is_flag else [])])
            return Kind.CHOICE
        is_integer = self.given.dtype.kind in "iu"
        return Kind.WHOLE if use & _WHOLE_USES or named or is_integer else Kind.DATA

    def _kind_of_array(self) -> Kind:
        values, use = set(self.distinct.tolist()), self.use
        named = _MASK_NAME.fullmatch(self.name)
        if values == {-1, 1} and (named or use & Use.MATCHED or self.given.size >= 6):
            return Kind.CHOICE
        tested = len(values) == 2 and (self.given.size >= 6 or use & Use.TESTED)
        if values <= {0, 1} and not use & Use.INDEX and (named or tested or use & Use.MATCHED):
            self.choices = np.array([0.0, 1])
            return Kind.CHOICE
        matched = use & Use.MATCHED and is_vector(self.given) and self.has_every_label
        are_labels = matched and (self.repeats or named or use == Use.MATCHED)
        if min(values) >= 0 and (use & Use.INDEX or are_labels):
            return Kind.LABELS
        if use & Use.MATCHED and named:
            return Kind.CHOICE
        return Kind.WHOLE if use & _WHOLE_USES or self.given.dtype.kind in "iu" else Kind.DATA

    @property
    def first_label(self) -> int:
        return min(1, int(self.distinct[0]))

    @property
    def label_count(self) -> int:
        return int(self.distinct[-1]) + 1 - self.first_label

    @property
    def has_every_label(self) -> bool:
        return len(self.distinct) == self.label_count

    @property
    def repeats(self) -> bool:
        return len(self.distinct) < self.known.size

    def _patterns(self) -> set[Pattern]:
        if self.kind not in (Kind.DATA, Kind.WHOLE, Kind.CHOICE) or self.is_blank:
            return set()
        found, words = patterns_of(self.given), self.habits.words
        if self.kind == Kind.CHOICE:
            return found & {Pattern.SYMMETRIC, Pattern.ONE_HOT}
        # Examples such as 1:5 are in order by accident, unless the code may count on it.
        needs_order = words & _NEEDING_ORDER or "diff" in words and "abs" not in words
        if "sort" in words or not (needs_order or _SORTED_NAME.fullmatch(self.name)):
            found -= {Pattern.ASCENDING, Pattern.DESCENDING}
        return found - {Pattern.ONE_HOT}

    @property
    def points(self) -> list[float]:
        """For a single number: each limit that the code sets it, and a value on either side."""
        if self.given.size > 1 or self.kind not in (Kind.DATA, Kind.WHOLE, Kind.COUNT):
            return []
        gaps = [high - low for low, high in itertools.pairwise(self.limits)]
        step = min([1.0, *gaps, *(abs(limit) for limit in self.limits if limit)]) * 0.375
        step = step if self.kind == Kind.DATA else 1
        points = [limit + side * step for side in (0, 1, -1) for limit in self.limits]
        points += [limit * 1.75 // 1 for limit in self.limits if abs(limit) > 4]
        fit = (p for p in points if self.kind == Kind.DATA or p == round(p))
        return [p for p in dict.fromkeys(fit) if self.signed or p * self.known[0] > 0]

    def draw(
        self, shape: tuple[int, ...], count: int, manner: Manner, random: np.random.Generator
    ) -> Array:
        """`count` is the value of a count, or the number of labels."""
        if self.kind == Kind.FIXED:
            return np.resize(self.given, shape)
        if manner.point is not None and (points := self.points):
            return np.full(shape, points[manner.point % len(points)], self.given.dtype)
        patterns = self.patterns if len({*shape}) == 1 else self.patterns - SQUARE
        for _ in range(20):
            if self.kind == Kind.COUNT:
                values = np.full(shape, float(count))
            elif self.kind == Kind.LABELS:
                values = self._labels(shape, np.arange(count) + float(self.first_label), random)
            elif self.kind == Kind.CHOICE:
                values = self._choices(shape, random)
            elif self.given.size == 1 and shape == (1, 1):
                values = np.array([[self._number(manner, random)]])
            else:
                values = self._numbers(shape, manner, random)
            values = imposed(patterns, values, random)
            if is_sound(values, patterns, mask=self.kind == Kind.CHOICE):
                break
        if np.iscomplexobj(self.given):
            values = values + 1j * random.normal(size=shape).round(2)
        odd = self.given[~np.isfinite(self.given)]
        if odd.size:
            values.flat[random.integers(values.size)] = odd[0]
        if self.given.dtype.kind in "iu":
            values = values.clip(np.iinfo(self.given.dtype).min, np.iinfo(self.given.dtype).max)
        return values.astype(self.given.dtype)

    def _choices(self, shape: tuple[int, ...], random: np.random.Generator) -> Array:
        values = self._labels(shape, self.choices, random)
        if len(shape) == 2 and min(shape) > 1:  # a mask has no empty row or column
            rows, columns = (random.permutation(max(shape)) % length for length in shape)
            values[rows, columns] = self.choices[-1]
        return values

    def _labels(self, shape: tuple[int, ...], labels: Array, random: np.random.Generator) -> Array:
        """Each occurs twice, if there is room."""
        size = int(np.prod(shape))
        if self.repeats or self.given.size < 4 or size > len(labels):
            sure = [*random.permutation(labels), *random.permutation(labels)]
            values = np.array([*sure, *random.choice(labels, size)][:size])
        else:
            values = random.choice(labels, size, replace=False)
        return random.permutation(values).reshape(shape)

    def _number(self, manner: Manner, random: np.random.Generator) -> float:
        value = float(self.known[0])
        size, sign = abs(value), np.sign(value) or 1
        if self.signed and not manner.cautious:
            sign = random.choice([-1, 1])
        if self.kind == Kind.WHOLE or self.whole and manner.cautious:
            return float(sign * random.integers(1, int(min(2 * size, 1e9)) + 6))
        if self.habits.solvers and 0 < size < 1e-3:  # a tolerance
            return value
        if manner.style == Style.NEAR and value:
            return value * round(random.uniform(0.5, 0.9) * manner.spread, 2)
        if manner.style == Style.TIES and self.signed:
            return float(random.choice([*manner.marks, 0, 0.5, -0.5, 1, 2.5, -2.5]))
        if manner.style == Style.TIES:
            return float(sign * random.choice([0.25, 0.5] if 0 < size < 1 else [1, 2]))
        if 0 < size < 1:  # a rate or a share
            low, high = (0.05, 0.25) if size < 0.2 else (0.2, 0.95)
            return float(sign * round(random.uniform(low, high) * min(manner.spread, 1), 3))
        low = 0.2 if self.signed else 1.1 if manner.spread >= 1 else 0.4
        return float(sign * round(low + manner.spread * random.uniform(0, 1.8), 3))

    def _numbers(
        self, shape: tuple[int, ...], manner: Manner, random: np.random.Generator
    ) -> Array:
        signed = self.signed and not (manner.cautious and (self.known >= 0).all())
        whole = self.kind == Kind.WHOLE or self.whole and manner.cautious and not self.is_blank
        if manner.style == Style.NEAR and self.known.any() and self.known.size == self.given.size:
            places = (
                np.linspace(0, old - 1, new).round().astype(int)
                for old, new in zip(self.given.shape, shape, strict=True)
            )
            values: Array = self.given[np.ix_(*places)].real.astype(float)
            values[values == 0] = self.sign * np.abs(self.known).mean() / 4
            values *= random.uniform(0.6, 1 if self.unit else 1.4, shape)
            return values.round() if whole else values
        if manner.style == Style.TIES:
            pool = [0.25, 0.5, 0.75] if self.unit else [1, 2, 3] if whole else [0.5, 1, 2, 2.5]
            pool = [*pool, *([0] if signed or 0 in self.distinct else [])]
            pool += [abs(mark) for mark in manner.marks if self._allows(abs(mark), signed)]
            pool += [abs(mark) + 1 for mark in manner.marks if abs(mark) > 2.5 and not self.unit]
            values = random.permutation(np.resize(random.permutation(pool), np.prod(shape)))
            values = values.reshape(shape).astype(float)
        elif self.kind == Kind.WHOLE and manner.cautious:
            return random.choice(self.known, shape)
        elif whole:
            values = random.integers(1, 10, shape).astype(float)
        elif self.unit and not signed:
            values = random.uniform(0.05, 0.95, shape).round(3)
        else:
            values = (manner.spread * random.uniform(0.1, 2, shape)).round(3)
        if not signed:
            return values * self.sign
        signs = random.permutation(np.resize([1, -1, 1, -1, 1], values.size)).reshape(shape)
        return np.asarray(values * signs + 0.0)  # the sum makes -0 into 0

    def _allows(self, value: float, signed: bool) -> bool:
        if self.kind == Kind.WHOLE and value != round(value):
            return False
        return signed or (0 < value < 1 if self.unit else value > 0)
