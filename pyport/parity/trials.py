"""Try calls of a port on the reference's cases, and find the one that suits it best."""

import re
import time
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from pyport.core.compare import expectations
from pyport.core.runs import Failure, Reference, Run, Step
from pyport.parity.findings import (
    AGREES,
    FAILED,
    RIGHT_NUMBERS,
    WRONG_VALUE,
    Finding,
    assess,
    split_outputs,
)
from pyport.python.binding import Binding, Style, Unbound, arguments_of, bindings, expression, forms
from pyport.python.calling import Call, OutOfTime, failure_from, time_limit
from pyport.python.program import Program, Trees
from pyport.python.tracing import Probes, Traced, Tracer

Score = tuple[float, ...]

_USES_PANDAS = re.compile(r"\bpandas\b|\.(iloc|to_numpy|columns|values)\b(?!\(\))")
# For each form of call, the signs that a port is written for arrays instead. For a DataFrame, that
# is converting one, or never mentioning one.
_FOR_ARRAYS = {
    "tolist": r"\bnumpy\b",
    "pd.": r"(?s)\.values\b|to_numpy|np\.(as)?array|loadtxt|\A(?!.*(DataFrame|read_|\bdf\b))",
}


class Trial(NamedTuple):
    """One call, on some of the cases."""

    call: Call
    runs: dict[int, Run]  # by the number of the case, in the order tried
    findings: dict[int, Finding]

    @property
    def failing(self) -> int | None:
        return next((k for k, finding in self.findings.items() if finding.nearness < AGREES), None)

    @property
    def hangs(self) -> bool:
        return any(finding.cause == "timeout" for finding in self.findings.values())

    @property
    def score(self) -> Score:
        """Larger is nearer to a match."""
        if self.failing is None:
            return (AGREES, all(finding.cause is None for finding in self.findings.values()))
        finding, failure = self.findings[self.failing], self.runs[self.failing].failure
        got_as_far = failure.line or 0 if failure else 0
        return (finding.nearness, len(self.findings), *finding.score, got_as_far)


class Bench:
    """A reference made ready for any number of ports."""

    def __init__(self, reference: Reference) -> None:
        self.reference = reference
        self.arguments = arguments_of(reference)
        self.expected = [expectations(run) for run in reference.runs]
        sizes = [sum(v.size for v in (*r.case.arguments, *r.outputs)) for r in reference.runs]
        self.in_order = list(range(len(sizes)))
        self.smallest_first = sorted(self.in_order, key=sizes.__getitem__)
        # A table of one column has the right sizes along either axis, so it must not lead.
        tables = [argument for argument in self.arguments if argument.kind == "matrix"]
        full = (
            k
            for k in self.smallest_first
            if all(1 not in t.shapes[k] for t in tables if t.shapes[k:])
        )
        lead = next(full, self.smallest_first[0])
        self.smallest_first.sort(key=lambda k: k != lead)

    def trial(
        self,
        program: Program,
        namespace: dict[str, Any],
        call: Call,
        cases: Iterable[int],
        seconds: float,
        *,
        thorough: bool = False,
        style: Style = None,
    ) -> Trial:
        """Stops at the first case that fails, or if `thorough`, at the first that crashes."""
        trial = Trial(call, {}, {})
        names = self.reference.outputs
        for k in cases:
            case = self.reference.runs[k].case
            try:
                with time_limit(seconds):
                    run = call.run(program, namespace, case, style)
            except OutOfTime as late:  # it rang just as the call ended
                run = Run(case, failure=failure_from(late, program))
            if not run.failure:
                run.outputs = split_outputs(run.outputs[0], names, self.expected[k])
            trial.runs[k], trial.findings[k] = run, assess(run, names, self.expected[k])
            if trial.findings[k].nearness <= (FAILED if thorough else AGREES - 1):
                break
        return trial

    def traced(
        self,
        program: Program,
        call: Call,
        case: int,
        seconds: float,
        swap: Step | None = None,
        *,
        helpers: bool = True,
    ) -> Traced:
        """The trace of one case, as far as the port gets."""
        probes = Probes(program, helpers=helpers)
        tracer = Tracer(probes, swap)
        namespace = load(program, probes.trees, seconds)
        if not isinstance(namespace, Failure):
            self.trial(program, namespace, call, [case], seconds)
        return tracer.take()

    def calls(self, program: Program, namespace: dict[str, Any]) -> Iterator[Call]:
        pandas = bool(_USES_PANDAS.search(program.code))
        seen = set()
        for binding in bindings(namespace[program.name], self.arguments):
            for form in islice(
                forms(self.arguments, pandas=pandas), 4 if binding.second_guess else None
            ):
                text = expression(program.name, binding, form)
                if text not in seen:
                    seen.add(text)
                    yield Call(text, self.arguments, binding)

    def search(
        self, program: Program, namespace: dict[str, Any], given: str | None, seconds: float
    ) -> list[Trial] | Failure:
        """Trials of the possible calls, best first. The search ends at one that matches."""
        calls = (
            [Call(given, self.arguments, Binding())] if given else self.calls(program, namespace)
        )
        trials: list[Trial] = []
        limit, deadline = seconds, time.monotonic() + 1.5 * seconds
        try:
            for call in calls:
                if _would_hide_a_fault(call, trials, program):
                    continue
                trials.append(self.trial(program, namespace, call, self.smallest_first, limit))
                if trials[-1].score == (AGREES, True) and not call.binding.doubtful:
                    return trials[-1:]
                if trials[-1].hangs:
                    limit = seconds / 20  # another form may end at once; do not wait for each
                if limit < seconds and time.monotonic() > deadline:
                    break
        except Unbound as name:
            names = ", ".join(argument.name for argument in self.arguments)
            message = (
                f"{program.name} needs {name}, and Octave's arguments ({names}) have nothing for "
                f"it. Say how to call it, with --as '{program.name}(...)'."
            )
            return Failure("cannot call", message)
        failures = [run.failure for t in trials if "pd." in t.call.text for run in t.runs.values()]
        lacks_pandas = any(failure and failure.cause == "missing package" for failure in failures)
        if lacks_pandas and not re.search(r"np\.(as)?array|loadtxt|np\.mat", program.code):
            return Failure(
                "missing package", "It may need a DataFrame. Install pandas beside pyport."
            )
        return _ranked(trials)


def _would_hide_a_fault(call: Call, earlier: list[Trial], program: Program) -> bool:
    """Whether this form could excuse what a port that is written for arrays does with arrays.

    `theta -= step` leaves a list unchanged, and a DataFrame's std has Octave's divisor.
    """
    if is_usual(call) or not (earlier := [trial for trial in earlier if is_usual(trial.call)]):
        return False
    if any(run.changed for t in earlier for run in t.runs.values() if t.score[0] == RIGHT_NUMBERS):
        return "tolist" not in call.text or "numpy" in program.code
    right_sizes = any(
        trial.score[0] >= WRONG_VALUE
        and all(d.kind != "size" for f in trial.findings.values() for d in f.differences.values())
        for trial in earlier
    )
    return right_sizes and any(
        form in call.text and re.search(sign, program.code) for form, sign in _FOR_ARRAYS.items()
    )


def _ranked(trials: list[Trial]) -> list[Trial]:
    """Best first. An unusual call leads only if it comes nearer, and a hang outranks a crash."""
    hung = next((trial for trial in trials if trial.hangs), None)

    def key(trial: Trial) -> Score:
        plain = not trial.call.binding.second_guess, is_usual(trial.call)
        return trial.score[0], trial is hung, *plain, *trial.score[1:]

    return sorted(trials, key=key, reverse=True)


def is_usual(call: Call) -> bool:
    return not re.search(r"asmatrix|tolist|pd\.|float", call.text)


def load(program: Program, trees: Trees, seconds: float) -> dict[str, Any] | Failure:
    """The namespace that holds the function, or why there is none."""
    try:
        with time_limit(seconds):
            namespace = program.load(trees)
        if program.name not in namespace:
            raise NameError(f"{program.name} is not defined", name=program.name)
    except BaseException as error:
        return failure_from(error, program)
    return namespace
