"""`benchmark` and `predict`: how faithfully a model carries a persona."""

import os
from collections.abc import Sequence
from typing import Any, Unpack

from gitbench import analysis, derive
from gitbench.errors import UsageError
from gitbench.ledger.book import Ledger, Repo
from gitbench.probes.load import ProbeSource
from gitbench.records.figures import Dimension
from gitbench.records.measurements import Benchmark
from gitbench.records.notices import Prediction
from gitbench.runners.base import as_runner
from gitbench.workflows.measuring import Run, substrate_name
from gitbench.workflows.options import (
    BaselineOptions,
    Notes,
    Notify,
    StrPath,
    from_user,
)
from gitbench.workflows.persona import WEIGHT_KEYS, PersonaSource, load_persona
from gitbench.workflows.registering import commit_baseline, plan_from
from gitbench.workflows.results import BenchmarkResult
from gitbench.workflows.sitting import abandoned_runs
from gitbench.workflows.stamping import stamp_if_configured
from gitbench.workflows.views import View, view_of
from gitbench.workflows.writing import check_label, locate, signer_for, to_record

Dimensions = str | Sequence[str] | None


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
    weights = analysis.normalise_weights(persona.weights, (probe.dimension for probe in probes))
    run = Run(probes, plan, runner, options, persona.constitution)
    tasks = run.tasks(probes)
    if options.get("control"):
        if "dmr" not in weights:
            raise UsageError("--control asks the recall probes again. Add dmr to --probes.")
        tasks += run.tasks((probe for probe in probes if probe.dimension == "dmr"), control=True)
    if plan.margin is not None:
        notes(analysis.power_note(len(probes), plan))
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
            **derive.baseline_fields(outcome.evidence, weights),
        )
        view = commit_baseline(ledger, signer, record, outcome.evidence, sealed, notes)
    stamp_if_configured(ledger, signer, notes)
    return view


def parse_dimensions(given: Dimensions) -> list[Dimension] | None:
    words = (given if isinstance(given, str) else ",".join(given or ())).replace(",", " ")
    names = set(words.lower().split())
    if unknown := names - {"all", *WEIGHT_KEYS.values()}:
        raise UsageError(
            f"Here --probes names dimensions (aa, dr, dmr or all), and {unknown.pop()!r} is none. "
            "For a path, use --persona-probes."
        )
    return [name for name in WEIGHT_KEYS.values() if names & {name, "all"}] or None


def predict(
    persona: StrPath | PersonaSource,
    *,
    substrate: str,
    mfs: float,
    aa: float | None = None,
    dr: float | None = None,
    dmr: float | None = None,
    within: float = 0.1,
    probes: Dimensions = None,
    repo: Repo = ".",
    key: StrPath | None = None,
    notify: Notify | None = None,
) -> View:
    """Sign what a later benchmark of this persona on `substrate` will score."""
    ledger, notes = Ledger.open(repo), Notes(notify)
    loaded = load_persona(ledger, PersonaSource.of(persona), with_text=False)
    record = from_user(
        Prediction,
        persona_id=loaded.id,
        substrate=substrate_name(substrate),
        mfs=mfs,
        aa=aa,
        dr=dr,
        dmr=dmr,
        within=within,
        weights=analysis.normalise_weights(loaded.weights, WEIGHT_KEYS.values()),
        dimensions=parse_dimensions(probes),
    )
    if all(value is None or within >= max(value, 1 - value) for value in (mfs, aa, dr, dmr)):
        raise UsageError("No score could falsify that prediction. Give a smaller --within.")
    for name in WEIGHT_KEYS.values():
        if getattr(record, name) is not None and name not in (record.dimensions or [name]):
            raise UsageError(f"--{name} is about a dimension that --probes leaves out. Drop one.")
    signer = signer_for(ledger, key, notes)
    ledger.start(signer)
    view = view_of(ledger, *ledger.append(signer, record), notes=notes)
    stamp_if_configured(ledger, signer, notes)
    return view
