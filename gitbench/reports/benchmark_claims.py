"""A ledger's benchmarks in a bounded number of lines. Whatever is left out is still counted."""

from collections.abc import Sequence

from gitbench.api.benchmark_claims import BenchmarkClaim
from gitbench.format.summary import SHORT, mfs_words
from gitbench.persona.predictions import Tested
from gitbench.reports.dimensions import is_drift_unchecked
from gitbench.text import one_line
from gitbench.verdict.decide import PASSES

_NEWEST = 5
_FAILURES = 5
_PREDICTIONS = 3


def benchmark_lines(claims: Sequence[BenchmarkClaim]) -> list[str]:
    """The newest, then the newest failures among the rest, so that passes cannot bury them."""
    failures = [claim for claim in claims[_NEWEST:] if _faults(claim)]
    shown = [*claims[:_NEWEST], *failures[:_FAILURES]]
    lines = list(map(_words, shown))
    if rest := len(claims) - len(shown):
        failed = len(failures[_FAILURES:])
        lines.append(f"{rest:,} more, listed by --json; {failed:,} of them did not pass.")
    return lines


def _faults(claim: BenchmarkClaim) -> list[str]:
    faults = [gate.reason for gate in claim.gates if gate.verdict not in PASSES]
    return faults + falsifications(claim.predictions)


def falsifications(predictions: Sequence[Tested]) -> list[str]:
    reasons = [tested.reason for tested in predictions if tested.outcome == "falsified"]
    lines = [f"It falsified a prediction: {reason}." for reason in reasons[:_PREDICTIONS]]
    if more := len(reasons[_PREDICTIONS:]):
        lines.append(f"It falsified {more:,} more.")
    return lines


def _words(claim: BenchmarkClaim) -> str:
    subject = f"{one_line(claim.persona_id, 60)} on {one_line(claim.substrate, 80)}"
    words = [f"{claim.commit[:SHORT]} {subject}: {mfs_words(claim.fidelity)}.", *_faults(claim)]
    if is_drift_unchecked(claim.fidelity):
        words.append("No judge checked its drift replies.")
    if not claim.recomputed:
        words.append("Sealed, so taken on trust.")
    if claim.late:
        words.append("It is a late record.")
    return " ".join(words)
