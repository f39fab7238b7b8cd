"""`report`: all that a published page may show."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from gitbench.api.read_view import read_view
from gitbench.api.telemetry import SubstrateRow, substrate_rows
from gitbench.api.verify import Verification, examine, source_of
from gitbench.api.view import View
from gitbench.errors import LedgerError, UsageError
from gitbench.files import StrPath
from gitbench.format.headline import ATTEMPTS, BASELINES
from gitbench.ledger import known_ledgers
from gitbench.ledger.checked import Checked
from gitbench.ledger.faults import Fault, Problem
from gitbench.ledger.index import NEWER, Entry
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.store import Store
from gitbench.ledger.verify.chain import Checker
from gitbench.persona.substrates import Benchmarked, benchmarked


class Views:
    """Records, newest first. Each is read when its turn comes, and none is kept."""

    def __init__(self, ledger: Ledger, entries: Sequence[Entry]) -> None:
        self._ledger = ledger
        self._entries = entries

    def __len__(self) -> int:
        return len(self._entries)

    def __iter__(self) -> Iterator[View]:
        """Without their evidence, which is most of the cost."""
        for entry in self._entries:
            with suppress(LedgerError):  # Its registration is broken, as the verification says.
                yield read_view(self._ledger, entry, evidence=False)

    def with_evidence(self, view: View) -> View:
        return read_view(self._ledger, self._ledger.index[view.commit], evidence=True)


@dataclass(frozen=True)
class Dossier:
    """All that a published page may show. Records that do not verify are left out."""

    verification: Verification
    views: Views
    focus: str | None
    """The commit that was asked for, if one was."""
    elsewhere: Views
    """The measurements outside the focus, which still count towards a model's standing."""
    positions: dict[str, int]
    """Each record's place in the ledger, oldest first."""
    personas: dict[str, list[SubstrateRow]]
    benchmarked: dict[str, Benchmarked]
    """By commit."""


def dossier(ref: str | None = None, *, repo: StrPath = ".", sealed: bool = False) -> Dossier:
    """Verify the ledger and read it, or the part around `ref`.

    Sealed evidence is checked, but left out unless `sealed`, so that the result is fit to publish.
    """
    store = Store(repo)
    store.hides_sealed = not sealed
    seen = known_ledgers.recall(source_of(store))
    found, ledger = examine(store, store.ledger_head(), seen, checked=Checked(store))
    unsealed = _with_evidence(repo, ledger)
    if not (sealed or found.problems):
        _check_evidence(unsealed, found)
    broken = {problem.commit for problem in found.problems if problem.rule != 7}
    everything = [entry for entry in ledger.index.newest() if entry.commit not in broken]
    entries, elsewhere = everything, []
    focus = ledger.resolve(ref) if ref else None
    if focus:
        if focus.commit in broken:
            raise UsageError(f"{focus.name} does not verify. `gitbench verify` says why.")
        baseline = focus.target if focus.kind in ATTEMPTS else focus.commit
        entries = [entry for entry in everything if baseline in (entry.commit, entry.target)]
        elsewhere = [
            entry
            for entry in everything
            if entry.kind in BASELINES + ATTEMPTS and baseline not in (entry.commit, entry.target)
        ]
    return Dossier(
        verification=found,
        views=Views(ledger, entries),
        focus=focus.commit if focus else None,
        elsewhere=Views(ledger, elsewhere),
        positions={entry.commit: at for at, entry in enumerate(reversed(everything))},
        personas={
            name: substrate_rows(unsealed, name, published=not sealed)
            for name in _persona_ids([] if broken else reversed(entries))
        },
        benchmarked={
            commit: run
            for name in _persona_ids([] if broken else everything)
            for commit, run in benchmarked(unsealed, name, published=not sealed).items()
        },
    )


def _with_evidence(repo: StrPath, ledger: Ledger) -> Ledger:
    """Only the evidence says which scores share their probes, or their host.

    A second ledger reads it, so that nothing sealed gets into the caches of the page's own.
    """
    store = Store(repo)
    checker = Checker(store, ledger.index)
    checker.newer.update(ledger.checker.newer)
    return Ledger(store, checker)


def _check_evidence(unsealed: Ledger, found: Verification) -> None:
    """Add what `verify` would find in this clone's sealed evidence, in words that quote none."""
    for commit in found.sealed:
        entry = unsealed.index[commit]
        try:
            view = read_view(unsealed, entry, evidence=True)
        except Fault as fault:
            message = "its sealed evidence does not verify"
            found.problems.append(Problem(commit=commit, rule=fault.rule, message=message))
            continue
        if view.kind == NEWER:
            found.newer[commit] = "its sealed evidence cannot be read here"
        elif view.lost_its_pass and not unsealed.is_closed(unsealed.index[entry.target or ""]):
            found.unconfirmed.append(commit)


def _persona_ids(entries: Iterable[Entry]) -> list[str]:
    ids = (e.target for e in entries if e.kind in ("benchmark", "prediction") and e.target)
    return list(dict.fromkeys(ids))
