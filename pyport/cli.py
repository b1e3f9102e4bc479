"""The command line: arguments in, one command from commands/, and an exit status out."""

import argparse
import atexit
import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from pyport.core.errors import PyportError
from pyport.core.limits import FRAMES

COMMANDS = ("parity", "show", "fit", "translate", "check", "record")


def parser(names: Sequence[str] = COMMANDS) -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="pyport",
        description="Move a linear-regression course from Octave to Python, and prove that the "
        "two agree.",
        epilog="Exit status: 0 if all matches, 1 if a port differs or fails, 2 if the job could "
        "not be done.",
    )
    commands = top.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name in names:
        command = import_module(f"pyport.commands.{name}")
        purpose = command.PURPOSE
        own = commands.add_parser(
            name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}."
        )
        command.add_arguments(own)
        own.set_defaults(run=command.run)
    return top


def main(argv: Sequence[str] | None = None) -> int:
    atexit.register(gc.freeze)  # Python would search every module for garbage as it ends
    argv = sys.argv[1:] if argv is None else argv
    named = [name for name in argv[:1] if name in COMMANDS]  # the others need not be loaded
    arguments = parser(named or COMMANDS).parse_args(argv)
    # The matrices here are small, and BLAS threads would only slow the start and fight over cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stop in signal.Signals:
        if stop.name in ("SIGTERM", "SIGHUP"):  # tidy up as for Ctrl-C
            signal.signal(stop, signal.default_int_handler)
    sys.unraisablehook = _keep_interrupt
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    sys.setrecursionlimit(FRAMES)
    try:
        status: int = arguments.run(arguments)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # the reader has gone, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    except KeyboardInterrupt:
        # One that passed through an `exec`, as in making a dataclass, would still end Python by
        # its signal. Another `exec` clears that mark.
        exec("")
        return _fail("interrupted", 130)
    except MemoryError:
        return _fail("out of memory; give it a smaller input, or more memory")
    except RecursionError:
        return _fail("the input is nested too deeply; split its longest expression into steps")
    except (PyportError, OSError) as error:
        return _fail(str(error))


def _keep_interrupt(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that lands in a finaliser, as one may during an import. Repeat it."""
    if lost.exc_type is KeyboardInterrupt:
        import threading

        threading.Timer(0.01, signal.raise_signal, [signal.SIGINT]).start()
    else:
        sys.__unraisablehook__(lost)


def _fail(message: str, status: int = 2) -> int:
    from pyport.view.text import printable

    print(printable(f"pyport: {message}"), file=sys.stderr)
    return status
