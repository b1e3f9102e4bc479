"""Find the calls on which a port's verdict rests: given, observed, or else plain guesses."""

import time
from collections.abc import Iterable, Iterator

from pyport.core.assessment import Nearness
from pyport.core.calls import Basis, Call, Holder, Ones
from pyport.core.causes import PortCause
from pyport.core.findings import Finding
from pyport.python.calls.arguments import Kind
from pyport.python.calls.binding import bindings
from pyport.python.calls.guessed import held_calls, laid_out_calls, plain_calls, retyped, with_forms
from pyport.python.calls.observed import observed_calls, without_options
from pyport.python.calls.trials import Bench, Score, Trial
from pyport.python.subject import Subject
from pyport.python.watching import signature


class Search:
    """`groups` has a list of calls for each way in which the port is called.

    The port matches if, in every group, one call does.
    """

    def __init__(self, bench: Bench, subject: Subject, given: str | None, seconds: float) -> None:
        self.bench, self.subject, self.seconds = bench, subject, seconds
        self.unbound: Finding | None = None  # why there is no call, if there is none
        self.groups = (
            [[Call(subject.name, Basis.GIVEN, expression=given)]] if given else self._groups()
        )

    def _groups(self) -> list[list[Call]]:
        name, arguments, synonyms = self.subject.name, self.bench.arguments, self.bench.synonyms
        parameters = signature(self.subject.function)
        if seen := observed_calls(name, parameters, self.subject.sightings, arguments, synonyms):
            return seen
        options = bindings(parameters, arguments, synonyms)
        if calls := plain_calls(name, options, arguments, self.subject.unread):
            return [calls]
        names = [argument.name for argument in arguments]
        facts = {"function": name, "parameter": options[0].needs[-1], "names": names}
        self.unbound = Finding(PortCause.UNBOUND, facts)
        return []

    def run(self) -> list[Trial]:
        """The trials of the first group that does not match, or of the first; the best leads."""
        outcomes = []
        for calls in self.groups:
            outcomes.append(self._ranked(calls))
            if outcomes[-1][0].failing is not None:
                return outcomes[-1]
        return min(outcomes, key=lambda trials: trials[0].score)

    def reshaped_twin(self, failing: Call) -> Call | None:
        """Another of the program's calls that matches, and differs only in shapes or settings."""

        def holders(call: Call) -> list[tuple[str, Holder]]:
            return [(passed.argument, passed.form.holder) for passed in call.passed]

        # The types stay as they were, since an integer array may be what shows a fault.
        types = {passed.argument: passed.form.dtype for passed in failing.passed}
        twins = [
            g[0] for g in self.groups if failing not in g and holders(g[0]) == holders(failing)
        ]
        typed = (
            with_forms(
                twin, {p.argument: p.form._replace(dtype=types[p.argument]) for p in twin.passed}
            )
            for twin in twins
        )
        return next((trial.call for trial in self._trials(typed) if trial.failing is None), None)

    def outdated_form(self) -> Trial | None:
        """With flat vectors or with columns, a failure that older NumPy would have let pass."""
        trials = self._trials(self.groups[0][:2])
        return next((t for t in trials if any(f.facts.get("outdated") for f in t.findings)), None)

    def other_form(self, trial: Trial) -> Trial | None:
        """A call whose numbers agree, in a form that the program does not show: a hint.

        Failing that, if every plain call crashes, one that at least gives numbers.

        A list cannot be changed by `-=`, and a DataFrame's std has Octave's divisor. So these are
        not tried where they would only excuse what a port that is written for arrays does.
        """
        first, arguments = self.groups[0][0], self.bench.arguments
        crashed, libraries = trial.nearness is Nearness.FAILED, self.subject.libraries
        if trial.hangs or crashed and not trial.findings[0].facts.get("of_form"):
            return None
        if trial.call.basis is not Basis.GUESSED:
            return self._but_for_a_slip(trial)
        calls = []
        if trial.nearness < Nearness.RIGHT_NUMBERS:
            calls += held_calls(first, arguments, Holder.MATRIX) + laid_out_calls(first, arguments)
        if crashed or not libraries & {"numpy", "pandas", "pylab"}:
            calls += held_calls(first, arguments, Holder.LIST)
        may_be_a_frame = trial.nearness is Nearness.WRONG_SIZE or self.subject.lost_call
        if crashed or may_be_a_frame and "pandas" in libraries:
            calls += held_calls(first, arguments, Holder.FRAME)
        trials = self._trials(call for call in calls if call not in self.groups[0])
        enough, nearest = max(Nearness.RIGHT_NUMBERS, trial.nearness + 1), None
        for other in trials:
            if other.nearness >= enough:
                return other
            if crashed and not nearest and other.nearness is Nearness.WRONG_VALUE:
                nearest = other
        return nearest

    def _but_for_a_slip(self, failing: Trial) -> Trial | None:
        """A program may forget the ones, pass arguments against their names, or set an option."""
        call, arguments, calls = failing.call, self.bench.arguments, []
        if failing.nearness is not Nearness.FAILED:
            calls.append(without_options(call, signature(self.subject.function)))
        if failing.nearness is Nearness.FAILED:
            forms = {p.argument: p.form._replace(ones=Ones.OCTAVES) for p in call.passed}
            calls.append(with_forms(call, forms))
        by_name = bindings(signature(self.subject.function), arguments, self.bench.synonyms)
        if call.basis is Basis.OBSERVED and not by_name[1:]:
            order = [passed.argument for passed in call.passed]
            plain = plain_calls(self.subject.name, by_name, arguments)
            calls += [c for c in plain if [passed.argument for passed in c.passed] != order]
        trials = self._trials(other for other in calls if other != call)
        enough = max(Nearness.RIGHT_NUMBERS, failing.nearness + 1)
        return next((trial for trial in trials if trial.nearness >= enough), None)

    def _ranked(self, calls: list[Call]) -> list[Trial]:
        trials = []
        for trial in self._trials(calls):
            if trial.score == (Nearness.AGREES, True) and not trial.call.doubtful:
                return [trial]
            trials.append(trial)
        vectors = {a.name for a in self.bench.arguments if a.kind is Kind.VECTOR}
        hung = next((trial for trial in trials if trial.hangs), None)

        def key(trial: Trial) -> Score:
            """Another order leads only if it is nearer. A crash that shapes may cause is last."""
            of_form = any(finding.facts.get("of_form") for finding in trial.findings)
            rank = trial is hung, not trial.call.reordered, not of_form
            # A crash on mismatched shapes says least, wherever it comes.
            alike = len({p.form.shape for p in trial.call.passed if p.argument in vectors}) < 2
            return (
                trial.nearness,
                *rank,
                len(trial.assessments),
                alike or not of_form,
                *trial.score[2:],
            )

        return sorted(trials, key=key, reverse=True)

    def _trials(self, calls: Iterable[Call]) -> Iterator[Trial]:
        limit, deadline = self.seconds, time.process_time() + 1.5 * self.seconds
        for call in calls:
            trial = self.bench.trial(self.subject, call, self.bench.smallest_first, limit)
            yield trial
            if call.basis is Basis.GUESSED and any(f.facts.get("of_form") for f in trial.findings):
                for other in retyped(call, self.bench.arguments):
                    again = self.bench.trial(self.subject, other, self.bench.smallest_first, limit)
                    # Most code refuses a count that is a float. That would hide its own crash.
                    floats = any(p.is_tree_or_number and p.form.dtype for p in other.passed)
                    if again.nearness > Nearness.FAILED or not floats:
                        yield again
            if trial.hangs:
                limit = self.seconds / 20  # another form may end at once; do not wait for each
            if time.process_time() > deadline:
                return
