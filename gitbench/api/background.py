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
from gitbench.ledger.checked import is_confirmed
from gitbench.ledger.index import Entry
from gitbench.ledger.ledger import Ledger
from gitbench.verdict.decide import PASSES


class Repeated(Model):
    """An earlier baseline that shares most of its probes with a later one."""

    commit: str
    name: str
    probes: Earlier | None = Field(description="What changed in them. Null while that is sealed.")
    plan: dict[str, Change] = Field(description="What changed in the plan.")
    verdicts: dict[str, int] = Field(description="How many of its attempts ended in each way.")
    unchecked: int = Field(description="The passes among those that this clone has not confirmed.")


class _Memo:
    """`log` asks about the same few records for each of its lines."""

    def __init__(self) -> None:
        self.baselines: dict[str, Record] = {}
        self.outcomes: dict[tuple[str, str | None], tuple[Counter[str], int]] = {}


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
        verdicts, unchecked = _outcomes(ledger, entry)
        found.append(
            Repeated(
                commit=entry.commit,
                name=entry.name,
                probes=probes.get(entry.commit),
                plan=_plan_changes(theirs.plan if theirs else None, headline.plan),
                verdicts=dict(verdicts),
                unchecked=unchecked,
            )
        )
    return found


def _outcomes(ledger: Ledger, baseline: Entry) -> tuple[Counter[str], int]:
    """Of its attempts and the runs that were abandoned, and how many passes are unchecked."""
    known, key = _memos.setdefault(ledger, _Memo()).outcomes, (baseline.commit, ledger.index.head)
    if key not in known:
        attempts, outcomes = ledger.index.about(baseline.commit, *ATTEMPTS), Counter[str]()
        for attempt in attempts:
            outcomes[attempt.outcome or "unreadable here"] += 1
            outcomes["abandoned"] += attempt.abandoned
        passes = (attempt for attempt in attempts if attempt.outcome in PASSES)
        unchecked = sum(not is_confirmed(each.outcome, ledger.checked(each)) for each in passes)
        known[key] = +outcomes, unchecked
    return known[key]


def _plan_changes(before: Plan | None, after: Plan | None) -> dict[str, Change]:
    if before is None or after is None:
        return {}
    old: dict[str, Any] = dict(before)
    return {
        name: Change(before=old[name], after=value)
        for name, value in after
        if name != "hypothesis" and (old[name] or None) != (value or None)
    }
