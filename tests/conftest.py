import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from pyport.api import octave_side
from pyport.core.allowance import Allowance
from pyport.course.cases import case
from pyport.course.files import FUNCTIONS, HOUSING, ORIGINALS
from pyport.course.names import SYNONYMS
from pyport.fitting.table import load
from pyport.octave.calls import Function
from pyport.octave.session import Octave
from pyport.octave.source import MFile
from pyport.parity.check import check_ports
from pyport.parity.judge import Options
from pyport.view.entry import Entry
from pyport.view.octave_causes import worded

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def octave():
    """One live Octave. Without one the tests fail; they never skip."""
    with Octave() as session:
        session.start()
        yield session


@pytest.fixture(scope="session")
def original(octave):
    """original(name, *arguments) gives the outputs of a function in octave_ref/, vectors flat."""
    functions = {name: Function(octave, MFile(ORIGINALS / f"{name}.m")) for name in FUNCTIONS}

    def call(name, *arguments):
        [run] = functions[name].run([case("", *arguments)], 60)
        if run.failure:
            raise RuntimeError(worded(run.failure)[1])
        return [output.squeeze() for output in run.outputs]

    return call


@pytest.fixture(scope="session")
def housing():
    table = load(HOUSING)
    return table[:, :-1], table[:, -1]


@pytest.fixture
def write(tmp_path):
    """write(name, text) makes a file in the test's own folder."""

    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
        return path

    return write


@pytest.fixture(scope="session")
def verdict():
    """`check` for one port, asking Octave only once. A bare name is one of the originals."""
    references = {}

    def verdict(reference, port, *calls, call_as=None, timeout=10, allow=(), tolerance=None):
        path = ORIGINALS / f"{reference}.m" if isinstance(reference, str) else reference
        if (path, calls) not in references:
            references[path, calls] = octave_side(path, calls, timeout).references
        options = Options(timeout, call_as, Allowance.parse(allow, tolerance))
        [result] = check_ports(references[path, calls], [port], options, SYNONYMS)
        return Entry(result)

    return verdict


@pytest.fixture
def command(tmp_path):
    """Run `pyport` in the test's folder. It must leave no traceback and no temporary file."""

    def command(*arguments, octave=True, **variables):
        temporary = tmp_path / ".tmp"
        temporary.mkdir(exist_ok=True)
        environment = os.environ | {"TMPDIR": str(temporary), "COLUMNS": "80"} | variables
        if not octave:
            environment = without_octave(environment, tmp_path)
        done = subprocess.run(
            [sys.executable, "-m", "pyport", *map(str, arguments)],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert "Traceback" not in done.stderr
        assert not list(temporary.iterdir())
        return done

    return command


def without_octave(environment, folder):
    """An environment in which pyport finds no Octave, not even one that `make` installed."""
    site = Path(folder, ".site")
    site.mkdir(exist_ok=True)
    (site / "sitecustomize.py").write_text("import sys\nsys.prefix = '/nowhere'\n")
    kept = {key: value for key, value in environment.items() if key != "OCTAVE_EXECUTABLE"}
    return kept | {"PATH": str(site), "PYTHONPATH": os.pathsep.join([str(site), *sys.path])}
