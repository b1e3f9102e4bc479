"""Read a user's Octave file and its port, and set them side by side without running either."""

from pathlib import Path

from pyport.core.errors import PyportError
from pyport.core.findings import Finding
from pyport.course.names import SYNONYMS
from pyport.octave.source import MFile
from pyport.parity.references.live import describe
from pyport.parity.scripts.judge import script_in
from pyport.parity.suspects import Lineup
from pyport.python.finding import Work, functions_in
from pyport.python.source import Broken, Source, split_port
from pyport.view import script_causes
from pyport.view.listing import Listing, facing, listings
from pyport.view.passages import Passage, octave_passages, python_passage_at, python_passages


def read_original(path: Path) -> MFile:
    if path.suffix != ".m":
        raise PyportError(f"{path} is not a .m file; name the Octave file first")
    original = MFile(path)
    if not original.statements:
        raise PyportError(f"{path} has no code; give a function or a script")
    return original


def pair_listings(original: MFile, port: str) -> list[Listing]:
    """Of a function's file; or of a script, and then of each function that it calls."""
    path, function = split_port(port)
    if not path.exists():
        raise PyportError(f"cannot read {path}: no such file or folder; check the path")
    work = Work(path, Path.cwd())
    if not work.sources:
        raise PyportError(f"{path} has no Python file or notebook; give the port's folder")
    if function:
        sources = [source for source in work.sources if function in python_passages(source)]
        if not sources:
            raise PyportError(f"{path} has no function {function}; check its name")
        return listings(original.text, str(original.path), sources[0], function)
    if original.header and work.folder:
        return _ported([original], work.sources)
    source = script_in(work, original.name, SYNONYMS)
    if isinstance(source, Finding):
        raise PyportError(f"{path}: {script_causes.worded(source)[1]}")
    if source.broken and not source.tree.body:
        line, message, _ = source.broken[0]
        raise PyportError(
            f"{source.path}, line {line}: Python cannot read it ({message}); correct that line"
        )
    called = [] if original.header else [file for file in original.family if file.header]
    return listings(original.text, str(original.path), source) + _ported(called, work.sources)


def _ported(files: list[MFile], sources: list[Source]) -> list[Listing]:
    """Each function beside the one that `check` would take for its port, or beside nothing."""
    references = list(map(describe, files))
    lineup = Lineup(references, SYNONYMS)
    candidates = [candidate for source in sources for candidate in functions_in(source)]
    found = []
    for file, reference in zip(files, references, strict=True):
        picked, python = lineup.pick(reference, candidates, []), Passage("")
        if not isinstance(picked, Finding):
            source, _, node, _ = picked.candidates[0]
            python = python_passage_at(
                source, node.line if isinstance(node, Broken) else node.lineno
            )
        octave = next(iter(octave_passages(file.text, str(file.path)).values()))
        found.append(facing(octave, python)._replace(name=file.name))
    return found
