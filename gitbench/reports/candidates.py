"""Several candidates against one registration: one table, in each format."""

from collections.abc import Iterator

from gitbench.api.candidates import Candidate, Contest
from gitbench.format.record import now
from gitbench.format.summary import figure
from gitbench.reports import layout, markdown, points
from gitbench.reports.facts import Facts, RecordView, Table
from gitbench.reports.junit import record_suite, status_of
from gitbench.reports.junit_xml import Case, Suite, document
from gitbench.reports.outcomes import explained, heading, of_exit_code
from gitbench.reports.overruled import overruled
from gitbench.reports.repeats import repeat_facts
from gitbench.reports.run_facts import changes_in_words, price_words
from gitbench.text import count, listed
from gitbench.verdict.wording import confidence


def _account(contest: Contest) -> RecordView:
    result = contest.result
    passed = [candidate for candidate in result.candidates if candidate.exit_code == 0]
    subject = (
        f"{len(passed)} of {count(len(result.candidates), 'model')} passed against {result.against}"
    )
    shown = RecordView(subject, {0: "good", 1: "bad"}.get(result.exit_code, "unsure"))
    if len(passed) == 1:
        shown.lead.append(f"{result.cheapest} is the only model that passed, and so the cheapest.")
    elif result.cheapest:
        by = "" if passed[0].price is not None else ", going by tokens, as none has prices"
        shown.lead.append(f"The cheapest model that passed is {result.cheapest}{by}.")
    elif passed:
        shown.lead.append("To name the cheapest, every model needs prices and must report tokens.")
    failed = [f"{each.name} ({_word(each)})" for each in result.candidates if each.exit_code]
    if passed and failed:
        shown.lead.append(f"These did not pass: {', '.join(failed)}.")
    shown.tables.append(_table(contest))
    shown.figures = [(each.name, _standing(contest, each)) for each in result.candidates]
    shown.details = _shared_facts(contest)
    return shown


def _word(candidate: Candidate) -> str:
    return of_exit_code(candidate.exit_code).word if candidate.verdict else "no verdict"


def _standing(contest: Contest, candidate: Candidate) -> str:
    view = contest.views.get(candidate.name)
    if not (candidate.verdict and candidate.effect and view and view.headline):
        return f"NO VERDICT. {candidate.sentence}"
    result = heading(candidate.verdict)
    outcome = explained(candidate.verdict, candidate.effect, view.headline.judged_by.margin)
    if final := overruled(view):
        result, outcome = final.heading, final.outcome
    return f"{result}. {outcome.meaning} {candidate.sentence}{_changed(contest, candidate.name)}"


def _table(contest: Contest) -> Table:
    candidates = contest.result.candidates
    priced = any(candidate.price is not None for candidate in candidates)
    rows = []
    for each in candidates:
        effect = each.effect
        rows.append(
            [
                each.name,
                _word(each),
                points.change(effect.mean) if effect else "n/a",
                points.span(effect) if effect else "n/a",
                price_words(each.price) if priced else figure(each.tokens, ",.0f"),
                "n/a" if each.latency_median is None else f"{each.latency_median:.2f} s",
            ]
        )
    cost = "Price/1,000" if priced else "Tokens/call"
    return Table(["Model", "Result", "Change", "Interval", cost, "Latency"], rows)


def _changed(contest: Contest, name: str) -> str:
    view = contest.views[name].published() if name in contest.views else None
    if view is None or view.headline is None:
        return ""
    changed = changes_in_words(view.changed) or listed(view.headline.changed)
    words = f" Attempt {view.headline.attempt}, record {view.commit[:10]}."
    return f" Changed: {changed}.{words}" if changed else words


def _shared_facts(contest: Contest) -> Facts:
    view = next((view.published() for view in contest.views.values()), None)
    if view is None or view.headline is None or view.headline.plan is None:
        return []
    plan, share = view.headline.plan, confidence(view.headline.judged_by.alpha)
    facts = [("Plan", f"{points.plan_in_points(plan)}; so each model is judged at {share}")]
    return facts + repeat_facts(view.repeated)


def contest_lines(contest: Contest) -> Iterator[str]:
    shown = _account(contest)
    yield from layout.title(shown.title, shown.tone)
    for text in shown.lead:
        yield from layout.wrap(text)
    yield ""
    yield from layout.table(*shown.tables[0])
    for facts in filter(None, (shown.figures, shown.details)):
        yield ""
        yield from layout.facts(facts)


def contest_markdown(contest: Contest) -> str:
    shown = _account(contest)
    facts = [
        f"- **{markdown.escaped(name)}:** {markdown.escaped(text)}"
        for name, text in shown.figures + shown.details
    ]
    blocks = [f"## {markdown.escaped(shown.title)}", *map(markdown.escaped, shown.lead)]
    return "\n\n".join([*blocks, markdown.table_of(shown.tables[0]), "\n".join(facts)]) + "\n"


def contest_junit(contest: Contest) -> str:
    """A suite for the whole command, then one for each model."""
    shown, result = _account(contest), contest.result
    name = f"gitbench {result.against}"
    standings = [f"{model}: {words}" for model, words in shown.figures]
    whole = Case("", "verdict", status_of(result.exit_code), shown.title, shown.lead + standings)
    suites = [Suite(name, now(), 0.0, [whole])]
    for each in result.candidates:
        if view := contest.views.get(each.name):
            suite = record_suite(view.published(), f"{name}, {each.name}", flips=None)
        else:
            case = Case("", "verdict", "error", _standing(contest, each), [])
            suite = Suite(f"{name}, {each.name}", now(), 0.0, [case])
        if result.exit_code == 0:
            suite = suite._replace(cases=list(map(_set_aside, suite.cases)))
        suites.append(suite)
    return document(suites)


def _set_aside(case: Case) -> Case:
    """Another model passed, so this must not fail the job. Nor may it look green."""
    if case.status == "passed":
        return case
    word = "FAIL" if case.status == "failure" else "UNDECIDED"
    return case._replace(status="skipped", name=f"{case.name}: {word}")
