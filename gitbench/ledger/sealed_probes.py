"""Which probes the ledger's sealed baselines still keep secret, as far as this clone can see."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from gitbench.format.chat import text_of
from gitbench.format.codec import headline_of
from gitbench.format.headline import BASELINES, SealReason
from gitbench.format.measurements import Baseline
from gitbench.ledger.index import Entry
from gitbench.ledger.ledger import Ledger
from gitbench.passages import Passages, is_telling, words_of

_OF_REPLIES: set[SealReason] = {"credential", "constitution"}
_NEARLY_ALL = 0.7


class Line:
    """A stored probe, read as plain JSON: each was validated when it came."""

    def __init__(self, canonical: bytes) -> None:
        self.canonical = canonical
        self.fields: dict[str, Any] = json.loads(canonical)
        self.rule = json.dumps(self.fields["scoring"])

    @cached_property
    def texts(self) -> list[str]:
        """What it says to the model, but for a system prompt, which many probes share."""
        history = self.fields.get("messages")
        said = [
            text_of(message)
            for message in (history if isinstance(history, list) else ())  # Once, any metadata.
            if isinstance(message, dict) and message.get("role") in ("user", "assistant", "tool")
        ]
        return [*said, *self.fields.get("turns", ()), self.fields.get("prompt", "")]

    @cached_property
    def _spaced(self) -> str:
        return " ".join(words_of("\n".join(self.texts)))

    @property
    def words(self) -> list[str]:
        """Shared between probes, since each word would take many times the memory of its text."""
        return list(map(sys.intern, self._spaced.split()))

    @property
    def question(self) -> str:
        return self._spaced or "".join(self.texts)

    def secrets(self) -> tuple[object, ...]:
        """What could be secret of it: its question, its key to that, or its id and tags too."""
        return self.question, (self.question, self.rule), self.canonical


def lines_of(canonical: bytes) -> list[Line]:
    return [Line(line) for line in canonical.splitlines()]


class Keeper(NamedTuple):
    """A sealed baseline whose probes are meant to be secret."""

    entry: Entry
    reasons: list[SealReason]
    record: Baseline | None
    """None where this clone lacks the evidence."""


class SealedProbes:
    def __init__(self, ledger: Ledger, is_out: Callable[[Entry], bool] = lambda _: True) -> None:
        """An open or revealed baseline has published its probes only if it `is_out`."""
        self._is_out = is_out
        self._ledger, self._reader = ledger, ledger.checker.reader
        self._sets: dict[str, list[Line]] = {}

    @cached_property
    def keepers(self) -> list[Keeper]:
        """Oldest first."""
        found = []
        for entry in self._ledger.index.sealed():
            if entry.kind in BASELINES and self._ledger.is_secret(entry):
                headline = headline_of(self._ledger.record(entry))
                reasons = (headline and headline.sealed_because) or ["asked"]
                if not _OF_REPLIES.issuperset(reasons):
                    found.append(Keeper(entry, reasons, self._baseline(entry)))
        return found

    def _baseline(self, entry: Entry) -> Baseline | None:
        contents = self._reader.whole(entry)
        return contents.record if contents and isinstance(contents.record, Baseline) else None

    def lines(self, entry: Entry) -> list[Line]:
        """A baseline's probes, or none where they cannot be read here."""
        if entry.digest in self._sets:
            return self._sets[entry.digest or ""]
        contents = self._reader.whole(entry)
        if contents is None or not isinstance(contents.record, Baseline):
            return []
        digest = contents.record.probe_set_digest
        if digest not in self._sets:
            self._sets[digest] = lines_of(self._reader.probe_bytes(contents))
        return self._sets[digest]

    @cached_property
    def published(self) -> set[object]:
        """The secrets that are none, because an open or revealed baseline has them."""
        baselines = self._ledger.index.of_kind(*BASELINES)
        sets = (self.lines(entry) for entry in baselines if self._has_published(entry))
        distinct = {id(lines): lines for lines in sets}.values()
        return {secret for lines in distinct for line in lines for secret in line.secrets()}

    def _has_published(self, entry: Entry) -> bool:
        if entry.seal is None:
            return self._is_out(entry)
        reveals = self._ledger.index.about(entry.commit, "reveal")
        if any(map(self._is_out, reveals)):
            return True
        # Whoever revealed it had been told of the seals that the reveal follows.
        return any(all(reveal.follows(k.entry) for k in self.keepers) for reveal in reveals)

    def unseen(self, ours: list[Line], of_persona: bool) -> list[Entry]:
        """The seals that this clone cannot open, if they may hold some of these probes."""
        found = [
            keeper.entry
            for keeper in self.keepers
            if keeper.record is None
            and (of_persona or keeper.entry.kind == "registration")
            and keeper.reasons != ["unseen_seal"]
        ]
        if found and any(line.canonical not in self.published for line in ours):
            return found
        return []

    def held_in(self, ours: list[Line]) -> Iterator[tuple[Keeper, int]]:
        """Each baseline that keeps some of these probes secret, and how many."""
        counts: dict[str, int] = {}
        for keeper in self.keepers:
            if keeper.record is None:
                continue
            digest = keeper.record.probe_set_digest
            if digest not in counts:
                counts[digest] = sum(1 for _ in self._held(ours, self.lines(keeper.entry)))
            if counts[digest]:
                yield keeper, counts[digest]

    def _held(self, ours: Iterable[Line], theirs: list[Line]) -> Iterator[Line]:
        secrets = {secret for line in theirs for secret in line.secrets()}
        by_id = {line.fields["id"]: line for line in theirs}
        long_ones = [(line, words) for line in theirs if is_telling(words := line.words)]
        passages = Passages(words for _, words in long_ones)

        def given_away(line: Line) -> Iterator[object]:
            yield from (secret for secret in line.secrets() if secret in secrets)
            for number, _ in passages.places_in(line.words):
                yield long_ones[number][0].question
            if (namesake := by_id.get(line.fields["id"])) and _is_reworded(namesake, line):
                yield namesake.question

        for line in ours:
            shown = (secret for secret in given_away(line) if secret not in self.published)
            if next(shown, None) is not None and line.canonical not in self.published:
                yield line


def _is_reworded(old: Line, new: Line) -> bool:
    if old.rule != new.rule:
        return False
    words, others = set(old.words), set(new.words)
    return len(words & others) >= _NEARLY_ALL * max(len(words), 1)
