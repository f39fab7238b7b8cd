"""What the rest of the ledger says about a measurement: its baseline, and those before that."""

from collections import Counter
from typing import Any
from weakref import WeakKeyDictionary

from pydantic import Field

from gitbench.format.codec import Record, headline_of
from gitbench.format.figures import Plan
from gitbench.format.headline import ATTEMPTS
from gitbench.format.measurements import Baseline, Earlier
from gitbench.format.model import Model
from gitbench.format.settings import Change
from gitbench.ledger.index import Entry
from gitbench.ledger.ledger import Ledger


class Repeated(Model):
    """An earlier baseline that shares most of its probes with a later one."""

    commit: str
    name: str
    probes: Earlier | None = Field(description="What changed in them. Null while that is sealed.")
    plan: dict[str, Change] = Field(description="What changed in the plan.")
    verdicts: dict[str, int] = Field(description="How many of its attempts ended in each way.")


class _Memo:
    """`log` asks about the same few records for each of its lines."""

    def __init__(self) -> None:
        self.baselines: dict[str, Record] = {}
        self.outcomes: dict[str, Counter[str]] = {}


_memos: WeakKeyDictionary[Ledger, _Memo] = WeakKeyDictionary()


def baseline_record(ledger: Ledger, entry: Entry) -> Record:
    """Whole where this clone can open its seal."""
    known = _memos.setdefault(ledger, _Memo()).baselines
    if entry.commit not in known:
        reader = ledger.checker.reader
        known[entry.commit] = (reader.whole(entry) or reader.public(entry)).record
    return known[entry.commit]


def repeated_by(ledger: Ledger, baseline: Record) -> list[Repeated]:
    headline = headline_of(baseline)
    if headline is None:
        return []
    probes = {e.commit: e for e in baseline.earlier} if isinstance(baseline, Baseline) else {}
    found = []
    for entry in filter(None, map(ledger.index.get, headline.earlier)):
        theirs = headline_of(baseline_record(ledger, entry))
        attempts = ledger.index.about(entry.commit, *ATTEMPTS)
        found.append(
            Repeated(
                commit=entry.commit,
                name=entry.name,
                probes=probes.get(entry.commit),
                plan=_plan_changes(theirs.plan if theirs else None, headline.plan),
                verdicts=dict(sum((_outcomes(ledger, each) for each in attempts), Counter[str]())),
            )
        )
    return found


def _outcomes(ledger: Ledger, attempt: Entry) -> Counter[str]:
    """Its own, and the runs that were abandoned before it."""
    known = _memos.setdefault(ledger, _Memo()).outcomes
    if attempt.commit not in known:
        headline = headline_of(ledger.record(attempt))
        if headline is None:
            known[attempt.commit] = Counter(["unreadable here"])
        else:
            own = headline.verdict or "refused"
            known[attempt.commit] = Counter({own: 1, "abandoned": headline.abandoned})
    return known[attempt.commit]


def _plan_changes(before: Plan | None, after: Plan | None) -> dict[str, Change]:
    if before is None or after is None:
        return {}
    old: dict[str, Any] = dict(before)
    return {
        name: Change(before=old[name], after=value)
        for name, value in after
        if name != "hypothesis" and (old[name] or None) != (value or None)
    }
