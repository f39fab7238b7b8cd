"""Each time that a persona was measured: its benchmarks, and the comparisons against them."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from gitbench import jsonio
from gitbench.format.codec import headline_of
from gitbench.format.figures import Fidelity
from gitbench.format.headline import Headline
from gitbench.format.measurements import UNNAMED, Benchmark, Comparison, Measured, sealed_headline
from gitbench.format.run_info import with_plain_cap
from gitbench.ledger.index import Entry
from gitbench.ledger.ledger import Ledger


class Basis(NamedTuple):
    """What two runs must share for their scores to be ranked together."""

    probes: str
    weights: str
    judge: str
    embedder: str | None
    scorers: str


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
    unnamed_host: bool
    """It was an MCP host's model, under the default substrate."""
    identified: bool
    """Its names tell its model from every other. A seal alone may not."""
    judge: str | None
    n_probes: int
    other_probes: bool
    on_predicted_probes: dict[str, bool]
    fidelity: Fidelity
    unanswered: bool
    recorded: bool
    basis: Basis | str
    """A commit, where the run has unanswered probes or its evidence is missing."""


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
    basis: Basis | str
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
        unnamed_host=headline.mcp_host == "unnamed",
        identified=whole is not None or names_its_model(headline),
        n_probes=headline.n or 0,
        other_probes=_has_other_probes(ledger, headline),
        on_predicted_probes=headline.on_predicted_probes,
        judge=(whole.served_judge or whole.judge.name) if whole and whole.judge else None,
        fidelity=headline.fidelity,
        unanswered=bool(headline.n_errors),
        recorded=headline.origin is not None,
        basis=basis,
    )


def names_its_model(headline: Headline) -> bool:
    """Two MCP hosts may share a name, and so do all the commands that nobody named."""
    return headline.mcp_host is None and headline.substrate != UNNAMED


def _has_other_probes(ledger: Ledger, headline: Headline) -> bool:
    """A comparison has its benchmark's probes."""
    if headline.against is None:
        return headline.other_probes
    benchmark = headline_of(ledger.record(ledger.index[headline.against]))
    return benchmark is None or benchmark.other_probes


def _basis(entry: Entry, record: Measured, fidelity: Fidelity) -> Basis:
    weights = {name: round(weight, 9) for name, weight in fidelity.weights.items()}
    judge = None
    if record.judge:
        judge = record.judge.model_dump(exclude={"headers"})
        judge["parameters"] = with_plain_cap(record.judge.parameters)
        judge["served"] = record.served_judge
        if record.judge.kind == "mcp" and not record.served_judge:
            judge["served"] = entry.commit  # It could have been any host's model.
    return Basis(
        probes=record.probe_set_digest,
        weights=jsonio.dumps(weights),
        judge=jsonio.dumps(judge),
        embedder=record.embedder,
        scorers=jsonio.dumps([record.functions, record.scorers]),
    )


def what_differs(run: Run, first: Run) -> list[str]:
    """Why a run is not on the basis of `first`. It names no probe and no judge."""
    own, other = run.basis, first.basis
    if isinstance(own, str):
        return ["unanswered probes" if run.unanswered else "evidence that this clone lacks"]
    if run.fidelity.weights.keys() != first.fidelity.weights.keys():
        return ["other dimensions"]
    if isinstance(other, str):
        return []
    differing = {
        f"other probes ({run.n_probes:,})": own.probes != other.probes,
        "other weights": own.weights != other.weights,
        # A judge's hashes are salted with the probes, so they compare only on the same ones.
        "another judge": run.judge != first.judge
        or (own.probes == other.probes and own.judge != other.judge),
        "another embedding model": own.embedder != other.embedder,
        "other scorers": own.scorers != other.scorers,
    }
    return [words for words, differs in differing.items() if differs]
