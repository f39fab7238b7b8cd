"""From results to figures and a verdict. Pure functions; docs/statistics.md gives the method."""

from gitbench.verdict.aggregates import aggregate
from gitbench.verdict.decide import exit_code
from gitbench.verdict.fidelity_score import DEFAULT_WEIGHTS, fidelity, normalise_weights
from gitbench.verdict.findings import analyse
from gitbench.verdict.methods import METHOD, METHODS
from gitbench.verdict.paired import PairedVerdict, paired_verdict
from gitbench.verdict.power import power_note
from gitbench.verdict.sequential import SequentialTest, StoppingRule, sequential_order
from gitbench.verdict.trial import Trial
from gitbench.verdict.wording import verdict_sentence

__all__ = [
    "DEFAULT_WEIGHTS",
    "METHOD",
    "METHODS",
    "PairedVerdict",
    "SequentialTest",
    "StoppingRule",
    "Trial",
    "aggregate",
    "analyse",
    "exit_code",
    "fidelity",
    "normalise_weights",
    "paired_verdict",
    "power_note",
    "sequential_order",
    "verdict_sentence",
]
