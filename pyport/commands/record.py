"""`pyport record`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from pyport.commands.output import progress, say
from pyport.core.allowance import Allowance
from pyport.core.errors import PyportError
from pyport.core.files import check_output
from pyport.core.findings import Finding
from pyport.core.limits import check_timeout

PURPOSE = "save what Octave scripts and their functions do, for checks without Octave"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("scripts", type=Path, nargs="+", metavar="SCRIPT.m", help="the exercise's scripts")
    add("-o", "--output", type=Path, metavar="FILE.npz", required=True, help="the file to write")
    add("--only", action="append", default=[], metavar="f,g", help="record only these")
    add("--call", action="append", default=[], help="an extra case, such as 'f(magic(3), 2)'")
    add(
        "--allow",
        action="append",
        default=[],
        metavar="NAMES",
        help="conventions that every check accepts: zero-based, row-major, diagonal, sign",
    )
    add(
        "--tolerance",
        action="append",
        default=[],
        metavar="[NAME=]T",
        help="the gap that checks accept, relative to each output's largest element",
    )
    add(
        "--timeout",
        type=float,
        metavar="S",
        default=300,
        help="seconds for the whole job (default: %(default)s)",
    )


def run(args: Namespace) -> int:
    from pyport.course.cases import built_in_cases
    from pyport.octave.session import Octave
    from pyport.parity.references import recording
    from pyport.parity.references.exercise import Exercise
    from pyport.view.recording import failed_text, recording_text

    check_timeout(args.timeout)
    check_output(args.output, (".npz",), args.scripts)
    holds_something = args.output.exists() and args.output.stat().st_size
    if holds_something and not recording.is_recording(args.output):
        raise PyportError(f"{args.output} is not a recording; choose another name, or move it")
    exercise = Exercise(args.scripts, ",".join(args.only).replace(",", " ").split(), args.call)
    allowed = _allowances(args.allow, args.tolerance, exercise.names)
    with Octave() as octave, progress("Recording", exercise.steps, wanted=True) as advance:
        advance(0)
        entries = exercise.record(octave, args.timeout, built_in_cases, advance)
    if isinstance(entries, Finding):
        raise PyportError(failed_text(entries))
    found = [(replace(r, allowed=allowed[r.name]), calls) for r, calls in entries]
    say(recording_text(octave.engine, found))
    references = [reference for reference, _ in found if not reference.failure]
    if not references:
        raise PyportError(
            "nothing was written; record a script that prints a result, or calls a function "
            "beside it"
        )
    recording.write(args.output, octave.engine, references)
    say(f"\nWrote {args.output}. Check a port with: pyport check {args.output} PORT")
    return 0


def _allowances(allow: list[str], tolerances: list[str], names: list[str]) -> dict[str, Allowance]:
    given: dict[str, float] = {}
    for setting in ",".join(tolerances).replace(",", " ").split():
        name, _, number = setting.rpartition("=")
        if name and name not in names:
            raise PyportError(f"--tolerance names {name}; choose from {', '.join(names)}")
        try:
            given[name] = float(number)
        except ValueError:
            raise PyportError(
                f"cannot read --tolerance {setting}; write 1e-3, or NAME=1e-3 for one function"
            ) from None
    return {name: Allowance.parse(allow, given.get(name, given.get(""))) for name in names}
