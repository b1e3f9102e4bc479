"""`pyport parity`."""

import gc
from argparse import ArgumentParser, Namespace
from pathlib import Path

from pyport.commands.choices import add_choices, choices
from pyport.commands.output import add_json, say, say_json, warm_up
from pyport.course.files import HOUSING
from pyport.course.lessons import LESSONS

PURPOSE = "run the three originals and their ports, and compare them"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="a table of examples (default: ex1data2.txt)",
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
    add_choices(parser)
    add_json(parser)


def run(args: Namespace) -> int:
    gc.disable()  # imports make many objects, and no garbage
    warm_up(octave=True, explain=False)
    from pyport.course import parity as course
    from pyport.view.fit import selection_lines
    from pyport.view.parity import parity_report, parity_text

    gc.freeze()
    gc.enable()
    outcome = course.parity(
        args.file or HOUSING, args.alpha, args.iterations, choices=choices(args)
    )
    report = parity_report(outcome)
    if args.json:
        say_json(report.as_json() | outcome.selection.as_json())
    else:
        taken = selection_lines(outcome.selection) if args.file else []
        say("\n".join([*taken, parity_text(outcome)]))
    return report.status
