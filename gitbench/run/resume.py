"""Starting a job's checkpoint, or finding the one that it may continue."""

from typing import Any

from gitbench.errors import UsageError
from gitbench.format.codec import sha256
from gitbench.ledger.index import Entry
from gitbench.options import DEFAULT_MARGIN
from gitbench.passwords import MASK
from gitbench.run.checkpoint import UNNAMED_RUNNER, Checkpoint
from gitbench.run.job import Attempt, Job
from gitbench.run.journal import Journal
from gitbench.run.unfinished import damage_of, runs_folder, uncounted, unfinished
from gitbench.text import count
from gitbench.version import FORMAT


def open_checkpoint(job: Job) -> Checkpoint:
    committed: list[Entry] = []
    with unfinished(job.ledger, job.target, committed) as earlier:
        resume = job.setup.options.get("resume", False)
        if resume:
            if committed:
                raise UsageError(
                    "That run was committed just before it was stopped, so there is nothing to "
                    f"resume. See `gitbench show {committed[0].commit[:10]}`."
                )
            for damage in filter(None, map(damage_of, earlier)):
                job.notes(damage)
            journal = _resumable(earlier, job)
            earlier.remove(journal)
        else:
            if uncounted(earlier):
                job.notes(
                    "Starting afresh. An earlier run was left unfinished: the record will "
                    "count it, and --resume would have continued it."
                )
            journal = Journal.create(runs_folder(job.ledger), job.target)
            journal.note("format", FORMAT)
            journal.note("setup", _setup_facts(job))
        _drop_another_scripts_scores(journal, job)
        if isinstance(job.goal, Attempt) and "order" not in journal.facts:
            journal.note("order", job.ledger.attempts(job.goal.baseline) + uncounted(earlier) + 1)
    if not resume:
        return Checkpoint(journal, resumed=False)
    _upgrade(journal, job)
    if job.setup.options.get("same_part"):
        return Checkpoint(journal, resumed=True, same_part=True)
    checkpoint = Checkpoint(journal, resumed=True)
    job.notes(f"Resuming, with {count(checkpoint.n_replies, 'reply', 'replies')} kept.")
    return checkpoint


def _drop_another_scripts_scores(journal: Journal, job: Job) -> None:
    """A judge's script may be mended between the parts of a run. The model's replies still hold."""
    today = job.setup.judge_info and job.setup.judge_info.files_scrypt
    if not today:
        return
    if journal.facts.get("judge's files", today) != today:
        journal.drop([key for key, kept in journal.entries().items() if "score" in kept])
        job.notes("The judge's code or prompt has changed, so it judges every reply again.")
    journal.note("judge's files", today)


def can_resume(job: Job) -> bool:
    with unfinished(job.ledger, job.target) as earlier:
        named = _setup_facts(job)["runner"] is not None
        return named and any(not _differences(journal, job) for journal in earlier)


def _setup_facts(job: Job) -> dict[str, Any]:
    """All that must stay the same through the parts of a run. It never leaves this machine."""
    setup = job.setup
    runner = setup.model.identity()
    if runner is None and setup.options.get("substrate"):
        runner = setup.model_info.model_dump_json()
    judge = None
    if setup.judge and setup.judge_info:
        judge = setup.judge.identity() or setup.judge_info.model_dump_json(exclude={"files_scrypt"})
    return {
        "probes": setup.probes.digest,
        "plan": job.plan.model_dump(),
        "runner": runner,
        "substrate": setup.substrate,
        "recording": setup.recording and setup.recording.origin.model_dump(),
        "judge": judge,
        "embedding model": setup.embedder_name,
        "custom scorers": setup.function_hashes,
        "constitution": setup.constitution and sha256(setup.constitution.encode()),
        "sealing": bool(job.sealed),
        "candidates": job.goal.candidates if isinstance(job.goal, Attempt) else 1,
    }


def _resumable(earlier: list[Journal], job: Job) -> Journal:
    if not earlier:
        raise UsageError("There is no unfinished run to resume here. Run again without --resume.")
    if _setup_facts(job)["runner"] is None:
        raise UsageError(f"Cannot resume. {UNNAMED_RUNNER} Give that, or start afresh.")
    for journal in earlier:
        if not _differences(journal, job):
            return journal
    if "setup" not in earlier[0].facts:
        raise UsageError(
            "Cannot resume: the damaged journal no longer says which model and probes its replies "
            "are of. Start afresh without --resume."
        )
    raise UsageError(
        f"Cannot resume: the unfinished run differs in its "
        f"{' and '.join(_differences(earlier[0], job))}. "
        "Give the same again, or start afresh without --resume."
    )


def _differences(journal: Journal, job: Job) -> list[str]:
    today, then = _setup_facts(job), journal.facts.get("setup", {})
    if then and "format" not in journal.facts:
        then = _format_1_facts(then, today, job)
    return [name for name in today if then.get(name) != today[name]]


def _format_1_facts(then: dict[str, Any], today: dict[str, Any], job: Job) -> dict[str, Any]:
    """What release 0.1 noted, in today's terms."""
    facts: dict[str, Any] = then | {"custom scorers": {}, "candidates": 1}
    facts["plan"] = {"tag_margins": {}, "max_cost": None} | then["plan"]
    if then["plan"]["margin"] is None and job.plan.margin in (0, DEFAULT_MARGIN):
        facts["plan"]["margin"] = job.plan.margin
    # It knew Python code by its bytecode, so the user's word has to stand in for that.
    setup = job.setup
    if setup.model_info.kind == "python":
        unnamed = then["substrate"] == setup.model_info.name
        if unnamed or (then["substrate"] == setup.substrate and setup.model.identity() is None):
            facts |= {"runner": today["runner"], "substrate": today["substrate"]}
    if then["judge"] and setup.judge_info and setup.judge_info.kind == "python":
        facts["judge"] = today["judge"]
    return facts


def _upgrade(journal: Journal, job: Job) -> None:
    """Bring a journal of release 0.1 up to date. It never sent a probe's own history or tools."""
    if "format" in journal.facts:
        return
    stale = {p.id for p in job.setup.probes if p.system or p.messages or p.tools}
    if stale:
        journal.drop([key for key in journal.entries() if key.split(" ", 3)[3] in stale])
        job.notes(
            f"Asking {count(len(stale), 'probe')} again: release 0.1 left out their `system`, "
            "`messages` and `tools`."
        )
    # It masked a reply before it scored it, so these may not be what the model said.
    texts = {key: kept.get("text", "") for key, kept in journal.entries().items()}
    journal.drop([key for key, text in texts.items() if MASK in str(text)])
    journal.note("setup", _setup_facts(job))
    journal.note("format", FORMAT)
