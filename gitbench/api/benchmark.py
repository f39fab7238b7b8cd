"""`benchmark`: how faithfully a model carries a persona."""

import os
from collections.abc import Mapping
from functools import partial
from typing import Any, Unpack

from gitbench import verdict
from gitbench.api.models import config_for, with_runners
from gitbench.api.preflight import (
    check_cost_is_known,
    check_label,
    check_plan,
    plan_from,
    signer_for,
)
from gitbench.api.read_view import view_of
from gitbench.api.register import warn_of_a_useless_baseline
from gitbench.api.results import BenchmarkResult
from gitbench.api.stamp import stamp_if_configured
from gitbench.api.view import View
from gitbench.errors import UsageError
from gitbench.files import StrPath
from gitbench.format.figures import Dimension
from gitbench.format.probe import ProbeSet
from gitbench.ledger import remotes, sealing
from gitbench.ledger.ledger import Ledger, Repo
from gitbench.ledger.paths import locate, to_record
from gitbench.notes import Notes, sealed_errors
from gitbench.options import BenchmarkOptions, check_keywords
from gitbench.persona.load import Persona, PersonaSource, load_persona
from gitbench.persona.probes import DEFAULT_DIMENSIONS, parse_dimensions
from gitbench.run.job import Job, NewBaseline
from gitbench.run.measure import measure
from gitbench.run.setup import check_setup


def benchmark(
    persona: StrPath | PersonaSource, *, repo: Repo = ".", **options: Unpack[BenchmarkOptions]
) -> BenchmarkResult:
    """Score a persona on a model, and commit the result, sealed unless `public`."""
    return benchmark_view(persona, repo, options).result(BenchmarkResult)


def benchmark_view(source: StrPath | PersonaSource, repo: Repo, options: Mapping[str, Any]) -> View:
    if options.get("sequential"):
        raise UsageError("A persona's score needs every probe, so it cannot be sequential.")
    check_keywords({k: v for k, v in options.items() if k != "sequential"}, BenchmarkOptions)
    plan, notes = plan_from(options), Notes(options.get("notify"))
    chosen, label = parse_dimensions(options.get("probes")), options.get("label")
    ledger = Ledger.open(repo)
    remotes.take_in_fetched(ledger, options.get("key"), notes)
    if label is not None:
        check_label(ledger, label)
    signer = signer_for(ledger, options.get("key"), notes)

    persona = load_persona(ledger, PersonaSource.of(source))
    elsewhere, path = options.get("persona_probes"), None
    if isinstance(elsewhere, str | os.PathLike):
        elsewhere = locate(ledger.store, elsewhere)
        path = to_record(ledger, elsewhere)
    elif elsewhere is not None:
        elsewhere = list(elsewhere)  # It may be read twice.
    load = partial(persona.probes, elsewhere, chosen or DEFAULT_DIMENSIONS, strict=bool(chosen))
    with sealed_errors(not options.get("public")):
        probes = load(judged=True)
    weights = verdict.normalise_weights(persona.weights, (probe.dimension for probe in probes))
    control = bool(options.get("control"))
    if control and "dmr" not in weights:
        raise UsageError("--control asks the recall probes again. Add dmr to --probes.")
    other = elsewhere is not None and not _are_its_own(persona, probes, list(weights))
    goal = NewBaseline(label, path, to_record(ledger, persona.folder), weights, control, other)
    check_plan(probes, plan)
    runners = with_runners(options, config_for(ledger.store, options), probes)
    with sealed_errors(not options.get("public")):
        if runners["judge"] is None and "dr" in weights:
            probes = load(judged=False)
        setup = check_setup(probes, runners, persona.constitution)
    check_cost_is_known(plan, setup.model_info)
    sealed = sealing.of_baseline(ledger, probes, options, setup.secrets.known, notes, persona=True)
    job = Job(ledger, signer, goal, setup, plan, sealed, notes, persona.facts(ledger, probes))
    if options.get("margin") is not None:
        notes(verdict.power_note(len(probes), plan, probes=probes))

    entry, audited = measure(job)
    warn_of_a_useless_baseline(audited, ledger.is_secret(entry), notes)
    view = view_of(ledger, entry, audited.record, audited, notes)
    stamp_if_configured(ledger, signer, notes)
    return view


def _are_its_own(persona: Persona, probes: ProbeSet, dimensions: list[Dimension]) -> bool:
    if not persona.has_probes:
        return False
    try:
        own = persona.probes(None, dimensions, strict=False, judged=True)
    except UsageError:  # This run does not use them, so they cannot stop it.
        return False
    return own.digest == probes.digest
