"""A name and its initials are one answer."""

import re
from collections.abc import Sequence

from gitbench.scorers.reading.words.terms import FILLER
from gitbench.scorers.reading.words.wordings import ITEM_ENDS

_SHORT_NAMES = (
    ("United States", "United States of America", "US", "U.S.A.", "U.S.", "USA"),
    ("United Kingdom", "UK", "U.K."),
    ("United Nations", "UN", "U.N."),
    ("European Union", "EU"),
)
"""Other pairs of letters could stand for anything."""
_LINKS = "(?:(?:of|and|for|the|on) ){0,2}"


def other_forms(seen: str, answers: Sequence[str], prompt: str) -> list[str]:
    """How the reply writes an answer out, or cuts it to initials, unless the prompt does so too."""
    forms = []
    for source in filter(None, (_other_form(answer, seen) for answer in answers)):
        if (found := re.search(source, seen)) and not re.search(source, prompt, re.IGNORECASE):
            forms.append(found[0])
    lists = [answer for answer in answers if "U" in answer and ITEM_ENDS.search(answer)]
    return forms + [form for answer in lists for form in _with_the_replys_names(answer, seen)]


def _with_the_replys_names(answer: str, seen: str) -> list[str]:
    """As "United States and Canada" is of "US and Canada"."""
    form = answer
    for names in _SHORT_NAMES:
        own = re.search(_any_name(names), answer)
        if own and (given := re.search(_any_name(names), seen)):
            form = form.replace(own[0], given[0])
    return [form] if form != answer else []


def _any_name(names: tuple[str, ...]) -> str:
    return rf"\b(?:{'|'.join(map(re.escape, names))})(?![\w$]| dollar)"


def _other_form(answer: str, seen: str) -> str | None:
    """A pattern for it. Compiling one is slow, so there is none for initials that are absent."""
    name = answer.removeprefix("the ").removeprefix("The ")
    for names in _SHORT_NAMES:
        if name in names:
            return _any_name(names)
    if re.fullmatch("[A-Z]{3,6}", name):
        return r"\b(?!The )" + f" {_LINKS}".join(f"{letter}[a-z]++" for letter in name)
    words = [word for word in name.split() if word not in FILLER]
    if 2 < len(words) < 7 and " and " not in name and all(map(str.isalpha, words)):
        initials = "".join(word[0] for word in words).upper()
        return rf"\b{initials}\b" if initials in seen else None
    return None
