"""The first step: ask the model, or read a recording. Nothing after it cares which."""

import json
from collections.abc import Callable, Generator, Iterable
from functools import partial
from typing import Any, NamedTuple

from gitbench import jsonio, scorers
from gitbench.errors import CallError, UnusableReply
from gitbench.format.chat import Message, text_of
from gitbench.format.probe import Probe
from gitbench.format.reply import Reply
from gitbench.format.results import Result, Score
from gitbench.run.calls import Calls
from gitbench.run.checkpoint import without_words
from gitbench.run.executor import run_all

_NOT_ASKED_AGAIN = "That is the model's own answer, so --resume does not ask for another."


class Task(NamedTuple):
    """One repeat of one probe."""

    probe: Probe
    repeat: int = 0
    control: bool = False
    """Asked without the persona's constitution."""
    registered: Result | None = None
    """In a comparison, the registration's result as it is stored."""
    registered_today: Result | None = None
    """The same, as today's scorers score it."""

    def key(self, step: object) -> str:
        """What the checkpoint knows a step of this task by."""
        return f"{int(self.control)} {self.repeat} {step} {self.probe.id}"


class Collected(NamedTuple):
    """The reply to each turn of a task, or why there is none."""

    task: Task
    replies: list[Reply]
    error: str | None = None
    held: int | None = None
    """The first turn that the checkpoint does not have yet, because it holds a secret."""
    score: Score | None = None
    """One that came with the replies, and stands."""
    masked: bool = False
    """A secret was masked in them, after that score was given."""


def collect(
    tasks: Iterable[Task],
    calls: Calls,
    ahead: int | None = None,
    meanwhile: Callable[[], None] | None = None,
) -> Generator[Collected, None, None]:
    """As they arrive or, with `ahead`, in the tasks' order and at most that many early.

    `meanwhile` is called once, if there comes a moment with nothing to do but wait.
    """
    jobs = calls.setup.jobs(calls.setup.model) if calls.setup.asks else 1
    work = partial(_collect_one, calls)
    return run_all(tasks, work, jobs, calls.cancel, ahead=ahead, meanwhile=meanwhile)


def _collect_one(calls: Calls, task: Task) -> Collected:
    setup = calls.setup
    recording = setup.recording
    if recording is None or (setup.asks and (task.probe.id, task.repeat) not in recording.answers):
        return _converse(calls, task)
    recorded, error, score, masked = recording.answer(task.probe.id, task.repeat)
    replies, held = list(recorded), None
    if recording.source is None and setup.secrets.are_in(replies):
        if score or error:
            replies, masked = list(map(setup.secrets.masked, replies)), True
        else:
            held = 0
    if error:
        error = calls.failed(CallError(error))
    elif task.probe.scoring.uses("judge") and score is None and not setup.secrets.are_in(replies):
        # A journal with no reply is dropped, and with it the verdicts that were paid for.
        for step, reply in enumerate(replies):
            if calls.checkpoint.reply(task.key(step)) is None:
                calls.checkpoint.keep_reply(task.key(step), reply)
    return Collected(task, replies, error, held, score, masked)


def _converse(calls: Calls, task: Task) -> Collected:
    probe = task.probe
    messages = _opening(probe, calls.setup.model.system if task.control else calls.setup.system)
    checkpoint, script = calls.checkpoint, probe.script()
    replies: list[Reply] = []
    held = None
    for step, (text, _) in enumerate(script):
        if replies:
            messages.append({"role": "assistant", "content": scorers.visible(replies[-1].text)})
        if text:
            messages.append({"role": "user", "content": text})
        key = task.key(step)
        reply = checkpoint.reply(key)
        if checkpoint.is_masked(key) and not _is_whole(calls, task, step):
            reply = None
        if failure := checkpoint.failure(key):
            return Collected(task, [], calls.failed(CallError(failure, _NOT_ASKED_AGAIN)))
        if reply is None:
            if checkpoint.resumed:
                checkpoint.forget(map(task.key, [*range(step, len(script)), "after"]))
            try:
                reply = calls.ask_model([*messages], _as_stored(probe.tools))
            except CallError as error:
                if isinstance(error, UnusableReply):
                    checkpoint.keep_failure(key, str(error))
                    error.detail += f"\n{_NOT_ASKED_AGAIN}"
                return Collected(task, [], calls.failed(error))
            checkpoint.replies.append(without_words(vars(reply)))
            if held is None and calls.setup.secrets.are_in([reply]):
                held = step
            if held is None:
                checkpoint.keep_reply(key, reply)
        replies.append(reply)
    return Collected(task, replies, held=held)


def _is_whole(calls: Calls, task: Task, step: int) -> bool:
    """Whether all that followed from a masked reply is kept. Nothing may follow from a mask."""
    turns = range(step, len(task.probe.script()))
    if task.probe.scoring.trusted and calls.checkpoint.score(task.key("after")) is None:
        return False
    return all(calls.checkpoint.reply(task.key(turn)) for turn in turns)


def _opening(probe: Probe, run_system: str | None) -> list[Message]:
    """The run's system prompt, then the probe's, as one message; then the probe's history."""
    history = _as_stored(probe.messages)
    prompts = [text for text in (run_system, probe.system) if text]
    if not prompts:
        return history
    if history and history[0]["role"] == "system":
        prompts.append(text_of(history.pop(0)))
    return [{"role": "system", "content": "\n\n".join(prompts)}, *history]


def _as_stored(items: list[dict[str, Any]] | None) -> list[dict[str, Any]]:
    """With sorted keys. A record keeps no other order, and both runs must ask the very same."""
    return json.loads(jsonio.dumps(items)) if items else []
