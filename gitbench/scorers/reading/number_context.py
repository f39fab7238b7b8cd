"""What a number is doing in its sentence."""

import re
from enum import IntEnum
from functools import cached_property

from gitbench.scorers.reading.excerpts import question_of
from gitbench.scorers.reading.languages import words
from gitbench.scorers.reading.markup import plain
from gitbench.scorers.reading.number_topic import (
    counted_things,
    of_another_time,
    of_the_other_end,
    periods_in,
)
from gitbench.scorers.reading.numerals import MONTHS, numbers_in, scale_of, value_of
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.restating import restated_share, topic_of

_MONTH_NAMES = frozenset((*MONTHS, *(month[:3] for month in MONTHS)))
_MONTH = r"\b(?:" + "|".join(sorted(_MONTH_NAMES)) + r")\b"
_REACH = 24
_YEAR = pattern(r"1\d{3}|20\d\d")
_ASKS_YEAR = pattern(
    r"^when\b|\b(?:what|which) (?:\w+ )?year\b|\bwhen (?:did|was|were|will)\b|\bdate\b"
)
_ASKS_MONEY = pattern(
    r"\bhow much (?:money|do|does|did|will|would|is|was)\b|\b(?:dollars|euros|cost|price|profit)\b"
)
_DATING = frozenset(("in", "since", "the", "until", "from", "for", "year", "fiscal", "fy", "over"))
_NUMBERED = frozenset((*words("step"), "no.", "part", "option", "page", "note", "item", "table"))
_HEADS_A_ROW = pattern(r"(?::| \|) [$€£]?\d")
_LIST_MARK = pattern(r"[.)] \S")
_GLUED_BEFORE = pattern(r"(?:#|[a-z]-|\d[:.]|[\w.\]]\[\^?)\Z")
_LABEL_AFTER = pattern(
    rf"(?::(?!1\b)|\.)\d|(?:st|nd|rd|th)? (?:of )?(?!may\b){_MONTH}| decimal|-[kq]\b"
)
_VAGUE_AFTER = pattern(r"(?:st|nd|rd|th|(?<=\d{3}0)s)\b")
_OPERATOR_AFTER = pattern(
    r"[ )]{0,4}(?:[a-z]{1,12} )?"
    r"(?:(?:[+*×÷/^]|[-x](?= )|plus|minus|times|divided by)[ (]{0,4}-?[$€£]?[\d.(]|[=≈] ?\S)"
    r"|[-x]\d[\d.]{0,20} ?="
)
_OPERATOR_BEFORE = pattern(r"(?:[\d)%] ?[-+*×÷/x]|\^|\b(?:plus|times|divided by))[ ($]{0,4}\Z")
_OPENS_AN_AMOUNT = pattern(r"(?:[$€£]|\A|(?:[=≈:|]|\b(?:is|was|were|of)) )\([$€£]?\Z")
_ABBREVIATION = pattern(r"\(([a-z&]{3,6})\)")
_ASKS_AMOUNT = pattern(r"\bin (?:\w+ |\$ ?)?(?:thousand|[mb]illion)s\b")
_ASKS_RANK = pattern(r"\b(?:rank|ranking|position|what place)\b")
_ASKS_PERCENT = pattern(r"\b(?:what|in|as a|units of) (?:per ?cent|%)")
_ASKS_RATIO = pattern(r"\bwhat\b[^?]*\b(?:ratio|margin)\b")
_ASSERTS = frozenset(("is", "was", "are", "were", "be", "equals"))
_HEDGES = frozenset(("about", "approximately", "around", "roughly", "therefore", "thus"))
_SETS_THE_SCENE = frozenset(("the", "per", "than", "each", "every", "if", "after", "given", "all"))
_ALSO_ORDINARY_WORDS = ("one", "half", "once", "twice")

_LONGEST_PROBLEM = 700
"""A longer prompt is taken to hold a passage, whose numbers may well be the answer."""


class Asked:
    """What a prompt says about the number that it wants. Each part is read on first use."""

    def __init__(self, prompt: str) -> None:
        self.prompt = prompt

    @cached_property
    def question(self) -> str:
        return question_of(self.prompt).lower()

    @cached_property
    def given(self) -> set[object]:
        short = len(self.prompt) <= _LONGEST_PROBLEM
        text = plain(self.prompt).lower() if short else self.question
        return {value_of(number) for number in numbers_in(text)}

    @cached_property
    def _periods(self) -> set[str]:
        return periods_in(self.question)

    @cached_property
    def _counted(self) -> set[str]:
        return counted_things(self.question)

    @cached_property
    def _wants(self) -> re.Pattern[str] | None:
        kinds = (_ASKS_RANK, _ASKS_PERCENT, _ASKS_AMOUNT, _ASKS_RATIO)
        return next((kind for kind in kinds if kind.search(self.question)), None)

    @cached_property
    def topic(self) -> set[str]:
        return topic_of(self.question)

    def named_by(self, lead_in: str) -> float:
        """The share of the question that some words repeat. Its "(FCF)" stands for all of it."""
        short = _ABBREVIATION.search(self.question)
        return 1 if short and short[1] in lead_in else restated_share(lead_in, self.topic)

    def gives(self, number: re.Match[str]) -> bool:
        return value_of(number) in self.given

    def means_another(self, number: re.Match[str]) -> bool:
        """Whether the reply ties this number to another time than the one asked about."""
        if len(number[0]) == 4 and _YEAR.fullmatch(number[0]) and asks_year(self.question):
            return of_the_other_end(number, self.question)
        return bool(self._periods) and of_another_time(number, self._periods, self.question)

    def fits(self, number: re.Match[str]) -> bool:
        """Whether it is of the kind asked for. A sum of money is no percentage, ratio or rank."""
        text, (start, end) = number.string, number.span()
        if _VAGUE_AFTER.match(text, end):
            return self._wants is _ASKS_RANK
        if self._wants is None:
            return True
        if self._wants is _ASKS_AMOUNT:
            return not (number["hundredths"] or number[0].isalpha())
        return not (number["scale"] or "$" in text[max(start - 2, 0) : start])

    def counts(self, number: re.Match[str]) -> bool:
        """Whether it is a number of the thing, or in the unit, that the question asks for."""
        text, (start, end) = number.string, number.span()
        if scale_of(number) > 1 and "illion" in self.question:
            return True
        if number["hundredths"] and re.search("%|percent", self.question):
            return True
        if text.endswith(("$", "€", "£"), 0, start) and _ASKS_MONEY.search(self.question):
            return True
        following = (
            word.rstrip(".,").removesuffix("s") for word in text[end : end + 30].split()[:2]
        )
        return not self._counted.isdisjoint(following)


class Role(IntEnum):
    """From most to least likely to be the answer."""

    CLAIM = 0
    SETTING = 1
    """Given in the question, or in an aside."""
    OTHER_KIND = 2
    """An ordinal, a decade, a quantity where a year was asked for, or another year's figure."""
    OPERAND = 3
    LABEL = 4
    """A list marker, a step's number, a citation, or a date that was not asked for."""


def asks_year(question: str) -> bool | None:
    """Whether a lower-case question wants a year. None if there is no question to tell by."""
    return bool(_ASKS_YEAR.search(question)) if question else None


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


def role_of(number: re.Match[str], asked: Asked, year_asked: bool | None) -> Role:
    text, (start, end) = number.string, number.span()
    reach = max(start - _REACH, 0)
    before, (*_, earlier, word) = text[reach:start], _words_before(number)
    money = before.endswith(("$", "€", "£"))
    year = not money and bool(_YEAR.fullmatch(number[0]))
    if not (year or money) and (
        (before[-1:] in ("", "\n") and _LIST_MARK.match(text, end))
        or word in _NUMBERED
        or word.rstrip(".") in _MONTH_NAMES
        or (before[-1:] != " " and _GLUED_BEFORE.search(before[-3:]))
        or _LABEL_AFTER.match(text, end)
    ):
        return Role.LABEL
    if not (year and year_asked) and (
        _OPERATOR_AFTER.match(text, end) or _OPERATOR_BEFORE.search(before[-14:])
    ):
        return Role.OPERAND
    if year and not year_asked:
        opens = (earlier, word) in (("as", "of"), ("", "in")) or _HEADS_A_ROW.match(text, end)
        dates = word in _DATING or word in _MONTH_NAMES or re.fullmatch(r"\d\d?,", word)
        if opens or (year_asked is False and (dates or asked.gives(number))):
            return Role.LABEL
    if (year_asked and not year) or not asked.fits(number):
        return Role.OTHER_KIND
    if before.rfind("(") > before.rfind(")") and not is_bracketed_amount(number):
        return Role.SETTING
    if is_asserted(number) and number[0] != "one":
        return Role.CLAIM
    scene = (word in _SETS_THE_SCENE and not (year and word == "the")) or (earlier, word) == (
        "out",
        "of",
    )
    if scene or number[0] in _ALSO_ORDINARY_WORDS or asked.gives(number):
        return Role.SETTING
    return Role.CLAIM


def _words_before(number: re.Match[str]) -> list[str]:
    """At least two, which are empty at the start of the text."""
    before = number.string[max(number.start() - _REACH, 0) : number.start()]
    return ["", "", *before.rstrip(" $€£~(*").split()]
