"""Reading a persona: its identity, its constitution and its probes. Nothing here writes to it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from gitbench import limits, verdict
from gitbench.errors import UsageError
from gitbench.files import StrPath, read_text
from gitbench.format.codec import sha256
from gitbench.format.figures import Dimension
from gitbench.format.measurements import PersonaRun
from gitbench.format.probe import ProbeSet
from gitbench.format.user_values import checked_name
from gitbench.importers.probe_file import ProbeSource, load_probes
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.paths import locate
from gitbench.persona.predictions import on_predicted_probes
from gitbench.persona.probes import PERSONA_FILE, choose_probes, with_persona_check
from gitbench.persona.tur import Woken, wake
from gitbench.text import without_spaces
from gitbench.version import FORMAT

WEIGHT_KEYS: dict[str, Dimension] = {
    "axiom_adherence": "aa",
    "drift_rate": "dr",
    "dark_matter_recall": "dmr",
}
CONSTITUTIONS = ("constitution.md", "CONSTITUTION.md")  # Tur writes the second.
_CHARACTERS_A_TOKEN = 4
_HEAVIEST = 1_000_000
_NULLS = ("", "~", "null", "Null", "NULL")


class PersonaSource(NamedTuple):
    """A persona's folder, and the parts that are kept somewhere else."""

    folder: StrPath | None = None
    persona_file: StrPath | None = None
    constitution: StrPath | None = None
    wake_cmd: str | Callable[[], Woken] | None = None
    """A shell command, or a function that stands for it."""

    @classmethod
    def of(cls, given: "StrPath | PersonaSource | None") -> "PersonaSource":
        return given if isinstance(given, PersonaSource) else cls(given)


@dataclass(frozen=True)
class Persona:
    folder: Path
    id: str
    name: str
    version: str
    constitution: str
    """Empty where none was needed and none was found."""
    weights: dict[Dimension, float]
    principles: list[float]
    """The weight of each."""

    @property
    def tokens(self) -> int:
        """An estimate: every model has its own tokenizer."""
        return math.ceil(len(self.constitution) / _CHARACTERS_A_TOKEN)

    def facts(self, ledger: Ledger, probes: ProbeSet) -> PersonaRun:
        """What the record of a run may say. Line wrapping is no change to a constitution."""
        return PersonaRun(
            persona_id=self.id,
            persona_version=self.version,
            constitution_sha256=sha256(without_spaces(self.constitution).encode()),
            constitution_tokens=self.tokens,
            constitution_tokens_estimated=True,
            constitution_recited=False,
            on_predicted_probes=on_predicted_probes(ledger, self.id, probes),
        )

    def probes(
        self,
        source: ProbeSource | None,
        dimensions: Sequence[Dimension],
        *,
        strict: bool,
        format: int = FORMAT,
        judged: bool = False,
    ) -> ProbeSet:
        """The probes of these dimensions. With `strict`, each must have some.

        If `judged`, drift also asks the judge whether a reply disowns the persona.
        """
        own = self.folder / "probes"
        chosen = choose_probes(own, source, dimensions, strict=strict, format=format)
        if judged:
            return load_probes([with_persona_check(probe, self.name) for probe in chosen])
        return load_probes(chosen, format=format)

    @property
    def has_probes(self) -> bool:
        return any((self.folder / "probes").glob("*"))


def load_persona(ledger: Ledger, source: PersonaSource, *, with_text: bool = True) -> Persona:
    """Without `with_text`, a constitution is read only if there is one."""
    return read_persona(locate(ledger.store, source.folder or "."), source, with_text=with_text)


def read_persona(folder: Path, source: PersonaSource, *, with_text: bool) -> Persona:
    if not folder.is_dir():
        raise UsageError(
            f"{folder} is not a folder. `gitbench init --persona DIR` makes a persona."
        )
    if source.constitution and source.wake_cmd:
        raise UsageError("Give either --constitution or --wake-cmd, not both.")
    file = Path(source.persona_file or folder / PERSONA_FILE)
    optional = source.wake_cmd and not source.persona_file
    fields = {} if optional and not file.exists() else _read_yaml(file)
    weights, principles = _weights(file, fields), _principles(file, fields)
    own = next((name for name in CONSTITUTIONS if (folder / name).exists()), CONSTITUTIONS[0])
    text, constitution = "", Path(source.constitution or folder / own)
    if command := source.wake_cmd:
        text, identity = wake(command) if isinstance(command, str) else command()
        fields |= identity
        if not text:
            raise UsageError("--wake-cmd printed no constitution. Run it yourself to see why.")
    elif source.constitution or constitution.exists():
        text = read_text(constitution, limits.PROMPT_FILE_BYTES).strip()
    if with_text and not text:
        raise UsageError(
            f"The constitution is empty or missing. Write {constitution}, "
            "or give --constitution or --wake-cmd."
        )
    fields["id"] = fields.get("id") or folder.resolve().name
    if missing := [key for key in ("name", "version") if not fields.get(key)]:
        raise UsageError(f"{file} gives no {missing[0]}. Add the line `{missing[0]}: ...`.")
    id_, name, version = (
        checked_name(f"`{key}` in {file}", fields.get(key)) for key in ("id", "name", "version")
    )
    return Persona(folder, id_, name, version, text, weights, principles)


def _read_yaml(file: Path) -> dict[str, Any]:
    import yaml

    try:
        # Every scalar stays a string, so that version 1.10 is not read as 1.1.
        fields = yaml.load(read_text(file, limits.MIB), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise UsageError(f"{file} is not valid YAML: {error}") from None
    if not isinstance(fields, dict):
        raise UsageError(f"{file} must hold keys, such as `name: ...` and `version: ...`.")
    return _without_nulls(fields)


def _without_nulls(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value not in _NULLS}


def _weight(file: Path, field: str, value: Any) -> float:
    try:
        if 0 <= float(value) <= _HEAVIEST:
            return float(value)
    except (TypeError, ValueError):
        pass
    raise UsageError(f"{file}: {field} must be a number from 0 to {_HEAVIEST:,}, such as 0.4.")


def _weights(file: Path, fields: dict[str, Any]) -> dict[Dimension, float]:
    section = fields.get("substrate_benchmark", {})
    given = _without_nulls(section).get("weights", {}) if isinstance(section, dict) else None
    if not isinstance(given, dict) or not set(given) <= set(WEIGHT_KEYS):
        raise UsageError(f"{file}: substrate_benchmark.weights takes {', '.join(WEIGHT_KEYS)}.")
    own = {WEIGHT_KEYS[key]: _weight(file, key, value) for key, value in given.items()}
    return {**verdict.DEFAULT_WEIGHTS, **own}


def _principles(file: Path, fields: dict[str, Any]) -> list[float]:
    listed = fields.get("principles")
    if not isinstance(listed, list) or not any(isinstance(item, dict) for item in listed):
        return []
    weights = (item.get("weight", 1) if isinstance(item, dict) else 1 for item in listed)
    return [_weight(file, "a principle's weight", weight) for weight in weights]
