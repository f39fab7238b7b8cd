"""Finding records in a checked ledger, and what the rest of it says about each."""

import re
from collections.abc import Iterator

from gitbench.errors import UpgradeNeeded, UsageError
from gitbench.format.codec import Record, headline_of
from gitbench.format.headline import ATTEMPTS, BASELINES
from gitbench.format.measurements import Registration
from gitbench.format.record import RESULTS
from gitbench.format.summary import summarise
from gitbench.ledger import authority, commits
from gitbench.ledger.checked import Note
from gitbench.ledger.contents import Contents
from gitbench.ledger.index import NEWER, Entry
from gitbench.ledger.store import SEALED_REFS
from gitbench.ledger.verify.chain import Checker
from gitbench.verdict.decide import PASSES


class Lookup:
    def __init__(self, checker: Checker) -> None:
        self.checker, self.store, self.index = checker, checker.store, checker.index
        self._numbers: dict[tuple[str, str | None], dict[str, int]] = {}

    def require(self) -> str:
        """The head's ID, or an error where there is no ledger."""
        if self.index.head is None:
            remedy = "Fetch it with `gitbench pull`, or start" if self.store.remotes() else "Start"
            raise UsageError(f"This repository has no ledger. {remedy} one with `gitbench init`.")
        return self.index.head

    @property
    def head(self) -> Entry:
        return self.index[self.require()]

    def resolve(self, ref: str) -> Entry:
        """The record that a label or a commit ID prefix names."""
        self.require()
        if not isinstance(ref, str):
            raise UsageError("Name a record by its label or its `.commit`, as a string.")
        found = self.index.labelled(ref) if ref.isprintable() else []
        found = [entry for entry in found if not self.is_late(entry)] or found
        if re.fullmatch("[0-9a-fA-F]{4,40}", ref) and (not found or len(ref) >= 7):
            by_id = self.index.starting_with(ref.lower())
            found = by_id if by_id and len(ref) == 40 else list(dict.fromkeys(found + by_id))
        if not found:
            raise UsageError(f"No record has the label or ID {ref!r}. `gitbench log` lists them.")
        if len(found) > 1:
            ids = "\n".join(f"  {entry.commit}" for entry in found)
            raise UsageError(f"{ref!r} names {len(found)} records. Use one of their IDs:\n{ids}")
        if found[0].kind == "merge":
            raise UsageError(f"{ref} is a merge, which holds no record. `gitbench log` lists them.")
        return found[0]

    def resolve_baseline(self, ref: str) -> Entry:
        entry = self.resolve(ref)
        if entry.kind == NEWER:
            raise UpgradeNeeded(entry.name, "it cannot be read here")
        if entry.kind not in BASELINES:
            raise UsageError(
                f"{ref} is a {entry.kind} record. Name a registration or a benchmark; "
                "`gitbench log` lists them."
            )
        return entry

    def record(self, entry: Entry) -> Record:
        """The record as published."""
        return self.checker.reader.public(entry).record

    def whole(self, entry: Entry) -> Contents:
        contents = self.checker.reader.whole(entry)
        if contents is None:
            raise UsageError(
                f"{entry.name} is sealed, and this clone lacks its evidence. Get it with "
                "`gitbench pull --sealed REMOTE`, or ask its signer to reveal it."
            )
        if contents.newer:
            raise UpgradeNeeded(entry.name, contents.newer)
        return contents

    def sealed_registrations(self) -> Iterator[Entry]:
        """Newest first, with the path and digest that only their evidence holds."""
        for entry in reversed(self.index.sealed("registration")):
            contents = self.checker.reader.whole(entry)
            if contents and isinstance(record := contents.record, Registration):
                yield entry._replace(path=record.probes_path, digest=record.probe_set_digest)

    def results_location(self, entry: Entry) -> str:
        """Where a measurement's results are, as `git show` takes it."""
        if self.is_secret(entry):
            return f"{SEALED_REFS}{entry.seal}:{RESULTS}"
        holder = self.index.about(entry.commit, "reveal")[0] if entry.seal else entry
        return f"{holder.commit}:{RESULTS}"

    def checked(self, entry: Entry) -> Note | None:
        """None unless this clone has audited the measurement."""
        if outcome := self.checker.outcomes.get(entry.commit):
            return Note(scorers={}, today=outcome.moved_to)
        note = self.checker.checked.recall(entry.commit, entry.sha256)
        if self.store.hides_sealed and self.is_secret(entry):
            # Evidence that a reader cannot see may take a pass away, and never vouches for one.
            lost = note and entry.outcome in PASSES and note.today not in (None, *PASSES)
            return Note(scorers={}, today=note.today) if note and lost else None
        return note

    def is_late(self, entry: Entry) -> bool:
        return authority.is_late(self.index, entry, self.head)

    def owners(self) -> list[str]:
        return authority.owners(self.index, self.head)

    def is_owner(self, key: str) -> bool:
        return authority.is_owner(self.index, key, self.head)

    def may_write(self, key: str) -> bool:
        """Any key may start a ledger."""
        return self.index.head is None or not authority.objection(self.index, key, self.head)

    def is_secret(self, entry: Entry) -> bool:
        return entry.seal is not None and not self.index.about(entry.commit, "reveal")

    def is_closed(self, entry: Entry) -> bool:
        return any(not self.is_late(close) for close in self.index.about(entry.commit, "close"))

    def attempts(self, baseline: Entry) -> int:
        return sum(self.index.attempts(baseline.commit, self.head))

    def attempt_number(self, entry: Entry) -> int:
        """A comparison's or refusal's place among all the attempts against its baseline.

        Racing jobs sign the same number. Once merged, each has its own, the same in every clone.
        """
        key = (entry.target or "", self.index.head)
        if len(self.head.clock) == 1:
            return entry.attempts
        if key not in self._numbers:
            self._numbers[key] = self._number_attempts(key[0])
        return self._numbers[key][entry.commit]

    def _number_attempts(self, baseline: str) -> dict[str, int]:
        in_lane: dict[int, int] = {}
        rows = []
        for entry in self.index.about(baseline, *ATTEMPTS):
            signed = sum(self.index.attempts(baseline, entry))
            _, seconds = commits.author(self.store.read_commit(entry.commit))
            rows.append(
                (signed, seconds, entry.commit, entry.attempts - in_lane.get(entry.lane, 0))
            )
            in_lane[entry.lane] = entry.attempts
        numbers, total = {}, 0
        for _, _, commit, with_abandoned in sorted(rows):
            numbers[commit] = total = total + with_abandoned
        return numbers

    def summarise(self, record: Record) -> str:
        """The record in a line, with labels for the commits it refers to."""
        headline = headline_of(record)
        about = getattr(headline or record, "against", None) or getattr(record, "of", "")
        other = self.index.get(about)
        return summarise(record, {other.commit: other.name} if other else {})
