"""The rules that pick one of several numbers."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import NamedTuple

from gitbench.scorers.reading.closing_line import ASIDE, last_labelled_line
from gitbench.scorers.reading.languages import CONCLUDES, LETTER, WORD_END, any_of, words
from gitbench.scorers.reading.markup import SENTENCE_END, lowered, read
from gitbench.scorers.reading.number_context import Asked, Role, asks_year, is_asserted, role_of
from gitbench.scorers.reading.numerals import (
    numbers_in,
    with_han_numerals_as_digits,
)
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.phrases import denied
from gitbench.scorers.reading.restating import restated_share

_SUMS_UP = pattern(
    r"\W{0,3}(?:in total|altogether|overall|finally|(?:total|result)(?=[^.:=\n]{0,30}[:=])"
    r"|that (?:leaves|makes|gives)|subtracting|adding|dividing|multiplying"
    r"|[^.\n]{1,60} (?:therefore|thus))\b"
)
_REMARKS = pattern(
    r"\W{0,3}(?:(?:this|that) (?:suggests|indicates|implies|represents|compares)|for (?:comparison"
    r"|context|reference)"
    r"|if [^.\n]{0,40}(?:\.\d[^.\n]{0,20})? (?:were|had been) (?:used|instead))\b"
)
_ENGLISH = pattern(r"\b(?:the|is|are|of|and|how|what|to|it|s?he|they|has|with)\b")
_BECAUSE = pattern(rf"(?<![{LETTER}]){any_of(words('because'))}{WORD_END}")
_EXPLAINS = pattern(
    r"\b(?:because|here(?:'s| is) (?:how|why|the)|explanation|reasoning|to see|breakdown"
    r"|this (?:is|was|comes|follows|figure|value|information|can be)|check|verify|note)\b"
)
_ARRIVES = pattern(
    r"(?:[=≈]|(?:, (?:and )?so|\b(?:leaves|leaving|gives|giving|making|get|total of"
    r"|resulting in))\b[a-z' ]*)[ $€£]*\Z"
)
_UNIT_ONLY = pattern(r"(?: ?[a-z°/]{1,20}){0,2}[.!]?\s*")
_CALCULATES = pattern(r"[=≈]|\d (?:[-+*×x/÷]|plus|minus|times|divided by) \$?\d")


class _Found(NamedTuple):
    number: re.Match[str]
    sentence: int
    role: Role


class Numbers:
    """A reply's numbers. Each method that returns one is a rule for picking among them."""

    def __init__(self, seen: str, asked: Asked) -> None:
        self._reading, self._asked = read(seen), asked
        self.worked_out: str | None = None
        """The last result of any working that came before this text."""
        text = lowered(self._reading.text)
        if not text.isascii() and not re.search(r"\d", text):
            self._reading = read(text := with_han_numerals_as_digits(text))
        self._text = text
        self.numbers = [number for number in numbers_in(text) if not denied(text, *number.span())]

    @cached_property
    def _bounds(self) -> list[int]:
        ends = SENTENCE_END.finditer(self._reading.text)
        return [0, *(end.end() for end in ends), len(self._text) + 1]

    @cached_property
    def _found(self) -> list[_Found]:
        year_asked = asks_year(self._asked.question)
        found = []
        for number in self.numbers:
            sentence = self._sentence(number.start())
            role = role_of(number, self._asked, year_asked)
            if role < Role.OTHER_KIND and self._asked.means_another(number):
                role = max(role, Role.OTHER_KIND)
            if role < Role.OPERAND and number is not self.numbers[0] and self._remarks(sentence):
                role = Role.OPERAND
            found.append(_Found(number, sentence, role))
        return found

    @cached_property
    def _likely(self) -> list[_Found]:
        best = min(item.role for item in self._found)
        likely = [item for item in self._found if item.role == best]
        # "Eggs sold: 9" is a remark once the sum of money that was asked for has been given.
        if best is Role.CLAIM and (line := last_labelled_line(self._text)):
            counted = [item for item in likely if self._asked.counts(item.number)]
            label = self._text[line:].partition(":")[0]
            if counted and counted[-1].number.start() < line and label not in self._asked.question:
                return [item for item in likely if item.number.start() < line]
        return likely

    def claims_in_last(self, length: int) -> bool:
        start = len(self._text) - length
        return any(item.role <= Role.SETTING for item in self._found[self._index(start) :])

    def leading(self) -> re.Match[str] | None:
        """A stated answer that begins with a number is that number, unless it is worked on."""
        number, _, role = self._found[0]
        return (
            number
            if not self._text[: number.start()].strip("$€£~≈( ") and role < Role.OPERAND
            else None
        )

    def alone(self) -> re.Match[str] | None:
        """A first or last sentence that is only a number and its unit."""
        last = self._sentence(len(self._text.rstrip()) - 1)
        for item in (self._found[0], self._found[-1]):
            start, end = self._bounds[item.sentence : item.sentence + 2]
            if (
                item.sentence in (0, last)
                and not (item.role is Role.LABEL and item.number[0] == "1")
                and not self._text[start : item.number.start()].strip("$€£~ ")
                and _UNIT_ONLY.fullmatch(self._text, item.number.end(), end)
            ):
                return item.number
        return None

    def bold(self) -> re.Match[str] | None:
        """In a worked solution the steps are often bold too, and the answer comes last."""
        bold = [
            item
            for start, end in self._reading.bold
            for item in self._found[self._index(start) : self._index(end)]
            if item.role <= max(self._likely[0].role, Role.SETTING)
        ]
        if not bold:
            return None
        if bold[0].sentence == 0 and not self._calculates(0, self._bounds[1]):
            opening = [item for item in bold if item.sentence == 0]
            if not self._calculates(0) or self._restates(0) > 0.3:
                return self._result_among(opening)
        if self._calculates(self._bounds[bold[-1].sentence + 1]) and bold[-1] != self._likely[-1]:
            return None  # The working goes on.
        return self._result_among([item for item in bold if item.sentence == bold[-1].sentence])

    def explained(self) -> re.Match[str] | None:
        """An opening claim that the reply goes on to justify or work out."""
        sentence = self._likely[0].sentence
        first, ends = self._result_of(sentence), self._bounds[sentence + 1]
        why = _EXPLAINS.search(self._text, first.end(), ends + 30)
        if sentence > 1 or self._calculates(0, why.start() if why else ends):
            return None
        if self._last_result(len(self._text)) == first[0]:
            return first
        if why and (why.start() < ends or not self._conclusion()):
            return first
        last = self._likely[-1].sentence
        return (
            first
            if self._restates(sentence) > max(self._restates(last), 0.6) and not self._conclusion()
            else None
        )

    def concluded(self) -> re.Match[str] | None:
        conclusion = self._conclusion()
        return self._result_of(conclusion.sentence) if conclusion else None

    def last(self) -> re.Match[str] | None:
        """A problem that is worked out ends with its result."""
        first = self._likely[0].number
        looked_up = first[0] in self._asked.prompt and is_asserted(first)
        if self._calculates(0) or (len(self._asked.given) > 1 and not looked_up):
            return self._result_of(self._likely[-1].sentence)
        return None

    def first(self) -> re.Match[str]:
        return self._result_of(self._likely[0].sentence)

    def _remarks(self, sentence: int) -> bool:
        start = self._bounds[sentence]
        return bool(start and (ASIDE.match(self._text, start) or _REMARKS.match(self._text, start)))

    def _conclusion(self) -> _Found | None:
        for item in reversed(self._likely):
            start = self._bounds[item.sentence]
            if CONCLUDES.match(self._text, start) or _SUMS_UP.match(self._text, start):
                return None if self._calculates(self._bounds[item.sentence + 1]) else item
        return None

    def named(self) -> re.Match[str] | None:
        """The number that the question's own words lead up to, unless it is then worked on."""
        shares = {
            item.number: self._asked.named_by(self._lead_in(item)) for item in self._likely[-12:]
        }
        best = max(shares, key=shares.__getitem__)
        rival = max((shares[other] for other in shares if other[0] != best[0]), default=1)
        worked = self._calculates(0) or len(self._asked.given) > 1
        if shares[best] < (max(rival + 0.25, 0.5) if worked else rival + 0.25):
            return None
        sentence = self._sentence(best.start())
        if self._calculates(best.end()) and (sentence or self._calculates(0, self._bounds[1])):
            return None
        later = self._found[self._index(best.end()) :]
        if any(item.role is Role.OPERAND and item.number[0] == best[0] for item in later):
            return None
        counted = self._result_of(sentence)
        return counted if self._asked.counts(counted) and not self._asked.counts(best) else best

    def _lead_in(self, item: _Found) -> str:
        """From the start of its sentence, or from the last rival in that."""
        at = self._likely.index(item)
        start = self._likely[at - 1].number.end() if at else 0
        lead_in = self._text[max(start, self._bounds[item.sentence]) : item.number.start()]
        return lead_in.rpartition(", ")[2] if start > self._bounds[item.sentence] else lead_in

    def _restates(self, sentence: int) -> float:
        start, end = self._bounds[sentence : sentence + 2]
        return restated_share(self._text[start:end], self._asked.topic)

    def _result_of(self, sentence: int) -> re.Match[str]:
        return self._result_among([item for item in self._likely if item.sentence == sentence])

    def _result_among(self, sentence: list[_Found]) -> re.Match[str]:
        """Of one sentence's numbers: the one counted, worked out last, asserted, or else first."""
        numbers = [item.number for item in sentence]
        if not self._calculates(numbers[0].start() - 3, numbers[-1].end()):
            numbers = [number for number in numbers if self._asked.counts(number)] or numbers
        for number in reversed(numbers):
            if _ARRIVES.search(self._text, max(number.start() - 30, 0), number.start()):
                return number
        result = self._last_result(numbers[0].start())
        if len(numbers) > 1 and self._is_foreign():
            # With few of the language's words known, the result is taken to come last.
            why = _BECAUSE.search(self._text, numbers[0].end(), numbers[-1].start())
            numbers = [n for n in reversed(numbers) if not why or n.start() < why.start()]
        return min(numbers, key=lambda n: (n[0] != result, not is_asserted(n)))

    def _is_foreign(self) -> bool:
        text = f"{self._asked.question} {self._text}"
        return not _ENGLISH.search(text) and sum(map(str.isalpha, text)) > 10

    def _last_result(self, end: int) -> str | None:
        """The number after the last equals sign before a position."""
        equals = max(self._text.rfind(sign, 0, end) for sign in "=≈")
        following = self.numbers[self._index(equals) :]
        return following[0][0] if equals >= 0 and following else self.worked_out

    def _calculates(self, start: int, end: int | None = None) -> bool:
        return bool(_CALCULATES.search(self._text, start, len(self._text) if end is None else end))

    def _sentence(self, position: int) -> int:
        return bisect_right(self._bounds, position) - 1

    def _index(self, position: int) -> int:
        return bisect_left(self.numbers, position, key=lambda number: number.start())
