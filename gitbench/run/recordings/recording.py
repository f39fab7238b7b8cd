"""What every kind of recording gives a run."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from gitbench import limits
from gitbench.errors import CallError, UsageError
from gitbench.format.measurements import Measured
from gitbench.format.origin import Origin
from gitbench.format.probe import ProbeSet
from gitbench.format.reply import Reply
from gitbench.format.results import Result, Score, Usage
from gitbench.format.run_info import RunnerInfo
from gitbench.providers.runner import Runner
from gitbench.providers.secrets import leading_words, publishable, valid_unicode
from gitbench.providers.tool_calls import with_strings
from gitbench.run.masking import RunSecrets
from gitbench.text import listed, one_line

ABSENT = "the recording has no reply to it"

_MOST_SECONDS = 10**9


class Recorded(NamedTuple):
    """The reply to each turn of one repeat of a probe, or why it counts as unanswered."""

    replies: Sequence[Reply] = ()
    error: str | None = None
    score: Score | None = None
    """Where it has one that stands, and is not to be given again."""
    masked: bool = False


@dataclass(frozen=True)
class Recording:
    origin: Origin
    probes: ProbeSet
    """Those that it answers. A log brings its own."""
    answers: Mapping[tuple[str, int], Recorded]
    """By probe id and repeat."""
    repeats: int
    model: str = ""
    """Fit to publish."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """A log's, for showing what changed. They never reach a ledger."""
    unreached: frozenset[str] = frozenset()
    """Questions that a log's run was to ask, and of which it holds only the ids."""
    source: Measured | None = None
    """The record that it was kept from. Its replies are stored exactly as that holds them."""
    runner: str | None = None
    """That record's runner, where this clone knows exactly which it was."""

    @property
    def is_whole(self) -> bool:
        return len(self.answers) == len(self.probes) * self.repeats

    def answer(self, probe_id: str, repeat: int) -> Recorded:
        return self.answers.get((probe_id, repeat)) or Recorded(error=ABSENT)

    def completed_by(self, other: ProbeSet) -> "Recording":
        """With the questions that its run did not reach, as the other side has them."""
        known = [other.by_id[name] for name in self.unreached if name in other.by_id]
        if not known:
            return self
        probes = ProbeSet([*self.probes, *known])
        return replace(self, probes=probes, unreached=self.unreached - probes.by_id.keys())


class NoModel(Runner):
    """Stands where the model would, in a run that asks none."""

    takes_tools = True

    def __init__(self, recording: Recording) -> None:
        self._recording = recording

    def run(self, prompt: str) -> str:
        raise CallError(ABSENT)

    def describe(self) -> RunnerInfo:
        if source := self._recording.source:
            return source.runner
        return RunnerInfo(kind="recorded", name=self._recording.model, url=None)

    def identity(self) -> str:
        return self._recording.model


def reply_fields(replies: Sequence[Reply]) -> dict[str, Any]:
    """What a result holds of its replies."""
    last = replies[-1]
    return {
        "output": last.text,
        "tool_calls": list(last.tool_calls),
        "earlier": [reply.text for reply in replies[:-1]],
        "truncated": any(reply.truncated for reply in replies),
        "refused": last.refused,
        "recorded": any(reply.recorded for reply in replies),
        "usage": Usage.of(replies),
    }


def scored_results(recording: Recording) -> list[Result]:
    """Of a recording that brings its own scores."""
    results, secrets = [], RunSecrets((), recording.probes)
    for probe in recording.probes:
        for repeat in range(recording.repeats):
            replies, error, score, _ = recording.answer(probe.id, repeat)
            replies = list(map(secrets.masked, replies)) if secrets.known else replies
            fields = (reply_fields(replies) if replies else {}) | (score.__dict__ if score else {})
            results.append(Result(id=probe.id, repeat=repeat, error=error, **fields))
    return results


def storable(reply: Reply) -> Reply:
    """A file's reply as a live one would be kept. Raises CallError if it is too long for that."""
    text = valid_unicode(reply.text)
    calls = tuple(with_strings(call, valid_unicode) for call in reply.tool_calls)
    if sum(len(str(part).encode()) for part in (text, *calls)) > limits.REPLY_BYTES:
        raise CallError(f"the reply is over the limit of {limits.REPLY_BYTES // limits.MIB} MiB")
    return replace(
        reply,
        text=text,
        tool_calls=calls,
        served_model=model_name(reply.served_model or "") or None,
        seconds=reply.seconds if 0 < reply.seconds < _MOST_SECONDS else 0.0,
        recorded=True,
    )


@lru_cache(maxsize=256)
def model_name(logged: str) -> str:
    """Tools name a model by its folder, script, command or address. None of that is kept."""
    name = logged.strip().partition("?")[0]
    if name.startswith("exec:"):
        name = leading_words(name.removeprefix("exec:")) or "exec"
    elif re.search("(?<!file)://", name):
        name = name.partition("://")[0]
    return one_line(re.split(r"[/\\]", publishable(name).rstrip("/\\"))[-1])


def pick_model(logged: Sequence[str], provider: str | None, path: Path, what: str) -> int:
    """The place of the one that `--provider` names, in full or as `shown_names` has it."""
    if provider is None and len(logged) == 1:
        return 0
    shown = shown_names(logged)
    for names in (logged, shown):
        if provider in names:
            return names.index(provider)
    fault = f"has several {what}s" if provider is None else f"has no {what} of that name"
    raise UsageError(f"{path} {fault}. Pick with --provider: {listed(shown)}.")


def shown_names(logged: Sequence[str]) -> list[str]:
    """Each fit to print, and numbered where several would then read alike."""
    names = [model_name(name) for name in logged]
    uses = Counter(names)
    return [f"{name}#{n}" if uses[name] > 1 else name for n, name in enumerate(names, 1)]
