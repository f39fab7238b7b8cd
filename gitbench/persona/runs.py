"""Each time that a persona was measured: its benchmarks, and the comparisons against them."""

from collections.abc import Hashable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from gitbench import jsonio
from gitbench.format.codec import headline_of
from gitbench.format.figures import Fidelity
from gitbench.format.measurements import Benchmark, Comparison, Measured, sealed_headline
from gitbench.format.run_info import with_plain_cap
from gitbench.ledger.index import Entry
from gitbench.ledger.ledger import Ledger


class Run(NamedTuple):
    """From the evidence where this clone has it, and else from what the seal publishes."""

    entry: Entry
    timestamp: str
    persona_id: str
    substrate: str
    public_substrate: str
    """What the ledger itself calls the model."""
    host_model: str | None
    host_client: str | None
    """What an MCP host called its model and itself. Every host has the same default substrate."""
    judge: str | None
    fidelity: Fidelity
    unanswered: bool
    recorded: bool
    basis: Hashable
    """What two runs must share for their scores to be ranked together."""


class _Memo:
    """Every line of `log` and `report` asks about the same records."""

    def __init__(self) -> None:
        self.runs: dict[str, Run | None] = {}
        self.entries: dict[str | None, list[Entry]] = {}
        """The benchmarks and their comparisons, by the head that they were listed at."""


_memos: WeakKeyDictionary[Ledger, _Memo] = WeakKeyDictionary()


def runs_of(ledger: Ledger, persona_id: str) -> list[Run]:
    """Oldest first, without late records. A comparison may have another persona's baseline."""
    index, listed = ledger.index, _memos.setdefault(ledger, _Memo()).entries
    if index.head not in listed:
        entries = index.of_kind("benchmark", "comparison")
        baselines = {entry.commit for entry in entries if entry.kind == "benchmark"}
        listed[index.head] = [
            entry
            for entry in entries
            if (entry.commit in baselines or entry.target in baselines)
            and not ledger.is_late(entry)
        ]
    possible = (e for e in listed[index.head] if e.kind == "comparison" or e.target == persona_id)
    runs = (run_at(ledger, entry) for entry in possible)
    return [run for run in runs if run and run.persona_id == persona_id]


def run_at(ledger: Ledger, entry: Entry) -> Run | None:
    """None where it measured no persona, or a newer release wrote it."""
    known = _memos.setdefault(ledger, _Memo()).runs
    if entry.commit not in known:
        known[entry.commit] = _read(ledger, entry)
    return known[entry.commit]


def _read(ledger: Ledger, entry: Entry) -> Run | None:
    reader = ledger.checker.reader
    contents = reader.whole(entry) or reader.public(entry)
    record, headline = contents.record, headline_of(contents.record)
    if contents.newer or entry.commit in ledger.checker.newer:
        return None
    if not (headline and headline.fidelity and headline.persona_id and headline.substrate):
        return None
    whole = record if isinstance(record, Benchmark | Comparison) else None
    public = sealed_headline(whole) if whole and ledger.is_secret(entry) else headline
    host = whole if whole and whole.runner.kind == "mcp" else None
    basis: Hashable
    if headline.n_errors:
        basis = entry.commit
    elif whole:
        basis = _basis(entry, whole, headline.fidelity)
    else:
        basis = headline.against or entry.commit  # A comparison has its baseline's.
    return Run(
        entry=entry,
        timestamp=record.timestamp,
        persona_id=headline.persona_id,
        substrate=headline.substrate,
        public_substrate=public.substrate or headline.substrate,
        host_model=host.served_model if host else None,
        host_client=host.runner.client if host else None,
        judge=(whole.served_judge or whole.judge.name) if whole and whole.judge else None,
        fidelity=headline.fidelity,
        unanswered=bool(headline.n_errors),
        recorded=headline.origin is not None,
        basis=basis,
    )


def _basis(entry: Entry, record: Measured, fidelity: Fidelity) -> Hashable:
    weights = {name: round(weight, 9) for name, weight in fidelity.weights.items()}
    judge = None
    if record.judge:
        judge = record.judge.model_dump(exclude={"headers"})
        judge["parameters"] = with_plain_cap(record.judge.parameters)
        judge["served"] = record.served_judge
        if record.judge.kind == "mcp" and not record.served_judge:
            judge["served"] = entry.commit  # It could have been any host's model.
    scoring = [judge, record.embedder, record.functions, record.scorers]
    return record.probe_set_digest, jsonio.dumps([weights, *scoring])
