"""Puts arrays of 0-1 scores through the shipped stopping rule and gates, and prints tables."""

import itertools
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gitbench.format.figures import Gate, Plan, Verdict
from gitbench.format.probe import Probe, ProbeSet
from gitbench.format.results import Result
from gitbench.importers.probe_file import load_probes
from gitbench.verdict import StoppingRule, Trial
from gitbench.verdict.decide import PASSES, deciding_gate
from gitbench.verdict.method_1.sequential import SequentialTest
from gitbench.verdict.method_3 import judge

Row = tuple[list[str], bool]
"""A table's cells, and whether the row's target is met."""

LIMIT, LIMIT_AT_EVERY_TAG = 0.035, 0.04
PLANS = (False, True)
"""Fixed, then sequential."""
ERRORS = (
    "Runs|Fixed: false `regressed`|Fixed: false pass|Sequential: false `regressed`"
    "|Sequential: false pass"
)
CALLS = "Calls of 2,000, median / mean|Runs|Method 1|Now|Target"
UNSURE = -1.0
"""In an array of scores, a failure that its scorer is unsure of."""

_PROBE = load_probes([{"id": "p", "prompt": "?", "scoring": {"type": "similarity"}}])[0]


class Run(NamedTuple):
    verdict: Verdict
    gates: list[Gate]
    calls: int

    @property
    def passed(self) -> bool:
        return self.verdict in PASSES

    @property
    def failed_gates(self) -> list[str]:
        return [gate.name for gate in self.gates if gate.verdict == "regressed"]


@lru_cache(maxsize=200_000)
def _probe(position: int, tag: str | None, group: int | None) -> Probe:
    name, tags = f"p{position:05}", [tag] if tag else []
    return _PROBE.model_copy(update={"id": name, "prompt": name, "tags": tags, "group": group})


@lru_cache(maxsize=50_000)
def _result(name: str, score: float) -> Result:
    return Result(id=name, score=max(score, 0.0), unsure=score == UNSURE, output="reply")


def run(
    before: np.ndarray,
    after: np.ndarray,
    plan: Plan,
    tags: Sequence[str | None] | None = None,
    groups: Sequence[int] | None = None,
    registered: np.ndarray | None = None,
    commit: str = "",
    attempt: int = 1,
) -> Run:
    """One comparison. `registered` is what the registration stores, if that is not `before`."""
    none = itertools.repeat(None)
    probes = ProbeSet(map(_probe, range(len(before)), tags or none, groups or none))
    old = dict(zip(probes.by_id, before.astype(float).tolist(), strict=True))
    new = dict(zip(probes.by_id, after.astype(float).tolist(), strict=True))
    stored = old.values() if registered is None else registered.astype(float).tolist()
    rule = StoppingRule(Trial(probes, plan, commit, list(map(_result, old, stored)), attempt))
    while not rule.done:
        probe = rule.next_probe
        name = probe.id
        rule.add(probe, [_result(name, old[name])], [_result(name, new[name])])
    gates, _ = judge(rule)
    return Run(deciding_gate(gates).verdict, gates, len(rule.study.pairs))


def outcomes(runs: Sequence[Run]) -> list[float]:
    """The shares of runs that regressed, and that passed."""
    regressed = sum(found.verdict == "regressed" for found in runs)
    return [regressed / len(runs), sum(found.passed for found in runs) / len(runs)]


def share(rate: float) -> str:
    return f"{rate:.1%}"


def calls_of_method_1(before: np.ndarray, after: np.ndarray, plan: Plan) -> int:
    test, differences = SequentialTest(plan, len(before)), (after - before.astype(float)).tolist()
    test.count(differences, differences)
    return test.n_run


def calls_row(
    name: str, then: Sequence[int], now: Sequence[int], target: tuple[int, int] | None
) -> Row:
    figures = [(np.median(calls), np.mean(calls)) for calls in (then, now)]
    cells = [f"{median:,.0f} / {mean:,.0f}" for median, mean in figures]
    met = target is None or (figures[1][0] <= target[0] and figures[1][1] <= target[1])
    return [name, f"{len(now):,}", *cells, f"{target[0]} / {target[1]}" if target else ""], met


def print_tables(tables: Mapping[str, Callable[[], Iterator[Row]]], only: Sequence[str]) -> None:
    """As Markdown, those whose functions are named or else all. Exits 1 if a target is missed."""
    all_met = True
    for header, rows in tables.items():
        if only and rows.__name__ not in only:
            continue
        columns = header.split("|")
        print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
        for cells, met in rows():
            print(f"| {' | '.join(cells)} |{'' if met else ' MISSED'}", flush=True)
            all_met &= met
        print()
    sys.exit(0 if all_met else 1)
