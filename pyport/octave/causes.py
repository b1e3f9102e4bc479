"""Why the Octave side has no answer. view/octave_causes.py puts each into words."""

from enum import auto

from pyport.core.findings import Cause


class OctaveCause(Cause):
    """The comments name a finding's facts."""

    ERROR = auto()  # message
    SYNTAX = auto()
    NO_BREAK_SPACE = auto()
    OLD_OPERATOR = auto()
    UNSET_OUTPUT = auto()  # name
    BAD_CALL = auto()  # call, message
    TIMEOUT = auto()  # seconds
    CRASH = auto()  # message
    TAKES = auto()  # kind: a class of value that has no counterpart in Python
    RETURNS = auto()  # kind
    NO_OUTPUT = auto()
    UNFILLED = auto()
    DRAWS = auto()
    GLOBAL = auto()  # name
    NOT_REPEATABLE = auto()
    PATH = auto()
    NEVER_CALLED = auto()
    HUGE_CALL = auto()  # megabytes
    HUGE_OUTPUT = auto()  # most
    TOO_SLOW = auto()
    NO_VARIABLES = auto()
    # Why a script's variable is left out:
    RANDOM = auto()
    DRAWN = auto()
    TOO_LARGE = auto()
    HOLDS = auto()  # kind
