"""Messages between two processes, over a pair of pipes."""

import os
import pickle
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from io import FileIO
from queue import Empty, SimpleQueue
from typing import Any
from weakref import WeakSet

# Each message comes with its channel. None in place of a message: the other process has ended.
Inbox = SimpleQueue[tuple["Channel", bytearray | None]]
Ends = tuple[FileIO, FileIO]  # to read from, and to write to

_ends: WeakSet[FileIO] = WeakSet()


def pipes() -> tuple[Ends, Ends]:
    """The ends for this process, and those for the other."""
    (reading, their_writing), (their_reading, writing) = os.pipe(), os.pipe()
    ours = FileIO(reading), FileIO(writing, "w")
    return ours, (FileIO(their_reading), FileIO(their_writing, "w"))


class Channel:
    """A thread reads each channel, because Windows cannot wait for a pipe with a time limit.

    That thread only moves bytes and holds no lock, so a process that has one may still fork.
    """

    def __init__(self, ends: Ends, inbox: Inbox | None = None) -> None:
        self._reading, self._writing = ends
        self.inbox: Inbox = inbox or SimpleQueue()
        self.ended = threading.Event()
        _ends.update(ends)

    def listen(self, at_end: Callable[[], object] = tuple) -> None:
        threading.Thread(target=self._listen, args=(at_end,), daemon=True).start()

    def send(self, message: object) -> None:
        """If the other process has ended, the inbox says so."""
        data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        left = memoryview(len(data).to_bytes(8) + data)
        with suppress(OSError):
            while left and not self._writing.closed:
                left = left[self._writing.write(left) :]

    def receive(self, seconds: float = float("inf")) -> Any:
        """The next message of an inbox that is not shared. Raises TimeoutError or EOFError."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            with suppress(Empty):  # short waits, or Windows would not notice Ctrl-C
                _, data = self.inbox.get(timeout=min(left, 0.25))
                if data is None:
                    raise EOFError
                return pickle.loads(data)
        raise TimeoutError

    def hang_up(self) -> None:
        self._writing.close()

    def _listen(self, at_end: Callable[[], object]) -> None:
        with self._reading, suppress(EOFError, OSError, MemoryError):
            self._read_messages()
        at_end()
        self.ended.set()
        self.inbox.put((self, None))

    def _read_messages(self) -> None:
        while True:
            self.inbox.put((self, self._read(int.from_bytes(self._read(8)))))

    def _read(self, size: int) -> bytearray:
        data = bytearray()
        while len(data) < size:
            if not (part := self._reading.read(min(size - len(data), 1 << 16))):
                raise EOFError
            data += part
        return data


def _close_inherited() -> None:
    """A forked copy of a pipe would hide from each end that the other has gone."""
    for end in list(_ends):
        end.close()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_close_inherited)
