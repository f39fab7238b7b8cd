"""The shorter ways in which people give an answer."""

import re
from functools import lru_cache
from typing import NamedTuple

from gitbench.scoring.numerals import MONTHS
from gitbench.scoring.reading import plain
from gitbench.scoring.terms import FILLER, terms

OPTIONAL = frozenset(
    terms(
        "mr mrs ms dr sir lord king queen president pope jr mount lake river ocean sea island city"
        " inc ltd about approximately around probably inside"
    )
)
"""Titles, kinds of place and hedges, which an answer is complete without."""

_INSEPARABLE = frozenset(terms("new north south east west united great san los las st"))
_MONTHS = frozenset(terms(" ".join(MONTHS)))
_NUMERAL = re.compile(r"-?[\d.]+|[ivx]+|\w")
_QUALIFIED = re.compile(r"([^,\d]{1,200}?)(?:, wh.*|(?:,| by) (?!.{0,200} and )[A-Z][^,]{0,200}+)")
_NAME = re.compile(r"[^\W\d_][\w.'-]*+")


class Wording(NamedTuple):
    terms: tuple[str, ...]
    part: str = ""
    """How a reason names it. Empty for the whole answer."""
    tail: bool = False
    """Its opening was left out, so no other word may stand in that place."""
    year: bool = False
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
    if any(_NUMERAL.fullmatch(term) for term in core[-1:]) or any(t.isdigit() for t in core):
        years = tuple(term for term in core if len(term) == 4 and term.isdigit())
        if len(years) == 1 and not _MONTHS.isdisjoint(core):
            found.append(Wording(years, "the year of ", year=True))
    elif len(core) > 1 and core[0] not in _INSEPARABLE:
        words = main.split()
        named = all(_NAME.fullmatch(word) and word[0].isupper() for word in words)
        if named and len(words) <= 4 and words[0].lower() not in FILLER:
            found.append(Wording((core[0], core[-1]), "the first and last name of "))
            found.append(Wording(core[-1:], "the last name of ", tail=True))
        elif len(core) > 2 and not re.search(r"(?i)[,:]| (?:and|of) ", main):
            found.append(Wording(core[-2:], "the head of ", tail=True))
    distinct: dict[tuple[str, ...], Wording] = {}
    for form in found:
        distinct.setdefault(form.terms, form)
    return tuple(form for form in distinct.values() if form.terms)
