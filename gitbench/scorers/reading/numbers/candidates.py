"""The numbers in a reply, each with its sentence and its clause."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from gitbench.scorers.reading.languages import WORD_END, any_of, words
from gitbench.scorers.reading.markup import SENTENCE_END, lowered, read
from gitbench.scorers.reading.numbers.asked import Asked
from gitbench.scorers.reading.numbers.conversion import Lowered
from gitbench.scorers.reading.numbers.foreign_numerals import with_digits
from gitbench.scorers.reading.numbers.money import SIGN
from gitbench.scorers.reading.numbers.numerals import numbers_in
from gitbench.scorers.reading.numbers.roles import Role, is_a_citation, role_of
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.phrases import denied

_CLAUSE_STARTS = pattern(
    rf"(?:[,;](?!\d| \d{{4}}\b(?<=\d, ....))|(?<=\D),| — ) ?"
    rf"| (?=(?:{any_of(words('and') + words('because'))}) "
    rf"|{any_of(words('concludes'))}{WORD_END})"
)
_CALCULATES = pattern(rf"[=≈]|\d (?:[-+*×x/÷]|plus|minus|times|divided by) {SIGN}?\d")
_MOST_CANDIDATES = 12


class Candidate(NamedTuple):
    """A number that could be the answer. The texts are plain and in lower case."""

    number: re.Match[str]
    sentence: str
    sentence_span: tuple[int, int]
    lead_in: str
    """Its clause up to it, less what leads up to an earlier number."""
    rest: str
    """Its clause after it, up to any later number."""
    clause: str
    named: int
    """How many quarters of the question its lead-in repeats."""


class Numbers:
    """A reply's numbers, less its citations and those that it denies."""

    def __init__(self, seen: str, asked: Asked, working: str = "") -> None:
        """`working` is what came before, where `seen` is only the answer that a reply states."""
        self.asked, self.working = asked, working
        self.reading = read(with_digits(seen, asked.prompt, asked.question, asked.unit.name))
        self.text: str = Lowered(self.reading.text)
        text = self.text
        self.numbers = [
            number
            for number in numbers_in(text)
            if not denied(text, *number.span()) and not is_a_citation(number, asked)
        ]

    @cached_property
    def roles(self) -> dict[re.Match[str], Role]:
        return {number: role_of(number, self.asked) for number in self.numbers}

    @cached_property
    def candidates(self) -> list[Candidate]:
        """An operand or a label is one only if nothing else is. In the middle, only bold is."""
        best = min(self.roles.values())
        numbers = [number for number, role in self.roles.items() if role == best]
        if len(numbers) > _MOST_CANDIDATES:
            middle = numbers[4 : 4 - _MOST_CANDIDATES]
            bold = [number for number in middle if self.is_bold(number)][:4]
            numbers = numbers[:4] + bold + numbers[4 - _MOST_CANDIDATES :]
        return list(self._in_context(numbers))

    def is_bold(self, number: re.Match[str]) -> bool:
        return any(start <= number.start() < end for start, end in self.reading.bold)

    def _in_context(self, numbers: list[re.Match[str]]) -> Iterator[Candidate]:
        text = self.text
        ends = [0, *(end.end() for end in SENTENCE_END.finditer(self.reading.text)), len(text)]
        starts = [0, *(number.end() for number in numbers)]
        stops = [*(number.start() for number in numbers[1:]), len(text)]
        cuts: list[int] = []
        for number, earlier, later in zip(numbers, starts, stops, strict=False):
            at = bisect_right(ends, number.start())
            start, end = ends[at - 1], ends[at]
            if cuts[:1] != [start]:
                cuts = [start, *(c.end() for c in _CLAUSE_STARTS.finditer(text, start, end)), end]
            at = bisect_right(cuts, number.start())
            first, last = cuts[at - 1], max(cuts[at], number.end())
            lead_in = text[max(first, earlier) : number.start()]
            yield Candidate(
                number,
                text[start:end],
                (start, end),
                lead_in,
                text[number.end() : min(last, later)],
                text[first:last],
                round(4 * self.asked.named_by(lead_in)),
            )

    @cached_property
    def most_named(self) -> int:
        return max(each.named for each in self.candidates)

    @cached_property
    def is_worked(self) -> bool:
        """Whether it solves a problem, and so ends with its answer, or reports a fact."""
        return bool(_CALCULATES.search(self.text)) or len(self.asked.given) > 1

    @cached_property
    def last_claim(self) -> Candidate | None:
        """The last number that is new, and of the kind that is asked for."""
        for each in reversed(self.candidates):
            if not self.asked.gives(each.number) and self.asked.fits(each.number):
                return each
        return None

    @cached_property
    def last_result(self) -> str | None:
        """The number after the last equals sign."""
        for text in (self.text, self.working):
            if (equals := max(text.rfind("="), text.rfind("≈"))) >= 0:
                following = numbers_in(lowered(read(text[equals : equals + 60]).text))
                return next((number[0] for number in following), None)
        return None
