"""Probes that are not independent, and the fixed interval that allows for them."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from gitbench.format.probe import Probe
from gitbench.verdict.fixed import fixed_interval
from gitbench.verdict.pairs import Pair
from gitbench.verdict.sample import Interval


def find_groups(probes: Collection[Probe]) -> dict[str, int]:
    """A number for each id. Probes share one if a `group` or an identical input links them."""
    parents: list[int] = []

    def root(number: int) -> int:
        while parents[number] != number:
            parents[number] = parents[parents[number]]
            number = parents[number]
        return number

    ids = []
    questions = [hash(probe.question) for probe in probes]  # The texts can fill gigabytes.
    askers = Counter(questions)
    first_with_input: dict[str, int] = {}
    first_in_group: dict[str, int] = {}
    for number, probe in enumerate(probes):
        ids.append(probe.id)
        parents.append(number)
        if askers[questions[number]] > 1:  # Else it has no twin, and an input is slow to write.
            parents[number] = first_with_input.setdefault(probe.model_input(), number)
        if probe.group is not None and probe.group != "":
            parents[root(number)] = root(first_in_group.setdefault(str(probe.group), number))
    return {name: root(number) for number, name in enumerate(ids)}


def typical_size(groups: Iterable[int]) -> float:
    """The mean, over probes, of the size of a probe's group. 1 if all are independent."""
    sizes = Counter(groups).values()
    return sum([size * size for size in sizes]) / sum(sizes) if sizes else 1.0


def grouped_interval(
    pairs: Sequence[Pair], alpha: float, lone_probes_inform: bool = False
) -> Interval:
    """The fixed interval, with each probe counting for as much as its group lets it."""
    worst, best = Counter([pair.worst for pair in pairs]), Counter([pair.best for pair in pairs])
    size = typical_size([pair.group for pair in pairs])
    if size == 1:
        return fixed_interval(worst, best, alpha)
    inflation = design_effect(pairs, size, lone_probes_inform)
    return fixed_interval(
        {value: count / inflation for value, count in worst.items()},
        {value: count / inflation for value, count in best.items()},
        alpha,
        freedom=max(round(len(pairs) / size) - 1, 1),
    )


def design_effect(pairs: Sequence[Pair], size: float, lone_probes_inform: bool) -> float:
    """How many of these probes are worth one independent probe: from 1 to their `typical_size`.

    With unanswered probes, it is at least what any scores there would give.
    """
    members = defaultdict(list)
    for pair in pairs:
        members[pair.group].append(pair)
    known = [pair.worst for pair in pairs if pair.answered]
    moved = {pair.group for pair in pairs if pair.answered and pair.worst}
    changed = sum(lone_probes_inform or len(members[group]) > 1 for group in moved)
    if len(members) < 2 or not changed:
        return size
    n, mean = len(pairs), math.fsum(known) / len(known)
    if_independent = math.fsum([(d - mean) * (d - mean) for d in known]) / (n - 1) / n
    if if_independent < 1e-18:
        return size
    seen = min(max(_jackknife(list(members.values())) / if_independent, 1.0), size)
    # A few changed groups say little, so one more is taken to move wholly together.
    return (changed * seen + size) / (changed + 1)


def _jackknife(groups: Sequence[Sequence[Pair]]) -> float:
    """The most that the mean's variance can be, judged by leaving out one group at a time."""
    n = sum(map(len, groups))
    lows = [math.fsum([pair.worst for pair in group]) for group in groups]
    highs = [math.fsum([pair.best for pair in group]) for group in groups]
    low, high = math.fsum(lows) / n, math.fsum(highs) / n
    shifts = [
        max(most - len(group) * low, len(group) * high - least) / (n - len(group))
        for group, least, most in zip(groups, lows, highs, strict=True)
    ]
    return (len(groups) - 1) / len(groups) * math.fsum([shift * shift for shift in shifts])
