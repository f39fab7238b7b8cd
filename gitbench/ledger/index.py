"""An index of checked commits that answers "is this an ancestor of that?" in constant time.

Commits are laid out in lanes, each a chain of ancestors. A commit's clock says how many commits
of each lane it descends from, itself included. A ledger that never forked has one lane.
"""

import contextlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from gitbench import limits
from gitbench.errors import LedgerError
from gitbench.ledger import index_file

_SCHEMA = """
CREATE TABLE IF NOT EXISTS state (head TEXT, founders TEXT, lanes TEXT);
CREATE TABLE IF NOT EXISTS entries (
    seq INTEGER PRIMARY KEY, id TEXT UNIQUE, lane INT, clock TEXT, signer TEXT, kind TEXT,
    label TEXT, target TEXT, seal TEXT, attempts INT, path TEXT, digest TEXT, sha256 TEXT,
    outcome TEXT, abandoned INT, depth INT
);
CREATE INDEX IF NOT EXISTS by_label ON entries (label) WHERE label IS NOT NULL;
CREATE INDEX IF NOT EXISTS by_target ON entries (target, kind) WHERE target IS NOT NULL;
CREATE INDEX IF NOT EXISTS by_attempt ON entries (target, lane, depth) WHERE attempts > 0;
CREATE INDEX IF NOT EXISTS by_kind ON entries (kind, path);
CREATE INDEX IF NOT EXISTS by_seal ON entries (kind) WHERE seal IS NOT NULL;
"""
_COLUMNS = (
    "id, lane, clock, signer, kind, label, target, seal, attempts, path, digest, sha256, "
    "outcome, abandoned"
)
_CHANGES = ("appointment", "grant", "removal")

NEWER = "newer"
"""The kind of an entry whose record this release cannot read."""
UNKNOWN_AUTHORITY = "unknown authority"
"""The target of an entry that changes who may sign in a way that this release cannot read."""


class Entry(NamedTuple):
    """A commit's place in the graph, and the few facts that other commits depend on."""

    commit: str
    lane: int
    clock: tuple[int, ...]
    signer: str = ""
    kind: str = "unread"
    """For a sealed record, the kind under the seal."""
    label: str | None = None
    target: str | None = None
    """The commit, key or persona that the record is about."""
    seal: str | None = None
    attempts: int = 0
    """Attempts against `target` in this lane, up to and including this one."""
    path: str | None = None
    digest: str | None = None
    sha256: str = ""
    """Of the whole record, which is its seal if it has one."""
    outcome: str | None = None
    """An attempt's verdict as signed, or `refused`. None where this release cannot read it."""
    abandoned: int = 0

    def follows(self, other: "Entry") -> bool:
        """Whether `other` is this commit or an ancestor of it."""
        lane = other.lane
        return lane < len(self.clock) and self.clock[lane] >= other.clock[lane]

    @property
    def name(self) -> str:
        return self.label or self.commit[:10]


def _is_change(entry: Entry) -> bool:
    return entry.kind in _CHANGES or (entry.kind, entry.target) == (NEWER, UNKNOWN_AUTHORITY)


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split()))


class Index:
    """Given a file, it starts from what a clone has verified, and keeps that up to date."""

    def __init__(self, file: Path | None = None) -> None:
        self.head: str | None = None
        self.founders: list[str] = []
        """The owners that the genesis record names."""
        self.changes: list[Entry] = []
        """The later records that change who may sign, oldest first."""
        self._lanes: list[int] = []
        self._seen: dict[str, Entry] = {}
        self._file = file
        self._db = sqlite3.connect(":memory:", isolation_level=None)
        if file:
            index_file.load(file, self._db, _SCHEMA)
        self._db.executescript(_SCHEMA)
        self._load()
        self._unsaved = 0

    def __del__(self) -> None:
        with contextlib.suppress(AttributeError, sqlite3.Error):
            self._db.close()

    def _load(self) -> None:
        head, keys, lanes = self._db.execute("SELECT * FROM state").fetchone() or (None, "", "")
        self.head, self.founders, self._lanes = head, keys.splitlines(), list(_numbers(lanes))
        self._seen.clear()
        self.changes = list(filter(_is_change, self.of_kind(*_CHANGES, NEWER)))

    @contextmanager
    def changing(self) -> Iterator[None]:
        """All or nothing."""
        self._db.execute("BEGIN")
        try:
            yield
        except BaseException:
            self._db.rollback()
            self._load()
            raise
        state = (self.head, "\n".join(self.founders), " ".join(map(str, self._lanes)))
        self._db.execute(
            "REPLACE INTO state (rowid, head, founders, lanes) VALUES (1,?,?,?)", state
        )
        self._db.commit()
        # A long index is saved less often: checking a few commits again is cheaper than that.
        if self._file and self._unsaved > len(self) // 1000:
            index_file.save(self._file, self._db, _SCHEMA)
            self._unsaved = 0

    def clear(self) -> None:
        self._db.execute("DELETE FROM entries")
        self._db.execute("DELETE FROM state")
        self._load()

    def place(self, commit: str, parents: Sequence[Entry]) -> Entry:
        """Where a commit with these parents would go."""
        lanes = self._lanes
        clock = list(
            map(max, zip_longest(*(p.clock for p in parents), [0] * len(lanes), fillvalue=0))
        )
        lane = next((at for at, length in enumerate(lanes) if clock[at] == length), len(lanes))
        if lane == limits.PARALLEL_BRANCHES:
            raise LedgerError(f"The ledger is over the limit of {lane:,} parallel branches.")
        clock += [0] * (lane == len(lanes))
        clock[lane] += 1
        return Entry(commit, lane, tuple(clock))

    def add(self, entry: Entry) -> None:
        depth = entry.clock[entry.lane]
        self._lanes[entry.lane : entry.lane + 1] = [depth]
        self._seen[entry.commit] = entry
        self._unsaved += 1
        if _is_change(entry):
            self.changes.append(entry)
        self._db.execute(
            f"INSERT INTO entries ({_COLUMNS}, depth) VALUES ({'?,' * len(entry)}?)",
            (*entry[:2], " ".join(map(str, entry.clock)), *entry[3:], depth),
        )

    def _rows(self, clause: str, *values: Any) -> Iterator[Entry]:
        rows = self._db.execute(f"SELECT {_COLUMNS} FROM entries {clause}", values)
        return (Entry(row[0], row[1], _numbers(row[2]), *row[3:]) for row in rows)

    def _select(self, clause: str, *values: Any) -> list[Entry]:
        return list(self._rows(clause, *values))

    def get(self, commit: str) -> Entry | None:
        return self._seen.get(commit) or next(iter(self._select("WHERE id = ?", commit)), None)

    def __getitem__(self, commit: str) -> Entry:
        entry = self.get(commit)
        if entry is None:
            raise KeyError(commit)
        return entry

    @property
    def genesis(self) -> Entry | None:
        return next(iter(self._select("WHERE kind = 'genesis'")), None)

    def __len__(self) -> int:
        return sum(self._lanes)

    def __iter__(self) -> Iterator[Entry]:
        """Every commit, in the order of adding."""
        return self._rows("ORDER BY seq")

    def newest(self, most: int | None = None) -> list[Entry]:
        """Records, descendants before their ancestors."""
        return self._select("WHERE +kind != 'merge' ORDER BY seq DESC LIMIT ?", most or -1)

    def beyond(self, entry: Entry | None) -> list[Entry]:
        """The records that are neither `entry` nor its ancestors."""
        clock = zip_longest(entry.clock if entry else (), self._lanes, fillvalue=0)
        where = "WHERE lane = ? AND depth > ? AND kind != 'merge'"
        lanes = [(lane, seen) for lane, (seen, length) in enumerate(clock) if seen < length]
        return [found for lane in lanes for found in self._select(where, *lane)]

    def of_kind(self, *kinds: str) -> list[Entry]:
        """Oldest first."""
        return self._select(f"WHERE kind IN ({','.join('?' * len(kinds))}) ORDER BY seq", *kinds)

    def about(self, target: str, *kinds: str) -> list[Entry]:
        """Records of these kinds about a commit, key or persona, oldest first."""
        clause = f"WHERE target = ? AND kind IN ({','.join('?' * len(kinds))}) ORDER BY seq"
        return self._select(f"INDEXED BY by_target {clause}", target, *kinds)

    def signers(self) -> dict[str, int]:
        """How many commits each key signed."""
        query = "SELECT signer, count(*) FROM entries WHERE signer != '' GROUP BY signer"
        return dict(self._db.execute(query))

    def last_signed_by(self) -> dict[str, str]:
        """Each key's newest commit."""
        query = "SELECT signer, id, max(seq) FROM entries GROUP BY signer"
        return {key: commit for key, commit, _ in self._db.execute(query)}

    def sealed(self, kind: str | None = None) -> list[Entry]:
        """Oldest first, whether revealed or not."""
        where = "INDEXED BY by_seal WHERE seal IS NOT NULL AND (? IS NULL OR kind = ?)"
        return self._select(f"{where} ORDER BY seq", kind, kind)

    def labelled(self, label: str) -> list[Entry]:
        return self._select("WHERE label = ?", label)

    def starting_with(self, prefix: str) -> list[Entry]:
        return self._select("WHERE id >= ? AND id < ? LIMIT 10", prefix, prefix + "g")

    def attempts(self, baseline: str, at: Entry) -> list[int]:
        """The attempts against a baseline among the ancestors of `at`, lane by lane."""
        query = (
            "SELECT attempts FROM entries WHERE target = ? AND lane = ? AND depth <= ? "
            "AND attempts > 0 ORDER BY depth DESC LIMIT 1"
        )
        rows = (
            self._db.execute(query, (baseline, *lane)).fetchone() for lane in enumerate(at.clock)
        )
        return [row[0] if row else 0 for row in rows]

    def registered_paths(self) -> Iterator[str]:
        """Every probe path that a registration names in the open."""
        query = "SELECT min(path) FROM entries WHERE kind = 'registration' AND path > ?"
        path = ""
        while path := self._db.execute(query, (path,)).fetchone()[0]:
            yield path

    def registered_at(self, path: str, digest: str | None) -> Iterator[Entry]:
        """Registrations of the probes at `path`, with this digest if given, newest first."""
        where = "WHERE kind = 'registration' AND path = ? AND (? IS NULL OR digest = ?)"
        return self._rows(f"{where} ORDER BY seq DESC", path, digest, digest)
