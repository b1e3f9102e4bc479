"""Run a whole script for its values. It has all the time that was given, and ends at an exit."""

import ast
import time
import traceback
from pathlib import Path
from typing import Any

from pyport.core.limits import OutOfTime, time_limit
from pyport.python.effects import names_set_in
from pyport.python.inert import Inert
from pyport.python.program import Program
from pyport.python.reach import Namespace
from pyport.python.scanner import names_in
from pyport.python.scripts.observer import Observer
from pyport.python.scripts.origins import Origin, Prober, Role, Scope
from pyport.python.source import Source
from pyport.python.toplevel import Skip, TopLevel


class WholeRun(TopLevel):
    """It runs the program as it is made. Arrays of over `most_numbers` are seen only in outline."""

    def __init__(
        self, program: Program, root: Path | None, seconds: float, most_numbers: int
    ) -> None:
        super().__init__(100 * seconds, program.is_users, lambda *_: None)  # so it never rings
        self.file, self.sources = program.script.file, program.sources
        self.home = program.workspace.home
        self.failures: list[Skip] = []  # of themselves, and not for what another left undone
        self.stood_in: list[Skip] = []  # those that may only lack a figure, a prompt or `argv`
        self._observer = Observer(most_numbers)
        self._probers: dict[str, Prober] = {}
        self._causes: dict[Skip, Skip] = {}  # of each failure that only follows from another
        self._ended: Skip | None = None
        started = time.process_time()
        self._limit, self._deadline = seconds, started + seconds
        program.top_level = self
        program.run(root)
        self.observations = self._observer.observations
        self.seconds = time.process_time() - started

    def run(self, source: Source, namespace: Namespace) -> None:
        observer, scope = self._observer, Scope(source.file)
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
        observer, first = self._observer, len(self._observer.origins)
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
        observer = self._observer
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
