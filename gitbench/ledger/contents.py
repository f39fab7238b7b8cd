"""A commit's record and files, each checked against its hash before it is parsed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from gitbench.errors import ProbeError
from gitbench.format.codec import Evidence, Record, decode_record, decode_results, sha256
from gitbench.format.measurements import Measurement, Sealed, sealed_headline
from gitbench.format.probe import ProbeSet
from gitbench.format.record import CONTROL, EVIDENCE, PROBES, RECORD, RESULTS
from gitbench.format.statements import AUTHORITY
from gitbench.importers.probe_file import parse_probes
from gitbench.ledger import commits
from gitbench.ledger.faults import Fault
from gitbench.ledger.index import Entry, Index
from gitbench.ledger.store import SEALED_REFS, Store

T = TypeVar("T")


@dataclass(frozen=True)
class Contents:
    """A record, and the blob at each path of its tree."""

    record: Record
    blobs: Mapping[str, str]


class Reader:
    """Raises Fault where what is stored is not what was signed."""

    def __init__(self, store: Store, index: Index) -> None:
        self.store = store
        self._index = index
        self._probes = lru_cache(maxsize=16)(self._read_probes)

    def _read(self, blob: str, path: str, expected: str) -> bytes:
        data = self.store.read_file(blob, path)
        if sha256(data) != expected:
            raise Fault(6, f"{path} does not match its hash")
        return data

    def file(self, contents: Contents, path: str) -> bytes:
        return self._read(contents.blobs[path], path, contents.record.files[path])

    def of_commit(self, commit: commits.Commit) -> Contents:
        if commit.record_sha256 is None:
            raise Fault(2, "the commit names no record: its Record-SHA256 trailer is missing")
        blobs = self.store.read_tree(commit.tree)
        if RECORD not in blobs:
            raise Fault(2, f"the tree holds no {RECORD}")
        data = self._read(blobs.pop(RECORD), RECORD, commit.record_sha256)
        contents = _contents(RECORD, data, blobs)
        kind = contents.record.kind
        if commit.authority != (kind if kind in AUTHORITY else None):
            raise Fault(2, f"the Authority trailer does not fit a {kind} record")
        return contents

    def public(self, entry: Entry) -> Contents:
        """What the ledger itself holds. The signature is checked again on every read."""
        return self.of_commit(commits.parse(self.store.read_commit(entry.commit)))

    def whole(self, entry: Entry) -> Contents | None:
        """The record with any seal opened. None where this clone lacks the evidence."""
        if entry.seal is None:
            return self.public(entry)
        if reveals := self._index.about(entry.commit, "reveal"):
            return self.unseal(entry, self.public(reveals[0]).blobs)
        blobs = self.kept_blobs(entry)
        return None if blobs is None else self.unseal(entry, blobs)

    def kept_blobs(self, entry: Entry) -> Mapping[str, str] | None:
        """The sealed evidence that this clone keeps for a record."""
        kept = None if self.store.hides_sealed else self.store.target(f"{SEALED_REFS}{entry.seal}")
        return None if kept is None else self.blobs_of(kept)

    def blobs_of(self, commit: str) -> Mapping[str, str]:
        return self.store.read_tree(commits.parse(self.store.read_commit(commit)).tree)

    def unseal(self, entry: Entry, blobs: Mapping[str, str]) -> Contents:
        """Open the sealed record at `entry` with the evidence in `blobs`."""
        sealed = self.public(entry).record
        assert isinstance(sealed, Sealed)
        data = self.store.read_file(blobs[EVIDENCE], EVIDENCE) if EVIDENCE in blobs else b""
        if sha256(data) != sealed.seal:
            raise Fault(6, "the evidence does not match its seal")
        contents = _contents(EVIDENCE, data, {p: b for p, b in blobs.items() if p != EVIDENCE})
        record = contents.record
        if not isinstance(record, Measurement) or sealed_headline(record) != sealed.public:
            raise Fault(6, "the evidence does not match the figures published with its seal")
        return contents

    def _read_probes(self, blob: str, expected: str) -> ProbeSet:
        data = self._read(blob, PROBES, expected)
        try:
            probes = parse_probes({PROBES: data})
        except ProbeError as error:
            raise Fault(6, error.problems[0]) from None
        if probes.canonical != data:
            raise Fault(6, f"{PROBES} is not in canonical form")
        return probes

    def probes(self, contents: Contents) -> ProbeSet:
        return self._probes(contents.blobs[PROBES], contents.record.files[PROBES])

    def evidence(self, contents: Contents) -> Evidence:
        results, control = (
            _decode(decode_results, path, self.file(contents, path))
            if path in contents.blobs
            else []
            for path in (RESULTS, CONTROL)
        )
        return Evidence(self.probes(contents), results, control)


def _decode(decoder: Callable[[bytes], T], path: str, data: bytes) -> T:
    try:
        return decoder(data)
    except ValueError as error:
        raise Fault(2, f"{path} is malformed: {error}") from None


def _contents(path: str, data: bytes, blobs: Mapping[str, str]) -> Contents:
    record = _decode(decode_record, path, data)
    for expected in (set(record.files), record.paths()):
        if expected is not None and (odd := expected ^ set(blobs)):
            raise Fault(2, f"the tree and its record disagree about {', '.join(sorted(odd))}")
    return Contents(record, blobs)
