"""All that happens in one port's own process: run its programs, find each function, judge it."""

import sys
import traceback
from collections.abc import Collection, Iterator
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pyport.core.calls import Shape
from pyport.core.causes import PortCause
from pyport.core.errors import PyportError
from pyport.core.findings import Finding
from pyport.core.names import Likeness, Synonyms
from pyport.core.results import Result
from pyport.parity.judge import Judge, Options, failed
from pyport.parity.locating import Locator, Version
from pyport.parity.scripts.wanted import Script
from pyport.parity.suspects import Lineup
from pyport.python.calls.failures import syntax_failure
from pyport.python.calls.trials import Bench
from pyport.python.finding import Work
from pyport.python.objects import Packed
from pyport.python.program import Workspace
from pyport.python.source import Source

# Worth importing once for a whole class, and safe to fork after.
_SLOW_LIBRARIES = ("pandas", "scipy.io", "scipy.linalg", "scipy.optimize", "scipy.special")
_OF_SHAPES = (PortCause.WRONG_VALUE, PortCause.WRONG_SIZE, PortCause.EXCEPTION)


class Court(NamedTuple):
    """What all the ports of one check share."""

    benches: dict[str, Bench]
    lineup: Lineup
    options: Options
    home: Path  # the user's working folder
    ports: Collection[Path]
    scripts: dict[str, Script]
    synonyms: Synonyms


class Summons(NamedTuple):
    label: str  # the port, as the user gave it
    port: Path | Packed
    name: str | None  # of the function, if the user picked one
    functions: list[str]  # Octave's, to be judged


class Stage(Enum):
    """Announced ahead, so that if the process dies, it is known what it was doing."""

    RUNNING = auto()
    CALLING = auto()
    SCRIPT = auto()


class Progress(NamedTuple):
    function: str
    stage: Stage


class Imported(NamedTuple):
    libraries: list[str]


def hear(summons: Summons, court: Court) -> Iterator[Progress | Result | Imported]:
    """A later result for a function replaces an earlier one."""
    hearing = _Hearing(summons, court)
    for function in summons.functions:
        blank = Result(function, summons.label)
        try:
            yield from hearing.results(blank)
        except PyportError as error:
            yield replace(blank, findings=(Finding(PortCause.UNREADABLE, {"reason": str(error)}),))
        except Exception:
            facts = {"traceback": traceback.format_exc(-30)}
            yield replace(blank, findings=(Finding(PortCause.OUR_FAULT, facts),))
    yield Imported([library for library in _SLOW_LIBRARIES if library in sys.modules])


class _Hearing:
    def __init__(self, summons: Summons, court: Court) -> None:
        self._summons, self._court = summons, court
        self._workspace = Workspace(court.home, court.options.data)

    @cached_property
    def _locator(self) -> Locator:
        port, court = self._summons.port, self._court
        assert isinstance(port, Path)
        work = Work(port, court.home, court.ports)
        return Locator(work, self._workspace, court.lineup, court.options.seconds)

    def results(self, blank: Result) -> Iterator[Progress | Result]:
        court, options = self._court, self._court.options
        if script := court.scripts.get(blank.function):
            from pyport.parity.scripts.judge import judge_script

            yield Progress(blank.function, Stage.SCRIPT)
            work = self._locator.work
            yield from judge_script(blank, script, work, self._workspace, court.synonyms, options)
            return
        bench = court.benches[blank.function]
        yield Progress(blank.function, Stage.RUNNING)
        versions = self._versions(bench)
        if isinstance(versions, Finding):
            yield self._placed(self._without_a_function(blank, versions))
            return
        yield Progress(blank.function, Stage.CALLING)
        judged = [self._judged(version, bench, blank) for version in versions]
        # Versions in one folder are never merged: they count only if they concur. One that is
        # unchecked may be the right one.
        matches = {result.verdict == "match" for result, _ in judged}
        doubts = {r.verdict == "unchecked" for r, _ in judged if not r.has(PortCause.NOT_STARTED)}
        if len(matches) > 1 or len(doubts) > 1:
            pairs = zip(versions, judged, strict=True)
            choices = [(version.path, version.name, r.verdict) for version, (r, _) in pairs]
            yield replace(blank, findings=(Finding(PortCause.VERSIONS, {"choices": choices}),))
            return
        result, chosen = min(judged, key=lambda pair: pair[0].verdict == "unchecked")
        if result.has(PortCause.MISSING_OUTPUT) and (fuller := versions[0].fuller):
            named = [*fuller, *(version[:2] for version in versions)]
            yield replace(blank, findings=(Finding(PortCause.AMBIGUOUS, {"choices": named}),))
            return
        yield result
        if chosen:
            yield from chosen.explained(result)

    def _judged(self, version: Version, bench: Bench, blank: Result) -> tuple[Result, Judge | None]:
        """It is not blamed for the shapes that one script passes, if another's suit it."""
        subject, options = version.subject, self._court.options
        if isinstance(subject, Finding):
            return self._placed(failed(blank, subject)), None
        judge = Judge(bench, subject, version.likeness, options)
        result = judge.verdict(blank)
        is_blamed = result.verdict in ("differ", "error") and any(map(result.has, _OF_SHAPES))
        for other in version.others if is_blamed and subject.sightings else ():
            second = Judge(bench, other, version.likeness, options).verdict(blank)
            if second.verdict == "match" and _shapes(second) != _shapes(result):
                cause = PortCause.TWO_WAYS if other.sightings else PortCause.OTHER_FORM
                findings = Finding(cause, {"call": second.call}), *result.findings
                result = replace(result, verdict="unchecked", findings=findings)
                break
        return self._placed(result, subject.sources), judge

    def _versions(self, bench: Bench) -> list[Version] | Finding:
        port = self._summons.port
        if isinstance(port, Path):
            return self._locator.versions(bench.reference, self._summons.name)
        self._workspace.enter(self._court.home)
        return [Version("", port.name, port.subject(), Likeness.SAME)]

    def _without_a_function(self, blank: Result, why: Finding) -> Result:
        """If the port is one file for one function and does not parse, that is its fault."""
        work = self._locator.work
        if not work.folder and len(self._summons.functions) == 1:
            [source] = work.sources
            if source.broken and not source.tree.body:
                return failed(blank, syntax_failure(source.file, source.broken[0]))
        return replace(blank, findings=(why,))

    def _placed(self, result: Result, sources: dict[str, Source] | None = None) -> Result:
        """The result, pointing at the line of its first finding that has one."""
        sources = self._locator.sources if sources is None else sources
        for finding in result.findings if result.verdict != "match" else ():
            if finding.line and finding.file in sources:
                place = sources[finding.file].place(finding.line)
                return replace(result, explanation=replace(result.explanation, python=place))
        return result


def _shapes(result: Result) -> list[Shape]:
    return [passed.form.shape for passed in result.call.passed] if result.call else []
