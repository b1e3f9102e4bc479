"""Find Octave on this machine. `make` runs this file to ask whether there is one."""

import glob
import os
import shlex
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from pyport.core.errors import PyportError

MISSING = (
    "Octave was not found; install it with `make octave`, `apt install octave` or "
    "`brew install octave`, or from https://octave.org, or set OCTAVE_EXECUTABLE"
)


def octave_command() -> list[str]:
    """OCTAVE_EXECUTABLE, else the Octave on the PATH, else one in a usual place, else nothing."""
    if chosen := os.environ.get("OCTAVE_EXECUTABLE"):
        program, *arguments = _words(chosen)
        if found := shutil.which(program):
            return [os.path.abspath(found), *arguments]
        raise PyportError(
            f"OCTAVE_EXECUTABLE is {chosen}, which is no program; install Octave there, or unset it"
        )
    places = ["octave-cli", "octave", f"{sys.prefix}/octave/bin/octave-cli"]
    if programs := os.environ.get("PROGRAMFILES"):  # Windows' installer leaves the PATH alone
        places += glob.glob(f"{programs}/GNU Octave/*/mingw64/bin/octave-cli.exe")
    return [os.path.abspath(found) for found in map(shutil.which, places) if found][:1]


def find_octave() -> str | None:
    """The program that starts Octave, if there is one."""
    return next(iter(octave_command()), None)


def octave_environment() -> dict[str, str]:
    """The environment in which oct2py starts that Octave, untouched by personal settings."""
    command = octave_command()
    if not command:
        raise PyportError(MISSING)
    ours = ("OCT2PY_", "OCTAVE_CLI_OPTIONS", "OCTAVE_PATH")
    environment = {key: value for key, value in os.environ.items() if not key.startswith(ours)}
    for program in filter(None, map(shutil.which, command)):
        home = Path(program).resolve().parent.parent
        if (home / "conda-meta").is_dir() and (home / "share/octave").is_dir():
            environment["OCTAVE_HOME"] = str(home)  # conda's build needs it; it breaks Debian's
    if sys.platform == "win32":  # there oct2py cannot start a path that has a space
        folder, command[0] = os.path.split(command[0])
        environment["PATH"] = folder + os.pathsep + environment.get("PATH", "")
    # With more freed memory kept at hand, Octave's interpreter is a tenth faster on Linux.
    environment.setdefault("GLIBC_TUNABLES", "glibc.malloc.tcache_count=1000")
    return environment | {
        "OCTAVE_EXECUTABLE": shlex.join([*command, "--norc", "--no-history"]),
        "OCT2PY_LOAD_OCTAVERC": "false",
        "OCT2PY_CONVERT_TO_FLOAT": "false",
        "OCT2PY_BACKEND": "disable",
        "OPENBLAS_NUM_THREADS": "1",
    }


def private_folder() -> str:
    """A new folder that both Python and Octave can see."""
    parent = None
    if Path(find_octave() or "").name == "flatpak":  # it has a /tmp of its own
        parent = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        os.makedirs(parent, exist_ok=True)
    return os.path.abspath(tempfile.mkdtemp(prefix="pyport-", dir=parent))


def _words(command: str) -> list[str]:
    """A program's path, which may have spaces in it, or a command as a shell would split it."""
    if not shutil.which(command):
        with suppress(ValueError):
            return shlex.split(command.replace(os.sep, "/")) or [command]
    return [command]


if __name__ == "__main__":
    try:
        sys.exit(find_octave() is None)
    except PyportError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
