"""What a check finds, as data. view/ puts it into words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any


class Cause(Enum):
    """The base of OctaveCause and PortCause."""


@dataclass(frozen=True)
class Finding:
    cause: Cause
    facts: Mapping[str, Any] = field(default_factory=dict)  # those that its wording names
    file: str = ""
    line: int | None = None
