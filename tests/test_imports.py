"""Imports run one way: each part of pyport imports only from the rows below its own."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import pyport

ROWS = [
    {"__init__", "__main__", "cli", "commands"},
    {"api", "fitted"},
    {"view"},
    {"course"},
    {"translate", "fitting"},
    {"parity"},
    {"explain"},
    {"idioms"},
    {"octave", "python"},
    {"core", "regression"},
]
DEPTH = {part: depth for depth, row in enumerate(ROWS) for part in row}
PACKAGE = Path(pyport.__file__).parent


def part_of(file):
    return file.relative_to(PACKAGE).parts[0].removesuffix(".py")


def imports(file):
    """Each name that a file imports, anywhere in it, as its dotted parts."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{file} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_run_one_way():
    upward = []
    for file in sorted(PACKAGE.rglob("*.py")):
        own = part_of(file)
        for name in imports(file):
            if name[0] != "pyport" or DEPTH[own] == 0:
                continue
            other = name[1] if name[1:] and name[1] in DEPTH else "__init__"
            if other != own and DEPTH[other] <= DEPTH[own]:
                upward.append(f"{file.relative_to(PACKAGE)} imports {'.'.join(name)}")
    assert not upward, "\n".join(upward)


def test_one_module_imports_oct2py():
    files = [f for f in PACKAGE.rglob("*.py") if any(name[0] == "oct2py" for name in imports(f))]
    assert files == [PACKAGE / "octave/worker.py"]


@pytest.mark.parametrize(
    ("line", "needed"),
    [
        ("from pyport import gradientDescentMulti", {"numpy"}),
        ("import pyport.octave.session, pyport.python.processes.isolation", set()),
    ],
)
def test_nothing_heavy_is_loaded_without_need(line, needed):
    said = subprocess.check_output(
        [sys.executable, "-c", f"{line}\nimport sys; print(*sys.modules)"]
    )
    heavy = {"numpy", "scipy", "matplotlib", "oct2py", "rich", "jinja2", "pygments", "psutil"}
    assert heavy & set(said.decode().split()) == needed
