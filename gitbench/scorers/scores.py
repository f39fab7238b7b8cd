"""Scores whose stored text is bounded."""

from gitbench.format.results import Outcome, Score
from gitbench.text import clip

EXTRACTED_LENGTH = 200
REASON_LENGTH = 500


def mark(
    points: float,
    extracted: str | None,
    reason: str,
    outcome: Outcome | None = None,
    *,
    unsure: bool = False,
) -> Score:
    """A score. `True` and `False` count as 1 and 0."""
    return Score(
        score=float(points),
        extracted=_storable(extracted, EXTRACTED_LENGTH) if extracted else None,
        reason=_storable(reason, REASON_LENGTH),
        outcome=outcome,
        unsure=unsure,
    )


def _storable(text: str, length: int) -> str:
    if len(text) <= length and text.isascii():
        return text
    # Half a surrogate pair cannot be written as UTF-8.
    return clip(text, length).encode(errors="replace").decode()
