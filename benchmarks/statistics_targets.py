"""Errors, power and calls of the mean: `python benchmarks/statistics_targets.py [TABLE ...]`.

Needs NumPy, SciPy and a quarter of an hour. Prints Markdown tables,
and exits 1 if a target is missed.
"""

import sys
from collections import Counter
from collections.abc import Iterator

import numpy as np
import statistics_exact as exact
import statistics_simulated as simulated
from statistics_trials import (
    CALLS,
    ERRORS,
    LIMIT,
    Row,
    calls_of_method_1,
    calls_row,
    outcomes,
    print_tables,
    run,
    share,
)

from gitbench.format.figures import Plan
from gitbench.verdict import paired_verdict

SIZES = [*range(15, 101), *range(105, 301, 5), *range(350, 1001, 50), 1250, 1500, 2000]
MARGINS = [0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.08, 0.1, 0.15, 0.2, 0.3, 0.5]
LATTICES = {
    "pass/fail": (-1.0, 0.0, 1.0),
    "calibration": (-0.4, 0.0, 0.6),
    "small gains, rare full drops": (-1.0, 0.0, 0.05),
    "small drops, rare full gains": (-0.05, 0.0, 1.0),
}
LIMIT_IF_MOST_CHANGE = 0.04
SIMULATED = ((30, 0.1, 2000), (150, 0.0, 1000), (500, 0.05, 1000))
"""Probes, margin and sequential runs."""
FIXED_RUNS = 4000


def enumerated_errors() -> Iterator[Row]:
    for name, values in LATTICES.items():
        sizes = SIZES if name == "pass/fail" else SIZES[::3]
        cells, met = [name], True
        for margins, verdict in ([0.0], "regressed"), (MARGINS, "regressed"), (MARGINS, "held"):
            found = [
                case
                for n in sizes
                for margin in margins
                for case in exact.worst_errors(n, values, margin, verdict)
            ]
            few = max(rate for rate, most_change in found if not most_change)
            most = max(rate for rate, most_change in found if most_change)
            cells.append(f"{few:.2%} / {most:.2%}")
            met &= few <= LIMIT and most <= LIMIT_IF_MOST_CHANGE
        yield cells, met


def simulated_errors() -> Iterator[Row]:
    for name, draw in simulated.KINDS.items():
        fixed, sequential = [], []
        for n, margin, runs in SIMULATED:
            draws = (map(np.ndarray.tolist, draw(margin, n)) for _ in range(FIXED_RUNS))
            found = Counter(paired_verdict(*scores, margin).verdict for scores in draws)
            fixed.append([found["regressed"], found["held"] + found["improved"]])
            plan = Plan(margin=margin, sequential=True)
            sequential.append(outcomes([run(*draw(margin, n), plan) for _ in range(runs)]))
        rates = [*np.max(fixed, axis=0) / FIXED_RUNS, *np.max(sequential, axis=0)]
        yield [name, *map(share, rates)], max(rates) <= LIMIT


def power() -> Iterator[Row]:
    for n, worse, better, target in (30, 0.25, 0.0, 0.80), (200, 0.10, 0.02, 0.90):
        fixed, plan = exact.power(n, worse, better), Plan(sequential=True)
        runs = [run(*simulated.pass_fail(worse, better, n), plan) for _ in range(5000)]
        rates = fixed, outcomes(runs)[0], exact.mcnemar_power(n, worse, better), target
        case = f"{n} probes, {worse:.0%} worse, {better:.0%} better"
        yield [case, *(f"{rate:.3f}" for rate in rates)], min(rates[:2]) >= target


def calls() -> Iterator[Row]:
    plan = Plan(margin=0.05, sequential=True)
    for worse, better, target in (0.125, 0.025, (350, 425)), (0.02, 0.02, (155, 195)):
        draws = [simulated.pass_fail(worse, better, 2000) for _ in range(1000)]
        then = [calls_of_method_1(*draw, plan) for draw in draws]
        now = [run(*draw, plan).calls for draw in draws]
        yield calls_row(f"{worse:.1%} worse, {better:.1%} better", then, now, target)


def mcnemar() -> Iterator[Row]:
    missed = sum(exact.outcomes_only_mcnemar_rejects(n) for n in SIZES)
    yield [f"{len(SIZES)} sizes from {SIZES[0]} to {SIZES[-1]:,}", str(missed)], not missed


TABLES = {
    "Differences|False `regressed`, no change|False `regressed` at the margin"
    "|False `held` at the margin": enumerated_errors,
    ERRORS.replace("Runs", "Scores"): simulated_errors,
    "Power|Fixed|Sequential|Exact McNemar|Target": power,
    "Every pass/fail outcome|Exact McNemar rejects, gitbench does not": mcnemar,
    CALLS: calls,
}

if __name__ == "__main__":
    print_tables(TABLES, sys.argv[1:])
