"""Stand-ins for what would draw, wait, quit or change a file."""

from pathlib import Path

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
