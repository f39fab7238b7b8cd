"""The unit that a key is in, which its rule or its question names."""

import re
from fractions import Fraction

from gitbench.scorers.reading.numbers.conversion import (
    SAME,
    UNIT_AND,
    Conversion,
    bases_of,
    conversions,
    is_money,
    key_unit,
    smaller_part,
    unit_of,
)
from gitbench.scorers.reading.numbers.numerals import numbers_in
from gitbench.scorers.reading.numbers.units import Terms, is_unit, terms_of
from gitbench.scorers.reading.patterns import pattern

_NAMED = pattern(
    r"\b(?:in|many(?: more)?) ((?:square |cubic |degrees )?"
    r"(?:[a-z]{3,11}s|[a-z]{0,5}metern|feet|fahrenheit|°[cf]|[kcm]?[mg]|[kmgt]b)"
    r"(?:(?:/| per )[a-z]{1,9}(?:\^\d| squared)?){0,2})(?![\w/^]| per)"
)
_RATE = pattern(r"\b(?:how|what)\b(?:(?!\bif\b)[^\d?])*? (?:per|each|every) ([a-z]{2,9})\?")
_CHANGE = r"(?:change|rise|increase|decrease|drop|fall)"
_DIFFERENCE = pattern(
    rf"\b(?:difference|δ ?t|delta t|by how|warmer|hotter|colder|cooler|elevation|depression"
    rf"|temperature {_CHANGE}(?! to)|{_CHANGE} (?:of|in (?:\w+ )?temperature)"
    rf"|how (?:much|many) .*{_CHANGE}|(?:{_CHANGE}[sd]?|rose|fell|dropped) by)\b"
)
_LEVEL = pattern(r"\b(?:final|new|what (?:is the )?temperature(?! \w+\?| (?:diff|ch|ri|in|d)))")
_RESTATED = pattern(
    r" ?[a-z°μω][a-z\d/^·]{0,11}(?: [a-z]{1,10}){0,2}(?: \(|,? or |, which is | ?[=≈/] ?)"
)
_HEDGE = pattern(r"(?:or )?(?:about |approximately |roughly |around |~)?")


class WantedUnit:
    """`unit` is the rule's, if it has one. The question is in lower case."""

    def __init__(self, unit: str | None, question: str) -> None:
        self._question, self._in_rule = question, bool(unit)
        self.name = unit or named_unit(question)
        self.terms = key_unit(self.name) if self.name else ()
        rate = _RATE.search(question)
        self._rate = terms_of(f"/{rate[1]}") if rate else ()

    def __bool__(self) -> bool:
        return bool(self.terms or self._rate)

    def conversions(self, given: Terms) -> tuple[Conversion, ...]:
        """Empty for a unit of another kind. A question is loose: "feet" may be square feet."""
        found = conversions(given, self.terms, self._rate)
        if found or self._in_rule:
            return found
        is_counted = f"many {self.name}" in self._question
        return () if is_counted and bases_of(given).isdisjoint(bases_of(self.terms)) else SAME

    def takes(self, given: Terms) -> bool:
        """Whether a unit is missing, or of the right kind."""
        return bool(conversions(given, self.terms, self._rate))

    def convert(self, value: Fraction, given: Terms, lead_in: str) -> list[Fraction]:
        """10 K is -263.15 °C, but a difference of 10 K is one of 10 °C."""
        found = self.conversions(given)
        if any(plus for _, plus in found) and self._is_a_difference(lead_in):
            return [value * times for times, _ in found]
        return [value * times + plus for times, plus in found]

    def _is_a_difference(self, lead_in: str) -> bool:
        if _LEVEL.search(self._question):
            return False
        return bool(_DIFFERENCE.search(self._question) or _DIFFERENCE.search(lead_in))

    def restated(self, number: re.Match[str]) -> re.Match[str]:
        """The number that gives the same quantity in this unit: the 212 of "100°C (212°F)".

        Of "1 hour 30 minutes" it is the first, to which the second is then added.
        """
        text, (start, end) = number.string, number.span()
        for other in numbers_in(text, max(start - 24, 0), end + 60):
            if other.end() < start:
                between = text[other.end() : start]
                if re.fullmatch(UNIT_AND, between) and smaller_part(other):
                    return other
            elif other.start() > end and conversions(unit_of(number), self.terms) != SAME:
                restated = _RESTATED.match(text, end)
                same = restated and _HEDGE.fullmatch(text, restated.end(), other.start())
                given = unit_of(other) if same else ()
                return other if given and conversions(given, self.terms) == SAME else number
        return number


def named_unit(question: str) -> str | None:
    """The unit of "in feet" or "how many minutes", unless the question names several.

    Money is left out, since "in dollars" says nothing of its scale.
    """
    named = {name for name in _NAMED.findall(question) if is_unit(name)}
    named = {name for name in named if not is_money(terms_of(name))}
    return named.pop() if len(named) == 1 else None
