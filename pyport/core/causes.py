"""What can be found about a port. The comments name the facts that each finding carries."""

from enum import auto

from pyport.core.findings import Cause


class PortCause(Cause):
    # There is no function to judge.
    UNREADABLE = auto()  # reason
    MISSING = auto()  # function
    NO_SUCH_NAME = auto()  # path, name, names
    AMBIGUOUS = auto()  # choices
    VERSIONS = auto()  # choices: (path, name, verdict)
    NOT_STARTED = auto()
    CANNOT_SEND = auto()  # reason

    # What it would do is not known.
    SKIPPED = auto()  # name, and error or (if it was too slow) none
    NEVER_DEFINED = auto()  # name
    MISSING_PACKAGE = auto()  # package
    PROGRAM_DIED = auto()
    REFUSED = auto()  # action
    PLOT_FAILED = auto()  # error
    UNBOUND = auto()  # function, parameter, names
    OWN_SETTINGS = auto()  # function, parameters, names
    OTHER_INPUTS = auto()  # function, absent
    CLASS = auto()  # name
    BAD_CALL = auto()  # error
    GUESS_FAILED = auto()  # error
    OTHER_FORM = auto()  # call
    RUNS_AS = auto()  # call
    TWO_WAYS = auto()  # call: the one that matches
    FORM_UNKNOWN = auto()  # place, and the call that fails with this error
    UNSURE = auto()  # path, name
    ARGUMENT_ORDER = auto()
    ROUNDING = auto()  # output, difference
    UNFINISHED = auto()  # gap
    NOTHING_COMPARED = auto()
    OUR_FAULT = auto()  # traceback

    # It fails. One that is raised in a call also has the `lines` of its traceback.
    SYNTAX = auto()  # error
    NO_BREAK_SPACE = auto()
    PYTHON_2 = auto()  # error
    EXCEPTION = auto()  # error; of_form if the call could be to blame; outdated if it once ran
    MISSING_GLOBAL = auto()  # name
    TIMEOUT = auto()  # seconds
    MEMORY = auto()
    EXIT = auto()
    CRASH = auto()

    # It differs.
    WRONG_TYPE = auto()  # this and the next two: output, difference
    WRONG_SIZE = auto()
    WRONG_VALUE = auto()
    MISSING_OUTPUT = auto()  # absent, names
    OUTPUT_ORDER = auto()  # order, names
    CHANGED_ARGUMENT = auto()  # changed
    MISSING_ARGUMENT = auto()  # left_out
    USES_GLOBAL = auto()  # names, left_out
    CONVENTION = auto()  # conventions
    NEARER_CONVENTION = auto()  # conventions
    SOLVER = auto()  # gap

    # Remarks on a match.
    INTEGER_HAZARD = auto()  # names, finding
    ASSUMES = auto()  # structure, finding
    CALL_NOT_REACHED = auto()  # place
    UNREACHED = auto()  # sites
    LEFT_OUT = auto()  # left_out
    EXTRA_OUTPUTS = auto()

    # Remarks on any verdict.
    EXPLAINER_FAULT = auto()  # traceback
