"""Limits on the processes that run users' code."""

import sys
from contextlib import suppress

from pyport.core.errors import PyportError

if sys.platform == "win32":
    raise PyportError("parity, check and record need Linux or macOS; on Windows, run them in WSL")

import resource

MAX_SECONDS = 86_400
OCTAVE_MEMORY = 4 << 30
PORT_MEMORY = 2 << 30
FILE_BYTES = 1 << 30


def check_timeout(seconds: float) -> None:
    if not 0 < seconds <= MAX_SECONDS:
        raise PyportError(
            f"the timeout is {seconds:g}; give seconds, above 0 and up to {MAX_SECONDS}"
        )


def confine(memory: int) -> None:
    """Bound this process and its children: memory in bytes, file size, and no core dumps."""
    wanted = {
        resource.RLIMIT_AS: memory,
        resource.RLIMIT_FSIZE: FILE_BYTES,
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in wanted.items():
        with suppress(ValueError, OSError):  # a lower limit is in force already
            resource.setrlimit(kind, (limit, limit))
