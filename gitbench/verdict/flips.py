"""The probes whose score changed."""

from collections.abc import Sequence

from gitbench.format.figures import Flip
from gitbench.verdict.scores import Scores

_STEPS = 1e12
"""Changes are compared in these steps of the 0-1 scale, since 2/3 - 1 != 0 - 1/3 in floats."""


def find_flips(before: Scores, after: Scores, differences: Sequence[float | None]) -> list[Flip]:
    """Worst first on the 0-1 scale, then in the runs' order. No answer is no flip."""
    steps = {i: step for i, d in enumerate(differences) if d and (step := round(d * _STEPS))}
    flips = {}
    for i, step in steps.items():
        old, new = before.means[i], after.means[i]
        assert old is not None and new is not None
        flips[i] = Flip(
            id=before.ids[i],
            before_score=old,
            after_score=new,
            before_output=_output(before, i, highest=step < 0),
            after_output=_output(after, i, highest=step > 0),
        )
    return [flips[i] for i in sorted(steps, key=steps.__getitem__)]


def _output(run: Scores, position: int, highest: bool) -> str:
    """The earliest of the repeats with the highest or the lowest score."""
    name = run.ids[position]
    if name not in run.replies.several:
        return run.replies.one[name].output or ""
    scores = run.repeated.get(position)
    score = scores[-1 if highest else 0] if scores else run.means[position]
    return next(r.output or "" for r in run.replies.several[name] if r.score == score)
