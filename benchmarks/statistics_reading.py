"""Verdicts where the scorers read one model better than the other.

    python benchmarks/statistics_reading.py CORPORA [tuning]

A model's replies are drawn from labelled rows, right or wrong as its true score requires, and get
the scores that gitbench gave those rows. A terse model has the real replies of up to five words.
Beside model-written prose, it is always read rightly. CORPORA is as for scoring.py. Needs NumPy.
"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scoring import WRITTEN, imported_scoring, rows_of, scored
from statistics_simulated import pass_fail, rng
from statistics_trials import UNSURE, Row, print_tables, run, share

from gitbench.format.figures import Plan
from gitbench.verdict.decide import PASSES

RUNS, PROBES, FLIPS = 500, 500, 0.075
EXPLAINED = ("labels", "explained_numbers", "explained_picks", "explained_terms", "long")
CASES = (
    ("prose", "terse", 0.1),
    ("prose", "terse", 0.05),
    ("prose", "terse", 0.0),
    ("terse", "prose", 0.05),
    ("terse", "prose", 0.0),
    ("prose", "prose", 0.05),
    ("prose", "prose", 0.0),
)
"""The styles before and after, and the true drop."""

Labelled = dict[str, Any]
Pools = dict[bool, list[float]]
"""The scores that right replies got, and those that wrong ones got."""

ALWAYS_READ: Pools = {True: [1.0], False: [0.0]}


def pools_of(rows: list[Labelled], scoring_of: Callable[[Labelled], dict[str, Any]]) -> Pools:
    pools: Pools = {True: [], False: []}
    for row in rows:
        given = scored(row, scoring_of(row))
        pools[row["label"]].append(UNSURE if given.unsure else float(given.score == 1))
    return pools


def sources(folder: Path, half: str) -> dict[str, dict[str, Pools]]:
    def real(terse: bool) -> Pools:
        rows = rows_of(folder, "short_answer", half)
        rows = [row for row in rows if (len(row["output"].split()) <= 5) == terse]
        return pools_of(rows, lambda row: {"type": "short_answer", "answer": row["answer"]})

    def written(*names: str) -> dict[str, Pools]:
        rows = [row for name in names for row in rows_of(WRITTEN / half, name, "all")]
        return {"prose": pools_of(rows, imported_scoring), "terse": ALWAYS_READ}

    return {
        "Real short answers": {"prose": real(terse=False), "terse": real(terse=True)},
        "Model-written, explained": written(*EXPLAINED),
        "Model-written, free text": written("free_text"),
    }


def as_read(truth: np.ndarray, pools: Pools) -> np.ndarray:
    right, wrong = (rng.choice(pools[label], len(truth)) for label in (True, False))
    return np.where(truth == 1, right, wrong)


def pass_rates(old: Pools, new: Pools, drop: float) -> str:
    """Of the mean alone, and with the reading gate."""
    passes = np.zeros(2)
    for _ in range(RUNS):
        before, after = pass_fail(FLIPS + drop / 2, FLIPS - drop / 2, PROBES)
        found = run(as_read(before, old), as_read(after, new), Plan(margin=0.05))
        passes += found.gates[0].verdict in PASSES, found.passed
    return " / ".join(map(share, passes / RUNS))


def main() -> None:
    styles = sources(Path(sys.argv[1]), sys.argv[2] if sys.argv[2:] else "held-out")

    def reading() -> Iterator[Row]:
        for old, new, drop in CASES:
            cells = [pass_rates(pools[old], pools[new], drop) for pools in styles.values()]
            yield [f"{old} to {new}".capitalize(), f"{100 * drop:g}", *cells], True

    print_tables({"|".join(["Styles", "True drop", *styles]): reading}, [])


if __name__ == "__main__":
    main()
