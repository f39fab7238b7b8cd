"""A reply that has all of an answer may still list too much."""

import re

from gitbench.scorers.reading.markup import plain
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.words.question_terms import Question
from gitbench.scorers.reading.words.terms import terms
from gitbench.scorers.reading.words.wordings import ITEM_ENDS, Wording

_NAME = r"(?:the )?[A-ZÀ-Þ][\w'-]*+(?: [A-ZÀ-Þ][\w'-]*+){0,3}+"
_NAMES = pattern(
    r"(?<![Ii]n )\b(?!(?:Yes|Sure|So|However|Today|Now|Overall|\w{4,}ly),)"
    rf"{_NAME}(?:(?:, {_NAME}){{1,30}}(?:,? and {_NAME})?|(?:,? and {_NAME}){{2}}(?! \w))"
)
_JOINED_NAMES = pattern(
    rf"\b(?!Both |Either ){_NAME}(?:, {_NAME}){{0,9}},? (?:and|or) {_NAME}(?! (?:is|has|was) )"
)
_WORDS = pattern(r"\b\w++(?:, \w++){1,30},? and \w++(?=[.!\n]|\Z)")
_CHOICE = pattern(r"\b\w++,? or (?:an? |the |your )?\w++")


def objection_to_the_list(text: str, answer: Wording, question: Question) -> str | None:
    """As to "Saturday, Sunday and Monday", where the answer is "Sunday and Monday"."""
    if " or " in answer.text:
        return None
    items = [set(terms(item)) for item in ITEM_ENDS.split(answer.text)]
    text = plain(text)
    if question.asks_what_is_needed:
        for choice in _CHOICE.findall(text):
            if sum(not item.isdisjoint(terms(choice)) for item in items) > 1:
                return "the reply offers a choice, where all are needed"
    if not question.asks_for_several and " and " not in answer.text:
        return None  # "Perth, Scotland" is no list.
    known = question.known.union(*items, answer.terms)
    for listed in (_NAMES if answer.is_name else _WORDS).findall(text):
        given = [set(terms(item)) for item in re.split(",? and |, ", listed)]
        has_all = all(any(item & each for each in given) for item in items)
        if has_all and any(known.isdisjoint(each) for each in given):
            return "the reply lists more than the answer"
    return None


def only_among_rivals(text: str, answer: str, question: Question) -> bool:
    """As Business is in "Team or Business", where a passage has both and one is asked for."""
    if not question.asks_which_one or not question.passage_has(answer):
        return False
    joined = 0
    text = plain(text)
    for listed in _JOINED_NAMES.findall(text):
        names = re.split(r",? (?:and|or) (?:the )?|, ", listed.removeprefix("the "))
        if answer in names and all(map(question.passage_has, names)):
            joined += 1
    return 0 < text.count(answer) == joined
