"""Run a whole script for its values. It has all the time that was given, and ends at an exit."""

import ast
import time
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pyport.core.limits import OutOfTime, time_limit
from pyport.python.effects import names_set_in
from pyport.python.inert import Inert
from pyport.python.program import Program, Workspace
from pyport.python.reach import Namespace
from pyport.python.scanner import names_in
from pyport.python.scripts.observer import Observation, Observer, StoodIn
from pyport.python.scripts.origins import Origin, Prober, Role, Scope
from pyport.python.source import Source
from pyport.python.toplevel import Skip, TopLevel


class WholeRun:
    """`sources` are run in place of the files that they stand for."""

    def __init__(
        self,
        workspace: Workspace,
        script: Source,
        root: Path | None,
        seconds: float,
        sources: Mapping[str, Source] | None = None,
    ) -> None:
        sources = sources or {}
        self.program = Program(workspace, sources.get(script.file, script), seconds)
        self.program.sources.update(sources)
        self._top_level = self.program.top_level = _Observing(seconds, self.program.is_users)
        started = time.process_time()
        self.program.run(root)
        self.seconds = time.process_time() - started

    @property
    def observations(self) -> list[Observation]:
        return self._top_level.observer.observations

    @property
    def skips(self) -> list[Skip]:
        """The statements that failed of themselves, and not for what an earlier one left undone."""
        return self._top_level.failures

    def is_ours(self, skip: Skip) -> bool:
        """Whether it may have failed only for want of a figure, a prompt or a command line."""
        return isinstance(skip.error, StoodIn) or skip in self._top_level.stood_in


class _Observing(TopLevel):
    def __init__(self, seconds: float, is_users: Callable[[str], bool]) -> None:
        super().__init__(100 * seconds, is_users, lambda *_: None)  # its own limits never ring
        self.observer = Observer()
        self.failures: list[Skip] = []
        self.stood_in: list[Skip] = []
        self._limit, self._deadline = seconds, time.process_time() + seconds
        self._probers: dict[str, Prober] = {}
        self._causes: dict[Skip, Skip] = {}  # of each failure that only follows from another
        self._ended: Skip | None = None

    def run(self, source: Source, namespace: Namespace) -> None:
        observer, scope = self.observer, Scope(source.file)
        self._probers[source.file] = Prober(source.file, source.tree, observer.origins)
        super().run(source, namespace)
        for line, _, text in source.broken:
            skip = next(s for s in self.skips if (s.file, s.line) == (source.file, line))
            self.failures.append(skip)
            node, names = ast.Pass(lineno=line), ["", *names_set_in(text)]
            observer.lose((Origin(Role.ASSIGNED, scope, scope, name, node) for name in names), skip)
        observer.leave(scope, namespace)

    def _attempt(
        self, node: ast.stmt | ast.expr, file: str, namespace: Namespace
    ) -> tuple[Any, Skip | None]:
        observer, first = self.observer, len(self.observer.origins)
        probed = self._probers[file].probed(node) if isinstance(node, ast.stmt) else node
        own = [origin for origin in observer.origins[first:] if not origin.scope.function]
        if ended := self._ended:
            if isinstance(ended.error, OutOfTime):
                observer.lose(own, ended)
            return None, ended
        # pylab, the one stand-in with attributes of its own, is NumPy too.
        observer.figures = {
            n for n, v in namespace.items() if isinstance(v, Inert) and "np" not in vars(v)
        }
        outer = observer.doubt
        doubt = self._doubt_in(node, namespace)
        inherited = observer.doubt = outer or doubt and self._causes.get(doubt, doubt)
        started = time.process_time()
        answer, skip = self._in_time(probed, file, namespace)
        if isinstance(node, ast.Import | ast.ImportFrom) and not outer:
            self._deadline += time.process_time() - started if first == len(observer.origins) else 0
        if skip and isinstance(skip.error, SystemExit | OutOfTime):
            self._ended = skip
        observer.flush()
        observer.doubt = outer
        if skip and not isinstance(skip.error, SystemExit):
            self._failed(node, own, skip, inherited or self._star_doubt(skip, namespace))
        return answer, skip

    def _in_time(
        self, node: ast.stmt | ast.expr, file: str, namespace: Namespace
    ) -> tuple[Any, Skip | None]:
        attempt: tuple[Any, Skip | None] = None, None
        try:
            with time_limit(max(self._deadline - time.process_time(), 0.1)):
                attempt = super()._attempt(node, file, namespace)
        except OutOfTime:
            where = attempt[1].error.__traceback__ if attempt[1] else None
            late = OutOfTime(self._limit).with_traceback(where)
            return None, Skip(file, node.lineno, late)
        return attempt

    def _star_doubt(self, skip: Skip, namespace: Namespace) -> Skip | None:
        return self.doubts(namespace).get("*") if type(skip.error) is NameError else None

    def _failed(self, node: ast.AST, own: list[Origin], skip: Skip, cause: Skip | None) -> None:
        """Nothing from the line that failed onward has its value, there or in any caller."""
        observer = self.observer
        frames = traceback.walk_tb(skip.error.__traceback__)
        users = [
            (frame, line) for frame, line in frames if frame.f_code.co_filename in self._probers
        ]
        lost = [origin for origin in own if origin.last_line >= (users[0][1] if users else 0)]
        stood_in = False
        for frame, line in users:
            name = frame.f_code.co_name
            scope = Scope(frame.f_code.co_filename, "" if name == "<module>" else name)
            later = [o for o in observer.origins if o.scope == scope and o.last_line >= line]
            lost += later if scope.function else []
            here = [o for o in later if o.node.lineno <= line <= (o.node.end_lineno or 0)]
            reads = {name for origin in here for name in origin.reads}
            variables = frame.f_globals | dict(frame.f_locals)
            asks = "input" in reads or any("argv" in names_in(origin.node) for origin in here)
            stood_in |= asks or any(isinstance(variables.get(n), Inert) for n in reads)
            cause = cause or next((o.doubt for o in observer.inputs(scope, reads) if o.doubt), None)
        if cause:
            self._causes[skip] = cause
        else:
            self.failures.append(skip)
            self.stood_in += [skip] if stood_in else []
        observer.lose(lost, cause or skip)
