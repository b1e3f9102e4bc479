"""Decide which function of a port stands for an Octave function: by name, or else by fit."""

import ast
import os
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pyport.core.errors import PyportError
from pyport.core.names import share_a_word
from pyport.core.runs import Failure, Reference
from pyport.parity.findings import AGREES, RIGHT_NUMBERS, WRONG_VALUE
from pyport.parity.trials import Bench, load
from pyport.python.binding import Unbound, bindings
from pyport.python.finding import Candidate, by_name, functions_in, name_score, read_port
from pyport.python.program import Program
from pyport.python.source import Broken, split_port

Port = str | os.PathLike[str] | Callable[..., Any]


class Suspects(NamedTuple):
    """What may stand for the Octave function in one port."""

    candidates: list[Candidate] | Callable[..., Any]
    sure: bool = True  # whether a name settles it
    alone: bool = True  # whether the port is meant for this function only


def port_name(port: Port) -> str:
    return getattr(port, "__name__", "port") if callable(port) else os.fspath(port)


def suspects_in(
    port: Port, references: list[Reference], call_as: str | None
) -> list[tuple[Reference, Suspects | Failure]]:
    """For each reference that this port is meant for, its suspects. Nothing is run."""
    if callable(port):
        return [(_meant(references, port_name(port)), Suspects(port))]
    path, name = split_port(os.fspath(port))
    sources = read_port(path)
    functions = [candidate for source in sources for candidate in functions_in(source)]
    own = functions if path.is_dir() else [c for c in functions if c.source is sources[0]]
    if not name and call_as:
        called = re.findall(r"(\w+)\s*\(", call_as)
        name = next((w for w in called if w in {c.name for c in functions}), "".join(called[:1]))
    if name:
        named = [c for c in own if c.name == name] or [c for c in functions if c.name == name]
        if not named and not path.is_dir() and re.search(rf"\b{name}\b", sources[0].code):
            named = [Candidate(sources[0], name, ast.Pass())]  # imported, or made some other way
        there = ", ".join(candidate.name for candidate in own) or "none"
        absent = Failure("missing", f"{path} has no function {name}. Its functions: {there}.")
        return [(_meant(references, name), Suspects(named) if named else absent)]
    found: list[tuple[Reference, Suspects | Failure]] = []
    for reference in references:
        others = [other.name for other in references if other is not reference]
        # In a folder, a file that is named after the function is the place to look.
        filed = [c for c in own if path.is_dir() and name_score(c.source.path.stem, reference) >= 3]
        named = by_name(filed or own, reference, others)
        named = named or by_name(functions, reference, others) * (not filed)
        sure = bool(named) and name_score(named[0].name, reference) > 1  # more than a synonym
        free = [c for c in filed or own if not any(name_score(c.name, r) for r in references)]
        if not (named or free or others):
            free = [Candidate(s, "", s.broken[0]) for s in sources[:1] if s.broken]
        found.append(
            (reference, Suspects(named if sure else named + free, sure, bool(filed) or not others))
        )
    return found


def _meant(references: list[Reference], name: str) -> Reference:
    """The reference that a function picked by the user is a port of."""
    best = max(name_score(name, reference) for reference in references)
    meant = [reference for reference in references if name_score(name, reference) == best]
    if len(meant) > 1:
        raise PyportError(
            f"cannot tell which function {name} is a port of; choose with --function "
            f"(in Python, function=...) from {', '.join(reference.name for reference in meant)}"
        )
    return meant[0]


def best_fits(
    bench: Bench, candidates: list[Candidate], alone: bool, seconds: float
) -> list[Candidate]:
    """The candidates that fit best. Being right counts for nothing, or a faulty port could hide
    behind a correct function that happens to share its file."""
    if alone and len(candidates) <= 1:
        return candidates
    programs = [Program(candidate.source, candidate.name) for candidate in candidates]
    fits = [
        _fit(bench, candidate, program, alone, seconds / len(candidates))
        for candidate, program in zip(candidates, programs, strict=True)
    ]
    best = [k for k, fit in enumerate(fits) if fit and fit == max(fits)]
    helpers = {node for k in best for _, node in programs[k].definitions()[1:]}
    return [candidates[k] for k in best if candidates[k].node not in helpers]


def _fit(
    bench: Bench, candidate: Candidate, program: Program, alone: bool, seconds: float
) -> tuple[bool, ...]:
    """(takes every argument, has a synonym for a name, gives outputs of the right kind), or ()."""
    named = name_score(candidate.name, bench.reference) > 0
    if isinstance(candidate.node, ast.ClassDef):
        return ()
    namespace = None if isinstance(candidate.node, Broken) else load(program, {}, seconds)
    if not isinstance(namespace, dict):
        return (named, named, False) if named or alone else ()
    try:
        binding = next(bindings(namespace[program.name], bench.arguments))
    except Unbound:
        return (False, named, False) if named else ()
    if not named and 2 * len(binding.left_out) >= max(len(bench.arguments), 1):
        return ()
    trials = bench.search(program, namespace, None, seconds)
    nearness, plausible = 0.0, False
    if not isinstance(trials, Failure) and (nearness := trials[0].score[0]) >= WRONG_VALUE:
        k, run = next(iter(trials[0].runs.items()))
        logical = [getattr(o, "dtype", type(o)) == np.bool_ for o in run.outputs]
        plausible = nearness == AGREES or logical == [
            o.dtype == bool for o in bench.reference.runs[k].outputs
        ]
    # Among the functions of a whole exercise, the right sizes alone could be chance.
    hinted = (
        share_a_word(candidate.name, bench.reference.name)
        or binding.by_name
        and len(binding.slots) > 1
    )
    telling = nearness >= RIGHT_NUMBERS or plausible and hinted
    return (not binding.left_out, named, plausible) if alone or named or telling else ()
