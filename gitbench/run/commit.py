"""The last step: make the record, and sign it into the ledger."""

import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from gitbench import scorers, verdict
from gitbench.format.codec import Known
from gitbench.format.measurements import (
    Benchmark,
    Comparison,
    PersonaChange,
    PersonaRun,
    Refusal,
    Registration,
)
from gitbench.format.reply import Reply
from gitbench.format.results import Result
from gitbench.format.settings import changed_settings
from gitbench.ledger import sealing
from gitbench.ledger.index import Entry
from gitbench.ledger.keys import Signer
from gitbench.ledger.ledger import Appended, Ledger
from gitbench.ledger.lineage import earlier_baselines
from gitbench.ledger.verify.audit import Audited
from gitbench.providers.secrets import publishable
from gitbench.run.checkpoint import Checkpoint
from gitbench.run.decide import Decision
from gitbench.run.gathered import Gathered
from gitbench.run.identities import fingerprint, remember_runner
from gitbench.run.job import Attempt, Job, NewBaseline
from gitbench.run.served import served_counts
from gitbench.run.unfinished import abandoned_runs, expect_record, record_of


class Committed(NamedTuple):
    entry: Entry
    audited: Audited


def commit(job: Job, decision: Decision, gathered: Gathered, checkpoint: Checkpoint) -> Committed:
    run_id = secrets.token_hex(16)
    expect_record(job.ledger, checkpoint.journal, run_id, "signed")
    try:
        return _commit(job, decision, gathered, checkpoint, run_id)
    except KeyboardInterrupt as interrupt:
        if entry := record_of(job.ledger, checkpoint.journal):
            checkpoint.forget_replies()
            interrupt.add_note(f"The run was committed: see `gitbench show {entry.commit[:10]}`.")
        raise


def _commit(
    job: Job, decision: Decision, gathered: Gathered, checkpoint: Checkpoint, run_id: str
) -> Committed:
    evidence, setup, persona = decision.evidence, job.setup, job.persona
    suspects = gathered.suspects
    known = setup.secrets.values() if suspects else []
    for_good = sealing.of_replies(
        job.ledger, evidence, suspects, setup.system, known, job.notes, persona=bool(persona)
    )
    sealed = tuple(dict.fromkeys(job.sealed + for_good))
    if persona and "constitution" in sealed:
        persona = persona.model_copy(update={"constitution_recited": True})
    fields = (
        _how_it_was_run(job, checkpoint, evidence.results) | decision.figures | {"run_id": run_id}
    )
    if isinstance(job.goal, Attempt):
        fields |= _comparison_fields(job, job.goal, persona, decision, checkpoint)
        entry, record = commit_attempt(
            job.ledger, job.signer, job.goal, Comparison, fields, gathered.files(), sealed
        )
    else:
        entry, record = _commit_baseline(job, job.goal, persona, fields, gathered.files(), sealed)
    assert isinstance(record, Registration | Benchmark | Comparison)
    if setup.asks:
        remember_runner(job.ledger, entry.commit, fingerprint(setup.model.identity()))
    elif setup.recording:
        remember_runner(job.ledger, entry.commit, setup.recording.runner)
    return Committed(entry, Audited(entry.commit, record, evidence, evidence, decision.paired))


def _how_it_was_run(job: Job, checkpoint: Checkpoint, results: Sequence[Result]) -> dict[str, Any]:
    setup, origin = job.setup, None
    recorded: list[Reply] = []
    if recording := setup.recording:
        before = job.goal.registered.signed.results if isinstance(job.goal, Attempt) else None
        origin = recording.origin.counted(results, before)
        recorded = [reply for r in results for reply in recording.answer(r.id, r.repeat).replies]
    served = served_counts([*checkpoint.replies, *recorded])
    if recording and recording.source and len(recording.source.served_models) > 1:
        # No record says which of them gave which reply.
        served = dict((Counter(served) + Counter(recording.source.served_models)).most_common())
    served_judge = checkpoint.journal.facts.get("served judge")
    return {
        "method": verdict.METHOD,
        "scorers": scorers.versions(setup.probes),
        "probe_set_digest": setup.probes.digest,
        "plan": job.plan,
        "substrate": setup.substrate,
        "runner": setup.model_info,
        "served_model": next(iter(served), None),
        "served_models": served,
        "origin": origin,
        "judge": setup.judge_info,
        "served_judge": served_judge and publishable(served_judge),
        "embedder": setup.embedder_name,
        "functions": setup.function_hashes,
        "prices": setup.prices,
        "parts": checkpoint.parts(),
        "cost": checkpoint.cost(recorded),
    }


def _comparison_fields(
    job: Job,
    attempt: Attempt,
    persona: PersonaRun | None,
    decision: Decision,
    checkpoint: Checkpoint,
) -> dict[str, Any]:
    baseline = attempt.registered.record
    fields = {
        "judge": baseline.judge,  # The same judge, as the registration describes it.
        "order": checkpoint.journal.facts["order"],
        "candidates": attempt.candidates,
        "changed": changed_settings(baseline.runner, job.setup.model_info),
    }
    if persona and isinstance(baseline, Benchmark):
        changed = persona.constitution_sha256 != baseline.constitution_sha256
        fields["persona"] = PersonaChange(
            **dict(persona), **decision.figures["persona"], constitution_changed=changed
        )
    return fields


def _commit_baseline(
    job: Job,
    goal: NewBaseline,
    persona: PersonaRun | None,
    fields: dict[str, Any],
    files: Mapping[str, bytes],
    sealed: sealing.Reasons,
) -> Appended:
    kind = "benchmark" if persona else "registration"
    earlier = earlier_baselines(job.ledger, job.setup.probes, kind)
    fields = fields | {"label": goal.label, "probes_path": goal.probes_path, "earlier": earlier}
    fields["sealed_because"] = list(sealed)
    # A label is used once, so the replies of a registration's abandoned runs are of no more use.
    with abandoned_runs(
        job.ledger, job.target, fields["run_id"], reusable=persona is not None
    ) as abandoned:
        record: Known
        if persona:
            fields |= dict(persona) | {"other_probes": goal.other_probes}
            record = Benchmark(persona_path=goal.persona_path, abandoned=abandoned, **fields)
        else:
            record = Registration(abandoned=abandoned, **fields)
        job.ledger.start(job.signer)
        return job.ledger.append(job.signer, record, files, sealed=bool(sealed))


def commit_attempt(
    ledger: Ledger,
    signer: Signer,
    attempt: Attempt,
    kind: type[Comparison | Refusal],
    fields: Mapping[str, Any],
    files: Mapping[str, bytes],
    sealed: sealing.Reasons,
) -> Appended:
    """One more try against a baseline, numbered under the ledger's lock."""
    baseline = attempt.baseline
    fields = {"run_id": secrets.token_hex(16), **fields, "sealed_because": list(sealed)}
    with abandoned_runs(ledger, attempt.target, fields["run_id"]) as abandoned:

        def numbered() -> Known:
            earlier = ledger.attempts(baseline)
            # An unfinished run that was there when this one started counts, even if it is gone.
            number = max(earlier + abandoned + 1, fields.get("order", 1))
            given_up = number - earlier - 1
            return kind(against=baseline.commit, attempt=number, abandoned=given_up, **fields)

        return ledger.append(signer, numbered, files, sealed=bool(sealed))
