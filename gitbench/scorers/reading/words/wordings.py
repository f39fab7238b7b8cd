"""The shorter ways in which people give an answer."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from gitbench.scorers.reading.markup import plain
from gitbench.scorers.reading.numbers.units import is_unit
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.phrases import ADDRESS, FIGURES, SQL, is_formula, phrase
from gitbench.scorers.reading.words.directions import DIRECTIONS
from gitbench.scorers.reading.words.terms import (
    FILLER,
    MONTH_TERMS,
    spell_alike,
    stem,
    terms,
    traces,
    words_in,
)

_BEFORE = "mr mrs ms dr sir lord king queen president pope mount lake"
_BEFORE += " about approximately around probably typically inside within"
_AFTER = "jr river ocean sea island dynasty inc ltd llc llp plc gmbh corp corporation"
_ONLY_GRAMMAR = "they that those when must has have upon becomes all"
_OPENINGS = "new north south east west united great san los las st"
OPTIONAL = frozenset(map(stem, f"{_BEFORE} {_AFTER}".split()))
"""Titles, kinds of place and hedges, which an answer is complete without."""

NEGATIONS = frozenset(("no", "not", "non"))
GRAMMAR = frozenset(map(stem, _ONLY_GRAMMAR.split()))
CITY = stem("city")
_TITLES = frozenset(map(stem, _BEFORE.split()))
_PLACE_OPENINGS = frozenset(map(stem, _OPENINGS.split()))
"""Jersey is not New Jersey, nor Korea North Korea, as Austen is Jane Austen."""
_NUMERAL = pattern(r"[ivx]+|\w")
_QUALIFIED = pattern(
    r"([^,\d]{1,200}?)"
    r"(?:, (?:wh(?:ich|o|ose|ere|en)|or) .*"
    r"|(?:(,)| by| in) (?!.{0,200} and )[A-Z][^,]{0,200}+(?:, [A-Z][^,]{0,200}+)?)"
)
_IS_A_CLAUSE = pattern(r" (?:is|are|was|were|be|has|have|can|will)\b|\A[A-Z].* [a-z]+\Z")
"""Then what follows "in" or "by" is its point: "Curie was born in Warsaw"."""
_CODE = pattern(
    r"\w_|_\w|\w[\[(](?![IV]+\) )[^()\[\]]{0,20}[\])]|</?\w+>|^[-*$.]{1,2}[a-zA-Z]|^[A-Z]{1,3}[-+]$"
    r"|^\{.*:.*\}$|^(?:return|lambda) (?!to |on |of ).*(?:[+*/%<>=]| - )"
    r"|^[a-z].* (?:--?|\+)[a-zA-Z]|^[~.]?/\w|^[A-Z]:\\|^\d+(?:\.\d{1,3}){2,3}(?:[/:]\d+)?$"
)
_PROSE = pattern(r"(?<![\\\w])[A-Za-z]{4}")
_ASIDES = pattern(
    r"\([^()]{0,200}+\)|\A(?:[Tt]he )?(?:State|Commonwealth|Province) of (?=[A-Z])"
    r"|\A(?:l[ae]s?|el|los|il) (?=[a-zà-ÿ])|\Al'|\A(?:der|die|das) (?=[A-ZÄÖÜ])"
)
ITEM_ENDS = pattern(r"[,;] (?:and )?| and | & ")
_DIRECTION = pattern("|".join(DIRECTIONS))
_ORDER_MATTERS = pattern(
    r"\b[Nn]ot | than |(?:\A|[Ff]rom |of |[Cc]onverts? )\S+ (?:to|into|through) |;| [>→+] "
    r"|\A[A-Z]\w+ (?:[a-z]{3,}(?:s|ed)|beat) [A-Z]\w+\.?\Z"
    r"|increase.{1,200}decrease|decrease.{1,200}increase|\A[\u3400-\u9fff]{2,4}\Z"
)
_TEAM = pattern(r"(?:[Tt]he )?(?:New|San|Los|Las|St\.?) (?!South)[A-Z]\w+ [A-Z]\w+s")
_NAME = pattern(r"[^\W\d_][\w.'-]*+")


class Wording(NamedTuple):
    terms: tuple[str, ...]
    part: str = ""
    """How a reason names it. Empty for the whole answer."""
    tail: bool = False
    """Its opening was left out, so no other word may stand in that place."""
    capital: bool = False
    """It is the end of a name, which is an ordinary word without its capital."""
    year: bool = False
    """It is the year of a date, so the reply may name no month."""
    month: bool = False
    """It is the month and year of a date, so no day may stand beside them."""
    text: str = ""
    """The whole answer in lower case."""
    ordered: bool = False
    """Its terms count only in this order."""
    figures: bool = False
    """It is a list of numbers, so no other may be joined to them."""
    single: bool = False
    """It is one of a unit, as in "a week", so no other count may come before it."""
    spare: int = 0
    """How many terms a reply may leave out, if it says nothing else."""
    is_name: bool = False
    """Every word of it but the fillers has a capital."""
    first_item: bool = False
    """It is the Perth of "Perth, Scotland", which looks like the France of "France, Spain"."""

    @property
    def is_a_list(self) -> bool:
        return bool(ITEM_ENDS.search(self.text))

    @property
    def is_a_numbered_name(self) -> bool:
        """As Python 3.1 and E11.9 are, whose figures are not rounded."""
        return self.is_name and self.text[:1].isalpha() and "=" not in self.text

    @property
    def is_compound(self) -> bool:
        """Whether it is two words that are no name, such as a noun and the word that says which."""
        is_a_pair = len(self.terms) == 2 and self.text.count(" ") == 1
        return is_a_pair and not self.is_name and not _DIRECTION.search(self.text)

    def may_be_in(self, skeleton: str) -> bool:
        """A quick test, which passes wherever a search could find this wording."""
        return not self.spare and all(
            any(trace in skeleton for trace in traces(term)) for term in self.terms
        )


@lru_cache(maxsize=4096)
def whole_wording(answer: str) -> Wording:
    """It has no terms for a symbol, a formula or code, which are matched as they are written."""
    text = plain(answer)
    is_sql = SQL.match(text) and not text[:6].istitle()  # "Select Billing from Settings" is none.
    if is_sql or _CODE.search(text) or ADDRESS.fullmatch(text):
        return Wording(())
    if is_formula(phrase(answer)) and not _PROSE.search(text):
        return Wording(())
    whole = tuple(terms(text))
    if set(whole) == {"true", "false"}:
        return Wording(whole, ordered=True)
    if FIGURES.fullmatch(text):
        return Wording(whole, figures=True)
    single = len(whole) == 1 and text.startswith("a ") and is_unit(whole[0])
    return Wording(
        whole,
        text=text.lower(),
        single=single,
        ordered=len(whole) > 1 and bool(_ORDER_MATTERS.search(text) or statements_in(answer)),
        is_name=not any(word.islower() and word not in FILLER for word in text.split()),
    )


@lru_cache(maxsize=4096)
def wordings(answer: str) -> tuple[Wording, ...]:
    """The whole answer first, then the shorter ones."""
    text, first = plain(answer), whole_wording(answer)
    whole = first.terms
    if len(whole) < 2 or first.figures or set(whole) == {"true", "false"}:
        return (first,)
    main = _ASIDES.sub(" ", text).removesuffix(" & Co.")
    qualified = _QUALIFIED.fullmatch(main)
    if qualified and not _IS_A_CLAUSE.search(qualified[1]):
        main = qualified[1]
    core = _without_optional(list(whole) if main == text else terms(main))
    if not first.is_name:
        core = tuple(term for term in core if term not in GRAMMAR)
    found = [first, Wording(core, "the main part of ")]
    found += _of_date(core) if any(term[-1].isdigit() for term in core) else _of_words(core, main)
    if len(core) > 2 and not first.is_name and not ITEM_ENDS.search(text):
        found.append(Wording(core, "most of ", spare=len(set(core)) // 3))
    if short := re.search(r" \(([A-Z]{2,8})\)\.?$", text):
        found.append(Wording((stem(short[1].lower()),), "the short form of "))
    if first.ordered:
        found = [form._replace(ordered=True) for form in found]
    if qualified and qualified[2]:
        found[1:] = [form._replace(first_item=True) for form in found[1:]]
    distinct: dict[tuple[tuple[str, ...], int], Wording] = {}
    for form in found:
        distinct.setdefault((form.terms, form.spare), form)
    return tuple(form for form in distinct.values() if form.terms)


@lru_cache(maxsize=4096)
def statements_in(answer: str) -> tuple[str, ...]:
    """The parts of "price rises and supply falls", whose words must not be mixed up."""
    if not ITEM_ENDS.search(answer):
        return ()
    parts = ITEM_ENDS.split(plain(answer))
    return tuple(parts) if all(len(terms(part)) > 1 for part in parts) else ()


def _without_optional(every: list[str]) -> tuple[str, ...]:
    """The King of "Martin Luther King" is no title. New York needs no City, but Kansas does."""
    if len(every) > 2 and every[-1] in (CITY, "jr"):
        every = every[:-1]
    name = every[-1:] if every[-1:] and every[-1] in _TITLES else []
    return (*(term for term in every if term not in OPTIONAL), *name)


def _of_date(core: tuple[str, ...]) -> Iterator[Wording]:
    years = tuple(term for term in core if len(term) == 4 and term.isdigit())
    if len(years) == 1 and not MONTH_TERMS.isdisjoint(core):
        yield Wording(years, "the year of ", year=True)
        if len(core) == 3:
            month = MONTH_TERMS.intersection(core)
            yield Wording((*month, *years), "the month of ", tail=True, month=True)


def _of_words(core: tuple[str, ...], text: str) -> Iterator[Wording]:
    if len(core) < 2:
        return
    yield Wording((stem("".join(words_in(spell_alike(text)))),), "in one word ")
    if _TEAM.fullmatch(text):
        yield Wording(core[-1:], "the last name of ", tail=True, capital=True)
    if _NUMERAL.fullmatch(core[-1]) or core[0] in _PLACE_OPENINGS or core[-1] == CITY:
        return
    words = [word for word in text.split() if word not in ("de", "da", "van", "von")]
    named = [bool(_NAME.fullmatch(word)) and word[0].isupper() for word in words]
    if all(named) and len(words) <= 4 and words[0].lower() not in FILLER:
        yield Wording(core[-1:], "the last name of ", tail=True, capital=len(words) > 1)
    elif (
        len(core) > 2
        and (FILLER | NEGATIONS).isdisjoint(words[1:])
        and not re.search(r"[,:;]|\A(?:It|They|You|He|She) ", text)
    ):
        yield Wording(core[-2:], "the head of ", tail=True)
