"""One Octave serves the whole process, and no use of it can tell that it had an earlier one."""

import os
import shlex
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from pyport.core.errors import PyportError
from pyport.octave.causes import OctaveCause
from pyport.octave.install import octave_command
from pyport.octave.session import Interrupted, Octave, warm_octave


def ask(octave, code, seconds=30, **files):
    """Run `code`, which sets `x`, as a job of its own."""
    folder = octave.new_folder()
    files["pyport_job"] = f"function r = pyport_job()\nx = 0;\n{code}\nr = {{x, 0}};\nend\n"
    for name, text in files.items():
        (folder / f"{name}.m").write_text(text)
    return octave.request("job", folder, seconds=seconds)[0]


def once(code, **files):
    with Octave() as octave:
        return ask(octave, code, **files)


def test_one_octave_serves_block_after_block():
    warm_octave()
    assert len({once("x = getpid();") for _ in range(3)}) == 1


@pytest.mark.parametrize(
    ("change", "look"),
    [
        ("addpath(pwd(), tempdir());", "x = path();"),
        ("global g; g = 1;", "global g; x = numel(g);"),
        ("assignin('base', 'left', 1);", "x = evalin('base', 'exist(\"left\")');"),
        ("eval('function y = inline_one(), y = 1; end');", "x = exist('inline_one');"),
        ("cd ..", "x = exist('pyport_job');"),
        ("format long", "x = disp(pi);"),
        ("fopen('kept', 'w');", "x = fopen('next', 'w');"),
        ("warning('error', 'Octave:singular-matrix');", "x = inv([1 1; 1 1])(1);"),
    ],
)
def test_no_state_reaches_the_next_block(change, look):
    before = once(look)
    once(change)
    assert once(look) == before


@pytest.mark.parametrize("seed", ["rand('seed', 1); randn('seed', 1);", "rand('state', 1);"])
def test_a_seed_does_not_reach_the_next_block(seed):
    def draw():
        once(seed)
        return once("x = rand();")

    assert draw() != draw()


def test_a_locked_function_is_not_remembered():
    locked = "function y = f()\nmlock(); persistent n = 0; y = {} + n++;\nend\n"
    assert [once("x = f();", f=locked.format(k)) for k in (10, 10, 20)] == [10, 10, 20]


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(lambda k: once(f"x = {k};"), range(6))) == list(range(6))
        with Octave() as shared:
            assert list(threads.map(lambda k: ask(shared, f"x = {k};"), range(6))) == list(range(6))


@pytest.mark.parametrize(
    ("code", "cause"),
    [("while true, end", OctaveCause.TIMEOUT), ("kill(getpid(), 9);", OctaveCause.CRASH)],
)
def test_an_abnormal_call_gets_a_new_octave(code, cause):
    with Octave() as octave:
        first = ask(octave, "x = getpid();")
        kept = octave.new_folder()
        with pytest.raises(Interrupted) as stop:
            ask(octave, code, seconds=0.3 if cause is OctaveCause.TIMEOUT else 30)
        assert stop.value.finding.cause is cause
        assert ask(octave, "x = getpid();") != first
        assert kept.is_dir()


def test_a_deadline_ends_a_request_that_has_time_left():
    with Octave() as octave, pytest.raises(Interrupted) as stop:
        octave.start()
        octave.deadline = time.monotonic() + 0.2
        ask(octave, "while true, end", seconds=1000)
    assert stop.value.finding.cause is OctaveCause.TIMEOUT


def test_an_octave_that_died_between_blocks_is_replaced():
    first = int(once("x = getpid();"))
    os.kill(psutil.Process(first).ppid(), signal.SIGKILL)
    assert once("x = getpid();") != first


def test_the_executable_may_have_arguments_and_may_change(monkeypatch, tmp_path):
    before = once("x = getpid();")
    launcher = tmp_path / "my launcher.py"
    launcher.write_text(
        "import os, sys\nos.environ['LAUNCHED'] = sys.argv[1]\nos.execv(sys.argv[2], sys.argv[2:])"
    )
    command = [sys.executable, str(launcher), "two words", *octave_command()]
    monkeypatch.setenv("OCTAVE_EXECUTABLE", shlex.join(command))
    assert once("x = getenv('LAUNCHED');") == "two words"
    assert not psutil.pid_exists(int(before)) or psutil.Process(int(before)).status() == "zombie"


def test_a_program_that_is_not_octave_is_refused(monkeypatch):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", "false")
    with pytest.raises(PyportError, match="Octave did not start"):
        once("")


def test_the_short_cuts_work_with_this_oct2py():
    """Without them Octave still starts, but takes twice as long."""
    with Octave() as octave:
        octave.start()
        assert octave._worker.short_cuts
