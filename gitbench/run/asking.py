"""One probe, from its first turn to its score."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from gitbench import scorers
from gitbench.errors import CallError, RunnerError
from gitbench.format.chat import Message
from gitbench.format.probe import Probe
from gitbench.format.reply import Reply
from gitbench.format.results import Result, Score
from gitbench.run.checkpoint import Checkpoint
from gitbench.run.retry import Caller


class Task(NamedTuple):
    probe: Probe
    repeat: int
    control: bool = False
    """Asked without the system prompt."""
    before: Result | None = None
    """The registered reply, in a comparison."""

    def key(self, step: object) -> str:
        return f"{int(self.control)} {self.repeat} {step} {self.probe.id}"


class Asker:
    """Safe to call from many threads."""

    def __init__(
        self,
        checkpoint: Checkpoint,
        model: Caller,
        judge: Caller | None,
        embedder: scorers.Embedder | None,
        system: str | None,
    ) -> None:
        self._checkpoint = checkpoint
        self._model = model
        self._judge = judge
        self._embedder = embedder
        self._system = system
        self.stopped: RunnerError | None = None
        """Why no more calls are being made, once the model or judge is out of reach."""
        self.details: dict[str, str] = {}
        """For each kind of error, what only the user may see."""

    def cancel(self) -> None:
        for caller in filter(None, (self._model, self._judge)):
            caller.cancel()

    def _call(self, caller: Caller, messages: Sequence[Message]) -> Reply:
        # After a stop the remaining tasks still run, to collect what the journal holds for them.
        if self.stopped is None:
            try:
                return caller.ask(messages)
            except RunnerError as error:
                self.stopped = self.stopped or error
        raise CallError("the run stopped before this was answered")

    def _ask_judge(self, prompt: str) -> str:
        assert self._judge is not None
        try:
            reply = self._call(self._judge, [{"role": "user", "content": prompt}])
        except CallError as error:
            raise CallError(f"judge: {error}", error.detail) from None
        self._checkpoint.check_served("judge", reply)
        return reply.text

    def _converse(self, task: Task) -> list[Reply]:
        messages: list[Message] = []
        if self._system and not task.control:
            messages.append({"role": "system", "content": self._system})
        replies: list[Reply] = []
        for step, (text, _) in enumerate(task.probe.script()):
            if replies:
                messages.append({"role": "assistant", "content": scorers.visible(replies[-1].text)})
            messages.append({"role": "user", "content": text})
            ask = partial(self._call, self._model, [*messages])
            replies.append(self._checkpoint.reply(task.key(step), ask))
        return replies

    def _score(self, task: Task, side: str, texts: list[str]) -> Score:
        probe, replies = task.probe, list(map(Reply, texts))
        if probe.scoring.type == "judge":
            judged = partial(
                scorers.score_replies, probe, replies, scorers.Helpers(self._ask_judge)
            )
            return self._checkpoint.verdict(task.key(side), judged)
        if probe.scoring.type == "similarity":
            system = self._system or self._model.runner.system
            return scorers.score_replies(
                probe, replies, scorers.Helpers(embedder=self._embedder, system=system)
            )
        return scorers.score_replies(probe, replies)

    def _rejudge(self, task: Task, texts: list[str], score: Score) -> Score | None:
        """Judge the registered reply too: nothing shows that a judge is what it was last week."""
        before = task.before
        if task.probe.scoring.type != "judge" or before is None or before.error is not None:
            return None
        registered = [*before.earlier, before.output or ""]
        return score if registered == texts else self._score(task, "before", registered)

    def __call__(self, task: Task) -> tuple[Task, Result]:
        fields: dict[str, object] = {"id": task.probe.id, "repeat": task.repeat}
        try:
            replies = self._converse(task)
            texts = [reply.text for reply in replies]
            fields |= {
                "output": texts[-1],
                "earlier": texts[:-1],
                "truncated": any(reply.truncated for reply in replies),
                "refused": replies[-1].refused,
            }
            score = self._score(task, "after", texts)
            fields |= {"rejudged": self._rejudge(task, texts, score), **score.__dict__}
        except CallError as error:
            fields["error"] = str(error)
            self.details.setdefault(str(error), error.detail)
        return task, Result.model_validate(fields)
