"""Keeps each reply of a run as it arrives, so that no crash loses one.

A journal is an SQLite file, locked while its run is alive: the lock dies with the process, which
is how an abandoned run is told from one still going.
"""

import contextlib
import hashlib
import json
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gitbench.errors import RepositoryError

_SETUP = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE IF NOT EXISTS entries (key TEXT, part INT, value TEXT);
COMMIT;
"""


def _prefix(target: str) -> str:
    return hashlib.sha256(target.encode()).hexdigest()[:16]


class Journal:
    """`facts` describe the run. Entries with a `part` are the model's replies."""

    def __init__(self, file: Path, wait: float) -> None:
        self.file = file
        self._lock = threading.Lock()
        self._db = sqlite3.connect(
            file, timeout=wait, isolation_level=None, check_same_thread=False
        )
        try:
            self._db.executescript(_SETUP)
            rows = self._db.execute("SELECT * FROM facts")
            self.facts: dict[str, Any] = {name: json.loads(value) for name, value in rows}
        except sqlite3.Error:
            self._db.close()
            raise

    @classmethod
    def create(cls, folder: Path, target: str) -> "Journal":
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            journal = cls(folder / f"{_prefix(target)}-{time.time_ns()}.sqlite", wait=10)
        except (OSError, sqlite3.Error) as error:
            raise _unwritable(folder, error) from error
        journal.note("target", target)
        return journal

    def _write(self, statement: str, *values: object) -> None:
        try:
            with self._lock:
                self._db.execute(statement, values)
        except sqlite3.Error as error:
            raise _unwritable(self.file.parent, error) from error

    def note(self, name: str, value: Any) -> None:
        self._write("REPLACE INTO facts VALUES (?, ?)", name, json.dumps(value))
        self.facts[name] = value

    def keep(self, key: str, value: dict[str, Any], part: int | None = None) -> None:
        self._write("INSERT INTO entries VALUES (?, ?, ?)", key, part, json.dumps(value))

    def drop(self, keys: list[str]) -> None:
        self._write(
            "DELETE FROM entries WHERE key IN (SELECT value FROM json_each(?))", json.dumps(keys)
        )

    def entries(self) -> dict[str, dict[str, Any]]:
        rows = self._db.execute("SELECT key, value FROM entries")
        return {key: json.loads(value) for key, value in rows}

    def replies(self) -> dict[int, int]:
        """How many replies each part of the run got."""
        with self._lock:
            query = "SELECT part, count(*) FROM entries WHERE part NOT NULL GROUP BY part"
            return dict(self._db.execute(query))

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def discard(self) -> None:
        # Emptied first, so that nobody takes it for an abandoned run once the lock is gone.
        with contextlib.suppress(RepositoryError):
            self._write("PRAGMA synchronous = OFF")
            self._write("DELETE FROM facts")
        self.close()
        for suffix in ("", "-wal"):
            with contextlib.suppress(OSError):
                Path(f"{self.file}{suffix}").unlink()


@contextmanager
def unfinished(folder: Path, target: str | None = None) -> Iterator[list[Journal]]:
    """Runs that got some replies and are no longer going, newest first, locked for the caller.

    Remove one from the list to keep it open.
    """
    journals = []
    for file in sorted(folder.glob(f"{_prefix(target) if target else ''}*.sqlite"), reverse=True):
        with contextlib.suppress(sqlite3.Error):  # Locked: that run is alive.
            journal = Journal(file, wait=0)
            if journal.facts and journal.replies():
                journals.append(journal)
            else:
                journal.close()
    try:
        yield journals
    finally:
        for journal in journals:
            journal.close()


def uncounted(journals: list[Journal]) -> int:
    """How many of these runs no record has counted yet."""
    return sum(not journal.facts.get("counted") for journal in journals)


def _unwritable(folder: Path, error: Exception) -> RepositoryError:
    return RepositoryError(
        f"Cannot keep replies in {folder}: {error}. Check its free space and permissions."
    )
