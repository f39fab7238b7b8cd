"""Scores from 0 to 1, whatever each scorer's own range. A record stores them in that range."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from gitbench.api.view import View
from gitbench.format.measurements import Baseline, Comparison
from gitbench.format.probe import ProbeSet
from gitbench.format.results import Result
from gitbench.verdict.pairs import unit_score


class Runs(NamedTuple):
    """The two sides of a comparison."""

    probes: ProbeSet
    before: Sequence[Result]
    after: Sequence[Result]


def runs_of(view: View) -> Runs | None:
    if view.audited and view.audited.paired:
        signed = view.audited.signed
        return Runs(signed.probes, view.audited.paired.before, signed.results)
    return None


def by_probe(results: Sequence[Result]) -> dict[str, list[Result]]:
    grouped = defaultdict(list)
    for result in results:
        grouped[result.id].append(result)
    return dict(grouped)


def unit_scores(probes: ProbeSet, results: Sequence[Result]) -> dict[str, float]:
    """Of each answered probe."""
    by_id = probes.by_id
    scores = {name: unit_score(by_id[name], repeats) for name, repeats in by_probe(results).items()}
    return {name: score for name, score in scores.items() if score is not None}


def paired_scores(runs: Runs) -> tuple[Mapping[str, float], Mapping[str, float]]:
    """Before and after, of the probes that were answered on both sides."""
    before, after = unit_scores(runs.probes, runs.before), unit_scores(runs.probes, runs.after)
    both = [name for name in after if name in before]
    return {name: before[name] for name in both}, {name: after[name] for name in both}


def unit_mean(view: View) -> float | None:
    """The signed mean score. None where only evidence that was not read could give it."""
    record = view.record
    if not isinstance(record, Baseline | Comparison):
        return None
    run = record.aggregate if isinstance(record, Baseline) else record.aggregate_after
    calibration = run.by_type.get("calibration")  # The one scorer that goes down to -1.
    if run.mean is None or calibration is None or calibration.mean is None:
        return run.mean
    if not run.n_errors or calibration.n == run.n:
        return run.mean + (1 - calibration.mean) / 2 * calibration.n / max(run.n, 1)
    if view.audited is None:
        return None
    return fmean(unit_scores(view.audited.signed.probes, view.audited.signed.results).values())
