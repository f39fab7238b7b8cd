"""Whether a measurement's figures follow from its replies (rule 6). Nothing here does I/O.

Figures must follow from the stored scores by the method that the record names, whatever made the
scores. A score must follow from its reply unless another version of its scorer gave it.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from gitbench import verdict
from gitbench.format.differences import Difference, differences
from gitbench.format.evidence import Evidence
from gitbench.format.headline import share_of
from gitbench.format.measurements import Benchmark, Comparison, Measured, Refusal, Registration
from gitbench.format.probe import Probe
from gitbench.format.results import Result, as_rescored
from gitbench.format.run_info import Prices
from gitbench.format.settings import changed_settings
from gitbench.ledger.faults import Fault
from gitbench.ledger.figures import Paired, baseline_figures, comparison_figures
from gitbench.ledger.verify.origins import check_origin
from gitbench.ledger.verify.rescoring import Rescore
from gitbench.ledger.verify.results import (
    DOUBT,
    ScorerVersions,
    check_lines,
    compare_scores,
)

_PROSE = re.compile(r"significance_note|gates\.\d+\.reason")
"""Not compared: readers show their own."""
_SHOWN_TODAY = ("verdict", "aggregate.mean", "aggregate_after.mean", "effect.mean", "mfs")


@dataclass(frozen=True)
class Audited:
    """A measurement whose figures were worked out again."""

    commit: str
    record: Registration | Benchmark | Comparison
    signed: Evidence
    today: Evidence
    """With the scores that today's scorers give."""
    paired: Paired | None = None
    """As signed."""
    differences: list[Difference] = field(default_factory=list)
    """The headline figures, then the scores, that today's scorers would move."""
    newer: str | None = None
    """What this release does not know of the record, so that it cannot be relied on."""

    @property
    def todays_verdict(self) -> str | None:
        moved = (each.today for each in self.differences if each.figure == "verdict")
        return next(moved, self.paired.findings.verdict if self.paired else None)

    @property
    def moved_to(self) -> str | None:
        """What today's scorers give, where they would move any score."""
        return (self.todays_verdict or "other scores") if self.differences else None

    def trial(self, order: int, candidates: int, prices: Prices | None) -> verdict.Trial:
        """A comparison against this baseline."""
        plan, signed = share_of(self.record.plan, candidates), self.signed
        return verdict.Trial(
            signed.probes, plan, self.commit, signed.results, order, self.record.prices, prices
        )


def moved_scores(moved: Sequence[Difference]) -> int:
    """How many of a record's `differences` are replies that score otherwise today."""
    return sum(each.figure not in _SHOWN_TODAY for each in moved)


def audit_baseline(
    commit: str,
    record: Registration | Benchmark,
    stored: Evidence,
    newer: str | None,
    rescore: Rescore,
) -> Audited:
    probes, repeats = stored.probes, record.plan.repeats
    if record.probe_set_digest != probes.digest:
        raise Fault(6, "the digest is not that of the stored probes")
    check_lines(probes, repeats, stored.results)
    check_origin(record, stored.results)
    weights = None
    if isinstance(record, Benchmark):
        weights = record.weights
        recall = [probe for probe in probes if record.control and probe.dimension == "dmr"]
        check_lines(recall, repeats, stored.control)
        _check_weights(record, stored)
    versions = ScorerVersions(probes, record.scorers)
    today = rescore(stored, versions)
    results, moved = compare_scores(stored.results, today.results, versions)
    control, moved_control = compare_scores(stored.control, today.control, versions, " (control)")
    _check_figures(record, baseline_figures(record.method, stored, weights))
    if moved := _without_doubts(moved + moved_control):
        moved = _todays_headline(record, baseline_figures(record.method, today, weights)) + moved
    return Audited(commit, record, Evidence(probes, results, control), today, None, moved, newer)


def audit_comparison(
    commit: str,
    record: Comparison,
    stored: Evidence,
    against: Audited,
    newer: str | None,
    rescore: Rescore,
) -> Audited:
    baseline, probes = against.record, stored.probes
    assert not isinstance(baseline, Comparison)
    _check_same_exam(record, baseline)
    asked: Sequence[Probe] = probes
    if record.plan.sequential:
        ids = {result.id for result in stored.results}
        asked = [probe for probe in probes if probe.id in ids] or probes
    check_lines(asked, record.plan.repeats, stored.results)
    check_origin(record, stored.results, against.signed.results)

    versions = ScorerVersions(probes, record.scorers)
    today = rescore(stored, versions).results
    after, moved = compare_scores(stored.results, today, versions)
    counted = as_rescored(against.signed.results, stored.results)
    before_today = _todays_before(against, counted, stored.results)
    before, moved_before = compare_scores(counted, before_today, versions, " (before)")

    trial = against.trial(record.order, record.candidates, record.prices)
    figures = partial(comparison_figures, record.method, trial, baseline)
    paired = figures(before, after)
    if not paired.complete:
        raise Fault(6, "the sequential run does not end where its stopping rule does")
    _check_figures(record, paired.fields)
    if moved := moved + moved_before:
        headline = _todays_headline(record, figures(before_today, today).fields)
        moved = headline + _without_doubts(moved)
    signed = Evidence(probes, after)
    return Audited(commit, record, signed, Evidence(probes, today), paired, moved, newer)


def _without_doubts(moved: Sequence[Difference]) -> list[Difference]:
    """A score that is only unsure today has not moved, though the verdict may."""
    return [each for each in moved if not each.figure.startswith(DOUBT)]


def _todays_before(
    against: Audited, counted: Sequence[Result], after: Sequence[Result]
) -> list[Result]:
    """Today's score for each registered reply that the comparison used and a verifier can score."""
    probes, asked = against.signed.probes.by_id, {result.id for result in after}
    for result in after:
        scoring = probes[result.id].scoring
        judged = scoring.uses("judge") or scoring.uses("function")
        if result.rescored and scoring.trusted and not judged:
            raise Fault(6, f"the result of {result.id} is judged again, but has no judge")
    return [
        now if was.id in asked and not probes[was.id].scoring.trusted else was
        for was, now in zip(counted, against.today.results, strict=True)
    ]


def _check_same_exam(record: Comparison, baseline: Registration | Benchmark) -> None:
    if record.probe_set_digest != baseline.probe_set_digest:
        raise Fault(6, "the comparison is marked valid, but its digest is not its registration's")
    for name in ("judge", "embedder", "functions"):
        if getattr(record, name) != getattr(baseline, name):
            raise Fault(6, f"the comparison does not have its registration's {name}")
    for name, version in record.scorers.items():
        if version < baseline.scorers.get(name, 0):
            raise Fault(6, f"it names an older version of {name} than its registration does")
    if record.format > 1:
        if record.changed != changed_settings(baseline.runner, record.runner):
            raise Fault(6, "`changed` does not follow from the two runs' settings")
        if not 1 <= record.order <= record.attempt:
            raise Fault(6, "its order is not that of an attempt up to its own")
    if record.persona and isinstance(baseline, Benchmark):
        changed = record.persona.constitution_sha256 != baseline.constitution_sha256
        if changed != record.persona.constitution_changed:
            raise Fault(6, "constitution_changed does not follow from the two hashes")


def _moved_figures(record: Measured, fields: Mapping[str, Any]) -> list[Difference]:
    moved: list[Difference] = []
    for name, value in fields.items():
        stored = getattr(record, name)
        if name == "persona" and stored and value:
            stored = {key: getattr(stored, key) for key in value}
        moved += differences(stored, value, name)
    moved = [each for each in moved if not _PROSE.fullmatch(each.figure)]
    return sorted(moved, key=lambda each: each.figure != "verdict")


def _check_figures(record: Measured, fields: Mapping[str, Any]) -> None:
    if moved := _moved_figures(record, fields):
        shown = "; ".join(f"{d.figure} is {d.stored}, not {d.today}" for d in moved[:4])
        raise Fault(6, f"the figures do not follow from the stored scores: stored {shown}")


def _todays_headline(record: Measured, fields: Mapping[str, Any]) -> list[Difference]:
    return [each for each in _moved_figures(record, fields) if each.figure in _SHOWN_TODAY]


def audit_refusal(record: Refusal, registered_digest: str) -> None:
    if record.registered_probe_set_digest != registered_digest:
        raise Fault(6, "the refusal misstates its registration's digest")
    if record.current_probe_set_digest == registered_digest:
        raise Fault(6, "the refusal names the same digest twice")


def _check_weights(record: Benchmark, stored: Evidence) -> None:
    dimensions = {str(probe.dimension) for probe in stored.probes}
    weights = record.weights.values()
    if dimensions != set(record.weights) or min(weights) < 0 or abs(sum(weights) - 1) > 1e-6:
        raise Fault(6, "the weights do not fit the dimensions that were run")
