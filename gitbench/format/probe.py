"""One probe, and a set of them in canonical form."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Self, overload

from pydantic import ConfigDict, Field, model_validator

from gitbench import jsonio
from gitbench.format.model import Model
from gitbench.format.scorings import Scoring, Text


class Probe(Model):
    """A prompt and the rule for scoring its reply. Other keys are kept as metadata."""

    model_config = ConfigDict(extra="allow")

    id: Text
    prompt: Text
    scoring: Scoring
    tags: list[Text] = Field(default_factory=list)
    turns: list[Text] = Field(
        default_factory=list, description="User messages that the model answers before `prompt`."
    )
    ask_after: list[int] = Field(
        default_factory=list,
        description="The turns, from 1, after which `prompt` is asked. By default, the last.",
    )

    @model_validator(mode="after")
    def _asks_follow_turns(self) -> Self:
        asks = self.ask_after
        if asks and (asks != sorted(set(asks)) or asks[0] < 1 or asks[-1] != len(self.turns)):
            raise ValueError("ask_after must be rising turn numbers, ending with the last turn")
        return self

    @property
    def dimension(self) -> object:
        """The persona dimension that this probe's metadata names, if any."""
        return (self.model_extra or {}).get("dimension")

    def script(self) -> list[tuple[str, bool]]:
        """Each user message of the conversation, and whether its reply is scored."""
        script = []
        for number, turn in enumerate(self.turns, 1):
            script.append((turn, False))
            if number in self.ask_after[:-1]:
                script.append((self.prompt, True))
        return [*script, (self.prompt, True)]

    def canonical(self) -> str:
        """This probe's line in the canonical file."""
        return jsonio.dumps(self.model_dump(exclude_defaults=True, by_alias=True))


class ProbeSet(Sequence[Probe]):
    """Probes with distinct ids, sorted by id."""

    path: str | None = None
    """The file or folder that they were loaded from, if any."""

    def __init__(self, probes: Iterable[Probe]) -> None:
        self._probes = sorted(probes, key=lambda probe: probe.id)

    @overload
    def __getitem__(self, index: int) -> Probe: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Probe]: ...
    def __getitem__(self, index: int | slice) -> Probe | Sequence[Probe]:
        return self._probes[index]

    def __iter__(self) -> Iterator[Probe]:
        return iter(self._probes)

    def __len__(self) -> int:
        return len(self._probes)

    def __repr__(self) -> str:
        return f"<ProbeSet of {len(self)}, digest {self.digest[:12]}>"

    @cached_property
    def by_id(self) -> dict[str, Probe]:
        return {probe.id: probe for probe in self._probes}

    @cached_property
    def canonical(self) -> bytes:
        """The bytes of `probes.jsonl`."""
        return "".join([probe.canonical() + "\n" for probe in self._probes]).encode()

    @cached_property
    def digest(self) -> str:
        return tree_id(self.canonical)


def tree_id(canonical: bytes) -> str:
    """The ID of the git tree that holds these bytes as `probes.jsonl`."""
    blob = _object_id(b"blob", canonical)
    return _object_id(b"tree", b"100644 probes.jsonl\0" + blob).hex()


def _object_id(kind: bytes, content: bytes) -> bytes:
    hasher = hashlib.sha1(b"%s %d\0" % (kind, len(content)))
    hasher.update(content)
    return hasher.digest()
