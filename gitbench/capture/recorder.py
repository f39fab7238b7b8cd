"""Appends calls to the capture file from a thread of its own, so that no request waits for it."""

import os
import threading
from collections import Counter
from pathlib import Path
from queue import SimpleQueue

from gitbench import limits
from gitbench.capture.calls import NotRecorded, RawCall, line_of
from gitbench.errors import UsageError
from gitbench.files import open_private
from gitbench.importers.traffic.capture_file import MARK
from gitbench.notes import Notify

_BACKLOG_BYTES = 256 * limits.MIB
_FLUSH_SECONDS = 10.0


class Recorder:
    def __init__(self, out: Path, notify: Notify) -> None:
        """Raises UsageError unless `out` can be written, and is new or a capture."""
        self.out, self._notify = out, notify
        self.recorded = 0
        self.missed = Counter[str]()
        """How many calls were not recorded, for each reason."""
        self._queue = SimpleQueue[RawCall | str | None]()
        self._backlog = 0
        self._lock = threading.Lock()
        self._thread = threading.Thread(target=self._run, daemon=True)
        try:
            _check_is_capture(out)
            out.parent.mkdir(parents=True, exist_ok=True)
            self._append(b"")
        except OSError as error:
            raise UsageError(f"Cannot write {out}: {error.strerror}. Check the path.") from error

    def start(self) -> None:
        self._thread.start()

    def add(self, raw: RawCall) -> None:
        with self._lock:
            fits = self._backlog < _BACKLOG_BYTES
            if fits:
                self._backlog += _size(raw)
        self._queue.put(raw if fits else "calls arrive faster than they can be written")

    def miss(self, reason: str) -> None:
        self._queue.put(reason)

    def close(self) -> None:
        """Write what is still queued."""
        self._queue.put(None)
        self._thread.join(_FLUSH_SECONDS)
        if self._thread.is_alive():
            self._notify(f"The last calls were not recorded: {self.out} is too slow to write.")

    def _run(self) -> None:
        while (item := self._queue.get()) is not None:
            reason = item if isinstance(item, str) else self._record(item)
            if reason:
                self.missed[reason] += 1
                if self.missed[reason] == 1:
                    self._notify(f"A call was passed on, but not recorded: {reason}.")

    def _record(self, raw: RawCall) -> str | None:
        """Why the call is not in the file, if it is not."""
        try:
            self._append(line_of(raw))
        except NotRecorded as error:
            return str(error)
        except OSError as error:
            return f"cannot write {self.out}: {error.strerror}"
        except Exception as error:  # Whatever one call holds, the next is still recorded.
            return f"it could not be read ({type(error).__name__})"
        finally:
            with self._lock:
                self._backlog -= _size(raw)
        self.recorded += 1
        return None

    def _append(self, line: bytes) -> None:
        """Opened anew for each line, so that the file can be moved away while capture runs."""
        with open_private(self.out, "a+b") as stream:
            # A full disk or a power cut can leave half a line, which must not spoil the next.
            if line and os.fstat(stream.fileno()).st_size:
                stream.seek(-1, os.SEEK_END)
                if stream.read(1) != b"\n":
                    line = b"\n" + line
            stream.write(line)


def _size(raw: RawCall) -> int:
    return len(raw.request) + len(raw.response)


def _check_is_capture(out: Path) -> None:
    if out.is_file():
        with out.open("rb") as stream:
            if not MARK.startswith(stream.read(len(MARK))):
                raise UsageError(f"{out} exists, and is not a capture. Give --out another file.")
