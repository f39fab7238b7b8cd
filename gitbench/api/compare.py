"""`compare`: measure after the change, and judge it by the registered plan."""

import os
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any, Unpack

from gitbench import verdict
from gitbench.api.preflight import signer_for
from gitbench.api.results import CompareResult, RefusedResult
from gitbench.api.view import View, view_of
from gitbench.errors import LedgerError, UsageError
from gitbench.files import StrPath
from gitbench.format.codec import Record
from gitbench.format.measurements import Baseline, Benchmark, Comparison, PersonaChange, Refusal
from gitbench.format.probe import Probe, ProbeSet
from gitbench.format.probe_changes import diff_probes
from gitbench.format.results import Result
from gitbench.importers.probe_file import ProbeSource, load_probes
from gitbench.ledger import remotes
from gitbench.ledger.index import Entry
from gitbench.ledger.keys import Signer
from gitbench.ledger.ledger import Appended, Ledger, Repo
from gitbench.ledger.paths import from_record, locate
from gitbench.ledger.store import tracking_ref
from gitbench.ledger.verify import recompute
from gitbench.ledger.verify.figures import Audited
from gitbench.persona.load import Persona, PersonaSource, load_persona
from gitbench.run.asking import Task
from gitbench.run.checkpoint import abandoned_runs
from gitbench.run.measure import Run, Stop
from gitbench.run.options import Notes, RunOptions, check_keywords


def compare(
    against: str,
    *,
    runner: Any,
    probes: ProbeSource | None = None,
    persona: StrPath | PersonaSource | None = None,
    repo: Repo = ".",
    **options: Unpack[RunOptions],
) -> CompareResult | RefusedResult:
    """Ask the registered probes again, and commit the verdict.

    If the probes have changed, no model is called and the result has `valid` false.
    """
    return comparison_result(comparison_view(against, runner, probes, persona, repo, options))


def comparison_result(view: View) -> CompareResult | RefusedResult:
    return view.result(RefusedResult) if view.kind == "refusal" else view.result(CompareResult)


def comparison_view(
    against: str,
    runner: Any,
    source: ProbeSource | None,
    persona_source: StrPath | PersonaSource | None,
    repo: Repo,
    options: RunOptions,
) -> View:
    check_keywords(options, RunOptions)
    ledger, notes = Ledger.open(repo), Notes(options.get("notify"))
    _take_in_fetched(ledger, options.get("key"), notes)
    entry = ledger.resolve_baseline(against)
    if ledger.is_late(entry):
        raise UsageError(
            f"{entry.name} is a late record of a removed key, so it is no baseline. Register anew."
        )
    registered = ledger.checker.examiner.examine(entry, ledger.whole(entry))
    assert registered is not None and isinstance(registered.record, Baseline)
    baseline = registered.record
    attempt = _Attempt(ledger, entry, signer_for(ledger, options.get("key"), notes))
    persona = None
    if isinstance(baseline, Benchmark):
        persona = _persona(ledger, baseline, persona_source)
    elif persona_source:
        raise UsageError(f"{entry.name} is not a persona benchmark. Leave out the persona.")
    probes = _todays_probes(ledger, registered, source, persona, notes)
    if probes.digest != baseline.probe_set_digest:
        return attempt.refuse(registered.stored.probes, probes, notes)

    probes = registered.stored.probes
    run = Run(probes, baseline.plan, runner, options, persona.constitution if persona else None)
    _check_same_scorers(baseline, run)
    tasks, stop = _tasks(registered)
    with run.measure(ledger, attempt.target, tasks, attempt.sealed, notes, stop) as outcome:
        after = outcome.evidence
        paired = recompute.pair(
            entry.commit, baseline, registered.stored, registered.today, after.results
        )
        fields = outcome.fields | paired.fields
        if persona and isinstance(baseline, Benchmark):
            facts = persona.facts(after)
            changed = facts.constitution_sha256 != baseline.constitution_sha256
            fields["persona"] = PersonaChange(
                **dict(facts), **fields["persona"], constitution_changed=changed
            )
            attempt.sealed |= facts.constitution_recited
        committed, record = attempt.commit(Comparison, fields, after.files())
    assert isinstance(record, Comparison)
    audited = Audited(committed.commit, record, after, after, paired)
    return view_of(ledger, committed, record, audited, notes)


def _todays_probes(
    ledger: Ledger,
    registered: Audited,
    source: ProbeSource | None,
    persona: Persona | None,
    notes: Notes,
) -> ProbeSet:
    baseline = registered.record
    assert isinstance(baseline, Baseline)
    if isinstance(source, str | os.PathLike):
        source = locate(ledger, source)
    elif source is None and baseline.probes_path is not None:
        source = from_record(ledger, baseline.probes_path)
        if not source.exists():
            raise UsageError(
                f"The registered probes are no longer at {baseline.probes_path}. Give --probes, "
                f"or get them back with `gitbench probes export {registered.commit[:10]}`."
            )
    if persona and isinstance(baseline, Benchmark):
        return persona.probes(source, list(baseline.weights), strict=False)
    if source is None:
        notes("The registration names no path in this repository, so its own probes are used.")
        return registered.stored.probes
    return load_probes(source)


def _take_in_fetched(ledger: Ledger, key: StrPath | None, notes: Notes) -> None:
    """Attempts that `git fetch` has already brought count too."""
    for remote in ledger.store.remotes():
        theirs = ledger.store.target(tracking_ref(remote))
        if theirs and not ledger.index.get(theirs):
            try:
                remotes.join(ledger, remote, theirs, lambda: ledger.signer(key))
                notes(f"Took in the records already fetched from {remote}.")
            except LedgerError:
                notes(f"The ledger fetched from {remote} was left out. `gitbench pull` says why.")


class _Attempt:
    """One more try against a baseline, numbered as it is committed."""

    def __init__(self, ledger: Ledger, baseline: Entry, signer: Signer) -> None:
        self._ledger, self._baseline, self._signer = ledger, baseline, signer
        self.target = f"compare {baseline.commit}"
        self.sealed = ledger.is_secret(baseline)

    def commit(
        self, model: Callable[..., Record], fields: dict[str, Any], files: dict[str, bytes]
    ) -> Appended:
        ledger, baseline = self._ledger, self._baseline
        with abandoned_runs(ledger, self.target) as abandoned:

            def numbered() -> Record:
                attempt = ledger.attempts(baseline) + abandoned + 1
                return model(
                    against=baseline.commit, attempt=attempt, abandoned=abandoned, **fields
                )

            return ledger.append(self._signer, numbered, files, sealed=self.sealed)

    def refuse(self, registered: ProbeSet, current: ProbeSet, notes: Notes) -> View:
        fields = {
            "registered_probe_set_digest": registered.digest,
            "current_probe_set_digest": current.digest,
            "changes": diff_probes(registered, current),
        }
        return view_of(self._ledger, *self.commit(Refusal, fields, {}), notes=notes)


def _persona(ledger: Ledger, baseline: Benchmark, given: StrPath | PersonaSource | None) -> Persona:
    source = PersonaSource.of(given)
    if source.folder is None:
        if baseline.persona_path is None:
            raise UsageError("That benchmark's persona is outside the repository. Give --persona.")
        source = source._replace(folder=from_record(ledger, baseline.persona_path))
    return load_persona(ledger, source)


def _check_same_scorers(baseline: Baseline, run: Run) -> None:
    if (judge := baseline.judge) and run.judge_info != judge:
        used = judge.model_dump_json(exclude_defaults=True, exclude={"command_scrypt"})
        raise UsageError(
            f"The judge is part of the registration, and this is not the one it used: {used}. "
            "Give the same command or model, with the same options, or register anew."
        )
    if run.embedder_name != baseline.embedder:
        raise UsageError(
            f"The registration used the embedding model {baseline.embedder}, not "
            f"{run.embedder_name}. Give the same with --embedding-model, or register anew."
        )


def _tasks(registered: Audited) -> tuple[list[Task], Stop | None]:
    """What to ask, in order, and when a sequential run may stop."""
    probes, plan = registered.today.probes, registered.record.plan
    before = {id_: list(group) for id_, group in groupby(registered.today.results, lambda r: r.id)}
    order = verdict.sequential_order(probes, registered.commit) if plan.sequential else probes
    tasks = [Task(probe, r.repeat, before=r) for probe in order for r in before[probe.id]]
    if not plan.sequential:
        return tasks, None
    test = verdict.SequentialTest(plan, len(probes))

    def stop(probe: Probe, after: Sequence[Result]) -> bool:
        return test.add(probe, recompute.rejudged(before[probe.id], after), after)

    return tasks, stop
