"""What every format's reader gives back: one model's run, in no tool's terms."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

FAILED = "the log records an error"
"""The log's own words are never kept: they hold paths, requests and tracebacks."""
UNSCORED = "the log has no score for it"


class BadLog(Exception):
    """Why a file cannot be read. The message follows the file's name."""


class Question(NamedTuple):
    """All that must be the same in two logs."""

    turns: Sequence[tuple[str, str]]
    """Each role and its text."""
    target: Sequence[str] = ()
    rule: Any = None
    """Whatever else decides its score. Only a hash of this is kept."""
    tags: Sequence[str] = ()
    group: str | None = None


class Answer(NamedTuple):
    """What the model said, as the log has it."""

    text: str
    calls: Sequence[tuple[object, object]] = ()
    """Each tool's name and arguments."""
    input_tokens: int | None = None
    output_tokens: int | None = None
    seconds: float = 0.0
    ending: str | None = None


class Sample(NamedTuple):
    """One repeat of one question."""

    id: str
    repeat: int
    question: Question
    answer: Answer | None
    scores: Mapping[str, Any]
    """By metric. None is a score that is missing; a metric that is absent does not apply."""
    error: str | None = None
    edited: Collection[str] = ()
    """The metrics whose scores were changed or added after the run."""


class Metric(NamedTuple):
    higher_is_better: bool | None
    """None where the log does not say."""
    rule: Any = None
    """How its scorer was set up. Only a hash of this is kept."""


@dataclass(frozen=True)
class Log:
    tool: str
    model: str
    """As the log spells it, which may be a path."""
    samples: Sequence[Sample]
    metrics: Mapping[str, Metric]
    sha256: str
    date: str | None = None
    """When the run started."""
    repeats: int = 1
    """As planned. Fewer may have been made."""
    unreached: frozenset[str] = frozenset()
    """The ids of questions that the run was to ask, and that the log lacks."""
    default_metric: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    """For showing what changed. They never reach a ledger."""
    notes: Sequence[str] = ()


def is_missing(score: Any) -> bool:
    return score is None or (isinstance(score, float) and math.isnan(score))
