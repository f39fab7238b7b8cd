"""A fresh CI clone's `pull` and `compare`, and `report`, after a year of nightly runs.

    python benchmarks/long_ledger.py FOLDER [RECORDS] [--build-only]

Each record has 1,000 new replies of 2 to 8 KB, to prompts of 4 KB. The ledgers are built in FOLDER
once, and used again by later runs.
"""

import argparse
import os
import random
import subprocess
from pathlib import Path

from harness import repository, sums
from scoring_speed import text

import gitbench
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.store import Store

PROBES = 1000
NIGHTS_PER_BASELINE = 30


def model(prompt: str) -> str:
    """One answer in ten is wrong, so about a fifth of the probes flip in each comparison."""
    words = prompt.rpartition("What is ")[2].split()
    answer = int(words[0]) + int(words[2]) + (random.random() < 0.1)
    return f"{text(random, random.randint(2000, 8000))}\n\nThe answer is {answer}."


def build(folder: Path, records: int) -> Path:
    """A build that was interrupted goes on where it stopped."""
    if not folder.exists():
        draw, probes = random.Random(0), sums(PROBES)
        for probe in probes:
            probe["prompt"] = f"{text(draw, 4000)}\n\n{probe['prompt']}"
        repository(folder, probes)
        identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@localhost"]
        subprocess.run(["git", "add", "probes"], cwd=folder, check=True)
        subprocess.run(["git", *identity, "commit", "-qm", "Probes"], cwd=folder, check=True)
    ledger = Ledger(Store(folder, isolated=True))
    for night in range(len(ledger.index) - 1, records):
        label = f"month-{night // NIGHTS_PER_BASELINE}"
        if night % NIGHTS_PER_BASELINE:
            gitbench.compare(label, runner=model, repo=ledger)
        else:
            gitbench.register(label=label, runner=model, repo=ledger, margin=0.1)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("records", type=int, nargs="?", default=365)
    given = parser.parse_args()
    kept = given.folder.resolve()
    os.environ["GITBENCH_HOME"] = str(kept / "config")
    build(kept / str(given.records), given.records)


if __name__ == "__main__":
    main()
