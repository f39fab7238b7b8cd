"""`verify`: check a ledger from nothing, and say what that does and does not establish."""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gitbench.api.benchmark_claims import BenchmarkClaim, benchmark_claims
from gitbench.api.claims import Claim, claims_of
from gitbench.api.signers import SignerInfo, list_signers
from gitbench.errors import UsageError
from gitbench.files import StrPath
from gitbench.ledger import known_ledgers, remotes, seen_heads
from gitbench.ledger.checked import Checked
from gitbench.ledger.faults import Fault, Problem
from gitbench.ledger.index import Index
from gitbench.ledger.known_ledgers import source_of as source_of
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.sealing import is_hidden_pass
from gitbench.ledger.sshsig import fingerprint
from gitbench.ledger.store import BRANCH, Store, without_credentials
from gitbench.ledger.verify.chain import Checker

if TYPE_CHECKING:
    from gitbench.format.differences import Difference
    from gitbench.ledger.timestamps import Witness


@dataclass
class Verification:
    """What `verify` found. Keys are shown as fingerprints."""

    quick: bool
    head: str | None = None
    genesis: str | None = None
    commits: int = 0
    problems: list[Problem] = field(default_factory=list)
    owner: str | None = None
    """The key that signed the genesis record."""
    owners: list[str] = field(default_factory=list)
    signers: dict[str, int] = field(default_factory=dict)
    keys: list[SignerInfo] = field(default_factory=list)
    """Each key that the ledger names, with its role and name."""
    claims: list[Claim] = field(default_factory=list)
    """Every comparison and refusal, newest first. Empty unless the ledger verifies."""
    benchmarks: list[BenchmarkClaim] = field(default_factory=list)
    """Every benchmark of a persona, newest first. Empty unless the ledger verifies."""
    vouched: bool = False
    """The caller named the owner."""
    seen_before: bool = False
    head_given: bool = False
    scores_recomputed: int = 0
    scores_trusted: int = 0
    """From a judge or an embedding model."""
    sealed: list[str] = field(default_factory=list)
    """Records whose figures are taken on trust, their evidence being out of reach."""
    late: list[str] = field(default_factory=list)
    witnesses: list["Witness"] = field(default_factory=list)
    witnessed: int = 0
    """Commits that a trusted timestamp covers."""
    differences: dict[str, list["Difference"]] = field(default_factory=dict)
    """For records made with older scorers, the figures and scores that today's would change."""
    unconfirmed: list[str] = field(default_factory=list)
    """Passes against an open registration that today's scores do not support."""
    hidden_passes: list[str] = field(default_factory=list)
    """Sealed passes that cannot be checked here, against a registration that is not sealed."""
    newer: dict[str, str] = field(default_factory=dict)
    """Records from a newer gitbench, each with what this one does not know of it."""
    notes: list[str] = field(default_factory=list)

    @property
    def exit_code(self) -> int:
        if self.problems:
            return 4
        return 3 if self.unconfirmed or self.hidden_passes or self.newer else 0

    @property
    def ok(self) -> bool:
        return self.exit_code == 0

    def as_json(self) -> dict[str, Any]:
        return {"ok": self.ok, **asdict(self)}


def verify(
    repo: StrPath = ".",
    *,
    signer: str | None = None,
    head: str | None = None,
    quick: bool = False,
    tsa_roots: Sequence[StrPath] = (),
    forget: bool = False,
) -> Verification:
    """Check the ledger at a path or URL. It needs no key and trusts no cache.

    `signer` is the fingerprint of the key that must have started the ledger, and `head` a commit
    that it must contain. `forget` drops what is remembered about this source first.
    """
    if head is not None and not re.fullmatch("[0-9a-fA-F]{7,40}", head):
        raise UsageError("--head takes a commit ID, or at least its first 7 digits.")
    if signer is not None and not re.fullmatch("(SHA256:)?[A-Za-z0-9+/]{43}=?", signer):
        from gitbench.ledger.keys import public_key

        if not (" " in signer or os.path.exists(signer)):
            raise UsageError("--signer takes a whole fingerprint (SHA256:...) or a public key.")
        signer = fingerprint(public_key(signer))
    with _opened(os.fspath(repo)) as (source, store, tip):
        if forget and tip is None:
            known_ledgers.forget(source)
            seen_heads.forget(store)
            return Verification(quick, notes=["The ledger that was there is forgotten."])
        seen = None if forget else known_ledgers.recall(source)
        # A folder that is only being inspected is left as it is.
        is_ours = store.opened_at == Path.cwd() or store.private_dir.is_dir()
        checked = Checked(store, recalls=False, keeps=is_ours)
        found, ledger = examine(store, tip, seen, quick=quick, tsa_roots=tsa_roots, checked=checked)
        if signer and found.owner:
            found.vouched = found.owner == "SHA256:" + signer.removeprefix("SHA256:").rstrip("=")
            if not found.vouched:
                message = f"the ledger was started by {found.owner}, not by the signer you named"
                ledger.checker.report(found.genesis or "", Fault(3, message))
        if head and tip:
            found.head_given = bool(ledger.index.starting_with(head.lower()))
            if not found.head_given:
                ledger.checker.report(tip, Fault(7, f"it does not contain the given head {head}"))
        if found.problems:
            found.claims, found.benchmarks = [], []
        elif found.head and found.genesis:
            try:
                known_ledgers.remember(source, found.genesis, found.head)
                if forget:
                    seen_heads.forget(store)
            except OSError as error:
                found.notes.append(f"This ledger could not be remembered: {error.strerror}.")
    return found


@contextmanager
def _opened(repo: str) -> Iterator[tuple[str, Store, str | None]]:
    """The source's name, a store with its objects, and its head."""
    if os.path.isdir(repo):
        store = Store(repo, isolated=True)  # Another's repository never gets to run anything.
        yield source_of(store), store, store.ledger_head()
        return
    if not (":" in repo or os.path.isfile(repo)):
        raise UsageError(f"{repo} is neither a folder nor a git URL. Check the spelling.")
    url = os.path.abspath(repo) if os.path.isfile(repo) else repo
    with tempfile.TemporaryDirectory(prefix="gitbench-", ignore_cleanup_errors=True) as folder:
        store = Store.create(Path(folder), bare=True)
        with remotes.fetched(store, url) as refs:
            source = without_credentials(url).rstrip("/").removesuffix(".git")
            yield source, store, refs.get("ledger")


def examine(
    store: Store,
    head: str | None,
    seen: tuple[str, str] | None = None,
    *,
    quick: bool = False,
    tsa_roots: Sequence[StrPath] = (),
    checked: Checked | None = None,
) -> tuple[Verification, Ledger]:
    """Apply every rule to the ledger at `head`. `seen` is the genesis and head from last time.

    Every reply is scored again, unless `checked` is given and recalls it.
    """
    roots = tuple(map(Path, tsa_roots))
    if roots:
        from gitbench.ledger.timestamps import load_roots

        load_roots(roots)
    index = Index()
    checker = Checker(store, index, roots, checked or Checked(store, recalls=False))
    ledger = Ledger(store, checker)
    found = Verification(quick, head, problems=checker.problems, seen_before=seen is not None)
    if head is None:
        if seen is None:
            raise UsageError(
                f"There is no {BRANCH} branch there. A shallow or single-branch clone leaves it "
                "out: run `gitbench pull`, or verify the remote's URL."
            )
        checker.report(seen[1], Fault(7, "the ledger that was here before is gone"))
        return found, ledger
    with index.changing():
        checker.extend(head, "quick" if quick else "full", parallel=True)
        index.head = head
    _summarise(found, ledger)
    if seen and not index.get(seen[1]):
        what = "rolled back or rewritten" if found.genesis == seen[0] else "replaced by another"
        message = f"the ledger was {what}: it lacks {seen[1][:10]}, which was here before"
        checker.report(head, Fault(7, f"{message}. If you expected that, add --forget"))
    return found, ledger


def _summarise(found: Verification, ledger: Ledger) -> None:
    index, checker = ledger.index, ledger.checker
    found.commits = len(index)
    if genesis := index.genesis:
        found.genesis, found.owner = genesis.commit, fingerprint(genesis.signer)
    found.owners = list(map(fingerprint, ledger.owners()))
    found.signers = {fingerprint(key): n for key, n in index.signers().items()}
    if index.of_kind("removal"):
        found.late = [entry.commit for entry in index.newest()[::-1] if ledger.is_late(entry)]
    found.newer = checker.newer
    if not found.problems:
        found.keys = list_signers(repo=ledger)
    if found.quick:
        return
    outcomes = checker.outcomes
    found.scores_recomputed = sum(outcome.recomputed for outcome in outcomes.values())
    found.scores_trusted = sum(outcome.trusted for outcome in outcomes.values())
    found.differences = {c: list(o.differences) for c, o in outcomes.items() if o.differences}
    unsupported = [c for c, moved in found.differences.items() if _loses_its_pass(moved)]
    found.unconfirmed = [
        c for c in unsupported if not ledger.is_closed(index[index[c].target or ""])
    ]
    read = outcomes.keys() | found.newer.keys()
    found.sealed = [entry.commit for entry in index.sealed() if entry.commit not in read]
    if not found.problems:
        found.hidden_passes = [c for c in found.sealed if is_hidden_pass(ledger, index[c])]
        found.claims = claims_of(ledger, found.keys, unsupported, found.sealed)
        found.benchmarks = benchmark_claims(ledger, found.sealed)
    found.witnesses = checker.witnesses
    stamped = [index[witness.commit] for witness in checker.witnesses if witness.trusted]
    found.witnessed = sum(index.place("", stamped).clock) - 1 if stamped else 0


def _loses_its_pass(moved: Sequence["Difference"]) -> bool:
    passes = ("held", "improved")
    return any(
        d.figure == "verdict" and d.stored in passes and d.today not in passes for d in moved
    )
