"""`signers`, `close` and `reveal`: the records that call no model."""

from gitbench.errors import SigningError, UsageError
from gitbench.ledger.book import Ledger, Repo
from gitbench.ledger.history import Entry
from gitbench.ledger.keys import Signer, public_key
from gitbench.ledger.sshsig import fingerprint
from gitbench.model import Model
from gitbench.records.measurements import ATTEMPTS, Comparison
from gitbench.records.notices import Close, Grant, Removal, Reveal
from gitbench.workflows.options import StrPath, checked_name
from gitbench.workflows.views import View, view_of


class SignerInfo(Model):
    key: str
    fingerprint: str
    role: str
    """`owner`, `writer` or `removed`."""
    name: str | None


def list_signers(*, repo: Repo = ".") -> list[SignerInfo]:
    """Every key that the ledger names, owners first."""
    ledger = Ledger.open(repo)
    ledger.require()
    roles, names = dict.fromkeys(ledger.history.owners, "owner"), {}
    for entry in ledger.history.of_kind("grant"):
        grant = ledger.record(entry)
        assert isinstance(grant, Grant)
        roles[grant.key], names[grant.key] = "writer", grant.name
    roles |= {entry.target or "": "removed" for entry in ledger.history.of_kind("removal")}
    return [
        SignerInfo(key=key, fingerprint=fingerprint(key), role=role, name=names.get(key))
        for key, role in roles.items()
    ]


def _owner(ledger: Ledger, key: StrPath | None) -> Signer:
    ledger.require()
    signer = ledger.signer(key)
    if signer.key not in ledger.history.owners:
        owners = ", ".join(map(fingerprint, ledger.history.owners))
        raise SigningError(f"Only an owner can change the signers. Ask {owners}.")
    return signer


def add_signer(
    writer: StrPath, *, name: str | None = None, repo: Repo = ".", key: StrPath | None = None
) -> View:
    """Admit a public key, given as a `.pub` file or its line."""
    ledger, new = Ledger.open(repo), public_key(writer)
    signer = _owner(ledger, key)
    role = next((known.role for known in list_signers(repo=ledger) if known.key == new), None)
    if role == "removed":
        raise UsageError("That key was removed, and a removal is final. Admit a new key.")
    if role:
        raise UsageError(f"That key is already admitted, as {role}. There is nothing to do.")
    grant = Grant(key=new, name=None if name is None else checked_name("name", name))
    return view_of(ledger, *ledger.append(signer, grant))


def remove_signer(writer: StrPath, *, repo: Repo = ".", key: StrPath | None = None) -> View:
    """Remove a writer for good, given its name, fingerprint or public key."""
    ledger = Ledger.open(repo)
    signer, known = _owner(ledger, key), list_signers(repo=ledger)
    found = [s for s in known if str(writer) in (s.name, s.fingerprint) and s.role != "removed"]
    if not found:
        try:
            wanted = public_key(writer)
        except SigningError:
            wanted = ""
        found = [s for s in known if s.key == wanted and s.role != "removed"]
    if len(found) != 1:
        raise UsageError(
            f"That names {len(found)} current signers. Give a fingerprint from "
            "`gitbench signers list`."
        )
    if found[0].role == "owner":
        raise UsageError("An owner is named for good. To change owners, start a new ledger.")
    return view_of(ledger, *ledger.append(signer, Removal(key=found[0].key)))


def close(ref: str, *, repo: Repo = ".", key: StrPath | None = None) -> View:
    """Release a registration's probes, so that the hook lets them change."""
    ledger = Ledger.open(repo)
    entry = ledger.resolve_baseline(ref)
    if ledger.is_closed(entry):
        raise UsageError(f"{entry.name} is already closed. There is nothing to do.")
    return view_of(ledger, *ledger.append(ledger.signer(key), Close(of=entry.commit)))


def reveal(ref: str, *, repo: Repo = ".", key: StrPath | None = None) -> list[View]:
    """Append sealed evidence to the ledger.

    A registration is revealed with its comparisons; a comparison with its registration.
    """
    ledger = Ledger.open(repo)
    entry = ledger.resolve(ref)
    if entry.kind in ATTEMPTS:
        wanted = [ledger.history[entry.target or ""], entry]
    else:
        attempts = ledger.history.about(entry.commit, *ATTEMPTS)
        wanted = [entry, *(other for other in attempts if ledger.checker.reader.whole(other))]
    wanted = [other for other in wanted if ledger.is_secret(other)]
    if not wanted:
        raise UsageError(f"{entry.name} is not sealed, so there is nothing to reveal.")
    for other in wanted:
        _check_publishable(ledger, other)
    signer, read = ledger.signer(key), ledger.store.read_file
    views = []
    for other in wanted:
        blobs = ledger.checker.reader.kept_blobs(other) or {}
        files = {path: read(blob, path) for path, blob in blobs.items()}
        views.append(view_of(ledger, *ledger.append(signer, Reveal(of=other.commit), files)))
    return views


def _check_publishable(ledger: Ledger, entry: Entry) -> None:
    record = ledger.whole(entry).record
    persona = record.persona if isinstance(record, Comparison) else record
    if getattr(persona, "constitution_recited", False):
        raise UsageError(
            f"A reply in {entry.name} recites the persona's constitution, which a ledger "
            "never holds. Share it privately with `gitbench push --sealed REMOTE`."
        )
