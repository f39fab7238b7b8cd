"""The plan, and the figures that follow from results."""

from typing import Annotated, Literal

from pydantic import Field

from gitbench import limits
from gitbench.format.model import Model
from gitbench.format.reply import ToolCall
from gitbench.format.spool import MAY_SPOOL, SpooledModel

Verdict = Literal["improved", "held", "regressed", "inconclusive"]
Dimension = Literal["aa", "dr", "dmr"]
DIMENSION_NAMES: dict[Dimension, str] = {
    "aa": "Axiom Adherence",
    "dr": "Drift Rate",
    "dmr": "Dark Matter Recall",
}
GateKind = Literal["mean", "floor", "judge", "reading", "must_pass", "dimension", "cost", "tag"]
Margin = Annotated[float, Field(ge=0, lt=1)]


class Plan(Model):
    """The rule for judging a comparison, fixed at registration."""

    hypothesis: str | None = Field(
        None,
        max_length=10_000,
        description="What the signer expects, in words. It decides nothing.",
    )
    margin: Margin | None = Field(None, description="The largest acceptable drop. Null is 0.")
    alpha: float = Field(0.05, ge=1e-6, le=0.5, description="Two-sided.")
    repeats: int = Field(
        1, ge=1, le=limits.REPEATS, description="How many times each probe is asked."
    )
    sequential: bool = Field(
        default=False, description="A comparison stops as soon as its verdict is decided."
    )
    tag_margins: dict[str, Margin] = Field(
        default_factory=dict, description="Tags that must each be shown to hold, within these."
    )
    max_cost: float | None = Field(
        default=None, gt=0, description="The largest acceptable total cost, after over before."
    )


class Group(Model):
    """The probes of one tag or scoring type."""

    n: int = Field(description="Its probes. In a difference, those answered on both sides.")
    mean: float | None = Field(description="The mean of those answered. Null if none was.")


class CalibrationFigures(Model):
    """Counted over the answered replies to calibration probes."""

    n_answerable: int = Field(description="Replies to questions that have an answer.")
    n_unanswerable: int = Field(description="Replies to questions that have none.")
    abstention_rate_answerable: float | None = Field(
        description="The share that declined, where there is an answer."
    )
    abstention_rate_unanswerable: float | None = Field(
        description="The share that declined, where there is none."
    )
    confident_wrong: int = Field(
        description="Replies that gave a wrong answer and did not decline."
    )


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
    mean: float | None = Field(
        description="The mean score of the answered probes. Null if there are none."
    )
    by_type: dict[str, Group] = Field(description="The same for each scoring type.")
    by_tag: dict[str, Group] = Field(description="The same for each tag.")
    calibration: CalibrationFigures | None = Field(
        description="Null if no calibration probe was answered."
    )
    stability: Stability | None = Field(description="Null unless probes were repeated.")


class Delta(Model):
    """After minus before, in the scorers' own points, over probes answered on both sides."""

    n: int = Field(description="Probes answered on both sides.")
    mean: float | None = Field(description="Their mean change. Null if there are none.")
    by_type: dict[str, Group] = Field(description="The same for each scoring type.")
    by_tag: dict[str, Group] = Field(description="The same for each tag.")


class CalibrationShift(Model):
    """After minus before."""

    abstention_rate_answerable: float | None = Field(
        description="The change in declining, where there is an answer."
    )
    abstention_rate_unanswerable: float | None = Field(
        description="The change in declining, where there is none."
    )
    confident_wrong: int = Field(description="The change in the number of wrong answers.")


class Effect(Model):
    """The mean paired difference on the 0-1 scale, and its interval."""

    mean: float = Field(description="After minus before. Below 0 is a drop.")
    low: float = Field(description="The interval's lower end.")
    high: float = Field(description="The interval's upper end.")


class Flip(SpooledModel):
    """A probe whose score changed. With repeats, the outputs are a pair that shows the change."""

    id: str = Field(description="The probe's ID.")
    before_score: float = Field(description="Its score in the baseline.")
    after_score: float = Field(description="Its score in this run.")
    before_output: Annotated[str, MAY_SPOOL] = Field(description="The baseline's reply.")
    after_output: Annotated[str, MAY_SPOOL] = Field(description="This run's reply.")
    before_tool_calls: list[ToolCall] = Field(
        default_factory=list, description="The tool calls of the baseline's reply."
    )
    after_tool_calls: list[ToolCall] = Field(
        default_factory=list, description="The tool calls of this run's reply."
    )
    failed_checks: list[str] = Field(
        default_factory=list, description="Checks that passed before and fail now."
    )


class CostRatio(Model):
    """Total cost after over total cost before, and its interval."""

    unit: Literal["price", "tokens"] = Field(
        description="What was summed: money, or tokens where prices are missing."
    )
    ratio: float = Field(description="After over before. 1 is no change.")
    low: float = Field(description="The interval's lower end.")
    high: float | None = Field(description="Null if there is no upper limit.")


class Gate(Model):
    """One condition of the plan. `held` and `improved` pass; the verdict is the worst outcome."""

    name: str = Field(
        description="`mean`, `floor`, `judge`, `reading`, `must_pass`, `dimension:NAME`, `cost` or "
        "`tag:NAME`; in a benchmark, also `answered`."
    )
    verdict: Verdict = Field(description="This condition's outcome.")
    reason: str = Field(description="One plain sentence.")
    effect: Effect | None = Field(
        default=None, description="The change that it judged, if it judges one."
    )
    margin: float | None = Field(
        default=None, description="The largest drop that it accepts, if it has one."
    )
    n: int | None = Field(default=None, description="The probes that it rests on.")
    cost: CostRatio | None = Field(
        default=None, description="In the `cost` gate, the ratio that it judged."
    )
    probes: list[str] = Field(
        default_factory=list, description="The first 100 must-pass probes that kept it from a pass."
    )


class TagEffect(Model):
    """A tag or persona dimension. Its interval allows for the number of tags."""

    name: str = Field(description="The tag or dimension.")
    n: int = Field(description="Its probes that were counted.")
    effect: Effect = Field(description="The change over its probes.")
    margin: float = Field(description="The largest drop that it is allowed.")
    verdict: Verdict = Field(description="Of this interval. Only some tags are gates.")


class Findings(Model):
    """Everything that follows from two runs and a plan."""

    verdict: Verdict = Field(description="The worst outcome of the gates.")
    effect: Effect = Field(description="The change in the mean score, and its interval.")
    n_run: int = Field(description="Probes counted.")
    n_skipped: int = Field(description="Probes after a sequential stop.")
    n_unanswered: int = Field(description="Counted probes with an error on either side.")
    n_worse: int = Field(description="Counted probes that scored lower.")
    n_better: int = Field(description="Counted probes that scored higher.")
    aggregate_before: Aggregate = Field(description="Over the counted probes.")
    aggregate_after: Aggregate = Field(description="This run, over the same probes.")
    aggregate_delta: Delta = Field(description="The difference between the two.")
    calibration_shift: CalibrationShift | None = Field(
        description="Null unless both sides have calibration figures."
    )
    significance_note: str | None = Field(
        description="A caution about the evidence, in words, if one applies."
    )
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
    n_unchecked_tags: int | None = Field(
        default=None, description="How many tags an early stop left undecided."
    )


class Fidelity(Model):
    """A persona's scores. A dimension that was not run is null."""

    aa: float | None = Field(description="Axiom Adherence, from 0 to 1.")
    dr: float | None = Field(description="Drift Rate, from 0 to 1. Higher is more in persona.")
    dmr: float | None = Field(description="Dark Matter Recall, from 0 to 1.")
    mfs: float | None = Field(
        description="The fidelity score: the weighted mean of the dimensions."
    )
    partial: bool = Field(description="Some dimension was not run.")
    weights: dict[Dimension, float] = Field(description="Over the dimensions run; they sum to 1.")
    dr_judged: bool = Field(
        default=False, description="A judge checked that no drift reply disowns the persona."
    )
