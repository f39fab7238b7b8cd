"""The paths that a tool call names. Every file that they lead to is inside the repository."""

from pathlib import Path

from gitbench.errors import UsageError
from gitbench.importers.probe_file import probe_files
from gitbench.persona.load import CONSTITUTIONS
from gitbench.persona.probes import PERSONA_FILE

_PARTS_OF_A_LOG = ("results_*.json", "samples_*.jsonl")
"""lm-eval spreads a run over these files, and any one of them stands for the rest."""


def inside(root: Path, path: str | Path) -> Path:
    if not str(path).isprintable() or not (root / path).resolve().is_relative_to(root):
        raise UsageError(
            f"{str(path)!r} is outside the repository. A tool's paths are read from the top of "
            "the repository and stay inside it; anything else is a start-up flag of the server."
        )
    return root / path


def probes_inside(root: Path, path: str | Path) -> Path:
    found = inside(root, path)
    for file in probe_files(found) if found.exists() else ():
        inside(root, file)
    return found


def persona_inside(root: Path, path: str) -> Path:
    for part in (PERSONA_FILE, *CONSTITUTIONS):
        inside(root, Path(path, part))
    probes_inside(root, Path(path, "probes"))
    return inside(root, path)


def log_inside(root: Path, path: str) -> Path:
    found = inside(root, path)
    for pattern in _PARTS_OF_A_LOG if found.is_file() else ():
        for file in found.parent.glob(pattern):
            inside(root, file)
    return found
