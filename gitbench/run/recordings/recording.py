"""What every kind of recording gives a run."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from gitbench import limits
from gitbench.errors import CallError
from gitbench.format.origin import Origin
from gitbench.format.probe import ProbeSet
from gitbench.format.reply import Reply
from gitbench.format.results import Result, Score, Usage
from gitbench.providers.endings import ended
from gitbench.providers.faults import Fault
from gitbench.providers.secrets import Masker, valid_unicode
from gitbench.providers.tool_calls import with_strings

ABSENT = "the recording has no reply to it"


class Recorded(NamedTuple):
    """The reply to each turn of one repeat of a probe, or why it counts as unanswered."""

    replies: Sequence[Reply] = ()
    error: str | None = None
    score: Score | None = None
    """Where it has one that stands, and is not to be given again."""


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

    def answer(self, probe_id: str, repeat: int) -> Recorded:
        return self.answers.get((probe_id, repeat)) or Recorded(error=ABSENT)

    def completed_by(self, other: ProbeSet) -> "Recording":
        """With the questions that its run did not reach, as the other side has them."""
        known = [other.by_id[name] for name in self.unreached if name in other.by_id]
        if not known:
            return self
        probes = ProbeSet([*self.probes, *known])
        return replace(self, probes=probes, unreached=self.unreached - probes.by_id.keys())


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
    results = []
    for probe in recording.probes:
        for repeat in range(recording.repeats):
            replies, error, score = recording.answer(probe.id, repeat)
            fields = (reply_fields(replies) if replies else {}) | (score.__dict__ if score else {})
            results.append(Result(id=probe.id, repeat=repeat, error=error, **fields))
    return results


def storable(reply: Reply, mask: Masker) -> Reply:
    """A file's reply as a live one would be kept. Raises CallError if it is too long for that."""

    def safe(text: str) -> str:
        return valid_unicode(mask(text))

    text, calls = safe(reply.text), [with_strings(call, safe) for call in reply.tool_calls]
    if sum(len(str(part).encode()) for part in (text, *calls)) > limits.REPLY_BYTES:
        raise CallError(f"the reply is over the limit of {limits.REPLY_BYTES // limits.MIB} MiB")
    seconds = reply.seconds if math.isfinite(reply.seconds) and reply.seconds > 0 else 0.0
    return replace(reply, text=text, tool_calls=calls, seconds=seconds, recorded=True)


def with_ending(reply: Reply) -> Reply:
    """Flagged as its ending says. Raises CallError where a live reply would not be scored."""
    try:
        return ended(reply)
    except Fault as fault:
        raise CallError(str(fault)) from None
