"""`init`: everything a repository needs. It is safe to repeat, and overwrites nothing."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from gitbench.api.remote import pull
from gitbench.data import DATA
from gitbench.errors import RepositoryError, SigningError, UsageError
from gitbench.files import StrPath, write_file
from gitbench.format.model import Model
from gitbench.importers.probe_file import probe_files
from gitbench.ledger import hook, remotes
from gitbench.ledger.keys import public_key, working_signer
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.sshsig import fingerprint
from gitbench.ledger.store import BRANCH, NoRepository, Store
from gitbench.notes import Notes, Notify

EXAMPLE_PERSONA = DATA / "probes" / "example-persona"


class Started(Model):
    repository: str
    genesis: str
    new_ledger: bool
    key_path: str
    key: str
    fingerprint: str
    hook: str | None
    written: list[str]
    notes: list[str]


def init(
    folder: StrPath = ".",
    *,
    owners: Sequence[StrPath] = (),
    persona: StrPath | None = None,
    key: StrPath | None = None,
    notify: Notify | None = None,
) -> Started:
    """Set up the repository, key, ledger, hook and starter probes; and a persona at `persona`."""
    notes, co_owners = Notes(notify), [public_key(owner) for owner in owners]
    store = _repository(Path(folder))
    ledger = Ledger(store)
    signer = working_signer(key, store.config, store.root)
    if ledger.index.head is None:
        _look_for_ledger(ledger, notes)
    new = ledger.index.head is None
    ledger.start(signer, co_owners)
    if not set(co_owners) <= set(ledger.index.owners):
        raise UsageError(
            "This ledger's owners were named for good when it was started. "
            "Admit the key as a writer with `gitbench signers add`."
        )
    try:
        ledger.authorise(signer, ledger.head)
    except SigningError as error:
        notes(str(error))
    installed, written = None, []
    try:
        installed = str(hook.install(store)[0])
    except UsageError as error:
        notes(f"The hook was not installed: {error}")
    if store.root != store.git_dir:
        written += add_starter_probes(store.root / "probes")
    if persona is not None:
        files = [file for file in sorted(EXAMPLE_PERSONA.rglob("*")) if file.is_file()]
        written += _copy(files, EXAMPLE_PERSONA, Path(persona))
    assert ledger.index.genesis
    return Started(
        repository=str(store.root),
        genesis=ledger.index.genesis.commit,
        new_ledger=new,
        key_path=signer.origin,
        key=signer.key,
        fingerprint=fingerprint(signer.key),
        hook=installed,
        written=list(map(str, written)),
        notes=list(notes),
    )


def _repository(folder: Path) -> Store:
    if folder.exists():
        with contextlib.suppress(NoRepository):
            return Store(folder)
    return Store.create(folder)


def _look_for_ledger(ledger: Ledger, notes: Notes) -> None:
    """A clone of one branch cannot tell whether its remote has a ledger, except by asking."""
    for remote in ledger.store.remotes():
        if ledger.index.head is None and remotes.may_hide_ledger(ledger.store, remote):
            with contextlib.suppress(UsageError, RepositoryError):  # It has none, or is down.
                pull(remote, repo=ledger)
    if ledger.index.head is None and ledger.store.remotes():
        notes(
            "No ledger was seen on a remote. If a teammate has started one since, use that one: "
            f"`git branch -D {BRANCH}`, then `gitbench pull`."
        )


def add_starter_probes(folder: Path) -> list[Path]:
    if folder.exists() and probe_files(folder):
        return []
    return _copy(probe_files(DATA / "probes"), DATA / "probes", folder)


def _copy(files: list[Path], source: Path, target: Path) -> list[Path]:
    wanted = {target / file.relative_to(source): file for file in files}
    new = [path for path in wanted if not path.exists()]
    for path in new:
        write_file(path, wanted[path].read_bytes(), replace=False)
    return new
