"""Put a program's routines together as a draft, or as a student's skeleton."""

import sys
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyport.core.runs import Reference
from pyport.octave.observing import Observations
from pyport.translate import layout
from pyport.translate.program import Program
from pyport.translate.scope import Gap, Line, Routine, indented, python_name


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
        return _written(program, seen, {r.name: _shapes(r) for r in references}, blank)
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


def _shapes(reference: Reference) -> str:
    """The shapes of arguments and outputs. Sizes that were equal in every run share a letter."""
    runs = [] if reference.script else reference.runs
    columns = [
        *zip(
            reference.parameters,
            zip(*(run.case.arguments for run in runs), strict=False),
            strict=False,
        ),
        *zip(reference.outputs, zip(*(run.outputs for run in runs), strict=True), strict=False),
    ]
    arrays = [
        (n, v) for n, v in columns if all(isinstance(a, np.ndarray) and a.ndim == 2 for a in v)
    ]
    letters = (letter for letter in "mnkpqrstuvwabcdefgh" if letter not in dict(columns))
    labels = {
        tuple(a.item() for a in values): python_name(name)
        for name, values in arrays
        if name in reference.parameters and all(a.size == 1 for a in values)
    }
    groups: dict[str, dict[str, None]] = {}
    for name, values in arrays:
        sides = [side for side in zip(*(a.shape for a in values), strict=True) if set(side) != {1}]
        sides = (
            [tuple(a.size for a in values)]
            if sides and all(1 in a.shape for a in values)
            else sides
        )
        for side in sides:
            labels[side] = labels.get(side) or next(letters, "?")
        shape = ", ".join(labels[side] for side in sides) + "," * (len(sides) == 1)
        groups.setdefault(f"({shape})" if sides else "a number", {})[python_name(name)] = None
    clauses = (
        f"{', '.join(names)} {'is' if len(names) == 1 else 'are'} {shape}".replace(
            "are a number", "are numbers"
        )
        for shape, names in groups.items()
    )
    return "; ".join(clauses) + "." * bool(groups)
