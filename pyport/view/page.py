"""The pages, each one HTML file that works offline: code side by side, and a class."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pyport.view.explanation import diff_lines, fix_heading
from pyport.view.report import Report, place_name
from pyport.view.roster import Roster, allowance
from pyport.view.section import Section
from pyport.view.text import printable


def code_page(title: str, sections: list[Section], remarks: Sequence[str]) -> bytes:
    most = max(len(section.passes) for section in sections)
    return _rendered("page.html", title=title, remarks=remarks, sections=sections, most_passes=most)


def class_page(title: str, report: Report) -> bytes:
    """It quotes the lines that the reports do, and no more of anyone's code."""
    roster = Roster(report.results)
    return _rendered("class.html", title=title, remarks=[report.engine_line], roster=roster)


def file_name(path: str | Path) -> str:
    """As the user gave it; but a page may be published, so it names no folder of theirs."""
    return Path(path).name if Path(path).is_absolute() else str(path)


def _rendered(template: str, **facts: Any) -> bytes:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
    )
    for helper in (allowance, diff_lines, file_name, fix_heading, place_name):
        environment.globals[helper.__name__] = helper
    return printable(environment.get_template(template).render(facts)).encode()
