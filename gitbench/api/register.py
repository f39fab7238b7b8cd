"""`register`: measure before the change, and sign the measurement with its plan."""

import os
from collections.abc import Mapping
from typing import Any, Unpack

from gitbench import verdict
from gitbench.api.preflight import check_label, signer_for
from gitbench.api.results import RegisterResult
from gitbench.api.stamp import stamp_if_configured
from gitbench.api.view import View, view_of
from gitbench.format.codec import Evidence
from gitbench.format.figures import Plan
from gitbench.format.measurements import Benchmark, Registration
from gitbench.importers.probe_file import ProbeSource, load_probes
from gitbench.ledger.keys import Signer
from gitbench.ledger.ledger import Ledger, Repo
from gitbench.ledger.paths import locate, to_record
from gitbench.ledger.verify import recompute
from gitbench.ledger.verify.figures import Audited
from gitbench.run.checkpoint import abandoned_runs
from gitbench.run.measure import Run
from gitbench.run.options import BaselineOptions, Notes, PlanOptions, check_keywords, from_user


def register(
    probes: ProbeSource | None = None,
    *,
    label: str,
    runner: Any,
    repo: Repo = ".",
    sealed: bool = False,
    **options: Unpack[BaselineOptions],
) -> RegisterResult:
    """Ask the model every probe, and commit the results and the plan under `label`.

    `probes` is a file, a folder (by default the repository's `probes/`), or loaded probes.
    Raises a GitbenchError, before any model call where the fault can be seen without one.
    """
    return registration_view(probes, label, runner, repo, sealed, options).result(RegisterResult)


def registration_view(
    source: ProbeSource | None,
    label: str,
    runner: Any,
    repo: Repo,
    sealed: bool,
    options: BaselineOptions,
) -> View:
    plan, notes = plan_from(options), Notes(options.get("notify"))
    ledger = Ledger.open(repo)
    check_label(ledger, label)
    source = ledger.store.root / "probes" if source is None else source
    probes = load_probes(
        locate(ledger, source) if isinstance(source, str | os.PathLike) else source
    )
    path = to_record(ledger, probes.path) if probes.path else None
    run = Run(probes, plan, runner, options)
    signer = signer_for(ledger, options.get("key"), notes)
    if not sealed and (secret := _sealed_in(ledger, probes.digest)):
        notes(f"These probes are sealed in {secret}, so this is too. Reveal that to publish them.")
        sealed = True
    notes(verdict.power_note(len(probes), plan))
    if run.may_sample and plan.repeats == 1:
        notes("With no --temperature, most servers sample, and answers then flip by chance.")
    target = f"register {label}"
    with (
        run.measure(ledger, target, run.tasks(probes), sealed, notes) as outcome,
        abandoned_runs(ledger, target, reusable=False) as abandoned,
    ):
        fields = outcome.fields | recompute.baseline_fields(outcome.evidence)
        record = Registration(label=label, probes_path=path, abandoned=abandoned, **fields)
        view = commit_baseline(ledger, signer, record, outcome.evidence, sealed, notes)
    stamp_if_configured(ledger, signer, notes)
    return view


def _sealed_in(ledger: Ledger, digest: str) -> str | None:
    """The registration that keeps these probes secret, if no other has published them."""
    same = [entry for entry in ledger.sealed_registrations() if entry.digest == digest]
    if not same or not all(map(ledger.is_secret, same)):
        return None
    published = any(entry.digest == digest for entry in ledger.index.of_kind("registration"))
    return None if published else same[0].name


def plan_from(options: Mapping[str, Any], allowed: Any = BaselineOptions) -> Plan:
    check_keywords(options, allowed)
    return from_user(
        Plan, **{k: v for k, v in options.items() if k in PlanOptions.__optional_keys__}
    )


def commit_baseline(
    ledger: Ledger,
    signer: Signer,
    record: Registration | Benchmark,
    evidence: Evidence,
    sealed: bool,
    notes: Notes,
) -> View:
    ledger.start(signer)
    entry, stored = ledger.append(signer, record, evidence.files(), sealed=sealed)
    return view_of(ledger, entry, stored, Audited(entry.commit, record, evidence, evidence), notes)
