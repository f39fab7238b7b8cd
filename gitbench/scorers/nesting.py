"""What scorers that hold other scorers share."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BeforeValidator, SerializeAsAny, ValidationInfo

from gitbench.format.probe import Probe
from gitbench.format.results import Check, Score
from gitbench.format.scoring import Scoring
from gitbench.scorers.base import Helpers, Scorer
from gitbench.scorers.registry import parse_scoring
from gitbench.text import one_line

NAME_LENGTH = 80


def _a_level_down(fields: Any, info: ValidationInfo) -> Scorer:
    return parse_scoring(fields, (info.context or 0) + 1)


def _of_a_value(fields: Any, info: ValidationInfo) -> Scorer:
    check = _a_level_down(fields, info)
    if any(rule.type == "tool_calls" for rule in check.rules()):
        raise ValueError("a value makes no tool calls. Use another scorer here")
    return check


if TYPE_CHECKING:
    Nested = Scorer
    ValueCheck = Scorer
else:
    # Declared as Scoring, which the published schema spells out as every kind of scorer.
    Nested = Annotated[SerializeAsAny[Scoring], BeforeValidator(_a_level_down)]
    ValueCheck = Annotated[SerializeAsAny[Scoring], BeforeValidator(_of_a_value)]


class NestingScorer(Scorer):
    """Its checks' needs and faults are its own."""

    def inner(self) -> dict[str, Scorer]:
        """The rules directly inside this one, by the path to each."""
        raise NotImplementedError

    @property
    def pass_fail(self) -> bool:  # type: ignore[override]
        return all(check.pass_fail for check in self.inner().values())

    def rules(self) -> Iterator[Scoring]:
        yield self
        for check in self.inner().values():
            yield from check.rules()

    def problems_in(self, probe: Probe) -> Iterator[str]:
        yield from self.problems()
        for path, check in self.inner().items():
            for fault in check.problems_in(probe):
                yield f"scoring.{path}{fault.removeprefix('scoring')}"

    def missing_helper(self, probe: Probe, helpers: Helpers) -> str | None:
        lacks = (check.missing_helper(probe, helpers) for check in self.inner().values())
        return next(filter(None, lacks), None)


def points(score: Score) -> float:
    """From 0 to 1. Calibration's penalty for a wrong answer is a plain fail inside another rule."""
    return max(score.score, 0.0)


def check_names(checks: Sequence[Scorer]) -> list[str]:
    """A short name for each, no two alike."""
    seen: Counter[str] = Counter()
    names = []
    for check in checks:
        name = one_line(check.check_name(), NAME_LENGTH)
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return names


def with_checks(score: Score, names: Sequence[str], scores: Sequence[Score]) -> Score:
    checks = [
        Check(name=name, score=points(each), reason=each.reason)
        for name, each in zip(names, scores, strict=True)
    ]
    return score.model_copy(update={"checks": checks})
