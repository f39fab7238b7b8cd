"""Release 0.1 kept its journals in SQLite. Each is rewritten as one of today's when first met."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from gitbench.errors import RepositoryError
from gitbench.run.journal import SUFFIX, Journal

_SMALLEST_ROW = 50


def convert(old: Path) -> None:
    """Does nothing while its run is alive, or where the folder cannot be written."""
    with suppress(OSError, RepositoryError, sqlite3.OperationalError):
        with closing(sqlite3.connect(old, timeout=0, isolation_level=None)) as database:
            _copy(database, old)
        for suffix in ("", "-wal"):
            Path(f"{old}{suffix}").unlink(missing_ok=True)


def _copy(database: sqlite3.Connection, old: Path) -> None:
    try:
        database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError:
        pass  # Damaged, which each row then shows.
    most = old.stat().st_size // _SMALLEST_ROW
    facts, entries = (list(_rows(database, table, most)) for table in ("facts", "entries"))
    new = old.with_suffix(SUFFIX)
    new.touch(mode=0o600)
    with closing(Journal(new)) as journal:
        for name, value in filter(None, facts):
            journal.note(name, value)
        for key, part, value in filter(None, entries):
            journal.keep(key, value, part)
        journal.note("damaged", None in facts or None in entries)
        journal.sync()


def _rows(database: sqlite3.Connection, table: str, most: int) -> Iterator[tuple[Any, ...] | None]:
    """One by one, so that a damaged page hides only its own. None stands for each of those."""
    with suppress(sqlite3.DatabaseError):
        most = database.execute(f"SELECT max(rowid) FROM {table}").fetchone()[0] or 0
    for number in range(1, most + 1):
        try:
            for row in database.execute(f"SELECT * FROM {table} WHERE rowid = ?", (number,)):
                yield (*row[:-1], json.loads(row[-1]))
        except (sqlite3.DatabaseError, ValueError, TypeError):
            yield None
