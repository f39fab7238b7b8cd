"""The `tag:NAME` gate of any other tag: it appears when the tag is shown to be worse."""

import math
from collections.abc import Sequence

from gitbench.format.figures import Gate, TagEffect
from gitbench.format.probe import Probe
from gitbench.verdict.decide import PASSES, bar, effect
from gitbench.verdict.gates.base import GateRule, Outcome
from gitbench.verdict.gates.guarded_tag import tag_gate
from gitbench.verdict.hoeffding import highest_mean
from gitbench.verdict.pairs import Pair
from gitbench.verdict.sample import Interval
from gitbench.verdict.scores import mean_of
from gitbench.verdict.study import SMALLEST_TAG, Study
from gitbench.verdict.wording import quoted

STORED_TAGS = 200
SUSPICIOUS = 2.0
"""A tag this many standard errors beyond the margin at an early stop is asked to its end."""


class TagsGate(GateRule):
    """It also gives every tag's interval, and the tags that an early stop left unchecked."""

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        guarded = study.plan.tag_margins
        self._tags = {name: probes for name, probes in study.tags.items() if name not in guarded}
        self._suspects: set[str] = set()
        self._wanted: set[str] = set()

    def narrow(self) -> None:
        sample, margin = self.study.sample, self.study.margin
        # A tag's own few probes would understate its variance, so the whole sample's is used.
        squares = math.fsum([pair.seen * pair.seen for pair in sample if pair.seen])
        variance = squares / len(sample) + margin
        for name, probes in self._tags.items():
            if len(probes) < SMALLEST_TAG:
                continue
            worst = [pair.worst for pair in self.study.counted(probes)]
            beyond = -math.fsum(worst) - margin * len(worst)
            if beyond > SUSPICIOUS * math.sqrt(len(worst) * variance):
                self._suspects.add(name)
                self._wanted.update(probe.id for probe in probes)

    def wants(self, probe: Probe) -> bool:
        return probe.id in self._wanted

    def judge(self, earlier: Sequence[Gate]) -> Outcome:
        fair = self._fair_samples()
        alpha = self.study.tag_alpha(mean_passed=earlier[0].verdict in PASSES)
        judged = self._judge_the_worst(fair, alpha)
        unfinished = {name for name, pairs in fair.items() if len(pairs) < len(self._tags[name])}
        gates = [gate for gate in judged.values() if gate.verdict == "regressed"]
        for name, gate in judged.items():
            if gate.verdict != "inconclusive":
                continue
            # Neither errors nor a run that is cut short may hide a tag's fall.
            cut_short = name in self._suspects and name in unfinished
            if cut_short or self._errors_may_hide(fair[name], alpha):
                reason = f"The tag {quoted(name)} may have fallen: too few answers came to tell."
                gates.append(gate.model_copy(update={"reason": reason}))

        judged |= {g.name.removeprefix("tag:"): g for g in earlier if g.name.startswith("tag:")}
        decided = {name for name, gate in judged.items() if gate.verdict != "inconclusive"}
        unchecked = sorted(unfinished - decided)
        effects = [_tag_effect(name, gate) for name, gate in judged.items()]
        effects.sort(key=lambda tag: (tag.verdict != "regressed", tag.effect.mean, tag.name))
        figures = {
            "tags": effects[:STORED_TAGS],
            "n_tags": len(self.study.tags),
            "unchecked_tags": unchecked[:STORED_TAGS],
            "n_unchecked_tags": len(unchecked),
        }
        return Outcome(gates[:STORED_TAGS], figures)

    def _fair_samples(self) -> dict[str, list[Pair]]:
        """All of each tag's probes, or else only those that no other gate picked."""
        sampled = {pair.probe.id for pair in self.study.sample}
        fair = {}
        for name, probes in self._tags.items():
            pairs = self.study.counted(probes)
            if len(pairs) < len(probes):
                pairs = [pair for pair in pairs if pair.probe.id in sampled]
            fair[name] = pairs
        return fair

    def _judge_the_worst(self, fair: dict[str, list[Pair]], alpha: float) -> dict[str, Gate]:
        """Worst first: as many tags as are stored, and any other that could fail."""
        study, judged = self.study, dict[str, Gate]()
        means = {name: mean_of(p.worst for p in pairs) or 0.0 for name, pairs in fair.items()}
        for name in sorted(fair, key=lambda name: (means[name], name)):
            pairs, tested = fair[name], len(self._tags[name]) >= SMALLEST_TAG
            could_fail = tested and means[name] < bar(study.margin)
            if pairs and (could_fail or len(judged) < STORED_TAGS):
                interval = self._interval(pairs, alpha) if tested else (-1.0, 1.0)
                found = effect([pair.seen for pair in pairs], interval)
                judged[name] = tag_gate(name, pairs, found, study.margin, study.plan.alpha)
        return judged

    def _errors_may_hide(self, pairs: Sequence[Pair], alpha: float) -> bool:
        """The tag would fail if every missing score were at its worst."""
        if len(pairs) < SMALLEST_TAG or all(pair.answered for pair in pairs):
            return False
        at_worst = [pair._replace(best=pair.worst) for pair in pairs]
        return self._interval(at_worst, alpha)[1] < bar(self.study.margin)

    def _interval(self, pairs: Sequence[Pair], alpha: float) -> Interval:
        """The usual interval alone cannot show that a small tag has collapsed."""
        low, high = self.study.interval(pairs, alpha)
        return low, min(high, highest_mean(pairs, alpha))


def _tag_effect(name: str, gate: Gate) -> TagEffect:
    assert gate.effect is not None and gate.margin is not None and gate.n is not None
    return TagEffect(
        name=name, n=gate.n, effect=gate.effect, margin=gate.margin, verdict=gate.verdict
    )
