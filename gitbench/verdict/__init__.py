"""From results to figures and a verdict. Pure functions; docs/method.md gives the method."""

from gitbench.verdict.decide import exit_code
from gitbench.verdict.fidelity_score import DEFAULT_WEIGHTS, fidelity, normalise_weights
from gitbench.verdict.methods import METHOD, METHODS, gates_of_benchmark
from gitbench.verdict.paired import PairedVerdict, paired_verdict
from gitbench.verdict.plan_checks import floor_warning, plan_problems
from gitbench.verdict.power import power_note
from gitbench.verdict.sentence import findings_sentence, verdict_sentence
from gitbench.verdict.stopping import StoppingRule
from gitbench.verdict.trial import Trial

__all__ = [
    "DEFAULT_WEIGHTS",
    "METHOD",
    "METHODS",
    "PairedVerdict",
    "StoppingRule",
    "Trial",
    "exit_code",
    "fidelity",
    "findings_sentence",
    "floor_warning",
    "gates_of_benchmark",
    "normalise_weights",
    "paired_verdict",
    "plan_problems",
    "power_note",
    "verdict_sentence",
]
