"""The numbers in a reply, each with its sentence and its role."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from gitbench.scorers.reading.asked import Asked, asks_year
from gitbench.scorers.reading.closing_line import ASIDE
from gitbench.scorers.reading.languages import LETTER, WORD_END, any_of, words
from gitbench.scorers.reading.markup import DIGIT, SENTENCE_END, lowered, read
from gitbench.scorers.reading.number_context import Role, is_asserted, role_of
from gitbench.scorers.reading.numerals import (
    numbers_in,
    with_han_numerals_as_digits,
)
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.phrases import denied
from gitbench.scorers.reading.restating import content_words

_REMARKS = pattern(
    r"\W{0,3}(?:(?:this|that) (?:suggests|indicates|implies|represents|compares)|for (?:comparison"
    r"|context|reference)"
    r"|if [^.\n]{0,40}(?:\.\d[^.\n]{0,20})? (?:were|had been) (?:used|instead))\b"
)
_ENGLISH = pattern(r"\b(?:the|is|are|of|and|how|what|to|it|s?he|they|has|with)\b")
_BECAUSE = pattern(rf"(?<![{LETTER}]){any_of(words('because'))}{WORD_END}")
_ARRIVES = pattern(
    r"(?:[=≈]|(?:, (?:and )?so|\b(?:leaves|leaving|gives|giving|making|get|total of"
    r"|resulting in|left with))\b[a-z' ]*)[ $€£]*\Z"
)
_NEXT_CLAUSE = pattern(r",? (?:and|while|whereas) |, so |; ")
_SAYS_LITTLE = content_words(
    "about approximately roughly around therefore thus hence while whereas"
)
_TOTALS = pattern(
    r"\b(?:total|all|altogether|together|overall|answer|result|final|left|remain|now|then|end"
    r"|need|pay|cost|get|give|make|leav|come|with|after)"
)
_CALCULATES = pattern(r"[=≈]|\d (?:[-+*×x/÷]|plus|minus|times|divided by) \$?\d")


class Found(NamedTuple):
    number: re.Match[str]
    sentence: int
    role: Role


class Numbers:
    """A reply's numbers, less those that it denies."""

    def __init__(self, seen: str, asked: Asked) -> None:
        self.reading, self.asked = read(seen), asked
        self.worked_out: str | None = None
        """The last result of any working that came before this text."""
        text = lowered(self.reading.text)
        if not text.isascii() and not DIGIT.search(text):
            self.reading = read(text := with_han_numerals_as_digits(text))
        self.text = text
        self.numbers = [number for number in numbers_in(text) if not denied(text, *number.span())]

    @cached_property
    def bounds(self) -> list[int]:
        ends = SENTENCE_END.finditer(self.reading.text)
        return [0, *(end.end() for end in ends), len(self.text) + 1]

    @cached_property
    def found(self) -> list[Found]:
        year_asked = asks_year(self.asked.question)
        found = []
        for number in self.numbers:
            sentence = self.sentence(number.start())
            role = role_of(number, self.asked, year_asked)
            if role < Role.OTHER_KIND and self.asked.means_another(number):
                role = Role.OTHER_KIND
            if role < Role.OPERAND and number is not self.numbers[0] and self._remarks(sentence):
                role = Role.OPERAND
            found.append(Found(number, sentence, role))
        return found

    @cached_property
    def likely(self) -> list[Found]:
        best = min(item.role for item in self.found)
        return [item for item in self.found if item.role == best]

    def claims_in_last(self, length: int) -> bool:
        start = len(self.text) - length
        return any(item.role <= Role.SETTING for item in self.found[self.index(start) :])

    def _remarks(self, sentence: int) -> bool:
        start = self.bounds[sentence]
        return bool(start and (ASIDE.match(self.text, start) or _REMARKS.match(self.text, start)))

    def result_of(self, sentence: int) -> re.Match[str]:
        return self.result_among([item for item in self.likely if item.sentence == sentence])

    def result_among(self, sentence: list[Found]) -> re.Match[str]:
        """Of one sentence's numbers: the one counted, worked out last, asserted, or else first."""
        numbers = [item.number for item in self._in_answering_clause(sentence)]
        if not self.calculates(numbers[0].start() - 3, numbers[-1].end()):
            numbers = [number for number in numbers if self.asked.counts(number)] or numbers
        for number in reversed(numbers):
            if _ARRIVES.search(self.text, max(number.start() - 30, 0), number.start()):
                return number
        result = self.last_result(numbers[0].start())
        if len(numbers) > 1 and self._is_foreign():
            # With few of the language's words known, the result is taken to come last.
            why = _BECAUSE.search(self.text, numbers[0].end(), numbers[-1].start())
            numbers = [n for n in reversed(numbers) if not why or n.start() < why.start()]
        return min(numbers, key=lambda n: (n[0] != result, not is_asserted(n)))

    def _in_answering_clause(self, items: list[Found]) -> list[Found]:
        """Those of a clause in the question's words alone, if the others speak of other things.

        "Ben is 12 and Anna is 24" and "The price is $30, so you save $10" each have one.
        """
        if len(items) < 2:
            return items
        start, end = self.bounds[items[0].sentence : items[0].sentence + 2]
        cuts = [start, *(cut.end() for cut in _NEXT_CLAUSE.finditer(self.text, start, end)), end]
        if len(cuts) != 3:
            return items
        answering: list[Found] = []
        for first, last in pairwise(cuts):
            clause = self.text[first:last]
            said = content_words(clause) - _SAYS_LITTLE
            if said and said <= self.asked.topic and not answering:
                answering = [item for item in items if first <= item.number.start() < last]
            elif not said or said & self.asked.topic or _TOTALS.search(clause):
                return items
        return answering or items

    def totals(self, first: re.Match[str], later: re.Match[str]) -> bool:
        """Whether one leads to the other, as in "He pays $15, so the total is $17"."""
        between = self.text[first.end() : later.start()].partition(", so ")[2]
        return bool(_TOTALS.search(between))

    def _is_foreign(self) -> bool:
        text = f"{self.asked.question} {self.text}"
        return not _ENGLISH.search(text) and sum(map(str.isalpha, text)) > 10

    def last_result(self, end: int) -> str | None:
        """The number after the last equals sign before a position."""
        equals = max(self.text.rfind(sign, 0, end) for sign in "=≈")
        following = self.numbers[self.index(equals) :]
        return following[0][0] if equals >= 0 and following else self.worked_out

    def calculates(self, start: int, end: int | None = None) -> bool:
        return bool(_CALCULATES.search(self.text, start, len(self.text) if end is None else end))

    def sentence(self, position: int) -> int:
        return bisect_right(self.bounds, position) - 1

    def index(self, position: int) -> int:
        return bisect_left(self.numbers, position, key=lambda number: number.start())
