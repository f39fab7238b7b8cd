"""The measurements that this clone has checked, so that it scores no reply twice.

It is only a cache: a note that is missing, damaged or another release's is done without. Each is
tied to the very folder that it was written in, so none that came with someone else's files counts.
"""

import os
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pydantic import Field

from gitbench.format.codec import sha256
from gitbench.format.model import Model
from gitbench.format.results import Score
from gitbench.ledger.store import Store
from gitbench.scorers import SCORERS, scorer_class
from gitbench.version import __version__

_ANCHOR = "anchor"


class Note(Model):
    """A measurement's figures follow from its replies, unless it is `broken`."""

    scorers: dict[str, int]
    """The versions that scored them here."""
    scores: dict[int, Score] = Field(default_factory=dict)
    """By each reply's number, today's score wherever it is not the stored one, prose included."""
    today: str | None = None
    """Where an older scorer's scores have moved, what today's give instead."""
    broken: bool = False
    """It failed its last audit. That is only shown: the next audit starts afresh."""


def is_confirmed(signed: str | None, note: Note | None) -> bool:
    """Whether this clone has worked a record out, and today's scorers give any verdict it has."""
    if note is None or note.broken:
        return False
    return signed is None or note.today in (None, signed)


def todays_versions(names: Iterable[str]) -> dict[str, int]:
    return {name: scorer_class(name).version for name in names if name in SCORERS}


class Checked:
    """With `recalls` off it believes no note, and with `keeps` off it writes none."""

    def __init__(self, store: Store, *, recalls: bool = True, keeps: bool = True) -> None:
        self._folder = store.private_dir / "checked"
        self.recalls, self.keeps = recalls, keeps

    def recall(self, commit: str, digest: str) -> Note | None:
        """`digest` is of the record, which names the hash that each file is checked against."""
        if self.recalls:
            with suppress(OSError, ValueError):
                data = self._stored(commit)
                body = data.partition(b"\n")[2]
                if body and data == self._stamped(commit, digest, body):
                    note = Note.model_validate_json(body)
                    return note if note.scorers == todays_versions(note.scorers) else None
        return None

    def keep(self, commit: str, digest: str, note: Note) -> None:
        if not self.keeps:
            return
        with suppress(OSError, ValueError):
            self._folder.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError):
                (self._folder / _ANCHOR).touch(exist_ok=False)
            data = self._stamped(commit, digest, note.model_dump_json().encode())
            if self._stored(commit) == data:
                return
            handle, written = tempfile.mkstemp(dir=self._folder)
            with os.fdopen(handle, "wb") as stream:
                stream.write(data)
            Path(written).replace(self._folder / commit)

    def _stored(self, commit: str) -> bytes:
        file = self._folder / commit
        return file.read_bytes() if file.is_file() else b""

    def _stamped(self, commit: str, digest: str, body: bytes) -> bytes:
        """No archive, checkout or copy gets to choose a file's inode and change time."""
        anchor = (self._folder / _ANCHOR).lstat()
        about = repr((anchor.st_ino, anchor.st_ctime_ns, __version__, commit, digest)).encode()
        return sha256(about + b"\n" + body).encode() + b"\n" + body
