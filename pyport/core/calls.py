"""How a port is called: what each parameter gets, and in which form."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple


class Holder(Enum):
    """Each value is the Python that puts an array into it."""

    ARRAY = "{}"
    MATRIX = "np.asmatrix({})"
    LIST = "{}.tolist()"
    FRAME = "pd.DataFrame({})"
    SERIES = "pd.Series({})"


class Shape(Enum):
    OCTAVES = "{}"
    FLAT = "{}.ravel()"
    TRANSPOSED = "{}.T"


class Ones(Enum):
    """What becomes of a table's leading column of ones."""

    OCTAVES = "{}"
    DROPPED = "{}[:, 1:]"
    ADDED = "np.insert({}, 0, 1, axis=1)"


class Form(NamedTuple):
    shape: Shape = Shape.OCTAVES
    holder: Holder = Holder.ARRAY
    ones: Ones = Ones.OCTAVES
    dtype: str | None = None  # taken only by values that it holds exactly
    labels: tuple[str | int, ...] = ()  # a DataFrame's columns, or the index of a Series


class Passed(NamedTuple):
    """One of Octave's arguments."""

    argument: str
    form: Form = Form()
    is_tree_or_number: bool = False  # then its form has no spelling as a method

    @property
    def text(self) -> str:
        form = self.form
        if self.is_tree_or_number:
            return f"float({self.argument})" if form.dtype == "float64" else self.argument
        text = form.shape.value.format(form.ones.value.format(self.argument))
        if form.dtype:
            names = {"int64": "int", "float64": "float", "bool": "bool"}
            text += f".astype({names.get(form.dtype, f'np.{form.dtype}')})"
        return str(form.holder.value.format(text))


class Size(NamedTuple):
    """A size that the port takes as a parameter, where Octave works it out."""

    argument: str
    axis: int
    extra: int = 0

    @property
    def text(self) -> str:
        size = f"{self.argument}.shape[{self.axis}]"
        return f"{size} {'+' if self.extra > 0 else '-'} 1" if self.extra else size


class Setting(NamedTuple):
    """What the program itself passes for a parameter that Octave lacks."""

    text: str  # a literal, or the name of a function
    is_number: bool = False


class Slot(NamedTuple):
    keyword: str  # empty if it is passed by position
    value: Passed | Size | Setting


class Basis(Enum):
    GIVEN = auto()  # with --as
    OBSERVED = auto()  # the program makes such a call
    GUESSED = auto()


@dataclass(frozen=True)
class Call:
    function: str
    basis: Basis
    slots: tuple[Slot, ...] = ()
    left_out: tuple[str, ...] = ()  # Octave arguments that the port does not take
    reordered: bool = False  # whether it binds in other than the likeliest way
    doubtful: bool = False  # whether that swaps two arguments of the same kind and size
    expression: str = ""  # of a given call
    takes_numbers: bool = False  # whether the program also passes a number for each array

    @property
    def passed(self) -> list[Passed]:
        return [slot.value for slot in self.slots if isinstance(slot.value, Passed)]

    @property
    def text(self) -> str:
        """As `--as` takes it."""
        parts = (f"{keyword}={v.text}" if keyword else v.text for keyword, v in self.slots)
        return self.expression or f"{self.function}({', '.join(parts)})"
