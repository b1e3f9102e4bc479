"""Decide which function of a port stands for an Octave function. None is called to find out."""

import ast
from pathlib import Path
from typing import NamedTuple

from pyport.core.causes import PortCause
from pyport.core.errors import PyportError
from pyport.core.findings import Finding
from pyport.core.names import Likeness, Synonyms, bare
from pyport.core.runs import Reference
from pyport.python.finding import Candidate
from pyport.python.scanner import assigned, names_in
from pyport.python.source import Broken

MAX_VERSIONS = 4


class Suspects(NamedTuple):
    candidates: list[Candidate]  # more than one are versions of it
    likeness: Likeness  # of their names to Octave's
    fuller: tuple[Candidate, ...] = ()  # less like in name, but with all of Octave's outputs


class Lineup:
    """The functions of one port, held against the names of an exercise's functions."""

    def __init__(self, references: list[Reference], synonyms: Synonyms) -> None:
        self._references, self._synonyms = references, synonyms

    def likeness(self, name: str, reference: Reference) -> Likeness:
        return max(self._synonyms.likeness(name, own) for own in {reference.name, reference.alias})

    def meant(self, name: str) -> Reference:
        """The reference that a function picked by the user is a port of."""
        best = max(self.likeness(name, reference) for reference in self._references)
        meant = [r for r in self._references if self.likeness(name, r) == best]
        if len(meant) > 1:
            raise PyportError(
                f"cannot tell which function {name} is a port of; choose with --function "
                f"(in Python, function=...) from {', '.join(reference.name for reference in meant)}"
            )
        return meant[0]

    def pick(
        self, reference: Reference, own: list[Candidate], others: list[Candidate]
    ) -> Suspects | Finding:
        """`own` are the functions that the port defines, and `others` those that it gets."""
        ranks = {candidate: self._rank(candidate, reference) for candidate in own + others}
        best = max(ranks.values(), default=(Likeness.NONE,))
        if best[0]:
            chosen = [c for c in own if ranks[c] == best] or [c for c in others if ranks[c] == best]
            filed = [c for c in chosen if self._is_named_for(Path(c.source.file), reference)]
            chosen = filed or chosen
        else:
            chosen = self._unnamed(reference, own)
        if not chosen:
            return Finding(PortCause.MISSING, {"function": reference.name})
        files = {candidate.source.file for candidate in chosen}
        apart = best[0] is Likeness.SYNONYM and len(files) == len(chosen)
        versions = (best[0] > Likeness.SYNONYM or apart) and len(chosen) <= MAX_VERSIONS
        if len(chosen) > 1 and not versions:
            choices = [(str(candidate.source.path), candidate.name) for candidate in chosen]
            return Finding(PortCause.AMBIGUOUS, {"choices": choices})
        alike = (c for c in own if c not in chosen and ranks[c][0] and ranks[c][1])
        return Suspects(chosen, best[0], tuple(c for c in alike if _gives_all(c, reference)))

    def method(
        self, reference: Reference, methods: list[Candidate], name: str | None
    ) -> Suspects | None:
        """The one that the user names, or that has Octave's name and parameters."""
        if name:
            ranks = {method: Likeness.SAME for method in methods if method.name == name}
        else:
            count = len(reference.parameters)
            takers = (m for m in methods if (f := _function(m)) and _arity(f)[1] > count)
            ranks = {method: self.likeness(method.name, reference) for method in takers}
        best = max(ranks.values(), default=Likeness.NONE)
        chosen = [method for method, likeness in ranks.items() if likeness is best]
        return Suspects(chosen, best) if best and not chosen[1:] else None

    def _rank(self, candidate: Candidate, reference: Reference) -> tuple[Likeness, bool, bool]:
        """A name that is only like Octave's counts if the rest of the signature bears it out."""
        likeness = self.likeness(candidate.name, reference)
        taken = any(self.likeness(candidate.name, other) > likeness for other in self._references)
        if not likeness or taken:
            return Likeness.NONE, False, False
        if likeness > Likeness.SYNONYM or isinstance(candidate.node, Broken):
            return likeness, True, True
        function, wanted = _function(candidate), len(reference.parameters)
        if not function:
            return Likeness.NONE, False, False
        (least, most), returns = _arity(function), _returns(function)
        most += likeness is Likeness.CONTAINS and self._from_globals(function, reference)
        enough = (
            most >= wanted and returns if likeness is Likeness.CONTAINS else most >= wanted // 2
        )
        if not enough or least > wanted + 3:
            return Likeness.NONE, False, False
        fits = returns and least <= wanted <= most
        return likeness, fits, self._takes_by_name(function, reference)

    def _unnamed(self, reference: Reference, own: list[Candidate]) -> list[Candidate]:
        """With no name to go by: those with Octave's parameters, or the only function there is."""
        free = [c for c in own if not any(self._rank(c, r)[0] for r in self._references)]
        functions = {c: f for c in free if (f := _function(c)) and _returns(f)}
        alone, wanted = len(self._references) == 1, len(reference.parameters)
        if alone and len(own) == 1:
            return free
        if wanted < 2:  # any function may have one parameter called x
            return []
        fitting = [c for c, f in functions.items() if _arity(f)[0] <= wanted <= _arity(f)[1]]
        named = [c for c in fitting if self._takes_by_name(functions[c], reference)]
        return named or (fitting if alone else [])

    def _takes_by_name(self, function: ast.FunctionDef | ast.Lambda, reference: Reference) -> bool:
        names = [parameter.arg for parameter in function.args.args + function.args.kwonlyargs]
        same = self._synonyms.same_variable
        return all(any(same(name, own) for name in names) for own in reference.parameters)

    def _from_globals(self, function: ast.FunctionDef | ast.Lambda, reference: Reference) -> int:
        """How many of Octave's parameters it reads as globals."""
        own = {
            name
            for node in ast.walk(function)
            if isinstance(node, ast.stmt)
            for name in assigned(node)
        }
        read = names_in(function) - own - {parameter.arg for parameter in function.args.args}
        return len({*map(bare, reference.parameters)} & {*map(bare, read)})

    def _is_named_for(self, file: Path, reference: Reference) -> bool:
        return self.likeness(file.stem, reference) >= Likeness.SAME_BUT_FILLER


def _function(candidate: Candidate) -> ast.FunctionDef | ast.Lambda | None:
    node = getattr(candidate.node, "value", candidate.node)
    return node if isinstance(node, ast.FunctionDef | ast.Lambda) else None


def _arity(function: ast.FunctionDef | ast.Lambda) -> tuple[int, int]:
    parameters = function.args
    count = len(parameters.posonlyargs + parameters.args + parameters.kwonlyargs)
    optional = len(parameters.defaults) + sum(map(bool, parameters.kw_defaults))
    return count - optional, 99 if parameters.vararg else count


def _gives_all(candidate: Candidate, reference: Reference) -> bool:
    nodes = ast.walk(_function(candidate) or ast.Pass())
    values = (node.value for node in nodes if isinstance(node, ast.Return))
    lists = (value.elts for value in values if isinstance(value, ast.Tuple | ast.List))
    return len(reference.outputs) in map(len, lists)


def _returns(function: ast.FunctionDef | ast.Lambda) -> bool:
    returns = (node.value for node in ast.walk(function) if isinstance(node, ast.Return))
    return isinstance(function, ast.Lambda) or any(returns)
