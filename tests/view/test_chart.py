"""Whatever two curves hold, their charts can be drawn."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from pyport.core.explanation import Evidence
from pyport.core.results import Result
from pyport.core.runs import Case, Reference, Run
from pyport.view.chart import charts


def charted(octave, python, passes=None):
    reference = Reference("f", [], ["any_name"], [Run(Case("", ()), [octave.reshape(-1, 1)])])
    evidence = Evidence({}, (), {}, (), (), None, (passes or len(octave), len(python)))
    return charts(reference, Result("f", "f.py", outputs={"any_name": python}, evidence=evidence))


def points(chart, series):
    return np.array([point.split(",") for point in chart.lines[series].split()], float)


@given(arrays(float, st.integers(10, 30)), arrays(float, st.integers(2, 30)))
def test_every_point_is_near_the_frame(octave, python):
    for chart in charted(octave, python):
        assert all((np.abs(points(chart, series) - 50) <= 55).all() for series in chart.lines)
        assert not {"nan", "inf", "-inf"} & {text for _, text in chart.y_ticks}


def test_only_an_output_with_an_element_for_each_pass_is_charted():
    curve = np.arange(20.0)
    assert charted(curve, curve) and not charted(curve, curve, passes=21)


def test_thinning_hides_no_dip():
    octave = np.ones(100_000)
    python = np.where(np.arange(100_000) == 77_777, 0.5, 1)
    curves, gaps = charted(octave, python)
    assert len(points(curves, "python")) < 1000 and np.ptp(points(curves, "python")[:, 1]) == 100
    assert "pass 77,778" in gaps.remarks[0]
