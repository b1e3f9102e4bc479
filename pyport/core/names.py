"""Which names mean the same thing, for functions and for their arguments."""

import difflib
import re
from dataclasses import dataclass
from enum import IntEnum
from itertools import combinations

_FILLER = {"compute", "calc", "calculate", "get", "my", "run", "do", "func", "function", "fn", "py"}
_FILLER |= {"vectorized", "vec", "np", "the", "perform"}
_ROWS = {
    "m",
    "nsamples",
    "numsamples",
    "nexamples",
    "numexamples",
    "nrows",
    "rows",
    "size",
    "count",
}
_COLUMNS = {"n", "nfeatures", "numfeatures", "ncols", "cols"}


class Likeness(IntEnum):
    """How surely two function names mean the same."""

    NONE = 0
    CONTAINS = 1  # one has the other's words, and more
    SYNONYM = 2
    SAME_STEM = 3  # but for words that a course treats as filler
    SAME_BUT_FILLER = 4
    SAME_WORDS = 5
    SAME = 6


@dataclass(frozen=True)
class Synonyms:
    """A course's vocabulary. Each group is bare names with spaces between."""

    functions: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()
    filler: frozenset[str] = frozenset()

    def same_variable(self, a: str, b: str) -> bool:
        return bare(a) == bare(b) or _listed_together(bare(a), bare(b), self.variables)

    def likeness(self, name: str, original: str) -> Likeness:
        if bare(name) == bare(original):
            return Likeness.SAME
        own, wanted = _words(name), _words(original)
        for filler, likeness in (
            (set(), Likeness.SAME_WORDS),
            (_FILLER, Likeness.SAME_BUT_FILLER),
            (self.filler, Likeness.SAME_STEM),
        ):
            own, wanted = ([word for word in side if word not in filler] for side in (own, wanted))
            if own and sorted(own) == sorted(wanted):
                return likeness
        if not own or not wanted:
            return Likeness.NONE
        stem = "".join(wanted)
        known = [
            name for group in self.functions if stem in group.split() for name in group.split()
        ]
        known += [stem] if len(own) == len(wanted) else []
        fillers = "|".join(sorted(_FILLER | self.filler, key=len, reverse=True))
        joined = "".join(own)  # a name such as `costfunction` does not show its words
        for text in (joined, re.sub(f"^({fillers})|({fillers})+$", "", joined)):
            if difflib.get_close_matches(text, known, cutoff=0.92):  # or misspelt
                return Likeness.SYNONYM
        runs = ("".join(own[a:b]) for a, b in combinations(range(len(own) + 1), 2))
        if set(wanted) <= set(own) or any(_listed_together(r, stem, self.functions) for r in runs):
            return Likeness.CONTAINS
        return Likeness.NONE


def bare(name: str) -> str:
    return name.lower().replace("_", "")


def has_word(name: str, word: str) -> bool:
    """As `theta_start` has `theta`."""
    return word.lower() in _words(name)


def axis_named(name: str) -> int | None:
    """0 if this is a usual name for the number of rows, 1 for that of columns."""
    return 0 if bare(name) in _ROWS else 1 if bare(name) in _COLUMNS else None


def _words(name: str) -> list[str]:
    words = (word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name))
    stems = (re.sub(r"i[sz](e|ed|er|ation|ing)$", "ize", word) for word in words)
    return [re.sub(r"(?<=\w{3}[^s])s$", "", stem) for stem in stems]


def _listed_together(a: str, b: str, groups: tuple[str, ...]) -> bool:
    """A plural that is not listed goes with its singular."""
    homes = {name: group for group in groups for name in group.split()}
    first, second = (homes.get(name) or homes.get(name.removesuffix("s")) for name in (a, b))
    return first is not None and first == second
