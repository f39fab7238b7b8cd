"""The index on disk. It is only a cache, so a file that cannot be read or written is done without.

Commands work on a copy in memory. The file is an SQLite database followed by its checksum, so
damage anywhere in it is found before any of it is believed.
"""

import os
import sqlite3
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from gitbench.errors import RepositoryError
from gitbench.version import __version__

INDEX = f"index-{__version__}.sqlite"
_LOCK_SECONDS = 600


def _checksum(data: bytes, schema: str) -> bytes:
    return zlib.crc32(data, zlib.crc32(schema.encode())).to_bytes(4)


def read_only(file: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True))


def load(file: Path, into: sqlite3.Connection, schema: str) -> None:
    with suppress(OSError, sqlite3.Error):
        data = file.read_bytes()
        if data[-4:] == _checksum(data[:-4], schema):
            with read_only(file) as stored:
                stored.backup(into)


def save(file: Path, database: sqlite3.Connection, schema: str) -> None:
    with suppress(OSError, sqlite3.Error), tempfile.TemporaryDirectory(dir=file.parent) as folder:
        written = Path(folder, file.name)
        with closing(sqlite3.connect(written)) as copy:
            copy.execute("PRAGMA synchronous = OFF")
            database.backup(copy)
        with written.open("r+b") as stream:
            stream.write(_checksum(stream.read(), schema))
        written.replace(file)


@contextmanager
def writers_lock(folder: Path) -> Iterator[None]:
    """One process at a time. SQLite's lock works on every system, and ends with its process."""
    file = folder / "lock"
    with suppress(OSError):
        folder.mkdir(exist_ok=True)
        if file.stat().st_size:  # Nothing is ever written to it.
            os.truncate(file, 0)
    writable = folder.is_dir() and os.access(folder, os.W_OK)
    if not writable or (file.exists() and not os.access(file, os.W_OK)):
        yield  # A reader needs no lock, and a writer still moves the branch only from its parent.
        return
    with closing(sqlite3.connect(file, timeout=_LOCK_SECONDS, isolation_level=None)) as lock:
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE")
        except sqlite3.Error as error:
            raise RepositoryError(
                f"Cannot lock {file}: {error}. Wait for the other gitbench here to finish."
            ) from error
        yield
