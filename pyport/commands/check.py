"""`pyport check`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from pyport.commands.output import PAGE, add_json, progress, say, to_json, warm_up
from pyport.core.errors import PyportError
from pyport.core.files import check_output

PURPOSE = "check ports against an Octave function or a recording"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("reference", type=Path, metavar="REF.m|FILE.npz", help="the Octave side")
    parser.add_argument(
        "ports",
        nargs="+",
        metavar="PORT[:function]",
        help="a .py file, a notebook, or a folder of one person's work",
    )
    parser.add_argument(
        "--call",
        action="append",
        default=[],
        metavar="EXPR",
        help="inputs, as an Octave call: 'f(magic(3), 2)'; may be repeated",
    )
    parser.add_argument(
        "--as",
        dest="call_as",
        metavar="EXPR",
        help="how to call the port: 'cost(theta, X, y.ravel())'",
    )
    parser.add_argument(
        "--function", metavar="NAME", help="check only this function of a recording"
    )
    parser.add_argument(
        "--timeout", type=float, metavar="S", help="seconds for each side (default: 10)"
    )
    parser.add_argument("--html", type=Path, metavar="FILE", help="write the side-by-side page too")
    parser.add_argument(
        "--allow",
        default="",
        metavar="NAMES",
        help="accept Python's conventions: any of zero-based,row-major,diagonal,sign",
    )
    parser.add_argument(
        "--tolerance",
        type=float,
        metavar="T",
        help="accept a gap of T times each output's largest element, as between two optimisers",
    )
    add_json(parser)


def run(args: Namespace) -> int:
    warm_up(octave=args.reference.suffix == ".m")
    from pyport.api import TIMEOUT, run_check
    from pyport.core.allowance import Allowance
    from pyport.parity.judge import Options
    from pyport.python.source import split_port

    ports = list(dict.fromkeys(args.ports))
    if args.html:
        check_output(args.html, PAGE, [args.reference, split_port(ports[0])[0]])
        if len(ports) > 1:
            raise PyportError("--html shows one port; give one, or drop --html")
    seconds = TIMEOUT if args.timeout is None else args.timeout
    allowed = Allowance.parse(args.allow, args.tolerance)
    options = Options(seconds, args.call_as, allowed, evidence=bool(args.html))
    with progress("Checking", len(ports), wanted=len(ports) > 1) as advance:
        report = run_check(args.reference, ports, options, args.call, args.function, advance)
    if args.html:
        from pyport.view.page import sections_for, write_page

        write_page(args.html, sections_for(report.references, report.results), report.engine)
    wrote = f"\n\nWrote {args.html}" if args.html else ""
    say(to_json(report.as_json()) if args.json else repr(report) + wrote)
    return report.status
