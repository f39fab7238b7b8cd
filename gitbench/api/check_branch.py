"""`hook check --ref`: the hook's checks, for CI. It needs no model and no key."""

from collections import Counter

from gitbench.api.hook import Changes, added_leaks, allows_secrets
from gitbench.errors import Undecided, UsageError
from gitbench.files import StrPath
from gitbench.format.probe import ProbeSet
from gitbench.ledger import branch_point, staged
from gitbench.ledger.frozen import Blocked, Frozen, digest_of
from gitbench.ledger.leaks import Secrets
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.store import EMPTY_TREE, Store, tracking_ref
from gitbench.notes import Notes, Notify
from gitbench.text import listed


def check_branch(
    ref: str, *, base: str | None = None, repo: StrPath = ".", notify: Notify | None = None
) -> list[Blocked]:
    """The open registrations whose probes `ref` changes, by merges and rebases too."""
    ledger, notes = Ledger.open(repo), Notes(notify)
    _require_ledger(ledger)
    commit = branch_point.required_commit(ledger.store, ref)
    point = branch_point.branch_point(ledger.store, commit, base)
    frozen, blocked = Frozen(ledger), []
    for path in frozen.paths():
        if point:
            blocked.append(frozen.judge(path, frozen.read(path, point), frozen.read(path, commit)))
        else:
            blocked.append(_as_it_stands(ledger, frozen, path, commit))
    if not any(blocked):
        _check_unseen(ledger, frozen, point, commit, notes)
    return list(filter(None, blocked))


def branch_leaks(
    ref: str, *, base: str | None = None, repo: StrPath = "."
) -> dict[str, Counter[str]]:
    """For each file, the secrets that the branch adds or, with no branch point, that `ref` holds.

    A file that a later commit of the branch deletes is still in its history, as `COMMIT:PATH`.
    """
    ledger = Ledger.open(repo)
    _require_ledger(ledger)
    store = ledger.store
    commit = branch_point.required_commit(store, ref)
    point = branch_point.branch_point(store, commit, base)
    if allows_secrets(store):
        return {}
    secrets = Secrets(ledger)
    found = added_leaks(store, secrets, _changes(store, point or EMPTY_TREE, commit))
    if point:
        own = store.git("rev-list", "--no-merges", f"{point}..{commit}").stdout.decode().split()
        for each in own:
            leaks = added_leaks(store, secrets, _changes(store, each))
            found |= {f"{each[:10]}:{name}": leaks[name] for name in leaks if name not in found}
    return found


def _changes(store: Store, *commits: str) -> Changes:
    """Between two commits, or between one and its parent."""
    options = ("-r", "-z", "--no-renames", "--no-commit-id")
    return staged.changes_in(store.git("diff-tree", *options, *commits).stdout)


def _require_ledger(ledger: Ledger) -> None:
    store = ledger.store
    fetched = filter(None, (store.target(tracking_ref(remote)) for remote in store.remotes()))
    if ledger.index.head is None or not all(map(ledger.index.get, fetched)):
        lacks = "records that its remote has" if ledger.index.head else "the ledger"
        raise UsageError(
            f"This clone lacks {lacks}, so it cannot tell which probes are frozen. "
            "Run `gitbench pull` first."
        )


def _as_it_stands(ledger: Ledger, frozen: Frozen, path: str, commit: str) -> Blocked | None:
    """With no branch point, the commit must hold registered probes, or never have held any."""
    store, new = ledger.store, frozen.read(path, commit)
    digests = {entry.digest for entry in frozen.registrations(path, None, None)}
    absent = isinstance(new, ProbeSet) and not new
    if digests == {digest_of(new)}:
        return None
    if not absent and digest_of(new) not in digests:
        return frozen.judge(path, None, new)
    if branch_point.is_shallow(store):
        raise UsageError(
            "This clone is shallow, so it cannot tell whether frozen probes were removed or "
            "replaced. Run `git fetch --unshallow`, or check out with `fetch-depth: 0`."
        )
    # The newest change to the path may have been to a file beside the probes.
    while changed := branch_point.last_change(store, commit, path):
        parent = branch_point.commit_named(store, f"{changed}^")
        if parent is None:
            break
        if digest_of(old := frozen.read(path, parent)) != digest_of(new):
            return frozen.judge(path, old, new) if digest_of(old) in digests else None
        commit = parent
    return None


def _check_unseen(
    ledger: Ledger, frozen: Frozen, point: str | None, commit: str, notes: Notes
) -> None:
    """A seal hides where its probes are, so any probe file that the branch alters may be theirs."""
    sealed = filter(frozen.is_open, ledger.index.sealed("registration"))
    unseen = [entry.name for entry in sealed if ledger.checker.reader.whole(entry) is None]
    if not unseen:
        return
    words = (
        f"This clone lacks the sealed evidence of {listed(unseen, 3)}, so those probes were not "
        "checked. Run `gitbench pull --sealed REMOTE` first."
    )
    if point:
        changes = _changes(ledger.store, point, commit).items()
        altered = [old for name, (old, _) in changes if old and name.lower().endswith(".jsonl")]
        if any(b'"scoring"' in data for data in staged.read_blobs(altered, str(ledger.store.root))):
            raise Undecided(f"This branch alters a probe file. {words}")
    notes(words)
