"""The `all` scorer."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from pydantic import Field

from gitbench.format.probe import Probe
from gitbench.format.reply import Reply
from gitbench.format.results import Score
from gitbench.scorers.base import Helpers, Scorer
from gitbench.scorers.nesting import Nested, NestingScorer, check_names, points, with_checks
from gitbench.scorers.scores import mark


class All(NestingScorer):
    """Every check passes. The score is the lowest of theirs."""

    version = 2

    type: Literal["all"]
    checks: list[Nested] = Field(min_length=1, description="The rules that must all pass.")

    def inner(self) -> dict[str, Scorer]:
        return {f"checks.{index}": check for index, check in enumerate(self.checks)}

    def check_name(self) -> str:
        return f"all({', '.join(check.check_name() for check in self.checks)})"

    def grade(self, reply: Reply, probe: Probe, helpers: Helpers) -> Score:
        # None is skipped after a failure, since a report compares each with its earlier outcome.
        scores = [check.grade(reply, probe, helpers) for check in self._flat]
        return with_checks(self._lowest_of(scores), self._names, scores)

    def _lowest_of(self, scores: Sequence[Score]) -> Score:
        worst = min(scores, key=points)
        named = zip(self._names, scores, strict=True)
        failures = [f"{name}: {each.reason}" for name, each in named if each.score < 1]
        reason = "; ".join(failures) or "every check passes"
        unsure = bool(failures) and all(each.unsure for each in scores if each.score < 1)
        return mark(points(worst), worst.extracted, reason, unsure=unsure)

    @cached_property
    def _flat(self) -> list[Scorer]:
        """An `all` inside this one adds its checks, so that each has an outcome of its own."""
        flat: list[Scorer] = []
        for check in self.checks:
            flat += check._flat if isinstance(check, All) else [check]
        return flat

    @cached_property
    def _names(self) -> list[str]:
        return check_names(self._flat)
