"""Which of a few labels a reply gives: yes or no, positive or negative, iron or gold."""

from collections.abc import Sequence
from functools import lru_cache

from gitbench.scorers.reading.abstaining.declining import declines
from gitbench.scorers.reading.emphasis import bold_in_prose, ends_and_emphasis
from gitbench.scorers.reading.excerpts import first_sentence
from gitbench.scorers.reading.languages import words
from gitbench.scorers.reading.markup import SENTENCE_END, lowered, read, sentences
from gitbench.scorers.reading.options.label_mentions import (
    CLAUSE_ENDS,
    JOINED,
    YES_NO,
    Mention,
    mentions_in,
    without_checks,
    without_echoes,
    without_reasons,
)
from gitbench.scorers.reading.options.restated_verdict import restated_verdict
from gitbench.scorers.reading.options.rival_labels import lesser_of_two, told_apart
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.phrases import phrase
from gitbench.scorers.reading.questions import question_of
from gitbench.scorers.reading.result_labels import names_the_result, without_closing_asides
from gitbench.scorers.reading.stated import ANNOUNCED, RESULT, statements
from gitbench.scorers.reading.words.directions import with_usual_directions

TRUTH = {"yes": "yes", "true": "yes", "no": "no", "false": "no"}
"""The keys that are labels even where a probe lists none."""

_MEANS = dict.fromkeys((*words("yes"), "y"), "yes") | dict.fromkeys((*words("no"), "n"), "no")
_ONLY_AS_A_PAIR = ({"t": "yes", "f": "no"}, {"1": "yes", "0": "no"})
_EMPHATIC = "absolutely|definitely|certainly|of course|indeed"
_INFORMAL_NO = pattern(
    rf"\W*(?:nope|nah|(?:(?:{_EMPHATIC}) not|not (?:at all|really)|never|no way"
    r"|(?:i(?:'m| am) afraid|unfortunately|sadly),? not"
    r"|(?:that(?:'s| is) )?(?:incorrect|not correct|wrong))(?=[.,!;]| +[-—]|\Z))\b"
)
_A_MYTH = pattern(
    r"\W*(?:this|that|it)(?:'s| is) (?:\w+ )?an? (?:\w+ )?(myth|misconception)(?=[.,!;:]|\Z)"
)
# "Certainly!" also opens a reply that goes on to say no, so it counts only alone.
_INFORMAL_YES = pattern(
    rf"\W*(?:ye[ap]h?\b|yup\b|(?:{_EMPHATIC}|sure)(?:,? (?:it|they|he|she|you) \w+)?\W*\Z"
    r"|(?:absolutely|definitely|indeed|(?:that(?:'s| is) )?correct|that(?:'s| is) right"
    r"|exactly|genau|exactement|exacto)[.,!]"
    r"(?![^.]*(?:\bnot|n't|\bnever|cannot|\blet(?:'s| me)|\bhere)\b|.*\bhowever\b))"
)
_BAD_NEWS = pattern(
    r"(?:unfortunately|sadly),? |i'm afraid |(?:i'm )?sorry, (?:but|we) |i wish i had better news"
)
_HOPES_FOR_A_YES = pattern(
    r"(?:can|could|may) (?:i|we)\b|(?:do|can) you (?!charge|need|require|know|track|share|sell)"
    r"|(?:is|are) .*\b(?:covered|included|allowed|available|refundable|eligible)\b"
)
_GRANTS_IT = pattern(
    r"\b(?:can only|you can|you may|only if|unless|(?:'ll|will) (?:need|have) to)\b"
)
_CONCEDED = pattern(r"\b(?:(?:al)?though|while|whereas|despite|even if)\b[^.,;:!?\n]*\Z")
_OPENS = pattern(r"(?:[a-z' ]{1,40}! )?[\W_]{0,9}")
_FIELD = pattern(r"(?m)^([a-z ]{2,30}): (\w+(?:[ /-]\w+){0,2})\.? ?$")
_CONCLUSION = pattern(r"(?:[,.] |\n)(?:so|therefore|thus)\b(?:(?![.,] )[^\n]|(?<=re|us|so),)*\Z")
_LONGEST_OPENING = 120
_SEVERAL = "the reply gives several labels"


def meaning(label: str, labels: Sequence[str]) -> str:
    """What `picked_label` calls a label. Among yes and no, "true" and "ja" are yes."""
    return _spellings(tuple(labels)).get(phrase(label), phrase(label))


def picked_label(seen: str, labels: Sequence[str], prompt: str) -> tuple[str | None, str]:
    """The label that the reply gives, if it gives just one, and the rule that found it."""
    spellings = _spellings(tuple(labels))
    if "increase" in spellings and "decrease" in spellings:
        seen = with_usual_directions(seen)
    for statement in statements(seen, prompt):
        label, rule = _pick(statement.text, spellings, prompt)
        if label:
            return label, statement.how
        if rule == _SEVERAL or statement.how not in (ANNOUNCED, RESULT):
            return None, rule
    return _pick(seen, spellings, prompt)


@lru_cache(maxsize=1024)
def _spellings(labels: tuple[str, ...]) -> dict[str, str]:
    own = {wanted.replace("_", " "): wanted for wanted in map(phrase, labels)}
    own |= {wanted: wanted for wanted in own.values()}
    if TRUTH.keys().isdisjoint(own):  # "It increases" gives "increase".
        forms = {word + end: own[word] for word in own if word[3:] for end in ("s", "d", "ed")}
        own = forms | own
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


def _labelled(text: str, spellings: dict[str, str], prompt: str) -> str | None:
    """The label of a line such as `Sentiment: neutral`, wherever it stands, if all such agree."""
    given = {
        spellings[value]
        for name, value in _FIELD.findall(text)
        if value in spellings and names_the_result(name, prompt)
    }
    return given.pop() if len(given) == 1 else None


def _pick(seen: str, spellings: dict[str, str], prompt: str) -> tuple[str | None, str]:
    reply = read(ends_and_emphasis(without_closing_asides(seen), 300, 500))
    text = lowered(reply.text)
    if "\n" in text and (labelled := _labelled(text, spellings, prompt)):
        return labelled, RESULT
    mentions = without_reasons(text, mentions_in(text, spellings))
    if "yes" in spellings and not (mentions and _OPENS.fullmatch(text, 0, mentions[0].start)):
        mentions = without_checks(text, without_echoes(text, mentions, prompt), prompt)
        phrases = [text[start:end] for start, end in bold_in_prose(reply)]
        restated = restated_verdict(text, question_of(prompt).lower(), phrases)
        if restated and not _ends_with_one(text, mentions):
            return spellings[restated], "restates the question"
    if not mentions:
        if "no" in spellings and (myth := _A_MYTH.match(text)) and myth[1] not in prompt.lower():
            return spellings["no"], "opens the reply"
        if "no" in spellings and _turns_down(text, question_of(prompt).lower()):
            return spellings["no"], "turns the request down"
        for informal, word in ((_INFORMAL_NO, "no"), (_INFORMAL_YES, "yes")):
            if word in spellings and informal.match(text):
                return spellings[word], "opens the reply"
        return None, "the reply gives none of the labels"
    mentions = [
        m for m in mentions if not _CONCEDED.search(text, max(m.start - 80, 0), m.start)
    ] or mentions
    listed = {
        mention
        for at, first in enumerate(mentions[:-1])
        if first.label != (second := mentions[at + 1]).label
        and JOINED.fullmatch(text, first.end, second.start)
        for mention in (first, second)
    }
    mentions = [mention for mention in mentions if mention not in listed]
    closed = [mention for mention in mentions if CLAUSE_ENDS.match(text, mention.end)]
    closed = [mention for mention in closed if not text.startswith((":", "?"), mention.end)]
    if mentions and (other := lesser_of_two(text, mentions, spellings, prompt)):
        return other, "by the comparison"
    if closed and _OPENS.fullmatch(text, 0, closed[0].start):
        return closed[0].label, "opens the reply"
    for found, rule in (
        (_ending(mentions, bold_in_prose(reply)), "in bold"),
        (_ending(mentions, reply.bold), "in bold"),
        (mentions, "the only label named"),
        (_in_the_opening_line(text, mentions), "opens the reply"),
        (_in_the_conclusion(text, mentions), "named in the conclusion"),
    ):
        if len({mention.label for mention in found}) == 1:
            return found[0].label, rule
    if told := told_apart(text, mentions, question_of(prompt).lower()):
        return told
    if closed and not any(
        SENTENCE_END.search(text, closed[-1].end, m.start) for m in mentions[-1:]
    ):
        return closed[-1].label, "the last label that ends a clause"
    if len({mention.label for mention in closed}) == 1:
        return closed[0].label, "the only label that ends a clause"
    return None, _SEVERAL


def _turns_down(text: str, question: str) -> bool:
    """Whether it opens with bad news, to a question that hopes for a yes."""
    if not _BAD_NEWS.match(text) or not _HOPES_FOR_A_YES.match(question):
        return False
    return not (declines(first_sentence(text)) or _GRANTS_IT.search(text))


def _in_the_opening_line(text: str, mentions: list[Mention]) -> list[Mention]:
    """A sentence that stands alone above the explanation answers, unless the last one does."""
    end = text.find("\n\n", 0, _LONGEST_OPENING)
    if end < 0 or len(sentences(text[:end])) > 1 or _ends_with_one(text, mentions):
        return []
    return [mention for mention in mentions if mention.end <= end]


def _in_the_conclusion(text: str, mentions: list[Mention]) -> list[Mention]:
    conclusion = _CONCLUSION.search(text, max(len(text) - 200, 0))
    return [mention for mention in mentions if conclusion and mention.start > conclusion.start()]


def _ends_with_one(text: str, mentions: list[Mention]) -> bool:
    return bool(mentions) and not SENTENCE_END.search(text.rstrip(), mentions[-1].end)


def _ending(mentions: list[Mention], spans: list[tuple[int, int]]) -> list[Mention]:
    """Those that end one of the spans, but for a full stop."""
    return [m for m in mentions if any(a <= m.start and b - 1 <= m.end <= b for a, b in spans)]
