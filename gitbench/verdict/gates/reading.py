"""The `reading` gate: no verdict that may come from the scorers reading one model better.

Where two models write alike, unsure failures turn into passes as often as the other way round.
Only a surplus that chance does not explain is put in doubt.
"""

import math
from collections.abc import Sequence

from gitbench.format.figures import Gate, Verdict
from gitbench.format.results import Result
from gitbench.verdict.decide import PASSES, decide
from gitbench.verdict.gates.base import GateRule, Outcome
from gitbench.verdict.pairs import Pair
from gitbench.verdict.study import Study
from gitbench.verdict.wording import count, quoted

STANDARD_ERRORS = 1.5
_REMEDY = (
    "To rule that out, import the questions with --scorer judge and register them --from the old "
    "run, or import them with a --prompt-template that asks for a last line with the answer."
)


class Surplus:
    """The gains from unsure failures, less the losses to them."""

    def __init__(self, pairs: Sequence[Pair] = ()) -> None:
        self.total = self._squares = 0.0
        for pair in pairs:
            self.add(pair)

    def add(self, pair: Pair) -> None:
        change = unsure_change(pair)
        self.total += change
        self._squares += change * change

    @property
    def is_shown(self) -> bool:
        return abs(self.total) > STANDARD_ERRORS * math.sqrt(self._squares)


class ReadingGate(GateRule):
    """It takes no alpha, and shows only where the outcome would be another without the surplus."""

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        self._surplus = Surplus()

    def add(self, pair: Pair) -> None:
        self._surplus.add(pair)
        self.needs_all = self._surplus.total > 0 and self._surplus.is_shown

    def judge(self, earlier: Sequence[Gate]) -> Outcome:
        study, by_name = self.study, {gate.name: gate for gate in earlier}
        found = [self._gate(earlier[0], study.sample, "")]
        for tag in sorted(study.plan.tag_margins):
            pairs = study.counted(study.tags.get(tag, []))
            found.append(self._gate(by_name[f"tag:{tag}"], pairs, f" of the tag {quoted(tag)}"))
        gates = [gate for gate in found if gate]
        return Outcome(sorted(gates, key=lambda gate: gate.verdict in PASSES)[:1])

    def _gate(self, seen: Gate, pairs: Sequence[Pair], of_tag: str) -> Gate | None:
        surplus = Surplus(pairs)
        helps_it = surplus.total > 0 if seen.verdict in PASSES else surplus.total < 0
        if not (helps_it and surplus.is_shown):
            return None
        fair = without(surplus.total, pairs)
        verdict = decide(self.study.interval(fair, self.study.plan.alpha), seen.margin)
        n = sum(unsure_change(pair) * surplus.total > 0 for pair in pairs)
        probes = f"{count(n, 'probe')}{of_tag}"
        outcome: Verdict = "inconclusive"
        if seen.verdict not in PASSES:
            # Many wrong replies are unsure too, so a fall that merely shrinks is not put in doubt.
            is_within = sum(pair.worst for pair in fair) / len(fair) > -(seen.margin or 0.0)
            if not (verdict in PASSES or (seen.verdict == "regressed" and is_within)):
                return None
            reason = (
                f"The fall rests on {probes} whose new replies the scorers may have misread. Read "
                "those flips before you reject the model."
            )
        elif verdict not in PASSES:
            reason = f"The {_gains(probes)}, it is not shown to hold."
        elif verdict != seen.verdict and not of_tag:
            outcome, reason = "held", f"But the {_gains(probes)}, it only holds."
        else:
            return None
        reason = f"{reason} {_REMEDY}"
        return Gate(name="reading", verdict=outcome, reason=reason, margin=seen.margin, n=n)


def _gains(probes: str) -> str:
    return (
        f"new model passed {probes} that the baseline failed with replies that the scorers may "
        "have misread. If those were right"
    )


def unsure_change(pair: Pair) -> float:
    """The part of a pair's change that would not be there if its unsure failures were right."""
    if not pair.seen:
        return 0.0
    fewer = _share_unsure(pair.before) - _share_unsure(pair.after)
    return min(fewer, pair.seen, key=abs) if fewer * pair.seen > 0 else 0.0


def without(surplus: float, pairs: Sequence[Pair]) -> list[Pair]:
    """The pairs with that much of their unsure changes undone, the earliest first."""
    undone, left = [], surplus
    for pair in pairs:
        change = unsure_change(pair)
        if change * left > 0:
            taken = min(change, left, key=abs)
            left -= taken
            pair = pair._replace(worst=max(pair.worst - taken, -1), best=min(pair.best - taken, 1))
        undone.append(pair)
    return undone


def _share_unsure(results: Sequence[Result]) -> float:
    return sum([result.unsure for result in results]) / len(results)
