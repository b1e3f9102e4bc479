"""Put a program's routines together as a draft, or as a student's skeleton."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from pyport.core.runs import Reference
from pyport.octave.observing import Observations
from pyport.translate.layout import Gap, Line, docstring, module, under
from pyport.translate.program import Program
from pyport.translate.routine import Routine
from pyport.translate.scope import python_name
from pyport.translate.sizes import described


class Draft(NamedTuple):
    text: str
    functions: list[str]  # by their Octave names
    gaps: list[Gap]


def written(
    program: Program, seen: Observations, references: Sequence[Reference], *, blank: bool = False
) -> Draft:
    shapes = {reference.name: described(reference) for reference in references}
    bodies, main = program.translate(seen), program.main
    named = [routine for routine in bodies if routine.node]
    functions, script = [], []
    for routine in named:
        rows = "A table must have more than one row." if routine.needs_rows else ""
        text = f"{_help(routine)}\n\n" + f"{shapes.get(routine.name, '')} {rows}".strip()
        body = [Line("raise NotImplementedError")] if blank else bodies[routine]
        functions += under(_header(routine, program), docstring(text) + body)
    if not main.node and not blank:
        draws = any("plt." in line.code for body in bodies.values() for line in body)
        shown = [Line(), Line("plt.show()")] if draws else []
        script = under('if __name__ == "__main__"', bodies[main] + shown)
    source = module([] if main.node else docstring(_help(main)), functions, script)
    gaps = [line.gap for line in functions + script if line.gap]
    return Draft(source, [routine.name for routine in named], gaps)


def _header(routine: Routine, program: Program) -> str:
    names, required = program.parameters(routine), program.required(routine)
    names[required:] = [f"{name}=None" for name in names[required:]]
    names = ["*varargin" if name.startswith("varargin") else name for name in names]
    return f"def {python_name(routine.name)}({', '.join(names)})"


def _help(routine: Routine) -> str:
    first, _, rest = routine.help.partition("\n")
    first = first.strip().removeprefix(routine.name.upper() + " ")
    return f"{first}\n{textwrap.dedent(rest.expandtabs(4))}" if rest else first
