"""Probe sets on their own: `probes check`, and the sets that the other `probes` commands name."""

import os
import re
from pathlib import Path

from pydantic import Field

from gitbench import scorers
from gitbench.errors import ProbeError, RepositoryError
from gitbench.format.model import Model
from gitbench.format.probe import ProbeSet
from gitbench.importers.probe_file import load_probes, of_any_format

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
    try:
        probes = load_probes(path or _default_path())
    except ProbeError as error:
        return Checked(ok=False, problems=error.problems, echo_passes=[])
    problems = scorers.scoring_problems(probes)
    echoes = [] if problems else scorers.echo_passes(probes)
    return Checked(
        ok=not problems,
        n=len(probes),
        digest=probes.digest,
        problems=problems,
        echo_passes=echoes,
        notes=scorers.metadata_notes(probes),
    )


def probes_at(name: str | None) -> ProbeSet:
    """A file or folder of probes or, where there is none by that name, a registration's."""
    if name is None or os.path.exists(name) or name.endswith((".jsonl", "/")):
        return of_any_format(lambda format: load_probes(name or _default_path(), format=format))
    from gitbench.api.show import registered_probes

    return registered_probes(name)


def as_file(probes: ProbeSet) -> bytes:
    """The canonical file, with what a terminal would act on written as JSON escapes."""
    return _ACTIVE.sub(lambda match: f"\\u{ord(match[0]):04x}", probes.canonical.decode()).encode()
