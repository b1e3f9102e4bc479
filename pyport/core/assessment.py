"""Hold what a port returned on one case against Octave's outputs, and name all that is wrong."""

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from pyport.core.causes import PortCause
from pyport.core.compare import Difference, Expectation, Mismatch, fields_of
from pyport.core.findings import Finding
from pyport.core.names import Synonyms, bare

_MISFITS = (Mismatch.TYPE, Mismatch.FIELD, Mismatch.SIZE)
_CAUSES = {
    Mismatch.TYPE: PortCause.WRONG_TYPE,
    Mismatch.FIELD: PortCause.WRONG_TYPE,
    Mismatch.SIZE: PortCause.WRONG_SIZE,
    Mismatch.VALUE: PortCause.WRONG_VALUE,
    Mismatch.ROUNDING: PortCause.ROUNDING,
}


class Nearness(IntEnum):
    """How near a case came."""

    FAILED = 0
    WRONG_SIZE = 1
    WRONG_VALUE = 2
    RIGHT_NUMBERS = 3  # but some are absent or out of order, or an argument is changed
    AGREES = 4


class Assessment(NamedTuple):
    nearness: Nearness
    findings: tuple[Finding, ...]
    differences: dict[str, Difference]  # by Octave's name, for each output that came back
    outputs: dict[str, Any]  # the same outputs, as the port gave them
    extras: int = 0  # how many more it returned

    @property
    def score(self) -> tuple[int, int, int, float]:
        """Larger is nearer."""
        differences = self.differences.values()
        error = sum(math.log1p(min(d.error, 1e300)) for d in differences if d.kind)
        return self.nearness, sum(d.kind is None for d in differences), -len(self.findings), -error


def failed(finding: Finding) -> Assessment:
    return Assessment(Nearness.FAILED, (finding,), {}, {})


def split_outputs(
    answer: Any, names: list[str], expected: list[Expectation], synonyms: Synonyms
) -> tuple[dict[str, Any], list[Any]]:
    """The outputs that the port names as Octave does, and the rest in their order."""
    if answer is None:
        return {}, []
    whole = expected[0].compare(answer).kind not in _MISFITS
    fields = fields_of(answer)
    if fields is not None and not whole and (names[1:] or not isinstance(expected[0].value, dict)):
        named, rest = {}, dict(fields)
        for same in (lambda a, b: bare(a) == bare(b), synonyms.same_variable):
            for name in names:
                key = next((key for key in rest if same(str(key), name)), None)
                if name not in named and key is not None:
                    named[name] = rest.pop(key)
        return named, list(rest.values())
    if isinstance(answer, tuple) and (names[1:] or not whole):
        return {}, list(answer)
    listed = isinstance(answer, list) or isinstance(answer, np.ndarray) and answer.ndim > 0
    if listed and names[1:] and not whole and (len(answer) == len(names) or _is_ragged(answer)):
        return {}, list(answer)
    return {}, [answer]


def _is_ragged(items: Any) -> bool:
    return len({getattr(item, "shape", None) for item in items[:20]}) > 1


def assess(
    named: dict[str, Any],
    unnamed: list[Any],
    names: list[str],
    expected: list[Expectation],
    changed: Sequence[str],
) -> Assessment:
    wanted = dict(zip(names, expected, strict=True))
    open_names = [name for name in names if name not in named]
    places = dict(zip(open_names, range(len(unnamed)), strict=False))
    differences = {name: wanted[name].compare(unnamed[k]) for name, k in places.items()}
    has_choice = len(open_names) * len(unnamed) > 1
    if has_choice and any(d.kind not in (None, Mismatch.ROUNDING) for d in differences.values()):
        places = _rearranged({name: wanted[name] for name in open_names}, unnamed[:20])
        differences = {name: wanted[name].compare(unnamed[k]) for name, k in places.items()}
    differences |= {name: wanted[name].compare(value) for name, value in named.items()}
    differences = {name: differences[name] for name in names if name in differences}
    outputs = named | {name: unnamed[k] for name, k in places.items()}

    wrong = {n: d for n, d in differences.items() if d.kind not in (None, Mismatch.ROUNDING)}
    findings = [finding_of(name, difference) for name, difference in wrong.items()][:1]
    if absent := [name for name in names if name not in outputs]:
        findings.append(Finding(PortCause.MISSING_OUTPUT, {"absent": absent, "names": names}))
    elif list(places.values()) != list(range(len(places))):
        by_place = {k: name for name, k in places.items()}
        order = [by_place.get(k) for k in range(max(by_place) + 1)]
        findings.append(Finding(PortCause.OUTPUT_ORDER, {"order": order, "names": names}))
    if changed:
        findings.append(Finding(PortCause.CHANGED_ARGUMENT, {"changed": list(changed)}))

    if not outputs or any(difference.kind in _MISFITS for difference in wrong.values()):
        nearness = Nearness.WRONG_SIZE
    elif findings:
        nearness = Nearness.WRONG_VALUE if wrong else Nearness.RIGHT_NUMBERS
    else:
        nearness = Nearness.AGREES
        findings = [finding_of(name, d) for name, d in differences.items() if d.kind][:1]
    return Assessment(nearness, tuple(findings), differences, outputs, len(unnamed) - len(places))


def finding_of(name: str, difference: Difference) -> Finding:
    assert difference.kind
    return Finding(_CAUSES[difference.kind], {"output": name, "difference": difference})


def _rearranged(wanted: dict[str, Expectation], outputs: list[Any]) -> dict[str, int]:
    """Which output stands for each name: one that equals it, else one of its size, else the next.

    At each level, an output that is in its own place comes first.
    """
    kinds = {
        (name, k): expected.compare(output).kind
        for name, expected in wanted.items()
        for k, output in enumerate(outputs)
    }
    names = list(wanted)
    in_place_first = sorted(kinds, key=lambda pair: names.index(pair[0]) != pair[1])
    places: dict[str, int] = {}
    for accepted in ({None, Mismatch.ROUNDING}, {Mismatch.VALUE}, set(_MISFITS)):
        for name, k in in_place_first:
            if kinds[name, k] in accepted and name not in places and k not in places.values():
                places[name] = k
    return {name: places[name] for name in names if name in places}
