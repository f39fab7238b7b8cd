"""Fetches what an audit needs, and scores only the replies that this clone has not scored."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from gitbench.format.evidence import Evidence
from gitbench.format.measurements import Benchmark, Comparison, Refusal, Registration
from gitbench.format.probe import ProbeSet
from gitbench.ledger.checked import Checked, Note, todays_versions
from gitbench.ledger.contents import Contents, Reader
from gitbench.ledger.faults import Fault
from gitbench.ledger.index import Entry, Index
from gitbench.ledger.verify.audit import Audited, audit_baseline, audit_comparison, audit_refusal
from gitbench.ledger.verify.origins import check_source
from gitbench.ledger.verify.rescoring import Rescore, changed_scores, score_again, with_scores

if TYPE_CHECKING:
    from gitbench.ledger.verify.workers import Workers


class Examiner:
    def __init__(
        self, reader: Reader, index: Index, newer: dict[str, str], checked: Checked
    ) -> None:
        self.checked = checked
        self.reader = reader
        self.index = index
        self._baselines: list[tuple[Contents, Audited]] = []
        """The last few that were audited, since their attempts need them."""
        self.newer = newer
        self.examined: set[str] = set()
        self._workers: Workers | None = None

    @contextmanager
    def scoring_in(self, workers: "Workers") -> Iterator[None]:
        self._workers = workers
        try:
            yield
        finally:
            self._workers = None

    def _baseline(self, commit: str) -> Audited | None:
        """None where its evidence is sealed elsewhere."""
        entry = self.index[commit]
        contents = self.reader.whole(entry)
        return self.examine(entry, contents) if contents else None

    def examine(
        self, entry: Entry, contents: Contents, probes: ProbeSet | None = None
    ) -> Audited | None:
        """Audit a record. None where it has no results, or they cannot be read here.

        What a newer release wrote is audited as far as it can be, and listed in `newer`.
        Probes are slow to parse, so those that the caller has stand in for equal stored ones.
        """
        for read, held in self._baselines:
            if held.commit == entry.commit and read.blobs == contents.blobs:
                return held
        record = contents.record
        if contents.newer:
            self.newer[entry.commit] = contents.newer
        try:
            if isinstance(record, Registration | Benchmark):
                audited = self._audit_baseline(entry, contents, record, probes)
            elif isinstance(record, Comparison | Refusal):
                audited = self._audit_attempt(entry, contents, record)
            else:
                return None
        except Fault:
            self.note_broken(entry)
            raise
        if audited is None:
            return None
        if not isinstance(record, Comparison):
            self._baselines = [*self._baselines[-1:], (contents, audited)]
        if audited.newer:
            self.newer[entry.commit] = audited.newer
        else:
            self.examined.add(entry.commit)
        return audited

    def note_broken(self, entry: Entry) -> None:
        self.checked.keep(entry.commit, entry.sha256, Note(scorers={}, broken=True))

    def _recall(self, entry: Entry, contents: Contents) -> Note | None:
        note = self.checked.recall(entry.commit, contents.sha256)
        return None if note and note.broken else note

    def _audit_baseline(
        self,
        entry: Entry,
        contents: Contents,
        record: Registration | Benchmark,
        probes: ProbeSet | None,
    ) -> Audited | None:
        try:
            if probes is None or not self.reader.has_probes(contents, probes):
                probes = self.reader.probes(contents)
        except Fault:
            if contents.newer:  # A newer scorer has keys that this release refuses.
                return None
            raise
        evidence, newer = self.reader.evidence(contents, probes)
        newer = contents.newer or newer
        newer = newer or check_source(self.reader, self.index, entry, record, evidence)
        note = self._recall(entry, contents)
        audited = audit_baseline(entry.commit, record, evidence, newer, self._rescorer(note))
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
        if not self.reader.has_probes(contents, probes):
            raise Fault(6, "the comparison's probes are not its registration's")
        evidence, newer = self.reader.evidence(contents, probes)
        newer = self.newer.get(entry.commit) or newer
        note = self._recall(entry, contents)
        rescore = self._rescorer(note)
        audited = audit_comparison(entry.commit, record, evidence, against, newer, rescore)
        return audited if note else self._noted(audited, contents, evidence)

    def _rescorer(self, note: Note | None) -> Rescore:
        if note:
            return lambda stored, _: with_scores(stored, note.scores)
        return partial(score_again, workers=self._workers)

    def _noted(self, audited: Audited, contents: Contents, stored: Evidence) -> Audited:
        if not audited.newer:
            note = Note(
                scorers=todays_versions(audited.record.scorers),
                scores=changed_scores(stored, audited.today),
                today=audited.moved_to,
            )
            self.checked.keep(audited.commit, contents.sha256, note)
        return audited
