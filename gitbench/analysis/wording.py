"""Verdicts in plain words. A point is a hundredth of the 0-1 scale."""

from gitbench.records.figures import Effect, Plan, Verdict

_SMALL_SAMPLE = 100
"""Below this many probes, one flip moves the mean by more than a point."""


def points(amount: float) -> str:
    """The size of a 0-1 amount, such as `12.5 points`."""
    size = abs(amount) * 100
    text = f"{size:.1f}".removesuffix(".0") if size >= 1 else f"{size:.2g}"
    return "1 point" if text == "1" else f"{text} points"


def count_probes(n: int) -> str:
    return "1 probe" if n == 1 else f"{n:,} probes"


def significance_note(n_run: int) -> str | None:
    """A warning for a sample too small for its mean to say much."""
    if not 0 < n_run < _SMALL_SAMPLE:
        return None
    return (
        f"This is a small sample: with {count_probes(n_run)}, one flip moves the mean by about "
        f"{1 / n_run:.2g} (1/{n_run}). Go by the interval and the flips, not the mean."
    )


def verdict_sentence(
    verdict: Verdict, effect: Effect, plan: Plan, n_run: int, n_unanswered: int
) -> str:
    """What the verdict means, how large a drop is still possible, and what to do about it."""
    sentences = [_finding(verdict, effect, plan.margin, count_probes(n_run))]
    if n_unanswered:
        sentences.append(
            f"{count_probes(n_unanswered)} went unanswered, and "
            + (
                "the range allows for any score there; getting the answers would narrow it."
                if verdict == "inconclusive"
                else "the verdict stands whatever the missing scores are."
            )
        )
    elif verdict == "inconclusive" and plan.margin is not None:
        sentences.append("To settle it, register more probes.")
    if verdict == "held" and plan.sequential and effect.mean > 0:
        sentences.append("It may be better: a sequential run stops once the margin is met.")
    return " ".join(sentences)


def _finding(verdict: Verdict, effect: Effect, margin: float | None, probes: str) -> str:
    low, high = points(effect.low), points(effect.high)
    if verdict == "improved":
        return f"The model is better: on {probes} it gained between {low} and {high} out of 100."
    drop = f"on {probes} it dropped by between {high} and {low} out of 100"
    possible = f"a drop of up to {low} out of 100 is still possible"
    if margin is None:
        if verdict == "regressed":
            return f"The model is certainly worse: {drop}."
        return f"No change was shown on {probes}, but {possible}, as is a gain of up to {high}."
    allowed = f"the margin of {points(margin)}"
    if verdict == "regressed":
        return f"The model is certainly worse, and by more than {allowed}: {drop}."
    if effect.high < 0:
        if verdict == "held":
            return f"The model is certainly worse, but within {allowed}: {drop}."
        return f"The model is certainly worse, and may or may not be within {allowed}: {drop}."
    if verdict == "held":
        return (
            f"The model held within {allowed}: on {probes}, any drop is at most {low} out of 100."
        )
    return f"On {probes} it is not known whether the model held within {allowed}: {possible}."
