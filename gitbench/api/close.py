"""`close`: release a registration's probes."""

from gitbench.api.read_view import view_of
from gitbench.api.view import View
from gitbench.errors import UsageError
from gitbench.files import StrPath
from gitbench.format.statements import Close
from gitbench.ledger.ledger import Ledger, Repo


def close(ref: str, *, repo: Repo = ".", key: StrPath | None = None) -> View:
    """Release a registration's probes, so that the hook lets them change."""
    ledger = Ledger.open(repo)
    entry = ledger.resolve_baseline(ref)
    if ledger.is_closed(entry):
        raise UsageError(f"{entry.name} is already closed. There is nothing to do.")
    return view_of(ledger, *ledger.append(ledger.signer(key), Close(of=entry.commit)))
