"""The measurements that a walk leaves to be audited, shared among the cores if that pays."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from gitbench.format.differences import Difference
from gitbench.format.measurements import Measured
from gitbench.format.parts import parts_of
from gitbench.format.record import CONTROL, RESULTS
from gitbench.ledger.checked import Checked
from gitbench.ledger.contents import Contents, Reader
from gitbench.ledger.faults import Fault
from gitbench.ledger.index import Entry, Index
from gitbench.ledger.store import Store
from gitbench.ledger.verify import workers
from gitbench.ledger.verify.examiner import Examiner

# Rough costs. They decide only how the work is shared.
_SECONDS_A_RECORD = 0.002
_SECONDS_A_LINE = 1.5e-4
_SECONDS_A_BYTE = 6e-8
SECONDS_A_PROCESS = 0.7
"""With less work than this for each, starting another does not pay."""
_LONGEST_BATCH = 2.0


class Job(NamedTuple):
    commit: str
    """A measurement, or the reveal of one."""
    measured: str
    baseline: str
    seconds: float


class Outcome(NamedTuple):
    fault: tuple[int, str] | None = None
    newer: str | None = None
    examined: bool = False
    recomputed: int = 0
    trusted: int = 0
    """Scores that came from a judge, an embedding model or a function."""
    differences: Sequence[Difference] = ()
    moved_to: str | None = None


def job_for(store: Store, commit: str, measured: Entry, contents: Contents) -> Job:
    record, blobs = contents.record, contents.blobs
    size = sum(store.size(blobs[p]) for path in (RESULTS, CONTROL) for p in parts_of(path, blobs))
    lines = (record.headline().n or 0) * record.plan.repeats if isinstance(record, Measured) else 0
    seconds = _SECONDS_A_RECORD + min(lines, size) * _SECONDS_A_LINE + size * _SECONDS_A_BYTE
    baseline = measured.target if measured.attempts else measured.commit
    return Job(commit, measured.commit, baseline or "", seconds)


def work_off(jobs: Sequence[Job], examiner: Examiner, *, parallel: bool) -> list[Outcome]:
    """Each job's outcome, which is the same whichever process works it out."""
    total = sum(job.seconds for job in jobs)
    processes = max(min(workers.cores(), int(total / SECONDS_A_PROCESS)), 1) if parallel else 1
    share = total / (4 * processes)
    # A baseline is read once for the attempts that follow it.
    places = {job.baseline: place for place, job in enumerate(jobs)}
    in_order = sorted(jobs, key=lambda job: places[job.baseline])
    auditor = _Auditor(examiner)
    with closing(workers.Workers()) as pool:
        if processes > 1:
            pool.start(processes - 1)
            auditor.prepare_copies()
        large = [job for job in in_order if pool and job.seconds > share]
        with examiner.scoring_in(pool):
            outcomes = auditor(large)
        small = [job for job in in_order if job not in outcomes]
        for done in pool.map(auditor, list(_batches(small, min(share / 4, _LONGEST_BATCH)))):
            outcomes |= done
    return [outcomes[job] for job in jobs]


def _batches(jobs: Sequence[Job], seconds: float) -> Iterator[list[Job]]:
    batch: list[Job] = []
    taken = 0.0
    for job in jobs:
        # Two processes would both have to read the baseline, so a short family stays together.
        if batch and taken > seconds * (1 if job.baseline != batch[-1].baseline else 2):
            yield batch
            batch, taken = [], 0.0
        batch.append(job)
        taken += job.seconds
    yield batch


class _Auditor:
    def __init__(self, examiner: Examiner) -> None:
        self._examiner = examiner
        self._copy: tuple[Any, ...] = ()

    def prepare_copies(self) -> None:
        """Workers get theirs from other threads, while this one goes on."""
        examiner, store = self._examiner, self._examiner.reader.store
        entries, newer = list(examiner.index), dict(examiner.newer)
        self._copy = (store.git_dir, store.hides_sealed, entries, newer, examiner.checked)

    def __reduce__(self) -> tuple[Any, ...]:
        return _auditor_in_worker, self._copy

    def __call__(self, jobs: Sequence[Job]) -> dict[Job, Outcome]:
        return {job: self._audit(job) for job in jobs}

    def _audit(self, job: Job) -> Outcome:
        examiner = self._examiner
        reader, entry = examiner.reader, examiner.index[job.measured]
        try:
            contents = reader.held_by(examiner.index[job.commit], entry)
            audited = examiner.examine(entry, contents) if contents else None
        except Fault as fault:
            examiner.note_broken(entry)
            return Outcome(fault=(fault.rule, str(fault)), newer=examiner.newer.get(job.measured))
        outcome = Outcome(None, examiner.newer.get(job.measured), job.measured in examiner.examined)
        if audited is None or audited.newer:
            return outcome
        stored = audited.signed
        scored = [result for result in (*stored.results, *stored.control) if result.error is None]
        trusted = sum(stored.probes.by_id[result.id].scoring.trusted for result in scored)
        return outcome._replace(
            recomputed=len(scored) - trusted,
            trusted=trusted,
            differences=audited.differences,
            moved_to=audited.moved_to,
        )


def _auditor_in_worker(
    git_dir: Path, hides_sealed: bool, entries: list[Entry], newer: dict[str, str], checked: Checked
) -> _Auditor:
    store, index = Store(git_dir, isolated=True), Index()
    for entry in entries:
        index.add(entry)
    store.hides_sealed = hides_sealed
    return _Auditor(Examiner(Reader(store, index), index, newer, checked))
