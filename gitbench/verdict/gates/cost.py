"""The `cost` gate: total cost grew by no more than the plan's `max_cost`."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, Self

from gitbench.format.figures import CostRatio, Gate, Verdict
from gitbench.format.results import Result
from gitbench.format.run_info import Prices
from gitbench.verdict.gates.base import GateRule, Outcome
from gitbench.verdict.pairs import Pair
from gitbench.verdict.ratio import ratio_of_totals
from gitbench.verdict.study import Study
from gitbench.verdict.wording import confidence, count

_FIRST_LOOK = 25
"""A sequential run looks at the cost after this many probes, and again at each doubling."""
_EARLY_SHARE = 0.5
_FEWEST_TO_STOP = 150
"""A few long replies can make up much of a total, so an early pass needs this many groups."""
_HUGE = 1e100
"""Counts and prices are cut to this, so that no total overflows."""
_TOKENS = Prices.model_construct(input=1.0, output=1.0)


class CostGate(GateRule):
    """Usage that is missing counts as 0, so it rules out the verdict that this would favour."""

    needs_all = True

    def __init__(self, study: Study, limit: float) -> None:
        super().__init__(study)
        trial = study.trial
        self._limit = limit
        self._unit: Literal["price", "tokens"] = "tokens"
        self._prices_before = self._prices_after = _TOKENS
        if trial.prices_before and trial.prices_after:
            self._unit = "price"
            self._prices_before, self._prices_after = trial.prices_before, trial.prices_after
        self._before: dict[int, float] = defaultdict(float)
        self._after: dict[int, float] = defaultdict(float)
        self._n = self._missing_before = self._missing_after = 0

        self._total = len(trial.probes)
        doublings = range(self._total.bit_length() if study.plan.sequential else 0)
        self._looks = [n for k in doublings if (n := _FIRST_LOOK << k) < self._total]

    @classmethod
    def for_study(cls, study: Study) -> Sequence[Self]:
        return [] if study.plan.max_cost is None else [cls(study, study.plan.max_cost)]

    def add(self, pair: Pair) -> None:
        if not self.needs_all:
            return
        before, known_before = _cost(pair.before, self._prices_before)
        after, known_after = _cost(pair.after, self._prices_after)
        self._before[pair.group] += before
        self._after[pair.group] += after
        self._missing_before += not known_before
        self._missing_after += not known_after
        self._n += 1
        if self._n in self._looks:
            verdict = self._decide(self._ratio())
            self.failed = verdict == "regressed"
            # More probes cannot bring a pass where usage is missing.
            hopeless = self._missing_after > 0 or self._missing_before == self._n
            self.needs_all = verdict == "inconclusive" and not hopeless

    def _ratio(self) -> CostRatio | None:
        alpha = self.study.plan.alpha
        if self._n < self._total and self._looks:
            alpha *= _EARLY_SHARE / len(self._looks)
        elif self._looks:
            alpha *= 1 - _EARLY_SHARE
        found = ratio_of_totals(list(self._before.values()), list(self._after.values()), alpha)
        if found is None:
            return None
        ratio, low, high = found
        return CostRatio(
            unit=self._unit,
            ratio=ratio,
            low=0.0 if self._missing_before else low,
            high=None if self._missing_after else high,
        )

    def _decide(self, cost: CostRatio | None) -> Verdict:
        if cost is None:  # The baseline was free, so the ratio is infinite or there is none.
            if any(self._after.values()) and not self._missing_before:
                return "regressed"
            missing = self._missing_before or self._missing_after
            within = not missing and self._n > 0
        elif cost.low > self._limit:
            return "regressed"
        else:
            within = cost.high is not None and cost.high <= self._limit
        may_stop = self._n in self._looks and len(self._after) >= _FEWEST_TO_STOP
        return "held" if within and (may_stop or self._n == self._total) else "inconclusive"

    def judge(self, earlier: Sequence[Gate]) -> Outcome:
        cost = self._ratio()
        verdict = self._decide(cost)
        reason = self._reason(cost, verdict)
        return Outcome([Gate(name="cost", verdict=verdict, reason=reason, n=self._n, cost=cost)])

    def _reason(self, cost: CostRatio | None, verdict: Verdict) -> str:
        probes = count(self._n, "probe")
        if verdict == "inconclusive" and (self._missing_before or self._missing_after):
            return (
                f"The cost is not known: of {probes}, {self._missing_before:,} before and "
                f"{self._missing_after:,} after lack a count of input or output tokens."
            )
        if cost is None:
            now = "now there is a price" if any(self._after.values()) else "it still does"
            return f"On {probes} the baseline cost nothing, and {now}."
        upper = "any amount" if cost.high is None else _times(cost.high)
        against = {"regressed": "is above", "held": "is within"}.get(verdict, "may be above")
        return (
            f"The total {'price' if self._unit == 'price' else 'of tokens'} on {probes} is "
            f"{_times(cost.ratio)} times the baseline's ({confidence(self.study.plan.alpha)}: "
            f"{_times(cost.low)} to {upper}), which {against} the limit of {self._limit:g}."
        )


def _cost(results: Sequence[Result], prices: Prices) -> tuple[float, bool]:
    """What a probe's replies are known to have cost, and whether that is all."""
    total, known = 0.0, bool(results)
    for result in results:
        usage = result.usage
        sent, received = (usage.input_tokens, usage.output_tokens) if usage else (None, None)
        for tokens, price in (sent or 0, prices.input), (received or 0, prices.output):
            total += min(tokens, _HUGE) * min(price, _HUGE)
        # Some servers report zeros where they do not count.
        if sent is None or received is None or sent + received == 0 or result.output is None:
            known = False
    return total, known


def _times(ratio: float) -> str:
    return f"{ratio:,.2f}"
