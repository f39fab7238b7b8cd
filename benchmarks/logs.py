"""`diff` on two Inspect logs, beside Inspect's own reader loading them.

    python benchmarks/logs.py PYTHON [SAMPLES ...]

PYTHON is an interpreter that has Inspect installed. The logs are copies of a sample that Inspect
wrote. Times are CPU seconds; Inspect's leave out its start-up, and gitbench's include it.
"""

import json
import random
import resource
import subprocess
import sys
from pathlib import Path

from harness import GITBENCH, header, once, row, scratch

from gitbench.importers.logs.archive import zipfile

REAL = Path(__file__).parent.parent / "tests/logs/fixtures/inspect/old.eval"

READ = """
import sys, time
from inspect_ai.log import read_eval_log

started = time.process_time()
assert all(len(read_eval_log(path).samples) == int(sys.argv[1]) for path in sys.argv[2:])
print(time.process_time() - started)
"""


def write_log(path: Path, n: int) -> None:
    with zipfile.ZipFile(REAL) as real:
        head, sample = (json.loads(real.read(m)) for m in ("header.json", "samples/1_epoch_1.json"))
    head["eval"]["dataset"]["sample_ids"], head["eval"]["config"]["epochs"] = list(range(n)), 1
    draw, samples = random.Random(path.stem), []
    for a in range(n):
        scores = {"match": {"value": "C" if draw.random() < 0.9 else "I"}}
        asked = {"id": a, "input": f"What is {a} plus 100?", "target": str(a + 100)}
        samples.append(sample | asked | {"scores": scores})
    if path.suffix == ".json":
        path.write_text(json.dumps(head | {"samples": samples}))
        return
    with zipfile.ZipFile(path, "w", zipfile.ZIP_ZSTANDARD) as archive:
        for each in samples:
            archive.writestr(f"samples/{each['id']}_epoch_1.json", json.dumps(each))
        archive.writestr("header.json", json.dumps(head))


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
                for log in logs:
                    write_log(log, int(size))
                theirs = float(subprocess.check_output([python, "-c", READ, size, *logs]))
                started = children_seconds()
                memory = once([GITBENCH, "diff", *logs], folder, codes=(0, 3)).megabytes
                ours = children_seconds() - started
                figures = f"{theirs:.1f}", f"{ours:.1f}", f"{ours / theirs:.2f}", f"{memory:.0f}"
                row(f"{int(size):,}", f"`{kind}`", *figures)


if __name__ == "__main__":
    main()
