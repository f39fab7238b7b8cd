"""The time that analysis takes: `python benchmarks/statistics_speed.py`."""

import random
import statistics
import time
from collections.abc import Callable, Iterator

from gitbench.format.figures import Plan
from gitbench.format.probe import ProbeSet
from gitbench.format.results import Result, Usage
from gitbench.importers.probe_file import load_probes
from gitbench.verdict import METHOD, METHODS, Trial, power_note
from gitbench.verdict.student import critical_t

SIZES = {30: 101, 10_000: 3, 100_000: 1}
"""Probes, and how often each figure is measured."""

rng = random.Random(1)


def milliseconds(times: int, work: Callable[..., object], *arguments: object) -> str:
    spans = []
    for _ in range(times):
        start = time.process_time()
        work(*arguments)
        spans.append(time.process_time() - start)
    median = statistics.median(spans) * 1000
    return f"{median:.2f}" if median < 10 else f"{median:,.0f}"


def probe_set(n: int, tags: int, group_size: int = 1) -> ProbeSet:
    return load_probes(
        {
            "id": f"p{i:06}",
            "prompt": f"{i}?",
            "tags": [f"t{i % tags}"],
            "group": i // group_size,
            "scoring": {"type": "similarity"},
        }
        for i in range(n)
    )


def runs(probes: ProbeSet, score: Callable[[], float]) -> list[list[Result]]:
    usage = Usage(input_tokens=20, output_tokens=5, seconds=0.1)
    return [[Result(id=p.id, output="x", score=score(), usage=usage) for p in probes] for _ in "ab"]


def pass_fail() -> float:
    return float(rng.random() < 0.95)


def column(n: int, times: int) -> Iterator[tuple[str, str]]:
    # Nothing has changed and there is no margin, so a sequential run goes to the end.
    fixed, sequential = Plan(), Plan(sequential=True)
    gated = Plan(margin=0.05, max_cost=2.0, tag_margins={"t0": 0.1, "t1": 0.1})
    plain = probe_set(n, tags=5)
    for name, probes, score, plan in (
        ("fixed, pass/fail, a tenth flip", plain, pass_fail, fixed),
        ("sequential, pass/fail, a tenth flip", plain, pass_fail, sequential),
        ("fixed, continuous, all flip", plain, rng.random, fixed),
        ("sequential, continuous, all flip", plain, rng.random, sequential),
        ("fixed, groups of 4, guarded tags and cost", probe_set(n, 5, 4), pass_fail, gated),
        ("fixed, a tag for every 5 probes", probe_set(n, n // 5), pass_fail, fixed),
    ):
        before, after = runs(probes, score)
        trial = Trial(probes, plan, "", before)
        yield (
            f"Analysis, {name}",
            milliseconds(times, METHODS[METHOD].analyse, trial, before, after),
        )

    def note() -> None:
        critical_t.cache_clear()
        power_note(n, Plan(margin=0.05, sequential=True), probes=plain)

    yield "`power_note`", milliseconds(times, note)


def main() -> None:
    columns = [dict(column(n, times)) for n, times in SIZES.items()]
    print("| Milliseconds |", " | ".join(f"{n:,} probes" for n in SIZES), "|")
    print("|---" * (len(SIZES) + 1) + "|")
    for row in columns[0]:
        print(f"| {row} |", " | ".join(cells[row] for cells in columns), "|")


if __name__ == "__main__":
    main()
