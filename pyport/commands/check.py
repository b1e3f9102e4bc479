"""`pyport check`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from pyport.commands.output import PAGE, add_json, progress, say, to_json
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
    add_json(parser)


def run(args: Namespace) -> int:
    from pyport.core.results import Report
    from pyport.parity.check import TIMEOUT, check_ports, prepare
    from pyport.parity.judge import Options
    from pyport.python.source import split_port
    from pyport.view.report import report_text

    ports = list(dict.fromkeys(args.ports))
    if args.html:
        check_output(args.html, PAGE, [args.reference, split_port(ports[0])[0]])
        if len(ports) > 1:
            raise PyportError("--html shows one port; give one, or drop --html")
    seconds = TIMEOUT if args.timeout is None else args.timeout
    options = Options(seconds, args.call_as, evidence=bool(args.html), trace=bool(args.html))
    engine, references = prepare(args.reference, ports, args.call, options, args.function)
    with progress("Checking", len(ports) * len(references), wanted=len(ports) > 1) as advance:
        report = Report(engine, check_ports(references, ports, options, advance))
    if args.html:
        from pyport.view.page import sections_for, write_page

        write_page(args.html, sections_for(references, report.results), engine)
    wrote = f"\n\nWrote {args.html}" if args.html else ""
    say(to_json(report.as_json()) if args.json else report_text(report) + wrote)
    return report.status
