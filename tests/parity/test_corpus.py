"""Model-written ports in many styles, each with its exact result."""

import ast
import random
import tomllib
from pathlib import Path

import pytest

from pyport.course.files import ORIGINALS

CORPUS = Path(__file__).parent.parent / "corpus"
PORTS = tomllib.loads((CORPUS / "ports.toml").read_text("utf-8"))["port"]
COMMENTS = [
    "a DataFrame",
    "np.matrix, not a list",
    "float",
    "TODO: import pandas",
    "평균",
    "return 0",
]

every_port = pytest.mark.parametrize("port", PORTS, ids=lambda port: port["name"])


@pytest.fixture
def checked(verdict, write):
    def checked(port, source, folder="work"):
        own = CORPUS / "octave" / f"{port['reference']}.m"
        reference = own if own.exists() else port["reference"]
        path = write(f"{folder}/port.py", source.encode())
        return verdict(reference, path, *port.get("calls", ()))

    return checked


@every_port
def test_verdict_cause_line_and_fix(checked, port):
    result = checked(port, port["source"])
    found = result.verdict, result.cause, result.python_line, bool(result.fix)
    assert found == (port["verdict"], port.get("cause"), port.get("line"), port.get("fix", False))


def renamed(source, function):
    """With a word added to the function's name, and other names for every function's locals."""
    tree = ast.parse(source)
    parameters = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    for top in tree.body:
        names = [node for node in ast.walk(top) if isinstance(node, ast.Name)]
        own = {name.id for name in names if isinstance(name.ctx, ast.Store)} - parameters
        new = {old: f"v{k}" for k, old in enumerate(sorted(own))}
        new = (new if isinstance(top, ast.FunctionDef) else {}) | {function: f"{function}_float"}
        for name in names:
            name.id = new.get(name.id, name.id)
        if getattr(top, "name", None) == function:
            top.name = new[function]
    return ast.unparse(tree)


def respaced(source, seed):
    """With comments, blank lines and other line ends."""
    chance, lines = random.Random(seed), []
    for line in source.split("\n"):
        comment = f"# {chance.choice(COMMENTS)}"
        lines += chance.choice([[line], [line, ""], [comment, line], [f"{line}  {comment}"]])
    return chance.choice(["\n", "\r\n"]).join(lines)


@every_port
def test_what_does_not_run_does_not_count(checked, port):
    source = respaced(renamed(port["source"], port["function"]), port["name"])
    result = checked(port, source, "hw-packages")
    assert (result.verdict, result.cause) == (port["verdict"], port.get("cause"))


def test_a_cause_needs_no_docstrings(command):
    port = ORIGINALS.parent / "docs/examples/student.py"
    report = command("check", ORIGINALS / "meanNormalization.m", port, PYTHONOPTIMIZE="2").stdout
    assert "differ (std divisor)" in report and "divide by m - 1" in report
