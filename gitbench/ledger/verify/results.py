"""Fetches what an audit needs, and keeps count of what was recomputed and what was not."""

from collections import Counter
from functools import lru_cache

from gitbench.format.measurements import Benchmark, Comparison, Refusal, Registration
from gitbench.ledger.contents import Contents, Reader
from gitbench.ledger.faults import Fault
from gitbench.ledger.index import Entry, Index
from gitbench.ledger.verify.figures import Audited, audit_baseline, audit_comparison, audit_refusal
from gitbench.ledger.verify.recompute import Difference


class Examiner:
    def __init__(self, reader: Reader, index: Index) -> None:
        self._reader = reader
        self._index = index
        self._last: Audited | None = None
        self._baseline = lru_cache(maxsize=8)(self._read_baseline)
        self.kept: dict[str, Audited] | None = None
        """Set it to keep every audit, for a reader that will want them all again."""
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

    def examine(self, entry: Entry, contents: Contents) -> Audited | None:
        """Audit a record. None where it has no results, or its baseline's are out of reach."""
        record = contents.record
        if self.kept and entry.commit in self.kept:
            return self.kept[entry.commit]
        if isinstance(record, Registration | Benchmark):
            audited = audit_baseline(entry.commit, record, self._reader.evidence(contents))
            self._last = audited
        elif isinstance(record, Comparison | Refusal):
            try:
                against = self._baseline(record.against)
            except Fault as fault:
                raise Fault(6, f"its registration {record.against[:10]} does not verify") from fault
            if against is None:
                return None
            if isinstance(record, Refusal):
                audit_refusal(record, against.record.probe_set_digest)
                self.examined.add(entry.commit)
                return None
            evidence = self._reader.evidence(contents)
            audited = audit_comparison(entry.commit, record, evidence, against)
        else:
            return None
        if entry.commit not in self.examined:
            self._count(audited)
        if self.kept is not None:
            self.kept[entry.commit] = audited
        return audited

    def _count(self, audited: Audited) -> None:
        self.examined.add(audited.commit)
        stored = audited.stored
        by_id = stored.probes.by_id
        scored = [r for r in (*stored.results, *stored.control) if r.error is None]
        trusted = sum(by_id[result.id].scoring.trusted for result in scored)
        self.scores["trusted"] += trusted
        self.scores["recomputed"] += len(scored) - trusted
        if audited.differences:
            self.differences[audited.commit] = audited.differences
