"""Judge the port of a whole script: its verdict, then its explanation, in the port's process."""

import ast
import traceback
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from pyport.core.causes import PortCause
from pyport.core.findings import Finding
from pyport.core.names import Likeness, Synonyms
from pyport.core.results import Result
from pyport.parity.judge import Options
from pyport.parity.scripts.causes import ScriptCause
from pyport.parity.scripts.inquiry import Inquiry
from pyport.parity.scripts.verdict import Examined
from pyport.parity.scripts.wanted import Script
from pyport.python.finding import Work
from pyport.python.program import Program, Workspace
from pyport.python.scripts.whole import WholeRun
from pyport.python.source import Source

_NO_FAULTS = (PortCause.SOLVER, PortCause.CONVENTION)


def judge_script(
    blank: Result,
    script: Script,
    work: Work,
    workspace: Workspace,
    synonyms: Synonyms,
    options: Options,
) -> Iterator[Result]:
    """The same result with ever more to say. A fault of ours in that costs only the rest."""
    source = script_in(work, script.reference.name, synonyms)
    if isinstance(source, Finding):
        yield replace(blank, findings=(source,))
        return
    allowed = options.allowed.over(script.reference.allowed).conventions
    blank, seconds = replace(blank, definition=source.place(1)), options.seconds

    def examine(sources: Mapping[str, Source]) -> Examined:
        program = Program(workspace, sources.get(source.file, source), seconds)
        program.sources.update(sources)
        run = WholeRun(program, work.folder, seconds, script.most_numbers)
        return Examined(script, run, allowed)

    examined = examine({})
    result = examined.verdict(blank)
    yield result
    if not examined.run.failures:  # an edit may make a loop endless
        seconds = min(seconds, 1 + 5 * examined.run.seconds)
    try:
        if options.evidence or options.explain and examined.open:
            inquiry = Inquiry(examined, examine, synonyms)
            yield from _explained(result, blank, examined, inquiry, options)
    except Exception:
        fault = Finding(PortCause.EXPLAINER_FAULT, {"traceback": traceback.format_exc()})
        yield replace(result, findings=(*result.findings, fault))


def _explained(
    result: Result, blank: Result, examined: Examined, inquiry: Inquiry, options: Options
) -> Iterator[Result]:
    quick = examined.run.seconds < options.seconds / 4  # enough to be run over and over
    if options.explain and result.verdict == "differ":
        result = replace(result, explanation=inquiry.placed(result.explanation, quick=quick))
        yield result
    curable = not examined.crash or examined.crash[1].cause is PortCause.EXCEPTION
    curable &= result.findings[:1] != () and result.findings[0].cause not in _NO_FAULTS
    if options.explain and curable and quick:
        share = 0.1 if result.verdict == "unchecked" else 0.5  # most such ports have no fault
        explanation = inquiry.mended(result.explanation, share * options.seconds)
        if explanation.faults:  # which may have shown that a result differs
            result = replace(examined.verdict(blank), explanation=explanation)
            yield result
    if options.evidence and not result.has(ScriptCause.STOPPED):
        yield replace(result, evidence=inquiry.evidence(result.explanation.parting))


def script_in(work: Work, name: str, synonyms: Synonyms) -> Source | Finding:
    """In a folder: the file that is named like the Octave script, or else its only script."""
    if not work.folder:
        return work.sources[0]
    scripts = [source for source in work.sources if _does_something(source)]
    likeness = {source: synonyms.likeness(source.path.stem, name) for source in scripts}
    best = max(likeness.values(), default=Likeness.NONE)
    if best >= Likeness.SAME_BUT_FILLER:
        scripts = [source for source in scripts if likeness[source] is best]
    else:
        imported = {module for source in work.sources for module in source.imports}
        scripts = [source for source in scripts if Path(source.file).stem not in imported]
    if not scripts:
        return Finding(ScriptCause.NO_SCRIPT, {"script": name})
    if scripts[1:]:
        return Finding(ScriptCause.WHICH_SCRIPT, {"choices": [str(s.path) for s in scripts]})
    return scripts[0]


def _does_something(source: Source) -> bool:
    """Whether it has more than imports, definitions and constants."""
    plain = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef
    return bool(source.broken) or any(
        not isinstance(node, plain) and not isinstance(getattr(node, "value", None), ast.Constant)
        for node in source.tree.body
    )
