"""Each command makes one call and shows its result. It imports only what it needs."""

import json
import sys
import textwrap
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from pyport.errors import PyportError
from pyport.files import DATA, HOUSING, PLOT_SUFFIXES, check_output
from pyport.lessons import LESSONS
from pyport.view.text import printable

if TYPE_CHECKING:
    from pyport.view.listing import Listing

_PAGE = (".html", ".htm")


def parity(args: Namespace) -> int:
    from pyport.parity import course
    from pyport.view.report import parity_text

    outcome = course.parity(args.file or HOUSING, args.alpha, args.iterations)
    _say(_json(outcome.report.as_json()) if args.json else parity_text(outcome))
    return outcome.report.status


def show(args: Namespace) -> int:
    from pyport.ports.source import split_port
    from pyport.view.listing import course_listings, pair_listings

    port, function = split_port(args.port or "")
    listings = (
        pair_listings(Path(args.name), port, function) if args.port else course_listings(args.name)
    )
    if args.html:
        check_output(args.html, _PAGE, [Path(args.name), port] if args.port else [])
        return _pair_page(args, listings) if args.port else _course_page(args.html, listings)

    from pyport.view.terminal import print_listings

    print_listings(listings)
    return 0


def _course_page(path: Path, listings: list["Listing"]) -> int:
    from pyport.parity import course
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
    _say(f"{engine_line(report.engine)}: {report.verdict}. Wrote {path}")
    return report.status


def _pair_page(args: Namespace, listings: list["Listing"]) -> int:
    """A check's page if the function is one of the course's, and otherwise the code alone."""
    from pyport.octave.install import find_octave
    from pyport.octave.source import MFile
    from pyport.parity.cases import built_in_cases
    from pyport.parity.shipped import is_shipped
    from pyport.view.page import Section, write_page

    file = MFile(Path(args.name))
    if built_in_cases(file) and (find_octave() or is_shipped(file)):
        pair = {"reference": file.path, "ports": [args.port], "html": args.html, "call": []}
        return check(Namespace(**pair, call_as=None, function=None, timeout=None, json=False))
    remark = (
        "This page shows the code alone, since there are no known inputs or no Octave. "
        "For values, use pyport check with --call and --html."
    )
    write_page(args.html, [Section(listings[0].name, listings)], None, remark)
    _say(f"Wrote {args.html}. {remark}")
    return 0


def fit(args: Namespace) -> int:
    from pyport.model import fit_blocks
    from pyport.refusals import check_settings
    from pyport.table import Table
    from pyport.view.fit import epoch_lines, fit_text, prediction_line, remarks

    lesson = LESSONS.get(args.lesson)
    path = DATA / lesson.file if lesson else args.file
    alpha, iterations, every = (
        getattr(lesson, name, None) if getattr(args, name) is None else getattr(args, name)
        for name in ("alpha", "iterations", "every")
    )
    normalize = not args.no_normalize and (lesson.normalize if lesson else True)
    check_settings(alpha, iterations)
    if every is not None and every < 1:
        raise PyportError(f"--every is {every}; give a whole number, 1 or more")
    examples = [_example(text) for text in args.predict]
    if args.plot:
        check_output(args.plot, PLOT_SUFFIXES, [path])
    table, size = Table(path), path.stat().st_size if path.is_file() else 0
    with _progress("Reading", size, wanted=size > 20_000_000) as advance:
        blocks = table.blocks(advance)
        first = next(blocks)
        names = lesson.names if lesson else table.names
        result = fit_blocks(chain([first], blocks), names, alpha, iterations, normalize)
    predictions = [float(result.predict([example])[0]) for example in examples]
    if args.plot:
        result.plot(args.plot)
    if args.json:
        answer = result.as_json() | {"predictions": predictions}
        if every:
            answer["epochs"] = [{"epoch": k, "theta": t.tolist()} for k, t in result.epochs(every)]
        _say(_json(answer))
        if not (result.converged and result.outlook.unique):
            print("\n".join(remarks(result)), file=sys.stderr)
        return 0
    for line in chain(epoch_lines(result, every), [""]) if every else ():
        _say(line)
    _say(fit_text(result))
    for example, predicted in zip(examples, predictions, strict=True):
        _say(prediction_line(result, example, predicted))
    if lesson and (alpha, iterations) == (lesson.alpha, lesson.iterations):
        _say("\n" + textwrap.fill(lesson.remark, 79, break_on_hyphens=False))
    if args.plot:
        _say(f"Wrote {args.plot}")
    return 0


def check(args: Namespace) -> int:
    from pyport.parity.check import TIMEOUT, check_ports, prepare
    from pyport.parity.judge import Options
    from pyport.parity.results import Report
    from pyport.ports.source import split_port
    from pyport.view.report import report_text

    ports = list(dict.fromkeys(args.ports))
    if args.html:
        check_output(args.html, _PAGE, [args.reference, split_port(ports[0])[0]])
        if len(ports) > 1:
            raise PyportError("--html shows one port; give one, or drop --html")
    seconds = TIMEOUT if args.timeout is None else args.timeout
    options = Options(seconds, args.call_as, evidence=bool(args.html), trace=bool(args.html))
    engine, references = prepare(args.reference, ports, args.call, options, args.function)
    with _progress("Checking", len(ports) * len(references), wanted=len(ports) > 1) as advance:
        report = Report(engine, check_ports(references, ports, options, advance))
    if args.html:
        from pyport.view.page import sections_for, write_page

        write_page(args.html, sections_for(references, report.results), engine)
    wrote = f"\n\nWrote {args.html}" if args.html else ""
    _say(_json(report.as_json()) if args.json else report_text(report) + wrote)
    return report.status


def record(args: Namespace) -> int:
    from pyport.parity import recording, script
    from pyport.view.report import recording_text

    check_output(args.output, (".npz",), [args.script])
    engine, found = script.record(args.script, args.timeout)
    references = [reference for reference, _ in found if reference.runs]
    _say(recording_text(engine, found))
    if not references:
        raise PyportError(
            "nothing was written; record a script that calls a numeric function beside it"
        )
    recording.write(args.output, engine, references)
    _say(f"\nWrote {args.output}. Check a port with: pyport check {args.output} PORT")
    return 0


def _example(text: str) -> list[float]:
    try:
        values = [float(cell) for cell in text.split(",")]
        if all(abs(value) < 1e100 for value in values):
            return values
    except ValueError:
        pass
    raise PyportError(
        f"cannot predict from {text!r}; give numbers with commas between, as in 1650,3"
    )


def _json(value: object) -> str:
    return json.dumps(value, indent=2, allow_nan=False)


def _say(text: str) -> None:
    print(printable(text))


@contextmanager
def _progress(label: str, total: int, *, wanted: bool) -> Iterator[Callable[[int], object]]:
    """A bar on standard error, if that is a terminal."""
    if not (wanted and sys.stderr.isatty()):
        yield int
        return
    from rich.console import Console
    from rich.progress import Progress

    # No refresh thread: ports are forked, and a fork must not catch a thread holding a lock.
    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task(label, total=total)
        yield lambda amount: bar.update(task, advance=amount, refresh=True)
