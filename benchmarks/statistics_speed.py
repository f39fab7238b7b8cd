"""The time that analysis takes: `python benchmarks/statistics_speed.py`."""

import random
import statistics
import time
from collections.abc import Callable, Iterator

from gitbench.format.figures import Plan
from gitbench.format.results import Result
from gitbench.importers.probe_file import load_probes
from gitbench.verdict import SequentialTest, analyse, power_note
from gitbench.verdict.student import critical_t

SIZES = {30: 301, 10_000: 15, 100_000: 3}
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


def column(n: int, times: int) -> Iterator[tuple[str, str]]:
    probes = load_probes(
        {"id": f"p{i:06}", "prompt": "?", "tags": [f"t{i % 5}"], "scoring": {"type": "similarity"}}
        for i in range(n)
    )
    kinds = {
        "pass/fail, a tenth flip": lambda: float(rng.random() < 0.95),
        "continuous, all flip": rng.random,
    }
    # Nothing has changed and there is no margin, so a sequential run goes to the end.
    fixed, sequential = Plan(), Plan(sequential=True)
    for kind, score in kinds.items():
        runs = [[Result(id=p.id, output="", score=score()) for p in probes] for _ in range(2)]
        for name, plan in ("fixed", fixed), ("sequential", sequential):
            yield (
                f"`analyse`, {name}, {kind}",
                milliseconds(times, analyse, probes, *runs, plan, ""),
            )

    def live() -> None:
        test = SequentialTest(sequential, n)
        for probe, old, new in zip(probes, *runs, strict=True):
            test.add(probe, [old], [new])

    def note() -> None:
        critical_t.cache_clear()
        power_note(n, Plan(margin=0.05, sequential=True))

    yield "`SequentialTest.add`, every probe", milliseconds(times, live)
    yield "`power_note`", milliseconds(times, note)


def main() -> None:
    columns = [dict(column(n, times)) for n, times in SIZES.items()]
    print("| Milliseconds |", " | ".join(f"{n:,} probes" for n in SIZES), "|")
    print("|---" * (len(SIZES) + 1) + "|")
    for row in columns[0]:
        print(f"| {row} |", " | ".join(cells[row] for cells in columns), "|")


if __name__ == "__main__":
    main()
