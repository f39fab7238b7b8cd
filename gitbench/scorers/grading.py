"""Scoring replies, for a run and for the library's `score`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from gitbench.errors import ProbeError, UsageError
from gitbench.format.probe import Probe
from gitbench.format.probe_faults import explain
from gitbench.format.reply import Reply
from gitbench.format.results import Score
from gitbench.format.scoring import Scoring
from gitbench.scorers.base import Helpers
from gitbench.scorers.protocols import Embedder, Judge
from gitbench.scorers.registry import parse_scoring, scorer_of

NO_HELPERS = Helpers()


def score(
    scoring: Mapping[str, Any] | Scoring,
    output: str | Reply,
    *,
    prompt: str = "",
    judge: Judge | None = None,
    embedder: Embedder | None = None,
    system: str | None = None,
    scorers: Mapping[str, Callable[..., Any]] | None = None,
) -> Score:
    """Score one raw reply by a probe's `scoring` object.

    Raises UsageError for a faulty `scoring` or a missing judge, embedder or function in `scorers`,
    and CallError when no score can be given, as for an unreadable verdict.
    """
    if not isinstance(output, str | Reply) or not isinstance(prompt, str):
        raise UsageError("output and prompt must be strings. Pass the reply's text.")
    if isinstance(scoring, Scoring):
        scoring = scoring.model_dump(by_alias=True, exclude_defaults=True)
    given = dict(scoring) if isinstance(scoring, Mapping) else scoring
    try:
        fields = {"id": "-", "prompt": "-", "scoring": given}
        probe = Probe.model_validate(fields, context=parse_scoring)
    except ValidationError as error:
        raise ProbeError(explain(error)) from None
    reply = Reply(output) if isinstance(output, str) else output
    helpers = Helpers(judge, embedder, scorers or {}, system)
    return score_replies(probe.model_copy(update={"prompt": prompt}), [reply], helpers)


def score_replies(probe: Probe, replies: Sequence[Reply], helpers: Helpers = NO_HELPERS) -> Score:
    """Score a conversation, given one reply for each entry of `probe.script()`."""
    if probe.turns or len(replies) != 1:
        script = probe.script()
        if len(replies) != len(script):
            raise UsageError(f"Probe {probe.id!r} takes {len(script)} replies, not {len(replies)}.")
        replies = [reply for reply, (_, scored) in zip(replies, script, strict=True) if scored]
    if len(replies) == 1:
        return scorer_of(probe).grade(replies[0], probe, helpers)
    return scorer_of(probe).grade_all(replies, probe, helpers)
