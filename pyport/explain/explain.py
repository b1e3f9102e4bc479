"""Say where and why a port differs."""

from collections.abc import Iterator

from pyport.core.explanation import Evidence, Explanation
from pyport.core.results import Result
from pyport.python.search import Search
from pyport.python.trials import Trial


def explain(
    search: Search, trials: list[Trial], result: Result, *, mend: bool
) -> Iterator[Explanation]:
    """Ever fuller explanations. `trials` are of the calls tried, best first.

    Unless `mend`, no fix is looked for.
    """
    yield result.explanation


def evidence(search: Search, trial: Trial, result: Result) -> Evidence:
    return Evidence([])
