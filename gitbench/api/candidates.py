"""`compare` with several models: each is judged at its share of alpha, in a record of its own."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Unpack

from pydantic import Field

from gitbench import limits
from gitbench.api.compare import refuse, run_comparison
from gitbench.api.config import Config
from gitbench.api.exam import Exam, open_exam
from gitbench.api.models import config_for, origin_of, with_runners
from gitbench.api.read_view import read_view
from gitbench.api.results import RefusedResult
from gitbench.api.view import View
from gitbench.errors import RunnerError, UnansweredError, UsageError
from gitbench.files import StrPath
from gitbench.format.figures import Effect, Verdict
from gitbench.format.measurements import Comparison
from gitbench.format.model import Model
from gitbench.format.spending import spending
from gitbench.importers.probe_file import ProbeSource
from gitbench.ledger.ledger import Ledger, Repo
from gitbench.notes import message_of, public_form
from gitbench.options import WAYS, CompareOptions, RunOptions, as_names, check_keywords, flag_of
from gitbench.persona.load import PersonaSource
from gitbench.run.job import Job
from gitbench.run.resume import can_resume
from gitbench.text import with_notes


class Candidate(Model):
    name: str
    verdict: Verdict | None = Field(default=None, description="Null if its run gave no record.")
    effect: Effect | None = None
    price: float | None = Field(default=None, description="Of one call, if it has prices.")
    tokens: float | None = Field(default=None, description="In and out, for one call.")
    latency_median: float | None = None
    commit: str | None = None
    sentence: str = Field(description="The verdict in words, or why there is none.")
    exit_code: int


class CandidatesResult(Model):
    """From `compare_models`."""

    valid: bool = True
    against: str
    candidates: list[Candidate]
    cheapest: str | None = Field(description="Of those that passed, where that can be told.")
    exit_code: int = Field(description="0 if any passed, 1 if all regressed, else 3.")
    notes: list[str]


@dataclass(frozen=True)
class Contest:
    result: CandidatesResult
    views: dict[str, View]
    """The record of each candidate that has one."""


def compare_models(
    against: str | None = None,
    *,
    probes: ProbeSource | None = None,
    persona: StrPath | PersonaSource | None = None,
    repo: Repo = ".",
    **options: Unpack[CompareOptions],
) -> CandidatesResult | RefusedResult:
    """Compare each model of `gitbench.toml` that `use` names, and find the cheapest that passes."""
    found = contest(against, probes, persona, repo, options)
    return found.result(RefusedResult) if isinstance(found, View) else found.result


def contest(
    against: str | None,
    probes: ProbeSource | None,
    persona: StrPath | PersonaSource | None,
    repo: Repo,
    options: Mapping[str, Any],
) -> Contest | View:
    """The view is a refusal. Every candidate is checked before the first is called."""
    check_keywords(options, CompareOptions)
    names = _names(options)
    ledger = Ledger.open(repo)
    config = config_for(ledger.store, options)
    exam = open_exam(ledger, against, probes, persona, options, config)
    runners = {name: _runners(name, names, options, config, exam) for name in names}
    if exam.changed:
        return refuse(exam)
    jobs = {name: exam.job(runners[name]) for name in names}
    resuming = bool(options.get("resume"))
    if resuming and not any(map(can_resume, jobs.values())):
        raise UsageError("None of these models has an unfinished run. Run again without --resume.")

    views, candidates = {}, []
    for name, job in jobs.items():
        exam.notes(f"Comparing {name}.")
        try:
            views[name] = _continue(job, exam) if resuming else run_comparison(job)
            candidates.append(_candidate(name, views[name]))
        except (RunnerError, UnansweredError) as error:  # The others may well be reachable.
            words = with_notes(public_form(message_of(error)), error)
            candidates.append(Candidate(name=name, sentence=words, exit_code=error.exit_code))
    result = CandidatesResult(
        against=exam.attempt.baseline.name,
        candidates=candidates,
        cheapest=_cheapest(candidates),
        exit_code=_exit_code({candidate.exit_code for candidate in candidates}),
        notes=list(map(public_form, exam.notes)),
    )
    return Contest(result, views)


def _names(options: Mapping[str, Any]) -> list[str]:
    names = as_names(options.get("use"))
    if len(set(names)) < len(names) or not 1 <= len(names) <= limits.CANDIDATES:
        raise UsageError(f"Name 1 to {limits.CANDIDATES} models with --use, each once.")
    for name in (*WAYS, "model", "substrate", "runner"):
        if options.get(name) is not None and len(names) > 1:
            raise UsageError(f"{flag_of(name)} would make every candidate the same. Leave it out.")
    return names


def _runners(
    name: str, names: list[str], options: Mapping[str, Any], config: Config, exam: Exam
) -> RunOptions:
    """A key that names no server is sent only where all the candidates share one."""
    servers = {origin_of(url) for each in names if (url := config.models.get(each, {}).get("url"))}
    probes = exam.attempt.registered.signed.probes
    return with_runners({**options, "use": name}, config, probes, shared_key=len(servers) < 2)


def _continue(job: Job, exam: Exam) -> View:
    """Its unfinished run; else the record that it got in the run being resumed; else a new one."""
    if can_resume(job):
        return run_comparison(job)
    ledger, attempt = exam.ledger, exam.attempt
    for entry in ledger.index.about(attempt.baseline.commit, "comparison")[::-1][
        : attempt.candidates - 1
    ]:
        record = read_view(ledger, entry, evidence=False).record
        ran = (job.setup.model_info, job.setup.substrate, attempt.candidates)
        if (
            isinstance(record, Comparison)
            and (record.runner, record.substrate, record.candidates) == ran
        ):
            exam.notes(f"{job.setup.substrate} was compared already, in {entry.name}.")
            return read_view(ledger, entry, evidence=True)
    options = job.setup.options.copy()
    options["resume"] = False
    return run_comparison(replace(job, setup=replace(job.setup, options=options)))


def _candidate(name: str, view: View) -> Candidate:
    record = view.record
    assert isinstance(record, Comparison) and view.sentence
    spent = spending(record.cost, record.prices)
    return Candidate(
        name=name,
        verdict=record.verdict,
        effect=record.effect,
        price=spent.price,
        tokens=spent.tokens,
        latency_median=record.cost.latency_median,
        commit=view.commit,
        sentence=view.published().sentence or "",
        exit_code=view.exit_code,
    )


def _cheapest(candidates: list[Candidate]) -> str | None:
    """By price; where none has one, by tokens. A model of unknown cost is never called dearer."""
    passed = [candidate for candidate in candidates if candidate.exit_code == 0]
    if len(passed) < 2:
        return passed[0].name if passed else None
    priced = any(candidate.price is not None for candidate in passed)
    costs = {each.name: each.price if priced else each.tokens for each in passed}
    known = {name: cost for name, cost in costs.items() if cost is not None}
    return min(known, key=known.__getitem__) if len(known) == len(costs) else None


def _exit_code(codes: set[int]) -> int:
    if 0 in codes:
        return 0
    return codes.pop() if len(codes) == 1 else 3
