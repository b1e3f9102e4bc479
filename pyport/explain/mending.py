"""Search for repairs by progress: edits that remove a flaw are kept, and the search goes on."""

import heapq
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count, groupby, islice, product
from typing import NamedTuple, Protocol

from pyport.core.causes import PortCause
from pyport.core.findings import Finding
from pyport.explain.drafts import Drafts, Edit, Edits
from pyport.idioms.catalogue import IDIOMS
from pyport.idioms.entry import Idiom
from pyport.idioms.matching import MISSING_COPY, REPAIRS
from pyport.idioms.removed import REMOVED
from pyport.idioms.slips import (
    BRACKETS,
    FIXED_SIZE,
    GLOBAL,
    LOOSE,
    MISSING_IMPORT,
    MISSING_OUTPUT,
    OUTPUT_ORDER,
    UNROLLED,
    WRITTEN_ANEW,
)

BUDGET = 400  # runs on a small case, in one port's search
DEPTH = 3  # edits that may be needed together to remove one flaw
WITNESSES = 3  # cases on which a flaw must be gone

_OF_PLACES = (PortCause.MISSING_OUTPUT, PortCause.OUTPUT_ORDER)
_OF_CRASHES = {REMOVED, BRACKETS}  # they are tried only on a line that fails
_PROVED_BY_RUNNING = {MISSING_IMPORT, *_OF_CRASHES}  # if the port gets past the line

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
            facts = self.crash.facts
            lines = facts.get("lines", [self.crash.line or 0])
            return math.inf, facts.get("of_form", False), *(-line for line in lines)
        return self.error, len(self.flaws)


def absence(output: str) -> str:
    """A flaw of its own: to return an output is progress, even if it is wrong."""
    return f"<{output}>"


class Examiner(Protocol):
    """Runs drafts."""

    @property
    def cases(self) -> Sequence[int]:
        """The cheapest first."""

    def cost(self, case: int) -> float:
        """Of one run, out of BUDGET."""

    def standing(self, edits: Edits, case: int) -> Standing | None:
        """None if the edits cannot be made."""

    def directed(self, edits: Edits, case: int, standing: Standing) -> Iterable[Edit]:
        """Further edits that these flaws call for. They are tried before the catalogue's."""


Rewrites = Callable[[Edits, int, Standing], Iterable[Edit]]  # for a draft, on a case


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
    """It turns to `rewrites` only when all else has failed."""

    def __init__(
        self, drafts: Drafts, examiner: Examiner, seconds: float, rewrites: Rewrites = lambda *_: ()
    ) -> None:
        self._drafts, self._examiner, self._rewrites = drafts, examiner, rewrites
        self._standings: dict[tuple[frozenset[Edit], int], Standing | None] = {}
        self._spent = 0.0
        self._deadline = time.process_time() + seconds  # for a port that is slow out of all measure
        self._suspects: list[Spot] = []
        self._loosely = True

    def mend(self, *suspects: Spot | None, start: Edits = (), loosely: bool = True) -> Mending:
        """Edits on the suspect lines come first. Those of `start` are made before any is tried.

        Unless `loosely`, no formula is changed until the catalogue has explained a wrong value.
        """
        self._suspects, self._loosely = [*filter(None, suspects)] or [("", 0)], loosely
        kept, self._spent = start, 0
        while (case := self._failing(kept)) is not None:
            more = self._advance(kept, case) or self._rewrite(kept, case)
            if not (more := more or self._rewrite(kept, self._otherwise_wrong(kept, case))):
                break
            kept += more
            self._loosely |= more[-1].idiom in IDIOMS and more[-1].idiom is not MISSING_COPY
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

    def _otherwise_wrong(self, edits: Edits, case: int) -> int | None:
        """A case with a flaw that this one lacks. That may have to be mended first."""
        own = self._standing(edits, case)
        others = ((k, self._standing(edits, k)) for k in self._examiner.cases)
        return next((k for k, s in others if own and s and s.flaws.keys() - own.flaws.keys()), None)

    def _advance(self, kept: Edits, case: int) -> Edits:
        """The fewest edits that remove a flaw, going on from those that come nearest."""
        if not (start := self._standing(kept, case)):
            return ()
        order = count(1)
        frontier: list[tuple[object, int, Edits, int, Standing]] = [(0, 0, (), 1, start)]
        while frontier:
            _, _, base, depth, before = heapq.heappop(frontier)
            for steps in self._steps(kept + base, case, before, base):
                found: dict[Edits, Standing] = {}
                for step, now in self._tried(kept + base, steps, case):
                    nearer, loose = now.rank < before.rank, step[0].idiom in LOOSE
                    if now.rank == before.rank:
                        continue
                    if self._removes_a_flaw(kept, base + step, case, start, now):
                        found[base + step] = now
                        if not now.error and not now.crash:  # else one of its kind may remove more
                            break
                    elif depth < DEPTH and (nearer or not (base or loose or now.crash)):
                        key = not nearer, loose, now.rank
                        heapq.heappush(frontier, (key, next(order), base + step, depth + 1, now))
                if found:
                    return min(found, key=lambda e: (bool(found[e].crash), len(found[e].flaws)))
        return ()

    def _rewrite(self, kept: Edits, case: int | None) -> Edits:
        """A line that is made right may leave its output wrong, until a second fault is mended."""
        if case is None or time.process_time() > self._deadline:
            return ()
        if not (before := self._standing(kept, case)):
            return ()
        self._spent, halfway = 0, []
        steps = ((edit,) for edit in self._rewrites(kept, case, before) if edit not in kept)
        for step, now in self._tried(kept, steps, case):
            if self._removes_a_flaw(kept, step, case, before, now):
                return step
            halfway += [step] if now.rank != before.rank else []
        for step in halfway[:1]:
            if more := self._advance(kept + step, case) or self._rewritten_too(kept + step, case):
                after = self._standing(kept + step + more, case)
                if after and self._removes_a_flaw(kept, step + more, case, before, after):
                    return step + more
        return ()

    def _rewritten_too(self, made: Edits, case: int) -> Edits:
        before = self._standing(made, case)
        edits = self._rewrites(made, case, before) if before else ()
        return tuple(islice((edit for edit in edits if edit not in made), 1))

    def _tried(
        self, made: Edits, steps: Iterable[Edits], case: int
    ) -> Iterator[tuple[Edits, Standing]]:
        for step in steps:
            if self._spent > BUDGET or time.process_time() > self._deadline:
                return
            self._spent += self._examiner.cost(case)
            if standing := self._standing(made + step, case):
                yield step, standing

    def _removes_a_flaw(
        self, kept: Edits, more: Edits, case: int, before: Standing, now: Standing
    ) -> bool:
        if before.crash and _gets_past(before.crash, now.crash, {edit.idiom for edit in more}):
            standings = ((k, self._standing(kept, k)) for k in self._examiner.cases)
            matched = (k for k, standing in standings if standing and not standing.flaws)
            return all((s := self._standing(kept + more, k)) and not s.flaws for k in matched)
        if now.crash or not (gone := before.flaws.keys() - now.flaws.keys()):
            return False
        if gone <= {*map(absence, now.flaws)} and [e.idiom for e in more] != [MISSING_OUTPUT]:
            return False
        # To spoil the values may leave an argument alone, or hide the outputs' order.
        causes = {before.flaws[flaw].cause for flaw in gone}
        if (
            causes <= {PortCause.CHANGED_ARGUMENT, PortCause.OUTPUT_ORDER}
            and now.error > before.error
        ):
            return False
        if causes == {PortCause.CHANGED_ARGUMENT} and more[-1].idiom is not MISSING_COPY:
            return False
        return self._is_borne_out(kept, more, case, gone) and self._drafts.is_sound(kept + more)

    def _is_borne_out(self, kept: Edits, more: Edits, case: int, gone: set[str]) -> bool:
        """Whether one of these flaws is gone on the next cases too, and none is new."""
        cases, loose = self._examiner.cases, any(edit.idiom in LOOSE for edit in more)
        needed, excuses = min(cases.index(case) + WITNESSES, len(cases)), 0 if loose else 2
        before, now = self._standing(kept, case), self._standing(kept + more, case)
        for other in cases:
            then, after = self._standing(kept, other), self._standing(kept + more, other)
            if not (before and now and then and after):
                return False
            if not then.crash and not after.flaws.keys() <= then.flaws.keys():
                return False
            if before.crash and not then.crash and not now.flaws.keys() <= then.flaws.keys():
                return False  # it fails only at some sizes, and now gives wrong numbers there
            is_hidden = then.crash and after.crash and not loose
            if is_hidden or gone - after.flaws.keys():
                gone = gone if is_hidden else gone - after.flaws.keys()
                needed -= 1
            else:  # a second fault may show in the same output there, as integers make it
                excuses -= 1
            if not needed or excuses < 0:
                break
        return not needed

    def _steps(
        self, made: Edits, case: int, standing: Standing, base: Edits
    ) -> Iterator[list[Edits]]:
        """What to try, an idiom at a time: in the suspect statement first, then elsewhere."""
        if self._spent > BUDGET:
            return
        directed = self._examiner.directed(made, case, standing)
        for idiom, alike in groupby(directed, lambda edit: edit.idiom):
            edits = [edit for edit in alike if edit not in made]
            yield _grouped(edits) if idiom is GLOBAL else [(edit,) for edit in edits]
        crash = standing.crash
        suspects = [(crash.file, crash.line or 0)] if crash else self._suspects
        file, near = suspects[0]
        statements = {self._statement(*spot) for spot in suspects}
        for is_near, idiom in product((True, False), self._idioms(standing, base)):
            edits = [edit for edit in self._drafts.offered(idiom) if edit not in made]
            # To copy an argument helps only where it is changed, and is then directed.
            edits = [edit for edit in edits if idiom is not MISSING_COPY or not edit.adds_a_line]
            edits.sort(key=lambda e: (e.file != file, e.line > near, abs(e.line - near)))
            close = [e for e in edits if self._statement(e.file, e.line) in statements]
            close = edits if idiom is MISSING_COPY else close  # its harm shows far from its line
            if is_near:
                yield _grouped(close)
            elif idiom not in _OF_CRASHES:  # which need no other proof than to get past the crash
                yield [step for step in _grouped(edits) if not {*step} <= {*close}]

    def _statement(self, file: str, line: int) -> object:
        return self._drafts.statement(file, line) or (file, line)

    def _idioms(self, standing: Standing, base: Edits) -> list[Idiom]:
        if not standing.crash and not standing.error:
            return []  # the numbers are right
        # Two loose changes of formula can fit the cases by chance, and would explain nothing.
        loosely = self._loosely and not any(edit.idiom in LOOSE for edit in base)
        return [
            idiom
            for idiom in REPAIRS
            if (standing.crash or idiom not in _OF_CRASHES) and (loosely or idiom not in LOOSE)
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
                # Wrong numbers can pass for outputs that are absent or out of order.
                if some[0].idiom not in (MISSING_OUTPUT, OUTPUT_ORDER):
                    lost = [finding for finding in lost if finding.cause not in _OF_PLACES] or lost
                return tuple(lost)
        return ()


def _gets_past(crash: Finding, later: Finding | None, idioms: set[Idiom]) -> bool:
    """Whether it is proof enough of these repairs that the port now runs on."""
    if later is None:  # a wrong size may cut a loop short, so there its numbers must be right
        return idioms <= {GLOBAL, *WRITTEN_ANEW, *_PROVED_BY_RUNNING}
    if later.facts.get("lines", []) > crash.facts.get("lines", [math.inf]):
        return idioms <= {GLOBAL, FIXED_SIZE, UNROLLED, *_PROVED_BY_RUNNING}
    return idioms <= _PROVED_BY_RUNNING and (later.file, later.line) != (crash.file, crash.line)


def _grouped(edits: list[Edit]) -> list[Edits]:
    """Each edit alone, and then the same edit wherever it fits, since habits repeat."""
    habits = defaultdict(list)
    for edit in edits:
        if edit.idiom not in LOOSE:
            habits[edit.habit].append(edit)
            habits[edit.splices[-1].new.strip(", ")].append(edit)
    singles = ((edit,) for edit in edits)
    return list(dict.fromkeys([*singles, *map(tuple, habits.values())]))
