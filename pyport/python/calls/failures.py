"""An exception in a port as a finding, at the deepest line that is the user's."""

import re
import traceback
from types import ModuleType

from pyport.core.causes import PortCause
from pyport.core.findings import Finding
from pyport.core.limits import OutOfTime
from pyport.python.plotting import only_plots
from pyport.python.private import Refused
from pyport.python.source import Broken
from pyport.python.subject import Subject
from pyport.python.toplevel import Skip

_PYTHON_2_NAMES = {"xrange", "raw_input", "unicode", "long", "reduce", "basestring"}
_PYTHON_2_NAMES |= {"iteritems", "itervalues", "iterkeys", "has_key"}
_PYTHON_2_SYNTAX = re.compile(r"""(?m)^\s*(print\s+[^\s(=]|except\s+\w+\s*,|exec\s+['"])|<>""")
_ARRAY_AS_NUMBER = ("only 0-dimensional arrays", "setting an array element with a sequence")
# What arguments of another shape or type would raise.
_OF_FORM = (ValueError, TypeError, LookupError, AttributeError, AssertionError)


def failure_from(error: BaseException, subject: Subject) -> Finding:
    frames = list(traceback.walk_tb(error.__traceback__))
    own = [(frame, line) for frame, line in frames if frame.f_code.co_filename in subject.sources]
    file, line = (own[-1][0].f_code.co_filename, own[-1][1]) if own else ("", None)

    def found(cause: PortCause, **facts: object) -> Finding:
        return Finding(cause, facts | {"lines": [line for _, line in own]}, file, line)

    if isinstance(error, OutOfTime):
        return found(PortCause.TIMEOUT, seconds=error.args[0])
    if isinstance(error, MemoryError):
        return found(PortCause.MEMORY)
    if isinstance(error, SystemExit):
        return found(PortCause.EXIT)
    if refusal := next((e for e in _chain(error) if isinstance(e, Refused)), None):
        return found(PortCause.REFUSED, action=refusal.action)
    if isinstance(error, ModuleNotFoundError):
        return found(PortCause.MISSING_PACKAGE, package=error.name)
    if isinstance(error, SyntaxError) and error.filename in subject.sources:
        return syntax_failure(
            error.filename, Broken(error.lineno or 1, error.msg, error.text or "")
        )
    if type(error) is NameError and error.name and own:
        if skip := subject.doubt(own[-1][0].f_globals, error.name):
            return skipped(error.name, skip)
        if error.name in _PYTHON_2_NAMES:
            return found(PortCause.PYTHON_2, error=f"Python 3 has no {error.name}")
        return found(PortCause.MISSING_GLOBAL, name=error.name)
    if isinstance(error, AttributeError) and error.name:
        if error.name in _PYTHON_2_NAMES:
            return found(PortCause.PYTHON_2, error=f"Python 3 has no {error.name}")
        module = error.obj if isinstance(error.obj, ModuleType) else None
        if module and (skip := subject.doubt(module.__dict__, error.name)):
            return skipped(error.name, skip)
    of_form = isinstance(error, _OF_FORM) and not _is_not_in_library(error)
    of_form &= not str(error).endswith("object is not callable")  # as no argument would be
    if of_form and any(only_plots(*place, subject.sources) for place in own):
        return found(PortCause.PLOT_FAILED, error=_summary(error))
    outdated = str(error).startswith(_ARRAY_AS_NUMBER)
    return found(PortCause.EXCEPTION, error=_summary(error), of_form=of_form, outdated=outdated)


def skipped(name: str, skip: Skip) -> Finding:
    """Why the global `name` is not what it should be."""
    file, line, error, defines = skip
    if isinstance(error, ModuleNotFoundError):
        return Finding(PortCause.MISSING_PACKAGE, {"package": error.name}, file, line)
    if defines and _is_not_in_library(error):
        return Finding(
            PortCause.EXCEPTION, {"error": _summary(error), "of_form": False}, file, line
        )
    if isinstance(error, SyntaxError) and error.filename and error.filename != file:
        return syntax_failure(
            error.filename, Broken(error.lineno or 1, error.msg, error.text or "")
        )
    summary = None if isinstance(error, OutOfTime) else _summary(error)
    return Finding(PortCause.SKIPPED, {"name": name, "error": summary}, file, line)


def syntax_failure(file: str, broken: Broken) -> Finding:
    if "U+00A0" in broken.message:
        return Finding(PortCause.NO_BREAK_SPACE, {}, file, broken.line)
    cause = PortCause.PYTHON_2 if _PYTHON_2_SYNTAX.search(broken.text) else PortCause.SYNTAX
    return Finding(cause, {"error": broken.message}, file, broken.line)


def _is_not_in_library(error: BaseException) -> bool:
    """Whether a module is there, and has no such thing."""
    if not isinstance(error, AttributeError):
        return isinstance(error, ImportError)
    # NumPy explains a removed name from a module's own __getattr__, which takes no self.
    code = [frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__)][-1]
    return isinstance(error.obj, ModuleType) or (code.co_name, code.co_argcount) == (
        "__getattr__",
        1,
    )


def _summary(error: BaseException) -> str:
    text = re.sub(
        r" \(/\S+\)$", "", str(error).strip().partition("\n")[0][:300]
    )  # a library's path helps nobody
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def _chain(error: BaseException) -> list[BaseException]:
    errors = [error]
    while (inner := errors[-1].__cause__ or errors[-1].__context__) and inner not in errors:
        errors.append(inner)
    return errors
