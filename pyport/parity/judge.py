"""Give the verdict on one function of one port. This runs in the port's own process."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from pyport.core.compare import as_numbers
from pyport.core.results import Evidence, Result
from pyport.core.runs import Failure, Run
from pyport.explain.explain import explain
from pyport.explain.places import python_place
from pyport.parity.findings import FAILED, WRONG_VALUE
from pyport.parity.suspects import Suspects, best_fits
from pyport.parity.trials import Bench, Trial, load
from pyport.python.binding import is_whole
from pyport.python.calling import syntax_failure
from pyport.python.finding import Candidate
from pyport.python.program import ObjectProgram, Program
from pyport.python.source import Broken


class Options(NamedTuple):
    seconds: float
    call_as: str | None = None
    explain: bool = True
    evidence: bool = False  # whether to keep one case of both languages
    trace: bool = False  # whether that includes the port's trace


def judge(bench: Bench, suspects: Suspects, blank: Result, options: Options) -> Iterator[Result]:
    """The verdict, and then the same verdict with its explanation."""
    if callable(suspects.candidates):
        yield from _judge(bench, ObjectProgram(suspects.candidates), blank, options)
        return
    candidates = suspects.candidates
    if not suspects.sure:
        candidates = best_fits(bench, candidates, suspects.alone, options.seconds)
    if len(candidates) != 1:
        yield _no_function(blank, candidates)
        return
    source, name, node = candidates[0]
    program = Program(source, name)
    if isinstance(node, Broken):
        yield _failed(blank, program, syntax_failure(source.file, node))
    else:
        yield from _judge(bench, program, blank, options)


def _judge(bench: Bench, program: Program, blank: Result, options: Options) -> Iterator[Result]:
    namespace = load(program, {}, options.seconds)
    if isinstance(namespace, Failure):
        yield _failed(blank, program, namespace)
        return
    trials = bench.search(program, namespace, options.call_as, options.seconds)
    if isinstance(trials, Failure):
        yield replace(blank, cause=trials.cause, message=trials.message)
        return
    trial = trials[0]
    result = _verdict(bench, program, blank, trial)
    if trial.failing is not None and result.cause not in ("timeout", "memory"):
        yield result
        # Tell it on the first case that fails, which is the user's own if that does.
        again = bench.trial(
            program, namespace, trial.call, bench.in_order, options.seconds, thorough=True
        )
        trial = trial if again.failing is None else again
        result = _verdict(bench, program, blank, trial)
    shown = trial.failing or 0
    if options.evidence and shown in trial.runs:
        run = trial.runs[shown]
        python = Run(run.case, [as_numbers(output) for output in run.outputs])
        if options.trace and result.verdict != "error" and bench.reference.runs[shown].trace:
            python.trace = bench.traced(
                program, trial.call, shown, options.seconds, helpers=False
            ).steps
        result.evidence = Evidence(program.sources[program.main], program.name, shown, python)
    yield result
    if options.explain and result.verdict == "match":
        yield _with_hazard(bench, program, namespace, trial, result, options.seconds)
    elif options.explain and result.verdict != "unchecked":
        yield from explain(bench, program, namespace, [trial, *trials[1:]], result, options.seconds)


def _verdict(bench: Bench, program: Program, blank: Result, trial: Trial) -> Result:
    result = replace(blank, call=trial.call.text, errors={})
    for finding in trial.findings.values():
        for name, difference in finding.differences.items():
            result.errors[name] = max(difference.error, result.errors.get(name, 0))
    if trial.failing is None:
        return _agreed(bench, result, trial)
    finding, run = trial.findings[trial.failing], trial.runs[trial.failing]
    if (
        run.failure
        and not run.failure.line
        and run.failure.cause in ("exception", "missing global")
    ):
        message = f"The call {trial.call.text} fails. {run.failure.message} Correct it with --as."
        return replace(result, cause="cannot call", message=message, errors={})
    if run.failure:
        result = _failed(result, program, run.failure)
    else:
        result = replace(result, verdict="differ", cause=finding.cause, message=finding.message)
    if finding.nearness > FAILED or result.cause == "exception":
        result.message += f"\nCase: {run.case.label}."
    if trial.call.binding.left_out and finding.nearness <= WRONG_VALUE and not run.failure:
        result.cause = "missing argument"
        result.message += f"\nIt does not take Octave's {' or '.join(trial.call.binding.left_out)}."
    return result


def _agreed(bench: Bench, result: Result, trial: Trial) -> Result:
    findings = trial.findings.values()
    if doubt := next((finding for finding in findings if finding.cause), None):
        return replace(result, cause=doubt.cause, message=doubt.message)
    if trial.call.binding.doubtful:
        message = (
            "It agrees in this call, but its names do not show that this order of arguments is "
            "the one meant. If it is, give the call with --as."
        )
        return replace(result, cause="argument order", message=message)
    count = sum(d.compared for finding in findings for d in finding.differences.values())
    if not count:
        message = (
            "Octave's outputs are all empty or NaN, so nothing was compared. Try other inputs."
        )
        return replace(result, cause="nothing compared", message=message, errors={})
    cases = len(findings)
    notes = [
        f"{count:,} number{'s agree' if count > 1 else ' agrees'}, in {cases} "
        f"case{'s' * (cases > 1)}."
    ]
    if trial.call.binding.left_out:
        notes.append(
            f"It does not take {' or '.join(trial.call.binding.left_out)}, so other values may "
            "differ."
        )
    if len(trial.runs[0].outputs) > len(bench.reference.outputs):
        notes.append("It returns more outputs than Octave; the extra ones were not compared.")
    for sign, kind in (("np.asmatrix", "np.matrix"), ("pd.DataFrame", "DataFrame")):
        if sign in trial.call.text:
            notes.append(f"It agrees when given {kind} arguments, and not with plain arrays.")
    return replace(result, verdict="match", message="\n".join(notes))


def _with_hazard(
    bench: Bench,
    program: Program,
    namespace: dict[str, Any],
    trial: Trial,
    result: Result,
    seconds: float,
) -> Result:
    """Say so if the port goes wrong when whole numbers come as integer arrays."""
    tried: set[str] = set()
    for k in bench.smallest_first:
        arguments = bench.reference.runs[k].case.arguments
        whole = [
            a.name
            for a, v in zip(bench.arguments, arguments, strict=False)
            if v.size > 1 and is_whole(v)
        ]
        if not tried.issuperset(whole):
            tried.update(whole)
            again = bench.trial(program, namespace, trial.call, [k], seconds, style="integers")
            if again.failing is not None:
                hazard = (
                    f"Hazard: it truncates or fails if {' or '.join(whole)} arrives as an integer "
                    f"array. {again.findings[k].message} Convert with np.array(..., dtype=float)."
                )
                return replace(
                    result, cause="integer hazard", message=f"{result.message}\n{hazard}"
                )
    return result


def _no_function(blank: Result, candidates: list[Candidate]) -> Result:
    if candidates:
        choices = ", ".join(f"{c.source.path}:{c.name}" for c in candidates)
        message = f"Several functions could be the port. Name one of: {choices}"
        return replace(blank, cause="ambiguous", message=message)
    message = (
        f"No function here has a name like {blank.function}, or its arguments and outputs. "
        "Port it, or name it as FILE.py:function."
    )
    return replace(blank, cause="missing", message=message)


def _failed(blank: Result, program: Program, failure: Failure) -> Result:
    place = python_place(program, failure.file, failure.line)
    return replace(
        blank,
        verdict="error",
        cause=failure.cause,
        message=failure.message,
        python=place,
        errors={},
    )
