"""`pyport show`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from pyport.commands.check import add_limits, options_from
from pyport.commands.output import PAGE, say, warm_up, write
from pyport.core.errors import PyportError
from pyport.core.files import check_output

if TYPE_CHECKING:
    from pyport.octave.source import MFile

PURPOSE = "print the Octave and the Python side by side"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "name",
        nargs="?",
        metavar="NAME | REF.m",
        help="one of the three functions (default: all), or your own function or script",
    )
    parser.add_argument(
        "port",
        nargs="?",
        metavar="PORT[:function]",
        help="your port of REF.m: a .py file, a notebook or a folder",
    )
    parser.add_argument(
        "--html", type=Path, metavar="FILE", help="run both, and write a page with their values"
    )
    add_limits(parser)


def run(args: Namespace) -> int:
    limited = (args.timeout, args.allow, args.tolerance) != (None, "", None)
    if limited and not (args.html and args.port):
        raise PyportError(
            "--timeout, --allow and --tolerance need REF.m, PORT and --html; drop them"
        )
    if args.html:
        warm_up(octave=True)
        return _pair_page(args) if args.port else _course_page(args.html, args.name)

    from pyport.commands.pairs import pair_listings, read_original
    from pyport.view.listing import course_listing
    from pyport.view.terminal import print_listings

    if args.port:
        print_listings(pair_listings(read_original(Path(args.name)), args.port))
    else:
        print_listings(list(map(course_listing, _course_functions(args.name))))
    return 0


def _course_functions(name: str | None) -> list[str]:
    from pyport.course.files import FUNCTIONS

    wanted = [own for own in FUNCTIONS if name is None or name.lower() == own.lower()]
    if not wanted:
        raise PyportError(
            f"there is no function {name}; choose from {', '.join(FUNCTIONS)}, "
            "or give a pair of files: REF.m PORT.py"
        )
    return wanted


def _course_page(path: Path, name: str | None) -> int:
    from pyport.commands.pages import sections
    from pyport.course.parity import parity
    from pyport.view.page import code_page
    from pyport.view.parity import parity_report

    check_output(path, PAGE)
    names = _course_functions(name)
    course = parity(trace=True)
    report = parity_report(course)
    shown = [section for section in sections(report) if section.name in names]
    title = f"{'Linear regression' if names[1:] else names[0]} in Octave and in Python"
    write(path, code_page(title, shown, [report.engine_line, course.setting]))
    say(f"{report.engine_line}: {report.verdict}. Wrote {path}")
    return report.status


def _pair_page(args: Namespace) -> int:
    """A check's page if both sides can be run, and otherwise the code alone."""
    from pyport.api import check_with_functions, run_check
    from pyport.commands.pages import ported, sections
    from pyport.commands.pairs import pair_listings, read_original
    from pyport.python.source import split_port
    from pyport.view.page import code_page, file_name
    from pyport.view.section import Section

    check_output(args.html, PAGE, [Path(args.name), split_port(args.port)[0]])
    original = read_original(Path(args.name))
    title = f"{original.path.name} and {file_name(args.port)}"
    if obstacle := _obstacle(original):
        remark = f"This page shows the code alone: {obstacle}"
        shown = [Section(own.name, [own]) for own in pair_listings(original, args.port)]
        write(args.html, code_page(title, shown, [remark]))
        say(f"Wrote {args.html}. {remark}.")
        return 0
    options = options_from(args)._replace(evidence=True)
    if original.header:
        report = run_check(original.path, [args.port], options)
        shown = sections(report)
    else:
        listings = pair_listings(original, args.port)
        report = ported(check_with_functions(original.path, args.port, options))
        checked = {section.name: section for section in sections(report)}
        unchecked = {own.name: Section.unchecked(own) for own in listings}
        shown = list((unchecked | checked).values())
    write(args.html, code_page(title, shown, [report.engine_line]))
    say("\n".join([report.engine_line, *map(repr, report.results), f"Wrote {args.html}"]))
    return report.status


def _obstacle(original: "MFile") -> str | None:
    """Why there can be no values."""
    from pyport.course.cases import built_in_cases
    from pyport.course.shipped import is_shipped
    from pyport.octave.install import find_octave

    if original.parameters and not built_in_cases(original):
        return "it needs inputs. For values, use pyport check with --call and --html"
    if not find_octave() and not is_shipped(original):
        return "values need Octave, and none is installed"
    return None
