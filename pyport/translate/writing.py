"""Put a program's routines together as a draft, or as a student's skeleton."""

import sys
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from pyport.core.runs import Reference
from pyport.octave.observing import Observations
from pyport.translate import layout
from pyport.translate.program import Program
from pyport.translate.scope import Gap, Line, Routine, indented, python_name
from pyport.translate.sizes import described


class Draft(NamedTuple):
    text: str
    functions: list[str]  # by their Octave names
    gaps: list[Gap]


def written(
    program: Program, seen: Observations, references: Sequence[Reference], *, blank: bool = False
) -> Draft:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + 20_000)  # `ast` recurses into each term of a sum
    try:
        return _written(program, seen, {r.name: described(r) for r in references}, blank)
    finally:
        sys.setrecursionlimit(limit)


def _written(program: Program, seen: Observations, shapes: dict[str, str], blank: bool) -> Draft:
    bodies, main = program.translate(seen), program.main
    functions = [routine for routine in bodies if routine.node]
    parts = []
    for routine in functions:
        lines = [Line("raise NotImplementedError")] if blank else bodies[routine].lines
        text = [*_help(routine), "", shapes.get(routine.name, "")]
        body = indented([*layout.quotation(text), *lines])
        parts.append(layout.without_unused([Line(_header(routine, program)), *body]))
    if not main.node and not blank:
        lines = bodies[main].lines
        draws = any("plt." in line.code for body in bodies.values() for line in body.lines)
        parts.append(layout.script([*lines, Line(), Line("plt.show()")] if draws else lines))
    source = layout.module([] if main.node else _help(main), parts)
    gaps = [line.gap for part in parts for line in part if line.gap]
    return Draft(source, [routine.name for routine in functions], gaps)


def _header(routine: Routine, program: Program) -> str:
    names = [program.variable(name) for name in routine.parameters]
    names = [f"_{k}" if name == "~" else name for k, name in enumerate(names, 1)]
    required = program.required(routine)
    names[required:] = [f"{name}=None" for name in names[required:]]
    names = ["*varargin" if name.startswith("varargin") else name for name in names]
    return f"def {python_name(routine.name)}({', '.join(names)}):"


def _help(routine: Routine) -> list[str]:
    first, _, rest = "\n".join(comment.text for comment in routine.help).partition("\n")
    first = first.strip().removeprefix(routine.name.upper() + " ")
    return [first, *textwrap.dedent(rest.expandtabs(4)).split("\n")] if rest else [first]
