"""Say where and why a port differs: by repairs that are shown to work, and by the traces."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice, zip_longest
from pathlib import Path

from pyport.core.assessment import Nearness
from pyport.core.calls import Basis, Call
from pyport.core.causes import PortCause
from pyport.core.explanation import Evidence, Explanation, Fault, Lead, Lesson, Parting, Place
from pyport.core.findings import Finding
from pyport.core.results import Result
from pyport.explain.alignment import facing_lines
from pyport.explain.directed import Director
from pyport.explain.drafts import Edit, Edits
from pyport.explain.evidence import evidence_of
from pyport.explain.examining import FunctionExaminer
from pyport.explain.following import Follower
from pyport.explain.inputs import own_parameters
from pyport.explain.liveness import Liveness
from pyport.explain.mending import Mender, Mending, Spot
from pyport.explain.outputs import return_line
from pyport.explain.patches import changes
from pyport.explain.places import octave_place
from pyport.explain.proof import WITNESSES, Cure, Standing
from pyport.explain.writing import Writer
from pyport.idioms.matching import CONVENTIONS, MISSING_COPY
from pyport.idioms.slips import (
    GLOBAL,
    LOOSE,
    MISSING_ARGUMENT,
    MISSING_IMPORT,
    MISSING_OUTPUT,
    WRITTEN_ANEW,
)
from pyport.python.calls.search import Search
from pyport.python.calls.trials import Trial

MAX_CALLS = 6  # that each edit is tried with, where a crash hides which one is meant

_IN_THE_VALUES = (PortCause.WRONG_VALUE, PortCause.WRONG_SIZE, PortCause.WRONG_TYPE)
_SYMPTOMS = (*_IN_THE_VALUES, PortCause.EXCEPTION)
_OF_INPUTS = (PortCause.USES_GLOBAL, PortCause.MISSING_ARGUMENT)
_MEANS = (MISSING_COPY, MISSING_IMPORT, GLOBAL)
_INCURABLE = {PortCause.TIMEOUT, PortCause.MEMORY, PortCause.EXIT}


def explain(
    search: Search, trials: list[Trial], result: Result, *, mend: bool, doubt: Finding | None
) -> Iterator[Explanation]:
    """Ever fuller explanations. `trials` are of the calls tried, best first.

    Unless `mend`, no fix is looked for. If there is a `doubt` over the verdict, no fault is given
    unless repairs settle it, and those have no code that is written anew: enough of that would
    make any function match.
    """
    if trials[0].failing is None or not search.subject.definitions:
        return
    inquiry = _Inquiry(search, _calls(trials), writes=not doubt)
    placed = inquiry.placed(result)
    if not doubt or doubt.cause is not PortCause.SKIPPED and not result.has(PortCause.RUNS_AS):
        yield placed
    curable = mend and not _INCURABLE & {finding.cause for finding in result.findings}
    if curable and (mended := inquiry.mended(placed, result, doubt)):
        yield mended


def evidence(search: Search, trial: Trial, result: Result) -> Evidence:
    subject = search.subject
    pairing = Follower(FunctionExaminer(search, [trial.call])).pairing((), result.case)
    functions = [(file, getattr(node, "name", "")) for file, node in subject.definitions]
    return evidence_of(pairing, subject.sources, functions, result.explanation.parting)


def _calls(trials: list[Trial]) -> list[Call]:
    """The calls that may yet be the one meant. One that gets a case right is."""
    best = trials[0]
    if any(a.nearness >= Nearness.RIGHT_NUMBERS for a in best.assessments.values()):
        return [best.call]
    case = next(iter(trials[-1].assessments))
    alike: dict[tuple[object, ...], list[Call]] = defaultdict(list)
    for trial in trials:
        if trial.nearness >= best.nearness and case in trial.assessments and not trial.hangs:
            first = trial.assessments[case]
            errors = (f"{difference.error:.3f}" for difference in first.differences.values())
            alike[*(finding.line for finding in first.findings), *errors].append(trial.call)
    # Flat vectors and columns mostly fare alike, but a crash hides whether they would.
    each = 3 if best.nearness is Nearness.FAILED else 1
    calls = (call for group in zip_longest(*alike.values()) for call in group if call)
    return list(dict.fromkeys([best.call, *islice(calls, min(each * len(alike), MAX_CALLS))]))


def _is_late(parting: Parting) -> bool:
    """A formula that holds for some passes is not wrong: a change could only undo what follows."""
    return parting.lead is Lead.STOPS or parting.turn > 3


def _precedence(fault: Fault, placed: Explanation, result: Result) -> tuple[bool, int, Place]:
    """That of the line which the verdict points to; then in the order of its findings."""
    ranks = {f.cause: k for k, f in reversed(list(enumerate(result.findings)))}
    own = [ranks.get(finding.cause, len(ranks)) for finding in fault.findings]
    return placed.python not in fault.lines, min(own, default=len(ranks)), min(fault.lines)


class _Inquiry:
    def __init__(self, search: Search, calls: list[Call], *, writes: bool) -> None:
        self._subject, self._bench, self._seconds = search.subject, search.bench, search.seconds
        self._reference = search.bench.reference
        self._examiner = Director(search, calls, writes=writes)
        self._follower = Follower(self._examiner)

    def placed(self, result: Result) -> Explanation:
        """The line of the first finding that has one."""
        for finding in result.findings:
            if fault := self._fault([finding], (), result.case):
                return Explanation(fault.lines[0], fault.octave, fault.parting)
        return result.explanation

    def mended(
        self, placed: Explanation, result: Result, doubt: Finding | None
    ) -> Explanation | None:
        examiner, parting = self._examiner, placed.parting
        suspects = [self._spot(placed.python)]
        suspects += [site[:2] for site in parting.unconfirmed] if parting else []
        left_out = examiner.calls[0].left_out if examiner.writes else ()
        start = own_parameters(examiner.drafts, examiner.search, left_out)
        start = start if start and examiner.standing(start, examiner.cases[0]) else ()
        mender = Mender(examiner.drafts, examiner, self._seconds, self._rewrites)
        loosely = not (parting and _is_late(parting))
        mending = mender.mend(*suspects, start=start, loosely=loosely)
        if doubt:
            if not self._settles(doubt, mending.edits):
                return None
            examiner.writes = True
            mending = mender.mend(*suspects, start=mending.edits) if mending.left else mending
        if mending.left and examiner.put_fitting_cases_first(mending.edits):
            mending = mender.mend(*suspects, start=mending.edits, loosely=False)
        left = list(self._left(mending, placed, result))
        # Outputs that are missing are one fault, even if some of them can be supplied.
        absent = any(fault.findings[0].cause is PortCause.MISSING_OUTPUT for fault in left)
        cures = [c for c in mending.cures if not (absent and c.edits[0].idiom is MISSING_OUTPUT)]
        faults = [self._cured(cure, mending, result.case) for cure in cures]
        faults = sorted(faults + left, key=lambda fault: _precedence(fault, placed, result))
        explanation = replace(placed, faults=tuple(faults))
        if cures and placed.python not in faults[0].lines:
            octave = faults[0].octave or (placed.octave if parting else None)
            explanation = replace(explanation, python=faults[0].lines[0], octave=octave)
        edits = mending.edits
        if mending.left or not edits or not examiner.holds_everywhere(edits):
            return explanation
        made, folder = changes(self._subject.sources, examiner.drafts.texts(edits), self._home)
        call = examiner.call(edits)
        other = "" if call == examiner.calls[0] else call.text
        return replace(explanation, changes=made, folder=folder, call=other)

    def _settles(self, doubt: Finding, edits: Edits) -> bool:
        """Whether these repairs make an output right, as the doubt could not account for."""
        standings = [self._examiner.standing(edits, k) for k in self._examiner.cases[:WITNESSES]]
        outputs = self._reference.outputs
        if not edits or not any(all(s and n not in s.flaws for s in standings) for n in outputs):
            return False
        if doubt.cause is not PortCause.SKIPPED:
            return True
        # No one value of a global can stand for an argument, in cases that differ.
        functions = (f for _, f in self._subject.definitions if isinstance(f, ast.FunctionDef))
        matters = any(doubt.facts["name"] in Liveness(f, showing=False).inputs for f in functions)
        right = not any(standing and standing.error for standing in standings)
        return matters and right and LOOSE.isdisjoint(edit.idiom for edit in edits)

    def _rewrites(self, edits: Edits, case: int, standing: Standing) -> Iterator[Edit]:
        """Of the line that fails; or of what is returned, and the line where the values part."""
        examiner = self._examiner
        wrong = [name for name, flaw in standing.flaws.items() if flaw.cause in _SYMPTOMS]
        if not examiner.writes or not wrong:
            return
        if crash := standing.crash:
            spot, site = (crash.file, crash.line or 0), None
        else:
            yield from examiner.exchanged(wrong, edits, case)
            yield from examiner.filled_in(wrong, edits, case)
            if not (parting := self._follower.parting(edits, case)) or _is_late(parting):
                return
            spot, site = parting.origin[:2], parting.octave
        if spot[0] in examiner.drafts.codes:
            yield from Writer(examiner, edits, case, spot[0]).rewritten(spot, site)
        misfits = [name for name in wrong if standing.flaws[name].cause is PortCause.WRONG_SIZE]
        yield from examiner.replaced(misfits, edits, case)

    def _cured(self, cure: Cure, mending: Mending, case: int) -> Fault:
        idiom = cure.edits[0].idiom
        spots = [(e.file, line) for e in cure.edits for line in e.blamed or [e.line]]
        changed = any(finding.cause is PortCause.CHANGED_ARGUMENT for finding in cure.findings)
        for k, edit in enumerate(cure.edits):
            if changed and edit.adds_a_line:  # which is no line to blame
                rest = tuple(other for other in mending.edits if other != edit)
                spots[k] = self._examiner.writer(rest, self._examiner.cases[0]) or spots[k]
        # A new formula may go round a wrong line, so what the traces say still holds.
        others = tuple(edit for edit in mending.edits if edit not in cure.edits)
        traced = self._follower.parting(others, case) if idiom in WRITTEN_ANEW else None
        if traced and traced.origin.file == spots[0][0] and traced.origin.line < spots[0][1]:
            spots.insert(0, traced.origin[:2])
        lines = tuple(self._place(spot) for spot in dict.fromkeys(spots))
        lesson = Lesson(idiom.name, idiom.note, idiom in CONVENTIONS, idiom in _MEANS)
        return Fault(lines, self._octave(spots[0]), cure.findings, lesson, traced)

    def _left(self, mending: Mending, placed: Explanation, result: Result) -> Iterator[Fault]:
        """The faults that no repair removes. Wrong outputs are one fault, where they first part."""
        case, left = mending.case, mending.left
        told = self._examiner.standing(mending.edits, result.case) if left else None
        if left and told and told.flaws and (left.crash or not told.crash):
            case, left = result.case, told._replace(flaws={**left.flaws, **told.flaws})
        flaws = list(left.flaws.values()) if left else []
        # What it takes in place of an argument accounts for any wrong numbers.
        inputs = [f for f in result.findings if f.cause in _OF_INPUTS]
        if inputs and all(edit.idiom not in (GLOBAL, MISSING_ARGUMENT) for edit in mending.edits):
            flaws = [inputs[0] if flaw.cause in _SYMPTOMS else flaw for flaw in flaws]
        is_guessed = self._examiner.call(mending.edits).basis is Basis.GUESSED
        if mending.cures and (is_guessed or any(edit.parameters for edit in mending.edits)):
            flaws = [
                flaw for flaw in flaws if not flaw.facts.get("of_form")
            ]  # it may be our call's
        wrong = [finding for finding in flaws if finding.cause in _IN_THE_VALUES]
        others = {finding.cause: finding for finding in flaws if finding not in wrong}
        if mending.cures and self._reference.solver:  # two solvers never agree exactly
            wrong = [finding for finding in wrong if finding.cause is not PortCause.WRONG_VALUE]
        cured = {finding.cause for cure in mending.cures for finding in cure.findings}
        if wrong and placed.python and placed.parting and cured.isdisjoint(_IN_THE_VALUES):
            yield Fault((placed.python,), placed.octave, tuple(wrong), None, placed.parting)
            wrong = []
        for findings in filter(None, [wrong, *([finding] for finding in others.values())]):
            if fault := self._fault(findings, mending.edits, case):
                yield fault

    def _fault(self, findings: list[Finding], edits: Edits, case: int) -> Fault | None:
        """Where findings of one kind come from, in the port with these edits."""
        finding, parting = findings[0], None
        file, function = self._subject.definitions[0]
        spot: Spot | None = None
        if finding.line and finding.file in self._subject.sources:
            spot = finding.file, finding.line
        elif finding.cause is PortCause.MISSING_ARGUMENT:
            spot = file, function.lineno
        elif finding.cause is PortCause.CHANGED_ARGUMENT:
            spot = self._examiner.writer(edits, case) or (file, function.lineno)
        elif finding.cause in (PortCause.MISSING_OUTPUT, PortCause.OUTPUT_ORDER):
            spot = file, return_line(function)
        elif finding.cause in _IN_THE_VALUES:
            parting = self._follower.parting(edits, case)
            spot = parting.origin[:2] if parting else (file, return_line(function))
        if not spot:
            return None
        traced = parting and octave_place(self._reference, *parting.octave[:2])
        octave = traced or self._octave(spot)
        return Fault((self._place(spot),), octave, tuple(findings), None, parting)

    def _octave(self, spot: Spot) -> Place | None:
        """The Octave line that the traces pair with this one, or else the one opposite it."""
        if place := self._follower.partners.get(spot):
            return place
        if spot[0] != self._subject.definitions[0][0]:
            return None
        return octave_place(self._reference, self._reference.file, self._facing.get(spot[1]))

    @cached_property
    def _facing(self) -> dict[int, int]:
        text = self._reference.sources.get(self._reference.file)
        function = self._subject.definitions[0][1]
        if not text or not isinstance(function, ast.FunctionDef):
            return {}
        return facing_lines(text, function, self._bench.synonyms)

    def _place(self, spot: Spot) -> Place:
        return self._subject.sources[spot[0]].place(spot[1])

    def _spot(self, place: Place | None) -> Spot | None:
        sources = self._subject.sources.items()
        return next(
            ((f, place.line) for f, s in sources if place and str(s.path) == place.file), None
        )

    @property
    def _home(self) -> Path:
        """The user's working folder. A function object's file is spelt from there."""
        if self._subject.program:
            return self._subject.program.workspace.home
        source = self._subject.sources[self._subject.definitions[0][0]]
        return Path(*Path(source.file).parts[: -len(source.path.parts)] or [source.file])
