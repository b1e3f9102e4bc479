"""A reference is reused within a process, but never from before an edit."""

import os

import pytest

from pyport.octave.source import MFile
from pyport.parity.references.remembered import live_reference

MAIN = "function y = f(x)\ny = sum(x) + g(x) + load('d.txt');\nend\n"
FILES = {"f.m": MAIN, "g.m": "function y = g(x)\ny = 10;\nend\n", "d.txt": "100", "e.txt": "1"}


def reference(file, call="f(load('e.txt'))"):
    return live_reference(MFile(file), [call], 30, [])[1]


def answer(file, *call):
    return reference(file, *call).runs[0].outputs[0].item()


@pytest.mark.parametrize(
    ("name", "text", "after"),
    [
        ("f.m", MAIN.replace("+ g", "- g"), 91),
        ("g.m", FILES["g.m"].replace("10", "20"), 121),
        ("d.txt", "200", 211),
        ("e.txt", "2", 112),
        ("sum.m", "function y = sum(x)\ny = 0;\nend\n", 110),
    ],
)
def test_an_edit_is_seen_though_size_and_time_are_the_same(write, name, text, after):
    [file, *_] = [write(*pair) for pair in FILES.items()]
    assert reference(file) is reference(file) and answer(file) == 111
    stamp = file.stat().st_mtime
    os.utime(write(name, text), (stamp, stamp))
    assert answer(file) == after


@pytest.mark.parametrize(
    "call", ["f(load(['{}', 'e.txt']))", "f(str2double(fileread('{}e.txt')))", "f(load('{}e.txt'))"]
)
def test_a_file_that_is_read_some_other_way_is_seen_too(write, call):
    file = write("f.m", "function y = f(x)\ny = x;\nend\n")
    for value in (1, 2):
        folder = write("far/e.txt", str(value)).parent
        assert answer(file, call.format(f"{folder}/")) == value
