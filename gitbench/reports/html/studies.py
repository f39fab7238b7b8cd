"""Each baseline, with every attempt against it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gitbench.api.view import View
from gitbench.format.measurements import BASELINES
from gitbench.reports.html.evidence import Evidence
from gitbench.reports.html.intervals import Axis, Bar, axis_for, bar_of
from gitbench.reports.html.records import RecordLabel, RecordText, label_of, margin_of, text_of
from gitbench.reports.record_view import record_view_of

_PLAN_FACTS = ("Plan", "Hypothesis")
"""A card shows these first, and folds its other details away."""


class Study(NamedTuple):
    """A registration or benchmark, and the attempts against it, oldest first."""

    baseline: View
    attempts: list[View]


class Attempt(NamedTuple):
    label: RecordLabel
    text: RecordText
    number: int
    abandoned: int
    """The runs that left no record of their own, but took the numbers before this one."""
    substrate: str
    bar: Bar | None
    is_lead: bool
    evidence: Evidence | None


class StudyCard(NamedTuple):
    label: RecordLabel
    text: RecordText
    substrate: str
    axis: Axis | None
    attempts: list[Attempt]


def group_studies(views: Sequence[View]) -> tuple[list[Study], list[View]]:
    """The studies, and the records that belong to none. Both oldest first."""
    studies: dict[str, Study] = {}
    others = []
    for view in views:
        if view.headline and view.kind in BASELINES:
            studies[view.commit] = Study(view, [])
        elif view.headline and view.headline.against in studies:
            studies[view.headline.against].attempts.append(view)
        else:
            others.append(view)
    return list(studies.values()), others


def substrate_of(view: View) -> str:
    return (view.headline and view.headline.substrate) or ""


def study_card(study: Study, lead: View | None, evidence: Mapping[str, Evidence]) -> StudyCard:
    records = [record_view_of(view) for view in study.attempts]
    effects = [record.effect for record in records if record.effect]
    axis = axis_for(effects, margin_of(study.baseline)) if effects else None
    attempts = []
    for view, record in zip(study.attempts, records, strict=True):
        assert view.headline and view.headline.attempt is not None
        attempts.append(
            Attempt(
                label=label_of(view),
                text=text_of(record),
                number=view.headline.attempt,
                abandoned=view.headline.abandoned or 0,
                substrate=substrate_of(view),
                bar=bar_of(record.effect, axis, record.tone) if record.effect and axis else None,
                is_lead=view is lead,
                evidence=evidence.get(view.commit),
            )
        )
    baseline = study.baseline
    return StudyCard(
        label_of(baseline), _plan_first(baseline), substrate_of(baseline), axis, attempts
    )


def _plan_first(baseline: View) -> RecordText:
    record = record_view_of(baseline)
    record.figures = [fact for fact in record.details if fact[0] in _PLAN_FACTS] + record.figures
    record.details = [fact for fact in record.details if fact[0] not in _PLAN_FACTS]
    return text_of(record)
