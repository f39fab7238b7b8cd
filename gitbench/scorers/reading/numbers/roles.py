"""What a number is doing in its sentence."""

import re
from enum import IntEnum

from gitbench.scorers.reading.languages import words
from gitbench.scorers.reading.numbers.asked import YEAR, Asked
from gitbench.scorers.reading.numbers.money import SIGN, SIGNS
from gitbench.scorers.reading.numbers.numerals import MONTHS
from gitbench.scorers.reading.patterns import pattern

_MONTH_NAMES = frozenset((*MONTHS, *(month[:3] for month in MONTHS)))
_MONTH = r"\b(?:" + "|".join(sorted(_MONTH_NAMES)) + r")\b"
_REACH = 24
_DATING = frozenset(("in", "since", "the", "until", "from", "for", "year", "fiscal", "fy", "over"))
_PARTS = "no. part option page p. note item table section article chapter ticket"
_NUMBERED = frozenset((*words("step"), *_PARTS.split()))
_PERIODS = frozenset(("day", "week", "month", "quarter", "year"))
_HEADS_A_ROW = pattern(rf"(?::| \|) {SIGN}?\d")
_LIST_MARK = pattern(r"[.)] \S")
_GLUED_BEFORE = pattern(r"(?:#|[a-z]-|\d[:.]|\w\[)\Z")
_LABEL_AFTER = pattern(
    rf"(?::(?!1\b)|\.)\d|(?:st|nd|rd|th)? (?:of )?(?!may\b){_MONTH}| decimal|-[kq]\b"
)
_OPERATOR_AFTER = pattern(
    r"[ )]{0,4}(?:[a-z]{1,12} )?"
    r"(?:(?:[+*×÷/^·]|-(?= )|(?<= )x(?= )|x(?= \d)|(?<= ):(?= \d+ =)|plus|minus|times|divided by)"
    rf"[ (]{{0,4}}-?{SIGN}?(?:[\d(]|\.\d)|[=≈×÷] ?[^\s.,])"
)
_OPERATOR_BEFORE = pattern(
    rf"(?:[\d)%] ?[-+*×÷/x±·]|\^|\b(?:plus|times|divided by))[ ({SIGNS}]{{0,4}}\Z"
)
_OPENS_AN_AMOUNT = pattern(rf"(?:{SIGN}|\A|(?:[=≈:|]|\b(?:is|was|were|of)) )\({SIGN}?\Z")
_SOURCE = "(?:source|document|doc|passage|chunk)"
_CITES = pattern(rf"(?:(?:[a-z]{{3}}|[\d%.\]]) ?[\[【]\^?(?:\d\d?, ?)*|\b{_SOURCE} #?)\Z")
_ASKS_FOR_A_SOURCE = pattern(rf"\b(?:what|which) (?:\w+ )?{_SOURCE}")
_ASSERTS = frozenset(("is", "was", "are", "were", "be", "equals"))
_HEDGES = frozenset(("about", "approximately", "around", "roughly", "therefore", "thus"))


class Role(IntEnum):
    """From most to least likely to be the answer."""

    CLAIM = 0
    OPERAND = 1
    LABEL = 2
    """A list marker, a step's number, an index, or a date that was not asked for."""


def is_asserted(number: re.Match[str]) -> bool:
    """Whether it follows "is" or "=", as a result does."""
    *_, earlier, word = _words_before(number)
    word = earlier if word in _HEDGES else word
    return word.rstrip(":") in _ASSERTS or word.endswith(("=", "≈", "是", "为", "は"))


def is_bracketed_amount(number: re.Match[str]) -> bool:
    """Accounts write -546 as $(546) or (546). After a word, brackets hold an aside."""
    text, (start, end) = number.string, number.span()
    closed = ")" in number[0] or text.startswith(")", end)
    return closed and bool(_OPENS_AN_AMOUNT.search(text, max(start - 12, 0), start))


def is_a_citation(number: re.Match[str], asked: Asked) -> bool:
    """As in "overnight [2]" and "see document 2", unless the question asks for the source."""
    if len(number[0]) > 2:
        return False
    cites = _CITES.search(number.string, max(number.start() - _REACH, 0), number.start())
    return bool(cites) and not _ASKS_FOR_A_SOURCE.search(asked.question)


def role_of(number: re.Match[str], asked: Asked) -> Role:
    year_asked = asked.wants_a_year
    text, (start, end) = number.string, number.span()
    reach = max(start - _REACH, 0)
    before, (*_, earlier, word) = text[reach:start], _words_before(number)
    money = before.endswith(tuple(SIGNS))
    year = not money and bool(YEAR.fullmatch(number[0]))
    if not (year or money) and (
        (before[-1:] in ("", "\n") and _LIST_MARK.match(text, end))
        or word in _NUMBERED
        or number[0] == "24/7"
        or (word in _PERIODS and text.startswith(":", end))
        or word.rstrip(".") in _MONTH_NAMES
        or (before[-1:] != " " and _GLUED_BEFORE.search(before[-3:]))
        or _LABEL_AFTER.match(text, end)
    ):
        return Role.LABEL
    if not (year and year_asked) and (
        _OPERATOR_AFTER.match(text, end)
        or _OPERATOR_BEFORE.search(before[-14:])
        or (word == "and" and "between " in before)
    ):
        return Role.OPERAND
    if year and not year_asked:
        opens = (earlier, word) in (("as", "of"), ("", "in")) or _HEADS_A_ROW.match(text, end)
        dates = word in _DATING or word in _MONTH_NAMES or re.fullmatch(r"\d\d?,", word)
        if opens or (year_asked is False and (dates or asked.gives(number))):
            return Role.LABEL
    return Role.CLAIM


def _words_before(number: re.Match[str]) -> list[str]:
    """At least two, which are empty at the start of the text."""
    before = number.string[max(number.start() - _REACH, 0) : number.start()]
    return ["", "", *before.rstrip(f" {SIGNS}~(*").split()]
