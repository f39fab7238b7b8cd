"""The measurements that this clone has checked, so that it scores no reply twice.

It is only a cache: a note that is missing, damaged or another release's is done without. Notes are
kept in the clone, and signed with a secret from the user's gitbench folder, so that none that came
with someone else's files is believed.
"""

import hmac
import os
import secrets
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from pydantic import Field

from gitbench.format.model import Model
from gitbench.format.results import Score
from gitbench.ledger.home import home, staged
from gitbench.ledger.store import Store
from gitbench.scorers import SCORERS, scorer_class
from gitbench.version import __version__

_SECRET_BYTES = 32


class Note(Model):
    """A measurement's figures follow from its replies."""

    scorers: dict[str, int]
    """The versions that scored them here."""
    scores: dict[int, Score] = Field(default_factory=dict)
    """By each reply's number, today's score wherever it is not the stored one, prose included."""
    today: str | None = None
    """Where an older scorer's scores have moved, what today's give instead."""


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
                if body and hmac.compare_digest(data, self._signed(commit, digest, body)):
                    note = Note.model_validate_json(body)
                    return note if note.scorers == todays_versions(note.scorers) else None
        return None

    def keep(self, commit: str, digest: str, note: Note) -> None:
        if not self.keeps:
            return
        with suppress(OSError, ValueError):
            data = self._signed(commit, digest, note.model_dump_json().encode())
            if self._stored(commit) == data:
                return
            self._folder.mkdir(parents=True, exist_ok=True)
            handle, written = tempfile.mkstemp(dir=self._folder)
            with os.fdopen(handle, "wb") as stream:
                stream.write(data)
            Path(written).replace(self._folder / commit)

    def prepare(self) -> None:
        """Call before copies are made for other processes, or each might make its own secret."""
        if self.keeps:
            with suppress(OSError):
                _ = self._secret

    def forget(self, commit: str) -> None:
        if self.keeps:
            with suppress(OSError):
                (self._folder / commit).unlink()

    def _stored(self, commit: str) -> bytes:
        file = self._folder / commit
        return file.read_bytes() if file.is_file() else b""

    def _signed(self, commit: str, digest: str, body: bytes) -> bytes:
        about = repr((__version__, commit, digest)).encode()
        return (
            hmac.digest(self._secret, about + b"\n" + body, "sha256").hex().encode() + b"\n" + body
        )

    @cached_property
    def _secret(self) -> bytes:
        file = home() / "cache_secret"
        if not file.exists() or file.stat().st_size != _SECRET_BYTES:
            with staged(file, secrets.token_bytes(_SECRET_BYTES)) as written:
                written.replace(file)
        return file.read_bytes()
