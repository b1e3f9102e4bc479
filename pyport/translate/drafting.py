"""Translate a file: run it in Octave, write the draft, and check the draft."""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pyport.core.findings import Finding
from pyport.core.names import Synonyms
from pyport.core.results import Result
from pyport.core.runs import Case, Reference
from pyport.octave.causes import OctaveCause
from pyport.octave.observing import observe
from pyport.octave.session import Octave
from pyport.octave.source import MFile
from pyport.octave.staging import stage_data
from pyport.parity.check import check_ports
from pyport.parity.judge import Options
from pyport.parity.references.exercise import Exercise
from pyport.parity.references.live import from_calls, split_call
from pyport.translate.program import Program
from pyport.translate.writing import Draft, written

# A function with one of these has nothing of its own to compare; its callers are its check.
_NO_CHECK = {OctaveCause.NO_OUTPUT, OctaveCause.DRAWS, OctaveCause.NEVER_CALLED, OctaveCause.TAKES}


class Job(NamedTuple):
    file: MFile
    calls: Sequence[str]
    known: Callable[[MFile], list[Case]]  # the course's cases for a function
    synonyms: Synonyms
    options: Options
    output: Path | None = None
    blank: bool = False


class Translation(NamedTuple):
    engine: str
    name: str  # of the function or the script
    draft: Draft
    results: list[Result]

    @property
    def is_done(self) -> bool:
        """Whether it is complete, and matches."""
        return not self.draft.gaps and all(result.verdict == "match" for result in self.results)


def translate(job: Job) -> Translation | Finding:
    """The checked draft, or why Octave could not run the file."""
    file = job.file
    program = Program(file, job.output.parent if job.output else None)
    with Octave() as octave:
        octave.start()
        references = _references(octave, job)
        if isinstance(references, Finding):
            return references
        runs = references[0].runs if file.header else []
        cases = [run.case for run in runs if not run.case.breaks]
        cases = cases or ([] if job.calls else job.known(file)[:1])
        calls = [] if cases or not file.header else [split_call(c)[1] for c in job.calls] or [""]
        seen = observe(octave, file, cases, calls, 3 * job.options.seconds)
    if isinstance(seen, Finding):
        return seen
    draft = written(program, seen, references, blank=job.blank)
    wanted = [
        r
        for r in references
        if r.name == file.name
        or r.name in draft.functions
        and not (r.failure and r.failure.cause in _NO_CHECK)
    ]
    checked = draft
    if any("mfilename" in member.text for member in file.family):  # it is checked beside its data
        checked = written(Program(file, file.path.parent), seen, references)
    results = [] if job.blank else _checked(checked, wanted, job)
    return Translation(octave.engine, file.name, draft, results)


def _references(octave: Octave, job: Job) -> list[Reference] | Finding:
    file = job.file
    if file.header:
        reference = from_calls(octave, file, job.calls, job.options.seconds, job.known(file))
        failure = reference.failure
        fatal = (OctaveCause.BAD_CALL, OctaveCause.TIMEOUT, OctaveCause.UNSET_OUTPUT)
        return failure if failure and failure.cause in fatal else [reference]
    needed = [m.name for m in file.family if m.header and m.path.parent == file.path.parent]
    entries = Exercise([file.path], [file.name, *needed], job.calls).record(
        octave, job.options.seconds, job.known
    )
    return entries if isinstance(entries, Finding) else [entry.reference for entry in entries]


def _checked(draft: Draft, references: list[Reference], job: Job) -> list[Result]:
    """The draft is checked in a private folder, beside the data files that it names."""
    name = job.output.name if job.output else f"{job.file.name}.py"
    with tempfile.TemporaryDirectory(prefix="pyport-") as root:
        code = "\n".join(member.text for member in job.file.family)
        port = stage_data(Path(root), [job.file.path.parent, Path()], code) / name
        port.write_text(draft.text, encoding="utf-8")
        options = job.options._replace(explain=job.options.explain and not draft.gaps)
        results = check_ports(references, [port], options, job.synonyms)
    return [replace(result, port=name) for result in results]
