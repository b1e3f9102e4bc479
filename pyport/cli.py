"""The command line: arguments in, one command from commands.py, and an exit status out."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from pyport.errors import PyportError
from pyport.lessons import LESSONS


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="pyport",
        description="Move a linear-regression course from Octave to Python, and prove that the "
        "two agree.",
        epilog="Exit status: 0 if all matches, 1 if a port differs or fails, 2 if the job could "
        "not be done.",
    )
    commands = top.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}."
        )

    parity = command("parity", "run the three originals and their ports, and compare them")
    parity.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="a table; the last column is the target (default: ex1data2.txt)",
    )
    parity.add_argument(
        "--alpha",
        type=float,
        metavar="A",
        default=LESSONS["housing"].alpha,
        help="the learning rate (default: %(default)s)",
    )
    parity.add_argument(
        "--iterations",
        type=int,
        metavar="N",
        default=LESSONS["housing"].iterations,
        help="how many steps (default: %(default)s)",
    )

    show = command("show", "print the Octave and the Python side by side")
    show.add_argument(
        "name",
        nargs="?",
        metavar="NAME | REF.m",
        help="one of the three functions (default: all), or your own .m file",
    )
    show.add_argument("port", nargs="?", metavar="PORT.py[:function]", help="your port of REF.m")
    show.add_argument(
        "--html", type=Path, metavar="FILE", help="write a page, with values from both"
    )

    fit = command("fit", "run a lesson of the course, or fit your own table")
    data = fit.add_mutually_exclusive_group(required=True)
    data.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="a table; the last column is the target"
    )
    data.add_argument("--lesson", choices=LESSONS, help="the notes' data and settings")
    fit.add_argument(
        "--alpha", type=float, metavar="A", help="the learning rate (default: a stable one)"
    )
    fit.add_argument(
        "--iterations", type=int, metavar="N", help="how many steps (default: until converged)"
    )
    fit.add_argument("--no-normalize", action="store_true", help="descend on the raw features")
    fit.add_argument("--every", type=int, metavar="N", help="print theta at every Nth epoch")
    fit.add_argument(
        "--predict",
        action="append",
        default=[],
        metavar="1650,3",
        help="predict from raw features; may be repeated",
    )
    fit.add_argument(
        "--plot", type=Path, metavar="FILE", help="draw the figures, as .png, .svg or .pdf"
    )

    check = command("check", "check ports against an Octave function or a recording")
    check.add_argument("reference", type=Path, metavar="REF.m|FILE.npz", help="the Octave side")
    check.add_argument(
        "ports",
        nargs="+",
        metavar="PORT[:function]",
        help="a .py file, a notebook, or a folder of one person's work",
    )
    check.add_argument(
        "--call",
        action="append",
        default=[],
        metavar="EXPR",
        help="inputs, as an Octave call: 'f(magic(3), 2)'; may be repeated",
    )
    check.add_argument(
        "--as",
        dest="call_as",
        metavar="EXPR",
        help="how to call the port: 'cost(theta, X, y.ravel())'",
    )
    check.add_argument("--function", metavar="NAME", help="check only this function of a recording")
    check.add_argument(
        "--timeout", type=float, metavar="S", help="seconds for each side (default: 10)"
    )
    check.add_argument("--html", type=Path, metavar="FILE", help="write the side-by-side page too")

    record = command(
        "record", "save what an Octave script's functions do, for checks without Octave"
    )
    record.add_argument(
        "script", type=Path, metavar="SCRIPT.m", help="the exercise's driver script"
    )
    record.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE.npz",
        required=True,
        help="the recording to write",
    )
    record.add_argument(
        "--timeout",
        type=float,
        metavar="S",
        default=300,
        help="seconds for the script (default: %(default)s)",
    )

    for reporting in (parity, fit, check):
        reporting.add_argument("--json", action="store_true", help="print JSON and nothing else")
    return top


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parser().parse_args(argv)
    # The matrices here are small, and BLAS threads would only slow the start and fight over cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stop in signal.Signals:
        if stop.name in ("SIGTERM", "SIGHUP"):  # tidy up as for Ctrl-C
            signal.signal(stop, signal.default_int_handler)
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        from pyport import commands

        status: int = getattr(commands, arguments.command)(arguments)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # the reader has gone, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    except KeyboardInterrupt:
        return _fail("interrupted", 130)
    except MemoryError:
        return _fail("out of memory; give it a smaller input, or more memory")
    except (PyportError, OSError) as error:
        return _fail(str(error))


def _fail(message: str, status: int = 2) -> int:
    from pyport.view.text import printable

    print(printable(f"pyport: {message}"), file=sys.stderr)
    return status
