"""How far a baseline could fall. Where that is within the margin, any model at all would hold."""

from collections.abc import Iterable, Sequence

from gitbench.format.probe import Probe
from gitbench.format.results import Result
from gitbench.verdict.scores import is_empty
from gitbench.verdict.wording import margin_phrase, points

_ROUNDING = 1e-9


def why_at_floor(
    baseline: Iterable[tuple[Probe, Sequence[Result]]], n: int, margin: float
) -> str | None:
    """If these `n` probes are at the floor, the rest of "The baseline ..."."""
    headroom = Headroom()
    for probe, results in baseline:
        headroom.add(probe, results)
        if headroom.earned / n > margin + _ROUNDING:
            return None  # It can only grow, and most baselines get here within a few probes.
    return headroom.explain(margin) if headroom.at_floor(margin) else None


class Headroom:
    """What a baseline's replies earned that a model with nothing to say would not.

    That model gets 0 in the scorer's own points, even where a wrong answer gets less. Nothing is
    earned by an empty reply, or by abstaining on what can be known; nor by abstaining on what
    cannot, if the baseline does nothing but abstain.
    """

    def __init__(self) -> None:
        self.n = 0
        self.earned = self._earned_by_abstaining = 0.0
        self._spoke = self._committed = self._dodged = False

    def add(self, probe: Probe, results: Sequence[Result]) -> None:
        self.n += 1
        for result in results:
            if result.score is None or is_empty(result):
                continue
            self._spoke = True
            earned = max(result.score, 0.0) / (1.0 - probe.scoring.lowest) / len(results)
            if result.outcome != "abstained":
                self.earned += earned
                self._committed |= result.outcome in ("right", "wrong")
            elif result.score < 1:
                self._dodged = True
            else:
                self._earned_by_abstaining += earned

    @property
    def _only_abstained(self) -> bool:
        return self._dodged and not self._committed

    @property
    def mean(self) -> float:
        """On the 0-1 scale."""
        earned = self.earned + (0.0 if self._only_abstained else self._earned_by_abstaining)
        return earned / self.n if self.n else 0.0

    def at_floor(self, margin: float) -> bool:
        return self.n > 0 and self.mean <= margin + _ROUNDING

    def explain(self, margin: float) -> str:
        if not self._spoke:
            return "has no reply with anything in it"
        if self._only_abstained and not self.earned:
            return "abstained wherever it could"
        if not self.mean:
            return "scored no more than an empty reply would"
        return f"has only {points(self.mean)} to lose, which is within {margin_phrase(margin)}"
