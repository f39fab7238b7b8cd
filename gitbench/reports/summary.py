"""A record in one line, for a list of them. A commit's message has the figures as stored."""

from gitbench.api.view import View
from gitbench.format.headline import Headline
from gitbench.reports import points
from gitbench.reports.outcomes import UNDECIDED, heading
from gitbench.reports.unit_scores import unit_mean
from gitbench.text import count, one_line
from gitbench.verdict.decide import PASSES


def score_words(view: View, headline: Headline) -> str:
    probes, mean = count(headline.n or 0, "probe"), unit_mean(view)
    if mean is None:  # Calibration probes may be among them, and those are signed from -100.
        return f"{points.points(headline.mean)} points, as signed, on {probes}"
    return f"{points.points(mean)} points out of 100 on {probes}"


def summary_of(view: View) -> str:
    headline = view.headline
    if headline is None or headline.kind == "benchmark":
        return view.summary
    attempt = f"against {view.against}, attempt {view.attempt}"
    if headline.kind == "refusal":
        words = f"{heading('refused')} {attempt}: the probes changed"
    elif headline.verdict and headline.effect:
        change = points.effect_words(headline.effect)
        result = heading(headline.verdict)
        if headline.verdict in PASSES and view.moved_to in ("regressed", "inconclusive"):
            result = f"{UNDECIDED.word} (signed as {headline.verdict})".upper()
        words = f"{result} {headline.substrate} {attempt}: {change}"
    else:
        words = f"Register {headline.label} on {headline.substrate}: {score_words(view, headline)}"
    if headline.n_errors:
        words += f", {headline.n_errors:,} unanswered"
    if headline.n_truncated:
        words += f", {headline.n_truncated:,} cut off"
    return one_line(words, 600) + (" [sealed]" if view.sealed else "")
