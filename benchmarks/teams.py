"""Owners, seals, `reveal` and `hook check --ref`, at a usual size and at ten times that.

    python benchmarks/teams.py

At the usual size a ledger has 10 keys, one in five of them removed, and a sealed and an open set of
300 probes with 4 KB prompts. The branch that is checked has 10 commits of 20 KB each.
"""

import random
from pathlib import Path

from harness import GIT, GITBENCH, Cost, commit_probes, header, once, repository, row, scratch, sums
from long_ledger import model
from scoring_speed import text

import gitbench
from gitbench.ledger import keys
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.store import Store

KEYS, PROBES, COMMITS = 10, 300, 10


def new_key(file: Path) -> str:
    keys.generate(file)
    return keys.working_signer(file, {}, file.parent).key


def build(folder: Path, scale: int) -> Path:
    draw, probes = random.Random(scale), sums(2 * PROBES * scale)
    for probe in probes:
        probe["prompt"] = f"{text(draw, 4000)}\n\n{probe['prompt']}"
    commit_probes(repository(folder, probes[::2]))
    ledger = Ledger(Store(folder, isolated=True))
    for number in range(KEYS * scale):
        key = new_key(folder / f".git/key-{number}")
        gitbench.add_owner(key, repo=ledger)
        if number % 5 == 0:
            gitbench.remove_owner(key, repo=ledger)
    gitbench.register(probes[1::2], label="secret", runner=model, repo=ledger, sealed=True)
    gitbench.compare("secret", runner=model, repo=ledger)
    once(["git", "switch", "-qc", "work"], folder)
    for number in range(COMMITS * scale):
        (folder / f"{number}.md").write_text(" ".join(map(str, draw.sample(range(10**6), 3000))))
        once(["git", "add", f"{number}.md"], folder)
        once([*GIT, "commit", "-qnm", "Work"], folder)
    return folder


def costs(folder: Path) -> dict[str, Cost]:
    model_file = Path(__file__).with_name("long_ledger.py")
    commands: dict[str, list[object]] = {
        "`owners add`": ["owners", "add", new_key(folder / ".git/key")],
        "`owners list`": ["owners", "list"],
        "`register`, beside a seal": [
            "register",
            "--label",
            "a",
            "--python",
            f"{model_file}:model",
        ],
        "`hook check --ref`": ["hook", "check", "--ref", "work", "--base", "main"],
        "`push`": ["push", folder / ".git/host"],
        "`reveal`": ["reveal", "secret", "--anyway"],
    }
    once(["git", "init", "-q", "--bare", ".git/host"], folder)
    return {name: once([GITBENCH, *words], folder) for name, words in commands.items()}


def main() -> None:
    with scratch() as folder:
        usual, large = (costs(build(folder / str(scale), scale)) for scale in (1, 10))
        header("Command", "Usual size", "Ten times", "Growth in time, memory")
        for name, one in usual.items():
            ten = large[name]
            sizes = (f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB" for cost in (one, ten))
            growth = f"{ten.seconds / one.seconds:.1f}x, {ten.megabytes / one.megabytes:.1f}x"
            row(name, *sizes, growth)


if __name__ == "__main__":
    main()
