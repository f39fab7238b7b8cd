"""One measurement that is ready to run: all that is settled before its first call."""

from dataclasses import dataclass

from gitbench import limits
from gitbench.errors import UsageError
from gitbench.format.figures import Dimension, Plan
from gitbench.format.measurements import PersonaRun
from gitbench.ledger.index import Entry
from gitbench.ledger.keys import Signer
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.verify.audit import Audited
from gitbench.notes import Notes
from gitbench.run.setup import Setup


@dataclass(frozen=True)
class NewBaseline:
    """The run is to be a registration or, with a persona, a benchmark."""

    label: str | None
    probes_path: str | None
    persona_path: str | None = None
    weights: dict[Dimension, float] | None = None
    control: bool = False


@dataclass(frozen=True)
class Attempt:
    """The run is to be a comparison."""

    baseline: Entry
    registered: Audited
    candidates: int = 1

    @property
    def target(self) -> str:
        return f"compare {self.baseline.commit}"


@dataclass(frozen=True)
class Job:
    ledger: Ledger
    signer: Signer
    goal: NewBaseline | Attempt
    setup: Setup
    plan: Plan
    sealed: bool
    notes: Notes
    persona: PersonaRun | None = None

    def __post_init__(self) -> None:
        if len(self.setup.probes) * self.plan.repeats > limits.RUN_REPLIES:
            raise UsageError(
                f"That is over the limit of {limits.RUN_REPLIES:,} replies a run. "
                "Use fewer probes or repeats."
            )

    @property
    def target(self) -> str:
        """What unfinished runs of the same job are found by."""
        if isinstance(self.goal, Attempt):
            return self.goal.target
        if self.persona:
            return f"benchmark {self.persona.persona_id} on {self.setup.substrate}"
        return f"register {self.goal.label}"
