"""`stamp`: an outside witness to the time."""

from gitbench.api.preflight import signer_for
from gitbench.api.read_view import view_of
from gitbench.api.view import View
from gitbench.errors import GitbenchError, UsageError
from gitbench.files import StrPath
from gitbench.format.codec import sha256
from gitbench.format.record import TOKEN
from gitbench.format.statements import Stamp
from gitbench.ledger.keys import Signer
from gitbench.ledger.ledger import Ledger, Repo
from gitbench.notes import Notes, Notify

_SETTING = "gitbench.tsa"


def stamp(
    tsa: str | None = None,
    *,
    repo: Repo = ".",
    key: StrPath | None = None,
    notify: Notify | None = None,
) -> View:
    """Commit an RFC 3161 token over the head, which shows that every record so far existed."""
    ledger, notes = Ledger.open(repo), Notes(notify)
    url = tsa or ledger.store.config.get(_SETTING)
    if not url:
        raise UsageError(f"Give --tsa URL, or set one with `git config {_SETTING} URL`.")
    ledger.require()
    return _stamp(ledger, signer_for(ledger, key, notes), url, notes)


def stamp_if_configured(ledger: Ledger, signer: Signer, notes: Notes) -> None:
    """The record is committed by now, so a failure here is only a note."""
    if url := ledger.store.config.get(_SETTING):
        try:
            _stamp(ledger, signer, url, notes)
        except GitbenchError as error:
            notes(f"The record is committed, but not timestamped. {error}")


def _stamp(ledger: Ledger, signer: Signer, url: str, notes: Notes) -> View:
    from gitbench.ledger import timestamps

    head = ledger.head.commit
    stamped = ledger.store.read_commit(head)
    token, host = timestamps.request(url, stamped)
    root = timestamps.public_root(token, sha256(stamped))
    record = Stamp(of=head, authority=host, public_root=root)
    appended = ledger.append(signer, record, {TOKEN: token})
    witness = ledger.checker.witnesses[-1]
    private = "" if witness.trusted else " Its root is not public, so verifiers need --tsa-root."
    notes(f"{host} witnessed the ledger at {witness.time}.{private}")
    return view_of(ledger, *appended, notes=notes)
