"""Search for repairs by progress: edits that remove a flaw are kept, and the search goes on."""

import heapq
import math
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple, Protocol

from pyport.core.causes import PortCause
from pyport.core.findings import Finding
from pyport.explain.drafts import Drafts, Edit, Edits
from pyport.idioms.entry import Idiom
from pyport.idioms.matching import REPAIRS
from pyport.idioms.slips import LOOSE, REMOVED

BUDGET = 600  # runs on a small case, in one port's search
DEPTH = 3  # edits that may be needed together to remove one flaw
WITNESSES = 3  # cases on which a flaw must be gone

Spot = tuple[str, int]  # a file of the port, and a line


class Standing(NamedTuple):
    """What is wrong with a draft on one case."""

    flaws: Mapping[str, Finding]  # by what is wrong: an output, say. A crash has them all.
    crash: Finding | None = None
    error: float = 0.0  # of the wrong outputs together; only its order matters

    @property
    def rank(self) -> tuple[float, ...]:
        """Smaller is nearer. A crash that the call could be to blame for is the furthest."""
        if self.crash:
            return math.inf, self.crash.facts.get("of_form", False), -(self.crash.line or 0)
        return self.error, len(self.flaws)


class Examiner(Protocol):
    """Runs drafts."""

    @property
    def cases(self) -> Sequence[int]:
        """The cheapest first."""

    def cost(self, case: int) -> float:
        """Of one run, out of BUDGET."""

    def standing(self, edits: Edits, case: int) -> Standing | None:
        """None if the edits cannot be made."""

    def directed(self, edits: Edits, case: int, standing: Standing) -> list[Edit]:
        """Further edits that these flaws call for. They are tried before the catalogue's."""


class Cure(NamedTuple):
    edits: Edits  # of one idiom
    findings: tuple[Finding, ...]  # what comes back without them


class Mending(NamedTuple):
    cures: list[Cure]
    left: Standing | None  # what is wrong even so; None if every case matches
    case: int  # on which it is

    @property
    def edits(self) -> Edits:
        return tuple(edit for cure in self.cures for edit in cure.edits)


class Mender:
    def __init__(self, drafts: Drafts, examiner: Examiner, seconds: float) -> None:
        self._drafts, self._examiner = drafts, examiner
        self._standings: dict[tuple[frozenset[Edit], int], Standing | None] = {}
        self._spent = 0.0
        self._deadline = time.process_time() + seconds  # for a port that is slow out of all measure
        self._suspect: Spot = ("", 0)
        self._loosely = True

    def mend(self, suspect: Spot | None, *, loosely: bool = True) -> Mending:
        """Edits near the suspect line come first. Unless `loosely`, no formula is changed."""
        self._suspect, self._loosely = suspect or self._suspect, loosely
        kept: Edits = ()
        while (case := self._failing(kept)) is not None and (more := self._advance(kept, case)):
            kept += more
        if case is None:
            return Mending(self._cures(kept), None, 0)
        return Mending(self._cures(kept), self._standing(kept, case), case)

    def _standing(self, edits: Edits, case: int) -> Standing | None:
        key = frozenset(edits), case
        if key not in self._standings:
            self._standings[key] = self._examiner.standing(edits, case)
        return self._standings[key]

    def _failing(self, edits: Edits) -> int | None:
        standings = ((case, self._standing(edits, case)) for case in self._examiner.cases)
        return next((case for case, standing in standings if not standing or standing.flaws), None)

    def _advance(self, kept: Edits, case: int) -> Edits:
        """The fewest edits that remove a flaw, going on from those that come nearest."""
        start, order = self._standing(kept, case), count()
        frontier: list[tuple[object, int, Edits, int, Standing]] = []
        if start:
            frontier.append((0, 0, (), 0, start))
        while start and frontier:
            _, _, base, depth, before = heapq.heappop(frontier)
            for step in self._steps(kept + base, case, before, base):
                if self._spent > BUDGET or time.process_time() > self._deadline:
                    return ()
                self._spent += self._examiner.cost(case)
                now = self._standing(kept + base + step, case)
                if not now or now.rank == before.rank:
                    continue
                if self._removes_a_flaw(kept, base + step, case, start, now):
                    return base + step
                nearer = now.rank < before.rank
                loose = step[0].idiom in LOOSE
                if depth + 1 < DEPTH and (nearer or not (base or loose or now.crash)):
                    key = (not nearer, loose, now.rank)
                    heapq.heappush(frontier, (key, next(order), base + step, depth + 1, now))
        return ()

    def _removes_a_flaw(
        self, kept: Edits, more: Edits, case: int, before: Standing, now: Standing
    ) -> bool:
        if before.crash and all(edit.idiom is REMOVED for edit in more):
            spot = before.crash.file, before.crash.line
            return not now.crash or (now.crash.file, now.crash.line) != spot
        if now.crash or not (gone := before.flaws.keys() - now.flaws.keys()):
            return False
        copies = all(before.flaws[flaw].cause is PortCause.CHANGED_ARGUMENT for flaw in gone)
        if copies and now.error > before.error:  # the original was what it returned, say
            return False
        cases = self._examiner.cases
        for other in cases[: cases.index(case) + WITNESSES]:
            then, after = self._standing(kept, other), self._standing(kept + more, other)
            if not then or not after or gone & after.flaws.keys():
                return False
            if not then.crash and not after.flaws.keys() <= then.flaws.keys():
                return False
        return self._drafts.is_sound(kept + more)

    def _steps(self, made: Edits, case: int, standing: Standing, base: Edits) -> Iterator[Edits]:
        """What to try next: one edit, or the same edit wherever it fits, since habits repeat."""
        yield from ((e,) for e in self._examiner.directed(made, case, standing) if e not in made)
        crash = standing.crash
        file, near = (crash.file, crash.line or 0) if crash else self._suspect
        for idiom in self._idioms(standing, base):
            edits = [edit for edit in self._drafts.offered.get(idiom, ()) if edit not in made]
            if idiom is REMOVED:
                edits = [edit for edit in edits if self._drafts.share_a_statement(edit, file, near)]
            edits.sort(key=lambda e: (e.file != file, e.line > near, abs(e.line - near)))
            yield from ((edit,) for edit in edits)
            habits = defaultdict(list)
            for edit in edits if idiom not in LOOSE else ():
                for habit in (edit.habit, edit.splices[-1].new.strip(", ")):
                    habits[habit].append(edit)
            yield from dict.fromkeys(tuple(same) for same in habits.values() if len(same) > 1)

    def _idioms(self, standing: Standing, base: Edits) -> list[Idiom]:
        if not standing.crash and not standing.error:
            return []  # the numbers are right
        # Two loose changes of formula can fit the cases by chance, and would explain nothing.
        loosely = self._loosely and not any(edit.idiom in LOOSE for edit in base)
        return [
            idiom
            for idiom in REPAIRS
            if (standing.crash or idiom is not REMOVED) and (loosely or idiom not in LOOSE)
        ]

    def _cures(self, kept: Edits) -> list[Cure]:
        """The edits by idiom, less those that later ones have made needless."""
        for edit in kept if len(kept) > 1 else ():
            if not self._lost_without(kept, (edit,)):
                kept = tuple(other for other in kept if other != edit)
        groups = defaultdict(list)
        for edit in kept:
            groups[edit.idiom].append(edit)
        return [Cure((*group,), self._lost_without(kept, (*group,))) for group in groups.values()]

    def _lost_without(self, kept: Edits, some: Edits) -> tuple[Finding, ...]:
        rest = tuple(edit for edit in kept if edit not in some)
        for case in self._examiner.cases:
            with_them, without = self._standing(kept, case), self._standing(rest, case)
            if not with_them or not without:
                return (Finding(PortCause.EXCEPTION),)
            if without.crash and without.crash != with_them.crash:
                return (without.crash,)
            lost = [
                finding
                for flaw, finding in without.flaws.items()
                if flaw not in with_them.flaws or with_them.flaws[flaw].cause is not finding.cause
            ]
            if lost and not with_them.crash:
                return tuple(lost)
        return ()
