"""Trace a draft of a port, and hold that against Octave's trace."""

from pyport.core.calls import Ones
from pyport.core.causes import PortCause
from pyport.core.explanation import Parting, Place
from pyport.core.runs import Step
from pyport.explain.drafts import Edits
from pyport.explain.examining import FunctionExaminer
from pyport.explain.mending import Spot
from pyport.explain.pairing import Pairing
from pyport.explain.parting import first_parting
from pyport.explain.places import octave_place
from pyport.explain.tracks import without_ones
from pyport.python.tracing import Traced

FIRST_PASSES = 8


class Follower:
    def __init__(self, examiner: FunctionExaminer) -> None:
        self._examiner, self._bench = examiner, examiner.bench
        self._reference = examiner.bench.reference
        self.partners: dict[Spot, Place | None] = {}  # Octave's lines, as the traces pair them

    def parting(self, edits: Edits, case: int) -> Parting | None:
        pairing = self.pairing(edits, case)
        for site, partner in pairing.partners.items():
            if partner.site.file:
                place = octave_place(self._reference, *partner.site[:2])
                self.partners.setdefault(site[:2], place)

        def swapped(step: Step) -> Traced:
            return self._examiner.trace(edits, case, step, {step.turn} if step.turn else None)[0]

        return first_parting(pairing, self._examiner.subject.sources, swapped)

    def pairing(self, edits: Edits, case: int) -> Pairing:
        """Most ports part at once or not at all, so a long loop's middle is left out at first."""
        trace = self._reference.runs[case].trace
        passes = max((step.turn for step in trace), default=0)
        if passes > 5 * FIRST_PASSES:
            pairing = self._pairing(edits, case, {*range(FIRST_PASSES + 1), passes - 1, passes})
            if pairing.python.passes in (passes - 1, passes) and not _parts_unseen(pairing):
                return pairing
        return self._pairing(edits, case)

    def _pairing(self, edits: Edits, case: int, turns: set[int] | None = None) -> Pairing:
        traced, assessment = self._examiner.trace(edits, case, turns=turns)
        run, names = self._reference.runs[case], list(assessment.differences)
        padded = [
            p.argument for p in self._examiner.call(edits).passed if p.form.ones is Ones.ADDED
        ]
        for argument, table in zip(self._bench.arguments, run.case.arguments, strict=False):
            if argument.name in padded:
                traced = traced._replace(steps=[without_ones(s, table) for s in traced.steps])
        for finding in assessment.findings:
            names = finding.facts["order"] if finding.cause is PortCause.OUTPUT_ORDER else names
        whole = len(traced.returned()) >= len(names)  # else they come back in one list or dict
        outputs = traced.outputs(dict(enumerate(names))) if whole else {}
        octave = [step for step in run.trace if step.turn in turns] if turns else run.trace
        return Pairing(octave, traced, self._bench.synonyms, outputs, run.case.arguments)


def _parts_unseen(pairing: Pairing) -> bool:
    """Whether the first parting may lie in the passes that were left out."""
    parted = [
        (p.agreed, *(s.turn for s in p.parted)) for p in pairing.partners.values() if p.parted
    ]
    if any(0 < octave == python < FIRST_PASSES for _, octave, python in parted):
        return False
    last = pairing.python.passes  # if that is before Octave's last, they are bound to part there
    return any(
        agreed and python and not python == last < octave for agreed, octave, python in parted
    )
