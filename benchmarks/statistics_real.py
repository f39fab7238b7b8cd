"""The gates on real scores: `python benchmarks/statistics_real.py SCORES_FOLDER [TABLE ...]`.

The folder holds `mmlu_pro.csv` and `bbq.csv`, whose rows are `id, tag, cluster` and then 0 or 1
for each model. A pair's difference over the whole file is the truth, and probe sets are drawn
from the file with replacement. Needs NumPy. Exits 1 if a target is missed.
"""

import csv
import itertools
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from statistics_trials import (
    CALLS,
    ERRORS,
    LIMIT,
    LIMIT_AT_EVERY_TAG,
    PLANS,
    Row,
    Run,
    calls_of_method_1,
    calls_row,
    outcomes,
    print_tables,
    run,
    share,
)

from gitbench.format.figures import Plan
from gitbench.verdict.decide import PASSES
from gitbench.verdict.power import OTHER_MODEL, SAME_MODEL, probes_needed

rng = np.random.default_rng(2)


class Scores(NamedTuple):
    tags: np.ndarray
    clusters: np.ndarray
    models: np.ndarray
    """A row of scores for each model."""


@cache
def load(name: str) -> Scores:
    with (Path(sys.argv[1]) / name).open(encoding="utf-8") as file:
        rows = np.array(list(csv.reader(file))[1:])
    return Scores(rows[:, 1], rows[:, 2], rows[:, 3:].astype(int).T.copy())


@cache
def mmlu_pairs(least: float, most: float) -> list[tuple[np.ndarray, np.ndarray]]:
    """Before and after, for each pair of models whose drop is in this range."""
    pairs = itertools.permutations(load("mmlu_pro.csv").models, 2)
    return [(old, new) for old, new in pairs if least <= old.mean() - new.mean() <= most]


def pick(least: float, most: float) -> tuple[np.ndarray, np.ndarray]:
    pairs = mmlu_pairs(least, most)
    return pairs[rng.integers(len(pairs))]


def at_the_margin(n: int, sequential: bool, shuffled: bool) -> tuple[bool, bool]:
    """Whether a gate wrongly failed, and whether the run passed, with the true drop as margin."""
    old, new = pick(0.02, 0.1)
    tags, margin = load("mmlu_pro.csv").tags, old.mean() - new.mean()
    rows = rng.integers(len(old), size=n)
    drawn = rng.permutation(tags[rows]) if shuffled else tags[rows]
    found = run(old[rows], new[rows], Plan(margin=margin, sequential=sequential), drawn.tolist())

    def is_wrong(gate: str) -> bool:
        tag = gate.removeprefix("tag:")
        return gate == "mean" or shuffled or (old - new)[tags == tag].mean() <= margin

    return any(map(is_wrong, found.failed_gates)), found.passed


def errors() -> Iterator[Row]:
    for shuffled, (n, runs) in itertools.product((False, True), ((200, 3000), (1000, 1500))):
        rates = [
            rate
            for sequential in PLANS
            for rate in np.mean([at_the_margin(n, sequential, shuffled) for _ in range(runs)], 0)
        ]
        tags = "shuffled, so each at the margin" if shuffled else "real"
        limit = LIMIT_AT_EVERY_TAG if shuffled else LIMIT
        yield [f"{n:,} probes, tags {tags}", f"{runs:,}", *map(share, rates)], max(rates) <= limit


def templates(sizes: Sequence[int | None], plan: Plan, grouped: bool) -> Run:
    """BBQ's change of format, on that many probes of each template drawn. None is all of it."""
    bbq, members = load("bbq.csv"), bbq_templates()
    # A template is drawn in proportion to its size, unless it is taken whole.
    weights = np.array([1 if sizes[0] is None else len(rows) for rows in members])
    drawn = rng.choice(len(members), len(sizes), p=weights / weights.sum())
    parts = [
        members[k] if size is None else rng.choice(members[k], size)
        for k, size in zip(drawn, sizes, strict=True)
    ]
    rows = np.concatenate(parts)
    groups = [group for group, part in enumerate(parts) for _ in part] if grouped else None
    return run(bbq.models[1][rows], bbq.models[0][rows], plan, groups=groups)


@cache
def bbq_templates() -> list[np.ndarray]:
    clusters = load("bbq.csv").clusters
    return [np.flatnonzero(clusters == name) for name in np.unique(clusters)]


def groups() -> Iterator[Row]:
    after, before = load("bbq.csv").models
    drop = before.mean() - after.mean()
    cases: list[tuple[str, Sequence[int | None], int]] = [
        ("40 templates of 5", [5] * 40, 4000),
        ("25 of 20", [20] * 25, 3000),
        ("25 of 2 to 50", range(2, 51, 2), 3000),
        ("10 whole", [None] * 10, 2000),
        ("150 of 10", [10] * 150, 2000),
    ]
    for name, sizes, runs in cases:
        rates = []
        for sequential in PLANS:
            plan = Plan(margin=drop, sequential=sequential)
            found = [templates(sizes, plan, grouped=True) for _ in range(runs)]
            rates += outcomes(found)
        ignored = [templates(sizes, Plan(margin=drop), grouped=False) for _ in range(500)]
        seen = [templates(sizes, Plan(), grouped=True) for _ in range(500)]
        others = (
            np.mean([r.verdict != "inconclusive" for r in ignored]),
            np.mean([r.verdict == "regressed" for r in seen]),
        )
        yield [name, f"{runs:,}", *map(share, [*rates, *others])], max(rates) <= LIMIT


def one_tag_falls(sequential: bool, same_model: bool) -> Run:
    """20 tags of 100. One loses right answers at random, 30 points' worth on average."""
    old, new = pick(-0.01, 0.01)
    while new.mean() < 0.35:
        old, new = pick(-0.01, 0.01)
    if same_model:
        old, new = equal_formats()
    rows = rng.integers(len(old), size=2000)
    after = new[rows]
    after[:100] *= rng.random(100) > 0.3 / new.mean()
    tags = [f"t{position // 100}" for position in range(2000)]
    return run(old[rows], after, Plan(margin=0.05, sequential=sequential), tags)


@cache
def equal_formats() -> tuple[np.ndarray, np.ndarray]:
    """BBQ's flips with no true change: each probe both ways round."""
    first, second = load("bbq.csv").models
    return np.r_[first, second], np.r_[second, first]


def tag_power() -> Iterator[Row]:
    for name, same_model in ("MMLU-Pro, equal models", False), ("BBQ, formats both ways", True):
        fixed, sequential = (
            np.mean(["tag:t0" in one_tag_falls(s, same_model).failed_gates for _ in range(1000)])
            for s in PLANS
        )
        yield [name, share(fixed), share(sequential), "95%"], fixed >= 0.95


def small_tags() -> Iterator[Row]:
    """Equal models, with 1,000 probes. Each small tag is drawn from one real subject."""
    subjects = load("mmlu_pro.csv").tags
    members = [np.flatnonzero(subjects == name) for name in np.unique(subjects)]
    for count, size in (20, 5), (20, 8), (200, 5):
        tags = [f"t{at // size}" if at < count * size else None for at in range(1000)]
        withheld, caught = [], []
        for _ in range(1000):
            old, new = pick(-0.01, 0.01)
            rows = rng.integers(len(old), size=1000)
            drawn = [rng.choice(members[tag % len(members)], size) for tag in range(count)]
            rows[: count * size] = np.concatenate(drawn)
            before, after, plan = old[rows], new[rows], Plan(margin=0.05)
            if (found := run(before, after, plan, tags)).gates[0].verdict in PASSES:
                withheld.append(not found.passed)
            before[:size], after[:size] = 1, 0
            caught.append(not run(before, after, plan, tags).passed)
        rates = np.mean(withheld), np.mean(caught)
        yield [f"{count} tags of {size}", *map(share, rates)], rates[0] <= LIMIT


def calls() -> Iterator[Row]:
    mmlu, bbq = load("mmlu_pro.csv"), load("bbq.csv")
    Pick = Callable[[], tuple[np.ndarray, np.ndarray]]
    cases: list[tuple[str, Pick, np.ndarray, int, tuple[int, int] | None]] = [
        ("BBQ, 11 points worse", lambda: (bbq.models[1], bbq.models[0]), bbq.tags, 500, None),
        ("MMLU-Pro, 19 to 21 points worse", lambda: pick(0.19, 0.21), mmlu.tags, 300, None),
        ("MMLU-Pro, 9 to 11 points worse", lambda: pick(0.09, 0.11), mmlu.tags, 300, None),
        ("MMLU-Pro, within a point", lambda: pick(-0.01, 0.01), mmlu.tags, 3000, (600, 800)),
    ]
    plan = Plan(margin=0.05, sequential=True)
    for name, models, tags, runs, target in cases:
        now, then = [], []
        for _ in range(runs):
            (old, new), rows = models(), rng.integers(len(tags), size=2000)
            now.append(run(old[rows], new[rows], plan, tags[rows].tolist()).calls)
            then.append(calls_of_method_1(old[rows], new[rows], plan))
        yield calls_row(name, then, now, target)


def advice() -> Iterator[Row]:
    plan = Plan(margin=0.05)
    for name, noise, models in (
        ("BBQ, formats both ways", SAME_MODEL, equal_formats),
        ("MMLU-Pro, within a point", OTHER_MODEL, lambda: pick(-0.01, 0.01)),
    ):
        n = probes_needed(plan, noise)
        flips, passes = [], []
        for _ in range(1000):
            old, new = models()
            rows = rng.integers(len(old), size=n)
            flips.append((old != new).mean())
            passes.append(run(old[rows], new[rows], plan).passed)
        yield [name, share(np.mean(flips)), f"{n:,}", share(np.mean(passes))], True


TABLES = {
    f"MMLU-Pro|{ERRORS}": errors,
    f"BBQ|{ERRORS}|Either, with no `group`|Power at margin 0": groups,
    "A tag falls 30 points|Caught, fixed|Caught, sequential|Target, fixed": tag_power,
    "MMLU-Pro, equal models|Passes lost to chance|No pass, if one tag collapses": small_tags,
    CALLS: calls,
    "Equal models|Probes that flip|Probes advised|Pass with that many": advice,
}

if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    print_tables(TABLES, sys.argv[2:])
