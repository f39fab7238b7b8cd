"""Reads the unit that a text starts with: its names, symbols, powers, products and quotients."""

import re
from functools import lru_cache
from typing import NamedTuple

from gitbench.scorers.reading.languages import LETTER
from gitbench.scorers.reading.numbers.money import SIGNS
from gitbench.scorers.reading.numbers.unit_table import Unit, by_name, by_symbol, meanings, table
from gitbench.scorers.reading.patterns import pattern

_MOST_TERMS = 5
_DEGREES = pattern(
    r"\b(?:degr[eé]e?s?|deg|gra[du]o?s?|gradi)\b(?: (?=[CFK]\b))?|° (?=[CFK]\b)", re.I
)
_ADVERB = pattern(r" (?:(hour|week|month|year)ly|(dai)ly|annually|p\.a)\b")
_JOIN = pattern(
    r"(?P<per> ?[/每] ?\(?| ?\b(?:per|por|par|pro) (?!cent\b))"
    r"|(?P<each> (?:(?:an?|each|every|al|am|im|ao|в) |(?:à l|all)'))"
    r"|(?P<times> ?[·⋅∙×*] ?|\.(?=[a-z]))|[ -]{0,3}(?:(?:more|full|whole|extra) )?"
)
_SQUARE = r"square[ -]|sq\.? ?|[Qq]uadrat|平方"
_CUBIC = r"cubic[ -]|cu\.? |[Kk]ubik|立方"
_WORD = pattern(
    rf"(?:(?P<square>{_SQUARE})|(?P<cubic>{_CUBIC}))?"
    rf"(?:(?P<word>(?:°|μ ?)?[{LETTER}]++(?!'\w)|[°%‰{SIGNS}¢])"
    r"|(?P<unspaced>[\u3040-\ud7af]{1,7}))"
)
_SECOND_WORD = pattern(rf"\.?[ -]([{LETTER}]++)")
_POWER = pattern(
    r"(?:\^\(?|\*\*|(?=-))(?P<figure>-?[1-4])(?!\d|\.\d)|(?<=[a-z])(?P<glued>[23])(?!\w)"
    r"| (?:(?P<square>squared|c?[qu]+adrad[oa]s?|carrés?|quadrat[io])|cubed|c[uú]bicos?|cubes)\b"
)
_SHOUTED = pattern(r"\b[A-Z]{1,3}/[HS]\b")
_GOES_ON = pattern(rf"(?! (?:per|of|long|wide|tall|high|deep|thick)\b)[ .-]?[\w{SIGNS}]")


class Term(NamedTuple):
    """One factor of a unit, such as the s² of m/s²."""

    meanings: tuple[Unit, ...]
    power: int
    divides: bool = False

    def measures(self, bases: set[str]) -> bool:
        """Whether it may be a plain amount of one of these base units."""
        return any(unit.dimensions == {(base, 1)} for unit in self.meanings for base in bases)


Terms = tuple[Term, ...]


@lru_cache(maxsize=2048)
def terms_of(text: str) -> Terms:
    """Empty if the text starts with no known unit. "Words per hour" has only its divisor."""
    # In KM/H the case says nothing, and H is no henry.
    text = _SHOUTED.sub(lambda unit: unit[0].lower(), _DEGREES.sub("°", text))
    text = _ADVERB.sub(lambda often: "/" + (often[1] or ("day" if often[2] else "year")), text)
    terms: list[Term] = []
    at, divides = 0, False
    while len(terms) < _MOST_TERMS and (join := _JOIN.match(text, at)):
        if not (word := _WORD.match(text, join.end())):
            break
        found, end = _term(word)
        divides = divides or bool(join["per"] or join["each"])
        if found and _belongs(found[0], word[0], join, terms):
            terms += [term._replace(divides=divides) for term in found]
        elif found or not (join["per"] or at == 0) or not _is_counted(word):
            break
        at = end
    return tuple(terms)


def is_unit(text: str) -> bool:
    """Whether text starts with a unit that is known."""
    terms = terms_of(text)
    return bool(terms) and not terms[0].divides


def _term(word: re.Match[str]) -> tuple[list[Term], int]:
    """The word's unit, if it has one, and where that ends."""
    text, end, spelling = word.string, word.end(), (word["word"] or "").replace(" ", "")
    second = _SECOND_WORD.match(text, end)
    if run := word["unspaced"]:
        name = next((run[:n] for n in range(len(run), 0, -1) if by_name(run[:n])), "")
        found, end = by_name(name), end - len(run) + len(name or run)
    elif second and len(second[1]) > 1 and (found := by_name(spelling + second[1])):
        end = second.end()
    else:
        found = meanings(spelling)
    power = 2 if word["square"] else 3 if word["cubic"] else 1
    if raised := _POWER.match(text, end):
        power = int(raised["figure"] or raised["glued"] or (2 if raised["square"] else 3))
        end = raised.end()
    elif end == word.end() and _is_an_ordinary_word(word):
        return [], end
    if power < 0 and (not found or spelling == "ms"):  # As in ms⁻¹ and kJmol⁻¹.
        for cut in range(1, len(spelling)):
            if (first := by_symbol(spelling[:cut])) and (last := by_symbol(spelling[cut:])):
                return [Term(first, 1), Term(last, power)], end
    return [Term(found, power)] if found else [], end


def _is_an_ordinary_word(word: re.Match[str]) -> bool:
    """As "in" and "a" are before another word. The symbols A and Pa never are."""
    is_a_symbol = not word[0].islower() and by_symbol(word[0])
    listed = word[0].lower() in table().words and not is_a_symbol
    return listed and bool(_GOES_ON.match(word.string, word.end()))


def _belongs(term: Term, spelling: str, join: re.Match[str], before: list[Term]) -> bool:
    """A space joins "N m" and "J/mol K", but not "8 hour days", "2 mol H" or "5 km N"."""
    if join["each"]:
        return len(spelling) > 2 and term.measures({"s"})
    if join["per"] or join["times"] or term.power < 0 or join.start() == 0:
        return True
    if not before or before[-1].measures(table().currencies):
        return False
    if spelling[0].isupper() or spelling[0] == "°":
        return before[-1].divides and term.measures({"K"})
    repeats = term.meanings[0].dimensions == before[-1].meanings[0].dimensions
    has_size = bool(before[-1].meanings[0].dimensions)
    return has_size and not repeats and term.measures({"m", "s", "g", "mol"})


def _is_counted(word: re.Match[str]) -> bool:
    """Whether it is the noun of "words per minute", "times a day" or "per user per month"."""
    join = _JOIN.match(word.string, word.end())
    return bool(join and not word[0].endswith("ed") and (join["per"] or join["each"]))
