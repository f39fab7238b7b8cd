"""What every workflow does before it writes: find the key, the ledger and the user's files."""

from gitbench.errors import UsageError
from gitbench.files import StrPath
from gitbench.ledger.keys import Signer
from gitbench.ledger.ledger import Ledger
from gitbench.run.options import Notify, checked_name


def signer_for(ledger: Ledger, key: StrPath | None, notify: Notify) -> Signer:
    """The admitted key for a ledger that exists, or that may safely be started."""
    if ledger.index.head is None and (remotes := ledger.store.remotes()):
        raise UsageError(
            f"This clone has no ledger, but {remotes[0]} may. Run `gitbench pull` to continue "
            "that one, or `gitbench init` to start one."
        )
    ledger.update(lambda: ledger.advance(None))
    signer = ledger.signer(key)
    if signer.generated:
        notify(f"Made a signing key at {signer.origin}. Back it up: it owns your ledgers.")
    return signer


def check_label(ledger: Ledger, label: str) -> None:
    if used := ledger.index.labelled(checked_name("label", label)):
        raise UsageError(
            f"The label {label!r} is already used, by {used[0].commit[:10]}. Choose another."
        )
