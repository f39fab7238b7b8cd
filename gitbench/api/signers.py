"""`signers`: list, admit and remove the keys that may write."""

from contextlib import suppress

from gitbench.api.read_view import view_of
from gitbench.api.view import View
from gitbench.errors import SigningError, UsageError
from gitbench.files import StrPath
from gitbench.format.model import Model
from gitbench.format.statements import Grant, Removal
from gitbench.format.user_values import checked_name
from gitbench.ledger import authority, commits
from gitbench.ledger.index import NEWER
from gitbench.ledger.keys import public_key
from gitbench.ledger.ledger import Ledger, Repo
from gitbench.ledger.sshsig import fingerprint
from gitbench.text import one_line


class SignerInfo(Model):
    key: str
    fingerprint: str
    role: str
    """`owner`, `writer` or `removed`; `void` if only a removed owner's late record admits it."""
    name: str | None
    """As an owner gave it."""
    author: str | None
    """The name on its newest commit, which is only its own claim."""


def list_signers(*, repo: Repo = ".") -> list[SignerInfo]:
    """Every key that the ledger names, owners first."""
    ledger = Ledger.open(repo)
    index, head = ledger.index, ledger.head
    newest = index.last_signed_by()

    def described(key: str) -> SignerInfo:
        admissions = authority.standing(index, head, key, "grant", "appointment")
        names = (getattr(ledger.record(entry), "name", None) for entry in reversed(admissions))
        author = commits.author(ledger.store.read_commit(newest[key]))[0] if key in newest else ""
        return SignerInfo(
            key=key,
            fingerprint=fingerprint(key),
            role=_role(ledger, key),
            name=next(filter(None, names), None),
            author=None if author in ("", "gitbench") else one_line(author, 200),
        )

    named = [change.target or "" for change in index.changes if change.kind != NEWER]
    return list(map(described, dict.fromkeys([*ledger.owners(), *index.founders, *named])))


def _role(ledger: Ledger, key: str) -> str:
    if ledger.is_owner(key):
        return "owner"
    if ledger.may_write(key):
        return "writer"
    return "removed" if authority.is_removed(ledger.index, key, ledger.head) else "void"


def check_admissible(ledger: Ledger, key: str, *too_much: str) -> None:
    """Refuse a key that was removed, or that already has one of these roles."""
    role = _role(ledger, key)
    if role == "removed":
        raise UsageError("That key was removed, and a removal is final. Admit a new key.")
    if role in too_much:
        raise UsageError(f"That key is already admitted, as {role}. There is nothing to do.")


def find_signer(ledger: Ledger, given: StrPath, role: str) -> SignerInfo:
    """The current signer with this name, fingerprint or public key.

    A name that a key gave itself counts last, and only among the keys of this role.
    """
    known = [s for s in list_signers(repo=ledger) if s.role in ("owner", "writer")]
    found = [s for s in known if str(given) in (s.name, s.fingerprint)]
    if not found:
        with suppress(SigningError):
            wanted = public_key(given)
            found = [s for s in known if s.key == wanted]
    if not found:
        found = [s for s in known if s.role == role and not s.name and s.author == str(given)]
    if len(found) != 1:
        raise UsageError(
            f"That names {len(found)} current signers. Give a fingerprint from "
            "`gitbench signers list`."
        )
    return found[0]


def add_signer(
    writer: StrPath, *, name: str | None = None, repo: Repo = ".", key: StrPath | None = None
) -> View:
    """Admit a public key, given as a `.pub` file or its line."""
    ledger, new = Ledger.open(repo), public_key(writer)
    signer = ledger.signer(key, owner=True)
    check_admissible(ledger, new, "owner", "writer")
    grant = Grant(key=new, name=None if name is None else checked_name("name", name))
    return view_of(ledger, *ledger.append(signer, grant))


def remove_signer(writer: StrPath, *, repo: Repo = ".", key: StrPath | None = None) -> View:
    """Remove a writer for good, given its name, fingerprint or public key."""
    ledger = Ledger.open(repo)
    signer, found = ledger.signer(key, owner=True), find_signer(ledger, writer, "writer")
    if found.role == "owner":
        raise UsageError("That key is an owner's. Remove it with `gitbench owners remove`.")
    return view_of(ledger, *ledger.append(signer, Removal(key=found.key)))
