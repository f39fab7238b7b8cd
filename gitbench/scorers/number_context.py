"""What a number is doing in its sentence."""

import re
from enum import IntEnum

from gitbench.scorers.numerals import MONTHS

_MONTH = r"\b(?:" + "|".join([*MONTHS, *(month[:3] for month in MONTHS)]) + r")\b"
_REACH = 14
_YEAR = re.compile(r"1\d{3}|20\d\d")
_ASKS_YEAR = re.compile(
    r"^when\b|\b(?:what|which) (?:\w+ )?year\b|\bwhen (?:did|was|were|will)\b|\bdate\b"
)
_DATING = re.compile(rf"(?:\b(?:in|as of|since|the|until|from)|\d,|{_MONTH}) \Z")
_OPENING_DATE = re.compile(r"(?:\bas of|^in) \Z")
_LIST_MARK = re.compile(r"[.)] \S")
_LABEL_BEFORE = re.compile(rf"(?:\b(?:step|no\.|part|option) |#|[a-z]-|\d[:.]|{_MONTH}\.? )\Z")
_LABEL_AFTER = re.compile(rf"[:.]\d|(?:st|nd|rd|th)? (?:of )?(?!may\b){_MONTH}| decimal")
_VAGUE_AFTER = re.compile(r"(?:st|nd|rd|th|(?<=\d{3}0)s)\b")
_OPERATOR_AFTER = re.compile(
    r"[ )]{0,4}(?:[a-z]{1,12} )?"
    r"(?:(?:[+*×÷/^]|[-x](?= )|plus|minus|times|divided by)[ (]{0,4}-?[$€£]?[\d.(]|[=≈] ?\S)"
    r"|[-x]\d[\d.]{0,20} ?="
)
_OPERATOR_BEFORE = re.compile(
    r"(?:[\d)%] ?[-+*×÷/x]|[\^√]|\b(?:plus|times|divided by))[ ($]{0,4}\Z"
)
_SETTING_BEFORE = re.compile(r"\b(?:out of|as of|per|than|each|every|if|after|given) \$?\Z")
_ALSO_ORDINARY_WORDS = ("one", "half", "once", "twice")


class Role(IntEnum):
    """From most to least likely to be the answer."""

    CLAIM = 0
    SETTING = 1
    """Given in the question, or in an aside."""
    OTHER_KIND = 2
    """An ordinal, a decade, or a quantity where a year was asked for."""
    OPERAND = 3
    LABEL = 4
    """A list marker, a step's number, or a date that was not asked for."""


def asks_year(question: str) -> bool | None:
    """Whether a lower-case question wants a year. None if there is no question to tell by."""
    return bool(_ASKS_YEAR.search(question)) if question else None


def role_of(number: re.Match[str], given: bool, year_asked: bool | None) -> Role:
    """`given` says that the question holds the same number."""
    text, (start, end) = number.string, number.span()
    reach = max(start - _REACH, 0)
    before = text[reach:start]
    year = bool(_YEAR.fullmatch(number[0]))
    if not year and (
        (before[-1:] in ("", "\n") and _LIST_MARK.match(text, end))
        or _LABEL_BEFORE.search(text, reach, start)
        or _LABEL_AFTER.match(text, end)
    ):
        return Role.LABEL
    if not (year and year_asked) and (
        _OPERATOR_AFTER.match(text, end) or _OPERATOR_BEFORE.search(text, reach, start)
    ):
        return Role.OPERAND
    if before.rstrip(" $€£").endswith(("=", "≈")):
        return Role.CLAIM
    dating = _DATING if year_asked is False else _OPENING_DATE
    if year and not year_asked and dating.search(text, reach, start):
        return Role.LABEL
    if (year_asked and not year) or _VAGUE_AFTER.match(text, end):
        return Role.OTHER_KIND
    if (
        given
        or number[0] in _ALSO_ORDINARY_WORDS
        or before.rfind("(") > before.rfind(")")
        or _SETTING_BEFORE.search(text, reach, start)
    ):
        return Role.SETTING
    return Role.CLAIM
