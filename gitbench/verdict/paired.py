"""A verdict from two lists of scores, with no probes and no ledger."""

from collections import Counter
from collections.abc import Iterable, Mapping, Set
from typing import SupportsFloat

from pydantic import ValidationError

from gitbench.errors import UsageError
from gitbench.format.figures import Effect, Plan, Verdict
from gitbench.format.model import first_fault
from gitbench.verdict.decide import decide, effect
from gitbench.verdict.fixed import fixed_interval
from gitbench.verdict.scores import changes


class PairedVerdict(Effect):
    """The mean of after minus before, its interval, and the verdict that follows."""

    verdict: Verdict


def paired_verdict(
    before: Iterable[SupportsFloat | None],
    after: Iterable[SupportsFloat | None],
    margin: float | None = None,
    alpha: float = 0.05,
) -> PairedVerdict:
    """Judge two runs from their scores, which lie in 0-1 and are in the same probe order.

    `margin` is the largest acceptable drop in the mean, and `alpha` is two-sided. None stands for
    an unanswered probe, and the verdict survives any score it could have had.

    Raises UsageError on bad input.
    """
    try:
        margin = None if margin is None else _number(margin, "margin")
        plan = Plan.model_validate({"margin": margin, "alpha": _number(alpha, "alpha")})
    except ValidationError as error:
        raise UsageError(f"{first_fault(error)}.") from None
    old, new = _scores(before, "before"), _scores(after, "after")
    if len(old) != len(new):
        raise UsageError(
            f"before has {len(old):,} scores and after has {len(new):,}. Give one of each for "
            "every probe, with None where it was unanswered."
        )
    if not old:
        raise UsageError("There are no scores. Give at least one before and one after.")
    pairs = list(zip(old, new, strict=True))
    interval = fixed_interval(
        Counter((0.0 if b is None else b) - (1.0 if a is None else a) for a, b in pairs),
        Counter((1.0 if b is None else b) - (0.0 if a is None else a) for a, b in pairs),
        plan.alpha,
    )
    found = effect(changes(old, new), interval)
    return PairedVerdict(verdict=decide(interval, plan.margin), **dict(found))


def _scores(scores: Iterable[SupportsFloat | None], name: str) -> list[float | None]:
    try:
        if isinstance(scores, str | bytes | Mapping | Set):
            raise TypeError
        given = iter(scores)
    except TypeError:
        kind = type(scores).__name__
        raise UsageError(f"{name} must be a sequence of scores, not {kind}.") from None
    checked: list[float | None] = []
    for index, score in enumerate(given):
        if score is not None:
            if type(score) is not float:
                score = _number(score, f"{name}[{index}]")
            if not 0 <= score <= 1:
                raise UsageError(
                    f"{name}[{index}] is {score}. Rescale scores to 0-1, and use None for an "
                    "unanswered probe."
                )
        checked.append(score)
    return checked


def _number(value: SupportsFloat, name: str) -> float:
    try:
        if isinstance(value, str | bytes):
            raise TypeError
        return float(value)
    except (TypeError, ValueError):
        raise UsageError(f"{name} must be a number, not {type(value).__name__}.") from None
    except OverflowError:
        raise UsageError(f"{name} must lie between 0 and 1.") from None
