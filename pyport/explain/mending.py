"""Search for repairs by progress: edits that remove a flaw are kept, and the search goes on."""

import heapq
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import count, groupby, islice, product
from typing import NamedTuple

from pyport.explain.drafts import Drafts, Edit, Edits
from pyport.explain.proof import OF_CRASHES, Cure, Examiner, Prover, Standing
from pyport.idioms.catalogue import IDIOMS
from pyport.idioms.entry import Idiom
from pyport.idioms.matching import MISSING_COPY, REPAIRS
from pyport.idioms.slips import (
    GLOBAL,
    LOOSE,
)

BUDGET = 400  # runs on a small case, in one port's search
DEPTH = 3  # edits that may be needed together to remove one flaw

Spot = tuple[str, int]  # a file of the port, and a line


Rewrites = Callable[[Edits, int, Standing], Iterable[Edit]]  # for a draft, on a case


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
        self._prover = Prover(drafts, examiner)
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
            if not more and (other := self._otherwise_wrong(kept, case)) is not None:
                more = self._rewrite(kept, other)
            if not more:
                break
            kept += more
            self._loosely |= more[-1].idiom in IDIOMS and more[-1].idiom is not MISSING_COPY
        if case is None:
            return Mending(self._prover.cures(kept), None, 0)
        return Mending(self._prover.cures(kept), self._prover.standing(kept, case), case)

    def _failing(self, edits: Edits) -> int | None:
        standings = ((case, self._prover.standing(edits, case)) for case in self._examiner.cases)
        return next((case for case, standing in standings if not standing or standing.flaws), None)

    def _otherwise_wrong(self, edits: Edits, case: int) -> int | None:
        """A case with a flaw that this one lacks. That may have to be mended first."""
        own = self._prover.standing(edits, case)
        others = ((k, self._prover.standing(edits, k)) for k in self._examiner.cases)
        return next((k for k, s in others if own and s and s.flaws.keys() - own.flaws.keys()), None)

    def _advance(self, kept: Edits, case: int) -> Edits:
        """The fewest edits that remove a flaw, going on from those that come nearest."""
        if not (start := self._prover.standing(kept, case)):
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
                    if self._prover.removes_a_flaw(kept, base + step, case, start, now):
                        found[base + step] = now
                        if not now.error and not now.crash:  # else one of its kind may remove more
                            break
                    elif depth < DEPTH and (nearer or not (base or loose or now.crash)):
                        key = not nearer, loose, now.rank
                        heapq.heappush(frontier, (key, next(order), base + step, depth + 1, now))
                if found:
                    return min(found, key=lambda e: (bool(found[e].crash), len(found[e].flaws)))
        return ()

    def _rewrite(self, kept: Edits, case: int) -> Edits:
        """A line that is made right may leave its output wrong, until a second fault is mended."""
        before = self._prover.standing(kept, case)
        if not before or time.process_time() > self._deadline:
            return ()
        self._spent, halfway = 0, []
        steps = ((edit,) for edit in self._rewrites(kept, case, before) if edit not in kept)
        for step, now in self._tried(kept, steps, case):
            if self._prover.removes_a_flaw(kept, step, case, before, now):
                return step
            halfway += [step] if now.rank != before.rank else []
        for step in halfway[:1]:
            if more := self._advance(kept + step, case) or self._rewritten_too(kept + step, case):
                after = self._prover.standing(kept + step + more, case)
                if after and self._prover.removes_a_flaw(kept, step + more, case, before, after):
                    return step + more
        return ()

    def _rewritten_too(self, made: Edits, case: int) -> Edits:
        before = self._prover.standing(made, case)
        edits = self._rewrites(made, case, before) if before else ()
        return tuple(islice((edit for edit in edits if edit not in made), 1))

    def _tried(
        self, made: Edits, steps: Iterable[Edits], case: int
    ) -> Iterator[tuple[Edits, Standing]]:
        for step in steps:
            if self._spent > BUDGET or time.process_time() > self._deadline:
                return
            self._spent += self._examiner.cost(case)
            if standing := self._prover.standing(made + step, case):
                yield step, standing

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
            elif idiom not in OF_CRASHES:  # which need no other proof than to get past the crash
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
            if (standing.crash or idiom not in OF_CRASHES) and (loosely or idiom not in LOOSE)
        ]


def _grouped(edits: list[Edit]) -> list[Edits]:
    """Each edit alone, and then the same edit wherever it fits, since habits repeat."""
    habits = defaultdict(list)
    for edit in edits:
        if edit.idiom not in LOOSE:
            habits[edit.habit].append(edit)
            habits[edit.splices[-1].new.strip(", ")].append(edit)
    singles = ((edit,) for edit in edits)
    return list(dict.fromkeys([*singles, *map(tuple, habits.values())]))
