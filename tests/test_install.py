"""Setting up, the package away from the checkout, and a checkout with changed originals."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from conftest import without_octave

ROOT = Path(__file__).parent.parent


def parity(folder, environment, *options):
    """Run the pyport that is in `folder`."""
    line = [sys.executable, "-m", "pyport", "parity", *options]
    return subprocess.run(line, cwd=folder, env=environment, capture_output=True, text=True)


def test_the_wheel_runs_with_and_without_octave(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    site = tmp_path / "설치 it's"
    zipfile.ZipFile(next(tmp_path.glob("pyport_octave-*.whl"))).extractall(site)
    assert (site / "pyport/octave_ref/housing.m").exists()
    for environment, engine in [
        (None, "Octave"),
        (without_octave(os.environ, tmp_path), "recording"),
    ]:
        done = parity(site, environment, "--json")
        assert done.returncode == 0 and json.loads(done.stdout)["engine"].startswith(engine)


@pytest.mark.parametrize(
    "name, old, new, words",
    [
        ("computeCostMulti", "2*m", "2.0000001*m", "J is 6.559154"),
        ("computeCostMulti", ".^ 2", ".^ 2.0000001", "J_history(1) is 6.43"),
        ("gradientDescentMulti", "alpha * (", "1.0000001 * alpha * (", "theta(2) is 110540.5"),
        ("meanNormalization", "std(x(:, i))", "std(x(:, i)) + 1e-7", "x_normal(1, 1)"),
    ],
)
def test_a_change_of_1e_7_in_an_original_is_caught(tmp_path, name, old, new, words):
    for folder in ("pyport", "octave_ref", "data"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    file = tmp_path / f"octave_ref/{name}.m"
    file.write_text(file.read_text().replace(old, new))
    done = parity(tmp_path, None)
    assert done.returncode == 1 and f"{name}: differ" in done.stdout
    assert words in " ".join(done.stdout.split()) and len(done.stdout.splitlines()) <= 24
    assert parity(tmp_path, without_octave(os.environ, tmp_path)).returncode == 2


def test_parity_reads_what_fit_reads(command, write):
    table = write("t.csv", "Title\nx;y\n1,5;2\n2,5;4\n4;7,25\n")
    assert command("parity", table, "--alpha", 0.1, "--iterations", 50).returncode == 0
    done = command("parity", write("c.csv", "a,b,y\n1,1,2\n1,2,3\n1,4,4\n"))
    assert done.returncode == 2 and "a (column 1) is constant" in done.stderr


def test_the_parity_test_runs_alone_and_spares_its_folder(write, tmp_path):
    shutil.copy(ROOT / "tests/test_parity.py", tmp_path)
    workspace = write("octave-workspace", "my work")
    write("meanNormalization.m", "function x = meanNormalization(x)\nend\n")
    done = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0 and b"18 passed" in done.stdout, done.stdout.decode()
    assert workspace.read_text() == "my work"


@pytest.fixture
def make(write, tmp_path):
    """Make an empty .venv in a copy of the Makefile, with the given programs alone on the PATH."""
    shutil.copy(ROOT / "Makefile", tmp_path)
    (tmp_path / "bin").mkdir()
    for tool in ("id", "rm", "touch"):
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))

    def make(programs):
        for name, script in programs.items():
            write(name, f"#!/bin/sh\n{script}\n").chmod(0o755)
        line = [shutil.which("make"), ".venv/.python"]
        path = {"PATH": str(tmp_path / "bin")}
        return subprocess.run(line, cwd=tmp_path, env=path, capture_output=True, text=True)

    return make


NEW = f'exec "{sys.executable}" "$@"'
OLD = f'exec "{sys.executable}" -c "import sys; sys.version_info = (3, 9); $2"'
NO_VENV = f'[ "$1" = -c ] || {{ "{sys.executable}" "$@" --without-pip; exit 1; }}'


@pytest.mark.parametrize("python", [OLD, NO_VENV], ids=["old", "no venv module"])
def test_make_says_which_python_it_needs_and_leaves_nothing(make, tmp_path, python):
    done = make({"bin/python3": python})
    assert done.returncode == 2 and "needs Python 3.11 or newer" in done.stderr
    assert not (tmp_path / ".venv").exists()


def test_make_finds_a_newer_python_and_replaces_an_old_venv(make, tmp_path):
    old_venv = {".venv/bin/python": OLD, ".venv/bin/pip": ""}
    assert make({"bin/python3": OLD, "bin/python3.12": NEW} | old_venv).returncode == 0
    said = subprocess.check_output([tmp_path / ".venv/bin/python", "-m", "pip", "-V"], text=True)
    assert str(tmp_path) in said
