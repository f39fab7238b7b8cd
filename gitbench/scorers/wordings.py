"""The shorter ways in which people give an answer."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from gitbench.scorers.markup import plain
from gitbench.scorers.numerals import MONTHS
from gitbench.scorers.terms import FILLER, TERM, spell_alike, stem, terms

OPTIONAL = frozenset(
    terms(
        "mr mrs ms dr sir lord king queen president pope jr mount lake river ocean sea island city"
        " inc ltd about approximately around probably inside"
    )
)
"""Titles, kinds of place and hedges, which an answer is complete without."""

_INSEPARABLE = frozenset(terms("new north south east west united great san los las st"))
_MONTHS = frozenset(terms(" ".join(MONTHS)))
_NUMERAL = re.compile(r"[ivx]+|\w")
_QUALIFIED = re.compile(
    r"([^,\d]{1,200}?)"
    r"(?:, (?:wh|or ).*|(?:,| by) (?!.{0,200} and )[A-Z][^,]{0,200}+(?:, [A-Z][^,]{0,200}+)?)"
)
_NAME = re.compile(r"[^\W\d_][\w.'-]*+")


class Wording(NamedTuple):
    terms: tuple[str, ...]
    part: str = ""
    """How a reason names it. Empty for the whole answer."""
    tail: bool = False
    """Its opening was left out, so no other word may stand in that place."""
    year: bool = False
    proper: bool = False
    """It counts only where the reply writes it as a name: Ming, for "Ming dynasty"."""
    qualified: bool = False
    """A comma and a qualifier end it, as in "Perth, Scotland"."""


@lru_cache(maxsize=4096)
def wordings(answer: str) -> tuple[Wording, ...]:
    """The whole answer first. Empty for an answer that has no words, such as a symbol."""
    text = plain(answer)
    if not (whole := tuple(terms(text))):
        return ()
    main = re.sub(r"\([^()]{0,200}+\)", " ", text)
    if qualified := _QUALIFIED.fullmatch(main):
        main = qualified[1]
    core = tuple(term for term in terms(main) if term not in OPTIONAL)
    found = [Wording(whole, qualified=bool(qualified)), Wording(core, "the main part of ")]
    found += _of_date(core) if any(term.isdigit() for term in core) else _of_words(core, main)
    distinct: dict[tuple[str, ...], Wording] = {}
    for form in found:
        distinct.setdefault(form.terms, form)
    return tuple(form for form in distinct.values() if form.terms)


def _of_date(core: tuple[str, ...]) -> Iterator[Wording]:
    years = tuple(term for term in core if len(term) == 4 and term.isdigit())
    if len(years) == 1 and not _MONTHS.isdisjoint(core):
        yield Wording(years, "the year of ", year=True)


def _of_words(core: tuple[str, ...], text: str) -> Iterator[Wording]:
    if len(core) < 2:
        return
    yield Wording((stem("".join(TERM.findall(spell_alike(text)))),), "in one word ")
    if _NUMERAL.fullmatch(core[-1]) or core[0] in _INSEPARABLE:
        return
    words = text.split()
    named = [bool(_NAME.fullmatch(word)) and word[0].isupper() for word in words]
    if all(named) and len(words) <= 4 and words[0].lower() not in FILLER:
        yield Wording((core[0], core[-1]), "the first and last name of ")
        yield Wording(core[-1:], "the last name of ", tail=True)
    elif len(core) > 2 and not re.search(r"(?i)[,:]| (?:and|of) ", text):
        yield Wording(core[-2:], "the head of ", tail=True)
    if named[-2:] == [True, False] and all(named[words[0] == "the" : -1]):
        yield Wording(core[:-1], "the name in ", proper=True)
