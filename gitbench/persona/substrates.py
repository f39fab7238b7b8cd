"""A persona's scores by substrate, with what became of each prediction."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from pydantic import Field

from gitbench.format.figures import Dimension, Fidelity
from gitbench.format.model import Model
from gitbench.ledger.ledger import Ledger
from gitbench.persona.predictions import Made, Tested, predictions_about, tested_in
from gitbench.persona.runs import Run, runs_of, what_differs
from gitbench.verdict.gates.dimension import lost_dimensions


class SubstrateRow(Model):
    """A run of one substrate on one basis, or a prediction that awaits one."""

    substrate: str
    kind: str = Field(description="`benchmark`, `comparison`, or `prediction` while it is open.")
    basis: int | None = Field(description="The same dimensions, weights, probes and judge.")
    differs: list[str] = Field(description="What sets its basis apart from the first, in words.")
    judge: str | None = Field(description="Null if there was none, or its name is sealed.")
    latest: bool = Field(description="Else the run is listed only for the prediction it tested.")
    recorded: bool = Field(description="Its replies were read from a recording.")
    measured: Fidelity | None
    lost: list[Dimension] = Field(description="The dimensions that scored next to nothing.")
    predicted: float | None
    outcome: str | None = Field(description="`held`, `falsified` or `open`.")
    missed: list[str] = Field(description="The figures that falsified the prediction.")
    reason: str | None
    timestamp: str
    commit: str


class Benchmarked(NamedTuple):
    """Whose benchmark a record is."""

    name: str
    model: Hashable
    """The same only for runs that are known to be of one model and host."""
    falsified: bool


def substrate_rows(
    ledger: Ledger, persona_id: str, *, published: bool = False
) -> list[SubstrateRow]:
    """Each substrate's latest run, by basis and best first; then the open predictions.

    Under a run come those that settled its substrate's other predictions. With `published`, a
    sealed run has only the names that its seal gives.
    """
    runs = runs_of(ledger, persona_id)
    tests = {run.entry.commit: tested_in(ledger, run) for run in runs}
    bases = _numbered([run.basis for run in runs])
    latest = {_line(run): run for run in runs}
    settling = _settling(runs, tests)
    settled_on: dict[Hashable, list[tuple[Run, Tested]]] = defaultdict(list)
    for run, tested in reversed(settling.values()):
        settled_on[_line(run)].append((run, tested))

    names = _names(ledger, runs, published)
    first_on = {run.basis: run for run in reversed(runs)}

    def row(run: Run, tested: Tested | None) -> SubstrateRow:
        return SubstrateRow(
            substrate=names[run.entry.commit],
            kind=run.entry.kind,
            basis=bases[run.basis],
            judge=None if published and ledger.is_secret(run.entry) else run.judge,
            differs=what_differs(first_on[run.basis], runs[0]),
            latest=latest[_line(run)] is run,
            recorded=run.recorded,
            measured=run.fidelity,
            lost=lost_dimensions(run.fidelity),
            predicted=tested.prediction.mfs if tested else None,
            outcome=tested.outcome if tested else None,
            missed=tested.missed if tested else [],
            reason=tested.reason if tested else None,
            timestamp=run.timestamp,
            commit=run.entry.commit,
        )

    rows = []
    for run in sorted(latest.values(), key=lambda r: (bases[r.basis], -(r.fidelity.mfs or 0))):
        own = [tested for tested in tests[run.entry.commit] if tested.outcome != "untested"]
        newest = own[-1] if own else None
        rows.append(row(run, newest))
        rows += [row(*pair) for pair in settled_on[_line(run)] if pair[1] is not newest]
    why_open = {tested.commit: tested.reason for each in tests.values() for tested in each}
    return rows + [
        _open_row(made, why_open.get(made.entry.commit))
        for made in predictions_about(ledger, persona_id)
        if made.entry.commit not in settling
    ]


def benchmarked(ledger: Ledger, persona_id: str, *, published: bool) -> dict[str, Benchmarked]:
    """Each benchmark of a persona, by commit."""
    runs = runs_of(ledger, persona_id)
    names = _names(ledger, runs, published)
    return {
        run.entry.commit: Benchmarked(
            name=names[run.entry.commit],
            model=_model(run) if run.identified else run.entry.commit,
            falsified=any(tested.outcome == "falsified" for tested in tested_in(ledger, run)),
        )
        for run in runs
        if run.entry.kind == "benchmark"
    }


def _names(ledger: Ledger, runs: Sequence[Run], published: bool) -> dict[str, str]:
    """What each run's model is called, by commit."""
    named = {}
    for run in runs:
        is_hidden = published and ledger.is_secret(run.entry)
        named[run.entry.commit] = run.public_substrate if is_hidden else _name(run), _model(run)
    distinct = _distinct(list(named.values()))
    return {commit: distinct[pair] for commit, pair in named.items()}


def _settling(runs: Sequence[Run], tests: dict[str, list[Tested]]) -> dict[str, tuple[Run, Tested]]:
    """For each prediction, the last run that falsified it, or else the last in which it held."""
    found: dict[str, tuple[Run, Tested]] = {}
    for run in runs:
        for tested in tests[run.entry.commit]:
            failed = tested.commit in found and found[tested.commit][1].outcome == "falsified"
            if tested.outcome == "falsified" or (tested.outcome == "held" and not failed):
                found[tested.commit] = run, tested
    return found


def _model(run: Run) -> Hashable:
    return run.substrate, run.host_model, run.host_client


def _line(run: Run) -> Hashable:
    """A later run with the same takes an earlier one's place."""
    return run.basis, _model(run)


def _numbered(keys: Sequence[Hashable]) -> dict[Hashable, int]:
    return {key: number for number, key in enumerate(dict.fromkeys(keys), 1)}


def _name(run: Run) -> str:
    host = [run.host_model] if run.host_model and run.host_model != run.substrate else []
    if run.host_client:
        host.append(f"via {run.host_client}")
    return f"{run.substrate} ({', '.join(host)})" if host else run.substrate


def _distinct(named: Sequence[tuple[str, Hashable]]) -> dict[tuple[str, Hashable], str]:
    """Seals give many models one name."""
    sharing: dict[str, list[Hashable]] = defaultdict(list)
    for name, model in dict.fromkeys(named):
        sharing[name].append(model)
    return {
        (name, model): f"{name} #{number}" if len(models) > 1 else name
        for name, models in sharing.items()
        for number, model in enumerate(models, 1)
    }


def _open_row(made: Made, reason: str | None) -> SubstrateRow:
    return SubstrateRow(
        substrate=made.prediction.substrate,
        kind="prediction",
        basis=None,
        differs=[],
        judge=None,
        latest=False,
        recorded=False,
        measured=None,
        lost=[],
        predicted=made.prediction.mfs,
        outcome="open",
        missed=[],
        reason=reason,
        timestamp=made.prediction.timestamp,
        commit=made.entry.commit,
    )
