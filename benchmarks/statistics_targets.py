"""Error rates, power and calls of the shipped verdict: `python benchmarks/statistics_targets.py`.

Needs NumPy, SciPy and a quarter of an hour. Prints Markdown tables,
and exits 1 if a target is missed.
"""

import statistics
import sys
from collections.abc import Iterator

import numpy as np
import statistics_exact as exact
import statistics_simulated as simulated

from gitbench.format.figures import Plan
from gitbench.verdict import SequentialTest

SIZES = [*range(15, 101), *range(105, 301, 5), *range(350, 1001, 50), 1250, 1500, 2000]
MARGINS = [0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.08, 0.1, 0.15, 0.2, 0.3, 0.5]
LATTICES = {
    "pass/fail": (-1.0, 0.0, 1.0),
    "calibration": (-0.4, 0.0, 0.6),
    "small gains, rare full drops": (-1.0, 0.0, 0.05),
    "small drops, rare full gains": (-0.05, 0.0, 1.0),
}
LIMIT, LIMIT_IF_MOST_CHANGE = 0.035, 0.04

Row = tuple[list[str], bool]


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
        cells, met = [name], True
        for sequential in False, True:
            found = [
                simulated.errors(draw, n, margin, sequential)
                for n in simulated.SIZES
                for margin in simulated.MARGINS
            ]
            for rates in zip(*found, strict=True):
                cells.append(f"{max(rates):.1%}")
                met &= max(rates) <= LIMIT
        yield cells, met


def power() -> Iterator[Row]:
    for n, worse, better, target in (30, 0.25, 0.0, 0.80), (200, 0.10, 0.02, 0.90):
        fixed = exact.power(n, worse, better)
        draws = simulated.pass_fail(worse, better, (20_000, n))
        sequential = simulated.rates(draws, Plan(sequential=True))[0]
        rates = fixed, sequential, exact.mcnemar_power(n, worse, better), target
        case = f"{n} probes, {worse:.0%} worse, {better:.0%} better"
        yield [case, *(f"{rate:.3f}" for rate in rates)], min(fixed, sequential) >= target


def calls() -> Iterator[Row]:
    for worse, better, verdict, target in (
        (0.125, 0.025, "regressed", 450),
        (0.02, 0.02, "held", 250),
    ):
        stops = []
        for run in simulated.pass_fail(worse, better, (4000, 2000)):
            test = SequentialTest(Plan(margin=0.05, sequential=True), len(run))
            test.count(run.tolist(), run.tolist())
            stops.append(test.n_run)
        median = statistics.median(stops)
        case = f"{worse:.1%} worse, {better:.1%} better: `{verdict}`"
        yield (
            [case, f"{median:.0f}", f"{np.quantile(stops, 0.9):.0f}", str(target)],
            median <= target,
        )


def mcnemar() -> Iterator[Row]:
    missed = sum(exact.outcomes_only_mcnemar_rejects(n) for n in SIZES)
    yield [f"{len(SIZES)} sizes from {SIZES[0]} to {SIZES[-1]:,}", str(missed)], not missed


TABLES = {
    "Differences|False `regressed`, no change|False `regressed` at the margin"
    "|False `held` at the margin": enumerated_errors,
    "Scores|Fixed: false `regressed`|Fixed: false pass|Sequential: false `regressed`"
    "|Sequential: false pass": simulated_errors,
    "Power|Fixed|Sequential|Exact McNemar|Target": power,
    "Every pass/fail outcome|Exact McNemar rejects, gitbench does not": mcnemar,
    "Calls, of 2,000, margin 0.05|Median|90th percentile|Target median": calls,
}


def main() -> int:
    all_met = True
    for header, rows in TABLES.items():
        columns = header.split("|")
        print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
        for cells, met in rows():
            print(f"| {' | '.join(cells)} |{'' if met else ' MISSED'}", flush=True)
            all_met &= met
        print()
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
