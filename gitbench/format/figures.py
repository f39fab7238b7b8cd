"""The plan, and the figures that follow from results."""

from typing import Annotated, Literal

from pydantic import Field

from gitbench import limits
from gitbench.format.model import Model
from gitbench.format.reply import ToolCall

Verdict = Literal["improved", "held", "regressed", "inconclusive"]
Dimension = Literal["aa", "dr", "dmr"]
Margin = Annotated[float, Field(ge=0, lt=1)]


class Plan(Model):
    """The rule for judging a comparison, fixed at registration."""

    hypothesis: str | None = Field(None, max_length=10_000)
    margin: Margin | None = Field(None, description="The largest acceptable drop. Null is 0.")
    alpha: float = Field(0.05, ge=1e-6, le=0.5, description="Two-sided.")
    repeats: int = Field(1, ge=1, le=limits.REPEATS)
    sequential: bool = False
    tag_margins: dict[str, Margin] = Field(
        default_factory=dict, description="Tags that must each be shown to hold, within these."
    )
    max_cost: float | None = Field(
        default=None, gt=0, description="The largest acceptable total cost, after over before."
    )


class Group(Model):
    """The probes of one tag or scoring type."""

    n: int
    mean: float | None


class CalibrationFigures(Model):
    """Counted over the answered replies to calibration probes."""

    n_answerable: int
    n_unanswerable: int
    abstention_rate_answerable: float | None
    abstention_rate_unanswerable: float | None
    confident_wrong: int


class Stability(Model):
    """How much a model disagrees with itself over repeats."""

    unstable: list[str] = Field(description="Probes whose repeats scored differently.")
    disagreement: float = Field(description="Mean 0-1 distance between two repeats of a probe.")


class Aggregate(Model):
    """One run, in the scorers' own points. A probe's score is the mean of its repeats."""

    n: int = Field(description="Probes asked.")
    n_errors: int = Field(description="Probes with an unanswered repeat.")
    n_truncated: int = Field(description="Replies cut off by a token limit.")
    n_empty: int | None = Field(
        default=None, description="Replies with no text and no tool call. Null in method 1."
    )
    mean: float | None
    by_type: dict[str, Group]
    by_tag: dict[str, Group]
    calibration: CalibrationFigures | None
    stability: Stability | None


class Delta(Model):
    """After minus before, in the scorers' own points, over probes answered on both sides."""

    n: int
    mean: float | None
    by_type: dict[str, Group]
    by_tag: dict[str, Group]


class CalibrationShift(Model):
    """After minus before."""

    abstention_rate_answerable: float | None
    abstention_rate_unanswerable: float | None
    confident_wrong: int


class Effect(Model):
    """The mean paired difference on the 0-1 scale, and its interval."""

    mean: float
    low: float
    high: float


class Flip(Model):
    """A probe whose score changed. With repeats, the outputs are a pair that shows the change."""

    id: str
    before_score: float
    after_score: float
    before_output: str
    after_output: str
    before_tool_calls: list[ToolCall] = Field(default_factory=list)
    after_tool_calls: list[ToolCall] = Field(default_factory=list)
    failed_checks: list[str] = Field(
        default_factory=list, description="Checks that passed before and fail now."
    )


class CostRatio(Model):
    """Total cost after over total cost before, and its interval."""

    unit: Literal["price", "tokens"]
    ratio: float
    low: float
    high: float | None = Field(description="Null if there is no upper limit.")


class Gate(Model):
    """One condition of the plan. `held` and `improved` pass; the verdict is the worst outcome."""

    name: str = Field(description="`mean`, `floor`, `judge`, `must_pass`, `cost` or `tag:NAME`.")
    verdict: Verdict
    reason: str = Field(description="One plain sentence.")
    effect: Effect | None = None
    margin: float | None = None
    n: int | None = Field(default=None, description="The probes that it rests on.")
    cost: CostRatio | None = None
    probes: list[str] = Field(
        default_factory=list, description="The first 100 must-pass probes that kept it from a pass."
    )


class TagEffect(Model):
    """A tag or persona dimension. Its interval allows for the number of tags."""

    name: str
    n: int = Field(description="Its probes that were counted.")
    effect: Effect
    margin: float
    verdict: Verdict = Field(description="Of this interval. Only some tags are gates.")


class Findings(Model):
    """Everything that follows from two runs and a plan."""

    verdict: Verdict
    effect: Effect
    n_run: int = Field(description="Probes counted.")
    n_skipped: int = Field(description="Probes after a sequential stop.")
    n_unanswered: int = Field(description="Counted probes with an error on either side.")
    n_worse: int
    n_better: int
    aggregate_before: Aggregate = Field(description="Over the counted probes.")
    aggregate_after: Aggregate
    aggregate_delta: Delta
    calibration_shift: CalibrationShift | None
    significance_note: str | None
    flips: list[Flip] = Field(description="Worst first.")
    gates: list[Gate] = Field(default_factory=list, description="`mean` first. None in method 1.")
    n_groups: int | None = Field(
        default=None, description="Independent groups among the counted probes, if some share one."
    )
    tags: list[TagEffect] = Field(default_factory=list, description="The worst 200, worst first.")
    n_tags: int | None = Field(default=None, description="Tags and persona dimensions in the set.")
    unchecked_tags: list[str] = Field(
        default_factory=list, description="The first 200 that an early stop left undecided."
    )
    n_unchecked_tags: int | None = None


class Fidelity(Model):
    """A persona's scores. A dimension that was not run is null."""

    aa: float | None
    dr: float | None
    dmr: float | None
    mfs: float | None
    partial: bool
    weights: dict[Dimension, float] = Field(description="Over the dimensions run; they sum to 1.")
