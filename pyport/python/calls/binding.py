"""Decide which of Octave's arguments each of a port's parameters gets."""

import itertools
from collections.abc import Iterator, Mapping
from inspect import Parameter, Signature
from typing import NamedTuple

from pyport.core.calls import Basis, Call, Form, Passed, Setting, Size, Slot
from pyport.core.names import Synonyms, axis_named, bare, has_word
from pyport.python.calls.arguments import Argument, Kind

MAX_BINDINGS = 150
_STARRED = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


class Binding(NamedTuple):
    signature: Signature
    bound: dict[str, Argument]  # by parameter
    spare: list[Parameter]  # parameters that Octave has nothing for
    rest: tuple[Argument, ...]  # arguments that no named parameter takes
    doubtful: bool  # whether it swaps two arguments of the same kind and size

    @property
    def takes_rest(self) -> bool:
        return any(p.kind is p.VAR_POSITIONAL for p in self.signature.parameters.values())

    @property
    def needs(self) -> list[str]:
        return [parameter.name for parameter in self.spare if parameter.default is parameter.empty]

    def call(
        self,
        function: str,
        basis: Basis,
        forms: Mapping[str, Form],  # by argument
        extras: Mapping[str, Size | Setting],  # by spare parameter
        *,
        reordered: bool,
    ) -> Call:
        def passed(argument: Argument) -> Passed:
            return Passed(argument.name, forms.get(argument.name, Form()), not argument.is_array)

        values = {name: passed(argument) for name, argument in self.bound.items()} | dict(extras)
        slots, gap = [], False
        for name, parameter in self.signature.parameters.items():
            if parameter.kind not in _STARRED:
                gap |= name not in values or parameter.kind is parameter.KEYWORD_ONLY
                slots += [Slot(name if gap else "", values[name])] if name in values else []
        if self.takes_rest:
            slots += [Slot("", passed(argument)) for argument in self.rest]
        left_out = () if self.takes_rest else tuple(argument.name for argument in self.rest)
        return Call(function, basis, tuple(slots), left_out, reordered, self.doubtful)


def bindings(
    signature: Signature, arguments: list[Argument], synonyms: Synonyms | None
) -> list[Binding]:
    """The likeliest binding, then the others that the names leave open. No synonyms, no names."""
    parameters = [p for p in signature.parameters.values() if p.kind not in _STARRED]
    named = _by_name(parameters, arguments, synonyms) if synonyms else {}
    free = [argument for argument in arguments if argument not in named.values()]
    unbound = [parameter for parameter in parameters if parameter.name not in named]
    found = []
    for pairs in itertools.islice(_pairings(unbound, free), MAX_BINDINGS):
        order = [argument for _, argument in pairs]
        alike = ([a for a in order if (a.kind, a.sizes) == (b.kind, b.sizes)] for b in order)
        bound = named | {parameter.name: argument for parameter, argument in pairs}
        found.append(
            Binding(
                signature,
                bound,
                spare=[parameter for parameter in unbound if parameter.name not in bound],
                rest=tuple(argument for argument in free if argument not in order),
                doubtful=any(group != sorted(group, key=free.index) for group in alike),
            )
        )
    return found


def _by_name(
    parameters: list[Parameter], arguments: list[Argument], synonyms: Synonyms
) -> dict[str, Argument]:
    named: dict[str, Argument] = {}
    for same in (str.__eq__, lambda a, b: bare(a) == bare(b), synonyms.same_variable, has_word):
        for parameter, argument in itertools.product(parameters, arguments):
            unused = parameter.name not in named and argument not in named.values()
            if unused and same(parameter.name, argument.name):
                named[parameter.name] = argument
    return named


def _pairings(
    parameters: list[Parameter], arguments: list[Argument]
) -> Iterator[list[tuple[Parameter, Argument]]]:
    """The ways to pair as many as can be paired, in their own order first."""

    def reluctance(chosen: tuple[Parameter, ...]) -> tuple[int, int]:
        optional = sum(parameter.default is not parameter.empty for parameter in chosen)
        return optional, sum(axis_named(parameter.name) is not None for parameter in chosen)

    for count in range(min(len(parameters), len(arguments)), -1, -1):
        choices = itertools.islice(itertools.combinations(parameters, count), MAX_BINDINGS)
        possible = False
        for chosen in sorted(choices, key=reluctance):
            orders = itertools.islice(itertools.permutations(arguments, count), MAX_BINDINGS)
            pairings = ([*zip(chosen, order, strict=True)] for order in orders)
            for pairs in sorted(pairings, key=_arrays_as_sizes):
                if all(itertools.starmap(_suits, pairs)):
                    possible = True
                    yield pairs
        if possible:
            return


def _arrays_as_sizes(pairs: list[tuple[Parameter, Argument]]) -> int:
    return sum(a.is_array and axis_named(parameter.name) is not None for parameter, a in pairs)


def _suits(parameter: Parameter, argument: Argument) -> bool:
    """A default shows what a parameter is for: `verbose=False` takes no vector."""
    default = parameter.default
    if isinstance(default, str):
        return argument.kind is Kind.TEXT
    if isinstance(default, bool):
        return argument.kind is Kind.COUNT
    return not isinstance(default, int | float) or argument.kind in (Kind.COUNT, Kind.SCALAR)
