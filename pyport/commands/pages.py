"""What `check` and `show` share: a report as a page, with the files that it shows."""

from contextlib import suppress
from pathlib import Path

from pyport.core.causes import PortCause
from pyport.core.errors import PyportError
from pyport.python.source import Source
from pyport.view.page import class_page, code_page, file_name
from pyport.view.report import Report
from pyport.view.section import Section, checked_section


def report_page(report: Report, reference: Path) -> bytes:
    """One person's code and values, or the table of a class."""
    ports = list(dict.fromkeys(entry.port for entry in report.results))
    if len(ports) > 1:
        return class_page(f"{len(ports)} ports of {reference.name}", report)
    title = f"{reference.name} and {file_name(ports[0])}"
    return code_page(title, sections(report), [report.engine_line])


def sections(report: Report) -> list[Section]:
    references = {reference.name: reference for reference in report.references}
    sources: dict[str, Source] = {}
    for entry in report.results:  # a function that was never called has brought no source
        for place in filter(None, (entry.data.definition, entry.python)):
            if not entry.data.evidence and place.file not in sources:
                with suppress(PyportError):  # the verdict then stands alone
                    sources[place.file] = Source.read(Path(place.file))
    return [checked_section(e, references[e.function], sources) for e in report.results]


def ported(report: Report) -> Report:
    """Without the functions that a script's port does not have: it is free to do without them."""
    results = [entry.data for entry in report.results if not entry.data.has(PortCause.MISSING)]
    return Report(report.engine, report.references, results, recorded=report.recorded)
