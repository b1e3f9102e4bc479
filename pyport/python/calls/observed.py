"""The calls that a port's own program makes, restated over Octave's arguments."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from inspect import Signature
from typing import NamedTuple

import numpy as np

from pyport.core.calls import Basis, Call, Form, Holder, Ones, Setting, Shape, Size, Slot
from pyport.core.names import Synonyms, axis_named
from pyport.python.calls.arguments import Argument, Kind
from pyport.python.calls.binding import Binding, bindings
from pyport.python.watching import Seen, Sighting

MAX_READINGS = 8  # of one sighting

_Sizes = dict[tuple[int, ...], int]  # the length that the program gave each of Octave's axes


class _Reading(NamedTuple):
    """A form that one argument may have been in, and the lengths of its axes if it was."""

    form: Form
    lengths: tuple[int, ...] = ()


def observed_calls(
    function: str,
    signature: Signature,
    sightings: list[Sighting],
    arguments: list[Argument],
    synonyms: Synonyms,
) -> list[list[Call]]:
    """For each way in which the program calls it, the calls that this could be, likeliest first.

    A call that failed counts only if none worked: notebooks keep their failed attempts.
    """
    if not sightings:
        return []
    named, unnamed = (bindings(signature, arguments, names) for names in (synonyms, None))
    for raised in (False, True):
        groups = [
            _calls(function, named, sighting) or _calls(function, unnamed, sighting)
            for sighting in sightings
            if sighting.raised == raised
        ]
        if distinct := {group[0]: group for group in groups if group}:
            numbers = _takes_numbers(named[0], sightings)
            return [
                [replace(call, takes_numbers=numbers) for call in group]
                for group in distinct.values()
            ]
    return []


def without_options(call: Call, signature: Signature) -> Call:
    """The call with the function's own defaults, in place of what its program sets."""
    slots: list[Slot] = []
    for k, (slot, parameter) in enumerate(zip(call.slots, signature.parameters, strict=False)):
        name = slot.keyword or parameter
        optional = signature.parameters[name].default is not Signature.empty
        if not (optional and isinstance(slot.value, Setting)):
            slots.append(slot._replace(keyword=name) if len(slots) < k else slot)
    return replace(call, slots=(*slots, *call.slots[len(signature.parameters) :]))


def _takes_numbers(binding: Binding, sightings: list[Sighting]) -> bool:
    arrays = [name for name, argument in binding.bound.items() if argument.is_array]
    return any(
        all(sighting.arguments.get(name, Seen()).number is not None for name in arrays)
        for sighting in sightings
    )


def _calls(function: str, options: list[Binding], sighting: Sighting) -> list[Call]:
    def misfits(binding: Binding) -> int:
        """How many arguments that are always whole would be getting a fraction, or nothing."""
        pairs = [(a, sighting.arguments.get(name)) for name, a in binding.bound.items()]
        return sum(not s or a.kind is Kind.COUNT and bool((s.number or 0) % 1) for a, s in pairs)

    calls: list[Call] = []
    for binding in sorted(options, key=misfits):
        reordered = bool(calls)
        for forms, sizes in _consistent(binding, sighting):
            extras = _extras(binding, sighting, sizes)
            if extras.keys() >= set(binding.needs):
                own = binding if reordered else binding._replace(doubtful=False)
                calls.append(own.call(function, Basis.OBSERVED, forms, extras, reordered=reordered))
        if len(calls) >= MAX_READINGS:
            break
    return calls[:MAX_READINGS]


def _consistent(binding: Binding, sighting: Sighting) -> list[tuple[dict[str, Form], _Sizes]]:
    """The readings in which axes that are alike in all of Octave's cases are alike here too."""
    arguments = list(binding.bound.values())
    choices = [
        list(_readings(a, sighting.arguments.get(name))) for name, a in binding.bound.items()
    ]
    found: list[tuple[dict[str, Form], _Sizes]] = []
    turned: list[tuple[dict[str, Form], _Sizes]] = []
    for readings in itertools.islice(itertools.product(*choices), 500):
        pairs = list(zip(arguments, readings, strict=True))
        lengths = [pair for a, r in pairs for pair in zip(a.sizes, r.lengths, strict=False)]
        if len(set(lengths)) > len(sizes := dict(lengths)):
            continue
        forms = {argument.name: reading.form for argument, reading in pairs}
        # A table counts as transposed only if it lies the other way, or nothing else fits.
        tables = [(a, r) for a, r in pairs if a.kind is Kind.TABLE and r.lengths]
        odd = any(
            r.form.shape is Shape.TRANSPOSED and (r.lengths[0] < r.lengths[1]) != a.wide
            for a, r in tables
        )
        (turned if odd else found).append((forms, sizes))
    return found or turned


def _readings(argument: Argument, seen: Seen | None) -> Iterator[_Reading]:
    if argument.kind is Kind.TREE or seen is None:  # the program shows no form
        flat = [Form(Shape.FLAT)] if argument.kind in (Kind.TREE, Kind.VECTOR) else []
        yield from map(_Reading, [*flat, Form()])
    elif argument.kind is Kind.TEXT:
        if seen.number is None and not seen.holder:
            yield _Reading(Form())
    elif not argument.is_array:
        if seen.number is not None or seen.holder and np.prod(seen.shape) == 1:
            yield _Reading(
                Form(dtype="float64" if argument.whole and seen.dtype == "float" else None)
            )
    elif seen.holder:
        dtype = seen.dtype if np.dtype(seen.dtype).kind in "biu" else None
        dtype = dtype or ("float64" if argument.logical else None)
        form = Form(holder=seen.holder, dtype=dtype, labels=seen.labels)
        if seen.holder is Holder.LIST and dtype != "bool":
            form = form._replace(dtype="int64" if dtype and not argument.logical else None)
        yield from (_vector if argument.kind is Kind.VECTOR else _table)(argument, seen, form)


def _vector(argument: Argument, seen: Seen, form: Form) -> Iterator[_Reading]:
    length = (int(np.prod(seen.shape)),)
    if len(seen.shape) == 1:
        yield _Reading(form._replace(shape=Shape.FLAT), length)
    for axis in (1, 0) if len(seen.shape) == 2 else ():
        if seen.shape[axis] == 1:
            as_octave = (axis == 0) == argument.wide
            yield _Reading(
                form._replace(shape=Shape.OCTAVES if as_octave else Shape.TRANSPOSED), length
            )


def _table(argument: Argument, seen: Seen, form: Form) -> Iterator[_Reading]:
    if len(seen.shape) != 2:
        return
    for shape, (rows, columns), has_ones in (
        (Shape.OCTAVES, seen.shape, seen.ones[0]),
        (Shape.TRANSPOSED, seen.shape[::-1], seen.ones[1]),
    ):
        lying = form._replace(shape=shape)
        if has_ones and not argument.ones and columns > 1:
            yield _Reading(lying._replace(ones=Ones.ADDED), (rows, columns - 1))
        yield _Reading(lying, (rows, columns))
        if argument.ones and not has_ones:
            yield _Reading(lying._replace(ones=Ones.DROPPED), (rows, columns + 1))


def _extras(binding: Binding, sighting: Sighting, sizes: _Sizes) -> dict[str, Size | Setting]:
    """What the program passes for the parameters that Octave lacks."""
    tables_first = sorted(binding.bound.values(), key=lambda a: a.kind is not Kind.TABLE)
    axes = [
        (
            Size(argument.name, int(argument.wide) if argument.kind is Kind.VECTOR else axis),
            sizes[own],
        )
        for argument in tables_first
        for axis, own in enumerate(argument.sizes)
        if own in sizes
    ]
    extras: dict[str, Size | Setting] = {}
    for parameter in binding.spare:
        seen = sighting.arguments.get(parameter.name, Seen())
        steps = (0, -1, 1) if axis_named(parameter.name) is not None else (0,)
        fitting = [
            size._replace(extra=step)
            for step in steps
            for size, length in axes
            if seen.dtype == "int" and seen.number == length + step
        ]
        if fitting or seen.literal:
            needed = parameter.name in binding.needs and seen.dtype in ("int", "float")
            extras[parameter.name] = fitting[0] if fitting else Setting(str(seen.literal), needed)
    return extras
