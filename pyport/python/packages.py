"""Find a package of the user's own that is on no path.

An editor puts its project's folder on the path, and a folder that is handed in is often renamed.
"""

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path

from pyport.python.finding import functions_in
from pyport.python.source import Source

LEVELS = 4  # of folders around a file, its own among them


def own_package(name: str, sources: Iterable[Source]) -> Path | None:
    """The folder that these files mean by this name."""
    for source in (source for source in sources if name in source.imports):
        folders = Path(source.file).parents[:LEVELS]
        for within, wanted in _imports(source, name):
            modules = [["__init__"], within, *([*within, one] for one in wanted)]
            for folder in folders:
                if any(_file(folder / name, module).is_file() for module in modules if module):
                    return folder / name
            # Under another name, it must lead to a file beside this one that has what is wanted.
            for folder in folders if within and wanted else ():
                file = _file(folder, within)
                if file.parent == folders[0] and file.is_file() and wanted <= _offered(file):
                    return folder
    return None


def _imports(source: Source, name: str) -> Iterator[tuple[list[str], set[str]]]:
    """For each import from this package, the module within it and the names that are taken."""
    for node in ast.walk(source.tree):
        match node:
            case ast.ImportFrom(str(module), aliases, 0):
                wanted = {alias.name for alias in aliases}
            case ast.alias(module):
                wanted = set()
            case _:
                continue
        top, *within = module.split(".")
        if top == name:
            yield within, wanted


def _offered(file: Path) -> set[str]:
    return {"*", *(function.name for function in functions_in(Source.read(file)))}


def _file(folder: Path, module: list[str]) -> Path:
    return folder.joinpath(*module[:-1], f"{module[-1]}.py")
