"""What a prompt says about the number that it wants."""

import re
from functools import cached_property

from gitbench.scorers.reading.markup import plain
from gitbench.scorers.reading.numbers.conversion import unit_of
from gitbench.scorers.reading.numbers.foreign_numerals import counted_abroad
from gitbench.scorers.reading.numbers.money import SIGN, SIGNS
from gitbench.scorers.reading.numbers.numerals import numbers_in, value_of
from gitbench.scorers.reading.numbers.topic import (
    asks_change,
    counted_things,
    is_a_level,
    of_another_time,
    of_the_other_end,
    periods_in,
)
from gitbench.scorers.reading.numbers.units import is_unit
from gitbench.scorers.reading.numbers.wanted_unit import WantedUnit
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.questions import question_of, split_instructions
from gitbench.scorers.reading.restating import restated_share, topic_of

YEAR = pattern(r"1\d{3}|20\d\d")
_ASKS_YEAR = pattern(
    r"^when\b|\b(?:what|which) (?:\w+ )?year\b|\bwhen (?:did|was|were|will)\b|\bdate\b"
)
_ASKS_MONEY = pattern(
    r"\bhow much (?:money|do|does|did|will|would|is|was)\b"
    r"|\b(?:dollars|euros|usd|cost|price|profit)\b"
)
_MONEY_WORDS = (" dollar", " euro")
_VAGUE_AFTER = pattern(r"(?:st|nd|rd|th|(?<=\d{3}0)s)\b")
_ABBREVIATION = pattern(r"\(([a-z&]{3,6})\)")
_ASKS_AMOUNT = pattern(r"\bin (?:\w+ |\$ ?)?(?:thousand|[mb]illion)s\b")
_ASKS_RANK = pattern(r"\b(?:rank|ranking|position|what place)\b")
_ASKS_PERCENT = pattern(r"\b(?:what|in|as a|units of) (?:per ?cent|%)")
_ASKS_RATIO = pattern(r"\bwhat\b[^?]*\b(?:ratio|margin|return on|ro[ae])\b")
_LONGEST_PROBLEM = 700
"""A longer prompt is taken to hold a passage, whose numbers may well be the answer."""


class Asked:
    """Each part of the prompt is read on first use. `unit` is the probe's, if it has one."""

    def __init__(self, prompt: str, unit: str | None = None) -> None:
        self.prompt, self._unit = prompt, unit

    @cached_property
    def question(self) -> str:
        return question_of(self.prompt).lower()

    @cached_property
    def lower(self) -> str:
        return self.prompt.lower()

    @cached_property
    def given(self) -> set[object]:
        short = len(self.prompt) <= _LONGEST_PROBLEM
        text = plain(split_instructions(self.prompt)[0]).lower() if short else self.question
        return {value_of(number) for number in numbers_in(text)}

    @cached_property
    def _periods(self) -> set[str]:
        return periods_in(self.question)

    @cached_property
    def _counted(self) -> set[str]:
        return counted_things(self.question)

    @cached_property
    def _counted_abroad(self) -> str | None:
        return counted_abroad(self.question)

    @cached_property
    def unit(self) -> WantedUnit:
        return WantedUnit(self._unit, self.question)

    @cached_property
    def _wants(self) -> re.Pattern[str] | None:
        kinds = (_ASKS_RANK, _ASKS_PERCENT, _ASKS_AMOUNT, _ASKS_RATIO)
        return next((kind for kind in kinds if kind.search(self.question)), None)

    @cached_property
    def wants_a_year(self) -> bool | None:
        """None if there is no question to tell by."""
        return bool(_ASKS_YEAR.search(self.question)) if self.question else None

    @cached_property
    def topic(self) -> set[str]:
        return topic_of(self.question)

    def named_by(self, lead_in: str) -> float:
        """The share of the question that some words repeat. Its "(FCF)" stands for all of it."""
        short = _ABBREVIATION.search(self.question)
        return 1 if short and short[1] in lead_in else restated_share(lead_in, self.topic)

    @cached_property
    def _asks_change(self) -> bool:
        return asks_change(self.question)

    def gives(self, number: re.Match[str]) -> bool:
        return value_of(number) in self.given

    def means_another(self, number: re.Match[str]) -> bool:
        """Whether the reply ties this number to another time than the one asked about."""
        if len(number[0]) == 4 and YEAR.fullmatch(number[0]) and self.wants_a_year:
            return of_the_other_end(number, self.question)
        if self._asks_change:
            return is_a_level(number)
        is_an_average = "year average" in self.question
        return bool(self._periods) and of_another_time(number, self._periods, is_an_average)

    def fits(self, number: re.Match[str]) -> bool:
        """Whether it is of the kind asked for. A sum of money is no percentage, ratio or rank."""
        text, (start, end) = number.string, number.span()
        if self.wants_a_year:
            return bool(YEAR.fullmatch(number[0])) and not _VAGUE_AFTER.match(text, end)
        if _VAGUE_AFTER.match(text, end):
            return self._wants is _ASKS_RANK
        if self._wants is None:
            return not self._in_another_unit(number)
        if self._wants is _ASKS_AMOUNT:
            counts_shares = text.startswith(" shares", end) and "shares" not in self.question
            return not (number["hundredths"] or number[0].isalpha() or counts_shares)
        return not (number["scale"] or re.search(SIGN, text[max(start - 2, 0) : start]))

    def _in_another_unit(self, number: re.Match[str]) -> bool:
        """As 2 eV is where joules are asked for, and 8 days where pages are counted."""
        if self.unit.name:
            return not self.unit.takes(unit_of(number))
        if not self._counted:
            return False
        after = number.string[number.end() : number.end() + 40]
        counted = self.question.partition("how many ")[2].split()[:4]
        return is_unit(after) and not any(len(word) > 2 and is_unit(word) for word in counted)

    def counts(self, number: re.Match[str]) -> bool:
        """Whether it is a number of the thing, or in the unit, that the question asks for."""
        text, (start, end) = number.string, number.span()
        money = text.endswith(tuple(SIGNS), 0, start) or text.startswith(_MONEY_WORDS, end)
        if money and _ASKS_MONEY.search(self.question):
            return True
        given = unit_of(number) if self.unit.terms else ()
        if given and not given[0].divides and self.unit.takes(given):
            return True
        if self._counted_abroad:
            return text[end : end + 5].lstrip().startswith(self._counted_abroad)
        following = (
            word.rstrip(".,*!").removesuffix("s") for word in text[end : end + 30].split()[:2]
        )
        return not self._counted.isdisjoint(following)
