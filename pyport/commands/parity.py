"""`pyport parity`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from pyport.commands.output import add_json, say, to_json
from pyport.course.files import HOUSING
from pyport.course.lessons import LESSONS

PURPOSE = "run the three originals and their ports, and compare them"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="a table; the last column is the target (default: ex1data2.txt)",
    )
    parser.add_argument(
        "--alpha",
        type=float,
        metavar="A",
        default=LESSONS["housing"].alpha,
        help="the learning rate (default: %(default)s)",
    )
    parser.add_argument(
        "--iterations",
        type=int,
        metavar="N",
        default=LESSONS["housing"].iterations,
        help="how many steps (default: %(default)s)",
    )
    add_json(parser)


def run(args: Namespace) -> int:
    from pyport.course import parity as course
    from pyport.view.report import parity_text

    outcome = course.parity(args.file or HOUSING, args.alpha, args.iterations)
    say(to_json(outcome.report.as_json()) if args.json else parity_text(outcome))
    return outcome.report.status
