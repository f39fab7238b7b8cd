"""A run's way to its model and judge. Once either is out of reach, no more calls are made."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, Self

from gitbench.errors import CallError, RunnerError
from gitbench.format.chat import Message, Tool
from gitbench.format.reply import Reply
from gitbench.run.checkpoint import Checkpoint
from gitbench.run.retry import Caller
from gitbench.run.served import OneModel, check_served_before
from gitbench.run.setup import Setup


class Calls:
    """Safe to use from many threads. Leaving it ends the calls that are still in flight."""

    def __init__(self, setup: Setup, checkpoint: Checkpoint) -> None:
        self.setup, self.checkpoint = setup, checkpoint
        mixed = setup.options.get("allow_mixed_models", False)
        self._one_model = OneModel(checkpoint.journal, mixed=mixed)
        if setup.recording:  # The recording has them still, and they were never calls.
            checkpoint.replies = [reply for reply in checkpoint.replies if not reply.recorded]
        for reply in checkpoint.replies:
            self._one_model.check("model", reply)
        shared: dict[str, Any] = {
            "timeout": setup.options.get("timeout"),
            "secrets": setup.secrets.known,
            "patient": checkpoint.resumed or setup.options.get("allow_errors", False),
        }
        self._model = Caller(setup.model, setup.jobs(setup.model), verbatim=True, **shared)
        self._judge = None
        if setup.judge:
            self._judge = Caller(setup.judge, setup.jobs(setup.judge), role="judge", **shared)
        self._callers = [caller for caller in (self._model, self._judge) if caller]
        self._exits = ExitStack()
        self.stopped: RunnerError | None = None
        """Why no more calls are being made."""
        self.judge_seconds: list[float] = []
        """How long each of the judge's replies took."""
        self.details: dict[str, str] = {}
        """For each kind of error, what only the user may see."""

    def __enter__(self) -> Self:
        for caller in self._callers:
            self._exits.enter_context(caller)
        return self

    def __exit__(self, *exception: object) -> None:
        self._exits.close()

    def cancel(self) -> None:
        for caller in self._callers:
            caller.cancel()

    def ask_model(self, messages: Sequence[Message], tools: Sequence[Tool]) -> Reply:
        """The reply as it was given, even where it holds a secret."""
        reply = self._ask(self._model, messages, tools)
        self._one_model.check("model", reply)
        if recording := self.setup.recording:
            assert recording.source is not None
            check_served_before(reply, recording.source)
            return replace(reply, recorded=False)  # Only the earlier record's replies are that.
        return reply

    def ask_judge(self, prompt: str) -> str:
        assert self._judge is not None
        prompt = self.setup.secrets.for_judge(prompt)
        try:
            reply = self._ask(self._judge, [{"role": "user", "content": prompt}], ())
        except CallError as error:
            raise CallError(f"judge: {error}", error.detail) from None
        self._one_model.check("judge", reply)
        self.judge_seconds.append(reply.seconds)
        return reply.text

    def failed(self, error: CallError) -> str:
        """Keep an error's private detail. Returns what may be published."""
        self.details.setdefault(str(error), error.detail)
        return str(error)

    def _ask(self, caller: Caller, messages: Sequence[Message], tools: Sequence[Tool]) -> Reply:
        # After a stop the remaining tasks still run, to collect what the checkpoint has for them.
        if self.stopped is None:
            try:
                return caller.ask(messages, tools)
            except RunnerError as error:
                self.stopped = self.stopped or error
        raise CallError("the run stopped before this was answered")
