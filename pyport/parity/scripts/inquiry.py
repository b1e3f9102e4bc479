"""Say where and why a script's port differs, by running it again: traced, and with edits."""

import ast
import copy
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from pyport.core.causes import PortCause
from pyport.core.explanation import Evidence, Explanation, Fault, Lead, Lesson, Parting
from pyport.core.findings import Finding
from pyport.core.names import Synonyms
from pyport.core.results import Result
from pyport.core.runs import Step
from pyport.explain.drafts import Drafts, Edit, Edits
from pyport.explain.evidence import evidence_of
from pyport.explain.mending import Mender
from pyport.explain.pairing import Pairing
from pyport.explain.parting import first_parting
from pyport.explain.patches import changes
from pyport.explain.places import octave_place
from pyport.explain.proof import Cure, Standing
from pyport.idioms.entry import Idiom
from pyport.idioms.matching import MISSING_COPY, REPAIRS
from pyport.idioms.removed import REMOVED
from pyport.idioms.slips import LOOSE
from pyport.parity.scripts.causes import ScriptCause
from pyport.parity.scripts.verdict import Examined
from pyport.python.edits import Code, Overlap
from pyport.python.scripts.observer import Observation
from pyport.python.scripts.origins import Scope
from pyport.python.scripts.slices import statements_behind, steps_to, top_statements
from pyport.python.source import Source, parse
from pyport.python.tracing import Enough, Probes, Traced, Tracer

SETTING = Idiom("other setting", "The port sets a number otherwise than the Octave script does.")
_WRONG = Finding(PortCause.WRONG_VALUE)

Rerun = Callable[[Mapping[str, Source]], Examined]  # with these in place of their files


class Inquiry:
    """It is the Examiner of its own search for edits."""

    cases = (0,)

    def __init__(self, examined: Examined, rerun: Rerun, synonyms: Synonyms) -> None:
        self._examined, self._rerun, self._synonyms = examined, rerun, synonyms
        self._sources = examined.sources
        # The results to mend, each with the values that are meant for it, or might be.
        self._suspects = {p.octave: [p.python] for p in examined.wrong if p.python}
        for pair in examined.open:
            if examined.crash and pair.unsettled:
                self._suspects[pair.octave] = []
            elif pair.unsettled is ScriptCause.MISSING and not pair.octave.is_plain:
                strays = examined.tally.strays(pair.octave)
                if strays or pair.python:
                    self._suspects[pair.octave] = strays or [*filter(None, [pair.python])]
        ends = [one for suspects in self._suspects.values() for one in suspects]
        behind = statements_behind(ends, self._sources)
        everything = top_statements(self._sources)
        self._drafts = Drafts(self._sources, everything if examined.crash else behind)

    def placed(self, explanation: Explanation, *, quick: bool) -> Explanation:
        """At the first value that differs, of those that the first wrong result comes from."""
        wrong = self._examined.wrong[0].python
        assert wrong
        steps = steps_to([wrong])
        spots = {(one.file, one.line) for one in steps}
        traced = self._traced(wrong.origin.scope)
        traced = traced._replace(steps=[step for step in traced.steps if step.site[:2] in spots])
        swapped = partial(self._traced, wrong.origin.scope) if quick else None
        parting = first_parting(self._pairing(traced), self._sources, swapped)
        if not parting:
            return explanation
        python = parting.places[parting.origin]
        if python == explanation.python and not parting.turn:
            return explanation
        octave = octave_place(self._examined.script.reference, *parting.octave[:2])
        return Explanation(python, octave, parting)

    def evidence(self, parting: Parting | None) -> Evidence:
        examined = self._examined
        results = [pair.python for pair in (*examined.wrong, *examined.pairs) if pair.python]
        script = examined.run.file
        scope = next((one.origin.scope for one in results if one.file == script), Scope(script))
        return evidence_of(self._pairing(self._traced(scope)), self._sources, [scope], parting)

    def mended(self, placed: Explanation, seconds: float) -> Explanation:
        """With the repairs that are shown to work. A result that one settles did differ."""
        if not self._suspects:
            return placed
        examined = self._examined
        files = {str(source.path): file for file, source in self._sources.items()}
        spot = placed.python and (files[placed.python.file], placed.python.line)
        # With one run to go by, a loose change could hit a small whole number by chance.
        loosely = not any(result.is_plain for result in self._suspects)
        loosely &= bool(examined.wrong) and not (
            placed.parting and placed.parting.lead is Lead.STOPS
        )
        mending = Mender(self._drafts, self, seconds).mend(spot, loosely=loosely)
        after = self._draft(mending.edits) if mending.cures else None
        if not after:
            return placed
        first = examined.wrong[:1]
        self._convict(after)
        if examined.wrong[:1] != first:
            placed = examined.verdict(Result("", "")).explanation
        explanation = replace(placed, faults=tuple(map(self._fault, mending.cures)))
        # Once the result that the verdict names is settled, the line to look at is a repair's.
        lead = examined.crash[0] if examined.crash else (examined.wrong or examined.open)[0]
        lines = [line for fault in explanation.faults for line in fault.lines]
        if placed.python not in lines and all(p.octave is not lead.octave for p in after.open):
            explanation = replace(explanation, python=lines[0])
        if after.open:
            return explanation
        made, folder = changes(self._sources, self._drafts.texts(mending.edits), examined.run.home)
        return replace(explanation, changes=made, folder=folder)

    def cost(self, case: int) -> float:
        """Up to 300 runs. A script that is not quick runs out of time first."""
        return 2

    def standing(self, edits: Edits, case: int) -> Standing | None:
        draft = self._draft(edits)
        if not draft:
            return None
        before = self._examined
        known = {pair.octave for pair in before.open} - self._suspects.keys()
        pairs = [pair for pair in draft.open if pair.octave not in known]
        if draft.crash and pairs and (before.crash or draft.run.failures):
            crash = draft.crash[1]
            return Standing({pair.octave.key: crash for pair in pairs}, crash)
        # With one run to go by, an edit may reach the right result by spoiling what was right.
        fails_more = not before.crash and len(draft.run.failures) > len(before.run.failures)
        if fails_more or before.tally.confirmed - draft.tally.confirmed:
            return None
        flaws = {p.octave.key: _WRONG if p.unsettled else draft.finding(p) for p in pairs}
        return Standing(flaws, None, sum(1 + math.log1p(min(pair.gap, 1e300)) for pair in pairs))

    def directed(self, edits: Edits, case: int, standing: Standing) -> list[Edit]:
        """A run may be slow, so the edits behind the first result that is still wrong lead."""
        if standing.crash:
            return []
        ends = next((ends for r, ends in self._suspects.items() if r.key in standing.flaws), [])
        behind = Drafts(self._sources, statements_behind(ends, self._sources))
        named = (i for i in REPAIRS if i not in LOOSE and i not in (REMOVED, MISSING_COPY))
        return [*self._settings(steps_to(ends)), *(e for i in named for e in behind.offered(i))]

    def _settings(self, steps: list[Observation]) -> Iterator[Edit]:
        """Octave's number in place of a like-named one that the port types in."""
        examined = self._examined
        for one in steps:
            match one.origin.node:
                case ast.Assign([ast.Name()], ast.Constant(int() | float() as own) as number):
                    numbers = [
                        value.value.item()
                        for value in examined.script.values
                        if self._synonyms.same_variable(value.variable, one.variable)
                        if isinstance(value.value, np.ndarray) and value.size == 1
                        if value not in examined.script.results
                    ]
                    for new in () if own in numbers else dict.fromkeys(numbers):
                        if isinstance(new, float) and len(text := f"{new:.12g}") < 10:
                            splices = Code(self._sources[one.file].code).replace(number, text)
                            yield Edit(SETTING, one.file, one.line, tuple(splices))

    def _convict(self, after: Examined) -> None:
        """A result that was missing, and that the edits bring, was there with a wrong value."""
        examined = self._examined
        for k, (before, now) in enumerate(zip(examined.pairs, after.pairs, strict=True)):
            if before.unsettled is ScriptCause.MISSING and now.agrees and (new := now.python):
                suspects = self._suspects.get(before.octave, [])
                if same := [one for one in suspects if one.variable == new.variable]:
                    old = min(same, key=lambda one: abs(one.line - new.line))
                    examined.pairs[k] = examined.tally.pair(before.octave, old)

    def _fault(self, cure: Cure) -> Fault:
        places = tuple(dict.fromkeys(self._sources[e.file].place(e.line) for e in cure.edits))
        idiom = cure.edits[0].idiom
        return Fault(places, None, cure.findings or (_WRONG,), Lesson(idiom.name, idiom.note))

    def _draft(self, edits: Edits) -> Examined | None:
        if not edits:
            return self._examined
        try:
            texts = self._drafts.texts(edits).items()
            sources = {f: _with(self._sources[f], code, parse(code)) for f, code in texts}
        except (SyntaxError, Overlap):
            return None
        return self._rerun(self._sources | sources)

    def _traced(self, scope: Scope, swap: Step | None = None) -> Traced:
        source = self._sources[scope.file]
        functions = source.definitions.values()
        lines = [node.lineno for node in functions if getattr(node, "name", None) == scope.function]
        definitions = [(scope.file, line) for line in lines]
        probes = Probes({scope.file: parse(source.code)}, definitions, "" if lines else scope.file)
        tracer, probed = Tracer(probes, swap), _with(source, source.code, probes.trees[scope.file])
        with suppress(Enough):
            self._rerun(self._sources | {scope.file: probed})
        return tracer.take()

    def _pairing(self, traced: Traced) -> Pairing:
        examined = self._examined
        wrong = {
            (pair.python.file, pair.python.line, pair.python.variable): pair.octave.variable
            for pair in examined.wrong
            if pair.python and pair.octave.is_last
        }
        outputs = {site: wrong[site[:3]] for site in traced.nodes if site[:3] in wrong}
        return Pairing(examined.script.trace, traced, self._synonyms, outputs)


def _with(source: Source, code: str, tree: ast.Module) -> Source:
    changed = copy.copy(source)
    changed.code, changed.tree = code, tree
    return changed
