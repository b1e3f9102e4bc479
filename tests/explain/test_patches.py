"""`patch` applies a fix however the file was saved, and no other byte changes."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_explaining import DESCENT, DIVISOR, NORMALIZE, changed

from pyport.course.files import ORIGINALS
from pyport.explain.patches import changes
from pyport.python.source import Source

FAULTY = changed(NORMALIZE, *DIVISOR)
NORMALIZATION = ORIGINALS / "meanNormalization.m"
RECORDING = Path(__file__).parent.parent / "fixtures/housing-format-1.npz"


def notebook(*cells, **layout):
    cells = [{"cell_type": "code", "metadata": {}, "source": c.splitlines(True)} for c in cells]
    title = {"cell_type": "markdown", "metadata": {}, "source": ['# "source": 과제']}
    return json.dumps({"cells": [title, *cells], "nbformat": 4}, **({"indent": 1} | layout))


def check(folder, *arguments):
    command = [sys.executable, "-m", "pyport", "check", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True).stdout


def apply_the_report(folder, *arguments):
    """With the command that the report itself gives."""
    report = check(folder, *arguments)
    (folder / "report.txt").write_bytes(report)
    command = re.search(rb"patch -p0.*report\.txt", report)[0].decode()
    subprocess.run(command, shell=True, cwd=folder, check=True)


def apply_the_json(folder, *arguments):
    [result] = json.loads(check(folder, *arguments, "--json"))["results"]
    fix = result["fix"].encode("utf-8", "surrogateescape")
    home = result["fix_folder"] or folder
    subprocess.run(["patch", "-p0", "--binary"], input=fix, cwd=home, check=True)


@pytest.mark.parametrize("apply", [apply_the_report, apply_the_json])
@pytest.mark.parametrize(
    "name, spelt, content",
    [
        ("work/a b.py", "a b.py", ("\ufeff" + FAULTY.replace("\n", "\r\n")).encode()),
        ("work/p.py", "{}/work/p.py", FAULTY.replace("0)\n", "0)  # écart\n").encode("latin-1")),
        (
            "과제 1/p.py",
            "../과제 1/p.py",
            FAULTY.replace("mean(axis=0)", "mean(axis=0)  # 평균").encode("cp949"),
        ),
        (
            "work/p.ipynb",
            "p.ipynb",
            notebook("%time\n", FAULTY, ensure_ascii=False).replace("\n", "\r\n").encode(),
        ),
        ("p.ipynb", "{}/p.ipynb", notebook(*FAULTY.split("\n", 1), "x = 1", indent=None).encode()),
    ],
    ids=["bom-crlf", "latin-1-absolute", "cp949-parent", "notebook-crlf", "notebook-on-one-line"],
)
def test_the_fix_applies(write, tmp_path, apply, name, spelt, content):
    port, folder = write(name, content), write("work/empty", "").parent
    apply(folder, RECORDING, spelt.format(tmp_path), "--function", "meanNormalization")
    assert port.read_bytes() == content.replace(b"std(axis=0", b"std(axis=0, ddof=1")


def test_one_report_mends_several_files_and_a_shared_helper_once(write, tmp_path):
    first, second = DESCENT.split("def gradient_descent")
    descent = "import numpy as np\nfrom costs import cost\ndef gradient_descent" + second
    right = {"work/costs.py": first, "work/descent.py": descent, "work/scale.py": NORMALIZE}
    write("work/costs.py", changed(first, "(2 * len(y))", "len(y)"))
    write("work/descent.py", changed(descent, "range(n)", "range(n - 1)"))
    write("work/scale.py", FAULTY)
    apply_the_report(tmp_path, RECORDING, "work")
    assert {name: (tmp_path / name).read_text() for name in right} == right
    assert len(list((tmp_path / "work").iterdir())) == 3


def test_a_piped_fix_cannot_drive_the_terminal(write, tmp_path):
    write("p.py", FAULTY.replace("std(axis=0)", "std(axis=0)  # \x1b[2J"))
    report = check(tmp_path, NORMALIZATION, "p.py")
    assert b"ddof=1)" in report and b"\x1b" not in report


COMMENTS = [
    b"",
    b"  # plain",
    "  # été".encode("latin-1"),
    "  # 평균 값".encode("cp949"),
    "  # σ".encode(),
]


@settings(max_examples=150)
@given(
    lines=st.lists(
        st.tuples(
            st.sampled_from(COMMENTS),
            st.sampled_from([b"\n", b"\r\n"]),
            st.sampled_from(["keep", "keep", "change", "drop"]),
        ),
        min_size=1,
        max_size=6,
    ),
    mark=st.sampled_from([b"", "\ufeff".encode()]),
    ended=st.booleans(),
)
def test_only_the_edited_bytes_change(lines, mark, ended):
    lines[0] = (*lines[0][:2], "change")
    if not ended:
        lines[-1] = (lines[-1][0], b"", "change")
    lines = [(comment, end and lines[0][1], what) for comment, end, what in lines]
    before = [b"v%d = 0%s%s" % (k, comment, end) for k, (comment, end, _) in enumerate(lines)]

    def edited(texts, old, new):
        pairs = zip(texts, lines, strict=True)
        return [t.replace(old, new) if w == "change" else t for t, (*_, w) in pairs if w != "drop"]

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "p.py")
        path.write_bytes(mark + b"".join(before))
        source = Source.read(path)
        code = "".join(edited(source.code.splitlines(True), "= 0", "= 1"))
        [change], _ = changes({source.file: source}, {source.file: code}, Path(folder))
        diff = (change.header + "".join(change.hunks)).encode("utf-8", "surrogateescape")
        subprocess.run(["patch", "-sp0", "--binary"], input=diff, cwd=folder, check=True)
        assert path.read_bytes() == mark + b"".join(edited(before, b"= 0", b"= 1"))
