"""A port that is a function object: how it travels to its own process, with its source."""

import inspect
import io
import linecache
import marshal
import os
import pickle
import site
import sys
import sysconfig
import threading
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache, lru_cache
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple, Self

from pyport.python.reach import reach
from pyport.python.source import Source
from pyport.python.subject import Subject

_source = lru_cache(maxsize=16)(Source)  # a test suite sends many functions of one file
_registry = threading.Lock()  # cloudpickle has one for the whole process


class Packed(NamedTuple):
    name: str
    pickled: bytes
    sources: dict[str, Source]

    @classmethod
    def of(cls, function: Callable[..., Any]) -> Self:
        """The user's code goes by value, so that it is checked as it stands in their process."""
        own = getattr(getattr(inspect.unwrap(function), "__code__", None), "co_filename", None)
        functions, reads, _ = reach([function], lambda file: file == own or not _is_installed(file))
        sources = {}
        for file in {f.__code__.co_filename for f in functions}:
            linecache.checkcache(file)
            path = Path(file)
            path = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
            sources[file] = _source(path, "".join(linecache.getlines(file)), file)
        names = {f.__module__ for f in functions}
        names |= {read.namespace.get("__name__", "") for read in reads}  # as in settings.RATE
        names.discard("pyport")  # a checkout is not installed, and would go with all its parts
        return cls(function_name(function), _pickle(function, names), sources)

    def subject(self) -> Subject:
        function = pickle.loads(self.pickled)
        name = self.name if self.name.isidentifier() else "port"
        return Subject(name, function, self.sources, getattr(function, "__globals__", {}))


def function_name(function: Callable[..., Any]) -> str:
    return str(getattr(function, "__name__", "port"))


def _pickle(function: Callable[..., Any], by_value: set[str]) -> bytes:
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: object) -> Any:
            if isinstance(value, CodeType):  # cloudpickle would drop the name of its file
                return marshal.loads, (marshal.dumps(value),)
            return super().reducer_override(value)

    with _registry, ExitStack() as undo:
        for name in by_value & set(sys.modules) - cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(sys.modules[name])
            undo.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        Pickler(file := io.BytesIO()).dump(function)
    return file.getvalue()


def _is_installed(file: str) -> bool:
    return file.startswith("<frozen ") or any(map(Path(file).is_relative_to, _libraries()))


@cache
def _libraries() -> list[str]:
    entries = [entry for entry in sys.path if os.path.basename(entry).endswith("site-packages")]
    return [sysconfig.get_path("stdlib"), *site.getsitepackages(), *entries]
