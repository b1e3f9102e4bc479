"""What is wrong with a draft, and what shows that an edit has removed a flaw."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from pyport.core.causes import PortCause
from pyport.core.findings import Finding
from pyport.explain.drafts import Drafts, Edit, Edits
from pyport.idioms.entry import Idiom
from pyport.idioms.matching import MISSING_COPY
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

WITNESSES = 3  # cases on which a flaw must be gone

_OF_PLACES = (PortCause.MISSING_OUTPUT, PortCause.OUTPUT_ORDER)
OF_CRASHES = {REMOVED, BRACKETS}  # they are tried only on a line that fails
_PROVED_BY_RUNNING = {MISSING_IMPORT, *OF_CRASHES}  # if the port gets past the line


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


class Cure(NamedTuple):
    edits: Edits  # of one idiom
    findings: tuple[Finding, ...]  # what comes back without them


class Prover:
    def __init__(self, drafts: Drafts, examiner: Examiner) -> None:
        self._drafts, self._examiner = drafts, examiner
        self._standings: dict[tuple[frozenset[Edit], int], Standing | None] = {}

    def standing(self, edits: Edits, case: int) -> Standing | None:
        key = frozenset(edits), case
        if key not in self._standings:
            self._standings[key] = self._examiner.standing(edits, case)
        return self._standings[key]

    def removes_a_flaw(
        self, kept: Edits, more: Edits, case: int, before: Standing, now: Standing
    ) -> bool:
        if before.crash and _gets_past(before.crash, now.crash, {edit.idiom for edit in more}):
            standings = ((k, self.standing(kept, k)) for k in self._examiner.cases)
            matched = (k for k, standing in standings if standing and not standing.flaws)
            return all((s := self.standing(kept + more, k)) and not s.flaws for k in matched)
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
        return self._is_borne_out(kept, more, case, before, now) and self._drafts.is_sound(
            kept + more
        )

    def _is_borne_out(
        self, kept: Edits, more: Edits, case: int, before: Standing, now: Standing
    ) -> bool:
        """Whether a flaw that is gone here is gone on the next cases too, and none is new."""
        cases, loose = self._examiner.cases, any(edit.idiom in LOOSE for edit in more)
        needed, excuses = min(cases.index(case) + WITNESSES, len(cases)), 0 if loose else 2
        gone = before.flaws.keys() - now.flaws.keys()
        for other in cases:
            then, after = self.standing(kept, other), self.standing(kept + more, other)
            if not (then and after):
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

    def cures(self, kept: Edits) -> list[Cure]:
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
            with_them, without = self.standing(kept, case), self.standing(rest, case)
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
