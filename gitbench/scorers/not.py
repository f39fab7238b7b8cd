"""The `not` scorer."""

from functools import cached_property
from typing import Literal

from pydantic import Field

from gitbench.format.probe import Probe
from gitbench.format.reply import Reply
from gitbench.format.results import Score
from gitbench.scorers.base import Helpers, Scorer, why_incomplete, why_malformed
from gitbench.scorers.json_values import JsonReply
from gitbench.scorers.nesting import Nested, NestingScorer, check_names, points, with_checks
from gitbench.scorers.scores import mark


class Not(NestingScorer):
    """The check fails on a complete reply. The score is 1 minus the check's."""

    version = 1

    type: Literal["not"]
    check: Nested = Field(description="The rule that must fail.")

    def inner(self) -> dict[str, Scorer]:
        return {"check": self.check}

    def check_name(self) -> str:
        return f"not {self.check.check_name()}"

    def grade(self, reply: Reply, probe: Probe, helpers: Helpers) -> Score:
        if fault := self._why_unusable(reply):
            score = mark(0, None, fault)
        else:
            inner = self.check.grade(reply, probe, helpers)
            reason = inner.reason if points(inner) == 0 else f"{inner.reason}, which is not allowed"
            score = mark(1 - points(inner), inner.extracted, reason)
        return with_checks(score, self._names, [score])

    def _why_unusable(self, reply: Reply) -> str | None:
        """Such a reply fails nearly any check, which must not earn it a pass."""
        if isinstance(reply, JsonReply):
            return None  # An empty string in a field is a whole value.
        reads_calls = any(rule.type == "tool_calls" for rule in self.check.rules())
        return why_incomplete(reply) or (why_malformed(reply) if reads_calls else None)

    @cached_property
    def _names(self) -> list[str]:
        return check_names([self])
