"""The plan, and the figures that follow from results."""

from typing import Literal

from pydantic import Field

from gitbench import limits
from gitbench.format.model import Model

Verdict = Literal["improved", "held", "regressed", "inconclusive"]
Dimension = Literal["aa", "dr", "dmr"]


class Plan(Model):
    """The rule for judging a comparison, fixed at registration."""

    hypothesis: str | None = Field(None, max_length=10_000)
    margin: float | None = Field(None, gt=0, lt=1, description="The largest acceptable drop.")
    alpha: float = Field(0.05, ge=1e-6, le=0.5, description="Two-sided.")
    repeats: int = Field(1, ge=1, le=limits.REPEATS)
    sequential: bool = False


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


class Fidelity(Model):
    """A persona's scores. A dimension that was not run is null."""

    aa: float | None
    dr: float | None
    dmr: float | None
    mfs: float | None
    partial: bool
    weights: dict[Dimension, float] = Field(description="Over the dimensions run; they sum to 1.")
