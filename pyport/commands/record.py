"""`pyport record`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from pyport.commands.output import say
from pyport.core.errors import PyportError
from pyport.core.files import check_output
from pyport.core.findings import Finding

PURPOSE = "save what an Octave script's functions do, for checks without Octave"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "script", type=Path, metavar="SCRIPT.m", help="the exercise's driver script"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE.npz",
        required=True,
        help="the recording to write",
    )
    parser.add_argument(
        "--timeout",
        type=float,
        metavar="S",
        default=300,
        help="seconds for the script (default: %(default)s)",
    )


def run(args: Namespace) -> int:
    from pyport.course.cases import built_in_cases
    from pyport.parity import recording, script
    from pyport.view.recording import failed_text, recording_text

    check_output(args.output, (".npz",), [args.script])
    recorded = script.record(args.script, args.timeout, built_in_cases)
    if isinstance(recorded, Finding):
        raise PyportError(failed_text(recorded))
    engine, found = recorded
    references = [reference for reference, _ in found if reference.runs]
    say(recording_text(engine, found))
    if not references:
        raise PyportError(
            "nothing was written; record a script that calls a numeric function beside it"
        )
    recording.write(args.output, engine, references)
    say(f"\nWrote {args.output}. Check a port with: pyport check {args.output} PORT")
    return 0
