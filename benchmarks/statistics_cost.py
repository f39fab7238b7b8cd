"""The cost gate's errors: `python benchmarks/statistics_cost.py [REPLIES.jsonl ...]`.

Each file adds a row of real lengths: the words of its lines' `output`. Needs NumPy.
"""

import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from statistics_trials import Row, print_tables, share

from gitbench.verdict.ratio import ratio_of_totals

SIZES = (10, 30, 100, 200, 1000)
RUNS = 5000

rng = np.random.default_rng(3)

Costs = Callable[[int], tuple[np.ndarray, np.ndarray]]


def unrelated(draw: Callable[[int], np.ndarray]) -> Costs:
    return lambda n: (draw(n), draw(n))


def runaway(chance: float, growth: float) -> Costs:
    """Equal lengths, but for a few replies that run on."""

    def costs(n: int) -> tuple[np.ndarray, np.ndarray]:
        before = rng.lognormal(4, 0.5, n)
        return before, np.where(rng.random(n) < chance, growth * before, before)

    return costs


def cases() -> Iterator[tuple[str, Costs, float]]:
    """A name, the costs, and their true ratio."""
    yield "Log-normal, unrelated", unrelated(lambda n: rng.lognormal(4, 1, n)), 1.0
    yield "Even, then log-normal", lambda n: (np.ones(n), rng.lognormal(0, 1, n)), np.exp(0.5)
    yield "5% of replies double", runaway(0.05, 2), 1.05
    yield "2% of replies grow 20-fold", runaway(0.02, 20), 1.38
    for path in map(Path, sys.argv[1:]):
        with path.open(encoding="utf-8") as file:
            words = np.array([len(json.loads(line)["output"].split()) + 1.0 for line in file])
        yield f"{path.stem}, unrelated", unrelated(lambda n, w=words: rng.choice(w, n)), 1.0
        yield (
            f"Even, then {path.stem}",
            lambda n, w=words: (np.ones(n), rng.choice(w, n)),
            words.mean(),
        )


def errors() -> Iterator[Row]:
    for name, costs, truth in cases():
        cells = [name]
        for n in SIZES:
            draws = (costs(n) for _ in range(RUNS))
            found = [ratio_of_totals(old.tolist(), new.tolist(), 0.05) for old, new in draws]
            _, lows, highs = np.array(found, dtype=float).T
            rates = np.mean(lows > truth), np.mean(highs <= truth)
            cells.append(" / ".join(map(share, rates)))
        yield cells, True  # There is no target: no method can see what a sample does not hold.


def noisy(n: int) -> tuple[np.ndarray, np.ndarray]:
    """Equal on average, with each reply about a fifth longer or shorter."""
    before = rng.lognormal(4, 0.5, n)
    return before, before * rng.lognormal(-0.02, 0.2, n)


def high_ends(costs: Costs, n: int) -> dict[str, np.ndarray]:
    """Of the interval, in each run: by the gate's rule, and by two stricter ones."""
    draws = (costs(n) for _ in range(RUNS))
    found = [ratio_of_totals(old.tolist(), new.tolist(), 0.05) for old, new in draws]
    highs = np.array(found, dtype=float)[:, 2]
    return {
        "the gate": highs,
        "no pass under 200 probes": highs if n >= 200 else highs + np.inf,
        # One time in 40, a sample misses a kind of probe that it should hold 3.7 of.
        "allow for missed 20-fold replies": highs * np.exp(-4 / n) + 3.7 * 19 / n,
    }


def stricter_rules() -> Iterator[Row]:
    for name, costs, limit in (
        ("Equal costs, limit 1.25", noisy, 1.25),
        ("2% grow 20-fold", runaway(0.02, 20), 1.38),
        ("0.5% grow 77-fold", runaway(0.005, 77), 1.38),
    ):
        by_size = [high_ends(costs, n) for n in SIZES[1:]]
        for rule in by_size[0]:
            passes = [share(np.mean(highs[rule] <= limit)) for highs in by_size]
            yield [f"{name}: {rule}", *passes], True


if __name__ == "__main__":
    sizes = [f"{n:,} probes" for n in SIZES]
    tables = {
        "|".join(["False `regressed` / false pass", *sizes]): errors,
        "|".join(["Passes", *sizes[1:]]): stricter_rules,
    }
    print_tables(tables, [])
