"""Today's scores for stored replies, wherever they need no judge, embedder or function.

A reply's number is its place among the results, followed by the control's.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from gitbench import scorers
from gitbench.errors import CallError, GitbenchError
from gitbench.format.evidence import Evidence
from gitbench.format.probe import Probe
from gitbench.format.results import Result, Score
from gitbench.ledger.faults import Fault
from gitbench.ledger.verify.results import ScorerVersions

if TYPE_CHECKING:
    from gitbench.ledger.verify.workers import Workers

Rescore = Callable[[Evidence, ScorerVersions], Evidence]

_BATCH = 200


def score_again(
    stored: Evidence, versions: ScorerVersions, workers: "Workers | None" = None
) -> Evidence:
    probes, results = stored.probes.by_id, [*stored.results, *stored.control]
    asked = [(number, probes[result.id], result) for number, result in enumerate(results)]
    batches = [asked[start : start + _BATCH] for start in range(0, len(asked), _BATCH)]
    scores = {}
    for found in (workers.map if workers else map)(_other_scores, batches):
        for number, score in found.items():
            if isinstance(score, Score):
                scores[number] = score
            elif versions.is_todays(results[number].id):
                raise Fault(6, f"a stored reply cannot be scored: {score}")
    return with_scores(stored, scores)


def _other_scores(batch: Sequence[tuple[int, Probe, Result]]) -> dict[int, Score | str]:
    """Each score that is not the stored one, prose included, or why there is none."""
    found: dict[int, Score | str] = {}
    for number, probe, result in batch:
        if probe.scoring.trusted or not (replies := result.replies()):
            continue
        try:
            score = scorers.score_replies(probe, replies)
        except GitbenchError as error:
            if not (isinstance(error, CallError) and result.error is not None):
                found[number] = str(error)
        else:
            if not score.__dict__.items() <= result.__dict__.items():
                found[number] = score
    return found


def with_scores(stored: Evidence, scores: Mapping[int, Score]) -> Evidence:
    results, first_control = [*stored.results, *stored.control], len(stored.results)
    for number, score in scores.items():
        results[number] = results[number].with_score(score)
    return Evidence(stored.probes, results[:first_control], results[first_control:])


def changed_scores(stored: Evidence, today: Evidence) -> dict[int, Score]:
    """The scores that `with_scores` put in."""
    pairs = zip([*stored.results, *stored.control], [*today.results, *today.control], strict=True)
    changed = {number: now.as_score() for number, (was, now) in enumerate(pairs) if was is not now}
    return {number: score for number, score in changed.items() if score}
