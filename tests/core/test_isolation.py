"""`run_isolated`, with a fork for each job and without."""

import os
import stat
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from pyport.python.processes.isolation import NO_FORK, cores, run_isolated, warm

HELPERS = {"fresh": [], "fork": []}


@pytest.fixture(autouse=True, params=["fresh", "fork"] if sys.platform == "linux" else ["fresh"])
def mode(request, monkeypatch):
    monkeypatch.setenv(NO_FORK, "1" if request.param == "fresh" else "")
    monkeypatch.setattr("pyport.python.processes.isolation._idle", HELPERS[request.param])


def run(*jobs, seconds=30, **options):
    """For jobs that share nothing."""
    return sorted(run_isolated([lambda _, job=job: job() for job in jobs], seconds, **options))


def has_ended(pid):
    for _ in range(200):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


def test_closures_get_what_is_shared_and_give_all_their_answers():
    warm("json")
    jobs = [lambda shared, k=k: (k, len(shared)) for k in range(4)]
    outcomes = sorted(run_isolated(jobs, 30, shared=bytes(3_000_000)))
    assert outcomes == [(k, [k, 3_000_000], False, True, None) for k in range(4)]


def test_a_job_has_a_private_folder_that_is_removed():
    def job():
        yield os.getcwd(), os.listdir(), os.path.samefile(tempfile.gettempdir(), ".")
        print("한글 \ud800", sys.stdin.read())
        os.write(1, b"noise")
        os.mkdir("locked")
        Path("locked/file").touch(stat.S_IREAD)
        os.chmod("locked", stat.S_IREAD)

    first, second = run(job, job)
    for outcome in (first, second):
        [(folder, files, is_temporary)] = outcome.answers
        assert outcome.finished and is_temporary and files == [] and not os.path.exists(folder)
    assert first.answers != second.answers


@pytest.mark.skipif(sys.platform == "win32", reason="its paths are too short for that")
def test_folders_that_nest_without_end_cost_no_other_job():
    def job():
        yield os.getcwd()
        for _ in range(1500):
            os.mkdir("a"), os.chdir("a")

    deep, other = run(job, list)
    assert deep.finished and other.finished and not os.path.exists(*deep.answers)


def test_a_job_sees_nothing_of_an_earlier_one():
    def job():
        import numpy

        yield hasattr(numpy, "left"), "LEFT" in os.environ
        numpy.left = os.environ["LEFT"] = "behind"

    assert run(job) == run(job) == [(0, [(False, False)], False, True, None)]


def test_a_function_is_imported_afresh_from_the_callers_path(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    for answer in (1, 2):
        (tmp_path / "mine.py").write_text(f"def job(): yield {answer}")
        [outcome] = run(__import__("mine").job, preload=["mine"])
        del sys.modules["mine"]
        assert outcome.answers == [answer]
    assert os.listdir(tmp_path) == ["mine.py"]


def test_jobs_are_drawn_as_needed_and_may_add_to_the_preload():
    preload, drawn = set(), []

    def jobs():
        for k in range(cores() + 3):
            drawn.append(k)
            preload.add("colorsys")
            yield lambda _: ["colorsys" in sys.modules]

    outcomes = run_isolated(jobs(), 30, preload)
    assert next(outcomes).answers == [True] and len(drawn) == cores()
    assert len(list(outcomes)) == cores() + 2


def test_the_limit_is_on_silence_and_earlier_answers_are_kept():
    def steady():
        for k in range(8):
            end = time.process_time() + 0.1
            while time.process_time() < end:
                pass
            yield k

    def stuck():
        yield "first"
        sum(range(10**15))  # C code, which no signal interrupts

    def asleep():
        yield time.sleep(1000)

    assert run(steady, stuck, asleep, seconds=0.5) == [
        (0, list(range(8)), False, True, None),
        (1, ["first"], True, False, None),
        (2, [], True, False, None),
    ]


def test_each_kind_of_fault_costs_only_its_own_job():
    class Unloadable:
        def __reduce__(self):
            return int, ("not a number",)

    def dies():
        yield 1
        os._exit(3)

    unloadable = Unloadable()
    *faults, died, sound = run(
        lambda: 1 / 0,
        lambda: [threading.Lock()],
        lambda: [unloadable],
        lambda: [Unloadable()],
        dies,
        list,
    )
    names = ["ZeroDivisionError", "cannot pickle", "not a number", "not a number"]
    for outcome, name in zip(faults, names, strict=True):
        assert name in outcome.fault and not outcome.finished
    assert died == (4, [1], False, False, None) and sound.finished


def test_memory_is_bounded():
    def greedy():
        import numpy

        yield numpy.ones(2_600_000_000, "uint8").size
        time.sleep(1)

    [outcome] = run(greedy)
    assert not outcome.finished and not outcome.timed_out


@pytest.mark.parametrize("dies", [False, True])
def test_what_a_job_starts_ends_with_it(dies):
    def job():
        yield subprocess.Popen([sys.executable, "-c", "import time; time.sleep(99)"]).pid
        if dies:
            os._exit(1)

    [outcome] = run(job)
    assert has_ended(*outcome.answers)


def test_a_run_that_is_abandoned_ends_its_jobs(tmp_path):
    flag = tmp_path / "pid"

    def endless(_):
        flag.with_name("part").write_text(str(os.getpid()))
        flag.with_name("part").rename(flag)
        yield time.sleep(1000)

    def jobs():
        yield endless
        while not flag.exists():
            time.sleep(0.01)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(run_isolated(jobs(), 300))
    assert has_ended(int(flag.read_text()))


def test_a_killed_helper_costs_no_other_job_its_answer():
    caller = os.getpid()

    def kills_its_helper():
        next(p for p in psutil.Process().parents() if p.ppid() == caller).kill()
        yield time.sleep(1000)

    def innocent():
        time.sleep(0.3)
        yield "fine"

    before, guilty, after = run(innocent, kills_its_helper, innocent)
    assert before.answers == after.answers == ["fine"] and "killed" in guilty.fault


def test_threads_get_their_own_outcomes():
    with ThreadPoolExecutor(2) as threads:
        answers = threads.map(lambda k: run(lambda: [k])[0].answers, range(4))
    assert list(answers) == [[k] for k in range(4)]


def test_a_script_needs_no_guard_and_leaves_nothing(tmp_path):
    (tmp_path / "tmp").mkdir()
    (tmp_path / "pickle.py").write_text("raise SystemExit('a user file was imported')")
    (tmp_path / "script").mkdir()
    (tmp_path / "script/main.py").write_text(
        "import sys\n"
        "from pyport.python.processes.isolation import run_isolated, warm\n"
        "warm()\n"
        "def job(_): yield 7\n"
        "print(*[o.answers for o in run_isolated([job], 30)], 'numpy' in sys.modules)\n"
    )
    (tmp_path / "script/sitecustomize.py").write_text("print('hello', flush=True)")
    environment = os.environ | {"TMPDIR": str(tmp_path / "tmp")}
    environment["PYTHONPATH"] = os.pathsep.join([str(tmp_path / "script"), *sys.path])
    said = subprocess.check_output(
        [sys.executable, "script/main.py"], cwd=tmp_path, env=environment
    )
    assert said.split() == [b"hello", b"[7]", b"False"] and not os.listdir(tmp_path / "tmp")
