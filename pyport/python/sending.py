"""Pickle a user's function as it is in memory, which may no longer be what its file says."""

import glob
import io
import marshal
import os
import sys
import sysconfig
import threading
from contextlib import suppress
from functools import cache
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

_registry = threading.Lock()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> Any:
        if isinstance(value, CodeType):  # cloudpickle would drop the name of its file
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)


def users_modules() -> list[ModuleType]:
    """The loaded modules that are neither installed nor ours."""
    installed = filter(_has_wheels, map(os.path.abspath, sys.path))
    libraries = tuple(f + os.sep for f in (sysconfig.get_path("stdlib"), *installed))
    return [
        module
        for name, module in list(sys.modules.items())
        if type(module) is ModuleType
        and vars(module).get("__name__") == name
        and name.partition(".")[0] != "pyport"
        and (file := vars(module).get("__file__") or "").endswith(".py")
        and not file.startswith(libraries)
    ]


def pickled(value: object, modules: list[ModuleType]) -> bytes:
    """With the code and globals of these modules, or if that cannot be, with their names alone."""
    with _registry:
        theirs = cloudpickle.list_registry_pickle_by_value()
        added = [m for m in modules if m.__name__ not in theirs and m.__name__ in sys.modules]
        try:
            for module in added:
                cloudpickle.register_pickle_by_value(module)
            with suppress(Exception):
                return _dumps(value)
        finally:
            for module in added:
                with suppress(ValueError):
                    cloudpickle.unregister_pickle_by_value(module)
    return _dumps(value)


@cache
def _has_wheels(folder: str) -> bool:
    return bool(glob.glob("*.dist-info", root_dir=folder))


def _dumps(value: object) -> bytes:
    file = io.BytesIO()
    _Pickler(file).dump(value)
    return file.getvalue()
