"""An explanation, in words."""

from pyport.core.results import Result


def cause_names(result: Result, found: list[str]) -> list[str]:
    """The causes to give, from the names of the result's findings and from its explanation."""
    return found


def explanation_lines(result: Result) -> list[str]:
    """Sentences to follow those of the findings."""
    return []


def fix_lines(result: Result) -> list[str]:
    """The fix under its heading, as a terminal shows it. Nothing in it may be rewrapped."""
    return result.explanation.fix.splitlines() if result.explanation.fix else []
