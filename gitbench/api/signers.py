"""`signers`: list, admit and remove the keys that may write."""

from gitbench.api.view import View, view_of
from gitbench.errors import SigningError, UsageError
from gitbench.files import StrPath
from gitbench.format.model import Model
from gitbench.format.statements import Grant, Removal
from gitbench.format.user_values import checked_name
from gitbench.ledger.keys import Signer, public_key
from gitbench.ledger.ledger import Ledger, Repo
from gitbench.ledger.sshsig import fingerprint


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
    roles, names = dict.fromkeys(ledger.index.owners, "owner"), {}
    for entry in ledger.index.of_kind("grant"):
        grant = ledger.record(entry)
        assert isinstance(grant, Grant)
        roles[grant.key], names[grant.key] = "writer", grant.name
    roles |= {entry.target or "": "removed" for entry in ledger.index.of_kind("removal")}
    return [
        SignerInfo(key=key, fingerprint=fingerprint(key), role=role, name=names.get(key))
        for key, role in roles.items()
    ]


def _owner(ledger: Ledger, key: StrPath | None) -> Signer:
    ledger.require()
    signer = ledger.signer(key)
    if signer.key not in ledger.index.owners:
        owners = ", ".join(map(fingerprint, ledger.index.owners))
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
