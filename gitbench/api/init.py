"""`init`: everything a repository needs. It is safe to repeat, and overwrites nothing."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from gitbench.api import config
from gitbench.data import DATA
from gitbench.errors import RepositoryError, SigningError, UsageError
from gitbench.files import StrPath, write_file
from gitbench.format.model import Model
from gitbench.importers.probe_file import probe_files
from gitbench.ledger import hook, remotes
from gitbench.ledger.keys import public_key, working_signer
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.paths import nearest
from gitbench.ledger.sshsig import fingerprint
from gitbench.ledger.store import NoRepository, Store
from gitbench.notes import Notes, Notify

EXAMPLE_PERSONA = DATA / "probes" / "example-persona"

_SETTINGS = """\
# Settings for gitbench. Commit this file, and keep keys out of it.

# The probes to register, and the registration to compare against:
#probes = "probes"
#against = "before"

# Models, for --use NAME. Their keys are the runner options:
#[models.current]
#url = "https://api.openai.com/v1"
#model = "gpt-4o"
#api_key_env = "OPENAI_API_KEY"

#[models.local]
#cmd = "ollama run llama3.2"

# The judge, for probes that need one:
#[judge]
#cmd = "ollama run llama3.1:70b"

# Your own scorers, for probes of the type "custom":
#[scorers]
#tests = "scorers.py:passes_tests"
"""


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
    offline: bool = False,
    key: StrPath | None = None,
    notify: Notify | None = None,
) -> Started:
    """Set up the repository, key, ledger, hook and starter probes; and a persona at `persona`.

    Before it starts a ledger it asks the remotes for theirs, unless `offline`.
    """
    notes, co_owners = Notes(notify), [public_key(owner) for owner in owners]
    store = _repository(Path(folder))
    ledger = Ledger(store)
    if ledger.index.head is None and not offline:
        _look_for_ledger(ledger)
    fits = ledger.may_write if ledger.index.head else None
    signer = working_signer(key, store.config, store.root, fits)
    new = ledger.index.head is None
    ledger.start(signer, co_owners)
    if not all(map(ledger.is_owner, co_owners)):
        raise UsageError(
            "This ledger has already been started. Add an owner with `gitbench owners add`."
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
    if not store.opened_at.resolve().is_relative_to(store.git_dir.resolve()):
        written += _write_starters(store)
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


def _look_for_ledger(ledger: Ledger) -> None:
    """A clone may be older than the remote's ledger, or may have left that branch out."""
    failures = []
    for remote in ledger.store.remotes():
        try:
            with remotes.fetched(ledger.store, remote) as refs:
                if theirs := refs.get("ledger"):
                    remotes.join(ledger, remote, theirs, lambda: ledger.signer(None))
                    remotes.track(ledger.store, remote, theirs)
                    return
        except RepositoryError as error:
            failures.append(error)
    if failures:
        raise RepositoryError(
            f"{failures[0]}\nThat remote may have a ledger, and two ledgers are never joined. Try "
            "again when it can be reached or, if it has none, run `gitbench init --offline`."
        )


def _write_starters(store: Store) -> list[Path]:
    """Probes and settings, where the user stands, unless those there are would be hidden."""
    here = store.opened_at
    if here.name == "probes" and here.resolve() != store.root.resolve():
        here = here.parent
    settings, folder, written = nearest(store, config.FILE), here / "probes", []
    has_probes = folder.exists() and probe_files(folder)
    if not has_probes and not config.read_config(settings).probes:
        written += _copy(probe_files(DATA / "probes"), DATA / "probes", folder)
    if settings is None:
        write_file(here / config.FILE, _SETTINGS.encode(), replace=False)
        written.append(here / config.FILE)
    return written


def _copy(files: list[Path], source: Path, target: Path) -> list[Path]:
    wanted = {target / file.relative_to(source): file for file in files}
    new = [path for path in wanted if not path.exists()]
    for path in new:
        write_file(path, wanted[path].read_bytes(), replace=False)
    return new
