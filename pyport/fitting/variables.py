"""Saved variables, side by side as one table."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from pyport.fitting.choices import Choices, Column
from pyport.fitting.columns import keys, select
from pyport.fitting.refusals import Unclear, check_columns
from pyport.fitting.saved import Variable, in_blocks
from pyport.regression import Array

_BLOCK = 100_000  # numbers


class Variables:
    """The choices name variables; or, as for any table, columns of those taken by default."""

    def __init__(self, variables: list[Variable], choices: Choices) -> None:
        self._all, self._choices = {v.name: v for v in variables}, choices
        self.first_gap: tuple[None, str] | None = None
        features, target = keys(choices.features, self._all), choices.target
        if target in self._all or any(key in self._all for key in features):
            self._taken = self._named(features or [self._usual("X")], target or self._usual("y"))
            choices = choices._replace(features=(), target=None)
        else:
            self._taken = self._by_default()
        check_columns(sum(variable.shape[1] for variable in self._taken))
        names = [name for variable in self._taken for name in _column_names(variable)]
        if len(self._taken) == 1:
            names = [""] * len(names)
        try:
            selection = select([Column(k, name) for k, name in enumerate(names, 1)], choices)
        except Unclear as unclear:
            raise Unclear(None, f"{unclear.args[1]}. Its variables: {self._listed()}") from None
        taken = [variable.name for variable in self._taken]
        self.selection = selection._replace(
            other_variables=[name for name in self._all if name not in taken],
            # Advice that goes by column numbers would lose the variables that were named.
            choices=choices if choices is self._choices else None,
        )

    def blocks(self) -> Iterator[Array]:
        step = 1 + _BLOCK // sum(variable.shape[1] for variable in self._taken)
        used = self.selection.used
        sides = zip(*(variable.blocks(step) for variable in self._taken), strict=True)
        for k, parts in enumerate(sides):
            block = np.hstack(parts)[:, [column.number - 1 for column in used]]
            if np.isinf(block).any():
                where = self._first(np.isinf(block), k * step)
                raise Unclear(None, f"{where} is infinite; correct it, or delete the row")
            if not self.first_gap and np.isnan(block).any():
                self.first_gap = None, f"{self._first(np.isnan(block), k * step)} is NaN"
            yield block

    def _first(self, marked: NDArray[np.bool_], rows_above: int) -> str:
        row, k = np.argwhere(marked)[0]
        return f"row {rows_above + row + 1} of {self.selection.used[k].label}"

    def _usual(self, name: str) -> str:
        """X or x, y or Y."""
        return name.swapcase() if name not in self._all and name.swapcase() in self._all else name

    def _by_default(self) -> list[Variable]:
        x, y = self._usual("X"), self._usual("y")
        if x in self._all and y in self._all:
            return self._named([x], y)
        matrices = [v for v in self._all.values() if v.has_numbers]
        if len(matrices) > 1:
            matrices = [variable for variable in matrices if variable.shape != (1, 1)]
        if len(matrices) != 1:
            raise self._unclear("it has neither X and y nor a single matrix")
        return matrices

    def _named(self, features: Sequence[str | int], target: str | int) -> list[Variable]:
        names = [*map(str, features), str(target)]
        for name in names:
            if name not in self._all:
                raise self._unclear(f"it has no variable {name!r}")
            if not self._all[name].has_numbers:
                raise self._unclear(f"{name} is not a plain matrix; save double({name})")
            if names.count(name) > 1:
                raise self._unclear(f"{name} is chosen twice")
        taken = [_upright(self._all[name]) for name in names]
        rows, width = taken[-1].shape
        if width != 1:
            raise self._unclear(f"the target, {target}, has {width} columns")
        for variable in taken:
            if variable.shape[0] != rows:
                raise self._unclear(
                    f"{variable.name} has {variable.shape[0]:,} rows but {target} has {rows:,}"
                )
        return taken

    def _unclear(self, why: str) -> Unclear:
        options = self._choices.spelt("--features and --target", "features= and target=")
        return Unclear(None, f"{why}; choose with {options} from its variables: {self._listed()}")

    def _listed(self) -> str:
        entries = [
            f"{v.name} ({' by '.join(map(str, v.shape)) or v.kind})" for v in self._all.values()
        ]
        return ", ".join(entries) or "none"


def _upright(variable: Variable) -> Variable:
    """A row vector, as a column."""
    rows, width = variable.shape
    if rows > 1:
        return variable
    return variable._replace(
        shape=(width, 1), blocks=lambda step: in_blocks(next(variable.blocks(1)).T, step)
    )


def _column_names(variable: Variable) -> list[str]:
    width = variable.shape[1]
    return [f"{variable.name}{k + 1}" for k in range(width)] if width > 1 else [variable.name]
