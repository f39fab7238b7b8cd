"""What every scorer is: a probe's `scoring` object, and how it scores a reply."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from pydantic import ConfigDict

from gitbench import jsonio
from gitbench.errors import UsageError
from gitbench.format.probe import Probe
from gitbench.format.reply import Reply
from gitbench.format.results import Check, Score
from gitbench.format.scoring import Scoring
from gitbench.scorers.protocols import Embedder, Judge
from gitbench.scorers.scores import mark
from gitbench.scorers.terminal_output import visible


@dataclass(frozen=True)
class Helpers:
    """What a scorer can be handed. A verifier has none of it."""

    judge: Judge | None = None
    embedder: Embedder | None = None
    functions: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    """The user's own scorers, by name."""
    system: str | None = None
    """The run's system prompt."""

    def missing_judge(self) -> str | None:
        if self.judge is None:
            return "is scored by a judge. Give --judge-cmd, or --judge-url with --judge-model"
        return None

    def require_judge(self) -> Judge:
        if self.judge is None:
            raise UsageError("A judge probe needs a judge. Give --judge-cmd or --judge-url.")
        return self.judge


class Scorer(Scoring):
    """Its fields are the keys of `scoring`. A new one needs a default, so that digests stay."""

    model_config = ConfigDict(extra="forbid")

    version: ClassVar[int]
    """Raise it whenever the same reply could get another score."""

    def problems(self) -> Iterator[str]:
        """Each fault of the rule that its fields' types do not show, as `field: reason.`"""
        return iter(())

    def problems_in(self, probe: Probe) -> Iterator[str]:
        """Those faults, and each that shows only beside the rest of the probe."""
        return self.problems()

    def check_name(self) -> str:
        """What reports call this rule where it is one check of several. No reply changes it."""
        keys = self.model_dump(by_alias=True, exclude_defaults=True, exclude={"type"})
        return " ".join([self.type, *(f"{key}={jsonio.dumps(keys[key])}" for key in keys)])

    def missing_helper(self, probe: Probe, helpers: Helpers) -> str | None:
        """What a run with these helpers lacks, as the rest of "Probe 'x' ..."."""
        return None

    def grade(self, reply: Reply, probe: Probe, helpers: Helpers) -> Score:
        """Raises CallError where no score can be given."""
        raise NotImplementedError

    def grade_all(self, replies: Sequence[Reply], probe: Probe, helpers: Helpers) -> Score:
        """The score of a prompt that one conversation asked several times."""
        scores = [self.grade(reply, probe, helpers) for reply in replies]
        worst = min(scores, key=lambda each: each.score)
        points = [each.score for each in scores]
        listed = ", ".join(f"{point:g}" for point in points)
        reason = f"mean of {listed}; the lowest: {worst.reason}"
        mean = mark(math.fsum(points) / len(points), worst.extracted, reason, worst.outcome)
        asks = zip(*(each.checks for each in scores), strict=True)
        checks = list(map(_mean_check, asks))
        return mean.model_copy(update={"checks": checks, "unsure": worst.unsure})


def _mean_check(checks: Sequence[Check]) -> Check:
    worst = min(checks, key=lambda check: check.score)
    return worst.model_copy(update={"score": math.fsum(c.score for c in checks) / len(checks)})


class TextScorer(Scorer):
    """A scorer of the text that a person would see."""

    def grade(self, reply: Reply, probe: Probe, helpers: Helpers) -> Score:
        if seen := visible(reply.text):
            return self.grade_text(seen, probe.question)
        return self.grade_empty(why_no_text(reply))

    def grade_text(self, seen: str, prompt: str) -> Score:
        raise NotImplementedError

    def grade_empty(self, reason: str) -> Score:
        return mark(0, None, reason)


def why_no_text(reply: Reply) -> str:
    if reply.tool_calls:
        return f"the reply has no text: it only calls the tool {reply.tool_calls[0].name}"
    return "the reply is empty"


def why_incomplete(reply: Reply) -> str | None:
    """Why a reply is no evidence that something is absent, if it is none."""
    if reply.refused:
        return "the provider refused to reply"
    if reply.truncated:
        return "a token limit cut the reply off, so the rest is unknown"
    if not reply.tool_calls and not visible(reply.text):
        return why_no_text(reply)
    return None


def why_malformed(reply: Reply) -> str | None:
    for call in reply.tool_calls:
        if isinstance(call.arguments, str):
            return f"the arguments of {call.name} are not a JSON object: {call.arguments[:200]!r}"
    return None
