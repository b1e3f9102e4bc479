"""Every example in the README and docs/ runs, and prints what the page says.

A command must exit with 0, unless its line ends in a comment such as `# exit status 1`.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pyport.view.markdown import side_by_side

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?"


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))


def words_and_numbers(text):
    text = re.sub(r"(Octave|NumPy) \d+\.\d+\.\d+|in [\d.]+s|\[100%\]", "", text)
    return re.sub(NUMBER, "#", text).split(), [float(n) for n in re.findall(NUMBER, text)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_and_links(page, tmp_path, monkeypatch):
    for folder in ("octave_ref", "data", "docs/examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("COLUMNS", "100")
    for example in re.split(r"(?m)^\$ ", "".join(blocks(page, "console")))[1:]:
        line, shown = re.split(r"(?<!\\)\n", example, maxsplit=1)
        if line == "make test":  # this is it
            continue
        line = {"make": "pyport parity"}.get(line, line)
        done = subprocess.run(line, shell=True, capture_output=True, text=True)
        status = int(stated[1]) if (stated := re.search(r"# exit status (\d+)$", line)) else 0
        assert done.returncode == status, f"{line}\n{done.stdout}{done.stderr}"
        assert shown or not done.stderr, line
        if shown:
            words, numbers = words_and_numbers(done.stdout + done.stderr)
            expected = words_and_numbers(shown)
            assert words == expected[0], line
            assert numbers == pytest.approx(expected[1], rel=1e-9, abs=1e-12), line
    session = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, "", "", 0)
    assert doctest.DocTestRunner().run(session).failed == 0
    for code in blocks(page, "python") if page.name == "exercises.md" else ():
        assert code == (ROOT / "docs/examples/grade.py").read_text("utf-8")
    for target in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target


def test_the_side_by_side_page_is_fresh():
    assert (ROOT / "docs/side-by-side.md").read_text("utf-8") == side_by_side(), "run `make docs`"
