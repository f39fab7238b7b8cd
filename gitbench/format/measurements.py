"""Records of running a model, or of being refused."""

from typing import Literal, get_args

from pydantic import Field

from gitbench.format.figures import Aggregate, Fidelity, Findings, Gate, GateKind, Plan, Verdict
from gitbench.format.headline import Candidates, Headline, OnPredictedProbes, SealReasons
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
from gitbench.text import one_line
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
    harness: Name = Field(
        default=f"gitbench {__version__}", description="The program and release that wrote it."
    )
    probe_set_digest: ObjectId = Field(
        description="The git tree ID of its probes, in canonical form."
    )
    plan: Plan = Field(description="The rule for judging a comparison.")
    substrate: Name = Field(description="The model's name, as reports show it.")
    runner: RunnerInfo = Field(description="How the model was reached, and its settings.")
    served_model: str | None = Field(description="The model that the server said it used.")
    served_models: dict[str, Count] = Field(
        default_factory=dict, description="The replies under each name that it gave, most first."
    )
    origin: Origin | None = Field(default=None, description="Of its recorded replies, if any.")
    judge: RunnerInfo | None = Field(
        description="The model that graded replies. Null if no probe needs one."
    )
    served_judge: str | None = Field(
        default=None, description="The model that the judge's server or MCP host said it used."
    )
    embedder: str | None = Field(
        description="The embedding model that scored drift. Null if none was used."
    )
    functions: dict[Name, Sha256] = Field(
        default_factory=dict, description="The hash of each custom scorer's source file."
    )
    prices: Prices | None = Field(
        default=None, description="The model's prices, if they were given."
    )
    parts: list[Part] = Field(
        description="When each stretch of the run started. A resumed run has several."
    )
    cost: Cost = Field(description="What the calls to the model took.")

    def paths(self) -> set[str]:
        return {PROBES, RESULTS} if self.format == 1 else {PROBES, RESULTS, USAGE}

    def _headline(self, aggregate: Aggregate, **fields: object) -> Headline:
        own = ("kind", "abandoned", "plan", "substrate", "origin")
        shared = {name: getattr(self, name) for name in own}
        counts = ("n", "n_errors", "n_truncated", "n_empty")
        figures = {name: getattr(aggregate, name) for name in counts}
        shared["method"] = None if self.format == 1 else self.method
        if self.runner.kind == "mcp" and self.format > 1:
            shared["mcp_host"] = "unnamed" if self.substrate == self.runner.name else "named"
        return Headline.model_validate({**shared, **figures, "mean": aggregate.mean, **fields})


class Earlier(Model):
    """An earlier baseline that shares most of its probes with this one, and how they differ."""

    commit: ObjectId = Field(description="The earlier baseline's commit.")
    added: Count = Field(description="Probes that only this baseline has.")
    removed: Count = Field(description="Probes that only the earlier baseline has.")
    edited: Count = Field(description="Probes that both have, with other content.")


class Baseline(Measured):
    """A measurement that later ones are compared against."""

    probes_path: str | None = Field(description="Inside the repository; else null.")
    aggregate: Aggregate = Field(description="The run's scores, summed up.")
    earlier: list[Earlier] = Field(
        default_factory=list, max_length=100, description="Newest first."
    )

    def _headline(self, aggregate: Aggregate, **fields: object) -> Headline:
        earlier = [each.commit for each in self.earlier]
        return super()._headline(aggregate, earlier=earlier, **fields)


class Registration(Baseline):
    """The measurement before a change, with the rule for judging the one after."""

    kind: Literal["registration"] = "registration"
    label: Name = Field(description="The name by which comparisons refer to it.")

    def headline(self) -> Headline:
        return self._headline(self.aggregate, label=self.label)


class PersonaRun(Model):
    """The persona that a model was given. The constitution itself is never stored."""

    persona_id: Name = Field(description="The persona's ID.")
    persona_version: Name = Field(description="The version that the persona gives itself.")
    constitution_sha256: Sha256 = Field(description="The hash of the constitution's text.")
    constitution_tokens: Count = Field(description="The constitution's length in tokens.")
    constitution_tokens_estimated: bool = Field(
        description="That length is an estimate, and no server's count."
    )
    constitution_recited: bool = Field(
        description="A reply holds most of it, so this stays sealed."
    )
    on_predicted_probes: OnPredictedProbes = Field(default_factory=dict)


class Control(Model):
    """The recall probes, asked with no constitution."""

    dmr: float | None = Field(description="The share recalled with no constitution.")
    known: list[str] = Field(description="Probes that the model passed anyway.")


class Benchmark(Fidelity, PersonaRun, Baseline):
    """How faithfully a model carried a persona."""

    kind: Literal["benchmark"] = "benchmark"
    label: Name | None = Field(description="The name by which comparisons refer to it, if any.")
    persona_path: str | None = Field(description="Inside the repository; else null.")
    probe_log: Literal["results.jsonl"] = Field(
        default="results.jsonl", description="The file that holds its replies."
    )
    control: Control | None = Field(description="Null if no control was run.")
    n_must_pass_failed: Count = Field(
        default=0, description="Must-pass probes of which the model failed a repeat."
    )
    other_probes: bool = Field(
        default=False, description="Its probes were not those in the persona's folder."
    )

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
            n_must_pass_failed=self.n_must_pass_failed,
            other_probes=self.other_probes,
            on_predicted_probes=self.on_predicted_probes,
        )


class PersonaChange(PersonaRun):
    """Each dimension on both sides of a comparison against a benchmark."""

    constitution_changed: bool = Field(description="The constitution is not the benchmark's.")
    before: Fidelity = Field(description="The benchmark's scores, over the counted probes.")
    after: Fidelity = Field(description="This run's scores, over the same probes.")


class Comparison(Findings, Measured):
    """The measurement after a change, and the verdict. `flips` is an excerpt of the results."""

    kind: Literal["comparison"] = "comparison"
    valid: Literal[True] = Field(default=True, description="The probes were the registered ones.")
    against: ObjectId = Field(description="The commit of its baseline.")
    attempt: Count = Field(
        description="Its number among the attempts against that baseline, from 1."
    )
    order: Count = Field(1, description="Its attempt number when it started, which sets its order.")
    candidates: Candidates = 1
    changed: dict[str, Change] = Field(default_factory=dict, description="Settings that differ.")
    n_rescored: Count = Field(description="Registered scores that its scorers or judge moved.")
    persona: PersonaChange | None = Field(description="Null unless the baseline is a benchmark.")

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
            unmet_gates=_unmet_kinds(self.gates),
            n_errors=self.n_unanswered,
            persona_id=persona and persona.persona_id,
            persona_version=persona and persona.persona_version,
            fidelity=persona and persona.after,
            on_predicted_probes=persona.on_predicted_probes if persona else {},
        )


def _unmet_kinds(gates: list[Gate]) -> dict[str, Verdict]:
    """A kind names no probe or tag, so a seal may publish it."""
    outcomes: tuple[Verdict, ...] = ("inconclusive", "regressed")  # The worse one is kept.
    kinds = [(gate.name.partition(":")[0], gate.verdict) for gate in gates]
    return {
        kind: outcome
        for outcome in outcomes
        for kind, verdict in kinds
        if verdict == outcome and kind in get_args(GateKind)
    }


class Refusal(_Sealable):
    """A comparison that called no model, because the probes had changed."""

    kind: Literal["refusal"] = "refusal"
    valid: Literal[False] = Field(
        default=False, description="The probes were not the registered ones."
    )
    against: ObjectId = Field(description="The commit of its baseline.")
    attempt: Count = Field(
        description="Its number among the attempts against that baseline, from 1."
    )
    registered_probe_set_digest: ObjectId = Field(
        description="The digest of the baseline's probes."
    )
    current_probe_set_digest: ObjectId = Field(
        description="The digest of the probes that were offered."
    )
    changes: ProbeChanges = Field(description="How the offered probes differ.")

    def headline(self) -> Headline:
        return Headline(
            kind=self.kind, against=self.against, attempt=self.attempt, abandoned=self.abandoned
        )


class Sealed(BaseRecord):
    """A commitment to a measurement whose evidence is kept back."""

    kind: Literal["sealed"] = "sealed"
    public: Headline = Field(description="What the measurement publishes while it is sealed.")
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
        if not named:
            return headline.model_copy(update={"substrate": _host_model(record) or UNNAMED})
    return headline


def _host_model(record: Measured) -> str | None:
    """Every MCP host is asked as `host`, so only its model's name tells two apart."""
    if record.runner.kind == "mcp" and record.format > 1:
        return one_line(record.served_model or "")
    return None
