"""What every report says about a record, in reading order."""

import re
import shlex
from collections.abc import Iterator

from gitbench.api.view import View
from gitbench.format.headline import Headline
from gitbench.format.measurements import Baseline, Benchmark, Comparison, Measured, Refusal, Sealed
from gitbench.format.origin import Origin
from gitbench.format.summary import figure, mfs_words
from gitbench.ledger.verify.audit import Audited, moved_scores
from gitbench.reports.breakdown import baseline_tables
from gitbench.reports.dimensions import add_persona_findings
from gitbench.reports.facts import RecordView, Table
from gitbench.reports.findings import add_behaviour, add_findings, verdict_view
from gitbench.reports.origins import recorded_words, sameness_warning, timing_warning, trust_words
from gitbench.reports.outcomes import NO_LONGER_PASSES, PASS, REFUSED, of_verdict
from gitbench.reports.points import plan_in_points
from gitbench.reports.repeats import had_a_failure, repeat_in_words
from gitbench.reports.run_facts import changes_in_words, cost_facts, run_facts
from gitbench.reports.summary import score_words
from gitbench.reports.unit_scores import runs_of
from gitbench.scorers.logged import Logged
from gitbench.text import count, listed
from gitbench.verdict.wording import confidence


def spans(note: str) -> Iterator[tuple[str, bool]]:
    """A note in pieces, each with whether it is a `command`."""
    return ((piece, at % 2 == 1) for at, piece in enumerate(re.split("`([^`]+)`", note)))


def record_view_of(view: View) -> RecordView:
    headline, record = view.headline, view.record
    if headline is None:
        shown = RecordView(view.summary, "unsure" if view.exit_code else "plain")
    elif headline.kind == "refusal":
        shown = _refusal(view)
    elif headline.kind == "comparison":
        shown = _comparison(view, headline)
    else:
        shown = _baseline(view, headline)
    if headline:
        add_persona_findings(shown, view)
        _add_standing(shown, view, headline)
        _add_origins(shown, view, headline.origin)
    if isinstance(record, Measured):
        _add_run(shown, view, record)
    for key in ("key", "owners"):
        if value := getattr(record, key, None):
            shown.details.append((key.capitalize(), value if key == "key" else ", ".join(value)))
    shown.details.append(("Record", f"{view.commit[:10]}, {record.timestamp}"))
    shown.details.append(("Signer", view.signer))
    if view.late:
        shown.notes.append("Late: its key was removed before this record was known. No baseline.")
    return shown


def _baseline(view: View, headline: Headline) -> RecordView:
    record = view.record
    if fidelity := headline.fidelity:
        title = f"{headline.persona_id} on {headline.substrate}: {mfs_words(fidelity)}"
        shown = RecordView(title)
        if headline.label:
            shown.figures.append(("Label", headline.label))
    else:
        shown = RecordView(f"Registered {headline.label}: {score_words(view, headline)}")
    if isinstance(record, Benchmark):
        tokens = f"about {record.constitution_tokens:,} tokens (an estimate)"
        shown.details.append(("Persona", f"version {record.persona_version}, {tokens}"))
        if control := record.control:
            knew = f"; it knew anyway: {listed(control.known)}" if control.known else ""
            recall = f"recall {figure(control.dmr, '.2f')} with no constitution{knew}"
            shown.figures.append(("Control", recall))
    elif view.audited:
        shown.tables += baseline_tables(view.audited.signed.probes, view.audited.signed.results)
    if isinstance(record, Baseline):
        add_behaviour(shown, None, record.aggregate)
    return shown


def _comparison(view: View, headline: Headline) -> RecordView:
    record = view.record
    found = view.findings or (record if isinstance(record, Comparison) else None)
    verdict, effect = (
        (found.verdict, found.effect) if found else (headline.verdict, headline.effect)
    )
    assert verdict and effect and headline.plan
    subject = f"{headline.substrate} against {view.against}"
    shown = verdict_view(subject, verdict, effect, headline.judged_by, view.sentence or "")
    if changed := view.changed:
        shown.figures.insert(0, ("Changed", changes_in_words(changed)))
    elif headline.changed:
        shown.figures.insert(0, ("Changed", f"{listed(headline.changed)}; the values are sealed"))
    if found:
        add_findings(shown, found, runs_of(view))
    else:
        shown.figures.append(("Probes", f"{headline.n or 0:,} counted"))
    if of_verdict(verdict) is PASS:
        shown.lead += _earlier_chances(view, headline)
    if isinstance(record, Comparison):
        if record.persona and record.persona.constitution_changed:
            shown.lead.append("The constitution changed in between, so that may be the cause.")
        if baseline := view.baseline:
            asked_for_another = record.runner.name != baseline.runner.name
            if (
                asked_for_another
                and record.served_model
                and record.served_model == baseline.served_model
            ):
                shown.lead.append(
                    f"The server named {record.served_model} on both sides, though another model "
                    "was asked for. Check that it serves that one."
                )
        if record.n_rescored:
            moved = count(record.n_rescored, "registered score")
            shown.notes.append(
                f"Both sides were scored with this run's scorers and judge: {moved} moved."
            )
    return shown


def _earlier_chances(view: View, headline: Headline) -> list[str]:
    """Whoever tries often enough passes by luck. Candidates that shared alpha count as one try."""
    sentences = []
    if view.attempt and view.attempt > headline.candidates:
        sentences.append(f"This is attempt {view.attempt:,}, so check how the earlier ones ended.")
    if any(map(had_a_failure, view.repeated)):
        sentences.append(
            "Most of these probes were registered before, and an attempt there did not pass."
        )
    return sentences


def _refusal(view: View) -> RecordView:
    record = view.record
    subject = f"the probes are not those registered as {view.against}"
    shown = RecordView(subject, REFUSED.tone, outcome=REFUSED)
    shown.lead.append("Scores on different probes cannot be compared.")
    if isinstance(record, Refusal):
        shown.figures += [(name.capitalize(), listed(ids)) for name, ids in record.changes.groups()]
        shown.figures.append(("Registered", record.registered_probe_set_digest))
        shown.figures.append(("Today", record.current_probe_set_digest))
    export = f"gitbench probes export {shlex.quote(view.against or '')}"
    shown.notes.append(f"`{export}` prints the registered probes. Or register today's anew.")
    return shown


def _add_standing(shown: RecordView, view: View, headline: Headline) -> None:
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
    shown.figures += [("Earlier", repeat_in_words(each)) for each in view.repeated]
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
    words = f"Older scorers made it, and today's move {count(moved_scores(moved), 'score')}"
    shown.lead.append(f"{words}: with those the verdict is {today}." if today else f"{words}.")
    if today and of_verdict(shown.verdict) is PASS and of_verdict(today) is not PASS:
        shown.outcome, shown.tone = NO_LONGER_PASSES, NO_LONGER_PASSES.tone
        shown.verdict = f"signed as {shown.verdict}"


def _add_run(shown: RecordView, view: View, record: Measured) -> None:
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


def _add_origins(shown: RecordView, view: View, origin: Origin | None) -> None:
    compared = view.kind == "comparison"
    if compared and view.origin_before:
        shown.figures.append(("Recorded", f"before, {recorded_words(view.origin_before)}"))
    if origin:
        words = recorded_words(origin, view.kept_from)
        shown.figures.append(("Recorded", f"after, {words}" if compared else words))
    if origin and compared:
        shown.lead += sameness_warning(view.origin_before, origin)
        shown.lead += timing_warning(origin, view.registered_at)
