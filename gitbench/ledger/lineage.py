"""The earlier baselines that a new one repeats, so that registering again hides no failure."""

import hashlib
import io
import json
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from gitbench.format.headline import ATTEMPTS, BASELINES
from gitbench.format.measurements import Baseline, Earlier
from gitbench.format.probe import ProbeSet
from gitbench.ledger.ledger import Ledger

MOST_NAMED = 10
_RECENT = 20
_ASKED = ("messages", "turns", "prompt")

_UNCHANGED = {"added": 0, "removed": 0, "edited": 0}


def earlier_baselines(ledger: Ledger, probes: ProbeSet, kind: str) -> list[Earlier]:
    """Those that were compared against, newest first, and the newest registration that was not.

    A persona is benchmarked on one model after another, so that alone is no repeat.
    """
    newest_first = ledger.index.of_kind(*BASELINES)[::-1]
    if not newest_first:
        return []
    compared = {entry.target for entry in ledger.index.of_kind(*ATTEMPTS)}
    reader, ours = ledger.checker.reader, None
    changes: dict[str, dict[str, int] | None] = {probes.digest: _UNCHANGED}
    found: list[Earlier] = []
    for age, entry in enumerate(newest_first):
        newest_untried = not found and age < _RECENT and entry.kind == kind == "registration"
        contents = reader.whole(entry) if entry.commit in compared or newest_untried else None
        if contents is None or not isinstance(contents.record, Baseline):
            continue
        digest = contents.record.probe_set_digest
        if digest not in changes:
            ours = ours or _Set(probes.canonical)
            changes[digest] = ours.changes_since(_Set(reader.probe_bytes(contents), ours.lines))
        if counts := changes[digest]:
            found.append(Earlier(commit=entry.commit, **counts))
        if len(found) == MOST_NAMED:
            break
    return found


class _Line(NamedTuple):
    """A stored probe, read as plain JSON: each was validated when it came."""

    id: str
    asks: bytes
    """A hash of its words, which take many times the memory of its text."""
    canonical: bytes


def _read_line(canonical: bytes) -> _Line:
    fields = json.loads(canonical)
    asks = hashlib.sha256(" ".join(_words(fields)).encode()).digest()
    return _Line(fields["id"], asks, canonical)


class _Set:
    def __init__(self, canonical: bytes, known: Iterable[_Line] = ()) -> None:
        """Most lines of a set that is repeated are `known` from the other."""
        read = {line.canonical: line for line in known}
        self.lines = [read.get(line) or _read_line(line) for line in io.BytesIO(canonical)]
        self.by_id = {line.id: line for line in self.lines}
        self.by_words = {line.asks: line for line in self.lines}

    def changes_since(self, old: "_Set") -> dict[str, int] | None:
        """None unless over half of the smaller set is in the other."""
        kept, edited, matched = 0, 0, set()
        for line in self.lines:
            if twin := old.twin_of(line):
                kept += 1
                edited += twin != line
                matched.add(twin.id)
        if 2 * len(matched) <= min(len(self.by_words), len(old.by_words)):
            return None
        added, removed = len(self.lines) - kept, len(old.lines) - len(matched)
        return {"added": added, "removed": removed, "edited": edited}

    def twin_of(self, line: _Line) -> _Line | None:
        """The probe that asks the same, or has the same id and rule and nearly the same words."""
        namesake = self.by_id.get(line.id)
        if namesake and (namesake.asks == line.asks or _is_reworded(namesake, line)):
            return namesake
        return self.by_words.get(line.asks)


def _is_reworded(old: _Line, new: _Line) -> bool:
    was, now = json.loads(old.canonical), json.loads(new.canonical)
    if was["scoring"] != now["scoring"]:
        return False
    words, others = set(_words(was)), set(_words(now))
    return len(words & others) / len({*words, *others, ""}) >= 0.5


def _words(fields: dict[str, Any]) -> list[str]:
    asked = " ".join(str(fields[key]) for key in _ASKED if key in fields)
    return re.findall(r"\w+|[-+*/^=<>]", asked.casefold())
