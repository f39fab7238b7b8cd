"""The benchmarks that did not pass, and that no later one has made good."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from gitbench.format.headline import Headline
from gitbench.persona.runs import names_its_model
from gitbench.persona.substrates import Benchmarked
from gitbench.reports.html.records import Record
from gitbench.verdict import gates_of_benchmark
from gitbench.verdict.decide import PASSES


class Failure(NamedTuple):
    record: Record
    model: str
    exit_code: int
    history: list[str]


def failed_benchmarks(
    baselines: Sequence[Record], known: Mapping[str, Benchmarked]
) -> Iterator[Failure]:
    """`baselines` are oldest first. `known` has what this clone's evidence adds to the seals."""
    later: dict[Hashable, list[Headline]] = defaultdict(list)
    for record in reversed(baselines):
        headline = record.headline
        if record.kind != "benchmark" or headline is None or record.late:
            continue
        run = known.get(record.commit) or _from_its_seal(record, headline)
        unmet = [gate for gate in gates_of_benchmark(headline) if gate.verdict not in PASSES]
        needed = {gate.name.removeprefix("dimension:") for gate in unmet}
        if run.falsified or not needed <= _dimensions(headline):
            needed = _dimensions(headline)  # A seal does not say where the fault lay.
        since = later[headline.persona_id, run.model]
        is_covered = any(_covers(each, headline, needed) for each in since)
        since.append(headline)
        if (run.falsified or unmet) and not (is_covered or record.closed):
            history = [f"A benchmark of {headline.persona_id}.", *(gate.reason for gate in unmet)]
            if run.falsified:
                history.append("It falsified a prediction.")
            yield Failure(record, run.name, 1 if run.falsified else 3, history)


def _from_its_seal(record: Record, headline: Headline) -> Benchmarked:
    model = record.model if names_its_model(headline) else record.commit
    return Benchmarked(record.model, model, falsified=record.exit_code == 1)


def _dimensions(headline: Headline) -> set[str]:
    return set(headline.fidelity.weights) if headline.fidelity else set()


def _covers(later: Headline, failed: Headline, dimensions: set[str]) -> bool:
    if later.n_errors and not failed.n_errors:
        return False
    return dimensions <= _dimensions(later) and (failed.other_probes or not later.other_probes)
