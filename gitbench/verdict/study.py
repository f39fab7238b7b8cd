"""What the gates share: a trial's groups and tags, and the probes counted so far."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from gitbench.format.probe import Probe
from gitbench.verdict.fidelity_score import DEFAULT_WEIGHTS
from gitbench.verdict.groups import find_groups, grouped_interval
from gitbench.verdict.pairs import Pair
from gitbench.verdict.sample import Interval
from gitbench.verdict.scores import Replies
from gitbench.verdict.trial import Trial

SMALLEST_TAG = 5
"""Fewer probes than this can show nothing, so such a tag takes no alpha from the others."""
TAGS_SHARE = 0.6
"""Of alpha, for all tags together, where the mean could fail too and add its errors to theirs."""


def find_tags(probes: Iterable[Probe]) -> dict[str, list[Probe]]:
    """The probes of each tag. A persona's dimension counts as a tag."""
    tags = defaultdict(list)
    dimensions = list(DEFAULT_WEIGHTS)
    for probe in probes:
        names = probe.tags
        if probe.model_extra and probe.dimension in dimensions:
            names = [*names, str(probe.dimension)]
        for name in set(names) if len(names) > 1 else names:
            tags[name].append(probe)
    return dict(tags)


class Study:
    """One comparison, as it is counted."""

    def __init__(self, trial: Trial) -> None:
        self.trial, self.plan = trial, trial.plan
        self.margin = trial.plan.margin or 0.0
        self.groups = find_groups(trial.probes)
        self.tags = find_tags(trial.probes)
        self.pairs: dict[str, Pair] = {}
        """The probes counted, by id."""
        self.sample: list[Pair] = []
        """Those counted while every probe was still asked. The others were picked for a gate."""

    @cached_property
    def registered(self) -> Replies:
        return Replies(self.trial.probes.by_id, self.trial.registered)

    def tag_alpha(self, mean_passed: bool) -> float:
        """The alpha at which one tag, of all that are tested, may be called `regressed`."""
        return self.plan.alpha * (1.0 if mean_passed else TAGS_SHARE) / self._tested_tags

    @cached_property
    def _tested_tags(self) -> int:
        large = {name for name, probes in self.tags.items() if len(probes) >= SMALLEST_TAG}
        return max(len(large | self.plan.tag_margins.keys()), 1)

    def interval(self, pairs: Sequence[Pair], alpha: float) -> Interval:
        return grouped_interval(pairs, alpha, self.trial.lone_probes_inform)

    def counted(self, probes: Sequence[Probe]) -> list[Pair]:
        """The pairs of those of these probes that were counted."""
        return [pair for probe in probes if (pair := self.pairs.get(probe.id))]
