"""Which exact runner made each record. A record names only a command's first words."""

from contextlib import suppress

from gitbench.format.codec import sha256
from gitbench.ledger.ledger import Ledger

_FILE = "runners.txt"
"""It never leaves this clone, since a command may hold a secret that its hash would betray."""


def fingerprint(identity: str | None) -> str | None:
    return identity and sha256(identity.encode(errors="replace"))


def remember_runner(ledger: Ledger, commit: str, runner: str | None) -> None:
    if runner:
        # The record is signed already, so a full disk must not read as a failed run.
        with suppress(OSError), (ledger.store.private_dir / _FILE).open("a") as file:
            file.write(f"{commit} {runner}\n")


def runner_of(ledger: Ledger, commit: str) -> str | None:
    with suppress(OSError), (ledger.store.private_dir / _FILE).open(errors="replace") as file:
        return next((line[41:].strip() for line in file if line.startswith(commit)), None)
    return None
