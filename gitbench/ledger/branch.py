"""The ledger's branch: checked as it is opened, and moved only under the writers' lock."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TypeVar

from gitbench.errors import RepositoryError
from gitbench.ledger import seen_heads
from gitbench.ledger.faults import Fault, Problem, refusal
from gitbench.ledger.index import Index
from gitbench.ledger.index_file import INDEX, writers_lock
from gitbench.ledger.lookup import Lookup
from gitbench.ledger.store import LEDGER_REF, RefMoved, Store
from gitbench.ledger.verify.chain import Checker

T = TypeVar("T")

_TRIES = 12


class Branch(Lookup):
    """Opening it checks the signature, authority and references of each new commit."""

    def __init__(self, store: Store, checker: Checker | None = None) -> None:
        """Given a checker, it is the ledger as far as that checker has seen it."""
        super().__init__(checker or Checker(store, Index(store.private_dir / INDEX)))
        self._remembers = checker is None
        if checker is None:
            self.refresh()

    def refresh(self) -> None:
        head = self.store.ledger_head()
        if self.index.head != head or (head and not seen_heads.is_current(self.store, head)):
            with self._locked():
                pass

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
        store = self.store
        store.check_branch_is_free()
        self._check_head_is_whole()
        if self._remembers and self.index.head is None and commit:
            seen_heads.check(store, self.index, commit)
        old = store.target(LEDGER_REF) and self.index.head
        store.confirm_written()
        store.move(LEDGER_REF, old, commit)
        try:
            store.confirm_written()
        except RepositoryError:
            if commit:
                store.move(LEDGER_REF, commit, old) if old else store.delete_ref(LEDGER_REF)
            raise
        self.index.head = commit or self.index.head

    def _check_head_is_whole(self) -> None:
        """The index only says that it once was."""
        if head := self.index.head:
            try:
                self.store.check_whole(head)
            except Fault as fault:
                problem = Problem(commit=head, rule=fault.rule, message=str(fault))
                before = [e.commit for e in self.index.newest(2) if e.commit != head][:1]
                remedy = "Nothing is written on top of it. Restore it from a backup"
                if before and len(self.head.clock) == 1:
                    remedy += (
                        f", or give it up with `git update-ref {LEDGER_REF} {before[0]}` and "
                        "`gitbench verify --forget`"
                    )
                raise refusal("The ledger", [problem], f"{remedy}.") from None

    @contextmanager
    def _locked(self) -> Iterator[None]:
        store, index = self.store, self.index
        with writers_lock(store.private_dir) if self._remembers else nullcontext():
            with index.changing(), store.writing():
                self.checker.problems.clear()
                self._catch_up()
                yield
            if self._remembers and index.head and index.genesis:
                seen_heads.remember(store, index.genesis.commit, index.head)

    def _catch_up(self) -> None:
        index, checker = self.index, self.checker
        head, last = self.store.ledger_head(), index.head
        if head != last and self.store.target(LEDGER_REF) is None:
            index.clear()  # The branch is gone, and a remote's may be another ledger.
        if head and head != index.head:
            checker.extend(head, "records")
            if checker.problems:
                remedy = "`gitbench verify` lists every problem."
                restore = f"`git update-ref {LEDGER_REF} {last}` restores the last good head. "
                raise refusal("The ledger", checker.problems, restore + remedy if last else remedy)
        if head and self._remembers:
            seen_heads.check(self.store, index, head)
        if head and index.head and not index[head].follows(self.head):
            index.clear()  # The loss was accepted, so the index must drop those commits too.
            checker.extend(head, "records")
        index.head = head
