"""What a report says of how a measurement came about, and of its place in the ledger."""

from gitbench.api.view import View
from gitbench.format.headline import Headline
from gitbench.format.measurements import Comparison, Measured, Sealed
from gitbench.format.origin import Origin
from gitbench.ledger.verify.audit import Audited, moved_scores
from gitbench.reports.facts import RecordView, Table
from gitbench.reports.origins import recorded_words, sameness_warning, timing_warning, trust_words
from gitbench.reports.points import plan_in_points
from gitbench.reports.repeats import repeat_facts
from gitbench.reports.run_facts import cost_facts, run_facts
from gitbench.scorers.logged import Logged
from gitbench.text import count
from gitbench.verdict.wording import confidence


def add_standing(shown: RecordView, view: View, headline: Headline) -> None:
    if headline.attempt is not None:
        words = f"attempt {view.attempt} against {view.against}"
        if view.attempts != view.attempt:
            words += f", of {view.attempts} so far"
        if view.attempt != headline.attempt:
            words += f"; signed as attempt {headline.attempt}, before it met the others in a merge"
        shown.figures.append(("Attempt", words))
    if headline.candidates > 1:
        share = confidence(headline.judged_by.alpha)
        shown.figures.append(("Candidate", f"one of {headline.candidates}, each judged at {share}"))
    shown.figures += repeat_facts(view.repeated)
    if headline.abandoned:
        runs = count(headline.abandoned, "earlier run")
        shown.figures.append(("Abandoned", f"{runs}, after some answers"))
    if headline.n_errors:
        shown.figures.append(("Unanswered", count(headline.n_errors, "probe")))
    if not isinstance(view.record, Comparison):  # Its findings count both sides.
        if headline.n_truncated:
            cut = count(headline.n_truncated, "reply", "replies")
            shown.figures.append(("Cut off", f"{cut} truncated by a token limit"))
        if headline.n_empty:
            shown.figures.append(("Empty", count(headline.n_empty, "reply", "replies")))
    if plan := headline.plan:
        shown.details.append(("Plan", plan_in_points(plan)))
        if plan.hypothesis:
            shown.details.append(("Hypothesis", plan.hypothesis))
    if view.closed:
        shown.details.append(("Closed", "its probes are released"))
    if isinstance(view.record, Sealed):
        shown.notes.append(
            "Sealed: the probes and replies are kept back. Without them, figures are on trust."
        )
    elif view.sealed:
        shown.notes.append("Sealed: the ledger holds only the plan and the headline figures.")
    if view.audited and view.audited.differences:
        _add_todays_scores(shown, view.audited)


def _add_todays_scores(shown: RecordView, audited: Audited) -> None:
    moved, today = audited.differences, audited.todays_verdict
    rows = [[d.figure, str(d.stored), str(d.today)] for d in moved]
    shown.tables.append(Table(["Field, as the record stores it", "Signed", "Today"], rows))
    n_moved = moved_scores(moved)
    change = f"move {count(n_moved, 'score')}" if n_moved else "are unsure of other replies"
    words = f"Older scorers made it, and today's {change}"
    shown.lead.append(f"{words}: with those the verdict is {today}." if today else f"{words}.")


def add_run(shown: RecordView, view: View, record: Measured) -> None:
    if view.baseline:
        shown.figures += cost_facts([view.baseline, record])
    else:
        shown.details += cost_facts([record])
    shown.details += run_facts(record)
    if view.audited is None:
        return
    signed = view.audited.signed
    if isinstance(scoring := signed.probes[0].scoring, Logged):
        shown.figures.append(("Scores", trust_words(scoring.tool, scoring.metric)))
    if record.origin is None and (recorded := sum(r.recorded for r in signed.results)):
        replies = count(recorded, "reply", "replies")
        shown.figures.append(("Recorded", f"{replies} that the runner read from a recording"))


def add_origins(shown: RecordView, view: View, origin: Origin | None) -> None:
    compared = view.kind == "comparison"
    if compared and view.origin_before:
        shown.figures.append(("Recorded", f"before, {recorded_words(view.origin_before)}"))
    if origin:
        words = recorded_words(origin, view.kept_from)
        shown.figures.append(("Recorded", f"after, {words}" if compared else words))
    if origin and compared:
        shown.lead += sameness_warning(view.origin_before, origin)
        shown.lead += timing_warning(origin, view.registered_at)
