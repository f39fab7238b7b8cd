"""Where a comparison's signed verdict is not the last word on it."""

from typing import NamedTuple

from gitbench.api.view import View
from gitbench.reports.outcomes import FAIL, HIDDEN_PASS, NO_LONGER_PASSES, Outcome


class Overruled(NamedTuple):
    outcome: Outcome
    verdict: str
    """The signed one, qualified."""

    @property
    def heading(self) -> str:
        return f"{self.outcome.word} ({self.verdict})".upper()


def overruled(view: View) -> Overruled | None:
    verdict = view.headline.verdict if view.headline else None
    if verdict and view.broken:
        return Overruled(
            FAIL._replace(meaning="The record does not verify."), f"signed as {verdict}"
        )
    if verdict is None or verdict == "regressed":
        return None
    if any(tested.outcome == "falsified" for tested in view.predictions):
        outcome = FAIL._replace(meaning="It did not score what was predicted for it.")
        return Overruled(outcome, f"{verdict}, but a prediction was falsified")
    if view.lost_its_pass:
        return Overruled(NO_LONGER_PASSES, f"signed as {verdict}")
    if view.hidden_pass:
        return Overruled(HIDDEN_PASS, f"signed as {verdict}")
    return None
