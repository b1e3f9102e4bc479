from pathlib import Path

import pytest

from pyport import assert_parity

SUBMISSIONS = sorted(Path("docs/examples/class").iterdir())


@pytest.mark.parametrize("function", ["computeCostMulti", "gradientDescentMulti"])
@pytest.mark.parametrize("port", SUBMISSIONS, ids=lambda path: path.stem)
def test_port(port, function):
    assert_parity("housing.npz", port, function=function)
