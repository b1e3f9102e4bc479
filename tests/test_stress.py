"""Interruptions and hostile surroundings: a clear message, and nothing left behind or lost."""

import ctypes
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from pyport.course.files import HOUSING, ORIGINALS, PORTS
from pyport.python.processes.isolation import NO_FORK

EARLIER = Path(__file__).parent / "fixtures/housing-format-1.npz"
QUICK = ["check", "quick.m", "--call", "quick(1)", "--timeout", "99"]
STAGES = {
    "starting": ["parity"],
    "Octave starting": ["parity"],
    "in Octave": ["check", "slow.m", "slow.py", "--call", "slow(1)", "--timeout", "99"],
    "in the script": ["record", "script.m", "-o", "earlier.npz"],
    "in the port": [*QUICK[:2], "slow.py", *QUICK[2:]],
    "in the port, no fork": [*QUICK[:2], "slow.py", *QUICK[2:]],
    "in a class": [*QUICK[:2], "right.py", *["slow.py"] * 4, *QUICK[2:]],
}


def octaves(children):
    found = []
    for child in children:
        with suppress(psutil.NoSuchProcess):
            found += [child] if "octave" in child.name() else []
    return found


@pytest.fixture
def launch(write, tmp_path):
    """Start a command, and wait until it has reached the given stage."""
    write("slow.m", "function y = slow(x)\nfclose(fopen('reached', 'w'));\nwhile x, end\nend\n")
    write("quick.m", "function y = quick(x)\ny = x;\nend\n")
    # The sum is C code, in which no thread or signal handler of the port's process can run.
    write("slow.py", "def quick(x):\n  open('reached', 'w')\n  return sum(range(10**15))\n")
    write("right.py", "def quick(x):\n  return x\n")
    write("script.m", "slow(1)\n"), shutil.copy(EARLIER, tmp_path / "earlier.npz")
    (tmp_path / "tmp").mkdir()
    started = []

    def has_reached(stage, process):
        if stage == "starting":
            return process.children()
        if stage == "Octave starting":
            return octaves(process.children(recursive=True))
        return any("reached" in files for _, _, files in os.walk(tmp_path / "tmp"))

    def launch(stage):
        process = psutil.Popen(
            [sys.executable, "-m", "pyport", *STAGES[stage]],
            cwd=tmp_path,
            env=os.environ | {"TMPDIR": str(tmp_path / "tmp"), NO_FORK: "1" * ("no fork" in stage)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        started.append(process)
        while not has_reached(stage, process):
            assert process.poll() is None, process.communicate()
            time.sleep(0.005)
        return process, process.children(recursive=True)

    yield launch
    for process in started:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def assert_nothing_left(children, folder):
    def running(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    deadline = time.monotonic() + 10
    while any(map(running, children)) and time.monotonic() < deadline:
        time.sleep(0.05)
    left = list(filter(running, children))
    for process in left:
        process.kill()
    assert children and not left
    assert not list((folder / "tmp").iterdir())
    assert (folder / "earlier.npz").read_bytes() == EARLIER.read_bytes()


@pytest.mark.parametrize(
    ("stage", "blow"),
    [
        *((stage, signal.SIGINT) for stage in STAGES),
        ("in Octave", signal.SIGTERM),
        ("in the port", signal.SIGHUP),
    ],
)
def test_ctrl_c(launch, tmp_path, stage, blow):
    process, children = launch(stage)
    os.killpg(process.pid, blow)
    assert process.communicate(timeout=30) == ("", "pyport: interrupted\n")
    assert process.returncode == 130
    assert_nothing_left(children, tmp_path)


@pytest.mark.parametrize("stage", list(STAGES)[1:])
def test_pyport_killed_outright(launch, tmp_path, stage):
    process, children = launch(stage)
    process.kill()
    process.communicate(timeout=30)
    assert_nothing_left(children, tmp_path)


@pytest.mark.parametrize("stage", ["in Octave", "in the script"])
@pytest.mark.parametrize("victim", ["Octave", "its worker"])
def test_octave_killed_mid_call(launch, tmp_path, stage, victim):
    process, children = launch(stage)
    [octave] = octaves(children)
    (octave if victim == "Octave" else octave.parent()).kill()
    assert "Octave stopped" in " ".join("".join(process.communicate(timeout=30)).split())
    assert process.returncode == 2
    assert_nothing_left(children, tmp_path)


@pytest.mark.parametrize("stage", ["in the port", "in the port, no fork"])
def test_a_killed_helper_is_not_blamed_on_the_port(launch, tmp_path, stage):
    process, children = launch(stage)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            children += process.children(recursive=True)
            for child in process.children():
                if "pyport.python.processes.helper" in child.cmdline() and child.children():
                    child.kill()
        time.sleep(0.05)
    assert process.returncode == 2 and "unchecked" in process.communicate()[0]
    assert_nothing_left(children, tmp_path)


def run_script(write, text):
    script = write("script.py", text)
    line = [sys.executable, script, ORIGINALS / "computeCostMulti.m"]
    done = subprocess.run(line, cwd=script.parent, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_a_correct_port_matches_after_the_caller_has_used_openmp(write):
    """A forked copy of this caller would hang in the port's own use of OpenMP."""
    script = """
        import os, sys
        os.environ["OMP_NUM_THREADS"] = "2"
        import numpy as np, pyport
        from sklearn.cluster import KMeans

        def cluster():
            KMeans(2, n_init=1).fit(np.arange(2000.0).reshape(-1, 2))

        def cost(x, y, theta):
            cluster()
            return pyport.computeCostMulti(x, y, theta)

        cluster()
        print(bool(pyport.check(sys.argv[1], cost)))
    """
    assert run_script(write, script) == ["True"]


def test_a_caller_may_fork_between_checks(write):
    script = """
        import multiprocessing, sys, pyport

        def matches(_):
            return bool(pyport.check(sys.argv[1], pyport.computeCostMulti))

        before = matches(0)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(before, *pool.map(matches, range(2)), matches(0))
    """
    assert run_script(write, script) == ["True"] * 4


def obey_permissions():
    """Root may write anywhere. Give that power up, so as to be refused like any other user."""
    drop_from_bounding_set, override_permissions = 24, 1
    if os.getuid() == 0:
        ctypes.CDLL(None).prctl(drop_from_bounding_set, override_permissions)


def test_four_at_once_in_a_read_only_folder(tmp_path):
    for file in (ORIGINALS / "meanNormalization.m", PORTS, HOUSING):
        shutil.copy(file, tmp_path)
        (tmp_path / file.name).chmod(0o444)
    tmp_path.chmod(0o555)

    def start(*arguments):
        return subprocess.Popen(
            [sys.executable, "-m", "pyport", *arguments],
            cwd=tmp_path,
            env=os.environ | {"HOME": str(tmp_path)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=obey_permissions,
        )

    *readers, writer = [
        start("parity"),
        start("check", "meanNormalization.m", PORTS.name),
        start("fit", HOUSING.name),
        start("show", "--html", "page.html"),
    ]
    assert [(p.communicate()[1], p.returncode) for p in readers] == [("", 0)] * 3
    assert "page.html" in writer.communicate()[1] and writer.returncode == 2
    assert len(list(tmp_path.iterdir())) == 3


def test_an_output_never_replaces_an_input(command, write, tmp_path):
    data, port = write("data.svg", HOUSING.read_text()), write("p.py", PORTS.read_text())
    (tmp_path / "link.html").symlink_to(port)
    (tmp_path / "folder.html").mkdir()
    for arguments in (
        ["fit", data, "--plot", "./data.svg"],
        ["check", ORIGINALS / "meanNormalization.m", port, "--html", "link.html"],
        ["show", ORIGINALS / "meanNormalization.m", port, "--html", "link.html"],
        ["show", "--html", "folder.html"],
        ["record", ORIGINALS / "housing.m", "-o", "absent/a.npz"],
    ):
        assert command(*arguments).returncode == 2
    assert (data.read_text(), port.read_text()) == (HOUSING.read_text(), PORTS.read_text())


@pytest.mark.parametrize(
    "arguments, files",
    [
        ("parity --iterations 1000001", {}),
        ("fit t.csv --iterations 1000001", {"t.csv": "1,2\n2,3\n"}),
        ("parity t.csv", {"t.csv": "1,2\n2,3\n" * 300_000}),
        ("show f.m p.py", {"f.m": "x = 1;\n" * 200_000, "p.py": "x = 1"}),
        ("show f.m p.py", {"f.m": "x = 1;\n" * 1001, "p.py": "x = 1"}),
    ],
    ids=["iterations", "fit iterations", "numbers", "bytes", "statements"],
)
def test_limits_are_stated(command, write, arguments, files):
    for name, text in files.items():
        write(name, text)
    done = command(*arguments.split())
    assert done.returncode == 2 and "limit" in done.stderr


def test_a_huge_output_is_refused_before_any_case_is_derived(command, write):
    write("f.m", "function y = f(x)\ny = x * ones(2300);\nend\n")
    write("p.py", "def f(x):\n    return x")
    done = command("check", "f.m", "p.py", "--call", "f(2)")
    assert done.returncode == 2 and "unchecked (too large)" in done.stdout


@pytest.mark.parametrize(("terms", "status"), [(900, 0), (9000, 2)])
def test_a_long_sum_is_shown_or_refused(command, write, terms, status):
    write("f.m", "function y = f(x)\ny = x;\nend\n")
    write("p.py", "def f(x):\n    return " + " + ".join(["x"] * terms))
    done = command("show", "f.m", "p.py")
    assert done.returncode == status
    assert "split" in done.stderr if status else "x + x + x" in done.stdout


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ('{"cells": [{"cell_type": "code", "source": "' + "1," * 600_000 + '"}]}', "move its data"),
        ("[" * 100_000, "save it again"),
    ],
    ids=["long", "deep"],
)
def test_an_odd_notebook_is_refused(command, write, text, advice):
    done = command("check", EARLIER, write("p.ipynb", text))
    assert done.returncode == 2 and advice in done.stderr
