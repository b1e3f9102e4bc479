"""Which version and which script a verdict rests on, where a folder has several."""

import pytest

MISFIT = "function e = misfit(A, w, b)\ne = sum(abs(A * w - b));\nend\n"
PORT = "def misfit(A, w, b):\n    return abs(A @ w - b).sum()\n"
SCRIPT = """\
    import numpy as np
    from misfit import misfit
    misfit(np.arange(8.0).reshape(4, 2), np.ones(2), {})
"""
COLUMN, FLAT, LOST = "np.ones((4, 1))", "np.ones(4)", "np.loadtxt('absent.txt')"


@pytest.fixture
def judged(verdict, write):
    def judged(**files):
        paths = [write(f"work/{name}.py", text) for name, text in files.items()]
        call = "misfit([1 2; 3 5; 7 4], [0.5; 2], [1; 4; 2])"
        result = verdict(write("misfit.m", MISFIT), paths[0].parent, call)
        return result.verdict, result.cause

    return judged


@pytest.mark.parametrize(
    "other, expected",
    [
        (PORT.replace("b):", "b, scale):"), ("unchecked", "ambiguous")),
        ("def misfit(A, w, b):\n    raise NotImplementedError\n", ("differ", "wrong formula")),
    ],
)
def test_a_faulty_copy_is_not_blamed_beside_one_that_may_be_right(judged, other, expected):
    assert judged(one=PORT.replace("- b", "+ b"), two=other) == expected


@pytest.mark.parametrize("own", [FLAT, LOST])
def test_the_shapes_of_a_scratch_script_bring_no_blame(judged, own):
    found = judged(misfit=PORT, draft=SCRIPT.format(COLUMN), main=SCRIPT.format(own))
    assert found == ("unchecked", "form of call")


@pytest.mark.parametrize("port, own", [(PORT, COLUMN), (PORT.replace("- b", "+ b"), FLAT)])
def test_a_function_that_suits_no_script_is_blamed(judged, port, own):
    assert judged(misfit=port, draft=SCRIPT.format(COLUMN), main=SCRIPT.format(own))[0] == "differ"
