"""A verdict as pass, fail or undecided, for a reader who knows no statistics."""

from typing import NamedTuple

from gitbench.api.verify import Verification
from gitbench.api.view import View
from gitbench.ledger.index import NEWER


class Outcome(NamedTuple):
    word: str
    tone: str
    meaning: str = ""


PASS = Outcome("pass", "good", "It meets the rule that was registered.")
FAIL = Outcome("fail", "bad", "It breaks the rule that was registered.")
UNDECIDED = Outcome(
    "undecided", "unsure", "The evidence is not enough to pass or fail it. This is not a pass."
)
REFUSED = Outcome("refused", "bad", "The probes had changed, so nothing was measured.")
UNREADABLE = Outcome("unreadable", "unsure", "A newer gitbench wrote it. Upgrade to read it.")


def of_verdict(verdict: str) -> Outcome:
    return {"held": PASS, "improved": PASS, "regressed": FAIL}.get(verdict, UNDECIDED)


def outcome_of(view: View, verdict: str, found: Verification) -> Outcome | None:
    """None unless it is an attempt, or may be one."""
    if view.kind == NEWER:
        return UNREADABLE
    if view.kind == "refusal":
        return REFUSED
    if not (view.headline and view.headline.effect):
        return None
    outcome = of_verdict(verdict)
    if outcome is not PASS:
        return outcome
    moved = found.differences.get(view.commit, ())
    if any(each.figure == "verdict" and of_verdict(each.today) is not PASS for each in moved):
        return UNDECIDED._replace(meaning="It was signed as a pass. Today's scorers disagree.")
    if view.commit in found.hidden_passes:
        return UNDECIDED._replace(meaning="It was signed as a pass, but its evidence is kept back.")
    if verdict == "improved":
        return PASS._replace(meaning="It is better than the baseline.")
    if view.headline.effect.high < 0:
        return PASS._replace(meaning="It is worse, but by less than the registered rule allows.")
    return PASS
