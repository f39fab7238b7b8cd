"""Work that would else follow a reply, done while the first is awaited."""

from contextlib import suppress
from importlib import import_module

from gitbench import limits, scorers
from gitbench.errors import GitbenchError
from gitbench.format.figures import Aggregate, Findings, Flip, Gate
from gitbench.format.headline import Headline
from gitbench.format.measurements import Comparison, Registration
from gitbench.format.probe import ProbeSet
from gitbench.format.reply import Reply
from gitbench.format.results import Result, Score
from gitbench.run.job import Attempt, Job

_REPLY = Reply("**Step 1.** Add 1,200 and 34.\n\nThe answer is 1,234.")
_WRITTEN_EARLY = 8 * limits.MIB
"""libgit2 stops every thread while it writes, so more would hold up the calls in flight."""


def warm_up(job: Job) -> None:
    probes = job.setup.probes
    _load_scorers(probes)
    for module in job.setup.options.get("preload", ()):
        import_module(module)
    # pydantic builds a validator at its first use. Only the main thread uses these.
    for model in (Score, Result, Aggregate, Headline):
        model.model_rebuild()
    if isinstance(job.goal, Attempt):
        for compared in (Flip, Gate, Findings, Comparison):
            compared.model_rebuild()
    else:
        Registration.model_rebuild()
        if not job.sealed and len(probes.canonical) <= _WRITTEN_EARLY:
            with suppress(GitbenchError):  # The commit writes them again, and reports it.
                job.ledger.store.write_blob(probes.canonical)


def _load_scorers(probes: ProbeSet) -> None:
    """A scorer imports its code and compiles its patterns at its first reply."""
    for probe in {probe.scoring.type: probe for probe in probes}.values():
        if not probe.scoring.trusted:  # No judge is paid for this, and no function is called.
            with suppress(GitbenchError):
                scorers.score_replies(probe, [_REPLY for _ in probe.script()])
