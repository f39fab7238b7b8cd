"""Ways to write a bound, of which an answer may use one and a reply another: `<30`, "below 30"."""

import re

from gitbench.scorers.reading.numbers.money import SIGN
from gitbench.scorers.reading.patterns import pattern

_BEFORE = {
    "at least": r"≥|>=|\b(?:at least|not? (?:less|fewer|lower) than|minimum(?: of)?|at or above"
    r"|(?:greater|more) than or equal to)",
    "at most": r"≤|<=|\b(?:at most|not? (?:more|greater|higher) than|maximum(?: of)?|at or below"
    r"|less than or equal to|up to)",
    "under": r"<|\b(?:(?:less|fewer|lower|younger) than|under|below)",
    "over": r"(?<![-=])>|\b(?:(?:more|greater|higher|older) than|over|above|exceed(?:s|ing)?)",
}
_AFTER = {
    "at least": r"\+(?![\w+]| \d)| (?:or|and) (?:more|higher|greater|older|above|over)\b(?! \d)",
    "at most": r" (?:or|and) (?:less|fewer|lower|younger|below|under)\b(?! \d)",
}
_FIGURE = rf"{SIGN}?-?\d"
_QUANTITY = rf"(?<![\w.,]){_FIGURE}[\d.,]{{0,20}}+(?: ?[a-z%°][\w/]{{0,12}}+){{0,2}}?"
_OPENS = {usual: pattern(rf"(?i)(?:{ways}) ?(?={_FIGURE})") for usual, ways in _BEFORE.items()}
_CLOSES = {usual: pattern(rf"(?i)({_QUANTITY})(?:{ways})") for usual, ways in _AFTER.items()}
_ONLY_A_BOUND = pattern(
    rf"(?i)(?!up to|max)(?:{'|'.join(_BEFORE.values())}) ?{_QUANTITY}"
    rf"|{_QUANTITY}(?:{'|'.join(_AFTER.values())})"
)
_ASKS_FOR_THE_FIGURE = pattern(r"(?i)threshold|cut-?off|\bm(?:in|ax)imum\b|\blimit\b")


def is_a_bound(answer: str) -> bool:
    return bool(_ONLY_A_BOUND.fullmatch(answer))


def with_usual_bounds(text: str) -> str:
    for usual, closing in _CLOSES.items():
        text = closing.sub(rf"{usual} \1", text)
    for usual, opening in _OPENS.items():
        text = opening.sub(f" {usual} ", text)
    return re.sub("  +", " ", text).strip()


def figures_alone(text: str, bounds: list[str], question: str) -> list[str]:
    """A threshold is given by its figure, in a text that puts no bound of its own on any."""
    if not _ASKS_FOR_THE_FIGURE.search(question) or any(o.search(text) for o in _OPENS.values()):
        return []
    return [re.sub(f"^(?:{'|'.join(_BEFORE)}) ", "", bound) for bound in bounds]
