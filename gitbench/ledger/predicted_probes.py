"""The probes that a prediction is about, kept as sealed evidence.

A hash in the ledger would let a reader confirm a guess at sealed probes, so its salt stays private.
"""

import secrets
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from gitbench.format.codec import sha256
from gitbench.format.record import EVIDENCE
from gitbench.format.statements import PredictedProbes, Prediction
from gitbench.ledger.faults import Fault
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.store import SEALED_REFS

if TYPE_CHECKING:
    from gitbench.ledger.keys import Signer


def seal_digests(ledger: Ledger, signer: "Signer", digests: Collection[str]) -> str:
    """Keep them in this clone, and return their seal."""
    evidence = PredictedProbes(salt=secrets.token_hex(32), digests=sorted(digests))
    data = evidence.model_dump_json(indent=1).encode() + b"\n"

    def keep() -> None:
        kept = ledger.commit_evidence(signer, data, {})
        ledger.store.confirm_written()
        ledger.store.set_ref(SEALED_REFS + sha256(data), kept)

    ledger.update(keep)
    return sha256(data)


def sealed_digests(ledger: Ledger, seal: str, commit: str | None = None) -> list[str] | None:
    """From this commit, or else the clone's own evidence. None unless that opens the seal."""
    commit = commit or ledger.store.target(SEALED_REFS + seal)
    if commit is None:
        return None
    try:
        data = ledger.store.read_file(ledger.checker.reader.blobs_of(commit)[EVIDENCE], EVIDENCE)
        evidence = PredictedProbes.model_validate_json(data)
    except (Fault, KeyError, ValueError):
        return None
    return evidence.digests if sha256(data) == seal else None


def seals_of_predictions(ledger: Ledger) -> Iterator[str]:
    for entry in ledger.index.of_kind("prediction"):
        record = ledger.record(entry)
        if isinstance(record, Prediction) and record.probes_seal:
            yield record.probes_seal
