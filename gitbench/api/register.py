"""`register`: measure before the change, and sign the measurement with its plan."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Unpack

from gitbench import scorers, verdict
from gitbench.api.margin_note import explain_preference_margin
from gitbench.api.models import config_for, with_runners
from gitbench.api.preflight import (
    check_cost_is_known,
    check_label,
    check_plan,
    plan_from,
    probes_from,
    signer_for,
)
from gitbench.importers.probe_file import ProbeSource
from gitbench.ledger import remotes, sealing
from gitbench.ledger.ledger import Ledger, Repo
from gitbench.ledger.paths import to_record
from gitbench.ledger.verify.audit import Audited
from gitbench.notes import Notes, sealed_errors, sealed_if
from gitbench.options import RegisterOptions, check_keywords, refuse_log_options, refuse_without
from gitbench.run.job import Job, NewBaseline
from gitbench.run.measure import measure
from gitbench.run.setup import check_setup
from gitbench.text import count

if TYPE_CHECKING:  # What is needed only after the run is imported then, so that it starts sooner.
    from gitbench.api.results import RegisterResult
    from gitbench.api.view import View


def register(
    probes: ProbeSource | None = None,
    *,
    label: str,
    repo: Repo = ".",
    **options: Unpack[RegisterOptions],
) -> "RegisterResult":
    """Ask the model every probe, and commit the results and the plan under `label`.

    `probes` is a file, a folder (by default the nearest `probes/`), or loaded probes. With
    `source`, the replies come from another tool's log, a file of outputs or an earlier record.
    Raises a GitbenchError, before any model call where the fault can be seen without one.
    """
    from gitbench.api.results import RegisterResult

    return registration_view(probes, label, repo, options).result(RegisterResult)


def registration_view(
    source: ProbeSource | None, label: str, repo: Repo, options: Mapping[str, Any]
) -> "View":
    check_keywords(options, RegisterOptions)
    plan, notes = plan_from(options), Notes(options.get("notify"))
    ledger = Ledger.open(repo)
    config = config_for(ledger.store, options)
    remotes.take_in_fetched(ledger, options.get("key"), notes)
    check_label(ledger, label)
    sealed: sealing.Reasons = ()
    with sealed_errors(options.get("sealed")):
        if options.get("source") is None:
            refuse_log_options(options)
            refuse_without(options)
            probes = probes_from(ledger.store, source, config, notes)
            setup = check_setup(probes, with_runners(options, config, probes))
            check_cost_is_known(plan, setup.model_info)
        else:
            from gitbench.api.recorded_baseline import recorded_baseline

            setup, plan, sealed = recorded_baseline(ledger, source, options, config, notes)
            probes = setup.probes
        # A log brings its probes anew each time, so no file is held to them.
        of_a_log = probes[0].scoring.uses("log")
        path = to_record(ledger, probes.path) if probes.path and not of_a_log else None
        check_plan(probes, plan)
    signer = signer_for(ledger, options.get("key"), notes)

    of_probes = sealing.of_baseline(ledger, probes, options, setup.secrets.known, notes)
    sealed = tuple(dict.fromkeys(of_probes + sealed))
    job = Job(ledger, signer, NewBaseline(label, path), setup, plan, sealed, notes)
    _say_what_is_asked(job, path)
    model = setup.model_info
    samples = model.kind == "http" and "temperature" not in model.parameters
    if samples and plan.repeats == 1 and setup.recording is None:
        notes("With no --temperature, most servers sample, and answers then flip by chance.")

    entry, audited = measure(job)
    warn_of_a_useless_baseline(audited, bool(audited.record.sealed_because), notes)
    from gitbench.api.read_view import view_of
    from gitbench.api.stamp import stamp_if_configured

    view = view_of(ledger, entry, audited.record, audited, notes)
    stamp_if_configured(ledger, signer, notes)
    return view


def _say_what_is_asked(job: Job, path: str | None) -> None:
    probes, plan, notes = job.setup.probes, job.plan, job.notes
    if recording := job.setup.recording:
        taken = sum(bool(answer.replies) for answer in recording.answers.values())
        rest = len(probes) * plan.repeats - taken if job.setup.asks else 0
        notes(
            f"Taking {count(taken, 'recorded reply', 'recorded replies')}, and asking for {rest:,}."
        )
    elif probes.path:
        asking = f"Asking {count(len(probes), 'probe')}"
        notes(sealed_if(job.sealed, f"{asking} from {path or probes.path}.", f"{asking}."))
    for note in scorers.metadata_notes(probes):
        notes(sealed_if(job.sealed, note))
    notes(verdict.power_note(len(probes), plan, probes=probes))
    explain_preference_margin(probes, plan, notes)


def warn_of_a_useless_baseline(audited: Audited, sealed: bool, notes: Notes) -> None:
    """Say now what would keep every later comparison from passing."""
    evidence, record = audited.signed, audited.record
    if warning := verdict.floor_warning(evidence.probes, evidence.results, record.plan):
        notes(sealed_if(sealed, warning, re.sub("(?<=as a regression): .*", ".", warning)))
    tokens = (record.cost.input_tokens, record.cost.output_tokens)
    if record.plan.max_cost and tokens == (None, None):
        notes(
            "The runner reported no tokens, so no comparison can be shown to meet --max-cost. "
            "Register anew without it, or with a runner that reports usage."
        )
