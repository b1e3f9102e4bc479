import copy
import sys
import warnings

import numpy as np
import pytest

from pyport.core.limits import FRAMES
from pyport.core.runs import Case
from pyport.core.values import Cell
from pyport.octave.calls import Function
from pyport.octave.observing import observe
from pyport.octave.source import MFile
from pyport.translate.program import Program
from pyport.translate.writing import written


def in_python(value):
    if isinstance(value, dict):
        return {name: in_python(part) for name, part in value.items()}
    if isinstance(value, Cell):
        return [in_python(item) for item in value.items]
    if isinstance(value, str):
        return value
    if value.size == 1:
        return int(value.item()) if np.isrealobj(value) and value % 1 == 0 else value.item()
    return value.squeeze().copy()


def assert_same(ours, theirs, message):
    if isinstance(theirs, dict | list):
        assert len(ours) == len(theirs), message
        for key in theirs if isinstance(theirs, dict) else range(len(theirs)):
            assert_same(ours[key], theirs[key], message)
    elif isinstance(theirs, str):
        assert ours == theirs, message
    elif np.size(theirs) or np.size(ours):
        ours, theirs = np.squeeze(ours) * 1.0, np.squeeze(theirs) * 1.0
        np.testing.assert_allclose(ours, theirs, 1e-9, 1e-9, err_msg=message, strict=True)


@pytest.fixture(scope="module", autouse=True)
def stack_of_the_command():
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(FRAMES)
    yield
    sys.setrecursionlimit(before)


@pytest.fixture(scope="session")
def draft(octave, tmp_path_factory):
    """draft(text, seen, *unseen): the draft of f, once it agrees with Octave on other arguments."""

    def draft(text, seen="", *unseen):
        path = tmp_path_factory.mktemp("draft") / "f.m"
        path.write_text(text, encoding="utf-8")
        file = MFile(path)
        observations = observe(octave, file, [], [seen] if file.header else [], 30)
        assert isinstance(observations, dict), f"{observations}\n{text}"
        result = written(Program(file), observations, [])
        function, names = Function(octave, file), {"__name__": "draft"}
        exec(result.text, names)
        for call in unseen:
            assert not result.gaps, result.text
            arguments = function.evaluate(call, 30)
            [run] = function.run([Case(call, arguments)], 30)
            assert not run.failure, f"{run.failure}\n{text}"
            given = list(map(in_python, arguments))
            before = copy.deepcopy(given)
            with warnings.catch_warnings(action="ignore"):
                try:
                    outputs = names["f"](*given)
                except Exception as error:
                    error.add_note(f"{text}\n{result.text}")
                    raise
            outputs = list(outputs) if len(file.outputs) > 1 else [outputs]
            assert_same(outputs, list(map(in_python, run.outputs)), f"{text}\n{result.text}")
            assert_same(given, before, f"an argument was altered by\n{result.text}")
        return result

    return draft
