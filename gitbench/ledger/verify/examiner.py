"""Fetches what an audit needs, and keeps count of what was recomputed and what was not."""

from collections import Counter
from functools import lru_cache

from gitbench.format.differences import Difference
from gitbench.format.evidence import Evidence
from gitbench.format.measurements import Benchmark, Comparison, Refusal, Registration
from gitbench.format.probe import ProbeSet
from gitbench.ledger.checked import Checked, Note
from gitbench.ledger.contents import Contents, Reader
from gitbench.ledger.faults import Fault
from gitbench.ledger.index import Entry, Index
from gitbench.ledger.verify.audit import Audited, audit_baseline, audit_comparison, audit_refusal
from gitbench.ledger.verify.origins import check_source
from gitbench.ledger.verify.results import changed_scores


class Examiner:
    def __init__(
        self, reader: Reader, index: Index, newer: dict[str, str], checked: Checked
    ) -> None:
        self._checked = checked
        self._reader = reader
        self._index = index
        self._last: Audited | None = None
        self._baseline = lru_cache(maxsize=8)(self._read_baseline)
        self.newer = newer
        self.examined: set[str] = set()
        self.scores: Counter[str] = Counter()
        self.differences: dict[str, list[Difference]] = {}

    def _read_baseline(self, commit: str) -> Audited | None:
        """None where its evidence is sealed elsewhere."""
        if self._last and self._last.commit == commit:
            return self._last
        entry = self._index[commit]
        contents = self._reader.whole(entry)
        return self.examine(entry, contents) if contents else None

    def forget(self) -> None:
        """Call when evidence has arrived that was missing before."""
        self._baseline.cache_clear()

    def examine(
        self, entry: Entry, contents: Contents, probes: ProbeSet | None = None
    ) -> Audited | None:
        """Audit a record. None where it has no results, or they cannot be read here.

        What a newer release wrote is audited as far as it can be, and listed in `newer`.
        Probes are slow to parse, so those that the caller has stand in for equal stored ones.
        """
        record = contents.record
        if contents.newer:
            self.newer[entry.commit] = contents.newer
        if isinstance(record, Registration | Benchmark):
            audited = self._last = self._audit_baseline(entry, contents, record, probes)
        elif isinstance(record, Comparison | Refusal):
            audited = self._audit_attempt(entry, contents, record)
        else:
            return None
        if audited is None:
            return None
        if audited.newer:
            self.newer[entry.commit] = audited.newer
        elif entry.commit not in self.examined:
            self._count(audited)
        return audited

    def _audit_baseline(
        self,
        entry: Entry,
        contents: Contents,
        record: Registration | Benchmark,
        probes: ProbeSet | None,
    ) -> Audited | None:
        try:
            if probes is None or probes.canonical != self._reader.probe_bytes(contents):
                probes = self._reader.probes(contents)
        except Fault:
            if contents.newer:  # A newer scorer has keys that this release refuses.
                return None
            raise
        evidence, newer = self._reader.evidence(contents, probes)
        newer = contents.newer or newer
        newer = newer or check_source(self._reader, self._index, entry, record, evidence)
        note = self._checked.recall(entry.commit, record, contents.sha256)
        known = note.scores if note else None
        audited = audit_baseline(entry.commit, record, evidence, newer, known)
        return audited if note else self._noted(audited, contents, evidence)

    def _audit_attempt(
        self, entry: Entry, contents: Contents, record: Comparison | Refusal
    ) -> Audited | None:
        try:
            against = self._baseline(record.against)
        except Fault as fault:
            raise Fault(6, f"its registration {record.against[:10]} does not verify") from fault
        if record.against in self.newer:
            self.newer.setdefault(entry.commit, "so does its registration")
        if against is None:
            return None
        if isinstance(record, Refusal):
            audit_refusal(record, against.record.probe_set_digest)
            self.examined.add(entry.commit)
            return None
        probes = against.signed.probes
        if self._reader.probe_bytes(contents) != probes.canonical:
            raise Fault(6, "the comparison's probes are not its registration's")
        evidence, newer = self._reader.evidence(contents, probes)
        newer = self.newer.get(entry.commit) or newer
        note = self._checked.recall(entry.commit, record, contents.sha256)
        known = note.scores if note else None
        audited = audit_comparison(entry.commit, record, evidence, against, newer, known)
        return audited if note else self._noted(audited, contents, evidence)

    def _noted(self, audited: Audited, contents: Contents, stored: Evidence) -> Audited:
        if not audited.newer:
            note = Note(scores=changed_scores(stored, audited.today), today=audited.moved_to)
            self._checked.keep(audited.commit, audited.record, contents.sha256, note)
        return audited

    def _count(self, audited: Audited) -> None:
        self.examined.add(audited.commit)
        stored = audited.signed
        by_id = stored.probes.by_id
        scored = [r for r in (*stored.results, *stored.control) if r.error is None]
        trusted = sum(by_id[result.id].scoring.trusted for result in scored)
        self.scores["trusted"] += trusted
        self.scores["recomputed"] += len(scored) - trusted
        if audited.differences:
            self.differences[audited.commit] = audited.differences
