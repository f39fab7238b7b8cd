"""What every report says about a record, in reading order."""

import re
import shlex
from collections.abc import Iterator

from gitbench.api.view import View
from gitbench.format.headline import Headline
from gitbench.format.measurements import Baseline, Benchmark, Comparison, Measured, Refusal
from gitbench.format.summary import figure, mfs_words
from gitbench.reports.breakdown import baseline_tables
from gitbench.reports.circumstances import add_origins, add_run, add_standing
from gitbench.reports.dimensions import add_persona_findings
from gitbench.reports.facts import RecordView
from gitbench.reports.findings import add_behaviour, add_findings, verdict_view
from gitbench.reports.outcomes import PASS, REFUSED, of_verdict
from gitbench.reports.overruled import overruled
from gitbench.reports.repeats import had_a_failure
from gitbench.reports.run_facts import changes_in_words
from gitbench.reports.summary import score_words, with_outcome
from gitbench.reports.unit_scores import runs_of
from gitbench.text import count, listed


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
        add_standing(shown, view, headline)
        add_origins(shown, view, headline.origin)
    if isinstance(record, Measured):
        add_run(shown, view, record)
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
        shown = RecordView(with_outcome(view, title))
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
    if final := overruled(view):
        shown.outcome, shown.verdict, shown.tone = final.outcome, final.verdict, final.outcome.tone
    elif of_verdict(verdict) is PASS:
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
