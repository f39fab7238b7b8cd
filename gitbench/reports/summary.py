"""A record in one line, for a list of them. A commit's message has the figures as stored."""

from gitbench.api.view import View
from gitbench.format.figures import Effect, Verdict
from gitbench.format.headline import Headline
from gitbench.reports import points
from gitbench.reports.outcomes import heading, of_exit_code
from gitbench.reports.overruled import overruled
from gitbench.reports.unit_scores import unit_mean
from gitbench.text import count, one_line
from gitbench.verdict.decide import decide


def score_words(view: View, headline: Headline) -> str:
    probes, mean = count(headline.n or 0, "probe"), unit_mean(view)
    if mean is None:  # Calibration probes may be among them, and those are signed from -100.
        return f"{points.points(headline.mean)} points, as signed, on {probes}"
    return f"{points.points(mean)} points out of 100 on {probes}"


def with_outcome(view: View, words: str) -> str:
    """A benchmark has no verdict, but may miss a gate or falsify a prediction."""
    return f"{of_exit_code(view.exit_code).word.upper()}: {words}" if view.exit_code else words


def _change_words(verdict: Verdict, effect: Effect, margin: float | None) -> str:
    """With the reason, where the change alone would suggest another outcome."""
    words, of_mean = points.effect_words(effect), decide((effect.low, effect.high), margin)
    if verdict != of_mean:
        return f"{words}, but another gate decides"
    if verdict == "held" and effect.mean < 0:
        return f"{words}, within the {points.margin_words(margin)} allowed"
    return words


def summary_of(view: View) -> str:
    headline = view.headline
    if headline is None:
        return view.summary
    if headline.kind == "benchmark":
        return with_outcome(view, view.summary)
    attempt = f"against {view.against}, attempt {view.attempt}"
    if headline.kind == "refusal":
        words = f"{heading('refused')} {attempt}: the probes changed"
    elif headline.verdict and headline.effect:
        change = _change_words(headline.verdict, headline.effect, headline.judged_by.margin)
        final = overruled(view)
        result = final.heading if final else heading(headline.verdict)
        words = f"{result} {headline.substrate} {attempt}: {change}"
    else:
        words = f"Register {headline.label} on {headline.substrate}: {score_words(view, headline)}"
    if headline.n_errors:
        words += f", {headline.n_errors:,} unanswered"
    if headline.n_truncated:
        words += f", {headline.n_truncated:,} cut off"
    return one_line(words, 600) + (" [sealed]" if view.sealed else "")
