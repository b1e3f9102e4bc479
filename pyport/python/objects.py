"""A port that is a function object: how it travels to its own process, with its source."""

import inspect
import linecache
import os
import pickle
import site
import sys
import sysconfig
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

from pyport.python.reach import reach
from pyport.python.source import Source
from pyport.python.subject import Subject


class Packed(NamedTuple):
    name: str
    pickled: bytes
    sources: dict[str, Source]

    @classmethod
    def of(cls, function: Callable[..., Any]) -> Self:
        """The user's code goes by value, so that it is checked as it stands in their process."""
        import cloudpickle

        own = getattr(getattr(inspect.unwrap(function), "__code__", None), "co_filename", None)
        functions = reach([function], lambda file: file == own or not _is_installed(file)).functions
        sources = {}
        for file in {f.__code__.co_filename for f in functions}:
            linecache.checkcache(file)
            path = Path(file)
            path = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
            sources[file] = Source(path, "".join(linecache.getlines(file)), file)
        names = {f.__module__ for f in functions} - cloudpickle.list_registry_pickle_by_value()
        modules = [sys.modules[name] for name in names if name in sys.modules]
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            return cls(function_name(function), cloudpickle.dumps(function), sources)
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)

    def subject(self) -> Subject:
        function = pickle.loads(self.pickled)
        name = self.name if self.name.isidentifier() else "port"
        return Subject(name, function, self.sources, getattr(function, "__globals__", {}))


def function_name(function: Callable[..., Any]) -> str:
    return str(getattr(function, "__name__", "port"))


def _is_installed(file: str) -> bool:
    return file.startswith("<frozen ") or any(map(Path(file).is_relative_to, _libraries()))


@cache
def _libraries() -> list[str]:
    entries = [entry for entry in sys.path if os.path.basename(entry).endswith("site-packages")]
    return [sysconfig.get_path("stdlib"), *site.getsitepackages(), *entries]
