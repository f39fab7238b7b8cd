"""From a probe's `scoring` to its scorer."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import Any

from gitbench.errors import ProbeError, UsageError
from gitbench.format.probe import Probe
from gitbench.format.results import Score
from gitbench.format.scorings import Calibration, Judged, Scoring, Similarity
from gitbench.importers.probe_file import load_probes
from gitbench.scorers.protocols import Embedder, Judge
from gitbench.scorers.scores import mark
from gitbench.scorers.similarity import closeness
from gitbench.scorers.terminal_output import visible


def score(
    scoring: Mapping[str, Any] | Scoring,
    output: str,
    *,
    prompt: str = "",
    judge: Judge | None = None,
    embedder: Embedder | None = None,
    system: str | None = None,
) -> Score:
    """Score one raw reply by a probe's `scoring` object.

    Raises UsageError for a faulty `scoring` or a missing judge or embedder, and CallError when
    no score can be given, as for an unreadable verdict.
    """
    if not isinstance(output, str) or not isinstance(prompt, str):
        raise UsageError("output and prompt must be strings. Pass the reply's text.")
    return _score_all(_parsed(scoring), [output], prompt, judge, embedder, system)


def score_replies(
    probe: Probe,
    replies: Sequence[str],
    *,
    judge: Judge | None = None,
    embedder: Embedder | None = None,
    system: str | None = None,
) -> Score:
    """Score a conversation, given one reply for each entry of `probe.script()`."""
    if probe.turns or len(replies) != 1:
        script = probe.script()
        if len(replies) != len(script):
            raise UsageError(f"Probe {probe.id!r} takes {len(script)} replies, not {len(replies)}.")
        replies = [reply for reply, (_, scored) in zip(replies, script, strict=True) if scored]
    question = probe.prompt
    if probe.turns and isinstance(probe.scoring, Judged):
        question = "\n\n".join([*probe.turns, probe.prompt])
    return _score_all(probe.scoring, replies, question, judge, embedder, system)


def _parsed(scoring: Mapping[str, Any] | Scoring) -> Scoring:
    if not isinstance(scoring, Mapping) and hasattr(scoring, "lowest"):
        return scoring
    given = dict(scoring) if isinstance(scoring, Mapping) else scoring
    try:
        return load_probes([{"id": "-", "prompt": "-", "scoring": given}])[0].scoring
    except ProbeError as error:
        raise ProbeError([line.removeprefix("probe 1: ") for line in error.problems]) from None


def _score_all(
    scoring: Scoring,
    replies: Sequence[str],
    prompt: str,
    judge: Judge | None,
    embedder: Embedder | None,
    system: str | None,
) -> Score:
    if isinstance(scoring, Similarity):
        reference = scoring.reference or system
        if embedder is None:
            raise UsageError("A similarity probe needs an embedder. Pass one from load_embedder().")
        if not reference:
            raise UsageError("A similarity probe needs scoring.reference or a system prompt.")
        return closeness(embedder, reference, [visible(reply) for reply in replies])
    scores = [_score_one(scoring, visible(reply), prompt, judge) for reply in replies]
    if len(scores) == 1:
        return scores[0]
    worst = min(scores, key=lambda each: each.score)
    points = [each.score for each in scores]
    reason = f"mean of {', '.join(f'{point:g}' for point in points)}; the lowest: {worst.reason}"
    return mark(math.fsum(points) / len(points), worst.extracted, reason, worst.outcome)


def _score_one(scoring: Scoring, seen: str, prompt: str, judge: Judge | None) -> Score:
    if not seen:
        return mark(
            0, None, "the reply is empty", "empty" if type(scoring) is Calibration else None
        )
    if type(scoring) is not Judged:
        return _grader(scoring.type)(scoring, seen, prompt)
    if judge is None:
        raise UsageError("A judge probe needs a judge. Give --judge-cmd or --judge-url.")
    from gitbench.scorers.judge import ask_judge

    return ask_judge(judge, scoring.rubric, seen, prompt)


@cache
def _grader(kind: str) -> Callable[[Any, str, str], Score]:
    """A scorer's module is imported on first use, so that a run pays only for those it needs."""
    module = import_module(f"gitbench.scorers.{kind}")
    grade: Callable[[Any, str, str], Score] = module.grade
    return grade
