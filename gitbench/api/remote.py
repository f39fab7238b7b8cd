"""`push` and `pull`."""

import random
import time
from collections import Counter
from functools import cache

from gitbench.ci import in_ci
from gitbench.errors import RepositoryError, UsageError
from gitbench.files import StrPath
from gitbench.format.model import Model
from gitbench.ledger import exposure, remotes, unpushed
from gitbench.ledger.index import Entry
from gitbench.ledger.ledger import Ledger, Repo
from gitbench.ledger.store import BRANCH, SEALED_REFS, tracking_ref, without_credentials
from gitbench.notes import Notes, Notify
from gitbench.run.unfinished import mention_pending
from gitbench.text import count, listed

_TRIES = 10
_NO_EVIDENCE = f"refs/gitbench/none/*:{SEALED_REFS}*"


class Exchange(Model):
    """What a push or a pull did."""

    remote: str
    head: str
    received: int
    """Records that came from the remote."""
    merged: bool
    sent: int
    evidence: int
    """Sealed records whose evidence was copied."""
    notes: list[str]


class _Link:
    def __init__(
        self, remote: str | None, repo: Repo, sealed: bool, key: StrPath | None, notes: Notes
    ) -> None:
        self.ledger = Ledger.open(repo)
        if sealed and remote is None:
            raise UsageError("Sealed evidence is private, so name the remote: --sealed REMOTE.")
        self.remote = remotes.choose(self.ledger.store, remote)
        self.shown = without_credentials(self.remote)
        self._signer = cache(lambda: self.ledger.signer(key))  # Only a merge needs a key.
        self._notes = notes
        self._received, self._merged, self.evidence = 0, False, 0

    def receive(self, *, sealed: bool, drop: bool = False) -> str | None:
        """Take in what the remote has. Returns its head."""
        ledger, remote = self.ledger, self.remote
        with remotes.fetched(ledger.store, remote, sealed=sealed) as refs:
            theirs, had = refs.get("ledger"), ledger.index.head
            if drop and had:
                self._drop_unpushed(theirs, had)
                had = ledger.index.head
            if theirs:
                self._merged |= remotes.join(ledger, remote, theirs, self._signer) == "merged"
                self._received += len(self.beyond(had))
            if remotes.has_lost_records(ledger, remote, theirs):
                self._notes(f"{self.shown} has lost records that it had. A push restores them.")
            if theirs:
                remotes.track(ledger.store, remote, theirs)
            if sealed:
                self.evidence = remotes.accept_evidence(ledger, remote, refs)
        return theirs

    def _drop_unpushed(self, theirs: str | None, had: str) -> None:
        ledger, store = self.ledger, self.ledger.store
        known = {entry.commit for entry in ledger.index.newest()}
        tracked = [name for name in store.remotes() if store.target(tracking_ref(name))]
        dropped = remotes.drop_unpushed(ledger, self.remote, theirs)
        self._received += sum(entry.commit not in known for entry in ledger.index.newest())
        if not dropped:
            return
        names = [f"{entry.kind} {entry.name}" for entry in dropped]
        self._notes(
            f"Dropped {count(len(dropped), 'record')}: {listed(names, 20)}. "
            f"Git keeps them at {unpushed.DROPPED_REFS}{had}."
        )
        for name in tracked:
            if name != self.remote and not store.target(tracking_ref(name)):
                self._notes(
                    f"{name} has some of them, and would bring them back. "
                    f"Replace its ledger with `git push --force {name} {BRANCH}`."
                )

    def beyond(self, commit: str | None) -> list[Entry]:
        index = self.ledger.index
        return index.beyond(index[commit] if commit else None)

    def result(self, sent: int = 0) -> Exchange:
        return Exchange(
            remote=self.shown,
            head=self.ledger.require(),
            received=self._received,
            merged=self._merged,
            sent=sent,
            evidence=self.evidence,
            notes=list(self._notes),
        )


def pull(
    remote: str | None = None,
    *,
    repo: Repo = ".",
    sealed: bool = False,
    drop_unpushed: bool = False,
    key: StrPath | None = None,
    notify: Notify | None = None,
) -> Exchange:
    """Verify a remote's ledger and join it to this one. With `sealed`, also take its evidence.

    With `drop_unpushed`, the records that the remote lacks are dropped instead of joined.
    """
    link = _Link(remote, repo, sealed, key, Notes(notify))
    if link.receive(sealed=sealed, drop=drop_unpushed) is None and link.ledger.index.head is None:
        raise UsageError(f"{link.shown} has no ledger yet. Start one with `gitbench init`.")
    return link.result()


def push(
    remote: str | None = None,
    *,
    repo: Repo = ".",
    sealed: bool = False,
    anyway: bool = False,
    key: StrPath | None = None,
    notify: Notify | None = None,
) -> Exchange:
    """Publish the ledger, after taking in what the remote has. It never forces.

    It sends nothing if an open record would publish sealed probes, unless `anyway` is given.
    In CI it then raises RepositoryError if this clone has the only copy of some sealed evidence.
    """
    notes = Notes(notify)
    link = _Link(remote, repo, sealed, key, notes)
    sent = _send(link, sealed, anyway, notes)
    if alone := remotes.only_copies(link.ledger):
        warning = (
            f"This clone has the only copy of the sealed evidence of {listed(alone)}. "
            "Copy it to a private remote with `gitbench push --sealed REMOTE`"
        )
        if in_ci():
            raise RepositoryError(
                f"The ledger was pushed, but a CI job's clone is thrown away. {warning}, "
                "before any plain `gitbench push`."
            )
        notes(f"{warning}.")
    return link.result(sent)


def _send(link: _Link, sealed: bool, anyway: bool, notes: Notes) -> int:
    """Returns how many records went."""
    ledger = link.ledger
    ledger.require()
    theirs = link.receive(sealed=False)
    outgoing = link.beyond(theirs)
    if not anyway:
        _refuse_exposure(link, theirs)
    if outgoing:
        notes(_announcement(outgoing, link.shown))
    mention_pending(ledger, notes)
    if sealed:
        link.evidence = len(ledger.store.refs_under(SEALED_REFS))
        notes(f"Copying the private evidence of {count(link.evidence, 'sealed record')} there.")
        if link.evidence and remotes.is_usual(ledger.store, link.remote):
            notes(
                f"Warning: {link.shown} is also where a plain push publishes the ledger. Whoever "
                "can read it gets the sealed probes, answers and replies. If it is not private, "
                f"take them back with `git push --prune {link.shown} '{_NO_EVIDENCE}'`."
            )
    for attempt in range(1, _TRIES + 1):
        if theirs == ledger.require() and not sealed:
            return 0
        complaint = remotes.send(ledger.store, link.remote, ledger.require(), sealed=sealed)
        if complaint is None:
            return len(outgoing)
        time.sleep(random.uniform(0, 0.1 * attempt))
        before, theirs = theirs, link.receive(sealed=False)
        if theirs == before and "lock" not in complaint.split():
            break  # Not a lost race.
        if not anyway:
            _refuse_exposure(link, theirs)  # The race may have been lost to a seal.
    raise RepositoryError(
        f"{link.shown} rejected the push:\n{complaint}\nYour records are safe in this clone."
    )


def _refuse_exposure(link: _Link, theirs: str | None) -> None:
    if found := list(exposure.in_push(link.ledger, link.beyond(theirs), theirs)):
        lines = [
            "Nothing was pushed, as an open record would publish sealed probes:",
            *(f"  {line}" for line in found[:10]),
            "To keep them secret, drop every unpushed record, and then register them sealed:",
            f"  {unpushed.DROP} {link.ledger.store.usual_remote() or link.shown}",
            "If they are no secret, push again with --anyway.",
        ]
        raise UsageError("\n".join(lines))


def _announcement(outgoing: list[Entry], remote: str) -> str:
    kinds = Counter(
        "sealed" if entry.seal else "open"
        for entry in outgoing
        if entry.kind in ("registration", "benchmark", "comparison", "reveal")
    )
    words = f"Publishing {count(len(outgoing), 'record')} to {remote}."
    if kinds["open"]:
        whole = count(kinds["open"], "measurement")
        words += f" Whoever can read it gets the probes, answers and outputs of {whole}."
    if kinds["sealed"]:
        words += f" Of {kinds['sealed']:,} sealed, only the plan and headline figures go."
    return words
