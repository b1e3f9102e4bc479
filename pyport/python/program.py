"""Run a user's script or notebook as its author does, with the modules that it imports.

This changes the import system and the working folder, so it is done only in a port's own process.
"""

import ast
import importlib.util
import os
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

from pyport.python.inert import Inert, draws, stand_in, stop_waiting
from pyport.python.magics import MAGIC
from pyport.python.packages import own_package
from pyport.python.private import Private
from pyport.python.reach import Namespace, inside
from pyport.python.source import Source
from pyport.python.toplevel import TopLevel
from pyport.python.watching import Sighting, Watched


class Workspace:
    """The process of one port: its private files, and the import system of its programs."""

    def __init__(self, home: Path, data: Sequence[Path]) -> None:
        self.home = home  # the user's working folder
        self.data = data  # folders with data files that a port may have come without
        self.libraries = list(sys.path)
        self.private = Private()
        self.program: Program | None = None  # the one that is running
        stop_waiting()
        sys.setrecursionlimit(4000)  # a sum of a thousand terms is a tree as deep
        sys.meta_path[:] = [self, *sys.meta_path, SimpleNamespace(find_spec=self._find_own_package)]

    def enter(self, folder: Path) -> None:
        os.chdir(self.private.copy_of(folder))

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        """Plotting libraries are stand-ins, and the user's modules are run by their program."""
        if draws(name):
            return importlib.util.spec_from_loader(name, self, is_package=True)  # type: ignore[arg-type]
        program, parent = self.program, name.rpartition(".")[0]
        if (
            not program
            or name in sys.builtin_module_names
            or parent
            and parent not in program.modules
        ):
            return None
        portions = []  # of a package that has no __init__.py
        for entry in sys.path if path is None else path:
            library = entry in self.libraries
            copy = Path(entry if library else os.path.abspath(entry))
            for folder in dict.fromkeys([self.private.original_of(copy), copy]):
                spec = PathFinder.find_spec(name.rpartition(".")[2], [str(folder)])
                if spec and spec.origin:
                    ours = not library and spec.origin.endswith(".py")
                    return self._spec(name, Path(spec.origin)) if ours else None
                if spec and not library:
                    portions.append(str(self.private.copy_of(folder / spec.name)))
        return self._package_spec(name, portions) if portions else None

    def _find_own_package(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        sources = self.program.sources.values() if self.program and path is None else ()
        if not (folder := own_package(name, sources)):
            return None
        if (folder / "__init__.py").is_file():
            return self._spec(name, folder / "__init__.py")
        return self._package_spec(name, [str(self.private.copy_of(folder))])

    def _package_spec(self, name: str, portions: list[str]) -> ModuleSpec:
        spec = ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        spec.submodule_search_locations = portions
        return spec

    def _spec(self, name: str, file: Path) -> ModuleSpec | None:
        copy = self.private.copy_of(file)
        within = [str(copy.parent)] if file.name == "__init__.py" else None
        return importlib.util.spec_from_file_location(
            name,
            copy,
            loader=self,  # type: ignore[arg-type]
            submodule_search_locations=within,
        )

    def create_module(self, spec: ModuleSpec) -> object:
        return stand_in(spec.name) if draws(spec.name) else None

    def exec_module(self, module: ModuleType) -> None:
        if self.program and not isinstance(module, Inert):
            self.program.modules[module.__name__] = module
            if file := getattr(module, "__file__", None):
                self.program.import_file(Path(file), vars(module))


class Program:
    """One run of a script or notebook, in which the calls of the user's functions are noted."""

    def __init__(self, workspace: Workspace, script: Source, seconds: float) -> None:
        self.workspace, self.script = workspace, script
        self.sources = {script.file: script}  # the others join as they are imported
        self.namespaces: dict[str, Namespace] = {}  # by file
        self.modules: dict[str, ModuleType] = {}
        self.top_level = TopLevel(seconds, self.is_users, self._watch)
        self._watchers: dict[tuple[int, str], tuple[Namespace, Watched]] = {}
        self._methods: dict[tuple[type, str], Watched] = {}
        self._folder = Path(script.file).parent
        self._path: list[str] = []

    def run(self, root: Path | None = None) -> None:
        """`root` is the folder that the user gave, from which packages are imported too."""
        private, file = self.workspace.private, Path(self.script.file)
        package = _package(self.script)
        roots = [file.parent, *file.parents[len(package) : len(package) + 1], root or file.parent]
        own = [str(private.copy_of(folder)) for folder in dict.fromkeys(roots)]
        # `python -m` puts the working folder first on the path, and no result may depend on that.
        libraries = self.workspace.libraries
        libraries = libraries[1:] if Path(libraries[0]) == self.workspace.home else libraries
        self._path = own[:1] + libraries + own[1:]
        main = self.modules["__main__"] = ModuleType("__main__")
        vars(main).update(__file__=str(private.copy_of(file)), __package__=".".join(package))
        if self.script.path.suffix == ".ipynb":
            vars(main).update({MAGIC: self._magic, "display": Inert(1), "get_ipython": Inert(1)})
        self.resume()
        sys.argv = [file.name]
        with private.finding_data_in(file.parent, *self.workspace.data):
            self._execute(self.script, vars(main))
        # A script's `cost = cost(...)` takes the name from the function, but is no new version.
        for (_, name), (namespace, watcher) in self._watchers.items():
            if name in namespace and not callable(namespace[name]):
                self.top_level.doubts(namespace).pop(name, None)
                namespace[name] = watcher
        for (owner, name), watcher in self._methods.items():
            setattr(owner, name, watcher.function)
        for namespace in self.namespaces.values():
            namespace |= {n: v.function for n, v in namespace.items() if isinstance(v, Watched)}

    def resume(self) -> None:
        """Make this the program whose modules, path and working folder are in force."""
        before, self.workspace.program = self.workspace.program, self
        if before is self:
            return
        if before:
            before._path, before._folder = list(sys.path), Path.cwd()
            for name in before.modules:
                sys.modules.pop(name, None)
        sys.modules.update(self.modules)
        sys.path[:] = self._path
        self.workspace.enter(self._folder)

    def sightings(self, function: Callable[..., Any]) -> list[Sighting]:
        watchers = [*(watcher for _, watcher in self._watchers.values()), *self._methods.values()]
        plain = getattr(function, "__func__", function)
        own = (w for w in dict.fromkeys(watchers) if w.function is function or w.function is plain)
        return [sighting for watcher in own for sighting in watcher.sightings.values()]

    def instance(self, owner: type) -> object:
        """One that the program used, or else one with nothing set."""
        for (own, _), watcher in self._methods.items():
            if own is owner and watcher.instance is not None:
                return watcher.instance
        return object.__new__(owner)

    def is_users(self, file: str) -> bool:
        return file in self.sources or Path(file).is_relative_to(self.workspace.private.root)

    def import_file(self, copy: Path, namespace: Namespace) -> None:
        original = self.workspace.private.original_of(copy)
        file = (original if original.is_file() else copy).resolve()  # the program may have made it
        if str(file) not in self.sources:
            # Spelt as the script is, so that a diff names it from the same place.
            source = self.sources[str(file)] = Source.read(file)
            if original.drive == Path(self.script.file).drive:
                step = os.path.relpath(original, Path(self.script.file).parent)
                source.path = Path(os.path.normpath(self.script.path.parent / step))
        source = self.sources[str(file)]
        if source.broken and source.path.suffix == ".py":
            line, message, text = source.broken[0]
            raise SyntaxError(message, (source.file, line, 1, text))
        self._execute(source, namespace)

    def _execute(self, source: Source, namespace: Namespace) -> None:
        self.namespaces.setdefault(source.file, namespace)
        self.top_level.run(source, namespace)

    def _watch(self, namespace: Namespace, names: list[str]) -> None:
        for name in names:
            value: Any = namespace.get(name)
            codes = [f.__code__ for f in (value, *inside(value)) if isinstance(f, FunctionType)]
            if isinstance(value, Watched):
                self._watchers[id(namespace), name] = namespace, value
            elif isinstance(value, type):
                self._watch_methods(value)
            elif any(self.is_users(code.co_filename) for code in codes):
                watcher = namespace[name] = Watched(value, lambda: self.top_level.trusted)
                self._watchers[id(namespace), name] = namespace, watcher

    def _watch_methods(self, owner: type) -> None:
        for name, method in [*vars(owner).items()]:
            is_plain = isinstance(method, FunctionType) and not name.startswith("__")
            if is_plain and self.is_users(method.__code__.co_filename):
                watcher = self._methods[owner, name] = Watched(
                    method, lambda: self.top_level.trusted
                )
                setattr(owner, name, watcher)

    def _magic(self, name: str, argument: str, body: str) -> None:
        """The magics that can matter to a function. The rest do nothing."""
        namespace = vars(self.modules["__main__"])
        words = [word.strip("'\"") for word in argument.split() if not word.startswith("-")]
        if name == "cd":
            os.chdir(argument.strip("'\""))
        elif name in ("writefile", "file"):
            with open(words[0], "a" if "-a" in argument.split() else "w", encoding="utf-8") as file:
                file.write(body)
            importlib.invalidate_caches()
        elif name == "run":
            script = Path(words[0]).absolute()
            script = script if script.suffix else script.with_suffix(".py")
            shared = "-i" in argument.split() or script.suffix == ".ipynb"
            own = namespace if shared else {"__name__": "__main__", "__file__": str(script)}
            self.import_file(script, own)
            namespace.update({key: value for key, value in own.items() if key != "__file__"})
            self.top_level.doubts(namespace).update(self.top_level.doubts(own))


def _package(script: Source) -> list[str]:
    """The package that a script lies in, or that its imports say it does."""
    folders = Path(script.file).parents
    depth = next(
        k for k, f in enumerate([*folders, None]) if not f or not (f / "__init__.py").is_file()
    )
    levels = [node.level for node in script.tree.body if isinstance(node, ast.ImportFrom)]
    return [folder.name for folder in folders[: max([depth, *levels])]][::-1]
