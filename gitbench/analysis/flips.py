"""The probes whose score changed."""

from collections.abc import Sequence

from gitbench.analysis.answers import Answers
from gitbench.records.figures import Flip

_STEPS = 1e12
"""Changes are compared in these steps of the 0-1 scale, since 2/3 - 1 != 0 - 1/3 in floats."""


def find_flips(before: Sequence[Answers], after: Sequence[Answers]) -> list[Flip]:
    """Worst first on the 0-1 scale, then by id. An unanswered probe has not flipped."""
    changes: list[int] = []
    flips: list[Flip] = []
    for old, new in zip(before, after, strict=True):
        if old.unit is None or new.unit is None:
            continue
        if change := round((new.unit - old.unit) * _STEPS):
            assert old.mean is not None and new.mean is not None
            changes.append(change)
            flips.append(
                Flip(
                    id=old.probe.id,
                    before_score=old.mean,
                    after_score=new.mean,
                    before_output=_output(old, highest=change < 0),
                    after_output=_output(new, highest=change > 0),
                )
            )
    order = sorted(range(len(flips)), key=lambda i: flips[i].id)
    order.sort(key=changes.__getitem__)
    return [flips[i] for i in order]


def _output(answers: Answers, highest: bool) -> str:
    """The earliest of the repeats with the highest or the lowest score."""
    shown = answers.results[0]
    if len(answers.results) > 1:
        score = max(answers.scores) if highest else min(answers.scores)
        shown = min((r for r in answers.results if r.score == score), key=lambda r: r.repeat)
    return shown.output or ""
