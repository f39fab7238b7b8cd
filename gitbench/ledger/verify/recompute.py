"""The figures that follow from raw outputs under today's rules.

Writers, verifiers and readers all get their figures here, so they cannot disagree.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from gitbench import scorers, verdict
from gitbench.errors import CallError
from gitbench.format.codec import Evidence
from gitbench.format.figures import Dimension, Findings, Flip
from gitbench.format.measurements import Baseline, Benchmark, Control
from gitbench.format.model import Model
from gitbench.format.probe import ProbeSet
from gitbench.format.results import Result, Score
from gitbench.text import clip

TOLERANCE = 1e-9
STORED_FLIPS = 1_000
STORED_OUTPUT = 2_000


class Difference(Model):
    """A stored figure that today's rules give another value."""

    figure: str
    stored: Any
    today: Any


@dataclass(frozen=True)
class Paired:
    """Two runs, analysed."""

    findings: Findings
    before: Sequence[Result]
    fields: dict[str, Any]
    """What a comparison record stores of this. `persona` holds the derived keys only."""


def with_score(result: Result, score: Score) -> Result:
    return result.model_copy(update={**score.__dict__, "error": None})


def rescore(evidence: Evidence) -> Evidence:
    """The evidence with every score that needs no outside model worked out again."""
    probes = evidence.probes

    def again(result: Result) -> Result:
        probe = probes.by_id[result.id]
        if result.output is None or probe.scoring.trusted:
            return result
        try:
            score = scorers.score_replies(probe, result.replies())
        except CallError:
            if result.error is None:
                raise
            return result
        same = score.__dict__.items() <= result.__dict__.items()
        return result if same else with_score(result, score)

    return Evidence(probes, list(map(again, evidence.results)), list(map(again, evidence.control)))


def baseline_fields(
    evidence: Evidence, weights: Mapping[Dimension, float] | None = None
) -> dict[str, Any]:
    """A registration's figures or, given weights, a benchmark's."""
    probes, results = evidence.probes, evidence.results
    fields: dict[str, Any] = {"aggregate": verdict.aggregate(probes, results)}
    if weights is not None:
        fields |= dict(verdict.fidelity(probes, results, weights))
        fields["control"] = _control(probes, evidence.control) if evidence.control else None
    return fields


def _control(probes: ProbeSet, results: Sequence[Result]) -> Control:
    known = sorted({result.id for result in results if result.score})
    return Control(dmr=verdict.aggregate(probes, results).mean, known=known)


def rejudged(before: Sequence[Result], after: Sequence[Result]) -> Sequence[Result]:
    """The registered results, scored by the judge that scored `after`."""
    scores = {(result.id, result.repeat): result.rejudged for result in after if result.rejudged}
    if not scores:
        return before
    return [with_score(r, s) if (s := scores.get((r.id, r.repeat))) else r for r in before]


def pair(
    commit: str, baseline: Baseline, stored: Evidence, today: Evidence, after: Sequence[Result]
) -> Paired:
    """Compare `after` with the baseline at `commit`, whose evidence is given both ways."""
    probes = today.probes
    before = rejudged(today.results, after)
    findings = verdict.analyse(probes, before, after, baseline.plan, commit)
    persona = None
    if isinstance(baseline, Benchmark):
        persona = {
            "before": verdict.fidelity(probes, before, baseline.weights),
            "after": verdict.fidelity(probes, after, baseline.weights),
        }
    fields = findings.__dict__ | {
        "flips": list(map(_excerpt, findings.flips[:STORED_FLIPS])),
        "n_rescored": sum(a.score != b.score for a, b in zip(stored.results, before, strict=True)),
        "persona": persona,
    }
    return Paired(findings, before, fields)


def _excerpt(flip: Flip) -> Flip:
    if max(len(flip.before_output), len(flip.after_output)) <= STORED_OUTPUT:
        return flip
    outputs = ("before_output", "after_output")
    return flip.model_copy(update={key: clip(getattr(flip, key), STORED_OUTPUT) for key in outputs})


def moved_scores(stored: Evidence, today: Evidence) -> Iterator[Difference]:
    """Each reply whose stored score is not today's."""
    old, new = [*stored.results, *stored.control], [*today.results, *today.control]
    for was, now in zip(old, new, strict=True):
        if was is not now:
            yield from differences(was.score, now.score, f"score of {was.id}")
            yield from differences(was.outcome, now.outcome, f"outcome of {was.id}")


def moved_figures(record: BaseModel, fields: Mapping[str, Any]) -> Iterator[Difference]:
    """Each figure of the record that is not the one in `fields`."""
    for name, value in fields.items():
        stored = getattr(record, name)
        if name == "significance_note":
            continue  # Prose; readers show today's.
        if name == "persona" and stored and value:
            stored = {key: getattr(stored, key) for key in value}
        yield from differences(stored, value, name)


def differences(stored: Any, today: Any, figure: str) -> Iterator[Difference]:
    """Where two values differ by more than platforms round."""
    stored, today = (v.__dict__ if isinstance(v, BaseModel) else v for v in (stored, today))
    if stored == today:
        return
    if isinstance(stored, dict) and isinstance(today, dict):
        for key in stored | today:
            yield from differences(stored.get(key), today.get(key), f"{figure}.{key}")
    elif isinstance(stored, list) and isinstance(today, list):
        if len(stored) != len(today):
            yield Difference(figure=f"number of {figure}", stored=len(stored), today=len(today))
            return
        for index, (was, now) in enumerate(zip(stored, today, strict=True)):
            yield from differences(was, now, f"{figure}.{index}")
    elif not (type(stored) is type(today) is float and abs(stored - today) <= TOLERANCE):
        yield Difference(figure=figure, stored=_brief(stored), today=_brief(today))


def _brief(value: Any) -> Any:
    return "present" if isinstance(value, dict | list) else value
