"""Search the catalogue for edits that make every case match: singly, then in pairs."""

import ast
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, combinations
from typing import NamedTuple

from pyport.core.runs import Failure
from pyport.idioms.entry import Idiom
from pyport.idioms.matching import REPAIRS, repairs
from pyport.idioms.slips import REMOVED, WRONG_FORMULA
from pyport.parity.findings import AGREES, FAILED
from pyport.parity.trials import Bench, Score, Trial, is_usual, load
from pyport.python.edits import Code, Overlap, Splice, last_name
from pyport.python.program import Program, parse_all

BUDGET = 0.8  # seconds of processor time, or 40 runs of the port if that is more


class Edit(NamedTuple):
    """A repair at one place."""

    idiom: Idiom
    file: str
    line: int
    splices: tuple[Splice, ...]

    @property
    def adds_a_line(self) -> bool:
        return all(start == end and new.endswith("\n") for start, end, new in self.splices)


Edits = tuple[Edit, ...]


class Fix(NamedTuple):
    edits: Edits
    texts: dict[str, str]  # the new code of each file that changes
    trial: Trial

    @property
    def proven(self) -> bool:
        return self.trial.score == (AGREES, True)


class Search:
    def __init__(self, bench: Bench, program: Program, trials: list[Trial], seconds: float) -> None:
        self.bench, self.program, self.seconds = bench, program, seconds
        self.codes = {file: Code(source.code) for file, source in program.sources.items()}
        # A crash hides which form was meant, so an edit is then tried with more of them.
        crashed = trials[0].score[0] == FAILED
        others = [
            t.call for t in trials[1:] if "pd." not in t.call.text and (crashed or is_usual(t.call))
        ]
        reordered = [call for call in others if call.binding.second_guess]
        in_order = [call for call in others if not call.binding.second_guess]
        self.calls = [trials[0].call, *in_order[: 14 if crashed else 3], *reordered[:2]]
        self.limit = seconds

    def find(self, suspect: tuple[str, int] | None) -> Fix | None:
        """Among edits of one kind, those nearest the suspect line come first."""
        started = time.process_time()
        unedited = self._try(())
        if not unedited or unedited.trial.failing is None:  # then no edit would prove anything
            return None
        took = (time.process_time() - started) / len(self.calls)
        self.limit = min(self.seconds, 1 + 50 * took)
        deadline = started + min(max(BUDGET, 40 * took), self.seconds)
        if len(unedited.trial.findings) > 2:  # a call that gets cases right is the one meant
            self.calls = [unedited.trial.call]
        singles, baseline = self._singles(suspect), unedited.trial.score
        scores: dict[Edits, Score] = {}
        for edits in chain(singles, _pairs(singles, scores, baseline)):
            if time.process_time() > deadline:
                break
            if fix := self._try(edits):
                if fix.proven:
                    return self._trimmed(fix)
                scores[edits] = fix.trial.score
        return None

    def _singles(self, suspect: tuple[str, int] | None) -> list[Edits]:
        imports = [
            (file, node)
            for file, source in self.program.sources.items()
            for node in source.tree.body
            if isinstance(node, ast.ImportFrom)
        ]
        nodes = [(f, n) for f, top in self.program.definitions() + imports for n in ast.walk(top)]
        near_file, near = suspect or ("", 0)
        singles: list[Edits] = []
        offered = defaultdict(list)
        for file, node in nodes:
            for idiom, splices in repairs(node, self.codes[file]):
                offered[idiom].append((file, node, splices))
        for idiom in REPAIRS:
            found, alike = [], defaultdict(list)
            for file, node, splices in offered[idiom]:
                code = self.codes[file]
                line = node.lineno if isinstance(node, ast.expr) else code.line_at(splices[0].start)
                found.append(Edit(idiom, file, line, tuple(splices)))
                # A habit shows in several places, so try each edit everywhere at once too.
                new = splices[-1].new.strip(", ")
                habit = "" if idiom is REMOVED and ".item" not in new else new
                for key in (habit, (habit, last_name(getattr(node, "func", node)))):
                    alike[key].append(found[-1])
            found.sort(key=lambda e: (e.file != near_file, e.line > near, abs(e.line - near)))
            groups = [tuple(group) for group in alike.values() if idiom is not WRONG_FORMULA]
            singles += dict.fromkeys([*((edit,) for edit in found), *groups])
        return singles

    def _try(self, edits: Edits) -> Fix | None:
        """The edited code with its best trial. None if it does not load."""
        texts = {}
        try:
            for file in {edit.file for edit in edits} or {self.program.main}:
                splices = (s for edit in edits if edit.file == file for s in edit.splices)
                texts[file] = self.codes[file].apply(splices)
            namespace = load(self.program, parse_all(texts), self.seconds)
        except (SyntaxError, Overlap):
            return None
        if isinstance(namespace, Failure):
            return None
        trials = []
        for call in self.calls:
            trials.append(
                self.bench.trial(
                    self.program, namespace, call, self.bench.smallest_first, self.limit
                )
            )
            if trials[-1].failing is None or trials[-1].hangs:
                break
        return Fix(edits, texts, max(trials, key=lambda trial: trial.score))

    def _trimmed(self, fix: Fix) -> Fix:
        """The fix without any edit that it does not need."""
        self.calls = [fix.trial.call]
        for edit in fix.edits:
            fewer = tuple(other for other in fix.edits if other is not edit)
            if fewer and (smaller := self._try(fewer)) and smaller.proven:
                fix = smaller
        return fix


def _pairs(singles: list[Edits], scores: dict[Edits, Score], baseline: Score) -> Iterator[Edits]:
    """Pairs, led by the edits that brought the port nearest. Drawn once the singles are scored."""
    # Two loose changes of formula can fit the cases by chance, and would explain nothing.
    named = [edits for edits in singles if edits[0].idiom is not WRONG_FORMULA]
    helpful = sorted(
        (e for e in scores if scores[e] > baseline), key=scores.__getitem__, reverse=True
    )
    active = [edits for edits in named if scores.get(edits, baseline) != baseline]
    yield from (
        first + second
        for first, second in combinations(helpful[:8], 2)
        if first in named or second in named
    )
    for first in sorted(helpful[:12], key=lambda edits: edits not in named):
        yield from (
            first + second for second in (singles if first in named else named) if second != first
        )
    yield from (first + second for first, second in combinations(active, 2))
