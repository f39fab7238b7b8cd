"""The gates on synthetic scores: `python benchmarks/statistics_gates.py [TABLE ...]`.

Needs NumPy. Exits 1 if a target is missed.
"""

import sys
from collections.abc import Callable, Iterator

import numpy as np
from statistics_simulated import Runs, continuous, pass_fail, rng
from statistics_trials import (
    ERRORS,
    LIMIT,
    LIMIT_AT_EVERY_TAG,
    PLANS,
    Row,
    Run,
    outcomes,
    print_tables,
    run,
    share,
)

from gitbench.format.figures import Plan
from gitbench.verdict.looks import ordered_ids

Case = Callable[[bool], Run]
"""One comparison, given whether it is sequential."""


def error_row(name: str, case: Case, runs: int, limit: float | None) -> Row:
    rates = [rate for s in PLANS for rate in outcomes([case(s) for _ in range(runs)])]
    return [name, f"{runs:,}", *map(share, rates)], limit is None or max(rates) <= limit


def plan(sequential: bool, **more: object) -> Plan:
    return Plan.model_validate({"margin": 0.05, "sequential": sequential, **more})


def joined(*parts: Runs) -> Runs:
    before, after = np.concatenate(parts, axis=1)
    return before, after


def blocks(count: int, size: int) -> list[str]:
    return [f"t{position // size}" for position in range(count * size)]


def tag_errors() -> Iterator[Row]:
    def at_margin(tags: list[str | None] | list[str]) -> Case:
        return lambda s: run(*pass_fail(0.1, 0.05, len(tags)), plan(s), tags)

    cases = {
        "1 tag of 100, in 400": at_margin(["t"] * 100 + [None] * 300),
        "2 tags of 200": at_margin(blocks(2, 200)),
        "14 tags of 50": at_margin(blocks(14, 50)),
        "40 tags of 8": at_margin(blocks(40, 8)),
        "10 tags of 50, continuous": lambda s: run(*continuous(0.05, 500), plan(s), blocks(10, 50)),
    }
    for name, case in cases.items():
        yield error_row(name, case, 3000, LIMIT_AT_EVERY_TAG)


def tag_errors_under_a_pass() -> Iterator[Row]:
    """The mean is safe, so a pass is wrong only where the tag at its margin is guarded."""

    def nine_at_margin(sequential: bool) -> Run:
        scores = joined(pass_fail(0.1, 0.05, 450), pass_fail(0.0, 0.2, 150))
        return run(*scores, plan(sequential), blocks(9, 50) + ["rest"] * 150)

    def one_guard_at_margin(sequential: bool) -> Run:
        scores = joined(pass_fail(0.12, 0.02, 200), pass_fail(0.02, 0.02, 400))
        guards = dict.fromkeys(("t0", "t1", "t2"), 0.1)
        return run(*scores, plan(sequential, margin=0.1, tag_margins=guards), blocks(3, 200))

    fixed, sequential = (outcomes([nine_at_margin(s) for _ in range(2000)])[0] for s in PLANS)
    cells = ["2,000", share(fixed), "", share(sequential), ""]
    yield ["9 tags of 50 at the margin, the rest better", *cells], max(fixed, sequential) <= LIMIT
    yield error_row("3 guarded tags of 200, one at its margin", one_guard_at_margin, 2000, LIMIT)


def tag_power() -> Iterator[Row]:
    for noise in 0.0, 0.02:
        rates = []
        for sequential in PLANS:
            caught = 0
            for _ in range(1000):
                scores = joined(pass_fail(0.3 + noise, noise, 100), pass_fail(noise, noise, 1900))
                caught += "tag:t0" in run(*scores, plan(sequential), blocks(20, 100)).failed_gates
            rates.append(caught / 1000)
        yield [f"{noise:.0%} flip each way", *map(share, rates), "95%"], rates[0] >= 0.95


def group_errors() -> Iterator[Row]:
    def copies(count: int, size: int) -> Case:
        groups = np.repeat(np.arange(count), size).tolist()
        return lambda s: run(
            *np.repeat(pass_fail(0.1, 0.05, count), size, axis=1), plan(s), groups=groups
        )

    def collapses(count: int, size: int) -> Case:
        """A drop of 5 points, all from whole groups that fail, amid 5% of flips each way."""
        groups = np.repeat(np.arange(count), size).tolist()

        def case(sequential: bool) -> Run:
            before, after = pass_fail(0.05, 0.05, count * size)
            fallen = np.repeat(rng.random(count) < 0.05, size)
            scores = np.where(fallen, 1.0, before), np.where(fallen, 0.0, after)
            return run(*scores, plan(sequential), groups=groups)

        return case

    def among_lone_probes(sequential: bool) -> Run:
        """The same drop, from 5 groups of 30 beside 150 lone probes, amid 3% of flips each way."""
        before, after = pass_fail(0.03, 0.03, 300)
        fallen = np.append(np.repeat(rng.random(5) < 0.1, 30), np.zeros(150, bool))
        scores = np.where(fallen, 1.0, before), np.where(fallen, 0.0, after)
        groups = [n // 30 if n < 150 else n for n in range(300)]
        return run(*scores, plan(sequential), groups=groups)

    yield error_row("40 prompts, 5 copies each", copies(40, 5), 3000, LIMIT)
    yield error_row("200 prompts, 5 copies each", copies(200, 5), 2000, LIMIT)
    for count, size in (40, 5), (25, 20), (100, 10):
        name = f"{count} groups of {size}, 5% of which collapse"
        yield error_row(name, collapses(count, size), 1000, None)
    name = "150 lone probes and 5 groups of 30, 10% of which collapse"
    yield error_row(name, among_lone_probes, 1000, None)


def other_errors() -> Iterator[Row]:
    def rescored(sequential: bool) -> Run:
        before, after = pass_fail(0.18, 0.13, 600)
        stored = np.where(rng.random(600) < 0.1, 1 - before, before)
        return run(before, after, plan(sequential), registered=stored)

    yield error_row("600 probes, a tenth of the baseline scored anew", rescored, 2000, LIMIT)


def retries() -> Iterator[Row]:
    """The failures that the first attempt showed are fixed, and nothing else."""
    ids, sequential = [f"p{position:05}" for position in range(2000)], plan(True)
    passes = {1: 0, 2: 0}
    for commit in map(str, range(500)):
        before, after = pass_fail(0.14, 0.02, 2000)
        first = run(before, after, sequential, commit=commit)
        shown = [int(name[1:]) for name in ordered_ids(ids, f"{commit}:1")[: first.calls]]
        after[shown] = np.maximum(after[shown], before[shown])
        for order in passes:
            passes[order] += run(before, after, sequential, commit=commit, attempt=order).passed
    yield ["500", share(passes[1] / 500), share(passes[2] / 500)], passes[2] / 500 <= LIMIT


TABLES = {
    f"Every tag at the margin|{ERRORS}": tag_errors,
    f"Some tags at the margin|{ERRORS}": tag_errors_under_a_pass,
    "A tag falls 30 points|Caught, fixed|Caught, sequential|Target, fixed": tag_power,
    f"Groups|{ERRORS}": group_errors,
    f"Other cases|{ERRORS}": other_errors,
    "Retries|Pass in the same order|Pass in a fresh order": retries,
}

if __name__ == "__main__":
    print_tables(TABLES, sys.argv[1:])
