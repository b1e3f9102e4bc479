"""Which columns become the features and the target."""

from collections.abc import Collection, Iterable, Sequence

from pyport.fitting.choices import Choices, Column, Selection
from pyport.fitting.refusals import Unclear


def select(columns: list[Column], choices: Choices) -> Selection:
    """A column that is used may still hold no numbers; reading it then says so, with the cell."""
    if choices.names:
        columns = [c._replace(name=name) for c, name in zip(columns, choices.names, strict=True)]
    names = [column.name for column in columns]
    features = [_find(key, columns) for key in keys(choices.features, names)]
    target = [] if choices.target is None else [_find(choices.target, columns)]
    asked = features + target
    if twice := next((column for column in asked if asked.count(column) > 1), None):
        raise Unclear(None, f"{twice.label} is chosen twice; give each column once")
    rest = [c for c in columns if c not in asked and not _is_spare(c, columns, choices)]
    used = features + (target or rest[-1:]) if features else rest + target
    # Below a header, an empty column with no name is only a margin.
    left_out = [
        c for c in columns if c not in used and (c.name or c.kind != "empty" or not any(names))
    ]
    for column in used:
        if column.kind == "row numbers" and not column.name and column not in asked:
            advice = Selection(used, left_out, choices).without(column)
            raise Unclear(None, f"{column.label} may be row numbers; give it a name{advice}")
    if not used or not choices.for_load and (len(used) < 2 and left_out or used == features):
        raise Unclear(
            None,
            "a fit needs a column of numbers for the target and one or more for the features; "
            f"choose with --target and --features from {listed(columns)}",
        )
    return Selection(used, left_out, choices)


def keys(features: Sequence[str | int], names: Collection[str]) -> list[str | int]:
    """Each feature alone. Commas part them, except within a name."""
    parted: list[str | int] = []
    for key in features:
        parted += key.split(",") if isinstance(key, str) and key not in names else [key]
    return [key.strip() if isinstance(key, str) else key for key in parted]


def listed(columns: Iterable[Column]) -> str:
    def entry(column: Column) -> str:
        name = f" {column.name[:40]!r}" if column.name else ""
        kind = "" if column.kind == "numbers" else f" ({column.kind})"
        return f"{column.number}{name}{kind}"

    return ", ".join(map(entry, columns))


def _is_spare(column: Column, columns: list[Column], choices: Choices) -> bool:
    if column.kind == "empty" and not column.name:
        return True
    if choices.for_load and not choices.features:
        return False
    if column.kind == "empty":  # unless it may be the target
        return choices.target is not None or any(
            later.kind == "numbers" for later in columns[column.number :]
        )
    return column.kind in ("text", "row numbers")


def _find(key: str | int, columns: list[Column]) -> Column:
    found = [column for column in columns if str(column.number) == str(key)]
    found = found or [column for column in columns if column.name and column.name == key]
    if not found:
        raise Unclear(None, f"it has no column {key!r}; give one of {listed(columns)}")
    if len(found) > 1:
        raise Unclear(None, f"several columns are called {key!r}; give a number: {listed(found)}")
    return found[0]
