"""`pyport show`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from pyport.core.files import check_output

if TYPE_CHECKING:
    from pyport.view.listing import Listing

from pyport.commands import check
from pyport.commands.output import PAGE, say

PURPOSE = "print the Octave and the Python side by side"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "name",
        nargs="?",
        metavar="NAME | REF.m",
        help="one of the three functions (default: all), or your own .m file",
    )
    parser.add_argument("port", nargs="?", metavar="PORT.py[:function]", help="your port of REF.m")
    parser.add_argument(
        "--html", type=Path, metavar="FILE", help="write a page, with values from both"
    )


def run(args: Namespace) -> int:
    from pyport.python.source import split_port
    from pyport.view.listing import course_listings, pair_listings

    port, function = split_port(args.port or "")
    listings = (
        pair_listings(Path(args.name), port, function) if args.port else course_listings(args.name)
    )
    if args.html:
        check_output(args.html, PAGE, [Path(args.name), port] if args.port else [])
        return _pair_page(args, listings) if args.port else _course_page(args.html, listings)

    from pyport.view.terminal import print_listings

    print_listings(listings)
    return 0


def _course_page(path: Path, listings: list["Listing"]) -> int:
    from pyport.course import parity as course
    from pyport.view.page import Section, write_page
    from pyport.view.report import engine_line

    report, _, references, setting = course.parity(trace=True)
    sections = [
        Section(listing.name, [listing], result, reference)
        for result, reference in zip(report.results, references[1:], strict=True)
        for listing in listings
        if listing.name == reference.name
    ]
    write_page(path, sections, report.engine, f"{setting}.")
    say(f"{engine_line(report.engine)}: {report.verdict}. Wrote {path}")
    return report.status


def _pair_page(args: Namespace, listings: list["Listing"]) -> int:
    """A check's page if the function is one of the course's, and otherwise the code alone."""
    from pyport.course.cases import built_in_cases
    from pyport.course.shipped import is_shipped
    from pyport.octave.install import find_octave
    from pyport.octave.source import MFile
    from pyport.view.page import Section, write_page

    file = MFile(Path(args.name))
    if built_in_cases(file) and (find_octave() or is_shipped(file)):
        pair = {"reference": file.path, "ports": [args.port], "html": args.html, "call": []}
        return check.run(Namespace(**pair, call_as=None, function=None, timeout=None, json=False))
    remark = (
        "This page shows the code alone, since there are no known inputs or no Octave. "
        "For values, use pyport check with --call and --html."
    )
    write_page(args.html, [Section(listings[0].name, listings)], None, remark)
    say(f"Wrote {args.html}. {remark}")
    return 0
