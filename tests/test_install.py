"""The package away from the checkout, and a checkout whose originals have been changed."""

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
    line = [
        sys.executable,
        "-m",
        "pyport",
        "parity",
        *options,
    ]  # the pyport in `folder` comes first
    return subprocess.run(line, cwd=folder, env=environment, capture_output=True, text=True)


def test_the_wheel_runs_with_and_without_octave(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    site = tmp_path / "설치 it's"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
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
        ("computeCostMulti", ".^ 2", ".^ 2.0000001", "J_history(1), the cost at iteration 1,"),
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
