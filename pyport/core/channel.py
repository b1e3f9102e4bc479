"""Messages between two processes, over a pair of pipes."""

import os
import pickle
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

# Each message comes with its channel. None in place of a message: the other process has ended.
Inbox = SimpleQueue[tuple["Channel", bytes | None]]

_open: set["Channel"] = set()


class Channel:
    """A thread reads each channel, because Windows cannot wait for a pipe with a time limit.

    That thread only moves bytes and holds no lock, so a process that has one may still fork.
    """

    def __init__(self, reading: int | None, writing: int | None, inbox: Inbox | None = None):
        self._reading, self._writing = reading, writing
        self.inbox: Inbox = inbox or SimpleQueue()
        self.ended = threading.Event()
        _open.add(self)

    def listen(self, at_end: Callable[[], object] = tuple) -> None:
        threading.Thread(target=self._listen, args=(at_end,), daemon=True).start()

    def send(self, message: object) -> None:
        """If the other process has ended, the inbox says so."""
        data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        left = memoryview(len(data).to_bytes(8) + data)
        with suppress(OSError):
            while left and self._writing is not None:
                left = left[os.write(self._writing, left) :]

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
        writing, self._writing = self._writing, None
        if writing is not None:
            os.close(writing)
        if self._reading is None:
            _open.discard(self)

    def _listen(self, at_end: Callable[[], object]) -> None:
        with suppress(EOFError, OSError, MemoryError):
            self._read_messages()
        at_end()
        self._stop_reading()
        self.ended.set()
        self.inbox.put((self, None))

    def _read_messages(self) -> None:
        while True:
            self.inbox.put((self, self._read(int.from_bytes(self._read(8)))))

    def _read(self, size: int) -> bytes:
        assert self._reading is not None
        parts = []
        while size:
            parts.append(os.read(self._reading, min(size, 1 << 16)))
            if not parts[-1]:
                raise EOFError
            size -= len(parts[-1])
        return b"".join(parts)

    def _stop_reading(self) -> None:
        reading, self._reading = self._reading, None
        if reading is not None:
            os.close(reading)
        if self._writing is None:
            _open.discard(self)


def _close_inherited() -> None:
    """A forked copy of a pipe would hide from each end that the other has gone."""
    for channel in list(_open):
        channel.hang_up()
        channel._stop_reading()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_close_inherited)
