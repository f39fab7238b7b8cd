"""The part of a reply in which a text key is looked for."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from gitbench.scorers.reading.markup import NOT_ASCII, plain
from gitbench.scorers.reading.phrases import phrase
from gitbench.scorers.reading.stated import CLOSING, Statement, statements

HEDGES = "the reply offers several answers"

_SHORT = 400
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
_POINTS_ELSEWHERE = re.compile(r"\W*(?:(?:option )?([a-z])|yes|no)\W*", re.IGNORECASE)


def stated_text(seen: str, answers: Sequence[str], prompt: str) -> Statement | None:
    """The first statement that could be an answer of the key's kind. A letter is its option."""
    for statement in statements(seen):
        pointer = _POINTS_ELSEWHERE.fullmatch(statement.text)
        if pointer and min(map(len, answers)) > 3:
            line = rf"(?m)^[ \t]*+\(?{pointer[1]}[.)] (.+)"
            if pointer[1] and (options := re.findall(line, prompt)):
                return Statement(options[-1], statement.how)
            continue
        # After "It is Canberra", the line "Population: 450,000" answers something else.
        figure = _has_digit(statement.text)
        if statement.how != CLOSING or any(_has_digit(answer) == figure for answer in answers):
            return statement
    return None


def hedges(stated: Statement | None, answers: Sequence[str]) -> bool:
    """Whether a stated answer is "Paris or Lyon", and only one of them is accepted."""
    if not stated or " or " not in stated.text or len(stated.text.split()) > 7:
        return False
    accepted = [phrase(answer) for answer in answers]
    if re.search(r"[,(] ?or ", stated.text) or any(" or " in answer for answer in accepted):
        return False
    sides = phrase(stated.text).split(" or ")
    return not all(any(answer in side or side in answer for answer in accepted) for side in sides)


def paragraphs_with(seen: str, may_hold: Callable[[str], bool]) -> Iterator[str]:
    """As plain text, each paragraph whose `skeleton` passes a quick test. Others are not read."""
    if len(seen) <= _SHORT:
        yield plain(seen)
        return
    for paragraph in seen.split("\n\n"):
        if may_hold(skeleton(paragraph)):
            yield plain(paragraph)


def skeleton(text: str) -> str:
    """Lower case without accents. The letters of a word in plain text are found in it as well."""
    if not text.isascii():
        text = NOT_ASCII.sub(lambda run: _bare(run[0]), text)
    return text.lower()


@lru_cache(maxsize=2048)
def _bare(run: str) -> str:
    letters = unicodedata.normalize("NFKD", plain(run).casefold().translate(_UNACCENTED))
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))


def _has_digit(text: str) -> bool:
    return bool(re.search(r"\d", text))
