"""The test of one mean against a margin: the whole set's, or a guarded tag's."""

import math
from collections import Counter
from collections.abc import Sequence

from gitbench.format.figures import Effect
from gitbench.format.probe import Probe
from gitbench.verdict.betting import Baseline, Bettor, Round, Stakes, anytime_end
from gitbench.verdict.decide import bar, effect, on_the_side_shown
from gitbench.verdict.groups import typical_size
from gitbench.verdict.headroom import Headroom, why_at_floor
from gitbench.verdict.looks import early_share
from gitbench.verdict.pairs import Pair, unit_score
from gitbench.verdict.sample import Interval
from gitbench.verdict.scores import mean_of
from gitbench.verdict.study import Study


class MeanTest:
    """Counts its probes in the order given. Only a sequential plan lets it end before the last."""

    def __init__(
        self, study: Study, probes: Sequence[Probe], margin: float, alpha_to_fail: float
    ) -> None:
        self.pairs: list[Pair] = []
        self._study, self._total = study, len(probes)
        self._alphas = study.plan.alpha, alpha_to_fail
        self._early = None
        if study.plan.sequential and probes:
            self._early = EarlyLooks(study, probes, margin, self._alphas)
        self.open = bool(probes)
        """It has probes left, and is not decided."""
        self._narrowed = False

    @property
    def failed_early(self) -> bool:
        return self._early is not None and self._early.below

    def add(self, pair: Pair) -> None:
        """While every probe is asked anyway, a decided test goes on counting, and may reopen."""
        if self._narrowed and not self.open:
            return
        self.pairs.append(pair)
        if len(self.pairs) == self._total:
            self.open = False
        elif self._early:
            self.open = not self._early.look(self.pairs)

    def narrow(self) -> None:
        self._narrowed = True

    def effect(self) -> Effect:
        seen = [pair.seen for pair in self.pairs]
        if self._early is None or len(self.pairs) == self._total:
            left = 1 - self._early.share if self._early else 1.0
            to_pass, to_fail = (alpha * left for alpha in self._alphas)
            low, high = self._study.interval(self.pairs, to_pass)
            if to_fail != to_pass:
                high = self._study.interval(self.pairs, to_fail)[1]
            return effect(seen, (low, high))
        return effect(seen, self._early.interval(mean_of(seen) or 0.0))


class EarlyLooks:
    """A look after every probe but the last, by two bettors."""

    def __init__(
        self, study: Study, probes: Sequence[Probe], margin: float, alphas: tuple[float, float]
    ) -> None:
        registered = [(probe, study.registered.of(probe.id)) for probe in probes]
        # Any fixed number serves for a probe that the registration left unanswered.
        self._scores = {p.id: unit_score(p, results) or 0.0 for p, results in registered}
        size = typical_size([study.groups[probe.id] for probe in probes])
        self._baseline = Baseline.of(list(self._scores.values()), size)
        self.share = early_share(study.plan, self._baseline.independent)
        self._goal_to_pass, self._goal_to_fail = (2 / (alpha * self.share) for alpha in alphas)

        self._margin, self._bar = margin, bar(margin)
        # From the floor, only `improved` is a pass.
        self._pass_line = 0.0 if why_at_floor(registered, len(probes), margin) else self._bar
        self._headroom = Headroom()
        self._stakes = Stakes(self._baseline, margin)
        self._up = Bettor(self._baseline, self._pass_line, upward=True)
        self._down = Bettor(self._baseline, self._bar, upward=False)
        self._rounds: list[Round] = []
        self._group_sizes: Counter[int] = Counter()
        self._squared_sizes = 0
        self._worst = self._best = 0.0
        self.above = self.below = False

    def look(self, pairs: Sequence[Pair]) -> bool:
        """Whether the mean is decided, given one more pair than at the last look."""
        pair = pairs[-1]
        latest = [self._stakes.next_round(self._scores[pair.probe.id], pair.worst, pair.best)]
        self._rounds += latest
        self._up.play(latest)
        self._down.play(latest)
        self._squared_sizes += 2 * self._group_sizes[pair.group] + 1
        self._group_sizes[pair.group] += 1
        self._worst += pair.worst
        self._best += pair.best

        # The plain mean must agree with a bettor, so that no verdict contradicts what was seen.
        n = len(self._rounds)
        size = self._squared_sizes / n
        self.above = self.below = False
        if self._best / n < self._bar:
            self.below = self._down.has_won(self._goal_to_fail, size)
        elif self._worst / n > self._pass_line and self._up.has_won(self._goal_to_pass, size):
            self.above = self._pass_line == 0 or not self._at_floor(pairs)
        return self.above or self.below

    def _at_floor(self, pairs: Sequence[Pair]) -> bool:
        for pair in pairs[self._headroom.n :]:
            self._headroom.add(pair.probe, pair.before)
        return self._headroom.at_floor(self._margin)

    def interval(self, seen: float) -> Interval:
        """The means that no bettor rules out, and the one that was seen."""
        if not self._rounds:
            return -1.0, 1.0
        size = self._squared_sizes / len(self._rounds)
        low, high = (
            anytime_end(self._baseline, self._rounds, size * math.log(goal), upward)
            for goal, upward in ((self._goal_to_pass, True), (self._goal_to_fail, False))
        )
        line = self._pass_line if self.above else self._bar
        return on_the_side_shown((min(low, seen), max(high, seen)), line, self.above, self.below)
