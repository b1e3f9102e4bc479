"""Hold what a port returned on one case against Octave's outputs, and name what is wrong."""

import math
from typing import Any, NamedTuple

import numpy as np

from pyport.core.compare import Difference, Expected, as_numbers, same_size
from pyport.core.names import bare
from pyport.core.runs import Run

# How near a case came, from a crash up.
FAILED, WRONG_SIZE, WRONG_VALUE, RIGHT_NUMBERS, AGREES = range(5)


class Finding(NamedTuple):
    nearness: int
    cause: str | None
    message: str
    differences: dict[str, Difference]
    output: int | None = None  # the first that differs

    @property
    def score(self) -> tuple[int, int, float]:
        """Larger is nearer."""
        differences = self.differences.values()
        error = sum(math.log1p(min(d.error, 1e300)) for d in differences if d.kind)
        return self.nearness, sum(d.kind is None for d in differences), -error


def split_outputs(answer: Any, names: list[str], expected: list[Expected]) -> list[Any]:
    """The outputs in what a Python function returned."""
    if isinstance(answer, dict):
        keyed = {bare(str(key)): value for key, value in answer.items()}
        whole = all(bare(name) in keyed for name in names)
        return [keyed[bare(name)] for name in names] if whole else list(answer.values())
    if answer is None:
        return []
    if isinstance(answer, tuple) and len(names) > 1:
        return list(answer)
    if isinstance(answer, tuple | list | np.ndarray):
        numbers = as_numbers(answer)
        is_first = numbers is not None and same_size(numbers.shape, expected[0].value.shape)
        several = numbers is None or numbers.shape[:1] == (len(names),)
        if not is_first and (isinstance(answer, tuple) or len(names) > 1 and several):
            return list(answer)
    return [answer]


def assess(run: Run, names: list[str], expected: list[Expected]) -> Finding:
    if run.failure:
        return Finding(FAILED, run.failure.cause, run.failure.message, {})
    pairs = zip(names, expected, run.outputs, strict=False)
    differences = {name: wanted.compare(output) for name, wanted, output in pairs}
    wrong = [k for k, d in enumerate(differences.values()) if d.kind not in (None, "rounding")]
    if wrong or len(run.outputs) < len(names):
        return _misplaced(run, names, expected, differences) or _wrong(
            run, names, expected, differences, wrong[0]
        )
    if run.changed:
        message = (
            f"The outputs agree, but it changes the caller's {' and '.join(run.changed)}. "
            "An Octave function works on its own copy."
        )
        return Finding(RIGHT_NUMBERS, "changed argument", message, differences)
    for name, difference in differences.items():
        if difference.kind:
            message = (
                f"{describe(name, difference)}, but rounding alone moves Octave's answer as far. "
                "Check with better-conditioned inputs, in double precision."
            )
            return Finding(AGREES, "rounding", message, differences)
    return Finding(AGREES, None, "", differences)


def _misplaced(
    run: Run, names: list[str], expected: list[Expected], differences: dict[str, Difference]
) -> Finding | None:
    """The finding, if the numbers are right but some are absent or out of order."""
    found: dict[int, str] = {}
    for name, wanted in zip(names, expected, strict=True):
        for k, output in enumerate(run.outputs[:20]):
            if k not in found and wanted.compare(output).kind is None:
                found[k] = name
                break
    if len(found) == len(names):
        order = ", ".join(found.get(k, "something else") for k in range(max(found) + 1))
        message = (
            f"The numbers are right, but it returns {order}; Octave returns {', '.join(names)}."
        )
        return Finding(RIGHT_NUMBERS, "output order", message, differences)
    if len(found) == len(run.outputs):
        absent = " or ".join(name for name in names if name not in found.values())
        message = f"It does not return {absent}. Octave returns {', '.join(names)}."
        return Finding(RIGHT_NUMBERS if found else WRONG_SIZE, "missing output", message, {})
    return None


def _wrong(
    run: Run, names: list[str], expected: list[Expected], differences: dict[str, Difference], k: int
) -> Finding:
    difference, octave = differences[names[k]], expected[k].value
    message = describe(names[k], difference) + "."
    if len(run.outputs) < len(names):
        message += f" It also returns only {len(run.outputs)} of {', '.join(names)}."
    if difference.kind in ("size", "type"):
        return Finding(WRONG_SIZE, f"wrong {difference.kind}", message, differences, k)
    are_indices = ((octave == octave.round()) & (octave.real >= 1)).all()
    if are_indices and np.asarray(run.outputs[k]).dtype.kind in "iuf":
        one_more = np.asarray(run.outputs[k]) + 1
        if expected[k].compare(one_more).kind is None:
            message += " Each element is one less: Octave's indices count from 1, Python's from 0."
            return Finding(RIGHT_NUMBERS, "indices from 0", message, differences, k)
    return Finding(WRONG_VALUE, "wrong value", message, differences, k)


def describe(name: str, difference: Difference) -> str:
    """A clause that gives the first element that differs, and both values."""
    octave, python = difference.octave, difference.python
    if difference.kind == "type":
        return (
            f"{name} is numeric in Octave, but in Python it is a {python} that is no array of "
            "numbers"
        )
    if difference.kind == "size":
        return f"{name} is {'x'.join(map(str, octave))} in Octave but has shape {python} in Python"
    digits = next((n for n in range(8, 17) if f"{octave:.{n - 2}g}" != f"{python:.{n - 2}g}"), 17)
    index = f"({', '.join(map(str, difference.where))})" if difference.where else ""
    if name == "J_history" and len(difference.where) == 1:
        index += f", the cost at iteration {difference.where[0]},"
    return f"{name}{index} is {octave:.{digits}g} in Octave but {python:.{digits}g} in Python"
