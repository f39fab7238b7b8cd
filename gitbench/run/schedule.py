"""Which tasks a job asks, in what order, and when it has heard enough."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from gitbench import verdict
from gitbench.format.results import as_rescored
from gitbench.run.collect import Task
from gitbench.run.gathered import Gathered
from gitbench.run.job import Attempt, Job
from gitbench.run.score import Scored


class Schedule:
    def __init__(self, job: Job, trial: verdict.Trial | None) -> None:
        self._setup, self._repeats = job.setup, job.plan.repeats
        self._rule = verdict.StoppingRule(trial) if trial and job.plan.sequential else None
        self._tasks = _comparison_tasks(job.goal) if isinstance(job.goal, Attempt) else _tasks(job)
        self.total = len(self._tasks)
        self.ahead = max(job.setup.jobs(job.setup.model), self._repeats) * 2 if self._rule else None
        """In a sequential run, how many tasks may be asked before they are known to be needed."""

    def tasks(self) -> Iterator[Task]:
        if self._rule is None:
            yield from self._tasks
            return
        by_probe = {name: list(tasks) for name, tasks in groupby(self._tasks, lambda t: t.probe.id)}
        for probe in self._rule.order:
            if self._rule.wants(probe):
                yield from by_probe[probe.id]

    def take(self, scored: Iterable[Scored]) -> Gathered:
        """The results that count: all of them, or those up to a sequential stop."""
        counted = self._until_decided(self._rule, scored) if self._rule else scored
        gathered = Gathered(self._setup.probes, self._setup.secrets.known)
        for task, result in counted:
            gathered.add(result, control=task.control)
        return gathered

    def _until_decided(
        self, rule: verdict.StoppingRule, scored: Iterable[Scored]
    ) -> Iterator[Scored]:
        # They arrive in order, so each probe's repeats are next to each other.
        for repeats in zip(*[iter(scored)] * self._repeats, strict=True):
            probe = repeats[0].task.probe
            if not rule.wants(probe):
                continue
            yield from repeats
            after = [each.result for each in repeats]
            registered = [each.task.registered for each in repeats if each.task.registered]
            rule.add(probe, as_rescored(registered, after), after)
            if rule.done:
                return


def _tasks(job: Job) -> list[Task]:
    probes, repeats = job.setup.probes, range(job.plan.repeats)
    tasks = [Task(probe, repeat) for probe in probes for repeat in repeats]
    if not isinstance(job.goal, Attempt) and job.goal.control:
        tasks += [task._replace(control=True) for task in tasks if task.probe.dimension == "dmr"]
    return tasks


def _comparison_tasks(attempt: Attempt) -> list[Task]:
    signed, today = attempt.registered.signed, attempt.registered.today
    return [
        Task(signed.probes.by_id[stored.id], stored.repeat, False, stored, now)
        for stored, now in zip(signed.results, today.results, strict=True)
    ]
