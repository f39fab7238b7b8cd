"""One probe, and a set of them in canonical form."""

import hashlib
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Annotated, Any, Self, overload

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    SerializeAsAny,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_core import to_json

from gitbench import jsonio
from gitbench.format.chat import Message, Tool, check_messages, check_tools, text_of
from gitbench.format.scoring import Scoring, Text, spell_numbers
from gitbench.format.spool import MAY_SPOOL, SpooledModel

FORMAT_2_KEYS = frozenset({"system", "messages", "tools", "group", "must_pass"})
"""The keys that were only metadata in format 1."""


def _as_its_scorer(fields: Any, info: ValidationInfo) -> Any:
    """A loader gives the scorers' parser as the context."""
    return info.context(fields) if info.context else fields


class Probe(SpooledModel):
    """What to ask a model, and the rule for scoring its reply. Other keys are kept as metadata."""

    model_config = ConfigDict(extra="allow")

    id: Text = Field(description="Unique within the set.")
    system: str | None = Field(None, description="This probe's system prompt.")
    messages: Annotated[list[Message], AfterValidator(check_messages)] | None = Field(
        None, description="A fixed history in OpenAI's chat shape, tool calls and results included."
    )
    tools: Annotated[list[Tool], AfterValidator(check_tools)] | None = Field(
        None, description="The tools offered, in OpenAI's chat shape. gitbench never runs one."
    )
    prompt: Annotated[str, BeforeValidator(spell_numbers), MAY_SPOOL] = Field(
        "", validate_default=True, description="The last user message. Optional with `messages`."
    )
    scoring: Annotated[SerializeAsAny[Scoring], BeforeValidator(_as_its_scorer)] = Field(
        description="The rule for scoring the reply."
    )
    tags: list[Text] = Field(
        default_factory=list, description="Names of subsets, which are reported and gated apart."
    )
    turns: list[Text] = Field(
        default_factory=list, description="User messages that the model answers before `prompt`."
    )
    ask_after: list[int] = Field(
        default_factory=list,
        description="The turns, from 1, after which `prompt` is asked. By default, the last.",
    )
    group: str | int | None = Field(None, description="Shared by probes that are not independent.")
    must_pass: bool = Field(False, description="If it passed before, failing now is a regression.")

    @field_validator("prompt")
    @classmethod
    def _asks_something(cls, prompt: str, info: ValidationInfo) -> str:
        if prompt.strip() or "messages" not in info.data:  # Faulty messages are reported already.
            return prompt
        if prompt or not info.data["messages"]:
            raise ValueError("must not be empty" if prompt else "missing or empty. Add it")
        if info.data["messages"][-1]["role"] not in ("user", "tool"):
            raise ValueError("missing. Add it, or end `messages` with a user's or a tool's turn")
        return prompt

    @model_validator(mode="after")
    def _asks_follow_turns(self) -> Self:
        asks = self.ask_after
        if asks and (asks != sorted(set(asks)) or asks[0] < 1 or asks[-1] != len(self.turns)):
            raise ValueError("ask_after must be rising turn numbers, ending with the last turn")
        if self.turns and (self.tools or not self.prompt):
            raise ValueError("turns need a prompt and no tools. Write the history as `messages`")
        return self

    @property
    def dimension(self) -> object:
        """The persona dimension that this probe's metadata names, if any."""
        return (self.model_extra or {}).get("dimension")

    @property
    def question(self) -> str:
        """The last thing that the user says."""
        if (prompt := self.prompt) or not self.messages:
            return prompt
        return next((text_of(m) for m in reversed(self.messages) if m["role"] == "user"), "")

    def script(self) -> list[tuple[str, bool]]:
        """Each call's user message after `messages`, and whether its reply is scored.

        The message is empty where `messages` itself ends with the turn to answer.
        """
        script = []
        for number, turn in enumerate(self.turns, 1):
            script.append((turn, False))
            if number in self.ask_after[:-1]:
                script.append((self.prompt, True))
        return [*script, (self.prompt, True)]

    def model_input(self) -> str:
        """All that the model is given, as text. Probes with the same ask the same."""
        if not (self.system or self.messages or self.tools or self.turns):
            return self.prompt
        return jsonio.dumps([self.system, self.messages, self.tools, self.script()])

    def canonical(self) -> str:
        """This probe's line in the canonical file."""
        return self.canonical_bytes().decode()

    def canonical_bytes(self) -> bytes:
        apart = {"tools"} if self.tools else None
        fields = self.model_dump(exclude_defaults=True, by_alias=True, exclude=apart)
        # These stay even at their defaults, as metadata did, so that a set keeps its digest.
        fields = {key: getattr(self, key) for key in FORMAT_2_KEYS & self.model_fields_set} | fields
        return b"{%s}" % b",".join([_member(key, fields[key]) for key in sorted(fields)])


def _member(key: str, value: Any) -> bytes:
    """What `jsonio.dumps` gives, by quicker ways for the texts and tools that fill most lines."""
    if type(value) is str:
        return b"%s:%s" % (to_json(key), to_json(value))
    if key == "tools":
        return b'"tools":%s' % _canonical_json(to_json(value))
    return b"%s:%s" % (to_json(key), jsonio.dumps(value).encode())


@lru_cache(maxsize=16)
def _canonical_json(data: bytes) -> bytes:
    return jsonio.dumps(json.loads(data)).encode()


class ProbeSet(Sequence[Probe]):
    """Probes with distinct ids, sorted by id."""

    path: str | None = None
    """The file or folder that they were loaded from, if any."""

    def __init__(self, probes: Iterable[Probe], places: Mapping[str, str] | None = None) -> None:
        self.places = places or {}
        """Where each id was read, for faults that are found later."""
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
        file = io.BytesIO()  # Joining would hold the whole text three times.
        file.writelines(probe.canonical_bytes() + b"\n" for probe in self._probes)
        return file.getvalue()

    @cached_property
    def digest(self) -> str:
        return tree_id(self.canonical)


def tree_id(canonical: bytes) -> str:
    """The ID of the git tree that holds these bytes as `probes.jsonl`."""
    blob = object_id(b"blob", canonical)
    return object_id(b"tree", b"100644 probes.jsonl\0" + blob).hex()


def object_id(kind: bytes, content: bytes) -> bytes:
    hasher = hashlib.sha1(b"%s %d\0" % (kind, len(content)))
    hasher.update(content)
    return hasher.digest()
