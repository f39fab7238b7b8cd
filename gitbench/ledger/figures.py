"""The figures that a record stores, from its scores. Writers and verifiers both get them here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gitbench import verdict
from gitbench.format.evidence import Evidence
from gitbench.format.figures import Dimension, Findings, Flip
from gitbench.format.measurements import Baseline, Benchmark, Control
from gitbench.format.reply import ToolCall
from gitbench.format.results import Result
from gitbench.text import clip
from gitbench.verdict.gates.must_pass import count_failed

STORED_FLIPS = 1_000
STORED_OUTPUT = 2_000
LONG_FLIPS = 10
SHORT_OUTPUT = 100
"""For the flips after the long ones. Every clone reads every record, so a record is kept small."""


@dataclass(frozen=True)
class Paired:
    """Two runs, analysed."""

    findings: Findings
    """With every flip whole."""
    complete: bool
    before: Sequence[Result]
    fields: dict[str, Any]
    """What a comparison record stores of this. `persona` holds the derived keys only."""


def baseline_figures(
    method: int, evidence: Evidence, weights: Mapping[Dimension, float] | None
) -> dict[str, Any]:
    """A registration's figures or, given weights, a benchmark's."""
    probes, results, aggregate = (
        evidence.probes,
        evidence.results,
        verdict.METHODS[method].aggregate,
    )
    fields: dict[str, Any] = {"aggregate": aggregate(probes, results)}
    if weights is not None:
        fields |= dict(verdict.fidelity(probes, results, weights))
        fields["n_must_pass_failed"] = count_failed(probes, results)
        fields["control"] = None
        if control := evidence.control:
            known = sorted({result.id for result in control if result.score})
            fields["control"] = Control(dmr=aggregate(probes, control).mean, known=known)
    return fields


def comparison_figures(
    method: int,
    trial: verdict.Trial,
    baseline: Baseline,
    before: Sequence[Result],
    after: Sequence[Result],
) -> Paired:
    """`before` is the trial's registered results, with the scores that are to count."""
    findings, complete = verdict.METHODS[method].analyse(trial, before, after)
    persona = None
    if isinstance(baseline, Benchmark):
        persona = {
            "before": verdict.fidelity(trial.probes, before, baseline.weights),
            "after": verdict.fidelity(trial.probes, after, baseline.weights),
        }
    pairs = zip(trial.registered, before, strict=True)
    fields = findings.__dict__ | {
        "flips": _stored_flips(method, findings.flips),
        "n_rescored": sum(stored.score != counted.score for stored, counted in pairs),
        "persona": persona,
    }
    return Paired(findings, complete, before, fields)


def _stored_size(calls: Sequence[ToolCall]) -> int:
    return sum(len(call.model_dump_json(indent=1).encode()) for call in calls)


def _stored_flips(method: int, flips: Sequence[Flip]) -> list[Flip]:
    long = STORED_FLIPS if method == 1 else LONG_FLIPS
    return [
        _excerpt(flip, STORED_OUTPUT if place < long else SHORT_OUTPUT)
        for place, flip in enumerate(flips[:STORED_FLIPS])
    ]


def _excerpt(flip: Flip, characters: int) -> Flip:
    """A flip of bounded size. The results hold the whole of it."""
    update: dict[str, Any] = {}
    for name, value in flip:
        if name.endswith("_output") and len(value) > characters:
            update[name] = clip(value, characters)
        elif name.endswith("_tool_calls") and _stored_size(value) > STORED_OUTPUT:
            update[name] = []
    return flip.model_copy(update=update) if update else flip
