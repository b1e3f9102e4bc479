"""What a user asks of a data file, and which of its columns then become features and target."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, Literal, NamedTuple

from pyport.core.errors import PyportError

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

    def each_feature(self, names: Collection[str]) -> list[str]:
        """Commas part them, except within one of these names."""
        parts = ([key] if key in names else key.split(",") for key in map(str, self.features))
        return [key.strip() for part in parts for key in part]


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
    choices: Choices | None = None  # None where the columns cannot be chosen by number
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


def select(columns: list[Column], choices: Choices) -> Selection:
    """A column that is used may still hold no numbers; reading it then says so, with the cell."""
    if choices.names:
        columns = [c._replace(name=name) for c, name in zip(columns, choices.names, strict=True)]
    names = [column.name for column in columns]
    features = [_find(key, columns) for key in choices.each_feature(names)]
    target = [] if choices.target is None else [_find(str(choices.target), columns)]
    asked = features + target
    if twice := next((column for column in asked if asked.count(column) > 1), None):
        raise PyportError(f"{twice.label} is chosen twice; give each column once")
    rest = [c for c in columns if c not in asked and not _is_spare(c, columns, choices)]
    used = features + (target or rest[-1:]) if features else rest + target
    # Below a header, an empty column with no name is only a margin.
    left_out = [
        c for c in columns if c not in used and (c.name or c.kind != "empty" or not any(names))
    ]
    selection = Selection(used, left_out, choices)
    for column in used:
        if column.kind == "row numbers" and not column.name and column not in asked:
            advice = selection.without(column)
            raise PyportError(f"{column.label} may be row numbers; give it a name{advice}")
    if not used or not choices.for_load and (len(used) < 2 or used == features):
        raise PyportError(
            "a fit needs a column of numbers for the target and one or more for the features; "
            f"choose with --target and --features from {_listed(columns)}"
        )
    return selection


def _is_spare(column: Column, columns: list[Column], choices: Choices) -> bool:
    if column.kind == "empty" and not column.name:
        return True
    if choices.for_load and not choices.features:
        return False
    if column.kind == "empty":  # unless it may be the target
        later = columns[column.number :]
        return choices.target is not None or any(c.kind == "numbers" for c in later)
    return column.kind in ("text", "row numbers")


def _find(key: str, columns: list[Column]) -> Column:
    found = [column for column in columns if str(column.number) == key]
    found = found or [column for column in columns if column.name and column.name == key]
    if not found:
        raise PyportError(f"it has no column {key!r}; give one of {_listed(columns)}")
    if len(found) > 1:
        raise PyportError(f"several columns are called {key!r}; give a number: {_listed(found)}")
    return found[0]


def _listed(columns: Iterable[Column]) -> str:
    def entry(column: Column) -> str:
        name = f" {column.name[:40]!r}" if column.name else ""
        kind = "" if column.kind == "numbers" else f" ({column.kind})"
        return f"{column.number}{name}{kind}"

    return ", ".join(map(entry, columns))
