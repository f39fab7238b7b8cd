"""A repository's own ledger: verified as it is opened, and only ever appended to."""

import os
import secrets
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from gitbench.errors import GitbenchError, LedgerError, SigningError, UpgradeNeeded
from gitbench.format.codec import Known, Record, headline_of, sha256, with_files
from gitbench.format.measurements import Measurement, Sealed, sealed_headline
from gitbench.format.record import EVIDENCE, RECORD
from gitbench.format.statements import AUTHORITY, Genesis
from gitbench.format.summary import plan_words
from gitbench.ledger import authority, commits
from gitbench.ledger.faults import refusal
from gitbench.ledger.index import Entry, Index
from gitbench.ledger.lookup import Lookup
from gitbench.ledger.sshsig import fingerprint
from gitbench.ledger.store import LEDGER_REF, SEALED_REFS, RefMoved, Store
from gitbench.ledger.verify.chain import Checker, Depth
from gitbench.text import one_line
from gitbench.version import __version__

if TYPE_CHECKING:
    from gitbench.ledger.keys import KeySource, Signer

T = TypeVar("T")

INDEX = f"index-{__version__}.sqlite"
_TRIES = 12


class Rewound(LedgerError):
    """The ledger is valid, but has lost commits that this clone had verified."""


class Appended(NamedTuple):
    entry: Entry
    record: Known
    """As stored, and whole even where it was sealed."""


class Ledger(Lookup):
    """Opening it verifies the commits that this clone has not verified before."""

    def __init__(self, store: Store, checker: Checker | None = None) -> None:
        """Given a checker, it is the ledger as far as that checker has seen it."""
        super().__init__(checker or Checker(store, Index.cached(store.private_dir / INDEX)))
        if checker is None:
            self.refresh()

    def refresh(self) -> None:
        if self.index.head != self.store.ledger_head():
            with self._locked():
                pass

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

    def signer(self, key: "KeySource | None") -> "Signer":
        """The user's key, once it is known to work and to be admitted."""
        from gitbench.ledger.keys import working_signer

        signer = working_signer(key, self.store.config, self.store.root)
        if self.index.head:
            self.authorise(signer, self.head)
        return signer

    def authorise(self, signer: "Signer", at: Entry) -> None:
        if authority.is_unknown(self.index, at):
            raise UpgradeNeeded("This ledger's list of signers", "it cannot be read here")
        if objection := authority.objection(self.index, signer.key, at):
            owners = ", ".join(map(fingerprint, self.index.owners))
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
        """Commit a record. One that depends on the head is given as a function."""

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
        self.authorise(signer, self.index.place("", [self.head, theirs]))
        commit = self._commit(signer, {}, [self.head.commit, theirs.commit], "Merge ledgers\n")
        self._accept(commit, "records")
        self.advance(commit)

    def update(self, change: Callable[[], T]) -> T:
        """Run a change to the ledger under the writers' lock, again if git moves the ref."""
        for attempt in range(1, _TRIES):
            try:
                with self._locked():
                    return change()
            except RefMoved:
                time.sleep(0.02 * attempt)
        with self._locked():
            return change()

    def advance(self, commit: str | None) -> None:
        """Move the branch to a checked descendant of the head. Call inside `update`.

        With no commit, only show that it could be moved.
        """
        self.store.check_branch_is_free()
        local = self.store.target(LEDGER_REF)
        self.store.move(LEDGER_REF, local and self.index.head, commit)
        self.index.head = commit or self.index.head

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with self.index.changing():
            self.checker.problems.clear()
            self._catch_up()
            yield

    def _catch_up(self) -> None:
        index, checker = self.index, self.checker
        head, seen = self.store.ledger_head(), index.head
        if head != seen and self.store.target(LEDGER_REF) is None:
            # With no branch of its own this is a fresh clone again, whatever it held before.
            index.clear()
            seen = None
        if head and head != seen:
            checker.extend(head)
            restore = f"`git update-ref {LEDGER_REF} {seen}` restores the last good head. "
            if checker.problems:
                remedy = "`gitbench verify` lists every problem."
                raise refusal("The ledger", checker.problems, restore + remedy if seen else remedy)
            if seen and not index[head].follows(index[seen]):
                raise Rewound(
                    f"The ledger breaks rule 7: it lacks {seen[:10]}, which this clone had before. "
                    f"{restore}`gitbench verify --forget` accepts a change you made on purpose."
                )
            index.head = head

    def _commit(
        self, signer: "Signer", files: Mapping[str, bytes], parents: list[str], message: str
    ) -> str:
        tree = self.store.write_tree(files)
        raw = commits.build(tree, parents, self.store.person, message, signer.sign)
        return self.store.write_commit(raw)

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
            message = commits.message("Sealed evidence", record.seal)
            kept = self._commit(signer, {EVIDENCE: data, **files}, [], message)
            files = {}
        data = record.encode()
        kind = record.kind if record.kind in AUTHORITY else None
        message = commits.message(self._summary(record), sha256(data), kind)
        parents = [self.index.head] if self.index.head else []
        commit = self._commit(signer, {RECORD: data, **files}, parents, message)
        # A measurement's figures were derived a moment ago, by the code that would check them.
        self._accept(commit, "records" if headline_of(record) else "full")
        entry = self.index[commit]
        if kept:
            self.store.set_ref(f"{SEALED_REFS}{entry.seal}", kept)
        self.advance(commit)
        return Appended(entry, whole)

    def _summary(self, record: Record) -> str:
        lines = [self.summarise(record)]
        if (headline := headline_of(record)) and (plan := headline.plan):
            lines += ["", f"Plan: {plan_words(plan)}."]
            lines += [f"Hypothesis: {one_line(plan.hypothesis, 500)}"] if plan.hypothesis else []
        return "\n".join(lines)


Repo = str | os.PathLike[str] | Ledger
