"""One record, as the page shows it."""

from collections.abc import Hashable
from dataclasses import dataclass
from statistics import fmean

from gitbench.api.view import View
from gitbench.format.headline import BASELINES, Headline
from gitbench.format.measurements import Comparison, Measured, Sealed
from gitbench.format.newer import NewerRecord
from gitbench.format.spending import Spending, spending
from gitbench.format.summary import SHORT
from gitbench.ledger.index import NEWER
from gitbench.reports.badges import badges_of
from gitbench.reports.dimensions import dimension_changes
from gitbench.reports.html.evidence import Evidence
from gitbench.reports.html.tags import TagTable
from gitbench.reports.html.wording import RecordText, text_of
from gitbench.reports.outcomes import UNREADABLE, Outcome, of_verdict
from gitbench.reports.record_view import record_view_of
from gitbench.reports.repeats import had_a_failure
from gitbench.reports.summary import summary_of
from gitbench.reports.unit_scores import unit_mean, unit_scores
from gitbench.text import listed
from gitbench.verdict.decide import PASSES
from gitbench.verdict.sentence import unproven_fall


@dataclass(frozen=True)
class Record:
    """None of the text is escaped yet."""

    commit: str
    kind: str
    name: str
    summary: str
    timestamp: str
    signer: str
    """A name, where the key has one."""
    marks: list[str]
    text: RecordText
    headline: Headline | None
    outcome: Outcome | None
    exit_code: int
    against: str | None
    """The baseline's commit."""
    attempt: int
    is_baseline: bool
    closed: bool
    late: bool
    repeats_a_failure: bool
    """Its probes were registered before, and an attempt there did not pass."""
    unmet_gates: str
    """The gates besides the mean's that did not pass, in words."""
    tag_fell: bool
    """It passed, though a tag fell far on too few probes to fail it."""
    dimensions: str
    """A persona's, before and after."""
    is_kept_back: bool
    shows_sealed_evidence: bool
    score: float | None
    """From 0 to 1, by today's scorers."""
    basis: Hashable
    """What two scores must share to be on one line. A sealed record's probes are unknown."""
    spent: Spending
    latency: float | None
    on_page: bool = True
    is_lead: bool = False
    tags: TagTable | None = None
    evidence: Evidence | None = None

    @property
    def id(self) -> str:
        return self.commit[:SHORT]

    @property
    def model(self) -> str:
        return (self.headline and self.headline.substrate) or ""

    @property
    def tone(self) -> str:
        return self.outcome.tone if self.outcome else self.text.tone


def record_of(view: View, signer: str) -> Record:
    stored, headline, score = view.record, view.headline, _score(view)
    shown = record_view_of(view)
    text = text_of(shown, signer)
    measured = stored if isinstance(stored, Measured) else None
    claimed = stored if isinstance(stored, NewerRecord) else headline
    return Record(
        commit=view.commit,
        kind=view.kind,
        name=view.name,
        summary=summary_of(view),
        timestamp=stored.timestamp,
        signer=signer,
        marks=_marks(view, text),
        text=text,
        headline=headline,
        outcome=UNREADABLE if view.kind == NEWER else shown.outcome,
        exit_code=view.exit_code,
        against=claimed.against if claimed else None,
        attempt=view.attempt or 0,
        is_baseline=claimed is not None and claimed.kind in BASELINES,
        closed=view.closed,
        late=view.late,
        repeats_a_failure=any(map(had_a_failure, view.repeated)),
        unmet_gates=_unmet_gates(view),
        tag_fell=isinstance(view.record, Comparison) and bool(unproven_fall(view.record)),
        dimensions=dimension_changes(view),
        is_kept_back=isinstance(stored, Sealed),
        shows_sealed_evidence=view.sealed and not isinstance(stored, Sealed | NewerRecord),
        score=score,
        basis=_basis(measured) if measured else view.commit,
        spent=spending(measured.cost, measured.prices) if measured else Spending(None, None, None),
        latency=measured.cost.latency_median if measured else None,
    )


def _unmet_gates(view: View) -> str:
    found: list[tuple[str, str]] = list(view.headline.unmet_gates.items()) if view.headline else []
    if isinstance(view.record, Comparison):
        found = [(gate.name, gate.verdict) for gate in view.record.gates]
    unmet = [(name, verdict) for name, verdict in found if name != "mean" and verdict not in PASSES]
    unmet.sort(key=lambda gate: gate[1] != "regressed")
    return listed([f"{of_verdict(verdict).word} on {name}" for name, verdict in unmet], 3)


def _marks(view: View, text: RecordText) -> list[str]:
    marks = badges_of(view)
    if isinstance(view.record, Sealed):  # The page reads no seal, whatever the clone has checked.
        marks = ["figures taken on trust" if mark == "unchecked" else mark for mark in marks]
    if view.sealed:
        marks.append("sealed")
    if "Recorded" in dict(text.figures) and not any(m.startswith("recorded") for m in marks):
        marks.append("recorded replies")
    return marks


def _score(view: View) -> float | None:
    if view.headline is None:
        return None
    if view.headline.fidelity:
        moved = view.audited.differences if view.audited else []
        today = (each.today for each in moved if each.figure in ("mfs", "persona.after.mfs"))
        return next(today, view.headline.fidelity.mfs)
    if view.audited and view.audited.differences:
        scores = unit_scores(view.audited.today.probes, view.audited.today.results)
        return fmean(scores.values()) if scores else None
    return view.headline.mean if isinstance(view.record, Sealed) else unit_mean(view)


def _basis(record: Measured) -> Hashable:
    weights = sorted(getattr(record, "weights", {}).items())
    return record.probe_set_digest, repr(record.judge), record.embedder, tuple(weights)
