"""One measurement that is ready to run: all that is settled before its first call."""

from dataclasses import dataclass

from gitbench.credentials import find_credentials
from gitbench.errors import UsageError
from gitbench.format.figures import Dimension, Plan
from gitbench.format.measurements import PersonaRun
from gitbench.ledger.index import Entry
from gitbench.ledger.keys import Signer
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.sealing import Reasons
from gitbench.ledger.verify.audit import Audited
from gitbench.notes import Notes
from gitbench.run.record_size import check_record_fits
from gitbench.run.setup import Setup


@dataclass(frozen=True)
class NewBaseline:
    """The run is to be a registration or, with a persona, a benchmark."""

    label: str | None
    probes_path: str | None
    persona_path: str | None = None
    weights: dict[Dimension, float] | None = None
    control: bool = False
    other_probes: bool = False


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
    sealed: Reasons
    notes: Notes
    persona: PersonaRun | None = None

    def __post_init__(self) -> None:
        setup = self.setup
        check_record_fits(
            setup.probes, self.plan, filter(None, (setup.model_info, setup.judge_info))
        )
        if isinstance(self.goal, NewBaseline):
            for what, text in (("label", self.goal.label), ("hypothesis", self.plan.hypothesis)):
                for found in find_credentials(text or ""):
                    raise UsageError(
                        f"The {what} holds {found.kind}, and even a seal publishes it. Take it out."
                    )

    @property
    def target(self) -> str:
        """What unfinished runs of the same job are found by."""
        if isinstance(self.goal, Attempt):
            return self.goal.target
        if self.persona:
            return f"benchmark {self.persona.persona_id} on {self.setup.substrate}"
        return f"register {self.goal.label}"
