"""Records of running a model, or of being refused."""

from typing import Literal

from pydantic import Field

from gitbench.format.figures import Aggregate, Fidelity, Findings, Plan
from gitbench.format.headline import Candidates, Headline, SealReasons
from gitbench.format.model import Model
from gitbench.format.origin import Origin
from gitbench.format.probe_changes import ProbeChanges
from gitbench.format.record import (
    CONTROL,
    PROBES,
    RESULTS,
    USAGE,
    BaseRecord,
    Count,
    Name,
    ObjectId,
    Sha256,
)
from gitbench.format.run_info import Cost, Part, Prices, RunnerInfo
from gitbench.format.settings import Change
from gitbench.version import __version__

UNNAMED = "unnamed model"


class _Sealable(BaseRecord):
    abandoned: Count = Field(0, description="Runs given up after some answers, not yet counted.")
    salt: Sha256 | None = Field(None, description="Random, in sealed evidence only.")
    sealed_because: SealReasons = Field(default_factory=list)
    run_id: Name | None = Field(None, description="Random. A run's journal finds its record by it.")


class Measured(_Sealable):
    """A record with probes and results beside it."""

    method: int = Field(ge=1, description="The method of analysis that gave its figures.")
    scorers: dict[Name, Count] = Field(description="The version of each scorer that it used.")
    harness: Name = f"gitbench {__version__}"
    probe_set_digest: ObjectId
    plan: Plan
    substrate: Name
    runner: RunnerInfo
    served_model: str | None = Field(description="The model that the server said it used.")
    served_models: dict[str, Count] = Field(
        default_factory=dict, description="The replies under each name that it gave, most first."
    )
    origin: Origin | None = Field(default=None, description="Of its recorded replies, if any.")
    judge: RunnerInfo | None
    embedder: str | None
    functions: dict[Name, Sha256] = Field(
        default_factory=dict, description="The hash of each custom scorer's source file."
    )
    prices: Prices | None = None
    parts: list[Part]
    cost: Cost

    def paths(self) -> set[str]:
        return {PROBES, RESULTS} if self.format == 1 else {PROBES, RESULTS, USAGE}

    def _headline(self, aggregate: Aggregate, **fields: object) -> Headline:
        own = ("kind", "abandoned", "plan", "substrate", "origin")
        shared = {name: getattr(self, name) for name in own}
        counts = ("n", "n_errors", "n_truncated", "n_empty")
        figures = {name: getattr(aggregate, name) for name in counts}
        shared["method"] = None if self.format == 1 else self.method
        return Headline.model_validate({**shared, **figures, "mean": aggregate.mean, **fields})


class Earlier(Model):
    """An earlier baseline that shares most of its probes with this one, and how they differ."""

    commit: ObjectId
    added: Count
    removed: Count
    edited: Count


class Baseline(Measured):
    """A measurement that later ones are compared against."""

    probes_path: str | None = Field(description="Inside the repository; else null.")
    aggregate: Aggregate
    earlier: list[Earlier] = Field(
        default_factory=list, max_length=100, description="Newest first."
    )

    def _headline(self, aggregate: Aggregate, **fields: object) -> Headline:
        earlier = [each.commit for each in self.earlier]
        return super()._headline(aggregate, earlier=earlier, **fields)


class Registration(Baseline):
    """The measurement before a change, with the rule for judging the one after."""

    kind: Literal["registration"] = "registration"
    label: Name

    def headline(self) -> Headline:
        return self._headline(self.aggregate, label=self.label)


class PersonaRun(Model):
    """The persona that a model was given. The constitution itself is never stored."""

    persona_id: Name
    persona_version: Name
    constitution_sha256: Sha256
    constitution_tokens: Count
    constitution_tokens_estimated: bool
    constitution_recited: bool = Field(
        description="A reply holds most of it, so this stays sealed."
    )


class Control(Model):
    """The recall probes, asked with no constitution."""

    dmr: float | None
    known: list[str] = Field(description="Probes that the model passed anyway.")


class Benchmark(Fidelity, PersonaRun, Baseline):
    """How faithfully a model carried a persona."""

    kind: Literal["benchmark"] = "benchmark"
    label: Name | None
    persona_path: str | None = Field(description="Inside the repository; else null.")
    probe_log: Literal["results.jsonl"] = "results.jsonl"
    control: Control | None

    def paths(self) -> set[str]:
        return super().paths() | ({CONTROL} if self.control else set())

    def fidelity(self) -> Fidelity:
        return Fidelity(**{name: getattr(self, name) for name in Fidelity.model_fields})

    def headline(self) -> Headline:
        return self._headline(
            self.aggregate,
            label=self.label,
            persona_id=self.persona_id,
            persona_version=self.persona_version,
            fidelity=self.fidelity(),
        )


class PersonaChange(PersonaRun):
    """Each dimension on both sides of a comparison against a benchmark."""

    constitution_changed: bool
    before: Fidelity
    after: Fidelity


class Comparison(Findings, Measured):
    """The measurement after a change, and the verdict. `flips` is an excerpt of the results."""

    kind: Literal["comparison"] = "comparison"
    valid: Literal[True] = True
    against: ObjectId
    attempt: Count
    order: Count = Field(1, description="Its attempt number when it started, which sets its order.")
    candidates: Candidates = 1
    changed: dict[str, Change] = Field(default_factory=dict, description="Settings that differ.")
    n_rescored: Count = Field(description="Registered scores that its scorers or judge moved.")
    persona: PersonaChange | None

    def headline(self) -> Headline:
        persona, changed = self.persona, list(self.changed)
        if persona and persona.constitution_changed and self.format > 1:
            changed.append("constitution")
        return self._headline(
            self.aggregate_after,
            against=self.against,
            attempt=self.attempt,
            candidates=self.candidates,
            changed=changed,
            verdict=self.verdict,
            effect=self.effect,
            n_errors=self.n_unanswered,
            persona_id=persona and persona.persona_id,
            persona_version=persona and persona.persona_version,
            fidelity=persona and persona.after,
        )


class Refusal(_Sealable):
    """A comparison that called no model, because the probes had changed."""

    kind: Literal["refusal"] = "refusal"
    valid: Literal[False] = False
    against: ObjectId
    attempt: Count
    registered_probe_set_digest: ObjectId
    current_probe_set_digest: ObjectId
    changes: ProbeChanges

    def headline(self) -> Headline:
        return Headline(
            kind=self.kind, against=self.against, attempt=self.attempt, abandoned=self.abandoned
        )


class Sealed(BaseRecord):
    """A commitment to a measurement whose evidence is kept back."""

    kind: Literal["sealed"] = "sealed"
    public: Headline
    seal: Sha256 = Field(description="Of `evidence.json`: the whole record, with its salt.")

    def headline(self) -> Headline:
        return self.public


Measurement = Registration | Benchmark | Comparison | Refusal


def sealed_headline(record: Measurement) -> Headline:
    """What a seal publishes. A command or function is not named, even as the substrate."""
    headline = record.headline().model_copy(update={"sealed_because": record.sealed_because})
    if isinstance(record, Measured) and record.runner.kind != "http":
        of_a_server = record.origin is not None and record.origin.kind == "traffic"
        named = of_a_server or record.substrate != record.runner.name
        return headline if named else headline.model_copy(update={"substrate": UNNAMED})
    return headline
