"""The run that registrations, comparisons and benchmarks share: probes in, results out."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from typing import Any

from gitbench import limits, scorers
from gitbench.errors import GitbenchError, ProbeError, UnansweredError, UsageError
from gitbench.format.codec import Evidence, sha256
from gitbench.format.figures import Plan
from gitbench.format.measurements import UNNAMED
from gitbench.format.probe import Probe, ProbeSet
from gitbench.format.results import Result
from gitbench.ledger.ledger import Ledger
from gitbench.providers.runner import as_runner
from gitbench.providers.secrets import publishable
from gitbench.run.asking import Asker, Task
from gitbench.run.checkpoint import Checkpoint
from gitbench.run.executor import run_all
from gitbench.run.options import Notify, RunOptions, checked_name
from gitbench.run.retry import Caller
from gitbench.text import clip, count, one_line

Stop = Callable[[Probe, Sequence[Result]], bool]
"""Given each probe's results in order; True ends the run."""

_SLOW_SECONDS = 15


@dataclass(frozen=True)
class Outcome:
    evidence: Evidence
    fields: dict[str, Any]
    """The fields of a record that say how the run was made."""


def substrate_name(given: str) -> str:
    """As a record may hold it: people name a model by the path of its file."""
    return publishable(checked_name("substrate", given))[:200]


class Run:
    """Checks all that can be checked without a model when made, and calls it in `measure`."""

    def __init__(
        self,
        probes: ProbeSet,
        plan: Plan,
        runner: Any,
        options: RunOptions,
        system: str | None = None,
    ) -> None:
        self._probes, self._plan, self._options, self._system = probes, plan, options, system
        self._runner = as_runner(runner)
        self._jobs = self._runner.default_jobs if (jobs := options.get("jobs")) is None else jobs
        self._description = described = self._runner.describe()
        self.may_sample = described.kind == "http" and "temperature" not in described.parameters
        self.substrate = substrate_name(
            options.get("substrate") or one_line(described.name) or UNNAMED
        )
        if len(probes) * plan.repeats > limits.RUN_REPLIES:
            raise UsageError(
                f"That is over the limit of {limits.RUN_REPLIES:,} replies a run. "
                "Use fewer probes or repeats."
            )
        if problems := scorers.scoring_problems(probes):
            raise ProbeError(problems)
        self._judge = None
        if judged := next((p for p in probes if p.scoring.type == "judge"), None):
            if options.get("judge") is None:
                raise UsageError(
                    f"Probe {judged.id!r} is scored by a judge. "
                    "Give --judge-cmd, or --judge-url with --judge-model."
                )
            self._judge = as_runner(options["judge"])
        self._embedder = self._load_embedder()
        self.judge_info = self._judge.describe_exactly(probes.digest) if self._judge else None
        self.embedder_name = self._embedder.name if self._embedder else None

    def _load_embedder(self) -> scorers.Embedder | None:
        similar = [(p.id, p.scoring) for p in self._probes if p.scoring.type == "similarity"]
        if not similar:
            return None
        for name, rule in similar:
            if not (getattr(rule, "reference", None) or self._system or self._runner.system):
                raise UsageError(f"Probe {name!r} needs a scoring.reference, or a system prompt.")
        from gitbench.scorers.embedding import load_embedder

        folder = self._options.get("embedding_model")
        return load_embedder(os.fspath(folder) if folder else None)

    def tasks(self, probes: Iterable[Probe], control: bool = False) -> list[Task]:
        return [Task(p, repeat, control) for p in probes for repeat in range(self._plan.repeats)]

    @contextmanager
    def measure(
        self,
        ledger: Ledger,
        target: str,
        tasks: list[Task],
        sealed: bool,
        notify: Notify,
        stop: Stop | None = None,
    ) -> Iterator[Outcome]:
        """Run the tasks. The journal is dropped only if the block, which commits, ends well."""
        setup = {
            "probes": self._probes.digest,
            "plan": self._plan.model_dump(),
            "runner": self._runner.identity(),
            "substrate": self.substrate,
            "judge": self._judge and self._judge.identity(),
            "embedding model": self.embedder_name,
            "constitution": self._system and sha256(self._system.encode()),
            "sealing": sealed,
        }
        checkpoint = Checkpoint(ledger, target, setup, self._options.get("resume", False), notify)
        try:
            with ExitStack() as callers:
                asker = self._asker(checkpoint, callers)
                ahead = max(self._jobs, self._plan.repeats) * 2 if stop else None
                finished = run_all(tasks, asker, self._jobs, asker.cancel, ahead=ahead)
                with closing(finished):
                    watched = self._watch(finished, len(tasks), notify)
                    done = list(self._until(stop, tasks, watched) if stop else watched)
            self._check_answered([result for _, result in done], asker, checkpoint, notify)
            if cut := sum(result.truncated for task, result in done if not task.control):
                notify(f"A token limit cut off {count(cut, 'reply', 'replies')}. Try raising it.")
            yield self._outcome(done, checkpoint)
        except BaseException as error:
            if not checkpoint.n_replies:
                checkpoint.journal.discard()
                raise
            checkpoint.journal.close()
            if isinstance(error, GitbenchError | KeyboardInterrupt):
                kept = count(checkpoint.n_replies, "reply", "replies")
                error.add_note(f"Kept {kept}. Add --resume to ask only for what is missing.")
            raise
        checkpoint.journal.discard()

    def _asker(self, checkpoint: Checkpoint, callers: ExitStack) -> Asker:
        runners = filter(None, (self._runner, self._judge))
        shared: dict[str, Any] = {
            "timeout": self._options.get("timeout"),
            "secrets": [secret for runner in runners for secret in runner.known_secrets()],
            "patient": checkpoint.resumed or self._options.get("allow_errors", False),
        }
        model, judge = callers.enter_context(Caller(self._runner, self._jobs, **shared)), None
        if self._judge:
            jobs = self._options.get("jobs") or self._judge.default_jobs
            judge = callers.enter_context(Caller(self._judge, jobs, role="judge", **shared))
        return Asker(checkpoint, model, judge, self._embedder, self._system)

    def _watch(
        self, finished: Iterable[tuple[Task, Result]], total: int, notify: Notify
    ) -> Iterator[tuple[Task, Result]]:
        progress = self._options.get("progress")
        suggest = self._jobs == 1 and self._options.get("jobs") is None
        started = time.monotonic()
        if progress:
            progress(0, total)
        for done, item in enumerate(finished, 1):
            if progress:
                progress(done, total)
            spent = time.monotonic() - started
            if suggest and spent > 2 and spent / done * total > _SLOW_SECONDS and done < total:
                notify("One probe at a time is slow. If the model can take more, try --jobs 8.")
                suggest = False
            yield item

    def _until(
        self, stop: Stop, tasks: list[Task], finished: Iterable[tuple[Task, Result]]
    ) -> Iterator[tuple[Task, Result]]:
        """Results in the tasks' order, whatever order they arrive in, up to the stop."""
        repeats = self._plan.repeats
        waiting: dict[str, list[tuple[Task, Result]]] = {}
        order = (task.probe for task in tasks[::repeats])
        due = next(order, None)
        for item in finished:
            waiting.setdefault(item[0].probe.id, []).append(item)
            while due and len(waiting.get(due.id, ())) == repeats:
                items = waiting.pop(due.id)
                yield from items
                if stop(due, [result for _, result in items]):
                    return
                due = next(order, None)

    def _check_answered(
        self, results: list[Result], asker: Asker, checkpoint: Checkpoint, notify: Notify
    ) -> None:
        failed = [result for result in results if result.error is not None]
        if not failed:
            return
        if asker.stopped and len(failed) == len(results):
            raise asker.stopped
        probes = len({result.id for result in failed})
        lines = [f"{probes:,} of {count(len({r.id for r in results}), 'probe')} went unanswered:"]
        for error, times in Counter(str(result.error) for result in failed).most_common(5):
            first = min(result.id for result in failed if result.error == error)
            lines.append(f"  {times:,} x {error} (first: {one_line(first, 40)})")
            lines += [f"      {clip(s, 200)}" for s in asker.details[error].splitlines()[-3:]]
        lines += [str(asker.stopped)] if asker.stopped else []
        if len(failed) == len(results):
            raise UnansweredError("\n".join([*lines, "A run with no answers is never committed."]))
        if not self._options.get("allow_errors"):
            remedy = "Nothing was committed. --resume --allow-errors commits the run as it is."
            raise UnansweredError("\n".join([*lines, remedy]))
        notify("\n".join(lines))

    def _outcome(self, done: list[tuple[Task, Result]], checkpoint: Checkpoint) -> Outcome:
        done.sort(key=lambda item: (item[1].id, item[1].repeat))
        results = [result for task, result in done if not task.control]
        control = [result for task, result in done if task.control]
        served = checkpoint.served("model")
        fields = {
            "probe_set_digest": self._probes.digest,
            "plan": self._plan,
            "substrate": self.substrate,
            "runner": self._description,
            "served_model": served and publishable(served),
            "judge": self.judge_info,
            "embedder": self.embedder_name,
            "parts": checkpoint.parts(),
            "cost": checkpoint.cost(),
        }
        return Outcome(Evidence(self._probes, results, control), fields)
