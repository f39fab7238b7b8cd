"""`owners`: list, add and remove the keys that decide who may write."""

from gitbench.api.read_view import view_of
from gitbench.api.remote import pull
from gitbench.api.signers import SignerInfo, check_admissible, find_signer, list_signers
from gitbench.api.view import View
from gitbench.errors import UsageError
from gitbench.files import StrPath
from gitbench.format.statements import Appointment, Removal
from gitbench.format.user_values import checked_name
from gitbench.ledger.keys import public_key
from gitbench.ledger.ledger import Ledger, Repo


def list_owners(*, repo: Repo = ".") -> list[SignerInfo]:
    """The current owners."""
    return [signer for signer in list_signers(repo=repo) if signer.role == "owner"]


def add_owner(
    owner: StrPath, *, name: str | None = None, repo: Repo = ".", key: StrPath | None = None
) -> View:
    """Make a public key an owner, given as a `.pub` file or its line. It may be a writer's."""
    ledger, new = Ledger.open(repo), public_key(owner)
    signer = ledger.signer(key, owner=True)
    check_admissible(ledger, new, "owner")
    record = Appointment(key=new, name=None if name is None else checked_name("name", name))
    return view_of(ledger, *ledger.append(signer, record))


def remove_owner(owner: StrPath, *, repo: Repo = ".", key: StrPath | None = None) -> View:
    """Remove an owner for good, given its name, fingerprint or public key. It may be your own.

    A removed key cannot sign a merge, so removing your own pulls first.
    """
    ledger = Ledger.open(repo)
    signer, found = ledger.signer(key, owner=True), find_signer(ledger, owner, "owner")
    if found.key == signer.key and ledger.store.usual_remote():
        pull(repo=ledger, key=key)
    if found.role != "owner":
        raise UsageError("That key is a writer's. Remove it with `gitbench signers remove`.")
    if len(ledger.owners()) == 1:
        raise UsageError("That is the last owner. First add another with `gitbench owners add`.")
    return view_of(ledger, *ledger.append(signer, Removal(key=found.key)))
