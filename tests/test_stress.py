"""Interruptions and hostile surroundings: a clear message, and nothing left behind or lost."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from pyport.course.files import HOUSING, ORIGINALS, PORTS

STAGES = {
    "starting": ["parity"],
    "in Octave": ["check", "slow.m", "slow.py", "--call", "slow(1)", "--timeout", "99"],
    "in the port": ["check", "quick.m", "slow.py", "--call", "quick(1)", "--timeout", "99"],
    "in the script": ["record", "script.m", "-o", "earlier.npz"],
}


@pytest.fixture
def launch(write, tmp_path):
    """Start a command, and wait until it has reached the given stage."""
    flag = tmp_path / "reached"
    write(
        "slow.m",
        f"function y = slow(x)\nfclose(fopen('{flag}', 'w'));\nwhile x, end\ny = 1;\nend\n",
    )
    write("quick.m", "function y = quick(x)\ny = x;\nend\n")
    write("slow.py", f"def f(x):\n    open('{flag}', 'w')\n    while x: pass\n")
    write("script.m", "slow(1)\n"), write("earlier.npz", "earlier")
    (tmp_path / "tmp").mkdir()

    def launch(stage):
        process = psutil.Popen(
            [sys.executable, "-m", "pyport", *STAGES[stage]],
            cwd=tmp_path,
            env=os.environ | {"TMPDIR": str(tmp_path / "tmp")},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        while not (process.children() if stage == "starting" else flag.exists()):
            assert process.poll() is None
            time.sleep(0.01)
        return process, process.children(recursive=True)

    return launch


def assert_nothing_left(children, folder):
    def running(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    deadline = time.monotonic() + 10
    while any(map(running, children)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert children and not any(map(running, children))
    assert not list((folder / "tmp").iterdir())
    assert (folder / "earlier.npz").read_text() == "earlier"


@pytest.mark.parametrize("stage", STAGES)
@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c(launch, tmp_path, stage, blow):
    process, children = launch(stage)
    os.killpg(process.pid, blow)
    assert process.communicate(timeout=30) == ("", "pyport: interrupted\n")
    assert process.returncode == 130
    assert_nothing_left(children, tmp_path)


@pytest.mark.parametrize("stage", ["in Octave", "in the port"])
def test_pyport_killed_outright(launch, tmp_path, stage):
    process, children = launch(stage)
    process.kill()
    process.communicate(timeout=30)
    assert_nothing_left(children, tmp_path)


@pytest.mark.parametrize("stage", ["in Octave", "in the script"])
def test_octave_killed_mid_call(launch, tmp_path, stage):
    process, children = launch(stage)
    next(child for child in children if "octave" in child.name()).kill()
    assert "Octave stopped" in " ".join("".join(process.communicate(timeout=30)).split())
    assert process.returncode == 2
    assert_nothing_left(children, tmp_path)


def test_four_at_once_in_a_read_only_folder(tmp_path):
    tmp_path.chmod(0o555)
    commands = [
        ["parity"],
        ["parity"],
        ["check", ORIGINALS / "meanNormalization.m", PORTS],
        ["fit", HOUSING],
    ]

    def run(arguments):
        line = [sys.executable, "-m", "pyport", *arguments]
        return subprocess.run(line, cwd=tmp_path, capture_output=True).returncode

    assert list(ThreadPoolExecutor(4).map(run, commands)) == [0] * 4
    assert not list(tmp_path.iterdir())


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
