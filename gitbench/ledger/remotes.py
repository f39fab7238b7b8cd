"""Exchanging a ledger with a remote, through the git program."""

import contextlib
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal

from gitbench.errors import LedgerError, RepositoryError, SigningError, UsageError
from gitbench.files import StrPath
from gitbench.ledger import unpushed
from gitbench.ledger.faults import Fault, refusal
from gitbench.ledger.index import Entry
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.predicted_probes import sealed_digests, seals_of_predictions
from gitbench.ledger.store import (
    BRANCH,
    COPIED_REFS,
    LEDGER_REF,
    SEALED_REFS,
    RefMoved,
    Store,
    complaint,
    tracking_ref,
    without_credentials,
)
from gitbench.notes import Notify

if TYPE_CHECKING:
    from gitbench.ledger.keys import Signer

Joined = Literal["up to date", "fast-forward", "merged"]


def choose(store: Store, remote: str | None) -> str:
    """The named remote or URL; else `origin`, or the only remote."""
    names = store.remotes()
    remote = store.usual_remote() if remote is None else remote
    if remote is None:
        raise UsageError(
            f"Name a remote: {', '.join(names)}."
            if names
            else "This repository has no remote. Add one with `git remote add origin URL`."
        )
    return remote


def is_usual(store: Store, remote: str) -> bool:
    """Whether this name or URL is where a plain push goes."""

    def place(name: str) -> str:
        url = store.git("ls-remote", "--get-url", "--", name).stdout.decode(errors="replace")
        return (
            without_credentials(url)
            .strip()
            .removeprefix("file://")
            .rstrip("/")
            .removesuffix(".git")
        )

    usual = store.usual_remote()
    return usual is not None and place(usual) == place(remote)


@contextmanager
def fetched(store: Store, remote: str, *, sealed: bool = False) -> Iterator[dict[str, str]]:
    """The remote's `ledger` and `sealed/SEAL` commits, held aside until they are verified."""
    aside = f"refs/gitbench/incoming/{secrets.token_hex(8)}/"
    # A pattern matches nothing without failing, where a remote has no ledger.
    specs = [f"{LEDGER_REF}*:{aside}ledger*"]
    if sealed:
        specs.append(f"{SEALED_REFS}*:{aside}sealed/*")
    options = ["--quiet", "--no-tags", "--no-filter", "--no-write-fetch-head", "--refmap="]
    options += ["--no-recurse-submodules", "--no-auto-gc", "--no-prune"]
    try:
        done = store.git("fetch", *options, "--", remote, *specs, check=False)
        if done.returncode:
            raise RepositoryError(
                f"Cannot fetch from {without_credentials(remote)}:\n{complaint(done)}"
            )
        yield store.refs_under(aside)
    finally:
        for name in store.refs_under(aside):
            store.delete_ref(aside + name)


def _check(ledger: Ledger, remote: str, theirs: str) -> None:
    index, checker, shown = ledger.index, ledger.checker, without_credentials(remote)
    checker.extend(theirs, "records")
    if index.head and not index[theirs].follows(index.genesis or ledger.head):
        raise LedgerError(
            f"{shown} holds another ledger, with another genesis, and two ledgers are never "
            "joined. To keep both, push yours to another remote, or set it aside with\n"
            f"  git branch -m {BRANCH} gitbench/old-ledger\n"
            "and pull again."
        )
    if checker.problems:
        raise refusal(f"The ledger at {shown}", checker.problems, "Nothing was accepted.")


def join(ledger: Ledger, remote: str, theirs: str, signer: Callable[[], "Signer"]) -> Joined:
    """Verify the remote's head, then bring its records into the local ledger."""
    index = ledger.index

    def change() -> Joined:
        _check(ledger, remote, theirs)
        if index.head and ledger.head.follows(index[theirs]):
            if ledger.store.target(LEDGER_REF) is None:
                ledger.advance(index.head)
            return "up to date"
        if index.head is None or index[theirs].follows(ledger.head):
            ledger.advance(theirs)
            return "fast-forward"
        try:
            ledger.merge(signer(), index[theirs])
        except SigningError as error:
            raise _cannot_merge(ledger, remote, index[theirs], error) from None
        return "merged"

    return ledger.update(change)


def _cannot_merge(ledger: Ledger, remote: str, theirs: Entry, error: SigningError) -> SigningError:
    head, shown = ledger.head, without_credentials(remote)
    drop = f"`{unpushed.DROP} {shown}`"
    if head.kind == "removal" and head.target == head.signer and not theirs.follows(head):
        return SigningError(
            f"{shown} moved on before your handover reached it, and a removed key cannot sign the "
            f"merge. Run {drop}, which drops the handover and your other unpushed records. Then "
            "hand over again and push. Or give a key that is still admitted, with --key."
        )
    return SigningError(
        f"{error}\nJoining your unpushed records with {shown} takes a signed merge. "
        f"{drop} takes its ledger without them."
    )


def take_in_fetched(ledger: Ledger, key: StrPath | None, notify: Notify) -> None:
    """Attempts, labels and seals that `git fetch` has already brought count too."""
    for remote in ledger.store.remotes():
        theirs = ledger.store.target(tracking_ref(remote))
        if theirs and not ledger.index.get(theirs):
            try:
                join(ledger, remote, theirs, lambda: ledger.signer(key))
                notify(f"Took in the records already fetched from {remote}.")
            except LedgerError:
                notify(f"The ledger fetched from {remote} was left out. `gitbench pull` says why.")


def drop_unpushed(ledger: Ledger, remote: str, theirs: str | None) -> list[Entry]:
    """Drop the records that the remote lacks, and return them. The genesis always stays."""
    index = ledger.index

    def change() -> list[Entry]:
        if theirs:
            _check(ledger, remote, theirs)
        kept = index[theirs] if theirs else index.genesis or ledger.head
        dropped = index.beyond(kept)
        unpushed.drop(ledger, kept)
        return dropped

    return ledger.update(change)


def has_lost_records(ledger: Ledger, remote: str, theirs: str | None) -> bool:
    """Whether the remote no longer has the head that it was last seen with."""
    known = remote in ledger.store.remotes() and ledger.store.target(tracking_ref(remote))
    before = ledger.index.get(known) if known else None
    return before is not None and not (theirs and ledger.index[theirs].follows(before))


def track(store: Store, remote: str, commit: str) -> None:
    if remote in store.remotes():
        with contextlib.suppress(RefMoved):  # A racing fetch is setting it too.
            store.set_ref(tracking_ref(remote), commit)


def send(store: Store, remote: str, commit: str, *, sealed: bool) -> str | None:
    """Push without force. Returns git's complaint if the remote did not take everything."""
    specs = [f"{commit}:{LEDGER_REF}"]
    if sealed:
        specs.append(f"{SEALED_REFS}*:{SEALED_REFS}*")
    kept = store.refs_under(SEALED_REFS) if sealed else {}
    options = ["--quiet", "--no-follow-tags", "--recurse-submodules=no"]
    # By default git tries each file as a delta of ten others, which takes a second for every
    # thousand long replies. Where results are alike, the nearest serves as well.
    window = () if "pack.window" in store.config else ("-c", "pack.window=1")
    done = store.git(*window, "push", *options, "--", remote, *specs, check=False)
    if done.returncode:
        return complaint(done)
    track(store, remote, commit)
    for seal, evidence in kept.items():
        store.set_ref(COPIED_REFS + seal, evidence)
    return None


def only_copies(ledger: Ledger) -> list[str]:
    """The sealed records whose evidence is in this clone alone."""
    store = ledger.store
    alone = set(store.refs_under(SEALED_REFS)) - set(store.refs_under(COPIED_REFS))
    return [e.name for e in ledger.index.sealed() if e.seal in alone and ledger.is_secret(e)]


def accept_evidence(ledger: Ledger, remote: str, refs: dict[str, str]) -> int:
    """Keep the fetched evidence that opens a seal of this ledger. Returns how much was new."""
    store, checker, accepted = ledger.store, ledger.checker, 0
    for entry in ledger.index.sealed():
        if (kept := refs.get(f"sealed/{entry.seal}")) is None:
            continue
        if store.target(f"{SEALED_REFS}{entry.seal}") is None:
            try:
                contents = checker.reader.unseal(entry, checker.reader.blobs_of(kept))
                checker.examiner.examine(entry, contents)
            except Fault as fault:
                checker.report(entry.commit, fault)
                what = f"Sealed evidence from {without_credentials(remote)}"
                raise refusal(what, checker.problems, "It was not kept.") from None
            store.set_ref(f"{SEALED_REFS}{entry.seal}", kept)
            accepted += 1
        store.set_ref(f"{COPIED_REFS}{entry.seal}", kept)
    return accepted + _accept_predicted_probes(ledger, refs)


def _accept_predicted_probes(ledger: Ledger, refs: dict[str, str]) -> int:
    accepted = 0
    for seal in seals_of_predictions(ledger):
        kept = refs.get(f"sealed/{seal}")
        if kept and not sealed_digests(ledger, seal) and sealed_digests(ledger, seal, kept):
            ledger.store.set_ref(SEALED_REFS + seal, kept)
            accepted += 1
    return accepted
