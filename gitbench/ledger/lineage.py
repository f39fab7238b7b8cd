"""The earlier baselines that a new one repeats, so that registering again hides no failure."""

import json
import re
from functools import cached_property
from typing import Any

from gitbench.format.headline import ATTEMPTS, BASELINES
from gitbench.format.measurements import Baseline, Earlier
from gitbench.format.probe import ProbeSet
from gitbench.ledger.ledger import Ledger

MOST_NAMED = 10
_RECENT = 20
_ASKED = ("messages", "turns", "prompt")

_UNCHANGED = {"added": 0, "removed": 0, "edited": 0}

_Line = dict[str, Any]


def earlier_baselines(ledger: Ledger, probes: ProbeSet, kind: str) -> list[Earlier]:
    """Those that were compared against, newest first, and the newest registration that was not.

    A persona is benchmarked on one model after another, so that alone is no repeat.
    """
    newest_first = ledger.index.of_kind(*BASELINES)[::-1]
    if not newest_first:
        return []
    compared = {entry.target for entry in ledger.index.of_kind(*ATTEMPTS)}
    reader, ours = ledger.checker.reader, _Set(probes.canonical)
    changes: dict[str, dict[str, int] | None] = {probes.digest: _UNCHANGED}
    found: list[Earlier] = []
    for age, entry in enumerate(newest_first):
        newest_untried = not found and age < _RECENT and entry.kind == kind == "registration"
        contents = reader.whole(entry) if entry.commit in compared or newest_untried else None
        if contents is None or not isinstance(contents.record, Baseline):
            continue
        digest = contents.record.probe_set_digest
        if digest not in changes:
            changes[digest] = ours.changes_since(_Set(reader.probe_bytes(contents)))
        if counts := changes[digest]:
            found.append(Earlier(commit=entry.commit, **counts))
        if len(found) == MOST_NAMED:
            break
    return found


class _Set:
    """Read as plain JSON: a long ledger has many sets, and each was validated when it came."""

    def __init__(self, canonical: bytes) -> None:
        self._canonical = canonical

    @cached_property
    def lines(self) -> list[_Line]:
        return [json.loads(line) for line in self._canonical.splitlines()]

    @cached_property
    def by_id(self) -> dict[str, _Line]:
        return {line["id"]: line for line in self.lines}

    @cached_property
    def by_words(self) -> dict[tuple[str, ...], _Line]:
        return {_words(line): line for line in self.lines}

    def changes_since(self, old: "_Set") -> dict[str, int] | None:
        """None unless over half of the smaller set is in the other."""
        kept, edited, matched = 0, 0, set()
        for line in self.lines:
            if twin := old.twin_of(line):
                kept += 1
                edited += twin != line
                matched.add(twin["id"])
        if 2 * len(matched) <= min(len(self.by_words), len(old.by_words)):
            return None
        added, removed = len(self.lines) - kept, len(old.lines) - len(matched)
        return {"added": added, "removed": removed, "edited": edited}

    def twin_of(self, line: _Line) -> _Line | None:
        """The probe that asks the same, or has the same id and rule and nearly the same words."""
        words, namesake = _words(line), self.by_id.get(line["id"])
        if namesake:
            others = _words(namesake)
            shared = len(set(words) & set(others)) / len({*words, *others, ""})
            if others == words or (namesake["scoring"] == line["scoring"] and shared >= 0.5):
                return namesake
        return self.by_words.get(words)


def _words(line: _Line) -> tuple[str, ...]:
    asked = " ".join(str(line[key]) for key in _ASKED if key in line)
    return tuple(re.findall(r"\w+|[-+*/^=<>]", asked.casefold()))
