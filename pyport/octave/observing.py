"""Run a function or a script, and note the class and size of its variables."""

import json
from typing import Any, NamedTuple

from pyport.core.findings import Finding
from pyport.core.runs import Case
from pyport.core.statements import Node, Statement
from pyport.octave import probes, tree
from pyport.octave.calls import DRIVER, failure_from
from pyport.octave.session import Interrupted, Octave
from pyport.octave.source import MFile
from pyport.octave.staging import Copy

_WATCHED = {"eval": "text", "load": "load", "csvread": "csvread", "dlmread": "dlmread"}


class Seen(NamedTuple):
    kind: str  # Octave's class, or "complex"
    size: tuple[int, ...]
    whole: bool
    parts: tuple[tuple[str, "Seen"], ...]  # a struct's fields, or a cell's items under ""
    text: str = ""  # a count of arguments, the code given to `eval`, or the format of a file


# A file's name, where a node starts in it, and what is noted there: a variable, the calls of an
# argument (`f()`), "nargin", "growth", "nan" or a watched function.
Place = tuple[str, int, str]
Observations = dict[Place, list[Seen]]


def observe(
    octave: Octave, file: MFile, cases: list[Case], calls: list[str], seconds: float
) -> Observations | Finding:
    """`calls` are argument lists as text, which unlike cases can hold a function."""
    start = file.header.start if file.header else 0
    places: list[Place] = [(file.path.name, start, f"{name}()") for name in file.parameters]
    family = [member for member in file.family_with("\n".join(calls)) if not member.script]
    texts = {m.place: probes.probed(m.text, noting_kinds(m, places)) for m in family}
    if not file.header:  # its functions get files, so that they are known from its first line on
        own = {
            f.place: probes.probed(f.text, noting_kinds(f, places)) for f in file.local_functions
        }
        texts |= own | {DRIVER: texts.pop(file.place)}
    copy = Copy(octave, file, [*calls, *(member.text for member in family)])
    inputs = tuple(case.arguments for case in cases), tuple(calls)
    job = file.name if file.header else "", len(file.outputs), *inputs, len(places)
    try:
        (notes, failure), _ = copy.do("observe", texts, job, seconds)
    except Interrupted as stop:
        return stop.finding
    if failure:
        return failure_from(failure, family, None if file.header else file)
    observations: Observations = {}
    for number, value, text in json.loads(f"[{notes.rstrip(',')}]"):
        seen = _seen(*value)._replace(text=bytes(text).decode(errors="replace"))
        observations.setdefault(places[number - 1], []).append(seen)
    return observations


def _seen(kind: str, size: list[int], whole: int, parts: list[Any]) -> Seen:
    return Seen(kind, tuple(size), bool(whole), tuple((name, _seen(*part)) for name, part in parts))


def noting_kinds(file: MFile, places: list[Place]) -> probes.Probes:
    counters: dict[str, list[str]] = {}

    def note(statement: Statement, start: int, name: str, value: str) -> str:
        """In a function, a counter soon spares the call. A script might clear its counters."""
        places.append((file.path.name, start, name))
        call, counter = f"pyport_note({len(places)}, {value});", f"pyport_{len(places)}"
        counters.setdefault(statement.function, []).append(f"{counter} = 4")
        return f"if {counter}, {counter}--; {call} end;" if statement.function else call

    def source(node: Node) -> str:
        if isinstance(node, tree.Text):
            return f"char([{' '.join(map(str, node.value.encode()))}])"
        text = file.text[node.span.start : node.span.end]
        return "[]" if "\n" in text else text

    for statement in file.statements:
        node, start, end = statement.node, statement.start, statement.end
        for call in tree.walk(node) if isinstance(node, tree.Assign | tree.Evaluate) else ():
            match call:
                case tree.Index(base=tree.Name(name=name), arguments=(first, *_)) if (
                    name in _WATCHED
                ):
                    value = f"{source(first)}, '{_WATCHED[name]}'"
                    yield start, f" try, {note(statement, call.span.start, name, value)} end; "
                case tree.Index(
                    base=tree.Name(name="max" | "min"), arguments=(tree.Name(name=x), *_)
                ):
                    nan = note(statement, call.span.start, "nan", f"any(isnan({x}(:))), 'text'")
                    yield start, f" if exist('{x}', 'var'), {nan} end; "
        if isinstance(node, tree.Assign) and isinstance(node.targets[0], tree.Index):
            size, grew = (
                f"numel({source(node.targets[0].base)})",
                note(statement, start, "growth", "0"),
            )
            yield start, f" try, pyport_size = {size}; catch, pyport_size = 0; end; "
            yield end, f"; try, if {size} > pyport_size, {grew} end, end;"
        for name in statement.targets if statement.kind == "assign" else ():
            yield end, f"; {note(statement, start, name, name)}"
    for header in file.statements:
        if isinstance(header.node, tree.Function):
            notes = [note(header, header.start, "nargin", "nargin, 'text'")] + [
                f"if nargin >= {count}, {note(header, header.start, name, name)} end;"
                for count, name in enumerate(header.node.parameters, 1)
                if name != "~"
            ]
            declared = " ".join(counters[header.function])
            yield header.end, f"; persistent {declared}; {' '.join(notes)}"
