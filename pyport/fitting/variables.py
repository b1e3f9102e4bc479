"""Saved variables, side by side as one table."""

from collections.abc import Iterable, Iterator

import numpy as np

from pyport.core.errors import PyportError
from pyport.fitting.choices import Choices, Column, select
from pyport.fitting.refusals import check_width
from pyport.fitting.saved import Variable, in_blocks
from pyport.regression import Array

_BLOCK = 100_000  # numbers


class Variables:
    """The choices name variables; or, as for any table, columns of those taken by default."""

    def __init__(self, variables: Iterable[Variable], choices: Choices) -> None:
        self._all = {variable.name: variable for variable in variables}
        self.first_gap: tuple[None, str] | None = None
        features, target = choices.each_feature(self._all), choices.target
        by_name = any(key in self._all for key in (*features, target))
        x, y = (n if n in self._all else n.swapcase() for n in ("X", "y"))
        try:
            if by_name:
                self._taken = self._named([*(features or [x]), str(target or y)])
                choices = choices._replace(features=(), target=None)
            elif x in self._all and y in self._all:
                self._taken = self._named([x, y])
            else:
                self._taken = [self._only_matrix()]
            selection = select(self._columns(), choices)
        except PyportError as error:
            options = choices.spelt("--features and --target", "features= and target=")
            listed = ", ".join(map(_described, self._all.values())) or "none"
            raise PyportError(f"{error}. Its variables, for {options}: {listed}") from None
        taken = [variable.name for variable in self._taken]
        self.selection = selection._replace(
            other_variables=[name for name in self._all if name not in taken],
            choices=None if by_name else choices,
        )

    def blocks(self) -> Iterator[Array]:
        """The chosen columns, with NaN where a value is missing."""
        step = 1 + _BLOCK // sum(variable.shape[1] for variable in self._taken)
        used = self.selection.used
        sides = zip(*(variable.blocks(step) for variable in self._taken), strict=True)
        for k, parts in enumerate(sides):
            block = np.hstack(parts)[:, [column.number - 1 for column in used]]
            if np.isinf(block).any():
                row, n = np.argwhere(np.isinf(block))[0]
                where = f"row {k * step + row + 1} of {used[n].label}"
                raise PyportError(f"{where} is infinite; correct it, or delete the row")
            if not self.first_gap and np.isnan(block).any():
                row, n = np.argwhere(np.isnan(block))[0]
                self.first_gap = None, f"row {k * step + row + 1} of {used[n].label} is NaN"
            yield block

    def _only_matrix(self) -> Variable:
        matrices = [variable for variable in self._all.values() if _has_numbers(variable)]
        if len(matrices) > 1:
            matrices = [variable for variable in matrices if variable.shape != (1, 1)]
        if len(matrices) != 1:
            raise PyportError("it has neither X and y nor a single matrix")
        return matrices[0]

    def _named(self, names: list[str]) -> list[Variable]:
        """The last is the target."""
        for name in names:
            if name not in self._all:
                raise PyportError(f"it has no variable {name!r}")
            if not _has_numbers(self._all[name]):
                raise PyportError(f"{name} is not a plain matrix; save double({name})")
            if names.count(name) > 1:
                raise PyportError(f"{name} is chosen twice")
        taken = [_upright(self._all[name]) for name in names]
        rows, width = taken[-1].shape
        if width != 1:
            raise PyportError(f"the target, {names[-1]}, has {width} columns")
        for name, _, (count, _), _ in taken:
            if count != rows:
                raise PyportError(f"{name} has {count:,} rows but {names[-1]} has {rows:,}")
        return taken

    def _columns(self) -> list[Column]:
        """Named X1, X2 and y, unless they are those of a single matrix."""
        check_width(sum(variable.shape[1] for variable in self._taken))
        names = [
            f"{name}{k + 1}" if width > 1 else name
            for name, _, (_, width), _ in self._taken
            for k in range(width)
        ]
        return [Column(k, name if self._taken[1:] else "") for k, name in enumerate(names, 1)]


def _has_numbers(variable: Variable) -> bool:
    return min(variable.shape, default=0) > 0


def _described(variable: Variable) -> str:
    return f"{variable.name} ({' by '.join(map(str, variable.shape)) or variable.kind})"


def _upright(variable: Variable) -> Variable:
    """A row vector, as a column."""
    rows, width = variable.shape
    if rows > 1:
        return variable
    return variable._replace(
        shape=(width, 1), blocks=lambda step: in_blocks(next(variable.blocks(1)).T, step)
    )
