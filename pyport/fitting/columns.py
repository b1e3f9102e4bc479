"""Which columns become the features and the target."""

from collections.abc import Collection, Iterable, Sequence

from pyport.fitting.choices import Choices, Column, Selection
from pyport.fitting.refusals import MAX_FEATURES, Unclear


def select(columns: list[Column], choices: Choices) -> Selection:
    """A column that is used may still hold no numbers; reading it then says so, with the cell."""
    names = [column.name for column in columns]
    features = [_find(key, columns) for key in keys(choices.features, names)]
    target = [] if choices.target is None else [_find(choices.target, columns)]
    asked = features + target
    if twice := next((column for column in asked if asked.count(column) > 1), None):
        raise Unclear(None, f"{twice.label} is chosen twice; give each column once")
    rest = [c for c in columns if c not in asked and not _is_spare(c, choices)]
    used = features + (target or rest[-1:]) if features else rest + target
    left_out = [column for column in columns if column not in used]
    if len(used) > MAX_FEATURES + 1:
        raise Unclear(None, f"it has over {MAX_FEATURES + 1} columns, the limit; keep fewer")
    if not used or not choices.for_load and (len(used) < 2 and left_out or used == features):
        raise Unclear(
            None,
            "a fit needs a column of numbers for the target and one or more for the features; "
            f"choose with --target and --features from {listed(columns)}",
        )
    return Selection(used, left_out)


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


def without(column: Column, selection: Selection, choices: Choices) -> str:
    """Advice on leaving out a column, and any others that hold no numbers; empty if too few do."""
    kept = [c.number for c in selection.used if c != column and c.kind == "numbers"]
    if len(kept) < 2:
        return ""
    *features, target = kept
    option = f"--features {','.join(map(str, features))} --target {target}"
    return f", or leave it out with {choices.spelt(option, f'features={features}, {target=}')}"


def _is_spare(column: Column, choices: Choices) -> bool:
    if column.kind == "empty":
        return not column.name
    return column.kind in ("text", "row numbers") and not choices.for_load


def _find(key: str | int, columns: list[Column]) -> Column:
    found = [column for column in columns if str(column.number) == str(key)]
    found = found or [column for column in columns if column.name and column.name == key]
    if not found:
        raise Unclear(None, f"it has no column {key!r}; give one of {listed(columns)}")
    if len(found) > 1:
        raise Unclear(None, f"several columns are called {key!r}; give a number: {listed(found)}")
    return found[0]
