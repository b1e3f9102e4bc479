"""Add probes to a private copy of a `.m` file. Every statement stays on its own line."""

from pyport.core.runs import Site
from pyport.octave.source import MFile


def traced(file: MFile, sites: list[Site], *, counts_passes: bool) -> str:
    """The text with a probe after each assignment. Each probe's site is added to `sites`."""
    inserts = []
    in_loop = False
    for statement in file.statements:
        if statement.kind == "function":
            inserts.append((statement.end, "; global pyport_seen;"))
        elif statement.kind == "assign":
            for variable in statement.targets:
                sites.append(Site(file.path.name, statement.line, variable))
                slot = f"pyport_seen{{{len(sites)}}}"
                # Letting go of the last value first saves `x(i) = ...` from copying all of x.
                inserts.append((statement.start, f" {slot} = {{}}; "))
                inserts.append((statement.end, f"; {slot} = {{{variable}}};"))
        elif counts_passes and statement.function == file.declared and statement.loops == 0:
            if statement.kind == "loop":
                inserts.append((statement.end, "; pyport_trace('pass');"))
            elif in_loop:
                inserts.append((statement.end, "; pyport_trace('leave');"))
            in_loop = statement.kind == "loop"
    return _insert(file.text, inserts)


def watched(file: MFile, number: int) -> str:
    """The text with a probe that hands the function's arguments to pyport_calls."""
    assert file.header
    names = [{"~": "[]", "varargin": "varargin{:}"}.get(name, name) for name in file.parameters]
    branches = "".join(
        f"if nargin {'>=' if 'varargin{:}' in names[:count] else '=='} {count}, "
        f"pyport_calls({number}, {{{', '.join(names[:count])}}}); else"
        for count in range(len(names), -1, -1)
    )
    return _insert(file.text, [(file.header.end, f"; {branches}, end;")])


def _insert(text: str, inserts: list[tuple[int, str]]) -> str:
    parts, done = [], 0
    for at, code in sorted(inserts, key=lambda insert: insert[0]):
        parts += [text[done:at], code]
        done = at
    return "".join(parts) + text[done:]
