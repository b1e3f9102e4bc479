"""What the commands share: starting up, printing, JSON and a progress bar."""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from pyport.core.files import replacing
from pyport.parity import EXPLAINERS, HEARING
from pyport.view.text import printable

if TYPE_CHECKING:
    from pyport.view.report import Report

PAGE = (".html", ".htm")


def warm_up(*, octave: bool, explain: bool = True) -> None:
    """Start the other processes, so that they load while this one does."""
    from pyport.octave.session import warm_octave
    from pyport.python.processes.isolation import warm

    if octave:
        warm_octave()
    warm(HEARING, *(EXPLAINERS if explain else ()))


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON and nothing else")


def say_json(value: object) -> None:
    json.dump(value, sys.stdout, indent=2, allow_nan=False)
    print()


def say(text: str) -> None:
    print(printable(text))


def say_report(report: "Report") -> None:
    """A report that is saved to a file may be given to `patch`, and so goes out byte for byte."""
    if sys.stdout.isatty() or not any(result.fix for result in report.results):
        say(report.text())
        return
    sys.stdout.flush()
    sys.stdout.buffer.write(f"{report.text(for_patch=True)}\n".encode("utf-8", "surrogateescape"))


def write(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


@contextmanager
def progress(label: str, total: int, *, wanted: bool) -> Iterator[Callable[[int], object]]:
    """A bar on standard error, if that is a terminal."""
    if not (wanted and sys.stderr.isatty()):
        yield int
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=total)
        yield lambda amount: bar.update(task, advance=amount)
