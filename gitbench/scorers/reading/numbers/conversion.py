"""Puts a reply's quantity in the unit of the key, so that 2 km is 2,000 m and never 2 m."""

import itertools
import re
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from gitbench.scorers.reading.languages import any_of, words
from gitbench.scorers.reading.markup import lowered, plain
from gitbench.scorers.reading.numbers.money import CODE, DOLLARS, SIGN
from gitbench.scorers.reading.numbers.numerals import scale_suffix
from gitbench.scorers.reading.numbers.unit_table import Unit, product, table
from gitbench.scorers.reading.numbers.units import Terms, terms_of
from gitbench.scorers.reading.patterns import pattern

_REACH = 48
_DAY = 86400
_CURRENCY = pattern(rf"(\b(?:{'|'.join(map(re.escape, DOLLARS))}|{CODE})|{SIGN}) ?\Z")
_CODE_AFTER = pattern(rf" {CODE}\b")
_PAID_OFTEN = pattern(
    r"(?i)\b(weekly|monthly|yearly|annual) (?:fee|price|charge) (?:of|is) \S{1,3}\Z"
)
_HOURLY = pattern(r"(?:[时時]速|每小时|毎時)\D{0,3}\Z")
UNIT_AND = rf" ?[^\W\d]++,? ?(?:{any_of(words('and'))} )?"
"""What stands between the figures of "2 hours and 30 minutes"."""
_SECOND_PART = pattern(rf"{UNIT_AND}(\d{{1,3}})(?= ?[^\W\d])")


class Lowered(str):
    """Lower-case text that keeps its original, since only the case tells mW from MW."""

    original: str

    def __new__(cls, original: str) -> "Lowered":
        text = super().__new__(cls, lowered(original))
        text.original = original
        return text


class Conversion(NamedTuple):
    times: Fraction
    plus: Fraction = Fraction(0)
    """Between two temperature scales."""


SAME = (Conversion(Fraction(1)),)


def unit_of(number: re.Match[str], span: tuple[int, int] | None = None) -> Terms:
    """The unit around a number, or around the `span` of an exact form that holds it."""
    text = _original(number)
    start, end = span or (number.start(), number.end() - len(number["hundredths"] or ""))
    if not span and (suffix := scale_suffix(number)):
        end = suffix.end(1)
    terms = terms_of(text[end : end + _REACH])
    before = text[max(start - 8, 0) : start] + (number["sign"] or "")[-1:].strip("- ")
    if (currency := _CURRENCY.search(before)) and not _CODE_AFTER.match(text, end):
        name = DOLLARS.get(currency[1], currency[1])
        periods = tuple(term for term in terms if term.divides)
        if not periods and (often := _PAID_OFTEN.search(text, max(start - 30, 0), start)):
            periods = terms_of(f" {often[1].lower().replace('annual', 'yearly')}")
        return terms_of(name) + periods
    if terms and not terms[-1].divides and _HOURLY.search(before):
        return terms + terms_of("/h")
    return terms


def _original(number: re.Match[str]) -> str:
    return number.string.original if isinstance(number.string, Lowered) else number.string


@lru_cache(maxsize=256)
def key_unit(unit: str) -> Terms:
    return terms_of(plain(unit).strip()[:_REACH])


@lru_cache(maxsize=1024)
def conversions(given: Terms, wanted: Terms, rate: Terms = ()) -> tuple[Conversion, ...]:
    """One for each meaning of the units, and none if they measure different things.

    A unit that is missing or not known is taken to be the right one. `rate` is the divisor that
    the question asks for, such as "per month".
    """
    if not any(term.divides for term in wanted):
        wanted += rate
    if not given or not wanted:
        return SAME
    for ours, theirs in _comparable(given, wanted, rate):
        pairs = itertools.product(_units(ours), _units(theirs))
        found = [
            Conversion(one.size / other.size, (one.zero - other.zero) / other.size)
            for one, other in pairs
            if one.dimensions == other.dimensions
        ]
        if found:
            return SAME if SAME[0] in found else tuple(dict.fromkeys(found))
    return ()


def _comparable(given: Terms, wanted: Terms, rate: Terms) -> Iterator[tuple[Terms, Terms]]:
    """Both units whole, and then without what one of them may leave unsaid."""
    yield given, wanted
    if given[0].divides or wanted[0].divides:
        both_are_rates = given[-1].divides and wanted[-1].divides
        yield (given[-1:], wanted[-1:]) if both_are_rates else ((), ())
    if _divisor_goes_without_saying(wanted, rate):
        yield given, wanted[:-1]
    if _divisor_goes_without_saying(given, rate):
        yield given[:-1], wanted


def _divisor_goes_without_saying(terms: Terms, rate: Terms) -> bool:
    """A dose "per day" is still in mg, and a wage "per hour" in dollars. But m/s is not m."""
    last = terms[-1]
    is_period = last.measures({"s"}) and last.meanings[0].size >= _DAY
    return last.divides and (is_period or last in rate or is_money(terms))


def _units(terms: Terms) -> Iterator[Unit]:
    powers = [-term.power if term.divides else term.power for term in terms]
    for units in itertools.product(*(term.meanings for term in terms)):
        yield units[0] if powers == [1] else product(zip(units, powers, strict=True))


def is_money(terms: Terms) -> bool:
    """A pound is first of all a weight."""
    return bool(terms) and not table().currencies.isdisjoint(dict(terms[0].meanings[0].dimensions))


def bases_of(terms: Terms) -> set[str]:
    return {base for term in terms for unit in term.meanings for base, _ in unit.dimensions}


def smaller_part(number: re.Match[str]) -> Fraction:
    """The second part of "2 hours 30 minutes" in the unit of the first, or 0."""
    text = _original(number)
    if not (second := _SECOND_PART.match(text, number.end())):
        return Fraction(0)
    large, small = unit_of(number), terms_of(text[second.end() : second.end() + _REACH])[:1]
    if len(large) == 1 and small and not small[0].divides:
        for times, _ in conversions(small, large):
            # The 8 km of "5 miles, 8 km" is no part of a mile.
            if times.numerator == 1 and int(second[1]) < times.denominator > 1:
                return int(second[1]) * times
    return Fraction(0)
