"""The first two steps alone, for a look at a few replies. Nothing is kept."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace

from gitbench.format.probe import Probe
from gitbench.format.results import Result
from gitbench.run.calls import Calls
from gitbench.run.checkpoint import Checkpoint
from gitbench.run.collect import Task, collect
from gitbench.run.journal import Journal
from gitbench.run.score import score
from gitbench.run.setup import Setup


def sample(setup: Setup, probes: Iterable[Probe]) -> tuple[list[Result], Calls]:
    """The results by id, and the calls that gave them."""
    setup = replace(setup, options={**setup.options, "allow_mixed_models": True})
    with (
        closing(Journal(None)) as journal,
        Calls(setup, Checkpoint(journal, resumed=False)) as calls,
        closing(collect(map(Task, probes), calls)) as replies,
        closing(score(replies, calls)) as scored,
    ):
        results = sorted((each.result for each in scored), key=lambda result: result.id)
    if calls.stopped and all(result.error for result in results):
        raise calls.stopped
    return results, calls
