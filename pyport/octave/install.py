"""Find Octave on this machine. `make` runs this file to ask whether there is one."""

import os
import shlex
import shutil
import sys
from pathlib import Path

from pyport.core.errors import PyportError

MISSING = (
    "Octave was not found; install it with `make octave`, `apt install octave` or "
    "`brew install octave`, or set OCTAVE_EXECUTABLE"
)


def find_octave() -> str | None:
    """OCTAVE_EXECUTABLE, else the Octave on the PATH, else the one that `make` installed."""
    if chosen := os.environ.get("OCTAVE_EXECUTABLE"):
        if found := shutil.which(chosen):
            return os.path.abspath(found)
        raise PyportError(
            f"OCTAVE_EXECUTABLE is {chosen}, which is no program; install Octave there, or unset it"
        )
    places = ("octave-cli", "octave", f"{sys.prefix}/octave/bin/octave-cli")
    return next((os.path.abspath(found) for found in map(shutil.which, places) if found), None)


def octave_environment() -> dict[str, str]:
    """The environment in which oct2py starts that Octave, untouched by personal settings."""
    octave = find_octave()
    if octave is None:
        raise PyportError(MISSING)
    ours = ("OCT2PY_", "OCTAVE_CLI_OPTIONS", "OCTAVE_PATH")
    environment = {key: value for key, value in os.environ.items() if not key.startswith(ours)}
    home = Path(octave).resolve().parent.parent
    if (home / "conda-meta").is_dir():  # conda's build needs this, and it breaks Debian's
        environment["OCTAVE_HOME"] = str(home)
    return environment | {
        "OCTAVE_EXECUTABLE": shlex.join([octave, "--norc", "--no-history"]),
        "OCT2PY_LOAD_OCTAVERC": "false",
        "OCT2PY_CONVERT_TO_FLOAT": "false",
        "OCT2PY_BACKEND": "disable",
        "OPENBLAS_NUM_THREADS": "1",
    }


if __name__ == "__main__":
    try:
        sys.exit(find_octave() is None)
    except PyportError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
