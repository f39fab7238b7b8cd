"""A repository's own ledger: verified as it is opened, and only ever appended to."""

import os
import secrets
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, cast

from gitbench.errors import GitbenchError, LedgerError, SigningError, UpgradeNeeded
from gitbench.format.codec import Known, Record, headline_of, sha256, with_files
from gitbench.format.measurements import Measured, Measurement, Sealed, sealed_headline
from gitbench.format.record import EVIDENCE, RECORD
from gitbench.format.statements import AUTHORITY, Genesis
from gitbench.format.summary import plan_words
from gitbench.ledger import authority, commits
from gitbench.ledger.branch import Branch
from gitbench.ledger.checked import Note
from gitbench.ledger.index import Entry, Index
from gitbench.ledger.seen_heads import Rewound
from gitbench.ledger.sshsig import fingerprint
from gitbench.ledger.store import BRANCH, SEALED_REFS, Store
from gitbench.ledger.verify.chain import Checker, Depth
from gitbench.text import one_line

if TYPE_CHECKING:
    from gitbench.ledger.keys import KeySource, Signer


class Appended(NamedTuple):
    entry: Entry
    record: Known
    """As stored, and whole even where it was sealed."""


class Ledger(Branch):
    """Signs records onto the branch."""

    @classmethod
    def open(cls, repo: "Repo") -> "Ledger":
        return repo if isinstance(repo, Ledger) else cls(Store(repo))

    @classmethod
    def read_only(cls, repo: "Repo", warn: Callable[[str], None]) -> "Ledger":
        """Also opens a valid ledger that has lost commits, which its user will want to look at."""
        try:
            return cls.open(repo)
        except Rewound as error:
            assert not isinstance(repo, Ledger)
            warn(str(error))
            store = Store(repo)
            ledger = cls(store, Checker(store, Index()))
            ledger.refresh()
            return ledger

    def signer(self, key: "KeySource | None", *, owner: bool = False) -> "Signer":
        """The user's key, once it is known to work and to be admitted, or to be an owner's."""
        from gitbench.ledger.keys import working_signer

        if owner:
            self.require()
        fits = self.is_owner if owner else self.may_write
        store = self.store
        signer = working_signer(key, store.config, store.root, fits if self.index.head else None)
        if self.index.head:
            self.authorise(signer, self.head)
        if owner and not self.is_owner(signer.key):
            owners = ", ".join(map(fingerprint, self.owners()))
            raise SigningError(f"Only an owner can change the signers. Ask {owners}.")
        return signer

    def authorise(self, signer: "Signer", at: Entry) -> None:
        if authority.is_unknown(self.index, at):
            raise UpgradeNeeded("This ledger's list of signers", "it cannot be read here")
        if objection := authority.objection(self.index, signer.key, at):
            owners = ", ".join(map(fingerprint, authority.owners(self.index, at)))
            remedy = (
                "A removal is final, so ask an owner to admit a new key."
                if authority.is_removed(self.index, signer.key, at)
                else f"Send this command to an owner ({owners}) to run and push:\n"
                f'  gitbench signers add "{signer.key}"\n'
                "Then run `gitbench pull`. If another key of yours is admitted, pass it with --key."
            )
            raise SigningError(f"You cannot write: {objection}.\n{remedy}")

    def start(self, signer: "Signer", owners: Sequence[str] = ()) -> None:
        """Write the genesis record, unless a ledger is there by now."""

        def write() -> None:
            if self.index.head is None:
                keys = list(dict.fromkeys([signer.key, *owners]))
                self._write(signer, Genesis(owners=keys, nonce=secrets.token_hex(32)), {}, False)

        if self.index.head is None:
            self.update(write)

    def append(
        self,
        signer: "Signer",
        record: Known | Callable[[], Known],
        files: Mapping[str, bytes] | None = None,
        *,
        sealed: bool = False,
    ) -> Appended:
        """Commit a record. One that depends on the head is given as a function.

        It returns only once the record can be read back, so keep the replies until then.
        """

        def write() -> Appended:
            self.authorise(signer, self.head)
            return self._write(
                signer, record() if callable(record) else record, files or {}, sealed
            )

        appended = self.update(write)
        self.store.tidy()
        return appended

    def merge(self, signer: "Signer", theirs: Entry) -> None:
        """Join a diverged ledger. Call inside `update`."""
        place = self.index.place("", [self.head, theirs])
        if dispute := authority.dispute(self.index, place):
            raise LedgerError(
                f"The two ledgers cannot be joined: {dispute}. Nothing was accepted.\n"
                "The owners must agree on one. To keep yours, put it on the remote with "
                f"`git push --force REMOTE {BRANCH}`. To take the other, set yours aside with "
                f"`git branch -m {BRANCH} gitbench/old-ledger`, then run "
                "`gitbench verify --forget` and `gitbench pull`."
            )
        self.authorise(signer, place)
        commit = self._commit(signer, {}, [self.head.commit, theirs.commit], "Merge ledgers\n")
        self._accept(commit, "records")
        self.advance(commit)

    def _commit(
        self, signer: "Signer", files: Mapping[str, bytes], parents: list[str], message: str
    ) -> str:
        tree = self.store.write_tree(files)
        raw = commits.build(tree, parents, self.store.person, message, signer.sign)
        return self.store.write_commit(raw)

    def commit_evidence(self, signer: "Signer", evidence: bytes, files: Mapping[str, bytes]) -> str:
        """A commit that is no part of the ledger, and that no ref names yet."""
        message = commits.message("Sealed evidence", sha256(evidence))
        return self._commit(signer, _beside(files, EVIDENCE, evidence), [], message)

    def _accept(self, commit: str, depth: Depth) -> None:
        """Our own commits pass the same checks as anyone's before the branch points at them."""
        self.checker.extend(commit, depth)
        if self.checker.problems:
            raise GitbenchError(f"Nothing was committed: {self.checker.problems[0].message}.")

    def _write(
        self, signer: "Signer", record: Known, files: Mapping[str, bytes], sealed: bool
    ) -> Appended:
        whole = record = with_files(record, files)
        kept = None
        if sealed:
            assert isinstance(record, Measurement)
            whole = record.model_copy(update={"salt": secrets.token_hex(32)})
            data = whole.encode()
            record = Sealed(
                timestamp=whole.timestamp, public=sealed_headline(whole), seal=sha256(data)
            )
            kept = self.commit_evidence(signer, data, files)
            files = {}
        data = record.encode()
        kind = record.kind if record.kind in AUTHORITY else None
        message = commits.message(self._summary(record), sha256(data), kind)
        parents = [self.index.head] if self.index.head else []
        commit = self._commit(signer, _beside(files, RECORD, data), parents, message)
        self._accept(commit, "own" if headline_of(record) else "full")
        entry = self.index[commit]
        if kept:
            self.store.confirm_written()
            self.store.set_ref(f"{SEALED_REFS}{entry.seal}", kept)
        self.advance(commit)
        if isinstance(whole, Measured):  # Its scores and figures were worked out a moment ago.
            note = Note(scorers=whole.scorers)
            self.checker.checked.keep(commit, entry.sha256, note)
        return Appended(entry, whole)

    def _summary(self, record: Record) -> str:
        lines = [self.summarise(record)]
        if (headline := headline_of(record)) and (plan := headline.plan):
            lines += ["", f"Plan: {plan_words(plan)}."]
            lines += [f"Hypothesis: {one_line(plan.hypothesis, 500)}"] if plan.hypothesis else []
        return "\n".join(lines)


def _beside(files: Mapping[str, bytes], path: str, record: bytes) -> Mapping[str, bytes]:
    """A record and its files, none of which is looked up yet."""
    return ChainMap({path: record}, cast(dict[str, bytes], files))


Repo = str | os.PathLike[str] | Ledger
