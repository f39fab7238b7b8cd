"""Where a reply names a label, and means it."""

import re
from typing import NamedTuple

from gitbench.scorers.reading.languages import CONCLUDES
from gitbench.scorers.reading.markup import EMOJI, sentences
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.phrases import denied, occurrences
from gitbench.scorers.reading.questions import question_of
from gitbench.scorers.reading.restating import restated_share, topic_of

YES_NO = ("yes", "no")
CLAUSE_ENDS = pattern(
    rf"[\"')\]*」]{{0,3}}(?:[.,;:!?\n]| [-—(]| ?(?:\Z|{EMOJI})|</| because\b| since\b"
    r"| \|\Z| is (?:the answer|correct)\b)"
)
_SET_ASIDE = pattern(
    r"\b(?:no|than|nothing|without) (?:the |an? )?[\"']?\Z"
    r"|(?:\b(?:whether|if)|(?:not|n't|unable to) (?:verify|confirm|say|tell|know|sure|certain))\b"
    r"(?:(?! but | then | so | - )[^.,;:!?\n—])*\Z"
)
_DENIES = pattern(r"\bnot?\b|n't|unlikely")
JOINED = pattern(r"[\"']?(?:,? (?:or|and|nor) |[/-]|, )(?:the |an? )?[\"']?")
_CHECKED = pattern(
    r"(?:[^.?\n]{1,80}\?|(?<![^\n])(?:[-*•]|\d\.) [^:\n]{1,80}:|(?<=\. )[^.\n]{0,20}(?:this|it) is)"
    r"[\s→—-]{1,4}\Z"
)
_REASON = pattern(
    r"[\"']?(?::|,? (?:because|since)|, as) "
    r"(?:(?!\b(?:and|but|so|however|yet|overall|therefore)\b)[^.;\n]){1,200}"
)
_WORD_AND_NOUN = pattern(r"(?:true|false) (?!that|about|for|when)[a-z]{3}")
_OPENING = 200


class Mention(NamedTuple):
    start: int
    end: int
    label: str


def without_reasons(text: str, mentions: list[Mention]) -> list[Mention]:
    """In "It is neutral: there is no contradiction", the second label only explains the first."""
    kept, explained = [], 0
    for mention in mentions:
        if mention.start >= explained:
            kept.append(mention)
            heading = text.startswith(":", mention.end) and not text.endswith(
                " is ", 0, mention.start
            )
            if not heading and (reason := _REASON.match(text, mention.end)):
                explained = reason.end()
    return kept


def without_echoes(text: str, mentions: list[Mention], prompt: str) -> list[Mention]:
    """The true of "true nuts" is no verdict, where the question has those words."""
    pairs = {m: _WORD_AND_NOUN.match(text, m.start) for m in mentions}
    if not any(pairs.values()):
        return mentions
    question = question_of(prompt).lower()
    return [m for m, pair in pairs.items() if not (pair and pair[0] in question)]


def without_checks(text: str, mentions: list[Mention], prompt: str) -> list[Mention]:
    """The no of "Divisible by 5? No." and the false of "Bo lies. This is false." settle a step."""
    leads = {m: _CHECKED.search(text, max(m.start - 90, 0), m.start) for m in mentions}
    if not any(leads.values()):
        return mentions
    topic = topic_of(question_of(prompt).lower())
    checks = [m for m, lead in leads.items() if lead and restated_share(lead[0], topic) < 0.5]
    last = sentences(text)[-1]
    concludes = CONCLUDES.match(last) and mentions[-1].end < len(text) - len(last)
    if len(checks) > 1 or concludes or (checks and checks[0].start > _OPENING):
        return [mention for mention in mentions if mention not in checks]
    return mentions


def mentions_in(text: str, spellings: dict[str, str]) -> list[Mention]:
    """In order. A label inside a longer one, denied, or used as an ordinary word is left out."""
    spans = [
        (start, -end, word)
        for word in spellings
        if word in text
        for start, end in occurrences(text, word)
    ]
    mentions, done = [], 0
    for start, minus_end, word in sorted(spans):
        end, label = -minus_end, spellings[word]
        if start < done:
            continue
        done = end
        if label in YES_NO and word not in ("true", "false") and not _answers(text, start, end):
            continue
        if not denied(text, start, end):
            if not _SET_ASIDE.search(text, max(start - 80, 0), start):
                mentions.append(Mention(start, end, label))
        elif f"not {word}" in spellings and _DENIES.search(text, max(start - 30, 0), start):
            mentions.append(Mention(start, end, spellings[f"not {word}"]))
        elif text.endswith(("not ", "n't "), 0, start) and (other := _opposite(word, spellings)):
            mentions.append(Mention(start, end, other))
    return mentions


def _answers(text: str, start: int, end: int) -> bool:
    """Whether a yes or no is a reply, as it is not in "no idea" or "Ticket no. 5"."""
    is_in_a_word = text[max(start - 1, 0) : start].isalpha() or text.startswith("non-", start)
    if text[start:end] not in YES_NO and is_in_a_word:
        return False
    if re.match(r"\. ?\d+\b(?! (?:is|has)\b| ?[-+*×x=/])", text[end : end + 20]) and start:
        return False
    opens = not start and re.match(
        r" (?:it|i|he|she|they|you|the|there|this)\b", text[end : end + 7]
    )
    return bool(opens or CLAUSE_ENDS.match(text, end) or JOINED.match(text, end))


def _opposite(word: str, spellings: dict[str, str]) -> str | None:
    """What "not true" and "not valid" say."""
    if word == "true":
        return spellings.get("false")
    opposites = (no + word for no in ("in", "un", "im"))
    return next((spellings[other] for other in opposites if other in spellings), None)
