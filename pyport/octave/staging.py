"""Private copies of users' files, and stand-ins for what would draw, wait or quit."""

import os
import re
import shutil
from pathlib import Path

from pyport.core.errors import PyportError
from pyport.core.files import cannot

MAX_FILES = 10_000
MAX_BYTES = 1_000_000_000

DRAWING = """
    annotation area axes axis bar barh box caxis cla clabel clc clf clim close colorbar colormap
    contour contour3 contourf daspect drawnow errorbar ezplot figure fill fplot gca gcf grid hold
    image imagesc imshow legend line loglog mesh meshc more patch pause pbaspect pcolor pie plot
    plot3 plotyy polar print quiver rectangle refresh rotate3d saveas scatter scatter3 semilogx
    semilogy set shading shg stairs stem subplot surf surfc text title view waitbar
    waitforbuttonpress xlabel xlim xticklabels xticks ylabel ylim yticklabels yticks zlabel zlim
    bar3 compass contourslice ezcontour ezmesh ezsurf feather findobj gco ginput gtext pie3
    plotmatrix sgtitle stem3 surface suptitle trimesh triplot trisurf xline yline zoom
""".split()
# A script's prompts get Enter. A function that waits for a person has no answer to compare.
_PROMPT = (
    "if isempty(getenv('PYPORT_SCRIPT')), error('pyport:stub', '{}'); end; varargout = {{''}};"
)
_FILING = """
    __magick_write__ __mkdir__ audiowrite cd chdir diary dlmread fopen rename rmdir system unlink
""".split()
_STUBS = {
    **dict.fromkeys(DRAWING, "varargout = num2cell(ones(1, nargout));"),
    "axis": "varargout = {[0 1 0 1]}(1:nargout);",
    **dict.fromkeys(("caxis", "clim", "xlim", "ylim", "zlim"), "varargout = {[0 1]}(1:nargout);"),
    "colormap": "varargout = {gray(64)}(1:nargout);",
    "get": "varargout = {pyport_property(varargin{:})};",
    **{
        name: _PROMPT.format(f"it calls {name}, which waits for a person; take that line out")
        for name in ("input", "kbhit", "keyboard", "yes_or_no")
    },
    **{
        name: "error(merge(nargin && isnumeric(varargin{1}) && varargin{1}, 'pyport:stub', "
        f"'pyport:exit'), 'it calls {name}, which ends Octave; take that line out');"
        for name in ("exit", "quit")
    },
    # These are the built-in functions that change files, and those that must see the changes.
    **{
        name: f"args = pyport_paths('{name}', varargin);\n"
        f"[varargout{{1:nargout}}] = builtin('{name}', args{{:}});"
        for name in _FILING
    },
    **{
        name: f"pyport_paths('{name}', varargin);\n[varargout{{1:nargout}}] = "
        f"evalin('caller', 'builtin(\"{name}\", pyport_paths(){{:}})');"
        for name in ("load", "save")
    },
    **{
        name: f"[varargout{{1:nargout}}] = pyport_copy('{name}', varargin{{:}});"
        for name in ("copyfile", "movefile")
    },
}


def write_stubs(folder: Path) -> None:
    folder.mkdir()
    for name, body in _STUBS.items():
        (folder / f"{name}.m").write_text(f"function varargout = {name}(varargin)\n{body}\nend\n")


def stage_code(folder: Path, texts: dict[str, str]) -> None:
    """Write each text at its place in a private copy."""
    for place, text in texts.items():
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        (folder / place).write_text(text, encoding="utf-8", newline="\n")


def stage_data(root: Path, origins: list[Path], code: str, *, whole: bool = False) -> Path:
    """Copy the files that `code` names, or all of the first origin too. Returns that one's copy.

    A name may climb out of its folder, as '../data/a.txt' does, so the copy lies deep in `root`.
    """
    folder = root / "a/b/c/d"
    folder.mkdir(parents=True)
    names = set(re.findall(r"""(?<=['"])[^'"\n]{1,200}(?=['"])|(?<=\bload )[\w./-]+""", code))
    copies = {
        Path(os.path.normpath(folder / name)): origin / name
        for origin in reversed(origins)
        for written in names
        for name in (written.lstrip("/"), written.lstrip("/") + ".mat")
        if os.path.isfile(origin / name)
    }
    for written in names if whole else ():  # folders too, for addpath('../lib')
        if written.startswith("../") and written.strip("./"):
            copies |= _tree(origins[0] / written, Path(os.path.normpath(folder / written)))
    if whole:
        copies |= _tree(origins[0], folder)
    copies = {to: by for to, by in copies.items() if to.is_relative_to(root) and os.path.isfile(by)}
    if sum(source.stat().st_size for source in copies.values()) > MAX_BYTES:
        raise _too_much(origins[0])
    for target, source in copies.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            shutil.copyfile(source, target)
        except OSError as error:
            raise cannot("copy", source, error) from None
    return folder


def _tree(origin: Path, folder: Path) -> dict[Path, Path]:
    copies: dict[Path, Path] = {}
    for parent, folders, files in os.walk(origin):
        folders[:] = [name for name in folders if not name.startswith(".")]
        inside = Path(parent).relative_to(origin)
        copies |= {folder / inside / name: Path(parent, name) for name in files}
        if len(copies) > MAX_FILES:
            raise _too_much(origin)
    return copies


def _too_much(origin: Path) -> PyportError:
    return PyportError(
        f"{origin} is over the limit of {MAX_FILES:,} files or {MAX_BYTES // 10**9} GB; "
        "move the exercise to a folder of its own"
    )
