"""Each baseline, with every attempt against it."""

from collections.abc import Sequence
from typing import NamedTuple

from gitbench.reports.html.intervals import Axis, Bar, axis_for, bar_of
from gitbench.reports.html.records import Record


class Study(NamedTuple):
    """A registration or benchmark, and the attempts against it, oldest first."""

    baseline: Record
    attempts: list[Record]

    @property
    def newest_by_model(self) -> dict[str, Record]:
        """Each model's newest comparison. A late one counts only if the model has no other."""
        compared = [attempt for attempt in self.attempts if attempt.kind == "comparison"]
        return {each.model: each for each in sorted(compared, key=lambda each: not each.late)}


class Chart(NamedTuple):
    """The effects of some attempts against one baseline, on one axis."""

    axis: Axis
    bars: dict[str, Bar]


def group_studies(records: Sequence[Record]) -> tuple[list[Study], list[Record]]:
    """The studies, and the records that belong to none. Both oldest first."""
    studies: dict[str, Study] = {}
    others = []
    for record in records:
        if record.is_baseline:
            studies[record.commit] = Study(record, [])
        elif record.against in studies:
            studies[record.against].attempts.append(record)
        else:
            others.append(record)
    for study in studies.values():
        if all(attempt.attempt for attempt in study.attempts):
            study.attempts.sort(key=lambda attempt: attempt.attempt)
    return list(studies.values()), others


def chart_of(attempts: Sequence[Record]) -> Chart | None:
    headlines = [(each, each.headline) for each in attempts if each.headline]
    effects = [(each, headline.effect) for each, headline in headlines if headline.effect]
    if not effects:
        return None
    margin = next(headline.plan.margin for _, headline in headlines if headline.plan)
    axis = axis_for([effect for _, effect in effects], margin)
    return Chart(axis, {each.commit: bar_of(effect, axis, each.tone) for each, effect in effects})
