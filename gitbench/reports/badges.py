"""What sets a record apart in a list of them."""

from gitbench.api.view import BROKEN, View
from gitbench.format.measurements import Measured
from gitbench.reports.origins import origin_marks
from gitbench.reports.repeats import had_a_failure, repeat_badges
from gitbench.reports.run_facts import changes_in_words
from gitbench.text import clip, count, listed
from gitbench.verdict.decide import PASSES
from gitbench.verdict.sentence import USUAL_ALPHA

_UNMET = {"must_pass": "failed must-pass", "answered": "not all answered"}


def badges_of(view: View) -> list[str]:
    """Those that its one-line summary leaves out."""
    record, headline, badges = view.record, view.headline, []
    if view.is_unchecked:
        badges.append(BROKEN if view.broken else "unchecked")
    if view.late:
        badges.append("late")
    if view.closed:
        badges.append("closed")
    if view.kind == "registration" or (view.kind == "benchmark" and view.attempts):
        badges.append(count(view.attempts, "attempt") if view.attempts else "never compared")
    badges += [f"prediction {tested.outcome}" for tested in view.predictions]
    unmet = [gate.name for gate in view.gates if gate.verdict not in PASSES]
    badges += [_UNMET.get(name, f"lost {name.removeprefix('dimension:')}") for name in unmet]
    if headline:
        before = view.origin_before if view.kind == "comparison" else None
        badges += origin_marks(headline.origin, before, view.registered_at, view.kept_from)
        if headline.abandoned:
            badges.append(f"after {count(headline.abandoned, 'abandoned run')}")
        if headline.plan and headline.plan.alpha > USUAL_ALPHA:
            badges.append(f"alpha {headline.plan.alpha:g}")
        if headline.candidates > 1:
            badges.append(f"one of {headline.candidates} candidates")
        if view.changed or headline.changed:
            changed = changes_in_words(view.changed) or listed(headline.changed)
            badges.append(f"changed {clip(changed, 200)}")
    if view.against is None or any(map(had_a_failure, view.repeated)):  # Else its baseline says it.
        badges += repeat_badges(view.repeated)
    if isinstance(record, Measured) and len(record.parts) > 1:
        badges.append(f"resumed, in {len(record.parts)} parts")
    if view.moved_to:
        badges.append(f"today's scorers give {view.moved_to}")
    return badges
