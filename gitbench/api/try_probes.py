"""`try`: ask a few probes, to see the replies and what a whole run would take."""

import random
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path
from typing import Unpack

from pydantic import Field

from gitbench import scorers
from gitbench.api.config import FILE, Config, read_config
from gitbench.api.models import config_for, with_runners
from gitbench.api.preflight import probes_from
from gitbench.errors import LedgerError, UsageError
from gitbench.files import StrPath
from gitbench.format.model import Model
from gitbench.format.probe import Probe, ProbeSet
from gitbench.format.results import Result
from gitbench.format.spending import spending
from gitbench.importers.probe_file import ProbeSource, load_probes
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.sealing import are_secret
from gitbench.ledger.store import NoRepository, Store
from gitbench.notes import Notes, sealed_errors, sealed_if, without_evidence
from gitbench.options import AskOptions, check_keywords
from gitbench.run.calls import Calls
from gitbench.run.sample import sample
from gitbench.run.served import served_counts
from gitbench.run.setup import check_setup
from gitbench.text import count

FEW = 5


class Estimate(Model):
    """One run of the whole set, with each probe asked once. Null where the sample does not say."""

    probes: int
    calls: int
    judge_calls: int
    input_tokens: int | None = None
    output_tokens: int | None = None
    price: float | None = None
    seconds: float | None = None


class TryResult(Model):
    substrate: str
    results: list[Result]
    estimate: Estimate
    exit_code: int = Field(description="3 if a probe went unanswered, else 0.")
    notes: list[str]


@dataclass(frozen=True)
class Tried:
    result: TryResult
    probes: ProbeSet
    secret: bool
    """Whether some of the probes are sealed or private."""
    notes: Notes
    """With their public forms, which the result's plain strings have lost."""


def try_probes(
    probes: ProbeSource | None = None,
    *,
    n: int = FEW,
    repo: StrPath = ".",
    **options: Unpack[AskOptions],
) -> TryResult:
    """Ask `n` of the probes and score the replies. It writes nothing, and gives no verdict."""
    return tried(probes, n, repo, options).result


def tried(source: ProbeSource | None, n: int, repo: StrPath, options: AskOptions) -> Tried:
    check_keywords(options, AskOptions)
    if type(n) is not int or n < 1:
        raise UsageError("The number of probes to try must be 1 or more.")
    notes = Notes(options.get("notify"))
    probes, config = _probes_and_config(source, repo, options)
    secret = _are_secret(probes, repo, notes)
    with sealed_errors(secret):
        setup = check_setup(probes, with_runners(options, config, probes))
    for note in scorers.metadata_notes(probes):
        notes(sealed_if(secret, note))
    chosen = _spread(probes, n)
    with sealed_errors(secret):
        results, calls = sample(setup, chosen)
    for error, detail in calls.details.items():
        notes(sealed_if(secret, f"{error}\n{detail}".strip(), without_evidence(error)))
    if len({name.casefold() for name in served_counts(calls.checkpoint.replies)}) > 1:
        notes("The server named several models. A run stops at that, unless --allow-mixed-models.")
    if cut := sum(result.truncated for result in results):
        notes(f"A token limit cut off {count(cut, 'reply', 'replies')}. Try raising it.")
    result = TryResult(
        substrate=setup.substrate,
        results=results,
        estimate=_estimate(probes, chosen, calls),
        exit_code=3 if any(result.error for result in results) else 0,
        notes=list(notes),
    )
    return Tried(result, probes, secret, notes)


def _are_secret(probes: ProbeSet, repo: StrPath, notes: Notes) -> bool:
    try:
        return are_secret(Ledger.read_only(repo, notes), probes)
    except NoRepository:
        return are_secret(None, probes)
    except LedgerError:  # A broken ledger is no reason not to try, but it may seal them.
        return True


def _probes_and_config(
    source: ProbeSource | None, repo: StrPath, options: AskOptions
) -> tuple[ProbeSet, Config]:
    """It needs no repository."""
    try:
        store = Store(repo)
    except NoRepository:
        file = Path(repo, FILE).absolute()
        config = read_config(file if file.exists() else None)
        return load_probes(source or config.probes or Path(repo, "probes")), config
    config = config_for(store, options)
    return probes_from(store, source, config), config


def _spread(probes: ProbeSet, n: int) -> list[Probe]:
    """The same probes each time, taken from each scorer in turn."""
    by_scorer: dict[str, list[Probe]] = {}
    for probe in random.Random(0).sample(list(probes), len(probes)):
        by_scorer.setdefault(probe.scoring.type, []).append(probe)
    in_turn = chain.from_iterable(zip_longest(*by_scorer.values()))
    return [probe for probe in in_turn if probe][:n]


def _estimate(probes: ProbeSet, chosen: list[Probe], calls: Calls) -> Estimate:
    setup, total = calls.setup, sum(len(probe.script()) for probe in probes)
    judged, judged_here = (sum(p.scoring.uses("judge") for p in side) for side in (probes, chosen))
    judge_calls = round(judged * len(calls.judge_seconds) / judged_here) if judged_here else judged
    if not calls.checkpoint.n_replies:
        return Estimate(probes=len(probes), calls=total, judge_calls=judge_calls)
    cost = calls.checkpoint.cost()
    each = spending(cost, setup.prices)
    return Estimate(
        probes=len(probes),
        calls=total,
        judge_calls=judge_calls,
        input_tokens=None if each.input_tokens is None else round(each.input_tokens * total),
        output_tokens=None if each.output_tokens is None else round(each.output_tokens * total),
        price=None if each.price is None else each.price * total,
        seconds=round(cost.latency_median * total / setup.jobs(setup.model), 1),
    )
