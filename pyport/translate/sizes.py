"""The sentence on shapes that ends a draft's docstring."""

import numpy as np

from pyport.core.runs import Reference
from pyport.core.values import Array
from pyport.translate.scope import python_name


def described(reference: Reference) -> str:
    """Sizes that were equal in every run share a letter, or the name of an argument."""
    runs = [run for run in reference.runs if not run.case.breaks]
    arguments = zip(*(run.case.arguments for run in runs), strict=False)
    outputs = zip(*(run.outputs for run in runs), strict=True)
    named = [
        *zip(reference.parameters, arguments, strict=False),
        *zip(reference.outputs, outputs, strict=False),
    ]
    letters = (letter for letter in "mnkpqrstuvwabcdefgh" if letter not in dict(named))
    arrays = [(python_name(n), v) for n, v in named if all(isinstance(a, np.ndarray) for a in v)]
    numbers = [(n, v) for n, v in arrays if n in map(python_name, reference.parameters)]
    labels = {tuple(a.item() for a in v): n for n, v in numbers if not _sides(v)}
    groups: dict[str, dict[str, None]] = {}
    for name, values in arrays:
        sides = _sides(values)
        for side in sides:
            labels[side] = labels.get(side) or next(letters, "?")
        shape = ", ".join(labels[side] for side in sides) + ("," if len(sides) == 1 else "")
        groups.setdefault(shape, {})[name] = None
    clauses = [_clause(list(names), shape) for shape, names in groups.items()]
    return "; ".join(clauses) + "." if clauses else ""


def _sides(values: tuple[Array, ...]) -> list[tuple[int, ...]]:
    """Each side of the array in Python, as its length in every run."""
    if all(value.size == 1 for value in values):
        return []
    if all(value.ndim == 2 and 1 in value.shape for value in values):
        return [tuple(value.size for value in values)]
    return list(zip(*(value.shape for value in values), strict=False))


def _clause(names: list[str], shape: str) -> str:
    if len(names) == 1:
        return f"{names[0]} is " + (f"({shape})" if shape else "a number")
    return f"{', '.join(names[:-1])} and {names[-1]} are " + (f"({shape})" if shape else "numbers")
