"""A fresh CI clone's `pull` and `compare`, and `report`, after a year of nightly runs.

    python benchmarks/long_ledger.py FOLDER [RECORDS] [--rounds N]

Each record has 1,000 new replies of 2 to 8 KB, to prompts of 4 KB. The ledgers are built in FOLDER
once, and used again by later runs.
"""

import argparse
import os
import random
import shutil
import statistics
from pathlib import Path

from harness import (
    GITBENCH,
    IN_FLIGHT,
    Cost,
    commit_probes,
    header,
    once,
    repository,
    row,
    scratch,
    sums,
)
from model_server import Server
from scoring_speed import text

import gitbench
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.store import BRANCH, Store

PROBES = 1000
NIGHTS_PER_BASELINE = 30


def model(prompt: str) -> str:
    """One answer in ten is wrong, so about a fifth of the probes flip in each comparison."""
    words = prompt.rpartition("What is ")[2].split()
    answer = int(words[0]) + int(words[2]) + (random.random() < 0.1)
    return f"{text(random, random.randint(2000, 8000))}\n\nThe answer is {answer}."


def label_on(night: int) -> str:
    return f"month-{night // NIGHTS_PER_BASELINE}"


def build(folder: Path, records: int) -> Path:
    """A build that was interrupted goes on where it stopped."""
    if not folder.exists():
        draw, probes = random.Random(0), sums(PROBES)
        for probe in probes:
            probe["prompt"] = f"{text(draw, 4000)}\n\n{probe['prompt']}"
        commit_probes(repository(folder, probes))
    ledger = Ledger(Store(folder, isolated=True))
    for night in range(len(ledger.index) - 1, records):
        label = label_on(night)
        if night % NIGHTS_PER_BASELINE:
            gitbench.compare(label, runner=model, repo=ledger)
        else:
            gitbench.register(label=label, runner=model, repo=ledger, margin=0.1)
    return folder


def served(folder: Path) -> Path:
    """A packed, bare copy, as a git host keeps it."""
    bare = folder.with_name(f"{folder.name}.git")
    if not bare.exists():
        packing = folder.with_name("packing.git")
        shutil.rmtree(packing, ignore_errors=True)
        once(["git", "clone", "-q", "--bare", folder, packing], folder)
        # Git would spend ten minutes on looking for deltas between results that share no reply.
        once(["git", "-c", "core.bigFileThreshold=1m", "gc", "-q"], packing)
        packing.rename(bare)
    return bare


def checkout(host: Path, clone: Path) -> Path:
    """As a CI job gets it: with no ledger."""
    once(["git", "clone", "-q", "--single-branch", host.as_uri(), clone], clone.parent)
    return clone


def nightly_job(fetched: Path, clone: Path, records: int, server: Server) -> tuple[Cost, Cost]:
    """`pull` and `compare` in a clone that has git's objects, and that gitbench has never seen.

    The fetch is timed apart, since it varies by more than the two seconds that are allowed.
    """
    objects = ".git/objects/pack/"
    shutil.copytree(fetched, clone, ignore=shutil.ignore_patterns("pack"))
    shutil.copytree(fetched / objects, clone / objects, copy_function=os.link)
    asked = ["--against", label_on(records - 1), "--url", server.url, "--model", "m"]
    compare = [GITBENCH, "compare", *asked, "--jobs", IN_FLIGHT]
    return once([GITBENCH, "pull"], clone), once(compare, clone, codes=(0, 1, 3))


def measure(hosts: dict[int, Path], folder: Path, rounds: int) -> None:
    server, year = Server(), max(hosts)
    server.workings = [f"{text(random, random.randint(2000, 8000))}\n\n" for _ in range(PROBES)]
    clones = {n: checkout(host, folder / f"fetched-{n}") for n, host in hosts.items()}
    fetch = ["git", "fetch", "-q", "origin", f"{BRANCH}:refs/fetched"]
    fetches = {n: once(fetch, clone) for n, clone in clones.items()}
    jobs = [
        {n: nightly_job(clones[n], folder / f"{n}-{turn}", n, server) for n in hosts}
        for turn in range(rounds)
    ]

    def seconds(records: int, step: int) -> float:
        return statistics.median(job[records][step].seconds for job in jobs)

    fetched, pulled, compared = fetches[year].seconds, seconds(year, 0), seconds(year, 1)
    ours, allowed = fetched + pulled + compared, fetched + seconds(1, 1)
    header("A fresh clone", "A new ledger", f"{year} records")
    row("`git fetch`", f"{fetches[1].seconds:.2f} s", f"{fetched:.2f} s")
    row("`pull`, beyond that", f"{seconds(1, 0):.2f} s", f"{pulled:.2f} s")
    row("`compare`", f"{seconds(1, 1):.2f} s", f"{compared:.2f} s")
    print(
        f"\n`pull` and `compare` cost {ours - allowed:.2f} s more than the fetch and a new "
        f"ledger's `compare`, or {ours / allowed:.2f}x. The target is 2 s."
    )
    after_the_job(folder / f"{year}-0", hosts[year], year)


def after_the_job(clone: Path, served_from: Path, records: int) -> None:
    """`report` has to score every reply, as this clone has checked only one baseline."""
    host = clone.with_name("host.git")
    once(["git", "clone", "-q", "--bare", served_from, host], clone)
    header(f"Then, with {records} records", "Time", "Peak memory of a process", "Target")
    for name, command, target in (
        ("`push`", [GITBENCH, "push", host], ""),
        ("`git gc --auto`", ["git", "-c", "gc.autoDetach=false", "gc", "--auto"], ""),
        ("`status`", [GITBENCH, "status"], ""),
        ("`log`", [GITBENCH, "log"], ""),
        ("`report`", [GITBENCH, "report", "--out", "page.html"], "400 MB"),
    ):
        cost = once(command, clone)
        row(name, f"{cost.seconds:.2f} s", f"{cost.megabytes:.0f} MB", target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("records", type=int, nargs="?", default=365)
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    kept = given.folder.resolve()
    with scratch() as folder:
        os.environ["GITBENCH_HOME"] = str(kept / "config")  # The ledgers' key.
        hosts = {n: served(build(kept / str(n), n)) for n in (1, given.records)}
        measure(hosts, folder, given.rounds)


if __name__ == "__main__":
    main()
