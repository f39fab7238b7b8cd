"""Verifying and using ledgers of 10, 1,000 and 10,000 records of 30 probes.

    python benchmarks/ledgers.py FOLDER [--rounds N] [--sizes SMALL MEDIUM LARGE]

Building the ledgers takes most of the time, so they are kept in FOLDER for later runs.
"""

import argparse
import os
import random
import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from harness import GITBENCH, Cost, commit_probes, header, medians, once, repository, row, scratch

import gitbench
from gitbench.data import DATA
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.store import Store

WORDINGS = [
    "{}",
    "The answer is {}.",
    "I think it's **{}**, if I read the question correctly.",
    "Let me see. Working through it step by step, the result is {}. Call {n} checked.",
    "I don't know; that isn't something I have access to.",
]


def build(folder: Path, records: int) -> Path:
    """One registration in five. Replies vary, so that no cache of scores could help."""
    if (folder / ".git/built").exists():
        return folder
    shutil.rmtree(folder, ignore_errors=True)
    probes = gitbench.load_probes(DATA / "probes")
    repository(folder, [probe.model_dump(exclude_defaults=True) for probe in probes])
    answers = {probe.prompt: getattr(probe.scoring, "answer", None) for probe in probes}
    draw = random.Random(records)

    def model(prompt: str) -> str:
        known = answers[prompt]
        known = known[0] if isinstance(known, list) else known
        answer = known if known is not None and draw.random() < 0.8 else draw.randint(1, 10**6)
        name = re.sub("[0-9]", lambda digit: "abcdefghij"[int(digit[0])], str(draw.random())[2:8])
        return draw.choice(WORDINGS).format(answer, n=name)

    ledger = Ledger(Store(folder, isolated=True))
    for number in range(records):
        if number % 5:
            gitbench.compare(f"r{number // 5}", runner=model, repo=ledger)
        else:
            gitbench.register(label=f"r{number // 5}", runner=model, repo=ledger, margin=0.1)
    allowed = subprocess.check_output(
        [GITBENCH, "signers", "list", "--allowed-signers"], cwd=folder
    )
    (folder / ".git/allowed").write_bytes(allowed)
    once(["git", "config", "gpg.ssh.allowedSignersFile", ".git/allowed"], folder)
    once(["git", "gc", "-q"], folder)
    commit_probes(folder)
    # Staged reformatting makes the hook do its whole job.
    file = folder / "probes/set.jsonl"
    file.write_text("".join(reversed(file.read_text().splitlines(keepends=True))))
    once(["git", "add", "probes"], folder)
    (folder / ".git/built").touch()
    return folder


def job(folder: Path, command: str) -> Callable[[int], Cost]:
    words = command.replace("gitbench ", f"{GITBENCH} ", 1)
    return lambda number: once(words.format(number).split(), folder, codes=(0, 1, 3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=1, help="timed runs, after one warm-up")
    parser.add_argument("--sizes", type=int, nargs=3, default=[10, 1000, 10_000])
    given = parser.parse_args()
    kept, rounds, sizes = given.folder.resolve(), given.rounds, given.sizes
    titles = [f"{n:,} records" for n in sizes]
    with scratch() as folder:
        os.environ["GITBENCH_HOME"] = str(kept / "config")  # The ledgers' key.
        small, medium, large = (
            shutil.copytree(build(kept / str(n), n), folder / str(n)) for n in sizes
        )
        checks = ["gitbench verify --quick", "gitbench verify"]
        git = "git log --format=%G? gitbench/ledger"
        at_1k = medians({command: job(medium, command) for command in [git, *checks]}, rounds)
        # These take too long to need a warm-up.
        at_10k = {command: job(large, command)(0) for command in checks}
        header("Command", titles[1], "git / gitbench", titles[2], "Growth")
        row("`git log --format=%G?`", f"{at_1k[git].seconds:.3g} s", "", "", "")
        for command in checks:
            one, ten = at_1k[command].seconds, at_10k[command].seconds
            ratio = f"{at_1k[git].seconds / one:.1f}x"
            row(f"`{command}`", f"{one:.3g} s", ratio, f"{ten:.3g} s", f"{ten / one:.1f}x")
        header("Command", titles[0], titles[2], "Ratio")
        for name, command in {
            "`register`": "gitbench register --label new{} --cmd true",
            "`compare`": "gitbench compare --against r0 --cmd true",
            "`log -n 20`": "gitbench log -n 20",
            "The hook": ".git/hooks/pre-commit",
            "`status`": "gitbench status",
            "`show`": "gitbench show r0",
        }.items():
            costs = medians({"few": job(small, command), "many": job(large, command)}, rounds)
            few, many = (cost.seconds for cost in costs.values())
            row(name, f"{few:.3g} s", f"{many:.3g} s", f"{many / few:.2f}x")


if __name__ == "__main__":
    main()
