"""What `diff` says of two logs."""

from collections.abc import Iterator

from gitbench.api.diff import DiffResult, DiffView
from gitbench.format.record import now
from gitbench.reports import terminal
from gitbench.reports.facts import RecordView
from gitbench.reports.findings import add_findings, verdict_view
from gitbench.reports.junit import Timing, cases_of
from gitbench.reports.junit_xml import Suite, document
from gitbench.reports.markdown import page
from gitbench.reports.origins import recorded_words, sameness_warning, trust_words
from gitbench.reports.outcomes import REFUSED
from gitbench.reports.points import plan_in_points
from gitbench.reports.replies import Flips, rows_of_flips
from gitbench.reports.run_facts import changes_in_words
from gitbench.reports.unit_scores import Runs
from gitbench.text import count, listed

UNREGISTERED = (
    "No rule was registered in advance, and nothing is signed: the margin and metric could have "
    "been chosen to suit these logs."
)


def lines(view: DiffView, *, whole: bool) -> Iterator[str]:
    return terminal.report_lines(_shown(view), _flips(view), whole=whole)


def markdown(view: DiffView) -> str:
    return page(_shown(view), _flips(view))


def junit(view: DiffView) -> str:
    result, timing = view.result, Timing(view.probes, view.after)
    cases = cases_of(_shown(view), result.exit_code, timing, _flips(view))
    return document([Suite(f"gitbench diff {result.before.name}", now(), timing.total, cases)])


def _flips(view: DiffView) -> Flips:
    flips = view.result.flips
    rows = rows_of_flips(flips, view.probes, view.before, view.after)
    return Flips(rows, len(flips), "gitbench diff ... --all")


def _shown(view: DiffView) -> RecordView:
    result = view.result
    before, after = result.before, result.after
    if isinstance(result, DiffResult):
        subject = f"{after.name} against {before.name}"
        shown = verdict_view(subject, result.verdict, result.effect, result.plan, result.sentence)
        shown.lead += [*sameness_warning(before.origin, after.origin), UNREGISTERED]
        if result.changed:
            shown.figures.insert(0, ("Changed", changes_in_words(result.changed)))
        add_findings(shown, result, Runs(view.probes, view.before, view.after))
        if result.n_unanswered:
            shown.figures.append(("Unanswered", count(result.n_unanswered, "probe")))
        shown.notes.append(
            "To sign a rule first: `gitbench register --from BEFORE`, make the change, and "
            "`gitbench compare --from AFTER`."
        )
    else:
        outcome = REFUSED._replace(meaning="Scores on different questions cannot be compared.")
        shown = RecordView("the logs do not hold the same questions", outcome.tone, outcome=outcome)
        shown.lead.append(
            "A question counts as edited if its text, target, tags, scorer or grader differ. "
            "Run both models on one set, with one grader."
        )
        shown.figures += [(how.capitalize(), listed(ids)) for how, ids in result.changes.groups()]
    shown.figures.append(("Scores", trust_words(before.origin.tool or "", result.metric)))
    for label, side in (("Before", before), ("After", after)):
        shown.details.append((label, f"{side.name}: {recorded_words(side.origin)}"))
    shown.details.append(("Plan", plan_in_points(result.plan)))
    if result.plan.hypothesis:
        shown.details.append(("Hypothesis", result.plan.hypothesis))
    return shown
