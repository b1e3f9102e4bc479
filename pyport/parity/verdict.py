"""The verdict on one function, from its trials."""

import ast
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pyport.core.allowance import Allowance
from pyport.core.assessment import Nearness
from pyport.core.calls import Basis, Call, Holder, Ones, Passed, Setting
from pyport.core.causes import PortCause
from pyport.core.compare import TOLERANCE, Mismatch, as_numbers
from pyport.core.findings import Finding
from pyport.core.results import Result, Verdict
from pyport.python.calls.arguments import holds, is_whole
from pyport.python.calls.calling import Style
from pyport.python.calls.guessed import with_forms
from pyport.python.calls.search import Search
from pyport.python.calls.trials import Trial
from pyport.python.reach import Global
from pyport.python.watching import signature

SOLVER_GAP = 0.1  # up to this, two solvers may only have stopped at different points

_NOT_THE_PORTS = (
    PortCause.SKIPPED,
    PortCause.NEVER_DEFINED,
    PortCause.MISSING_PACKAGE,
    PortCause.REFUSED,
    PortCause.PLOT_FAILED,
)


def verdict_of(failure: Finding) -> Verdict:
    return "unchecked" if failure.cause in _NOT_THE_PORTS else "error"


def decide(search: Search, trial: Trial, blank: Result) -> Result:
    errors: dict[str, float] = {}
    for assessment in trial.assessments.values():
        for name, difference in assessment.differences.items():
            errors[name] = max(difference.error, errors.get(name, 0))
    result = replace(
        blank,
        call=_as_made(search, trial),
        cases=len(search.bench.in_order),
        errors={} if trial.nearness is Nearness.FAILED else errors,
        findings=trial.findings,
    )
    if trial.failing is None:
        return _agreed(search, trial, result)
    label = search.bench.reference.runs[trial.failing].case.label
    result = replace(result, case=trial.failing, label=label)
    if trial.nearness < Nearness.RIGHT_NUMBERS and (twin := search.reshaped_twin(trial.call)):
        slip = Finding(PortCause.TWO_WAYS, {"call": twin})
        return replace(result, findings=(slip, *trial.findings))
    if trial.nearness < Nearness.RIGHT_NUMBERS and (absent := _unknown(search, trial.call)):
        facts = {"function": trial.call.function, "absent": absent}
        return replace(result, findings=(Finding(PortCause.OTHER_INPUTS, facts),))
    if trial.nearness is Nearness.FAILED:
        return _failed(search, trial, result)
    return _differs(search, trial, result)


def hinted(result: Result, trial: Trial, other: Trial) -> Result:
    """The result, given that another form of call comes nearer."""
    if other.nearness < Nearness.RIGHT_NUMBERS:
        runs = Finding(PortCause.RUNS_AS, {"call": other.call})
        unsure = result.has(PortCause.GUESS_FAILED)
        return replace(result, findings=(*result.findings, runs)) if unsure else result
    hint = Finding(PortCause.OTHER_FORM, {"call": other.call})
    forms = [passed.form for passed in other.call.passed]
    # To work along the wrong axis is also to be right for the transposed table.
    only_turned = all(form.holder is Holder.ARRAY and form.ones is Ones.OCTAVES for form in forms)
    ran_as_guessed = trial.call.basis is Basis.GUESSED and trial.nearness is not Nearness.FAILED
    if other.failing is not None or only_turned and ran_as_guessed:
        return replace(result, verdict="differ", findings=(*result.findings, hint))
    return replace(result, verdict="unchecked", findings=(hint, *trial.findings))


def with_a_global(search: Search, trial: Trial, result: Result) -> Iterator[Result]:
    """The result if the global that a skipped statement never set stands for an argument."""
    name = result.findings[0].facts["name"]
    if reads := [read for read in search.subject.reach.reads if read.name == name]:
        yield replace(result, verdict="differ", findings=(_reading(reads, trial.call),))


def _agreed(search: Search, trial: Trial, result: Result) -> Result:
    if trial.findings and search.bench.reference.solver:
        gap = max(d.gap for a in trial.assessments.values() for d in a.differences.values())
        return replace(result, findings=(Finding(PortCause.UNFINISHED, {"gap": gap}),))
    if trial.findings:
        return replace(result, findings=trial.findings[:1])
    if trial.call.doubtful:
        return replace(result, findings=(Finding(PortCause.ARGUMENT_ORDER),))
    assessments = trial.assessments.values()
    compared = sum(d.compared for a in assessments for d in a.differences.values())
    if not compared:
        return replace(result, findings=(Finding(PortCause.NOTHING_COMPARED),), errors={})
    remarks = []
    if trial.call.basis is Basis.GUESSED and (skip := search.subject.lost_call):
        facts: dict[str, object] = {"place": search.subject.place(skip.file, skip.line)}
        if outdated := search.outdated_form():
            facts |= {"call": outdated.call, "error": outdated.findings[0].facts["error"]}
            return replace(result, findings=(Finding(PortCause.FORM_UNKNOWN, facts),))
        remarks.append(Finding(PortCause.CALL_NOT_REACHED, facts))
    if sites := search.bench.reference.unreached:
        remarks.append(Finding(PortCause.UNREACHED, {"sites": sites}))
    if trial.call.left_out:
        remarks.append(Finding(PortCause.LEFT_OUT, {"left_out": trial.call.left_out}))
    if any(assessment.extras for assessment in assessments):
        remarks.append(Finding(PortCause.EXTRA_OUTPUTS))
    loose = max(result.errors.values()) > TOLERANCE
    allowed = Allowance(
        result.allowed.conventions, search.bench.leeway.tolerance if loose else None
    )
    return replace(
        result, verdict="match", compared=compared, findings=(*remarks,), allowed=allowed
    )


def hazards(search: Search, trial: Trial) -> list[Finding]:
    """What a port that matches takes for granted."""
    bench, found = search.bench, []

    def first_fault(k: int, style: Style) -> Finding | None:
        again = bench.trial(search.subject, trial.call, [k], search.seconds, style=style)
        return None if again.failing is None else again.findings[0]

    broken = set()
    for k in bench.hazards:
        structure = bench.reference.runs[k].case.breaks
        if structure not in broken and (fault := first_fault(k, Style.PLAIN)):
            broken.add(structure)
            found.append(Finding(PortCause.ASSUMES, {"structure": structure, "finding": fault}))
    tried = {passed.argument for passed in trial.call.passed if passed.form.dtype}
    for k in bench.smallest_first:
        pairs = zip(bench.arguments, bench.reference.runs[k].case.arguments, strict=False)
        whole = [
            a.name for a, v in pairs if a.is_array and not a.logical and is_whole(np.asarray(v))
        ]
        if not tried.issuperset(whole):
            tried.update(whole)
            if fault := first_fault(k, Style.INTEGERS):
                return [
                    *found,
                    Finding(PortCause.INTEGER_HAZARD, {"names": whole, "finding": fault}),
                ]
    return found


def _failed(search: Search, trial: Trial, result: Result) -> Result:
    failure, call = trial.findings[0], trial.call
    if failure.cause is PortCause.EXCEPTION and not failure.line:
        return replace(result, findings=(Finding(PortCause.BAD_CALL, failure.facts),))
    if failure.cause is PortCause.TIMEOUT and _uses_a_solver(search):
        return result  # another solver may only be slower
    reads = _globals(search, call) if failure.facts.get("of_form") else []
    # Until one case has run, nothing shows that a guessed call is the one meant.
    ran = any(a.nearness >= Nearness.WRONG_VALUE for a in trial.assessments.values())
    untested = call.basis is Basis.GUESSED and not ran
    if failure.facts.get("of_form") and not reads and (untested or _has_settings(call)):
        return replace(result, findings=(replace(failure, cause=PortCause.GUESS_FAILED),))
    return replace(result, verdict=verdict_of(failure), findings=(*reads, failure))


def _differs(search: Search, trial: Trial, result: Result) -> Result:
    findings, call = list(trial.findings), trial.call
    later = [f for a in trial.assessments.values() for f in a.findings]
    changed = [finding for finding in later if finding.cause is PortCause.CHANGED_ARGUMENT]
    if changed and not any(finding in findings for finding in changed):
        findings.append(changed[0])
    if trial.nearness <= Nearness.WRONG_VALUE:
        if _has_settings(call):
            return replace(result, findings=(_own_settings(search, call), *findings))
        reads = _globals(search, call)
        if call.left_out and not reads:
            reads = [Finding(PortCause.MISSING_ARGUMENT, {"left_out": call.left_out})]
        findings[:0] = reads
    differences = [d for a in trial.assessments.values() for d in a.differences.values() if d.kind]
    only_values = {finding.cause for finding in findings} == {PortCause.WRONG_VALUE}
    if only_values and all(d.kind in (Mismatch.VALUE, Mismatch.ROUNDING) for d in differences):
        gap = max(difference.gap for difference in differences)
        if gap < np.inf and _uses_a_solver(search):
            findings.append(Finding(PortCause.SOLVER, {"gap": gap}))
            if gap <= SOLVER_GAP and not search.bench.leeway.tolerance:
                return replace(result, findings=tuple(findings[::-1]))
    return replace(result, verdict="differ", findings=tuple(findings))


def _unknown(search: Search, call: Call) -> list[str]:
    """Octave's arrays that it does not take, and has no variable or global for either."""
    same = search.bench.synonyms.same_variable
    nodes = (node for _, function in search.subject.definitions for node in ast.walk(function))
    own = {node.id for node in nodes if isinstance(node, ast.Name)}
    own -= signature(search.subject.function).parameters.keys()
    arrays = [a.name for a in search.bench.arguments if a.is_array and a.name in call.left_out]
    absent = [name for name in arrays if not any(same(name, other) for other in own)]
    return absent or _for_numbers(search, call)


def _for_numbers(search: Search, call: Call) -> list[str]:
    """The arrays that a guess passes where the program, beside its arrays, passes one number."""
    arrays = {argument.name for argument in search.bench.arguments if argument.is_array}
    slots = zip(signature(search.subject.function).parameters, call.slots, strict=False)
    passed = {s.keyword or p: s.value.argument for p, s in slots if isinstance(s.value, Passed)}
    for sighting in search.subject.sightings[:1] if call.basis is Basis.GUESSED else ():
        if any(seen.holder for seen in sighting.arguments.values()):
            numbers = (p for p, seen in sighting.arguments.items() if seen.number is not None)
            return [passed[p] for p in numbers if passed.get(p) in arrays]
    return []


def _has_settings(call: Call) -> bool:
    """Whether it passes a number that Octave has no counterpart for, such as a separate bias."""
    return any(isinstance(slot.value, Setting) and slot.value.is_number for slot in call.slots)


def _own_settings(search: Search, call: Call) -> Finding:
    names = [argument.name for argument in search.bench.arguments]
    parameters = list(signature(search.subject.function).parameters)
    facts = {"function": call.function, "parameters": parameters, "names": names}
    return Finding(PortCause.OWN_SETTINGS, facts)


def _globals(search: Search, call: Call) -> list[Finding]:
    """The program's own data, where the function reads that in place of an argument."""
    subject, same = search.subject, search.bench.synonyms.same_variable
    arrays = [seen for sighting in subject.sightings for seen in sighting.arguments.values()]
    sizes = {length for seen in arrays for length in seen.shape} - {1}
    sizes |= {
        len(v) for v in subject.namespace.values() if isinstance(v, np.ndarray) and v.ndim == 2
    }
    names = [argument.name for argument in search.bench.arguments]
    reads = []
    for read in subject.reach.reads:
        value = read.namespace.get(read.name)
        if callable(value) or value is None or as_numbers(value) is None:
            continue
        is_size = isinstance(value, int | float) and value in sizes
        if is_size or any(same(read.name, name) for name in names):
            reads.append(read)
    if not reads:
        return []
    return [_reading(reads, call)]


def _reading(reads: list[Global], call: Call) -> Finding:
    facts = {"names": list({read.name: None for read in reads}), "left_out": call.left_out}
    return Finding(PortCause.USES_GLOBAL, facts, reads[0].file, reads[0].line)


def _uses_a_solver(search: Search) -> bool:
    values = [read.namespace.get(read.name) for read in search.subject.reach.reads]
    homes = [getattr(v, "__module__", None) or getattr(v, "__name__", "") for v in values]
    solvers = ("scipy.optimize", "scipy.integrate", "scipy.sparse.linalg", "sklearn")
    return search.bench.reference.solver or any(str(home).startswith(solvers) for home in homes)


def _as_made(search: Search, trial: Trial) -> Call:
    """The call, with integer types only where the cases that it stands for had them."""
    bench = search.bench
    shown = bench.in_order if trial.failing is None else [trial.failing]
    names = [argument.name for argument in bench.arguments]
    cases = [dict(zip(names, bench.reference.runs[k].case.arguments, strict=False)) for k in shown]
    forms = {
        name: form._replace(dtype=None)
        for name, form, _ in trial.call.passed
        if not all(holds(form.dtype, case[name]) for case in cases if name in case)
    }
    return with_forms(trial.call, forms)
