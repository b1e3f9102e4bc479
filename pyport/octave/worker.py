"""The process that owns Octave, and the only code that imports oct2py.

Importing oct2py starts an Octave, changes the environment, and arranges to delete a file from the
working folder. So session.py runs this file as a process of its own, in a private folder.
"""

import os
import shutil
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

import psutil


def serve(connection: Connection, folder: str) -> None:
    """Answer each (function, arguments) with (result, error), until standard input closes."""
    parent = os.getppid()

    def stop(*_: object) -> None:
        children = psutil.Process().children(recursive=True)
        for child in children:
            with suppress(psutil.Error):
                child.kill()
        psutil.wait_procs(children, timeout=0.2)
        if os.getppid() != parent:  # it was killed, and cannot tidy up itself
            shutil.rmtree(folder, ignore_errors=True)
        os._exit(0)

    def watch(lifeline: int, main: int) -> None:
        os.read(lifeline, 1)
        signal.pthread_kill(main, signal.SIGTERM)

    signal.signal(signal.SIGTERM, stop)
    threading.Thread(target=watch, args=(os.dup(0), threading.get_ident())).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.modules["pandas"] = None  # type: ignore[assignment]  # optional to oct2py, and slow to load
    with suppress(EOFError, OSError):
        import oct2py

        while True:
            function, arguments = connection.recv()
            try:
                result = oct2py.octave.feval(function, *arguments, verbose=False)
            except Exception as error:
                connection.send((None, str(error)))
            else:
                connection.send((_plain(result), None))
    connection.close()


def _plain(value: Any) -> Any:
    """Cell arrays as lists, so that the receiver needs no oct2py to read them."""
    if getattr(value, "dtype", None) == "object":
        return [_plain(item) for item in value.ravel().tolist()]
    return [_plain(item) for item in value] if isinstance(value, list) else value


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])), sys.argv[2])
