"""What a verified ledger claims of personas: each benchmark, and whether it passed."""

from collections.abc import Collection

from gitbench.format.codec import headline_of
from gitbench.format.figures import Fidelity, Gate
from gitbench.format.model import Model
from gitbench.ledger.ledger import Ledger
from gitbench.persona.predictions import Tested, tested_by
from gitbench.verdict import gates_of_benchmark


class BenchmarkClaim(Model):
    """One benchmark of a persona. All its text is untrusted."""

    commit: str
    label: str | None
    persona_id: str
    substrate: str
    fidelity: Fidelity
    gates: list[Gate]
    """They follow from `fidelity`. A format 1 benchmark has none."""
    predictions: list[Tested]
    recomputed: bool
    """Its figures were worked out again, and were not taken on trust."""
    late: bool


def benchmark_claims(ledger: Ledger, on_trust: Collection[str]) -> list[BenchmarkClaim]:
    """Newest first, without those that a newer gitbench wrote."""
    claims, on_trust = [], set(on_trust)
    for entry in reversed(ledger.index.of_kind("benchmark")):
        if entry.commit in ledger.checker.newer:
            continue
        headline = headline_of(ledger.record(entry))
        if headline and headline.persona_id and headline.substrate and headline.fidelity:
            claim = BenchmarkClaim(
                commit=entry.commit,
                label=headline.label,
                persona_id=headline.persona_id,
                substrate=headline.substrate,
                fidelity=headline.fidelity,
                gates=gates_of_benchmark(headline),
                predictions=tested_by(ledger, entry, headline),
                recomputed=entry.commit not in on_trust,
                late=ledger.is_late(entry),
            )
            claims.append(claim)
    return claims
