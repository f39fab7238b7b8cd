"""`demo`: the whole job, for real, with a stand-in where the model would be."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from gitbench.api.compare import comparison_view
from gitbench.api.register import registration_view
from gitbench.api.stand_in import SUPPORT_PROBES, SupportAgent
from gitbench.api.verify import Verification, examine
from gitbench.api.view import View
from gitbench.errors import UsageError
from gitbench.files import StrPath, write_file
from gitbench.importers.probe_file import probe_files
from gitbench.ledger.keys import generate
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.store import Store

Step = tuple[str, View | Verification]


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
    ledger = Ledger(store)
    for file in probe_files(SUPPORT_PROBES):
        write_file(folder / "probes" / file.name, file.read_bytes(), replace=False)

    honest = {"key": key, "runner": SupportAgent(), "substrate": "stand-in agent"}
    yield (
        "Register a built-in stand-in for a support agent (a few rules, not a real model), "
        "accepting a drop of up to 5 points.",
        registration_view(None, "before", ledger, honest),
    )
    changed = {"key": key, "runner": SupportAgent(fakes_refunds=True), "substrate": "changed agent"}
    yield (
        'Change it to say "I have refunded it" without calling the refund tool, and compare.',
        comparison_view("before", None, None, ledger, changed),
    )
    refunds = folder / "probes" / "refunds.jsonl"
    registered = refunds.read_bytes()
    refunds.unlink()
    yield (
        "Delete the refund probes that it failed, and compare again.",
        comparison_view("before", None, None, ledger, changed),
    )
    write_file(refunds, registered, replace=False)
    yield "Verify the ledger, as a stranger would.", examine(store, store.ledger_head())[0]
