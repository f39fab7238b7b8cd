"""Whether a change to a probe set breaks an open registration."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from gitbench.errors import ProbeError
from gitbench.format.probe import ProbeSet
from gitbench.format.probe_changes import ProbeChanges, diff_probes
from gitbench.importers import starters
from gitbench.importers.probe_file import of_any_format, parse_probes
from gitbench.ledger import hook
from gitbench.ledger.index import Entry
from gitbench.ledger.ledger import Ledger
from gitbench.version import FORMAT

_NAMED = 5

Found = ProbeSet | ProbeError


@dataclass(frozen=True)
class Blocked:
    """Open registrations that a change would break."""

    path: str
    registrations: list[str]
    changes: ProbeChanges | None
    """Against the newest of them. None where the new files cannot be read."""
    problems: list[str]
    sealed: bool


def digest_of(found: Found | None) -> str | None:
    return found.digest if isinstance(found, ProbeSet) else None


class Frozen:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._sealed = list(filter(self.is_open, ledger.sealed_registrations()))

    def is_open(self, entry: Entry) -> bool:
        return not self._ledger.is_closed(entry) and not self._ledger.is_late(entry)

    def paths(self) -> list[str]:
        named = [*self._ledger.index.registered_paths(), *(entry.path for entry in self._sealed)]
        return [path for path in dict.fromkeys(named) if path and self.registrations(path, None, 1)]

    def registrations(
        self, path: str, digest: str | None, most: int | None = _NAMED
    ) -> list[Entry]:
        """The open ones at `path`, with this digest if one is given, newest first."""
        sealed = (entry for entry in self._sealed if entry.path == path)
        entries = chain(self._ledger.index.registered_at(path, digest), sealed)
        return list(
            islice((e for e in entries if digest in (None, e.digest) and self.is_open(e)), most)
        )

    def read(self, path: str, revision: str | None) -> Found:
        """The set in a commit or, with none, in the commit being made."""
        files = hook.probe_files(self._ledger.store, path, revision)
        try:
            if not any(data.strip() for data in files.values()):
                return ProbeSet([])
            today = of_any_format(lambda format: parse_probes(files, format))
            if not starters.left_out(list(files), files.__getitem__, FORMAT):
                return today
            with suppress(ProbeError):
                return self._as_registered(path, today, parse_probes(files, 1))
            return today
        except ProbeError as error:
            return error

    def _as_registered(self, path: str, own: ProbeSet, with_starters: ProbeSet) -> ProbeSet:
        """A format 1 registration took in a folder's starters too."""
        for probes in (with_starters, own):
            if self.registrations(path, probes.digest, 1):
                return probes
        newest = self.registrations(path, None, 1)
        return with_starters if newest and self._ledger.record(newest[0]).format == 1 else own

    def judge(self, path: str, old: Found | None, new: Found) -> Blocked | None:
        digest = digest_of(new)
        if digest and digest == digest_of(old):
            return None
        # Committing one registration's own probes harms only those whose probes were there before.
        if digest and self.registrations(path, digest):
            broken = self.registrations(path, digest_of(old) or "")
        else:
            broken = self.registrations(path, None)
        if not broken:
            return None
        names, sealed = [entry.name for entry in broken], self._ledger.is_secret(broken[0])
        if isinstance(new, ProbeError):
            return Blocked(path, names, None, new.problems, sealed)
        registered = self._ledger.checker.reader.probes(self._ledger.whole(broken[0]))
        return Blocked(path, names, diff_probes(registered, new), [], sealed)
