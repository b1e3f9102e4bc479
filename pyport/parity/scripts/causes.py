"""What can be found about the port of a whole script, beside what PortCause has.

A `result` among the facts is a Named; `python` and `rival` are too.
"""

from enum import auto
from typing import NamedTuple

from pyport.core.explanation import Place
from pyport.core.findings import Cause


class Named(NamedTuple):
    """A value of either script."""

    variable: str  # empty for an expression
    place: Place | None
    part_of: str = ""  # the variable that the expression selects from


class ScriptCause(Cause):
    # There is no script to judge.
    NO_SCRIPT = auto()  # script
    WHICH_SCRIPT = auto()  # choices
    NO_RESULTS = auto()
    TOO_LARGE = auto()  # names: of results that were not kept

    # A result is not settled. Each has: result.
    MISSING = auto()  # and the nearest, if any: python, difference
    CONTESTED = auto()  # python agrees, but rival has the better claim, and does not
    TYPED = auto()  # python agrees, but is written out in the source
    CHANCE = auto()  # python agrees, but many a variable might
    LOST = auto()  # to a statement that failed

    # Why a statement failed, or the whole run.
    STOOD_IN = auto()
    NO_DATA = auto()  # error
    STOPPED = auto()  # seconds
    DIED = auto()

    # Remarks.
    PAIRED = auto()  # pairs: (result, python), for each result that agrees
    ALSO_WRONG = auto()  # results
    ALSO_OPEN = auto()  # results
    NOT_COMPARED = auto()  # left_out: why, by name
    FAILS_ASIDE = auto()  # place, finding: a failure that no result depends on
