"""Time pyport beside the alternatives, and print the table of docs/performance.md.

`make bench` runs every group; `make bench ONLY="ports commands"` runs some.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, suppress
from functools import partial
from pathlib import Path

import numpy as np
import plain_numpy
import psutil
from students import write_class
from twenty_tests import twenty_tests

import pyport
from pyport.course.files import HOUSING, ORIGINALS
from pyport.octave.install import octave_command, octave_environment

HERE = Path(__file__).resolve().parent
STUDENT = HERE.parent.parent / "docs/examples/student.py"
# The alternatives get Octave as it comes, with all its BLAS threads.
OURS = ("OCT2PY", "OPENBLAS_NUM", "GLIBC")
PLAIN = {k: v for k, v in octave_environment().items() if not k.startswith(OURS)}
OCTAVE = [*octave_command(), "--norc", "--no-history"]
NO_OCTAVE = {k: v for k, v in os.environ.items() if k != "OCTAVE_EXECUTABLE"} | {"PATH": ""}


def race(*works, repeats=5):
    """The least time that each takes, in seconds. They take turns, to share any noise."""
    times = [float("inf")] * len(works)
    for k, work in list(enumerate(works)) * repeats:
        started = time.perf_counter()
        work()
        times[k] = min(times[k], time.perf_counter() - started)
    return times


def best(work, repeats=5):
    return race(work, repeats=repeats)[0]


def python(*arguments, env=None, statuses=(0,)):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, env=env, text=True
    )
    assert done.returncode in statuses, done.stderr + done.stdout
    return done.stdout


def command(*arguments, **options):
    return partial(python, "-m", "pyport", *arguments, **options)


def measured(*arguments, status=0):
    """A command's time, and words for the most memory that it and its helper held."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [sys.executable, "-m", "pyport", *map(str, arguments)], stdout=subprocess.DEVNULL
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children())))
        with suppress(psutil.TimeoutExpired):
            process.wait(0.25)
    assert process.returncode == status
    return time.perf_counter() - started, f"in {peak / 1e6:.0f} MB of memory"


def in_octave(setup, code, repeats=5):
    """The least time that Octave's own clock gives for `code`."""
    timed = f"{setup}; t = Inf; for k = 1:{repeats}, tic; {code}; t = min(t, toc); end; disp(t)"
    line = [*OCTAVE, "-p", ORIGINALS, "--eval", timed]
    return float(subprocess.run(line, capture_output=True, env=PLAIN, check=True).stdout)


def row(job, ours, alternative="", theirs=None):
    def spelt(seconds):
        scale, unit = next(
            (s, u) for s, u in ((1, "s"), (1e3, "ms"), (1e6, "µs")) if seconds * s >= 1
        )
        return f"{float(f'{seconds * scale:.3g}'):,g} {unit}"

    beside = (
        f"{alternative} | {spelt(theirs)} | {float(f'{theirs / ours:.2g}'):g}"
        if theirs
        else " | | "
    )
    print(f"| {job} | {spelt(ours)} | {beside} |", flush=True)


def table(m, n):
    generator = np.random.default_rng(m + n)
    x = generator.normal(size=(m, n)) * generator.uniform(1, 100, n) + 50
    return x, x @ generator.normal(size=n) + generator.normal(size=m)


def csv(m, n):
    path = Path(f"{m}x{n}.csv")
    np.savetxt(path, np.column_stack(table(m, n)), fmt="%.6f", delimiter=",")
    return path


plain_script = partial(python, HERE / "plain_oct2py.py", env=PLAIN)
record_housing = command("record", ORIGINALS / "housing.m", "-o", "housing.npz")


def ports():
    for name, m, call, arguments in [
        ("gradientDescentMulti", 47, "(x, y, theta, 1e-6, 1500)", (1e-6, 1500)),
        ("gradientDescentMulti", 5000, "(x, y, theta, 1e-6, 1500)", (1e-6, 1500)),
        ("computeCostMulti", 47, "(x, y, theta)", ()),
        ("meanNormalization", 47, "(x)", None),
    ]:
        x, y = table(m, 3)
        given = (x,) if arguments is None else (x, y, np.ones(3), *arguments)
        repeats = 10 if arguments else 200
        setup = f"x = randn({m}, 3); y = randn({m}, 1); theta = ones(3, 1)"
        ours = best(partial(getattr(pyport, name), *given), repeats)
        row(f"`{name}()`, {m:,} rows", ours, "the original", in_octave(setup, name + call, repeats))


def commands():
    record_housing()
    student = ["check", "housing.npz", STUDENT, "--function", "meanNormalization"]
    jobs = {
        "`parity`": command("parity"),
        "`parity`, recorded": command("parity", env=NO_OCTAVE),
        "`check` against a recording, with a fix": command(*student, statuses=(1,)),
        "`check` against Octave, with a fix": command(
            "check", ORIGINALS / "meanNormalization.m", STUDENT, statuses=(1,)
        ),
    }
    others = {
        "`translate`, the descent": command("translate", ORIGINALS / "gradientDescentMulti.m"),
        "`show --html`": command("show", "--html", "a.html"),
    }
    plain, *times = race(plain_script, *jobs.values(), *others.values())
    for job, ours in zip(jobs, times, strict=False):
        row(job, ours, "plain oct2py script", plain)
    for job, ours in zip(others, times[len(jobs) :], strict=True):
        row(job, ours, "`parity`", times[0])


def records():
    shutil.copytree(ORIGINALS, "originals")
    shutil.copytree(HOUSING.parent, "data")
    script = Path("originals/housing.m")
    text = script.read_text()
    for iterations, repeats in ((1500, 3), (15_000, 1)):
        script.write_text(text.replace("1500", str(iterations)))
        alone = partial(
            subprocess.run, [*OCTAVE, script], env=PLAIN, capture_output=True, check=True
        )
        ours, theirs = race(command("record", script, "-o", "a.npz"), alone, repeats=repeats)
        row(f"`record housing.m`, {iterations:,} iterations", ours, "Octave on it", theirs)


def tests():
    *ours, (alternative, theirs) = twenty_tests().items()
    for way, seconds in ours:
        row(f"20 tests with `assert_parity()`, {way}", seconds, alternative, theirs)


def fits():
    from sklearn.linear_model import LinearRegression

    for m, n in ((1_000_000, 10), (47, 2), (10_000, 100)):
        x, y = table(m, n)
        job, repeats = f"`fit()`, {m:,} by {n}", 1 if m > 1e5 else 5
        ours = best(partial(pyport.fit, x, y, alpha=0.01, iterations=1500))
        row(job, ours, "vectorised NumPy", best(partial(plain_numpy.descend, x, y), repeats))
        row(job, ours, "`LinearRegression`", best(partial(LinearRegression().fit, x, y)))
    path, settings = csv(1_000_000, 10), ("--alpha", 0.01, "--iterations", 1500)
    ours = best(command("fit", path, *settings), 3)
    theirs = best(partial(python, HERE / "plain_numpy.py", path), 1)
    row("`fit`, a CSV of 1,000,000 rows", ours, "`loadtxt` and NumPy script", theirs)
    with open("huge.csv", "w") as file:
        file.writelines([path.read_text()] * 10)
    seconds, memory = measured("fit", "huge.csv", *settings)
    row(f"`fit`, a CSV of 10,000,000 rows, {memory}", seconds)


def classes():
    record_housing()
    homes = write_class("class", 1000)
    with ThreadPoolExecutor(os.cpu_count()) as pool:  # 20 runs stand for the whole class
        each = best(lambda: list(pool.map(lambda _: plain_script(), range(20))), 1) / 20
    for count in (100, 1000):
        seconds, memory = measured("check", "housing.npz", *homes[:count], status=1)
        job = f"`check`, a class of {count:,}, {memory}"
        row(job, seconds, "plain oct2py script for each, on all cores", each * count)


if __name__ == "__main__":
    print("| Job | pyport | Beside | Its time | Its time ÷ ours |\n|---|--:|---|--:|--:|")
    for group in (ports, commands, records, tests, fits, classes):
        if group.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
                group()
