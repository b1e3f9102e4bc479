"""`pyport translate`."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from pyport.commands.output import warm_up
from pyport.core.errors import PyportError
from pyport.core.files import check_output, replacing
from pyport.core.findings import Finding
from pyport.core.limits import check_timeout

PURPOSE = "write a first Python draft of an Octave function or script, and check it"
FUNCTION_SECONDS, SCRIPT_SECONDS = 10, 300


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE.m", help="a function or a script")
    add(
        "--call",
        action="append",
        default=[],
        metavar="EXPR",
        help="inputs, as an Octave call: 'f(magic(3), 2)'; may be repeated",
    )
    add("-o", "--output", type=Path, metavar="FILE.py", help="write here, not to standard output")
    add("--force", action="store_true", help="replace FILE.py if it exists")
    add("--blank", action="store_true", help="write a student's skeleton, with no solution in it")
    add("--allow", default="", metavar="NAMES", help="as for check: `sign` for svd and eig")
    add("--tolerance", type=float, metavar="T", help="as for check: the gap to accept of a solver")
    add(
        "--timeout",
        type=float,
        metavar="S",
        help=f"seconds for each side (default: {FUNCTION_SECONDS}; {SCRIPT_SECONDS} for a script)",
    )


def run(args: Namespace) -> int:
    if args.file.suffix != ".m":
        raise PyportError(f"{args.file} is no .m file; name an Octave function or script")
    if args.output:
        check_output(args.output, (".py",), [args.file])
        _refuse_to_replace(args)
    warm_up(octave=True)
    from pyport.core.allowance import Allowance
    from pyport.course.cases import built_in_cases
    from pyport.course.names import SYNONYMS
    from pyport.octave.source import MFile
    from pyport.parity.judge import Options
    from pyport.parity.references.live import require_inputs
    from pyport.translate.drafting import Job, translate
    from pyport.view.recording import failed_text
    from pyport.view.translation import translation_text

    file = MFile(args.file)
    default = FUNCTION_SECONDS if file.header else SCRIPT_SECONDS
    seconds = default if args.timeout is None else args.timeout
    check_timeout(seconds)
    options = Options(seconds, allowed=Allowance.parse(args.allow, args.tolerance))
    if file.header:
        require_inputs(file, args.call, built_in_cases(file))
    done = translate(
        Job(file, args.call, built_in_cases, SYNONYMS, options, args.output, args.blank)
    )
    if isinstance(done, Finding):
        raise PyportError(failed_text(done if done.file else replace(done, file=args.file.name)))
    if args.blank and not done.draft.functions:
        raise PyportError(f"{args.file} calls no function of its own to leave blank; drop --blank")
    if args.output:
        with replacing(args.output) as draft:
            draft.write_text(done.draft.text, encoding="utf-8")
            _refuse_to_replace(args)
    else:
        sys.stdout.buffer.write(done.draft.text.encode())
        sys.stdout.flush()
    print(translation_text(done, args.output), file=sys.stdout if args.output else sys.stderr)
    return 0 if done.is_done else 1


def _refuse_to_replace(args: Namespace) -> None:
    if args.output.exists() and not args.force:
        raise PyportError(
            f"{args.output} exists; choose another name, or add --force to replace it"
        )
