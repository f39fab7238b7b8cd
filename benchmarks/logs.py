"""`diff` on two Inspect logs, beside Inspect's own reader loading them.

    python benchmarks/logs.py PYTHON [SAMPLES ...]

PYTHON is an interpreter that has Inspect installed. It writes the logs too, from copies of a real
sample. Times are CPU seconds; Inspect's leave out its start-up, and gitbench's include it.
"""

import resource
import subprocess
import sys
from pathlib import Path

from harness import GITBENCH, header, once, row, scratch

REAL = Path(__file__).parent.parent / "tests/logs/fixtures/inspect/old.eval"

WRITE = """
import random, sys
from inspect_ai.log import read_eval_log, write_eval_log
from inspect_ai.scorer import Score

log, n = read_eval_log(sys.argv[1]), int(sys.argv[2])
real, draw = log.samples[0], random.Random(0)
log.eval.dataset.sample_ids, log.eval.config.epochs = list(range(n)), 1
for path in sys.argv[3:]:
    log.samples = [
        real.model_copy(update={
            "id": a, "input": f"What is {a} plus 100?", "target": str(a + 100),
            "scores": {"match": Score(value="C" if draw.random() < 0.9 else "I")},
        })
        for a in range(n)
    ]
    write_eval_log(log, path)
"""
READ = """
import sys, time
from inspect_ai.log import read_eval_log

started = time.process_time()
assert all(len(read_eval_log(path).samples) == int(sys.argv[1]) for path in sys.argv[2:])
print(time.process_time() - started)
"""


def children_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def main() -> None:
    python, sizes = sys.argv[1], sys.argv[2:] or ["10000"]
    header("Samples", "Format", "Inspect loads, s", "`diff`, s", "Ratio", "`diff`, MiB")
    with scratch() as folder:
        for size in sizes:
            for kind in (".eval", ".json"):
                logs = [folder / f"{name}-{size}{kind}" for name in ("before", "after")]
                subprocess.run([python, "-c", WRITE, REAL, size, *logs], check=True)
                theirs = float(subprocess.check_output([python, "-c", READ, size, *logs]))
                started = children_seconds()
                memory = once([GITBENCH, "diff", *logs], folder, codes=(0, 3)).megabytes
                ours = children_seconds() - started
                figures = f"{theirs:.1f}", f"{ours:.1f}", f"{ours / theirs:.2f}", f"{memory:.0f}"
                row(f"{int(size):,}", f"`{kind}`", *figures)


if __name__ == "__main__":
    main()
