"""The calls to try where a port's program shows none."""

import itertools
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from pyport.core.calls import Basis, Call, Form, Holder, Ones, Passed, Setting, Shape, Size
from pyport.core.names import axis_named
from pyport.python.calls.arguments import Argument, Kind
from pyport.python.calls.binding import MAX_BINDINGS, Binding

MAX_FORMS = 27

_Forms = dict[str, Form]  # by argument
_FLAT, _AS_OCTAVE, _TURNED = Form(Shape.FLAT), Form(), Form(Shape.TRANSPOSED)


def plain_calls(
    function: str, options: list[Binding], arguments: list[Argument], unread: Container[str] = ()
) -> list[Call]:
    """Plain arrays in Octave's layout. Vectors are flat, columns or rows."""
    forms = _mixes(arguments, _FLAT, _AS_OCTAVE, _TURNED)
    if logical := [argument.name for argument in arguments if argument.logical]:
        forms[2:2] = [
            own | {name: own.get(name, Form())._replace(dtype="float64") for name in logical}
            for own in forms[:2]
        ]
    choices = ((binding, sizes) for binding in options for sizes in _extras(binding, unread))
    calls = [
        binding.call(function, Basis.GUESSED, own, sizes, reordered=k > 0)
        for k, (binding, sizes) in enumerate(itertools.islice(choices, MAX_BINDINGS))
        for own in (forms[:4] if k else forms)
    ]
    return list(dict.fromkeys(calls))


def retyped(call: Call, arguments: list[Argument]) -> list[Call]:
    """The call with whole numbers as integers, as an index needs; and with counts as floats."""
    whole = [a for a in arguments if a.is_array and a.whole and not a.logical]
    choices = [
        {a.name: "int64" for a in whole if a.kind is Kind.VECTOR},
        {a.name: "int64" for a in whole},
        {a.name: "float64" for a in arguments if a.kind is Kind.COUNT},
    ]
    own = {passed.argument: passed.form for passed in call.passed}
    calls = [
        with_forms(
            call, {name: own[name]._replace(dtype=t) for name, t in types.items() if name in own}
        )
        for types in choices
    ]
    return [other for other in dict.fromkeys(calls) if other != call]


def held_calls(call: Call, arguments: list[Argument], holder: Holder) -> list[Call]:
    """The call with its tables in another holder, and its vectors in what goes with that."""
    table = Form(holder=holder)
    vectors = {
        Holder.MATRIX: (table, table._replace(shape=Shape.TRANSPOSED), _FLAT),
        Holder.LIST: (Form(Shape.FLAT, holder), table),
        Holder.FRAME: (Form(Shape.FLAT, Holder.SERIES), _FLAT, table, _AS_OCTAVE),
    }[holder]
    tables = {argument.name: table for argument in arguments if argument.kind is Kind.TABLE}
    return [with_forms(call, tables | own) for own in _mixes(arguments, *vectors)[:16]]


def laid_out_calls(call: Call, arguments: list[Argument]) -> list[Call]:
    """The call with a table transposed, or with its column of ones dropped or added."""
    return [
        with_forms(call, own | {table.name: form})
        for table in arguments
        if table.kind is Kind.TABLE
        for form in (Form(ones=Ones.DROPPED if table.ones else Ones.ADDED), _TURNED)
        for own in _mixes(arguments, _FLAT, _AS_OCTAVE, _TURNED)[:9]
    ]


def with_forms(call: Call, forms: _Forms) -> Call:
    slots = [
        slot._replace(value=slot.value._replace(form=forms[slot.value.argument]))
        if isinstance(slot.value, Passed) and slot.value.argument in forms
        else slot
        for slot in call.slots
    ]
    return replace(call, slots=tuple(slots))


def _mixes(arguments: list[Argument], *forms: Form) -> list[_Forms]:
    """A form for each vector: all alike first, and those that turn the fewest."""
    names = [argument.name for argument in arguments if argument.kind in (Kind.VECTOR, Kind.TREE)]
    uniform = [(form,) * len(names) for form in forms[:2]]
    mixed = itertools.islice(itertools.product(forms, repeat=len(names)), MAX_FORMS)
    choices = list(dict.fromkeys([*uniform, *mixed]))
    choices.sort(key=lambda choice: sum(form.shape is Shape.TRANSPOSED for form in choice))
    return [dict(zip(names, choice, strict=True)) for choice in choices]


def _extras(binding: Binding, unread: Container[str]) -> Iterator[dict[str, Size | Setting]]:
    """The ways to fill parameters that Octave lacks: sizes such as `m`, and those never read."""
    arrays = [argument for argument in binding.bound.values() if argument.is_array]
    arrays.sort(key=lambda argument: argument.kind is not Kind.TABLE)

    def meanings(name: str) -> Sequence[Size | Setting]:
        if name in unread:
            return [Setting("None")]
        usual = axis_named(name)
        axes = () if usual is None else (usual, 1 - usual)
        return [Size(array.name, axis) for axis in axes for array in arrays]

    for sizes in itertools.product(*map(meanings, binding.needs)):
        yield dict(zip(binding.needs, sizes, strict=True))
