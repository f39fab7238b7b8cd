"""`benchmark`: how faithfully a model carries a persona."""

import os
from typing import Any, Unpack

from gitbench import verdict
from gitbench.api.preflight import check_label, signer_for
from gitbench.api.register import commit_baseline, plan_from
from gitbench.api.results import BenchmarkResult
from gitbench.api.stamp import stamp_if_configured
from gitbench.api.view import View
from gitbench.errors import UsageError
from gitbench.files import StrPath
from gitbench.format.measurements import Benchmark
from gitbench.importers.probe_file import ProbeSource
from gitbench.ledger.ledger import Ledger, Repo
from gitbench.ledger.paths import locate, to_record
from gitbench.ledger.verify import recompute
from gitbench.persona.load import (
    Dimensions,
    PersonaSource,
    load_persona,
    parse_dimensions,
)
from gitbench.providers.runner import as_runner
from gitbench.run.checkpoint import abandoned_runs
from gitbench.run.measure import Run
from gitbench.run.options import BaselineOptions, Notes


class BenchmarkOptions(BaselineOptions, total=False):
    label: str | None
    probes: Dimensions
    """`aa`, `dr`, `dmr` or `all`; several as a list or with commas. By default aa and dmr."""
    persona_probes: ProbeSource | None
    """In place of the persona's own `probes/`."""
    control: bool
    public: bool


def benchmark(
    persona: StrPath | PersonaSource,
    *,
    runner: Any,
    repo: Repo = ".",
    **options: Unpack[BenchmarkOptions],
) -> BenchmarkResult:
    """Score a persona on a model, and commit the result, sealed unless `public`."""
    return benchmark_view(persona, runner, repo, options).result(BenchmarkResult)


def benchmark_view(
    source: StrPath | PersonaSource, runner: Any, repo: Repo, options: BenchmarkOptions
) -> View:
    plan, notes = plan_from(options, BenchmarkOptions), Notes(options.get("notify"))
    if plan.sequential:
        raise UsageError("A persona's score needs every probe, so it cannot be sequential.")
    if as_runner(runner).system:
        raise UsageError("The constitution is the system prompt here. Leave out --system.")
    chosen, label = parse_dimensions(options.get("probes")), options.get("label")
    ledger = Ledger.open(repo)
    if label is not None:
        check_label(ledger, label)
    signer = signer_for(ledger, options.get("key"), notes)
    persona = load_persona(ledger, PersonaSource.of(source))
    persona_path = to_record(ledger, persona.folder)
    elsewhere, path = options.get("persona_probes"), None
    if isinstance(elsewhere, str | os.PathLike):
        elsewhere = locate(ledger, elsewhere)
        path = to_record(ledger, elsewhere)
    probes = persona.probes(elsewhere, chosen or ["aa", "dmr"], strict=bool(chosen))
    weights = verdict.normalise_weights(persona.weights, (probe.dimension for probe in probes))
    run = Run(probes, plan, runner, options, persona.constitution)
    tasks = run.tasks(probes)
    if options.get("control"):
        if "dmr" not in weights:
            raise UsageError("--control asks the recall probes again. Add dmr to --probes.")
        tasks += run.tasks((probe for probe in probes if probe.dimension == "dmr"), control=True)
    if plan.margin is not None:
        notes(verdict.power_note(len(probes), plan))
    sealed = not options.get("public")
    target = f"benchmark {persona.id} on {run.substrate}"
    with (
        run.measure(ledger, target, tasks, sealed, notes) as outcome,
        abandoned_runs(ledger, target) as abandoned,
    ):
        facts = persona.facts(outcome.evidence)
        if facts.constitution_recited and not sealed:
            notes("A reply recites the constitution, so this record is sealed after all.")
            sealed = True
        record = Benchmark(
            label=label,
            probes_path=path,
            persona_path=persona_path,
            abandoned=abandoned,
            **dict(facts),
            **outcome.fields,
            **recompute.baseline_fields(outcome.evidence, weights),
        )
        view = commit_baseline(ledger, signer, record, outcome.evidence, sealed, notes)
    stamp_if_configured(ledger, signer, notes)
    return view
