"""Keeps each reply of a run as it arrives, so that no crash loses one.

A journal is a file of numbered lines, each with a checksum, so damage costs only the lines that it
touches. It is locked while its run is alive: the lock dies with the process, which is how an
abandoned run is told from one still going.
"""

import contextlib
import hashlib
import io
import json
import os
import re
import sys
import threading
import time
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from gitbench.errors import RepositoryError
from gitbench.format.spool import Spool

SUFFIX = ".journal"
_START = b"\x1e"
"""Begins a line, which is then found even where damage took the end of the one before."""
_CUT_SHORT = re.compile(rb"\x1e[\t -~]*")
_PAGE = 4096


def prefix_of(target: str) -> str:
    return hashlib.sha256(target.encode()).hexdigest()[:16]


class Journal:
    """`facts` describe the run. Entries with a `part` are the model's replies."""

    def __init__(self, file: Path | None, *, wait: bool = False) -> None:
        """Raises OSError if its run is alive. With no file, nothing outlives the process."""
        self.file = file or Path()
        self.facts: dict[str, Any] = {}
        self.damaged = self.discarded = False
        self.lost = 0
        """The lines known to be missing. Damage at the very end can have taken more."""
        self._stream = _locked(file, wait) if file else io.BytesIO()
        self._lock = threading.RLock()
        self._parts: dict[str, int | None] = {}
        self._count = read = 0
        for number, key, part, value in self._lines():
            self._count, read = number, read + 1
            if key is None:
                self.facts = json.loads(value)
            elif value == b"null":
                self._parts.pop(key, None)
            else:
                self._parts[key] = part
        self.lost = self._count - read
        self.damaged |= self.lost > 0
        self._size = self._facts_at = self._stream.tell()

    @classmethod
    def create(cls, folder: Path, target: str) -> "Journal":
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            file = folder / f"{prefix_of(target)}-{time.time_ns()}{SUFFIX}"
            file.touch(mode=0o600)
            journal = cls(file, wait=True)
        except OSError as error:
            raise _unwritable(folder, error) from error
        journal.note("target", target)
        return journal

    def _lines(self) -> Iterator[tuple[int, str | None, int | None, bytes]]:
        self._stream.seek(0)
        reader = io.BufferedReader(self._stream, 1 << 20)  # type: ignore[type-var]
        try:
            for line in reader:
                checksum, _, body = line.rpartition(_START)[2].partition(b" ")
                if checksum == b"%08x" % zlib.crc32(body):
                    head, _, value = body[:-1].partition(b"\t")
                    number, key, part = json.loads(head)
                    yield number, key, part, value
                elif not _CUT_SHORT.fullmatch(line):  # As a crash leaves the last line.
                    self.damaged = True
        finally:
            reader.detach()

    def _write(self, key: str | None, part: int | None, value: object) -> None:
        body = f"{json.dumps([self._count + 1, key, part])}\t{json.dumps(value)}\n".encode()
        line = b"%s%08x %s" % (_START, zlib.crc32(body), body)
        try:
            while line:
                written = self._stream.write(line)
                line, self._size = line[written:], self._size + written
        except (OSError, ValueError) as error:  # ValueError: closed, under a call that came late.
            raise _unwritable(self.file.parent, error) from error
        self._count += 1

    def note(self, name: str, value: Any) -> None:
        with self._lock:
            self.facts[name] = value
            self._write_facts()

    def _write_facts(self) -> None:
        self._write(None, None, self.facts)
        self._facts_at = self._size

    def keep(self, key: str, value: dict[str, Any], part: int | None = None) -> None:
        with self._lock:
            self._write(key, part, value)
            self._parts[key] = part
            # Without its facts no reply is of use, so copies of them are spread over the file.
            if self._size > self._facts_at * 1.5 + _PAGE:
                self._write_facts()

    def drop(self, keys: list[str]) -> None:
        with self._lock:
            for key in keys:
                self._write(key, None, None)
                self._parts.pop(key, None)

    def entries(self) -> dict[str, dict[str, Any]]:
        """A reply's `text` may be spooled, so read it with `str()`."""
        entries, spool = {}, Spool()
        with self._lock:
            for _, key, _, value in self._lines():
                if key and key in self._parts:
                    entry = entries[key] = json.loads(value)
                    if entry and "text" in entry:
                        spool.keep(entry, "text")
        return entries

    def replies(self) -> dict[int, int]:
        """How many replies each part of the run got."""
        with self._lock:
            return Counter(part for part in self._parts.values() if part is not None)

    def sync(self) -> None:
        """Make what was written outlast a power cut."""
        with contextlib.suppress(OSError):
            os.fsync(self._stream.fileno())

    def close(self) -> None:
        with self._lock:
            self._stream.close()

    def discard(self) -> None:
        self.discarded = True
        # Emptied first, so that nobody takes it for an abandoned run once the lock is gone.
        with self._lock, contextlib.suppress(OSError, ValueError):
            self._stream.truncate(0)
        self.close()
        with contextlib.suppress(OSError):
            self.file.unlink()


def _locked(file: Path, wait: bool) -> BinaryIO:
    stream = file.open("r+b", buffering=0)
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(stream.fileno(), msvcrt.LK_LOCK if wait else msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(stream, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        stream.close()
        raise
    return stream


def _unwritable(folder: Path, error: Exception) -> RepositoryError:
    return RepositoryError(
        f"Cannot keep replies in {folder}: {error}. Check its free space and permissions."
    )
