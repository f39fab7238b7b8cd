"""The second step: score each reply as it arrives."""

from collections.abc import Generator, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from gitbench import scorers
from gitbench.errors import CallError
from gitbench.format.reply import Reply
from gitbench.format.results import Result, Score, replies_in
from gitbench.ledger.verify.results import score_changes
from gitbench.run.calls import Calls
from gitbench.run.collect import Collected, Task
from gitbench.run.executor import run_all
from gitbench.run.masking import without_quotes
from gitbench.run.recordings.recording import reply_fields


class Scored(NamedTuple):
    task: Task
    result: Result


def score(
    collected: Iterable[Collected], calls: Calls, ahead: int | None = None
) -> Generator[Scored, None, None]:
    """In this thread, unless there is a judge to wait for."""
    setup = calls.setup
    helpers = setup.helpers(calls.ask_judge if setup.judge else None)
    jobs = setup.jobs(setup.judge) if setup.judge else 1
    return run_all(collected, partial(_score_one, calls, helpers), jobs, calls.cancel, ahead=ahead)


def _score_one(calls: Calls, helpers: scorers.Helpers, collected: Collected) -> Scored:
    task, replies = collected.task, collected.replies
    fields: dict[str, Any] = {"id": task.probe.id, "repeat": task.repeat, "error": collected.error}
    fields["rescored"] = _moved_by_todays_scorers(task)
    try:
        if collected.held is not None:
            fields |= _score_with_secret(calls, helpers, collected, collected.held)
        elif replies:
            fields |= reply_fields(replies)
            fields["masked"] = collected.masked or _resumes_a_masked_reply(
                calls, task, len(replies)
            )
            if collected.error is None:
                given = collected.score or _grade(calls, helpers, task, "after", replies_in(fields))
                fields |= given.__dict__
        if replies and _is_paid_for(task):
            fields["rescored"] = (
                _grade_registered(calls, helpers, task, fields) or fields["rescored"]
            )
    except CallError as failure:
        fields = {name: value for name, value in fields.items() if name not in Score.model_fields}
        fields["error"] = calls.failed(failure)
    return Scored(task, Result.model_validate(fields))


def _resumes_a_masked_reply(calls: Calls, task: Task, turns: int) -> bool:
    checkpoint = calls.checkpoint
    return checkpoint.resumed and any(checkpoint.is_masked(task.key(n)) for n in range(turns))


def _score_with_secret(
    calls: Calls, helpers: scorers.Helpers, collected: Collected, held: int
) -> dict[str, Any]:
    """The true replies' score, with their masked copies unless a verifier would then get another.

    Replies that stay true are never journalled, and seal their record.
    """
    task, checkpoint = collected.task, calls.checkpoint
    masked = list(map(calls.setup.secrets.masked, collected.replies))
    true_fields, masked_fields = reply_fields(collected.replies), reply_fields(masked)
    given = scorers.score_replies(task.probe, replies_in(true_fields), helpers)
    if task.probe.scoring.trusted:
        given = without_quotes(given)
        checkpoint.keep_score(task.key("after"), given)
    else:
        of_masked = scorers.score_replies(task.probe, replies_in(masked_fields), helpers)
        if any(score_changes(given, of_masked, "")):
            return true_fields | given.__dict__
        given = of_masked
    for step in range(held, len(masked)):
        checkpoint.keep_reply(task.key(step), masked[step], masked=True)
    return masked_fields | given.__dict__ | {"masked": True}


def _grade_registered(
    calls: Calls, helpers: scorers.Helpers, task: Task, fields: dict[str, Any]
) -> Score | None:
    """Nothing shows that a judge or function is what it was, so it scores both sides."""
    registered = task.registered
    if registered is None or registered.error is not None or registered.masked:
        return None
    if registered.replies() == replies_in(fields) and not fields.get("masked"):
        return Result.model_validate(fields).as_score()
    return _grade(calls, helpers, task, "before", registered.replies())


def _is_paid_for(task: Task) -> bool:
    return any(rule.needs in ("judge", "function") for rule in task.probe.scoring.rules())


def _grade(
    calls: Calls, helpers: scorers.Helpers, task: Task, side: str, replies: Sequence[Reply]
) -> Score:
    if not task.probe.scoring.trusted:
        return scorers.score_replies(task.probe, replies, helpers)
    checkpoint, key = calls.checkpoint, task.key(side)
    if given := checkpoint.score(key):
        return given
    given = scorers.score_replies(task.probe, replies, helpers)
    if _is_paid_for(task):
        given = calls.setup.secrets.masked_score(given)
        checkpoint.keep_score(key, given)
    return given


def _moved_by_todays_scorers(task: Task) -> Score | None:
    stored, today = task.registered, task.registered_today
    if stored and today and stored is not today and any(score_changes(stored, today, "")):
        return today.as_score()
    return None
