"""A reference as it reads under Python's conventions. One reading serves all of its cases."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pyport.core.allowance import Convention
from pyport.core.compare import is_vector
from pyport.core.runs import Reference, Run, Site, Step
from pyport.core.values import Array, Value
from pyport.python.calls.arguments import is_whole

MAX_READINGS = 48

_Change = Callable[[Reference], Reference]
_Recast = Callable[[Run, Array], Array]
_Recasts = Mapping[int, _Recast]  # by the place of an argument or an output


class Reading(NamedTuple):
    conventions: frozenset[Convention]
    reference: Reference


def readings(reference: Reference, *, any_sign: bool) -> Iterator[Reading]:
    """Those that apply to it, with the fewest conventions first.

    Unless `any_sign`, a sign is a convention only where there are unit vectors, as from svd or eig.
    """
    options: dict[Convention, list[_Change]] = {
        Convention.ZERO_BASED: list(_zero_based(reference)),
        Convention.ROW_MAJOR: list(_row_major(reference)),
        Convention.DIAGONAL: list(_diagonal(reference)),
        Convention.SIGN: [lambda same: same] if any_sign or _has_unit_vectors(reference) else [],
    }
    choices = (
        (conventions, changes)
        for count in range(1, len(options) + 1)
        for conventions in itertools.combinations(options, count)
        for changes in itertools.product(*(options[convention] for convention in conventions))
    )
    for conventions, changes in itertools.islice(choices, MAX_READINGS):
        read = reference
        for change in changes:
            read = change(read)
        yield Reading(frozenset(conventions), read)


def _recast(arguments: _Recasts, outputs: _Recasts, *, moves: bool) -> _Change:
    """Changes these arguments and outputs. If that `moves` elements, their noise moves too."""

    def each(run: Run, values: list[Value], recasts: _Recasts) -> list[Value]:
        return [
            recasts[k](run, value) if k in recasts and isinstance(value, np.ndarray) else value
            for k, value in enumerate(values)
        ]

    def changed(run: Run) -> Run:
        case = run.case._replace(arguments=tuple(each(run, list(run.case.arguments), arguments)))
        noise = each(run, list(run.noise), outputs) if moves else run.noise
        return replace(run, case=case, outputs=each(run, run.outputs, outputs), noise=noise)  # type: ignore[arg-type]

    return lambda reference: replace(reference, runs=list(map(changed, reference.runs)))


def _columns(reference: Reference) -> tuple[dict[int, list[Array]], dict[int, list[Array]]]:
    """Each argument and each output that is an array in every case, with those arrays."""

    def arrays(rows: list[list[Value]]) -> dict[int, list[Array]]:
        columns = (
            [value for value in column if isinstance(value, np.ndarray)]
            for column in zip(*rows, strict=False)
        )
        return {k: column for k, column in enumerate(columns) if len(column) == len(rows)}

    runs = reference.runs
    return arrays([list(run.case.arguments) for run in runs]), arrays([run.outputs for run in runs])


def _zero_based(reference: Reference) -> Iterator[_Change]:
    """Labels and indices count from 0: in all the outputs that could be such, or in none."""

    def are_labels(arrays: list[Array]) -> bool:
        counted = all(a.dtype != bool and is_whole(a) and (a >= 1).all() for a in arrays)
        return counted and any((a > 1).any() for a in arrays)

    def less(_: Run, value: Array) -> Array:
        return value - 1

    arguments, outputs = _columns(reference)
    # A single number that is passed in is far more often a count, which must not shift.
    inward = [k for k, a in arguments.items() if are_labels(a) and any(v.size > 1 for v in a)][:3]
    outward = [k for k, arrays in outputs.items() if are_labels(arrays)]
    handed_back = {
        k
        for k in inward
        for j in outward
        if all(np.isin(b, a).all() for a, b in zip(arguments[k], outputs[j], strict=True))
    }
    for count in range(len(inward), -1, -1):
        for chosen in itertools.combinations(inward, count):
            for shifted in dict.fromkeys([tuple(outward), ()]):
                in_step = not handed_back or bool(shifted) == bool(handed_back & set(chosen))
                if (chosen or shifted) and in_step:
                    yield _recast(
                        dict.fromkeys(chosen, less), dict.fromkeys(shifted, less), moves=False
                    )


def _row_major(reference: Reference) -> Iterator[_Change]:
    """Vectors that hold tables are packed by rows. A gradient is packed like its parameters."""
    arguments, outputs = _columns(reference)
    inward = {k: r for k, arrays in arguments.items() if (r := _repacking(reference, arrays))}
    outward = {}
    for j, arrays in outputs.items():
        sizes = [array.size for array in arrays]
        twins = [k for k in inward if [array.size for array in arguments[k]] == sizes]
        recast = inward[twins[0]] if twins else _repacking(reference, arrays)
        if recast and all(map(is_vector, arrays)):
            outward[j] = recast
    if inward or outward:
        yield _recast(inward, outward, moves=True)


def _repacking(reference: Reference, vectors: list[Array]) -> _Recast | None:
    """The trace shows which slices of a vector become which tables, or come from them."""
    if not all(map(is_vector, vectors)):
        return None
    pairs = sorted(zip(vectors, reference.runs, strict=True), key=lambda p: -_variety(p[0]))
    layouts = (_layout(run, vector) for vector, run in pairs if _variety(vector) > 3)
    layout = next(filter(None, layouts), None)
    if not layout or not all(
        sum(table.size for table in _tables_at(run, layout)) == vector.size for vector, run in pairs
    ):
        return None

    def repacked(run: Run, vector: Array) -> Array:
        parts, flat = [], vector.ravel()
        for table in _tables_at(run, layout):
            parts.append(flat[: table.size].reshape(table.shape, order="F").ravel())
            flat = flat[table.size :]
        return np.concatenate(parts).reshape(vector.shape)

    return repacked


def _variety(vector: Array) -> int:
    """np.unique would import numpy.ma, in each port's process anew."""
    return len(set(vector.ravel().tolist()))


def _layout(run: Run, vector: Array) -> list[Site] | None:
    """The sites whose values, column by column and end to end, are this vector."""
    steps = [(s.site, s.value) for s in last_steps(run).values() if s.value is not None]
    steps.sort(key=lambda step: (is_vector(step[1]), -step[1].size))  # tables first, then longest
    layout, rest, has_table = [], vector.ravel(), False
    while rest.size:
        for site, value in steps:
            if value.size and np.array_equal(value.ravel(order="F"), rest[: value.size]):
                layout.append(site)
                rest, has_table = rest[value.size :], has_table or not is_vector(value)
                break
        else:
            return None
    return layout if has_table else None


def last_steps(run: Run) -> dict[Site, Step]:
    return {step.site: step for step in run.trace}


def _tables_at(run: Run, layout: list[Site]) -> list[Array]:
    """Only their shapes matter, and the trace has those even of values too large to keep."""
    steps = last_steps(run)
    return [np.broadcast_to(0, steps[site].shape) for site in layout if site in steps]


def _diagonal(reference: Reference) -> Iterator[_Change]:
    """A diagonal matrix is given as its diagonal."""

    def are_diagonal(arrays: list[Array]) -> bool:
        return any(min(a.shape) > 1 for a in arrays) and all(
            a.ndim == 2 and np.count_nonzero(a) == np.count_nonzero(a.diagonal()) for a in arrays
        )

    def diagonal(_: Run, value: Array) -> Array:
        return value.diagonal().reshape(-1, 1)

    inward, outward = (
        {k: diagonal for k, arrays in side.items() if are_diagonal(arrays)}
        for side in _columns(reference)
    )
    if inward or outward:
        yield _recast(inward, outward, moves=True)


def _has_unit_vectors(reference: Reference) -> bool:
    def is_unit(value: Value | None) -> bool:
        if not isinstance(value, np.ndarray) or value.size < 2 or is_whole(value):
            return False
        return bool(np.allclose(np.linalg.norm(value, axis=None if is_vector(value) else 0), 1))

    run = reference.runs[0]
    return any(map(is_unit, [*run.outputs, *(step.value for step in last_steps(run).values())]))
