"""What a user may accept beyond a strict match."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple, Self

from pyport.core.errors import PyportError


class Convention(Enum):
    """Each value is the name that `--allow` takes."""

    ZERO_BASED = "zero-based"
    ROW_MAJOR = "row-major"
    DIAGONAL = "diagonal"
    SIGN = "sign"


class Allowance(NamedTuple):
    conventions: frozenset[Convention] = frozenset()
    tolerance: float | None = None  # relative to each output's largest element

    @classmethod
    def parse(cls, allow: str | Iterable[str] = (), tolerance: float | None = None) -> Self:
        """From the names as users give them: a list, or text with commas."""
        listed = allow if isinstance(allow, str) else ",".join(allow)
        names = listed.replace(",", " ").split()
        known = [convention.value for convention in Convention]
        if unknown := [name for name in names if name not in known]:
            raise PyportError(f"cannot allow {unknown[0]!r}; choose from {', '.join(known)}")
        if tolerance is not None and not 0 < tolerance < 1:
            raise PyportError(
                f"the tolerance is {tolerance:g}; give a number between 0 and 1, such as 1e-3"
            )
        return cls(frozenset(map(Convention, names)), tolerance)

    def over(self, stored: "Allowance") -> "Allowance":
        """With what a recording allows too. Our tolerance replaces the recording's."""
        return Allowance(self.conventions | stored.conventions, self.tolerance or stored.tolerance)
