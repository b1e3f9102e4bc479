"""Run a port's programs until the function that stands for an Octave one is in hand."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from typing import NamedTuple

from pyport.core.causes import PortCause
from pyport.core.findings import Finding
from pyport.core.names import Likeness
from pyport.core.runs import Reference
from pyport.idioms.removed import is_removed, old_names
from pyport.parity.suspects import Lineup, Suspects
from pyport.python.calls.failures import skipped, syntax_failure
from pyport.python.finding import Candidate, Work, aliases_in, functions_in, methods_in
from pyport.python.program import Program, Workspace
from pyport.python.source import Broken, Source
from pyport.python.subject import Subject


class Version(NamedTuple):
    """One definition of the function, or why it cannot be had."""

    path: str
    name: str
    subject: Subject | Finding
    likeness: Likeness
    fuller: tuple[tuple[str, str], ...] = ()  # the path and name of others that it may only help
    others: Iterable[Subject] = ()  # as each further script that calls it has it, run on demand


class Locator:
    def __init__(self, work: Work, workspace: Workspace, lineup: Lineup, seconds: float) -> None:
        self.work, self._workspace, self._lineup, self._seconds = work, workspace, lineup, seconds
        self._programs: dict[tuple[str, bool], Program] = {}

    @property
    def sources(self) -> dict[str, Source]:
        """All the files that have been read so far."""
        lists = [self.work.sources, *(p.sources.values() for p in self._programs.values())]
        return {source.file: source for sources in lists for source in sources}

    def program(self, script: Source, *, old: bool = False) -> Program:
        """Each script is run once, whatever number of functions it serves."""
        if (key := (script.file, old)) not in self._programs:
            program = self._programs[key] = Program(self._workspace, script, self._seconds)
            with old_names() if old else nullcontext():
                program.run(self.work.folder)
        return self._programs[key]

    def versions(self, reference: Reference, name: str | None) -> list[Version] | Finding:
        """`name` is the function that the user picked, if any."""
        own = [candidate for source in self.work.sources for candidate in functions_in(source)]
        others = self._others({candidate.name for candidate in own})
        suspects = (
            self._named(name, own, others) if name else self._lineup.pick(reference, own, others)
        )
        if not _has_a_name(suspects):
            methods = [one for source in self.work.sources for one in methods_in(source)]
            suspects = self._lineup.method(reference, methods, name) or suspects
        if isinstance(suspects, Finding):
            return suspects
        fuller = tuple((str(one.source.path), one.name) for one in suspects.fuller)
        versions = []
        for one in suspects.candidates:
            subjects = self._subjects(one)
            subject = _first_seen(subjects)
            callers = (s for s in subjects if isinstance(s, Subject) and _is_called(s))
            path = str(one.source.path)
            versions.append(Version(path, one.name, subject, suspects.likeness, fuller, callers))
        return versions

    def _others(self, defined: set[str]) -> list[Candidate]:
        """The functions that the port has without defining them. For a file, a run shows which."""
        aliases = [
            a for source in self.work.sources for a in aliases_in(source) if a.name not in defined
        ]
        if self.work.folder:
            return [a for a in aliases if isinstance(getattr(a.node, "value", None), ast.Attribute)]
        [script] = self.work.sources
        program = self.program(script)
        namespace = program.namespaces[script.file]
        imported = [
            candidate
            for source in program.sources.values()
            if source is not script
            for candidate in functions_in(source)
            if candidate.name not in defined
        ]
        taken = {candidate.name for candidate in imported}
        latest = {alias.name: alias for alias in aliases if alias.name not in taken}
        values = {alias: namespace.get(name) for name, alias in latest.items()}
        return imported + [
            a for a, v in values.items() if callable(v) and not isinstance(v, type | float)
        ]

    def _named(
        self, name: str, own: list[Candidate], others: list[Candidate]
    ) -> Suspects | Finding:
        named = [c for c in own if c.name == name] or [c for c in others if c.name == name]
        for source in () if named else self.work.sources:
            classes = [node.name for node in source.tree.body if isinstance(node, ast.ClassDef)]
            run = {} if self.work.folder else self.program(source).namespaces[source.file]
            if name in classes or name in run:
                named.append(Candidate(source, name, ast.Pass()))
        if named:
            return Suspects(named, Likeness.SAME)
        facts = {"path": str(self.work.path), "name": name, "names": [c.name for c in own]}
        return Finding(PortCause.NO_SUCH_NAME, facts)

    def _subjects(self, candidate: Candidate) -> Iterator[Subject | Finding]:
        """As its own file leaves it, and then each script that imports it."""
        source, name, node, _ = candidate
        if isinstance(node, Broken):
            yield syntax_failure(source.file, node)
            return
        first = source if self.work.folder else self.work.sources[0]
        yield self._watched(first, candidate)
        for driver in self.work.drivers(first, name):
            if source.file in self.program(driver).namespaces:
                yield self._watched(driver, candidate)

    def _watched(self, script: Source, candidate: Candidate) -> Subject | Finding:
        """A script that NumPy has outgrown still shows its call, in a run with the old names."""
        program = self.program(script)
        subject = _subject_in(program, candidate)
        is_outgrown = any(is_removed(skip.error) for skip in program.top_level.skips)
        if is_outgrown and isinstance(subject, Subject) and not subject.sightings:
            old = _subject_in(self.program(script, old=True), candidate)
            subject.sightings = old.sightings if isinstance(old, Subject) else []
        return subject


def _has_a_name(suspects: Suspects | Finding) -> bool:
    if isinstance(suspects, Finding):
        return suspects.cause is PortCause.AMBIGUOUS
    return bool(suspects.likeness)


def _first_seen(subjects: Iterator[Subject | Finding]) -> Subject | Finding:
    """From the first program that is seen to call it, else the one that has it most whole."""
    found = []
    for subject in subjects:
        if isinstance(subject, Subject) and subject.sightings:
            return subject
        found.append(subject)
    whole = [subject for subject in found if isinstance(subject, Subject)]
    return min(whole, key=lambda s: (_count_of_doubts(s), not s.lost_call)) if whole else found[0]


def _subject_in(program: Program, candidate: Candidate) -> Subject | Finding:
    source, name, node, owner = candidate
    namespace, top = program.namespaces[source.file], owner or name
    if skip := program.top_level.doubts(namespace).get(top):
        return skipped(top, skip)
    if top not in namespace:
        line = getattr(node, "lineno", None)
        return Finding(PortCause.NEVER_DEFINED, {"name": top}, source.file, line)
    function = getattr(program.instance(namespace[owner]), name) if owner else namespace[name]
    return Subject(name, function, program.sources, namespace, program)


def _is_called(subject: Subject) -> bool:
    """Whether its script calls it, or may have failed before it could."""
    program = subject.program
    may_have = program and program.top_level.skips and f"{subject.name}(" in program.script.code
    return bool(subject.sightings or may_have)


def _count_of_doubts(subject: Subject) -> int:
    return sum(bool(subject.doubt(read.namespace, read.name)) for read in subject.reach.reads)
