"""A commit's record and files, each checked against its hash before it is parsed."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import zip_longest

from gitbench import limits
from gitbench.errors import ProbeError
from gitbench.format.codec import KINDS, Record, decode_record, sha256
from gitbench.format.evidence import Evidence, decode_results
from gitbench.format.measurements import Measured, Measurement, Sealed, sealed_headline
from gitbench.format.newer import NewerRecord
from gitbench.format.parts import parts_of
from gitbench.format.probe import ProbeSet
from gitbench.format.record import CONTROL, EVIDENCE, PROBES, RECORD, RESULTS, USAGE
from gitbench.format.statements import AUTHORITY
from gitbench.importers.probe_file import parse_probes
from gitbench.ledger import commits
from gitbench.ledger.faults import Fault
from gitbench.ledger.index import Entry, Index
from gitbench.ledger.store import SEALED_REFS, Store
from gitbench.scorers import SCORERS, scorer_class
from gitbench.text import one_line
from gitbench.verdict import METHOD

_Parts = tuple[tuple[str, str, str], ...]
"""The blob, path and hash of each part of a file."""
_KEPT_BYTES = 8 * limits.MIB
"""`verify` goes through the records three times, so the first are kept and not the newest."""


@dataclass(frozen=True)
class Contents:
    """A record, and the blob at each path of its tree."""

    record: Record
    blobs: Mapping[str, str]
    newer: str | None
    """What this release does not know of the record, if a newer one wrote it."""
    sha256: str
    """Of the record's bytes."""


class Reader:
    """Raises Fault where what is stored is not what was signed."""

    def __init__(self, store: Store, index: Index) -> None:
        self.store = store
        self._index = index
        self._probes = lru_cache(maxsize=2)(self._parse_probes)
        self._holds = lru_cache(maxsize=2)(self._compare_probes)
        self._recent = lru_cache(maxsize=2)(self._read_commit)
        self._kept: dict[str, Contents] = {}
        self._kept_bytes = 0

    def _read(self, blob: str, path: str, expected: str) -> bytes:
        data = self.store.read_file(blob, path)
        if sha256(data) != expected:
            raise Fault(6, f"{path} does not match its hash")
        return data

    def file(self, contents: Contents, path: str) -> bytes:
        return self._read(contents.blobs[path], path, contents.record.files[path])

    def of_commit(self, commit_id: str, commit: commits.Commit) -> Contents:
        if commit.record_sha256 is None:
            raise Fault(2, "the commit names no record: its Record-SHA256 trailer is missing")
        blobs = self.store.read_tree(commit.tree)
        if RECORD not in blobs:
            raise Fault(2, f"the tree holds no {RECORD}")
        data = self._read(blobs.pop(RECORD), RECORD, commit.record_sha256)
        contents = _contents(RECORD, data, commit.record_sha256, blobs)
        kind = contents.record.kind
        fits = commit.authority == (kind if kind in AUTHORITY else None)
        if not fits and (kind in KINDS or commit.authority not in (kind, None)):
            raise Fault(2, f"the Authority trailer does not fit a {kind} record")
        if self._kept_bytes + len(data) <= _KEPT_BYTES:
            self._kept[commit_id] = contents
            self._kept_bytes += len(data)
        return contents

    def public(self, entry: Entry) -> Contents:
        """What the ledger itself holds. Its signature is checked, whatever the index says."""
        return self._kept.get(entry.commit) or self._recent(entry.commit)

    def _read_commit(self, commit: str) -> Contents:
        return self.of_commit(commit, commits.parse(self.store.read_commit(commit)))

    def whole(self, entry: Entry) -> Contents | None:
        """The record with any seal opened. None where this clone lacks the evidence."""
        if entry.seal is None:
            return self.public(entry)
        if reveals := self._index.about(entry.commit, "reveal"):
            return self.held_by(reveals[0], entry)
        return self.held_by(entry, entry)

    def held_by(self, holder: Entry, entry: Entry) -> Contents | None:
        """The whole record at `entry`, as that commit or a reveal of it gives it."""
        if entry.seal is None:
            return self.public(entry)
        blobs = self.kept_blobs(entry) if holder == entry else self.public(holder).blobs
        return None if blobs is None else self.unseal(entry, blobs)

    def kept_blobs(self, entry: Entry) -> Mapping[str, str] | None:
        """The sealed evidence that this clone keeps for a record."""
        kept = None if self.store.hides_sealed else self.store.target(f"{SEALED_REFS}{entry.seal}")
        return None if kept is None else self.blobs_of(kept)

    def blobs_of(self, commit: str) -> Mapping[str, str]:
        return self.store.read_tree(commits.parse(self.store.read_commit(commit)).tree)

    def unseal(self, entry: Entry, blobs: Mapping[str, str]) -> Contents:
        """Open the sealed record at `entry` with the evidence in `blobs`."""
        public = self.public(entry)
        sealed = public.record
        assert isinstance(sealed, Sealed | NewerRecord)
        data = self.store.read_file(blobs[EVIDENCE], EVIDENCE) if EVIDENCE in blobs else b""
        if sha256(data) != sealed.seal:
            raise Fault(6, "the evidence does not match its seal")
        others = {path: blob for path, blob in blobs.items() if path != EVIDENCE}
        contents = _contents(EVIDENCE, data, sealed.seal, others)
        record = contents.record
        if isinstance(sealed, NewerRecord):
            return public
        if isinstance(record, NewerRecord):
            return contents
        if not isinstance(record, Measurement) or sealed_headline(record) != sealed.public:
            raise Fault(6, "the evidence does not match the figures published with its seal")
        return replace(contents, newer=contents.newer or public.newer)

    def check_hashes(self, contents: Contents) -> None:
        for path in contents.record.files:
            self.file(contents, path)

    def _parts(self, contents: Contents, path: str) -> Iterator[bytes]:
        return (self.file(contents, part) for part in parts_of(path, contents.blobs))

    def probe_bytes(self, contents: Contents) -> bytes:
        return self._joined(_probe_parts(contents))

    def _joined(self, parts: _Parts) -> bytes:
        data = io.BytesIO()
        for part in parts:
            data.write(self._read(*part))
            if data.tell() > limits.OBJECT_BYTES:
                raise Fault(2, f"{PROBES} is over the limit of {limits.OBJECT_BYTES:,} bytes")
        return data.getvalue()

    def probes(self, contents: Contents) -> ProbeSet:
        """A baseline's probes, with the meaning that its format gave their keys."""
        return self._probes(_probe_parts(contents), contents.record.format)

    def _parse_probes(self, parts: _Parts, format: int) -> ProbeSet:
        data = self._joined(parts)
        try:
            probes = parse_probes({PROBES: data}, format)
        except ProbeError as error:
            raise Fault(6, error.problems[0]) from None
        lines = (probe.canonical_bytes() + b"\n" for probe in probes)
        if any(ours != theirs for ours, theirs in zip_longest(lines, io.BytesIO(data))):
            raise Fault(6, f"{PROBES} is not in canonical form")
        probes.canonical = data
        return probes

    def has_probes(self, contents: Contents, probes: ProbeSet) -> bool:
        """Whether the record stores exactly these."""
        return self._holds(_probe_parts(contents), probes)

    def _compare_probes(self, parts: _Parts, probes: ProbeSet) -> bool:
        start = 0
        for part in parts:
            data = self._read(*part)
            if not probes.canonical.startswith(data, start):
                return False
            start += len(data)
        return start == len(probes.canonical)

    def evidence(self, contents: Contents, probes: ProbeSet) -> tuple[Evidence, str | None]:
        """A measurement's results, and what this release does not know of them, if anything."""
        format = contents.record.format
        usage = b"".join(self._parts(contents, USAGE)) if format > 1 else None
        with _malformed(RESULTS):
            results, key = decode_results(self._parts(contents, RESULTS), usage, format)
        with _malformed(CONTROL):
            control, other = decode_results(self._parts(contents, CONTROL), None, format)
        unknown = key or other
        newer = unknown and f"its results have the key {one_line(unknown, 60)}"
        return Evidence(probes, results, control), newer


def _probe_parts(contents: Contents) -> _Parts:
    blobs, hashes = contents.blobs, contents.record.files
    return tuple((blobs[path], path, hashes[path]) for path in parts_of(PROBES, blobs))


@contextmanager
def _malformed(path: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise Fault(2, f"{path} is malformed: {error}") from None


def _contents(path: str, data: bytes, digest: str, blobs: Mapping[str, str]) -> Contents:
    with _malformed(path):
        record, newer = decode_record(data, METHOD)
    expected = record.paths()
    if odd := (set(record.files) ^ set(blobs)) | ((expected or set()) - set(blobs)):
        raise Fault(2, f"the tree and its record disagree about {', '.join(sorted(odd))}")
    if expected is not None:
        known = {part for first in expected for part in parts_of(first, blobs)}
        if added := sorted(set(blobs) - known):
            newer = newer or f"it has the file {added[0]}"
    if isinstance(record, Measured):
        newer = newer or _newer_scorer(record.scorers)
    return Contents(record, blobs, newer, digest)


def _newer_scorer(versions: Mapping[str, int]) -> str | None:
    for name, version in versions.items():
        # Every scorer has had a version 1, which spares importing it.
        if name not in SCORERS or (version > 1 and version > scorer_class(name).version):
            return f"it uses version {version} of the scorer {one_line(name, 60)}"
    return None
