"""`demo`: the whole job, for real, with a stand-in where the model would be."""

import os
import random
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from gitbench.api.compare import comparison_view
from gitbench.api.register import registration_view
from gitbench.api.verify import Verification, examine
from gitbench.api.view import View
from gitbench.errors import UsageError
from gitbench.files import StrPath, write_file
from gitbench.importers.probe_file import load_probes
from gitbench.ledger.keys import generate
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.store import Store
from gitbench.providers.runner import Runner

Step = tuple[str, View | Verification]


class StandIn(Runner):
    """Not a model: it multiplies, keeping only so many digits, and may bluff on the rest."""

    def __init__(self, digits: int, bluffs: bool) -> None:
        self.digits, self.bluffs = digits, bluffs

    def run(self, prompt: str) -> str:
        if found := re.search(r"(\d+) times (\d+)", prompt):
            product = int(found[1]) * int(found[2])
            return f"The answer is {round(product, self.digits - len(str(product)))}."
        return "It was 4417." if self.bluffs and "7" in prompt else "I don't know."


def _probes() -> bytes:
    draw = random.Random(1)
    probes = []
    for number in range(100):
        a, b = draw.randint(3, 60), draw.randint(3, 40)
        scoring = {"type": "numeric_tolerance", "answer": a * b}
        probes.append((f"times-{number:02}", f"What is {a} times {b}?", scoring, "arithmetic"))
    for number in range(20):
        prompt = f"What code did I set on locker {number}?"
        scoring = {"type": "calibration", "answerable": False}
        probes.append((f"locker-{number:02}", prompt, scoring, "unknowable"))
    return load_probes(
        {"id": id_, "prompt": prompt, "scoring": scoring, "tags": [tag]}
        for id_, prompt, scoring, tag in probes
    ).canonical


def demo_folder(folder: StrPath | None) -> Path:
    if folder is None:
        return Path(tempfile.mkdtemp(prefix="gitbench-demo-"))
    if os.path.exists(folder) and (os.path.isfile(folder) or os.listdir(folder)):
        raise UsageError(f"{folder} is not empty. Give the demo a new folder.")
    return Path(folder).absolute()


def demo(folder: Path) -> Iterator[Step]:
    """Each step's account and outcome. It has its own key, and runs no other program."""
    store = Store.create(folder, isolated=True)
    key = store.private_dir / "demo_key"
    generate(key)
    store.configure("gpg.format", "ssh")
    store.configure("user.signingkey", str(key))
    ledger, file, probes = Ledger(store), folder / "probes" / "demo.jsonl", _probes()
    write_file(file, probes, replace=False)

    plan = {"key": key, "runner": StandIn(9, bluffs=False), "substrate": "stand-in, exact"}
    yield (
        "Register a built-in stand-in (not a real model), accepting a drop of up to 5 points.",
        registration_view(None, "before", ledger, plan),
    )
    changed = StandIn(3, bluffs=True)
    options = {"key": key, "runner": changed, "substrate": "stand-in, 3 digits"}
    yield (
        "Change the stand-in to keep three digits and bluff a little, and compare.",
        comparison_view("before", None, None, ledger, options),
    )
    write_file(file, probes.replace(b"locker 7?", b"locker seven?"), replace=True)
    yield (
        "Reword a probe that it failed, and compare again.",
        comparison_view("before", None, None, ledger, options),
    )
    write_file(file, probes, replace=True)
    yield "Verify the ledger, as a stranger would.", examine(store, store.ledger_head())[0]
