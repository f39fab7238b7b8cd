"""A verdict as pass, fail or undecided, for a reader who knows no statistics."""

from typing import NamedTuple, get_args

from gitbench.format.figures import Effect, Verdict
from gitbench.reports.points import margin_words
from gitbench.verdict.decide import decide


class Outcome(NamedTuple):
    word: str
    tone: str
    """`good`, `bad` or `unsure`."""
    meaning: str = ""


PASS = Outcome("pass", "good", "It meets the rule.")
FAIL = Outcome("fail", "bad", "It is worse than the rule allows.")
UNDECIDED = Outcome(
    "undecided", "unsure", "The evidence is not enough to pass or fail it. This is not a pass."
)
REFUSED = Outcome("refused", "bad", "The probes had changed, so no model was called.")
UNREADABLE = Outcome("unreadable", "unsure", "A newer gitbench wrote it. Upgrade to read it.")
NO_LONGER_PASSES = UNDECIDED._replace(meaning="It was signed as a pass. Today's scorers disagree.")
HIDDEN_PASS = UNDECIDED._replace(meaning="It was signed as a pass, but its evidence is kept back.")

_OF_VERDICT = {
    "held": PASS,
    "improved": PASS,
    "regressed": FAIL,
    "refused": REFUSED,
    "unreadable": UNREADABLE,
}


def of_verdict(verdict: str) -> Outcome:
    return _OF_VERDICT.get(verdict, UNDECIDED)


def of_exit_code(code: int) -> Outcome:
    return {0: PASS, 1: FAIL}.get(code, UNDECIDED)


def named(verdict: str) -> str:
    """The plain word with the verdict's own name, such as `fail (regressed)`."""
    if verdict not in get_args(Verdict):
        return verdict
    return f"{of_verdict(verdict).word} ({verdict})"


def heading(verdict: str) -> str:
    return named(verdict).upper()


def explained(verdict: str, effect: Effect, margin: float | None) -> Outcome:
    """With a meaning that agrees with the mean score, which a reader sees next."""
    outcome = of_verdict(verdict)
    if verdict == "improved":
        return outcome._replace(meaning="It is better than the baseline.")
    if verdict == "held":
        allowed = f"the {margin_words(margin or 0)} that the rule allows"
        if effect.high < 0:
            return outcome._replace(meaning=f"It is worse, but by less than {allowed}.")
        return outcome._replace(meaning=f"If it is worse at all, it is by less than {allowed}.")
    if verdict == "regressed" and decide((effect.low, effect.high), margin) != verdict:
        return outcome._replace(meaning="It breaks a part of the rule other than the mean score.")
    return outcome
