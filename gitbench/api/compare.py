"""`compare`: measure after the change, and judge it by the registered plan."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Unpack

from gitbench.api.exam import Exam, open_exam
from gitbench.api.models import config_for, with_runners
from gitbench.files import StrPath
from gitbench.format.measurements import Refusal
from gitbench.format.probe_changes import diff_probes
from gitbench.importers.probe_file import ProbeSource
from gitbench.ledger.ledger import Ledger, Repo
from gitbench.options import CompareOptions, check_keywords
from gitbench.persona.load import PersonaSource
from gitbench.run.commit import commit_attempt
from gitbench.run.job import Job
from gitbench.run.measure import measure

if TYPE_CHECKING:  # What is needed only after the run is imported then, so that it starts sooner.
    from gitbench.api.results import CompareResult, RefusedResult
    from gitbench.api.view import View


def compare(
    against: str | None = None,
    *,
    probes: ProbeSource | None = None,
    persona: StrPath | PersonaSource | None = None,
    repo: Repo = ".",
    **options: Unpack[CompareOptions],
) -> "CompareResult | RefusedResult":
    """Ask the registered probes again, and commit the verdict.

    With `source`, the replies come from another tool's log or a file of outputs.
    If the probes have changed, no model is called and the result has `valid` false.
    """
    return comparison_result(comparison_view(against, probes, persona, repo, options))


def comparison_result(view: "View") -> "CompareResult | RefusedResult":
    from gitbench.api.results import CompareResult, RefusedResult

    return view.result(RefusedResult) if view.kind == "refusal" else view.result(CompareResult)


def comparison_view(
    against: str | None,
    probes: ProbeSource | None,
    persona: StrPath | PersonaSource | None,
    repo: Repo,
    options: Mapping[str, Any],
) -> "View":
    check_keywords(options, CompareOptions)
    ledger = Ledger.open(repo)
    config = config_for(ledger.store, options)
    exam = open_exam(ledger, against, probes, persona, options, config)
    runners = with_runners(options, config, exam.attempt.registered.signed.probes)
    return refuse(exam) if exam.changed else run_comparison(exam.job(runners))


def run_comparison(job: Job) -> "View":
    entry, audited = measure(job)
    from gitbench.api.read_view import view_of

    return view_of(job.ledger, entry, audited.record, audited, job.notes)


def refuse(exam: Exam) -> "View":
    """Record that the probes were not the registered ones. It counts as an attempt."""
    from gitbench.api.read_view import view_of

    registered = exam.attempt.registered.signed.probes
    fields = {
        "registered_probe_set_digest": registered.digest,
        "current_probe_set_digest": exam.todays_probes.digest,
        "changes": diff_probes(registered, exam.todays_probes),
    }
    appended = commit_attempt(
        exam.ledger, exam.signer, exam.attempt, Refusal, fields, {}, exam.sealed
    )
    return view_of(exam.ledger, *appended, notes=exam.notes)
