"""The figures of a comparison that describe it, and decide nothing."""

from typing import Any

from gitbench.verdict.aggregates import Grouping, calibration_shift, delta, summarise
from gitbench.verdict.flips import find_flips
from gitbench.verdict.scores import Scores, changes
from gitbench.verdict.wording import significance_note


def describe(old: Scores, new: Scores, total: int, detailed: bool = False) -> dict[str, Any]:
    """Fields of `Findings`, for the counted probes of a set of `total`.

    `detailed` adds what method 1 lacks: empty replies, tool calls and failed checks.
    """
    grouping = Grouping(old.probes)
    before, after = summarise(old, grouping, detailed), summarise(new, grouping, detailed)
    moved = delta(old, new, grouping)
    flips = find_flips(old, new, changes(old.units, new.units), detailed)
    n_worse = sum([flip.after_score < flip.before_score for flip in flips])
    return {
        "n_run": len(old.ids),
        "n_skipped": total - len(old.ids),
        "n_unanswered": len(old.unanswered | new.unanswered),
        "n_worse": n_worse,
        "n_better": len(flips) - n_worse,
        "aggregate_before": before,
        "aggregate_after": after,
        "aggregate_delta": moved,
        "calibration_shift": calibration_shift(before, after),
        "significance_note": significance_note(moved.n),
        "flips": flips,
    }
