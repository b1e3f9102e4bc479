"""What the page is given, and the traces behind it."""

import ast
import pickle
from pathlib import Path

import numpy as np
import pytest
from test_explaining import DESCENT, changed

from pyport.api import run_check
from pyport.course.files import ORIGINALS
from pyport.explain.tracks import tracks
from pyport.parity.judge import Options
from pyport.python.source import Source
from pyport.python.tracing import Probes, Tracer

RECORDING = Path(__file__).parent.parent / "fixtures/housing-format-1.npz"


@pytest.fixture
def shown(write):
    def shown(*edits, reference=ORIGINALS / "gradientDescentMulti.m"):
        port, options = write("p.py", changed(DESCENT, *edits)), Options(10, evidence=True)
        [entry] = run_check(reference, [port], options, function="gradientDescentMulti").results
        return entry.data.evidence

    return shown


def passes_of(evidence, variable):
    own = [c for c in evidence.comparisons if c.python and c.python.site.variable == variable]
    return {comparison.turn: comparison for comparison in own if comparison.turn}


@pytest.mark.parametrize("reference", [ORIGINALS / "gradientDescentMulti.m", RECORDING])
def test_a_match_has_nothing_that_differs(shown, reference):
    evidence = shown("error", "H", reference=reference)  # Octave's H is another thing
    assert (evidence.parted, evidence.passes) == (None, (1500, 1500))
    assert [name for _, name in evidence.functions] == ["gradient_descent", "cost"]
    assert {c.agrees for c in evidence.comparisons} == {True, None}
    assert {c.agrees for c in passes_of(evidence, "w").values()} == {True}
    assert {c.agrees for c in passes_of(evidence, "H").values()} == {None}
    assert [Source(*text).text for text in evidence.texts.values()] == [
        changed(DESCENT, "error", "H")
    ]
    assert len(pickle.dumps(evidence)) < 20_000


def test_a_late_fault_shows_its_pass_and_element(shown):
    evidence = shown("    w -= ", "    if i == 700: alpha = alpha * 300\n        w -= ")
    assert evidence.parted == 701 and {700, 701, 702} <= set(evidence.turns)
    for variable in ("w", "history"):
        passes = passes_of(evidence, variable)
        assert (passes[700].agrees, passes[701].agrees) == (True, False)
    octave, python, k = passes[701].octave, passes[701].python, passes[701].differing
    assert octave.start + k == python.start + k == 700 and octave.numbers[k] != python.numbers[k]
    assert passes_of(evidence, "alpha")[701].agrees is None  # it is 3, as n happens to be


def test_a_loop_that_stops_has_its_own_count(shown):
    evidence = shown("range(n)", "range(min(n, 749))")
    assert evidence.passes == (1500, 749) and {749, 1500} <= set(evidence.turns)
    assert max(passes_of(evidence, "w")) == 749


def test_a_crash_shows_as_far_as_it_got(shown):
    evidence = shown("    w -= ", "    if i == 2: raise OverflowError\n        w -= ")
    assert evidence.passes == (1500, 3)
    assert {turn: c.agrees for turn, c in passes_of(evidence, "w").items()} == {1: True, 2: True}


def test_a_trace_is_bounded_and_leaves_the_results_bit_identical():
    probes = Probes({"p.py": ast.parse(DESCENT)}, [("p.py", 4), ("p.py", 2)])
    tracer, answers = Tracer(probes), []
    for tree in (ast.parse(DESCENT), probes.trees["p.py"]):
        exec(compile(tree, "p.py", "exec"), names := {})
        table = np.array([[1, 0.3], [1, 0.7]])
        answers.append(names["gradient_descent"](table, np.array([1.0, 2]), [0, 0], 1e-4, 6000))
    assert np.hstack(answers[0]).tobytes() == np.hstack(answers[1]).tobytes()
    for track in tracks(tracer.take().steps).values():
        assert len(track) <= 5001 and max(track) in (0, 6000)
        assert sum(step.value.size for step in track.values()) < 60_000


def test_a_top_level_is_traced_too():
    code = "def twice(v):\n    return 2 * v\nx = 1\nfor k in range(3):\n    x = twice(x)\n"
    probes = Probes({"s.py": ast.parse(code)}, [], script="s.py")
    tracer = Tracer(probes)
    exec(compile(probes.trees["s.py"], "s.py", "exec"), {})
    steps = [(step.site.line, step.turn, step.value) for step in tracer.take().steps]
    assert steps == [(3, 0, 1), (5, 1, 2), (5, 2, 4), (5, 3, 8)]
