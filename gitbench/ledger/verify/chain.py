"""Walks the commits that a index has not seen, and checks rules 1 to 6 on each."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from gitbench.format.codec import Record, headline_of, sha256
from gitbench.format.figures import Plan
from gitbench.format.measurements import ATTEMPTS, BASELINES, Headline, Registration, Sealed
from gitbench.format.record import TOKEN
from gitbench.format.statements import Close, Genesis, Grant, Prediction, Removal, Reveal, Stamp
from gitbench.ledger import authority, commits, sshsig
from gitbench.ledger.contents import Contents, Reader
from gitbench.ledger.faults import Fault, Problem
from gitbench.ledger.index import Entry, Index
from gitbench.ledger.store import EMPTY_TREE, Store

if TYPE_CHECKING:
    from gitbench.ledger.timestamps import Witness
    from gitbench.ledger.verify.results import Examiner

Depth = Literal["quick", "records", "full"]
"""Signatures, chain and authority; also each record and its references; also every figure."""

_Walked = tuple[str, list[str], commits.Commit | None]


class Checker:
    """Adds every commit to the index, valid or not, and lists the `problems`."""

    def __init__(self, store: Store, index: Index, tsa_roots: Sequence[Path] = ()) -> None:
        self.store = store
        self.index = index
        self._tsa_roots = tsa_roots
        self._plan = lru_cache(maxsize=64)(self._read_plan)
        self.reader = Reader(store, index)
        self.problems: list[Problem] = []
        self.witnesses: list[Witness] = []

    @cached_property
    def examiner(self) -> "Examiner":
        from gitbench.ledger.verify.results import Examiner  # Brings in scoring and analysis.

        return Examiner(self.reader, self.index)

    def report(self, commit: str, fault: Fault) -> None:
        self.problems.append(Problem(commit=commit, rule=fault.rule, message=str(fault)))

    def extend(self, head: str, depth: Depth = "full") -> None:
        index = self.index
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
        if parents and self.index.owners:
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
        contents = self.reader.of_commit(commit)
        if parents and isinstance(contents.record, Genesis):
            raise Fault(3, "a genesis record that is not the root")
        return self._describe(entry, contents.record), contents

    def _describe(self, entry: Entry, record: Record) -> Entry:
        """The entry with its record's facts, once they fit with its ancestors'."""
        target = None
        match record:
            case Genesis():
                self._check_genesis(entry, record)
            case Grant() | Removal():
                self._check_admission(entry, record)
                target = record.key
            case Close() | Reveal() | Stamp():
                self._check_notice(entry, record)
                target = record.of
            case Prediction():
                target = record.persona_id
            case _:
                return self._describe_measurement(entry, record, record.headline())
        return entry._replace(kind=record.kind, target=target)

    def _check_genesis(self, entry: Entry, record: Genesis) -> None:
        if entry.signer not in record.owners:
            raise Fault(3, "the genesis record is not signed by an owner that it names")
        if any(map(sshsig.is_weak, record.owners)):
            raise Fault(3, "an owner's key has small order, so anyone can sign for it")
        self.index.owners = record.owners

    def _check_admission(self, entry: Entry, record: Grant | Removal) -> None:
        owners = self.index.owners
        if owners and entry.signer not in owners:
            raise Fault(3, f"a {record.kind} must be signed by an owner")
        if record.key in owners:
            raise Fault(3, "that key is an owner's, and owners are named for good")
        if sshsig.is_weak(record.key):
            raise Fault(3, "the key has small order, so anyone can sign for it")
        if authority.is_removed(self.index, record.key, entry):
            raise Fault(4, "that key was removed, and a removal is final")

    def _referent(self, entry: Entry, commit: str, kinds: Sequence[str] = ()) -> Entry:
        other = self.index.get(commit)
        if other is None or not entry.follows(other):
            raise Fault(5, f"it refers to {commit[:10]}, which is not among its ancestors")
        if kinds and other.kind not in kinds:
            raise Fault(5, f"it refers to {commit[:10]}, which is no valid {kinds[0]}")
        return other

    def _is_secret(self, other: Entry, at: Entry) -> bool:
        reveals = self.index.about(other.commit, "reveal") if other.seal else ()
        return bool(other.seal) and not any(map(at.follows, reveals))

    def _check_notice(self, entry: Entry, record: Close | Reveal | Stamp) -> None:
        other = self._referent(entry, record.of, BASELINES if isinstance(record, Close) else ())
        if isinstance(record, Reveal):
            if other.seal is None:
                raise Fault(5, f"it reveals {other.commit[:10]}, which is not sealed")
            if other.kind in ATTEMPTS and self._is_secret(self.index[other.target or ""], entry):
                raise Fault(5, "it reveals a comparison whose registration is still sealed")

    def _read_plan(self, baseline: str) -> Plan | None:
        headline = headline_of(self.reader.public(self.index[baseline]).record)
        return headline.plan if headline else None

    def _describe_measurement(self, entry: Entry, record: Record, headline: Headline) -> Entry:
        index = self.index
        seal = record.seal if isinstance(record, Sealed) else None
        entry = entry._replace(kind=headline.kind, seal=seal)
        if headline.against is None:
            if headline.label and any(map(entry.follows, index.labelled(headline.label))):
                raise Fault(5, f"the label {headline.label!r} is already used by an ancestor")
            if isinstance(record, Registration):
                entry = entry._replace(path=record.probes_path, digest=record.probe_set_digest)
            return entry._replace(label=headline.label, target=headline.persona_id)
        baseline = self._referent(entry, headline.against, BASELINES)
        if authority.is_late(index, baseline, entry):
            raise Fault(4, "its registration is a removed key's late record, which is no baseline")
        if seal is None and self._is_secret(baseline, entry):
            raise Fault(5, "it is not sealed, though its registration is")
        if headline.plan and headline.plan != self._plan(baseline.commit):
            raise Fault(6, "the comparison's plan is not its registration's")
        if seal:
            _check_sealed_attempt(headline, baseline)
        earlier, own = index.attempts(baseline.commit, entry), 1 + headline.abandoned
        if headline.attempt != sum(earlier) + own:
            message = f"it calls itself attempt {headline.attempt}, but is {sum(earlier) + own}"
            self.report(entry.commit, Fault(6, message))
        return entry._replace(target=baseline.commit, attempts=earlier[entry.lane] + own)

    def _check_contents(self, entry: Entry, contents: Contents) -> None:
        record = contents.record
        if isinstance(record, Stamp):
            from gitbench.ledger import timestamps  # Brings in X.509.

            token, stamped = self.reader.file(contents, TOKEN), self.store.read_commit(record.of)
            self.witnesses.append(
                timestamps.witness(record, token, sha256(stamped), self._tsa_roots)
            )
        elif isinstance(record, Reveal):
            for path in record.files:
                self.reader.file(contents, path)
            sealed = self.index[record.of]
            self.examiner.forget()
            self.examiner.examine(sealed, self.reader.unseal(sealed, contents.blobs))
        elif entry.kind in BASELINES + ATTEMPTS:
            whole = self.reader.whole(entry) if entry.seal else contents
            if whole:
                self.examiner.examine(entry, whole)


def _check_sealed_attempt(headline: Headline, baseline: Entry) -> None:
    """What can be checked of it without its evidence."""
    from gitbench.verdict.decide import decide

    if baseline.seal is None and baseline.kind == "registration":
        raise Fault(5, "it is sealed, though its registration never was")
    if (effect := headline.effect) and headline.plan:
        verdict = decide((effect.low, effect.high), headline.plan.margin)
        if headline.verdict != verdict or not effect.low <= effect.mean <= effect.high:
            raise Fault(6, "its verdict does not follow from its own interval")
