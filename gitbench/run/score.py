"""The second step: score each reply as it arrives."""

from collections.abc import Generator, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from gitbench import scorers
from gitbench.errors import CallError
from gitbench.format.reply import Reply
from gitbench.format.results import Result, Score, Usage
from gitbench.ledger.verify.results import score_changes
from gitbench.run.calls import Calls
from gitbench.run.collect import Collected, Task
from gitbench.run.executor import run_all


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
    task, replies, error = collected
    fields: dict[str, Any] = {"id": task.probe.id, "repeat": task.repeat, "error": error}
    fields["rescored"] = _moved_by_todays_scorers(task)
    if replies:
        fields |= _reply_fields(replies)
        # Scorers get what the record will hold, so that a verifier gives them the same.
        replies = Result.model_construct(**fields).replies()
        try:
            given = _grade(calls, helpers, task, "after", replies)
            if _is_paid_for(task) and task.registered and task.registered.error is None:
                # Nothing shows that a judge or function is what it was, so it scores both sides.
                registered = task.registered.replies()
                if registered == replies:
                    fields["rescored"] = given
                else:
                    fields["rescored"] = _grade(calls, helpers, task, "before", registered)
            fields |= given.__dict__
        except CallError as failure:
            fields["error"] = calls.failed(failure)
    return Scored(task, Result.model_validate(fields))


def _is_paid_for(task: Task) -> bool:
    return task.probe.scoring.uses("judge") or task.probe.scoring.uses("function")


def _grade(
    calls: Calls, helpers: scorers.Helpers, task: Task, side: str, replies: Sequence[Reply]
) -> Score:
    if not _is_paid_for(task):
        return scorers.score_replies(task.probe, replies, helpers)
    given = calls.checkpoint.score(task.key(side))
    if given is None:
        given = scorers.score_replies(task.probe, replies, helpers)
        calls.checkpoint.keep_score(task.key(side), given)
    return given


def _moved_by_todays_scorers(task: Task) -> Score | None:
    stored, today = task.registered, task.registered_today
    if stored and today and stored is not today and any(score_changes(stored, today, "")):
        return today.as_score()
    return None


def _reply_fields(replies: Sequence[Reply]) -> dict[str, Any]:
    last = replies[-1]
    return {
        "output": last.text,
        "tool_calls": list(last.tool_calls),
        "earlier": [reply.text for reply in replies[:-1]],
        "truncated": any(reply.truncated for reply in replies),
        "refused": last.refused,
        "recorded": any(reply.recorded for reply in replies),
        "usage": Usage.of(replies),
    }
