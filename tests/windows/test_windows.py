"""A student's machine: no Octave, no fork, Korean and spaced paths, and no UTF-8 on the console.

`make test-windows` runs this with Windows Python, and `make test` with the switch for no fork.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

ROOT = Path(__file__).parents[2]
RIGHT = """\
# 비용 함수
import numpy as np

def compute_cost(X, y, theta):
    print("계산 중 ✓")
    오차 = X @ np.ravel(theta) - np.ravel(y)
    return 오차 @ 오차 / (2 * len(y))
"""
CHECK = ["check", "--function", "computeCostMulti", "기록 1.npz"]


class Student:
    def __init__(self, folder):
        self.home, self.temporary = folder / "내 과제 (1)", folder / "임시 폴더"
        self.home.mkdir(), self.temporary.mkdir()
        shutil.copy(ROOT / "tests/fixtures/housing-format-1.npz", self.home / "기록 1.npz")
        (folder / "sitecustomize.py").write_text("import sys\nsys.prefix = '/nowhere'\n")
        self.environment = os.environ | {
            "TMPDIR": str(self.temporary),
            "PYPORT_NO_FORK": "1",
            "PYTHONIOENCODING": "cp949",
            "OCTAVE_EXECUTABLE": "",
        }
        if sys.platform != "win32":  # hide Octave, even the one that `make` installed
            path = os.pathsep.join([str(folder), *sys.path])
            self.environment |= {"PATH": str(folder), "PYTHONPATH": path}

    def write(self, name, text):
        (self.home / name).write_text(text, encoding="utf-8", newline="\r\n")

    def start(self, *arguments):
        return psutil.Popen(
            [sys.executable, *arguments],
            cwd=self.home,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def python(self, *arguments, encoding=None):
        """The exit status and the output. Nothing may go to standard error, or be left behind."""
        process = self.start(*arguments)
        said, errors = process.communicate(timeout=300)
        assert not errors, errors.decode("cp949", "replace")
        assert not os.listdir(self.temporary)
        return process.returncode, said.decode(encoding or self.environment["PYTHONIOENCODING"])

    def pyport(self, *arguments, **options):
        return self.python("-m", "pyport", *arguments, **options)


@pytest.fixture
def student(tmp_path):
    return Student(tmp_path)


def test_recorded_parity(student):
    status, said = student.pyport("parity")
    assert status == 0 and "recording" in said and "All three ports match" in said


@pytest.mark.parametrize(("console", "name"), [("cp949", "비용 함수.py"), ("cp437", "?? ??.py")])
def test_a_report_suits_the_console(student, console, name):
    student.environment["PYTHONIOENCODING"] = console
    student.write("비용 함수.py", RIGHT)
    status, said = student.pyport(*CHECK, "비용 함수.py")
    assert status == 0 and f"{name}: match" in said


def test_a_wrong_port_gets_its_line_and_a_fix_in_the_files_own_encoding(student):
    student.write("비용 함수.py", RIGHT.replace("(2 * len(y))", "len(y)"))
    status, said = student.pyport(*CHECK, "비용 함수.py", encoding="utf-8")
    assert status == 1 and "비용 함수.py:7" in said and "-    return 오차 @ 오차 / len(y)" in said


def test_a_pattern_names_the_class_though_the_shell_does_not_expand_it(student):
    for name in ("b.py", "a.py", "[a].py"):
        student.write(name, RIGHT)
    for pattern, ports in (("?.py", ["a.py", "b.py"]), ("[a].py", ["[a].py"])):
        status, said = student.pyport(*CHECK, pattern, "--json", encoding="utf-8")
        assert status == 0 and [r["port"] for r in json.loads(said)["results"]] == ports


def test_a_class_with_its_page(student):
    cell = {"cell_type": "code", "metadata": {}, "source": RIGHT, "outputs": []}
    student.write("맞음.py", RIGHT)
    student.write("공 책.ipynb", json.dumps({"cells": [cell], "nbformat": 4}, ensure_ascii=False))
    student.write("틀림.py", RIGHT.replace("2 *", "3 *"))
    ports = ["맞음.py", "공 책.ipynb", "틀림.py"]
    student.environment["PYTHONIOENCODING"] = "cp437"
    status, said = student.pyport(*CHECK, *ports, "--json")
    results = [(result["port"], result["verdict"]) for result in json.loads(said)["results"]]
    assert status == 1 and results == list(zip(ports, ["match", "match", "differ"], strict=True))
    assert student.pyport(*CHECK, *ports, "--html", "결 과.html", encoding="utf-8")[0] == 1
    assert "틀림.py" in (student.home / "결 과.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("line", ["while True: pass", "sum(range(10**15))"])
def test_an_endless_port_is_stopped(student, line):
    student.write("p.py", f"def compute_cost(X, y, theta):\n    {line}\n")
    status, said = student.pyport(*CHECK, "p.py", "--timeout", "0.5", "--json")
    assert status == 1 and json.loads(said)["results"][0]["cause"] == "timeout"


def test_show(student):
    student.environment["PYTHONIOENCODING"] = "cp437"
    status, said = student.pyport("show")
    assert status == 0 and "ddof=1" in said
    assert student.pyport("show", "--html", "나란 히.html")[0] == 0
    assert "794.70" in (student.home / "나란 히.html").read_text(encoding="utf-8")


def test_fit(student):
    shutil.copy(ROOT / "data/ex1data2.txt", student.home / "집 값.txt")
    status, said = student.pyport("fit", "집 값.txt")
    assert status == 0 and "47 rows" in said


def test_a_script_with_no_guard_checks_a_closure(student):
    student.write(
        "시험.py",
        RIGHT + "import pyport\n"
        "for k in (1, 2):\n"
        "    port = lambda X, y, theta: k * compute_cost(X, y, theta)\n"
        "    print(bool(pyport.check('기록 1.npz', port, function='computeCostMulti')))\n",
    )
    status, said = student.python("시험.py")
    assert (status, said.split()) == (0, ["True", "False"])


def test_nothing_outlives_a_killed_check(student):
    student.write("p.py", "def compute_cost(X, y, t):\n open('reached', 'w')\n sum(range(10**15))")
    process = student.start("-m", "pyport", *CHECK, "p.py", "--timeout", "99")
    while not any("reached" in files for _, _, files in os.walk(student.temporary)):
        assert process.poll() is None
        time.sleep(0.05)
    children = process.children(recursive=True)
    process.kill()
    _, alive = psutil.wait_procs(children, timeout=10)
    assert children and all(child.status() == psutil.STATUS_ZOMBIE for child in alive)
    assert not os.listdir(student.temporary)
