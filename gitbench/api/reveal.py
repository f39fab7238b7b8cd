"""`reveal`: add sealed evidence to the ledger."""

from dataclasses import replace

from gitbench.api.read_view import view_of
from gitbench.api.view import View
from gitbench.errors import UsageError
from gitbench.files import StrPath
from gitbench.format.headline import ATTEMPTS
from gitbench.format.spool import SpooledFiles
from gitbench.format.statements import Reveal
from gitbench.ledger import sealing
from gitbench.ledger.index import Entry
from gitbench.ledger.ledger import Ledger, Repo
from gitbench.notes import Notes, Notify


def reveal(
    ref: str,
    *,
    repo: Repo = ".",
    key: StrPath | None = None,
    anyway: bool = False,
    notify: Notify | None = None,
) -> list[View]:
    """Append sealed evidence to the ledger.

    A registration is revealed with its comparisons; a comparison with its registration. Those
    that stay sealed are named in each view's `notes`, and by `still_sealed`. `anyway` accepts
    publishing probes that another record keeps sealed, or that hold a credential.
    """
    ledger, notes = Ledger.open(repo), Notes(notify)
    entry = ledger.resolve(ref)
    wanted, left = _choose(ledger, entry)
    if not wanted:
        raise UsageError(
            "\n".join(left) or f"{entry.name} is not sealed, so there is nothing to reveal."
        )
    doubts = sealing.doubts_about_revealing(ledger, wanted, notes)
    if doubts and not anyway:
        remedy = "Nothing was revealed. To publish those probes for good, add --anyway."
        raise UsageError("\n".join([*doubts, remedy]))
    for note in (*doubts, *left):
        notes(note)
    signer, read = ledger.signer(key), ledger.store.read_file
    views = []
    for other in wanted:
        files = SpooledFiles()
        for path, blob in (ledger.checker.reader.kept_blobs(other) or {}).items():
            files.add(path, read(blob, path))
        view = view_of(ledger, *ledger.append(signer, Reveal(of=other.commit), files))
        views.append(replace(view, notes=notes))
    return views


def still_sealed(ref: str, *, repo: Repo = ".") -> list[str]:
    """The commits that `reveal(ref)` is about, and that are not revealed."""
    ledger = Ledger.open(repo)
    return [entry.commit for entry in _sealed_family(ledger, ledger.resolve(ref))]


def _sealed_family(ledger: Ledger, entry: Entry) -> list[Entry]:
    if entry.kind in ATTEMPTS:
        family = [ledger.index[entry.target or ""], entry]
    else:
        family = [entry, *ledger.index.about(entry.commit, *ATTEMPTS)]
    return list(filter(ledger.is_secret, family))


def _choose(ledger: Ledger, entry: Entry) -> tuple[list[Entry], list[str]]:
    """The records that can be revealed, and a line about each attempt that cannot."""
    wanted, left = [], []
    for other in _sealed_family(ledger, entry):
        needed = other.commit == entry.commit or entry.kind in ATTEMPTS
        if not needed and ledger.checker.reader.whole(other) is None:
            left.append(
                f"The {other.kind} {other.name} stays sealed: this clone lacks its evidence. "
                "Get that with `gitbench pull --sealed REMOTE`, or ask its signer to reveal it."
            )
        elif why := sealing.why_never_revealed(ledger, other):
            refusal = (
                f"The {other.kind} {other.name} stays sealed: {why}, which a ledger never holds. "
                "Share it privately with `gitbench push --sealed REMOTE`."
            )
            if needed:
                raise UsageError(refusal)
            left.append(refusal)
        else:
            wanted.append(other)
    return wanted, left
