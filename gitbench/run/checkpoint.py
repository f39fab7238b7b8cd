"""What a run has got so far. Whatever an earlier part of it got is not asked for again."""

import statistics
import threading
from dataclasses import replace
from typing import Any, Self

from gitbench.errors import GitbenchError, UsageError
from gitbench.format.record import now
from gitbench.format.reply import Reply, ToolCall
from gitbench.format.results import Score, Usage
from gitbench.format.run_info import Cost, Part
from gitbench.run.journal import Journal
from gitbench.text import count, one_line


class Checkpoint:
    """Leaving it drops the journal, unless the run failed with replies worth keeping."""

    def __init__(self, journal: Journal, *, resumed: bool) -> None:
        self.journal, self.resumed = journal, resumed
        self._kept = journal.entries()
        self._replies = [_reply(value) for value in self._kept.values() if "text" in value]
        self._lock = threading.Lock()
        self._part = len(journal.facts.get("parts", []))
        journal.note("parts", [*journal.facts.get("parts", []), now()])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if error is None or not self._replies:
            self.journal.discard()
            return
        self.journal.close()
        if isinstance(error, GitbenchError | KeyboardInterrupt):
            kept = count(self.n_replies, "reply", "replies")
            if self.journal.facts["setup"]["runner"] is None:
                error.add_note(f"The {kept} so far cannot be resumed. {UNNAMED_RUNNER}")
            else:
                error.add_note(f"Kept {kept}. Add --resume to ask only for what is missing.")

    @property
    def n_replies(self) -> int:
        return len(self._replies)

    def forget_replies(self) -> None:
        """They are of no use to a later run."""
        self._replies.clear()

    def reply(self, key: str) -> Reply | None:
        return _reply(self._kept[key]) if key in self._kept else None

    def keep_reply(self, key: str, reply: Reply) -> None:
        self.check_served("model", reply)
        if self.journal.facts.get("counted"):
            self.journal.note("counted", False)  # New replies make it a new attempt.
        calls = [call.model_dump() for call in reply.tool_calls]
        self.journal.keep(key, reply.__dict__ | {"tool_calls": calls}, self._part)
        self._replies.append(reply)

    def score(self, key: str) -> Score | None:
        return Score.model_validate(self._kept[key]) if key in self._kept else None

    def keep_score(self, key: str, score: Score) -> None:
        self.journal.keep(key, score.model_dump())

    def served(self, role: str) -> str | None:
        name: str | None = self.journal.facts.get(f"served {role}")
        return name

    def check_served(self, role: str, reply: Reply) -> None:
        """Refuse a reply from another model than the one that gave the rest."""
        if reply.served_model and reply.served_model != self.served(role):
            with self._lock:
                if self.served(role) is None:
                    self.journal.note(f"served {role}", reply.served_model)
            if reply.served_model != (first := self.served(role)):
                raise UsageError(
                    f"The served {role} changed from {one_line(first or '')} to "
                    f"{one_line(reply.served_model)}, and one run never blends two. Serve the "
                    "first again and use --resume, or start afresh without it."
                )

    def parts(self) -> list[Part]:
        replies = self.journal.replies()
        starts = enumerate(self.journal.facts["parts"])
        return [Part(started=started, replies=replies.get(part, 0)) for part, started in starts]

    def cost(self) -> Cost:
        """Of every call, including those that a sequential stop left uncounted."""
        total, seconds = Usage.of(self._replies), sorted(r.seconds for r in self._replies)
        return Cost(
            calls=len(seconds),
            input_tokens=total.input_tokens,
            output_tokens=total.output_tokens,
            latency_median=round(statistics.median(seconds), 4),
            latency_p95=round(seconds[len(seconds) * 95 // 100], 4),
        )


UNNAMED_RUNNER = (
    "Nothing shows that Python code is the same model as before, so a run can be resumed only if "
    "it was started with `substrate`, or its runner defines identity()."
)


def _reply(kept: dict[str, Any]) -> Reply:
    calls = [ToolCall.model_validate(call) for call in kept.get("tool_calls", ())]
    return replace(Reply(**kept), tool_calls=calls)
