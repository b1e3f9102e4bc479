"""Why the Octave side has no answer, in words."""

from pyport.core.findings import Cause, Finding
from pyport.octave.causes import OctaveCause

_WORDS: dict[Cause, tuple[str, str]] = {
    OctaveCause.ERROR: ("Octave error", "{message}"),
    OctaveCause.SYNTAX: ("syntax error", "Octave cannot parse it; correct that line"),
    OctaveCause.NO_BREAK_SPACE: (
        "no-break space",
        "it has no-break spaces (U+00A0), as web pages do; replace them with plain spaces",
    ),
    OctaveCause.OLD_OPERATOR: (
        "old operator",
        "this Octave no longer has .+ and .-; write + and -",
    ),
    OctaveCause.UNSET_OUTPUT: (
        "unset output",
        "it leaves the output {name} unset; assign it on every path",
    ),
    OctaveCause.BAD_CALL: ("bad call", "the call {call} fails: {message}"),
    OctaveCause.TIMEOUT: (
        "timeout",
        "Octave was still running after {seconds:.3g} s; look for an endless loop, "
        "or raise --timeout",
    ),
    OctaveCause.CRASH: ("crash", "{message}"),
    OctaveCause.TAKES: ("not numeric", "it takes a {kind}, which cannot be handed to Python"),
    OctaveCause.RETURNS: ("not numeric", "it returns a {kind}, which cannot be compared"),
    OctaveCause.NO_OUTPUT: ("no output", "it returns nothing to compare"),
    OctaveCause.UNFILLED: (
        "unfilled",
        "its outputs are still the template's placeholders; fill it in",
    ),
    OctaveCause.DRAWS: ("draws", "it returns part of a figure, and figures are not drawn here"),
    OctaveCause.GLOBAL: (
        "global",
        "it depends on the global variable {name}; pass that as an argument",
    ),
    OctaveCause.NOT_REPEATABLE: (
        "not repeatable",
        "it answers the same call differently; remove its randomness or saved state",
    ),
    OctaveCause.PATH: (
        "path",
        "it takes or returns a path, which means nothing on another machine",
    ),
    OctaveCause.NEVER_CALLED: ("no calls", "the script never calls it"),
    OctaveCause.HUGE_CALL: ("no calls", "its arguments are over {megabytes} MB"),
    OctaveCause.HUGE_OUTPUT: (
        "too large",
        "it returns more than the limit of {most:,} numbers; give a smaller call",
    ),
    OctaveCause.TOO_SLOW: (
        "timeout",
        "it is too slow to run again in the time left; raise --timeout",
    ),
    OctaveCause.NO_VARIABLES: ("no output", "it leaves no result that can be compared"),
    OctaveCause.RANDOM: ("not repeatable", "it depends on random numbers or the clock"),
    OctaveCause.DRAWN: ("draws", "it depends on a figure"),
    OctaveCause.TOO_LARGE: ("too large", "it is too large to keep"),
    OctaveCause.HOLDS: ("not numeric", "it holds a {kind}"),
}


def worded(finding: Finding) -> tuple[str, str]:
    """The cause's short name, and the message."""
    name, message = _WORDS[finding.cause]
    return name, message.format_map(finding.facts)
