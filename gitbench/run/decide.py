"""The third step: whether the results are a measurement at all, and the figures that follow."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from gitbench import scorers, verdict
from gitbench.errors import UnansweredError
from gitbench.format.evidence import Evidence
from gitbench.format.results import Result, as_rescored
from gitbench.ledger.figures import Paired, baseline_figures, comparison_figures
from gitbench.notes import sealed_if, without_evidence
from gitbench.run.calls import Calls
from gitbench.run.job import Attempt, Job
from gitbench.text import clip, count, one_line


@dataclass(frozen=True)
class Decision:
    evidence: Evidence
    figures: dict[str, Any]
    """The fields of a record that follow from its scores."""
    paired: Paired | None = None


def decide(job: Job, trial: verdict.Trial | None, evidence: Evidence, calls: Calls) -> Decision:
    """Raises UnansweredError for a run that must not be committed."""
    _check_answered(job, [*evidence.results, *evidence.control], calls)
    if all(map(_says_nothing, evidence.results)) and not job.setup.probes[0].scoring.uses("log"):
        calls.checkpoint.forget_replies()
        raise UnansweredError(_only_empty(evidence))
    if cut := sum(result.truncated for result in evidence.results):
        job.notes(f"A token limit cut off {count(cut, 'reply', 'replies')}. Try raising it.")
    if not isinstance(job.goal, Attempt):
        return Decision(evidence, baseline_figures(verdict.METHOD, evidence, job.goal.weights))
    baseline = job.goal.registered.record
    assert trial is not None and baseline.kind != "comparison"
    before = as_rescored(trial.registered, evidence.results)
    paired = comparison_figures(verdict.METHOD, trial, baseline, before, evidence.results)
    return Decision(evidence, paired.fields, paired)


def _says_nothing(result: Result) -> bool:
    return not (result.tool_calls or result.refused or scorers.visible(result.output or ""))


def _only_empty(evidence: Evidence) -> str:
    remedy = "Check that the model answers: a command must print its reply on stdout."
    if any(result.truncated for result in evidence.results):
        remedy = "A token limit cut them off before any answer, so raise --max-tokens."
    return f"Every reply was empty, and such a run is never committed. {remedy}"


def _check_answered(job: Job, results: list[Result], calls: Calls) -> None:
    failed = [result for result in results if result.error is not None]
    if not failed:
        return
    if calls.stopped and len(failed) == len(results):
        raise calls.stopped
    probes = len({result.id for result in failed})
    lines = [f"{probes:,} of {count(len({r.id for r in results}), 'probe')} went unanswered:"]
    public = [*lines]
    for error, times in Counter(str(result.error) for result in failed).most_common(5):
        first = min(result.id for result in failed if result.error == error)
        public.append(f"  {times:,} x {error}")
        lines.append(f"{public[-1]} (first: {one_line(first, 40)})")
        lines += [f"      {clip(line, 200)}" for line in calls.details[error].splitlines()[-3:]]
    if calls.stopped:
        lines.append(str(calls.stopped))
        public.append(without_evidence(str(calls.stopped)))

    def account(*ending: str) -> str:
        return sealed_if(job.sealed, "\n".join([*lines, *ending]), "\n".join([*public, *ending]))

    if len(failed) == len(results):
        raise UnansweredError(account("A run with no answers is never committed."))
    if not job.setup.options.get("allow_errors"):
        flags = "--resume --allow-errors" if calls.checkpoint.n_replies else "--allow-errors"
        remedy = f"Nothing was committed. {flags} commits the run as it is."
        raise UnansweredError(account(remedy))
    job.notes(account())
