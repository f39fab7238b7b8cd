"""Probe sets on their own: `probes check`, and the sets that the other `probes` commands name."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import Field

from gitbench import scorers
from gitbench.errors import ProbeError, RepositoryError, UsageError
from gitbench.files import StrPath
from gitbench.format.model import Model
from gitbench.format.probe import ProbeSet
from gitbench.importers.probe_file import load_probes, of_any_format, probe_files
from gitbench.persona.probes import PERSONA_FILE, dimension_problems

_ACTIVE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class Checked(Model):
    ok: bool
    n: int = 0
    digest: str | None = None
    problems: list[str]
    echo_passes: list[str]
    """Probes that a model could pass by repeating the prompt."""
    notes: list[str] = Field(default_factory=list)


def _default_path() -> Path:
    from gitbench.api.preflight import default_probes
    from gitbench.ledger.store import Store

    try:
        return default_probes(Store("."))
    except RepositoryError:
        return Path("probes")


def check_probes(path: Path | None = None) -> Checked:
    """`path` is a file or folder of probes, or a persona's folder."""
    path, problems = path or _default_path(), []
    if is_persona := _is_persona(path):
        path, problems = path / "probes", _persona_problems(path)
    try:
        probes = load_probes(path)
    except ProbeError as error:
        return Checked(ok=False, problems=problems + error.problems, echo_passes=[])
    problems += scorers.scoring_problems(probes)
    if is_persona:
        problems += dimension_problems(probes)
    echoes = [] if problems else scorers.echo_passes(probes)
    return Checked(
        ok=not problems,
        n=len(probes),
        digest=probes.digest,
        problems=problems,
        echo_passes=echoes,
        notes=scorers.metadata_notes(probes),
    )


def _is_persona(path: Path) -> bool:
    """A folder with probe files of its own is a set, unless it also has a `probes` folder."""
    if not (path / PERSONA_FILE).is_file():
        return False
    return (path / "probes").is_dir() or not probe_files(path)


def _persona_problems(folder: Path) -> list[str]:
    from gitbench.persona.load import PersonaSource, read_persona

    try:
        # The constitution may come from --constitution or --wake-cmd.
        read_persona(folder, PersonaSource(folder), with_text=False)
    except UsageError as error:
        return [str(error)]
    return []


class Registered(NamedTuple):
    probes: ProbeSet
    format: int
    secret: bool


def registered(ref: str, *, repo: StrPath = ".") -> Registered:
    """The probes of a registration, or of the registration that a comparison was against."""
    from gitbench.format.headline import ATTEMPTS
    from gitbench.ledger.faults import in_record
    from gitbench.ledger.ledger import Ledger
    from gitbench.ledger.sealing import are_secret

    ledger = Ledger.open(repo)
    entry = ledger.resolve(ref)
    entry = ledger.resolve_baseline(entry.target or ref if entry.kind in ATTEMPTS else ref)
    with in_record(entry.commit):
        contents = ledger.whole(entry)
        probes = ledger.checker.reader.probes(contents)
    secret = ledger.is_secret(entry) or are_secret(ledger, probes)
    return Registered(probes, contents.record.format, secret)


def sets_to_diff(old: str, new: str | None) -> list[ProbeSet]:
    """Each is a file or folder of probes or, where there is none by that name, a registration's.

    Files are read as `compare` would read them: format 1 took in a folder's starters too.
    """
    names = (old, new)
    records = {name: registered(name) for name in names if name and not _is_path(name)}
    of_format_1 = any(record.format == 1 for record in records.values())

    def read(name: str | None) -> ProbeSet:
        if name in records:
            return records[name].probes
        path = name or _default_path()
        if of_format_1:
            with suppress(ProbeError):
                return load_probes(path, format=1)
        return of_any_format(lambda format: load_probes(path, format=format))

    return list(map(read, names))


def _is_path(name: str) -> bool:
    return os.path.exists(name) or name.endswith((".jsonl", "/"))


def as_file(probes: ProbeSet) -> bytes:
    """The canonical file, with what a terminal would act on written as JSON escapes."""
    return _ACTIVE.sub(lambda match: f"\\u{ord(match[0]):04x}", probes.canonical.decode()).encode()
