"""`diff`: the verdict on two logs of another tool, with no repository and no key."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Unpack

from pydantic import Field

from gitbench import verdict
from gitbench.api.preflight import check_plan, plan_from
from gitbench.errors import LedgerError, UsageError
from gitbench.files import StrPath
from gitbench.format.figures import Findings, Flip, Plan
from gitbench.format.model import Model
from gitbench.format.origin import Origin
from gitbench.format.probe import ProbeSet
from gitbench.format.probe_changes import ProbeChanges, diff_probes
from gitbench.format.results import Result
from gitbench.format.settings import Change
from gitbench.importers.logs import read_logs
from gitbench.importers.logs.log import Log
from gitbench.notes import Notes, Notify
from gitbench.options import PlanOptions, as_names, check_keywords
from gitbench.run.recordings.from_log import (
    check_reached,
    metric_of,
    pick_provider,
    recording_of_log,
)
from gitbench.run.recordings.recording import Recording, pick_model, scored_results, shown_names
from gitbench.text import listed


class Side(Model):
    """One of the two logs."""

    name: str
    """Its model, or else its file."""
    origin: Origin


class _Diffed(Model):
    registered: Literal[False] = False
    """The plan was chosen with both logs at hand."""
    before: Side
    after: Side
    metric: str
    plan: Plan
    changed: dict[str, Change]
    exit_code: int
    notes: list[str]


class DiffResult(_Diffed, Findings):
    """From `diff`."""

    valid: Literal[True] = True
    sentence: str


class RefusedDiff(_Diffed):
    """From `diff`, when the logs do not hold the same questions."""

    valid: Literal[False] = False
    verdict: None = None
    flips: list[Flip] = Field(default_factory=list)
    changes: ProbeChanges


@dataclass(frozen=True)
class DiffView:
    """A result with its evidence, which reports are drawn from."""

    result: DiffResult | RefusedDiff
    probes: ProbeSet
    before: Sequence[Result]
    after: Sequence[Result]


def diff(
    before: StrPath,
    after: StrPath | None = None,
    *,
    metric: str | None = None,
    provider: str | Sequence[str] | None = None,
    notify: Notify | None = None,
    **options: Unpack[PlanOptions],
) -> DiffResult | RefusedDiff:
    """Judge two logs of Inspect, promptfoo or lm-eval, or one promptfoo file with two providers.

    If the questions differ, the result has `valid` false. Nothing is written or signed.
    """
    return diff_view(before, after, metric, as_names(provider), options, Notes(notify)).result


def diff_view(
    before: StrPath,
    after: StrPath | None,
    metric: str | None,
    providers: Sequence[str],
    options: Mapping[str, Any],
    notes: Notes,
) -> DiffView:
    check_keywords(options, PlanOptions)
    plan_from(options)  # A bad plan fails before a long read.
    paths = Path(before), Path(before if after is None else after)
    logs = _pair(paths[0], providers, notes) if after is None else _two_files(paths, providers)
    if logs[0].tool != logs[1].tool:
        raise UsageError(
            f"{paths[0]} is {logs[0].tool}'s and {paths[1]} is {logs[1].tool}'s, so their scores "
            "cannot be compared. Give two logs of one tool."
        )
    old = recording_of_log(logs[0], paths[0], metric, notes)
    new = recording_of_log(logs[1], paths[1], metric_of(old.probes), notes)
    old, new = old.completed_by(new.probes), new.completed_by(old.probes)
    if options.get("repeats") not in (None, old.repeats):
        raise UsageError(f"The repeats are the logs' own, {old.repeats}. Leave `repeats` out.")
    plan = plan_from({**options, "repeats": old.repeats})

    was, now = scored_results(old), scored_results(new)
    fields: dict[str, Any] = {
        "before": Side(name=old.model or paths[0].name, origin=old.origin.counted(was)),
        "after": Side(name=new.model or paths[1].name, origin=new.origin.counted(now, was)),
        "metric": metric_of(old.probes),
        "plan": plan,
        "changed": _changed(old, new),
        "notes": list(notes),
    }
    changes = (
        diff_probes(old.probes, new.probes) if old.probes.digest != new.probes.digest else None
    )
    if changes:
        refused = RefusedDiff(changes=changes, exit_code=LedgerError.exit_code, **fields)
        return DiffView(refused, old.probes, was, now)
    check_reached(old, paths[0])
    check_reached(new, paths[1])
    check_plan(old.probes, plan)
    trial = verdict.Trial(old.probes, plan, old.probes.digest, was)
    found = verdict.METHODS[verdict.METHOD].analyse(trial, was, now).findings
    fields |= {
        "sentence": verdict.findings_sentence(found, plan),
        "exit_code": verdict.exit_code(found.verdict),
    }
    return DiffView(DiffResult.model_construct(**found.__dict__, **fields), old.probes, was, now)


def _pair(path: Path, providers: Sequence[str], notes: Notes) -> tuple[Log, Log]:
    logs = read_logs(path)
    if len(logs) == 1:
        raise UsageError(f"{path} holds one model's run. Give the other log too.")
    names = shown_names([log.model for log in logs])
    if len(logs) == 2 and not providers:
        swap = shlex.join(["--provider", names[1], "--provider", names[0]])
        notes(
            f"{path.name} lists {names[0]} first, so that is before and {names[1]} is after. "
            f"To swap them, add: {swap}"
        )
        providers = names
    if len(providers) != 2:
        raise UsageError(
            f"Give --provider twice, for before and after. {path} has {listed(names)}."
        )
    first, second = (
        pick_model([log.model for log in logs], p, path, "provider") for p in providers
    )
    return replace(logs[first], model=names[first]), replace(logs[second], model=names[second])


def _two_files(paths: tuple[Path, Path], providers: Sequence[str]) -> tuple[Log, Log]:
    if len(providers) > 2:
        raise UsageError("Give --provider once for both files, or twice, for before and after.")
    first, second = (providers[0], providers[-1]) if providers else (None, None)
    return (
        pick_provider(read_logs(paths[0]), first, paths[0]),
        pick_provider(read_logs(paths[1]), second, paths[1]),
    )


def _changed(old: Recording, new: Recording) -> dict[str, Change]:
    was, now = ({**side.settings, "repeats": side.repeats} for side in (old, new))
    return {
        name: Change(before=was.get(name), after=now.get(name))
        for name in sorted(was | now)
        if was.get(name) != now.get(name)
    }
