"""What a run has got so far. Whatever an earlier part of it got is not asked for again."""

import statistics
from collections.abc import Iterable, Mapping
from typing import Any, Self

from gitbench.format.record import now
from gitbench.format.reply import Reply, ToolCall
from gitbench.format.results import Score, Usage
from gitbench.format.run_info import Cost, Part
from gitbench.run.journal import Journal
from gitbench.text import count

_COUNTED = ("served_model", "input_tokens", "output_tokens", "seconds", "recorded")


class Checkpoint:
    """Leaving it drops the journal, unless the run failed with replies worth keeping."""

    def __init__(self, journal: Journal, *, resumed: bool, same_part: bool = False) -> None:
        self.journal, self.resumed = journal, resumed
        self._kept = journal.entries()
        self.replies = [without_words(kept) for kept in self._kept.values() if "text" in kept]
        """Of every call to the model, in every part of the run, and without their words."""
        self._spent = False
        starts = journal.facts.get("parts", [])
        # A damaged journal may have lost the start of a part, and kept its replies.
        self._part = max(len(starts), max(journal.replies(), default=-1) + 1)
        if same_part:
            self._part = max(self._part - 1, 0)
        journal.note("parts", starts + [now()] * (self._part + 1 - len(starts)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if error is None or self._spent or not self.n_replies:
            self.journal.discard()
            return
        self.journal.close()
        kept = count(self.n_replies, "reply", "replies")
        if self.journal.facts["setup"]["runner"] is None:
            error.add_note(f"The {kept} so far cannot be resumed. {UNNAMED_RUNNER}")
        else:
            error.add_note(f"Kept {kept}. Add --resume to ask only for what is missing.")

    @property
    def n_replies(self) -> int:
        return sum(self.journal.replies().values())

    def forget_replies(self) -> None:
        """They are of no use to a later run."""
        self._spent = True

    def reply(self, key: str) -> Reply | None:
        return _reply(self._kept[key]) if key in self._kept else None

    def keep_reply(self, key: str, reply: Reply, *, masked: bool = False) -> None:
        if self.journal.facts.get("counted"):
            self.journal.note("counted", False)  # New replies make it a new attempt.
        fields = reply.__dict__ | {"tool_calls": [call.model_dump() for call in reply.tool_calls]}
        self.journal.keep(key, fields | {"masked": True} if masked else fields, self._part)

    def failure(self, key: str) -> str | None:
        """Why the model's answer to this was of no use, if an earlier part got such an answer."""
        message: str | None = self._kept.get(f"failed {key}", {}).get("error")
        return message

    def keep_failure(self, key: str, message: str) -> None:
        self.journal.keep(f"failed {key}", {"error": message})

    def is_masked(self, key: str) -> bool:
        return "masked" in self._kept.get(key, ())

    def forget(self, keys: Iterable[str]) -> None:
        """Drop what followed from a reply that has to be asked for again."""
        if stale := [key for key in keys if self._kept.pop(key, None)]:
            self.journal.drop(stale)

    def score(self, key: str) -> Score | None:
        return Score.model_validate(self._kept[key]) if key in self._kept else None

    def keep_score(self, key: str, score: Score) -> None:
        self.journal.keep(key, score.model_dump())

    def parts(self) -> list[Part]:
        replies = self.journal.replies()
        starts = enumerate(self.journal.facts["parts"])
        return [Part(started=started, replies=replies.get(part, 0)) for part, started in starts]

    def cost(self, recorded: Iterable[Reply] = ()) -> Cost:
        """Of every call, including those that a sequential stop left uncounted."""
        replies = [*self.replies, *recorded]
        total, seconds = Usage.of(replies), sorted(reply.seconds for reply in replies)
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


def without_words(fields: Mapping[str, Any]) -> Reply:
    """A reply with only what a record says of its calls. A run holds one for each."""
    return Reply(**{name: fields[name] for name in _COUNTED if name in fields})


def _reply(kept: dict[str, Any]) -> Reply:
    calls = [ToolCall.model_validate(call) for call in kept.get("tool_calls", ())]
    fields = {name: value for name, value in kept.items() if name != "masked"}
    fields["text"], fields["tool_calls"] = str(kept["text"]), calls
    return Reply(**fields)
