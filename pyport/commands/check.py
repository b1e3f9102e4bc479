"""`pyport check`."""

import glob
import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from pyport.commands.output import (
    PAGE,
    add_json,
    progress,
    say,
    say_json,
    say_report,
    warm_up,
    write,
)
from pyport.core.files import check_output

if TYPE_CHECKING:
    from pyport.parity.judge import Options
    from pyport.view.report import Report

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
        "--html",
        type=Path,
        metavar="FILE",
        help="write a page too: one port beside its original, or the table of a class",
    )
    parser.add_argument(
        "--csv", type=Path, metavar="FILE", help="write a marks sheet too, a row for each port"
    )
    add_limits(parser)
    add_json(parser)


def add_limits(parser: ArgumentParser) -> None:
    """How long a check may take, and what it accepts."""
    parser.add_argument(
        "--timeout", type=float, metavar="S", help="seconds for each side (default: 10)"
    )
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


def options_from(args: Namespace) -> "Options":
    from pyport.api import TIMEOUT
    from pyport.core.allowance import Allowance
    from pyport.parity.judge import Options

    seconds = TIMEOUT if args.timeout is None else args.timeout
    return Options(seconds, allowed=Allowance.parse(args.allow, args.tolerance))


def run(args: Namespace) -> int:
    warm_up(octave=args.reference.suffix == ".m")
    from pyport.api import run_check
    from pyport.python.source import split_port

    ports = list(dict.fromkeys(port for given in args.ports for port in _expanded(given)))
    inputs = [args.reference, *(split_port(port)[0] for port in ports)]
    outputs = [(path, kind) for path, kind in ((args.html, PAGE), (args.csv, (".csv",))) if path]
    for path, suffixes in outputs:
        check_output(path, suffixes, inputs)
    values = bool(args.html) and len(ports) == 1
    options = options_from(args)._replace(call_as=args.call_as, evidence=values)
    with progress("Checking", len(ports), wanted=len(ports) > 1) as advance:
        report = run_check(args.reference, ports, options, args.call, args.function, advance)
    try:
        _write_files(report, args)
    finally:  # a sheet that is open in Excel cannot be replaced; that must not cost the results
        if args.json:
            say_json(report.as_json())
        else:
            say_report(report)
    if outputs and not args.json:
        say(f"\nWrote {' and '.join(str(path) for path, _ in outputs)}")
    return report.status


def _expanded(port: str) -> list[str]:
    """Windows' shells leave `class/*` to the program."""
    return [port] if os.path.lexists(port) else sorted(glob.glob(port)) or [port]


def _write_files(report: "Report", args: Namespace) -> None:
    if args.html:
        from pyport.commands.pages import report_page

        write(args.html, report_page(report, args.reference))
    if args.csv:
        from pyport.view.roster import marks_sheet

        write(args.csv, marks_sheet(report.results))
