"""1,200 seeded problems on live Octave, and least squares as a judge that is neither side."""

import numpy as np
import pytest

import pyport
from pyport.core.compare import expectations
from pyport.course.cases import case
from pyport.course.files import FUNCTIONS, ORIGINALS
from pyport.octave.calls import Function
from pyport.octave.source import MFile
from pyport.parity.references.live import from_cases


def problem(seed):
    """Any shape, scales from 1e-8 to 1e8, some exact fits, and one rate in three unstable."""
    random = np.random.default_rng(seed)
    m = random.integers(2, 40)
    n = random.integers(1, min(m, 7) + 1)
    x = (random.normal(size=(m, n)) + random.choice([0, 3])) * 10 ** random.uniform(-8, 8, n)
    theta = random.normal(size=n) / np.abs(x).max(axis=0) * 10 ** random.uniform(-8, 8)
    y = x @ (theta * random.normal(size=n))
    y += random.choice([0, 1, 1]) * random.normal(size=m) * y.std()
    stable = 2 * m / np.linalg.norm(x, 2) ** 2
    alpha = stable * random.choice([0.1, 0.5, 0.99, 0.5, 1.5, 1e9])
    return x, y, theta, alpha, int(random.integers(0, 60))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name, count", list(zip(FUNCTIONS, (3, 5, 1), strict=True)))
def test_ports_agree_with_octave(octave, name, count):
    problems = [problem(seed)[:count] for seed in range(1200)]
    cases = [case(str(seed), *arguments) for seed, arguments in enumerate(problems)]
    function = Function(octave, MFile(ORIGINALS / f"{name}.m"))
    runs = from_cases(function, cases, [], 120, trace=False).runs
    assert len(runs) == 1200
    assert count != 5 or sum(np.isnan(run.outputs[1]).any() for run in runs) > 50
    for arguments, run in zip(problems, runs, strict=True):
        answer = getattr(pyport, name)(*arguments)
        outputs = answer if isinstance(answer, tuple) else [answer]
        for expected, output in zip(expectations(run), outputs, strict=True):
            assert expected.compare(output).kind is None, f"seed {run.case.label}"


@pytest.mark.parametrize("seed", range(5))
def test_both_reach_least_squares(original, seed):
    random = np.random.default_rng(seed)
    x = np.column_stack([np.ones(30), random.normal(size=(30, 3))])
    y = random.normal(size=30)
    best = np.linalg.lstsq(x, y)[0]
    assert original("gradientDescentMulti", x, y, [0] * 4, 0.5, 400)[0] == pytest.approx(
        best, rel=1e-9
    )
    assert pyport.gradientDescentMulti(x, y, [0] * 4, 0.5, 400)[0] == pytest.approx(best, rel=1e-9)
