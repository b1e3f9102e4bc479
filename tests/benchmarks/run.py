"""Time pyport beside the alternatives, and print the table of docs/performance.md.

`make bench` runs every group; `make bench ONLY="ports commands"` runs some.
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from functools import partial
from pathlib import Path

import numpy as np
import plain_numpy
import psutil

import pyport
from pyport.course.cases import case
from pyport.course.files import FUNCTIONS, HOUSING, ORIGINALS, PORTS
from pyport.octave.calls import Function
from pyport.octave.install import find_octave, octave_environment
from pyport.octave.session import Octave
from pyport.octave.source import MFile

HERE = Path(__file__).resolve().parent
STUDENT = HERE.parent.parent / "docs/examples/student.py"
# The alternatives get Octave as it comes, with all its BLAS threads.
PLAIN = {
    k: v for k, v in octave_environment().items() if not k.startswith(("OCT2PY", "OPENBLAS_NUM"))
}


def best(work, repeats=5):
    """The least of several timings, in seconds."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def python(*arguments, env=None, statuses=(0,)):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, env=env, text=True
    )
    assert done.returncode in statuses, done.stderr + done.stdout
    return done.stdout


def command(*arguments, **options):
    return partial(python, "-m", "pyport", *arguments, **options)


def measured(*arguments):
    """A command's time, and the largest resident size of its main process in MB."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [sys.executable, "-m", "pyport", *map(str, arguments)], stdout=subprocess.DEVNULL
    )
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    return time.perf_counter() - started, peak / 1e6


def in_octave(setup, code, repeats=5):
    """The least time that Octave's own clock gives for `code`."""
    timed = f"{setup}; t = Inf; for k = 1:{repeats}, tic; {code}; t = min(t, toc); end; disp(t)"
    line = [find_octave(), "--norc", "--no-history", "-p", ORIGINALS, "--eval", timed]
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


def ports():
    for m in (47, 300, 5000):
        x, y = table(m, 3)
        setup = f"x = randn({m}, 3); y = randn({m}, 1); theta = zeros(3, 1)"
        ours = best(partial(pyport.gradientDescentMulti, x, y, np.zeros(3), 1e-6, 1500), 15)
        theirs = in_octave(setup, "gradientDescentMulti(x, y, theta, 1e-6, 1500)")
        row(f"`gradientDescentMulti`, {m:,} rows", ours, "the original", theirs)
    for m in (47, 470):
        x, y = table(m, 3)
        setup = f"x = randn({m}, 3); y = randn({m}, 1); theta = ones(3, 1)"
        ours = best(partial(pyport.computeCostMulti, x, y, np.ones(3)), 200)
        row(
            f"`computeCostMulti`, {m} rows",
            ours,
            "the original",
            in_octave(setup, "computeCostMulti(x, y, theta)", 200),
        )
        ours = best(partial(pyport.meanNormalization, x), 50)
        row(
            f"`meanNormalization`, {m} rows",
            ours,
            "the original",
            in_octave(setup, "meanNormalization(x)", 50),
        )
    cases = [case("", *table(10, 3), np.ones(3))] * 1000
    with Octave() as octave:
        function = Function(octave, MFile(ORIGINALS / "computeCostMulti.m"))
        ours = best(lambda: function.run(cases, 60), 3)
    each = f"""
import time, numpy as np
from oct2py import octave
octave.addpath({str(ORIGINALS)!r})
started = time.perf_counter()
for _ in range(1000):
    octave.feval("computeCostMulti", np.ones((10, 3)), np.ones((10, 1)), np.ones((3, 1)))
print(time.perf_counter() - started)
"""
    row(
        "1,000 cases in one batch",
        ours,
        "an oct2py call each",
        float(python("-c", each, env=PLAIN)),
    )


def commands():
    numpy = best(partial(python, "-c", "import numpy"), 15)
    for name in ("m", "py"):
        source = [ORIGINALS / "gradientDescentMulti.m", PORTS][name == "py"].read_text()
        body = source.split("\n")[2:19] if name == "m" else source.split("\n")[33:48]
        head = "function f(x)" if name == "m" else "def f(x):"
        Path(f"long.{name}").write_text("\n".join([head, *body * 10, ""]))
    for job, arguments in {
        "`--help`": ["--help"],
        "`show`": ["show"],
        "`show`, a pair of 170 lines": ["show", "long.m", "long.py"],
        "`fit`, 47 rows": ["fit", HOUSING],
        "`fit`, 470 rows": ["fit", csv(470, 2)],
    }.items():
        row(job, best(command(*arguments), 15), "`import numpy`", numpy)
    row("`fit --plot`, 47 rows", best(command("fit", HOUSING, "--plot", "a.png"), 3))
    plain = best(partial(python, HERE / "plain_oct2py.py", env=PLAIN))
    live = best(command("parity"))
    row("`parity`", live, "plain oct2py script", plain)
    row("`parity`, 470 rows", best(command("parity", csv(470, 2)), 3))
    bare = {k: v for k, v in os.environ.items() if k != "OCTAVE_EXECUTABLE"} | {"PATH": ""}
    row("`parity`, recorded", best(command("parity", env=bare)), "plain oct2py script", plain)
    row("`show --html`", best(command("show", "--html", "a.html")), "`parity`", live)
    Path("odd.py").write_text(
        PORTS.read_text().replace("alpha * (h", "min(alpha, 7 / (i + 1)) * (h")
    )
    for job, name, port in [
        ("a fix found", "meanNormalization", STUDENT),
        ("no fix, fault at pass 701", "gradientDescentMulti", "odd.py"),
    ]:
        check = command("check", ORIGINALS / f"{name}.m", port, statuses=(1,))
        row(f"`check`, {job}", best(check, 3), "`parity`", live)
    for call in (pyport.check, pyport.assert_parity):
        ours = best(partial(call, ORIGINALS / "gradientDescentMulti.m", PORTS), 3)
        row(f"`{call.__name__}()`, a correct descent", ours, "`parity`", live)
    ours = best(
        partial(
            pyport.check,
            ORIGINALS / "meanNormalization.m",
            STUDENT,
            calls="meanNormalization(rand(470, 20))",
        ),
        3,
    )
    row("`check()`, a fix found, 470 by 20", ours, "`parity`", live)
    row("`record housing.m`", best(command("record", ORIGINALS / "housing.m", "-o", "a.npz"), 3))
    shutil.copytree(ORIGINALS, "longer")
    script = (ORIGINALS / "housing.m").read_text().replace("1500", "15000")
    Path("longer/housing.m").write_text(
        script.replace("fullfile(here, '../data/ex1data2.txt')", repr(str(HOUSING)))
    )
    row(
        "`record`, 15,000 iterations", best(command("record", "longer/housing.m", "-o", "a.npz"), 1)
    )


def fits():
    from sklearn.linear_model import LinearRegression

    for m, n in ((1_000_000, 10), (47, 2), (10_000, 100)):
        x, y = table(m, n)
        job, repeats = f"`fit()`, {m:,} by {n}", 1 if m > 1e5 else 5
        ours = best(partial(pyport.fit, x, y, alpha=0.01, iterations=1500))
        row(job, ours, "vectorised NumPy", best(partial(plain_numpy.descend, x, y), repeats))
        code = (
            "X = [ones(m, 1), (x - mean(x)) ./ std(x)]; w = zeros(n + 1, 1); e = -y; J = "
            "zeros(1500, 1);"
            "for i = 1:1500, w -= 0.01 / m * (X' * e); e = X * w - y; J(i) = e' * e / (2 * m); end"
        )
        row(
            job,
            ours,
            "vectorised Octave",
            in_octave(f"m = {m}; n = {n}; x = randn(m, n); y = randn(m, 1)", code, repeats),
        )
        row(job, ours, "`LinearRegression`", best(partial(LinearRegression().fit, x, y)))
    for m in (47, 1_000_000):
        path = csv(m, 10)
        ours, theirs = (
            best(work, 3)
            for work in (partial(pyport.load, path), partial(np.loadtxt, path, delimiter=","))
        )
        row(f"`load()`, {m:,} by 11", ours, "`numpy.loadtxt`", theirs)
    settings = ("--alpha", 0.01, "--iterations", 1500)
    theirs = best(partial(python, HERE / "plain_numpy.py", path), 1)
    row(
        "`fit`, that CSV",
        best(command("fit", path, *settings), 3),
        "`loadtxt` and NumPy script",
        theirs,
    )
    text = path.read_text()
    Path("german.csv").write_text(text.replace(",", ";").replace(".", ","))
    row("`fit`, the same with decimal commas", best(command("fit", "german.csv", *settings), 1))
    with open("huge.csv", "w") as file:
        file.writelines([text] * 10)
    seconds, memory = measured("fit", "huge.csv", *settings)
    row(f"`fit`, a CSV of 10,000,000 rows: {memory:.0f} MB", seconds)


def classes():
    """Each student has the three functions, drawn from the corpus; every other one has a fault."""
    corpus = [
        p
        for f in sorted(HERE.parent.glob("corpus/*.toml"))
        for p in tomllib.loads(f.read_text())["port"]
    ]
    draw = random.Random(0)
    for k in range(1000):
        faulty = draw.choice(FUNCTIONS) if k % 2 else None
        Path(f"class/{k}").mkdir(parents=True)
        for name in FUNCTIONS:
            pool = [
                p for p in corpus if p["reference"] == name and bool(p["fault"]) == (name == faulty)
            ]
            Path(f"class/{k}/{name}.py").write_text(draw.choice(pool)["source"])
    command("record", ORIGINALS / "housing.m", "-o", "housing.npz")()
    script = partial(python, HERE / "plain_oct2py.py", env=PLAIN)
    alone = best(script)
    with ThreadPoolExecutor(os.cpu_count()) as pool:  # 20 runs stand for the whole class
        together = best(lambda: list(pool.map(lambda _: script(), range(20))), 1) / 20
    for count in (100, 1000):
        seconds, memory = measured("check", "housing.npz", *(f"class/{k}" for k in range(count)))
        job = f"`check`, a class of {count:,}: {memory:.0f} MB"
        row(job, seconds, "plain oct2py script for each", alone * count)
        row(job, seconds, "the same, on all cores", together * count)


if __name__ == "__main__":
    print("| Job | pyport | Beside | Its time | Its time ÷ ours |\n|---|--:|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for group in (ports, commands, fits, classes):
            if group.__name__ in sys.argv[1:] or not sys.argv[1:]:
                group()
