"""Call a loaded port once, and say what it returned, what it changed, or why it failed."""

import ast
import copy
import importlib
import re
import signal
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from pyport.core.errors import PyportError
from pyport.core.limits import PORT_MEMORY
from pyport.core.names import same_argument
from pyport.core.runs import Case, Failure, Run
from pyport.python.binding import Argument, Binding, Style, python_value
from pyport.python.program import Program
from pyport.python.source import Broken
from pyport.python.toplevel import Skipped

_PYTHON_2_NAMES = {"xrange", "raw_input", "unicode", "long", "reduce", "basestring"}
_PYTHON_2_SYNTAX = re.compile(r"""(?m)^\s*(print\s+[^\s(=]|except\s+\w+\s*,|exec\s+['"])|<>""")


class OutOfTime(BaseException):
    """Raised inside a port. It is no Exception, so that the port does not catch it."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    def ring(*_: object) -> None:
        raise OutOfTime(seconds)

    signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, max(seconds, 1e-3))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def parse_call(text: str) -> ast.expr:
    try:
        return ast.parse(text.strip(), mode="eval").body
    except SyntaxError as error:
        raise PyportError(
            f"--as {text!r} is not a Python expression ({error.msg}); "
            "write a call, such as 'cost(theta, X, y.ravel())'"
        ) from None


class Call:
    """A Python expression over Octave's arguments."""

    def __init__(self, text: str, arguments: list[Argument], binding: Binding) -> None:
        self.text, self.arguments, self.binding = text, arguments, binding
        self.tree = parse_call(text)
        self.names = {node.id for node in ast.walk(self.tree) if isinstance(node, ast.Name)}
        # A plain call is taken apart, to see what becomes of each argument as it was passed.
        tree = self.tree
        plain = isinstance(tree, ast.Call) and isinstance(tree.func, ast.Name) and "*" not in text
        self.callee = _compiled(tree.func if plain else tree)  # type: ignore[attr-defined]
        self.parts = _parts(tree) if plain else None  # type: ignore[arg-type]

    def run(
        self, program: Program, namespace: dict[str, Any], case: Case, style: Style = None
    ) -> Run:
        """`outputs` holds the one object that came back."""
        run = Run(case)
        given = {
            argument.name: python_value(argument, value, style)
            for argument, value in zip(self.arguments, case.arguments, strict=False)
        }
        absent = {argument.name for argument in self.arguments} - given.keys()
        watched = dict(given)
        try:
            scope = namespace | self._scope(program, given)
            passed = [
                (keyword, eval(code, scope), names)
                for keyword, code, names in self.parts or ()
                if not names & absent
            ]
            watched |= {name: value for _, value, names in passed for name in names & given.keys()}
            before = {name: copy.deepcopy(value) for name, value in watched.items()}
            if self.parts is None:
                answer = eval(self.callee, scope)
            else:
                keywords = {keyword: value for keyword, value, _ in passed if keyword}
                function = eval(self.callee, namespace | {"np": np})
                answer = function(*(v for keyword, v, _ in passed if not keyword), **keywords)
            run.outputs = [answer]
            run.changed = [name for name in watched if not _equal(before[name], watched[name])]
        except BaseException as error:
            run.failure = failure_from(error, program)
        return run

    def _scope(self, program: Program, given: dict[str, Any]) -> dict[str, Any]:
        """The arguments, under Octave's names or their usual synonyms, with np and pd."""
        scope: dict[str, Any] = {"np": np}
        if "pd" in self.names:
            scope["pd"] = importlib.import_module("pandas")
        for name in self.names - given.keys() - {program.name}:
            for own in (own for own in given if same_argument(name, own)):
                scope[name] = given[own]
        return scope | given


def _compiled(node: ast.expr) -> Any:
    return compile(ast.Expression(node), "<call>", "eval")


def _parts(call: ast.Call) -> list[tuple[str | None, Any, set[str]]]:
    """(keyword, code, the names it passes on) for each argument."""
    parts = [(None, node) for node in call.args] + [(k.arg, k.value) for k in call.keywords]
    return [(keyword, _compiled(node), _passed_on(node)) for keyword, node in parts]


def _passed_on(node: ast.expr) -> set[str]:
    text = ast.unparse(node)
    return set() if re.search(r"\.shape|len\(", text) else set(re.findall(r"(?<![\w.])\w+", text))


def _equal(before: Any, after: Any) -> bool:
    try:
        a, b = np.asarray(before), np.asarray(after)
    except ValueError:
        return False
    return a.shape == b.shape and bool(((a == b) | ((a != a) & (b != b))).all())


def failure_from(error: BaseException, program: Program) -> Failure:
    """An exception, in words for the port's author, at the deepest line that is theirs."""
    frames = [(f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__)]
    file, line = next((f for f in reversed(frames) if f[0] in program.sources), ("", None))
    cause, message = "exception", f"It raises {type(error).__name__}: {str(error)[:300].strip()}"
    if isinstance(error, NameError) and error.name:
        name = error.name
        why = program.missing.get(name, program.missing.get("*"))
        if why and not isinstance(why, Skipped | NameError):
            return failure_from(why, program)
        cause = "missing global"
        message = f"It uses {name}, which is not an argument and is not defined. Pass it in."
        if name in _PYTHON_2_NAMES:
            cause, message = "Python 2", f"This is Python 2 code: Python 3 has no {name}."
        elif isinstance(why, Skipped):
            message = (
                f"It needs the global {name}, which is set by top-level code (line {why}) that "
                "a check does not run. Pass it as an argument, or work it out in the function."
            )
    elif isinstance(error, ModuleNotFoundError):
        cause = "missing package"
        message = f"It imports {error.name}, which is not installed. Install it beside pyport."
    elif isinstance(error, SyntaxError) and error.filename in program.sources:
        broken = program.sources[error.filename].broken
        return syntax_failure(error.filename, broken[0]) if broken else Failure(cause, message)
    elif isinstance(error, OutOfTime):
        return timeout_failure(error.args[0])._replace(file=file, line=line)
    elif isinstance(error, SystemExit):
        cause, message = "exit", "It calls exit instead of returning. Return the result."
    elif isinstance(error, EOFError):
        cause, message = "input", "It waits for someone to type. Take the call of input out."
    elif isinstance(error, MemoryError):
        cause = "memory"
        message = f"It needs over {PORT_MEMORY >> 30} GB of memory. Check the sizes of its arrays."
    return Failure(cause, message, file, line)


def timeout_failure(seconds: float) -> Failure:
    message = (
        f"It was still running after {seconds:g} s. Look for an endless loop, or raise --timeout."
    )
    return Failure("timeout", message)


def syntax_failure(file: str, broken: Broken) -> Failure:
    if "U+00A0" in broken.message:
        message = (
            "It has no-break spaces (U+00A0), as web pages do. Replace them with plain spaces."
        )
        return Failure("no-break space", message, file, broken.line)
    if _PYTHON_2_SYNTAX.search(broken.text):
        message = f"This is Python 2 code, which Python 3 cannot read: {broken.message}"
        return Failure("Python 2", message, file, broken.line)
    return Failure("syntax error", f"Python cannot read it: {broken.message}", file, broken.line)
