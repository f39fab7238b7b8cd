"""What a report says of a comparison's findings, and of how a run behaved."""

from collections import Counter

from gitbench.format.figures import Aggregate, Delta, Effect, Findings, Group, Plan, Verdict
from gitbench.format.summary import figure, interval
from gitbench.reports.facts import RecordView, Table
from gitbench.text import count, listed


def verdict_tone(verdict: Verdict) -> str:
    return {"regressed": "bad", "inconclusive": "unsure"}.get(verdict, "good")


def verdict_view(
    subject: str, verdict: Verdict, effect: Effect, plan: Plan, sentence: str
) -> RecordView:
    """The head of a comparison's report."""
    level = f"{100 * (1 - plan.alpha):.4g}% interval"
    figures = [("Effect", f"{interval(effect)}, {level} on a 0-1 scale")]
    tone = verdict_tone(verdict)
    return RecordView(subject, tone, [sentence], figures, outcome=verdict, effect=effect)


def add_findings(shown: RecordView, found: Findings) -> None:
    before, after, delta = found.aggregate_before, found.aggregate_after, found.aggregate_delta
    means = f"{figure(before.mean)} -> {figure(after.mean)} ({figure(delta.mean, '+.3f')})"
    shown.figures.append(("Mean", f"{means} in the scorers' own points"))
    counts = f"{found.n_run:,} counted: {found.n_worse:,} worse, {found.n_better:,} better"
    if found.n_skipped:
        counts += f"; {found.n_skipped:,} skipped once the verdict was settled"
    shown.figures.append(("Probes", counts))
    for gate in found.gates[1:]:
        said = any(gate.reason in sentence for sentence in shown.lead)
        shown.figures.append(
            ("Gate", f"{gate.name}: {gate.verdict}. {'' if said else gate.reason}".strip())
        )
    if failing := Counter(name for flip in found.flips for name in flip.failed_checks):
        checks = [f"{name} ({n:,})" for name, n in failing.most_common()]
        shown.figures.append(("Newly fails", listed(checks, 5)))
    for label, name in (("Cut off", "n_truncated"), ("Empty", "n_empty")):
        old, new = getattr(before, name), getattr(after, name)
        if old or new:
            cause = " truncated by a token limit" if name == "n_truncated" else ""
            shown.figures.append((label, f"{old:,} -> {count(new, 'reply', 'replies')}{cause}"))
    shown.tables += _tag_tables(found) + _untested_tables(found)
    add_behaviour(shown, before, after)
    if found.significance_note:
        shown.notes.append(found.significance_note)


def _tag_tables(found: Findings) -> list[Table]:
    rows = []
    for tag in found.tags:
        means = (
            side.by_tag.get(tag.name) for side in (found.aggregate_before, found.aggregate_after)
        )
        before, after = (figure(group.mean if group else None) for group in means)
        ends = f"{tag.effect.low:+.2f} to {tag.effect.high:+.2f}"
        rows.append([tag.name, f"{tag.n:,}", before, after, f"{tag.effect.mean:+.3f}", ends])
    if not rows:
        return []
    title = "Tag, worst first"
    if found.n_tags and found.n_tags > len(rows):
        title = f"Tag, {len(rows):,} of {found.n_tags:,}"
    return [Table([title, "Probes", "Before", "After", "Change", "Interval"], rows)]


def _untested_tables(found: Findings) -> list[Table]:
    """By scorer and, in a record whose method did not test them, by tag."""
    delta = found.aggregate_delta
    old, new = groups_of(found.aggregate_before), groups_of(found.aggregate_after)
    rows = [
        [name, f"{g.n:,}", figure(old[name].mean), figure(new[name].mean), figure(g.mean, "+.3f")]
        for name, g in (delta.by_type if found.gates else groups_of(delta)).items()
        if name in old and name in new
    ]
    if len(rows) < 2:
        return []
    return [Table(["Group (not tested)", "Probes", "Before", "After", "Change"], rows)]


def groups_of(aggregate: Aggregate | Delta) -> dict[str, Group]:
    return aggregate.by_type | {f"tag {name}": group for name, group in aggregate.by_tag.items()}


def add_behaviour(shown: RecordView, before: Aggregate | None, after: Aggregate) -> None:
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
        shown.details.append(
            ("Calibration", f"abstains on {', '.join(rates) or 'none'}; confidently wrong {wrong}")
        )
    if after.stability:
        words = f"the model disagrees with itself {moved('stability', 'disagreement', '.1%')}"
        for name, side in (("unstable before", before), ("unstable", after)):
            if side and side.stability and side.stability.unstable:
                words += f"; {name}: {listed(side.stability.unstable)}"
        shown.details.append(("Repeats", words))
