"""`pyport show` on a terminal, where it runs nothing."""

import json
import re
from pathlib import Path

import pytest

from pyport.course.files import ORIGINALS
from pyport.view.text import width

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
HOSTILE = "</code><script>document.title=1</script> [bold] \x1b[2J"
OCTAVE = f"""\
function y = f(x)
  % 평균을 구해서 빼는, 한 줄에 다 들어가지 않을 만큼 긴 주석 {HOSTILE}
  unused = 1;
  mu = mean(x); % 평균
  y = x - mu;
end
"""
PYTHON = f"def f(x):\n    print('{HOSTILE}')\n    mu = x.mean(axis=0)  # 평균\n    return x - mu\n"


def test_statements_face_their_translations(command):
    text = command("show", COLUMNS="160", OCTAVE_EXECUTABLE="/no/octave/is/needed").stdout
    assert re.search(
        r"13 +sigma\(i\) = std\(x\(:, i\)\); +│ +\d+ +sigma\[i\] = np.std.*\n +» .*ddof", text
    )
    assert text.count("pyport/regression.py") == 3


@pytest.mark.parametrize("columns", [40, 80, 100, 200])
def test_any_width_with_korean_comments(command, write, columns):
    pair = write("f.m", OCTAVE).name, write("f.py", PYTHON).name
    for arguments in ((), pair):
        lines = command("show", *arguments, COLUMNS=str(columns)).stdout.splitlines()
        assert max(map(width, lines)) <= columns and "\x1b" not in "".join(lines)
    bars = {width(line.partition("│")[0]) for line in lines if "│" in line}
    assert len(bars) == (columns >= 100)
    if columns == 200:
        text = "\n".join(lines)
        assert "[bold]" in text and re.search(r"unused = 1; +│\n", text)
        assert re.search(r"y = x - mu; +│ +4 +return x - mu", text)


@pytest.mark.parametrize(
    "arguments", ["nothing", "absent.m f.py", "f.m absent.py", "f.m .tmp", "f.py f.m"]
)
def test_missing_or_unreadable_files(command, write, arguments):
    write("f.m", OCTAVE), write("f.py", PYTHON)
    done = command("show", *arguments.split())
    assert done.returncode == 2 and done.stderr.count("\n") == 1


def test_the_line_that_opens_each_port_is_explained(command):
    text = command("show", COLUMNS="200").stdout
    assert len(re.findall(r"# Python only.*\n(.*# .*\n)?.* = _\w+\(x", text)) == 3
    assert "sum and mean agree" not in text


def test_a_notebook_is_numbered_by_cell(command):
    pair = ORIGINALS / "meanNormalization.m", EXAMPLES / "class/b.ipynb"
    text = command("show", *pair, COLUMNS="200").stdout
    assert re.search(r"│ cell 2\n.*│ +1 def featureNormalize", text)


def test_a_script_and_its_functions_face_a_folder_that_is_not_run(command, write, tmp_path):
    write("ex.m", "% An exercise\nx = [1 2 3];\ny = f(x)\nz = absent(y)\n")
    write("f.m", OCTAVE), write("absent.m", "function y = absent(x)\n  y = 2 * x;\nend\n")
    write("spare.m", "function y = spare(x)\n  y = x;\nend\n")
    write("port/tools.py", PYTHON)
    main = "def main():\n    open('ran', 'w')\n    x = [1, 2, 3]\n    y = f(x)\n"
    write("port/ex.py", f"from tools import f\n{main}main()\n")
    done = command("show", "ex.m", "port", COLUMNS="200", OCTAVE_EXECUTABLE="/none/is/needed")
    assert done.returncode == 0 and not list(tmp_path.rglob("ran"))
    assert re.search(r"y = f\(x\) +│ +5 +y = f\(x\)", done.stdout)
    assert re.search(r"f.m +│ port.tools.py", done.stdout) and "spare" not in done.stdout
    assert re.search(r"absent.m +│ \(no port", done.stdout)


def test_a_scripts_own_functions_are_not_shown_twice(command, write):
    write("ex.m", "x = [1 2 3];\ny = f(x)\n"), write("f.m", OCTAVE)
    cells = ["x = [1, 2, 3]", PYTHON + "    # the end of f", "y = f(x)"]
    write("ex.ipynb", json.dumps({"cells": [{"cell_type": "code", "source": c} for c in cells]}))
    script, function = command("show", "ex.m", "ex.ipynb", COLUMNS="200").stdout.split("\n\n")
    assert re.findall(r"cell \d", script) == ["cell 1", "cell 3"]
    assert "return x - mu" in function and "return x - mu" not in script
