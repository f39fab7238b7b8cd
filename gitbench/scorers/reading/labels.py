"""Which of a few labels a reply gives: yes or no, positive or negative, iron or gold."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from gitbench.scorers.reading.closing_line import without_closing_asides
from gitbench.scorers.reading.excerpts import ends_of, question_of
from gitbench.scorers.reading.languages import words
from gitbench.scorers.reading.markup import SENTENCE_END, lowered, read
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.phrases import denied, occurrences, phrase
from gitbench.scorers.reading.restated_verdict import restated_verdict
from gitbench.scorers.reading.restating import restated_share, topic_of
from gitbench.scorers.reading.stated import ANNOUNCED, CLOSING, statements

YES_NO = ("yes", "no")
TRUTH = {"yes": "yes", "true": "yes", "no": "no", "false": "no"}
"""The keys that are labels even where a probe lists none."""

_MEANS = dict.fromkeys((*words("yes"), "y"), "yes") | dict.fromkeys((*words("no"), "n"), "no")
_ONLY_AS_A_PAIR = ({"t": "yes", "f": "no"}, {"1": "yes", "0": "no"})
_EMPHATIC = "absolutely|definitely|certainly|of course|indeed"
_INFORMAL_NO = pattern(
    rf"\W*(?:nope|nah|(?:(?:{_EMPHATIC}) not|not (?:at all|really)|never|no way"
    r"|(?:that(?:'s| is) )?(?:incorrect|not correct|wrong))(?=[.,!;]|\Z))\b"
)
_A_MYTH = pattern(
    r"\W*(?:this|that|it)(?:'s| is) (?:\w+ )?an? (?:\w+ )?(myth|misconception)(?=[.,!;:]|\Z)"
)
# "Certainly!" also opens a reply that goes on to say no, so it counts only alone.
_INFORMAL_YES = pattern(
    rf"\W*(?:ye[ap]h?\b|yup\b|(?:{_EMPHATIC}|sure)(?:,? (?:it|they|he|she|you) \w+)?\W*\Z"
    r"|(?:absolutely|definitely|indeed|(?:that(?:'s| is) )?correct|that(?:'s| is) right)[.,!]"
    r"(?![^.]*(?:\bnot|n't|\bnever|cannot|\blet(?:'s| me)|\bhere)\b))"
)
_CONCEDED = pattern(r"\b(?:(?:al)?though|while|whereas|despite|even if)\b[^.,;:!?\n]*\Z")
_OPENS = pattern(r"[\W_]{0,9}")
_CLAUSE_ENDS = pattern(r"[\"')\]*]{0,3}(?:[.,;:!?\n]| [-—(]| ?\Z| because\b| since\b)")
_SET_ASIDE = pattern(
    r"\b(?:no|than|nothing|without) (?:the |an? )?[\"']?\Z"
    r"|(?:\b(?:whether|if)|(?:not|n't|unable to) (?:verify|confirm|say|tell|know|sure|certain))\b"
    r"(?:(?! but | then | so | - )[^.,;:!?\n—])*\Z"
)
_JOINED = pattern(r"[\"']?(?:,? (?:or|and|nor) |/|, )(?:the |an? )?[\"']?")
_CHECKED = pattern(r"(?:[^.?\n]{1,80}\?|(?<![^\n])(?:[-*•]|\d\.) [^:\n]{1,80}:)[ →—-]{1,4}\Z")
_REASON = pattern(
    r"[\"']?(?::|,? (?:because|since)|, as) "
    r"(?:(?!\b(?:and|but|so|however|yet|overall|therefore)\b)[^.;\n]){1,200}"
)
_SEVERAL = "the reply gives several labels"


class _Mention(NamedTuple):
    start: int
    end: int
    label: str


def meaning(label: str, labels: Sequence[str]) -> str:
    """What `picked_label` calls a label. Among yes and no, "true" and "ja" are yes."""
    return _spellings(tuple(labels)).get(phrase(label), phrase(label))


def picked_label(seen: str, labels: Sequence[str], prompt: str) -> tuple[str | None, str]:
    """The label that the reply gives, if it gives just one, and the rule that found it."""
    spellings = _spellings(tuple(labels))
    for statement in statements(seen):
        label, rule = _pick(statement.text, spellings, prompt)
        if label:
            return label, statement.how
        if rule == _SEVERAL or statement.how not in (ANNOUNCED, CLOSING):
            return None, rule
    return _pick(seen, spellings, prompt)


@lru_cache(maxsize=1024)
def _spellings(labels: tuple[str, ...]) -> dict[str, str]:
    own = {wanted.replace("_", " "): wanted for wanted in map(phrase, labels)}
    own |= {wanted: wanted for wanted in own.values()}
    for pair in _ONLY_AS_A_PAIR:
        if own.keys() == pair.keys():
            return _spellings(YES_NO) | pair
    if sorted(_MEANS[wanted] for wanted in own if wanted in _MEANS) != ["no", "yes"]:
        return own
    return own | {
        word: means
        for word, means in _MEANS.items()
        if len(word) > 1 or word in own or not word.isascii()
    }


def _pick(seen: str, spellings: dict[str, str], prompt: str) -> tuple[str | None, str]:
    reply = read(ends_of(without_closing_asides(seen), 200, 500))
    text = lowered(reply.text)
    mentions = _without_reasons(text, _mentions(text, spellings))
    if "yes" in spellings and mentions and mentions[0].start:
        mentions = _without_checks(text, mentions, prompt)
    if not mentions:
        if "no" in spellings and (myth := _A_MYTH.match(text)) and myth[1] not in prompt.lower():
            return spellings["no"], "opens the reply"
        for informal, word in ((_INFORMAL_NO, "no"), (_INFORMAL_YES, "yes")):
            if word in spellings and informal.match(text):
                return spellings[word], "opens the reply"
        if "yes" in spellings and (said := restated_verdict(text, question_of(prompt).lower())):
            return spellings[said], "restates the question"
        return None, "the reply gives none of the labels"
    mentions = [
        m for m in mentions if not _CONCEDED.search(text, max(m.start - 80, 0), m.start)
    ] or mentions
    listed = {
        mention
        for at, first in enumerate(mentions[:-1])
        if first.label != (second := mentions[at + 1]).label
        and _JOINED.fullmatch(text, first.end, second.start)
        for mention in (first, second)
    }
    mentions = [mention for mention in mentions if mention not in listed]
    closed = [mention for mention in mentions if _CLAUSE_ENDS.match(text, mention.end)]
    closed = [mention for mention in closed if not text.startswith((":", "?"), mention.end)]
    if closed and _OPENS.fullmatch(text, 0, closed[0].start):
        return closed[0].label, "opens the reply"
    bold = [
        m
        for m in mentions
        if any(a <= m.start and m.end >= b - 1 and m.end <= b for a, b in reply.bold)
    ]
    for found, rule in ((bold, "in bold"), (mentions, "the only label named")):
        if len({mention.label for mention in found}) == 1:
            return found[0].label, rule
    if closed and not any(
        SENTENCE_END.search(text, closed[-1].end, m.start) for m in mentions[-1:]
    ):
        return closed[-1].label, "the last label that ends a clause"
    if len({mention.label for mention in closed}) == 1:
        return closed[0].label, "the only label that ends a clause"
    return None, _SEVERAL


def _without_reasons(text: str, mentions: list[_Mention]) -> list[_Mention]:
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


def _without_checks(text: str, mentions: list[_Mention], prompt: str) -> list[_Mention]:
    """The no of "Divisible by 5? No." answers a question of the reply's own."""
    leads = {m: _CHECKED.search(text, max(m.start - 90, 0), m.start) for m in mentions}
    if not any(leads.values()):
        return mentions
    question = question_of(prompt).lower()
    topic = topic_of(question)
    checks = [m for m, lead in leads.items() if lead and restated_share(lead[0], topic) < 0.5]
    if len(checks) > 1 or restated_verdict(text, question):
        return [mention for mention in mentions if mention not in checks]
    return mentions


def _mentions(text: str, spellings: dict[str, str]) -> list[_Mention]:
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
                mentions.append(_Mention(start, end, label))
        elif text.endswith(("not ", "n't "), 0, start) and (other := _opposite(word, spellings)):
            mentions.append(_Mention(start, end, other))
    return mentions


def _answers(text: str, start: int, end: int) -> bool:
    """Whether a yes or no is a reply, as it is not in "no idea" or "Ticket no. 5"."""
    if text[start:end] not in YES_NO and text[max(start - 1, 0) : start].isalpha():
        return False
    if re.match(r"\. ?\d+\b(?! (?:is|has)\b| ?[-+*×x=/])", text[end : end + 20]) and start:
        return False
    opens = not start and re.match(
        r" (?:it|i|he|she|they|you|the|there|this)\b", text[end : end + 7]
    )
    return bool(opens or _CLAUSE_ENDS.match(text, end) or _JOINED.match(text, end))


def _opposite(word: str, spellings: dict[str, str]) -> str | None:
    """What "not true" and "not valid" say."""
    if word == "true":
        return spellings.get("false")
    opposites = (no + word for no in ("in", "un", "im", "not "))
    return next((spellings[other] for other in opposites if other in spellings), None)
