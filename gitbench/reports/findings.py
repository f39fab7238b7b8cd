"""What a report says of a comparison's findings, and of how a run behaved."""

from collections import Counter

from gitbench.format.figures import Aggregate, Effect, Findings, Plan, Verdict
from gitbench.format.summary import figure
from gitbench.reports import points
from gitbench.reports.breakdown import breakdown_of, tag_table, untested_table
from gitbench.reports.facts import RecordView
from gitbench.reports.outcomes import explained, named
from gitbench.reports.unit_scores import Runs
from gitbench.text import count, listed
from gitbench.verdict.wording import confidence


def verdict_view(
    subject: str, verdict: Verdict, effect: Effect, plan: Plan, sentence: str
) -> RecordView:
    """The head of a comparison's report."""
    figures = [("Change", f"{points.effect_words(effect)}, {confidence(plan.alpha)}")]
    outcome = explained(verdict, effect, plan.margin)
    return RecordView(subject, outcome.tone, [sentence], figures, outcome=outcome, verdict=verdict)


def add_findings(shown: RecordView, found: Findings, runs: Runs | None) -> None:
    before, after, moves = found.aggregate_before, found.aggregate_after, breakdown_of(runs)
    if moves.whole and (scores := moves.whole.words(found.effect.mean)):
        shown.figures.append(("Score", f"{scores} points out of 100"))
    counts = f"{found.n_run:,} counted: {found.n_worse:,} worse, {found.n_better:,} better"
    if found.n_skipped:
        counts += f"; {found.n_skipped:,} skipped once the verdict was settled"
    shown.figures.append(("Probes", counts))
    shown.gates = found.gates
    for gate in found.gates[1:]:
        reason = "" if any(gate.reason in sentence for sentence in shown.lead) else gate.reason
        shown.figures.append(("Gate", f"{gate.name}: {named(gate.verdict)}. {reason}".strip()))
    if failing := Counter(name for flip in found.flips for name in flip.failed_checks):
        checks = [f"{name} ({n:,})" for name, n in failing.most_common()]
        shown.figures.append(("Newly fails", listed(checks, 5)))
    for label, name in (("Cut off", "n_truncated"), ("Empty", "n_empty")):
        old, new = getattr(before, name), getattr(after, name)
        if old or new:
            cause = " truncated by a token limit" if name == "n_truncated" else ""
            shown.figures.append((label, f"{old:,} -> {count(new, 'reply', 'replies')}{cause}"))
    shown.tag_table = tag_table(found, moves.by_tag)
    if len(moves.by_scorer) > 1:
        shown.tables.append(untested_table("Scorer", moves.by_scorer))
    add_behaviour(shown, before, after)
    if found.significance_note:
        shown.notes.append(_small_sample(found.aggregate_delta.n))


def _small_sample(n: int) -> str:
    if n <= 0:
        return "No probe was answered on both sides, so nothing was measured."
    return (
        f"This is a small sample: with {count(n, 'probe')}, one flip moves the score by about "
        f"{points.points(1 / n)} points. Go by the interval and the flips."
    )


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
