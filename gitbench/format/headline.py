"""The part of a measurement that is always published."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from gitbench import limits
from gitbench.format.figures import Effect, Fidelity, GateKind, Plan, Verdict
from gitbench.format.model import Model
from gitbench.format.origin import Origin
from gitbench.format.record import (
    Count,
    Name,
    ObjectId,
)

BASELINES = ("registration", "benchmark")


ATTEMPTS = ("comparison", "refusal")


SealReason = Literal[
    "asked",
    "baseline",
    "private",
    "probe_credential",
    "sealed_probes",
    "sealed_replies",
    "unseen_seal",
    "constitution",
    "credential",
]


SealReasons = Annotated[
    list[SealReason], Field(max_length=9, description="Why it was sealed. Empty in format 1.")
]


Candidates = Annotated[
    int, Field(ge=1, le=limits.CANDIDATES, description="Models tried together, which share alpha.")
]


OnPredictedProbes = Annotated[
    dict[ObjectId, bool],
    Field(description="For each prediction whose evidence the signer had: these are its probes."),
]


def share_of(plan: Plan, candidates: int) -> Plan:
    """The plan that each of so many candidates is judged by."""
    return plan if candidates == 1 else plan.model_copy(update={"alpha": plan.alpha / candidates})


class Headline(Model):
    """The part of a measurement that is published even when it is sealed."""

    kind: Literal["registration", "benchmark", "comparison", "refusal"] = Field(
        description="The kind of measurement."
    )
    label: Name | None = Field(default=None, description="A baseline's label.")
    against: ObjectId | None = Field(
        default=None, description="In an attempt, the commit of its baseline."
    )
    attempt: Count | None = Field(
        default=None, description="In an attempt, its number against that baseline."
    )
    abandoned: Count = Field(
        default=0, description="Runs given up after some answers, not yet counted."
    )
    plan: Plan | None = Field(default=None, description="The rule for judging. Null in a refusal.")
    method: int | None = Field(
        default=None, ge=1, description="Null in format 1, which had method 1."
    )
    candidates: Candidates = 1
    changed: list[str] = Field(default_factory=list, description="The settings that differ.")
    substrate: Name | None = Field(default=None, description="The model's name. Null in a refusal.")
    origin: Origin | None = Field(
        default=None, description="Where its recorded replies came from, if it has any."
    )
    earlier: list[ObjectId] = Field(
        default_factory=list, max_length=100, description="Baselines that share most of its probes."
    )
    n: Count | None = Field(default=None, description="Probes asked.")
    n_errors: Count | None = Field(default=None, description="Probes left unanswered.")
    n_truncated: Count | None = Field(default=None, description="Replies cut off by a token limit.")
    n_empty: Count | None = Field(
        default=None, description="Replies with no text and no tool call."
    )
    mean: float | None = Field(
        default=None, description="The mean score, in the scorers' own points."
    )
    verdict: Verdict | None = Field(default=None, description="A comparison's verdict.")
    effect: Effect | None = Field(
        default=None, description="A comparison's change in the mean, and its interval."
    )
    unmet_gates: dict[GateKind, Verdict] = Field(
        default_factory=dict,
        description="The worst outcome of each kind of gate that a comparison did not pass.",
    )
    persona_id: Name | None = Field(
        default=None, description="The persona that the model was given, if any."
    )
    persona_version: Name | None = Field(default=None, description="That persona's version.")
    fidelity: Fidelity | None = Field(default=None, description="That persona's scores.")
    n_must_pass_failed: Count = Field(
        default=0, description="In a benchmark, the must-pass probes that the model failed."
    )
    other_probes: bool = Field(
        default=False, description="A benchmark's probes were not those in the persona's folder."
    )
    on_predicted_probes: OnPredictedProbes = Field(default_factory=dict)
    mcp_host: Literal["named", "unnamed"] | None = Field(
        default=None, description="The model was an MCP host's, and whether the user named it."
    )
    sealed_because: SealReasons = Field(default_factory=list)

    @property
    def judged_by(self) -> Plan:
        assert self.plan is not None
        return share_of(self.plan, self.candidates)

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        attempt, comparison = self.kind in ATTEMPTS, self.kind == "comparison"
        held = {
            "against": attempt,
            "attempt": attempt,
            "verdict": comparison,
            "effect": comparison,
            **dict.fromkeys(("plan", "substrate", "n", "n_errors"), self.kind != "refusal"),
        }
        if self.kind == "benchmark":
            held |= {"persona_id": True, "fidelity": True}
        else:
            held["label"] = self.kind == "registration"
        for field, expected in held.items():
            if (getattr(self, field) is not None) != expected:
                raise ValueError(f"a {self.kind} {'needs' if expected else 'has no'} {field}")
        return self
