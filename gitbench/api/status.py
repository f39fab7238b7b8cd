"""`status`: where this clone stands, and what needs doing."""

from functools import cache

from gitbench.api.read_view import read_view
from gitbench.api.view import View
from gitbench.errors import GitbenchError
from gitbench.files import StrPath
from gitbench.format.headline import ATTEMPTS
from gitbench.format.measurements import Registration
from gitbench.format.model import Model
from gitbench.importers.probe_file import load_probes
from gitbench.ledger import hook
from gitbench.ledger.checked import is_confirmed
from gitbench.ledger.index import Entry
from gitbench.ledger.keys import existing_signer
from gitbench.ledger.ledger import Ledger, Repo
from gitbench.ledger.paths import from_record
from gitbench.ledger.remotes import only_copies
from gitbench.ledger.sshsig import fingerprint
from gitbench.ledger.store import tracking_ref
from gitbench.run.unfinished import damage_of, unfinished

_LISTED = 10


class OpenRegistration(Model):
    commit: str
    label: str
    attempts: int
    probes: str
    """How the files on disk stand: `unchanged`, `changed`, `unreadable` or `unknown`."""
    newest: str | None
    """The newest attempt's verdict as signed, or `refused` or `unreadable`."""
    newest_model: str | None
    newest_checked: bool
    """This clone has worked that verdict out, and today's scorers give the same."""
    newest_today: str | None
    """What it has found instead: another verdict, `does not verify` or `cannot be checked here`."""


class UnfinishedRun(Model):
    run: str
    replies: int
    started: str
    file: str
    damage: str | None


class Status(Model):
    head: str | None
    genesis: str | None
    commits: int
    key: str | None
    fingerprint: str | None
    may_write: bool
    hook: bool
    n_open: int
    open: list[OpenRegistration]
    """The newest few."""
    unpushed: dict[str, int | None]
    """For each remote, as last seen. None where it has commits that were not pulled."""
    only_copy: list[str]
    """Sealed records whose evidence is in this clone alone."""
    unfinished: list[UnfinishedRun]


def status(*, repo: Repo = ".", key: StrPath | None = None) -> Status:
    """Makes no key and no network call."""
    ledger = Ledger.open(repo)
    store, index = ledger.store, ledger.index
    signer = existing_signer(
        key, store.config, store.root, ledger.may_write if index.head else None
    )
    closed = {entry.target for entry in index.of_kind("close") if not ledger.is_late(entry)}
    still_open = [entry for entry in index.of_kind("registration") if entry.commit not in closed]
    return Status(
        head=index.head,
        genesis=index.genesis.commit if index.genesis else None,
        commits=len(index),
        key=signer.key if signer else None,
        fingerprint=fingerprint(signer.key) if signer else None,
        may_write=ledger.may_write(signer.key) if signer else index.head is None,
        hook=hook.is_installed(store),
        n_open=len(still_open),
        open=_registrations(ledger, still_open[::-1][:_LISTED]),
        unpushed={name: _unpushed(ledger, name) for name in store.remotes()},
        only_copy=only_copies(ledger),
        unfinished=_unfinished(ledger),
    )


def _registrations(ledger: Ledger, entries: list[Entry]) -> list[OpenRegistration]:
    @cache
    def digest_at(path: str, format: int) -> str | None:
        try:
            return load_probes(from_record(ledger, path), format=format).digest
        except GitbenchError:
            return None

    def state(entry: Entry) -> str:
        contents = ledger.checker.reader.whole(entry)
        record = contents.record if contents else None
        if not isinstance(record, Registration) or record.probes_path is None:
            return "unknown"
        if entry.seal and not (ledger.store.root / record.probes_path).exists():
            return "unknown"  # Sealed probes are not committed, and compare uses the evidence's.
        digest = digest_at(record.probes_path, record.format)
        if digest is None:
            return "unreadable"
        return "unchanged" if digest == record.probe_set_digest else "changed"

    def described(entry: Entry) -> OpenRegistration:
        view = _newest_attempt(ledger, entry)
        headline = view.headline if view else None
        outcome = (headline.verdict or "refused") if headline else "unreadable"
        note = ledger.checked(ledger.index[view.commit]) if view else None
        return OpenRegistration(
            commit=entry.commit,
            label=entry.name,
            attempts=ledger.attempts(entry),
            probes=state(entry),
            newest=outcome if view else None,
            newest_model=headline.substrate if headline else None,
            newest_checked=is_confirmed(outcome, note),
            newest_today=view.today if view else None,
        )

    return list(map(described, entries))


def _newest_attempt(ledger: Ledger, baseline: Entry) -> View | None:
    """As published. A removed key's late attempt is no news of the registration."""
    attempts = ledger.index.about(baseline.commit, *ATTEMPTS)
    newest = next((entry for entry in reversed(attempts) if not ledger.is_late(entry)), None)
    return read_view(ledger, newest, evidence=False).published() if newest else None


def _unpushed(ledger: Ledger, remote: str) -> int | None:
    theirs = ledger.store.target(tracking_ref(remote))
    entry = ledger.index.get(theirs) if theirs else None
    return None if theirs and not entry else len(ledger.index.beyond(entry))


def _unfinished(ledger: Ledger) -> list[UnfinishedRun]:
    def described(target: str) -> str:
        verb, _, rest = target.partition(" ")
        baseline = ledger.index.get(rest) if verb == "compare" else None
        return f"compare against {baseline.name}" if baseline else target

    with unfinished(ledger) as journals:
        return [
            UnfinishedRun(
                run=described(journal.facts.get("target", "a run")),
                replies=sum(journal.replies().values()),
                started=journal.facts.get("parts", ["at an unknown time"])[0],
                file=str(journal.file),
                damage=damage_of(journal),
            )
            for journal in journals
        ]
