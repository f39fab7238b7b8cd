"""The probes whose score changed."""

from collections.abc import Sequence

from gitbench.format.figures import Flip
from gitbench.format.results import Result
from gitbench.format.spool import Spool, spooled
from gitbench.verdict.scores import PASS_MARKS, Scores

_STEPS = 1e12
"""Changes are compared in these steps of the 0-1 scale, since 2/3 - 1 != 0 - 1/3 in floats."""


def find_flips(
    before: Scores, after: Scores, differences: Sequence[float | None], detailed: bool
) -> list[Flip]:
    """Worst first on the 0-1 scale, then in the runs' order. No answer is no flip.

    Only a `detailed` flip holds tool calls and failed checks.
    """
    steps = {i: step for i, d in enumerate(differences) if d and (step := round(d * _STEPS))}
    flips, spool = {}, Spool()
    for i, step in steps.items():
        old, new = before.means[i], after.means[i]
        assert old is not None and new is not None
        was, now = _shown(before, i, highest=step < 0), _shown(after, i, highest=step > 0)
        flip = Flip(
            id=before.ids[i],
            before_score=old,
            after_score=new,
            before_output=was.output or "",
            after_output=now.output or "",
            before_tool_calls=was.tool_calls if detailed else [],
            after_tool_calls=now.tool_calls if detailed else [],
            failed_checks=_failed_checks(was, now) if detailed and now.checks else [],
        )
        flips[i] = spooled(flip, spool, "before_output", "after_output")
    return [flips[i] for i in sorted(steps, key=steps.__getitem__)]


def _shown(run: Scores, position: int, highest: bool) -> Result:
    """The earliest of the repeats with the highest or the lowest score."""
    name = run.ids[position]
    if name not in run.replies.several:
        return run.replies.one[name]
    scores = run.repeated.get(position)
    score = scores[-1 if highest else 0] if scores else run.means[position]
    return next(r for r in run.replies.several[name] if r.score == score)


def _failed_checks(before: Result, after: Result) -> list[str]:
    old = {check.name: check.score for check in before.checks}
    return [
        check.name
        for check in after.checks
        if check.name in old and any(old[check.name] >= mark > check.score for mark in PASS_MARKS)
    ]
