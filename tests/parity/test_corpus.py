"""Ports in many styles, with model-labelled faults. Run as a script, it lists the misses."""

import sys
import tempfile
import tomllib
from pathlib import Path

import pytest

from pyport.course.files import ORIGINALS
from pyport.octave.session import Octave
from pyport.octave.source import MFile
from pyport.parity.check import check_ports
from pyport.parity.judge import Options
from pyport.parity.reference import from_calls

CORPUS = Path(__file__).parent.parent / "corpus"


def checked(octave, name, folder):
    """Each port of a set, with its result."""
    references = {}
    for port in tomllib.loads((CORPUS / f"{name}.toml").read_text())["port"]:
        key = (port["reference"], *port["calls"])
        if key not in references:
            path = next(
                p for home in (ORIGINALS, CORPUS / "octave") for p in home.glob(f"{key[0]}.m")
            )
            references[key] = from_calls(octave, MFile(path), port["calls"], 30)
        path = Path(folder, port["name"], "port.py")
        path.parent.mkdir()
        path.write_text(port["source"])
        yield port, check_ports([references[key]], [path], Options(30))[0]


def misses(pairs):
    """For each measure: the ports that miss it, and how many it applies to."""
    faulty = [(port, result) for port, result in pairs if port["fault"]]
    correct = [(port, result) for port, result in pairs if not port["fault"]]
    mechanical = [(port, result) for port, result in faulty if port["mechanical"]]
    measures = {
        "not caught": (faulty, lambda port, result: result.verdict not in ("differ", "error")),
        "not matched": (correct, lambda port, result: result.verdict != "match"),
        "wrong line": (faulty, lambda port, result: result.python_line not in port["lines"]),
        "no fix": (mechanical, lambda port, result: not result.fix),
    }
    return {
        measure: ([pair for pair in group if missed(*pair)], len(group))
        for measure, (group, missed) in measures.items()
    }


@pytest.mark.parametrize("name", sorted(path.stem for path in CORPUS.glob("*.toml")))
def test_verdicts_lines_and_fixes(octave, tmp_path, name):
    allowed = {"not caught": 0, "not matched": 0, "wrong line": 0.1, "no fix": 0.2}
    for measure, (missed, count) in misses(list(checked(octave, name, tmp_path))).items():
        assert len(missed) <= allowed[measure] * count, (measure, [p["name"] for p, _ in missed])


if __name__ == "__main__":
    with Octave() as session, tempfile.TemporaryDirectory() as scratch:
        for measure, (missed, count) in misses(
            list(checked(session, sys.argv[1], scratch))
        ).items():
            print(f"{measure}: {len(missed)} of {count}", *(port["name"] for port, _ in missed))
