"""`reveal`: add sealed evidence to the ledger."""

from gitbench.api.view import View, view_of
from gitbench.errors import UsageError
from gitbench.files import StrPath
from gitbench.format.measurements import ATTEMPTS, Comparison
from gitbench.format.statements import Reveal
from gitbench.ledger.index import Entry
from gitbench.ledger.ledger import Ledger, Repo


def reveal(ref: str, *, repo: Repo = ".", key: StrPath | None = None) -> list[View]:
    """Append sealed evidence to the ledger.

    A registration is revealed with its comparisons; a comparison with its registration.
    """
    ledger = Ledger.open(repo)
    entry = ledger.resolve(ref)
    if entry.kind in ATTEMPTS:
        wanted = [ledger.index[entry.target or ""], entry]
    else:
        attempts = ledger.index.about(entry.commit, *ATTEMPTS)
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
