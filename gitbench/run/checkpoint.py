"""A run's journal from the workflow's side: starting, resuming, and counting what was given up."""

import statistics
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from gitbench.errors import UsageError
from gitbench.format.record import now
from gitbench.format.reply import Reply
from gitbench.format.results import Score
from gitbench.format.run_info import Cost, Part
from gitbench.ledger.ledger import Ledger
from gitbench.run.journal import Journal, uncounted, unfinished
from gitbench.run.options import Notify
from gitbench.run.unfinished import runs_folder
from gitbench.text import count, one_line


@contextmanager
def abandoned_runs(ledger: Ledger, target: str, *, reusable: bool = True) -> Iterator[int]:
    """How many runs for this target were given up and are in no record yet.

    They count as recorded if the block ends well. Their replies stay, while they could be of use.
    """
    with unfinished(runs_folder(ledger), target) as journals:
        yield uncounted(journals)
        for journal in journals:
            if reusable:
                journal.note("counted", True)
            else:
                journal.discard()


class Checkpoint:
    """One part of a run. What an earlier part got is returned without asking again."""

    def __init__(
        self, ledger: Ledger, target: str, setup: Mapping[str, Any], resume: bool, notify: Notify
    ) -> None:
        with unfinished(runs_folder(ledger), target) as earlier:
            if resume:
                self.journal = _resumable(earlier, setup)
                earlier.remove(self.journal)
            else:
                if uncounted(earlier):
                    notify(
                        "Starting afresh. An earlier run was left unfinished: the record will "
                        "count it, and --resume would have continued it."
                    )
                self.journal = Journal.create(runs_folder(ledger), target)
                self.journal.note("setup", setup)
        self.resumed = resume
        self._kept = self.journal.entries()
        self._replies = [Reply(**value) for value in self._kept.values() if "text" in value]
        self._lock = threading.Lock()
        self._part = len(self.journal.facts.get("parts", []))
        self.journal.note("parts", [*self.journal.facts.get("parts", []), now()])
        if resume:
            notify(f"Resuming, with {count(self.n_replies, 'reply', 'replies')} kept.")

    @property
    def n_replies(self) -> int:
        return len(self._replies)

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

    def reply(self, key: str, ask: Callable[[], Reply]) -> Reply:
        if key in self._kept:
            return Reply(**self._kept[key])
        reply = ask()
        self.check_served("model", reply)
        if self.journal.facts.get("counted"):
            self.journal.note("counted", False)  # New replies make it a new attempt.
        self.journal.keep(key, reply.__dict__, self._part)
        self._replies.append(reply)
        return reply

    def verdict(self, key: str, judge: Callable[[], Score]) -> Score:
        if key in self._kept:
            return Score(**self._kept[key])
        score = judge()
        self.journal.keep(key, score.model_dump())
        return score

    def parts(self) -> list[Part]:
        replies = self.journal.replies()
        starts = enumerate(self.journal.facts["parts"])
        return [Part(started=started, replies=replies.get(part, 0)) for part, started in starts]

    def cost(self) -> Cost:
        def total(counts: list[int | None]) -> int | None:
            known = [n for n in counts if type(n) is int]
            return sum(known) if known else None

        seconds = sorted(reply.seconds for reply in self._replies)
        return Cost(
            calls=len(seconds),
            input_tokens=total([reply.input_tokens for reply in self._replies]),
            output_tokens=total([reply.output_tokens for reply in self._replies]),
            latency_median=round(statistics.median(seconds), 4),
            latency_p95=round(seconds[len(seconds) * 95 // 100], 4),
        )


def _resumable(earlier: list[Journal], setup: Mapping[str, Any]) -> Journal:
    if not earlier:
        raise UsageError("There is no unfinished run to resume here. Run again without --resume.")
    for journal in earlier:
        if journal.facts["setup"] == setup:
            return journal
    differing = [name for name in setup if earlier[0].facts["setup"].get(name) != setup[name]]
    raise UsageError(
        f"Cannot resume: the unfinished run differs in its {' and '.join(differing)}. "
        "Give the same again, or start afresh without --resume."
    )
