"""What to say about a record, in no particular format. None of the text is escaped yet."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from gitbench.api.view import View
from gitbench.format.figures import Aggregate, Delta, Effect, Fidelity, Findings, Group
from gitbench.format.measurements import (
    Baseline,
    Benchmark,
    Comparison,
    Headline,
    Measured,
    Refusal,
    Sealed,
)
from gitbench.format.summary import figure, interval, mfs_words, plan_words
from gitbench.ledger.verify.audit import moved_scores
from gitbench.text import count, listed

DIMENSIONS = {"aa": "Axiom Adherence", "dr": "Drift Rate", "dmr": "Dark Matter Recall"}

Facts = list[tuple[str, str]]


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]


@dataclass
class RecordView:
    """In reading order. A comparison's flips go between `figures` and `tables`."""

    subject: str
    tone: str = "plain"
    """`good`, `bad`, `unsure` or `plain`."""
    lead: list[str] = field(default_factory=list)
    figures: Facts = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    details: Facts = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    outcome: str = ""
    """An attempt's verdict, or `refused`."""
    effect: Effect | None = None

    @property
    def title(self) -> str:
        return f"{self.outcome.upper()}: {self.subject}" if self.outcome else self.subject


def tone_of(view: View) -> str:
    found = view.findings or view.headline
    if found and found.verdict:
        return {"regressed": "bad", "inconclusive": "unsure"}.get(found.verdict, "good")
    return "bad" if view.exit_code else "plain"


def spans(note: str) -> Iterator[tuple[str, bool]]:
    """A note in pieces, each with whether it is a `command`."""
    return ((piece, at % 2 == 1) for at, piece in enumerate(re.split("`([^`]+)`", note)))


def record_view_of(view: View) -> RecordView:
    headline, record = view.headline, view.record
    if headline is None:
        sheet = RecordView(view.summary)
    elif headline.kind == "refusal":
        sheet = _refusal(view)
    elif headline.kind == "comparison":
        sheet = _comparison(view, headline)
    else:
        sheet = _baseline(view, headline)
    if headline:
        _add_standing(sheet, view, headline)
    if isinstance(record, Measured):
        _add_run(sheet, record)
    for key in ("key", "owners"):
        if value := getattr(record, key, None):
            sheet.details.append((key.capitalize(), value if key == "key" else ", ".join(value)))
    sheet.details.append(("Record", f"{view.commit[:10]}, {record.timestamp}"))
    sheet.details.append(("Signer", view.signer))
    if view.late:
        sheet.notes.append("Late: its key was removed before this record was known. No baseline.")
    return sheet


def _mean_words(headline: Headline) -> str:
    return f"{figure(headline.mean)} over {count(headline.n or 0, 'probe')}"


def _baseline(view: View, headline: Headline) -> RecordView:
    record = view.record
    if fidelity := headline.fidelity:
        title = f"{headline.persona_id} on {headline.substrate}: {mfs_words(fidelity)}"
        sheet = RecordView(title, tone_of(view), tables=[_dimensions(fidelity)])
        sheet.figures += [("Label", headline.label)] if headline.label else []
        for tested in view.predictions:
            sheet.figures.append(("Prediction", f"{tested.outcome}: {tested.reason}"))
        if fidelity.partial:
            sheet.notes.append("A partial score compares only with one of the same dimensions.")
    else:
        sheet = RecordView(f"Registered {headline.label}: mean {_mean_words(headline)}")
    if isinstance(record, Benchmark):
        tokens = f"about {record.constitution_tokens:,} tokens (an estimate)"
        sheet.details.append(("Persona", f"version {record.persona_version}, {tokens}"))
        if control := record.control:
            knew = f"; it knew anyway: {listed(control.known)}" if control.known else ""
            recall = f"recall {figure(control.dmr, '.2f')} with no constitution{knew}"
            sheet.figures.append(("Control", recall))
    elif isinstance(record, Baseline):
        groups = _groups(record.aggregate)
        rows = [[name, f"{g.n:,}", figure(g.mean)] for name, g in groups.items()]
        sheet.tables += [Table(["Group", "Probes", "Mean"], rows)] * (len(rows) > 1)
    if isinstance(record, Baseline):
        _add_behaviour(sheet, None, record.aggregate)
    return sheet


def _comparison(view: View, headline: Headline) -> RecordView:
    record = view.record
    found = view.findings or (record if isinstance(record, Comparison) else None)
    verdict, effect = (
        (found.verdict, found.effect) if found else (headline.verdict, headline.effect)
    )
    assert verdict and effect and headline.plan
    subject = f"{headline.substrate} against {view.against}"
    sheet = RecordView(
        subject, tone_of(view), [view.sentence or ""], outcome=verdict, effect=effect
    )
    level = f"{100 * (1 - headline.judged_by.alpha):g}% interval"
    sheet.figures.append(("Effect", f"{interval(effect)}, {level} on a 0-1 scale"))
    if found:
        _add_findings(sheet, found)
    else:
        sheet.figures.append(("Mean", _mean_words(headline)))
    if isinstance(record, Comparison):
        if persona := record.persona:
            sheet.tables = [_dimensions(persona.after, persona.before)]
            if persona.constitution_changed:
                sheet.lead.append("The constitution changed in between, so that may be the cause.")
        if record.n_rescored:
            moved = count(record.n_rescored, "registered score")
            sheet.notes.append(
                f"Both sides were scored with this run's scorers and judge: {moved} moved."
            )
    return sheet


def _add_findings(sheet: RecordView, found: Findings) -> None:
    before, after, delta = found.aggregate_before, found.aggregate_after, found.aggregate_delta
    means = f"{figure(before.mean)} -> {figure(after.mean)} ({figure(delta.mean, '+.3f')})"
    sheet.figures.append(("Mean", f"{means} in the scorers' own points"))
    counts = f"{found.n_run:,} counted: {found.n_worse:,} worse, {found.n_better:,} better"
    skipped = f"; {found.n_skipped:,} skipped once the verdict was certain" * bool(found.n_skipped)
    sheet.figures.append(("Probes", counts + skipped))
    old, new = _groups(before), _groups(after)
    rows = [
        [name, f"{g.n:,}", figure(old[name].mean), figure(new[name].mean), figure(g.mean, "+.3f")]
        for name, g in _groups(delta).items()
        if name in old and name in new
    ]
    header = ["Group (not tested)", "Probes", "Before", "After", "Change"]
    sheet.tables += [Table(header, rows)] * (len(rows) > 1)
    _add_behaviour(sheet, before, after)
    sheet.notes += filter(None, [found.significance_note])


def _groups(aggregate: Aggregate | Delta) -> dict[str, Group]:
    return aggregate.by_type | {f"tag {name}": group for name, group in aggregate.by_tag.items()}


def _add_behaviour(sheet: RecordView, before: Aggregate | None, after: Aggregate) -> None:
    def moved(part: str, name: str, form: str) -> str:
        sides = (getattr(side, part) for side in (before, after) if side)
        return " -> ".join(figure(getattr(side, name, None), form) for side in sides)

    if calibration := after.calibration:
        rates = [
            f"{moved('calibration', f'abstention_rate_{kind}', '.0%')} of {kind}"
            for kind in ("answerable", "unanswerable")
            if getattr(calibration, f"n_{kind}")
        ]
        wrong = moved("calibration", "confident_wrong", ",")
        sheet.details.append(
            ("Calibration", f"abstains on {', '.join(rates) or 'none'}; confidently wrong {wrong}")
        )
    if after.stability:
        words = f"the model disagrees with itself {moved('stability', 'disagreement', '.1%')}"
        for name, side in (("unstable before", before), ("unstable", after)):
            if side and side.stability and side.stability.unstable:
                words += f"; {name}: {listed(side.stability.unstable)}"
        sheet.details.append(("Repeats", words))


def _dimensions(after: Fidelity, before: Fidelity | None = None) -> Table:
    def row(title: str, name: str, weight: str) -> list[str]:
        new = getattr(after, name)
        if before is None:
            return [title, weight, figure(new, ".2f") if weight or name == "mfs" else "not run"]
        old = getattr(before, name)
        change = None if old is None or new is None else new - old
        return [title, weight, figure(old, ".2f"), figure(new, ".2f"), figure(change, "+.2f")]

    weights = {str(name): f"{weight:.2f}" for name, weight in after.weights.items()}
    rows = [row(f"{DIMENSIONS[d]} ({d.upper()})", d, weights.get(d, "")) for d in DIMENSIONS]
    rows.append(row("MFS (partial)" if after.partial else "MFS", "mfs", ""))
    return Table(
        ["Dimension", "Weight", *(["Before", "After", "Change"] if before else ["Score"])], rows
    )


def _refusal(view: View) -> RecordView:
    record = view.record
    subject = f"the probes are not those registered as {view.against}"
    sheet = RecordView(subject, tone_of(view), outcome="refused")
    sheet.lead.append("No model was called: scores on different probes cannot be compared.")
    if isinstance(record, Refusal):
        sheet.figures += [(name.capitalize(), listed(ids)) for name, ids in record.changes.groups()]
        sheet.figures.append(("Registered", record.registered_probe_set_digest))
        sheet.figures.append(("Today", record.current_probe_set_digest))
    export = f"gitbench probes export {shlex.quote(view.against or '')}"
    sheet.notes.append(f"`{export}` prints the registered probes. Or register today's anew.")
    return sheet


def _add_standing(sheet: RecordView, view: View, headline: Headline) -> None:
    if headline.attempt is not None:
        words = f"attempt {headline.attempt} against {view.against}"
        words += f", of {view.attempts} so far" * (view.attempts != headline.attempt)
        sheet.figures.append(("Attempt", words))
    if headline.abandoned:
        runs = count(headline.abandoned, "earlier run")
        sheet.figures.append(("Abandoned", f"{runs}, after some answers"))
    if headline.n_errors:
        sheet.figures.append(("Unanswered", count(headline.n_errors, "probe")))
    if headline.n_truncated:
        cut = count(headline.n_truncated, "reply", "replies")
        sheet.figures.append(("Cut off", f"{cut} truncated by a token limit"))
    if plan := headline.plan:
        sheet.details.append(("Plan", plan_words(plan)))
        sheet.details += [("Hypothesis", plan.hypothesis)] if plan.hypothesis else []
    if view.closed:
        sheet.details.append(("Closed", "its probes are released"))
    if isinstance(view.record, Sealed):
        sheet.notes.append("Sealed: the probes and replies are kept back. Figures are on trust.")
    elif view.sealed:
        sheet.notes.append("Sealed: the ledger holds only the plan and the headline figures.")
    if view.audited and (moved := view.audited.differences):
        rows = [[d.figure, str(d.stored), str(d.today)] for d in moved]
        sheet.tables.append(Table(["Figure", "Signed", "Today"], rows))
        words = f"Older scorers made it, and today's move {count(moved_scores(moved), 'score')}"
        today = view.audited.todays_verdict
        sheet.lead.append(f"{words}: with those the verdict is {today}." if today else f"{words}.")


def _add_run(sheet: RecordView, record: Measured) -> None:
    cost = record.cost
    words = [count(cost.calls, "call")]
    if cost.input_tokens is not None or cost.output_tokens is not None:
        words.append(
            f"{figure(cost.input_tokens, ',')} tokens in, {figure(cost.output_tokens, ',')} out"
        )
    words.append(f"latency {cost.latency_median:.2f} s median, {cost.latency_p95:.2f} s p95")
    sheet.details.insert(_after_behaviour(sheet), ("Cost", "; ".join(words)))
    runner = record.runner
    model = [record.substrate]
    model += [runner.name] if runner.name not in ("", record.substrate) else []
    model += [f"at {runner.url}"] if runner.url else []
    model += [f"served as {record.served_model}"] if record.served_model else []
    model += [f"{name}={value}" for name, value in runner.parameters.items()]
    sheet.details.append(("Model", ", ".join(model)))
    sheet.details += [("Judge", record.judge.name or "a command")] if record.judge else []
    sheet.details += [("Embedding", record.embedder)] if record.embedder else []
    if len(record.parts) > 1:
        parts = "; ".join(f"{part.replies:,} replies from {part.started}" for part in record.parts)
        sheet.details.append(("Resumed", f"made in {len(record.parts)} parts: {parts}"))


def _after_behaviour(sheet: RecordView) -> int:
    return sum(label in ("Calibration", "Repeats") for label, _ in sheet.details)
