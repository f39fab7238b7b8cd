"""Every registration, comparison and benchmark, from the first call to the commit."""

from contextlib import closing
from functools import partial

from gitbench.notes import sealed_errors
from gitbench.run.calls import Calls
from gitbench.run.collect import collect
from gitbench.run.commit import Committed, commit
from gitbench.run.decide import decide
from gitbench.run.job import Attempt, Job
from gitbench.run.progress import with_progress
from gitbench.run.resume import open_checkpoint
from gitbench.run.schedule import Schedule
from gitbench.run.score import score
from gitbench.run.warm_up import warm_up


def measure(job: Job) -> Committed:
    """Replies stream into scoring, so that a sequential run can stop between two of them.

    If anything fails, the checkpoint keeps every reply for `resume`.
    """
    with sealed_errors(job.sealed), open_checkpoint(job) as checkpoint:
        trial = None
        if isinstance(job.goal, Attempt):
            order = checkpoint.journal.facts["order"]
            trial = job.goal.registered.trial(order, job.goal.candidates, job.setup.prices)
        schedule, meanwhile = Schedule(job, trial), partial(warm_up, job)

        with (
            Calls(job.setup, checkpoint) as calls,
            closing(collect(schedule.tasks(), calls, schedule.ahead, meanwhile)) as replies,
            closing(score(replies, calls, schedule.ahead)) as results,
        ):
            gathered = schedule.take(with_progress(results, schedule.total, job.setup, job.notes))
        decision = decide(job, trial, gathered.evidence(), calls)
        return commit(job, decision, gathered, checkpoint)
