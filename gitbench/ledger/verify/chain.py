"""Walks the commits that an index has not seen, and checks rules 1 to 6 on each."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from gitbench.format.codec import headline_of, sha256
from gitbench.format.headline import ATTEMPTS, BASELINES
from gitbench.format.newer import NewerRecord
from gitbench.format.record import TOKEN
from gitbench.format.statements import Reveal, Stamp
from gitbench.ledger import authority, commits
from gitbench.ledger.checked import Checked
from gitbench.ledger.contents import Contents, Reader
from gitbench.ledger.faults import Fault, Problem
from gitbench.ledger.index import NEWER, UNKNOWN_AUTHORITY, Entry, Index
from gitbench.ledger.store import EMPTY_TREE, Store
from gitbench.ledger.verify.references import References, check_verdict

if TYPE_CHECKING:
    from gitbench.ledger.timestamps import Witness
    from gitbench.ledger.verify.backlog import Job, Outcome
    from gitbench.ledger.verify.examiner import Examiner

Depth = Literal["quick", "own", "records", "full"]
"""How much of each commit is checked. Each adds to the one before.

- `quick`: its signature, its place in the chain, and its signer's authority.
- `own`: its record and references. The writer worked the figures out a moment ago.
- `records`: whatever commands rely on without reading it. Those that use a measurement check it.
- `full`: every hash, token, score and figure.
"""

_Walked = tuple[str, list[str], commits.Commit | None]


class Checker:
    """Adds every commit to the index, valid or not, and lists the `problems`."""

    def __init__(
        self,
        store: Store,
        index: Index,
        tsa_roots: Sequence[Path] = (),
        checked: Checked | None = None,
    ) -> None:
        self.checked = checked or Checked(store)
        self.store = store
        self.index = index
        self._tsa_roots = tsa_roots
        self.reader = Reader(store, index)
        self._references = References(self.reader, index, self.report)
        self.newer: dict[str, str] = {}
        """What this release does not know of each record that a newer one wrote."""
        self.problems: list[Problem] = []
        self.witnesses: list[Witness] = []
        self.outcomes: dict[str, Outcome] = {}
        """Of each measurement that a walk has audited."""
        self._backlog: list[tuple[Job, int]] = []
        """Each job, and how many problems came before it."""

    @cached_property
    def examiner(self) -> "Examiner":
        from gitbench.ledger.verify.examiner import Examiner  # Not needed by most commands.

        return Examiner(self.reader, self.index, self.newer, self.checked)

    def report(self, commit: str, fault: Fault) -> None:
        self.problems.append(Problem(commit=commit, rule=fault.rule, message=str(fault)))

    def extend(self, head: str, depth: Depth = "full", *, parallel: bool = False) -> None:
        """With `parallel`, a long backlog of measurements is shared among other processes."""
        index, self._backlog = self.index, []
        for commit_id, parent_ids, commit in self._walk(head):
            parents = [entry for entry in map(index.get, parent_ids) if entry]
            entry, contents = index.place(commit_id, parents), None
            if commit:
                entry = entry._replace(signer=commit.signer)
                self._attempt(self._check_signer, entry, parent_ids)
                try:
                    entry, contents = self._check_commit(entry, parent_ids, commit, depth)
                except Fault as fault:
                    self.report(commit_id, fault)
            index.add(entry)
            if contents and depth == "full":
                self._attempt(self._check_contents, entry, contents)
            elif contents and depth == "records":
                self._attempt(self._check_relied_on, entry, contents)
        if self._backlog:
            self._audit_backlog(parallel)

    def _audit_backlog(self, parallel: bool) -> None:
        from gitbench.ledger.verify.backlog import work_off

        walked, problems = dict(self.newer), []
        outcomes = work_off([job for job, _ in self._backlog], self.examiner, parallel=parallel)
        self.newer.clear()  # So that its order does not show which process did what.
        self.newer.update(walked)
        for (job, place), outcome in zip(self._backlog, outcomes, strict=True):
            if outcome.newer:
                self.newer[job.measured] = outcome.newer
            if outcome.examined:
                self.outcomes[job.measured] = outcome
            if outcome.fault:
                rule, message = outcome.fault
                problems.append((place, Problem(commit=job.commit, rule=rule, message=message)))
        for place, problem in reversed(problems):
            self.problems.insert(place, problem)

    def _attempt(self, check: Callable[..., None], entry: Entry, *args: object) -> None:
        try:
            check(entry, *args)
        except Fault as fault:
            self.report(entry.commit, fault)

    def _walk(self, head: str) -> Iterator[_Walked]:
        """New commits, parents first."""
        seen: set[str] = set()
        stack: list[str | _Walked] = [head]
        while stack:
            item = stack.pop()
            if not isinstance(item, str):
                yield item
            elif item not in seen and not self.index.get(item):
                seen.add(item)
                raw, commit = b"", None
                try:
                    raw = self.store.read_commit(item)
                    commit = commits.parse(raw)
                except Fault as fault:
                    self.report(item, fault)
                parents = commits.parents(raw)
                stack += [(item, parents, commit), *reversed(parents)]

    def _check_signer(self, entry: Entry, parents: list[str]) -> None:
        # With no valid genesis, that is the problem to report, not every commit after it.
        if len(parents) > 1 and (dispute := authority.dispute(self.index, entry)):
            raise Fault(4, f"nobody may sign this merge: {dispute}")
        if parents and self.index.founders and not authority.is_unknown(self.index, entry):
            objection = authority.objection(self.index, entry.signer, entry)
            if objection:
                raise Fault(4, objection)

    def _check_commit(
        self, entry: Entry, parents: list[str], commit: commits.Commit, depth: Depth
    ) -> tuple[Entry, Contents | None]:
        if len(parents) > 1:
            if len(parents) > 2 or parents[0] == parents[1]:
                raise Fault(2, "a merge must have exactly two different parents")
            if commit.tree != EMPTY_TREE or commit.record_sha256:
                raise Fault(2, "a merge must have an empty tree and no record")
            return entry._replace(kind="merge"), None
        if not parents and len(self.index):
            raise Fault(1, "a second root: this commit starts another ledger")
        if not parents and commit.authority != "genesis":
            raise Fault(1, "the root is not a genesis record")
        if depth == "quick" and commit.record_sha256 and not commit.authority:
            return entry, None
        contents = self.reader.of_commit(entry.commit, commit)
        if parents and contents.record.kind == "genesis":
            raise Fault(3, "a genesis record that is not the root")
        if contents.newer:
            self.newer[entry.commit] = contents.newer
        if authority.is_unknown(self.index, entry):
            self.newer.setdefault(entry.commit, "it follows a newer change of who may sign")
            self.reader.check_hashes(contents)
            return entry._replace(kind=NEWER), None
        if commit.authority and isinstance(contents.record, NewerRecord):
            if parents and not self._references.is_by_owner(entry):
                raise Fault(3, "a change of who may sign must be signed by an owner")
            kind = NEWER if parents else "genesis"
            return entry._replace(kind=kind, target=UNKNOWN_AUTHORITY), contents
        entry = self._references.describe(entry, contents.record)
        return entry._replace(sha256=entry.seal or contents.sha256), contents

    def _check_relied_on(self, entry: Entry, contents: Contents) -> None:
        """A reveal ends a secret, and a persona's scores decide predictions and telemetry."""
        record = contents.record
        if isinstance(record, Reveal):
            record = self.reader.unseal(self.index[record.of], contents.blobs).record
        if headline := headline_of(record):
            if headline.fidelity:
                self._check_contents(entry, contents)
            elif entry.seal is None:
                check_verdict(headline)

    def _check_contents(self, entry: Entry, contents: Contents) -> None:
        record = contents.record
        if contents.newer:
            self.reader.check_hashes(contents)
        if isinstance(record, Stamp):
            from gitbench.ledger import timestamps  # Brings in X.509.

            token, stamped = self.reader.file(contents, TOKEN), self.store.read_commit(record.of)
            self.witnesses.append(
                timestamps.witness(record, token, sha256(stamped), self._tsa_roots)
            )
        elif isinstance(record, Reveal):
            self.reader.check_hashes(contents)
            sealed = self.index[record.of]
            self._audit_later(entry, sealed, self.reader.unseal(sealed, contents.blobs))
        elif entry.kind in BASELINES + ATTEMPTS:
            whole = self.reader.held_by(entry, entry) if entry.seal else contents
            if whole:
                self._audit_later(entry, entry, whole)

    def _audit_later(self, holder: Entry, measured: Entry, contents: Contents) -> None:
        from gitbench.ledger.verify.backlog import job_for

        job = job_for(self.store, holder.commit, measured, contents)
        self._backlog.append((job, len(self.problems)))
