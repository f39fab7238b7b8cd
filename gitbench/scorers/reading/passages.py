"""The part of a reply in which a text key is looked for."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from gitbench.scorers.reading.markup import DIGIT, NOT_ASCII, plain
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.phrases import FIGURES, phrase
from gitbench.scorers.reading.stated import RESULT, Statement, statements

HEDGES = "the reply offers several answers"

_SHORT = 400
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
_POINTS_ELSEWHERE = pattern(r"\W*(?:(?:option )?([a-z])|yes|no)\W*", re.IGNORECASE)
_SEVERAL = pattern(" or |d be |ht be |ay be |ossib|uesses|andidates")
_NAME = r"[A-Z][\w'-]*+(?: [A-Z][\w'-]*+){0,3}"
_ONLY_NAMES = pattern(
    rf"(?:\A|\n|: )\W{{0,3}}({_NAME}(?:(?:, {_NAME})++,?)? or {_NAME}(?: or {_NAME})*+)\W{{0,3}}\Z"
    rf"|\b(?:could|might|may) be ({_NAME}(?:, {_NAME}){{3,}}+)"
    rf"|(?<=[a-z] )({_NAME}(?:, {_NAME})++,? or {_NAME})"
)
_ROOTS = pattern(r"\d or (?:[a-z] ?= ?)?-?\d")
_GUESSES = pattern(
    r"(?i)\b(?:(?:could|might|may) be|either|maybe|perhaps|possibly) "
    r"([^.;\n]{1,80} or [^.,;\n]{1,40})"
    r"|\b(?:possible answers|possibilities|guesses|(?<=know\. |sure\. )candidates)"
    r"(?::| are| include) ([^.;\n]{1,120})"
)


def stated_text(seen: str, answers: Sequence[str], prompt: str) -> Statement | None:
    """The first statement that could be an answer of the key's kind. A letter is its option."""
    for statement in statements(seen, prompt):
        pointer = _POINTS_ELSEWHERE.fullmatch(statement.text)
        if pointer and min(map(len, answers)) > 3:
            line = rf"(?m)^[ \t]*+\(?{pointer[1]}[.)] (.+)"
            if pointer[1] and (options := re.findall(line, prompt)):
                return Statement(options[-1], statement.how)
            continue
        # After "It is Canberra", the line "Population: 450,000" answers something else.
        figure = _has_digit(statement.text)
        if statement.how != RESULT or any(_has_digit(answer) == figure for answer in answers):
            return statement
    return None


def hedges(seen: str, stated: Statement | None, answers: Sequence[str]) -> bool:
    """Whether the answer is "Paris or Lyon", and only one of them is accepted."""
    if stated and " or " not in stated.text:
        return False
    if not stated and (len(seen) > _SHORT or not _SEVERAL.search(seen)):
        return False
    accepted = [phrase(answer) for answer in answers]
    if stated:
        offered = stated.text
        if len(offered.split()) > 7 or re.search(r"[,(] ?or ", offered):
            return False
    else:
        guesses = _GUESSES.search(seen) or _ONLY_NAMES.search(plain(seen))
        if not guesses:
            return False
        offered = guesses[1] or re.sub(",? and |, (?!or )", " or ", guesses[guesses.lastindex or 0])
        rest = phrase(guesses.string.replace(guesses[0], "", 1))
        if any(a in rest for a in accepted) or not any(a in phrase(offered) for a in accepted):
            return False
    if " or " not in offered or any(" or " in answer for answer in accepted):
        return False
    if _ROOTS.search(offered) and all(map(FIGURES.fullmatch, accepted)):
        return False
    sides = re.split(",? or ", phrase(offered))
    return not all(any(answer in side or side in answer for answer in accepted) for side in sides)


def paragraphs_with(seen: str, may_hold: Callable[[str], bool]) -> Iterable[str]:
    """As plain text, each paragraph whose `skeleton` passes a quick test. Others are not read."""
    if len(seen) <= _SHORT:
        return (plain(seen),)
    paragraphs = seen.split("\n\n")
    return (plain(each) for each in paragraphs if "<sub>" in each or may_hold(skeleton(each)))


def skeleton(text: str) -> str:
    """Lower case without accents. The letters of a word in plain text are found in it as well."""
    if not text.isascii():
        text = NOT_ASCII.sub(lambda run: _bare(run[0]), text)
    return text.lower()


@lru_cache(maxsize=2048)
def _bare(run: str) -> str:
    usual = run if run.isalpha() else plain(run)
    letters = unicodedata.normalize("NFKD", usual.casefold().translate(_UNACCENTED))
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))


def _has_digit(text: str) -> bool:
    return bool(DIGIT.search(text))
