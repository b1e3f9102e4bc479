"""What a user asks of a data file, and what was then taken from it."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

Kind = Literal["numbers", "text", "row numbers", "dates", "units", "empty"]


class Choices(NamedTuple):
    """A column is given by its name, or by its number from 1."""

    target: str | int | None = None
    features: Sequence[str | int] = ()
    header: bool | None = None
    skip_incomplete: bool = False
    names: Sequence[str] = ()  # for a file that has no header
    for_load: bool = False  # then no column is dropped unasked, and advice is spelt as Python

    def spelt(self, option: str, keyword: str) -> str:
        return keyword if self.for_load else option


class Column(NamedTuple):
    number: int  # from 1
    name: str  # empty if it has none
    kind: Kind = "numbers"

    @property
    def label(self) -> str:
        return self.name or f"column {self.number}"


class Selection(NamedTuple):
    used: list[Column]  # the features, then the target
    left_out: Sequence[Column] = ()
    choices: Choices | None = None  # None for arrays that came from no file
    other_variables: Sequence[str] = ()
    numbered_header: bool = False  # a first row such as 0,1,2 was taken for a header, unasked
    skipped_rows: int = 0

    @property
    def names(self) -> list[str]:
        *features, target = self.used
        return [*(column.name or f"x{column.number}" for column in features), target.name or "y"]

    def without(self, column: Column) -> str:
        """Advice on leaving out a column, and others that hold no numbers, if enough remain."""
        kept = [c.number for c in self.used if c != column and c.kind == "numbers"]
        if not self.choices or len(kept) < 2:
            return ""
        *features, target = kept
        option = f"--features {','.join(map(str, features))} --target {target}"
        advice = self.choices.spelt(option, f"{features=}, {target=}")
        return f", or leave the column out with {advice}"

    def as_json(self) -> dict[str, Any]:
        return {
            "features": self.names[:-1],
            "target": self.names[-1],
            "target_column": self.used[-1].number,
            "left_out": [
                {"column": column.number, "name": column.label, "kind": column.kind}
                for column in self.left_out
            ],
            "other_variables": list(self.other_variables),
            "skipped_rows": self.skipped_rows,
        }
