"""From results to figures and a verdict. Pure functions; docs/statistics.md gives the method."""

from gitbench.analysis.aggregates import aggregate
from gitbench.analysis.findings import analyse
from gitbench.analysis.paired import PairedVerdict, paired_verdict
from gitbench.analysis.persona import DEFAULT_WEIGHTS, fidelity, normalise_weights
from gitbench.analysis.power import power_note
from gitbench.analysis.sequential import SequentialTest, sequential_order
from gitbench.analysis.verdict import exit_code
from gitbench.analysis.wording import verdict_sentence

__all__ = [
    "DEFAULT_WEIGHTS",
    "PairedVerdict",
    "SequentialTest",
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
