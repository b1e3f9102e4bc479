"""What a page shows of a port's run: a few elements of each site, against its partner's."""

import json
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from pyport.core.compare import is_vector, same_size
from pyport.core.explanation import Comparison, Evidence, Parting, Sample, Text
from pyport.core.runs import SiteKind, Step
from pyport.explain.pairing import Pairing, Partner
from pyport.explain.tracks import Track, alike, compare_steps, last
from pyport.python.source import Source

EARLY_PASSES = 5
ELEMENTS = 3


def evidence_of(
    pairing: Pairing,
    sources: Mapping[str, Source],
    functions: Sequence[tuple[str, str]],
    parting: Parting | None,
) -> Evidence:
    parted = parting.turn if parting else None
    around = (parted - 1, parted, parted + 1) if parted else ()
    wanted = {*range(1, EARLY_PASSES + 1), *around, *pairing.passes}
    turns = tuple(sorted(turn for turn in wanted if 0 < turn <= max(pairing.passes)))
    partners = {site: p.site for site, p in pairing.partners.items() if p.site in pairing.octave}
    partners |= pairing.placeholders()
    comparisons: list[Comparison] = []
    for site, python in pairing.ours.items():
        if site in partners:
            partner = pairing.partners.get(site, Partner(partners[site], None, 1))
            octave = pairing.octave[partner.site]
            comparisons += _paired(octave, python, partner.parted, partner.agreed, turns)
        elif site.kind is not SiteKind.BREAK:
            comparisons += (Comparison(t, None, s, None) for t, s in _alone(python, turns))
    for site, octave in pairing.octave.items():
        if site not in partners.values():
            comparisons += (Comparison(t, s, None, None) for t, s in _alone(octave, turns))
    texts = {file: _text(sources[file]) for file in dict(functions)}
    shown = tuple(functions)
    return Evidence(texts, shown, partners, tuple(comparisons), turns, parted, pairing.passes)


def _paired(
    octave: Track,
    python: Track,
    parted: tuple[Step, Step] | None,
    agreed: int,
    turns: Sequence[int],
) -> Iterator[Comparison]:
    """Pass by pass where the two run in step. Otherwise only their last values mean the same."""
    final = last(octave)
    grows = _grows(python) and final.value is not None and is_vector(final.value)
    if grows:
        octave, python = _as_grown(octave, turns), _as_grown(python, turns)
    shared = [turn for turn in turns if turn in octave and turn in python]
    in_step = grows or agreed or parted and parted[0].turn == parted[1].turn
    if not shared or not in_step or not same_size(octave[shared[0]].shape, python[shared[0]].shape):
        yield _compared(0, *(parted or (final, last(python))), octave, bool(parted))
        return
    for turn in turns:
        theirs, ours = octave.get(turn), python.get(turn)
        if theirs and ours:
            shown = _compared(turn, theirs, ours, octave, bool(parted))
        elif theirs:
            shown = Comparison(turn, _sample(theirs, _latest(theirs, octave)), None, None)
        elif ours:
            shown = Comparison(turn, None, _sample(ours, _latest(ours, python)), None)
        else:
            continue
        if grows and shown.octave:  # which had its full size all along
            shown = shown._replace(octave=shown.octave._replace(shape=final.shape))
        yield shown


def _grows(track: Track) -> bool:
    """Whether it is a list that gains an element in each pass."""
    ends = next(iter(track.values())), last(track)
    return len(track) > 1 and all(s.value is not None and s.value.size == s.turn for s in ends)


def _as_grown(track: Track, turns: Sequence[int]) -> Track:
    """A history as it stood after these passes, from its last value."""
    step = last(track)
    assert step.value is not None
    numbers = step.value.ravel()
    shapes = {t: tuple(t if n > 1 else n for n in step.shape) for t in turns if t <= numbers.size}
    return {t: Step(step.site, t, shape, numbers[:t].reshape(shape)) for t, shape in shapes.items()}


def _compared(turn: int, theirs: Step, ours: Step, track: Track, parts: bool) -> Comparison:
    difference, focus = compare_steps(theirs, ours, track), _latest(theirs, track)
    agrees = None if difference is None else difference.kind is None
    if agrees is False and not parts and alike(theirs, ours, track):
        agrees = None  # the other sign, or transposed: no fault, but not the same elements
    if agrees is not False or not difference or not difference.widest or not difference.first:
        return Comparison(turn, _sample(theirs, focus), _sample(ours, focus), agrees)
    assert theirs.value is not None
    where = [k - 1 for k in difference.first.where] or [0]
    flat = len(where) == 1 or is_vector(theirs.value)
    focus = where[0] if flat else int(np.ravel_multi_index(where, theirs.shape, order="F"))
    octave, python = _sample(theirs, focus), _sample(ours, focus)
    return Comparison(turn, octave, python, False, focus - octave.start)


def _alone(track: Track, turns: Sequence[int]) -> Iterator[tuple[int, Sample]]:
    for turn in turns if max(track) else [0]:
        if step := track.get(turn):
            yield turn, _sample(step, _latest(step, track))


def _latest(step: Step, track: Track) -> int:
    """The element to keep in view: of a vector with one for each pass, that of this pass."""
    if step.value is None or not step.turn or not is_vector(step.value):
        return 0
    return step.turn - 1 if step.value.size in (step.turn, max(track)) else 0


def _sample(step: Step, focus: int) -> Sample:
    if step.value is None:
        return Sample(step.site, step.turn, step.shape, ())
    start = max(min(focus + 1, step.value.size) - ELEMENTS, 0)
    numbers = step.value.ravel(order="F")[start : start + ELEMENTS]
    return Sample(step.site, step.turn, step.shape, tuple(numbers.tolist()), start)


def _text(source: Source) -> Text:
    if source.path.suffix != ".ipynb":
        return Text(source.path, source.raw, source.file)
    code = {cell.number: {"cell_type": "code", "source": cell.text} for cell in source.cells}
    cells = [code.get(k + 1, {"cell_type": "raw"}) for k in range(max(code, default=0))]
    return Text(source.path, json.dumps({"cells": cells}), source.file)
