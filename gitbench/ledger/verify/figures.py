"""Whether a measurement's figures follow from its outputs (rule 6). Nothing here does I/O."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from gitbench import verdict
from gitbench.errors import GitbenchError
from gitbench.format.codec import Evidence
from gitbench.format.measurements import Benchmark, Comparison, Measured, Refusal, Registration
from gitbench.format.probe import Probe
from gitbench.format.results import Result
from gitbench.ledger.faults import Fault
from gitbench.ledger.verify import recompute
from gitbench.version import RULES


@dataclass(frozen=True)
class Audited:
    """A measurement, worked out again under today's rules."""

    commit: str
    record: Registration | Benchmark | Comparison
    stored: Evidence
    today: Evidence
    paired: recompute.Paired | None = None
    differences: list[recompute.Difference] = field(default_factory=list)
    """Empty unless the record, or its baseline, was made under other rules."""


def audit_baseline(commit: str, record: Registration | Benchmark, stored: Evidence) -> Audited:
    _check_results(record, stored.probes, stored.results)
    weights = None
    if isinstance(record, Benchmark):
        weights = record.weights
        recall = [p for p in stored.probes if record.control and p.dimension == "dmr"]
        _check_results(record, recall, stored.control)
        _check_weights(record, stored)
    today = _rescore(record, stored)
    moved = [
        *recompute.moved_scores(stored, today),
        *recompute.moved_figures(record, recompute.baseline_fields(today, weights)),
    ]
    return Audited(commit, record, stored, today, None, _allowed(record, moved))


def audit_comparison(
    commit: str, record: Comparison, stored: Evidence, against: Audited
) -> Audited:
    baseline, probes = against.record, stored.probes
    assert not isinstance(baseline, Comparison)
    if record.probe_set_digest != baseline.probe_set_digest:
        raise Fault(6, "the comparison is marked valid, but its digest is not its registration's")
    if (record.judge, record.embedder) != (baseline.judge, baseline.embedder):
        raise Fault(6, "the comparison's judge or embedding model is not its registration's")
    asked: Sequence[Probe] = probes
    if record.plan.sequential:
        if record.n_run < len(probes) and record.verdict == "inconclusive":  # Under any rules.
            raise Fault(6, "the sequential run stopped before it had a verdict")
        asked = verdict.sequential_order(probes, against.commit)[: max(record.n_run, 1)]
    _check_results(record, asked, stored.results)
    today = _rescore(record, stored)
    paired = recompute.pair(against.commit, baseline, against.stored, against.today, today.results)
    moved = [
        *recompute.moved_scores(stored, today),
        *recompute.moved_figures(record, paired.fields),
    ]
    if record.persona and isinstance(baseline, Benchmark):
        changed = record.persona.constitution_sha256 != baseline.constitution_sha256
        if changed != record.persona.constitution_changed:
            raise Fault(6, "constitution_changed does not follow from the two hashes")
    return Audited(commit, record, stored, today, paired, _allowed(record, moved))


def audit_refusal(record: Refusal, registered_digest: str) -> None:
    if record.registered_probe_set_digest != registered_digest:
        raise Fault(6, "the refusal misstates its registration's digest")
    if record.current_probe_set_digest == registered_digest:
        raise Fault(6, "the refusal names the same digest twice")


def _rescore(record: Measured, stored: Evidence) -> Evidence:
    if record.probe_set_digest != stored.probes.digest:
        raise Fault(6, "the digest is not that of the stored probes")
    try:
        return recompute.rescore(stored)
    except GitbenchError as error:
        raise Fault(6, f"a stored reply cannot be scored: {error}") from None


def _allowed(record: Measured, moved: list[recompute.Difference]) -> list[recompute.Difference]:
    if moved and record.rules == RULES:
        moved.sort(key=lambda difference: difference.figure != "verdict")
        shown = "; ".join(f"{d.figure} is {d.stored}, not {d.today}" for d in moved[:4])
        raise Fault(6, f"the figures do not follow from the outputs: stored {shown}")
    return moved


def _check_weights(record: Benchmark, stored: Evidence) -> None:
    dimensions = {str(probe.dimension) for probe in stored.probes}
    weights = record.weights.values()
    if dimensions != set(record.weights) or min(weights) < 0 or abs(sum(weights) - 1) > 1e-6:
        raise Fault(6, "the weights do not fit the dimensions that were run")


def _check_results(record: Measured, asked: Sequence[Probe], results: Sequence[Result]) -> None:
    repeats = record.plan.repeats
    by_id = {probe.id: probe for probe in asked}
    lines = {(r.id, r.repeat) for r in results if r.id in by_id and r.repeat < repeats}
    if not len(lines) == len(results) == len(asked) * repeats:
        raise Fault(
            6,
            f"the results must hold one line for each probe and repeat, {len(asked) * repeats} "
            f"in all, but {len(lines)} of their {len(results)} lines are such",
        )
    if any((a.id, a.repeat) > (b.id, b.repeat) for a, b in pairwise(results)):
        raise Fault(6, "the results are not sorted by id and repeat")
    for result in results:
        probe = by_id[result.id]
        if result.output is None:
            continue
        if (probe.turns or result.earlier) and len(result.earlier) != len(probe.script()) - 1:
            raise Fault(6, f"the result of {result.id} lacks a reply for each turn")
        judged = probe.scoring.type == "judge" and isinstance(record, Comparison)
        if result.rejudged and not judged:
            raise Fault(6, f"the result of {result.id} is judged again, but has no judge")
        if probe.scoring.trusted and result.score is not None:
            scores = [result.score, *([result.rejudged.score] if result.rejudged else [])]
            if not all(probe.scoring.lowest <= score <= 1 for score in scores):
                raise Fault(6, f"the score of {result.id} is outside its scorer's range")
